"""Every exception that surefoot raises on purpose.

SurefootError      the run cannot start or go on; the message names the cause and the next step
  Lost             internal: the browser or the screen is gone, and may be opened again
  CannotSignIn     the steps of `setup` failed
    SlowSignIn     internal: they ran out of time while the page was loading
StepError          internal: one step failed, which ends one row at most
  NotSent          the action did not reach the app, so the step may look again
    Blocked        the control is covered or disabled
    PartlySent     the button went down on the page, and the rest of the press was stopped
    Unreadable     the system of record gave no answer, or part of one
  MaybeSent        the action may have reached the app
  Halt             the row stops here
"""

from surefoot.reasons import Cause


class SurefootError(Exception):
    """Bad input, or an app or browser that cannot be used. The message says what to do."""


class Lost(SurefootError):
    """The browser has crashed or was closed, or the connection to a screen has broken."""


class CannotSignIn(SurefootError):
    """The steps of `setup` failed."""


class SlowSignIn(CannotSignIn):
    """The time ran out while the page was loading, so a longer wait may do."""


class StepError(Exception):
    """One step could not be done. The message says what was seen."""

    cause: Cause = "step_failed"

    def __init__(self, seen: str = "", cause: Cause | None = None) -> None:
        super().__init__(seen)
        self.cause = cause or self.cause


class NotSent(StepError):
    """The action did not reach the app, so it may be tried again."""


class Blocked(NotSent):
    """The control is there, but covered or disabled."""

    cause: Cause = "control_blocked"


class PartlySent(NotSent):
    """The first events of a press reached the page before the guard stopped it. A page may act on those alone."""


class Unreadable(NotSent):
    """The system of record could not be read in full. It never means that nothing is there."""

    cause: Cause = "proof_unreadable"


class MaybeSent(StepError):
    """The action may have reached the app, so it must not be repeated."""


class Halt(StepError):
    """The row stops here."""
