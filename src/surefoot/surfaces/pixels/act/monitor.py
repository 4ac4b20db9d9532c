"""Takes frames until a display changes or is at rest. A caret, a clock or a spinner does not count as a change."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

from surefoot.surfaces.pixels.displays.display import Display, Frame

_INTERVAL = 0.015  # seconds between two frames, at the least
CALM = 0.06  # seconds without a change, for a screen to count as calm
_RECENT = 0.1  # seconds for which a frame that was found to be at rest is still the screen
_TILE = 16  # pixels
_ANIMATED_AFTER = 0.8  # seconds. A small area that has kept changing for so long is ignored from then on.
_SMALL = 0.04  # of the screen


class FrameMonitor:
    def __init__(self, display: Display, prefetch: Callable[[Frame], None] = lambda _: None) -> None:
        """`prefetch` is given each new frame that may turn out to be at rest."""
        self._display, self._prefetch = display, prefetch
        self._frame: Frame | None = None
        self._animated: Any = None  # a mask of tiles
        self._moved: Any = None  # a mask of the tiles that changed with the last frame
        self._taken_at = self._arrived_at = self._changed_at = 0.0
        self._durations = deque([0.0], maxlen=8)  # how long the last frames took to arrive
        self._same_frames = 0  # since the last change or input
        self.changes = 0  # counts the frames that differed from the one before
        self.seen_until = -math.inf
        """The last frame shows all that was drawn before this time. A wait that ends on no change goes by it."""

    def next_frame(self) -> Frame:
        time.sleep(max(0, self._taken_at + _INTERVAL - time.monotonic()))
        self._taken_at = time.monotonic()
        old, self._frame = self._frame, self._display.frame()
        self.seen_until, self._arrived_at = self._taken_at - self._display.lag(), time.monotonic()
        self._durations.append(self._arrived_at - self._taken_at)
        self._moved = None if old is self._frame else self._difference(old, self._frame)
        if self._moved is None:
            self._same_frames += 1
        else:
            self._changed_at, self._same_frames = self._arrived_at, 1
            self.changes += 1
        return self._frame

    def second_frame(self, quiet: float) -> Frame:
        """The next frame, while the last is being read. It comes a little later, if it then ends a `quiet` time."""
        if self._frame is not None and self._same_frames:
            if self._moved is not None:
                self._prefetch(self._frame)
            duration = min(self._durations)
            if 0 < (too_early := self._changed_at + quiet - duration - time.monotonic()) < duration:
                time.sleep(too_early)
        return self.next_frame()

    def fresh_frame(self) -> Frame:
        """A frame that shows all that has been drawn until now."""
        now = time.monotonic()
        frame = self.next_frame()
        while self.seen_until < now:
            frame = self.next_frame()
        return frame

    def _difference(self, old: Frame | None, new: Frame) -> Any:
        """The tiles in which something other than a caret has changed, or None."""
        tiles = (new.shape[0] // _TILE + 1, new.shape[1] // _TILE + 1)
        if old is None or old.shape != new.shape:
            self._animated = np.zeros(tiles, bool)
            return np.ones(tiles, bool)
        changed = cv2.threshold(cv2.cvtColor(cv2.absdiff(old, new), cv2.COLOR_RGB2GRAY), 3, 255, cv2.THRESH_BINARY)[1]
        _, _, width, height = cv2.boundingRect(changed)
        if not width or (height >= 11 and width <= 1 + height // 12):
            return None
        padded = cv2.copyMakeBorder(changed, 0, tiles[0] * _TILE - len(new), 0, tiles[1] * _TILE - new.shape[1], 0)
        moved = padded.reshape(tiles[0], _TILE, -1).max(axis=1).reshape(*tiles, _TILE).any(axis=2) & ~self._animated
        return moved if moved.any() else None

    def note_input(self) -> None:
        """Input has been sent, so earlier frames say nothing about being at rest."""
        self._changed_at, self._same_frames = time.monotonic(), 0

    def at_rest(self, quiet: float, limit: float) -> Frame | None:
        """A frame that has come twice and stayed for `quiet` seconds. None if there is none within `limit` seconds."""
        began = time.monotonic()
        times_moved = np.zeros(0, int)  # for each tile
        while True:
            frame = self.second_frame(quiet)
            if self._has_stayed(quiet):
                return frame
            if self._moved is not None:
                times_moved = self._moved.astype(int) + (times_moved if times_moved.shape == self._moved.shape else 0)
                animated = times_moved >= 3
                if time.monotonic() - began > _ANIMATED_AFTER and 0 < animated.mean() < _SMALL:
                    self._animated |= cv2.dilate(animated.astype(np.uint8), np.ones((3, 3), np.uint8)).astype(bool)
            if self.seen_until - began > limit:
                return None

    def lately_at_rest(self, quiet: float, limit: float) -> Frame | None:
        """As `at_rest`, but the last frame will do if it has only just come."""
        is_recent = time.monotonic() - self._arrived_at < _RECENT
        return self._frame if is_recent and self._has_stayed(quiet) else self.at_rest(quiet, limit)

    def _has_stayed(self, quiet: float) -> bool:
        is_confirmed = self._same_frames > 1 and self.seen_until >= self._changed_at
        return is_confirmed and self._arrived_at - self._changed_at >= quiet

    def next_change(self, limit: float) -> Frame | None:
        """The first frame in which something has changed. None if there is none within `limit` seconds."""
        began, count = time.monotonic(), self.changes
        self.next_frame()
        while self.changes == count and time.monotonic() - began < limit:
            self.next_frame()
        return self._frame if self.changes != count else None
