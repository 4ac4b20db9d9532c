// How long a list is, and what stands just above and below it, where its pager and its count would be.

const FARTHEST_NEIGHBOUR = 160; // in pixels
const LARGEST_NEIGHBOUR = 120; // in elements
const MOST_NEIGHBOURS = 60;
const GRID = "table,[role=table],[role=grid],[role=treegrid]";

/** @param {Element} el */
const holdsRows = (el) => [el, ...el.querySelectorAll("tr,[role=row]")].slice(0, 4).some(columnsOf);

/** @param {Element} el */
function isBackdrop(el) {
  if (styleOf(el).position !== "fixed") return false;
  const { width, height } = el.getBoundingClientRect();
  return width > 0.95 * innerWidth && height > 0.95 * innerHeight;
}

/** Whether it lies over the page: a dialog, or anything with a backdrop. @param {Element} el */
const isPanel = (el) => el !== document.body && (is(el, DIALOG) || kidsOf(el).some(isBackdrop));

/** The nodes on one side of a list's records, the nearest first. @param {Element[]} records @param {1 | -1} step */
function nodesBeside(records, step) {
  const edge = step > 0 ? records[records.length - 1] : records[0];
  const grid = closest(edge, GRID);
  /** @type {(Element | Text)[]} */
  const found = [];
  for (const inner of chainOf(edge).slice(0, 10)) {
    const parent = parentOf(inner);
    if (!parent || isPanel(inner)) break;
    const box = inner.getBoundingClientRect();
    const siblings = nodesOf(parent);
    const foundInside = found.length;
    for (let index = siblings.indexOf(inner) + step; siblings[index]; index += step) {
      const node = siblings[index];
      if (node instanceof Element) {
        const { top, bottom, left, right } = node.getBoundingClientRect();
        const isHalf = halvesOf(edge).some((half) => contains(node, half));
        const isInGrid = contains(grid, node) && (holdsRows(node) || node.querySelector("[role=columnheader]"));
        const isAside = inner !== edge && !isInline(node) && (left >= box.right || right <= box.left) && right > left;
        if (isHalf || isInGrid || isAside || node.localName === "thead" || (isRow(node) && node === headerOver(parent)))
          continue;
        const gap = step > 0 ? top - box.bottom : box.top - bottom;
        // What stands between another list and this one is taken to be the pager of the upper one.
        if (holdsRows(node) && gap <= FARTHEST_NEIGHBOUR) return step > 0 ? found : found.slice(0, foundInside);
        if (gap > FARTHEST_NEIGHBOUR || sizeOf(node) > LARGEST_NEIGHBOUR) break;
        if (step < 0 && is(node, HEADING)) return [...found, node];
      }
      found.push(node);
    }
  }
  return found;
}

/** The text of these nodes, with what their boxes hold. @param {(Element | Text)[]} nodes @returns {string} */
function textAndValuesOf(nodes) {
  const pieces = nodes.map((node) => {
    if (node instanceof Text) return node.data.replace(/\s+/g, " ");
    if (isBox(node)) return isPassword(node) ? "" : ` ${contentOf(node)} `;
    const text = textAndValuesOf(nodesOf(node));
    return isInline(node) && !isControl(node) ? text : `\n${text}\n`;
  });
  return pieces.join("");
}

/** What programmers have called these elements. @param {Element[]} elements */
function markupOf(elements) {
  const names = ["rel", "class", "id", "title", "aria-label", "alt", "data-testid", "data-icon", "icon"];
  const words = elements.flatMap((el) => [
    el.localName.includes("-") ? el.localName : "",
    ...names.map((name) => attr(el, name)),
  ]);
  return tidy(words.join(" ")).slice(0, 600);
}

/** @param {Element} control @param {Element} list @param {string} sideText */
function describeNeighbour(control, list, sideText) {
  const around = chainOf(parentOf(control)).filter((el) => !chainOf(list).includes(el));
  const holder = around.find((el) => controlsIn(el).length > 1);
  const wrappers = around.filter((el) => controlsIn(el).length === 1 && textOf(el) === textOf(control));
  const captioned = around.find((el) => hasWord(textOf(el).replace(textOf(control), "")));
  return {
    ref: refOf(control),
    markup: markupOf([control, ...wrappers.slice(0, 1), ...[...control.querySelectorAll("*")].slice(0, 4)]),
    holder: refOf(holder ?? around.at(-1) ?? list),
    holder_markup: markupOf(around.slice(0, 4)),
    caption: (captioned ? textOf(captioned) : around.length ? "" : sideText).slice(0, LONGEST_TEXT),
  };
}

/** How many records the page says that the list has, or 0. @param {Element} record */
function declaredTotal(record) {
  const grid = closest(record, "[aria-rowcount]");
  const others = grid ? rowsIn(grid).filter((row) => !columnsOf(row)).length : 0;
  return Math.max(0, Number(grid ? attr(grid, "aria-rowcount") : attr(record, "aria-setsize")) - others) || 0;
}

/** If a list is in a panel: the controls of the page behind that. @param {Element} list */
function controlsBehind(list) {
  const panel = chainOf(list).find(isPanel);
  return panel ? controlsIn(document.body).filter((el) => !chainOf(el).includes(panel)) : [];
}

/** @param {string} name  what its records call it @param {Element[]} records */
function describeListing(name, records) {
  const list = parentOf(records[0]) ?? records[0];
  const inOrder = kidsOf(list).filter((kid) => records.includes(kid));
  const all = flatNodes(list).filter((node) => node instanceof Element && node.localName === records[0].localName);
  const sides = /** @type {const} */ ([-1, 1]).map((step) => {
    const nodes = nodesBeside(inOrder.length ? inOrder : records, step);
    if (step < 0) nodes.reverse();
    const text = tidy(textAndValuesOf(nodes)).slice(0, 2 * LONGEST_TEXT);
    const controls = nodes.flatMap((node) =>
      node instanceof Element ? [...[node].filter(isControl), ...controlsIn(node)] : [],
    );
    const nearest = step < 0 ? controls.slice(-MOST_NEIGHBOURS) : controls.slice(0, MOST_NEIGHBOURS);
    return { text, controls: nearest.map((control) => describeNeighbour(control, list, text)) };
  });
  const size = thinnedLists.has(list) ? records.length + all.length - kidsOf(list).length : records.length;
  const behind = controlsBehind(list).map(refOf);
  return { name, size, total: declaredTotal(records[0]), above: sides[0], below: sides[1], behind };
}
