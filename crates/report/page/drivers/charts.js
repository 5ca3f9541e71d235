// The charts of the whole cohort.

/** Genes by patients. `data.oncoplot` has, for each gene, its place and the runs of patients that are altered alike. */
function oncoplot(width) {
  const rows = data.oncoplot.map(([place]) => place);
  const names = rows.map((place) => shorten(genes[place], 14));
  const runs = data.oncoplot.flatMap(([place, own], y) =>
    own.map(([x1, x2, kind]) => ({ place, x1, x2, y, ...CLASSES[kind] })),
  );
  const [y, shares] = [(_, i) => i, rows.map((place) => percent(frequency(place)))];
  return plot({
    width,
    height: 52 + 17 * rows.length,
    marginTop: 6,
    marginLeft: room(names),
    marginRight: room(shares),
    legend: CLASSES.filter((kind) => runs.some((run) => run.label === kind.label)).map((kind) => ({
      ...kind,
      symbol: "square",
    })),
    x: { domain: [0, data.patients], ticks: Math.min(width / 90, data.patients), tickFormat: ",d", label: "Patients" },
    y: { type: "band", domain: d3.range(rows.length), tickFormat: (i) => names[i], tickSize: 0, label: null },
    marks: [
      Plot.barX(rows, { x1: 0, x2: data.patients, y, fill: "#eef1f4", href: geneHash }),
      Plot.barX(runs, {
        x1: "x1",
        x2: "x2",
        y: "y",
        fill: "colour",
        href: (run) => geneHash(run.place),
        title: (run) => `${genes[run.place]}: ${run.label.toLowerCase()} in ${plural(run.x2 - run.x1, "patient")}`,
      }),
      Plot.text(shares, { y, text: (share) => share, frameAnchor: "right", textAnchor: "start", dx: 6 }),
    ],
  });
}

const SCATTERED = 400;

function priorAndEvidence(width) {
  const [height, marginLeft] = [340, 58];
  const shown = places.slice(0, Math.max(SCATTERED, drivers.length)).filter((place) => ranking.prior[place] > 0);
  const x = (place) => ranking.prior[place];
  const y = (place) => Math.max(-2, Math.log10(ranking.bayes_factor[place]));
  const [xs, ys] = [
    [Math.min(0.01, d3.min(shown, x)), 1],
    [Math.min(0, d3.min(shown, y)), Math.max(3, d3.max(shown, y))],
  ];
  const [across, up] = [d3.scaleLog(xs, [0, width - marginLeft - 40]), d3.scaleSymlog(ys, [0, height - 60])];
  const labels = drivers.map((place) => ({
    place,
    text: shorten(genes[place], 12),
    x: across(x(place)),
    y: up(y(place)),
  }));
  const sort = (place) => (ranking.called[place] ? sortOf(place) : OTHER);
  return plot({
    width,
    height,
    marginLeft,
    marginRight: 36,
    legend: [{ ...KNOWN, label: "Known, called" }, CALLED, { ...OTHER, label: "Not called" }],
    x: {
      type: "log",
      domain: xs,
      inset: 10,
      ticks: d3.range(Math.ceil(Math.log10(xs[0])), 1).map((power) => 10 ** power),
      tickFormat: percent,
      grid: true,
      label: "Prior: the chance of being a driver, before this cohort",
    },
    y: {
      type: "symlog",
      domain: ys,
      insetBottom: 6,
      ticks: [0, 1, 3, 10, 30, 100, 300].filter((power) => power <= ys[1]),
      tickFormat: (power) => rough(10 ** power),
      grid: true,
      label: "Bayes factor",
    },
    marks: [
      geneDots(shown.toReversed(), {
        x,
        y,
        place: (place) => place,
        fill: (place) => sort(place).colour,
        symbol: (place) => sort(place).symbol,
        fillOpacity: (place) => (ranking.called[place] ? 1 : 0.5),
      }),
      Plot.text(uncrowded(labels).slice(0, 40), {
        x: ({ place }) => x(place),
        y: ({ place }) => y(place),
        text: "text",
        textAnchor: "start",
        dx: 8,
        fontSize: 11,
        stroke: "white",
        fill: COLOUR.ink,
        pointerEvents: "none",
      }),
    ],
  });
}

function showCharts() {
  const some = data.oncoplot.length < drivers.length ? `The best ${data.oncoplot.length} drivers. ` : "";
  $("#figures").append(
    ...[
      data.oncoplot.length > 0 &&
        figure({
          title: "Who has which driver",
          name: "oncoplot",
          note: `${some}Each column is a patient. One with several mutations in a gene is coloured by the most damaging.`,
          draw: oncoplot,
          tag: "figure.card.wide",
        }),
      figure({
        title: "What the calls rest on",
        name: "prior-and-evidence",
        note: "Higher genes have more evidence in this cohort, and genes further right had more support before it. A call that is low and to the right leans on the prior.",
        draw: priorAndEvidence,
        tag: "figure.card.wide",
      }),
    ].filter(Boolean),
  );
}
