// What only the page of a learned ranking has.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { close, flat, withReport } from "./reader.js";
import { HOSTILE, oncoprop, read, rerun, rows } from "./runs.js";

after(close);

const names = (genes) => genes.slice(0, 20).map((row) => row.gene);

test("the table sorts, filters and turns as ranking.tsv says it should", () =>
  withReport("demo/stack", async (reader) => {
    const ranking = rows("demo/stack/ranking.tsv");
    const fresh = ranking.filter((row) => row.known === "false");
    const predicted = names(fresh.filter((row) => row.supported === "false")).slice(0, 12);
    assert.deepEqual(await reader.visible("#predicted .gene"), predicted);
    assert.deepEqual(await reader.listed(), names(ranking));
    for (const [selector, text, expected] of [
      ["#next", "", ranking.slice(20)],
      ["#genes th button", "Rank", ranking.toReversed()],
      ["#genes th button", "Gene", ranking.toSorted((a, b) => a.gene.localeCompare(b.gene))],
      ["#genes th button", "Partners", rows("demo/stack/methods.tsv").sort((a, b) => b.degree - a.degree)],
      ["#genes th button", "Score", ranking],
      ["#filter button", "Known", ranking.filter((row) => row.known === "true")],
      ["#filter button", "New", fresh],
      ["#only-called", "", fresh.filter((row) => row.called === "true")],
    ]) {
      await reader.click(selector, text);
      assert.deepEqual(await reader.listed(), names(expected), `${selector} ${text}`);
    }
  }));

test("a score is rounded once", () =>
  withReport("demo/ensemble", async (reader) => {
    const twice = (score) => Number(score.toPrecision(4)).toFixed(3);
    const near = rows("demo/ensemble/ranking.tsv").filter((row) => twice(+row.score) !== (+row.score).toFixed(3));
    assert.ok(near.length > 0);
    await reader.search(names(near).join(" "));
    assert.deepEqual(
      await reader.texts("#genes .score"),
      near.slice(0, 20).map((row) => (+row.score).toFixed(3)),
    );
  }));

for (const run of ["demo/stack", "demo/ensemble"]) {
  test(`the verdict of ${run} has the figures of metrics.tsv`, () =>
    withReport(run, async (reader) => {
      const measured = rows(`${run}/metrics.tsv`);
      const mean = (model, metric) => Number(measured.find((row) => row.model === model && row.metric === metric).mean);
      const columns = Object.keys(rows(`${run}/methods.tsv`)[0]);
      const gaps = measured.filter(
        (row) => row.metric === "auprc_gap" && columns.includes(row.model.replace(/-(logistic|ranking)$/, "")),
      );
      const [main, best] = [measured[0].model, gaps.sort((a, b) => a.mean - b.mean)[0].model];
      const [own, gap] = [mean(main, "auprc"), mean(best, "auprc_gap")];
      const [low, high] = ["low", "high"].map((end) => mean(best, `auprc_gap_${end}`));
      const text = await reader.text(".verdict");
      const compared = low > 0 ? "better than" : high < 0 ? "worse than" : "about as well as";
      assert.match(await reader.text("#trust"), new RegExp(`Your mutations.* known drivers ${compared}`));
      for (const expected of [
        `${own.toFixed(3)} with them and ${mean("without-data", "auprc").toFixed(3)} without`,
        compared,
        `${own.toFixed(2)} against ${(own - gap).toFixed(2)}`,
        `${low.toFixed(2)} to ${high.toFixed(2)}`,
        `the ranking has ${mean(main, "auprc_degree_matched").toFixed(2)}`,
      ]) {
        assert.ok(text.includes(expected), `${expected} in ${text}`);
      }
    }));
}

test("a gene's panel has the reasons that explain prints, and neither names a step", () =>
  withReport("demo/stack", async (reader) => {
    const ranking = rows("demo/stack/ranking.tsv");
    const steps =
      /_total|given-scores|family-scores|\b(closeness|diffusion|topology|spectrum|traits|homology|patterns)\b/;
    for (const { gene, low, high, role } of [ranking.find((row) => row.role), ranking[2000]]) {
      await reader.openGene(gene);
      const told = oncoprop("explain", "demo/stack", gene);
      const printed = [...told.matchAll(/^ {2}([+-]\d+\.\d\d) [ +-]*(.*)$/gm)].map(([, change, name]) => [
        name,
        change,
      ]);
      const moved = (await reader.cells("#reasons tr")).filter(([, change]) => change !== "0");
      assert.ok(moved.length > 0);
      assert.deepEqual(
        moved.map(([name, change]) => [name, change.replace("−", "-")]),
        printed,
      );
      const sentences = await reader.texts("#panel-body dd");
      assert.ok(!role || sentences.some((text) => /^Altered in \d+ patients, where [\d.]+ are expected/.test(text)));
      sentences.forEach((text) => assert.ok(flat(told).includes(text), text));

      const panel = await reader.text("#panel");
      assert.ok(panel.includes(role) && panel.includes(`${(+low).toFixed(3)} to ${(+high).toFixed(3)}`), panel);
      for (const text of [
        told,
        panel,
        await reader.text("#overview"),
        await reader.text("#ranking"),
        await reader.text("#evidence"),
      ])
        assert.doesNotMatch(text, steps);
      await reader.closeGene();
    }
  }));

test("in a panel, the list of all evidence opens, and so does a neighbour", () =>
  withReport("demo/stack", async (reader) => {
    await reader.openGene(rows("demo/stack/ranking.tsv")[0].gene);
    assert.deepEqual(await reader.visible("#reasons tr"), []);
    await reader.click("#panel summary", "kinds of evidence");
    assert.equal(
      await reader.text("#panel summary"),
      `All ${(await reader.visible("#reasons tr")).length} kinds of evidence`,
    );
    const [neighbour] = await reader.texts("#panel a text");
    await reader.click("#panel a text");
    await reader.opened(neighbour);
  }));

test("a gene's standing is among the genes that the method tested", () =>
  withReport("demo/stack", async (reader) => {
    const tested = rows("demo/stack/methods.tsv").filter((row) => row.oncodriveclust);
    const { gene } = tested.sort((a, b) => a.oncodriveclust - b.oncodriveclust)[Math.floor(tested.length / 4)];
    await reader.openGene(gene);
    const [, standing] = (await reader.cells("#panel tr")).find(([name]) => name.startsWith("oncodriveclust"));
    const [, rank, percent, all] = standing.match(/(?:rank (\d+)|top ([\d.]+) %) of ([\d,]+)$/);
    assert.equal(Number(all.replace(",", "")), tested.length);
    assert.ok(Math.abs((rank ? rank / tested.length : percent / 100) - 0.25) < 0.1, standing);
  }));

test("the subnetwork lights a gene's edges, and downloads as GraphML", () =>
  withReport("demo/stack", async (reader) => {
    await reader.page.hover("figure:has(#graphml) [aria-label=dot] path");
    await reader.until(() => document.querySelector(".lit") !== null);

    const xml = await reader.download("#graphml");
    const genes = await reader.inXml(xml, "node data[key=name]");
    assert.equal(xml, read("demo/stack/subnetwork.graphml"));
    assert.deepEqual(
      genes,
      rows("demo/stack/ranking.tsv")
        .slice(0, genes.length)
        .map((row) => row.gene),
    );
    const edges = [...xml.matchAll(/source="n(\d+)" target="n(\d+)"><data key="network">network</g)];
    const pairs = read("demo/inputs/network.tsv")
      .split("\n")
      .map((line) => line.split("\t").slice(0, 2));
    const asSet = (pairs) => new Set(pairs.map((pair) => pair.sort().join()));
    assert.ok(edges.length > 50);
    assert.deepEqual(
      asSet(edges.map(([, a, b]) => [genes[a - 1], genes[b - 1]])),
      asSet(pairs.filter((pair) => pair.every((gene) => genes.includes(gene)))),
    );
  }));

test("names that are markup or shell stay text", () =>
  withReport("hostile/learned", async (reader) => {
    assert.ok((await reader.text("#files")).includes(`${HOSTILE}.tsv`));
    assert.match(await reader.text("#artefacts"), /Olfactory receptor OR4C15/);
    const genes = await reader.inXml(await reader.download("#graphml"), "data[key=name]");
    assert.ok(genes.includes(HOSTILE) && genes.includes("A&B]]>"));
    const titles = await reader.inXml(await reader.download("#evidence button.save"), "title");
    assert.ok(titles.some((title) => title.startsWith(HOSTILE)));

    const again = rerun((await reader.texts("#command"))[0], "hostile/learned");
    assert.equal(read(`${again}/ranking.tsv`), read("hostile/learned/ranking.tsv"));

    await reader.openGene(HOSTILE);
    await reader.reload();
    await reader.opened(HOSTILE);
    assert.deepEqual(await reader.texts("img"), []);
    assert.ok(oncoprop("explain", "hostile/learned", HOSTILE).startsWith(`${HOSTILE}: rank`));
  }));

test("a run with no network, mutations or baselines still has a report", () =>
  withReport("bare", async (reader) => {
    assert.match(await reader.text("#verdict"), /no baseline/);
    const [{ gene }] = rows("bare/ranking.tsv");
    assert.ok((await reader.visible("#overview .gene", true)).includes(gene));
    await reader.openGene(gene);
    assert.deepEqual(await reader.texts("#panel h3"), ["Why it has this score", "Stability over splits"]);
  }));
