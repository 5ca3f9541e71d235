// The first screen, and the flagged genes among the input checks.

const CANDIDATES = 12;

function showOverview() {
  const card = (place) => {
    const why = raisers(place).slice(0, 2);
    const [, , ...remarks] = chips(place);
    return el(
      "li",
      el(
        "a.card",
        { href: geneHash(place) },
        el("span.top", el("strong", genes[place]), el("span.rank", `#${count(place + 1)}`)),
        el("span.score", meter(ranking.score[place]), scoreText(ranking.score[place])),
        el(
          "span.why",
          { title: why.map((reason) => `${reason.name}: ${reason.summary}`).join("\n") },
          why.length ? `Raised by ${why.map((reason) => reason.name).join(", ")}` : "No single reason stands out",
        ),
        el("span.chips", remarks),
      ),
    );
  };
  const cards = (isWanted) => newPlaces.filter(isWanted).slice(0, CANDIDATES).map(card);
  const supported = cards(isSupported);
  $("#supported")?.append(...(supported.length ? supported : [el("li", "None.")]));
  $("#candidates").append(...cards((place) => !isSupported(place)));
  $("#key dl").append(...reasons.flatMap(({ name, summary }) => [el("dt", name), el("dd", summary)]));

  const { own, without_data, baselines, chance } = data.run.accuracy.holdout;
  const rows = [
    { name: "This ranking", value: own.auprc, colour: COLOUR.blue },
    ...(without_data ? [{ name: WITHOUT_DATA, value: without_data.auprc, colour: COLOUR.ink }] : []),
    ...baselines.slice(0, 3).map(({ name, auprc }) => ({ name, value: auprc, colour: COLOUR.grey })),
    { name: "Chance", value: chance, colour: COLOUR.faint },
  ].map((row) => ({ ...row, text: row.value.toFixed(row.value < 0.02 ? 3 : 2) }));
  const draw = (width) => bars(rows, { width, step: 19, x: { label: "Average precision (AUPRC)" } });
  $("#verdict-chart").append(figure({ title: "On held-out genes", name: "accuracy", draw, tag: "figure.small" }));
}

function showArtefacts() {
  const top = newPlaces.slice(0, data.top);
  const flagged = top.flatMap((place) => profiles.cautions[place].map((text) => [text.split(":")[0], place]));
  const line = ([kind, pairs]) =>
    el("p", el("span.chip.caution", `⚠ ${kind}`), " ", geneLinks(pairs.map(([, place]) => place)));
  const total = new Set(flagged.map(([, place]) => place)).size;
  $("#artefacts").append(
    el("p", `Flagged among the top ${top.length} new genes: ${total || "none"}.`),
    ...d3.groups(flagged, ([kind]) => kind).map(line),
  );
}
