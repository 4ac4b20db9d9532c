// The page as a person sees it: through shadow roots, without what is hidden.
// The files in this folder are joined into one function scope; see script.py for the order.

// Prototype and libraries like it give arrays another `reduce` and `entries`, so no file here calls those.

// A custom element's own property, or a form's field, may have one of these names and hide the browser's.
const { matches: browsersMatches, closest: browsersClosest } = Element.prototype;
const { contains: browsersContains } = Node.prototype;
const [firstChildOf, nextSiblingOf] = ["firstElementChild", "nextElementSibling"].map(
  (name) => /** @type {() => Element | null} */ (Object.getOwnPropertyDescriptor(Element.prototype, name)?.get),
);

/** @param {Element | null | undefined} el @param {string} selector */
const is = (el, selector) => Boolean(el && browsersMatches.call(el, selector));

/** @param {Element} el @param {string} selector @returns {Element | null} */
const closest = (el, selector) => browsersClosest.call(el, selector);

/** @param {Element} el */
const tableAround = (el) => /** @type {HTMLTableElement | null} */ (closest(el, "table"));

/** @param {Node | null | undefined} outer @param {Node | null} inner */
const contains = (outer, inner) => Boolean(outer && browsersContains.call(outer, inner));

/** @param {Element} el */
function childrenOf(el) {
  const children = [];
  for (let kid = firstChildOf.call(el); kid; kid = nextSiblingOf.call(kid)) children.push(kid);
  return children;
}

/** @param {number[]} numbers */
function sum(numbers) {
  let total = 0;
  for (const number of numbers) total += number;
  return total;
}

/** @template T @param {T[]} items @returns {[number, T][]} */
const numbered = (items) => items.map((item, index) => [index, item]);

/**
 * Such libraries also add a `toJSON` that turns arrays into texts, here and inside Playwright's bindings.
 * @template T @param {() => T} work @returns {T}
 */
function withPlainJson(work) {
  const added = [Array.prototype, Object.prototype].map((kind) => {
    const descriptor = Object.getOwnPropertyDescriptor(kind, "toJSON");
    if (descriptor) Reflect.deleteProperty(kind, "toJSON");
    return { kind, descriptor };
  });
  try {
    return work();
  } finally {
    for (const { kind, descriptor } of added) if (descriptor) Object.defineProperty(kind, "toJSON", descriptor);
  }
}

/** @type {Map<Node, unknown>[]} */
const memories = [];

/**
 * Remembers answers until `forget`, which is called before each look at the page.
 * @template {Node} N
 * @template T
 * @param {(node: N) => T} work
 * @returns {(node: N) => T}
 */
function cached(work) {
  /** @type {Map<Node, T>} */
  const answers = new Map();
  memories.push(answers);
  return (node) => {
    let answer = answers.get(node);
    if (answer === undefined) {
      answer = work(node);
      answers.set(node, answer);
    }
    return answer;
  };
}

function forget() {
  for (const answers of memories) if (answers.size) answers.clear();
}

const documentId = Math.random().toString(36).slice(2, 8);
/** @type {WeakMap<Element, string>} */
const refs = new WeakMap();
let refCount = 0;

/** @param {Element} el */
function refOf(el) {
  if (!refs.has(el)) refs.set(el, `${documentId}:${++refCount}`);
  return /** @type {string} */ (refs.get(el));
}

/** @param {Element} el @param {string} name */
const attr = (el, name) => el.getAttribute(name) ?? "";

/** @param {Node & {assignedSlot?: Element | null}} node @returns {Element | null} */
const parentOf = (node) =>
  node.assignedSlot ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);

/** The element and those around it, innermost first. @param {Element | null} el */
function chainOf(el) {
  const chain = [];
  for (const root = document.documentElement; el && el !== root; el = parentOf(el)) chain.push(el);
  return chain;
}

/** The same as `chainOf(el).find(fits)`, but each element is asked only once in a look. @param {(el: Element) => boolean} fits */
function nearestThat(fits) {
  const around = cached(
    /** @param {Element} el @returns {Element | null} */
    (el) => {
      if (el === document.documentElement) return null;
      const parent = parentOf(el);
      return fits(el) ? el : parent && around(parent);
    },
  );
  return around;
}

/** @param {Element} el @returns {Node[]} */
function flatNodes(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : [...(el.shadowRoot ?? el).childNodes];
}

const styleOf = cached((/** @type {Element} */ el) => getComputedStyle(el));
const displayOf = cached((/** @type {Element} */ el) => styleOf(el).display);

const isShown = cached(
  /** @param {Element} el @returns {boolean} */
  (el) => {
    if (el.checkVisibility({ visibilityProperty: true })) return true;
    if (displayOf(el) === "contents") return isShown(parentOf(el) ?? document.documentElement);
    if (!(el instanceof HTMLInputElement) || !/checkbox|radio|file/.test(el.type)) return false;
    return [...(el.labels ?? [])].some(isShown) || drawingsOf(el).length > 0;
  },
);

const LARGEST_SWITCH = { width: 130, height: 48 }; // in pixels

/** The picture of a switch, which stands in or beside its own hidden checkbox and takes the clicks. @param {Element} el */
function drawingsOf(el) {
  if (!is(el, "input:is([type=checkbox],[type=radio])")) return [];
  return [el.nextElementSibling, el.parentElement]
    .filter((near) => near !== null)
    .filter((near) => {
      if (is(near, `${MARKED_CONTROL},td`) || [...near.querySelectorAll(MARKED_CONTROL)].some((kid) => kid !== el))
        return false;
      const { width, height } = near.getBoundingClientRect();
      const isSmall = width > 0 && width <= LARGEST_SWITCH.width && height <= LARGEST_SWITCH.height;
      return isSmall && [near, ...childrenOf(near)].some((part) => part !== el && styleOf(part).cursor === "pointer");
    })
    .slice(0, 1);
}

const MARKED_CONTROL = "a[href],button,select,textarea,input:not([type=hidden]),[role=checkbox],[role=switch]";

/** There for screen readers only, or the native half of a custom widget. */
const isClipped = cached((/** @type {Element} */ el) => {
  if (!/^(absolute|fixed)$/.test(styleOf(el).position)) return false;
  const box = el.getBoundingClientRect();
  const isSliver = el.localName === "select" && box.width <= 2 && styleOf(el).opacity === "0";
  return isSliver || (box.width <= 1 && box.height <= 1 && styleOf(el).overflow !== "visible") || box.right < -2000;
});

/** A closed menu may be kept far off the screen. @param {Element} el */
const isPutAway = (el) =>
  isClipped(el) && el.getBoundingClientRect().right < -2000 && Boolean(el.querySelector("a[href],[role=menuitem]"));

const CODE_EDITOR = ".CodeMirror,.ace_editor,.monaco-editor";

/**
 * CodeMirror 5, Ace and Monaco take the keys in a hidden box, and draw only the lines in view.
 * Only they know their text.
 * @param {any} el
 * @returns {{getValue(): string, focus(): void, execCommand(name: string): void, getTextArea?(): Element} | undefined}
 */
function codeEditorAt(el) {
  if (!is(el, CODE_EDITOR)) return undefined;
  return el.CodeMirror ?? el.env?.editor ?? monacoAt(el);
}

/** Its text is found only where the page has Monaco as a global. @param {Element} el */
function monacoAt(el) {
  const { editor, Uri } = /** @type {any} */ (window).monaco ?? {};
  return (editor && attr(el, "data-uri") && editor.getModel(Uri.parse(attr(el, "data-uri")))) || undefined;
}

/** The text nodes and elements directly inside, less the records of a long list that cannot matter. */
const nodesOf = cached(
  /** @param {Element} el @returns {(Element | Text)[]} */
  (el) => {
    if (/^(svg|select|textarea|iframe|object|canvas)$/.test(el.localName) || codeEditorAt(el)) return [];
    if (attr(el, "role") === "listbox" && !el.clientHeight && styleOf(el).overflow === "hidden") return []; // a stand-in
    const folded = el instanceof HTMLDetailsElement && !el.open;
    return /** @type {(Element | Text)[]} */ (
      thinned(el, flatNodes(el)).filter((node) =>
        node instanceof Element ? isShown(node) && !isPutAway(node) : node instanceof Text && !folded,
      )
    );
  },
);

const kidsOf = cached((/** @type {Element} */ el) => nodesOf(el).filter((node) => node instanceof Element));

const sizeOf = cached(
  /** @param {Element} el @returns {number} */
  (el) => 1 + sum(kidsOf(el).map(sizeOf)) + (thinnedLists.has(el) ? 1000 : 0),
);

/** @param {Element} el */
const isInline = (el) => (displayOf(el) === "inline" || displayOf(el) === "contents") && el.localName !== "br";

/** Marks that draw nothing, as in `text/normal.py`. */
const UNSEEN = /[\u00ad\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]/g;

/** @param {string} text */
function tidy(text) {
  if (!/[^ -~]| {2}/.test(text)) return text.trim(); // most texts need no more
  return text
    .replace(UNSEEN, "")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();
}

/** Whether a style sheet draws a mark there, such as the slash in a trail of pages. @param {Element} el @param {string} side */
const hasMark = (el, side) => /^"(?!"$)/.test(getComputedStyle(el, side).content);

/** Two words with only such a mark between them are not one word. @param {Element} el @param {string} text */
function spaced(el, text) {
  const next = el.nextSibling;
  if (!next || !/^[\p{L}\p{N}]{2}$/u.test(text.slice(-1) + next.textContent?.slice(0, 1))) return text;
  return isSetApart(el, next) ? `${text} ` : text;
}

/** @param {Node} one @param {Node} next */
const isSetApart = (one, next) =>
  (one instanceof Element && hasMark(one, "::after")) || (next instanceof Element && hasMark(next, "::before"));

/**
 * @param {(kid: Element) => boolean} skip
 * @returns {(el: Element) => string} the visible text as written in the source, with a line break between boxes
 */
function textReader(skip) {
  const raw = cached(
    /** @param {Element} el @returns {string} */
    (el) => {
      let text = "";
      for (const node of nodesOf(el)) {
        if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
        else if (isClipped(node) || skip(node)) continue;
        else text += isInline(node) ? spaced(node, raw(node)) : `\n${raw(node)}\n`;
      }
      return text;
    },
  );
  return cached((el) => tidy(raw(el)));
}

const textOf = textReader(() => false);
/** Text without the buttons and boxes that stand in it. */
const proseOf = textReader((kid) => isBox(kid) || (roleOf(kid) === "button" && !isImprovised(kid)));

/** The text that stands directly in an element, outside its children. @param {Element} el */
const ownText = (el) =>
  tidy(
    nodesOf(el)
      .map((node) => (node instanceof Text ? node.data : " "))
      .join("")
      .replace(/\s+/g, " "),
  );

/** @param {string} text */
const hasWord = (text) => /[\p{L}\p{N}]/u.test(text);

/** @param {Element} el @returns {Element[]} */
const descendantsOf = (el) => kidsOf(el).flatMap((kid) => [kid, ...descendantsOf(kid)]);

/** The visible text nodes that have a word. */
const textsIn = cached(
  /** @param {Element} el @returns {Text[]} */
  (el) =>
    nodesOf(el).flatMap((node) => {
      if (node instanceof Text) return hasWord(node.data) ? [node] : [];
      return isClipped(node) ? [] : textsIn(node);
    }),
);

/** Equal for siblings made from one template. @param {Element} el */
const lookOf = (el) => `${el.localName}.${el.classList[0] ?? ""}`;

/** "div 2" for the second div. @param {Element} el @param {(el: Element) => string} kind */
function ordinal(el, kind = (other) => other.localName) {
  let count = 1;
  for (let other = el.previousElementSibling; other; other = other.previousElementSibling) {
    if (kind(other) === kind(el)) count++;
  }
  return `${el.localName} ${count}`;
}
