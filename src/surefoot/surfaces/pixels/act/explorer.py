"""Decides when a step needs what lies beyond the screen, and has it scrolled to."""

import hashlib
from functools import partial

from surefoot.screen import Hints
from surefoot.surfaces.pixels.act.live_screen import LiveScreen
from surefoot.surfaces.pixels.displays.display import Frame
from surefoot.surfaces.pixels.layout.grouping import Layout, lay_out
from surefoot.surfaces.pixels.layout.long_lists import LongList, long_lists
from surefoot.surfaces.pixels.layout.view import View
from surefoot.surfaces.pixels.vision.scan import Scan
from surefoot.text.misread import skeleton


class Explorer:
    def __init__(self, live: LiveScreen) -> None:
        self._live, self._monitor, self._scroller, self._panner = live, live.monitor, live.scroller, live.panner
        self._scrolled_at: int | None = None  # the monitor's count of changes when everything had last been seen
        self._retries = 0  # how many screens in a row would not do
        self._unscrollable: list[bytes] = []  # the digests of lists that were found not to scroll

    @property
    def is_partial(self) -> bool:
        return self._scroller.is_partial or self._panner.has_panned

    def note_action(self) -> None:
        self._scrolled_at = None

    def widened(self, view: View, frame: Frame, hints: Hints) -> View:
        """The view, with what lies beyond the screen if that may matter."""
        self._retries = self._retries + 1 if hints.again else 0
        return self._scrolled_if_needed(*self._panned_if_needed(view, frame, hints), hints)

    def scrolled_at_once(self, hints: Hints) -> View | None:
        """A known list that lacks a record with no twin is scrolled without a wait for it to rest. Else None."""
        if not (hints.choosing and hints.unique) or self._panner.has_panned:
            return None
        frame = self._monitor.next_frame()
        if self._live.display.lag() or not self._scroller.began_at(frame):
            return None
        scan = self._live.scans.of(frame)
        lists = [] if _is_enough(scan, hints) else self._lists_to_scroll(lay_out(scan, []), frame)
        last = self._scrolled_through(frame, lists, hints) if lists else frame
        return None if last is frame else self._live.view(last)

    def _panned_if_needed(self, view: View, frame: Frame, hints: Hints) -> tuple[View, Frame]:
        """Sideways is tried after up and down has been. A record is never chosen with some of its columns hidden so."""
        had_panned = self._panner.has_panned
        if hints.choosing:
            moved = self._panner.go_back(frame)
        else:
            moved = self._panner.go_on(frame) if self._retries > 1 else None
        if moved is not None:
            self._scroller.forget()
            return self._live.view(moved), moved
        return (view if had_panned == self._panner.has_panned else self._live.view(frame)), frame

    def _scrolled_if_needed(self, view: View, frame: Frame, hints: Hints) -> View:
        scan = self._live.scans.of(frame)
        if self._monitor.changes == self._scrolled_at or _is_enough(view.layout.scan, hints):
            return view
        layout = lay_out(scan, []) if self._scroller.has_scrolled else view.layout
        lists = self._lists_to_scroll(layout, frame) if hints.choosing or hints.whole else []
        shown = _shown(view.layout.scan, hints)
        # What has been scrolled out of view may have changed since it was seen.
        is_out_of_view = shown != _shown(scan, hints)
        is_out_of_view = is_out_of_view or not all(self._scroller.shows(entry.box) for entry in self._live.entries)
        is_stale = self._scroller.has_scrolled and (hints.choosing or hints.again or (hints.calm and is_out_of_view))
        if not lists and not is_stale and not hints.whole and not (hints.again and not all(shown)):
            return view
        return self._live.view(self._scrolled_through(frame, lists, hints))

    def _lists_to_scroll(self, layout: Layout, frame: Frame) -> list[LongList]:
        return [long_list for long_list in long_lists(layout) if _digest(long_list, frame) not in self._unscrollable]

    def _scrolled_through(self, frame: Frame, lists: list[LongList], hints: Hints) -> Frame:
        largest = max(lists, key=lambda long_list: long_list.box.area, default=None)
        is_enough = partial(_is_enough, hints=hints)
        last = self._scroller.scroll_through(frame, largest, is_enough, go_back=not hints.choosing)
        if largest and last is frame and not self._scroller.has_scrolled:
            self._unscrollable = [*self._unscrollable[-20:], _digest(largest, frame)]
        self._scrolled_at = None if is_enough(self._live.scans.of(last)) else self._monitor.changes
        return last


def _shown(scan: Scan, hints: Hints) -> list[bool]:
    """For each wanted text, whether all its words are somewhere in the picture."""
    shown = skeleton(" ".join(line.text for line in scan.texts))
    return [all(skeleton(word) in shown for word in text.split()) for text in hints.wanted]


def _is_enough(scan: Scan, hints: Hints) -> bool:
    """Whether scrolling can stop, since a record with no twin seems to show. If not so, the next try scrolls on."""
    if not hints.unique or not hints.choosing:
        return hints.unique and all(_shown(scan, hints))
    words = {skeleton(word) for text in hints.wanted for word in text.split()}
    lines = (set(map(skeleton, line.text.split())) for line in scan.texts)
    return not hints.again and words == {word for line in lines if line <= words for word in line}


def _digest(long_list: LongList, frame: Frame) -> bytes:
    return hashlib.sha256(long_list.box.grown(40).crop(frame).tobytes()).digest()
