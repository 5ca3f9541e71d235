// The page of a run with --by, and the pairs of drivers.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { DESKTOP, PHONE, close, flat, withReport } from "./reader.js";
import { GROUPS, oncoprop, read, rerun, rows } from "./runs.js";

after(close);

const RUN = "lung/groups";
const groups = rows(`${RUN}/groups.tsv`);
const differences = rows(`${RUN}/differences.tsv`);
const ownRow = (group, gene) => rows(`${RUN}/${group.folder}/ranking.tsv`).find((row) => row.gene === gene);
const countsOf = (row) => `${row.patients} of ${row.sequenced}`;

test("the chart of genes by groups has each group's own counts, and a blank only where nothing was sequenced", () =>
  withReport(RUN, async (reader) => {
    const cells = (await reader.texts("#by-group svg title")).map((title) => title.replace(/ \(.*/, ""));
    const charted = new Set(cells.map((cell) => cell.split(" ")[0]));
    assert.ok(charted.has("TP53") && charted.has("KRAS"));
    assert.equal(cells.filter((cell) => cell.startsWith("KRAS ")).length, 1);
    const expected = groups.flatMap((group) =>
      rows(`${RUN}/${group.folder}/ranking.tsv`)
        .filter((row) => charted.has(row.gene))
        .map((row) => `${row.gene} in ${group.group}: ${countsOf(row)}`),
    );
    assert.deepEqual(cells.sort(), expected.sort());
    const saved = await reader.inXml(await reader.download("#by-group button.save"), "text");
    for (const text of ["Genes by group", "Driver of the group", "TP53", ...GROUPS])
      assert.ok(saved.includes(text), text);
  }));

test("the forest plot has the called differences, and opens their genes", () =>
  withReport(RUN, async (reader) => {
    const called = differences.filter((row) => row.called === "true");
    const drawn = (await reader.texts("#differences svg title")).map((title) =>
      title.match(/^(.*) \(.*odds ratio ([\d,.]+), q/),
    );
    assert.deepEqual(
      drawn.map(([, counts, ratio]) => [counts, Number(ratio.replace(",", ""))]).sort(),
      called
        .map((row) => [`${row.gene} in ${row.group}: ${countsOf(row)}`, +Number(row.odds_ratio).toPrecision(2)])
        .sort(),
    );
    assert.ok(called.some((row) => row.gene === "TP53" && row.group === GROUPS[0]));
    await reader.click("#differences [aria-label=dot] a", "TP53");
    await reader.opened("TP53");
  }));

test("a gene's panel and explain show every group, even one without the mutation", () =>
  withReport(RUN, async (reader) => {
    await reader.openGene("TP53");
    const [shown, told] = [await reader.texts("#panel .chart text"), flat(oncoprop("explain", RUN, "TP53"))];
    assert.equal(ownRow(groups.at(-1), "TP53").patients, "0");
    for (const group of groups) {
      const counts = countsOf(ownRow(group, "TP53"));
      assert.ok(shown.includes(group.group) && shown.some((text) => text.startsWith(counts)), counts);
      assert.ok(told.includes(`${group.group} ${counts}`), told);
    }
    assert.ok(
      flat(oncoprop("explain", RUN, "KRAS")).includes(
        `Nothing shows that it was sequenced in ${GROUPS[1]} and ${GROUPS[2]}`,
      ),
    );
  }));

test("a group's name stays text and opens its own report, which leads back", () =>
  withReport(RUN, async (reader) => {
    assert.deepEqual(
      await reader.texts("#group-list td:first-child > *"),
      groups.flatMap((group) => [group.group, `${group.patients} patients`]),
    );
    await reader.follow("#group-list a", GROUPS[0]);
    assert.equal(await reader.text("h1"), `Driver genes: ${GROUPS[0]} (smoking)`);
    assert.match(
      await reader.text("#headline"),
      new RegExp(`^${groups[0].drivers} driver genes in ${groups[0].patients} `),
    );
    assert.ok((await reader.text("#methods-text")).includes(`the group ${GROUPS[0]}`));
    assert.deepEqual(await reader.texts("b"), []);
    await reader.follow("nav a", "All groups");
    assert.equal(await reader.text("#groups h2"), "The 3 groups");
  }));

test("the page's own command gives the same differences", () =>
  withReport(RUN, async (reader) => {
    const again = rerun((await reader.texts("#command"))[0], RUN);
    assert.equal(read(`${again}/differences.tsv`), read(`${RUN}/differences.tsv`));
  }));

test("the called pairs are those of pairs.tsv", () =>
  withReport("lung/drivers", async (reader) => {
    const called = rows("lung/drivers/pairs.tsv").filter((row) => row.called === "true");
    const relations = { exclusive: "exclude each other", together: "occur together" };
    assert.ok(called.length > 0);
    assert.deepEqual(
      (await reader.cells("#pairs tbody tr")).map((cells) => cells.slice(0, 2)),
      called.map((row) => [`${row.gene_a} and ${row.gene_b} ${relations[row.relation]}`, row.both]),
    );
  }));

for (const screen of [DESKTOP, PHONE]) {
  test(`at ${screen.width} pixels, the groups and a panel are whole and pass axe-core's checks`, () =>
    withReport(
      RUN,
      async (reader) => {
        assert.deepEqual(await reader.violations(), []);
        await reader.openGene("TP53");
        assert.deepEqual(
          [await reader.violations(), await reader.cutTexts(), await reader.overflowing()],
          [[], [], []],
        );
      },
      screen,
    ));
}
