// What a gene's panel says of a learned score.

function wordsSection(place) {
  if (!told[place]) return el("p.note", "“oncoprop explain” gives this gene's reasons in words.");
  const topic = (title, sentences) =>
    sentences.length > 0 && [el("dt", title), sentences.map((text) => el("dd", text))].flat();
  const [raised, lowered] = told[place];
  if (!raised.length && !lowered.length) return el("p", "No kind of evidence moves its score much.");
  return el("dl.statements", topic("For it", raised), topic("Against it", lowered));
}

function reasonSection(place) {
  const section = figure({
    title: "Why it has this score",
    about: genes[place],
    note: "Each bar is what the score would lose if that evidence were a typical gene's; +0.7 doubles the odds.",
    draw: (width) => reasonChart(place, width),
    tag: "figure",
  });
  const row = ({ summary, change }) => el("tr", el("td.text", summary), el("td.number", signed(change)));
  section.append(
    el(
      "details",
      el("summary", `All ${plural(reasons.length, "kind")} of evidence`),
      el("table.compact", { id: "reasons" }, el("tbody", reasonsOf(place).map(row))),
    ),
  );
  return section;
}

function standingText(share, tested) {
  const rank = Math.round(share * tested);
  return `${rank <= 20 ? `rank ${rank}` : `top ${d3.format(".2~r")(100 * share)} %`} of ${count(tested)}`;
}

function methodSection(place) {
  const named = ({ name, summary }) => [
    name,
    el("span.chips", profiles.called_by[place].includes(name) && el("span.chip.called", "calls it")),
    el("small", summary),
  ];
  const valued = (method) => {
    const share = standing(method, place);
    const among = share !== null && share <= 0.5 && standingText(share, method.sorted.length);
    return [valueText(method, place), el("small", among)];
  };
  const sorted = d3.sort(methods, (method) => standing(method, place) ?? 2);
  const table = tableOf(sorted, [
    ["Method", ".text", named],
    ["Value and standing", ".number", valued],
  ]);
  return el("section", el("h3", "Each method alone"), table);
}

function bandText(place) {
  if (profiles.low[place] === null) return "They are too few for an interval.";
  const [low, high] = [profiles.low, profiles.high].map((scores) => scoreText(scores[place]));
  const [best, worst] = [profiles.best_rank, profiles.worst_rank].map((ranks) => count(ranks[place]));
  return `The band holds nine tenths of their scores, ${low} to ${high}, which would give it rank ${best === worst ? best : `${best} to ${worst}`}.`;
}

function stabilitySection(place) {
  return figure({
    title: "Stability over splits",
    about: genes[place],
    note: `Each split trains the models on another sample of genes. It is called in ${profiles.splits_calling[place]} of the ${plural(profiles.splits[place], "split")} that did not train on it. ${bandText(place)}`,
    draw: (width) => stabilityChart(place, width),
    tag: "figure",
  });
}

function mutationSection(place, packed) {
  const [altering, tumours, truncating, silent] = ["altering", "tumours", "truncating", "silent"].map(
    (name) => profiles[name][place],
  );
  const hotspot = profiles.hotspot[place];
  const summary = [
    altering
      ? `${plural(altering, "protein-altering mutation")} in ${plural(tumours, "patient")}`
      : "No protein-altering mutation",
    altering ? `, ${count(truncating)} truncating` : "",
    hotspot ? ` and ${count(profiles.hotspot_mutations[place])} at residue ${hotspot}` : "",
    `; ${count(silent)} silent.`,
  ].join("");
  return lollipopSection(place, packed, summary);
}

function neighbourSection(place, networks) {
  return figure({
    title: "Network neighbourhood",
    about: genes[place],
    note: "Among the ranked genes, clockwise by rank. Where not all fit, the known drivers and the best of the rest are drawn.",
    choices: networks.map((network) => network.name),
    draw: (width, choice) => neighbourChart(place, networks[choice].genes[place], width),
    tag: "figure",
  });
}

async function panelSections(place) {
  const [networks, mutations] = await details();
  return [
    el(
      "p",
      "Its score is ",
      el("strong", { id: "score" }, scoreText(ranking.score[place])),
      ", on a scale from 0 to 1.",
    ),
    profiles.cautions[place].map((text) => el("p.warning", text)),
    wordsSection(place),
    reasonSection(place),
    mutations && mutationSection(place, mutations[place]),
    networks.length > 0 && neighbourSection(place, networks),
    stabilitySection(place),
    methods.length > 0 && methodSection(place),
  ];
}
