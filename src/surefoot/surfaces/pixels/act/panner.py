"""Scrolls sideways where a text runs off the right of the screen, and back. The pictures are not joined."""

import math
import time

from surefoot.surfaces.pixels.act.monitor import FrameMonitor
from surefoot.surfaces.pixels.displays.display import Display, Frame
from surefoot.surfaces.pixels.layout.grouping import in_no_widget, lay_out
from surefoot.surfaces.pixels.vision.box import Box
from surefoot.surfaces.pixels.vision.scan import Scan
from surefoot.surfaces.pixels.vision.scan_cache import ScanCache

_STEP, _FARTHEST = 2, 8  # notches
_LEAST_WAIT = 0.5  # seconds that a screen is given to move, at the least


class Panner:
    def __init__(self, display: Display, monitor: FrameMonitor, scans: ScanCache, timeout: float) -> None:
        self._display, self._monitor, self._scans, self._timeout = display, monitor, scans, timeout
        self._notches = 0  # to the right, whether or not they were seen to move anything
        self._is_at_end = False
        self._slowest = 0.0  # seconds that a turn of the wheel took to show
        self._point = Box(0, 0, 0, 0)
        self._trimmed: tuple[Scan, Scan] | None = None

    @property
    def has_panned(self) -> bool:
        return self._notches > 0

    def forget(self) -> None:
        self._notches, self._is_at_end = 0, False

    def trimmed(self, scan: Scan) -> Scan:
        """Without the texts that the left edge may have cut, lest "Mary Ann Lee" be read as "Ann Lee"."""
        if not self.has_panned:
            return scan
        if not self._trimmed or self._trimmed[0] is not scan:
            if self._trimmed:
                self._trimmed[1].layouts.clear()  # which point back at it
            whole = [line for line in scan.lines if line.box.left > line.box.height]
            self._trimmed = scan, Scan(scan.picture, scan.shapes, whole)
        return self._trimmed[1]

    def go_on(self, frame: Frame) -> Frame | None:
        """Goes a step to the right, or back once there is no more to see. Returns the frame, if it has moved."""
        cut = next((line.box for line in self._scans.of(frame).texts if line.runs_off), None)
        if not cut or self._is_at_end:
            return self.go_back(frame)
        self._point = cut
        self._notches += _STEP
        moved = self._turn_wheel(frame, _STEP)
        self._is_at_end = moved is None or self._notches >= _FARTHEST
        return moved

    def go_back(self, frame: Frame) -> Frame | None:
        moved = self._turn_wheel(frame, -self._notches) if self.has_panned else None
        self.forget()
        return moved

    def _turn_wheel(self, frame: Frame, notches: int) -> Frame | None:
        """The pointer is put on plain text, since the wheel changes some boxes."""
        scan = self._scans.of(frame)
        plain = [line.box for line in in_no_widget(scan.texts, lay_out(scan, []).widgets)]
        near = self._point.x, self._point.y
        self._point = min(plain, key=lambda box: math.dist((box.x, box.y), near), default=self._point)
        began = time.monotonic()
        self._display.scroll(self._point.x, self._point.y, notches, sideways=True)
        self._monitor.note_input()
        while self._monitor.seen_until - began < max(_LEAST_WAIT, 3 * self._slowest):
            if self._monitor.next_change(0) is not None:
                waited, now = time.monotonic() - began, self._monitor.at_rest(0, self._timeout)
                if now is not None and len(_positions(self._scans.of(now)) - _positions(scan)) > 1:
                    self._slowest = waited
                    return now
        return None


def _positions(scan: Scan) -> set[tuple[str, int]]:
    return {(line.text, line.box.left // 4) for line in scan.texts}
