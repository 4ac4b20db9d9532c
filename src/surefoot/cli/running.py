"""The commands that run rows on this machine."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from surefoot.cli.options import (
    Api,
    Attach,
    BatchName,
    Database,
    EqualRows,
    Folder,
    Json,
    LedgerUrl,
    Rate,
    Rows,
    Timeout,
    Url,
    inputs_option,
)


def run(
    folder: Folder,
    inputs: Annotated[list[str] | None, inputs_option("A value for one run, or for every row of --rows.")] = None,
    rows: Rows = None,
    url: Url = None,
    database: Database = None,
    api: Api = None,
    ledger: LedgerUrl = None,
    batch: BatchName = None,
    timeout: Timeout = 10,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Do everything up to the commit. Write nothing.")] = False,
    workers: Annotated[int, typer.Option(metavar="N", help="How many browsers work at once.")] = 1,
    rate: Rate = None,
    attach: Attach = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    as_json: Json = False,
    equal_rows: EqualRows = None,
) -> None:
    """Repeat the task for each row. A row that was written before is skipped.

    Exits with 0 if every row finished, 1 if some row did not, and 2 if the input was bad and nothing was run.
    """
    from surefoot.batch.settings import Settings
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import interruptible, prepared, progress, secrets_at_hand
    from surefoot.service import run as service
    from surefoot.service.job import Addresses

    job = prepared(folder, inputs, rows, Addresses(url, database, api), equal_rows)
    settings = Settings(timeout=timeout, dry_run=dry_run, attach=attach, headed=headed, workers=workers, rate=rate)
    secrets = secrets_at_hand(job.workflow)
    secrets.require(settings.needed_secrets(job.workflow))
    stopping = "Stopping after this row." if workers == 1 else "Stopping after the rows under way."
    with interruptible(stopping) as stop, progress(len(job.rows)) as advance:
        printer = Printer(as_json=as_json, on_row=advance)
        finished = service.run(job, settings, secrets, ledger, batch, printer.event, stop)
    printer.finished(job, finished, dry_run=dry_run)
    raise typer.Exit(0 if finished.ok else 1)


def demo() -> None:
    """Record and run a task on a practice app. Needs no display."""
    from surefoot.author.compile.summary import summary
    from surefoot.bench import demo as story
    from surefoot.cli.printing import Printer
    from surefoot.replay.result import Result
    from surefoot.workflow.model import Workflow

    folder, printer = Path(tempfile.mkdtemp(prefix="surefoot-demo-")), Printer(as_json=False)
    as_reported = False
    for event in story.demo(folder):
        match event:
            case str():
                printer.say(f"\n{event}")
            case Workflow():
                printer.summary(summary(event))
            case Result():
                printer.result(event)
            case story.Truth(found, as_reported, report):
                printer.say("\nThe clinic's database now holds these new encounters:")
                for number, (patient, kind, note) in zip(found.record_numbers, found.added, strict=True):
                    printer.say(f"  {number}  {patient:<15} {kind}  {note}")
                printer.say(f"Other changes: {', '.join(found.other) or 'none'}.")
                printer.say(f"\nThe report, with a screenshot of each row that needs a person: {report.as_uri()}")
    printer.say(f"The workflow, the sheet and the database are in {folder}")
    raise typer.Exit(0 if as_reported else 1)
