// Drop-downs that are made of plain elements. One is known by the label before it, and its items by their appearing.

/** The labels whose drop-downs are reported. Any text may be one, so only those that a step is about are. @type {Set<string>} */
const dropDownLabels = new Set();
/** The texts that the page showed before a drop-down was opened, while one is open. @type {Set<Text> | null} */
let textsWhileClosed = null;
let openedAt = 0;
const LONGEST_OPENING = 1000; // a list that has not come by then has missed its click

/** @param {Element | Text} node */
const labelOfNode = (node) => asLabel(node instanceof Text ? tidy(node.data) : textOf(node));

/** Something that a person acts on may be part of a drop-down. @param {Element} el */
function noteLabelsAround(el) {
  for (const around of isBox(el) ? [] : chainOf(el).slice(0, 4)) {
    const before = neighbourOf(around, -1);
    if (before) dropDownLabels.add(asLabel(before.text).toLowerCase());
  }
}

/** Each element that directly follows one of the labels. @param {Element} parent @returns {{name: string, face: Element}[]} */
function labelledIn(parent) {
  let name = "";
  return nodesOf(parent).flatMap((node) => {
    if (node instanceof Element && isClipped(node)) return []; // a drawn drop-down may keep a real one, with its label
    const isFace = node instanceof Element && name && !isBox(node) && node.getBoundingClientRect().width > 20;
    // Before a table's cell stands another cell, with the record's data and no label.
    const found = isFace && !is(node, "tbody,[role=rowgroup]") && !columnOf(node) ? [{ name, face: node }] : [];
    const text = labelOfNode(node);
    if (isFace || hasWord(text)) name = dropDownLabels.has(text.toLowerCase()) && !isTitleOrControl(node) ? text : "";
    return node instanceof Element ? [...found, ...labelledIn(node)] : found;
  });
}

/** @param {Element | Text} node */
const isTitleOrControl = (node) =>
  node instanceof Element && (isControl(node) || Boolean(parentOf(node) && isHeaderRow(parentOf(node) ?? node)));

/** What a drop-down shows as chosen, without its arrow. @param {Element} face */
function choiceShownIn(face) {
  const [first] = textsIn(face);
  return first ? ownText(parentOf(first) ?? face).replace(/\s*[▾▼▿▽⌄˅∨⏷▴▲]$/u, "") : "";
}

/** What the app may send for an item. @param {Element} el */
function codeOf(el) {
  const item = chainOf(el).find((around) => textOf(around) === textOf(el) && is(around, "[data-value],[value]"));
  return item ? attr(item, "value") || attr(item, "data-value") : "";
}

/** @returns {{el: Element, described: object}[]} */
function describeDropDowns() {
  const arrived = textsWhileClosed ? textsIn(document.body).filter((text) => !textsWhileClosed?.has(text)) : [];
  const closed = !textsWhileClosed || (!arrived.length && performance.now() - openedAt > LONGEST_OPENING);
  const faces = (dropDownLabels.size ? labelledIn(document.body) : []).map(({ name, face }) => {
    const holder = textsIn(face).length ? parentOf(textsIn(face)[0]) : (controlsIn(face)[0] ?? face);
    const el = chainOf(holder).find((around) => contains(face, around) && isControl(around)) ?? holder ?? face;
    const ref = note(el, `f${refOf(face).split(":")[1]}`, () => `${name}\0${choiceShownIn(face)}`);
    // An open list may make the rest of the page inert.
    const state = { value: choiceShownIn(face), enabled: !closed || isEnabled(el), closed };
    return { el, described: { ref, role: "dropdown", name, does: refOf(el), area: refOf(face), ...state } };
  });
  const items = [...new Set(arrived.map((text) => parentOf(text) ?? document.body))]
    .filter((el) => !faces.some((face) => contains(face.el, el) && textOf(face.el) === textOf(el)))
    .filter((el) => !chainOf(el).some((around) => declaredRole(around) === "option"))
    .map((el) => {
      const ref = note(el, "i", () => ownText(el));
      return { el, described: { ref, role: "option", name: ownText(el), code: codeOf(el), enabled: isEnabled(el) } };
    });
  return [...faces, ...items];
}

/** Called with the ref of each thing that is about to be acted on. @param {string} ref */
function noteOpening(ref) {
  openedAt = performance.now();
  textsWhileClosed = /f\d+$/.test(ref.split(":")[1] ?? "") ? new Set(textsIn(document.body)) : null;
}
