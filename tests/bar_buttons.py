"""Reads the recording bar through DevTools and presses it with the mouse, since no locator sees into it."""

import time


class Bar:
    def __init__(self, page):
        self._page, self._session = page, page.context.new_cdp_session(page)

    def shows(self, text):
        """Waits for the text, and returns its node. A value that is ticked off reads as `✓ name`."""
        deadline = time.monotonic() + 20
        while True:
            document = self._session.send("DOM.getDocument", {"depth": -1, "pierce": True})["root"]
            nodes = (node for top in document["children"] for node in top.get("children", ()))
            texts = [pair for node in nodes if node["localName"] == "surefoot-bar" for pair in _texts(node)]
            if found := [node for shown, node in texts if shown.startswith(text)]:
                return found[0]
            assert time.monotonic() < deadline, [shown for shown, _ in texts]
            self._page.wait_for_timeout(30)

    def press(self, name):
        box = self._session.send("DOM.getBoxModel", {"nodeId": self.shows(name)["nodeId"]})["model"]["content"]
        self._page.mouse.click((box[0] + box[2]) / 2, (box[1] + box[5]) / 2)


def _texts(node):
    attributes = node.get("attributes", [])
    if "data-used" in attributes:
        yield f"✓ {attributes[attributes.index('data-name') + 1]}", node
    for inner in (*node.get("shadowRoots", ()), *node.get("children", ())):
        yield from [(inner["nodeValue"], node)] if inner["nodeName"] == "#text" else _texts(inner)
