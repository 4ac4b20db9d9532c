"""`surefoot run`."""

import contextlib
import itertools
import json
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from surefoot.batch import report, results, sheet
from surefoot.batch.runner import Batch, check_files, needed_secrets, placed
from surefoot.cli.terminal import ask_secrets, interruptible, pairs, progress, prompt
from surefoot.errors import SurefootError
from surefoot.replay.result import Heal, Result
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow
from surefoot.workflow.read import load
from surefoot.workflow.sources import masked
from surefoot.workflow.words import listed, quoted

HEADLINES = {
    "halted": "halted, nothing written",
    "refuted": "refuted by the system of record",
    "unknown": "unknown, it may have been written",
}
_REPEATS_SHOWN = 10


@dataclass(frozen=True)
class Options:
    url: str | None
    database: str | None
    api: str | None
    ledger: str | None
    batch: str | None
    timeout: float
    dry_run: bool
    attach: str | None
    headed: bool
    as_json: bool


def run_rows(folder: Path, inputs: list[str], path: Path | None, options: Options) -> int:
    recorded = load(folder)
    workflow = placed(recorded, options.url, options.database, options.api)
    columns, rows = _rows(workflow, pairs(inputs), path)
    check_files(workflow, rows, files := path.parent if path else Path())
    secrets = ask_secrets(needed_secrets(workflow, options.attach))
    with interruptible("Stopping after this row.") as stop:
        batch = Batch(
            workflow,
            secrets=secrets,
            timeout=options.timeout,
            dry_run=options.dry_run,
            attach=options.attach,
            headed=options.headed,
            ledger=options.ledger,
            batch=options.batch,
            ask=prompt,
            files=files,
        )
        with contextlib.closing(batch):
            for warning in (*_repeats(workflow, rows), *_elsewhere(recorded, workflow, options)):
                print(warning, file=sys.stderr)
            done, whole = _told(batch.each(itertools.takewhile(lambda _: not stop.is_set(), rows)), len(rows), options)
        told = _totals(Counter(result.outcome for result in done.values()), len(rows), workflow, options)
        try:
            saved = results.write(path, columns, rows, done, batch.folder())
            page = saved.with_name("report.html")
            report.write(page, workflow.folder.resolve().name, len(rows), list(done.values()), dry_run=options.dry_run)
            told += f"\nResults: {saved}\nReport: {page}"
        except OSError as error:
            advice = "The ledger has every outcome: make room, and run the sheet again to get them."
            print(f"surefoot: Cannot save the results and the report: {error.strerror}. {advice}", file=sys.stderr)
    print(told, file=sys.stderr if options.as_json else sys.stdout)
    return 0 if whole and len(done) == len(rows) and all(result.ok for result in done.values()) else 1


def _told(coming: Iterable[Result], rows: int, options: Options) -> tuple[dict[int, Result], bool]:
    """Prints each result as it comes. Returns the last for each row, and whether no error ended them."""
    done: dict[int, Result] = {}
    heals: set[Heal] = set()
    with progress(rows) as advance:
        try:
            for result in coming:
                if result.row in done:
                    print(f"A last look at the system of record corrects row {result.row}.", file=sys.stderr)
                else:
                    advance()
                done[result.row] = result
                _print(result, heals, options)
        except SurefootError as error:
            if not done:
                raise
            print(f"surefoot: {error}", file=sys.stderr)
            return done, False
    return done, True


def _repeats(workflow: Workflow, rows: Sequence[Mapping[str, str]]) -> list[str]:
    first: dict[str, int] = {}
    numbers = ((first.setdefault(workflow.fingerprint(row), number), number) for number, row in enumerate(rows, 1))
    lines = [
        f"Row {later} is the same as row {own}, so it is not written again." for own, later in numbers if own != later
    ]
    more = len(lines) - _REPEATS_SHOWN
    return lines[:_REPEATS_SHOWN] + [f"And so are {more} more rows."] * (more > 0)


def _elsewhere(recorded: Workflow, workflow: Workflow, options: Options) -> list[str]:
    moved = addresses.host(recorded.url) != addresses.host(workflow.url)
    if not workflow.source or not moved or workflow.source != recorded.source or options.database or options.api:
        return []
    advice = f"If it has its own, give --{workflow.source.kind}."
    return [f"The app has another address, but writes are still checked in {masked(workflow.source.url)}. {advice}"]


def _rows(workflow: Workflow, given: dict[str, str], path: Path | None) -> tuple[list[str], list[dict[str, str]]]:
    """The inputs that come from the sheet, and every row's inputs."""
    names = {name.lower(): name for name in workflow.inputs}
    if unknown := [name for name in given if name.lower() not in names]:
        raise SurefootError(
            f"The workflow has no input {listed(unknown)}. Its inputs are: {listed(names.values()) or 'none'}."
        )
    given = {names[name.lower()]: value for name, value in given.items()}
    missing = [name for name in workflow.inputs if name not in given]
    if empty := [name for name, value in given.items() if not value.strip()]:
        raise SurefootError(f"The input {listed(empty)} is empty. Give it a value.")
    if path and not missing:
        raise SurefootError(
            f"No input is left for {path} to fill, so all its rows would be the same. Leave --rows out."
        )
    if missing and not path:
        raise SurefootError(f"The input {listed(missing)} is missing. Give --input {missing[0]}=VALUE, or --rows FILE.")
    rows = sheet.read(path, missing, given) if path else [{}]
    return missing, [{name: given[name] if name in given else row[name] for name in workflow.inputs} for row in rows]


def _print(result: Result, reported: set[Heal], options: Options) -> None:
    if options.as_json:
        line = {"row": result.row, "inputs": result.inputs, "outcome": result.outcome, "reason": result.reason}
        line |= {"heals": [asdict(heal) for heal in result.heals], "seconds": round(result.seconds, 3)}
        print(json.dumps(line), flush=True)
    if text := describe(result, reported, every_row=not options.as_json):
        print(text, file=sys.stderr if options.as_json else sys.stdout, flush=True)


def describe(result: Result, reported: set[Heal], *, every_row: bool = True) -> str:
    """A row's lines. Each heal is spelled out the first time, and added to `reported`."""
    heals = [heal for heal in result.heals if heal not in reported]
    reported.update(heals)
    if result.ok and not heals and not every_row:
        return ""
    details = result.reason.splitlines()
    if result.screenshot and details:
        details[-1] += f" Screenshot: {result.screenshot}"
    details[:0] = [f"healed step {heal.step}: {quoted(heal.was)} is now {quoted(heal.now)}" for heal in heals]
    headline = HEADLINES.get(result.outcome, result.outcome) + ", healed" * (result.ok and bool(result.heals))
    return "\n".join([f"row {result.row}  {headline}", *(f"  {line}" for line in details)])


def _totals(outcomes: Counter[str], rows: int, workflow: Workflow, options: Options) -> str:
    parts = [f"{count} {outcome}" for outcome, count in outcomes.items()]
    if left := rows - outcomes.total():
        parts.append(f"{left} not run (from row {outcomes.total() + 1} on)")
    text = f"{rows} row{'s' * (rows != 1)}: {', '.join(parts)}."
    if options.dry_run:
        return f"{text} This was a dry run: nothing was written."
    if outcomes["unverified"] and not workflow.source:
        text += "\nUnverified means that the app answered as in the demonstration; its own data was not read."
    if outcomes["halted"] or left:
        text += "\nRun the same sheet again to go on: no row is written twice."
    return text
