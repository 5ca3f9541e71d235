// The folder of runs that `prepare.js` fills and the tests read.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

export const HOSTILE = "</script><img src=x onerror=alert(1)>";
/** One cohort, on both kinds of page. Some of its genes have real names. */
export const LUNG = ["lung/drivers", "lung/stack"];
/** The groups of the run `lung/groups`. */
export const GROUPS = ["../x <b>y</b>", "Former smokers", "Never smokers"];

export const pathOf = (name) => path.resolve(process.env.RUNS ?? "", name);
export const read = (name) => fs.readFileSync(pathOf(name), "utf8");

export function write(name, text) {
  fs.mkdirSync(path.dirname(pathOf(name)), { recursive: true });
  fs.writeFileSync(pathOf(name), text);
}

export function parse(text) {
  const [header, ...lines] = text
    .replace(/\n$/, "")
    .split("\n")
    .map((line) => line.split("\t"));
  return lines.map((cells) => Object.fromEntries(header.map((key, i) => [key, cells[i]])));
}

export const rows = (name) => parse(read(name));

// Data that the developer has pulled must not fill the runs' inputs.
const env = { ...process.env, ONCOPROP_DATA_DIR: pathOf("no data") };
export const run = (program, words) =>
  execFileSync(program, words, { cwd: pathOf("."), env, encoding: "utf8", stdio: "pipe" });
export const oncoprop = (...words) => run(process.env.ONCOPROP_BIN, words);

/** Runs a page's command in a shell, and gives the folder that it wrote. A name that ran as code would make `ran`. */
export function rerun(command, name) {
  const out = `rerun of ${name.replace("/", " ")}`;
  fs.rmSync(pathOf(out), { recursive: true, force: true });
  const own = command.replace(/--out rerun$/, `--out '${out}'`);
  run("bash", ["-euc", `oncoprop() { "$ONCOPROP_BIN" "$@"; }\n${own}\ntest ! -e ran`]);
  return out;
}
