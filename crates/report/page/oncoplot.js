// Which patients have which drivers.

const UNALTERED = { label: "None", colour: "#eef1f4", outline: COLOUR.faint };

/** Genes by patients. `data.oncoplot` has, for each gene, its place and the runs of patients that are altered alike. */
function oncoplot(width) {
  const rows = data.oncoplot.map(([place]) => place);
  const names = rows.map((place) => shorten(genes[place], 14));
  const runs = data.oncoplot.flatMap(([place, own], y) =>
    own.map(([x1, x2, kind]) => ({ place, x1, x2, y, ...CLASSES[kind] })),
  );
  const [y, shares] = [(_, i) => i, rows.map((place) => percent(frequency(place)))];
  const kinds = CLASSES.filter((kind) => runs.some((run) => run.label === kind.label));
  return plot({
    width,
    height: 52 + 15 * rows.length,
    marginTop: 6,
    marginLeft: room(names),
    marginRight: room(shares),
    legend: [...kinds, UNALTERED].map((kind) => ({ ...kind, symbol: "square" })),
    x: { domain: [0, data.patients], ticks: Math.min(width / 90, data.patients), tickFormat: ",d", label: "Patients" },
    y: { type: "band", domain: d3.range(rows.length), tickFormat: (i) => names[i], tickSize: 0, label: null },
    marks: [
      Plot.barX(rows, { x1: 0, x2: data.patients, y, fill: UNALTERED.colour, href: geneHash }),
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

/** Nothing if there is no cohort or no gene. `total` counts the genes that it would have with room for all. */
function oncoplotFigure(total) {
  const some = data.oncoplot.length < total ? `${data.oncoplot.length} of the ${count(total)} genes are drawn. ` : "";
  const isPartly = ([place]) => frequency(place) > (1.01 * ranking.patients[place]) / data.patients;
  const partly = data.oncoplot.some(isPartly)
    ? " Not every gene was sequenced in every patient: grey includes those patients, and the percentages leave them out."
    : "";
  return (
    data.oncoplot.length > 0 &&
    figure({
      title: "Who has which driver",
      name: "oncoplot",
      note: `${some}Each column is a patient, coloured by the most damaging mutation in the gene.${partly}`,
      draw: oncoplot,
    })
  );
}
