"""A batch's rows as the ledger has them, and the files that runs have left."""

import contextlib
import tempfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from starlette.responses import FileResponse, Response

from surefoot.ledger.entry import DONE, Entry
from surefoot.service import batches, overview
from surefoot.sheets import preview
from surefoot.studio.visit import NotFound, Visit
from surefoot.workflow.rows import REPEAT, input_of

PAGE = 50
_RUNS_SHOWN = 8
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def page(visit: Visit) -> Response:
    batch, start = visit.text("batch") or visit.totals.latest, visit.number("start")
    state, text = visit.text("outcome"), visit.text("find")[:200]
    count, entries = overview.page(visit.workflow, batch, state, text, start, PAGE)

    def has_todays_inputs(entry: Entry) -> bool:
        return set(map(input_of, entry.inputs)) - {REPEAT} <= set(visit.workflow.inputs)

    shown = {"entries": entries, "has_todays_inputs": has_todays_inputs, "done": DONE}
    return visit.page("rows", 200, batch=batch, count=count, start=start, size=PAGE, **shown)


def download(visit: Visit) -> Response:
    with tempfile.TemporaryDirectory() as folder:
        which = batches.BatchRef(visit.folder, batch=visit.text("batch") or None)
        if not visit.totals.batches:
            raise NotFound("No row has been run yet.")
        return _sheet(batches.report(which, Path(folder))[0], f"{visit.name} rows.xlsx")


def earlier_runs(folder: Path) -> list[tuple[str, datetime]]:
    """The name and the start of the latest runs that left a results sheet."""
    return sorted(_runs(folder), reverse=True)[:_RUNS_SHOWN]


def _runs(folder: Path) -> Iterator[tuple[str, datetime]]:
    for run in (path.parent.name for path in folder.glob("runs/*/results.*")):
        with contextlib.suppress(ValueError):
            yield run, datetime.strptime(run[:15], "%Y%m%d-%H%M%S")


def _in_run(visit: Visit, *names: str) -> Path:
    runs = visit.folder.resolve() / "runs"
    paths = (visit.studio.inside(str(runs / visit.part("run") / name)) for name in names)
    if found := next((path for path in paths if path.parent.parent == runs and path.is_file()), None):
        return found
    raise NotFound("That file is no longer there.")


def results(visit: Visit) -> Response:
    path = _in_run(visit, "results.xlsx", "results.csv", "results.tsv")
    return _sheet(path, f"{visit.name} results {visit.part('run')[:15]}.xlsx")


def screenshot(visit: Visit) -> Response:
    return Response(_in_run(visit, f"{Path(visit.part('file')).stem}.png").read_bytes(), media_type="image/png")


def fetched(visit: Visit) -> Response:
    """The app made this file, so it is never shown as a page of the studio."""
    path = _in_run(visit, visit.part("file"))
    return FileResponse(path, media_type="application/octet-stream", filename=path.name)


def _sheet(path: Path, name: str) -> Response:
    saved_as = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}
    return Response(preview.as_xlsx(path), headers=saved_as, media_type=_XLSX)
