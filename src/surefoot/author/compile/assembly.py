"""Puts the steps in their order: each act's, with the checks and readings before it, and the lines as one."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from surefoot.author.compile import binding, commits, line_checks, lines, optional
from surefoot.author.compile.calls import Call
from surefoot.author.compile.confirmation import confirmation
from surefoot.author.compile.lines import Block
from surefoot.author.compile.outputs import Sight
from surefoot.author.compile.subject import Subject
from surefoot.author.compile.task import Task
from surefoot.author.record.recording import Act, Declared
from surefoot.errors import SurefootError
from surefoot.match import records
from surefoot.match.find import relocate
from surefoot.match.replies import has_same_form
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.values import Notation
from surefoot.workflow import rows
from surefoot.workflow.parts import BOXES, Commit, Write
from surefoot.workflow.steps import Download, GoTo, OnRecord, ReadOut, See, Setter, Step


@dataclass(frozen=True)
class Assembly:
    steps: tuple[Step, ...]
    end: int  # how many of the acts are the task
    before_form: int  # where among the steps the form for a new record is about to be opened
    reading_new_id: tuple[int, Step] | None  # a step that reads a new record's id, and its place, if none does yet


def assembled(task: Task, declared: Declared, notation: Notation) -> Assembly:
    """Whatever the person did after the last write and the last output is not the task."""
    acts, written = task.acts, task.written
    sights = [*task.conditions, *task.sights.values()]
    end = max(written, *(sight.index for sight in sights), 0)
    has_lines = any(rows.line_of(known.about) for known in task.subject.inputs)
    block = lines.block_in(acts[:written], task.steps[:written], task.writing) if has_lines else None
    main = [_with_commit(task, index, block, notation) for index in range(end)]
    entered = {name for entry in task.entries for name in template.names(entry.pattern)} - {*declared.key}
    main = optional.marked(
        acts, main, entered & {known.about for known in task.subject.inputs} - task.sights.keys(), declared.optional
    )

    before = _before_each_act(task, sights, end)
    slots = [[*before[index], *main[index : index + 1]] for index in range(end + 1)]
    if block:
        slots[block.span.start : block.span.stop] = [
            list(_lines(task, block, main, before)),
            *([[]] * (len(block.span) - 1)),
        ]
    steps = tuple(itertools.chain(*slots))
    opening = task.creation.opening if task.creation else 0
    return Assembly(steps, end, sum(map(len, slots[:opening])) + len(before[opening]), _reading_new_id(task, steps))


def _before_each_act(task: Task, sights: Sequence[Sight], end: int) -> list[list[Step]]:
    """The steps that act on nothing: what the last act brought, then which record is open, then what is read."""
    written = task.written
    brought = [sight for sight in sights if isinstance(sight.step, See | Download)]
    read = [sight for sight in sights if sight not in brought]
    on_page = [sight.index for sight in sights if not (isinstance(sight.step, See) or sight.step.row)]
    checks = task.checks(0, written or end + 1)
    if written and any(index >= written for index in on_page):
        checks |= task.checks(written, end + 1)
    before: list[list[Step]] = [[] for _ in range(end + 1)]
    for sight in brought:
        before[sight.index].append(sight.step)
    if written and (said := _confirmation(task, before[written])):
        before[written].insert(0, See(text=said))
    for index, places in checks.items():
        if index < end or any(sight.index == end and not sight.step.row for sight in read):
            before[index].append(OnRecord(places=places))
    for sight in read:
        step, is_new = sight.step, task.creation and sight.index >= written  # no other record has a new one's key
        before[sight.index].append(
            replace(step, target=replace(step.target, unique=True)) if is_new and step.target else step
        )
    return before


def _confirmation(task: Task, others: Sequence[Step]) -> str:
    """None is needed where an output is read from that very message, or where it quotes or counts the lines."""
    acts = task.acts[: task.written]
    said = confirmation(acts, task.subject)
    said = template.bind(said, {}) if any(map(rows.line_of, template.names(said))) else said
    said = re.sub(r"\$\{[^{}]+\}", lambda hole: template.ANY_TEXT if rows.line_of(hole[0]) else hole[0], said)
    values = task.subject.values
    messages = [text.value for text in acts[-1].shown if said and fits(template.bind(said, values), text.value)]
    patterns = [template.widened(step.text) for step in others if isinstance(step, See)]
    return "" if any(fits(pattern, message) for pattern in patterns for message in messages) else said


def _with_commit(task: Task, index: int, block: Block | None, notation: Notation) -> Step:
    act, step, acts = task.acts[index], task.steps[index], task.acts[: task.written]
    if act in task.writing:
        sends = tuple(_write(task, call, block, notation) for call in task.writing[act])
        then_reads = commits.distinct(
            commits.read(call, task.subject) for call in task.verdicts.then_reads.get(act, ())
        )
        return replace(step, commit=Commit(sends, then_reads))
    if isinstance(step, Setter):
        end = next((later for later in range(index, len(acts)) if acts[later] in task.writing), len(task.acts))
        return replace(step, cleared=_is_cleared(act, step, [*task.acts, task.last][index + 1 : end + 1], task.subject))
    return step


def _leaves_form(call: Call) -> bool:
    """Whether a form's post was answered with another page. A redirect says as much by its status."""
    assert call.act
    is_page = call.request.kind == "page" and call.request.method == "POST" and call.sent.status == 200
    was_seen = call.act.after.elements and not (call.following and call.following.verb == "go_to")
    has_boxes = any(element.role in BOXES for element in call.act.screen.elements)
    return bool(is_page and was_seen and has_boxes) and not has_same_form(call.act.screen, call.act.after)


def _write(task: Task, call: Call, block: Block | None, notation: Notation) -> Write:
    assert call.act
    verdicts, acts = task.verdicts, task.acts
    is_first = call.index == min(map(acts.index, task.writing))
    subject = task.subject if is_first else replace(task.subject, cells=task.as_saved.cells)
    subject = replace(subject, cells=()) if call.index < subject.index else subject  # they are not yet known
    reading = [*verdicts.reads, *verdicts.if_needed, *itertools.chain(*verdicts.then_reads.values())]
    standing = [entry for entry in task.entries if entry.is_part_of(call.act, acts)]

    def of_line(line: int) -> Write:
        entries = [entry for entry in standing if not block or block.line_at(entry.index) in (0, line)]
        own = [known for known in subject.inputs if not rows.line_of(known.about)]
        write = replace(commits.write(call, entries, subject, notation, reading), leaves_form=_leaves_form(call))
        # A line's value may stand in an address or a reply by chance.
        return (
            replace(write, route=commits.write(call, entries, replace(subject, inputs=own), notation, reading).route)
            if block
            else write
        )

    is_saved_by_line = block and any(block.line_at(acts.index(act)) for act in task.writing)
    if not block or is_saved_by_line or call.index < block.span.start:
        return of_line(block.line_at(call.index) if block else 0)
    numbers = range(1, len(block.lines) + 1)
    entries = [[entry for entry in standing if block.line_at(entry.index) == line] for line in numbers]
    return line_checks.write_for_all(list(map(of_line, numbers)), entries, call.request, acts[block.span.start].screen)


def _lines(task: Task, block: Block, main: Sequence[Step], before: Sequence[Sequence[Step]]) -> Iterator[Step]:
    """The steps from the first line's to the last one's. A check that each line begins with goes under `each`."""
    start, further = block.span.start, block.lines[1].start
    if any(step for index in block.span[1:] for step in before[index] if not isinstance(step, OnRecord)):
        raise SurefootError("An output was first shown among the lines. Demonstrate it before or after them.")
    is_saved_by_line = any(main[index].commit for index in block.span)
    reopening = list(_reopening(task, start)) if is_saved_by_line and any(step.commit for step in main[:start]) else []
    yield from (step for step in before[start] if not (isinstance(step, OnRecord) and (before[further] or reopening)))
    yield from (step for step in reopening if not step.each)
    yield from [step for step in reopening if step.each] or (replace(step, each=True) for step in before[further])
    for index, step in lines.steps_for_a_line(block, task.acts, main):
        yield from (replace(lines.rolled(check), each=True) for check in before[index] if index not in (start, further))
        yield step


def _reopening(task: Task, start: int) -> Iterator[Step]:
    """After a write, each line opens the record by its address, so that a run can go on at any line."""
    subject, address = task.as_saved, task.acts[start].screen.address
    pattern = task.phrasing.address(
        address, [*subject.known, *(k for k in subject.inputs if not rows.line_of(k.about))]
    )
    places = task.checks(start, start + 1).get(start)
    if not (template.names(pattern) and places and urlsplit(address).netloc):
        raise SurefootError(
            "Each line is saved by itself after the record has been, and the record's page has no address of its own, "
            "so a stopped run could not go on. Record two tasks: one for the record, and one for a line."
        )
    if (new := task.new_id) and template.names(new[0].stand_in)[0] not in task.sights:
        yield ReadOut(
            places={records.ADDRESS: binding.address(records.facts(task.acts[start].screen)[0].value, [new[0]])}
        )
    yield GoTo(text=pattern, each=True)
    yield OnRecord(places=places, each=True)


def _reading_new_id(task: Task, steps: Sequence[Step]) -> tuple[int, Step] | None:
    if not (new := task.new_id) or any(template.names(new[0].stand_in)[0] in step.yields for step in steps):
        return None
    if len(task.writing) > 1:
        return None
    end = next(index for index, step in enumerate(steps) if step.commit) + 1
    end += len(list(itertools.takewhile(lambda step: isinstance(step, See), steps[end:])))
    return end, ReadOut(places={records.ADDRESS: new[1]})


def _is_cleared(act: Act, step: Setter, following: Sequence[Act], subject: Subject) -> bool:
    """Whether the app itself changed the control again before the commit, as it does with a search box."""
    control = act.box or act.element
    if not control or control.role == "option" or act.secret or act.verb == "upload":
        return False
    for later in (later for later in following if later.screen.elements):
        now = relocate(later.screen, control.ref, step.target.bind(subject.values), control.role)
        if now is None:
            return False
        if act.value is None:
            if bool(now.checked) != (act.verb != "untick"):
                return True
        elif not binding.same(act.value, now.value):
            return True
    return False
