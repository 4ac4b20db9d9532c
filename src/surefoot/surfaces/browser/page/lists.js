// Long lists are thinned before anything looks at their rows. What is kept is a superset of what can match.

const LONG_LIST = 45; // a calendar has up to 42 days
const ENDS_KEPT = 3;
const NEAR_MISSES_KEPT = 12;
const MATCHES_KEPT = 400;
const LONGEST_ENTRY = 200; // of a menu

/** The words of each wanted text. @type {string[][]} */
let wanted = [];
/** The words of what a person is acting on. An item of a long menu that reads the same is kept. */
let actedWords = "";
/** Elements acted on, and everything around them. @type {WeakSet<Element>} */
const touched = new WeakSet();
/** Nothing that holds one of these is small, however few of its items are kept. @type {WeakSet<Element>} */
const thinnedLists = new WeakSet();
const thinning = { omitted: 0, truncated: false };

/** Coarser than the matcher's normaliser, so nothing that it would accept is lost. @param {string} text */
const fold = (text) =>
  (/[^\t-~]/.test(text) ? text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "") : text).toUpperCase();

/** @param {string} text @returns {string[]} */
const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** @param {string[]} texts @param {Element | null} acted */
function want(texts, acted) {
  wanted = texts.map(wordsOf);
  actedWords = wordsOf(acted?.textContent?.slice(0, LONGEST_ENTRY) ?? "").join();
  Object.assign(thinning, { omitted: 0, truncated: false });
}

/** @param {Element} el */
function touch(el) {
  for (const around of chainOf(el).flatMap(rowsBeside)) touched.add(around);
}

/** All text in a node, hidden or not, with what its boxes hold. @param {Node} node @param {string[]} pieces @returns {string} */
function deepText(node, pieces = []) {
  let text = "";
  if (node instanceof Text) text = node.data;
  else if (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) text = ` ${node.value} `;
  else if (node instanceof Element)
    text = flatNodes(node)
      .map((kid) => deepText(kid, pieces))
      .join("");
  pieces.push(text);
  return text;
}

/** Holds the wanted words as whole words. For keys like "1", which are part of most rows. @param {Element} el */
function holdsWholeWords(el) {
  /** @type {string[]} */
  const pieces = [];
  for (const half of rowsBeside(el)) deepText(half, pieces);
  const held = new Set(wordsOf(pieces.join(" ")));
  return wanted.some((words) => words.every((word) => held.has(word)));
}

/** @param {string} text */
const holdsAnyWord = (text) => wanted.some((words) => words.some((word) => text.includes(word)));

/** @param {string} text */
const isWantedWhole = (text) => wanted.some((words) => words.join() === wordsOf(text).join());

/** Not a long page, and not a long form, whose rows each have a label of their own. @param {Element[]} items */
function areRecords(items) {
  const [one, , other] = items.slice(items.length >> 1);
  /** @param {Element} el */
  const labels = (el) => [...el.querySelectorAll("label,th,dt")].map((label) => label.textContent).join();
  const hasBoxes = one.querySelector(TEXT_BOX);
  if (isInline(one) || items.filter((item) => item.localName === one.localName).length < items.length * 0.8)
    return false;
  if (is(one, "input,select,textarea,label")) return false;
  if (isRow(one) && tableAround(one)?.tHead) return true;
  return !hasOwnBoxes(items.slice(items.length >> 1).slice(0, 12)) && (!hasBoxes || labels(one) === labels(other));
}

/** Records repeat the names of their boxes, but for a number. The lines of a form do not. @param {Element[]} items */
function hasOwnBoxes(items) {
  const names = items.flatMap((item) => item.querySelector(TEXT_BOX)?.getAttribute("name")?.replace(/\d+/g, "") || []);
  return names.length > 2 && new Set(names).size === names.length;
}

const TEXT_BOX = "input:not([type=checkbox],[type=radio],[type=hidden]),select,textarea";

/** A page's content may stand among dozens of closed dialogs. @param {Element} item */
const isAPartOfThePage = (item) => item.localName === "div" && item.getElementsByTagName("*").length > LARGEST_CARD;

/** @param {Element} list @param {Node[]} nodes */
function thinned(list, nodes) {
  if (nodes.length <= LONG_LIST) return nodes;
  const items = nodes.filter((node) => node instanceof Element);
  if (items.length <= LONG_LIST || !(piecesIn(list).size || areRecords(items))) return nodes;
  const sample = items[items.length >> 1];
  const deep =
    list.querySelector("textarea,input:not([type=checkbox],[type=radio],[type=hidden],[type=submit])") ||
    [sample, ...sample.querySelectorAll("*")].some((el) => el.shadowRoot);

  const isSplit = listsBeside(list).length > 1 || piecesIn(list).size > 0;
  /** @param {Element} item */
  const textOfItem = (item) => {
    if (isSplit)
      return rowsBeside(item)
        .map((half) => deepText(half))
        .join(" ");
    return deep ? deepText(item) : (item.textContent ?? "");
  };

  const kept = new Set([...items.slice(0, ENDS_KEPT), ...items.slice(-ENDS_KEPT), ...(titledLines(list)[0] ?? [])]);
  const isOfAnotherKind = (/** @type {Element} */ item) => item.localName !== sample.localName && !piecesWith(item);
  let matches = [];
  let nearMisses = 0;
  for (const item of items) {
    const text = fold(textOfItem(item));
    if (wanted.some((words) => words.every((word) => text.includes(word)))) matches.push(item);
    else if (touched.has(item) || isOfAnotherKind(item) || isAPartOfThePage(item)) kept.add(item);
    else if (actedWords && text.length < LONGEST_ENTRY && wordsOf(text).join() === actedWords) kept.add(item);
    else if (nearMisses < NEAR_MISSES_KEPT && holdsAnyWord(text) && ++nearMisses) kept.add(item);
  }
  if (matches.length > LONG_LIST) matches = matches.filter((item) => touched.has(item) || holdsWholeWords(item));
  thinning.truncated ||= matches.length > MATCHES_KEPT;
  for (const [index, item] of numbered(matches)) if (index < MATCHES_KEPT || touched.has(item)) kept.add(item);
  // A record's details may unfold in the item after it.
  const isKept = (/** @type {Element} */ item) => piecesWith(item)?.some((piece) => kept.has(piece)) ?? kept.has(item);
  const shown = items.filter((item, index) => isKept(item) || touched.has(items[index - 1]));
  const beginsARecord = (/** @type {Element} */ item) => (piecesWith(item)?.[0] ?? item) === item;
  thinnedLists.add(list);
  thinning.omitted += items.filter(beginsARecord).length - shown.filter(beginsARecord).length;
  return shown;
}
