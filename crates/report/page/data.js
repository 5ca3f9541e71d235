// What every run's page holds. A gene is known by its place, which is its rank less one.

async function unpack(name) {
  const text = atob($(`#data-${name}`).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const [data, rankingColumns] = await Promise.all(["overview", "ranking"].map(unpack));
const ranking = Object.fromEntries(rankingColumns);
const genes = ranking.gene;
const places = d3.range(genes.length);
const placeOf = new Map(places.map((place) => [genes[place], place]));
const newPlaces = places.filter((place) => !ranking.known[place]);
const frequency = (place) => ranking.frequency[place] ?? 0;

const geneHash = (place) => `#gene=${encodeURIComponent(genes[place])}`;
const geneLink = (place) => el("a.gene", { href: geneHash(place) }, genes[place]);
const geneLinks = (list) => list.flatMap((place, i) => [i > 0 && ", ", geneLink(place)]);
const cautionChip = (text) => el("span.chip.caution", { title: text }, `⚠ ${text.split(":")[0]}`);

const statusChips = (place) => [
  ranking.known[place] ? el("span.chip.known", "known") : null,
  ranking.called[place] ? el("span.chip.called", ranking.known[place] ? "called" : "new · called") : null,
];
