// Which controls appeared only because the person's pointer was on something, as the items of a menu do.

const FARTHEST_MENU = 400;

/** @type {Element | null} */
let pointedAt = null;
/** @type {Set<Element>} */
let controlsSeen = new Set();
/** @type {WeakMap<Element, Element>} */
let revealedBy = new WeakMap();

/** What stays through a click elsewhere needs no pointer. */
function forgetReveals() {
  revealedBy = new WeakMap();
}

/** @param {Element | null} cause */
function noteArrivals(cause = pointedAt) {
  if (!wanted.length) want(INPUT_VALUES, null); // or a long list would be thinned of the row that the pointer is on
  const controls = document.body ? controlsIn(document.body) : [];
  for (const el of controls.filter((control) => !controlsSeen.has(control))) {
    if (cause && cause !== el) revealedBy.set(el, cause);
    else revealedBy.delete(el);
  }
  controlsSeen = new Set(controls);
}

/** @param {Element} el */
function pointAt(el) {
  if (el === pointedAt) return;
  const isNew = isControl(el) && !controlsSeen.has(el); // then it cannot be what revealed itself
  noteArrivals(isNew ? pointedAt : el);
  pointedAt = el;
}

/** Whether it came when the pointer was on its own row. Each cell may show another of the same name. @param {Element} el */
function isShownByItsRow(el) {
  const row = candidatesOf(el).find(({ kind }) => kind === "row");
  if (!row) return false;
  /** @param {Element | null} around */
  const alikeIn = (around) =>
    [...(around?.getElementsByTagName(el.localName) ?? [])].filter((other) => lookOf(other) === lookOf(el));
  const neighbour = row.el.nextElementSibling ?? row.el.previousElementSibling;
  return (
    contains(row.el, revealedBy.get(el) ?? null) ||
    (el.classList.length > 0 && !alikeIn(row.el).every(isShown)) ||
    alikeIn(neighbour).some((other) => hasWord(textOf(el)) && other.textContent === el.textContent && !isShown(other))
  );
}

/** What must be hovered over, in order, for this control to be there. @param {Element} el @returns {Element[]} */
function hoversFor(el, depth = 0) {
  const cause = revealedBy.get(el);
  if (!cause?.isConnected || !isShown(cause) || isBox(cause) || depth > 3 || candidatesOf(cause)[0]?.kind === "row")
    return [];
  const [one, other] = [el, cause].map((end) => end.getBoundingClientRect());
  const near = Math.hypot(one.left - other.left, one.top - other.top) < FARTHEST_MENU;
  return near ? [...hoversFor(cause, depth + 1), cause] : [];
}
