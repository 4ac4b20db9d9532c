"""What the acts of a demonstration amount to: which record, what was entered, what wrote, and what was read out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from surefoot.author.compile import binding, creating, outputs, presses, reading, sightings, writes
from surefoot.author.compile.binding import Known
from surefoot.author.compile.calls import Call, calls_of
from surefoot.author.compile.creating import Creation
from surefoot.author.compile.entries import Entry, entries_of
from surefoot.author.compile.outputs import Sight
from surefoot.author.compile.phrasing import Phrasing
from surefoot.author.compile.subject import Subject, find_subject
from surefoot.author.record.recording import Act, Recording
from surefoot.text import template
from surefoot.text.values import Notation
from surefoot.workflow import rows
from surefoot.workflow.steps import ChooseOption, Fill, Step


@dataclass(frozen=True)
class Task:
    acts: Sequence[Act]
    last: Act  # it stands for the last screen
    subject: Subject
    creation: Creation | None
    phrasing: Phrasing
    steps: Sequence[Step]  # one for each act
    entries: Sequence[Entry]
    calls: Sequence[Call]
    verdicts: writes.Verdicts
    writing: Mapping[Act, Sequence[Call]]
    sights: Mapping[str, Sight] = field(default_factory=dict)  # by output
    conditions: Sequence[Sight] = ()

    @property
    def written(self) -> int:
        """How many acts it took to write."""
        return max(map(self.acts.index, self.writing), default=-1) + 1

    @property
    def new_id(self) -> tuple[Known, str] | None:
        """That of the record which the first commit creates, and the pattern of the page's address that has it."""
        if not (self.creation and self.writing):
            return None
        end = min(map(self.acts.index, self.writing)) + 1
        named = (
            Known(sight.value, template.hole(name))
            for name, sight in self.sights.items()
            if isinstance(sight.value, str)
        )
        return creating.new_id(self.acts[:end], [*self.acts, self.last][end], list(named))

    @property
    def as_saved(self) -> Subject:
        """The subject after the first commit. For a task that creates a record, that is the new one."""
        if not self.creation:
            return self.subject
        cells = [*self.subject.cells, *(self.new_id or ())[:1]]
        return replace(self.subject, names=self.creation.keys, cells=cells)

    def checks(self, start: int, end: int) -> dict[int, dict[str, str]]:
        """The places that show the record, by act. From a `start` after a commit they are looked for anew."""
        acts = [*self.acts, self.last][start:end]
        subject = replace(self.as_saved, index=-1) if start else self.subject
        searches = self.creation.searches if self.creation else self.acts[: max(self.subject.index, 0)]
        found = sightings.checks(acts, subject, searches if start else ())
        return {start + index: places for index, places in found.items()}


def understood(recorded: Recording, acts: Sequence[Act], last: Act, url: str, notation: Notation) -> Task:
    declared, inputs = recorded.declared, binding.of_inputs(recorded.inputs)
    header = [known for known in inputs if not rows.line_of(known.about)]

    def with_subject(subject: Subject, creation: Creation | None = None) -> Task:
        subject = _apart_from(replace(subject, inputs=inputs), [*map(rows.input_of, declared.outputs)])
        phrasing = Phrasing(acts, subject, url, notation)
        searches = creation.searches if creation else {}
        steps = [
            replace(step, value=searches[act].stand_in) if act in searches and isinstance(step, Fill) else step
            for act, step in zip(acts, phrasing.steps, strict=True)
        ]
        entries = [entry for entry in entries_of(acts, steps, subject) if entry.act not in searches]
        calls = calls_of(acts or [last], recorded.unprompted, entries)
        verdicts = writes.classify(calls, subject.index, recorded.changes)
        pressed = (
            presses.commits(acts, subject.index, recorded.changes)
            if recorded.pixels and subject.index < len(acts)
            else acts[-1:]
        )
        writing = verdicts.writes or {act: [] for act in pressed}
        return Task(acts, last, subject, creation, phrasing, steps, entries, calls, verdicts, writing)

    if declared.key:
        creation, subject = creating.creation_in(acts, header, declared.key)
        return _with_outputs(with_subject(subject, creation), recorded)
    subject = find_subject(acts, header)
    if (declared.outputs or recorded.downloads) and len(header) == len(inputs):
        by_last = (
            subject
            if subject.pick and subject.pick.by
            else find_subject([*acts, _pointed(last, declared.outputs)], header)
        )
        task = with_subject(by_last)
        verdicts = reading.as_reads(
            acts or [last],
            task.calls,
            task.verdicts,
            task.entries,
            recorded.changes,
            downloading=[act for file in recorded.downloads for act in [a for a in acts if a.at <= file.at][-1:]],
            shown=declared.outputs.values(),
            is_record_opened=by_last.index == subject.index >= 0,
        )
        if verdicts:
            return _with_outputs(replace(task, verdicts=verdicts, writing={}), recorded)
    return _with_outputs(with_subject(subject), recorded)


def _pointed(last: Act, shown: Mapping[str, str]) -> Act:
    """A value that is read from a list's row chooses that record as a click does."""
    cells = (
        found
        for name, value in shown.items()
        for found in outputs.cells_with(last.screen, Known(value, template.hole(name)))
    )
    return next((outputs.pointing_at(last.screen, group, cell) for group, cell, _ in cells), last)


def _apart_from(subject: Subject, taken: Sequence[str]) -> Subject:
    """A cell that is remembered may not have the name of an output."""

    def free(name: str) -> str:
        return f"{name}_in_list" if name.lower() in map(str.lower, taken) else name

    cells = [
        replace(
            cell,
            stand_in=template.renamed(cell.stand_in, free),
            source=cell.source and (cell.source[0], template.renamed(cell.source[1], free)),
        )
        for cell in subject.cells
    ]
    return replace(subject, cells=cells)


def _with_outputs(task: Task, recorded: Recording) -> Task:
    declared = recorded.declared
    files = outputs.downloads(
        recorded.downloads, task.acts, task.as_saved if task.creation else task.subject, declared.outputs
    )
    wanted = {name: value for name, value in declared.outputs.items() if name not in files}
    if not (wanted or declared.only_if):
        return replace(task, sights=files)
    end = len(task.acts) + 1
    checks = task.checks(0, task.written or end)
    if task.written:
        checks |= {task.written: {}, **task.checks(task.written, end)}
    is_about_none = not task.as_saved.names and not task.writing
    latest = (max((at for at in checks if at <= index), default=-1) for index in range(end))
    on_record = {index for index, at in enumerate(latest) if checks.get(at) or is_about_none}
    screens = outputs.Screens([*task.acts, task.last], task.as_saved, on_record, task.written)
    first_commit = min(map(task.acts.index, task.writing), default=end)
    conditions = list(outputs.conditions(screens, declared.only_if, first_commit))
    return _using(replace(task, sights=outputs.sights(screens, wanted) | files, conditions=conditions))


def _using(task: Task) -> Task:
    """What was typed or chosen after an output was on the screen, and has its value, is that output."""
    steps, used = list(task.steps), []
    for index, step in enumerate(steps):
        read = [
            Known(sight.value, template.hole(name), name)
            for name, sight in task.sights.items()
            if sight.index <= index and isinstance(sight.value, str) and sight.value
        ]
        if not isinstance(step, Fill | ChooseOption) or not read:
            continue
        whole = binding.whole(template.plain(step.value), read)
        inside = [known for known in read if len(known.value) > 2]
        pieces = (
            binding.exact(part, inside) if kind == "text" else part if kind == "wild" else f"${{{part}}}"
            for kind, part in template.parts(step.value)
        )
        value = whole.stand_in if whole else "".join(pieces)
        if newly := [known for known in read if known.about in template.names(value)]:
            steps[index] = replace(step, value=value)
            used += newly
    if not used:
        return task
    subject = replace(task.subject, inputs=[*task.subject.inputs, *dict.fromkeys(used)])
    entries = [
        replace(entry, pattern=steps[entry.index].given) if steps[entry.index] is not task.steps[entry.index] else entry
        for entry in task.entries
    ]
    return replace(task, subject=subject, steps=steps, entries=entries)
