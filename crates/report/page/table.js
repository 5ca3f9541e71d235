// The whole ranking. Only one page of it is ever in the document.

const PAGE = 20;
/** A selection of at most this many genes is printed whole. */
const PRINTED = 500;

/** What a reader chose, so that it outlasts a reload. A browser may deny a local file its storage. */
function remembered(choices) {
  try {
    if (choices) sessionStorage.setItem(location.pathname, JSON.stringify(choices));
    return JSON.parse(sessionStorage.getItem(location.pathname)) ?? {};
  } catch {
    return {};
  }
}

/** `columns` are names with their values for all genes. As in the run's own tables, no text can become a formula. */
function saveRows(shown, columns) {
  const inert = (cell) => (typeof cell === "string" ? cell.replace(/(^|[,;\t\r\n])(?=[ "]*[=+@-])/g, "$1'") : cell);
  const isFlag = (name) => ["known", "called", "supported"].includes(name);
  const [gene, ...others] = columns.map(([name, values]) => [name, isFlag(name) ? values.map(Boolean) : values]);
  const all = [gene, ["rank", places.map((place) => place + 1)], ...others];
  const rows = [all.map(([name]) => name), ...shown.map((place) => all.map(([, values]) => values[place]))];
  download("genes.tsv", "text/tab-separated-values", `${d3.tsvFormatRows(rows.map((row) => row.map(inert)))}\n`);
}

function hiddenText(hidden) {
  const names = hidden.slice(0, 8).map((place) => genes[place]);
  const more = hidden.length > names.length ? [`${count(hidden.length - names.length)} more`] : [];
  return `Hidden by the filter: ${inWords([...names, ...more])}.`;
}

/** `saved` has what a download holds besides the ranking's own columns. */
function showTable(ownColumns, { ownFilters = [], saved = () => [] } = {}) {
  const columns = [RANK_COLUMN, ...ownColumns.filter(Boolean)];
  const filters = [
    ["All", () => true],
    ["New", (place) => !ranking.known[place]],
    ["Known", (place) => ranking.known[place]],
    ...ownFilters,
  ];
  const before = remembered();
  const filter = before.filter in filters ? before.filter : 0;
  const state = { filter, order: places, column: columns[0], falls: false, shown: places, first: 0 };

  function show(first, size = PAGE) {
    const page = state.shown.slice(first, first + size);
    $("#genes tbody").replaceChildren(...page.map((place) => geneRow(place, columns, state.shown)));
    $("#count").textContent = page.length
      ? `${count(first + 1)} to ${count(first + page.length)} of ${plural(state.shown.length, "gene")}`
      : "No gene to show";
  }

  function turnTo(first) {
    show((state.first = first));
    offer($("#previous"), first > 0 && (() => turnTo(first - PAGE)));
    offer($("#next"), first + PAGE < state.shown.length && (() => turnTo(first + PAGE)));
  }

  function select() {
    const [query, onlyCalled] = [$("#search").value, $("#only-called").checked];
    remembered({ query, onlyCalled, filter: state.filter });
    const passes = (place) => filters[state.filter][1](place) && (!onlyCalled || ranking.called[place]);
    const { found, first = [], remarks = [] } = query.trim() ? lookUp(query.trim()) : {};
    const asked = found ? [...new Set([...first, ...state.order.filter((place) => found.has(place))])] : state.order;
    const hidden = found ? asked.filter((place) => !passes(place)) : [];
    walkAlong((state.shown = asked.filter(passes)));
    $("#found").textContent = [...remarks, hidden.length > 0 && hiddenText(hidden)].filter(Boolean).join(" ");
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
  const labels = filters.map(([label]) => label);
  $("#filter").append(switcher(labels, (chosen) => ((state.filter = chosen), select()), filter));
  [$("#search").value, $("#only-called").checked] = [before.query ?? "", Boolean(before.onlyCalled)];
  $("#search").oninput = $("#only-called").onchange = select;
  $("#search").onkeydown = (event) => {
    if (event.key !== "Enter" || !state.shown.length) return;
    event.preventDefault();
    walkAlong(state.shown);
    openGene(state.shown[0]);
  };
  $("#save-rows").onclick = () => saveRows(state.shown, [...rankingColumns, ...saved()]);
  addEventListener("beforeprint", () => state.shown.length <= PRINTED && show(0, PRINTED));
  addEventListener("afterprint", () => show(state.first));
  select();
}
