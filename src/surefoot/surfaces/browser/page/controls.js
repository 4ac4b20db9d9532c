// What each control is, what it is called, and what state it is in.

/** @type {Record<string, string>} */
const ARIA_ROLES = {
  button: "button",
  link: "link",
  tab: "tab",
  treeitem: "menuitem",
  menuitem: "menuitem",
  menuitemradio: "radio",
  menuitemcheckbox: "checkbox",
  option: "option",
  radio: "radio",
  checkbox: "checkbox",
  switch: "checkbox",
  combobox: "combobox",
  slider: "textbox",
};

const SEGMENT = "[role=spinbutton]:not(input)";
/** Date and time boxes that are made of one segment for each part. @type {WeakSet<Element>} */
const segmentedBoxes = new WeakSet();

const findSegmentedBoxes = cached((/** @type {Document} */ page) => {
  for (const segment of page.querySelectorAll(SEGMENT)) {
    const box = chainOf(segment)
      .slice(1, 4)
      .find((el) => el.querySelectorAll(SEGMENT).length > 1);
    if (box) segmentedBoxes.add(box);
  }
  return segmentedBoxes;
});

/** @param {Element} el */
const isSegmented = (el) => findSegmentedBoxes(document).has(el);

/** A native slider is an input, and is set like one. @param {Element} el */
const isSlider = (el) => attr(el, "role") === "slider" && el.localName !== "input";

/** A drop-down may be drawn around boxes that take no click. They are there for keys and screen readers. */
const unseenBoxesIn = cached(
  /** @param {Element} el @returns {Element[]} */
  (el) => {
    if (attr(el, "role") === "combobox")
      return [...el.querySelectorAll("input")].filter((box) => isShown(box) && takesClicks(el) && !takesClicks(box));
    const wrappers = childrenOf(el).filter(
      (kid) => kid.childElementCount === 1 && is(kid.firstElementChild, OPENS_A_LIST),
    );
    const boxes = wrappers.filter((kid) => isClipped(kid) || styleOf(kid).opacity === "0").flatMap(childrenOf);
    return boxes.length && styleOf(el).cursor === "pointer" ? boxes : [];
  },
);
/** @param {Element} el */
const takesClicks = (el) => styleOf(el).pointerEvents !== "none";
const OPENS_A_LIST = "select,input:is([aria-haspopup],[role=combobox],[readonly][type=text])";

/** @param {Element} el */
const isUnseenBox = (el) =>
  is(el, "input,select") &&
  chainOf(parentOf(el))
    .slice(0, 4)
    .some((around) => unseenBoxesIn(around).includes(el));

const declaredRole = cached((/** @type {Element} */ el) => {
  if (el instanceof HTMLInputElement) {
    if (/^(checkbox|radio|file)$/.test(el.type)) return el.type;
    if (/^(submit|button|reset|image)$/.test(el.type)) return "button";
    return el.type === "hidden" ? "" : "textbox";
  }
  if (el instanceof HTMLSelectElement) return "select";
  if (el instanceof HTMLTextAreaElement) return codeEditorAt(closest(el, CODE_EDITOR) ?? el) ? "" : "textbox";
  if (isSegmented(el) || codeEditorAt(el)) return "textbox";
  if (is(el, SEGMENT) && chainOf(el).some(isSegmented)) return "";
  if (el instanceof HTMLElement && el.isContentEditable && !el.parentElement?.isContentEditable) return "textbox";
  if (Object.hasOwn(ARIA_ROLES, attr(el, "role"))) return ARIA_ROLES[attr(el, "role")];
  if (/^(button|summary)$/.test(el.localName)) return "button";
  if (unseenBoxesIn(el).length) return "combobox";
  return el.localName === "a" && el.hasAttribute("href") ? "link" : "";
});

/** Not a control by its markup, yet made to be clicked. */
const invitesClicks = cached((/** @type {Element} */ el) => {
  if (declaredRole(el) || el.localName === "label") return false;
  if (/** @type {HTMLElement} */ (el).onclick) return true;
  const parent = parentOf(el);
  const { cursor } = styleOf(el);
  if (el.localName === "a" && cursor === "pointer" && !hasWord(textOf(el))) return true; // an icon, also in a heading
  const isHandle = /^(grab|move)$/.test(cursor) && !hasWord(textOf(el));
  return (cursor === "pointer" || isHandle) && parent !== null && styleOf(parent).cursor !== cursor;
});

/** A div or an icon that serves as a button. Anything bigger, such as a whole row, is a record to click on. */
const isImprovised = cached(
  /** @param {Element} el @returns {boolean} */
  (el) =>
    invitesClicks(el) &&
    el.localName !== "tr" &&
    sizeOf(el) <= 8 &&
    !textOf(el).includes("\n") &&
    !controlsIn(el).length &&
    !chainOf(parentOf(el)).some((around) => takesTheClickFor(around, el)),
);

/** @param {Element} around @param {Element} el */
const takesTheClickFor = (around, el) =>
  /^(button|link)$/.test(declaredRole(around)) ||
  isSegmented(around) ||
  (declaredRole(around) === "option" && textOf(around) === textOf(el));

/** @param {Element} el @returns {string} */
const roleOf = (el) => declaredRole(el) || (isImprovised(el) ? "button" : "");

/** @param {Element} el */
const isBox = (el) => /^(textbox|select|combobox)$/.test(declaredRole(el));

const controlsIn = cached(
  /** @param {Element} el @returns {Element[]} */
  (el) => kidsOf(el).flatMap((kid) => [...(isControl(kid) ? [kid] : []), ...controlsIn(kid)]),
);

const isControl = cached(
  /** @param {Element} el @returns {boolean} */
  (el) => Boolean(roleOf(el)) && (!isNativeHalf(el) || isDrawnByItsLabel(el)) && !isUnseenBox(el),
);

/** A drawn drop-down or button may keep a real one out of sight. @param {Element} el */
const isNativeHalf = (el) => (isBox(el) || is(el, "input:is([type=submit],[type=button])")) && isClipped(el);

/** The label around it is the whole drop-down: its title, its choice and its arrow. @param {Element} el */
const isDrawnByItsLabel = (el) =>
  attr(el, "role") === "combobox" && isClipped(el) && labelsOf(el).some((label) => contains(label, el));

/** A code editor stands for the box that it has hidden. @param {Element} el */
const formFieldOf = (el) => codeEditorAt(el)?.getTextArea?.() ?? el;

/** A drawn drop-down stands just after the select that it has hidden. @param {Element} el */
const selectBehind = (el) =>
  chainOf(declaredRole(el) === "combobox" ? el : null)
    .slice(0, 4)
    .map((around) => around.previousElementSibling)
    .find((before) => before instanceof HTMLSelectElement && (!isShown(before) || isClipped(before)));

/** @param {Element} el @returns {Element[]} */
function labelsOf(el) {
  const { labels } = /** @type {HTMLInputElement} */ (formFieldOf(el));
  return labels instanceof NodeList ? [...labels].filter(isShown) : [];
}

/** @param {string} text */
const asLabel = (text) => text.replace(/\n/g, " ").replace(/^[\s*]+|[\s:*]+$/g, "");

/** @param {Element} el */
function labelledBy(el) {
  if (!attr(el, "aria-labelledby")) return "";
  const root = /** @type {Document} */ (el.getRootNode());
  const labels = attr(el, "aria-labelledby")
    .split(/\s+/)
    .map((id) => (id ? root.getElementById(id) : null));
  const text = tidy(labels.map((label) => (label && !contains(el, label) ? label.textContent : "")).join(" "));
  return declaredRole(el) === "combobox" && text === contentOf(el) ? "" : text; // it points at the chosen option
}

/** @param {Element} el */
const hasBorder = (el) => Number.parseFloat(styleOf(el).borderLeftWidth) > 0;

/** A choice that a box shows inside its own border, with a button to take it away. @param {Element} box @param {Element} el */
function isChipOf(box, el) {
  if (!isBox(box) || hasBorder(box) || is(el, "label") || ![el, ...controlsIn(el)].some(isControl)) return false;
  const frame = chainOf(box).slice(1, 5).find(hasBorder);
  return Boolean(frame && contains(frame, el) && controlsIn(frame).filter(isBox).length === 1);
}

/** In the margin of a code editor. */
const LINE_NUMBERS = /^\d+(\n\S{1,5})*$/;

/** The nearest text just before (or after) an element, looking past wrappers. @param {Element} el @param {1 | -1} step */
function neighbourOf(el, step) {
  for (const [depth, inner] of numbered(chainOf(el))) {
    const parent = parentOf(inner);
    if (!parent || depth > 3) break;
    const nodes = nodesOf(parent);
    for (let index = nodes.indexOf(inner) + step; nodes[index]; index += step) {
      const node = nodes[index];
      if (node instanceof Element && [node, ...controlsIn(node)].some((other) => isBox(other) && !isClipped(other)))
        return null;
      if (node instanceof Element && isChipOf(el, node)) continue;
      const text = node instanceof Text ? tidy(node.data) : proseOf(node);
      if (LINE_NUMBERS.test(text) && /** @type {HTMLElement} */ (el).isContentEditable) continue;
      if (hasWord(text)) return text.length <= 60 ? { node, text } : null;
    }
  }
  return null;
}

/** The text before an element, if it is plainly a label. @param {Element} el */
function captionOf(el) {
  const before = neighbourOf(el, -1);
  if (!before || before.text.includes("\n")) return "";
  const { node, text } = before;
  const marked =
    node instanceof Element && (/^(label|dt|th)$/.test(node.localName) || /label/i.test(attr(node, "class")));
  return marked || /:\s*\*?$/.test(text) ? asLabel(text) : "";
}

/** @param {string} text */
function digest(text) {
  let hash = 0;
  for (const char of text) hash = (Math.imul(hash, 31) + char.charCodeAt(0)) >>> 0;
  return hash.toString(36);
}

/** A page that draws its own tooltip takes the title away while the pointer is there. @type {WeakMap<EventTarget, string>} */
const titlesUnderPointer = new WeakMap();

/** @param {Event} event */
function noteTitles(event) {
  for (const node of event.composedPath())
    if (node instanceof Element && attr(node, "title")) titlesUnderPointer.set(node, attr(node, "title"));
}
addEventListener("pointerover", noteTitles, true);

/** On a page with no doctype, `:hover` by itself matches only links. @param {Element} el */
const tooltipOf = (el) => attr(el, "title") || (is(el, ":not(html):hover") && titlesUnderPointer.get(el)) || "";

/** A name for a control that shows only a picture, taken from the picture itself. @param {Element} el */
function iconName(el) {
  const parts = [el, ...el.querySelectorAll("*")];
  const described = parts.map((part) => attr(part, "alt") || attr(part, "aria-label") || tooltipOf(part)).find(hasWord);
  if (described || hasWord(el.textContent ?? "")) return tidy(described ?? el.textContent ?? "");
  if (textOf(el)) return textOf(el);
  const drawing = parts.flatMap((part) => [
    ...["d", "points", "src"].map((name) => attr(part, name)),
    part.localName === "use" ? attr(part, "href") + attr(part, "xlink:href") : "",
    ...[getComputedStyle(part), getComputedStyle(part, "::before"), getComputedStyle(part, "::after")].flatMap(
      (style) =>
        [style.content, style.backgroundImage, style.maskImage].filter((value) => !/^(none|normal)$/.test(value)),
    ),
  ]);
  const source = drawing.join("").replaceAll(location.origin, "");
  return `[icon ${/(?:^|[/#])([a-z_-]{3,30})(?:\.\w{3}\W*)?$/i.exec(source)?.[1] ?? digest(source)}]`;
}

/** @param {Element} el */
function nameOfGroup(el) {
  const group = closest(el, "[role=group]") ?? el;
  return labelledBy(group) || attr(group, "aria-label");
}

/** A drop-down's attribute may only repeat what is chosen in it. @param {Element} el @param {string} name */
const unlessItsChoice = (el, name) =>
  declaredRole(el) === "combobox" && tidy(attr(el, name)) === contentOf(el) ? "" : attr(el, name);

/** A switch's label without the switch itself, and without the "On" or "Off" that is there only for the eye. */
const spokenOf = textReader((kid) => is(kid, "[aria-hidden=true],[role=switch]"));

/** The name that the page gives a control. Empty for a box that has none. */
const givenName = cached(
  /** @param {Element} el @returns {string} */
  (el) => {
    const ofSwitch = attr(el, "role") === "switch" && asLabel(labelsOf(el).map(spokenOf).join(" "));
    if (ofSwitch && hasWord(ofSwitch)) return ofSwitch;
    const field = isBox(el) || (el instanceof HTMLInputElement && roleOf(el) !== "button");
    if (!field) {
      const text = el instanceof HTMLInputElement ? el.value || el.alt || el.type : textOf(el);
      return hasWord(text) ? text : labelledBy(el) || asLabel(labelsOf(el).map(proseOf).join(" ")) || iconName(el);
    }
    if (isDrawnByItsLabel(el) && attr(el, "aria-label")) return asLabel(attr(el, "aria-label"));
    const ofItsBox = labelledBy(el) ? "" : unseenBoxesIn(el).map(givenName).find(hasWord);
    if (ofItsBox) return ofItsBox;
    const label = labelsOf(el).map(
      (tag) =>
        [
          proseOf(tag),
          tidy(tag.textContent ?? ""),
          attr(tag.querySelector("img") ?? tag, "alt"),
          attr(tag, "title"),
        ].find(hasWord) ?? "",
    );
    return asLabel(
      label.find(hasWord) ||
        labelledBy(el) ||
        (isSegmented(el) && nameOfGroup(el)) ||
        (isBox(el) && columnOf(el)) ||
        unlessItsChoice(el, "aria-label") ||
        ((isBox(el) || roleOf(el) === "file") && captionOf(el)) ||
        attr(el, "placeholder") ||
        unlessItsChoice(el, "title"),
    );
  },
);

/** In a record, the text beside a box is the record's tag, so it cannot name the box. @param {Element} el @param {boolean} inRecord */
function nameOf(el, inRecord) {
  if (givenName(el)) return givenName(el);
  const beside = isBox(el) ? neighbourOf(el, -1) : neighbourOf(el, 1);
  const close = beside && parentOf(beside.node) !== document.body;
  if (
    beside &&
    (isBox(el) ? !inRecord && (close || parentOf(el) === document.body) : parentOf(beside.node) === parentOf(el))
  ) {
    return asLabel(beside.text);
  }
  return columnOf(el) || `[${attr(formFieldOf(el), "name").replace(/\d+/g, "") || attr(el, "type") || roleOf(el)} box]`;
}

/** Boxes that have held a password, even if the page now shows it. @type {WeakSet<Element>} */
const passwords = new WeakSet();

/** @param {Element} el */
function isPassword(el) {
  if (!(el instanceof HTMLInputElement)) return false;
  // Any box may claim to want a new password, to keep the browser's own suggestions away.
  const declared =
    /current-password/.test(el.autocomplete) || (/password/.test(el.autocomplete) && /pass|pwd/i.test(el.name + el.id));
  if (el.type === "password" || declared) passwords.add(el);
  return passwords.has(el);
}

/** A paragraph is one line, though the browser would count two. @param {HTMLElement} el @returns {string} */
function richTextOf(el) {
  const kids = nodesOf(el).filter((node) => node instanceof Element || node.data.trim());
  const blocks = kids.filter((kid) => kid instanceof HTMLElement).filter((kid) => !isInline(kid));
  const inBlocks = blocks.length && blocks.length === kids.length && !blocks.some((kid) => kid.localName === "br");
  return inBlocks ? blocks.map(richTextOf).join("\n") : el.innerText.replace(/\n$/, "").replace(/\ufeff/g, "");
}

/** @param {Element} el */
function contentOf(el) {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map((option) => option.label).join("\n");
  if (el instanceof HTMLInputElement && el.files) return [...el.files].map((file) => file.name).join("\n");
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (isSlider(el)) return attr(el, "aria-valuenow").replace(/\.0*$|(?<=\.\d*[1-9])0+$/, "");
  if (isSegmented(el)) {
    const text = (el.textContent ?? "").replace(/\p{Cf}/gu, "").replace(/\s+/g, " ");
    return /\d/.test(text) ? text.trim() : "";
  }
  if (declaredRole(el) === "textbox")
    return codeEditorAt(el)?.getValue() ?? richTextOf(/** @type {HTMLElement} */ (el));
  return faceOf(el).split("\n").filter(hasWord).join("\n");
}

/** The text of a drop-down, without its open list and what it says to screen readers. */
const faceOf = textReader((kid) => is(kid, "[aria-live],label,button,[role=option]") || isOpenList(kid));

/** @param {Element} el */
const isOpenList = (el) =>
  attr(el, "role") === "listbox" && Boolean(el.querySelector("[role=option]:not([aria-selected=true])"));

/** What a box shows. Many drop-downs keep their own box empty, and show the choice beside it. @param {Element} el */
function shownIn(el) {
  if (contentOf(el) || el.localName !== "input" || attr(el, "role") !== "combobox") return contentOf(el);
  const alone = chainOf(parentOf(el))
    .slice(0, 2)
    .filter((around) => controlsIn(around).filter(isBox).length === 1 && !around.querySelector("label"));
  const face = alone.find((around) => hasWord(faceOf(around)) && !around.querySelector("[class*=laceholder]"));
  return face && face.getBoundingClientRect().height < 120 ? faceOf(face) : "";
}

/** The kind of a box, or of an option that a second click turns off. @param {Element} el */
function formatOf(el) {
  if (isPassword(el)) return "password";
  if (/** @type {HTMLInputElement} */ (el).readOnly) return "readonly";
  if (isSlider(el) || is(el, "input[type=range]")) return "slider";
  if (is(el, "select[multiple]")) return "multiple";
  if (is(el, "[aria-multiselectable=true] [role=option]")) return "toggles";
  return el instanceof HTMLInputElement ? el.type : "";
}

/** @param {Element} el */
function checkedOf(el) {
  if (el instanceof HTMLInputElement && /^(checkbox|radio)$/.test(el.type)) return el.checked;
  const state = attr(el, "aria-checked") || attr(el, "aria-pressed") || attr(el, "aria-selected");
  if (state) return state === "true";
  return CHOSEN_CLASS.test(attr(el, "class")) ? true : null;
}

/** @param {Element} el */
const isEnabled = (el) =>
  !is(el, ":disabled") &&
  !closest(el, "[aria-disabled=true],[inert]") &&
  !el.classList.contains("disabled") &&
  !is(el.parentElement, "li.disabled");

/** Equal for two controls that must have the same effect. @param {Element} el */
function effectOf(el) {
  if (is(el, "[aria-haspopup], [aria-expanded], [data-toggle], [data-bs-toggle]")) return ""; // it opens a menu
  if (el instanceof HTMLAnchorElement) return /^(#?$|#!$|javascript:)/.test(attr(el, "href")) ? "" : el.href;
  const submits = (el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && el.type === "submit";
  if (!submits || !el.form || el.onclick || Object.keys(el.dataset).length) return "";
  return [refOf(el.form), el.name, el.value, attr(el, "formaction")].join(" ");
}
