// The browser that $BROWSER names, and what a reader does with it. It notes all that a page should never do.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import puppeteer from "puppeteer-core";

import { pathOf, run } from "./runs.js";

export const [DESKTOP, PHONE] = [
  { width: 1280, height: 800 },
  { width: 390, height: 700 },
];
const downloads = fs.mkdtempSync(path.join(os.tmpdir(), "oncoprop-downloads-"));

const OPTIONS = {
  chromium: {
    executablePath: process.env.CHROMIUM,
    // Chromium will not start its sandbox as root.
    args: ["--disable-gpu", "--disable-quic", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
    downloadBehavior: { policy: "allow", downloadPath: downloads },
  },
  firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
      "browser.download.viewableInternally.enabledTypes": "",
    },
  },
};
const browser = await puppeteer.launch(OPTIONS[process.env.BROWSER ?? "chromium"]);

export async function close() {
  await browser.close();
  fs.rmSync(downloads, { recursive: true });
}

export const flat = (text) => text.replace(/\s+/g, " ").trim();

/** Asks until the answer is true, and gives it. */
async function eventually(ask, what) {
  for (const end = Date.now() + 60_000; Date.now() < end; await pause(25)) {
    const answer = await ask();
    if (answer) return answer;
  }
  assert.fail(`waited in vain for ${what}`);
}

class Reader {
  constructor(page, address) {
    Object.assign(this, { page, address });
  }

  ask = (question, ...values) => this.page.evaluate(question, ...values);
  until = (question, ...values) => eventually(() => this.ask(question, ...values), `${question} of ${values}`);
  press = (key) => this.page.keyboard.press(key);

  texts = (selector) => this.ask((all) => [...document.querySelectorAll(all)].map((own) => own.textContent), selector);
  text = async (selector) => flat((await this.texts(selector))[0]);
  /** The texts of the cells of these rows. */
  cells = (selector) =>
    this.ask(
      (all) => [...document.querySelectorAll(all)].map((row) => [...row.children].map((cell) => cell.textContent)),
      selector,
    );
  /** The genes on the table's page. */
  listed = () => this.texts("#genes tbody .gene");

  /** The texts of those of these elements that show. With `isOnScreen`, they must start on the first screen. */
  visible = (selector, isOnScreen = false) =>
    this.ask(
      (all, isOnScreen) =>
        [...document.querySelectorAll(all)]
          .filter((own) => own.checkVisibility() && (!isOnScreen || own.getBoundingClientRect().top + 20 < innerHeight))
          .map((own) => own.textContent),
      selector,
      isOnScreen,
    );

  /** With the mouse, on the first such element that has this text. */
  async click(selector, text = "") {
    const element = await this.page.evaluateHandle(
      (all, text) => {
        const found = [...document.querySelectorAll(all)].find((own) => own.textContent.includes(text));
        if (!found) throw new Error(`there is no ${all} with “${text}”`);
        found.scrollIntoView({ block: "center" });
        return found;
      },
      selector,
      text,
    );
    await element.click();
  }

  /** Puts the text in the search box at once, as pasting does. */
  search = (text) =>
    this.ask((text) => {
      document.querySelector("#search").focus();
      document.querySelector("#search").select();
      document.execCommand(text ? "insertText" : "delete", false, text);
    }, text);

  /** Waits until every chart is there. */
  drawn = () =>
    this.until(
      () => "ready" in document.body.dataset && [...document.querySelectorAll(".chart")].every((own) => own.firstChild),
    );

  async load(hash = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.address + hash);
    await this.drawn();
  }

  async reload() {
    await this.page.reload();
    await this.drawn();
  }

  /** Clicks a link to another report. */
  async follow(selector, text) {
    await Promise.all([this.page.waitForNavigation(), this.click(selector, text)]);
    await this.drawn();
  }

  /** Waits until the panel has this title. */
  async opened(title) {
    await this.until((title) => document.querySelector("#panel[open] h2")?.textContent === title, title);
    await this.drawn();
  }

  closed = () => this.until(() => !document.querySelector("#panel").open && !location.hash.startsWith("#gene="));

  async openGene(gene) {
    await this.search(gene);
    await this.click("#genes tbody a");
    await this.opened(gene);
  }

  async closeGene() {
    await this.press("Escape");
    await this.closed();
  }

  /** Clicks a button, and gives the text of the file that it saves. */
  async download(selector, text) {
    await this.click(selector, text);
    const isDone = (name) =>
      /\.(svg|tsv|graphml)$/.test(name) && fs.statSync(path.join(downloads, name), { throwIfNoEntry: false })?.size;
    const whole = () => fs.readdirSync(downloads).length === 1 && fs.readdirSync(downloads).find(isDone);
    const file = path.join(downloads, await eventually(whole, "a download"));
    const saved = fs.readFileSync(file, "utf8");
    fs.rmSync(file);
    // Chromium drops the eleventh download within a second.
    await pause(110);
    return saved;
  }

  /** The texts of these elements of a saved file, which must be XML that a name has added no markup to. */
  inXml = (xml, selector) =>
    this.ask(
      (xml, all) => {
        const parsed = new DOMParser().parseFromString(xml, "application/xml");
        if (parsed.querySelector("parsererror, script, img")) throw new Error("the file is not sound");
        return [...parsed.querySelectorAll(all)].map((own) => own.textContent);
      },
      xml,
      selector,
    );

  /** What axe-core finds against WCAG 2.2 AA and its own best practices, with everything unfolded. */
  async violations() {
    await this.ask(`${axe.source}; 0`);
    return this.ask(async () => {
      document.querySelectorAll("details").forEach((details) => (details.open = true));
      // It would walk each of the charts' thousands of marks, which are hidden from screen readers.
      const results = await window.axe.run(
        { exclude: [".chart svg"] },
        { resultTypes: ["violations"], rules: { "target-size": { enabled: true } } },
      );
      return results.violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 200)}`),
      );
    });
  }

  /** The texts in charts that end in an ellipsis, or reach beyond their chart. */
  cutTexts = () =>
    this.ask(() =>
      [...document.querySelectorAll(".chart text")]
        .filter((text) => {
          const [own, chart] = [text, text.closest("svg")].map((element) => element.getBoundingClientRect());
          return (
            text.textContent.endsWith("…") || (own.width && (own.left < chart.left - 1 || own.right > chart.right + 1))
          );
        })
        .map((text) => text.textContent),
    );

  /** What must be scrolled sideways. Only the page's own charts may be. */
  overflowing = () =>
    this.ask(() =>
      [...document.querySelectorAll("html, #panel, .scroll, #panel .chart")]
        .filter((own) => own.scrollWidth > own.clientWidth)
        .map((own) => own.outerHTML.slice(0, 80)),
    );

  /** The text of each sheet of A4. */
  async print() {
    const file = path.join(downloads, "printed.pdf");
    await this.page.pdf({ path: file, format: "A4" });
    const text = run("pdftotext", ["-raw", file, "-"]);
    fs.rmSync(file);
    return text.split("\f").slice(0, -1).map(flat);
  }
}

/** Lets `use` work the run's report. A message in the console, a request or a dialog fails the test. */
export async function withReport(name, use, screen = DESKTOP) {
  const [page, faults] = [await browser.newPage(), []];
  const reader = new Reader(page, pathToFileURL(pathOf(path.join(name, "report.html"))).href);
  const isReport = (url) => url.startsWith(new URL(".", reader.address).href) && /\/report\.html(#|$)/.test(url);
  // Firefox's own style sheet has a font as data.
  const isOwn = (url) => isReport(url) || /^(about:|blob:|data:font)/.test(url);
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => (faults.push(`dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => isOwn(request.url()) || faults.push(`request: ${request.url()}`));
  try {
    await page.setViewport(screen);
    await reader.load();
    await use(reader);
    assert.deepEqual(faults, []);
  } catch (error) {
    // A fault in the page is often why a step failed.
    throw Object.assign(error, { faults });
  } finally {
    await page.close();
  }
}
