// Drivers that exclude each other, or occur together.

function showPairs() {
  if (!data.pairs.length) return;
  const note =
    "The expected number allows for each tumour's mutation load and group. Two genes may exclude each other because they act in one pathway, or because they drive different subtypes. These are the clearest pairs, and pairs.tsv has all that were tested.";
  const sentence = (pair) => {
    const [first, second] = pair.genes.map((gene) => geneLink(placeOf.get(gene)));
    return [first, " and ", second, pair.is_exclusive ? " exclude each other" : " occur together"];
  };
  const table = tableOf(data.pairs, [
    ["Genes", ".text", sentence],
    ["Patients with both", ".number", (pair) => count(pair.both)],
    ["Expected", ".number", ({ expected }) => (expected < 10 ? rough(expected) : count(Math.round(expected)))],
    ["q", ".number", (pair) => smallText(pair.q)],
  ]);
  $("#figures").append(el("div.card.wide", { id: "pairs" }, el("h3", "Pairs of drivers"), el("p.note", note), table));
}
