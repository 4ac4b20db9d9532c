"""One Chromium for the workers of a batch, with a context for each.

DevTools holds requests for the whole browser, and names only the frame that made each. So each is handed here to the
worker whose context has that frame. One whose frame no context has is failed, since no gate has approved it.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Browser, BrowserContext, CDPSession, Error, Frame

_SEARCH_SECONDS = 3
_MOST_FRAMES = 2000

Listeners = Mapping[str, Callable[[dict[str, Any]], Awaitable[None]]]
"""By the name of an event of the Fetch domain."""


@dataclass
class _Member:
    context: BrowserContext
    listeners: Listeners = field(default_factory=dict)


class SharedBrowser:
    """Starts with its first context and ends with its last. Only Playwright's thread may call it."""

    _session: CDPSession

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._browser: Browser | None = None
        self._events: set[str] = set()  # those that the session hands on
        self._members: dict[str, _Member] = {}  # by the id of their context
        self._contexts: dict[str, str] = {}  # by frame

    async def new_context(self, launch: Callable[[], Awaitable[Browser]], **options: Any) -> BrowserContext:
        async with self._lock:
            if self._browser:
                with contextlib.suppress(Error):  # it may have crashed
                    return await self._add(self._browser, options)
                await self._browser.close()
            self._browser, self._events = await launch(), set()
            self._session = await self._browser.new_browser_cdp_session()
            return await self._add(self._browser, options)

    async def _add(self, browser: Browser, options: Mapping[str, Any]) -> BrowserContext:
        """Playwright does not tell a context's id, but it is the only new one."""
        before = await self._context_ids()
        context = await browser.new_context(**options)
        (key,) = await self._context_ids() - before
        self._members[key] = _Member(context)
        return context

    async def _context_ids(self) -> set[str]:
        return set((await self._session.send("Target.getBrowserContexts"))["browserContextIds"])

    def listen(self, context: BrowserContext, listeners: Listeners) -> CDPSession:
        """A session on the whole browser. `listeners` get the events of this context alone."""
        next(member for member in self._members.values() if member.context is context).listeners = listeners
        for event in listeners.keys() - self._events:
            self._session.on(event, self._handing_on(self._session, event))
        self._events |= listeners.keys()
        return self._session

    async def close(self, context: BrowserContext) -> None:
        async with self._lock:
            self._members = {key: member for key, member in self._members.items() if member.context is not context}
            try:
                await context.close()
            finally:
                if self._browser and not self._members:
                    await self._browser.close()

    def _handing_on(self, session: CDPSession, event: str) -> Callable[[dict[str, Any]], Awaitable[None]]:
        async def hand_on(held: dict[str, Any]) -> None:
            with contextlib.suppress(Error):
                member = self._members.get(await self._context_of(session, held["frameId"]))
                if member and member.listeners:
                    await member.listeners[event](held)
                else:
                    await session.send("Fetch.failRequest", {"requestId": held["requestId"], "errorReason": "Aborted"})

        return hand_on

    async def _context_of(self, session: CDPSession, frame: str) -> str:
        if frame not in self._contexts:
            if len(self._contexts) > _MOST_FRAMES:
                self._contexts.clear()
            # Tabs, workers and frames that have a process of their own are targets. Other frames are found by asking.
            targets = (await session.send("Target.getTargets"))["targetInfos"]
            self._contexts |= {target["targetId"]: target.get("browserContextId", "") for target in targets}
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_SEARCH_SECONDS):
                    while frame not in self._contexts:
                        await self._ask_for(frame)
        return self._contexts.get(frame, "")

    async def _ask_for(self, wanted: str) -> None:
        """A tab that is between two pages does not answer, so the others are not kept waiting for it."""
        asking = [
            asyncio.create_task(self._note_frames(key, member.context, frame))
            for key, member in self._members.items()
            for page in member.context.pages
            for frame in page.frames
            if frame.child_frames
        ]
        for answer in asyncio.as_completed(asking):
            await answer
            if wanted in self._contexts:
                return
        await asyncio.sleep(0.01)  # Playwright may not have heard of the frame yet

    async def _note_frames(self, key: str, context: BrowserContext, frame: Frame) -> None:
        with contextlib.suppress(Error):  # a frame that shares its parent's process has no session, and needs none
            session = await context.new_cdp_session(frame)
            tree = (await session.send("Page.getFrameTree"))["frameTree"]
            self._contexts |= dict.fromkeys(_ids_in(tree), key)
            await session.detach()


def _ids_in(tree: dict[str, Any]) -> Iterator[str]:
    yield tree["frame"]["id"]
    for child in tree.get("childFrames", ()):
        yield from _ids_in(child)
