// The first screen, and the flagged genes among the input checks.

/** As many of the best genes as a list may grow to. */
const PREDICTIONS = 50;

function showOverview() {
  const name = nameColumn((place) => [profiles.cautions[place].map(cautionChip), laterChips(place)].flat());
  const scored = [withReason(name), PATIENTS_COLUMN, SCORE_COLUMN];
  const predicted = newPlaces.filter((place) => !isSupported(place)).slice(0, PREDICTIONS);
  if (!ranking.supported) {
    const known = places.filter((place) => ranking.known[place]).slice(0, PREDICTIONS);
    $("#drivers").append(geneList("new", "New genes with the best scores", predicted, scored, "There are none."));
    return $("#beside").append(
      geneList("known", "Known drivers with the best scores", known, scored, "None is ranked."),
    );
  }
  const [[known, fresh], counted] = [data.supported, [name, PATIENTS_COLUMN, FREQUENCY_COLUMN, Q_COLUMN, ROLE_COLUMN]];
  $("#drivers").append(
    geneList("known", `Known drivers (${count(known.length)})`, known, counted, "No test calls a known driver."),
    geneList("new", `New candidates (${count(fresh.length)})`, fresh, counted, "No test calls any other gene."),
  );
  $("#beside").append(oncoplotFigure(known.length + fresh.length) || "");
  $("#predictions").append(
    geneList("predicted", "New genes with the best scores", predicted, scored, "There are none."),
  );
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
