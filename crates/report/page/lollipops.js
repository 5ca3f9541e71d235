// A gene's mutations along its protein.

/** In the order of `Class` in mutations.rs. */
const CLASSES = [
  { label: "Missense", colour: COLOUR.green, symbol: "circle" },
  { label: "Truncating", colour: COLOUR.ink, symbol: "square" },
  { label: "In-frame or other", colour: COLOUR.red, symbol: "triangle" },
  { label: "Silent", colour: COLOUR.grey, symbol: "circle" },
];

/** Reads what `Mutations::json` wrote. */
function sitesOf([, , steps, codes, letters]) {
  let [position, letter] = [0, 0];
  return codes.map((code, i) => {
    const mutations = code >> 2;
    position += steps[i];
    return {
      position,
      mutations,
      ...CLASSES[code & 3],
      name: `${mutations > 1 ? letters[letter++].trim() : ""}${position}`,
    };
  });
}

function lollipops(packed, width) {
  const [sites, reach] = [
    d3.sort(
      sitesOf(packed),
      (site) => site.label !== "Silent",
      (site) => site.mutations,
    ),
    packed[0],
  ];
  const most = Math.max(
    4,
    d3.max(sites, (site) => site.mutations),
  );
  const recurrent = sites
    .filter((site) => site.mutations > 1 && site.mutations >= most / 25 && site.label !== "Silent")
    .reverse();
  const placed = recurrent.map((site) => ({
    site,
    text: site.name,
    x: ((width - 70) * site.position) / reach,
    y: (150 * site.mutations) / most,
  }));
  const at = { x: "position", y: "mutations" };
  return plot({
    width,
    height: 230,
    marginTop: 22,
    legend: CLASSES.filter((kind) => sites.some((site) => site.label === kind.label)),
    x: { domain: [1, Math.max(2, reach)], inset: 6, ticks: width / 90, label: "Position in the protein (residues)" },
    y: { domain: [0, most], insetBottom: 8, ticks: 4, tickFormat: "d", grid: true, label: "Mutations" },
    marks: [
      Plot.ruleX(sites, { ...at, stroke: COLOUR.grey }),
      Plot.ruleY([0], { x1: 1, x2: reach, dy: 4, stroke: COLOUR.faint, strokeWidth: 9 }),
      Plot.dot(sites, {
        ...at,
        r: 4,
        fill: "colour",
        symbol: "symbol",
        stroke: "white",
        strokeWidth: 0.6,
        title: (site) => `${site.name}: ${site.mutations} ${site.label.toLowerCase()}`,
      }),
      Plot.text(
        uncrowded(placed)
          .slice(0, 6)
          .map(({ site }) => site),
        { ...at, text: "name", dy: -12, stroke: "white", fill: COLOUR.ink },
      ),
    ],
  });
}

/** What the plot leaves out, so that it never shows fewer mutations than the gene has without saying so. */
function notDrawn([, leftOut, drawn, , , , unplaced]) {
  const kinds = unplaced.flatMap((n, i) => (n ? [plural(n, `${CLASSES[i].label.toLowerCase()} mutation`)] : []));
  const usual = drawn.length && unplaced[1] ? ", as is usual at splice sites" : "";
  return [
    kinds.length > 0 && `Not drawn: ${inWords(kinds)} with no protein position in the input${usual}.`,
    leftOut > 0 &&
      `Only the ${drawn.length} sites most often hit are drawn, without ${plural(leftOut, "mutation")} at others.`,
  ];
}

/** The section of a gene's panel. `packed` is its part of what `Mutations::json` wrote. */
function lollipopSection(place, packed, summary) {
  const [[, , drawn, , , hasLength], title] = [packed, "Mutations along the protein"];
  const note = [
    summary,
    ...notDrawn(packed),
    drawn.length && !hasLength && "The protein's length is not known, so the axis ends at the last mutation.",
  ]
    .filter(Boolean)
    .join(" ");
  if (!drawn.length) return note && el("section", el("h3", title), el("p.note", note));
  const draw = (width) => lollipops(packed, width);
  return figure({ title, about: genes[place], note, draw, tag: "figure.lollipops" });
}
