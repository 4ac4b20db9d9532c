"""Why a row ended as it did. A reason is a value, and this is the one place that puts it into words.

Code decides by a reason's `cause`, never by its words. Causes are part of the public results, so none is ever renamed.
"""

from dataclasses import dataclass, replace
from typing import Literal

Outcome = Literal["verified", "unverified", "read", "skipped", "halted", "refuted", "unknown"]
ProofKind = Literal["database", "api", "app"]

Cause = Literal[
    # The record
    "record_missing",
    "record_ambiguous",
    "record_unclear",
    "pager_held",
    "wrong_record",
    "record_exists",
    "condition_unmet",
    # A control or a value
    "control_missing",
    "control_ambiguous",
    "control_blocked",
    "empty_input",
    "bad_value",
    "value_changed",
    "output_missing",
    "download_failed",
    # The app and the surface
    "step_failed",
    "timeout",
    "signed_out",
    "surface_lost",
    # The commit
    "write_held",
    "write_not_sent",
    "no_reply",
    "app_refused",
    "not_confirmed",
    "interrupted",
    "partly_written",
    "lines_left",
    # The proof
    "proof_unreadable",
    "proof_incomplete",
    "proof_shortened",
    "proof_unclear",
    "write_not_seen",
    "data_differs",
    "other_state",
    "page_ahead_of_data",
    # The ledger
    "dry_run",
    "already_set",
    "already_written",
    "written_elsewhere",
    "demonstrated",
    "demonstration_unclear",
    "repeated_row",
    "taken_over",
    "stopped",
    "resolved",
    "not_recorded",
]

HEADLINES = {
    "halted": "halted, nothing written",
    "refuted": "refuted by the system of record",
    "unknown": "unknown, it may have been written",
}

_STATEMENTS: dict[Cause, str] = {
    "interrupted": "A run was interrupted just as it pressed this row's commit.",
    "partly_written": "The system of record shows the change, but another write of the task may be missing.",
    "write_not_seen": "The system of record does not show the write, but it may still arrive.",
    "proof_unclear": "That may be this write in another spelling or place, or it may not.",
    "other_state": "The write is there, but the app gave it another state than it did in the demonstration.",
    "page_ahead_of_data": "The page shows the wanted value, but the system of record does not.",
    "demonstrated": "The demonstration wrote this row.",
    "demonstration_unclear": "Whether the demonstration wrote this row is not known.",
    "taken_over": "Another worker or run has taken this row over.",
    "stopped": "The run stopped before this row was sent.",
}
"""What a cause says by itself, after whatever was seen."""

_OF_AN_EARLIER_LOOK = (
    "not_recorded",
    "write_not_seen",
    "proof_unreadable",
    "proof_unclear",
    "other_state",
    "partly_written",
)
"""What these saw is out of date once the proof has been read again."""

_WRITE_AGAIN = "To write it again on purpose, give a new --batch."
_ADVICE: dict[Cause, str] = {
    "empty_input": "Fill it in, and run this row again.",
    "surface_lost": "Run this row again.",
    "page_ahead_of_data": "Look at this record in the app.",
    "already_written": _WRITE_AGAIN,
    "demonstrated": _WRITE_AGAIN,
    "written_elsewhere": "If this is another copy of the app, give a new --batch.",
    "demonstration_unclear": "Run it again when that can be read.",
    "stopped": "Run the sheet again.",
    "record_exists": "Change the record in the app, or give this row another key.",
    "output_missing": "",
    "repeated_row": "",
    "resolved": "",
}
_AFTER_A_STEP = "Fix the sheet, or show what to do with `surefoot teach`, and run this row again."
_AFTER_A_HALT = "Put that right, and run this row again."
_SETTLE = "Look at this record in the app, then settle the row with `surefoot resolve`."


@dataclass(frozen=True)
class Reason:
    cause: Cause
    seen: str = ""  # what was observed, a line for each observation
    step: int = 0  # the number of the step at which the row stopped, if it did
    doing: str = ""  # that step, in words

    def then(self, cause: Cause, seen: str = "") -> "Reason":
        """The same story, with a later cause that decides the outcome."""
        if self.cause in _OF_AN_EARLIER_LOOK:
            return replace(self, cause=cause, seen=seen)
        return replace(self, cause=cause, seen=_lines(self.seen, _STATEMENTS.get(self.cause, ""), seen))

    def finding(self) -> str:
        """What was wanted and what was seen, without advice."""
        step = f"step {self.step}: {self.doing}" if self.doing else ""
        return _lines(step, self.seen, _STATEMENTS.get(self.cause, ""))

    def in_words(self, outcome: str) -> str:
        """The finding, and what to do next about a row with this outcome."""
        if self.cause == "not_recorded":  # an earlier release stored only the words, with their advice
            return self.seen
        if outcome in ("unknown", "refuted") and self.cause not in ("repeated_row", "lines_left"):
            return _lines(self.finding(), _SETTLE)
        usual = _AFTER_A_STEP if self.doing else _AFTER_A_HALT
        return _lines(self.finding(), _ADVICE.get(self.cause, usual if outcome == "halted" else ""))


def _lines(*texts: str) -> str:
    return "\n".join(filter(None, texts))
