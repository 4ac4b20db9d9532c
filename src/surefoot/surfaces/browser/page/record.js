// Reports what the person does, each action with the screen as it was just before.

/** The box being typed in. @type {{el: Element, before: string, sent: string, wiped: boolean} | null} */
let typing = null;
let handlingRealEvent = false;
let lastKey = "";

/** @param {string} event @param {object} details */
function report(event, details) {
  __surefootReport(serialise({ event, at: Date.now(), ...details })).catch(() => {});
}

/** @param {Element | null} acted */
function snapshot(acted) {
  if (acted) touch(acted);
  return collect({ wanted: INPUT_VALUES, records: acted !== null }, { acted });
}

/** @param {string} event @param {Element} el @param {object} details */
function reportAction(event, el, details = {}) {
  reportTyped();
  typing = null;
  report(event, { target: refOf(el), screen: snapshot(el), ...details });
}

function reportTyped() {
  forget();
  if (!typing || contentOf(typing.el) === typing.sent) return;
  const { el, before, wiped } = typing;
  typing.sent = contentOf(el);
  report("typed", { target: refOf(el), value: typing.sent, before: wiped ? "" : before, password: isPassword(el) });
}

/** @param {Element} el @param {string} before */
function beginTyping(el, before) {
  if (typing?.el === el) return;
  reportAction("type", el);
  typing = { el, before, sent: before, wiped: false };
}

/** The control that an event is meant for, or else the element that it hit. @param {Event} event */
function subjectOf(event) {
  forget();
  const chain = chainOf(event.composedPath().find((node) => node instanceof Element) ?? null);
  const found = chain.find((el) => isControl(el) || (el instanceof HTMLLabelElement && el.control));
  const line = chain.find((el) => !isInline(el) || partsAt(el).length);
  return (found instanceof HTMLLabelElement && !isControl(found) ? found.control : found) ?? line ?? document.body;
}

/** The suggestion that Enter or Tab would take. @param {Element} box */
function activeOption(box) {
  const options = controlsIn(document.body).filter((el) => roleOf(el) === "option");
  const active = attr(box, "aria-activedescendant");
  const lit = (/** @type {Element} */ el) => /highlight|active|focus/i.test(attr(el, "class"));
  const owns = box.matches("[role=combobox],[role=searchbox],[aria-autocomplete],[aria-controls]");
  return (
    options.find((el) => active && el.id === active) ??
    (owns ? (options.find(lit) ?? options.find(checkedOf)) : undefined)
  );
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const el = subjectOf(event);
  const { key } = event;
  lastKey = key;
  const held = [event.ctrlKey && "Control", event.altKey && "Alt", event.metaKey && "Meta"].filter(Boolean);
  const shortcut = held.length === 1 && !event.altKey && /^([^acvxzy\W]|Enter)$/i.test(key);
  const editing = roleOf(el) === "textbox";
  if (event.isComposing || event.repeat) return;
  const option = key === "Enter" && isBox(el) ? activeOption(el) : undefined;
  if (option) reportAction("click", option);
  else if (shortcut || key === "Escape") reportAction("press", el, { value: [...held, key].join("+") });
  else if (editing && key === "Enter" && el.localName === "input") reportAction("press", el, { value: key });
  else if (editing && key !== "Tab") beginTyping(el, contentOf(el));
  else if (
    !isBox(el) &&
    isControl(el) &&
    (key === " " || (key === "Enter" && !el.matches("[type=checkbox],[type=radio]")))
  ) {
    reportAction("click", el);
  } else if (key === "Enter" && roleOf(el) !== "select" && !editing) reportAction("press", el, { value: key });
}

/** @param {Event} event */
function onInput(event) {
  const el = subjectOf(event);
  // Tools that drive a browser send untrusted events too. Those that the app sends in answer to a real one do not count.
  if ((!event.isTrusted && handlingRealEvent && typing?.el !== el) || !isControl(el)) return;
  if (el instanceof HTMLSelectElement) reportAction("select", el, { value: contentOf(el) });
  else if (roleOf(el) === "textbox") {
    beginTyping(el, "");
    if (typing && !contentOf(el).includes(typing.before)) typing.wiped = true;
    reportTyped();
  }
}

/** @param {InputEvent} event */
function onBeforeInput(event) {
  const el = /** @type {HTMLInputElement} */ (subjectOf(event));
  if (roleOf(el) !== "textbox") return;
  beginTyping(el, contentOf(el));
  const selected = el.isContentEditable ? !getSelection()?.isCollapsed : el.selectionStart !== el.selectionEnd;
  if (typing && typing.sent === typing.before && (selected || el.selectionStart === null)) typing.wiped = true;
}

/** @param {string} type @param {(event: any) => void} listener */
function listen(type, listener) {
  /** @param {Event} event */
  const checked = (event) => {
    if (event.isTrusted) {
      handlingRealEvent = true;
      queueTask(() => {
        handlingRealEvent = false;
      });
    }
    if (event.isTrusted || type === "input") listener(event);
  };
  addEventListener(type, checked, true);
}

/** Unlike a timer, this runs before the next input. @param {() => void} task */
const queueTask = (task) => scheduler.postTask(task, { priority: "user-blocking" });

listen("pointerdown", (event) => event.button === 0 && reportAction("click", subjectOf(event)));
listen("dblclick", () => report("double_click", {}));
listen("click", (event) => !event.detail && lastKey.startsWith("Arrow") && reportAction("click", subjectOf(event)));
listen("keydown", onKey);
listen("keyup", () => /^(.|Backspace|Delete|Unidentified)$/u.test(lastKey) && reportTyped());
listen("beforeinput", onBeforeInput);
listen("input", onInput);

const ask = window.confirm.bind(window);
window.confirm = (question) => {
  const agreed = ask(question);
  report(agreed ? "confirmed" : "declined", { value: String(question ?? "") });
  return agreed;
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
new MutationObserver(reportScreenSoon).observe(document, {
  subtree: true,
  childList: true,
  attributes: true,
  characterData: true,
});
reportScreenSoon();
Object.defineProperty(window, "__surefoot", { value: { look: () => serialise(snapshot(null)) } });
