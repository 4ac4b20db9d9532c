// The bar that a person sees while recording. It only shows what `progress.py` sends, and reports its buttons.
//
// It is joined before record.js, so its listeners come first, and keep its events from the recorder and from the app.
// It is built without markup or style tags, which a content security policy may forbid.

/**
 * @typedef {{name: string, value: string, used: boolean}} BarValue
 * @typedef {{values: BarValue[], steps: string[], message: string, warning: string, mode: string}} BarState
 */

const BAR_STYLE = `
  :host { all: initial !important; position: fixed !important; left: 50% !important; bottom: 8px !important;
    translate: -50% !important; width: max-content !important; max-width: calc(100vw - 24px) !important; }
  :host([data-top]) { bottom: auto !important; top: 8px !important; }
  :host::backdrop { display: none !important; }
  section { font: 13px/1.4 system-ui, sans-serif; color: #f3f6f5; background: #1c2725; border: 1px solid #5d706c;
    border-radius: 10px; padding: 7px 10px; box-shadow: 0 3px 14px #0005; }
  div { display: flex; flex-wrap: wrap; gap: 4px 6px; align-items: center; }
  b { margin-right: 4px; }
  b::before { content: "\\25CF  "; color: #ff7a6b; }
  [data-mode=paused] b::before { color: #a9b8b5; }
  span { padding: 2px 8px; border-radius: 12px; background: #31403d; max-width: 280px; overflow: hidden;
    text-overflow: ellipsis; white-space: nowrap; user-select: all; }
  span::before { content: "\\25CB  " attr(data-name) ": "; color: #c3d0cd; }
  span[data-used] { background: #14543f; }
  span[data-used]::before { content: "\\2713  " attr(data-name) ": "; color: #a9ecd0; }
  button { font: inherit; color: inherit; background: none; border: 1px solid #7d8f8b; border-radius: 6px;
    padding: 3px 9px; cursor: pointer; }
  button:disabled { opacity: .45; cursor: default; }
  button:focus-visible { outline: 2px solid #fff; }
  button[value=finish] { background: #8fe0c2; border-color: #8fe0c2; color: #10201c; font-weight: 600; }
  p { margin: 5px 0 0; color: #c3d0cd; }
  p[data-warning] { background: #ffd978; color: #2a2000; font-weight: 600; padding: 3px 8px; border-radius: 6px; }
  ol { margin: 6px 0 0; padding-left: 26px; max-height: 30vh; overflow: auto; }`;

/** @type {BarState | null} */
let barState = null;
/** @type {{host: HTMLElement, root: ShadowRoot} | null} */
let bar = null;
let barShowsSteps = false;
let barWasMoved = false;
let isNearAPress = false;

/** @param {string} tag @param {string} text @param {Record<string, string | false>} attributes */
function barPart(tag, text = "", attributes = {}) {
  const el = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  for (const [name, value] of Object.entries(attributes)) if (value !== false) el.setAttribute(name, value);
  el.append(text);
  return el;
}

function newBar() {
  const host = barPart("surefoot-bar", "", { popover: "manual" });
  const [root, style] = [host.attachShadow({ mode: "closed" }), new CSSStyleSheet()];
  style.replaceSync(BAR_STYLE);
  root.adoptedStyleSheets = [style];
  setInterval(keepBarInView, 400);
  return { host, root };
}

function drawBar() {
  if (!barState || window !== window.top || !document.documentElement) return;
  bar ??= newBar();
  const { values, steps, message, warning, mode } = barState;
  const focused = bar.root.activeElement?.getAttribute("value");
  /** @param {string} value @param {string} text */
  const button = (value, text, enabled = true) => barPart("button", text, { value, disabled: !enabled && "" });
  const line = barPart("div");
  line.append(
    barPart("b", mode === "paused" ? "Paused" : "Recording"),
    ...values.map(({ name, value, used }) =>
      barPart("span", value, { "data-name": name, "data-used": used && "", title: value }),
    ),
    button("steps", steps.length === 1 ? "1 step" : `${steps.length} steps`),
    button("undo", "Undo", steps.length > 0),
    button("pause", mode === "paused" ? "Go on" : "Pause"),
    button("pick", mode === "picking" ? "Do not read" : "Read this value", mode !== "paused"),
    button("finish", mode === "finishing" ? "Finish anyway" : "Finish"),
    button("move", bar.host.hasAttribute("data-top") ? "Move down" : "Move up"),
  );
  const warns = Boolean(warning) && (isNearAPress || !message);
  const [section, list] = [barPart("section", "", { "aria-label": "surefoot", "data-mode": mode }), barPart("ol")];
  list.append(...steps.map((step) => barPart("li", step)));
  section.append(line, barPart("p", warns ? warning : message, { role: "status", "data-warning": warns && "" }));
  if (barShowsSteps) section.append(list);
  bar.root.replaceChildren(section);
  list.scrollTop = list.scrollHeight;
  /** @type {HTMLElement | null} */ (bar.root.querySelector(`[value="${focused}"]`))?.focus();
  keepBarInView();
}

/** @type {Element | null} */
let dialogUnderBar = null;

/** A page may replace its whole document, open a dialog over the bar, or pin its own buttons where the bar is. */
function keepBarInView() {
  if (!bar || !barState) return;
  const { host } = bar;
  if (!host.isConnected) document.documentElement.append(host);
  const dialog = [...document.querySelectorAll(":modal")].at(-1) ?? null;
  if (dialog !== dialogUnderBar) host.togglePopover(false);
  dialogUnderBar = dialog;
  host.togglePopover(true);
  if (barWasMoved || is(host, ":hover")) return;
  const box = host.getBoundingClientRect();
  if (!coversAControl(box.top, box) || coversAControl(innerHeight - box.bottom, box)) return;
  host.toggleAttribute("data-top");
  drawBar();
}

/** Whether a bar at this height would hide a control that no scrolling can bring out. @param {number} top @param {DOMRect} box */
function coversAControl(top, { left, right, height }) {
  forget();
  const room = top > innerHeight / 2 ? document.documentElement.scrollHeight - scrollY - innerHeight : scrollY;
  const canScroll = room > height;
  for (let x = left; x < right; x += 30) {
    for (const y of [top + height / 4, top + (3 * height) / 4]) {
      const chain = chainOf(document.elementsFromPoint(x, y).find((el) => el !== bar?.host) ?? null);
      const isPinned = () => chain.some((el) => /fixed|sticky/.test(styleOf(el).position));
      if (chain.some(isControl) && (!canScroll || isPinned())) return true;
    }
  }
  return false;
}

/** @param {Element} el @param {MouseEvent} event */
function isUnder(el, { clientX: x, clientY: y }) {
  const box = el.getBoundingClientRect();
  return box.left <= x && x < box.right && box.top <= y && y < box.bottom;
}

/** A modal dialog takes every event that lands outside it, so the pointer is placed by its coordinates. @param {Event} event */
const isOnBar = (event) =>
  bar !== null && (event.target === bar.host || (event instanceof MouseEvent && isUnder(bar.host, event)));

/** @param {MouseEvent} event */
function pressInBar(event) {
  if (!bar) return;
  const buttons = [...bar.root.querySelectorAll("button")];
  const pressed = buttons.find((el) => (event.detail ? isUnder(el, event) : el === bar?.root.activeElement));
  if (!pressed || pressed.disabled) return;
  if (pressed.value === "steps") barShowsSteps = !barShowsSteps;
  else if (pressed.value === "move") {
    barWasMoved = true;
    bar.host.toggleAttribute("data-top");
  } else {
    reportTyped();
    report("bar", { pressed: pressed.value });
  }
  drawBar();
}

/** @param {MouseEvent} event */
function readValueAt(event) {
  const el = subjectOf(event);
  if (isPassword(el)) return;
  const value = isBox(el) ? contentOf(el) : tidy(String(getSelection() ?? "")) || textOf(el);
  report("bar", { pressed: "read", value, target: refOf(el), screen: snapshot(el) });
}

/** @param {Event} event */
function onEventNearBar(event) {
  if (!barState || !event.isTrusted) return;
  const isPicking = barState.mode === "picking" && event instanceof MouseEvent && event.type !== "wheel";
  const onBar = isOnBar(event);
  if (!onBar && !isPicking) return;
  event.stopImmediatePropagation();
  const selectsValue = [...(bar?.root.querySelectorAll("span") ?? [])].some(
    (el) => event instanceof MouseEvent && isUnder(el, event),
  );
  // The focus stays in the app's box, since leaving a box may be what saves it.
  if (event.type === "click" || (event.type === "mousedown" && onBar && !selectsValue)) event.preventDefault();
  if (event.type !== "click" || !(event instanceof MouseEvent)) return;
  if (onBar) pressInBar(event);
  else readValueAt(event);
}

/** Which press saves is known only afterwards, so every button brings the warning forward. @param {Event} event */
function warnNearAPress(event) {
  if (!barState?.warning || isOnBar(event)) return;
  const isNear = roleOf(subjectOf(event)) === "button";
  if (isNear === isNearAPress) return;
  isNearAPress = isNear;
  drawBar();
}

function listenNearBar() {
  const ofPointer = ["down", "up", "move", "over"].flatMap((end) => [`pointer${end}`, `mouse${end}`]);
  const others = ["click", "dblclick", "contextmenu", "wheel", "keydown", "keyup", "keypress", "focusin", "focusout"];
  for (const type of [...ofPointer, ...others]) addEventListener(type, onEventNearBar, true);
  for (const type of ["pointerover", "focusin"]) addEventListener(type, warnNearAPress, true);
}

listenNearBar();
new MutationObserver(listenNearBar).observe(document, { childList: true }); // `document.open()` removes every listener
Object.defineProperty(window, "__surefootBar", {
  value: (/** @type {BarState | null} */ state) => {
    if (!state) bar?.host.remove();
    // Typing that goes on after Undo or Pause is a step of its own.
    if (barState && state && (state.mode !== barState.mode || state.steps.length < barState.steps.length))
      typing = null;
    barState = state;
    drawBar();
  },
});
addEventListener("DOMContentLoaded", () => report("bar", { pressed: "nothing" }));
