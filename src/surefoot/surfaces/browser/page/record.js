// Reports what the person does, each action with the screen as it was just before.

/**
 * The box being typed in. It is `wiped` once any of its earlier text has gone, and `emptied` once all of it has.
 * @type {{el: Element, before: string, sent: string, wiped: boolean, emptied: boolean, byKeys: boolean} | null}
 */
let typing = null;
/** Those that the page may still be handling. One may lead to another. @type {Event[]} */
let realEvents = [];
let adjusting = false;
let lastKey = "";
/** @type {Element | null} */
let actedOn = null;
/** @type {Event | null} */
let lastKeyEvent = null;
let pointer = "";
/** @type {EventTarget | null} */
let underPointer = null;
/** @type {[string, (event: Event) => void][]} */
const listeners = [];

/** Taken before the page's scripts run, since a date library may make it return something else. */
const now = Date.now;

/** @param {string} event @param {object} details */
function report(event, details) {
  withPlainJson(() => __surefootReport(serialise({ event, at: now(), ...details }))).catch(() => {});
}

/** @param {Element | null} acted */
function snapshot(acted) {
  if (acted) touch(acted);
  const screen = collect({ wanted: INPUT_VALUES, records: true }, { acted });
  noteArrivals();
  return screen;
}

/** @param {string} event @param {Element} el @param {object} details */
function reportAction(event, el, details = {}) {
  reportTyped();
  typing = null;
  noteArrivals();
  for (const cause of event === "click" ? hoversFor(el) : [])
    report("hover", { target: refOf(cause), screen: snapshot(cause) });
  const where = { width: window === window.top ? innerWidth : 0, box: el.getBoundingClientRect() };
  report(event, { target: refOf(el), screen: snapshot(el), waiting: waitingCalls(), ...where, ...details });
  pointedAt = null;
  if (event === "click") forgetReveals();
  actedOn = el;
  adjusting = event === "adjust";
  if (!adjusting) marksBeforeArrows = null;
}

/**
 * Keys or the wheel may set a control in ways that no event tells of. The compiler compares the screens around them.
 * @param {Element} el
 */
function reportAdjusting(el) {
  const firesInput = el instanceof HTMLSelectElement || isTypedIn(el);
  if (!firesInput && el !== document.body && !(adjusting && el === actedOn)) reportAction("adjust", el);
}

/** @param {Element} el */
const isTypedIn = (el) => roleOf(el) === "textbox" && !isSlider(el);

function reportTyped() {
  forget();
  if (!typing || contentOf(typing.el) === typing.sent) return;
  const { el, before, wiped } = typing;
  if (isPassword(el) && !contentOf(el)) return; // an app may empty the box once it has taken the password
  typing.sent = contentOf(el);
  typing.byKeys ||= Boolean(lastKeyEvent?.defaultPrevented) && lastKey.length === 1; // a mask took the key
  typing.emptied ||= typing.sent.length < 2;
  const details = {
    before: wiped ? "" : before,
    edits: !typing.emptied,
    password: isPassword(el),
    by_keys: typing.byKeys,
  };
  report("typed", { target: refOf(el), value: typing.sent, ...details });
}

/** @param {Element} el @param {string} before */
function beginTyping(el, before) {
  if (typing?.el === el) return;
  reportAction("type", el);
  typing = { el, before, sent: before, wiped: false, emptied: !before, byKeys: false };
}

/** The control that an event is meant for, or else the element that it hit. @param {Event} event */
function subjectOf(event) {
  forget();
  const chain = chainOf(event.composedPath().find((node) => node instanceof Element) ?? null);
  const found = chain.find((el) => isControl(el) || (el instanceof HTMLLabelElement && el.control));
  const line = chain.find((el) => !isInline(el) || partsAt(el).length || isBareIcon(el));
  return (found instanceof HTMLLabelElement && !isControl(found) ? found.control : found) ?? line ?? document.body;
}

/** The suggestion that Enter or Tab would take. @param {Element} box */
function activeOption(box) {
  const options = controlsIn(document.body).filter((el) => roleOf(el) === "option");
  const active = attr(box, "aria-activedescendant");
  const lit = (/** @type {Element} */ el) => /highlight|active|focus/i.test(attr(el, "class"));
  const owns = is(box, "[role=combobox],[role=searchbox],[aria-autocomplete],[aria-controls]");
  return (
    options.find((el) => active && el.id === active) ??
    (owns ? (options.find(lit) ?? options.find(checkedOf)) : undefined)
  );
}

/** A key that commands the app, as against one that edits text or moves about. @param {KeyboardEvent} event @param {boolean} inBox */
function shortcutOf(event, inBox) {
  const { key } = event;
  const held = [event.ctrlKey && "Control", event.altKey && "Alt", event.metaKey && "Meta"].filter(Boolean);
  const commands = held.length === 1 && (event.altKey ? /^\w$/ : /^([^acvxzy\W]|Enter)$/i).test(key);
  if (event.getModifierState("AltGraph")) return "";
  if (commands || /^(Escape|F([1-46-9]|10))$/.test(key))
    return [...held, ...(event.shiftKey ? ["Shift"] : []), key].join("+");
  return !inBox && !held.length && /^[!-~]$/.test(key) ? key : "";
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const el = subjectOf(event);
  lastKey = event.key;
  lastKeyEvent = event;
  if (event.isComposing || event.repeat || /^(Shift|Control|Alt|Meta)$/.test(event.key)) return;
  if (isBox(el)) onKeyInBox(event, el);
  else onKeyElsewhere(event, el);
}

/** @param {KeyboardEvent} event @param {Element} box */
function onKeyInBox(event, box) {
  const { key } = event;
  const shortcut = shortcutOf(event, true);
  const option = key === "Enter" || key === "Tab" ? activeOption(box) : undefined;
  const isOneLine = box.localName === "input" || isSegmented(box) || roleOf(box) === "combobox";
  if (option && key === "Enter") reportAction("click", option);
  else if (shortcut || (key === "Enter" && isOneLine)) reportAction("press", box, { value: shortcut || key });
  else if (key === "Tab") {
    if (option || (marksBeforeArrows && box.localName === "input")) reportAction("press", box, { value: key });
  } else if (isTypedIn(box)) {
    beginTyping(box, contentOf(box));
    if (key === "Enter" && !event.shiftKey) reportIfEnterSends(box);
  } else reportAdjusting(box);
  if (/^Arrow(Up|Down)$/.test(key) && isTypedIn(box)) noteArrowKey();
}

/** In a box of several lines, Enter may begin a line or send the text. Only what follows shows which. @param {Element} box */
function reportIfEnterSends(box) {
  reportTyped();
  const [before, press] = [contentOf(box), { at: now(), target: refOf(box), screen: snapshot(box), value: "Enter" }];
  queueTask(() => {
    forget();
    const text = isShown(box) ? contentOf(box) : "";
    if (!before || (text && (text !== before || box.localName !== "textarea"))) return;
    typing = null;
    report("press", press);
  });
}

/** @param {KeyboardEvent} event @param {Element} el */
function onKeyElsewhere(event, el) {
  const { key } = event;
  const activates = key === " " || key === "Enter";
  const command = shortcutOf(event, false) || (/^( |Enter|Delete|Insert)$/.test(key) ? key.replace(" ", "Space") : "");
  if (/^(Arrow|Page|Home|End)/.test(key)) noteArrowKey();
  if (key === "ContextMenu" || command === "Shift+F10") return reportAction("right_click", el);
  if (!command) return key === "Tab" ? undefined : reportAdjusting(el);
  const isPlain = activates && !shortcutOf(event, false);
  const cell = declaredRole(el) || key === "Escape" ? null : currentCell();
  if (cell && isPlain && /^(option|menuitem)$/.test(declaredRole(cell.el))) reportAction("click", cell.el);
  else if (cell && isPlain && dayAt(cell.el)) reportAction("click", cell.el, { day: dayAt(cell.el) });
  else if (cell) reportAction("press_on", cell.el, { value: command, mark: cell.mark });
  else if (isPlain && (isControl(el) || isLoneText(el)) && !(key === "Enter" && is(el, "[type=checkbox],[type=radio]")))
    reportAction("click", el, { day: dayAt(el) });
  else reportAction("press", el, { value: command });
}

/** Plain text that can take the focus serves as a button. @param {Element} el */
const isLoneText = (el) => el.hasAttribute("tabindex") && hasWord(textOf(el)) && !textOf(el).includes("\n");

/** A grid may answer the first character by opening a box that holds it. @param {KeyboardEvent} event */
function onKeyUp(event) {
  const el = subjectOf(event);
  if (lastKey.length === 1 && isTypedIn(el) && contentOf(el) === lastKey) beginTyping(el, "");
  if (/^(.|Backspace|Delete|Unidentified)$/u.test(lastKey)) reportTyped();
}

/** @param {Event} event */
function onInput(event) {
  const el = subjectOf(event);
  const origin = event.composedPath()[0];
  if (origin instanceof HTMLInputElement && origin.files?.length) {
    // The box may be hidden behind the button that was clicked.
    return reportAction("upload", isShown(origin) ? origin : (actedOn ?? origin), { value: contentOf(origin) });
  }
  // Tools that drive a browser send untrusted events too. Those that the app sends in answer to a real one do not count.
  if ((!event.isTrusted && realEvents.some(isUnderWay) && typing?.el !== el) || !isControl(el)) return;
  if (el instanceof HTMLSelectElement) reportAction("select", el, { value: contentOf(el) });
  else if (isTypedIn(el)) {
    beginTyping(el, "");
    if (typing && !contentOf(el).includes(typing.before)) typing.wiped = true;
    if (typing && event instanceof InputEvent) typing.emptied ||= contentOf(el) === event.data;
    reportTyped();
  }
}

/** @param {InputEvent} event */
function onBeforeInput(event) {
  const el = /** @type {HTMLInputElement} */ (subjectOf(event));
  if (!isTypedIn(el)) return;
  beginTyping(el, contentOf(el));
  const selected = el.isContentEditable ? !getSelection()?.isCollapsed : el.selectionStart !== el.selectionEnd;
  if (typing && typing.sent === typing.before && (selected || el.selectionStart === null)) typing.wiped = true;
}

/** @param {Event} event */
const isUnderWay = (event) => event.eventPhase !== event.NONE;

/** @param {string} type @param {(event: any) => void} listener */
function listen(type, listener) {
  /** @param {Event} event */
  const checked = (event) => {
    if (event.isTrusted) realEvents = [...realEvents.filter(isUnderWay), event];
    if (event.isTrusted || type === "input") listener(event);
  };
  listeners.push([type, checked]);
  addEventListener(type, checked, true);
}

/** An editor may build its frame with `document.open()`, which removes every listener. */
function listenAgain() {
  for (const [type, listener] of listeners) addEventListener(type, listener, true);
}

/** Unlike a timer, this runs before the next input. @param {() => void} task */
const queueTask = (task) => scheduler.postTask(task, { priority: "user-blocking" });

/** @param {MouseEvent} event */
function reportDrop(event) {
  const drop = endHolding(event);
  if (drop) report("dragged", drop);
}

listen("pointerdown", (event) => {
  const el = subjectOf(event);
  lastKey = "";
  if (event.button === 2) reportAction("right_click", el);
  if (event.button !== 0) return;
  noteArrivals();
  reportAction("click", el, { day: dayAt(el), under_pointer: isShownByItsRow(el) });
  beginHolding(el, event);
});
listen("dragstart", keepHolding);
for (const type of ["pointerup", "drop", "dragend"]) listen(type, reportDrop);
listen("pointermove", (event) => {
  keepHolding(event);
  const moved = pointer !== `${event.screenX} ${event.screenY}`;
  pointer = `${event.screenX} ${event.screenY}`;
  const hit = event.composedPath()[0];
  if (moved && hit !== underPointer && !event.buttons) pointAt(subjectOf(event));
  underPointer = hit;
});
listen("dblclick", () => report("double_click", {}));
listen("wheel", (event) => isControl(subjectOf(event)) && reportAdjusting(subjectOf(event)));
listen("keydown", onKey);
listen("keyup", onKeyUp);
listen("beforeinput", onBeforeInput);
listen("input", onInput);
// These say nothing more of what the person does, but the app may set a control in answer to one.
for (const type of ["mousedown", "mouseup", "click", "keypress", "change", "focus", "blur", "focusin", "focusout"])
  listen(type, () => {});

const ask = window.confirm.bind(window);
window.confirm = (question) => {
  const agreed = ask(question);
  report(agreed ? "confirmed" : "declined", { value: String(question ?? "") });
  return agreed;
};

const askForText = window.prompt.bind(window);
window.prompt = (question, suggestion) => {
  const answer = askForText(question, suggestion);
  report(answer === null ? "declined" : "confirmed", { value: String(question ?? ""), answer });
  return answer;
};
const say = window.alert.bind(window);
window.alert = (message) => {
  const text = String(message ?? "");
  report("shown", { texts: [{ ref: "alert", role: "text", name: text, value: text, notice: true }] });
  say(message);
};

// Between actions the screen is reported as it changes, so a closed window still leaves its last message behind.
let screenDue = false;
let restUntil = 0;
function reportScreenSoon() {
  if (screenDue) return;
  const began = performance.now();
  screenDue = began < restUntil;
  if (screenDue) {
    setTimeout(
      () => {
        screenDue = false;
        reportScreenSoon();
      },
      restUntil - began + 1,
    );
    return;
  }
  report("screen", { screen: snapshot(null) });
  restUntil = performance.now() + 4 * (performance.now() - began);
}
const [changeWatcher, rewriteWatcher] = [new MutationObserver(reportScreenSoon), new MutationObserver(listenAgain)];

/** A frame keeps its window when its first blank document is replaced, and this script is not run again. @param {Event} event */
function watchFrameAgain({ target }) {
  const isFrame = target instanceof HTMLIFrameElement || target instanceof HTMLFrameElement;
  const inner = isFrame ? target.contentDocument?.defaultView : null;
  if (inner) Reflect.get(inner, "__surefootRecorder")?.watchDocument();
}

function watchDocument() {
  for (const type of ["load", "pointerover"]) document.addEventListener(type, watchFrameAgain, true);
  changeWatcher.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  rewriteWatcher.observe(document, { childList: true });
  listenAgain();
}

watchRequests();
watchDocument();
reportScreenSoon();
const look = () => serialise(snapshot(null));
Object.defineProperty(window, "__surefootRecorder", { value: { look, watchDocument } });
