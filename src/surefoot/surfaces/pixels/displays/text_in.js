// The page's text in a box, whose sides are given in widths of the window.
(/** @type {number[]} */ sides) => {
  const [left, top, right, bottom] = sides.map((side) => side * innerWidth);
  /** @param {DOMRect} line */
  const isInBox = (line) => {
    const middle = (line.top + line.bottom) / 2;
    return line.right > left && line.left < right && middle > top && middle < bottom;
  };
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  let text = "";
  let end = Number.NaN;
  while (walker.nextNode()) {
    range.selectNode(walker.currentNode);
    const lines = [...range.getClientRects()];
    if (!lines.some(isInBox)) continue;
    if (!walker.currentNode.parentElement?.checkVisibility({ visibilityProperty: true })) continue;
    // A search's highlight cuts a word into pieces that touch.
    text += (Math.abs(lines[0].left - end) < 1 ? "" : " ") + walker.currentNode.nodeValue;
    end = lines[lines.length - 1].right;
  }
  return text;
};
