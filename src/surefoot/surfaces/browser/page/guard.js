// The check at event time. A real click or key reaches the page only while an action is armed, and only if its
// target and everything that the action relies on still read as they did when the matcher approved them.

/**
 * @typedef {object} Armed
 * @property {string} verb
 * @property {Reading} target
 * @property {Reading[]} guard
 * @property {boolean} pressed  the first event has been let through
 * @property {boolean} done
 * @property {string} refusal
 * @property {boolean} [commits]
 * @property {Reading} [zone]  where a drag must end
 * @property {string[]} [looks]  of the elements that the dragged thing lay in
 */
/** @type {Armed | null} */
let armed = null;
/** A person is at the page now. */
let released = false;

const GUARDED_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "dblclick",
  "keydown",
  "beforeinput",
  "contextmenu",
  "dragstart",
  "drop",
  "dragend",
];
/** @type {Record<string, string>} */
const LAST_EVENT = {
  click: "click",
  double_click: "dblclick",
  right_click: "contextmenu",
  upload: "click",
  fill: "beforeinput",
  press: "keydown",
};
const CHANGED = "The page changed just as the action was about to land.";

/** @param {Element} el */
const isPresent = (el) => el.isConnected && isShown(el);

/** @param {Reading[]} guard */
function stillHolds(guard) {
  forget();
  return guard.every(({ el, read, was }) => isPresent(el) && read() === was);
}

/** A press may change its target's value or tick, so only the target's name and place are compared. @param {Reading} reading @returns {Reading} */
const asTarget = ({ el, read, was }) => ({ el, read: () => read().split("\0")[0], was: was.split("\0")[0] });

/** @param {number} x @param {number} y */
function elementAt(x, y) {
  let el = document.elementFromPoint(x, y);
  for (let inner = el?.shadowRoot?.elementFromPoint(x, y); inner && inner !== el; ) {
    el = inner;
    inner = el.shadowRoot?.elementFromPoint(x, y);
  }
  return el;
}

/** Whether a click on `hit` is a click on `el`, and not on another control inside it. @param {Element | null} hit @param {Element} el */
function reaches(hit, el) {
  const chain = chainOf(hit);
  const surfaces = surfacesOf(el);
  const depth = chain.findIndex((around) => surfaces.includes(around));
  if (depth < 0) return chainOf(el).some((around) => around === hit && around.shadowRoot); // its text is slotted in
  const isItsFace = (/** @type {Element} */ inner) =>
    /^(option|menuitem|tab)$/.test(declaredRole(el)) && !isBox(inner) && textOf(inner) === textOf(el);
  return !chain.slice(0, depth).some((inner) => declaredRole(inner) && !isItsFace(inner));
}

/** Where a click acts on it. @param {Element} el */
const surfacesOf = (el) => [el, ...labelsOf(el), ...drawingsOf(el)];

/** @param {Element} el */
function pointOn(el) {
  // A list may open with an option under the pointer, and ignore a release where the pointer has not moved.
  const isOption = declaredRole(el) === "option";
  const first = isOption ? 0.25 : 0.5;
  // A plain text may fill only a part of its line, and take clicks only there.
  const isPlainText = !roleOf(el) && !invitesClicks(el) && candidatesOf(el)[0]?.kind !== "row";
  const isFace = (/** @type {Element} */ kid) => textOf(kid) === textOf(el) && (isPlainText || invitesClicks(kid));
  const faces = (isOption || isPlainText) && textOf(el) ? descendantsOf(el).filter(isFace) : [];
  const floats = el.localName === "a" && isInline(el) ? kidsOf(el) : []; // a link around floats has no box of its own
  for (const surface of [...faces, ...surfacesOf(el), ...floats]) {
    for (const box of surface.getClientRects()) {
      for (const [across, down] of [
        [first, 0.5],
        [0.1, 0.5],
        [0.9, 0.5],
        [0.5, 0.15],
        [0.5, 0.85],
      ]) {
        const point = { x: box.left + box.width * across, y: box.top + box.height * down };
        if (reaches(elementAt(point.x, point.y), el)) return point;
      }
    }
  }
  return null;
}

/** @param {Element} el @returns {{x?: number, y?: number, refusal?: string, covered?: boolean}} */
function aimAt(el) {
  let point = window === window.top ? pointOn(el) : null;
  const surface = el.getClientRects().length ? el : (surfacesOf(el)[1] ?? el);
  if (!point) surface.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  point ??= pointOn(el);
  if (point) return point;
  const box = surface.getBoundingClientRect();
  const cover = elementAt(box.left + box.width / 2, box.top + box.height / 2);
  const dialog = [...document.querySelectorAll(DIALOG)].find((box) => isShown(box) && !chainOf(el).includes(box));
  const text = textOf(dialog ?? cover ?? el)
    .split("\n")[0]
    .slice(0, 60);
  return { refusal: `Something covers it${text && (dialog || cover) ? `: "${text}"` : ""}.`, covered: true };
}

/** @param {Event} event */
function checkEvent(event) {
  if (
    released ||
    !event.isTrusted ||
    armed?.done ||
    (event.type === "click" && !(/** @type {UIEvent} */ (event).detail))
  )
    return;
  if (armed && !armed.refusal) {
    const hit = event.composedPath().find((node) => node instanceof Element) ?? null;
    if (armed.zone && armed.pressed && event instanceof MouseEvent && !event.type.endsWith("down")) {
      armed.refusal = whyNotDragged(armed, armed.zone, event);
      armed.done = !armed.refusal && event.type !== "dragstart";
      if (armed.refusal) block(event);
      return;
    }
    const holds = stillHolds([armed.target, ...armed.guard]);
    if (holds && (reaches(hit, armed.target.el) || armed.target.el === document.body)) {
      const modifier = event instanceof KeyboardEvent && /^(Control|Shift|Alt|Meta)$/.test(event.key);
      armed.pressed = true;
      armed.done = event.type === LAST_EVENT[armed.verb] && !modifier;
      return;
    }
    const acted = armed.pressed && /^(right_)?click$/.test(armed.verb) && hasActedOnThePress(armed);
    armed.refusal = acted ? "acted" : holds && event.type.startsWith("b") ? "The page took the focus away." : CHANGED;
  }
  block(event);
}

/**
 * Menus and suggestion lists act on the press, and are gone or covered by the release. A tab has hidden its neighbour.
 * @param {Armed} action
 */
function hasActedOnThePress({ target, guard, commits }) {
  const left = guard.filter(({ el }) => isPresent(el));
  const hasHidden = !commits && left.length < guard.length && stillHolds([target, ...left]);
  return hasHidden || !isPresent(target.el) || !pointOn(target.el) || attr(target.el, "aria-expanded") === "true";
}

/** @param {Event} event */
function block(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * While a thing is dragged the page may hide it, but what still shows of its record must read the same.
 * @param {Armed} drag @param {Reading} zone @param {MouseEvent} event
 */
function whyNotDragged(drag, zone, event) {
  if (event.type === "dragstart") return stillHolds(drag.guard) ? "" : CHANGED;
  forget();
  const holds = stillHolds([zone, ...drag.guard.filter(({ el }) => isPresent(el))]);
  return holds && holdsPoint(zone.el, { x: event.clientX, y: event.clientY })
    ? ""
    : "The page changed during the drag.";
}

function release() {
  released = true;
}

const doNothing = () => {};

function guardEvents() {
  // A frame may keep its window for its next document. Chromium skips the capture phase there until a listener is added.
  document.addEventListener("click", doNothing, true);
  for (const type of GUARDED_EVENTS) addEventListener(type, checkEvent, true);
}

/** @param {string} verb @param {Reading} target @param {Reading[]} guard @param {Partial<Armed>} more */
function letThrough(verb, target, guard, more = {}) {
  armed = { verb, target: asTarget(target), guard, pressed: false, done: false, refusal: "", ...more };
}

/** @returns {{refusal: string, pressed: boolean} | null} why the armed action did not land, or null if it did */
function disarm() {
  const action = armed;
  armed = null;
  if (action?.done && action.verb === "fill") hintKey(action.target.el, "keyup");
  if (!action || action.done || action.refusal === "acted" || (action.pressed && !action.refusal)) return null;
  return {
    refusal: action.refusal || "The page took the focus away, or something covers it.",
    pressed: action.pressed,
  };
}
