// Things that may be records, and their fields.

const LARGEST_CARD = 150;

/**
 * A piece of text: all of `el`, only what stands directly in it, or only its main text.
 * @typedef {{el: Element, direct: boolean, main?: boolean}} Part
 */

/** @param {Element} el */
const isHighlight = (el) => el.localName === "mark" || HIGHLIGHT_CLASS.test(attr(el, "class")) || splitsAWord(el);

/** Whether it ends or begins in the middle of a word, as `1001` does in `<span>1001</span>7`. @param {Element} el */
function splitsAWord(el) {
  if (!displayOf(el).startsWith("inline")) return false;
  const [before, after] = [textBeside(el, "previousSibling"), textBeside(el, "nextSibling")];
  return Boolean((before && runsInto(before, el)) || (after && runsInto(el, after)));
}

/** Frameworks leave comments and empty texts between nodes. @param {Node} node @param {"previousSibling" | "nextSibling"} way */
function textBeside(node, way) {
  let beside = node[way];
  while (beside instanceof Comment || (beside instanceof Text && !beside.data)) beside = beside[way];
  return beside;
}

/** @param {Element} el */
function isFilledByItsText(el) {
  const text = document.createRange();
  text.selectNodeContents(el);
  return el.getBoundingClientRect().width - text.getBoundingClientRect().width < 3;
}

/** Whether the last letter of one node and the first of the next are drawn as one word. @param {Node} one @param {Node} next */
function runsInto(one, next) {
  const letters = (one.textContent ?? "").slice(-1) + (next.textContent ?? "").slice(0, 1);
  const touches = (/** @type {Node} */ node, /** @type {"Left" | "Right"} */ side) =>
    !(node instanceof Element) ||
    ((displayOf(node) === "inline" || (displayOf(node) === "inline-block" && isFilledByItsText(node))) &&
      [styleOf(node)[`margin${side}`], styleOf(node)[`padding${side}`]].every(
        (gap) => !(Number.parseFloat(gap) > 1.5),
      ));
  const isPlain = (/** @type {Node} */ node) => !(node instanceof Element) || !(isControl(node) || node.className);
  return (
    /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]{2}$/u.test(letters) &&
    (isPlain(one) || isPlain(next) || /^\d\d$/.test(letters)) &&
    touches(one, "Right") &&
    touches(next, "Left") &&
    !isSetApart(one, next)
  );
}

/** What a cell or a line says: its text, or else what its boxes hold, or else its buttons' text. @param {Element} el */
function readingOf(el) {
  const boxes = () => [el, ...controlsIn(el)].filter((box) => isBox(box) && !isPassword(box));
  return (isBox(el) ? "" : proseOf(el)) || tidy(boxes().map(contentOf).join("\n")) || textOf(el);
}

/** @param {Part} part */
const readPart = ({ el, direct, main }) => (main ? mainTextOf(el) : direct ? ownText(el) : readingOf(el));

/** The lines and the marked-up pieces of lines that this element itself stands for. @param {Element} el @returns {Part[]} */
function partsAt(el) {
  if (isBox(el)) return [{ el, direct: false }];
  const text = proseOf(el);
  if (!text || isClipped(el) || isHighlight(el) || (roleOf(el) === "button" && !isImprovised(el))) return [];
  const bare = ownText(el);
  const parent = parentOf(el);
  const kids = kidsOf(el).filter((kid) => roleOf(kid) !== "button" || isImprovised(kid));
  if (!bare && kids.some((kid) => proseOf(kid) && (!isInline(kid) || proseOf(kid).includes("\n")))) return [];
  const whole =
    isInline(el) && parent && proseOf(parent) === text && !text.includes("\n") ? [] : [{ el, direct: false }];
  const mixed = hasWord(bare) && bare !== text && !kidsOf(el).some(isHighlight);
  return mixed ? [...whole, { el, direct: true }] : whole;
}

const partsIn = cached(
  /** @param {Element} el @returns {Part[]} */
  (el) => [...partsAt(el), ...(isBox(el) || roleOf(el) === "button" ? [] : kidsOf(el).flatMap(partsIn))],
);

/** The label of a piece of text. @param {Part} part */
function labelOfPart({ el, direct }) {
  if (isBox(el)) return givenName(el);
  const first = nodesOf(el).find((node) => (node instanceof Text ? tidy(node.data) : textOf(node)));
  if (direct) return first instanceof Element && /:$/.test(textOf(first)) ? asLabel(textOf(first)) : "";
  const label = is(el, "label,dt,th") || /:$/.test(proseOf(el)) ? "" : attr(el, "data-label") || captionOf(el);
  // A label stands for the whole of what follows it, not for the first piece of that.
  const before = label && neighbourOf(el, -1);
  const holder = before && chainOf(el).find((around) => parentOf(around) === parentOf(before.node));
  return holder && proseOf(holder) !== proseOf(el) ? "" : label;
}

/** "div 1 > b 1", from just below `root` down to the part. @param {Part} part @param {Element} root */
function pathOf({ el, direct, main }, root) {
  if (main) return "main text";
  const chain = chainOf(el);
  const steps = chain.slice(0, chain.indexOf(root)).map((step) => ordinal(step));
  return [...steps.reverse(), ...(direct ? ["own text"] : [])].join(" > ") || "text";
}

/** The controls in an element, each as its place and its name. Records of one list have some in common. */
const controlMarks = cached(
  /** @param {Element} el @returns {{path: string, name: string, opens: boolean}[]} */
  (el) => {
    const opens = invitesClicks(el) || /^(link|option|radio|checkbox)$/.test(roleOf(el));
    const name = isControl(el) ? givenName(el) : "";
    const inner = kidsOf(el)
      .flatMap(controlMarks)
      .map((mark) => ({ ...mark, path: `${el.localName}>${mark.path}` }));
    return name || opens ? [{ path: el.localName, name, opens }, ...inner] : inner;
  },
);

const likenesses = cached((/** @type {Element} */ el) => {
  if (!controlMarks(el).length) return new Set();
  const shape = [...new Set(kidsOf(el).map((kid) => kid.localName))].join();
  const first = kidsOf(el)[0]?.localName;
  return new Set(
    controlMarks(el).flatMap(({ path, name, opens }) => [
      ...(name ? [`${first} ${path} ${name}`] : []),
      ...(opens && !isForm(el) ? [`${lookOf(el)} ${shape} ${path}`] : []),
    ]),
  );
});

/** For each likeness and each look, how many children of this element have it. Empty if only one may be a record. */
const census = cached((/** @type {Element} */ parent) => {
  /** @type {Map<string, number>} */
  const counts = new Map();
  const kids = kidsOf(parent).filter(mayBeRecord);
  for (const kid of kids.length > 1 ? kids : []) {
    for (const key of [lookOf(kid), ...likenesses(kid)]) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
});

const mayBeRecord = cached(
  (/** @type {Element} */ el) =>
    !is(el, "body,td,th,tbody,thead,table,label,button,input,select,textarea") &&
    sizeOf(el) <= LARGEST_CARD &&
    (!isInline(el) || textOf(el).includes("\n")) &&
    Boolean(readingOf(el)),
);

/** @typedef {{el: Element, kind: "row" | "card" | "block" | "lone"}} Candidate */

/** The possible records around an element, itself included, innermost first. */
const candidatesOf = cached(
  /** @param {Element} el @returns {Candidate[]} */
  (el) => {
    const parent = parentOf(el);
    if (!parent || el === document.body) return [];
    const outer = candidatesOf(parent);
    const leading = halvesOf(el).find(columnsOf) ?? rowUnder(el);
    if (leading) return leading === el ? [{ el, kind: "row" }, ...outer] : candidatesOf(leading);
    const above = el.previousElementSibling;
    if (isRow(el) && cellsOf(el).length === 1 && above && columnsOf(above) && (touched.has(above) || isForm(el))) {
      return candidatesOf(above); // details that unfold under their row
    }
    if (outer[0]?.kind === "row" || !mayBeRecord(el)) return outer;
    if (!census(parent).size) return [{ el, kind: "lone" }, ...outer];
    const repeated = (/** @type {string} */ key) => (census(parent).get(key) ?? 0) > 1;
    const kind = [...likenesses(el)].some(repeated) ? "card" : repeated(lookOf(el)) ? "block" : "lone";
    return [{ el, kind }, ...outer];
  },
);

/** @typedef {{part: Part, names: string[]}} NamedPart */

/** @param {Element} row @returns {NamedPart[]} */
function fieldsOfRow(row) {
  const columns = halvesOf(row).flatMap((half) => columnsOf(half) ?? []);
  return columns.flatMap(({ cell, title }, index) => {
    const name = title || `column ${index + 1}`;
    const pieces = [...mainPartOfCell(cell), ...partsIn(cell)].filter((part) => readPart(part) !== readingOf(cell));
    return [
      { part: { el: cell, direct: false }, names: [name] },
      ...pieces.map((part) => ({ part, names: [`${name} > ${pathOf(part, cell)}`] })),
    ];
  });
}

const BOLD = "b,strong";

/** Whether the cards of a list have their bold text in different places, as when some have a line more. */
const boldTextMoves = cached((/** @type {Element} */ list) => {
  const places = kidsOf(list).flatMap((card) => {
    const [el, ...others] = card.querySelectorAll(BOLD);
    return el && !others.length ? [pathOf({ el, direct: false }, card)] : [];
  });
  return new Set(places).size > 1;
});

/** Each piece of text is known by its label, by a class that only it has, and by its place. @param {Element} card @returns {NamedPart[]} */
function fieldsOfCard(card) {
  const fields = partsIn(card).map((part) => {
    const same = chainOf(part.el).slice(0, chainOf(part.el).indexOf(card));
    const only = kidsOf(part.el).filter((kid) => proseOf(kid) === proseOf(part.el));
    const classes = part.direct ? [] : [...same.slice(0, 1), ...only].flatMap((el) => [...el.classList]);
    const label = labelOfPart(part);
    const inside =
      label &&
      (isBox(part.el) || same.some((el) => el.previousSibling) || part.direct || part.el.hasAttribute("data-label"));
    const words = classes.filter((name) => /^[a-z]+([_-]+[a-z]+)*$/i.test(name)).map((name) => `.${name}`);
    const names = [...(inside ? [label] : []), ...words, pathOf(part, card)];
    if (names.length > 1 || part.direct || ![part.el, ...only].some((el) => is(el, BOLD))) return { part, names };
    // On another card, the line around the bold text may hold more.
    const isSteadier = !is(part.el, BOLD) || boldTextMoves(parentOf(card) ?? card);
    return { part, names: isSteadier ? ["bold text", ...names] : [...names, "bold text"] };
  });
  const all = fields.flatMap(({ names }) => names);
  return fields.flatMap(({ part, names: found }) => {
    const names = found.filter((name) => all.indexOf(name) === all.lastIndexOf(name));
    const [main] = part.direct ? [] : mainPartOfCell(part.el);
    return [{ part, names }, ...(main ? [{ part: main, names: names.map((name) => `${name} > main text`) }] : [])];
  });
}

const LARGEST_ICON = 48; // in pixels

/** A small picture that nothing marks as a control. Only a script may know that it can be clicked. @param {Element} el */
function isBareIcon(el) {
  if (isControl(el) || kidsOf(el).length || hasWord(textOf(el)) || is(el, "td,th,br,hr")) return false;
  const { width, height } = el.getBoundingClientRect();
  if (Math.min(width, height) < 6 || Math.max(width, height) > LARGEST_ICON) return false;
  const drawn = [styleOf(el), getComputedStyle(el, "::before")].flatMap((style) => [
    style.content,
    style.backgroundImage,
    style.maskImage,
  ]);
  return is(el, "svg,img") || Boolean(textOf(el)) || drawn.some((value) => !/^(none|normal)$/.test(value));
}

/** @param {Element} el @returns {Element[]} */
const bareIconsIn = (el) =>
  kidsOf(el).flatMap((kid) => (isControl(kid) ? [] : isBareIcon(kid) ? [kid] : bareIconsIn(kid)));

/** Each is known by its picture, or else by its class. @param {Element} record @returns {NamedPart[]} */
function iconsOf(record) {
  const icons = halvesOf(record).flatMap(bareIconsIn);
  const names = icons.map((el) => [
    `[icon ${iconName(el).replace(/^\[icon (.*)\]$/s, "$1")}]`,
    `[icon .${[...el.classList].join(".")}]`,
  ]);
  const isUnique = (/** @type {string} */ name) => names.flat().filter((other) => other === name).length === 1;
  return icons.map((el, index) => ({ part: { el, direct: false }, names: names[index].filter(isUnique) }));
}

/** Where a record's key may be written unseen: addresses, data attributes and hidden inputs. @param {Element} record */
function hiddenKeys(record) {
  const keys = [];
  const inside = halvesOf(record).flatMap((half) => [half, ...half.querySelectorAll("*")]);
  for (const el of inside.slice(0, LARGEST_CARD)) {
    for (const name of ["href", "action"].filter((key) => is(el, `a[${key}],form[${key}]`))) {
      const url = URL.parse(attr(el, name), document.baseURI);
      if (url?.protocol.startsWith("http"))
        keys.push({ el, name: "link", attribute: name, value: url.pathname + url.search + url.hash });
    }
    for (const attribute of el.getAttributeNames().filter((key) => /^data-(?!testid).*(id|key|pk)$/.test(key))) {
      keys.push({ el, name: attribute, attribute, value: attr(el, attribute) });
    }
    const posted = is(el, "[name][value]:is(button,[type=hidden],[type=checkbox],[type=radio])");
    if (posted && !CREDENTIAL_NAME.test(attr(el, "name"))) {
      keys.push({ el, name: `hidden ${attr(el, "name")}`, attribute: "value", value: attr(el, "value") });
    }
  }
  return keys;
}
