// Lists that draw only the rows in view, or that fetch more as their end comes into view.

/** @param {Element} el */
function scrollerOf(el) {
  const scrolls = (/** @type {Element} */ box) =>
    box.scrollHeight > box.clientHeight + 1 && box !== document.body && /auto|scroll/.test(styleOf(box).overflowY);
  return chainOf(el).find(scrolls) ?? document.scrollingElement ?? document.documentElement;
}

/** Where a scroller's content begins, in the window. @param {Element} scroller */
const originOf = (scroller) =>
  (scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top) - scroller.scrollTop;

/** The rows that a list has drawn, from the top, and whether there is empty room in it for more. */
const viewOf = cached((/** @type {Element} */ list) => {
  const scroller = scrollerOf(list);
  if (thinnedLists.has(list) && list.childElementCount > 500) return { scroller, rows: [], virtual: false };
  const rows = [...childrenOf(list)]
    .filter((row) => row.textContent?.trim())
    .map((row) => row.getBoundingClientRect())
    .filter((box) => box.height)
    .sort((one, other) => one.top - other.top);
  const drawn = sum(rows.map((box) => box.height));
  const span = rows.length ? rows[rows.length - 1].bottom - rows[0].top : 0;
  const holders = [...chainOf(list), scroller].filter((holder) => contains(scroller, holder)).slice(0, 6);
  const roomy = holders.some(
    (holder) =>
      holder.scrollHeight - Math.min(span, 2 * drawn) > Math.max(150, scroller.clientHeight / 2) &&
      (holder.textContent ?? "").length - (list.textContent ?? "").length < 200,
  );
  return { scroller, rows, virtual: roomy && span > 0.7 * scroller.clientHeight };
});

/** @param {Element} row */
function positionOf(row) {
  const { scroller, virtual } = viewOf(parentOf(row) ?? row);
  if (!virtual) return "";
  const number = ["aria-rowindex", "aria-posinset", "data-index"].map((name) => attr(row, name)).find(Boolean);
  return number ?? String(Math.round((row.getBoundingClientRect().top - originOf(scroller)) / 8));
}

/** @param {Element} list @param {string} name  what its rows call it */
function describeScroller(list, name) {
  const { scroller, virtual } = viewOf(list);
  const enabled = scroller.scrollTop + scroller.clientHeight < scroller.scrollHeight - 2;
  const ref = note(list, "s", () => "");
  return { ref, role: "scroller", name: "", area: name, format: virtual ? "virtual" : "", enabled };
}

/** Brings the last row of the unbroken run in view to the top, so that none is passed over. @param {Element} list */
function scrollOn(list) {
  const { scroller, rows, virtual } = viewOf(list);
  const origin = originOf(scroller);
  const below = rows.filter((box) => box.bottom > origin + scroller.scrollTop);
  const last = below.find((box, index) => !below[index + 1] || below[index + 1].top - box.bottom > box.height);
  const top = virtual && last ? Math.max(last.top - origin, scroller.scrollTop + last.height) : scroller.scrollHeight;
  scroller.scroll({ top, behavior: "instant" });
  const drawing = begin("rows that come into view", { firm: true });
  requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(drawing)));
  later(drawing, 200); // a tab in the background draws no frames
}
