// With --by: each group's drivers, the genes by groups, and what differs between them.

const grouping = await unpack("groups");
const groups = grouping?.groups ?? [];
/** A gene in a group, the clearest differences first. Only those that are called have an `effect`. */
const groupRows = (grouping?.rows ?? []).map(([place, group, patients, sequenced, effect]) => ({
  place,
  group: groups[group],
  patients,
  sequenced,
  share: patients / sequenced,
  effect: effect && { ratio: effect[0], low: effect[1], high: effect[2] ?? Infinity, q: effect[3] },
}));

const CHARTED_GROUPS = 36;
/** As many as fit on a sheet of paper. */
const CHARTED_GENES = 45;
const COMMON_GENES = 15;
const FOREST_ROWS = 36;
const NAMED_GENES = 6;

const isDriverIn = ({ place, group }) => group.drivers.includes(place);
const countsText = (row) => `${count(row.patients)} of ${count(row.sequenced)} (${percent(row.share)})`;
const groupLabel = (group, width) => shorten(group.name, width < PAPER ? 22 : 40);

/** The first of each list, then the second of each, and so on, so that every group has its best shown. */
const inTurns = (lists) =>
  d3
    .range(d3.max(lists, (list) => list.length) ?? 0)
    .flatMap((turn) => lists.flatMap((list) => list.slice(turn, turn + 1)));

function groupTable() {
  const some = (list) => [
    ...geneLinks(list.slice(0, NAMED_GENES)),
    list.length > NAMED_GENES && ` and ${count(list.length - NAMED_GENES)} more`,
    !list.length && "None",
  ];
  const named = ({ name, link }) =>
    link ? el("a", { href: link.split("/").map(encodeURIComponent).join("/") }, name) : name;
  return el(
    "div.card.wide",
    { id: "group-list" },
    el("h3", "Each group alone"),
    el("p.note", "A group's name opens its own report, if the folder “groups” lies beside this file."),
    tableOf(groups, [
      ["Group", ".text", (group) => [named(group), el("small", plural(group.patients, "patient"))]],
      ["Its drivers", ".text", (group) => some(group.drivers)],
      ["More strongly selected", ".text", (group) => some(group.stronger)],
    ]),
  );
}

/** The best drivers of all groups together, and then each group's own: what sets it apart, and its other drivers. */
function chartedGenes(shown) {
  const own = shown.map((group) => [...new Set([...group.stronger, ...group.drivers])]);
  const chosen = new Set([...drivers.slice(0, COMMON_GENES), ...inTurns(own)]);
  return d3.sort([...chosen].slice(0, CHARTED_GENES));
}

function genesByGroups(shown, charted, width) {
  const cells = groupRows.filter((row) => shown.includes(row.group) && charted.includes(row.place));
  const labels = shown.map((group) => groupLabel(group, width));
  const marginLeft = room(charted.map((place) => genes[place]));
  const isLevel = room(labels) * shown.length <= width - marginLeft;
  const [marginTop, marginRight] = isLevel ? [22, 0] : [0.8 * room(labels), 0.6 * room(labels)];
  const step = Math.max(17, Math.min(Math.max(120, room(labels)), (width - marginLeft - marginRight) / shown.length));
  const at = { x: (row) => shown.indexOf(row.group), y: "place" };
  const shade = (share) => d3.interpolateBlues(0.05 + 0.6 * Math.sqrt(share));
  const hasRoom = step >= 34;
  return plot({
    width: Math.max(width, marginLeft + marginRight + step * shown.length),
    height: marginTop + 16 * charted.length + 6,
    marginLeft,
    marginTop,
    marginBottom: 6,
    legend: [
      ...[0.01, 0.1, 0.5].map((share) => ({ label: percent(share), colour: shade(share), symbol: "square" })),
      { label: "Driver of the group", colour: COLOUR.ink, symbol: "circle" },
      { label: "More strongly selected", colour: "white", outline: COLOUR.red, symbol: "square" },
    ],
    x: {
      type: "band",
      domain: d3.range(shown.length),
      range: [marginLeft, marginLeft + step * shown.length],
      padding: 0.08,
      axis: "top",
      tickSize: 0,
      tickRotate: isLevel ? 0 : -50,
      tickFormat: (index) => labels[index],
      label: null,
    },
    y: { type: "band", domain: charted, padding: 0.08, tickSize: 0, tickFormat: (place) => genes[place], label: null },
    marks: [
      Plot.cell(cells, {
        ...at,
        fill: (row) => shade(row.share),
        stroke: (row) => (row.effect ? COLOUR.red : "none"),
        strokeWidth: 1.5,
        href: (row) => geneHash(row.place),
        title: (row) => `${genes[row.place]} in ${row.group.name}: ${countsText(row)}`,
      }),
      Plot.dot(cells.filter(isDriverIn), {
        ...at,
        r: 2,
        dx: hasRoom ? 6 - 0.46 * step : 0,
        fill: COLOUR.ink,
        pointerEvents: "none",
      }),
      Plot.text(hasRoom ? cells : [], {
        ...at,
        text: ({ share }) => (share > 0 && share < 0.005 ? "<1" : Math.round(100 * share)),
        dx: 2,
        fontSize: 11,
        pointerEvents: "none",
      }),
    ],
  });
}

/** Each group's clearest of these differences, in the order of the groups. */
function forestRows(called) {
  const chosen = inTurns([...d3.group(called, (row) => row.group).values()]).slice(0, FOREST_ROWS);
  return d3.sort(chosen, (row) => groups.indexOf(row.group));
}

function forest(rows, width) {
  const labels = rows.map((row) => `${shorten(genes[row.place], 12)} in ${groupLabel(row.group, width)}`);
  const most = 3 * d3.max(rows, (row) => row.effect.ratio);
  const y = (_, index) => index;
  const end = ({ effect }) => Math.min(effect.high, most);
  const tip = ({ effect, ...row }, index) =>
    `${labels[index]}: ${countsText(row)}; odds ratio ${rough(effect.ratio)}, q ${smallText(effect.q)}`;
  const least = Math.min(
    0.8,
    d3.min(rows, (row) => row.effect.low),
  );
  return plot({
    width,
    height: 54 + 18 * rows.length,
    marginLeft: room(labels),
    marginRight: 16,
    legend: [
      { label: "Odds ratio against the rest", colour: COLOUR.blue, symbol: "circle" },
      { label: "95 % interval, which goes on past an arrow", colour: COLOUR.soft },
    ],
    x: {
      type: "log",
      domain: [least, most],
      ticks: (most > 40 ? [1, 10, 100, 1000, 10_000] : [1, 2, 5, 10, 20]).filter((tick) => tick <= most),
      tickFormat: count,
      grid: true,
      label: "Odds ratio",
    },
    y: { type: "point", domain: d3.range(rows.length), tickSize: 0, tickFormat: (index) => labels[index], label: null },
    marks: [
      Plot.ruleX([1]),
      Plot.ruleY(rows, { y, x1: (row) => row.effect.low, x2: end, stroke: COLOUR.soft, strokeWidth: 1.5 }),
      Plot.dot(rows, {
        y,
        x: end,
        filter: (row) => row.effect.high > most,
        symbol: "triangle",
        rotate: 90,
        r: 3,
        fill: COLOUR.soft,
      }),
      Plot.dot(rows, {
        y,
        x: (row) => row.effect.ratio,
        r: 4.5,
        fill: COLOUR.blue,
        href: (row) => geneHash(row.place),
        title: tip,
      }),
    ],
  });
}

function showGroups() {
  if (!grouping) return;
  const largest = d3.sort(groups, (group) => -group.patients).slice(0, CHARTED_GROUPS);
  const shown = groups.filter((group) => largest.includes(group));
  const called = groupRows.filter((row) => row.effect);
  const [charted, rows] = [chartedGenes(shown), forestRows(called)];
  const tag = groups.length > 10 ? "figure.card.wide" : "figure.card";
  const title = "What differs between the groups";
  const part = groups.length > CHARTED_GROUPS ? ` These are the ${CHARTED_GROUPS} largest groups.` : "";
  const more =
    called.length > rows.length ? ` These are ${rows.length} of the ${count(called.length)} in differences.tsv.` : "";
  const chart = figure({
    title: "Genes by group",
    note: `Each cell shows the percentage of a group's patients who have the gene altered. A gap means that it was not sequenced there.${part}`,
    draw: (width) => genesByGroups(shown, charted, width),
    tag,
  });
  const differences = rows.length
    ? figure({
        title,
        note: `Each gene is more strongly selected in its group than in the rest. The odds ratio is what is left once the groups' mutation loads and panels are allowed for.${more}`,
        draw: (width) => forest(rows, width),
        tag,
      })
    : emptyCard(title, "No gene is clearly more strongly selected in one group than in the rest.", "div.card");
  [chart.id, differences.id] = ["by-group", "differences"];
  $("#group-figures").append(charted.length ? chart : "", differences, groupTable());
}

/** For a gene's panel. Only a gene that is called somewhere has rows. */
function groupSection(place) {
  const own = d3.sort(
    groupRows.filter((row) => row.place === place),
    (row) => -row.share,
  );
  const sort = (row) => (row.effect ? 0 : isDriverIn(row) ? 1 : 2);
  const legend = [
    { label: "More strongly selected", colour: COLOUR.red, symbol: "square" },
    { label: "Driver of the group", colour: COLOUR.blue, symbol: "square" },
    { label: "Not called there", colour: COLOUR.grey, symbol: "square" },
  ];
  const bar = (row) => ({
    name: row.group.name,
    value: row.share,
    text: countsText(row),
    colour: legend[sort(row)].colour,
  });
  const x = { tickFormat: percent, label: "Patients with the gene altered" };
  return (
    own.length > 0 &&
    figure({
      title: "By group",
      about: genes[place],
      note: own.length > CHARTED_GROUPS && `These are the first ${CHARTED_GROUPS} of ${count(own.length)} groups.`,
      draw: (width) => bars(own.slice(0, CHARTED_GROUPS).map(bar), { width, legend, step: 18, x }),
      tag: "figure",
    })
  );
}
