// What only the page of a `drivers` run has.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { close, flat, withReport } from "./reader.js";
import { HOSTILE, oncoprop, parse, read, rerun, rows } from "./runs.js";

after(close);

test("a panel has what explain prints, and the last gene still has one", () =>
  withReport("demo", async (reader) => {
    const ranking = rows("demo/ranking.tsv");
    for (const { gene } of [ranking[0], ranking[500]]) {
      await reader.openGene(gene);
      const printed = flat(oncoprop("explain", "demo", gene));
      const statements = await reader.texts("#panel-body dd");
      assert.ok(statements.length >= 5);
      statements.forEach((text) => assert.ok(printed.includes(flat(text)), text));
      await reader.closeGene();
    }
    await reader.openGene(ranking.findLast((row) => row.known === "false" && row.observed_missense > 0).gene);
    assert.ok((await reader.texts("#panel-body dt")).includes("Bayes factor"));
  }));

test("no part of the page names a patient", () =>
  withReport("demo", async (reader) => {
    const unpacked = await reader.ask(() =>
      Promise.all(
        [...document.querySelectorAll("script[type='application/gzip']")].map((part) => {
          const bytes = Uint8Array.from(atob(part.textContent), (letter) => letter.charCodeAt(0));
          return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
        }),
      ),
    );
    const all = unpacked.join() + read("demo/report.html");
    const patients = new Set(rows("demo/inputs/cohort.maf").map((row) => row.Tumor_Sample_Barcode));
    assert.ok(all.includes("SIM0001") && ![...patients].some((patient) => all.includes(patient)));
  }));

test("names that are markup, shell or formulas stay text", () =>
  withReport("hostile/drivers", async (reader) => {
    assert.equal(await reader.text("h1"), "Driver genes: it's <b>$(touch ran)");
    assert.ok((await reader.texts("#drivers a")).includes(HOSTILE));
    const genes = (table) => table.map((row) => row.gene);
    const saved = genes(parse(await reader.download("#save-rows")));
    assert.ok(saved.includes("'=1+1"));
    assert.deepEqual(saved, genes(rows("hostile/drivers/ranking.tsv")));
    await reader.openGene(HOSTILE);
    assert.deepEqual(await reader.texts("img, b"), []);
    const [title] = await reader.inXml(await reader.download("#panel button.save"), "title");
    assert.ok(title.startsWith(HOSTILE));
    const again = rerun((await reader.texts("#command"))[0], "hostile/drivers");
    assert.equal(read(`${again}/drivers.tsv`), read("hostile/drivers/drivers.tsv"));
  }));

test("P-values that call nothing still have a report, which shows the closest genes and credits the atlas", () =>
  withReport("none", async (reader) => {
    assert.match(await reader.text("#headline"), /^No driver gene among 3/);
    assert.deepEqual(
      await reader.texts("#closest .gene"),
      rows("none/ranking.tsv").map((row) => row.gene),
    );
    const { atlas } = JSON.parse(read("none/summary.json"));
    const methods = await reader.text("#methods-text");
    for (const text of [atlas.version, ...atlas.sources.map((source) => source.citation)])
      assert.ok(methods.includes(text), text);
    await reader.openGene("TTN");
    assert.match(await reader.text("#panel-body"), /Very long gene.*Not called, because/);
  }));
