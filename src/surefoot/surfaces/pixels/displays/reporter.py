"""Hands a person's input on in order, from a thread of its own, so that a slow reader never holds the input up."""

import queue
import threading
from collections.abc import Callable


class Reporter:
    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="surefoot-reporter", daemon=True)
        self._thread.start()

    def later(self, call: Callable[[], None]) -> None:
        self._calls.put(call)

    def _work(self) -> None:
        while call := self._calls.get():
            call()

    def close(self) -> None:
        """Returns when everything has been handed on."""
        self._calls.put(None)
        self._thread.join()
