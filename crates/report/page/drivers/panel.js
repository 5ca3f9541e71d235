// What a gene's panel says of its test and its prior.

function effectSection(place, effects) {
  const rows = effects.flatMap(([effect, observed, expected]) => [
    { name: effect, value: observed, text: count(observed), colour: COLOUR.blue },
    {
      name: "",
      tip: `${effect}, expected`,
      value: expected,
      text: rough(expected),
      colour: COLOUR.grey,
    },
  ]);
  const legend = [
    { label: "Observed", colour: COLOUR.blue, symbol: "square" },
    { label: "Expected by chance", colour: COLOUR.grey, symbol: "square" },
  ];
  const domain = [0, Math.max(4, ...rows.map((row) => row.value))];
  return figure({
    title: "Mutations by effect",
    about: genes[place],
    draw: (width) => bars(rows, { width, legend, step: 16, x: { domain, label: "Mutations" } }),
    tag: "figure",
  });
}

/** For a gene of which the page keeps only its row of the table. */
function briefly(place) {
  const filled = tableColumns().filter((column) => column && column.cell(place));
  return filled.map((column) => ({ topic: column.title, text: column.cell(place) }));
}

async function panelSections(place) {
  const [featured, mutations] = await details();
  const [statements, effects] = featured[place] ?? [briefly(place), []];
  return [
    (cautions.get(place) ?? []).map((text) => el("p.warning", text)),
    el(
      "dl.statements",
      statements.map(({ topic, text }) => [el("dt", topic), el("dd", text.replaceAll(" %", "\u00a0%"))]),
    ),
    !featured[place] && el("p.note", "“oncoprop explain” says more of this gene, and ranking.tsv has its counts."),
    groupSection(place),
    effects.length > 0 && effectSection(place, effects),
    mutations && lollipopSection(place, mutations[place]),
  ];
}
