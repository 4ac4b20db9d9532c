"""The latest pictures, each scanned only once, since every row of a sheet passes the same screens."""

import threading
import zlib
from collections import OrderedDict, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from surefoot.surfaces.pixels.vision.box import Pixels
from surefoot.surfaces.pixels.vision.lines import find_lines
from surefoot.surfaces.pixels.vision.ocr import read
from surefoot.surfaces.pixels.vision.scan import Scan
from surefoot.surfaces.pixels.vision.shapes import find_shapes

_KEPT_PIXELS = 24_000_000
_RECENT = 2  # so many of the latest pictures are kept, even if they were seen only once


class ScanCache:
    def __init__(self) -> None:
        self._kept: OrderedDict[int, Scan] = OrderedDict()
        self._asked: deque[int] = deque(maxlen=200)
        self._latest: tuple[Pixels, Scan] | None = None
        self._worker = ThreadPoolExecutor(1, "surefoot-scan")
        self._pending: tuple[Pixels, Future[Scan]] | None = None
        self._keyed: tuple[Pixels, int] | None = None
        self._preparing = threading.Lock()

    def has(self, picture: Pixels) -> bool:
        return self._cached(self._key(picture), picture) is not None

    def prefetch(self, picture: Pixels, prepare: Callable[[Scan], object]) -> None:
        """Scans, reads and prepares on another thread, while the caller checks that the screen is at rest."""
        if not self.has(picture):
            self._worker.submit(self._prepare, self._begin(picture), prepare)

    def of(self, picture: Pixels) -> Scan:
        if self._latest and self._latest[0] is picture:
            return self._latest[1]
        key = self._key(picture)
        self._asked.append(key)
        scan = self._kept[key] = self._cached(key, picture) or self._begin(picture).result()
        with self._preparing:
            self._latest = picture, scan
        self._kept.move_to_end(key)
        while len(self._kept) > 2 and sum(kept.shapes.grey.size for kept in self._kept.values()) > _KEPT_PIXELS:
            seen_once = (old for old in list(self._kept)[:-_RECENT] if self._asked.count(old) < 2)
            # A layout points back at its scan, so without `clear` only the garbage collector would free them.
            self._kept.pop(next(seen_once, next(iter(self._kept)))).layouts.clear()
        return scan

    def _cached(self, key: int, picture: Pixels) -> Scan | None:
        scan = self._kept.get(key)
        return scan if scan and (scan.picture is picture or np.array_equal(scan.picture, picture)) else None

    def _begin(self, picture: Pixels) -> Future[Scan]:
        if self._pending:
            if np.array_equal(self._pending[0], picture):
                return self._pending[1]
            if not self._pending[1].cancel():
                self._worker.submit(self._free_unless_kept, self._pending[1])
        pending = self._worker.submit(_scanned, picture)
        self._pending = picture, pending
        self._worker.submit(self._read_ahead, pending)
        return pending

    def _read_ahead(self, pending: Future[Scan]) -> None:
        """Fills the cache of readings from the bottom up, while the caller reads from the top down."""
        for line in [] if pending.cancelled() else reversed(pending.result().lines):
            if not self._pending or self._pending[1] is not pending:
                return
            if not line.is_icon:
                read(line.ink)

    def _prepare(self, pending: Future[Scan], prepare: Callable[[Scan], object]) -> None:
        """Unless a later picture has come, or the caller has taken the scan and is doing the same."""
        with self._preparing:
            is_current = self._pending and self._pending[1] is pending
            if is_current and not (self._latest and self._latest[1] is pending.result()):
                prepare(pending.result())

    def _free_unless_kept(self, earlier: Future[Scan]) -> None:
        if earlier.result() not in list(self._kept.values()):
            earlier.result().layouts.clear()

    def _key(self, picture: Pixels) -> int:
        if not self._keyed or self._keyed[0] is not picture:
            self._keyed = picture, zlib.crc32(np.ascontiguousarray(picture).data)
        return self._keyed[1]


def _scanned(picture: Pixels) -> Scan:
    shapes = find_shapes(picture)
    return Scan(picture, shapes, find_lines(shapes))
