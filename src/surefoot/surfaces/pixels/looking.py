"""What a replay sees: the latest frame or the panorama around it, with what was typed into its boxes."""

from pathlib import Path

import numpy as np

from surefoot.screen import Ref
from surefoot.surfaces.pixels.box import Box, Pixels
from surefoot.surfaces.pixels.display import Display, Frame
from surefoot.surfaces.pixels.entries import Entry, differ_by_a_caret
from surefoot.surfaces.pixels.eyes import Eyes
from surefoot.surfaces.pixels.landmarks import Landmarks
from surefoot.surfaces.pixels.lines import lifted
from surefoot.surfaces.pixels.scroller import Scroller
from surefoot.surfaces.pixels.sight import Sights
from surefoot.surfaces.pixels.view import Purpose, View, view_of


class Looking:
    def __init__(self, display: Display, timeout: float, folder: Path) -> None:
        self.eyes = Eyes(display)
        self.sights = Sights()
        self.scroller = Scroller(display, self.eyes, self.sights, timeout)
        self.entries: list[Entry] = []
        self.purpose = Purpose()
        self._landmarks = Landmarks(folder)

    def view(self, frame: Frame) -> View:
        return view_of(self.sights.of(self.scroller.picture(frame)), self.purpose, self.entries, self._landmarks)

    def enter(self, entry: Entry) -> None:
        self.entries = [*(old for old in self.entries if not old.box.meets(entry.box)), entry]

    def changed(self, view: View, refs: list[Ref], frame: Frame) -> Ref | None:
        """The first of these things that does not read in this frame as it did in the view, or has moved."""
        old, new = view.layout.sight.picture, self.scroller.picture(frame)
        unsure = [ref for ref in refs if not _looks_the_same(view.spots[ref].reads, old, new)]
        if not unsure:
            return None
        now = self.view(frame)
        for ref in unsure:
            there = ref in now.spots and now.spots[ref].box.has(view.spots[ref].aim.x, view.spots[ref].aim.y)
            if not there or now.reading(ref) != view.reading(ref) or now.is_covered(ref) != view.is_covered(ref):
                return ref
        return None


def _looks_the_same(box: Box, old: Pixels, new: Pixels) -> bool:
    """The pointer may tint what it is over."""
    before, after = box.of(old), box.of(new)
    if before.shape != after.shape or not before.size:
        return False
    if np.array_equal(before, after) or differ_by_a_caret(before[:, :, 1], after[:, :, 1]):
        return True
    one, other = (
        lifted(np.ascontiguousarray(own[:, :, 1]), Box(0, 0, box.width, box.height)) for own in (before, after)
    )
    return (
        abs(one.contrast - other.contrast) < 0.2 * one.contrast and np.abs(one.ink.astype(int) - other.ink).max() < 40
    )
