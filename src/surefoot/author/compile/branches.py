"""A further demonstration, with another value of one input, adds the steps that only that value needs."""

import difflib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from surefoot.author.record import recording
from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.quoting import listed
from surefoot.text.values import Value
from surefoot.workflow.contract import Change, Contract, Values
from surefoot.workflow.looks import Look
from surefoot.workflow.model import FILE, Workflow
from surefoot.workflow.parts import Write
from surefoot.workflow.steps import OnRecord, See, Setter, Step
from surefoot.workflow.yaml.read import load

FOLDER = "branches"


def new_folder(folder: Path) -> Path:
    """Where the next demonstration of a branch goes. It is a workflow of its own."""
    return next(path for number in itertools.count(1) if not ((path := folder / FOLDER / str(number)) / FILE).exists())


def merged(workflow: Workflow, row: Mapping[str, str]) -> Workflow:
    """With every branch in its folder. `row` has the first demonstration's inputs."""
    paths = (workflow.folder / FOLDER / str(number) for number in itertools.count(1))
    for path in itertools.takewhile(lambda path: (path / FILE).exists(), paths):
        workflow = with_branch(workflow, row, path)
    return workflow


def with_branch(workflow: Workflow, row: Mapping[str, str], path: Path) -> Workflow:
    recorded, other = recording.read(path), load(path)
    name = recorded.declared.branch
    theirs = {name: template.escape(recorded.inputs[name]) if name in row else template.ANY_TEXT}
    ours = {name: template.escape(row[name])} if name in row else None
    if other.lists != workflow.lists or other.read_from or workflow.read_from or other.creates != workflow.creates:
        raise SurefootError("A branch must have the key and the lines of the first demonstration, and stay in one app.")
    added = [name for name in other.inputs if name not in workflow.inputs]
    return replace(
        workflow,
        inputs=(*workflow.inputs, *added),
        may_be_empty=tuple(dict.fromkeys((*workflow.may_be_empty, *other.may_be_empty, *added)))
        if workflow.may_be_empty
        else (),
        steps=tuple(_steps(workflow.steps, other.steps, ours, theirs, added)),
        reads=(*workflow.reads, *(read for read in other.reads if read not in workflow.reads)),
        evidence={**other.evidence, **workflow.evidence},
        contract=_contract(workflow.contract, other.contract, added),
        looks=_looks(workflow.looks, other.looks, added),
        also_demonstrated=(*workflow.also_demonstrated, workflow.digests(recorded.inputs)),
    )


def _shape(step: Step) -> tuple[object, ...]:
    target = step.target and (step.target.name, *step.target.row)
    return type(step), target, "" if isinstance(step, See) else step.given, bool(step.commit)


def _steps(
    first: Sequence[Step],
    second: Sequence[Step],
    ours: dict[str, str] | None,
    theirs: dict[str, str],
    added: Sequence[str],
) -> Iterator[Step]:
    matcher = difflib.SequenceMatcher(None, list(map(_shape, first)), list(map(_shape, second)), autojunk=False)
    for kind, start, end, other_start, other_end in matcher.get_opcodes():
        own, others = first[start:end], second[other_start:other_end]
        if kind == "equal":
            for step, other in zip(own, others, strict=True):
                yield from _both(step, other, ours, theirs, added)
            continue
        if not ours and (missing := [step for step in own if not step.when and not isinstance(step, See | OnRecord)]):
            raise SurefootError(
                f"The branch lacks the step {missing[0].describe({})}. A new input may only add steps. "
                f"Make {listed(theirs)} an input of the first demonstration too, or do that step in the branch."
            )
        yield from (step if step.when or not ours else replace(step, when=ours) for step in own)
        yield from (replace(step, when={**step.when, **theirs}) for step in others)


def _both(
    step: Step, other: Step, ours: dict[str, str] | None, theirs: dict[str, str], added: Sequence[str]
) -> Iterator[Step]:
    """A step that both have. A message or a commit may still differ between them."""
    if isinstance(step, See) and step.given != other.given:
        yield from (replace(step, when=step.when or ours), replace(other, when=theirs)) if ours else ()
    elif step.commit and [write.route for write in step.writes] != [write.route for write in other.writes]:
        if not ours:
            raise SurefootError(
                f"The branch saves in another way. Make {listed(theirs)} an input of the first demonstration too."
            )
        yield from (replace(step, when=step.when or ours), replace(other, when=theirs))
    elif step.commit:
        writes = tuple(_write(*pair, added) for pair in zip(step.writes, other.writes, strict=True))
        yield replace(step, commit=replace(step.commit, writes=writes))
    elif step.target and other.target:
        step = replace(step, target=replace(step.target, remember={**other.remember, **step.remember}))
        yield (
            replace(step, cleared=True)
            if isinstance(step, Setter) and isinstance(other, Setter) and other.cleared
            else step
        )
    else:
        yield step


def _values(first: Mapping[str, Value], second: Mapping[str, Value], added: Sequence[str]) -> dict[str, Value]:
    """An input that a row leaves empty is not expected. A fixed value is, so it stays only if both have it."""
    kept = {key: value for key, value in first.items() if template.names(value.text) or second.get(key) == value}
    return kept | {
        key: value
        for key, value in second.items()
        if set(template.names(value.text)) & set(added) or _is_looked_up(value, added)
    }


def _rows(first: Sequence[Values], second: Sequence[Values], added: Sequence[str]) -> list[dict[str, Value]]:
    return [_values(own or {}, other or {}, added) for own, other in itertools.zip_longest(first, second)]


def _is_looked_up(value: Value, added: Sequence[str]) -> bool:
    return any(used.startswith(f"its_{name}.") for used in template.names(value.text) for name in added)


def _write(first: Write, second: Write, added: Sequence[str]) -> Write:
    return (
        replace(first, carries=_values(first.carries, second.carries or {}, added))
        if first.carries is not None
        else first
    )


def _contract(first: Contract, second: Contract, added: Sequence[str]) -> Contract:
    theirs = {change.table: change for change in second.changes}

    def both(change: Change) -> Change:
        other = theirs.get(change.table)
        if not other:
            return change
        adds, sets = _rows(change.adds, other.adds, added), _rows(change.sets, other.sets, added)
        checked = {column for values in sets for column in values}
        set_by_one = (column for values in (*change.sets, *other.sets) for column in values if column not in checked)
        states = {
            column: text
            for column, text in change.states.items()
            if normal(other.states.get(column, "")) == normal(text)
        }
        ignore = tuple(dict.fromkeys((*change.ignore, *other.ignore, *set_by_one)))
        return replace(
            change,
            adds=(*adds[: len(change.adds)], *filter(None, adds[len(change.adds) :])),
            sets=tuple(filter(None, sets)),
            states=states,
            ignore=ignore,
        )

    own = {change.table for change in first.changes}
    new = (
        change
        for change in second.changes
        if change.table not in own and change.rows and all(_values({}, values, added) for values in change.rows)
    )
    return Contract({**second.lookups, **first.lookups}, (*map(both, first.changes), *new))


def _looks(first: Sequence[Look], second: Sequence[Look], added: Sequence[str]) -> tuple[Look, ...]:
    theirs = [shows for look in second for shows in look.shows]
    kept = [
        replace(look, shows=tuple(shows for shows in look.shows if template.names(shows.value.text) or shows in theirs))
        for look in first
    ]
    new = [
        replace(look, shows=tuple(shows for shows in look.shows if {*template.names(shows.value.text)} & {*added}))
        for look in second
    ]
    return tuple(look for look in (*kept, *new) if look.shows)
