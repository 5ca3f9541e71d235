// `check` runs this from the repository's root. A page's files are joined into one module, so each may use what the
// others declare: the shared files what both kinds of page have, and a kind's files what that kind has.

import fs from "node:fs";

import js from "@eslint/js";
import { Linter } from "eslint";
import globals from "globals";

const PAGE = "crates/report/page";

/** For each file of a folder, the names that it declares at its top, and those that it takes from elsewhere. */
function namesIn(folder) {
  const files = fs.readdirSync(folder).filter((name) => name.endsWith(".js"));
  return files.map((name) => {
    const linter = new Linter();
    linter.verify(fs.readFileSync(`${folder}/${name}`, "utf8"), {});
    const top = linter.getSourceCode()?.scopeManager.globalScope.childScopes[0];
    const declared = top?.variables.map((variable) => variable.name) ?? [];
    return { declared, taken: top?.through.map((use) => use.identifier.name) ?? [] };
  });
}

const [shared, drivers, learned] = [PAGE, `${PAGE}/drivers`, `${PAGE}/learned`].map(namesIn);
const declared = (files) => files.flatMap((file) => file.declared);
const inBoth = declared(drivers).filter((name) => declared(learned).includes(name));

function part(folder, visible, users) {
  const names = ["d3", "Plot", ...declared(shared), ...visible].map((name) => [name, "readonly"]);
  const used = users.flatMap((file) => file.taken).map((name) => name.replaceAll("$", "\\$"));
  return {
    files: [`${folder}/*.js`],
    languageOptions: { globals: { ...globals.browser, ...Object.fromEntries(names) } },
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: `^(${used.join("|")})$` }] },
  };
}

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": ["error", { destructuring: "all" }] } },
  part(PAGE, inBoth, [...shared, ...drivers, ...learned]),
  part(`${PAGE}/drivers`, declared(drivers), [...shared, ...drivers]),
  part(`${PAGE}/learned`, declared(learned), [...shared, ...learned]),
  // The tests hand functions to the browser.
  { files: ["tests/browser/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
