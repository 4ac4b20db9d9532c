"""A workflow with the rows to run, checked before anything starts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.sheets import sheet
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import masked
from surefoot.workflow import addresses, sources, tasks
from surefoot.workflow.model import NAMED_READS, Workflow
from surefoot.workflow.rows import lines_in, numbered, without_lines
from surefoot.workflow.yaml.read import load

_ROWS_SHOWN = 10


@dataclass(frozen=True)
class Addresses:
    """Where the app and its system of record are, if not as recorded."""

    url: str | None = None
    database: str | None = None
    api: str | None = None

    def applied_to(self, workflow: Workflow) -> Workflow:
        return sources.located(addresses.moved(workflow, self.url) if self.url else workflow, self.database, self.api)


@dataclass(frozen=True)
class Job:
    workflow: Workflow
    rows: list[dict[str, str]]  # one for each task, which may have several rows of the sheet as its lines
    sheet: Path | None
    columns: list[str]  # the inputs that come from the sheet
    warnings: list[str]
    sheet_rows: list[dict[str, str]]
    equal_rows: list[str]  # a line on each row that is skipped because it equals an earlier one

    @property
    def files(self) -> Path:
        """Where the paths of files to upload begin."""
        return self.sheet.parent if self.sheet else Path()


def prepare(
    folder: Path, given: Mapping[str, str], path: Path | None, where: Addresses, *, equal_rows_too: bool = False
) -> Job:
    """`given` are values for every row, or those of one task with lines. The others come from the sheet at `path`."""
    recorded = load(folder)
    workflow = where.applied_to(recorded)
    columns, sheet_rows = _rows(workflow, given, path)
    workflow = workflow.reading(sheet_rows)
    rows = tasks.tasks_in(workflow, sheet_rows)
    rows = tasks.each_meant(workflow, rows) if equal_rows_too else rows
    repeats = _repeats(workflow, rows)
    warnings = [
        *repeats,
        *_without_key(workflow, rows),
        *_checked_elsewhere(recorded, workflow, where),
        *_outdated(workflow),
    ]
    job = Job(workflow, rows, path, columns, warnings, sheet_rows, [] if workflow.creates else repeats)
    check_files(workflow, sheet_rows, job.files)
    return job


def check_files(workflow: Workflow, rows: Iterable[Mapping[str, str]], folder: Path) -> None:
    names = sorted(workflow.files)
    for number, row in enumerate(rows, 1):
        for path in (folder / row[name] for name in names if row[name].strip()):
            if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113 - Path's raises on odd text
                problem = f"Row {number} names the file {quoted(str(path))}, which cannot be read."
                raise SurefootError(f"{problem} Correct it.")


def _rows(workflow: Workflow, given: Mapping[str, str], path: Path | None) -> tuple[list[str], list[dict[str, str]]]:
    """The inputs that come from the sheet, and every row's inputs."""
    lines = lines_in(given)
    given = {**without_lines(given), **(lines[0] if lines else {})}
    names = {name.lower(): name for name in workflow.inputs}
    if twice := [name for name in (lines[0] if lines else ()) if path or names.get(name.lower()) not in workflow.lists]:
        raise SurefootError(f"--input {twice[0]} is given twice. Remove one.")
    if unknown := [name for name in given if name.lower() not in names]:
        raise SurefootError(
            f"The workflow has no input {listed(unknown)}. Its inputs are: {listed(names.values()) or 'none'}."
        )
    given = {names[name.lower()]: value for name, value in given.items()}
    missing = [name for name in workflow.inputs if name not in given]
    if empty := [name for name, value in given.items() if not value.strip() and name not in workflow.may_be_empty]:
        raise SurefootError(f"The input {listed(empty)} is empty. Give it a value.")
    if path and not missing:
        raise SurefootError(
            f"No input is left for {path} to fill, so all its rows would be the same. Leave --rows out."
        )
    if missing and not path:
        raise SurefootError(f"The input {listed(missing)} is missing. Give --input {missing[0]}=VALUE, or --rows FILE.")
    own = [{names[name.lower()]: value for name, value in line.items()} for line in lines] or [{}]
    rows = sheet.read(path, missing, given) if path else own
    return missing, [{name: row[name] if name in row else given[name] for name in workflow.inputs} for row in rows]


def _repeats(workflow: Workflow, rows: Sequence[Mapping[str, str]]) -> list[str]:
    same, ending = ("has the same key as", "created") if workflow.creates else ("is the same as", "written")
    pairs = tasks.equal_rows(workflow, rows)
    lines = [f"Row {number} {same} row {earlier}, so it is not {ending} again." for number, earlier in pairs]
    if len(lines) > _ROWS_SHOWN:
        lines[_ROWS_SHOWN:] = [f"And so are {len(lines) - _ROWS_SHOWN} more rows."]
    return lines


def _without_key(workflow: Workflow, rows: Sequence[Mapping[str, str]]) -> list[str]:
    """Such a row may be a line of units or a footnote."""
    keys = [name for name in workflow.inputs if name in {*workflow.keys, *workflow.creates} - set(workflow.lists)]
    empty = {number: [key for key in keys if not row[key].strip()] for number, row in numbered(rows)}
    numbers = [str(number) for number, names in empty.items() if names]
    if not numbers:
        return []
    names = listed(key for key in keys if any(key in names for names in empty.values()))
    which = f"Row {numbers[0]} has" if len(numbers) == 1 else f"Rows {', '.join(numbers)} have"
    return [f"{which} no {names}, and will halt. If it is a line of units or a note, delete it."]


def _checked_elsewhere(recorded: Workflow, workflow: Workflow, where: Addresses) -> list[str]:
    moved = addresses.host(recorded.url) != addresses.host(workflow.url)
    if not workflow.source or not moved or workflow.source != recorded.source or where.database or where.api:
        return []
    advice = f"If it has its own, give --{workflow.source.kind}."
    return [f"The app has another address, but writes are still checked in {masked(workflow.source.url)}. {advice}"]


def _outdated(workflow: Workflow) -> list[str]:
    if not any(read.route == NAMED_READS for read in workflow.reads):
        return []
    return [
        f"`{NAMED_READS}` lets a request out because of its name, so a write could pass. Replace it with the "
        f"routes that read: `surefoot compile {workflow.folder}` finds them."
    ]
