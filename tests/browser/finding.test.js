// Finding genes, on both kinds of page: the search, the filters, addresses and the history.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { close, withReport } from "./reader.js";
import { LUNG, parse, read, rows } from "./runs.js";

after(close);

for (const run of LUNG) {
  describe(run, () => {
    const ranking = rows(`${run}/ranking.tsv`);
    const byRank = (genes) => ranking.map((row) => row.gene).filter((gene) => genes.includes(gene));

    test("a filtered table is saved as a TSV of just those rows", () =>
      withReport(run, async (reader) => {
        await reader.click("#filter button", "Known");
        const saved = parse(await reader.download("#save-rows"));
        const known = ranking.filter((row) => row.known === "true");
        const exact = ({ gene, rank, known, called, patients }) => [gene, rank, known, called, patients];
        assert.ok(known.length > 20);
        assert.deepEqual(saved.map(exact), known.map(exact));
        for (const name of ["score", "frequency"])
          saved.forEach((row, i) => assert.ok(Math.abs(row[name] - known[i][name]) <= 0.005 * known[i][name], name));
      }));

    test("a pasted list says what it found, renamed and missed, and outlasts a reload", () =>
      withReport(run, async (reader) => {
        await reader.search('kras, MLL2, NOTAGENE1, "TP53"');
        await reader.click("#filter button", "Known");
        for (const time of ["before", "after"]) {
          assert.deepEqual(await reader.listed(), byRank(["KRAS", "KMT2D", "TP53"]), time);
          assert.equal(await reader.text("#found"), "Found 3 of 4 names. MLL2 is KMT2D. Not found: NOTAGENE1.");
          assert.equal(await reader.text("#filter [aria-pressed=true]"), "Known");
          if (time === "before") await reader.reload();
        }
      }));

    test("aliases that no input used find their genes", () =>
      withReport(run, async (reader) => {
        assert.doesNotMatch(read("lung/lung.maf"), /\b(LKB1|HER2|NRF2)\b/);
        for (const [alias, genes, said] of [
          ["LKB1", ["STK11"], "LKB1 is STK11."],
          ["her2", ["ERBB2"], "her2 is ERBB2."],
          ["NRF2", ["NFE2L2", "GABPA"], "NRF2 may be NFE2L2 or GABPA."],
          ["LONR", ["LONRF2"], ""],
          ["nothing", [], "Not found: nothing."],
        ]) {
          await reader.search(alias);
          assert.deepEqual([await reader.listed(), await reader.text("#found")], [genes, said]);
        }
      }));

    test("a gene that the filter hides is said to be hidden", () =>
      withReport(run, async (reader) => {
        await reader.click("#filter button", "New");
        await reader.search("KEAP1");
        assert.deepEqual([await reader.listed(), await reader.text("#found")], [[], "Hidden by the filter: KEAP1."]);
      }));

    test("an address opens its gene in any spelling, or says that there is none", () =>
      withReport(run, async (reader) => {
        await reader.load("#gene=keap1");
        await reader.opened("KEAP1");
        await reader.closeGene();
        await reader.ask(() => (location.hash = "gene=MLL2"));
        await reader.opened("KMT2D");
        await reader.ask(() => (location.hash = "gene=NOPE"));
        await reader.opened("No such gene");
        assert.match(await reader.text("#panel-body"), /“NOPE” is not among the [\d,]+ genes/);
        await reader.closeGene();
      }));

    test("after five panels, Back goes to the step before them; and it closes an open panel", () =>
      withReport(run, async (reader) => {
        await reader.click("nav a", "Methods");
        await reader.click("nav a[href='#ranking']");
        for (const [i, { gene }] of ranking.slice(0, 5).entries()) {
          await reader.click("#genes .gene", gene);
          await reader.opened(gene);
          await reader.click("#below");
          await reader.opened(ranking[i + 1].gene);
          await (i % 2 ? reader.press("Escape") : reader.click("#close"));
          await reader.closed();
        }
        await reader.click("#genes .gene");
        await reader.opened(ranking[0].gene);
        await reader.ask(() => history.back());
        await reader.closed();
        assert.equal(await reader.ask(() => location.hash), "#ranking");
        await reader.ask(() => history.back());
        await reader.until(() => location.hash === "#methods");
      }));

    test("what is folded in a panel opens, and a click beside the panel closes it", () =>
      withReport(run, async (reader) => {
        await reader.openGene("KRAS");
        await reader.click("#panel summary", "What the words mean");
        assert.ok((await reader.visible("#panel .terms dt")).includes("Truncating"));
        await reader.page.mouse.click(20, 400);
        await reader.closed();
      }));
  });
}
