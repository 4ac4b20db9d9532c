"""Every exception that surefoot raises on purpose.

SurefootError      the run cannot start or go on; the message names the cause and the next step
StepError          internal: one step failed, which ends one row at most
  NotSent          the action did not reach the app
    Unreadable     the system of record gave no answer, or part of one
  MaybeSent        the action may have reached the app
"""


class SurefootError(Exception):
    """Bad input, or an app or browser that cannot be used. The message says what to do."""


class StepError(Exception):
    """One step could not be done."""


class NotSent(StepError):
    """The action did not reach the app, so it may be tried again."""


class Unreadable(NotSent):
    """The system of record could not be read in full. It never means that nothing is there."""


class MaybeSent(StepError):
    """The action may have reached the app, so it must not be repeated."""
