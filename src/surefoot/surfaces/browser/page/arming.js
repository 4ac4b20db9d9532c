// Gets the page ready for one action, or does the action here if it needs no real input.

const DIRECTLY_SET = /^(date|time|datetime-local|month|week|range|color)$/;

/**
 * For selects and date boxes, whose pop-ups are no part of the page, and for Monaco, which indents what is typed.
 * @param {Element} el @param {string} value
 */
function setDirectly(el, value) {
  if (monacoAt(el)) monacoAt(el).setValue(value);
  else if (el instanceof HTMLSelectElement) {
    const options = [...el.options].filter((option) => !option.disabled);
    el.selectedIndex = -1;
    for (const label of el.multiple ? value.split("\n") : [value]) {
      const option = options.find((offered) => offered.label === label);
      if (option) option.selected = true;
    }
  } else Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value")?.set?.call(el, value);
  for (const type of ["input", "change"]) el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** Some apps copy a box into their model only on key events. @param {Element} el @param {string} type */
const hintKey = (el, type) =>
  el.dispatchEvent(new KeyboardEvent(type, { key: "Unidentified", bubbles: true, composed: true }));

/** Does what a press on the blank part of the box's form does, which also closes a calendar. @param {HTMLElement} box */
function leave(box) {
  const focused = focusedElement();
  (focused instanceof HTMLElement && contains(box, focused) ? focused : box).blur();
  const form = areaOf(parentOf(box) ?? box);
  for (const type of ["pointerdown", "mousedown"]) form.dispatchEvent(new PointerEvent(type, { bubbles: true }));
}

/** A text that is drawn over a box keeps no key from it. @param {Element} box */
function isUnderItsPlaceholder(box) {
  const { left, top, width, height } = box.getBoundingClientRect();
  const cover = elementAt(left + width / 2, top + height / 2);
  const frame = chainOf(box).find((around) => contains(around, cover));
  if (!cover || !frame || contains(cover, box) || !textOf(cover) || isControl(cover)) return false;
  return frame.getBoundingClientRect().height < 2 * height && controlsIn(frame).filter(isBox).length === 1;
}

/**
 * A styled slider hides its input in its handle. A double click in a list box is meant for its chosen option.
 * @param {string} verb @param {Element} el
 */
function faceFor(verb, el) {
  if (is(el, "input[type=range]") && !pointOn(el)) return parentOf(el) ?? el;
  return (verb === "double_click" && el instanceof HTMLSelectElement && el.selectedOptions[0]) || el;
}

/** Stands for the page itself, as the target of a key. @returns {Reading} */
const wholePage = () => ({ el: document.body, read: () => "", was: "" });

/**
 * What the surface is to do next: nothing (`done`), give up (`refusal`), press an arrow key and ask again (`key`), or
 * send the real input, at `x` and `y` if it is the mouse's.
 * @typedef {{x?: number, y?: number, done?: boolean, refusal?: string, segments?: number} & Partial<Arrow>} Next
 */

/**
 * @param {{verb: string, ref: string, value: string, secret: boolean, onto: string, mark: string, commits: boolean, guard: string[]}} action
 * @returns {Next}
 */
function arm({ verb, ref, value, secret, onto, mark, commits, guard }) {
  guardEvents(); // document.open() removes listeners
  armed = null;
  const all = guard.map((guarded) => readings.get(guarded));
  const reading = ref ? readings.get(ref) : wholePage();
  const guardsTargetsValue = verb === "press" || verb === "press_on" || verb === "drag";
  const others = all.filter((other) => other !== undefined).filter((other) => other !== reading || guardsTargetsValue);
  if (!reading || all.includes(undefined) || !stillHolds([asTarget(reading), ...others])) return { refusal: CHANGED };
  const el = /** @type {HTMLInputElement} */ (reading.el);
  if (verb === "leave") leave(el);
  if (verb === "scroll") scrollOn(el);
  if (/^(check|leave|scroll)$/.test(verb)) return { done: true };
  noteOpening(ref);
  const point = ref ? aimAt(faceFor(verb, el)) : {};
  if (point.refusal && !(/^(fill|type)$/.test(verb) && isUnderItsPlaceholder(el))) return point;
  touch(el);
  asked.clear();
  if (secret) el.style.setProperty("-webkit-text-security", "disc");
  if (/^(fill|type|select)$/.test(verb)) return armEntry(verb, reading, others, value);
  if (verb === "press_on") return armKeyOnCell(el, others, mark);
  if (verb === "press" && ref) el.focus({ preventScroll: true });
  if (verb === "drag") {
    const zone = readings.get(onto);
    if (!zone || !stillHolds([zone])) return { refusal: CHANGED };
    letThrough(verb, reading, others, { zone, looks: chainOf(parentOf(el)).map(lookOf) });
  } else if (verb !== "hover") letThrough(verb, reading, others, { commits });
  return point;
}

/** @param {string} verb @param {Reading} reading @param {Reading[]} guard @param {string} value @returns {Next} */
function armEntry(verb, reading, guard, value) {
  const el = /** @type {HTMLInputElement} */ (reading.el);
  if (el.readOnly) return { refusal: "It is read-only." };
  if (isSegmented(el)) {
    letThrough("type", reading, guard);
    return { segments: el.querySelectorAll(SEGMENT).length };
  }
  el.focus({ preventScroll: true });
  if (isSlider(el)) {
    const arrow = arrowToValue(el, Number(value));
    if (arrow) letThrough("type", reading, guard);
    return arrow ?? { done: true };
  }
  if (verb === "select" || DIRECTLY_SET.test(el.type) || monacoAt(el)) {
    if (!stillHolds([asTarget(reading), ...guard])) return { refusal: CHANGED };
    setDirectly(el, value);
    return { done: true };
  }
  if (is(el, "textarea[wrap=hard i]")) el.setAttribute("wrap", "soft"); // or the browser adds line breaks of its own
  selectAllIn(el);
  if (verb === "fill") hintKey(el, "keydown");
  letThrough(verb, reading, guard);
  return {};
}

/** @param {HTMLInputElement} box */
function selectAllIn(box) {
  const editor = codeEditorAt(box);
  if (editor) {
    editor.focus();
    editor.execCommand("CodeMirror" in box ? "selectAll" : "selectall");
  } else if (box.isContentEditable) getSelection()?.selectAllChildren(box);
  else box.select();
}

/** The key lands only if the cell is the grid's current one at that moment. @param {Element} cell @param {Reading[]} guard @param {string} mark @returns {Next} */
function armKeyOnCell(cell, guard, mark) {
  const arrow = arrowToCell(cell, mark);
  const current = { el: cell, read: () => String(isCurrent(cell, mark)), was: "true" };
  letThrough("press", wholePage(), arrow ? guard : [...guard, current]);
  return arrow ?? {};
}

/** @param {number} index */
function focusSegment(index) {
  const segment = armed?.target.el.querySelectorAll(SEGMENT)[index];
  if (segment instanceof HTMLElement) segment.focus();
}

/** Where to take what is being dragged. A page needs a moment to pick it up. */
async function aimDrop() {
  await nextPaint();
  forget();
  return armed?.zone && dropPointIn(armed.zone.el, armed.looks ?? []);
}

/** A tab in the background never paints. */
const nextPaint = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => later(resolve));
    later(resolve, 100);
  });
