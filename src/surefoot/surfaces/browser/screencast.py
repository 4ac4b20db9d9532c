"""A picture of the page as it was just before each act.

A screenshot would come too late, since the act may leave the page. So the browser sends each frame that it draws, and
the last one before the act is kept.
"""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Page

_FRAMES_KEPT = 40
_LATE_FRAME_SECONDS = 0.2
_STREAM = {"format": "jpeg", "quality": 70, "maxWidth": 1400, "maxHeight": 1000}


class Screencast:
    def __init__(self, report: Callable[[dict[str, Any]], None]) -> None:
        self._report = report
        self._drawn: dict[Page, deque[dict[str, Any]]] = {}
        self._pending: list[asyncio.Task[None]] = []

    async def start(self, page: Page, session: CDPSession) -> None:
        drawn = self._drawn[page] = deque(maxlen=_FRAMES_KEPT)

        async def keep(picture: dict[str, Any]) -> None:
            drawn.append(picture)
            with contextlib.suppress(Error):
                await session.send("Page.screencastFrameAck", {"sessionId": picture["sessionId"]})

        session.on("Page.screencastFrame", keep)
        await session.send("Page.startScreencast", _STREAM)

    def note(self, frame: Frame, at: float, box: Mapping[str, float]) -> None:
        """An act has landed on this box of the frame. `at` is in milliseconds, by the browser's clock."""
        self._pending.append(asyncio.create_task(self._picture(frame, at, box)))

    async def _picture(self, frame: Frame, at: float, box: Mapping[str, float]) -> None:
        x, y = box["x"], box["y"]
        try:
            if frame.parent_frame and (outer := await (await frame.frame_element()).bounding_box()):
                x, y = x + outer["x"], y + outer["y"]
        except Error:  # the act has closed its frame, so the control's place is not known
            return
        await asyncio.sleep(_LATE_FRAME_SECONDS)
        earlier = [each for each in self._drawn.get(frame.page, ()) if each["metadata"]["timestamp"] * 1000 <= at]
        if earlier:
            size = [earlier[-1]["metadata"][side] for side in ("deviceWidth", "deviceHeight")]
            marked = [round(number) for number in (x, y, box["width"], box["height"])]
            self._report({"event": "picture", "at": at, "jpeg": earlier[-1]["data"], "size": size, "box": marked})

    async def finish(self) -> None:
        await asyncio.gather(*self._pending)
