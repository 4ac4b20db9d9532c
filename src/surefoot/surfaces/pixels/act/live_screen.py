"""A display during a replay: its current view, with all that scrolling has shown and what was typed."""

import time
from collections.abc import Callable
from functools import reduce
from pathlib import Path

import numpy as np

from surefoot.screen import Ref
from surefoot.surfaces.pixels.act.anchors import AnchoredEntry, anchors_of
from surefoot.surfaces.pixels.act.monitor import CALM, FrameMonitor
from surefoot.surfaces.pixels.act.panner import Panner
from surefoot.surfaces.pixels.act.scroller import Scroller
from surefoot.surfaces.pixels.displays.display import Display, Frame
from surefoot.surfaces.pixels.layout.entries import Entry, differ_by_a_caret, with_entry
from surefoot.surfaces.pixels.layout.grouping import lay_out
from surefoot.surfaces.pixels.layout.unlabelled import UnlabelledControls
from surefoot.surfaces.pixels.layout.view import Purpose, View, view_of
from surefoot.surfaces.pixels.vision.box import Box, Pixels, whole
from surefoot.surfaces.pixels.vision.certainty import SecondReading
from surefoot.surfaces.pixels.vision.lines import line_in
from surefoot.surfaces.pixels.vision.scan import Scan
from surefoot.surfaces.pixels.vision.scan_cache import ScanCache

_PATIENCE = 1.5  # seconds


class LiveScreen:
    def __init__(self, display: Display, timeout: float, folder: Path) -> None:
        self.display = display
        self.scans = ScanCache()
        self.monitor = FrameMonitor(display, self._prefetch)
        self.scroller = Scroller(display, self.monitor, self.scans, timeout)
        self.panner = Panner(display, self.monitor, self.scans, timeout)
        self.entries: list[Entry] = []
        self.purpose = Purpose()
        self._unlabelled = UnlabelledControls(folder)

    def _prefetch(self, frame: Frame) -> None:
        typed_in, second_reading = [entry.box for entry in self.entries], SecondReading(self.purpose.wanted)

        def prepare(scan: Scan) -> None:
            """The slow parts of a view, whose results are kept."""
            layout = lay_out(scan, typed_in)
            for line in (*(line for widget in layout.widgets for line in widget.lines), *layout.free):
                if line.text:
                    second_reading.check([line])

        self.scans.prefetch(frame, prepare)

    def view(self, frame: Frame) -> View:
        scan = self.panner.trimmed(self.scans.of(self.scroller.picture(frame)))
        self._follow_entries(scan)
        return view_of(scan, self.purpose, self.entries, self._unlabelled)

    def _follow_entries(self, scan: Scan) -> None:
        for entry in self.entries:
            if isinstance(entry, AnchoredEntry) and (box := entry.place_in(scan)) != entry.box:
                if entry.is_named_by_prompt:
                    self._unlabelled.note_prompt(box, entry.name)
                entry.box = box
        self.entries = reduce(with_entry, self.entries, list[Entry]())

    def begin_entry(self, view: View, box: Box, name: str, *, secret: bool) -> Entry:
        anchors, is_prompt = anchors_of(box, view.layout.scan), self._unlabelled.prompt(box) == name
        entry = AnchoredEntry(box, name, secret=secret, anchors=anchors, is_named_by_prompt=is_prompt)
        self.entries = with_entry(self.entries, entry)
        return entry

    def until(self, holds: Callable[[View], bool], patience: float = _PATIENCE, *, at_rest: bool = True) -> View:
        """The first view of which this holds, or else the last, once the screen has stood still for `patience`."""
        began = changed_at = time.monotonic()
        changes, seen = self.monitor.changes, None
        while True:
            frame = self.monitor.at_rest(0.05, patience) if at_rest else None
            frame = self.monitor.next_frame() if frame is None else frame
            if self.monitor.changes != changes:
                if not at_rest:  # it takes as long to read this frame as to get another, which the next step needs
                    frame = self.monitor.second_frame(CALM)
                changes, changed_at = self.monitor.changes, time.monotonic()
            is_late = self.monitor.seen_until > min(changed_at + patience, began + 8 * patience)
            if frame is not seen:
                seen, view = frame, self.view(frame)
                if holds(view):
                    return view
            if is_late:
                return view

    def click(self, box: Box, count: int = 1) -> None:
        place = self.scroller.last_click = self.scroller.in_frame(box)
        self.display.click(place.x, place.y, count)
        self.monitor.note_input()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.display.press(key)

    def first_changed(self, view: View, refs: list[Ref], frame: Frame) -> Ref | None:
        """The first of these things that has moved, or that reads otherwise in this frame than it did in the view."""
        old, boxes = view.layout.scan.picture, {ref: view.locations[ref].content for ref in refs}
        if all(_looks_the_same(box.crop(old), self.scroller.in_frame(box).crop(frame)) for box in boxes.values()):
            return None
        new = self.scroller.picture(frame)
        unsure = [ref for ref, box in boxes.items() if not _looks_the_same(box.crop(old), box.crop(new))]
        if not unsure:
            return None
        now = self.view(frame)
        for ref in unsure:
            there = ref in now.locations and now.locations[ref].box.has_centre_of(view.locations[ref].click_at)
            if not there or now.reading(ref) != view.reading(ref) or now.is_covered(ref) != view.is_covered(ref):
                return ref
        return None


def _looks_the_same(before: Pixels, after: Pixels) -> bool:
    """Allows for a caret, and for the tint that a thing may take under the pointer."""
    if before.shape != after.shape or not before.size:
        return False
    if np.array_equal(before, after) or differ_by_a_caret(before[:, :, 1], after[:, :, 1]):
        return True
    old, new = (line_in(np.ascontiguousarray(crop[:, :, 1]), whole(crop)) for crop in (before, after))
    return abs(old.contrast - new.contrast) < 0.2 * old.contrast and np.abs(old.ink.astype(int) - new.ink).max() < 40
