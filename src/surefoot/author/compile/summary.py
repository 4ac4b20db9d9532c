"""What a workflow does and what it leaves unguarded, in words."""

from collections.abc import Collection, Iterator

from surefoot.text import template
from surefoot.text.quoting import listed, quoted
from surefoot.workflow import constants
from surefoot.workflow.contract import Contract
from surefoot.workflow.describe import conditions
from surefoot.workflow.looks import SCREEN
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Absent, Choose, ChooseOption, Click, Fill, OnRecord, ReadOut, See, Setter, Step


def summary(workflow: Workflow) -> dict[str, list[str]]:
    numbered = list(enumerate(workflow.steps, 1))
    other = workflow.read_from
    return {
        **(
            {"read_from": [f"open {other.url}", *(step.describe({}) for step in (*other.setup, *other.steps))]}
            if other
            else {}
        ),
        "setup": [step.describe({}) for step in workflow.setup],
        "steps": [f"{number}. {step.describe({})}" for number, step in numbered],
        **({"back": [step.describe({}) for step in workflow.back]} if workflow.back else {}),
        "identity": list(dict.fromkeys(line for _, step in numbered for line in _identity(step))),
        "commit": [line for number, step in numbered if step.commit for line in _commit(number, step, workflow)],
        "checked": [*_new_record(workflow), *_checked(workflow.contract, workflow.lists), *_looked_at(workflow)],
        "unguarded": [
            *_about_record(workflow),
            *_about_commits(workflow),
            *_about_values(workflow),
            *_rest(workflow),
            *(_about_pixels(workflow) if workflow.pixels else ()),
            *(_about_source(workflow) if workflow.commits else ()),
            *_about_outputs(workflow),
        ],
    }


def _identity(step: Step) -> Iterator[str]:
    if isinstance(step, Absent):
        yield f"a new record, with no row where {conditions(step.places, {})}"
    if step.target and step.target.row:
        yield f"the row where {conditions(step.target.row, {})}"
    if isinstance(step, OnRecord) and step.places:
        yield f"the page where {conditions(step.places, {})}"


def _commit(number: int, step: Step, workflow: Workflow) -> Iterator[str]:
    for write in step.writes:
        yield f"step {number} may send {template.plain(write.route)} once" + (", and only if" if write.carries else "")
        yield from (f"  {conditions({field: value.text}, {})}" for field, value in (write.carries or {}).items())
    if not step.writes:
        yield (
            f"step {number}, which is never pressed twice"
            if workflow.pixels
            else f"step {number}, the last, which sent no request"
        )


def _new_record(workflow: Workflow) -> Iterator[str]:
    if key := workflow.contract.key_of_new(workflow.creates):
        yield f"before: {key.table} has no row where {conditions(key.where, {})}"


def _checked(contract: Contract, lists: Collection[str]) -> Iterator[str]:
    for name, lookup in contract.lookups.items():
        yield f"before: {name} is the one row of {lookup.table} where {conditions(lookup.where, {})}"
    for change in contract.changes:
        yield f"after: among the rows of {change.table} where {conditions(change.where, {})}"
        for said, rows in ("is added", change.adds), ("is changed", change.sets), ("is removed", change.removes):
            for row in rows:
                values = conditions({column: value.text for column, value in row.items()}, {})
                each = " for each line" * bool(template.names_in(value.text for value in row.values()) & {*lists})
                yield f"  one {said}{each}, where {values}" if row else f"  one {said}"
        for column, usual in change.states.items():
            yield f"  and the app sets its {column} to {quoted(usual)}, or the row is unknown"
        nothing = "nothing else" if change.rows else "nothing"
        exceptions = f", apart from {', '.join(change.ignore)}" if change.ignore else ""
        yield f"  {nothing} changes{exceptions}"


def _looked_at(workflow: Workflow) -> Iterator[str]:
    for look in workflow.looks:
        yield (
            f"after: on {SCREEN}, opened again in another session"
            if look.route == SCREEN
            else f"after: in the app's own answer to {template.plain(look.route)}, read afresh"
        )
        for shows in look.shows:
            beside = f", beside {listed(map(template.plain, shows.beside))}" if shows.beside else ""
            value = quoted(template.plain(shows.value.text))
            yield (
                f"  one entry {value} is added{beside}, and no other is lost"
                if shows.adds
                else f"  {template.plain(shows.place)} is {value}{beside}"
            )


def _about_record(workflow: Workflow) -> Iterator[str]:
    row = next((step.target.row for step in workflow.steps if step.target and step.target.row), None)
    if workflow.creates:
        if not (workflow.source or any(isinstance(step, Absent) for step in workflow.steps)):
            yield f"Only the ledger knows whether a record with this {listed(workflow.creates)} is there already."
            yield "  To have the app asked, record again and search for the key first, or give --database or --api."
    elif not any(text for step in workflow.steps for text in step.identity()):
        advice = " Give --key for such a task, so that no record is made twice." * bool(workflow.commits)
        yield f"Nothing checks which record is open. That is right only for a task that makes a new record.{advice}"
    elif row and not workflow.keys & {*workflow.inputs, *workflow.received}:
        example = quoted(template.plain(next(iter(row.values()))))
        others = "".join(f" --input {name}=..." for name in workflow.inputs)
        yield "No input names the record, so every row writes to this one. To choose it by a column instead:"
        yield f"  surefoot compile {workflow.folder} --input record={example}{others}"


def _about_commits(workflow: Workflow) -> Iterator[str]:
    chosen = held = False
    for number, step in enumerate(workflow.steps, 1):
        chosen = chosen or any(step.identity())
        held = bool(step.places) if isinstance(step, OnRecord) else held
        if not step.commit:
            continue
        if chosen and not held and not any(step.identity()):
            yield f"At step {number} the page does not show which record is open."
        sent = {name for write in step.writes for text in write.templates() for name in template.names(text)}
        if workflow.pixels:
            continue
        if not step.writes:
            yield f"Step {number} sent no request, so no gate checks it, and a dry run cannot hold back an autosave."
        elif chosen and not sent & workflow.keys:
            yield f"The request of step {number} has no key that the list showed, so the gate cannot check the record."


def _about_values(workflow: Workflow) -> Iterator[str]:
    steps = workflow.steps
    carried = [text for step in steps for write in step.writes for text in write.carried]
    picked = next((number for number, step in enumerate(steps, 1) if step.target and step.target.row), 0)
    for number, (step, following) in enumerate(zip(steps, [*steps[1:], None], strict=True), 1):
        if not isinstance(step, Setter) or (isinstance(step, Fill) and step.secret):
            continue
        value = step.setting
        is_search = any(isinstance(other, Absent) for other in steps[number:])
        looks_up = (
            number < picked or is_search or (isinstance(step, Fill) and following and _completes(following, value))
        )
        if (
            number < picked
            and isinstance(step, Fill)
            and not template.names(value)
            and workflow.keys & {*workflow.inputs}
        ):
            yield f"Step {number} types {quoted(value)} for every row. If that is this record's, make it an input."
        if not looks_up and any(other.writes for other in steps) and not any(value in text for text in carried):
            yield f"What step {number} sets is read back on the screen, but was not recognised in the request."


def _completes(step: Step, typed: str) -> bool:
    return (
        isinstance(step, Choose | ChooseOption | Click) and typed.lower() in (step.given or step.describe({})).lower()
    )


def _rest(workflow: Workflow) -> Iterator[str]:
    if workflow.reads:
        routes = ", ".join(template.plain(read.route) for read in workflow.reads[:4]) + (
            ", ..." if len(workflow.reads) > 4 else ""
        )
        yield f"Taken for reads, so they pass unchecked: {routes}. Remove from `reads` any that writes."
    is_confirmed = any(isinstance(step, See) for step in workflow.steps) or not workflow.commits
    if not (is_confirmed or workflow.pixels or workflow.proof):
        yield "No message confirmed the write, so only the app's reply is checked."


def _about_outputs(workflow: Workflow) -> Iterator[str]:
    for number, step in enumerate(workflow.steps, 1):
        for place, text in step.places.items() if isinstance(step, ReadOut) and not step.row else ():
            if " > " in place and not template.known_text(text).strip():
                yield f"Step {number} reads {text} by its position on the page, since it has no label."


def _about_pixels(workflow: Workflow) -> Iterator[str]:
    yield "On pixels no gate checks what the app sends, and a dry run cannot hold back an autosave."
    if not workflow.source:
        yield "A database or an API would show which press writes, and whether another record was changed."
    if workflow.keys and not workflow.contract.lookups:
        yield (
            "A record that is off the screen could be misread as the wanted one. A numeric id is the safe key. "
            "Any other key halts unless the app's search or a web page's own text confirms its spelling. "
            "To take it from the picture alone, add `accept_lookalikes: true` to workflow.yaml."
        )


def _about_source(workflow: Workflow) -> Iterator[str]:
    if not workflow.proof:
        yield "Nothing proves the write, so a finished row is unverified. Record with --database or --api."
        if not workflow.pixels:
            yield "Or record again, and after saving open the page on which you would check it."
        return
    if not workflow.source:
        yield "The proof is what the app shows of this record. It sees nothing else of the app's data."
    if unproven := constants.unproven(workflow):
        yield f"{listed(unproven)} was not found in the proof, so a finished row is unverified."
    for step in () if unproven else constants.unshown(workflow):
        yield f"The proof does not show what this sets, so `verified` says nothing of it: {step.describe({})}"
    if workflow.source and workflow.keys - {*workflow.creates} and not workflow.contract.lookups:
        yield "No lookup was found for the record, so a twin that the page does not show goes unseen."
