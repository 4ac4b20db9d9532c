// Which column a cell stands in, in real tables, ARIA grids, and grids made of divs.

/** @param {Element} el */
const isRow = (el) => el.localName === "tr" || attr(el, "role") === "row";

const CELL = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";

/** In an ARIA row, whatever is no cell only holds cells or fills a gap. @param {Element} kid @param {Element} row */
const isLane = (kid, row) =>
  Boolean(closest(row, "[role=row]")?.querySelector(CELL)) && (Boolean(kid.querySelector(CELL)) || !textOf(kid));

const cellsOf = cached(
  /** @param {Element} row @returns {Element[]} */
  (row) =>
    kidsOf(row).flatMap((kid) =>
      !is(kid, CELL) && (displayOf(kid) === "contents" || isLane(kid, row)) ? cellsOf(kid) : [kid],
    ),
);

/** @param {Element} cell */
const spanOf = (cell) => Math.max(1, Number(attr(cell, "colspan") || attr(cell, "aria-colspan")) || 1);

/** Such as "(12)", "1–20 of 143" or "3 of 12". */
const COUNT_IN_TITLE = / \(\d+\)| \(?(\d+ ?[-–] ?)?\d+ (\p{L}+|\/) \d[\d,.]*\)?$/u;

/** A column's title, less sort arrows, sort ranks and counts. @param {Element} cell */
function titleOfColumn(cell) {
  const lines = (proseOf(cell) || textOf(cell)).split("\n").filter((line) => /[\p{L}#]/u.test(line));
  return lines
    .join(" ")
    .replace(COUNT_IN_TITLE, "")
    .replace(/^[^\p{L}\p{N}#]+|[^\p{L}\p{N}#).%]+$/gu, "");
}

const isHeaderRow = cached((/** @type {Element} */ row) => {
  const cells = cellsOf(row);
  if (cells.filter(textOf).length < 1) return false;
  if (parentOf(row)?.localName === "thead") return true;
  const marked = cells.filter((cell) => cell.localName === "th" || attr(cell, "role") === "columnheader");
  return marked.length > 0 && cells.every((cell) => marked.includes(cell) || !textOf(cell)) && !cells.some(isForm);
});

/** @param {Element} el */
const isForm = (el) => controlsIn(el).some(isBox);

/** A row of titles that only its class or its bold type marks as one. @param {Element} row */
function looksLikeHeader(row) {
  if (sizeOf(row) > 60) return false;
  const titles = cellsOf(row).filter(textOf);
  if (titles.length < 2 || isForm(row) || titles.some((cell) => /[\d\n]/.test(textOf(cell)))) return false;
  /** @param {Element} el @returns {boolean} */
  const bold = (el) => (ownText(el) ? Number(styleOf(el).fontWeight) >= 600 : kidsOf(el).filter(textOf).every(bold));
  const isMarked = (/** @type {Element} */ el) => /head|hdr/i.test(attr(el, "class"));
  return isMarked(row) || titles.every(isMarked) || (!controlsIn(row).length && bold(row));
}

/** @param {Element} el @returns {Element[]} */
const rowsIn = (el) => kidsOf(el).flatMap((kid) => (isRow(kid) ? [kid] : kid.localName === "table" ? [] : rowsIn(kid)));

/** @param {Element} row */
const widthOf = (row) => sum(cellsOf(row).map(spanOf));

/** Some grids draw each row as a table of its own. @param {Element} el */
function followsALoneRow(el) {
  const before = el.previousElementSibling;
  const rows = before && lookOf(before) === lookOf(el) ? before.querySelectorAll("tr") : [];
  return rows.length === 1 && !isHeaderRow(rows[0]);
}

const tableOrGridAround = nearestThat((el) => is(el, "table,[role=table],[role=grid],[role=treegrid]"));

/** The header of the rows directly inside this element. */
const headerOver = cached(
  /** @param {Element} body @returns {Element | null} */
  (body) => {
    const table = tableOrGridAround(body);
    const items = kidsOf(body);
    if (table && items.some(isRow)) {
      const rows = rowsIn(table);
      const first = rows.findIndex((row) => !isHeaderRow(row));
      const all = first < 0 ? rows : rows.slice(0, first);
      // A grid with frozen columns has a header for each of its halves.
      const left = items[0].getBoundingClientRect().left;
      const over = all.filter((row) => Math.abs(row.getBoundingClientRect().left - left) < 4);
      const headers = over.length ? over : all;
      const titled = (/** @type {Element} */ row) => cellsOf(row).filter(titleOfColumn).length;
      const most = Math.max(...headers.map(titled));
      if (headers.length) return headers.findLast((row) => titled(row) === most) ?? null;
      if (rows.length > 1 && looksLikeHeader(rows[0])) return rows[0];
      // A scrolling body may have its header in a table of its own, just above.
      const above = chainOf(table)
        .slice(0, 6)
        .find((el) => el.previousElementSibling && !(rows.length === 1 && followsALoneRow(el)))?.previousElementSibling;
      const split = is(above, "table") ? above : above?.querySelector("table");
      return split && isShown(split) && rowsIn(split).every(isHeaderRow) ? (rowsIn(split).at(-1) ?? null) : null;
    }
    const last = items.at(-1);
    const header = [items[0], body.previousElementSibling].find(
      (row) => row && last && row !== last && isShown(row) && row.localName === last.localName && looksLikeHeader(row),
    );
    const same = (/** @type {Element} */ row) =>
      cellsOf(row)
        .map((cell) => cell.localName)
        .slice(0, 2)
        .join();
    const aligned = (/** @type {Element} */ row, /** @type {Element} */ other) =>
      Math.abs(cellsOf(row)[1].getBoundingClientRect().left - cellsOf(other)[1].getBoundingClientRect().left) < 12 &&
      cellsOf(row)[1].getBoundingClientRect().left > cellsOf(row)[0].getBoundingClientRect().left;
    return header && last && same(header) === same(last) && aligned(header, last) ? header : null;
  },
);

/** One for each column. */
const titlesIn = cached((/** @type {Element} */ header) =>
  cellsOf(header).flatMap((cell) => Array(spanOf(cell)).fill(titleOfColumn(cell))),
);

/** The cells of a data row with the titles of their columns, or null if it is no such row. */
const columnsOf = cached((/** @type {Element} */ row) => {
  const bare = columnInGrid(row);
  if (bare) return bare;
  const body = parentOf(row);
  const header = body && kidsOf(row).length ? headerOver(body) : null;
  if (!header || header === row || !cellsOf(row).length) return null;
  if (isRow(header) && (!isRow(row) || isHeaderRow(row))) return null;
  const titles = titlesIn(header);
  // A title across a whole form is no column header.
  if (new Set(titles).size < Math.min(2, titles.length) || (cellsOf(row).length === 1 && titles.length > 1))
    return null;
  if ((titles.length === 1 && isForm(row)) || row.querySelector("[type=password]")) return null;
  if (widthOf(row) !== titles.length) return cellsOf(row).map((cell) => ({ cell, title: titleAbove(cell, header) }));
  let column = 0;
  return cellsOf(row).map((cell) => {
    const title = /** @type {string} */ (titles[column]);
    column += spanOf(cell);
    return { cell, title };
  });
});

/** For a row that is out of step with its header, as beside a cell that spans rows. @param {Element} cell @param {Element} header */
function titleAbove(cell, header) {
  const box = cell.getBoundingClientRect();
  const x = box.left + Math.min(box.width / 2, 12);
  const headers = isRow(header) ? [header, ...kidsOf(parentOf(header) ?? header).filter(isHeaderRow)] : [header];
  const above = headers.flatMap(cellsOf).find((title) => {
    const { left, right } = title.getBoundingClientRect();
    return left <= x && x < right;
  });
  return above ? titleOfColumn(above) : "";
}

/** The title of the column that an element stands in. @param {Element} el */
function columnOf(el) {
  const chain = chainOf(el).slice(0, 7);
  const row = chain.find((around) => (around !== el || piecesWith(el)) && columnsOf(around));
  return (row && columnsOf(row)?.find(({ cell }) => chain.includes(cell))?.title) ?? "";
}
