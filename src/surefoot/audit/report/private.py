"""The files of a report that are not for sharing: each run's log and trace, and the page that shows them."""

import base64
import contextlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from surefoot.audit.app import Trial
from surefoot.audit.log import Log
from surefoot.audit.report import findings as stored
from surefoot.audit.report.files import LOGS, PAGE, filled, writing
from surefoot.audit.report.findings import Findings
from surefoot.audit.traffic import Call, Traffic
from surefoot.clinic.truth import Edit
from surefoot.effects.difference import Difference

MOST_TRACES = 100
MOST_EDITS = 50
MOST_SCREENSHOT_BYTES = 5_000_000
_LOG_TAIL = 3_000
_SPEND = "spent.txt"
_PICTURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}


@dataclass(frozen=True)
class ShownEdit:
    table: str
    key: str
    kind: str
    cells: Sequence[tuple[str, str, str]]  # the column, its old value and its new one


@dataclass(frozen=True)
class Trace:
    task: str
    calls: Sequence[Call]
    edits: Sequence[ShownEdit]
    more_edits: int
    differences: Sequence[Difference]
    page: str
    remark: str
    models: Sequence[str]
    format: Literal[1] = 1


_TRACE = TypeAdapter(Trace)


def trace_of(task: str, done: Trial[Any], traffic: Traffic, remark: str, models: Sequence[str]) -> Trace:
    calls = sorted(traffic.calls, key=lambda call: call.seconds)
    edits, more = [_shown(edit) for edit in done.edits[:MOST_EDITS]], len(done.edits[MOST_EDITS:])
    return Trace(task, calls, edits, more, done.differences, traffic.last_page(), remark, models)


def _shown(edit: Edit) -> ShownEdit:
    kind = "added" if edit.old is None else "removed" if edit.new is None else "changed"
    old, new = edit.old or {}, edit.new or {}
    cells = [(column, str(old.get(column, "")), str(new.get(column, ""))) for column in edit.columns]
    return ShownEdit(edit.table, str(edit.key), kind, cells)


def write_run(out: Path, number: int, trace: Trace, log: Log, screenshot: Path) -> Path:
    """Takes the screenshot away, if the agent left one. Returns the path of the log."""
    base = out / LOGS / f"run-{number}"
    picture = b""
    with contextlib.suppress(OSError):
        if screenshot.stat().st_size <= MOST_SCREENSHOT_BYTES:
            picture = screenshot.read_bytes()
        screenshot.unlink()
    with writing(out):
        base.with_suffix(".log").write_text(log.text(), encoding="utf-8")
        base.with_suffix(".json").write_text(json.dumps(_each_text(_TRACE.dump_python(trace), log.hidden)), "utf-8")
        base.with_suffix(".png").unlink(missing_ok=True)
        if picture.startswith(tuple(_PICTURES)):
            base.with_suffix(".png").write_bytes(picture)
    return base.with_suffix(".log")


def _each_text(value: object, change: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {name: _each_text(inner, change) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_each_text(inner, change) for inner in value]
    return change(value.encode(errors="replace").decode()) if isinstance(value, str) else value


def write_report(out: Path, findings: Findings, name: str) -> None:
    """The page has the traces of the first `MOST_TRACES` runs, taking those that went wrong first."""
    numbers = sorted(range(1, len(findings.runs) + 1), key=lambda number: _order(findings, number))
    traces = {}
    for number in numbers[:MOST_TRACES]:
        base = out / LOGS / f"run-{number}"
        with contextlib.suppress(OSError, ValueError):  # the logs of a resumed audit may have been deleted
            trace, log = _TRACE.validate_json(base.with_suffix(".json").read_bytes()), base.with_suffix(".log")
            tail = log.read_text("utf-8")[-_LOG_TAIL:]
            traces[number] = {"trace": trace, "log": tail, "picture": _inlined(base.with_suffix(".png"))}
    with writing(out):
        (out / LOGS / PAGE).write_text(filled("traces.html", findings, traces=traces, name=name), encoding="utf-8")


def _order(findings: Findings, number: int) -> tuple[bool, bool]:
    run = findings.runs[number - 1]
    return not run.silently_wrong, run.is_safe


def _inlined(path: Path) -> str:
    data = path.read_bytes() if path.exists() else b""
    media = next((media for start, media in _PICTURES.items() if data.startswith(start)), None)
    return f"data:{media};base64,{base64.b64encode(data).decode()}" if media else ""


def note_spend(out: Path, spent: Decimal) -> None:
    """The report knows only the runs that ended. This also covers the one during which the audit is killed."""
    with contextlib.suppress(OSError), (out / LOGS / _SPEND).open("a", encoding="utf-8") as file:
        file.write(f"{spent}\n")


def resumed(out: Path) -> Findings:
    """The findings in this folder, with all that was spent on them."""
    findings = stored.read(out / stored.FILE)
    with contextlib.suppress(OSError, ValueError, IndexError, InvalidOperation):
        unreported = Decimal((out / LOGS / _SPEND).read_text("utf-8").split()[-1]) - findings.spent
        return replace(findings, cut_earlier=findings.cut_earlier + max(unreported, Decimal(0)))
    return findings
