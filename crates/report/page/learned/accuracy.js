// How far to trust the run: precision against recall, study bias, and the calibration of its P-values.

function precisionRecall({ own, without_data, baselines, chance }, width) {
  const colours = [COLOUR.orange, COLOUR.green, COLOUR.purple, COLOUR.sky, COLOUR.red];
  const dashes = [null, "7 3", "2 2", "9 3 2 3", "4 4"];
  const lines = [
    { ...own, name: "This ranking", colour: COLOUR.blue, thickness: 3 },
    ...(without_data ? [{ ...without_data, name: WITHOUT_DATA, colour: COLOUR.ink, thickness: 1.6 }] : []),
    ...baselines.map((line, i) => ({ ...line, colour: colours[i], dash: dashes[i], thickness: 1.6 })),
    {
      name: "Chance",
      auprc: chance,
      precision: own.precision.map(() => 1000 * chance),
      colour: COLOUR.grey,
      thickness: 1,
    },
  ];
  const curve = ({ precision, colour, dash, thickness }) =>
    Plot.line(precision, {
      x: (_, i) => (i + 1) / precision.length,
      y: (thousandths) => thousandths / 1000,
      stroke: colour,
      strokeWidth: thickness,
      strokeDasharray: dash,
      strokeLinecap: "butt",
    });
  return plot({
    width,
    height: 320,
    legend: lines.map((line) => ({ ...line, label: `${shorten(line.name, 24)} ${line.auprc.toFixed(3)}` })),
    x: { domain: [0, 1], ticks: 5, label: "Recall: share of known drivers found" },
    y: { domain: [0, 1], ticks: 5, grid: true, label: "Precision: share of calls that are known" },
    marks: lines.map(curve).reverse(),
  });
}

/** Spearman's correlation of the scores with `values`. Equal values share their mean rank. */
function spearman(values) {
  const sorted = Float64Array.from(values).sort();
  const middle = (values.length - 1) / 2;
  const ranks = values.map((value) => (d3.bisectLeft(sorted, value) + d3.bisectRight(sorted, value) - 1) / 2 - middle);
  const products = d3.sum(ranks, (rank, place) => rank * (middle - place));
  return (
    products / Math.sqrt(d3.sum(ranks, (rank) => rank ** 2) * d3.sum(places, (place) => (middle - place) ** 2)) || 0
  );
}

function scoreByDegree(width) {
  const [degree, score] = [(place) => profiles.degree[place], (place) => ranking.score[place]];
  const most = Math.max(10, d3.max(profiles.degree));
  // Dots that would hide each other are drawn once.
  const cell = (place) =>
    Math.round((130 * Math.log1p(degree(place))) / Math.log1p(most)) + 1000 * Math.round(90 * score(place));
  const thinned = (sort) => [
    ...new Map(
      places
        .filter((i) => sortOf(i) === sort)
        .reverse()
        .map((i) => [cell(i), i]),
    ).values(),
  ];
  const bins = d3
    .groups(places, (place) => Math.round(2 * Math.log2(1 + degree(place))))
    .filter(([, bin]) => bin.length >= 10);
  const medians = d3.sort(bins, ([key]) => key).map(([, bin]) => [d3.median(bin, degree), d3.median(bin, score)]);
  const at = { x: degree, y: score, place: (place) => place };
  return plot({
    width,
    height: 320,
    legend: [KNOWN, CALLED, OTHER, { label: "Median score", colour: COLOUR.ink }],
    x: {
      type: "symlog",
      domain: [0, most],
      inset: 6,
      ticks: [0, 3, 10, 30, 100, 300, 1000, 3000, 10000].filter((tick) => tick <= most),
      label: "Partners in the main network",
    },
    y: { domain: [0, 1], ticks: 5, grid: true, label: "Score" },
    marks: [
      Plot.dot(thinned(OTHER), { ...at, r: 1.6, fill: COLOUR.grey, fillOpacity: 0.5 }),
      geneDots(thinned(CALLED).concat(thinned(KNOWN)), { ...at, r: 2.8, strokeWidth: 0.3 }),
      Plot.line(medians, { stroke: COLOUR.ink, strokeWidth: 2 }),
    ],
  });
}

function showVerdict() {
  const { own, without_data, baselines, chance } = data.run.accuracy.holdout;
  const rows = [
    { name: "This ranking", value: own.auprc, colour: COLOUR.blue },
    ...(without_data ? [{ name: WITHOUT_DATA, value: without_data.auprc, colour: COLOUR.ink }] : []),
    ...baselines.slice(0, 3).map(({ name, auprc }) => ({ name, value: auprc, colour: COLOUR.grey })),
    { name: "Chance", value: chance, colour: COLOUR.faint },
  ].map((row) => ({ ...row, text: row.value.toFixed(row.value < 0.02 ? 3 : 2) }));
  const draw = (width) => bars(rows, { width, step: 19, x: { label: "Average precision (AUPRC)" } });
  $("#verdict-chart").append(figure({ title: "Accuracy on held-out genes", draw, tag: "figure.small" }));
  $("#key").hidden = !methods.length;
  $("#key dl").append(...methods.flatMap(({ name, summary }) => [el("dt", name), el("dd", summary)]));
}

function showAccuracy() {
  const { holdout, genome } = data.run.accuracy;
  const pool = (share) => `Known drivers are ${d3.format(".2r")(100 * share)} % of these genes.`;
  const figures = [
    figure({
      title: "Precision and recall on held-out genes",
      note: `The mean over the splits, with each curve's area. A baseline is one feature, on the same genes. ${pool(holdout.chance)}`,
      draw: (width) => precisionRecall(holdout, width),
    }),
    figure({
      title: "Precision and recall over all genes",
      note: `The final ranking beside the best single methods, with each curve's area. A true driver that is not known counts as a mistake. ${pool(genome.chance)}`,
      draw: (width) => precisionRecall(genome, width),
    }),
    profiles.degree &&
      figure({
        title: "Study bias: score against number of partners",
        note: `Well-studied genes have more recorded interactions. The steeper the line, the more the score reflects fame; high scores with few partners owe least to it. Spearman's ρ = ${spearman(profiles.degree).toFixed(2)}.`,
        draw: scoreByDegree,
      }),
  ].filter(Boolean);
  if (figures.length % 2) figures.at(-1).classList.add("wide");
  $("#accuracy-figures").append(...figures);
}

function showCalibration() {
  const chart = ({ name, tested, small, by_chance, inflated, points }) => {
    const tail = `${small} below 0.001, ${Math.round(by_chance)} by chance${inflated ? "\n(inflated)" : ""}`;
    const [expected, observed] = points[0];
    const draw = (width) =>
      plot({
        width,
        legend: [
          { label: "Gene", colour: COLOUR.blue, symbol: "circle" },
          { label: "Chance", colour: COLOUR.grey },
        ],
        height: 210,
        marginLeft: 42,
        marginRight: 8,
        x: { domain: [0, expected], inset: 4, ticks: 4, label: "Expected −log₁₀ P" },
        y: { domain: [0, Math.max(expected, observed)], inset: 4, ticks: 4, grid: true, label: "Observed −log₁₀ P" },
        marks: [
          Plot.line(
            [
              [0, 0],
              [expected, expected],
            ],
            { stroke: COLOUR.grey },
          ),
          Plot.dot(points, { r: 2, fill: COLOUR.blue }),
          Plot.text([`${plural(tested, "gene")}\n${tail}`], {
            frameAnchor: "top-left",
            dx: 8,
            lineHeight: 1.25,
            stroke: "white",
            fill: COLOUR.ink,
          }),
        ],
      });
    return figure({ title: name, about: "P-values against chance", draw, tag: "figure.small" });
  };
  $("#qq").hidden = !data.run.qq.length;
  $("#qq .multiples").append(...data.run.qq.map(chart));
}
