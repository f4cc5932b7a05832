// The scripts are joined into one, since a page opened from a file cannot load modules.
// The pages are complete without them, but for the charts.
/* exported find, findAll, readData, setText, viewInAddress, keepViewInAddress */

/**
 * The element that a template promises.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${selector}`);
}

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function findAll(root, selector, type) {
  return [...root.querySelectorAll(selector)].flatMap((element) =>
    element instanceof type ? [element] : [],
  );
}

/**
 * The JSON in an element's data-chart attribute.
 * @param {HTMLElement} element
 * @returns {any}
 */
function readData(element) {
  return JSON.parse(element.dataset.chart ?? "null");
}

/**
 * Fills the elements that have these names as their data-text.
 * @param {ParentNode} root
 * @param {Record<string, string>} texts
 */
function setText(root, texts) {
  for (const [name, text] of Object.entries(texts)) {
    find(root, `[data-text="${name}"]`, HTMLElement).textContent = text;
  }
}

/** A view's settings follow the "#", where they work in a file's address too. */
function viewInAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * @param {Record<string, string>} settings Empty ones are left out.
 * @param {"push" | "replace"} how Whether "Back" should undo it.
 */
function keepViewInAddress(settings, how) {
  const address = new URL(location.href);
  address.hash = new URLSearchParams(Object.entries(settings).filter(([, value]) => value)).toString();
  if (address.href === location.href) return;
  if (how === "push") history.pushState(null, "", address);
  else history.replaceState(null, "", address);
}
