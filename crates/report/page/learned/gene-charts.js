// The charts of one gene.

const REASONS_DRAWN = 8;
const EDGE = { label: "Link", colour: COLOUR.faint };

function reasonChart(place, width) {
  const all = reasonsOf(place);
  // What lowers the score is shown even if much else raises it more.
  const lowering = all.slice(-2).filter((reason) => reason.change <= -NOTABLE);
  const bySize = d3.sort(all, (reason) => -Math.abs(reason.change));
  const largest = new Set([...bySize.slice(0, REASONS_DRAWN), ...lowering]);
  const rows = all
    .filter((reason) => largest.has(reason) && (reason.change !== 0 || all.length <= 6))
    .map((reason) => ({
      ...reason,
      value: reason.change,
      name: reason.summary,
      text: signed(reason.change),
      colour: reason.change > 0 ? COLOUR.green : COLOUR.purple,
    }));
  const domain = [Math.min(0, rows.at(-1)?.change ?? 0), Math.max(1, all[0].change)];
  const legend = [
    { label: "Raises the score", colour: COLOUR.green, symbol: "square" },
    { label: "Lowers it", colour: COLOUR.purple, symbol: "square" },
  ];
  return bars(rows, { width, legend, step: 20, x: { domain, label: "Change in log odds" } });
}

function stabilityChart(place, width) {
  const splits = (data.run.split_scores[place] ?? []).map((thousandths) => thousandths / 1000);
  const rows = ["Splits", ...(classifiers.length > 1 ? classifiers.map(([name]) => shorten(name, 24)) : [])];
  const voters = classifiers.length > 1 ? classifiers.map(([, scores], i) => [scores[place], i + 1]) : [];
  return plot({
    width,
    legend: [
      splits.length > 0 && { label: "One split", colour: COLOUR.blue, symbol: "circle" },
      profiles.low[place] !== null && { label: "Nine tenths of the splits", colour: COLOUR.sky, symbol: "square" },
      voters.length > 0 && { label: "One model", colour: COLOUR.ink, symbol: "circle" },
      { label: "Final score", colour: COLOUR.blue },
    ].filter(Boolean),
    height: 56 + 22 * rows.length,
    marginTop: 4,
    marginLeft: room(rows),
    x: { domain: [0, 1], inset: 6, ticks: 5, grid: true, label: "Score" },
    y: { type: "point", domain: d3.range(rows.length), tickFormat: (i) => rows[i], tickSize: 0, label: null },
    marks: [
      Plot.ruleY(profiles.low[place] === null ? [] : [0], {
        x1: profiles.low[place],
        x2: profiles.high[place],
        stroke: COLOUR.sky,
        strokeOpacity: 0.45,
        strokeWidth: 14,
      }),
      Plot.dot(splits, { x: (score) => score, y: () => 0, r: 3, fill: COLOUR.blue, fillOpacity: 0.55 }),
      Plot.dot(voters, { r: 4, fill: COLOUR.ink, title: ([score]) => scoreText(score) }),
      Plot.ruleX([ranking.score[place]], { stroke: COLOUR.blue, strokeWidth: 1.5 }),
    ],
  });
}

/** The neighbours in a ring, clockwise from the best. */
function neighbourChart(place, [degree, known, ...shown], width) {
  const height = shown.length ? 320 : 90;
  const [across, up] = [Math.min(width / 2 - 66, 210), height / 2 - 42];
  const ring = shown.map((other, i) => {
    // Even steps from top to bottom on each side, so that no two labels meet.
    const [half, isRight] = [Math.ceil(shown.length / 2), i < shown.length / 2];
    const level = isRight ? 1 - (2 * i + 1) / half : (2 * (i - half) + 1) / (shown.length - half) - 1;
    return { other, isRight, x: (isRight ? across : -across) * Math.sqrt(1 - 0.85 * level ** 2), y: (up + 14) * level };
  });
  const labels = (isRight) =>
    Plot.text(
      ring.filter((node) => node.isRight === isRight),
      {
        x: "x",
        y: "y",
        text: (node) => shorten(genes[node.other], 12),
        textAnchor: isRight ? "start" : "end",
        dx: isRight ? 10 : -10,
        href: (node) => geneHash(node.other),
      },
    );
  const some = shown.length < degree ? `; ${shown.length} are drawn` : "";
  return plot({
    width,
    height,
    legend: [KNOWN, CALLED, OTHER, EDGE],
    axis: null,
    marginTop: 0,
    marginBottom: 0,
    marginLeft: 0,
    marginRight: 0,
    x: { domain: [-width / 2, width / 2] },
    y: { domain: [-height / 2 - 8, height / 2 - 8] },
    marks: [
      Plot.link(ring, { x1: 0, y1: 0, x2: "x", y2: "y", stroke: COLOUR.faint }),
      geneDots(ring, { x: "x", y: "y", r: 6, place: (node) => node.other }),
      labels(true),
      labels(false),
      geneDots([place], { x: 0, y: 0, r: 11, place: () => place, href: null }),
      Plot.text([shorten(genes[place], 16)], {
        x: 0,
        y: 0,
        dy: -25,
        fontWeight: "bold",
        fontSize: 14,
        stroke: "white",
        strokeWidth: 5,
        fill: COLOUR.ink,
      }),
      Plot.text([`${plural(degree, "partner")}, ${count(known)} known${some}`], { frameAnchor: "bottom", dy: -4 }),
    ],
  });
}
