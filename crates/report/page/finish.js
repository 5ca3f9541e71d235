// Runs once the page is filled.

for (const button of $$("button.copy")) {
  button.onblur = () => (button.textContent = "Copy");
  button.onclick = async () => {
    const source = document.getElementById(button.dataset.copy);
    // Left selected, for a browser that does not let a local file write to the clipboard.
    getSelection().selectAllChildren(source);
    await navigator.clipboard?.writeText(source.innerText).then(
      () => (button.textContent = "Copied"),
      () => {},
    );
  };
}

// Paper has nothing to click on.
const unfolded = [];
addEventListener("beforeprint", () => {
  unfolded.push(...$$("details:not([open])"));
  unfolded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => unfolded.splice(0).forEach((details) => (details.open = false)));

await preparePanel();
document.body.dataset.ready = "";
