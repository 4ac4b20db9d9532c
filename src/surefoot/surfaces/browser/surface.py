"""The browser as a Surface: its tabs, and one call into each frame to look at them. `acting` does the actions."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from playwright.async_api import Download, Error, Frame, Page
from pydantic import BaseModel

from surefoot.errors import Halt, Lost, NotSent, StepError, SurefootError, Unreadable
from surefoot.screen import Action, Downloaded, Exchange, Gate, Guard, Hints, PageChange, Screen, joined
from surefoot.surfaces.browser import script
from surefoot.surfaces.browser.acting import Actor
from surefoot.surfaces.browser.chromium import Chromium, first_line
from surefoot.surfaces.browser.dialogs import Dialogs
from surefoot.surfaces.browser.tab import Tab
from surefoot.surfaces.browser.traffic import BINDING, Login, Traffic
from surefoot.surfaces.browser.watcher import Watcher

_PATIENCE = 0.8
"""The share of the timeout after which a request that has never answered is taken for a stream."""
_DOWNLOAD_SECONDS = 600
_FRESH_SECONDS = 1.0
"""A page that the app led to longer ago than this is loaded again."""
_LOADS_A_TAB = 200
"""Playwright and Chromium keep a little of each page until its tab is closed, so a long batch takes a new tab."""
_STORED = (
    "JSON.stringify([document.cookie, ...[localStorage, sessionStorage].map(Object.entries).map(all => all.sort())])"
)


class _Look(BaseModel):
    document: str
    screen: Screen
    lingering: list[str]
    idle: list[str]
    answered: list[str]


class BrowserSurface:
    def __init__(
        self,
        chromium: Chromium,
        gate: Gate,
        timeout: float,
        login: Login | None = None,
        *,
        downloads: bool = False,
        polls: Sequence[str] = (),
    ) -> None:
        self._timeout, self._polls = timeout, polls
        self._script = script.for_replay()
        self._chromium = chromium
        self._traffic = Traffic(self._chromium, gate, login, replaying=True, saves_pdfs=downloads)
        self._downloads: asyncio.Queue[Download] = asyncio.Queue()
        self._tabs: list[Tab] = []  # the task's own, then those that it opened
        self._turned_to: Tab | None = None  # the tab in use, if it is not the newest
        self._frames: dict[str, Frame] = {}
        self._idle: set[str] = set()  # timers that bring nothing
        self._endless: set[str] = set()  # work that outlasted a wait, until it is seen to end
        self._acted_at = time.monotonic()
        self._document = ""  # the tab's, at the last look
        self._acted_in: list[str] = []  # the documents, since an address was last opened
        self._dialogs = Dialogs()
        self._chromium.call(self._start())

    async def _start(self) -> None:
        await self._traffic.start()
        await self._open_tab()

    async def _open_tab(self) -> None:
        await self._adopt(await self._chromium.context.new_page())
        if self._chromium.is_unseen:
            await self._tab.draw_only_a_corner()

    async def _adopt(self, page: Page) -> None:
        self._tabs.append(tab := Tab(page))
        self._turned_to = None
        page.on("dialog", self._dialogs.answer)
        page.on("popup", self._adopt)
        page.on("download", lambda download: self._downloads.put_nowait(download))
        with contextlib.suppress(Error):
            await page.expose_binding(BINDING, self._traffic.from_page)
            await page.add_init_script(self._script)
            tab.session, _ = await self._traffic.claim(page)

    @property
    def _tab(self) -> Tab:
        for tab in (self._turned_to, *reversed(self._tabs)):
            if tab and not tab.page.is_closed():
                return tab
        raise Lost("The browser has crashed, or was closed.")

    @property
    def _page(self) -> Page:
        return self._tab.page

    def observe(self, hints: Hints) -> Screen:
        try:
            return self._chromium.call(self._observe(hints), self._timeout)
        except TimeoutError:
            return Screen(loading=True)

    async def _observe(self, hints: Hints) -> Screen:
        frames = self._page.frames
        if self._traffic.refused:
            raise SurefootError("The app refused the user name and password. Check `http_user` and the secret.")
        known = {"background": [*self._idle, *self._endless], "charset": self._traffic.form_charset}
        asked = asdict(hints) | known | {"polls": self._polls}
        looks = await asyncio.gather(*(self._look(frame, asked) for frame in frames))
        self._frames = {look.document: frame for frame, look in zip(frames, looks, strict=True) if look}
        self._document = looks[0].document if looks[0] else ""
        for look in filter(None, looks):
            self._idle |= set(look.idle)
            self._endless -= set(look.answered)
            if time.monotonic() - self._acted_at > _PATIENCE * self._timeout:
                self._endless |= set(look.lingering)
        top, *inner = (look.screen if look else Screen(loading=True) for look in looks)
        return joined(top, [*inner, Screen(elements=tuple(self._dialogs.alerts))])

    async def _look(self, frame: Frame, asked: object) -> _Look | None:
        try:
            if not frame.url and not await _is_written_by_script(frame):  # a call into it would wait for ever
                return _Look(document="", screen=Screen(), lingering=[], idle=[], answered=[])
            found = await self._tab.call(frame, "observe", asked)
            if found is not None:
                return _Look.model_validate_json(found)
            await frame.evaluate(self._script)
        except Error as error:
            if "crashed" in error.message:
                raise Lost("The browser's tab has crashed.") from None
            if re.search(r"\wError: ", error.message) and not frame.parent_frame:
                raise StepError(f"The page cannot be read: {first_line(error)}.") from None
        return None  # it is between two documents

    def act(self, action: Action, guard: Guard) -> None:
        self._dialogs.expect(action)
        self._downloads = asyncio.Queue()
        self._traffic.note_action()
        self._acted_in = [] if action.verb == "open" else [*self._acted_in[:1], self._document]
        try:
            if action.verb == "open":
                self._chromium.call(self._open(action.value, action.referrer))
            elif action.verb == "to_window":
                self._chromium.call(self._turn_to(int(action.value)))
            else:
                self._chromium.call(Actor(self._tab, self._frames, self._timeout).act(action, guard))
        finally:
            self._acted_at = time.monotonic()
        self._dialogs.check()

    def stay_at(self, address: str) -> bool:
        """Not if the last row did all on its first page.

        The next would then send back what this page holds, which may be from before the last write landed.
        """
        load, has_left_first_page = self._traffic.last_load, len(set(self._acted_in)) > 1
        is_untouched = self._document not in ("", *self._acted_in) and len(self._tabs) == 1
        is_new = time.monotonic() - load.at < _FRESH_SECONDS and self._traffic.loads < _LOADS_A_TAB
        if not (load.address == address == self._tabs[0].page.url and is_new and is_untouched and has_left_first_page):
            return False
        self._traffic.forget_earlier_pages()
        self._acted_in = []
        return True

    def last_page_change(self) -> PageChange | None:
        if not (self._traffic.acted_at and self._traffic.only_asked):
            return None
        try:
            stored = self._chromium.call(self._page.evaluate(_STORED), self._timeout)
        except (Error, TimeoutError):
            return None
        return PageChange(self._traffic.acted_at, self._traffic.only_asked, stored)

    async def _turn_to(self, number: int) -> None:
        tabs = [tab for tab in self._tabs if not tab.page.is_closed()]
        if number > len(tabs):
            raise NotSent(f"There is no window {number}.")
        self._turned_to = tabs[number - 1]
        await self._turned_to.page.bring_to_front()

    async def _open(self, url: str, referrer: str, tries: int = 2) -> None:
        if self._traffic.loads >= _LOADS_A_TAB:
            await self._take_new_tab()
        for tab in self._tabs[1:]:
            with contextlib.suppress(Error):
                await tab.page.close()
        del self._tabs[1:]
        self._traffic.kept.clear()
        try:
            if "#" in url:  # the browser would keep the document, and whatever the last row left in it
                await self._page.goto("about:blank")
            await asyncio.gather(
                self._tabs[0].free_old_pages(self._traffic.loads),  # while the server answers
                self._page.goto(url, referer=referrer or None, wait_until="commit", timeout=self._timeout * 1000),
            )
        except Error as error:
            if re.search("crashed|has been closed", error.message) or not self._chromium.browser.is_connected():
                raise Lost("The browser has crashed, or was closed.") from None
            if tries == 1 or not re.search("interrupted by another|ERR_ABORTED|Timeout", error.message):
                raise NotSent(first_line(error)) from None
            # The last row's page was just leaving for an address of its own. Chromium may then drop ours with no error.
            await self._open(url, referrer, tries - 1)

    async def _take_new_tab(self) -> None:
        """Unless the app keeps something in this one, which may be its session."""
        self._traffic.loads = 0
        with contextlib.suppress(Error, TimeoutError):
            async with asyncio.timeout(self._timeout):
                if not await self._tabs[0].page.evaluate("sessionStorage.length"):
                    await self._tabs[0].page.goto("about:blank")  # what it sends as it is left still meets the gate
                    await self._open_tab()
                    self._tabs.reverse()

    def downloaded(self) -> Downloaded | None:
        try:
            download = self._chromium.call(self._downloads.get(), self._timeout)
        except TimeoutError:
            return None
        try:
            return Downloaded(download.suggested_filename, self._chromium.call(download.path(), _DOWNLOAD_SECONDS))
        except (Error, TimeoutError):
            raise Halt("The download failed, or did not end.", "download_failed") from None

    def kept(self) -> list[Exchange]:
        return list(self._traffic.kept)

    def fetch(self, exchange: Exchange) -> Exchange:
        try:
            return self._chromium.call(self._traffic.fetch(exchange), self._timeout)
        except (Error, TimeoutError):
            raise Unreadable(f"The app did not answer {exchange.request.route}.") from None

    def hand_over(self, report: Callable[[dict[str, Any]], None], values: Iterable[str]) -> Watcher:
        """Lets a person's input through to the page as it stands, and watches it. The gate stays as it is."""
        watcher = Watcher(report, self._chromium)
        self._chromium.call(self._release())
        watcher.join(self._page, values)
        return watcher

    async def _release(self) -> None:
        release = "window.__surefoot?.release()"
        self._page.remove_listener("dialog", self._dialogs.answer)
        await self._page.add_init_script(f"{self._script};{release}")
        for frame in (frame for frame in self._page.frames if frame.url):
            with contextlib.suppress(Error):
                await frame.evaluate(release)

    def screenshot(self) -> bytes:
        """Empty if the page cannot be pictured."""
        try:
            return self._chromium.call(self._page.screenshot(timeout=5000))
        except (Error, SurefootError):
            return b""

    def close(self) -> None:
        # The tabs go while the gate still stands, since a page may try to save as it is left.
        for tab in self._tabs if self._chromium.attached else ():
            with contextlib.suppress(Error, TimeoutError):
                self._chromium.call(tab.page.goto("about:blank"), 5)
            with contextlib.suppress(Error, TimeoutError):
                self._chromium.call(tab.page.close(), 5)
        self._chromium.close()


async def _is_written_by_script(frame: Frame) -> bool:
    """An editor's frame has content and no address. A lazy frame that has not begun to load has neither."""
    holder = await frame.frame_element()
    has_content = await holder.evaluate("frame => Boolean(frame.contentDocument?.body?.firstChild)")
    await holder.dispose()
    return bool(has_content)
