"""The commands that make and change a workflow."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from surefoot.cli.mcp import review_proposals
from surefoot.cli.options import (
    Api,
    Attach,
    BatchName,
    Database,
    Folder,
    Json,
    LedgerUrl,
    Timeout,
    Url,
    inputs_option,
)

if TYPE_CHECKING:
    from surefoot.author.record.recording import Declared

NoRehearsal = Annotated[bool, typer.Option("--no-rehearsal", help="Do not try the workflow after compiling it.")]
FirstRow = Annotated[Path | None, typer.Option(metavar="FILE", help="A sheet whose first row gives the inputs.")]
Outputs = Annotated[
    list[str] | None,
    typer.Option("--output", metavar="NAME=VALUE", help="A value that the app shows, to be read out for each row."),
]
Optional = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="An input whose empty cell leaves its field as it is.")
]
Key = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="An input that identifies the record which the task creates.")
]
OnlyIf = Annotated[
    list[str] | None,
    typer.Option(metavar="LABEL=TEXT", help="Skip a row unless its record shows this, as the demonstrated one does."),
]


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
    api_token_url: Annotated[
        str, typer.Option(metavar="URL", help="Where an OAuth client gets its access token for the API.")
    ] = "",
    api_client_id: Annotated[
        str, typer.Option(metavar="ID", help="The OAuth client. Its secret is the secret api_client_secret.")
    ] = "",
    api_scope: Annotated[str, typer.Option(metavar="SCOPE", help="The scope that the OAuth client asks for.")] = "",
    pixels: Annotated[
        bool, typer.Option("--pixels", help="See the browser only as pixels, as a desktop is seen.")
    ] = False,
    attach: Attach = None,
    as_json: Json = False,
    no_rehearsal: NoRehearsal = False,
    rows: FirstRow = None,
    outputs: Outputs = None,
    optional: Optional = None,
    key: Key = None,
    only_if: OnlyIf = None,
    branch: Annotated[
        str,
        typer.Option(metavar="NAME", help="Add to the workflow in DIR the steps that this input's value calls for."),
    ] = "",
) -> None:
    """Do the task once, then close the window or press Ctrl-C. Exits with 1 if the rehearsal differs."""
    from surefoot.author.record.journal import Header
    from surefoot.author.record.progress import Progress
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import interruptible, pairs, secrets_at_hand
    from surefoot.service import record as service
    from surefoot.workflow import sources

    source = sources.with_oauth(
        sources.given(database, api, api_header, api_rows), api_token_url, api_client_id, api_scope
    )
    declared = replace(_declared(outputs, optional, key, only_if), branch=branch)
    given = service.demonstrated_row(rows, pairs(inputs), declared) if rows else pairs(inputs)
    header, folder = Header(target, given, source, pixels, declared), out
    if branch:
        header, folder = service.branch_of(out, header)
    service.check(header)
    printer, known = Printer(as_json=as_json), secrets_at_hand()
    service.find_secrets(header, secrets or [], known)
    with interruptible() as stop:
        service.record(header, folder, known, attach, printer.event, stop, Progress(given) if rows else None)
    compiled = service.compile_recording(
        folder, None, known, attach, printer.event, rehearse=not no_rehearsal, sheet_path=None if branch else rows
    )
    compiled = service.add_branch(out, compiled) if branch else compiled
    printer.compiled(compiled)
    raise typer.Exit(1 if compiled.rehearsal.result == "differs" else 0)


def compile_(
    folder: Folder,
    inputs: Annotated[list[str] | None, inputs_option("Replaces the inputs that were given to `record`.")] = None,
    as_json: Json = False,
    attach: Attach = None,
    no_rehearsal: NoRehearsal = False,
    rows: FirstRow = None,
    outputs: Outputs = None,
    optional: Optional = None,
    key: Key = None,
    only_if: OnlyIf = None,
) -> None:
    """Make the workflow again from the folder's recording. Exits with 1 if the rehearsal differs."""
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import pairs, secrets_at_hand
    from surefoot.service.record import compile_recording, demonstrated_row

    printer, declared = Printer(as_json=as_json), _declared(outputs, optional, key, only_if)
    given = demonstrated_row(rows, pairs(inputs), declared) if rows else pairs(inputs)
    compiled = compile_recording(
        folder,
        given or None,
        secrets_at_hand(),
        attach,
        printer.event,
        rehearse=not no_rehearsal,
        declared=declared,
        sheet_path=rows,
    )
    printer.compiled(compiled)
    raise typer.Exit(1 if compiled.rehearsal.result == "differs" else 0)


def _declared(
    outputs: list[str] | None, optional: list[str] | None, key: list[str] | None, only_if: list[str] | None
) -> "Declared":
    from surefoot.author.record.recording import Declared
    from surefoot.cli.terminal import pairs

    return Declared(pairs(outputs, "--output"), tuple(optional or ()), tuple(key or ()), pairs(only_if, "--only-if"))


def rehearse(
    folder: Folder,
    inputs: Annotated[list[str] | None, inputs_option("In place of the demonstrated value.")] = None,
    url: Url = None,
    timeout: Timeout = 10,
    attach: Attach = None,
    as_json: Json = False,
) -> None:
    """Do the task with every write held back, to see that it still works. Exits with 1 if it differs."""
    from surefoot.batch.settings import Settings
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import pairs, secrets_at_hand
    from surefoot.service import record as service
    from surefoot.service.job import Addresses
    from surefoot.workflow.yaml.read import load

    workflow, settings = Addresses(url).applied_to(load(folder)), Settings(timeout=timeout, attach=attach)
    rehearsal = service.rehearse(workflow, pairs(inputs), settings, secrets_at_hand(workflow))
    Printer(as_json=as_json).rehearsed(rehearsal)
    raise typer.Exit(1 if rehearsal.result == "differs" else 0)


def sign_in(folder: Folder, url: Url = None, attach: Attach = None, as_json: Json = False) -> None:
    """Sign in yourself, once. Later runs use that session until the app ends it."""
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import interruptible, secrets_at_hand
    from surefoot.service import sign_in as service
    from surefoot.service.job import Addresses
    from surefoot.workflow.yaml.read import load

    workflow, printer = Addresses(url).applied_to(load(folder)), Printer(as_json=as_json)
    with interruptible() as stop:
        path = service.sign_in(workflow, secrets_at_hand(), attach, printer.event, stop)
    printer.json({"event": "signed_in", "session": str(path)})
    printer.note(f"The session is kept in {path}, which only you can read. To end it, delete that file.")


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
    """Open the app where a row halts, and show what to do there. Nothing is written, unless you save on pixels.

    If a model has proposed a lesson, this asks you about that one instead.
    """
    from surefoot.batch.settings import Settings
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import interruptible, pairs, secrets_at_hand
    from surefoot.service import teach as service
    from surefoot.service.job import Addresses
    from surefoot.workflow.yaml.read import load

    workflow, given = Addresses(url).applied_to(load(folder)), pairs(inputs)
    if row is None and not given and review_proposals(workflow.folder, Printer(as_json=as_json)):
        return
    values = service.halted_row(workflow, given, row, ledger, batch)
    new_inputs = {name: value for name, value in given.items() if name not in workflow.inputs}
    printer, settings = Printer(as_json=as_json), Settings(timeout=timeout, attach=attach)
    secrets = secrets_at_hand(workflow)
    secrets.require(settings.needed_secrets(workflow))
    with interruptible() as stop:
        proposal = service.teach(
            workflow, values, new_inputs, settings, secrets, printer.event, stop, ledger=ledger, batch=batch
        )
    printer.say(proposal.difference)
    for remark in proposal.remarks:
        printer.note(remark)
    if saved := not sys.stdin.isatty() or typer.confirm("Save this lesson?", err=True):
        printer.note(f"Saved. What it was before is in {service.save(proposal)}. Run the sheet again.")
    printer.json({"event": "taught", "saved": saved, "difference": proposal.difference})
