"""Does one action in a tab, with real mouse and keys, while the page script checks the guard at each event."""

import asyncio
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from playwright.async_api import Error, Frame

from surefoot.errors import Blocked, MaybeSent, NotSent, PartlySent
from surefoot.screen import Action, Guard
from surefoot.surfaces.browser.tab import Tab

_FRAME_POINT = """(frame, {x, y}) => {
  const box = frame.getBoundingClientRect(), style = getComputedStyle(frame), scale = box.width / frame.offsetWidth;
  x = box.left + (frame.clientLeft + parseFloat(style.paddingLeft) + x) * scale;
  y = box.top + (frame.clientTop + parseFloat(style.paddingTop) + y) * scale;
  return frame.getRootNode().elementFromPoint(x, y) === frame ? {x, y} : {refusal: "Something covers its frame."};
}"""
_CHANGED = "The page changed just as the action was about to land."
_MAY_NEED_NO_INPUT = ("select", "fill", "leave", "scroll")
"""The page script may do these itself, in the call that checks the guard."""
_MOST_VISITS = 2
"""Arrow keys that come to one place more often than this lead nowhere."""


class Actor:
    def __init__(self, tab: Tab, frames: Mapping[str, Frame], timeout: float) -> None:
        """`frames` are those of the last look, by the document id with which their refs begin."""
        self._page, self._call = tab.page, tab.call
        self._frames = frames
        self._timeout = timeout

    async def act(self, action: Action, guard: Guard) -> None:
        frame = self._frames.get(action.ref.partition(":")[0], self._page.main_frame)
        try:
            point = await asyncio.wait_for(self._approach(frame, action, guard), self._timeout)
        except (Error, TimeoutError):
            if action.verb in _MAY_NEED_NO_INPUT:
                return
            raise NotSent(_CHANGED) from None
        if "refusal" in point:
            raise (Blocked if point.get("covered") else NotSent)(point["refusal"])
        if point.get("done"):
            return
        try:
            await asyncio.wait_for(self._send(frame, action, point), self._timeout)
            failure = await asyncio.wait_for(self._call(frame, "disarm"), self._timeout)
        except (Error, TimeoutError):
            if action.verb == "upload":
                raise MaybeSent("It did not take the file.") from None
            return  # the page has left, as it does when a link is clicked: the next look shows where to
        if failure and failure["pressed"] and action.verb == "drag":  # the page may still hold what was picked up
            raise MaybeSent(failure["refusal"])
        if failure:
            raise (PartlySent if failure["pressed"] else NotSent)(failure["refusal"])

    async def _approach(self, frame: Frame, action: Action, guard: Guard) -> dict[str, Any]:
        """Arms the action, after the arrow keys that lead to its cell or its value."""
        visits: Counter[str] = Counter()
        while "key" in (point := await self._arm(frame, action, guard)):
            visits[point["at"]] += 1
            if visits[point["at"]] > _MOST_VISITS:
                await self._call(frame, "disarm")
                return {"refusal": "The arrow keys do not lead there."}
            for _ in range(point["times"]):
                await self._page.keyboard.press(point["key"])
            await self._call(frame, "nextPaint")
        return point

    async def _arm(self, frame: Frame, action: Action, guard: Guard) -> dict[str, Any]:
        refs: dict[Frame, list[str]] = {frame: []}
        for ref in filter(None, guard):
            refs.setdefault(self._frames[ref.partition(":")[0]], []).append(ref)
        for other in refs.keys() - {frame}:
            checked = await self._armed(other, {"verb": "check", "guard": refs[other]})
            if "refusal" in checked:
                return checked
        point = await self._armed(frame, asdict(action) | {"guard": refs[frame], "confirm": None})
        return await _in_tab(frame, point)

    async def _armed(self, frame: Frame, action: Mapping[str, object]) -> dict[str, Any]:
        answer = await self._call(frame, "arm", action)
        return dict(json.loads(answer)) if answer else {"refusal": _CHANGED}

    async def _send(self, frame: Frame, action: Action, point: dict[str, Any]) -> None:
        mouse, keyboard = self._page.mouse, self._page.keyboard
        match action.verb:
            case "fill" | "type" if "segments" in point:
                for index, piece in enumerate(re.findall(r"\d+|[^\W\d]+", action.value)[: point["segments"]]):
                    await self._call(frame, "focusSegment", index)
                    await keyboard.type(piece)
            case "fill":
                await (keyboard.insert_text(action.value) if action.value else keyboard.press("Delete"))
            case "type":
                await keyboard.press("Backspace")
                for piece in re.split(r"([\n\t])", action.value):  # as keys, these would submit or leave the box
                    await (keyboard.insert_text(piece) if piece in ("\n", "\t") else keyboard.type(piece))
            case "upload":
                async with self._page.expect_file_chooser(timeout=self._timeout * 500) as opened:
                    await self._page.evaluate("0")  # Playwright does not wait until the page knows that it is listening
                    await mouse.click(point["x"], point["y"])
                await (await opened.value).set_files(action.value)
            case "press" | "press_on":
                await keyboard.press(action.value)
            case "hover":
                await mouse.move(point["x"], point["y"])
            case "right_click":
                await mouse.click(point["x"], point["y"], button="right")
            case "drag":
                await self._drag(frame, point["x"], point["y"])
            case _:
                await mouse.click(point["x"], point["y"], click_count=2 if action.verb == "double_click" else 1)

    async def _drag(self, frame: Frame, x: float, y: float) -> None:
        mouse = self._page.mouse
        await mouse.move(x, y)
        await mouse.down()
        try:
            await mouse.move(x + 12, y + 4, steps=3)  # a drag begins only after a few pixels
            for steps in 6, 2:  # the page may shift as it makes room, so the aim is taken twice
                goal = await _in_tab(frame, await self._call(frame, "aimDrop") or {})
                if "x" in goal:
                    await mouse.move(goal["x"], goal["y"] + steps, steps=steps)
            await self._call(frame, "nextPaint")
        finally:
            await mouse.up()


async def _in_tab(frame: Frame, point: dict[str, Any]) -> dict[str, Any]:
    """A point of a frame as a point of its tab, or a refusal if the frame is covered there."""
    while frame.parent_frame and "x" in point:
        holder = await frame.frame_element()
        point = await holder.evaluate(_FRAME_POINT, point)
        await holder.dispose()
        frame = frame.parent_frame
    return point
