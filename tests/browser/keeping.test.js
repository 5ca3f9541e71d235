// What a reader takes away from both kinds of page: paper, charts, the methods and the command.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { close, flat, withReport } from "./reader.js";
import { LUNG, read, rerun, rows } from "./runs.js";

after(close);

/** A PDF keeps a text's letters, but not always its spaces. */
const letters = (text) => text.normalize("NFKC").replace(/[^\p{L}\p{N}.]/gu, "");

function assertPrinted(sheets, texts) {
  const printed = letters(sheets.join(""));
  assert.ok(texts.length > 0);
  assert.deepEqual(
    texts.filter((text) => !printed.includes(letters(text))),
    [],
  );
}

/** Presses a Copy button, and gives what the keyboard then pastes. */
async function copied(reader, source) {
  await reader.click(`[data-copy=${source}]`);
  await reader.until((source) => document.querySelector(`[data-copy=${source}]`).textContent === "Copied", source);
  await reader.ask(() => document.body.appendChild(document.createElement("textarea")).focus());
  await reader.page.keyboard.down("Control");
  await reader.press("v");
  await reader.page.keyboard.up("Control");
  return reader.until(() => document.activeElement.value);
}

for (const run of LUNG) {
  describe(run, () => {
    test("paper has whole tables and charts, or an open panel once and whole", () =>
      withReport(run, async (reader) => {
        await reader.click("#filter button", "Known");
        let sheets = await reader.print();
        const known = rows(`${run}/ranking.tsv`).filter((row) => row.known === "true");
        assertPrinted(
          sheets,
          known.map((row) => Number(row.rank).toLocaleString("en") + row.gene),
        );
        assertPrinted(sheets, await reader.texts("th, .list tr, #genes td:last-child, #files td:last-child, #command"));
        // The oncoplot's frequencies stand at its right edge, and the axes' labels below each chart.
        assertPrinted(
          sheets,
          await reader.texts("#overview .chart [aria-label=text] text, [aria-label='x-axis label']"),
        );
        assert.equal((await reader.listed()).length, 20);

        await reader.openGene("TP53");
        sheets = await reader.print();
        assert.equal(sheets.filter((sheet) => /Rank \d+ of/.test(sheet)).length, 1);
        assert.ok(sheets.length <= 5 && !sheets.join().includes("Input checks"), `${sheets.length} sheets`);
        assertPrinted(sheets, await reader.texts("#panel :is(h3, dd, td.number, [aria-label='x-axis label'])"));
      }));

    test("copied methods have the tumours set aside and the labels' filter", () =>
      withReport(run, async (reader) => {
        const methods = await copied(reader, "methods-text");
        assert.match(flat(methods), /We set aside 1 hypermutated/);
        assert.match(flat(methods), /Known drivers came from census.tsv, keeping only those of tier 1\./);
      }));

    test("every saved chart has a title, its cohort and its legend", () =>
      withReport(run, async (reader) => {
        for (const [scope, about] of [
          ["main", ""],
          ["#panel", "TP53: "],
        ]) {
          if (about) await reader.openGene("TP53");
          const figures = await reader.ask(
            (scope) =>
              [...document.querySelectorAll(`${scope} figure`)].map((figure, i) => {
                figure.dataset.number = i;
                const colours = (marks) => [...figure.querySelectorAll(marks)].map((mark) => mark.getAttribute("fill"));
                return {
                  title: figure.querySelector("h3").textContent,
                  legend: [...figure.querySelectorAll(".legend text")].map((text) => text.textContent),
                  unexplained: colours("[aria-label=dot], [aria-label=dot] [fill]").filter(
                    (own) => own?.startsWith("#") && !colours(".legend path").includes(own),
                  ),
                };
              }),
            scope,
          );
          assert.ok(figures.length >= 2);
          for (const [i, { title, legend, unexplained }] of figures.entries()) {
            const svg = await reader.download(`${scope} [data-number="${i}"] button.save`);
            const texts = await reader.inXml(svg, "text");
            assert.ok(texts[0].includes(about + title), `${title} in ${texts[0]}`);
            assert.ok(texts.includes(await reader.text("h1")), title);
            assert.deepEqual([...legend.filter((label) => !texts.includes(label)), ...unexplained], [], title);
          }
        }
      }));

    test("the page's own command gives the same ranking", () =>
      withReport(run, async (reader) => {
        const again = rerun(await copied(reader, "command"), run);
        assert.equal(read(`${again}/ranking.tsv`), read(`${run}/ranking.tsv`));
      }));
  });
}

for (const run of ["none", "demo/stack", "demo/ensemble"]) {
  test(`the methods of ${run} cite each reference by a number that survives copying`, () =>
    withReport(run, async (reader) => {
      const [paragraph, ...references] = (await copied(reader, "methods-text")).split(/\s*\n\s*/).filter(Boolean);
      const cited = [...new Set(paragraph.match(/\[\d+\]/g))];
      assert.ok(cited.length >= 6);
      assert.deepEqual(
        references.map((reference) => reference.split(" ")[0]),
        cited,
      );
      // A volume and a page, or else a title.
      references.forEach((reference) => assert.match(reference, /\d+:\w+|\(\d{4}\), \w+.*, \w+/));
    }));
}
