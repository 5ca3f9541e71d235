// The first screen: the known drivers, and the new ones apart.

const LISTED = 12;

function driverList(id, title, listed, none) {
  const most = hasMutations && d3.max(drivers, frequency);
  const columns = [
    {
      title: "Gene",
      cell: (place) => [geneLink(place), el("span.chips", (cautions.get(place) ?? []).map(cautionChip))],
      tag: ".text",
    },
    PATIENTS_COLUMN,
    hasMutations && {
      title: "Frequency",
      help: "Their share of the cohort",
      cell: (place) => el("span.score", meter(frequency(place) / most), percent(frequency(place))),
      tag: "",
    },
    P_COLUMN,
    Q_COLUMN,
    ROLE_COLUMN,
    HOTSPOT_COLUMN,
  ].filter(Boolean);
  const header = columns.map((column) => el(`th${column.tag}`, { title: column.help ?? "" }, column.title));
  const rows = (shown) => shown.map((place) => geneRow(place, columns));
  const body = el("tbody", rows(listed.slice(0, LISTED)));
  const showAll = (event) => (event.target.remove(), body.replaceChildren(...rows(listed)));
  return el(
    "div.card",
    { id },
    el("h3", `${title} (${count(listed.length)})`),
    listed.length ? el("div.scroll", el("table.compact", el("thead", el("tr", header)), body)) : el("p.note", none),
    listed.length > LISTED &&
      el("button.more", { type: "button", onclick: showAll }, `Show all ${count(listed.length)}`),
  );
}

function showDrivers() {
  const [known, fresh] = [1, 0].map((flag) => drivers.filter((place) => ranking.known[place] === flag));
  if (!data.has_known) return $("#drivers").append(driverList("new", "Drivers", fresh, "No gene is called."));
  $("#drivers").append(
    driverList("known", "Known drivers", known, "No known driver is called."),
    driverList("new", "New candidates", fresh, "No gene outside the known drivers is called."),
  );
}
