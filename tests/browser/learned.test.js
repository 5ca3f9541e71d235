import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { close, downloadXml, drawn, oncoprop, openGene, read, rows, shell, withReport, write } from "./support.js";

const HOSTILE = "</script><img src=x onerror=alert(1)>";

before(() => oncoprop("demo"));
after(close);

const listed = (page) => page.locator("#genes tbody a").allTextContents();
const names = (genes) => genes.slice(0, 20).map((row) => row.gene);

test("the table searches, sorts, filters and turns as ranking.tsv says it should", () =>
  withReport("demo/stack", async (page) => {
    const ranking = rows("demo/stack/ranking.tsv");
    const fresh = ranking.filter((row) => row.known === "false");
    for (const [list, supported] of [
      ["#supported", "true"],
      ["#candidates", "false"],
    ]) {
      const expected = names(fresh.filter((row) => row.supported === supported)).slice(0, 12);
      assert.deepEqual(await page.locator(`${list} strong`).allTextContents(), expected);
    }
    assert.deepEqual(await listed(page), names(ranking));
    await page.click("#next");
    assert.deepEqual(await listed(page), names(ranking.slice(20)));

    await page.click("#genes th >> text=Rank");
    assert.deepEqual(await listed(page), names(ranking.toReversed()));
    await page.click("#genes th >> text=Gene");
    assert.deepEqual(
      await listed(page),
      ranking
        .map((row) => row.gene)
        .sort()
        .slice(0, 20),
    );
    await page.click("#genes th >> text=Degree");
    assert.deepEqual(await listed(page), names(rows("demo/stack/methods.tsv").sort((a, b) => b.degree - a.degree)));
    await page.click("#genes th >> text=Score");

    await page.click("#filter >> text=Known");
    assert.deepEqual(await listed(page), names(ranking.filter((row) => row.known === "true")));
    await page.click("#filter >> text=New");
    await page.check("#only-called");
    assert.deepEqual(await listed(page), names(fresh.filter((row) => row.called === "true")));
    await page.uncheck("#only-called");
    await page.click("#filter >> text=All");
    await page.fill("#search", `${ranking[2500].gene.toLowerCase()}, ${ranking[7].gene}`);
    assert.deepEqual(await listed(page), [ranking[7].gene, ranking[2500].gene]);
    await page.fill("#search", "nothing");
    assert.match(await page.textContent("#count"), /No ranked gene/);
  }));

for (const run of ["demo/stack", "demo/ensemble"]) {
  test(`the verdict of ${run} has the figures of metrics.tsv`, () =>
    withReport(run, async (page) => {
      const measured = rows(`${run}/metrics.tsv`);
      const mean = (model, metric) => Number(measured.find((row) => row.model === model && row.metric === metric).mean);
      const columns = Object.keys(rows(`${run}/methods.tsv`)[0]);
      const gaps = measured.filter(
        (row) => row.metric === "auprc_gap" && columns.includes(row.model.replace(/-(logistic|ranking)$/, "")),
      );
      const [main, best] = [measured[0].model, gaps.sort((a, b) => a.mean - b.mean)[0].model];
      const [own, gap] = [mean(main, "auprc"), mean(best, "auprc_gap")];
      const [low, high] = ["low", "high"].map((end) => mean(best, `auprc_gap_${end}`));
      const text = await page.innerText(".verdict");
      assert.match(text, /^Your mutations/);
      for (const expected of [
        `${own.toFixed(3)} with them and ${mean("without-data", "auprc").toFixed(3)} without`,
        low > 0 ? "better than" : high < 0 ? "worse than" : "about as well as",
        `${own.toFixed(2)} against ${(own - gap).toFixed(2)}`,
        `${low.toFixed(2)} to ${high.toFixed(2)}`,
        `the ranking has ${mean(main, "auprc_degree_matched").toFixed(2)}`,
      ]) {
        assert.ok(text.includes(expected), `${expected} in ${text}`);
      }
    }));
}

for (const width of [1280, 390]) {
  test(`at ${width} pixels, a gene's panel has the reasons that explain prints`, () =>
    withReport(
      "demo/stack",
      async (page) => {
        const ranking = rows("demo/stack/ranking.tsv");
        for (const { gene, low, high, role } of [ranking.find((row) => row.role), ranking[2000]]) {
          await openGene(page, gene);
          const cells = await page.$$eval("#reasons tr", (all) =>
            all.map((row) => [row.firstChild.firstChild, row.lastChild].map((cell) => cell.textContent)),
          );
          const printed = oncoprop("explain", "demo/stack", gene).matchAll(/^ {2}(\S.*?) {2,}([+-]\d+\.\d\d) /gm);
          const moved = cells
            .filter(([, change]) => change !== "0")
            .map(([name, change]) => [name, change.replace("−", "-")]);
          assert.deepEqual(
            moved,
            [...printed].map((match) => match.slice(1)),
          );
          assert.ok(moved.length > 0);
          const panel = await page.textContent("#panel");
          assert.ok(
            panel.includes(role) && panel.includes(`${Number(low).toFixed(3)} to ${Number(high).toFixed(3)}`),
            panel,
          );
          const titles = [
            "Why it has this score",
            "Mutations",
            "Network neighbourhood",
            "Stability over splits",
            "Each method alone",
          ];
          assert.deepEqual(await page.locator("#panel h3").allTextContents(), titles);
          assert.ok(await page.$eval("#panel", (panel) => panel.scrollWidth <= panel.clientWidth));
          await page.keyboard.press("Escape");
          await page.waitForURL(/#-$/);
        }
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      },
      width,
    ));
}

test("a gene's standing is among the genes that the method tested", () =>
  withReport("demo/stack", async (page) => {
    const tested = rows("demo/stack/methods.tsv").filter((row) => row.oncodriveclust);
    const { gene } = tested.sort((a, b) => a.oncodriveclust - b.oncodriveclust)[Math.floor(tested.length / 4)];
    await openGene(page, gene);
    const standing = await page.textContent("#panel table.compact tr:has-text('oncodriveclust') td:nth-child(3)");
    const [, rank, percent, all] = standing.match(/^(?:rank (\d+)|top ([\d.]+) %) of ([\d,]+)$/);
    assert.equal(Number(all.replace(",", "")), tested.length);
    assert.ok(Math.abs((rank ? rank / tested.length : percent / 100) - 0.25) < 0.1, standing);
  }));

test("a lollipop stands at each mutated residue of the MAF", () =>
  withReport("demo/stack", async (page) => {
    const { gene } = rows("demo/stack/ranking.tsv")[0];
    const tally = (pairs) => pairs.reduce((sums, [at, n]) => ({ ...sums, [at]: (sums[at] ?? 0) + Number(n) }), {});
    const changes = rows("demo/inputs/cohort.maf")
      .filter((row) => row.Hugo_Symbol === gene)
      .map((row) => row.HGVSp_Short.match(/\d+/));
    await openGene(page, gene);
    const titles = await page.locator("#panel figure:has(h3:text('Mutations')) svg title").allTextContents();
    assert.deepEqual(
      tally(titles.map((title) => title.match(/(\d+): (\d+)/).slice(1))),
      tally(changes.filter(Boolean).map(([at]) => [at, 1])),
    );
  }));

test("every chart downloads as SVG, and the subnetwork as GraphML", () =>
  withReport("demo/stack", async (page) => {
    const texts = [];
    for (const button of await page.locator("button.save").all()) {
      texts.push(...(await downloadXml(page, button, "text")).texts);
      // Chromium drops the eleventh download within a second.
      await page.waitForTimeout(150);
    }
    for (const label of [
      "Recall",
      "Precision",
      "Degree",
      "Method",
      "Evidence",
      "−log₁₀ q",
      "Expected",
      "Observed",
      "by chance",
      "Known driver",
    ]) {
      assert.ok(
        texts.some((text) => text.includes(label)),
        label,
      );
    }

    await page.locator("figure:has(#graphml) [aria-label=dot] path").first().hover();
    assert.ok((await page.locator(".lit").count()) > 0);

    const { xml, texts: genes } = await downloadXml(page, page.locator("#graphml"), "node data[key=name]");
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

test("names that are markup or shell stay text, and the page's command gives the same ranking", async () => {
  write("my recipe.toml", `extends = "mopro"\nsummary = '"${HOSTILE}'\nextractor = []`);
  const options = ["--recipe=my recipe.toml", "--classifier=logistic", "--hops=1", "--path=max", "--seed=7"];
  const plain = { network: "network.tsv", scores: "scores.tsv", labels: "known_drivers.txt" };
  oncoprop(
    "rank",
    ...Object.entries(plain).map(([flag, file]) => `--${flag}=demo/inputs/${file}`),
    ...options,
    "--out=plain",
  );
  const [best, second, third] = rows("plain/ranking.tsv").filter((row) => row.known === "false");
  const renamed = (name) =>
    read(`demo/inputs/${name}`)
      .replaceAll(best.gene, HOSTILE)
      .replaceAll(second.gene, "OR4C15")
      .replaceAll(third.gene, "A&B]]>");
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
  const flags = Object.entries(files).map(([flag, file]) => `--${flag}=${file}`);
  oncoprop("rank", ...flags, ...options, "--out=hostile");

  await withReport("hostile", async (page) => {
    assert.ok((await page.textContent("#files")).includes(files.network));
    assert.match(await page.textContent("#artefacts"), /Olfactory receptor OR4C15/);
    const { texts } = await downloadXml(page, page.locator("#graphml"), "data[key=name]");
    assert.ok(texts.includes(HOSTILE) && texts.includes("A&B]]>"));
    const heatMap = await downloadXml(page, page.locator("#evidence button.save").first(), "title");
    assert.ok(heatMap.texts.some((title) => title.startsWith(HOSTILE)));

    shell(`${await page.textContent("#command")}\ntest ! -e ran`);
    assert.equal(read("rerun/ranking.tsv"), read("hostile/ranking.tsv"));

    await openGene(page, HOSTILE);
    await page.reload();
    await drawn(page);
    assert.equal(await page.textContent("#panel-title"), HOSTILE);
    assert.equal(await page.locator("img").count(), 0);
  });
  assert.ok(oncoprop("explain", "hostile", HOSTILE).startsWith(`${HOSTILE}: rank`));
});

test("a run with no network, mutations or baselines still has a report", async () => {
  write("bare.toml", "classifier = [{ plugin = 'naive-bayes' }]");
  oncoprop(
    "rank",
    "--recipe=bare.toml",
    "--features=demo/inputs/scores.tsv",
    "--labels=demo/inputs/known_drivers.txt",
    "--out=bare",
  );
  await withReport("bare", async (page) => {
    assert.match(await page.textContent("#verdict"), /no baseline/);
    await openGene(page, rows("bare/ranking.tsv")[0].gene);
    assert.deepEqual(await page.locator("#panel h3").allTextContents(), [
      "Why it has this score",
      "Stability over splits",
    ]);
  });
});
