// The whole ranking. Only one page of it is ever in the document.

const PAGE = 20;

/** A column of numbers, if the run has them. `key` sorts, and a column that `falls` starts with its highest. */
const numberColumn = (title, help, values, text = (place) => count(values[place])) =>
  values && { title, help, key: (place) => values[place], cell: text, falls: true, tag: ".number.minor" };

const NAME_COLUMNS = [
  { title: "Rank", key: (place) => place, cell: (place) => count(place + 1), tag: ".number" },
  {
    title: "Gene",
    key: (place) => genes[place].toUpperCase(),
    cell: (place) => [geneLink(place), el("span.chips", chips(place))],
    tag: ".name",
  },
];

/** A row that opens its gene's panel. */
function geneRow(place, columns) {
  const onclick = (event) => event.target.closest("a") || (location.hash = geneHash(place));
  return el(
    "tr",
    { onclick },
    columns.map((column) => el(`td${column.tag}`, column.cell(place))),
  );
}

/** The genes whose names or aliases hold the query, exact names first; or else those that it lists. */
function searcher() {
  const names = genes.map((gene) => [gene, ...(aliases.get(gene) ?? [])].map((name) => name.toUpperCase()));
  return (query, order) => {
    const found = order.filter((place) => names[place].some((name) => name.includes(query)));
    if (found.length)
      return d3.sort(found, (place) => (names[place][0] === query ? 0 : names[place].includes(query) ? 1 : 2));
    const listed = new Set(query.split(/[\s,;]+/));
    return order.filter((place) => names[place].some((name) => listed.has(name)));
  };
}

function showTable(ownColumns, ownFilters = []) {
  const [columns, search] = [[...NAME_COLUMNS, ...ownColumns.filter(Boolean)], searcher()];
  const filters = new Map([
    ["All", () => true],
    ["New", (place) => !ranking.known[place]],
    ["Known", (place) => ranking.known[place]],
    ...ownFilters,
  ]);
  const state = {
    filter: filters.get("All"),
    order: places,
    column: columns[0],
    falls: false,
    shown: places,
    first: 0,
  };

  function turnTo(first) {
    const page = state.shown.slice((state.first = first), first + PAGE);
    $("#genes tbody").replaceChildren(...page.map((place) => geneRow(place, columns)));
    $("#count").textContent = page.length
      ? `${count(first + 1)} to ${count(first + page.length)} of ${plural(state.shown.length, "gene")}`
      : "No ranked gene matches. “oncoprop explain” suggests near matches, and says why a gene was left out.";
    $("#previous").disabled = first === 0;
    $("#next").disabled = first + PAGE >= state.shown.length;
  }

  function select() {
    const [query, onlyCalled] = [$("#search").value.trim().toUpperCase(), $("#only-called").checked];
    const passing = state.order.filter((place) => state.filter(place) && (!onlyCalled || ranking.called[place]));
    state.shown = query ? search(query, passing) : passing;
    const direction = state.falls ? "descending" : "ascending";
    headers.forEach((header, i) => (header.ariaSort = columns[i] === state.column ? direction : null));
    turnTo(0);
  }

  function sortBy(column) {
    state.falls = column === state.column ? !state.falls : Boolean(column.falls);
    const [keys, compare] = [places.map(column.key), state.falls ? d3.descending : d3.ascending];
    Object.assign(state, { column, order: places.slice().sort((a, b) => compare(keys[a], keys[b])) });
    select();
  }

  const headers = columns.map((column) =>
    el(
      `th${column.tag}`,
      el("button", { type: "button", title: column.help ?? "", onclick: () => sortBy(column) }, column.title),
    ),
  );
  $("#genes thead").append(el("tr", headers));
  $("#filter").append(switcher([...filters.keys()], (i) => ((state.filter = [...filters.values()][i]), select())));
  $("#search").oninput = $("#only-called").onchange = select;
  $("#search").onkeydown = (event) => {
    if (event.key !== "Enter" || !state.shown.length) return;
    event.preventDefault();
    location.hash = geneHash(state.shown[0]);
  };
  $("#previous").onclick = () => turnTo(state.first - PAGE);
  $("#next").onclick = () => turnTo(state.first + PAGE);
  select();
}
