"""Tells `effects` what the person entered, so that it can propose the lookup and the expected change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.author.compile import identity
from surefoot.author.compile.creating import NEW_ID
from surefoot.author.compile.entries import Entry
from surefoot.author.compile.line_checks import contract_for_all
from surefoot.author.compile.subject import Subject
from surefoot.author.compile.task import Task
from surefoot.author.record.recording import Act, Recording
from surefoot.effects.agreement import spelling_for
from surefoot.effects.names import are_akin
from surefoot.effects.proposal.origins import Demonstration, Fact
from surefoot.effects.proposal.propose import propose
from surefoot.effects.proposal.survey import Survey
from surefoot.errors import SurefootError
from surefoot.match import records
from surefoot.text import template
from surefoot.text.quoting import listed
from surefoot.workflow.contract import Contract, columns_of
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Step, Tick, Untick


def added(workflow: Workflow, recorded: Recording, survey: Survey, task: Task) -> Workflow:
    assert workflow.source
    acts, first_commit = task.acts[: task.written], min(map(task.acts.index, task.writing))
    subject = task.subject if task.subject.pick else replace(task.subject, names=task.as_saved.names)
    late = {name for name, sight in task.sights.items() if sight.index > first_commit}
    entries = [entry for entry in task.entries if entry.act in acts and not late & {*template.names(entry.pattern)}]
    codes = {entry.text: (entry.code,) for entry in task.entries if entry.code}
    facts = [*_about_record(subject), *_entered(task.steps[: task.written], entries, acts)]
    contract = propose(
        survey,
        Demonstration(facts, subject.values, spelling_for(workflow.notation, codes), recorded.ended, recorded.columns),
    )
    contract = contract_for_all(contract) if workflow.lists else contract
    contract = _with_outputs(contract, survey, task, late)
    if workflow.creates and contract.expects_something and not contract.key_of_new(workflow.creates):
        kind, key = workflow.source.kind, listed(workflow.creates)
        raise SurefootError(f"No row that the demonstration added to the {kind} has the key {key}. Give another --key.")
    search: dict[str, dict[str, str]] = {}
    for part in contract.parts.values() if workflow.source.kind == "api" else ():
        keyed = survey.tables[part.table].keyed
        for column in (column for key in part.where for column in columns_of(key) if column in keyed):
            search.setdefault(part.table, {})[column] = keyed[column]
    paging = {part.table: way for part in contract.parts.values() if (way := survey.tables[part.table].paging)}
    return replace(workflow, contract=contract, source=replace(workflow.source, search=search, paging=paging))


def _with_outputs(contract: Contract, survey: Survey, task: Task, late: set[str]) -> Contract:
    """A value that the app gave the new row can be had from there too, when a run died before it was on the screen."""
    values = {name: sight.value for name, sight in task.sights.items() if name in late and isinstance(sight.value, str)}
    values |= {template.names(new[0].stand_in)[0]: new[0].value} if (new := task.new_id) else {}
    change = next((change for change in contract.changes if len(change.adds) == 1), None)
    added = [
        touched.row for touched in survey.rows if change and touched.table == change.table and touched.before is None
    ]
    if not change or len(added) != 1:
        return contract
    outputs: dict[str, str] = {}
    for name, value in values.items():
        equal = [
            column
            for column, stored in added[0].items()
            if stored == value and column not in (*change.adds[0], *change.where)
        ]
        named = [column for column in equal if are_akin(column, name)]
        keys = [column for column in equal if column in survey.tables[change.table].key]
        columns = named or (
            equal if len(equal) == 1 and len(value) > 2 else keys if len(equal) == len(keys) or name == NEW_ID else []
        )
        outputs |= {columns[0]: name} if len(columns) == 1 and columns[0] not in outputs else {}
    return replace(
        contract, changes=tuple(replace(each, outputs=outputs) if each is change else each for each in contract.changes)
    )


def _about_record(subject: Subject) -> Iterator[Fact]:
    row = subject.pick.row if subject.pick else {}
    for name in subject.names:
        titles = [key for key in row if row[key] == name.stand_in]
        yield Fact("key", name.stand_in, " ".join([*titles, name.about]), _neighbours(subject, titles))
    cells = sorted(
        (cell for cell in subject.cells if not cell.shared), key=lambda cell: not (cell.hidden or cell.like_a_key)
    )
    yield from (
        Fact("cell", cell.stand_in, cell.about)
        for cell in cells
        if cell.hidden or cell.like_a_key or cell.value.isdigit()
    )


def _neighbours(subject: Subject, titles: Sequence[str]) -> tuple[str, ...]:
    """What the list's other records have in the first of these columns."""
    if not (subject.act and subject.pick and titles):
        return ()
    screen, group = subject.act.screen, subject.pick.group
    cell = records.cell(group, records.column(screen, titles[0]))
    return tuple(identity.neighbours(screen, group, cell)) if cell else ()


def _entered(steps: Sequence[Step], entries: Sequence[Entry], acts: Sequence[Act]) -> Iterator[Fact]:
    requests = [sent.request for act in acts for sent in act.sent]
    for entry in entries:
        box = entry.act.box or entry.act.element
        fields = [name for request in requests for name in entry.fields(request)]
        about = " ".join(
            [*fields[-2:], *([box.name, *box.sections[:1]] if box else ()), *template.names(entry.pattern)]
        )
        yield Fact(
            entry.kind,
            entry.pattern,
            about,
            tuple(label for label, _ in box.options if label != entry.text) if box else (),
        )
    # A column may hold the whole of what went into several boxes.
    for name in dict.fromkeys(entry.act.input for entry in entries if entry.act.piece):
        yield Fact("typed", template.hole(name), name)
    for step in steps:
        if isinstance(step, Tick | Untick):
            about = " ".join([step.target.name, *template.names(step.value)])
            yield Fact("ticked", step.value or ("yes" if isinstance(step, Tick) else "no"), about)
