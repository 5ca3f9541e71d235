// What the top genes have in common: methods, reasons, pathways and edges.

const HEAT_GENES = 25;
const TOPS = new Map([
  ["New genes", () => newPlaces],
  ["All genes", () => places],
]);
const topOf = (choice) => [...TOPS.values()][choice]().slice(0, HEAT_GENES);

/** Rows with a `label`, by genes. `cell` gives a `colour`, a `title`, and whether there is a `dot`. It scrolls rather than shrinks. */
function heatMap(rows, shown, cell, { width: given, legend }) {
  const width = Math.max(given, 660);
  const labels = rows.map((row) => wrap(row.label, 0.42 * width));
  const symbols = shown.map((place) => `${ranking.known[place] ? "◆ " : ""}${shorten(genes[place], 14)}`);
  const cells = d3.cross(d3.range(rows.length), d3.range(shown.length), (y, x) => ({
    x,
    y,
    ...cell(rows[y], shown[x]),
  }));
  const band = (texts) => ({
    type: "band",
    domain: d3.range(texts.length),
    tickFormat: (i) => texts[i],
    tickSize: 0,
    padding: 0.06,
    label: null,
  });
  const hasKnown = shown.some((place) => ranking.known[place]);
  return plot({
    legend: [...legend, ...(hasKnown ? [{ ...KNOWN, colour: COLOUR.ink }] : [])],
    width,
    height: room(symbols) + 4 + (7 + 12 * (d3.max(labels, (lines) => lines.length) ?? 1)) * rows.length,
    marginTop: room(symbols),
    marginBottom: 4,
    marginLeft: room(labels.flat()),
    marginRight: 4,
    x: { ...band(symbols), axis: "top", tickRotate: -90 },
    y: band(labels.map((lines) => lines.join("\n"))),
    marks: [
      Plot.cell(cells, { x: "x", y: "y", fill: "colour", title: "title", href: ({ x }) => geneHash(shown[x]) }),
      Plot.dot(
        cells.filter(({ dot }) => dot),
        { x: "x", y: "y", r: 3, fill: "white", stroke: COLOUR.ink, strokeWidth: 1, pointerEvents: "none" },
      ),
    ],
  });
}

function methodMap(width, choice) {
  const shares = [0.001, 0.01, 0.05, 0.2];
  const colours = ["#08306b", "#2171b5", "#6baed6", "#c6dbef", "#eef2f6"];
  const labels = [...shares.map((share) => `Top ${100 * share} %`), "Lower"];
  const cell = ({ method }, place) => {
    const share = standing(method, place);
    return {
      colour: share === null ? "white" : colours[d3.bisectLeft(shares, share)],
      title: `${genes[place]}, ${method.name}: ${valueText(method, place)}`,
      dot: profiles.called_by[place].includes(method.name),
    };
  };
  const legend = [
    ...labels.map((label, i) => ({ label, colour: colours[i], symbol: "square" })),
    { label: "Not tested", colour: "white", outline: COLOUR.grey, symbol: "square" },
    { label: "The method calls it", colour: "white", outline: COLOUR.ink, symbol: "circle" },
  ];
  const rows = methods.map((method) => ({ method, label: `${method.summary} (${method.name})` }));
  return heatMap(rows, topOf(choice), cell, { width, legend });
}

function reasonMap(width, choice) {
  const shown = topOf(choice);
  const most = Math.max(
    1,
    Math.round(d3.max(reasons, ({ values }) => d3.max(shown, (place) => Math.abs(values[place]))) ?? 0),
  );
  const colour = d3
    .scaleLinear([-most, 0, most], ["#8c2d6f", "#f4f5f6", "#00694c"])
    .interpolate(d3.interpolateLab)
    .clamp(true);
  const cell = ({ label, values }, place) => ({
    colour: colour(values[place]),
    title: `${genes[place]}, ${label}: ${signed(values[place])}`,
  });
  const legend = [-most, -most / 2, 0, most / 2, most].map((change) => ({
    label: change ? `${change > 0 ? "Raises" : "Lowers"} by ${Math.abs(change)}` : "No change",
    colour: colour(change),
    symbol: "square",
  }));
  const sorted = d3.sort(reasons, ({ values }) => -d3.sum(shown, (place) => values[place]));
  const rows = sorted.map(({ summary, values }) => ({ label: summary, values }));
  return heatMap(rows, shown, cell, { width, legend });
}

function pathways() {
  const title = "Enriched pathways";
  if (!enrichment.set) return emptyCard(title, "Not tested. To test the top genes, give pathways with --gene-sets.");
  const rows = enrichment.set
    .map((set, i) => ({
      name: set,
      tip: `${set}: ${enrichment.genes[i]}`,
      value: -Math.log10(Math.max(enrichment.q[i], 1e-300)),
      colour: enrichment.q[i] <= 0.05 ? COLOUR.blue : COLOUR.grey,
      text: `${enrichment.overlap[i]} of ${enrichment.size[i]}`,
      members: enrichment.genes[i]
        .split(" ")
        .filter((gene) => placeOf.has(gene))
        .map((gene) => placeOf.get(gene)),
      q: enrichment.q[i],
    }))
    .filter((row) => row.members.length);
  if (!rows.length) return emptyCard(title, "No gene set has any of the top new genes.");
  const x = {
    label: "−log₁₀ q",
    domain: [
      0,
      Math.max(
        2,
        d3.max(rows, (row) => row.value),
      ),
    ],
  };
  const legend = [
    { label: "q ≤ 0.05", colour: COLOUR.blue, symbol: "square" },
    { label: "Not significant", colour: COLOUR.grey, symbol: "square" },
  ];
  const chart = figure({
    title,
    note: `Among the top ${data.top} new genes, by Fisher's test; each bar says how many of the pathway's genes are there. Networks join the genes of a pathway, so this describes the candidates and does not confirm them.`,
    draw: (width) => bars(rows, { width, x, legend, step: 20 }),
    tag: "figure.card.wide",
  });
  const table = tableOf(rows, [
    ["Pathway", ".text", (row) => row.name],
    ["q", ".number", (row) => smallText(row.q)],
    ["Genes", ".text", (row) => geneLinks(d3.sort(row.members))],
  ]);
  chart.append(el("details", el("summary", "The genes in each"), table));
  return chart;
}

function topNetwork(width, choice) {
  const edges = data.subnetwork.edges.filter(
    ([, worse, network]) => network === choice && worse < Math.max(40, width / 10),
  );
  const nodes = [...new Set(edges.flatMap(([a, b]) => [a, b]))].sort(d3.ascending).map((place) => ({ place }));
  const links = edges.map(([source, target]) => ({ source, target }));
  const height = nodes.length ? Math.min(560, 200 + 5 * nodes.length) : 60;
  d3.forceSimulation(nodes)
    .force(
      "links",
      d3
        .forceLink(links)
        .id((node) => node.place)
        .distance(60),
    )
    .force("apart", d3.forceManyBody().strength(-140).distanceMax(260))
    .force("labels", d3.forceCollide(26))
    .force("x", d3.forceX().strength((0.09 * height) / width))
    .force("y", d3.forceY().strength(0.09))
    .stop()
    .tick(200);
  const [x, y] = [
    ["x", width - 40],
    ["y", height - 14],
  ].map(([axis, end]) =>
    d3.scaleLinear(
      d3.extent(nodes, (node) => node[axis]),
      [30, end],
    ),
  );
  const labels = uncrowded(
    nodes.map((node) => ({ ...node, text: shorten(genes[node.place], 14), at: node, x: x(node.x), y: y(node.y) })),
  );
  const svg = plot({
    width,
    height,
    legend: [KNOWN, CALLED, OTHER, EDGE],
    axis: null,
    marginTop: 26,
    marginBottom: 14,
    marginLeft: 34,
    marginRight: 34,
    y: { reverse: true },
    marks: [
      Plot.link(links, {
        x1: (l) => l.source.x,
        y1: (l) => l.source.y,
        x2: (l) => l.target.x,
        y2: (l) => l.target.y,
        stroke: COLOUR.grey,
        strokeOpacity: 0.4,
      }),
      geneDots(nodes, { x: "x", y: "y", r: 5.5, place: (node) => node.place }),
      Plot.text(labels, {
        x: (l) => l.at.x,
        y: (l) => l.at.y,
        text: "text",
        dy: -13,
        fontSize: 11,
        stroke: "white",
        fill: COLOUR.ink,
        href: (l) => geneHash(l.place),
      }),
      nodes.length ? null : Plot.text(["No two of these genes are joined in this network."], { frameAnchor: "middle" }),
    ],
  });
  // Plot binds each element to the position of its datum.
  const highlight = (node) =>
    d3
      .select(svg)
      .selectAll("[aria-label=link] path")
      .classed("lit", (i) => [links[i].source, links[i].target].includes(node));
  d3.select(svg)
    .selectAll("[aria-label=dot] path")
    .on("pointerenter", (_, i) => highlight(nodes[i]))
    .on("pointerleave", () => highlight());
  return svg;
}

function showEvidence() {
  const choices = [...TOPS.keys()];
  const tag = "figure.card.wide";
  const saveGraph = () => download("subnetwork.graphml", "application/graphml+xml", data.graphml);
  const figures = [
    figure({
      title: "What raised each score",
      note: "The best genes, from the left, and what each kind of evidence does to their scores against a typical gene's. The changes are in log odds: 0.7 doubles or halves the odds.",
      draw: reasonMap,
      choices,
      tag,
    }),
    methods.length > 0 &&
      figure({
        title: "What each method says alone",
        note: "The best genes, from the left. Darker is nearer the top of that method's own ranking.",
        draw: methodMap,
        choices,
        tag,
      }),
    pathways(),
    data.subnetwork.networks.length > 0 &&
      figure({
        title: "The top genes' subnetwork",
        note: `The edges among as many of the best genes as fit; point at a gene to see its own. The GraphML file, for Cytoscape, has the best ${data.subnetwork.genes}.`,
        draw: topNetwork,
        choices: data.subnetwork.networks,
        extra: el("button", { type: "button", id: "graphml", onclick: saveGraph }, "GraphML"),
        tag: "figure.card.wide",
      }),
  ];
  $("#evidence-figures").append(...figures.filter(Boolean));
}
