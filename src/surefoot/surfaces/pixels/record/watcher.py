"""Watches a person use a display. Frames are queued and read on another thread, so a fast person loses nothing."""

import contextlib
import heapq
import itertools
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from surefoot.errors import NotSent, StepError, SurefootError
from surefoot.surfaces.pixels.displays.display import Display, Input
from surefoot.surfaces.pixels.record.gestures import Gestures, TimedFrame
from surefoot.workflow.addresses import is_screen

_LAG = 1000  # milliseconds by which an input may be reported late
_INTERVAL = 0.2  # seconds between two frames of a screen that nobody touches
_MOST_WAITING = 40


class PixelWatcher:
    """Calls `report` with each event, on its own thread. `closed` is set when the person closes the window."""

    def __init__(self, report: Callable[[dict[str, Any]], None], display: Display, folder: Path) -> None:
        self.closed = threading.Event()
        self.hint = ""
        self._report, self._display, self._folder = report, display, folder
        self._waiting: list[tuple[float, int, Input | TimedFrame]] = []
        self._order = itertools.count()
        self._lock = threading.Lock()
        self._stopping, self._stopped = threading.Event(), threading.Event()
        self._threads: list[threading.Thread] = []
        self._failure: Exception | None = None

    def open(self, url: str, input_values: Iterable[str], *, stay: bool = False) -> None:
        """With `stay`, a browser keeps the page that it shows."""
        gestures = Gestures(self._report, self._folder, tuple(input_values), beside_terminal=url == "desktop")
        self.hint = self._display.watch(self._add, self.closed.set)
        try:
            if not (stay or is_screen(url)):
                self._display.open(url)
        except NotSent as why:
            raise SurefootError(f"Cannot open the app: {why}. Check the address, and that the app is up.") from None
        self._threads = [
            threading.Thread(target=self._keep_taking_frames, daemon=True),
            threading.Thread(target=self._keep_reading, args=(gestures,), daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def _add(self, moment: Input | TimedFrame) -> None:
        with self._lock:
            heapq.heappush(self._waiting, (moment.at, next(self._order), moment))

    def _keep_taking_frames(self) -> None:
        """A message that the app shows for a moment is part of the demonstration too."""
        last = None
        with contextlib.suppress(StepError, SurefootError):  # the window has been closed
            while True:
                is_last = self._stopping.wait(_INTERVAL)
                if is_last or len(self._waiting) < _MOST_WAITING:
                    frame = self._display.frame()
                    if frame is not last:
                        self._add(TimedFrame(time.time() * 1000, last := frame))
                if is_last:
                    return

    def _keep_reading(self, gestures: Gestures) -> None:
        try:
            while True:
                is_last = self._stopped.wait(0.05)
                while moment := self._next(float("inf") if is_last else time.time() * 1000 - _LAG):
                    gestures.add(moment)
                if is_last:
                    gestures.finish()
                    return
        except Exception as error:  # raised again by `close`, on the caller's thread
            self._failure = error
            self.closed.set()

    def _next(self, before: float) -> Input | TimedFrame | None:
        with self._lock:
            return heapq.heappop(self._waiting)[2] if self._waiting and self._waiting[0][0] < before else None

    def close(self) -> None:
        """Returns when every input has been read."""
        self._stopping.set()
        for frame_taker in self._threads[:1]:
            frame_taker.join()
        self._display.close()
        self._stopped.set()
        for thread in self._threads:
            thread.join()
        if self._failure:
            raise self._failure
