// Drivers that exclude each other, or occur together.

function showPairs() {
  if (!data.pairs.length) return;
  const row = (pair) =>
    el(
      "tr",
      el("td.text", geneLinks(pair.genes.map((gene) => placeOf.get(gene)))),
      el("td.text", pair.is_exclusive ? "Exclude each other" : "Occur together"),
      el("td.number", count(pair.both)),
      el("td.number", pair.expected < 10 ? rough(pair.expected) : count(Math.round(pair.expected))),
      el("td.number", smallText(pair.q)),
    );
  const titles = [el("th", "Genes"), el("th", "They"), ...["Patients with both", "Expected", "q"].map((title) => el("th.number", title))];
  $("#figures").append(
    el(
      "div.card.wide",
      { id: "pairs" },
      el("h3", "Pairs of drivers"),
      el(
        "p.note",
        "The expected number allows for each tumour's mutation load and group. Two genes may exclude each other because they act in one pathway, or because they drive different subtypes. pairs.tsv has every pair.",
      ),
      el("div.scroll", el("table.compact", el("thead", el("tr", titles)), el("tbody", data.pairs.map(row)))),
    ),
  );
}
