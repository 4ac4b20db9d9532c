"""From a dropped sheet to a run: its columns are matched and its rows are checked before anything starts."""

import re
from dataclasses import replace
from pathlib import Path

from starlette.responses import Response

from surefoot.errors import SurefootError
from surefoot.ledger.ledger import batch_name
from surefoot.service import run as service
from surefoot.service import sheet_check
from surefoot.service.job import Addresses, Job, prepare
from surefoot.sheets import preview
from surefoot.studio.activity import Activity, Rows
from surefoot.studio.state import new_id
from surefoot.studio.uploads import Upload
from surefoot.studio.views import new, rows
from surefoot.studio.visit import Visit, link
from surefoot.text.quoting import listed

_SHEETS_OFFERED = 3
_BAD_ROWS_SHOWN = 50
_TITLES = {"dry": "Dry run of {}", "first": "First row of {}", "all": "Run of {}"}


def drop(visit: Visit) -> Response:
    uploads = visit.studio.uploads.of(visit.name)[:_SHEETS_OFFERED]
    return visit.page("run_drop", workflow=visit.workflow, uploads=uploads, runs=rows.earlier_runs(visit.folder))


def take_sheet(visit: Visit) -> Response:
    upload = new.uploaded(visit, visit.workflow.inputs)
    upload.is_for(visit.name)
    return visit.go(link(visit.name, f"/run/{upload.id}"))


def _upload(visit: Visit) -> Upload:
    return visit.studio.uploads.get(visit.part("upload"))


def columns(visit: Visit) -> Response:
    upload, inputs = _upload(visit), visit.workflow.inputs
    top = preview.read(upload.sheet, inputs)
    return visit.page("run_columns", upload=upload, top=top, matches=sheet_check.matches(inputs, top.titles))


def match(visit: Visit) -> Response:
    upload, chosen = _upload(visit), {name: visit.text(f"column:{name}") for name in visit.workflow.inputs}
    if missing := [name for name, column in chosen.items() if not column]:
        raise SurefootError(f"Choose a column for {listed(missing)}.")
    if len(set(chosen.values())) < len(chosen):
        raise SurefootError("One column is chosen twice. Give each input a column of its own.")
    copy = preview.retitled(upload.sheet, chosen, new_id())
    return visit.go(link(visit.name, f"/run/{upload.id}", matched=copy.name))


def _sheet(visit: Visit, upload: Upload) -> Path:
    """Each match is a copy of its own, so what runs is what the page showed."""
    matched = visit.text("matched")
    return upload.folder / matched if re.fullmatch(r"[0-9a-f]{16}\.(csv|xlsx)", matched) else upload.sheet


def _job(visit: Visit, upload: Upload, *, equal_rows_too: bool) -> Job:
    sheet = _sheet(visit, upload)
    try:
        job = prepare(visit.folder, {}, sheet, Addresses(), equal_rows_too=equal_rows_too)
    except SurefootError as error:
        raise SurefootError(str(error).replace(sheet.name, upload.sheet.name)) from None
    sheet_check.check_files_within(job, upload.folder)
    return job


def check(visit: Visit) -> Response:
    upload, inputs = _upload(visit), visit.workflow.inputs
    matches = sheet_check.matches(inputs, preview.read(_sheet(visit, upload), inputs).titles)
    if not all(each.is_exact for each in matches.values()):
        return visit.go(link(visit.name, f"/run/{upload.id}/columns"))
    try:
        job = _job(visit, upload, equal_rows_too=False)
    except SurefootError as error:
        visit.problem = visit.studio.for_page(str(error))
        return drop(visit)
    bad = list(sheet_check.bad_rows(job))
    empty = sheet_check.left_as_they_are(job, bad)
    return visit.page("run_check", upload=upload, job=job, bad=bad[:_BAD_ROWS_SHOWN], bad_count=len(bad), empty=empty)


def start(visit: Visit) -> Response:
    upload, how = _upload(visit), visit.text("how")
    if how not in _TITLES:
        raise SurefootError("Press Dry run, First row only, or Run.")
    batch, workers = batch_name(visit.text("batch") or None), visit.number("workers", 1)
    settings = replace(
        visit.settings,
        dry_run=how == "dry",
        timeout=visit.number("timeout", int(visit.settings.timeout)),
        workers=1 if how == "first" else workers,
        headed=bool(visit.text("headed")),
    )
    settings.check(visit.workflow)
    secrets = visit.secrets()
    visit.studio.timeouts[visit.name] = settings.timeout

    def work(activity: Activity) -> None:
        job = replace(_job(visit, upload, equal_rows_too=visit.text("equal") == "each"), warnings=[])  # they were shown
        activity.rows.total = len(job.rows)
        finished = service.run(job, settings, secrets, None, batch, activity.on_event, activity.stop)
        activity.rows.file = finished.files[0] if finished.files else None

    kept = {name: visit.text(name) for name in ("matched", "equal", "batch", "workers", "headed")}
    again = link(visit.name, f"/run/{upload.id}", **kept)
    progress = Rows(dry_run=settings.dry_run, only_first=how == "first", workers=settings.workers, again=again)
    title = _TITLES[how].format(upload.sheet.name)
    return visit.start(Activity(visit.once, visit.name, title, "run", rows=progress), work)
