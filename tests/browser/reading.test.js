// What both kinds of page show: on the first screen, on a phone, and to a keyboard or a screen reader.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";

import { DESKTOP, PHONE, close, withReport } from "./reader.js";
import { LUNG, rows } from "./runs.js";

after(close);

const focused = (reader) => reader.ask(() => document.activeElement.id || document.activeElement.textContent);

for (const run of LUNG) {
  describe(run, () => {
    const ranking = rows(`${run}/ranking.tsv`);
    const found = ranking.filter((row) => (row.supported ?? row.called) === "true");

    test("the first screen has the cohort, its known and new drivers, an oncoplot, and how far to trust them", () =>
      withReport(run, async (reader) => {
        assert.match(await reader.text("h1"), /: lung$/);
        assert.match(await reader.text("#headline"), /300 patients/);
        const topics = await reader.visible("#trust .statements dt", true);
        assert.ok(topics.includes("Trust") && topics.includes("Input"), topics.join());
        const checks = rows(`${run}/checks.tsv`);
        const [all, others] = [checks, checks.filter((row) => row.status !== "passed")].map(
          (own) => new Set(own.map((row) => row.check)).size,
        );
        const passed = `${all - others} of ${all} checks`;
        assert.match(await reader.text("#passed"), new RegExp(`${passed}.*allowed for:[^.]* hypermutated tumours`));
        assert.equal((await reader.visible("#overview .chart", true)).length, 1);
        assert.ok((await reader.visible("#known .gene", true)).includes("TP53"));
        assert.ok((await reader.visible("#new .gene", true)).length > 0);

        const tests = ["burden", "oncodrivefm", "oncodriveclust", "activedriver", "simon"];
        const tested = ranking[0].q ? ranking : tests.flatMap((name) => rows(`${run}/methods/${name}.tsv`));
        for (const [list, known] of Object.entries({ "#known": "true", "#new": "false" })) {
          const own = found.filter((row) => row.known === known);
          if (own.length > 12) await reader.click(`${list} button`, "Show all");
          assert.deepEqual((await reader.visible(`${list} .gene`)).sort(), own.map((row) => row.gene).sort());
          const [genes, cells] = [await reader.texts(`${list} .gene`), await reader.cells(`${list} tbody tr`)];
          cells.forEach(([, patients, frequency, q], i) => {
            const row = own.find(({ gene }) => gene === genes[i]);
            const least = Math.min(...tested.filter(({ gene, q }) => gene === row.gene && q).map(({ q }) => q));
            assert.equal(patients, row.patients);
            assert.ok(Math.abs(parseFloat(frequency) - 100 * row.frequency) <= 0.5, frequency);
            assert.ok(
              q.startsWith("<") ? least < 1e-16 : Number(q) === Number(least.toPrecision(2)),
              `${q} for ${least}`,
            );
          });
        }

        const drawn = {};
        for (const title of await reader.texts("#overview .chart title")) {
          const [, gene, patients] = title.match(/^(\S+): .* in (\d+) patient/);
          drawn[gene] = (drawn[gene] ?? 0) + Number(patients);
        }
        assert.equal(Object.keys(drawn).length, Math.min(30, found.length));
        for (const [gene, patients] of Object.entries(drawn))
          assert.equal(patients, Number(found.find((row) => row.gene === gene).patients));
      }));

    test("the lollipop plot draws or counts every truncating mutation", () =>
      withReport(run, async (reader) => {
        const calls = rows("lung/lung.maf").filter(
          (row) => row.Hugo_Symbol === "MET" && row.Tumor_Sample_Barcode !== "HEAVY1",
        );
        const truncating = calls.filter((row) => /Nonsense|Splice_Site|Frame_Shift/.test(row.Variant_Classification));
        const placed = calls.flatMap((row) => row.HGVSp_Short.match(/\d+/) ?? []);
        await reader.openGene("MET");
        const sites = (await reader.texts(".lollipops svg title")).map((title) => title.match(/(\d+): (\d+) (.*)/));
        assert.deepEqual(sites.flatMap(([, at, n]) => Array(Number(n)).fill(at)).sort(), placed.sort());
        const drawn = sites.reduce((sum, [, , n, kind]) => sum + (kind === "truncating" ? Number(n) : 0), 0);
        const [, counted] = (await reader.text(".lollipops .note")).match(/Not drawn: (\d+) truncating mutations/);
        assert.ok(counted >= 6);
        assert.equal(drawn + Number(counted), truncating.length);
      }));

    test("a phone shows genes on its first screen, patients in its tables, and whole captions", () =>
      withReport(
        run,
        async (reader) => {
          assert.ok((await reader.visible("#known .gene", true)).length >= 5);
          assert.deepEqual(await reader.visible("#known th"), ["Gene", "Patients", "Frequency", "q"]);
          assert.ok((await reader.visible("#genes th")).includes("Patients"));
          await reader.openGene("TP53");
          assert.deepEqual(await reader.cutTexts(), []);
          assert.deepEqual(await reader.overflowing(), []);
        },
        PHONE,
      ));

    test("a keyboard has few stops, reaches a chart's genes, and keeps its place", () =>
      withReport(run, async (reader) => {
        const stops = new Map();
        for (let i = 0; (await focused(reader)) !== "command"; i++) {
          assert.ok(i < 200, "too many stops");
          await reader.press("Tab");
          const chart = await reader.ask(
            () => document.activeElement.closest("figure")?.querySelector("h3").textContent,
          );
          if (chart) stops.set(chart, (stops.get(chart) ?? 0) + 1);
        }
        assert.ok(stops.size >= 2 && Math.max(...stops.values()) <= 5, String([...stops]));

        const drawn = await reader.texts("#overview .chart title");
        const second = ranking.filter(({ gene }) => drawn.some((title) => title.startsWith(`${gene}:`)))[1].gene;
        await reader.page.focus("#overview .chart");
        for (const key of ["ArrowRight", "ArrowRight", "Enter"]) await reader.press(key);
        await reader.opened(second);
        await reader.closeGene();
        assert.ok(await reader.ask(() => document.activeElement.matches("#overview .chart")));

        const fresh = ranking.filter((row) => row.known === "false").slice(0, 12);
        const listed = [fresh[0], fresh[5], fresh[11]].map((row) => row.gene);
        await reader.click("#filter button", "New");
        await reader.search([...listed, "KRAS"].join(" "));
        await reader.press("Enter");
        await reader.opened(listed[0]);
        await reader.page.focus("#below");
        for (const gene of [listed[1], listed[2], listed[2]]) {
          await reader.press("Enter");
          await reader.opened(gene);
          assert.equal(await focused(reader), "below");
        }
        await reader.closeGene();
        assert.equal(await focused(reader), "search");
      }));

    for (const screen of [DESKTOP, PHONE]) {
      test(`at ${screen.width} pixels, the page and a panel pass axe-core's checks`, () =>
        withReport(
          run,
          async (reader) => {
            assert.deepEqual(await reader.violations(), []);
            await reader.openGene("TP53");
            assert.deepEqual(await reader.violations(), []);
          },
          screen,
        ));
    }
  });
}
