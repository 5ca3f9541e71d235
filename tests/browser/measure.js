// Opens a report, and prints its size and the time until its table and all its charts are there.
// It can also save the first screen, as for docs/report.png. Run `check` first, which installs what it needs.
//
//   CHROMIUM=/usr/bin/chromium node tests/browser/measure.js RUN [PICTURE.png]

import fs from "node:fs";

import { close, withReport } from "./reader.js";

const [run, picture] = process.argv.slice(2);
await withReport(run, async (reader) => {
  const seconds = (await reader.ask(() => performance.now())) / 1000;
  console.log(`${(fs.statSync(`${run}/report.html`).size / 1e6).toFixed(1)} MB, ${seconds.toFixed(2)} s`);
  if (picture) await reader.page.screenshot({ path: picture });
});
await close();
