// Keeps a served page up to date.
/* exported keepFresh */

const pollMilliseconds = 1500;

/**
 * Asks again and again for the page that the element's data-live names, and takes over the element of the
 * same id whenever it differs. That ends once the new element has no data-live.
 * @param {HTMLElement} element
 * @param {(root: HTMLElement) => void} enliven Sets up what is new.
 */
async function keepFresh(element, enliven) {
  const notice = find(document, "[data-offline]", HTMLElement);
  let shown = element.innerHTML;
  while (element.dataset.live) {
    await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
    if (document.hidden) continue;
    const response = await fetch(element.dataset.live).catch(() => null);
    const text = response?.ok ? await response.text().catch(() => null) : null;
    notice.hidden = text !== null;
    if (text === null) continue;

    const fresh = find(new DOMParser().parseFromString(text, "text/html"), `#${element.id}`, HTMLElement);
    element.dataset.live = fresh.dataset.live ?? "";
    if (fresh.innerHTML === shown) continue;
    shown = fresh.innerHTML;
    document.title = fresh.dataset.title ?? document.title;
    replaceKeepingFocus(element, fresh);
    enliven(element);
  }
}

/**
 * @param {HTMLElement} element
 * @param {HTMLElement} fresh
 */
function replaceKeepingFocus(element, fresh) {
  const controls = () => findAll(element, "a, button, summary", HTMLElement);
  const folds = () => findAll(element, "details", HTMLDetailsElement);
  const focused = controls().findIndex((control) => control === document.activeElement);
  const open = folds().map((fold) => fold.open);
  element.replaceChildren(...fresh.childNodes);
  for (const [index, fold] of folds().entries()) fold.open ||= open[index] ?? false;
  controls()[focused]?.focus({ preventScroll: true });
}
