// Genes in rows: the columns that both kinds of page have, and the short lists of the first screen.

/** The rows of a list until the reader asks for all. */
const LISTED = 12;

/** A column of numbers, if the run has them. `key` sorts, and a column that `falls` starts with its highest. */
const numberColumn = (title, help, values, text = (place) => count(values[place])) =>
  values && { title, help, key: (place) => values[place], cell: text, falls: true, tag: ".number.minor" };

/** A column of P-values or q-values. */
const smallColumn = (title, help, values) =>
  values && {
    title,
    help,
    key: (place) => values[place] ?? Infinity,
    cell: (place) => values[place] !== null && smallText(values[place]),
    tag: ".number",
  };

const textColumn = (title, help, values) =>
  values?.some(Boolean) && {
    title,
    help,
    key: (place) => values[place] ?? "\uffff",
    cell: (place) => values[place],
    tag: ".minor",
  };

const nameColumn = (chipsOf) => ({
  title: "Gene",
  key: (place) => genes[place].toUpperCase(),
  cell: (place) => [geneLink(place), el("span.chips", chipsOf(place))],
  tag: ".name",
});

const RANK_COLUMN = { title: "Rank", key: (place) => place, cell: (place) => count(place + 1), tag: ".number" };
const ROLE_COLUMN = textColumn("Role", "Oncogene or tumour suppressor", ranking.role);
const PATIENTS_COLUMN = ranking.patients && {
  ...numberColumn("Patients", "Patients with a protein-altering mutation", ranking.patients),
  tag: ".number",
};
const FREQUENCY_COLUMN = numberColumn(
  "Frequency",
  "Their share of the patients in whom the gene was sequenced",
  ranking.frequency,
  (place) => percent(frequency(place)),
);

/** A row that opens its gene's panel, whose arrows then follow the `list`. */
function geneRow(place, columns, list) {
  const onclick = (event) => (walkAlong(list), event.target.closest("a") || openGene(place));
  return el(
    "tr",
    { onclick },
    columns.map((column) => el(`td${column.tag}`, column.cell(place))),
  );
}

/** A card with the first of these genes, and the rest on request and in print. It says `none` if there are none. */
function geneList(id, title, listed, ownColumns, none) {
  // Unlike the whole ranking, a list has room for the frequency on a phone.
  const columns = ownColumns
    .filter(Boolean)
    .map((own) => (own === FREQUENCY_COLUMN ? { ...own, tag: ".number" } : own));
  const header = columns.map((column) => el(`th${column.tag}`, { title: column.help ?? "" }, column.title));
  const rows = listed.map((place) => geneRow(place, columns, listed));
  rows.slice(LISTED).forEach((row) => row.classList.add("further"));
  const all = `Show all ${count(listed.length)}`;
  const toggle = ({ target }) => (target.textContent = card.classList.toggle("whole") ? "Show fewer" : all);
  const card = el(
    "div.card.list",
    { id },
    el("header", el("h3", title), rows.length > LISTED && el("button.more", { type: "button", onclick: toggle }, all)),
    rows.length
      ? el("div.scroll", el("table.compact", el("thead", el("tr", header)), el("tbody", rows)))
      : el("p.note", none),
  );
  return card;
}
