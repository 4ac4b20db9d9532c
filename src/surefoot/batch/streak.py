"""Ends a batch in which row after row fails in one way, as when the app has changed."""

import threading

from surefoot.errors import SurefootError
from surefoot.replay.result import Result

SAME_REASON = 5
SAME_STEP = 12
"""For reasons that differ only in what they quote, such as records that are missing."""


class Streak:
    def __init__(self) -> None:
        self._step: tuple[str, str] | None = None
        self._reasons: list[list[str]] = []
        self._lock = threading.Lock()

    def note(self, result: Result) -> SurefootError | None:
        """Give it the rows that went through the app for the first time, so that a rerun gets past the same ones."""
        what, *why = result.reason.splitlines() or [""]
        step = None if result.ok else (result.outcome, what.partition(":")[0])
        with self._lock:
            reasons = [*self._reasons[-SAME_STEP:], why] if step and step == self._step else [why]
            self._step, self._reasons = step, reasons
        same = reasons[-SAME_REASON:] == [why] * SAME_REASON and result.outcome == "halted"
        if not same and len(reasons) < SAME_STEP:
            return None
        count = SAME_REASON if same else SAME_STEP
        advice = "If the app has changed, show what to do with `surefoot teach`. To go on, run the sheet again."
        return SurefootError(f"Stopped early: {count} rows running were {result.outcome} for one reason. {advice}")
