"""Keeps track of a box that was typed in, when a late message or a clock shifts the screen."""

import math
from collections import Counter
from dataclasses import dataclass

from surefoot.surfaces.pixels.layout.entries import Entry
from surefoot.surfaces.pixels.vision.box import Box
from surefoot.surfaces.pixels.vision.scan import Scan

_ANCHORS = 3


@dataclass
class AnchoredEntry(Entry):
    is_named_by_prompt: bool = False  # which has gone, so that the name must move with the box
    anchors: tuple[tuple[str, Box], ...] = ()
    """The nearest texts that stood only once on the screen, each with the box as measured from its top left."""

    def place_in(self, scan: Scan) -> Box:
        """Where a box of its size stands as it did to one of those texts. Else where it last was."""
        texts = _single_texts(scan)
        for text, offset in self.anchors:
            if text in texts:
                box = offset.moved(texts[text].left, texts[text].top)
                # A caret may cut the box in two, so only its left part has to be a pane.
                if any(box.contains(pane, 6) and pane._replace(right=box.right).is_near(box) for pane in scan.panes):
                    return self.box if box.is_near(self.box, 2) else box
        return self.box


def anchors_of(box: Box, scan: Scan) -> tuple[tuple[str, Box], ...]:
    def distance(text: Box) -> float:
        return math.hypot(min(box.overlap_x(text), 0), 4 * min(box.overlap_y(text), 0))  # what is beside it goes first

    outside = [(text, place) for text, place in _single_texts(scan).items() if not box.overlaps(place)]
    nearest = sorted(outside, key=lambda each: distance(each[1]))[:_ANCHORS]
    return tuple((text, box.moved(-place.left, -place.top)) for text, place in nearest)


def _single_texts(scan: Scan) -> dict[str, Box]:
    counts = Counter(line.text for line in scan.texts)
    return {line.text: line.box for line in scan.texts if counts[line.text] == 1}
