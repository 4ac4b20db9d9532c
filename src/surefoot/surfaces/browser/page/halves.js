// A grid with frozen columns draws each record as two or three rows, side by side in lists of their own.
// Other grids have one strip of buttons, which they lay over the row that the pointer is on.

const WIDEST_SEAM = 12; // in pixels

/** @param {Element} one @param {Element} other */
function areLevel(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return a.height > 0 && Math.abs(a.top - b.top) <= 2 && Math.abs(a.height - b.height) <= 2;
}

/** @param {Element} one @param {Element} other */
function touchSideways(one, other) {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return Math.max(a.left, b.left) - Math.min(a.right, b.right) <= WIDEST_SEAM;
}

/** The lists that run beside this one row for row, itself included, in the page's order. */
const listsBeside = cached((/** @type {Element} */ list) => {
  const [first, last] = [list.firstElementChild, list.lastElementChild];
  if (!first || !last || !isRow(first)) return [list];
  const scope = chainOf(list).slice(0, 8).at(-1) ?? list;
  const level = [...scope.querySelectorAll("tr:first-child,[role=row]:first-child")].filter((row) => {
    const other = row.parentElement;
    if (other?.childElementCount !== list.childElementCount || !other.lastElementChild) return false;
    return (
      !contains(other, list) && !contains(list, other) && areLevel(row, first) && areLevel(other.lastElementChild, last)
    );
  });
  const touching = level.filter((row) => touchSideways(row, first));
  const joined = level.filter((row) => [first, ...touching].some((near) => near !== row && touchSideways(row, near)));
  const lists = [list, ...joined.map((row) => /** @type {Element} */ (row.parentElement))];
  return lists.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
});

/** The rows that are level with this one in the lists beside it, or its record's other pieces. @param {Element} row */
function rowsBeside(row) {
  const pieces = piecesWith(row);
  if (pieces) return pieces;
  const lists = row.parentElement && isRow(row) ? listsBeside(row.parentElement) : [];
  if (lists.length < 2) return [row];
  const index = indexesIn(/** @type {Element} */ (row.parentElement)).get(row) ?? 0;
  return lists.map((list) => list.children[index]);
}

const indexesIn = cached((/** @type {Element} */ list) => new Map([...childrenOf(list)].map((row, at) => [row, at])));

/** All the rows that draw one record. Tables that have a column's title in common are lists of their own. */
const halvesOf = cached((/** @type {Element} */ row) => {
  const rows = rowsBeside(row);
  if (piecesWith(row)) return rows;
  if (rows.length < 2 || !rows.every((half) => areLevel(half, row))) return [row];
  const titles = rows.flatMap((half) =>
    [...new Set((columnsOf(half) ?? []).map(({ title }) => title))].filter(Boolean),
  );
  return titles.length && new Set(titles).size === titles.length ? rows : [row];
});

/** Whatever has been seen to lie over a row. @type {WeakSet<Element>} */
const strips = new WeakSet();

/** The row that this strip of buttons is laid over, and is level with. */
const rowUnder = cached((/** @type {Element} */ el) => {
  if (styleOf(el).position !== "absolute" || !el.parentElement || isRow(el) || closest(el, CELL)) return null;
  if (!controlsIn(el).length || isForm(el) || el.querySelector(CELL)) return null;
  const rows = [...el.parentElement.querySelectorAll("tr,[role=row]")];
  const row = rows.find((each) => areLevel(each, el) && touchSideways(each, el) && columnsOf(each)) ?? null;
  if (row) strips.add(el);
  return row;
});

/** A strip is another control on each row that it moves to. @param {Element} el */
const withRowUnder = (el) => (strips.has(el) ? `${refOf(el)} ${refOf(rowUnder(el) ?? el)}` : refOf(el));
