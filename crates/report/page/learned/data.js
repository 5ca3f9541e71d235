// The tables of a ranking that was learned from known drivers.

const tables = await Promise.all(["profiles", "glossary", "enrichment", "reasons", "methods", "told"].map(unpack));
const [profiles, glossary, enrichment] = tables.slice(0, 3).map(Object.fromEntries);
const [[, methodsCalling], ...methodColumns] = tables[4];
/** By place, the sentences on what raised a score and what lowered it. Only the best genes have them. */
const told = tables[5];

let unpacked;
/** What only a gene's panel needs. */
const details = () => (unpacked ??= Promise.all(["neighbours", "mutations"].map(unpack)));

function described(table, [name, values]) {
  const row = glossary.name.findIndex((own, i) => own === name && glossary.table[i] === table);
  return { name, values, summary: glossary.summary[row] || name, isP: Boolean(glossary.is_p_value[row]) };
}

const later = data.later.map(([list, listed]) => [list, new Set(listed)]);
const reasons = tables[3].map((column) => described("reasons", column));
const methods = methodColumns.map((column) => described("methods", column));
const NOT_CLASSIFIERS = ["gene", "score", "known", "called", "role", "supported", "patients", "frequency"];
const classifiers = rankingColumns.filter(([name]) => !NOT_CLASSIFIERS.includes(name));
const WITHOUT_DATA = "Without your data";
const scoreText = (score) => score.toFixed(3);
const isSupported = (place) => Boolean(ranking.supported?.[place]);

/** From the one that raised its score most. */
const reasonsOf = (place) =>
  d3.sort(
    reasons.map(({ summary, values }) => ({ summary, change: values[place] })),
    (reason) => -reason.change,
  );

/** Less than this is rounding, or noise. */
const NOTABLE = 0.1;

function mainReason(place) {
  if (told[place]) return told[place][0][0] ?? "";
  const best = d3.greatest(reasons, ({ values }) => values[place]);
  return best?.values[place] >= NOTABLE ? `${best.summary}.` : "";
}

/** The share of the genes that a method tested to which it gives at least as strong a value; null if it did not test this one. */
function standing(method, place) {
  if (method.values[place] === null) return null;
  const weakness = (value) => (method.isP ? value : -value);
  method.sorted ??= Float64Array.from(
    method.values.filter((value) => value !== null),
    weakness,
  ).sort();
  return d3.bisectRight(method.sorted, weakness(method.values[place])) / method.sorted.length;
}

function valueText(method, place) {
  const value = method.values[place];
  return value === null ? "not tested" : method.isP ? `P = ${number(value)}` : number(value);
}

const laterChips = (place) =>
  later
    .filter(([, listed]) => listed.has(place) && !ranking.known[place])
    .map(([list]) =>
      el("span.chip.later", { title: `In ${list}, which played no part in training` }, `in ${shorten(list, 16)}`),
    );

function chips(place) {
  const role = ranking.role?.[place];
  return [
    ...statusChips(place),
    ...laterChips(place),
    isSupported(place) ? el("span.chip", { title: "A test of its own mutations calls it" }, "supported") : null,
    role ? el("span.chip", { title: "The role that its mutations suggest" }, role) : null,
    ...profiles.cautions[place].map(cautionChip),
  ];
}
