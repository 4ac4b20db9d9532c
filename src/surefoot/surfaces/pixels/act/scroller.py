"""Scrolls through a list or a page to see all of it, and back to any part."""

import contextlib
import time
from collections import deque
from collections.abc import Callable

from surefoot.errors import NotSent
from surefoot.surfaces.pixels.act.monitor import FrameMonitor
from surefoot.surfaces.pixels.displays.display import Display, Frame
from surefoot.surfaces.pixels.layout.grouping import lay_out
from surefoot.surfaces.pixels.layout.long_lists import LongList
from surefoot.surfaces.pixels.vision.box import Box, Pixels, around, whole
from surefoot.surfaces.pixels.vision.scan import Scan
from surefoot.surfaces.pixels.vision.scan_cache import ScanCache
from surefoot.surfaces.pixels.vision.stitching import Stitcher

_TO_THE_TOP = -40  # notches
_LEAST_WAIT = 0.3  # seconds that a screen is given to scroll, at the least
_MOST_TURNS = 200


class Scroller:
    def __init__(self, display: Display, monitor: FrameMonitor, scans: ScanCache, timeout: float) -> None:
        self._display, self._monitor, self._scans, self._timeout = display, monitor, scans, timeout
        self._stitcher: Stitcher | None = None
        self._pixels_per_notch: dict[str, float] = {}  # by the name of the list, which is empty for the page
        self._anchor: Box | None = None  # what was last brought into view
        self._list_name = ""
        self._x = self._y = 0
        self._slowest = 0.0  # seconds that recent turns of the wheel took to show
        self._known_tops: deque[set[tuple[str, int]]] = deque(maxlen=20)  # frames that are known to show the top
        self.last_click: Box | None = None
        self.is_partial = False  # the last `scroll_through` could not see everything

    @property
    def has_scrolled(self) -> bool:
        return self._stitcher is not None

    def forget(self) -> None:
        self._stitcher, self._anchor, self.is_partial = None, None, False

    def picture(self, frame: Frame) -> Pixels:
        """The frame, with whatever of it has been seen to lie above and below."""
        if self._stitcher and not self._stitcher.follow(self._scans.of(frame)):
            self.forget()
        return self._stitcher.picture if self._stitcher else frame

    def in_frame(self, box: Box) -> Box:
        return self._stitcher.in_frame(box) if self._stitcher else box

    def shows(self, box: Box) -> bool:
        return not self._stitcher or not self._stitcher.distance_to(box)

    def began_at(self, frame: Frame) -> bool:
        """Whether this very picture has been seen before, and shows the top of something that was scrolled."""
        return self._scans.has(frame) and _positions(self._scans.of(frame)) in self._known_tops

    def scroll_through(
        self, frame: Frame, long_list: LongList | None, is_enough: Callable[[Scan], bool], *, go_back: bool
    ) -> Frame:
        """Scrolls the list, or else the page, from its top to its end or until `is_enough`. Returns the last frame."""
        anchor = self._anchor
        if long_list or not self._stitcher:
            self._place_pointer(self._scans.of(frame), long_list)
        self.forget()
        for _ in range(_MOST_TURNS):
            if (positions := _positions(self._scans.of(frame))) in self._known_tops:
                break
            if (moved := self._turn_wheel(frame, _TO_THE_TOP)) is None:
                self._known_tops.append(positions)
                break
            frame = moved
        stitcher = Stitcher(self._scans.of(frame))
        while not (stitcher.window and is_enough(stitcher.latest)):
            if stitcher.window:
                notches = self._notches(0.7 * stitcher.window.height)
            else:
                notches = self._notches(0.6 * long_list.box.height) if long_list else 1
            offset = stitcher.offset
            if (moved := self._turn_wheel(frame, notches)) is None:
                break
            frame = moved
            if not stitcher.follow(self._scans.of(frame)) or stitcher.is_too_tall:
                self.is_partial = True
                break
            notch = (stitcher.offset - offset) / notches
            if notch <= 0:
                break
            self._pixels_per_notch[self._list_name] = max(self._pixels_per_notch.get(self._list_name, 0), notch)
        if stitcher.window and stitcher.latest.picture.shape == frame.shape:
            self._stitcher = stitcher
            if go_back and not self.is_partial:
                with contextlib.suppress(NotSent):
                    self.bring_into_view(anchor or Box(stitcher.window.x, 0, stitcher.window.x, 0))
                return stitcher.latest.picture
        return frame

    def bring_into_view(self, box: Box) -> None:
        """Scrolls until this part of the picture is in view."""
        if self._stitcher and self._stitcher.scrolls(box.x):
            self._anchor = box
        for _ in range(_MOST_TURNS):
            stitcher = self._stitcher
            if not stitcher or not stitcher.window or not (distance := stitcher.distance_to(box)):
                return
            notches = self._notches(min(abs(distance), 0.7 * stitcher.window.height)) * (1 if distance > 0 else -1)
            offset = stitcher.offset
            frame = self._turn_wheel(stitcher.latest.picture, notches)
            if frame is None or not stitcher.follow(self._scans.of(frame)) or stitcher.offset == offset:
                break
        self.forget()
        raise NotSent("It could not be scrolled into view.")

    def _notches(self, pixels: float) -> int:
        per_notch = self._pixels_per_notch.get(self._list_name)
        return max(1, int(pixels / per_notch)) if per_notch else 1

    def _place_pointer(self, scan: Scan, long_list: LongList | None) -> None:
        """Picks a blank point that no box will scroll under, since the wheel changes some boxes, tabs and desktops."""
        self._list_name = long_list.name if long_list else ""
        if long_list:
            area = long_list.records
        else:
            texts = [line.box for line in scan.texts] or [whole(scan.picture)]
            near = self.last_click or texts[len(texts) // 2]
            window = next((pane for pane in reversed(scan.panes) if pane.contains(near)), whole(scan.picture))
            area = around([box for box in texts if window.contains(box)] or [window])
        boxes = [widget.box for widget in lay_out(scan, []).widgets if widget.role != "button"]
        boxes = [box for box in boxes if box.overlaps(area)]
        ys = area.y, area.y + 20, area.y - 20
        points = [Box(x, y, x, y) for x in range(area.left + 8, area.right, 16) for y in ys]

        def risk(point: Box) -> tuple[bool, bool, bool, int]:
            under = [box for box in boxes if box.grown(8).overlap_x(point) >= 0]
            is_inked = not long_list and any(line.box.grown(8).contains(point) for line in scan.lines)
            return any(box.contains(point) for box in under), is_inked, bool(under), abs(point.x - area.x)

        point = min(points or [area], key=risk)
        self._x, self._y = point.x, point.y

    def _turn_wheel(self, frame: Frame, notches: int) -> Frame | None:
        """The frame after a turn of the wheel, or None if the text has not moved."""
        positions = _positions(self._scans.of(frame))
        began = time.monotonic()
        self._display.scroll(self._x, self._y, notches)
        self._monitor.note_input()
        is_last = False
        while not is_last:
            # A slow frame can use up the wait, so only one that is newer may show that a list has ended.
            seen = self._monitor.next_change(0)
            is_last = self._monitor.seen_until - began > max(_LEAST_WAIT, 3 * self._slowest)
            if seen is None:
                continue
            waited = time.monotonic() - began
            # The list has stopped at a known picture before, so there is no need to wait for it to rest.
            now = seen if self._scans.has(seen) else self._monitor.at_rest(0, self._timeout)
            if now is not None and len(_positions(self._scans.of(now)) - positions) > 1:
                self._slowest = max(0.7 * self._slowest, waited)
                return now
        return None


def _positions(scan: Scan) -> set[tuple[str, int]]:
    return {(line.text, line.box.y // 4) for line in scan.texts}
