"""Results that are kept for as long as they are among the latest to be asked for."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from surefoot.surfaces.pixels.vision.box import Pixels

T = TypeVar("T")


class Memo(Generic[T]):
    """A thread that asks for what another is working out waits for it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: OrderedDict[Hashable, T] = OrderedDict()
        self._begun: set[Hashable] = set()
        self._lock = threading.Condition()

    def get(self, pixels: Pixels, how: Hashable, work_out: Callable[[], T]) -> T:
        """The result must depend on nothing but `pixels` and `how`."""
        key = hashlib.blake2b(pixels.tobytes(), digest_size=16).digest(), pixels.shape, how
        with self._lock:
            self._lock.wait_for(lambda: key not in self._begun)
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
            self._begun.add(key)
        try:
            result = work_out()
            with self._lock:
                self._kept[key] = result
                if len(self._kept) > self._size:
                    self._kept.popitem(last=False)
            return result
        finally:
            with self._lock:
                self._begun.remove(key)
                self._lock.notify_all()
