"""The command that serves workflows to a model, and a person's review of the lessons that it proposes."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from surefoot.cli.options import Attach, LedgerUrl, Rate, Timeout
from surefoot.errors import SurefootError
from surefoot.text.quoting import counted, quoted

if TYPE_CHECKING:
    from surefoot.cli.printing import Printer


def mcp(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="FOLDER...", help="A workflow's folder, or a folder of them.", show_default=False),
    ],
    ledger: LedgerUrl = None,
    timeout: Timeout = 10,
    rate: Rate = None,
    attach: Attach = None,
) -> None:
    """Offer each workflow to a model as a tool, over MCP on stdin and stdout. The model's client starts this."""
    from surefoot.batch.settings import Settings
    from surefoot.service.events import Event, RowEnded

    try:
        from surefoot.mcp.server import Tools, serve
    except ModuleNotFoundError as error:
        advice = "In surefoot's folder, run: pip install '.[mcp]'"
        raise SurefootError(f"This needs the extra `mcp`, and {error.name} is missing. {advice}") from None

    def log(event: Event) -> None:
        """Clients keep stderr in files of their own, so it has no record's data."""
        if isinstance(event, RowEnded):
            ended = event.result
            with contextlib.suppress(OSError):  # the client may be gone
                print(f"{event.batch}: row {ended.row} {ended.outcome} {ended.cause or ''}".strip(), file=sys.stderr)

    with contextlib.closing(Tools(folders, Settings(timeout=timeout, rate=rate, attach=attach), ledger, log)) as tools:
        if _at_a_terminal():
            print("Waiting for an MCP client on stdin. Put this command in your client's settings.", file=sys.stderr)
        serve(tools)


def _at_a_terminal() -> bool:
    return sys.stdin.isatty()


def review_proposals(folder: Path, printer: "Printer") -> bool:
    """Asks about each lesson that a model has proposed, until one is approved. Whether there was any to ask about."""
    from surefoot.service import proposals

    waiting = proposals.pending(folder)
    if waiting and not _at_a_terminal():
        advice = "To decide, run this at a terminal, or open the studio."
        printer.note(
            f"A model has proposed {counted(len(waiting), 'lesson')}, which only a person can approve. {advice}"
        )
        return False
    for proposal in waiting:
        row = ", ".join(f"{name} {quoted(value)}" for name, value in proposal.row.items())
        rehearsal = f"Rehearsal: {proposal.rehearsal.result}. {proposal.rehearsal.reason}"
        about = [f"A model proposes a lesson for the row with {row}, which halts:", proposal.halt, "", *proposal.lesson]
        printer.say("\n".join([*about, "", proposal.change.difference, "", rehearsal, *proposal.change.remarks]))
        if saved := typer.confirm("Save this lesson?", err=True):
            printer.note(f"Saved. What it was before is in {proposals.approve(folder, proposal.id)}.")
        else:
            proposals.reject(folder, proposal.id)
            printer.note("Rejected. To show what to do yourself, run `surefoot teach` again.")
        printer.json({"event": "taught", "saved": saved, "difference": proposal.change.difference})
        if saved:
            break
    return bool(waiting)
