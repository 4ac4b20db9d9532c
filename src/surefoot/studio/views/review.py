"""What a workflow does and what guards it, and a person's changes to it."""

import base64
import hashlib
from collections.abc import Callable

from starlette.responses import Response

from surefoot.author.compile.summary import summary
from surefoot.author.record.pictures import Picture
from surefoot.author.rehearse import last
from surefoot.errors import SurefootError
from surefoot.service import edit, review
from surefoot.service.proposals import workflow_text
from surefoot.studio.activity import Activity
from surefoot.studio.visit import NotFound, Visit, link
from surefoot.text.quoting import listed, quoted
from surefoot.workflow.model import FILE

_CROP = (720, 240)
"""How much of the window is shown around a control, in the page's pixels."""


def page(visit: Visit) -> Response:
    if not (visit.folder / FILE).exists():
        return visit.go(link(visit.name, "/unfinished"))
    workflow = visit.workflow
    return visit.page(
        "review",
        workflow=workflow,
        summary=summary(workflow),
        demonstration=review.demonstration(workflow),
        last=last.read(visit.folder),
        version=_version(visit),
        edit=edit,
        crop=_crop,
    )


def _version(visit: Visit) -> str:
    return hashlib.sha256(workflow_text(visit.folder).encode()).hexdigest()[:16]


def _crop(picture: Picture, *, whole_width: bool) -> str:
    """An SVG view box around the control."""
    left, top, width, height = picture.box
    scale = min(max(1, (picture.size[0] if whole_width else width + 40) / _CROP[0]), picture.size[0] / _CROP[0])
    sides = [side * scale for side in _CROP]
    middle = left + width / 2, top + height / 2
    corner = [
        max(0, min(at - side / 2, whole - side)) for at, side, whole in zip(middle, sides, picture.size, strict=True)
    ]
    return " ".join(f"{number:.0f}" for number in (*corner, *sides))


def picture(visit: Visit) -> Response:
    if found := review.demonstration(visit.workflow).pictures.get(int(visit.part("step"))):
        return Response(base64.b64decode(found.jpeg), media_type="image/jpeg")
    raise NotFound("This step has no picture.")


def rehearse(visit: Visit) -> Response:
    workflow, secrets = visit.workflow, visit.secrets()

    def work(_: Activity) -> str:
        last.keep(workflow.folder, edit.rehearsed(workflow, visit.settings, secrets))
        return link(visit.name)

    return visit.start(Activity(visit.once, visit.name, "Rehearsing", "wait"), work)


def change(visit: Visit) -> Response:
    if visit.text("version") != _version(visit):
        raise SurefootError("The workflow has changed since that page was loaded. This is how it is now.")
    workflow, name, new = visit.workflow, visit.text("input"), visit.text("new")
    match visit.text("do"):
        case "rename":
            return tried(visit, edit.rename(workflow, name, new), f"{quoted(name)} is now called {quoted(new)}.")
        case "make_input":
            changed = edit.make_input(workflow, visit.text("value"), new)
            return tried(visit, changed, f"Sheets now need a column for {quoted(new)}.")
        case "optional":
            names = visit.texts("optional")
            done = f"Only {listed(names)} may now be empty." if names else "No column is marked optional now."
            return tried(visit, edit.mark_optional(workflow, names), done)
        case "key":
            names, secrets = visit.texts("key"), visit.secrets()
            done = f"The key is now {listed(names)}."
            return tried(visit, lambda: edit.mark_key(workflow, names, visit.settings, secrets), done)
        case "delete":
            number = visit.number("step")
            return tried(visit, edit.delete_step(workflow, number), f"Step {number} is deleted.")
    raise SurefootError("This form is out of date. Load the page again.")


def tried(visit: Visit, change: edit.Edit | Callable[[], edit.Edit], done: str, after: str = "") -> Response:
    """A change is saved by itself only if its rehearsal does not differ. One that takes long to make is a function."""
    secrets = visit.secrets()

    def work(activity: Activity) -> str | None:
        changed = change() if callable(change) else change
        rehearsal = edit.rehearsed(changed.workflow, visit.settings, secrets)
        if rehearsal.result in ("differs", "skipped"):
            activity.edit, activity.rehearsal = changed, rehearsal
            return None
        edit.save(changed, rehearsal)
        return visit.saying(link(visit.name, after), done)

    return visit.start(Activity(visit.once, visit.name, "Rehearsing the change", "wait"), work)
