"""Starts or joins a Chromium, and runs Playwright for it on a thread of its own.

On that thread held requests are answered whatever the caller is doing, and every call can have a deadline.
"""

import asyncio
import contextlib
import functools
import os
import shutil
import sys
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import (
    Browser,
    BrowserContext,
    BrowserType,
    CDPSession,
    Error,
    Playwright,
    StorageState,
    async_playwright,
)

from surefoot.errors import SurefootError
from surefoot.surfaces.browser.sharing import Listeners, SharedBrowser
from surefoot.workflow.model import USUAL_WIDTH

T = TypeVar("T")

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
_WINDOWLESS = "chromium-headless-shell"  # Chromium with no windows of its own to draw, so lighter and faster
_INSTALLED = (
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    *(
        str(Path(os.environ[folder], program))
        for program in (r"Google\Chrome\Application\chrome.exe", r"Microsoft\Edge\Application\msedge.exe")
        for folder in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")  # the last needs no administrator
        if folder in os.environ
    ),
)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]
_KEEP_FRAMES = "--enable-features=CDPScreenshotNewSurface,RenderDocument:level/crashed-frame"
"""A tab keeps its frame and compositor from page to page, which saves a quarter of the browser's work.

This replaces Playwright's own `--enable-features`, so it repeats the one feature that is named there.
"""
_HEIGHT = 900


def launch_options(bundled: str, *, headed: bool = False) -> dict[str, Any]:
    """Playwright's options for the user's own browser if there is one, else for Playwright's, which is at `bundled`."""
    chosen = os.environ.get("SUREFOOT_BROWSER")
    if chosen and not shutil.which(chosen):
        raise SurefootError(f"SUREFOOT_BROWSER names {chosen}, which is not a program. Correct it, or unset it.")
    programs = [chosen] if chosen else [*([] if headed else [_WINDOWLESS]), *_COMMANDS, *_INSTALLED, bundled]
    path = next(filter(None, map(shutil.which, programs)), None)
    if not path:
        install = f"{Path(sys.executable)} -m playwright install chromium"
        raise SurefootError(f"No browser found. Install Chromium, Chrome or Edge, or run: {install}")
    root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium refuses to start sandboxed as root
    return {
        "executable_path": path,
        "headless": not headed,
        "args": [*_QUIET, _KEEP_FRAMES],
        "chromium_sandbox": not root,
        "handle_sigint": False,
    }


def first_line(error: Error) -> str:
    return error.message.splitlines()[0].split(": ", 1)[-1].split(" at http")[0].rstrip(".")


def _leave_dialogs_to_the_person(context: BrowserContext) -> None:
    """Playwright dismisses a dialog that nobody listens for, in any tab. Tabs that we drive answer their own."""
    context.on("dialog", lambda _: None)


@functools.cache
def _driver() -> tuple[asyncio.AbstractEventLoop, Playwright]:
    """One for the process, since it takes most of a second to start. It ends when its pipe closes."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="surefoot-browser", daemon=True).start()
    return loop, asyncio.run_coroutine_threadsafe(async_playwright().start(), loop).result()


async def _launched(chromium: BrowserType, options: dict[str, Any]) -> Browser:
    try:
        return await chromium.launch(**options)
    except Error as error:
        cause = "its sandbox is not allowed here" if "sandbox" in error.message[:200] else first_line(error)
        advice = "Check that it starts by itself, or set SUREFOOT_BROWSER to another."
        raise SurefootError(f"{options['executable_path']} did not start: {cause}. {advice}") from None


class Chromium:
    browser: Browser
    context: BrowserContext

    def __init__(
        self,
        attach: str | None,
        *,
        headed: bool,
        session: StorageState | None = None,
        apart: bool = False,
        width: int = USUAL_WIDTH,
        shared: SharedBrowser | None = None,
    ) -> None:
        """A new context begins with `session`. With `apart`, an attached browser gets a new context too.

        With `shared`, the context is one of that browser's.
        """
        self.attached, self._shared = attach is not None, shared
        self._session, self.apart = session, apart
        self.is_unseen = not (headed or self.attached)
        self._window: dict[str, Any] = {"viewport": {"width": width, "height": _HEIGHT}}
        self._loop, playwright = _driver()
        self.call(self._start(playwright.chromium, attach, headed))

    def call(self, work: Coroutine[Any, Any, T], seconds: float | None = None) -> T:
        """Raises TimeoutError after `seconds`."""
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, seconds), self._loop).result()

    async def _start(self, chromium: BrowserType, attach: str | None, headed: bool) -> None:
        if attach is not None:
            try:
                self.browser = await chromium.connect_over_cdp(attach, timeout=20_000)
            except Error as error:
                advice = (
                    "Start Chromium with --remote-debugging-port=9222 and --user-data-dir=FOLDER, since it opens no "
                    "port for your everyday profile. Then give --attach http://127.0.0.1:9222."
                )
                raise SurefootError(f"Cannot attach to a browser: {first_line(error)}. {advice}") from None
            self.context = self.browser.contexts[0]
            _leave_dialogs_to_the_person(self.context)
            if self.apart:
                session = await self.context.storage_state() if self._session is None else self._session
                self.context = await self.browser.new_context(storage_state=session, **self._window)
            return
        options = launch_options(chromium.executable_path, headed=headed)
        if headed and sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise SurefootError("There is no display to show a browser on. Run this on a desktop, or use --attach.")
        if headed and self._window["viewport"]["width"] != USUAL_WIDTH:
            options["args"] = [*options["args"], f"--window-size={self._window['viewport']['width']},{_HEIGHT}"]
        window: dict[str, Any] = {"no_viewport": True} if headed else self._window
        launch = functools.partial(_launched, chromium, options)
        if self._shared:
            self.context = await self._shared.new_context(launch, storage_state=self._session, **window)
        else:
            self.context = await (await launch()).new_context(storage_state=self._session, **window)
        assert self.context.browser
        self.browser = self.context.browser
        if headed:
            _leave_dialogs_to_the_person(self.context)

    async def listen(self, listeners: Listeners) -> CDPSession:
        """A DevTools session on the whole browser, with these listeners."""
        if self._shared:
            return self._shared.listen(self.context, listeners)
        session = await self.browser.new_browser_cdp_session()
        for event, listener in listeners.items():
            session.on(event, listener)
        return session

    def close(self) -> None:
        """An attached browser is only disconnected."""
        with contextlib.suppress(Error, TimeoutError):
            self.call(self._shared.close(self.context) if self._shared else self.browser.close(), 20)
