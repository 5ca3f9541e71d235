// What all charts share: colours, legends and labels, dots for genes, and bars.

/** Okabe and Ito's colours, which colour-blind readers can tell apart. Shape or position repeats what they say. */
const COLOUR = {
  blue: "#0072b2",
  orange: "#e69f00",
  green: "#009e73",
  purple: "#cc79a7",
  red: "#d55e00",
  sky: "#56b4e9",
  grey: "#9aa3ad",
  faint: "#d9dee3",
  soft: "#566270",
  ink: "#1c2733",
};
const FONT = "Helvetica, Arial, sans-serif";
const KNOWN = { label: "Known driver", colour: COLOUR.orange, symbol: "diamond" };
const CALLED = { label: "New, called", colour: COLOUR.blue, symbol: "circle" };
const OTHER = { label: "Other gene", colour: COLOUR.grey, symbol: "circle" };
const sortOf = (place) => (ranking.known[place] ? KNOWN : ranking.called[place] ? CALLED : OTHER);

const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `12px ${FONT}` });
const textWidth = (text) => ruler.measureText(text).width;
/** A margin that holds these labels. */
const room = (labels) => 16 + (d3.max(labels, textWidth) ?? 0);

/** The text in lines of at most `width` pixels. A word that is wider, such as a file's name, is broken. */
function wrap(text, width) {
  const lines = [""];
  for (const piece of text.split(/(?<= )/).flatMap((word) => (textWidth(word) > width ? [...word] : [word]))) {
    if (lines.at(-1) && textWidth((lines.at(-1) + piece).trimEnd()) > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trimEnd());
}

/** Lays the entries out in rows. They go inside the SVG, so that a saved chart keeps them. */
function legendOf(entries, width) {
  let [x, y] = [0, 10];
  return entries.map((entry) => {
    const needed = 42 + textWidth(entry.label);
    if (x > 0 && x + needed > width + 14) [x, y] = [0, y + 18];
    x += needed;
    return { ...entry, x: x - needed, y };
  });
}

function drawLegend(svg, entries) {
  for (const { label, colour, outline, symbol, dash, x, y } of entries) {
    const entry = svg
      .append("g")
      .classed("legend", true)
      .attr("transform", `translate(${x + 11},${y})`);
    const mark = entry.append("path");
    const shape = {
      circle: d3.symbolCircle,
      diamond: d3.symbolDiamond,
      square: d3.symbolSquare,
      triangle: d3.symbolTriangle,
    };
    if (symbol) mark.attr("d", d3.symbol(shape[symbol], 60)).attr("fill", colour).attr("stroke", outline);
    else mark.attr("d", "M-11,0H11").attr("stroke", colour).attr("stroke-width", 2.5).attr("stroke-dasharray", dash);
    entry
      .append("text")
      .attr("x", symbol ? 10 : 16)
      .attr("dy", "0.35em")
      .attr("text-anchor", "start")
      .text(label);
  }
}

/** As `Plot.plot`, with `legend` above it and labels along the axes. */
function plot({ legend = [], width, height, marginTop = 12, x, y, ...options }) {
  const entries = legendOf(legend, width);
  const above = entries.length ? entries.at(-1).y + 14 : 0;
  const axis = { labelAnchor: "center", labelArrow: "none" };
  const svg = Plot.plot({
    width,
    height: height + above,
    marginTop: marginTop + above,
    marginBottom: 42,
    marginLeft: 50,
    x: { ...axis, labelOffset: 37, ...x },
    y: { ...axis, ...y },
    ...options,
  });
  // The page's policy allows no style but its own.
  svg.querySelector("style").remove();
  drawLegend(d3.select(svg).attr("font-family", FONT).attr("font-size", 12).attr("color", COLOUR.ink), entries);
  return svg;
}

/** Genes as dots that open their panels. `place` gives a datum's. */
function geneDots(points, { place, ...options }) {
  return Plot.dot(points, {
    r: 4.5,
    fill: (point) => sortOf(place(point)).colour,
    symbol: (point) => sortOf(place(point)).symbol,
    stroke: "white",
    strokeWidth: 0.6,
    href: (point) => geneHash(place(point)),
    title: (point) => `${genes[place(point)]}, rank ${count(place(point) + 1)}`,
    ...options,
  });
}

/** Of labels at `x` and `y` in pixels, best first, those that cover no better one. */
function uncrowded(labels) {
  const kept = [];
  const covers = (a, b) =>
    Math.abs(a.y - b.y) < 12 && Math.abs(a.x - b.x) < (textWidth(a.text) + textWidth(b.text)) / 2;
  for (const label of labels) if (!kept.some((other) => covers(label, other))) kept.push(label);
  return kept;
}

const LINE = 14;

/** Bars from zero, one to a row. Each has a `name`, `value`, `colour` and `text`. Long names go above their bars. */
function bars(rows, { width, x, legend, step = 24 }) {
  const isBeside = room(rows.map((row) => row.name)) <= 0.4 * width;
  const marginLeft = isBeside ? room(rows.map((row) => row.name)) : 12;
  let height = 0;
  const placed = rows.map((row) => {
    const lines = isBeside ? [] : wrap(row.name, width - marginLeft - 8);
    height += LINE * lines.length + step;
    return { ...row, label: isBeside ? row.name : lines.join("\n"), y1: height - step + 2, y2: height - 3 };
  });
  const middle = (row) => (row.y1 + row.y2) / 2;
  const labels = isBeside
    ? { y: middle, textAnchor: "end", dx: -6 }
    : { y: "y1", lineAnchor: "bottom", lineHeight: LINE / 12, dy: -4 };
  return plot({
    width,
    legend,
    height: 46 + height,
    marginTop: 4,
    marginLeft,
    marginRight: 8,
    x: { grid: isBeside, ticks: width / 110, insetRight: room(rows.map((row) => row.text)) - 8, ...x },
    y: { domain: [height, 0], axis: null },
    marks: [
      Plot.rect(placed, {
        x1: 0,
        x2: "value",
        y1: "y1",
        y2: "y2",
        fill: "colour",
        title: (row) => row.tip ?? row.name,
      }),
      Plot.ruleX(placed, { x: 0, y1: "y1", y2: "y2" }),
      Plot.text(placed, { x: (row) => Math.max(0, row.value), y: middle, text: "text", textAnchor: "start", dx: 5 }),
      Plot.text(placed, { text: "label", frameAnchor: "left", ...labels }),
    ],
  });
}
