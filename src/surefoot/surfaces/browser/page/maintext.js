// The main text of a cell or a heading. Some records have a badge, a star or a fainter line beside it, and others not.

const LONGEST_BADGE = 30;
const SYMBOLS_AT_AN_END = /^(\p{So}\ufe0f? )+|( \p{So}\ufe0f?)+$/gu;

/** A short text on a colour of its own. A search's highlight is a part of the text around it. @param {Element} el */
function isBadge(el) {
  const { backgroundColor, paddingLeft, borderTopLeftRadius } = styleOf(el);
  if (backgroundColor === "rgba(0, 0, 0, 0)" || textOf(el).length > LONGEST_BADGE) return false;
  return [paddingLeft, borderTopLeftRadius].some((size) => Number.parseFloat(size) > 1) && !isHighlight(el);
}

const withoutBadges = textReader((kid) => isBox(kid) || isBadge(kid) || declaredRole(kid) === "button");

/** @param {Text} node */
function typeOf(node) {
  const { fontSize, fontWeight, color } = styleOf(/** @type {Element} */ (parentOf(node)));
  return [fontSize, fontWeight, color].join();
}

/** Later lines are left out only if they are set in another type than the first. @param {Element} el */
function mainTextOf(el) {
  const [first, ...rest] = withoutBadges(el).split("\n").filter(hasWord);
  const nodes = (/** @type {string} */ line) => textsIn(el).filter((node) => line.includes(tidy(node.data)));
  const types = new Set(rest.length ? nodes(first).map(typeOf) : []);
  const later = rest.flatMap(nodes);
  const isApart = later.length > 0 && later.every((node) => !types.has(typeOf(node)));
  return uncut([first ?? "", ...(isApart ? [] : rest)].join("\n").replace(SYMBOLS_AT_AN_END, ""), el);
}

/** An app that cuts a long text short may keep all of it in the tooltip. @param {string} text @param {Element} el */
function uncut(text, el) {
  const start = text.replace(/\s*(…|\.\.\.)$/, "");
  if (start === text || !hasWord(start)) return text;
  const titles = [el, ...descendantsOf(el)].map((holder) => tidy(tooltipOf(holder)));
  return titles.find((title) => title.startsWith(start) && title.length > start.length) ?? text;
}

/** None if that is all its text. @param {Element} el @returns {Part[]} */
function mainPartOf(el) {
  const main = mainTextOf(el);
  return main && main !== proseOf(el) ? [{ el, direct: false, main: true }] : [];
}

/** Of a list's many cells, only those that may hold a key are worth the work. @param {Element} el */
const mainPartOfCell = (el) => (holdsAnyWord(fold(proseOf(el))) ? mainPartOf(el) : []);
