// Elements. No script here ever writes HTML, so a name stays text whatever it holds.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

/** An element. `tag` may end in classes, as in "p.note"; a plain object among `parts` gives its properties. */
function el(tag, ...parts) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const part of parts.flat(2)) {
    if (part?.constructor === Object) Object.assign(element, part);
    else if (part || part === 0) element.append(part);
  }
  return element;
}

/** Buttons of which one is pressed. */
function switcher(labels, choose, first = 0) {
  const press = (chosen) => buttons.forEach((button, i) => (button.ariaPressed = i === chosen));
  const buttons = labels.map((label, i) =>
    el("button", { type: "button", onclick: () => (press(i), choose(i)) }, label),
  );
  press(first);
  return el("div.switcher", { role: "group" }, buttons);
}

/** A table that scrolls where it is too wide. Each column is a title, its cells' classes, and what gives a row's cell. */
function tableOf(rows, columns) {
  const header = columns.map(([title, tag]) => el(`th${tag}`, title));
  const cells = (row) => columns.map(([, tag, cell]) => el(`td${tag}`, cell(row)));
  const body = rows.map((row) => el("tr", cells(row)));
  return el("div.scroll", el("table.compact", el("thead", el("tr", header)), el("tbody", body)));
}

/** What stands where a chart would have nothing to show. */
const emptyCard = (title, why, tag = "div.card.wide") => el(tag, el("h3", title), el("p.note", why));

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  el("a", { href, download: name.replace(/[^\w.-]+/g, "_") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function meter(share) {
  const filled = el("span");
  filled.style.width = `${100 * share}%`;
  return el("span.meter", filled);
}

/** A button that keeps the focus while it has no use, which a disabled one would lose. */
function offer(button, action) {
  Object.assign(button, { ariaDisabled: !action, onclick: action || null });
}

const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const inWords = (items, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(items);
