// One look at the page, in the shape of `surefoot.screen.Screen`. It collects and does not decide.

const LONGEST_TEXT = 400;
const MOST_TEXTS = 1500;

/** @typedef {{el: Element, read: () => string, was: string}} Reading */
/** What each ref read as at the last look. @type {Map<string, Reading>} */
let readings = new Map();

/** @param {Element} el @param {string} suffix @param {() => string} read */
function note(el, suffix, read) {
  const ref = refOf(el) + suffix;
  readings.set(ref, { el, read, was: read() });
  return ref;
}

/** JSON without the halves of emoji that pages leave when they cut text short. @param {unknown} value */
const serialise = (value) =>
  withPlainJson(() => JSON.stringify(value)).replace(/\\\\|\\ud[89a-f]../g, (found) =>
    found[1] === "u" ? "?" : found,
  );

/** @param {Part} part */
const notePart = (part) => note(part.el, part.main ? "m" : part.direct ? "o" : "t", () => readPart(part));

/** The refs of an element and of those around it. */
const refsAround = cached(
  /** @param {Element} el @returns {string} */
  (el) => {
    const parent = parentOf(el);
    return parent ? `${withRowUnder(el)} ${refsAround(parent)}` : "";
  },
);

/** What makes a control the one that was found, whatever its state. @param {Element} el */
const identityOf = (el) => `${givenName(el)}\n${effectOf(el)}\n${refsAround(el)}`;

/** @param {Candidate} candidate */
const isListed = ({ kind }) => kind === "row" || kind === "card";

/** @param {Element} el @param {boolean} withSecrets */
function describeControl(el, withSecrets) {
  const role = roleOf(el);
  const inRecord = candidatesOf(el).some(isListed);
  const name = nameOf(el, inRecord);
  const input = /** @type {HTMLInputElement} */ (el);
  const value = () => ((isBox(el) || role === "file") && (withSecrets || !isPassword(el)) ? shownIn(el) : "");
  const dialog = isBox(el) && dialogAround(el) ? "dialog " : "";
  return {
    ref: note(el, "", () => `${identityOf(el)}\0${value()}\n${checkedOf(el)}`),
    role,
    name,
    value: value(),
    checked: checkedOf(el),
    enabled: isEnabled(el),
    area: refOf(areaOf(el)),
    place: isBox(el) && !isPassword(el) ? dialog + name : "",
    format: formatOf(el),
    closed: attr(el, "aria-expanded") === "false" || is(el, "details:not([open]) > summary"),
    options: el instanceof HTMLSelectElement ? [...el.options].map((option) => [option.label, option.value]) : [],
    code: isBox(el) ? "" : attr(el, "value") || attr(el, "data-value"),
    field: attr(selectBehind(el) ?? formFieldOf(el), "name") || el.id,
    does: effectOf(el),
    problem: input.willValidate ? input.validationMessage : "",
  };
}

const LONG_ID = /(?<![a-z\d])([a-f\d]{16,}|[a-f\d]{8}(-[a-f\d]{4}){3}-[a-f\d]{12})(?![a-z\d])/gi;

/** A number in a field's name is its row's, and so is a hash, a UUID, or a long id that is its value too. @param {{name: string, value: string}} key */
function namesOfKey({ name, value }) {
  const withoutId = (value.length >= 12 ? name.replace(value, "*") : name).replace(LONG_ID, "*");
  return [...new Set([withoutId.replace(/\d+/g, "*"), name.replace(/\d+/g, "*"), name])];
}

/** @param {Candidate} candidate @param {Element | null} acted */
function describeFields({ el, kind }, acted) {
  const parts = [...(kind === "row" ? fieldsOfRow(el) : fieldsOfCard(el)), ...(kind === "lone" ? [] : iconsOf(el))];
  const fields = parts.map(({ part, names }) => ({
    ref: notePart(part),
    names,
    value: readPart(part),
    controls: [
      ...[part.el].filter(isControl),
      ...controlsIn(part.el),
      ...(acted && chainOf(acted).includes(part.el) ? [acted] : []),
    ].map(refOf),
  }));
  const hidden = hiddenKeys(el).map((key, index) => ({
    ref: note(el, `h${index}`, () => (key.el.isConnected ? attr(key.el, key.attribute) : "")),
    names: namesOfKey(key),
    value: key.value,
    controls: [key.el, ...controlsIn(key.el)].map(refOf),
    hidden: true,
  }));
  return [...fields.filter(({ names }) => names.length), ...hidden];
}

/**
 * @param {{wanted: string[], records: boolean, choosing?: boolean, days?: boolean, dropdown?: string, zone?: string}} hints
 * @param {{acted: Element | null} | null} recording  in a recording, what the person is acting on
 */
function collect(hints, recording) {
  forget();
  const acted = recording?.acted ?? null;
  want(hints.wanted, acted);
  readings = new Map();
  const body = document.body;
  if (!body || !innerWidth || !innerHeight) return { address: location.href };
  const actedChain = chainOf(acted);

  /** @type {Map<Element, Candidate>} */
  const groups = new Map();
  const matters = cached(
    /** @param {Element} el @returns {boolean} */
    (el) => {
      const [inner, outer] = candidatesOf(el);
      if (inner.kind !== "lone" || actedChain.includes(el)) return true;
      if (el.getElementsByTagName("tr").length > 5) return false; // it holds a list, and is no item of one
      return hints.records && (holdsAnyWord(fold(deepText(el))) || (outer?.kind === "lone" && matters(outer.el)));
    },
  );
  /** @param {Element} el */
  const groupsOf = (el) =>
    candidatesOf(el)
      .filter((candidate) => matters(candidate.el))
      .map((candidate) => groups.set(candidate.el, candidate) && `${refOf(candidate.el)}g`);
  /** @param {Element} el */
  const whereIs = (el) => ({
    groups: groupsOf(el),
    sections: sectionsOf(el),
    distance: acted ? actedChain.findIndex((around) => chainOf(el).includes(around)) : 0,
  });
  /** @param {Part} part @param {string} ref */
  const describeText = (part, ref) => {
    const text = readPart(part).slice(0, LONGEST_TEXT + 1);
    return {
      ref,
      role: "text",
      name: text,
      value: text,
      place: placeOf(part),
      notice: isNotice(part.el),
      code: part.el === acted ? codeOf(acted) : "",
      ...whereIs(part.el),
    };
  };

  const controls = [...[body].filter(isBox), ...controlsIn(body)].map((el) => ({
    ...describeControl(el, !recording),
    ...whereIs(el),
  }));
  const parts = partsIn(body).filter(({ el }) => !isBox(el));
  const loose = parts.filter((part) => {
    // The text of a record is in its group's fields, unless that text is itself what a step clicks on.
    const listed = candidatesOf(part.el).some(isListed) && groupsOf(part.el);
    const isMeant = () => (recording ? actedChain[0] === part.el : isWantedWhole(readPart(part)));
    if (listed && !isMeant() && (hints.records || recording || !holdsAnyWord(fold(readPart(part))))) return false;
    return readPart(part).length <= LONGEST_TEXT;
  });
  const headings = new Set(loose.flatMap((part) => closest(part.el, HEADING) ?? []));
  const mains = [...headings].flatMap(mainPartOf);
  const texts = [...mains, ...loose.slice(0, MOST_TEXTS)].map((part) => describeText(part, notePart(part)));
  if (acted && !isControl(acted))
    texts.push({ ...describeText({ el: acted, direct: false }, refOf(acted)), role: "spot" });
  if (acted) noteLabelsAround(acted);
  if (hints.dropdown) dropDownLabels.add(hints.dropdown.toLowerCase());
  const dropDowns = describeDropDowns().map(({ el, described }) => ({ ...described, ...whereIs(el) }));

  const described = [];
  /** @type {Map<string, Element>} */
  const lists = new Map();
  /** @type {Map<string, Element[]>} */
  const members = new Map();
  for (const [el, candidate] of groups) {
    const [, ...outer] = groupsOf(el);
    const list = `${refOf(parentOf(el) ?? el)} ${isListed(candidate) ? el.localName : lookOf(el)}`;
    const scrolls = hints.choosing && candidate.kind !== "lone";
    if (scrolls) lists.set(list, parentOf(el) ?? el);
    const isActedIn = actedChain.includes(el);
    if (scrolls || isActedIn || (acted && isListed(candidate))) members.set(list, [...(members.get(list) ?? []), el]);
    described.push({
      seat: scrolls ? positionOf(el) : "",
      ref: `${refOf(el)}g`,
      kind: candidate.kind,
      fields: hints.records ? describeFields(candidate, acted) : [],
      list,
      groups: outer,
      sections: sectionsOf(el),
    });
  }
  const aids = [
    ...[...lists].map(([name, list]) => describeScroller(list, name)),
    ...(hints.days ? describeCalendar() : []),
    ...(hints.zone ? describeZones(hints.zone) : []),
    ...dropDowns,
  ];
  const listings = [...members].map(([name, records]) => describeListing(name, records));
  const elements = [...controls, ...texts, ...aids];
  return { address: location.href, elements, groups: described, listings, ...thinning };
}
