"""The command line: it parses, calls `service`, `audit` or `bench`, and prints.

Each command imports what it needs when it is called, so that `--help` is quick.
"""

import io
import sys
from collections.abc import Callable

import typer

from surefoot.cli import audit, authoring, batches, bench, mcp, running, studio
from surefoot.errors import SurefootError

app = typer.Typer(
    help="Show a task once, then run it for every row of a sheet: on the right record, or not at all.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, secrets among them
)

_COMMANDS: dict[str, Callable[..., None]] = {
    "studio": studio.studio,
    "demo": running.demo,
    "record": authoring.record,
    "compile": authoring.compile_,
    "rehearse": authoring.rehearse,
    "sign-in": authoring.sign_in,
    "run": running.run,
    "watch": studio.watch,
    "secret": studio.secret,
    "teach": authoring.teach,
    "status": batches.status,
    "resolve": batches.resolve,
    "report": batches.report,
    "submit": batches.submit,
    "worker": batches.worker,
    "cancel": batches.cancel,
    "mcp": mcp.mcp,
    "audit": audit.audit,
}
for name, command in _COMMANDS.items():
    app.command(name)(command)
app.add_typer(bench.app, name="bench")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show must not end a batch
    try:
        app(prog_name="surefoot", windows_expand_args=False)  # on Windows it would rewrite `$$` or `%x%` in a value
    except SurefootError as error:
        print(f"surefoot: {error}", file=sys.stderr)
        sys.exit(2)
