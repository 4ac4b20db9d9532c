"""The one waiting loop. Its last reason for waiting becomes the halt message."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from surefoot.errors import NotSent, StepError
from surefoot.screen import Hints, Screen, Surface

T = TypeVar("T")


class Halt(StepError):
    """The row stops here."""


class Progress(NotSent):
    """Not done yet, but something was achieved, so the wait begins anew."""


def until(
    surface: Surface, hints: Hints, timeout: float, attempt: Callable[[Screen], T], seen: Screen | None = None
) -> T:
    """Offer settled screens to `attempt` until it stops raising NotSent. `seen` is the latest, if just taken."""
    deadline = time.monotonic() + timeout
    reason = ""
    while True:
        screen, seen = seen or surface.observe(hints), None
        try:
            if not screen.loading and not (hints.calm and screen.ticking):
                return attempt(screen)
        except Progress:
            deadline, reason = time.monotonic() + timeout, ""
        except NotSent as why:
            reason = str(why)
        # Reading a new screen can use up the time, and only a second look at pixels scrolls through all of it.
        if time.monotonic() > deadline and (hints.again or screen.loading or not screen.optical):
            slow = f"The page was still loading after {timeout:g} s. If it is slow, raise --timeout."
            raise Halt(f"{reason} {slow}".strip() if screen.loading or not reason else reason)
        hints = replace(hints, again=True)
