"""A row that is meant to halt would look at an unchanging page until its timeout. Tests need not pay for that."""

import time
from unittest import mock

from surefoot.errors import Halt, NotSent
from surefoot.replay import context, waiting

_LOOKS = 3
_SECONDS = 0.25


def halting_early(because):
    """A context in which a wait ends once it has given this reason for one still screen, several looks running."""

    def until(surface, hints, timeout, attempt, *rest):
        still, times = None, []

        def watched(screen):
            nonlocal still, times
            try:
                return attempt(screen)
            except NotSent as why:
                is_stuck = because in str(why) and not screen.ticking and not isinstance(why, waiting.Progress)
                if not is_stuck or screen != still:
                    still, times = screen, []
                times.append(time.monotonic())
                if len(times) >= _LOOKS and times[-1] - times[0] > _SECONDS:
                    raise Halt(str(why), why.cause) from None
                raise

        return waiting.until(surface, hints, timeout, watched, *rest)

    return mock.patch.object(context, "until", until)
