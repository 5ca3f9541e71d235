// Numbers as text, written as `prose.rs` writes them.

/** No model is exact enough to tell smaller probabilities apart. */
const FLOOR = 1e-16;

const count = d3.format(",");
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const signed = (x) => (x === 0 ? "0" : d3.format("+.2f")(x));
const percent = (share) => `${d3.format(share >= 0.095 ? ".0f" : ".2~r")(100 * share)}\u00a0%`;
const rough = (x) =>
  d3
    .format(x === 0 || (x >= 0.001 && x < 1e6) ? ",.2~r" : ".1~e")(x)
    .replace("e+", "e");
const smallText = (p) => (p < FLOOR ? `< ${rough(FLOOR)}` : rough(p));

function number(x) {
  if (Number.isInteger(x) && Math.abs(x) < 1e9) return count(x);
  return d3.format(Math.abs(x) >= 0.001 && Math.abs(x) < 1000 ? ".3~r" : ".2~e")(x);
}
