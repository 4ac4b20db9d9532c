// Where things stand: under which titles, in which form, at which place.

const HEADING = "h1,h2,h3,h4,h5,h6,[role=heading]";
const DIALOG = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";

const headingAround = nearestThat((el) => is(el, HEADING));
const dialogAround = nearestThat((el) => is(el, DIALOG));

/** The heading, legend or opening label that comes before an element among its siblings. @param {Element} el @param {Element} parent */
function titleBefore(el, parent) {
  const nodes = nodesOf(parent);
  const before = nodes.slice(0, nodes.indexOf(el));
  const term = el.localName === "dd" && before.findLast((node) => node instanceof Element && node.localName === "dt");
  if (term instanceof Element) return textOf(term);
  const heading = before.findLast((node) => node instanceof Element && is(node, `${HEADING},legend,caption`));
  if (heading instanceof Element) return textOf(heading);
  if (el.localName === "dt" && !controlsIn(el).length) return ""; // the first term is no title of the others
  const first = before.find((node) => hasWord(node instanceof Text ? node.data : textOf(node)));
  if (first instanceof Text) return tidy(first.data);
  return first &&
    !isControl(first) &&
    sizeOf(first) <= 6 &&
    !controlsIn(first).some((inner) => hasWord(textOf(inner)) || inner.localName === "input")
    ? proseOf(first)
    : "";
}

/** @param {string} text @param {string[]} outer */
function withTitle(text, outer) {
  const title = text && asLabel(text);
  return title && title.length <= 80 ? [title, ...outer.filter((other) => other !== title)] : outer;
}

/** The titles of all that is inside an element. */
const sectionsWithin = cached(
  /** @param {Element} el @returns {string[]} */
  (el) => {
    const landmark = is(el, DIALOG) ? "dialog" : is(el, "nav,[role=navigation]") ? "navigation" : "";
    return withTitle(labelledBy(el) || attr(el, "aria-label"), withTitle(landmark, sectionsOf(el)));
  },
);

const sectionsOf = cached(
  /** @param {Element} el @returns {string[]} */
  (el) => {
    const parent = parentOf(el);
    return !parent || el === document.body ? [] : withTitle(titleBefore(el, parent), sectionsWithin(parent));
  },
);

const areaOf = cached(
  /** @param {Element} el @returns {Element} */
  (el) => {
    const parent = parentOf(el);
    return !parent ||
      is(el, `${DIALOG},form,fieldset,nav,header,footer,aside,main,section,[role=group],[role=radiogroup]`)
      ? el
      : areaOf(parent);
  },
);

/** Tells one text from another that merely mentions the same name. @param {Part} part */
function placeOf(part) {
  const dialog = dialogAround(part.el) ? "dialog " : "";
  const heading = headingAround(part.el);
  if (heading) {
    const level = `${dialog}heading ${attr(heading, "aria-level") || /\d/.exec(heading.localName)?.[0] || 2}`;
    return readPart(part) === proseOf(heading) ? level : `${level} > ${pathOf(part, heading)}`;
  }
  const [el, parent, above] = chainOf(part.el);
  const path = [above?.localName, parent && ordinal(parent, lookOf), ordinal(el), part.direct && "own text"];
  return dialog + (labelOfPart(part) || path.filter(Boolean).join(" > "));
}

const isMarkedAsNotice = cached(
  (/** @type {Element} */ el) =>
    is(el, "output,[role=status],[role=alert],[aria-live=polite],[aria-live=assertive]") ||
    NOTICE_CLASS.test(`${attr(el, "class")} ${attr(el, "id")}`),
);

/** @param {Element} el */
const isNotice = (el) => chainOf(el).slice(0, 4).some(isMarkedAsNotice);
