"""Taking and reading a frame costs time for each pixel, so tests of small pages use a small window."""

import contextlib
import weakref
from unittest import mock

from surefoot.surfaces.browser.chromium import Chromium
from surefoot.surfaces.pixels.displays.browser import BrowserDisplay


@contextlib.contextmanager
def small_window(browser_address):
    """A context in which each display that attaches to this browser gets a tab of 640 by 480."""
    join, start, joined = Chromium.__init__, BrowserDisplay.__init__, weakref.WeakSet()

    def join_and_note(chromium, attach, **options):
        join(chromium, attach, **options)
        if attach == browser_address:
            joined.add(chromium)

    def start_small(display, chromium):
        start(display, chromium)
        if chromium in joined:
            display._call(display._tabs.current.set_viewport_size({"width": 640, "height": 480}))

    with (
        mock.patch.object(Chromium, "__init__", join_and_note),
        mock.patch.object(BrowserDisplay, "__init__", start_small),
    ):
        yield
