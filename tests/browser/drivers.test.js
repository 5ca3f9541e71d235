import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { close, downloadXml, oncoprop, openGene, read, rows, shell, withReport, write } from "./support.js";

const HOSTILE = "</script><img src=x onerror=alert(1)>";

before(() => oncoprop("demo"));
after(close);

const flat = (text) => text.replace(/\s+/g, " ");
const cells = (page, selector) =>
  page.$$eval(selector, (all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));

for (const width of [1280, 390]) {
  test(`at ${width} pixels, the first screen has drivers.tsv, and a panel has what explain prints`, () =>
    withReport(
      "demo",
      async (page) => {
        const drivers = rows("demo/drivers.tsv");
        assert.equal(await page.textContent("h1"), "Driver genes: cohort");
        assert.ok((await page.textContent("#headline")).startsWith(`${drivers.length} driver genes in 300 patients`));
        assert.ok((await page.locator("#known tbody tr").first().boundingBox()).y < 700);
        for (const [list, known] of Object.entries({ "#known": "true", "#new": "false" })) {
          for (const button of await page.locator(`${list} button.more`).all()) await button.click();
          const [shown, own] = [await cells(page, `${list} tbody tr`), drivers.filter((row) => row.known === known)];
          assert.deepEqual(
            shown.map((row) => row.slice(0, 2)),
            own.map((row) => [row.gene, row.patients]),
          );
          shown.forEach(([, , frequency, q], i) => {
            assert.ok(Math.abs(parseFloat(frequency) - 100 * own[i].frequency) <= 0.5, frequency);
            assert.ok(q.startsWith("<") ? own[i].q < 1e-16 : Math.abs(q / own[i].q - 1) < 0.06, q);
          });
        }

        for (const { gene } of [drivers[0], rows("demo/ranking.tsv")[500]]) {
          await openGene(page, gene);
          const printed = flat(oncoprop("explain", "demo", gene));
          const statements = await page.locator("#panel dd").allTextContents();
          assert.ok(statements.length >= 5);
          statements.forEach((text) => assert.ok(printed.includes(flat(text)), text));
          assert.ok(await page.$eval("#panel", (panel) => panel.scrollWidth <= panel.clientWidth));
          await page.keyboard.press("Escape");
          await page.waitForURL(/#-$/);
        }
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      },
      width,
    ));
}

test("the oncoplot has each driver's patients, and the last gene still has a panel", () =>
  withReport("demo", async (page) => {
    const { texts } = await downloadXml(page, page.locator("button.save").first(), "title");
    const drawn = {};
    for (const [, gene, patients] of texts.map((text) => text.match(/^(\S+): .* in (\d+) patient/)))
      drawn[gene] = (drawn[gene] ?? 0) + Number(patients);
    const best = rows("demo/drivers.tsv").slice(0, 30);
    assert.deepEqual(drawn, Object.fromEntries(best.map((row) => [row.gene, Number(row.patients)])));

    const last = rows("demo/ranking.tsv").findLast((row) => row.known === "false" && row.observed_missense > 0);
    await openGene(page, last.gene);
    assert.ok((await page.locator("#panel dt").allTextContents()).includes("Bayes factor"));
  }));

test("no part of the page names a patient", () =>
  withReport("demo", async (page) => {
    const unpacked = await page.$$eval("script[type='application/gzip']", (parts) =>
      Promise.all(
        parts.map((part) => {
          const bytes = Uint8Array.from(atob(part.textContent), (letter) => letter.charCodeAt(0));
          return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
        }),
      ),
    );
    const all = unpacked.join() + read("demo/report.html");
    const patients = new Set(rows("demo/inputs/cohort.maf").map((row) => row.Tumor_Sample_Barcode));
    assert.ok(all.includes("SIM0001") && ![...patients].some((patient) => all.includes(patient)));
  }));

test("names that are markup stay text, and the page's command gives the same drivers", async () => {
  const { gene } = rows("demo/drivers.tsv")[0];
  const maf = "it's <b>$(touch ran).maf";
  write(maf, read("demo/inputs/cohort.maf").replaceAll(gene, HOSTILE));
  write("own/proteins.tsv", read("demo/inputs/reference/proteins.tsv").replaceAll(gene, HOSTILE));
  oncoprop("rank", `--maf=${maf}`, "--reference=own", "--atlas=none", "--fdr=0.02", "--out=hostile");
  await withReport("hostile", async (page) => {
    assert.equal(await page.textContent("h1"), "Driver genes: it's <b>$(touch ran)");
    assert.ok((await page.locator("#drivers a").allTextContents()).includes(HOSTILE));
    await openGene(page, HOSTILE);
    assert.equal(await page.locator("img, b").count(), 0);
    shell(`${await page.textContent("#command")}\ntest ! -e ran`);
    assert.equal(read("rerun/drivers.tsv"), read("hostile/drivers.tsv"));
  });
});

test("P-values that call nothing still have a report, which credits the atlas", async () => {
  write("none.tsv", "gene\tp\nTP53\t0.5\nTTN\t0.2\nKRAS\t1\n");
  oncoprop("rank", "--recipe=drivers", "--scores=none.tsv", "--out=none");
  await withReport("none", async (page) => {
    assert.match(await page.textContent("#headline"), /^No driver gene among 3/);
    const { atlas } = JSON.parse(read("none/summary.json"));
    const methods = await page.innerText("#methods-text");
    for (const text of [atlas.version, ...atlas.sources.map((source) => source.citation)])
      assert.ok(methods.includes(text), text);
    await page.click("#genes a >> text=TTN");
    await page.waitForSelector("#panel[open] .warning");
    assert.match(await page.textContent("#panel"), /Not called, because/);
  });
});
