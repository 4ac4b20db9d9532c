"""The surface for a target, and what watches a person use it."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from surefoot.errors import SurefootError
from surefoot.screen import Gate, Surface
from surefoot.surfaces.browser import session
from surefoot.surfaces.browser.chromium import Chromium
from surefoot.surfaces.browser.sharing import SharedBrowser
from surefoot.surfaces.browser.surface import BrowserSurface
from surefoot.surfaces.browser.traffic import Login
from surefoot.surfaces.browser.watcher import Watcher
from surefoot.workflow import addresses
from surefoot.workflow.model import PASSWORD, Workflow

if TYPE_CHECKING:
    from surefoot.surfaces.pixels.displays.display import Display

VNC_PASSWORD = "vnc_password"


@dataclass(frozen=True)
class Access:
    """How to get at the app."""

    secret: Callable[[str], str]  # for one that is only needed if the other side asks for it
    attach: str | None = None
    headed: bool = False
    apart: bool = False  # from the person's own tabs and storage, in an attached browser
    shared: SharedBrowser | None = None  # in which other workers have their contexts. Pixels do not use it.


class Watching(Protocol):
    closed: threading.Event
    hint: str  # where the person demonstrates, if that is not plain

    def open(self, url: str, input_values: Iterable[str]) -> None: ...

    def close(self) -> None: ...


def browser_for(workflow: Workflow, access: Access, gate: Gate, timeout: float) -> BrowserSurface:
    user = workflow.http_user
    login = Login(addresses.host(workflow.url), user, access.secret(PASSWORD)) if user else None
    chromium = _chromium_for(workflow, access, access.shared)
    return BrowserSurface(chromium, gate, timeout, login, downloads=workflow.downloads, polls=workflow.polls)


def _chromium_for(workflow: Workflow, access: Access, shared: SharedBrowser | None = None) -> Chromium:
    """Apart from the person, a workflow that can sign in must show that it does. Any other borrows their session."""
    kept = session.kept(workflow.folder) or (session.SIGNED_OUT if workflow.setup else None)
    return Chromium(
        access.attach,
        headed=access.headed,
        session=kept,
        apart=access.apart,
        width=workflow.window_width,
        shared=shared,
    )


def surface_for(workflow: Workflow, access: Access, gate: Gate, timeout: float) -> Surface:
    if not workflow.pixels:
        return browser_for(workflow, access, gate, timeout)
    with _needing_pixels():
        from surefoot.surfaces.pixels.surface import PixelSurface

        display = _display(workflow.url, access, lambda: _chromium_for(workflow, access))
        return PixelSurface(display, timeout, workflow.folder)


class SharedPixels:
    """A surface of pixels that is handed to a person as it stands."""

    def __init__(self, workflow: Workflow, access: Access, timeout: float) -> None:
        self._workflow, self._access, self._is_ours = workflow, access, True
        with _needing_pixels():
            from surefoot.surfaces.pixels.surface import PixelSurface

            self._display = _display(workflow.url, access, lambda: _chromium_for(workflow, access))
            self.surface: Surface = PixelSurface(self._display, timeout, workflow.folder)

    def hand_over(self, report: Callable[[dict[str, Any]], None], values: Iterable[str]) -> Watching:
        """Closing what it returns closes the display."""
        from surefoot.surfaces.pixels.record.watcher import PixelWatcher

        url = self._workflow.url
        if addresses.is_screen(url):  # a display that has acted takes a person's input for a disturbance
            self.close()
            self._display = _display(url, self._access, lambda: _chromium_for(self._workflow, self._access))
        self._is_ours = False
        watcher = PixelWatcher(report, self._display, self._workflow.folder)
        watcher.open(url, values, stay=True)
        return watcher

    def close(self) -> None:
        if self._is_ours:
            self._is_ours = False
            self.surface.close()


def watcher_for(
    target: str, access: Access, report: Callable[[dict[str, Any]], None], folder: Path, *, pixels: bool
) -> Watching:
    if not pixels:
        return Watcher(report, Chromium(access.attach, headed=True))
    with _needing_pixels():
        from surefoot.surfaces.pixels.record.watcher import PixelWatcher

        display = _display(target, access, lambda: Chromium(access.attach, headed=access.headed))
        return PixelWatcher(report, display, folder)


def _display(target: str, access: Access, chromium: Callable[[], Chromium]) -> "Display":
    from surefoot.surfaces.pixels.displays import connect

    if access.attach and addresses.is_screen(target):
        raise SurefootError(f"--attach is for a browser, and the target is {target}. Leave it out.")
    return connect(target, password=lambda: access.secret(VNC_PASSWORD), chromium=chromium)


@contextlib.contextmanager
def _needing_pixels() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        advice = "In surefoot's folder, run: pip install '.[pixels]'"
        raise SurefootError(f"Pixels need the extra `pixels`, and {error.name} is missing. {advice}") from None
