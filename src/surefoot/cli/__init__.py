"""The command line: parse, call, print. Each command imports what it needs, so that `--help` is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from surefoot.errors import SurefootError

app = typer.Typer(
    help="Show a task once in a browser, then run it for every row of a sheet: on the right record, or not at all.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, secrets among them
)
bench = typer.Typer(help="Measure surefoot beside a selector script.", no_args_is_help=True)

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The workflow's folder.", show_default=False)]
Attach = Annotated[
    str | None, typer.Option(metavar="CDP_URL", help="Use your own running Chromium, such as http://127.0.0.1:9222.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON lines on stdout.")]


def _inputs(help: str) -> object:
    return typer.Option("--input", metavar="NAME=VALUE", help=f"{help} Repeat it for each input.")


@app.command()
def demo() -> None:
    """Record and run a task on a practice app. Needs no display."""
    from surefoot.cli import lab

    raise typer.Exit(lab.demo())


@app.command()
def record(
    target: Annotated[str, typer.Argument(metavar="TARGET", help="The app's URL.", show_default=False)],
    out: Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="A new folder for the workflow.")],
    inputs: Annotated[list[str] | None, _inputs("A value of this demonstration that differs from row to row.")] = None,
    secrets: Annotated[
        list[str] | None,
        typer.Option("--secret", metavar="NAME", help="A secret that you will type outside a password box."),
    ] = None,
    attach: Attach = None,
    as_json: Json = False,
) -> None:
    """Do the task once in a browser, then close the window or press Ctrl-C."""
    from surefoot.cli import authoring

    authoring.record_task(target, out, inputs or [], secrets or [], attach, as_json=as_json)


@app.command("compile")
def compile_(
    folder: Folder,
    inputs: Annotated[list[str] | None, _inputs("Replaces the inputs that were given to `record`.")] = None,
    as_json: Json = False,
) -> None:
    """Make the workflow again from the folder's recording."""
    from surefoot.cli import authoring

    authoring.compile_task(folder, inputs or [], as_json=as_json)


@app.command()
def run(
    folder: Folder,
    inputs: Annotated[list[str] | None, _inputs("A value for one run, or for every row of --rows.")] = None,
    rows: Annotated[Path | None, typer.Option(metavar="FILE", help="A CSV file with a column for each input.")] = None,
    url: Annotated[str | None, typer.Option(metavar="TARGET", help="The app's URL, if not as recorded.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="How long one step may wait.")] = 10,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Do everything up to the commit. Write nothing.")] = False,
    attach: Attach = None,
    headed: Annotated[bool, typer.Option("--headed", help="Show the browser.")] = False,
    as_json: Json = False,
) -> None:
    """Repeat the task for each row.

    Exits with 0 if every row finished, 1 if some row did not, and 2 if the input was bad and nothing was run.
    """
    from surefoot.cli import running

    options = running.Options(url, timeout, dry_run, attach, headed, as_json)
    raise typer.Exit(running.run_rows(folder, inputs or [], rows, options))


app.add_typer(bench, name="bench")


@bench.command()
def speed(
    rows: Annotated[int, typer.Option(min=20, max=10_000, help="Rows for each side.")] = 100,
    as_json: Json = False,
) -> None:
    """Time and memory for each row, beside a Playwright script."""
    from surefoot.cli import lab

    raise typer.Exit(lab.speed(rows, as_json=as_json))


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show must not end a batch
    try:
        app(prog_name="surefoot")
    except SurefootError as error:
        print(f"surefoot: {error}", file=sys.stderr)
        sys.exit(2)
