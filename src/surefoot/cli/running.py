"""`surefoot run`."""

import contextlib
import json
import sys
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from surefoot.batch import sheet
from surefoot.batch.runner import Batch
from surefoot.cli.terminal import ask_secrets, interruptible, pairs, progress
from surefoot.errors import SurefootError
from surefoot.replay.result import Heal, Result
from surefoot.workflow.model import Workflow
from surefoot.workflow.read import load
from surefoot.workflow.words import listed, quoted

_HEADLINES = {"halted": "halted, nothing written", "unknown": "unknown, it may have been written"}


@dataclass(frozen=True)
class Options:
    url: str | None
    timeout: float
    dry_run: bool
    attach: str | None
    headed: bool
    as_json: bool


def run_rows(folder: Path, inputs: list[str], path: Path | None, options: Options) -> int:
    workflow = load(folder)
    rows = _rows(workflow, pairs(inputs), path)
    secrets = ask_secrets(workflow.secrets)
    outcomes: Counter[str] = Counter()
    heals: set[Heal] = set()
    all_ok = True
    with interruptible("Stopping after this row.") as stop:
        batch = Batch(
            workflow,
            url=options.url,
            secrets=secrets,
            timeout=options.timeout,
            dry_run=options.dry_run,
            attach=options.attach,
            headed=options.headed,
        )
        with contextlib.closing(batch), progress(len(rows)) as advance:
            for number, row in enumerate(rows, 1):
                if stop.is_set():
                    break
                try:
                    result = batch.run(number, row)
                except SurefootError as error:
                    if not outcomes:
                        raise
                    print(f"surefoot: {error}", file=sys.stderr)
                    break
                _print(result, heals, options)
                outcomes[result.outcome] += 1
                all_ok = all_ok and result.ok
                advance()
    print(_totals(outcomes, len(rows), dry_run=options.dry_run), file=sys.stderr if options.as_json else sys.stdout)
    return 0 if all_ok and outcomes.total() == len(rows) else 1


def _rows(workflow: Workflow, given: dict[str, str], path: Path | None) -> list[dict[str, str]]:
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
    return [{name: given[name] if name in given else row[name] for name in workflow.inputs} for row in rows]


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
    if result.screenshot:
        details[-1] += f" Screenshot: {result.screenshot}"
    details[:0] = [f"healed step {heal.step}: {quoted(heal.was)} is now {quoted(heal.now)}" for heal in heals]
    headline = _HEADLINES.get(result.outcome, result.outcome) + ", healed" * (result.ok and bool(result.heals))
    return "\n".join([f"row {result.row}  {headline}", *(f"  {line}" for line in details)])


def _totals(outcomes: Counter[str], rows: int, *, dry_run: bool) -> str:
    parts = [f"{count} {outcome}" for outcome, count in outcomes.items()]
    if left := rows - outcomes.total():
        parts.append(f"{left} not run (from row {outcomes.total() + 1} on)")
    text = f"{rows} row{'s' * (rows != 1)}: {', '.join(parts)}."
    if dry_run:
        return f"{text} This was a dry run: nothing was written."
    if outcomes["unverified"]:
        text += "\nUnverified means that the app answered as in the demonstration; its own data was not read."
    if outcomes["unverified"] and outcomes["unverified"] < rows:
        text += "\nBefore you run this sheet again, take out the rows that were written, or they are written twice."
    return text
