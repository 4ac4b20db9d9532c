"""The command line: parse, call, print. Each command imports what it needs, so that `--help` is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from surefoot.cli import audit, batches, bench
from surefoot.cli.options import (
    Api,
    Attach,
    BatchName,
    Database,
    Folder,
    Json,
    LedgerUrl,
    Rate,
    Rows,
    Timeout,
    Url,
    inputs_option,
)
from surefoot.errors import SurefootError

app = typer.Typer(
    help="Show a task once, then run it for every row of a sheet: on the right record, or not at all.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, secrets among them
)


@app.command()
def demo() -> None:
    """Record and run a task on a practice app. Needs no display."""
    from surefoot.cli import lab

    raise typer.Exit(lab.demo())


@app.command()
def record(
    target: Annotated[
        str, typer.Argument(metavar="TARGET", help="The app's URL, `desktop`, or vnc://HOST:PORT.", show_default=False)
    ],
    out: Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="A new folder for the workflow.")],
    inputs: Annotated[
        list[str] | None, inputs_option("A value of this demonstration that differs from row to row.")
    ] = None,
    secrets: Annotated[
        list[str] | None,
        typer.Option("--secret", metavar="NAME", help="A secret that you will type outside a password box."),
    ] = None,
    database: Database = None,
    api: Api = None,
    api_header: Annotated[
        str, typer.Option(metavar="NAME", help="A header for the API. Its value is the secret api_token.")
    ] = "",
    api_rows: Annotated[
        str, typer.Option(metavar="JMESPATH", help="Where the records are in the API's answer, if that is not plain.")
    ] = "",
    pixels: Annotated[
        bool, typer.Option("--pixels", help="See the browser only as pixels, as a desktop is seen.")
    ] = False,
    attach: Attach = None,
    as_json: Json = False,
) -> None:
    """Do the task once, then close the window or press Ctrl-C."""
    from surefoot.cli import authoring
    from surefoot.workflow import sources

    source = sources.given(database, api, api_header, api_rows)
    authoring.record_task(target, out, inputs or [], secrets or [], attach, source, pixels=pixels, as_json=as_json)


@app.command("compile")
def compile_(
    folder: Folder,
    inputs: Annotated[list[str] | None, inputs_option("Replaces the inputs that were given to `record`.")] = None,
    as_json: Json = False,
) -> None:
    """Make the workflow again from the folder's recording."""
    from surefoot.cli import authoring

    authoring.compile_task(folder, inputs or [], as_json=as_json)


@app.command()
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
) -> None:
    """Repeat the task for each row. A row that was written before is skipped.

    Exits with 0 if every row finished, 1 if some row did not, and 2 if the input was bad and nothing was run.
    """
    from surefoot.cli import running

    options = running.Options(
        url, database, api, ledger, batch, timeout, dry_run, attach, headed, as_json, workers, rate
    )
    raise typer.Exit(running.run_rows(folder, inputs or [], rows, options))


@app.command()
def teach(
    folder: Folder,
    row: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="The halted row to teach with. Default: the latest.")
    ] = None,
    inputs: Annotated[
        list[str] | None, inputs_option("A value of that row, or a new input that you will enter.")
    ] = None,
    url: Url = None,
    ledger: LedgerUrl = None,
    batch: BatchName = None,
    timeout: Timeout = 10,
    attach: Attach = None,
    as_json: Json = False,
) -> None:
    """Open the app where a row halts, and show what to do there. Nothing is written."""
    from surefoot.cli import teaching

    teaching.teach(
        folder, inputs or [], row, url=url, ledger=ledger, batch=batch, timeout=timeout, attach=attach, as_json=as_json
    )


for command in batches.status, batches.resolve, batches.report, batches.submit, batches.worker, batches.cancel:
    app.command()(command)
app.command()(audit.audit)
app.add_typer(bench.app, name="bench")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show must not end a batch
    try:
        app(prog_name="surefoot")
    except SurefootError as error:
        print(f"surefoot: {error}", file=sys.stderr)
        sys.exit(2)
