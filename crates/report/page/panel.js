// One gene's panel. The address names the open gene, so that it can be linked to and the back button works.
// Each kind of run brings its own `panelSections` and `chips`.

async function followAddress() {
  const [panel, address] = [$("#panel"), location.hash];
  const place = placeOf.get(new URLSearchParams(address.slice(1)).get("gene"));
  if (place === undefined) return panel.close();
  const sections = await panelSections(place);
  // The reader may have moved on while its data was unpacked.
  if (location.hash !== address) return;
  const step = (to, text, label) =>
    el(
      "button",
      {
        type: "button",
        ariaLabel: label,
        title: label,
        disabled: !(to in genes),
        onclick: () => location.replace(geneHash(to)),
      },
      text,
    );
  const known = aliases.get(genes[place]);
  panel.replaceChildren(
    el(
      "div",
      el(
        "header",
        el("h2", { id: "panel-title" }, genes[place]),
        step(place - 1, "↑", "The gene above"),
        step(place + 1, "↓", "The gene below"),
        el("button", { type: "button", id: "close", autofocus: true, onclick: () => panel.close() }, "Close"),
      ),
      el(
        "p.standing",
        "Rank ",
        el("strong", count(place + 1)),
        ` of ${count(genes.length)}, score `,
        el("strong", scoreText(ranking.score[place])),
        el("span.chips", chips(place)),
      ),
      known && el("p.note", `Also written ${known.slice(0, 8).join(", ")} in the inputs.`),
      sections,
    ),
  );
  if (!panel.open) panel.showModal();
  panel.scrollTop = 0;
}

function preparePanel() {
  const panel = $("#panel");
  panel.onclick = (event) => event.target === panel && panel.close();
  // An empty fragment would scroll to the top; this one names nothing.
  panel.onclose = () => !panel.open && location.hash.startsWith("#gene=") && location.replace("#-");
  addEventListener("hashchange", followAddress);
  return followAddress();
}
