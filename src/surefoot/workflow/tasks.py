"""From a sheet's rows to the tasks to run: the rows of one order become one task, and equal rows are told apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from surefoot.errors import SurefootError
from surefoot.text.normal import normal
from surefoot.text.quoting import listed
from surefoot.workflow import rows
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import Row

MAX_LINES = 1_000


def tasks_in(workflow: Workflow, sheet: Sequence[Row]) -> list[dict[str, str]]:
    if not workflow.lists:
        return list(map(dict, sheet))
    others = [name for name in workflow.inputs if name not in workflow.lists]
    naming = list(workflow.creates) or [name for name in others if name in workflow.keys]
    tasks: list[list[Row]] = []
    began: dict[tuple[str, ...], int] = {}
    for number, row in enumerate(sheet, 1):
        if tasks and _continues(tasks[-1][0], row, others, naming):
            tasks[-1].append(row)
            if len(tasks[-1]) > MAX_LINES:
                raise SurefootError(
                    f"The task at row {number - MAX_LINES} has more than {MAX_LINES:,} lines. Split it."
                )
            continue
        identity = _cells(row, workflow.creates or others)
        if any(identity) and (first := began.setdefault(identity, number)) != number:
            raise SurefootError(_apart(first, number, len(tasks[-1]), list(workflow.creates or others)))
        tasks.append([row])
    return [rows.with_lines(lines[0], lines, workflow.lists) for lines in tasks]


def _cells(row: Row, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(normal(row[name]) for name in names)


def _continues(first: Row, row: Row, others: Sequence[str], naming: Sequence[str]) -> bool:
    """A row may repeat the first one's cells, or leave them empty. With some of each, it must repeat the key."""
    theirs, ours = _cells(first, others), _cells(row, others)
    if not any(ours) or ours == theirs:
        return True
    agrees = all(cell in ("", earlier) for cell, earlier in zip(ours, theirs, strict=True))
    return agrees and bool(naming) and _cells(row, naming) == _cells(first, naming)


def _apart(first: int, number: int, last_size: int, names: Sequence[str]) -> str:
    same = f"Rows {first} and {number} have the same {listed(names)}"
    if first + last_size == number:
        return f"{same}, but differ in a cell that is not a line's. Make them agree, or leave row {number}'s empty."
    return f"{same}, but other rows stand between them. Put the lines of one task next to each other."


def equal_rows(workflow: Workflow, tasks: Sequence[Row]) -> Iterator[tuple[int, int]]:
    """The number of each row that would write what an earlier one does, and that one's."""
    first: dict[str, int] = {}
    for number, row in rows.numbered(tasks if workflow.commits else ()):
        if (earlier := first.setdefault(workflow.fingerprint(row), number)) != number:
            yield number, earlier


def each_meant(workflow: Workflow, tasks: Iterable[Row]) -> list[dict[str, str]]:
    """Equal rows are counted, so that each is written once. A record with a key is still created only once."""
    times: Counter[str] = Counter()

    def counted(row: Row) -> dict[str, str]:
        times[fingerprint := workflow.fingerprint(row)] += 1
        return rows.repeated(row, times[fingerprint]) if times[fingerprint] > 1 and not workflow.creates else dict(row)

    return list(map(counted, tasks))
