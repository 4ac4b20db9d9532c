"""A task whose lines are saved one by one is run in parts, each a row of the ledger with its own proof.

So a run that was stopped goes on at the right line, by the same rules as it goes on at the right row.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from surefoot.text import template
from surefoot.text.values import Value
from surefoot.workflow import rows
from surefoot.workflow.contract import ANY_COLUMN, Change, Contract, Lookup
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import Row
from surefoot.workflow.steps import Download, GoTo, OnRecord, ReadOut, ReadTable, See, Setter, Step


@dataclass(frozen=True)
class Parts:
    opening: Workflow | None  # the steps before the lines, if they write
    line: Workflow
    closing: Workflow | None  # those after the lines, if they write or read

    def of_row(self, row: Row) -> Iterator[tuple[Workflow, int, dict[str, str]]]:
        """Each part to run, with the number of its line, or 0, and its values. Two equal lines are both meant."""
        header, time = rows.without_lines(row), row.get(rows.REPEAT, "1")
        if self.opening:
            yield self.opening, 0, rows.repeated(header, f"{time}, before its lines")
        times: Counter[str] = Counter()
        for number, line in enumerate(rows.lines_in(row), 1):
            values = rows.with_lines(header, [line], self.line.lists)
            times[fingerprint := self.line.fingerprint(values)] += 1
            yield self.line, number, rows.repeated(values, f"{time}, as a line {times[fingerprint]}")
        if self.closing:
            yield self.closing, 0, rows.repeated(row, f"{time}, after its lines")


def parts_of(workflow: Workflow) -> Parts | None:
    """None unless a commit stands under `each`."""
    if not any(step.each and step.commit for step in workflow.steps):
        return None
    numbered = list(enumerate(workflow.steps, 1))
    before = list(itertools.takewhile(lambda pair: not pair[1].each, numbered))
    block = [pair for pair in numbered if pair[1].each]
    after = numbered[len(before) + len(block) :]
    opens = any(step.commit for _, step in before)
    # Each part begins on the first screen. After a write, the record is opened by its address.
    reopening = itertools.takewhile(lambda pair: isinstance(pair[1], GoTo | OnRecord), block)
    way = [(number, replace(step, each=False)) for number, step in reopening] if opens else before
    whole = replace(workflow, demonstrated="", outputs=(), read_from=None, is_part=True)
    later = replace(whole, creates=(), received=(*workflow.received, *(_read_in(before, workflow) if opens else ())))

    def part(base: Workflow, steps: Sequence[tuple[int, Step]]) -> Workflow:
        gives = {*_read_in(steps, workflow), *(s.output for _, s in steps if isinstance(s, ReadTable | Download))}
        outputs = tuple(name for name in workflow.outputs if name in gives)
        return replace(
            base, steps=tuple(step for _, step in steps), numbers=tuple(n for n, _ in steps), outputs=outputs
        )

    closes = any(step.commit for _, step in after)
    entered_last = template.names_in(step.setting for _, step in after if isinstance(step, Setter))
    split = _Split(workflow, entered_last, opens=opens, closes=closes)
    line = part(later, [*([] if opens else before), *((number, _as_only_line(step)) for number, step in block)])
    header = tuple(name for name in workflow.inputs if name not in workflow.lists)
    return Parts(
        split.proven(part(replace(whole, inputs=header, lists=()), before), "opening") if opens else None,
        split.proven(line, "line"),
        split.proven(part(later, [*way, *after]), "closing") if any(not isinstance(s, See) for _, s in after) else None,
    )


def _read_in(steps: Sequence[tuple[int, Step]], workflow: Workflow) -> list[str]:
    names = (name for _, step in steps if isinstance(step, ReadOut | See) for name in step.yields)
    remembered = template.names_in(text for _, step in steps for text in step.remember.values())
    return [name for name in dict.fromkeys((*names, *sorted(remembered))) if name not in workflow.inputs]


def _as_only_line(step: Step) -> Step:
    """The form may need the button that adds a line, or may have a line ready."""
    if not (step.between and step.target):
        return step
    return replace(step, between=False, target=replace(step.target, if_shown=True))


@dataclass(frozen=True)
class _Split:
    """Shares the contract and the looks out among the parts."""

    workflow: Workflow
    entered_last: set[str]  # the names that only the steps after the lines enter
    opens: bool
    closes: bool

    def proven(self, part: Workflow, which: str) -> Workflow:
        def is_its(text: str) -> bool:
            return self._part_with(text) == which

        looks = (replace(look, shows=tuple(s for s in look.shows if is_its(s.value.text))) for look in part.looks)
        changes = tuple(kept for change in part.contract.changes if (kept := self._change(change, which, is_its)))
        lookups = dict(self._lookups(which))
        contract = Contract({name: lookups[name] for name in lookups if self._is_needed(name, which)}, changes)
        is_checked = contract.expects_something and bool(part.commits)
        return replace(
            part,
            looks=tuple(look for look in looks if look.shows and part.commits),
            contract=contract if is_checked else Contract(),
            source=part.source if is_checked else None,
        )

    @property
    def _of_lines(self) -> set[str]:
        """The lists, and whatever a lookup finds by them."""
        contract, lists = self.workflow.contract, set(self.workflow.lists)
        found = [name for name, lookup in contract.lookups.items() if template.names_in(lookup.where.values()) & lists]
        return lists | {used for used in contract.names if used.rpartition(".")[0] in found}

    def _is_needed(self, lookup: str, which: str) -> bool:
        found = self.workflow.contract.lookups.get(lookup)
        return which == "line" or not (found and template.names_in(found.where.values()) & self._of_lines)

    def _part_with(self, text: str) -> str:
        """What no step enters, such as a status, is taken to come from the last commit."""
        names = set(template.names(text))
        if names & self._of_lines:
            return "line"
        if self.closes and (names & self.entered_last or not names):
            return "closing"
        return "opening" if self.opens else "closing" if self.closes else "line"

    def _lookups(self, which: str) -> Iterator[tuple[str, Lookup]]:
        """The record that the opening has added is looked up by the later parts."""
        yield from self.workflow.contract.lookups.items()
        for change in self.workflow.contract.changes if self.opens and which != "opening" else ():
            if change.adds and not self._is_of_lines(change):
                key = self.workflow.contract.key_of_new(self.workflow.creates)
                yield change.table, key if key and key.table == change.table else Lookup(change.table, change.where)

    def _is_of_lines(self, change: Change) -> bool:
        return bool(template.names_in(change.templates()) & self._of_lines)

    def _change(self, change: Change, which: str, is_its: Callable[[str], bool]) -> Change | None:
        if self._is_of_lines(change):
            return change if which == "line" else None
        own = [{column: value for column, value in row.items() if is_its(value.text)} for row in change.rows]
        if change.adds and self.opens and which == "opening":
            return replace(change, adds=tuple(own[: len(change.adds)]), states={} if self.closes else change.states)
        if change.adds and self.opens:
            states = {column: Value(template.escape(text)) for column, text in change.states.items()}
            sets = own[0] | states if which == "closing" else {}
            return Change(change.table, change.where, sets=(sets,), ignore=(ANY_COLUMN,)) if sets else None
        if change.sets and not change.adds:
            return replace(change, sets=tuple(filter(None, own[: len(change.sets)]))) if any(own) else None
        return change if which == self._part_with("") else None
