"""A copy of a VNC server's screen, which a thread keeps up to date.

A server may answer from a copy of its own, which it mends by polling. x11vnc compares one line in 32 at each
poll, and nothing in the protocol makes it look sooner. It polls between two answers, however slow or busy it is, so
its answers are counted. Only a server that knows fences is taken to answer with the screen as it is.
"""

import math
import struct
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable

import numpy as np

from surefoot.surfaces.pixels.displays import rfb, zrle
from surefoot.surfaces.pixels.displays.display import Frame

_RAW, _COPY, _ZRLE, _CURSOR, _RESIZE, _FENCES = 0, 1, 16, -239, -223, -312
_UPDATE, _BELL, _CUT_TEXT = 0, 2, 3  # a server's messages
_FENCE = 248  # a message of both sides. The other sends it back once it has dealt with all that came before.
_IN_ORDER, _ANSWER_ME = 0b11, 1 << 31  # its flags
_SWEEP_ANSWERS, _SWEEP_SECONDS = 48, 1.0  # both must pass for a server that polls to have looked at every line
_RED_GREEN_BLUE_SPARE = struct.pack(">BB??HHHBBB3x", 32, 24, False, True, 255, 255, 255, 0, 8, 16)


def _fence(flags: int, payload: bytes = b"") -> bytes:
    return struct.pack(">B3xIB", _FENCE, flags, len(payload)) + payload


class Framebuffer:
    """Raises OSError once the connection is lost, and calls `on_lost` then."""

    def __init__(self, wire: rfb.Wire, width: int, height: int, *, nearby: bool) -> None:
        self.on_lost: Callable[[], None] = lambda: None
        self._wire = wire
        self._pixels: Frame = np.zeros((height, width, 3), np.uint8)
        self._inflater = zlib.decompressobj()
        self._changed = threading.Condition()
        self._corners = 0  # updates that held the top left pixel
        self._failure = ""
        self._has_fences = False
        self._corners_before: float = 0  # how many of them cannot be the answer to the last request
        self._asked_at: deque[float] = deque(maxlen=_SWEEP_ANSWERS)
        self._asking = threading.Lock()
        self.lag = math.inf
        self.latest = self._pixels.copy()
        # With the cursor sent apart, it is not drawn in. On one machine, packing pixels costs more than it saves.
        encodings = (_COPY, *((_RAW,) if nearby else (_ZRLE, _RAW)), _CURSOR, _RESIZE, _FENCES)
        wire.send(struct.pack(">B3x", rfb.SET_PIXEL_FORMAT) + _RED_GREEN_BLUE_SPARE)
        wire.send(struct.pack(f">BxH{len(encodings)}i", rfb.SET_ENCODINGS, len(encodings), *encodings))
        wire.send(self._request(changes_only=False))
        wire.socket.settimeout(None)
        threading.Thread(target=self._follow, name="surefoot-vnc", daemon=True).start()
        self._wait_for(lambda: self._corners > 0)

    def fresh(self) -> Frame:
        """The screen as it was `lag` ago, or later. A server that is asked for one pixel sends its changes with it."""
        with self._asking:
            now, fenced = time.monotonic(), self._has_fences
            request = self._request(changes_only=True) + struct.pack(">B?HHHH", rfb.REQUEST, False, 0, 0, 1, 1)
            # An update that was already on its way may hold that pixel too. Only one behind the fence is the answer.
            self._corners_before = math.inf if fenced else self._corners
            self._wire.send(_fence(_IN_ORDER | _ANSWER_ME) + request if fenced else request)
            self._wait_for(lambda: self._corners > self._corners_before)
            self._asked_at.append(now)
            if fenced:
                self.lag = 0
            elif len(self._asked_at) == _SWEEP_ANSWERS:
                self.lag = max(now - self._asked_at[0], _SWEEP_SECONDS)
            return self.latest

    def _wait_for(self, condition: Callable[[], bool]) -> None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._failure or condition(), rfb.PATIENCE):
                raise TimeoutError("it has stopped answering")
        if self._failure:
            raise ConnectionError(self._failure)

    def _request(self, *, changes_only: bool) -> bytes:
        height, width, _ = self._pixels.shape
        return struct.pack(">B?HHHH", rfb.REQUEST, changes_only, 0, 0, width, height)

    def _follow(self) -> None:
        try:
            while True:
                self._read_message()
        except OSError as error:
            failure = error.strerror or str(error)
        except (ValueError, IndexError, zlib.error):
            failure = "it sent something that surefoot cannot read"
        with self._changed:
            self._failure = failure
            self._changed.notify_all()
        self.on_lost()

    def _read_message(self) -> None:
        (kind,) = self._wire.read(1)
        if kind == _UPDATE:
            self._read_update()
        elif kind == _CUT_TEXT:
            self._wire.read(3)
            self._wire.counted()
        elif kind == _FENCE:
            self._read_fence()
        elif kind != _BELL:
            raise ValueError(kind)

    def _read_fence(self) -> None:
        flags, length = self._wire.unpack("3xIB")
        payload = self._wire.read(length)
        if flags & _ANSWER_ME:  # which is also how a server says that it knows fences
            self._has_fences = True
            self._wire.send(_fence(flags & _IN_ORDER, payload))
        else:
            self._corners_before = self._corners

    def _read_update(self) -> None:
        corner = changed = resized = False
        for _ in range(self._wire.unpack("xH")[0]):
            x, y, width, height, encoding = self._wire.unpack("HHHHi")
            if encoding == _CURSOR:
                self._wire.read((4 * width + (width + 7) // 8) * height)
            elif encoding == _RESIZE:
                self._pixels, resized = np.zeros((height, width, 3), np.uint8), True
            else:
                area, patch = self._pixels[y : y + height, x : x + width], self._read_patch(width, height, encoding)
                changed = changed or not np.array_equal(area, patch)
                area[:] = patch
                corner = corner or (x, y) == (0, 0)
        self._wire.send(self._request(changes_only=not resized))
        if not resized:  # else it is blank until the next update
            with self._changed:
                if changed or self.latest.shape != self._pixels.shape:
                    self.latest = self._pixels.copy()
                self._corners += corner
                self._changed.notify_all()

    def _read_patch(self, width: int, height: int, encoding: int) -> Frame:
        if encoding == _RAW:
            return np.frombuffer(self._wire.read(4 * width * height), np.uint8).reshape(height, width, 4)[..., :3]
        if encoding == _COPY:
            x, y = self._wire.unpack("HH")
            return self._pixels[y : y + height, x : x + width].copy()
        if encoding == _ZRLE:
            return zrle.decode(self._inflater.decompress(self._wire.counted()), width, height)
        raise ValueError(encoding)
