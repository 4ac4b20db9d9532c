// Lists in which no one element holds a record: a CSS grid of bare cells, and a table with two rows for each record.

/** @type {Map<Element, Element[]>} */
const NO_PIECES = new Map();

/** The cells of a CSS grid, line by line. @param {Element} grid */
function linesOfGrid(grid) {
  /** @type {Element[][]} */
  const lines = [];
  let left = Number.POSITIVE_INFINITY;
  for (const cell of childrenOf(grid).filter(isShown)) {
    const next = cell.getBoundingClientRect().left;
    if (next <= left) lines.push([]);
    lines[lines.length - 1].push(cell);
    left = next;
  }
  return lines;
}

/** A short text in bold or in capitals, with no control. @param {Element} cell @returns {boolean} */
function looksLikeTitle(cell) {
  if (cell.childElementCount > 2 || /[\d\n]/.test(cell.textContent?.trim() ?? "") || isControl(cell)) return false;
  const [inner] = childrenOf(cell).filter((kid) => kid.textContent?.trim());
  const { fontWeight, textTransform } = styleOf(inner ?? cell);
  return !(inner && isControl(inner)) && (Number(fontWeight) >= 600 || textTransform === "uppercase");
}

/** The lines of a CSS grid that begins with a line of titles, that one first. Otherwise none. */
const titledLines = cached((/** @type {Element} */ grid) => {
  const first = displayOf(grid) === "grid" ? grid.firstElementChild : null;
  if (!first?.nextElementSibling || (first.textContent?.trim() && !looksLikeTitle(first))) return [];
  const lines = linesOfGrid(grid);
  const worded = (/** @type {Element[]} */ line) => line.filter((cell) => cell.textContent?.trim());
  const isTitles = (/** @type {Element[]} */ line) => worded(line).length > 1 && worded(line).every(looksLikeTitle);
  return lines.length > 1 && isTitles(lines[0]) && !isTitles(lines[1]) ? lines : [];
});

/** Each row of cells with the one wide row after it, if the whole table is such pairs. @param {Element} body */
function pairsOfRows(body) {
  if (body.localName !== "tbody" || body.lastElementChild?.childElementCount !== 1) return [];
  const rows = childrenOf(body).filter((row, index) => index || row.querySelector("td"));
  const isWide = (/** @type {Element} */ row) => row.childElementCount === 1;
  const arePairs = rows.length % 2 === 0 && rows.every((row, index) => isWide(row) === Boolean(index % 2));
  const hasTitles = rows.length < body.childElementCount || tableAround(body)?.tHead;
  return arePairs && hasTitles ? rows.flatMap((row, index) => (index % 2 ? [[rows[index - 1], row]] : [])) : [];
}

/** For each child of such a list, all the children that draw its record. */
const piecesIn = cached((/** @type {Element} */ list) => {
  const [titles, ...lines] = titledLines(list);
  const records = titles ? lines.filter((line) => line.length === titles.length) : pairsOfRows(list);
  return records.length ? new Map(records.flatMap((pieces) => pieces.map((el) => [el, pieces]))) : NO_PIECES;
});

/** @param {Element} el */
const piecesWith = (el) => (el.parentElement ? piecesIn(el.parentElement).get(el) : undefined);

/** The column of a bare cell in a CSS grid, as `columnsOf` gives it. @param {Element} cell */
function columnInGrid(cell) {
  const [titles] = cell.parentElement ? titledLines(cell.parentElement) : [];
  const index = titles ? (piecesWith(cell)?.indexOf(cell) ?? -1) : -1;
  return index < 0 ? null : [{ cell, title: titleOfColumn(titles[index]) }];
}
