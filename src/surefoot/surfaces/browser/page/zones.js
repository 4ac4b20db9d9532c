// Places to drop things on, such as a board's columns and a list's folders. Each is known by the text that heads it.

/** @param {Text} text */
const titleOf = (text) => ownText(parentOf(text) ?? document.body);

/** The widest element that begins with this text and has siblings that begin alike. @param {Text} title */
function zoneOf(title) {
  const holder = parentOf(title) ?? document.body;
  /** @param {Element} el */
  const beginsAlike = (el) => textsIn(el).length && lookOf(parentOf(textsIn(el)[0]) ?? el) === lookOf(holder);
  /** @param {Element} el */
  const hasPeers = (el) =>
    kidsOf(parentOf(el) ?? el).some((other) => other !== el && lookOf(other) === lookOf(el) && beginsAlike(other));
  const headed = chainOf(holder).filter((el) => textsIn(el)[0] === title && el !== document.body);
  const zone = headed.findLast(hasPeers) ?? headed.find((el) => !isInline(el)) ?? holder;
  if (zone instanceof HTMLTableCellElement && isHeaderRow(parentOf(zone) ?? zone)) {
    const rows = [...(tableAround(zone)?.rows ?? [])].filter((row) => !isHeaderRow(row));
    return rows.length === 1 ? (rows[0].cells[zone.cellIndex] ?? zone) : zone;
  }
  return is(zone, HEADING) ? (zone.nextElementSibling ?? zone) : zone;
}

/** @param {Element} el @param {{x: number, y: number}} point */
function holdsPoint(el, { x, y }) {
  const box = el.getBoundingClientRect();
  return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
}

/** The titles of the zones that an element lies in. @param {Element} el */
const titlesAround = (el) =>
  textsIn(document.body)
    .filter((text) => chainOf(el).includes(zoneOf(text)))
    .map(titleOf);

/** The titles of the zones at a point, outermost first. @param {{x: number, y: number}} point */
const titlesAt = (point) =>
  textsIn(document.body)
    .filter((text) => holdsPoint(zoneOf(text), point))
    .map(titleOf);

/** A text that lies in a zone of the same title, such as a card's own status, is no second zone. @param {string} wanted */
function describeZones(wanted) {
  const titles = textsIn(document.body).filter((text) => fold(titleOf(text)) === fold(tidy(wanted)));
  /** @param {Text} title */
  const isInside = (title) =>
    titles.some((other) => zoneOf(other) !== zoneOf(title) && contains(zoneOf(other), zoneOf(title)));
  return titles
    .filter((title) => !isInside(title))
    .map((title) => ({ ref: note(zoneOf(title), "z", () => titleOf(title)), role: "zone", name: titleOf(title) }));
}

/** Where to let go: on the zone's list, if it has one like that which the thing came from. @param {Element} zone @param {string[]} looks */
function dropPointIn(zone, looks) {
  const isList = (/** @type {Element} */ el) =>
    looks.includes(lookOf(el)) && is(el, "ul,ol,[class]") && el.getBoundingClientRect().height > 10;
  const list = descendantsOf(zone).find(isList) ?? zone;
  list.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { left, right, top, bottom } = list.getBoundingClientRect();
  return {
    x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  };
}
