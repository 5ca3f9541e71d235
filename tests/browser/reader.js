// A scratch folder with the demo in it, and a browser that notes all that a page should never do.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "oncoprop-report-"));
// Data that the developer has pulled must not fill the runs' inputs.
process.env.ONCOPROP_DATA_DIR = path.join(folder, "no data");
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});

export async function close() {
  await browser.close();
  fs.rmSync(folder, { recursive: true });
}

export const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

export function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
}

export function rows(name) {
  const [header, ...lines] = read(name)
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  return lines.map((cells) => Object.fromEntries(header.map((key, i) => [key, cells[i]])));
}

const run = (program, words) => execFileSync(program, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
export const oncoprop = (...words) => run(process.env.ONCOPROP_BIN, words);
export const shell = (line) => run("bash", ["-euc", `oncoprop() { "$ONCOPROP_BIN" "$@"; }\n${line}`]);

/** Waits until every chart is there. */
export const drawn = (page) =>
  page.waitForFunction(
    () =>
      "ready" in document.body.dataset && [...document.querySelectorAll(".chart")].every((chart) => chart.firstChild),
  );

/** Lets `use` work the run's report. A message in the console, a request or a dialog fails the test. */
export async function withReport(name, use, width = 1280) {
  const [page, faults] = [await browser.newPage({ viewport: { width, height: 900 } }), []];
  const address = pathToFileURL(path.join(folder, name, "report.html")).href;
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => request.url() === address || faults.push(`request: ${request.url()}`));
  try {
    await page.goto(address);
    await drawn(page);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

export async function openGene(page, gene) {
  await page.fill("#search", gene);
  await page.click("#genes tbody a");
  await page.waitForSelector("#panel[open] svg");
  await drawn(page);
  assert.equal(await page.textContent("#panel-title"), gene);
}

/** Clicks a download button, parses the file as XML, and gives the texts of these elements. */
export async function downloadXml(page, button, elements) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const xml = fs.readFileSync(await download.path(), "utf8");
  const texts = await page.evaluate(
    ([xml, elements]) => {
      const parsed = new DOMParser().parseFromString(xml, "application/xml");
      if (parsed.querySelector("parsererror, script, img"))
        throw new Error("the file is not well formed, or has markup from a name");
      return [...parsed.querySelectorAll(elements)].map((element) => element.textContent);
    },
    [xml, elements],
  );
  return { xml, texts };
}
