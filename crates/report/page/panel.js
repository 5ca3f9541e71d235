// One gene's panel. The address names the open gene, so that it can be linked to. An open panel is one step of the
// browser's history, however many genes it shows, and closing it takes that step back.
// Each kind of run brings its own `panelSections` and `chips`.

const panel = $("#panel");
const geneIn = (hash) => new URLSearchParams(hash.slice(1)).get("gene");

/** The genes that the panel's arrows go through. */
let walked = places;
const walkAlong = (list) => (walked = list);

function openGene(place) {
  if (!panel.open) return (location.hash = geneHash(place));
  history.replaceState(history.state, "", geneHash(place));
  return followAddress();
}

async function geneSections(place, name) {
  const [names, others] = [otherNames(place), meanings(name).slice(1)];
  return [
    el(
      "p.standing",
      "Rank ",
      el("strong", count(place + 1)),
      ` of ${count(genes.length)}`,
      el("span.chips", chips(place)),
    ),
    names.length > 0 && el("p.note", `Also called ${inWords(names.slice(0, 10))}.`),
    others.length > 0 && el("p.warning", `${name} is also a name of `, geneLinks(others), "."),
    ...(await panelSections(place)),
  ];
}

function unknownSections(name) {
  const near = name ? resembling(name).slice(0, 8) : [];
  return [
    el(
      "p.warning",
      `“${name}” is not among the ${count(genes.length)} genes of this report, by any name that it knows.`,
    ),
    near.length > 0 && el("p", "Similar names: ", geneLinks(near), "."),
    el("p.note", "If the gene was left out of the run, “oncoprop explain” says why."),
  ];
}

async function followAddress() {
  const name = geneIn(location.hash);
  if (name === null) return panel.close();
  const [place] = meanings(name);
  const sections = place === undefined ? unknownSections(name) : await geneSections(place, name);
  // The reader may have moved on while its data was unpacked.
  if (geneIn(location.hash) !== name) return;
  const list = walked.includes(place) ? walked : places;
  const at = list.indexOf(place);
  const step = (to) => at >= 0 && to in list && (() => ((walked = list), openGene(list[to])));
  offer($("#above"), step(at - 1));
  offer($("#below"), step(at + 1));
  $("#panel-title").textContent = genes[place] ?? "No such gene";
  const hadFocus = $("#panel-body").contains(document.activeElement);
  $("#panel-body").replaceChildren(el("div", sections));
  if (!panel.open) panel.showModal();
  else if (hadFocus) $("#panel-title").focus();
  panel.scrollTop = 0;
}

function preparePanel() {
  panel.onclick = (event) => {
    if (event.target === panel) panel.close();
    const name = geneIn(event.target.closest("a")?.getAttribute("href") ?? "");
    if (name === null || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    openGene(placeOf.get(name));
  };
  $("#close").onclick = () => panel.close();
  panel.onclose = () => {
    if (panel.open || geneIn(location.hash) === null) return;
    // A link from elsewhere has no step of this page before it.
    if (history.state?.isOwnStep) history.back();
    else history.replaceState(null, "", location.href.split("#")[0]);
  };
  addEventListener("hashchange", () => {
    if (geneIn(location.hash) !== null && !history.state) history.replaceState({ isOwnStep: !panel.open }, "");
    followAddress();
  });
  if (geneIn(location.hash) !== null && !history.state) history.replaceState({ isOwnStep: false }, "");
  return followAddress();
}
