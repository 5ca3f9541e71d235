// The charts of the whole cohort.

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
      label: "Prior chance of being a driver",
    },
    y: {
      type: "symlog",
      domain: ys,
      insetBottom: 6,
      ticks: [0, 1, 3, 10, 30, 100, 300].filter((power) => power <= ys[1]),
      tickFormat: (power) => rough(10 ** power),
      grid: true,
      label: "Evidence in this cohort (Bayes factor)",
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
  $("#figures").append(
    figure({
      title: "What the calls rest on",
      name: "prior-and-evidence",
      note: "Each dot is one of the best-ranked genes. Higher ones have more evidence in this cohort, and those further right had more support before it. A call that is low and to the right leans on the prior.",
      draw: priorAndEvidence,
      tag: "figure.card.wide",
    }),
  );
}
