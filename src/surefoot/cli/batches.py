"""The commands for a batch in a ledger or a queue, as the command line shows them."""

import gc
from pathlib import Path
from typing import Annotated

import typer

from surefoot.cli.options import (
    Api,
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
from surefoot.text.quoting import counted, quoted

QueueUrl = Annotated[
    str, typer.Option(metavar="URL", help="The PostgreSQL database that holds the queue and the rows' outcomes.")
]
AnyFolder = Annotated[
    Path | None,
    typer.Argument(
        metavar="[DIR]", help="The workflow's folder. With --ledger, its id or nothing.", show_default=False
    ),
]


def submit(
    folder: Folder,
    ledger: QueueUrl,
    rows: Rows = None,
    inputs: Annotated[list[str] | None, inputs_option("A value for one row, or for every row of --rows.")] = None,
    url: Url = None,
    database: Database = None,
    api: Api = None,
    batch: BatchName = None,
    timeout: Timeout = 10,
    rate: Rate = None,
    equal_rows: EqualRows = None,
    as_json: Json = False,
) -> None:
    """Queue a sheet for workers on any machine, with the workflow as it is now."""
    from surefoot.batch.settings import Settings
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import prepared
    from surefoot.service import queue
    from surefoot.service.job import Addresses

    job = prepared(folder, inputs, rows, Addresses(url, database, api), equal_rows)
    Printer(as_json=as_json).submitted(queue.submit(job, Settings(timeout=timeout, rate=rate), ledger, batch))


def worker(
    ledger: QueueUrl,
    screen: Annotated[
        str | None,
        typer.Option(metavar="TARGET", help="For tasks on a screen, this worker's own: `desktop` or vnc://HOST:PORT."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Run submitted rows until stopped. SIGTERM or Ctrl-C lets the row under way finish.

    Exits with 2 if it can run none of the batches that wait at its start, and 1 if its screen needs a person.
    """
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import interruptible
    from surefoot.service import queue

    with interruptible("Stopping after this row.") as stop:
        raise typer.Exit(0 if queue.work(ledger, screen, Printer(as_json=as_json).event, stop) else 1)


def status(folder: AnyFolder = None, ledger: LedgerUrl = None, batch: BatchName = None, as_json: Json = False) -> None:
    """Show a batch: its totals, and the rows that need a person. Exits with 1 unless every row is done."""
    gc.disable()  # looking for garbage among the libraries, as they load, would take a fifth of this command's time
    from surefoot.cli.printing import Printer
    from surefoot.service import batches

    found = batches.status(batches.BatchRef(folder, ledger, batch))
    Printer(as_json=as_json).status(found, str(folder or found.workflow))
    raise typer.Exit(0 if found.is_done else 1)


def report(
    folder: AnyFolder = None,
    ledger: LedgerUrl = None,
    batch: BatchName = None,
    out: Annotated[Path, typer.Option("-o", "--out", metavar="FOLDER", help="For report.html and results.csv.")] = Path(
        "report"
    ),
) -> None:
    """Write a batch's report, with screenshots, and its results, as the ledger has them now."""
    from surefoot.service import batches

    results, page = batches.report(batches.BatchRef(folder, ledger, batch), out)
    print(f"Results: {results}\nReport: {page}")


def cancel(ledger: QueueUrl, folder: AnyFolder = None, batch: BatchName = None) -> None:
    """Take a batch's waiting rows out of the queue. Submitting the sheet again puts them back."""
    from surefoot.service import batches

    name, count = batches.cancel(batches.BatchRef(folder, ledger, batch))
    print(f"Cancelled {counted(count, 'row')} of the batch {quoted(name)}. Rows that are under way will finish.")


def resolve(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="The workflow's folder. With --ledger, its id will do.", show_default=False),
    ],
    row: Annotated[
        str, typer.Argument(metavar="ROW", help="Its number or id, as `status` shows it.", show_default=False)
    ],
    written: Annotated[
        bool,
        typer.Option(
            "--written/--not-written",
            help="What you found in the app. A row not written runs again.",
            show_default=False,
        ),
    ],
    ledger: LedgerUrl = None,
    batch: BatchName = None,
) -> None:
    """Settle a refuted or unknown row, once you have looked at its record."""
    from surefoot.service import batches

    entry = batches.resolve(batches.BatchRef(folder, ledger, batch), row, written=written)
    print(f"Row {entry.number} is settled. The next run {'skips it' if written else 'writes it'}.")
