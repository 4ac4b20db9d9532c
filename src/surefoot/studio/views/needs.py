"""The rows and the proposed changes that wait for a person, and what the person does about them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from starlette.responses import Response

from surefoot.errors import SurefootError
from surefoot.ledger.entry import Entry
from surefoot.replay.result import Heal
from surefoot.service import batches, edit, overview, proposals, retry, teach
from surefoot.sheets.sheet import MAX_ROWS
from surefoot.studio.activity import Activity, Rows
from surefoot.studio.views import review
from surefoot.studio.visit import Visit, link
from surefoot.text.quoting import quoted
from surefoot.workflow.rows import REPEAT, input_of

_OF_EACH_GROUP = 3
_OF_ONE_GROUP = 20


def _group(visit: Visit) -> tuple[str, str, str] | None:
    return (visit.text("batch"), visit.text("state"), visit.text("cause")) if visit.text("cause") else None


def _here(visit: Visit) -> str:
    return link(visit.name, "/needs", **{**visit.request.query_params, "said": ""})


def page(visit: Visit) -> Response:
    only = _group(visit) if "cause" in visit.request.query_params else None
    start, size = visit.number("start"), _OF_ONE_GROUP if only else _OF_EACH_GROUP
    return visit.page(
        "needs",
        groups=overview.groups(visit.workflow, start, size, only),
        heals={} if only else overview.heals(visit.workflow),
        pending=[] if only else proposals.pending(visit.folder),
        cells=lambda entry: _cells(visit, entry),
        here=_here(visit),
        repeat=REPEAT,
        only=only,
        start=start,
        size=size,
    )


def _cells(visit: Visit, entry: Entry) -> dict[str, str]:
    """A halted row is asked for the inputs that the workflow has now."""
    if entry.state != "halted":
        return dict(entry.inputs)
    workflow = visit.workflow
    kept = {name: value for name, value in entry.inputs.items() if input_of(name) in (*workflow.inputs, REPEAT)}
    return kept | {name: "" for name in workflow.inputs if name not in map(input_of, kept)}


def act(visit: Visit) -> Response:
    workflow, batch, pressed = visit.workflow, visit.text("batch"), visit.text("do")
    if pressed == "retry_all":
        groups = overview.groups(workflow, 0, MAX_ROWS, _group(visit))
        return _retry(visit, [(entry, entry.inputs) for group in groups[:1] for entry in group.entries])
    entry = overview.entry(workflow, batch, visit.text("row"))
    if not entry or entry.state not in overview.NEEDY:
        raise SurefootError("That row no longer needs a person.")
    match pressed:
        case "retry":
            typed = {name: visit.text(f"cell:{name}", value) for name, value in _cells(visit, entry).items()}
            return _retry(visit, [(entry, typed)])
        case "teach":
            return _teach(visit, entry)
        case "set_aside":
            retry.set_aside(workflow, batch, entry.fingerprint)
            return visit.go(_here(visit), f"Row {entry.number} is off the list. A sheet that has it will try it again.")
        case "written" | "not_written":
            batches.resolve(batches.BatchRef(visit.folder, batch=batch), entry.id, written=pressed == "written")
            then = "No run will write it again" if pressed == "written" else "It can now be tried again"
            return visit.go(link(visit.name, "/needs"), f"Row {entry.number} is settled. {then}.")
    raise SurefootError("This form is out of date. Load the page again.")


def _retry(visit: Visit, rows: Sequence[tuple[Entry, Mapping[str, str]]]) -> Response:
    if not rows:
        raise SurefootError("Those rows no longer need a person.")
    workflow, batch, secrets = visit.workflow, visit.text("batch"), visit.secrets()
    # A row that uploads a file finds it with the latest sheet that was dropped.
    folder = next((upload.folder for upload in visit.studio.uploads.of(visit.name)), visit.folder)
    for name in (path for _, row in rows for name, path in row.items() if path and input_of(name) in workflow.files):
        visit.studio.inside(str(folder / name))
    settings = replace(visit.settings, files=folder)

    def work(activity: Activity) -> str | None:
        retry.retry(workflow, batch, rows, settings, secrets, activity.on_event, activity.stop)
        if len(rows) == 1 and (result := activity.rows.results.get(rows[0][0].number)):
            now = f"is now {result.outcome}" if result.ok else "still needs a person"
            return visit.saying(link(visit.name, "/needs"), f"Row {result.row} {now}.", is_good=result.ok)
        return None

    title = f"Trying row {rows[0][0].number} again" if len(rows) == 1 else f"Trying {len(rows):,} rows again"
    return visit.start(Activity(visit.once, visit.name, title, "run", rows=Rows(len(rows))), work)


def _teach(visit: Visit, entry: Entry) -> Response:
    workflow, batch, secrets = visit.workflow, visit.text("batch"), visit.secrets()
    row = _cells(visit, entry)
    new_inputs = {name: visit.text("new_value")} if (name := visit.text("new_name")) else {}
    if new_inputs.keys() & set(workflow.inputs) or not all(new_inputs.values()):
        raise SurefootError("A new column needs a name that no input has, and the value that you will enter.")
    before = proposals.workflow_text(visit.folder)

    def work(activity: Activity) -> str | None:
        try:
            lesson = teach.teach(
                workflow, row, new_inputs, visit.settings, secrets, activity.on_event, activity.stop, batch=batch
            )
        except SurefootError:
            if not activity.is_cancelled:
                raise
        if activity.is_cancelled:
            return link(visit.name, "/needs")
        activity.edit = edit.taught(workflow, before, lesson)
        return None

    return visit.start(Activity(visit.once, visit.name, f"Teaching with row {entry.number}", "teach"), work)


def accept_heal(visit: Visit) -> Response:
    heal = Heal(visit.number("step"), visit.text("was"), visit.text("now"))
    done = f"Step {heal.step} now knows {quoted(heal.was)} as {quoted(heal.now)} too."
    return review.tried(visit, edit.accept_heal(visit.workflow, heal), done, "/needs")


def decide(visit: Visit) -> Response:
    if visit.text("do") == "approve":
        proposals.approve(visit.folder, visit.text("id"))
        return visit.go(link(visit.name, "/needs"), "The lesson is saved. Try the halted rows again.")
    proposals.reject(visit.folder, visit.text("id"))
    return visit.go(link(visit.name, "/needs"), "The proposal is rejected. Nothing was changed.")
