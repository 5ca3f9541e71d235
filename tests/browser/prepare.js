// Makes the runs once, for both browsers. All come from the demo's simulated study.

import fs from "node:fs";

import { GROUPS, HOSTILE, oncoprop, pathOf, read, rows, write } from "./runs.js";

const input = (name) => read(`demo/inputs/${name}`);
const rank = (out, ...flags) => oncoprop("rank", ...flags, `--out=${out}`);
const COHORT = ["--maf=lung/lung.maf", "--reference=lung/reference", "--labels=lung/census.tsv", "--tier=1"];

/** Real symbols for some genes, splice sites with no protein position, a hypermutated tumour, and labels in tiers. */
function lung() {
  const ranking = rows("demo/ranking.tsv");
  const known = ranking.filter((row) => row.known === "true").map((row) => row.gene);
  const passengers = ranking.filter((row) => row.known === "false" && row.patients > 1).map((row) => row.gene);
  const names = new Map([
    ...["TP53", "KRAS", "KEAP1", "STK11", "MET", "ERBB2", "NFE2L2", "KMT2D"].map((name, i) => [known[i], name]),
    ...["KLKB1", "LONRF2", "KMT2B", "GABPA"].map((name, i) => [passengers.at(-1 - i), name]),
  ]);
  const renamed = (text) => text.replace(/SIM\d+/g, (gene) => names.get(gene) ?? gene);
  const references = fs.readdirSync(pathOf("demo/inputs/reference")).map((name) => `reference/${name}`);
  for (const name of ["network.tsv", "scores.tsv", ...references]) write(`lung/${name}`, renamed(input(name)));

  const calls = rows("demo/inputs/cohort.maf");
  const moved = (row, by) => ({
    ...row,
    Start_Position: +row.Start_Position + by,
    End_Position: +row.End_Position + by,
  });
  const substitution = calls.find((row) => row.Hugo_Symbol === known[4] && row.Variant_Type === "SNP");
  const splices = [1, 2, 3, 4, 5, 6].map((i) => ({
    ...moved(substitution, 100 * i),
    Variant_Classification: "Splice_Site",
    Tumor_Sample_Barcode: `TUMOUR10${i}`,
    HGVSp_Short: "",
  }));
  const heavy = calls
    .filter((_, i) => i % 10 === 0)
    .map((row) => ({ ...moved(row, 3), Tumor_Sample_Barcode: "HEAVY1" }));
  const lines = [Object.keys(calls[0]), ...[...calls, ...splices, ...heavy].map(Object.values)];
  write("lung/lung.maf", renamed(lines.map((cells) => `${cells.join("\t")}\n`).join("")));
  const tiers = [...known.map((gene) => `${gene}\t1\n`), `${passengers.at(-9)}\t2\n`];
  write("lung/census.tsv", renamed(`Gene Symbol\tTier\n${tiers.join("")}`));

  write("lung/quick.toml", "extends = 'stack'\nprotocol = { kind = 'positive-unlabeled', repeats = 2 }");
  rank("lung/drivers", ...COHORT);
  rank("lung/stack", ...COHORT, "--recipe=lung/quick.toml", "--network=lung/network.tsv", "--scores=lung/scores.tsv");
}

/** The first group has nearly all who carry TP53, the last has none, and only the first was sequenced for KRAS. */
function groups() {
  const calls = rows("lung/lung.maf");
  const samples = (own) => [...new Set(own.map((row) => row.Tumor_Sample_Barcode))];
  const carriers = (gene) => samples(calls.filter((row) => row.Hugo_Symbol === gene));
  const [tp53, kras] = ["TP53", "KRAS"].map(carriers);
  const line = (sample, i) => {
    const group = tp53.includes(sample) ? Number(i % 10 === 0) : kras.includes(sample) ? 0 : i % 3;
    return `${sample}\t${GROUPS[group]}\t${group ? "narrow" : "wide"}\n`;
  };
  write("lung/samples.tsv", `sample\tsmoking\tpanel\n${samples(calls).map(line).join("")}`);
  const genes = rows("lung/drivers/ranking.tsv").map((row) => row.gene);
  write("lung/wide.txt", genes.join("\n"));
  write("lung/narrow.txt", genes.filter((gene) => gene !== "KRAS").join("\n"));
  const panels = ["--panel=lung/wide.txt", "--panel=lung/narrow.txt"];
  rank("lung/groups", ...COHORT, ...panels, "--samples=lung/samples.tsv", "--by=smoking");
}

function hostileDrivers() {
  const [{ gene }, { gene: second }] = rows("demo/drivers.tsv");
  const renamed = (name) => input(name).replaceAll(gene, HOSTILE).replaceAll(second, "=1+1");
  const maf = "it's <b>$(touch ran).maf";
  write(maf, renamed("cohort.maf"));
  write("own/proteins.tsv", renamed("reference/proteins.tsv"));
  rank("hostile/drivers", `--maf=${maf}`, "--reference=own", "--atlas=none", "--fdr=0.02");
}

function hostileLearned() {
  write("my recipe.toml", `extends = "mopro"\nsummary = '"${HOSTILE}'\nextractor = []`);
  const options = ["--recipe=my recipe.toml", "--classifier=logistic", "--hops=1", "--path=max", "--seed=7"];
  const plain = { network: "network.tsv", scores: "scores.tsv", labels: "known_drivers.txt" };
  rank("plain", ...Object.entries(plain).map(([flag, file]) => `--${flag}=demo/inputs/${file}`), ...options);
  const [best, second, third] = rows("plain/ranking.tsv").filter((row) => row.known === "false");
  const renamed = (name) =>
    input(name).replaceAll(best.gene, HOSTILE).replaceAll(second.gene, "OR4C15").replaceAll(third.gene, "A&B]]>");
  const files = {
    network: `${HOSTILE}.tsv`,
    scores: "-it's $(touch ran) `touch ran`.tsv",
    labels: "known drivers.txt",
    "gene-sets": "sets.gmt",
  };
  write(files.network, renamed("network.tsv"));
  write(files.scores, renamed("scores.tsv"));
  write(files.labels, renamed("known_drivers.txt"));
  write(files["gene-sets"], renamed("pathways.gmt").replaceAll("Pathway", HOSTILE));
  rank("hostile/learned", ...Object.entries(files).map(([flag, file]) => `--${flag}=${file}`), ...options);
}

oncoprop("demo");
lung();
groups();
hostileDrivers();
hostileLearned();
write("none.tsv", "gene\tp\nTP53\t0.5\nTTN\t0.2\nKRAS\t1\n");
rank("none", "--recipe=drivers", "--scores=none.tsv");
write("bare.toml", "classifier = [{ plugin = 'naive-bayes' }]");
rank("bare", "--recipe=bare.toml", "--features=demo/inputs/scores.tsv", "--labels=demo/inputs/known_drivers.txt");
