// Runs once the page is filled.

for (const button of document.querySelectorAll("button.copy")) {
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
await preparePanel();
document.body.dataset.ready = "";
