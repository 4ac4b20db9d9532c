"""The steps as they run for one row: those under `each` once for each line, and without those whose `if` is not met."""

import dataclasses
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar, cast

from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.values import yes_or_no
from surefoot.workflow import rows
from surefoot.workflow.contract import Change, Values
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import Row
from surefoot.workflow.steps import Step

T = TypeVar("T")


def for_row(workflow: Workflow, row: Row) -> Workflow:
    if not any(step.each or step.when for step in workflow.steps):
        return workflow
    numbered = list(_numbered_steps(workflow, row))
    numbers = workflow.numbers or range(1, len(workflow.steps) + 1)
    return replace(
        workflow, steps=tuple(step for _, step in numbered), numbers=tuple(numbers[index] for index, _ in numbered)
    )


def _numbered_steps(workflow: Workflow, row: Row) -> Iterator[tuple[int, Step]]:
    for each, group in itertools.groupby(enumerate(workflow.steps), key=lambda pair: pair[1].each):
        steps = list(group)
        if not each:
            yield from (pair for pair in steps if _is_met(pair[1].when, row))
            continue
        for line, values in enumerate(rows.lines_in(row), 1):
            for index, step in steps:
                if _is_met(step.when, {**row, **values}) and (line > 1 or not step.between):
                    own = in_line(step, workflow.lists, line)
                    yield index, replace(own, each=False, between=False, when={}, of_line=line)


def _is_met(condition: Mapping[str, str], row: Row) -> bool:
    def has(value: str, wanted: str) -> bool:
        return fits(wanted, value) or (yes_or_no(wanted) is not None and yes_or_no(wanted) is yes_or_no(value))

    return all(has(row.get(name, ""), wanted) for name, wanted in condition.items())


def for_lines(change: Change, lists: tuple[str, ...], count: int) -> Change:
    """A new row that holds a line's values is expected once for each line."""

    def expected(values: Values) -> list[Values]:
        is_of_line = template.names_in(value.text for value in values.values()) & set(lists)
        return [in_line(values, lists, line + 1) for line in range(count)] if is_of_line else [values]

    return replace(change, adds=tuple(each for values in change.adds for each in expected(values)))


def in_line(thing: T, lists: tuple[str, ...], line: int) -> T:
    """With this line's names in place of those of the lists."""
    return renamed(thing, lambda name: rows.in_line(name, line) if name in lists else name)


def renamed(thing: T, rename: Callable[[str], str]) -> T:
    """A step, a contract or a look, with other names in all its templates."""
    found: Any = thing
    if isinstance(thing, str):
        found = template.renamed(thing, rename)
    elif isinstance(thing, tuple):
        found = tuple(renamed(item, rename) for item in thing)
    elif isinstance(thing, Mapping):
        found = {key: renamed(value, rename) for key, value in thing.items()}
    elif dataclasses.is_dataclass(thing) and not isinstance(thing, type):
        fields = dataclasses.fields(thing)
        found = replace(thing, **{field.name: renamed(getattr(thing, field.name), rename) for field in fields})
    return cast(T, found)
