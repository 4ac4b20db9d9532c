"""What the ledger holds about one row, and how that is stored."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from surefoot.effects.check import Intent
from surefoot.effects.difference import Difference
from surefoot.reasons import Cause, Outcome, ProofKind, Reason
from surefoot.replay.result import Heal, Result
from surefoot.workflow.rows import REPEAT, Output

State = Outcome | Literal["queued", "cancelled", "sending"]
UNSENT: tuple[State, ...] = ("queued", "cancelled", "halted", "read")
"""The states from which a row may be sent. `read` is also that of a row whose `only_if` was not met."""
DONE: tuple[State, ...] = ("verified", "unverified", "read", "skipped")


@dataclass(frozen=True)
class Entry:
    fingerprint: str
    number: int  # in the sheet that last had it
    inputs: Mapping[str, str]
    state: State
    why: Reason | None = None
    differences: tuple[Difference, ...] = ()
    screenshot: str = ""  # its path, if it was saved as a file
    app: str = ""  # the host that it was written to
    intent: Intent | None = None
    owner: str = ""  # the try that pressed the commit
    began: float = field(default_factory=time.time)
    ended: float = field(default_factory=time.time)  # while `sending`, when its owner should have finished
    swept: bool = False
    heals: tuple[Heal, ...] = ()
    proof: ProofKind | None = None  # what was read to judge it
    unsent: bool = False  # while `sending`: a gate holds the row's writes, and has let none out yet
    all_taken: bool = False  # the app is known to have accepted each of the task's writes
    outputs: Mapping[str, Output] = field(default_factory=dict)
    remembered: Mapping[str, str] = field(default_factory=dict)  # what else was read, such as a new record's id

    @property
    def id(self) -> str:
        """Short enough for a person to type."""
        return self.fingerprint[:8]

    @property
    def reason(self) -> str:
        return self.why.in_words(self.state) if self.why else ""

    @property
    def cause(self) -> Cause | None:
        return self.why.cause if self.why else None

    @property
    def values(self) -> dict[str, str]:
        """The inputs, and the texts that have been read for them."""
        read = {**self.remembered, **self.outputs}
        return {**{name: value for name, value in read.items() if isinstance(value, str)}, **self.inputs}

    def result(self) -> Result:
        state, picture = self.state, Path(self.screenshot) if self.screenshot else None
        assert state != "queued" and state != "cancelled" and state != "sending"
        return Result(
            self.number,
            {name: value for name, value in self.inputs.items() if name != REPEAT},
            "skipped" if self.cause == "condition_unmet" else state,
            self.reason,
            self.heals,
            0,
            picture,
            self.differences,
            self.cause,
            self.proof,
            self.outputs if state in DONE else {},
        )


_ENTRY = TypeAdapter(Entry)
_COLUMNS = ("fingerprint", "number", "state", "owner", "ended", "swept")


def stored(entry: Entry) -> dict[str, object]:
    """The entry's columns. Whatever is never searched by is in `details`, as JSON."""
    details = _ENTRY.dump_python(entry, mode="json", exclude=set(_COLUMNS)) | {"reason": entry.reason}
    return {name: getattr(entry, name) for name in _COLUMNS} | {"details": json.dumps(details)}


def restored(columns: Mapping[str, Any]) -> Entry:
    details = json.loads(columns["details"])
    if "why" not in details and (words := details.get("reason")):  # the first release stored only the words
        unclear = Reason("demonstration_unclear")
        seen, found, _ = words.partition(unclear.finding())
        details["why"] = Reason(unclear.cause, seen.strip()) if found else Reason("not_recorded", words)
    return _ENTRY.validate_python(details | dict(columns))
