"""One tab of a replay: calls into its page script, how much of it is drawn, and what it keeps."""

import asyncio
import contextlib
import json
from dataclasses import dataclass
from typing import Any

from playwright.async_api import CDPSession, Error, Frame, Page

_CORNER = {"x": 0, "y": 0, "width": 16, "height": 16, "scale": 1}
_LOADS_KEPT = 10


@dataclass
class Tab:
    page: Page
    session: CDPSession | None = None  # a pop-up may be looked at before it has one
    _freed_at: int = 0

    async def call(self, frame: Frame, function: str, *arguments: object) -> Any:
        """What a function of `page/replay.js` returns. None if the frame's document does not have the script.

        The main frame is asked through DevTools, since Playwright first puts a script of its own into each document.
        """
        expression = f"window.__surefoot?.{function}({', '.join(map(json.dumps, arguments))})"
        if frame is not self.page.main_frame or not self.session:
            return await frame.evaluate(expression)
        options = {"awaitPromise": True, "returnByValue": True, "userGesture": True}
        answer = await self.session.send("Runtime.evaluate", {"expression": expression, **options})
        if "exceptionDetails" in answer:
            raise Error(f"{function}: {answer['result'].get('description', 'Error: it was refused')}")
        return answer["result"].get("value")

    async def free_old_pages(self, loads: int) -> None:
        """`loads` counts the pages so far. Left to itself, a busy tab keeps some 100 MB of those that are gone."""
        if self.session and abs(loads - self._freed_at) >= _LOADS_KEPT:
            self._freed_at = loads
            with contextlib.suppress(Error, TimeoutError):
                await asyncio.wait_for(self.session.send("HeapProfiler.collectGarbage"), 1)

    async def draw_only_a_corner(self) -> None:
        """For a tab that nobody sees. The page keeps its size, and a screenshot still shows all of it.

        Chromium sends a click to a frame of another process by what is drawn, so the first frame puts an end to this.
        """
        size, session = self.page.viewport_size, self.session
        if not (size and session):
            return
        whole = {**size, "screenWidth": size["width"], "screenHeight": size["height"]}
        whole |= {"deviceScaleFactor": 1, "mobile": False}

        async def draw_all(_: Frame) -> None:
            with contextlib.suppress(Error):
                await session.send("Emulation.setDeviceMetricsOverride", whole)

        self.page.once("frameattached", draw_all)
        await session.send("Emulation.setDeviceMetricsOverride", {**whole, "viewport": _CORNER})
