// A chart's frame: it is drawn at the width of the screen or the paper, worked by keyboard, and saved as SVG.

/** What A4 and Letter leave between their margins, in pixels. A saved chart is at least as wide. */
const PAPER = 660;

/** A chart that stands alone: under its heading and the page's, and above its note. */
function framed(svg, heading, note) {
  const [width, height] = [svg.width.baseVal.value, svg.height.baseVal.value];
  const whole = d3.create("svg").attr("font-family", FONT).attr("fill", COLOUR.ink);
  whole.append("title").text(heading);
  whole.append("rect").attr("width", "100%").attr("height", "100%").attr("fill", "white");
  let y = 8;
  const write = (text, size, weight) => {
    // Bold letters are wider than the ruler's.
    for (const line of wrap(text, (width * 11) / size)) {
      y += 1.4 * size;
      whole.append("text").attr("x", 12).attr("y", y).attr("font-size", size).attr("font-weight", weight).text(line);
    }
  };
  write(heading, 16, "bold");
  write($("h1").textContent, 12);
  svg.querySelectorAll("a").forEach((link) => link.replaceWith(...link.childNodes));
  const chart = whole.append(() => svg);
  chart.attr("x", 12).attr("y", (y += 10));
  y += height;
  if (note) write(note, 12);
  return whole
    .attr("width", width + 24)
    .attr("height", y + 14)
    .attr("viewBox", [0, 0, width + 24, y + 14])
    .node();
}

function saveSvg(name, svg) {
  // XML has no way to write control characters.
  const xml = new XMLSerializer().serializeToString(svg).replace(/[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, "\ufffd");
  download(`${name}.svg`, "image/svg+xml", xml);
}

/** The chart is one stop for the Tab key. Within it, ← and → go through its genes by rank, and Enter opens one. */
function steerByKeys(holder, status) {
  let at = -1;
  const links = () => [...holder.querySelectorAll("a")];
  const linked = () => d3.sort(new Set(links().map((link) => placeOf.get(geneIn(link.href.baseVal)))));
  const mark = (place) => {
    const own = links().filter((link) => place !== undefined && link.href.baseVal === geneHash(place));
    d3.selectAll(links()).classed("chosen", false);
    d3.selectAll(own).classed("chosen", true);
    own[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  holder.onfocus = () => {
    if (!holder.matches(":focus-visible") || !links().length) return;
    status.textContent = "← and → choose a gene, and Enter opens it.";
  };
  holder.onblur = () => (mark(), (status.textContent = ""));
  holder.onkeydown = (event) => {
    const [all, step] = [linked(), { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!all.length || event.altKey || event.metaKey) return;
    if (step) {
      at = Math.max(0, Math.min(all.length - 1, at + step));
      mark(all[at]);
      status.textContent = `${genes[all[at]]}, rank ${count(all[at] + 1)}. Enter opens it.`;
    } else if (event.key === "Enter" && at in all) openGene(all[at]);
    else return;
    event.preventDefault();
  };
}

/** For each chart's holder, what draws it at a width. */
const drawers = new WeakMap();

/**
 * A titled chart. `draw` gets the width and the position of the chosen one of `choices`. `about` is what a saved copy
 * must say besides the title, such as its gene; `name` is its file's, if not those words.
 */
function figure({ title, about, name, note, draw, choices = [], tag = "figure.card", extra }) {
  const heading = about ? `${about}: ${title}` : title;
  const [holder, status] = [
    el("div.chart", { role: "group", tabIndex: 0, ariaLabel: heading }),
    el("p.note", { role: "status" }),
  ];
  let [width, choice] = [0, 0];
  const redraw = (wanted = width) => {
    const svg = d3.select(draw(wanted, choice)).attr("aria-hidden", true);
    svg.selectAll("a").attr("tabindex", -1);
    holder.replaceChildren(svg.node());
  };
  drawers.set(holder, redraw);
  steerByKeys(holder, status);
  new ResizeObserver(() => {
    if (holder.clientWidth === width || holder.clientWidth === 0) return;
    width = holder.clientWidth;
    // One at a time, so that the page answers in between.
    setTimeout(() => redraw());
  }).observe(holder);
  const save = () => {
    const chosen = choices.length ? `${heading} (${choices[choice]})` : heading;
    saveSvg(name ?? heading, framed(draw(Math.max(width, PAPER), choice), chosen, note));
  };
  return el(
    tag,
    el(
      "figcaption",
      el("h3", title),
      extra,
      el("button.save", { type: "button", ariaLabel: `Save ${heading} as SVG`, onclick: save }, "SVG"),
    ),
    note && el("p.note", note),
    choices.length > 1 && switcher(choices, (chosen) => ((choice = chosen), redraw())),
    holder,
    status,
  );
}

addEventListener("beforeprint", () => {
  for (const holder of $$(".chart")) drawers.get(holder)(holder.closest(".multiples") ? PAPER / 2 : PAPER);
});
addEventListener("afterprint", () => $$(".chart").forEach((holder) => drawers.get(holder)()));
