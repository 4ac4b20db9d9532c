// What arrow keys move: the current cell or row of a grid, and the handle of a slider.

/** @param {Element} el */
const recordAround = (el) => candidatesOf(el).find(({ kind }) => kind !== "lone")?.el;

/** The element that has the focus, or that the focused one says is active. */
function focusedElement() {
  let el = document.activeElement ?? document.body;
  while (el.shadowRoot?.activeElement) el = el.shadowRoot.activeElement;
  const active = attr(el, "aria-activedescendant");
  return (active && /** @type {Document} */ (el.getRootNode()).getElementById(active)) || el;
}

/** The classes and attributes by which a grid may mark an element as current, as a workflow writes them. @param {Element} el */
function marksOf(el) {
  const flags = el.getAttributeNames().filter((name) => /^(true|)$/.test(attr(el, name)) && name !== "class");
  const style = attr(el, "style") ? [`style=${attr(el, "style")}`] : [];
  return [
    ...[...el.classList].map((name) => `.${name}`),
    ...flags.map((name) => `${name}=${attr(el, name)}`),
    ...style,
  ];
}

/** The elements in a list that have the mark. @param {Element} list @param {string} mark */
const markedIn = (list, mark) => [...list.querySelectorAll("*")].filter((el) => marksOf(el).includes(mark));

/** The current cell or row among this record and its neighbours. @param {Element} record @param {string} mark */
function currentBeside(record, mark) {
  const list = parentOf(record) ?? record;
  const current = mark ? markedIn(list, mark) : [focusedElement()];
  return current.length === 1 && current[0] !== list && chainOf(current[0]).includes(list) ? current[0] : null;
}

/** @param {Element} cell @param {string} mark */
function isCurrent(cell, mark) {
  const record = recordAround(cell) ?? cell;
  const current = currentBeside(record, mark);
  const inRecord = Boolean(current && chainOf(current).includes(record));
  return inRecord && (!isRow(record) || chainOf(cell).includes(current ?? cell) || chainOf(current).includes(cell));
}

/** Gives a grid the focus, at the place where the Tab key would. @param {Element} cell */
function focusGridOf(cell) {
  const list = parentOf(recordAround(cell) ?? cell) ?? cell;
  const tabStop = (/** @type {Element} */ el) => is(el, "[tabindex]:not([tabindex^='-'])");
  const inRecord = chainOf(cell).find((el) => tabStop(el) && contains(list, el) && el !== list);
  if (!inRecord && chainOf(focusedElement()).includes(list)) return;
  const entry = inRecord ?? descendantsOf(list).find(tabStop) ?? closest(cell, "[tabindex]");
  if (entry instanceof HTMLElement) entry.focus();
  else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

/** @typedef {{key: string, times: number, at: string}} Arrow  `at` says where things stand, to notice keys that do nothing. */

/** The key that brings the current cell nearer to this one, unless it is there. @param {Element} cell @param {string} mark @returns {Arrow | null} */
function arrowToCell(cell, mark) {
  focusGridOf(cell);
  if (isCurrent(cell, mark)) return null;
  const record = recordAround(cell) ?? cell;
  const current = currentBeside(record, mark);
  if (!current) return { key: "ArrowDown", times: 1, at: "nowhere" };
  const [from, to] = [current, isRow(record) ? cell : record].map((el) => el.getBoundingClientRect());
  const across = from.left < to.left ? "ArrowRight" : "ArrowLeft";
  const key = from.bottom <= to.top + 2 ? "ArrowDown" : from.top >= to.bottom - 2 ? "ArrowUp" : across;
  return { key, times: 1, at: refOf(current) };
}

/** The value that each slider had before the last arrow keys, and how many those were. @type {WeakMap<Element, {value: number, times: number}>} */
const slid = new WeakMap();

/** The first key shows how far one goes. @param {Element} slider @param {number} wanted @returns {Arrow | null} */
function arrowToValue(slider, wanted) {
  const value = Number(contentOf(slider));
  const last = slid.get(slider);
  if (value === wanted) return null;
  const step = last ? Math.abs(value - last.value) / last.times : 0;
  const times = step ? Math.min(200, Math.max(1, Math.floor(Math.abs(wanted - value) / step))) : 1;
  slid.set(slider, { value, times });
  return { key: value < wanted ? "ArrowUp" : "ArrowDown", times, at: String(value) };
}
