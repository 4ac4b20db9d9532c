"""When a workflow runs by itself, and who is told when it needs a person."""

import os
import re
from datetime import datetime
from pathlib import Path

from starlette.responses import Response

from surefoot.errors import SurefootError
from surefoot.service import kept_secrets
from surefoot.service.unattended import notify, plan
from surefoot.studio.visit import SECRET_FIELD, Visit, link
from surefoot.text.quoting import quoted


def page(visit: Visit) -> Response:
    planned, secrets = plan.read(visit.folder), visit.studio.secrets(visit.workflow)
    watch = visit.studio.watches.get(visit.name)
    return visit.page(
        "unattended",
        plan=planned,
        inbox=_from_studio(visit, planned.inbox or "inbox"),
        sheet=planned.rows and _from_studio(visit, planned.rows),
        next_run=watch.next_run if watch and watch.plan == planned else planned.next_after(datetime.now()),
        missing=[name for name in visit.settings.needed_secrets(visit.workflow) if not secrets.find(name)],
        notifies=bool(secrets.find(notify.SECRET)),
        has_keyring=kept_secrets.has_keyring(),
    )


def _from_studio(visit: Visit, place: str) -> str:
    return os.path.relpath(visit.folder / place, visit.studio.folder)


def save(visit: Visit) -> Response:
    inbox = visit.studio.inside(visit.text("inbox")) if visit.text("watches") else None
    schedule = visit.text("schedule") if visit.text("schedule") in ("at", "every") else ""
    sheet = visit.studio.inside(visit.text("sheet")) if schedule else None
    if sheet and not sheet.is_file():
        raise SurefootError(f"The studio's folder has no sheet {quoted(visit.text('sheet'))}. Put it there first.")
    if inbox:
        _check_inbox(visit, inbox, sheet)
    planned = plan.Plan(
        inbox=os.path.relpath(inbox, visit.folder) if inbox else "",
        rows=os.path.relpath(sheet, visit.folder) if sheet else "",
        at=tuple(filter(None, map(str.strip, re.split("[,;]", visit.text("at"))))) if schedule == "at" else (),
        every=visit.number("every") if schedule == "every" else 0,
        weekdays=bool(schedule and visit.text("weekdays")),
        equal_rows_too=bool(visit.text("equal")),
    )
    if planned.is_on:
        visit.secrets()
    if inbox:
        inbox.mkdir(parents=True, exist_ok=True)
    plan.save(visit.folder, planned)
    return visit.go(link(visit.name, "/unattended"), "Saved." if planned.is_on else "Nothing runs by itself now.")


def _check_inbox(visit: Visit, inbox: Path, sheet: Path | None) -> None:
    """Every sheet in it is run and then moved, so it must hold no sheets that are there for another purpose."""
    others = (folder for name, folder in visit.studio.folders().items() if name != visit.name)
    taken = [(folder / place).resolve() for folder in others if (place := plan.read(folder).inbox)]
    parts = inbox.relative_to(visit.studio.folder).parts
    if inbox in taken or any(part.startswith(".") or part == "runs" for part in parts):
        raise SurefootError("That folder is in use for something else. Give this workflow a folder of its own.")
    if sheet and sheet.parent == inbox:
        raise SurefootError("The scheduled sheet is in the watched folder, so it would be moved. Keep it elsewhere.")


def set_notifications(visit: Visit) -> Response:
    here = link(visit.name, "/unattended")
    if visit.text("do") == "forget":
        visit.studio.typed(visit.workflow).pop(notify.SECRET, None)
        kept_secrets.forget(visit.workflow, notify.SECRET)
        return visit.go(here, "The address is forgotten.")
    if typed := visit.text(SECRET_FIELD + notify.SECRET):
        notify.check(typed)
        visit.take_secrets([notify.SECRET])
    if not (addresses := visit.studio.secrets(visit.workflow).find(notify.SECRET)):
        raise SurefootError("Give an address first.")
    if visit.text("do") == "test":
        notify.send(addresses, visit.name, "This is a test. No row needs a person.")
        return visit.go(here, "A test message was sent.")
    return visit.go(here, "The address is saved.")
