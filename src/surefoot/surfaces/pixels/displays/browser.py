"""A browser seen only as pixels. Nothing is read from the page but its window's width and a key's spelling.

Two things are drawn outside the page.

- `alert`, `confirm` and `prompt`, which no frame shows. In a replay the answer is Cancel and the call raises
  MaybeSent, since the box may have said that a write failed. In a demonstration they are left to the person, whose
  answer is not reported.
- The open list of a `<select>`. A frame may show it, but a click falls through it, and a person's choice in it is
  not reported. Keys do reach it, and the closed box shows the choice: give `type` one character at a time.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from playwright.async_api import Dialog, Error, Page
from playwright.async_api import Frame as PageFrame

from surefoot.errors import Lost, MaybeSent, NotSent
from surefoot.surfaces.browser.chromium import Chromium, first_line
from surefoot.surfaces.pixels.displays.browser_watch import BrowserWatch
from surefoot.surfaces.pixels.displays.display import Frame, Input
from surefoot.surfaces.pixels.displays.page_text import TEXT_IN
from surefoot.surfaces.pixels.displays.tabs import Decoder, Tabs

T = TypeVar("T")

_PATIENCE = 30  # seconds
_REDRAW = 1  # seconds, doubled at each try
_NOTCH = 100  # CSS pixels


class BrowserDisplay:
    def __init__(self, chromium: Chromium) -> None:
        self._chromium = chromium
        self._tabs = Tabs()
        self._decode = Decoder()
        self._width = 0  # of the last frame
        self._scale: tuple[object, float] | None = None  # CSS pixels per pixel of the frame
        self._dialog: str | None = None
        self._watch: BrowserWatch | None = None
        self._call(self._start())

    async def _start(self) -> None:
        self._chromium.context.on("dialog", self._answer)
        if self._chromium.apart:
            self._tabs.preparers.append(self._bypass_caches)
        await self._tabs.adopt(await self._chromium.context.new_page())

    async def _bypass_caches(self, page: Page) -> None:
        """What a session that is apart shows may be taken as proof, so it must come from the server."""
        session = self._tabs.sessions[page]
        await session.send("Network.enable")
        await session.send("Network.setCacheDisabled", {"cacheDisabled": True})
        await session.send("Network.setBypassServiceWorker", {"bypass": True})

    async def _answer(self, dialog: Dialog) -> None:
        if self._watch or dialog.page not in self._tabs.pages:
            return
        with contextlib.suppress(Error):
            if dialog.type == "beforeunload":
                await dialog.accept()
            else:
                self._dialog = dialog.message
                await dialog.dismiss()

    def _call(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            result = self._chromium.call(work, _PATIENCE)
        except TimeoutError:
            raise Lost("The browser has stopped answering. Run the rows that are left again.") from None
        asked, self._dialog = self._dialog, None
        if asked is not None:
            raise MaybeSent(f"The browser showed {asked!r} in a box that is not in its pixels. The answer was Cancel.")
        return result

    def frame(self) -> Frame:
        frame = self._decode(self._call(self._picture()))
        self._width = frame.shape[1]
        return frame

    async def _picture(self) -> str:
        """A screenshot that is asked for while a page unloads may never come, so it is asked for again."""
        seconds = _REDRAW
        while True:
            page = self._tabs.current
            ask = self._tabs.sessions[page].send("Page.captureScreenshot", {"format": "png", "optimizeForSpeed": True})
            shot = asyncio.ensure_future(ask)
            shot.add_done_callback(lambda done: done.cancelled() or done.exception())  # so that no error is logged

            def give_up(frame: PageFrame, shot: asyncio.Future[Any] = shot) -> None:
                if not frame.parent_frame:
                    shot.cancel()

            page.on("framenavigated", give_up)
            await asyncio.wait([shot], timeout=seconds)
            page.remove_listener("framenavigated", give_up)
            if not shot.done():
                shot.cancel()
                seconds *= 2
            elif not shot.cancelled():
                if not (error := shot.exception()):
                    return str(shot.result()["data"])
                if "crashed" in str(error):
                    raise Lost("The browser's tab crashed. Run the rows that are left again.")
                await asyncio.sleep(0.01)  # it is between two documents, or a tab is closing

    def text_in(self, left: int, top: int, right: int, bottom: int) -> str:
        sides = [side / self._width for side in (left, top, right, bottom)]
        with contextlib.suppress(Error):
            return str(self._call(self._tabs.current.evaluate(TEXT_IN, sides)))
        return ""

    def lag(self) -> float:
        return 0

    def open(self, url: str) -> None:
        self._chromium.call(self._open(url))

    async def _open(self, url: str) -> None:
        await self._tabs.close(keep=1)
        self._dialog = None
        page = self._tabs.current
        try:
            if "#" in url:  # the browser would keep the document, and whatever the last row left in it
                await page.goto("about:blank")
            await page.goto(url, wait_until="domcontentloaded", timeout=_PATIENCE * 1000)
        except Error as error:
            raise NotSent(first_line(error)) from None

    def move(self, x: int, y: int) -> None:
        self._point(x, y, lambda page, left, top: page.mouse.move(left, top))

    def click(self, x: int, y: int, count: int = 1) -> None:
        self._point(x, y, lambda page, left, top: page.mouse.click(left, top, click_count=count))

    def scroll(self, x: int, y: int, notches: int, *, sideways: bool = False) -> None:
        async def turn(page: Page, left: float, top: float) -> None:
            """Each event waits for the next frame, so the two are sent together."""
            wheel = {"type": "mouseWheel", "x": left, "y": top, "deltaX": 0, "deltaY": 0}
            wheel["deltaX" if sideways else "deltaY"] = notches * _NOTCH
            events = {"type": "mouseMoved", "x": left, "y": top}, wheel
            await asyncio.gather(*(self._tabs.sessions[page].send("Input.dispatchMouseEvent", each) for each in events))

        self._point(x, y, turn)

    def type(self, text: str) -> None:
        """Inserts all but the last character at once. That one is a real key, for apps that read a box on `keyup`."""
        bulk = text[:-1] if text[-1:].isprintable() else text
        if bulk:
            self._send(lambda page: page.keyboard.insert_text(bulk))
        if bulk != text:
            self._send(lambda page: page.keyboard.type(text[-1]))

    def press(self, key: str) -> None:
        self._send(lambda page: page.keyboard.press(key))

    def _point(self, x: int, y: int, act: Callable[[Page, float, float], Awaitable[None]]) -> None:
        key = self._tabs.current, self._tabs.current.url, self._width or self.frame().shape[1]
        if not self._scale or self._scale[0] != key:  # the browser keeps a zoom for each site
            try:
                self._scale = key, self._call(self._tabs.current.evaluate("innerWidth")) / key[-1]
            except Error:
                raise NotSent("The page changed just as the action was about to land.") from None
        scale = self._scale[1]
        self._send(lambda page: act(page, x * scale, y * scale))

    def _send(self, act: Callable[[Page], Awaitable[None]]) -> None:
        async def send() -> None:
            page = self._tabs.current
            try:
                await act(page)
            except Error as error:
                if not page.is_closed():  # a button may close its own window
                    raise MaybeSent(f"The browser failed: {first_line(error)}.") from None

        self._call(send())

    def watch(self, report: Callable[[Input], None], closed: Callable[[], None]) -> str:
        self._watch = BrowserWatch(self._tabs, report, closed)
        self._call(self._watch.start(self._chromium.context))
        return ""

    def close(self) -> None:
        """The tab of a demonstration stays open in the person's own browser."""
        with contextlib.suppress(TimeoutError):
            if self._watch:
                self._chromium.call(self._watch.finish(), _PATIENCE)
            elif self._chromium.attached:
                self._chromium.call(self._tabs.close(), 5)
        self._chromium.close()
        if self._watch:
            self._watch.reporter.close()
