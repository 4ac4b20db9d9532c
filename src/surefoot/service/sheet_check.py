"""What a person should see of a sheet before it runs: which column is which input, and the rows that cannot run."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.service.job import Job
from surefoot.sheets.sheet import title
from surefoot.text.dates import dates
from surefoot.text.quoting import quoted
from surefoot.text.times import moment_of
from surefoot.workflow import blanks
from surefoot.workflow.rows import Row, input_of, numbered

_ALIKE = 0.6


@dataclass(frozen=True)
class Match:
    column: str  # empty if none is like the input
    is_exact: bool


@dataclass(frozen=True)
class BadRow:
    number: int
    inputs: Row
    why: str


def matches(inputs: Sequence[str], columns: Collection[str]) -> dict[str, Match]:
    """A match that is not exact is a suggestion, for a person to confirm. No column is suggested twice."""
    free = {title(column): column for column in columns}
    found = {name: Match(free.pop(title(name)), True) for name in inputs if title(name) in free}
    pairs = [(_likeness(title(name), other), name, other) for name in inputs for other in free]
    for likeness, name, other in sorted(pairs, reverse=True):
        if likeness >= _ALIKE and name not in found and other in free:
            found[name] = Match(free.pop(other), False)
    return {name: found.get(name, Match("", False)) for name in inputs}


def _likeness(one: str, other: str) -> float:
    shares_a_word = set(one.split()) <= set(other.split()) or set(other.split()) <= set(one.split())
    return max(difflib.SequenceMatcher(None, one, other).ratio(), _ALIKE * shares_a_word)


def bad_rows(job: Job) -> Iterator[BadRow]:
    """Those that the sheet alone shows to be wrong. Whether the app has their records, only a run can tell."""
    workflow, obstacles = job.workflow, {}
    deciding = {name for step in workflow.steps for name in step.when}
    for number, row in numbered(job.rows):
        # Rows that are empty in the same cells, and take the same branches, meet the same obstacle.
        kind = tuple(value if input_of(name) in deciding else bool(value.strip()) for name, value in row.items())
        kind += (blanks.undivided(workflow, row),)
        if kind not in obstacles:
            obstacles[kind] = blanks.obstacle(workflow, row)
        days = (value for name, value in row.items() if input_of(name) in workflow.date_inputs and value.strip())
        if obstacle := obstacles[kind]:
            yield BadRow(number, row, obstacle.seen)
        elif wrong := next((day for day in days if not dates(day) and not moment_of(day, "day first")), ""):
            yield BadRow(number, row, f"{quoted(wrong)} does not look like a date.")


def left_as_they_are(job: Job, bad: Iterable[BadRow]) -> Counter[str]:
    """For each input: how many of the other rows have it empty, and so do not enter it."""
    halting = {row.number for row in bad}
    rows = (row for number, row in numbered(job.rows) if number not in halting)
    return Counter(name for row in rows for name in {input_of(name) for name in blanks.among(row)})


def check_files_within(job: Job, folder: Path) -> None:
    """Whoever can hand in a sheet must not be able to have any file of this computer uploaded."""
    names, within = job.workflow.files, folder.resolve()
    for number, row in enumerate(job.sheet_rows if names else (), 1):
        for name in (name for name in names if row[name].strip()):
            if not (job.files / row[name]).resolve().is_relative_to(within):
                problem = f"Row {number} names the file {quoted(row[name])}, which is in another folder."
                raise SurefootError(f"{problem} Put the file with the sheet, and give only its name.")
