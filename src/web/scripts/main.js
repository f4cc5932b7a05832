// Runs last, and sets up whatever the page holds.

/** @param {HTMLElement} button */
function makeCopyButton(button) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const command = find(button.parentElement ?? document, "code", HTMLElement);
    getSelection()?.selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // Browsers keep the clipboard from a page that came over plain HTTP.
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

/** @param {HTMLElement} root */
function enliven(root) {
  /** @param {string} role */
  const all = (role) => findAll(root, `[data-role="${role}"]`, HTMLElement);
  all("copy").forEach(makeCopyButton);
  all("range").forEach(drawRange);
  all("runs").forEach(drawRuns);
  for (const element of all("timeline")) new Timeline(element);
  for (const element of all("cases")) new CaseList(element);
}

for (const element of findAll(document, "[data-live]", HTMLElement)) keepFresh(element, enliven);
enliven(document.body);
