"""The studio, and what it shares with the command line: unattended runs, and secrets in the keyring."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from surefoot.cli.options import Attach, EqualRows, Folder, Json, Timeout, Url
from surefoot.errors import SurefootError
from surefoot.text.quoting import listed, quoted


def studio(
    folder: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="Where the workflows are kept.")] = Path(),
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="Default: any that is free.")] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    as_json: Json = False,
    attach: Attach = None,
) -> None:
    """Record, review and run workflows in your browser."""
    import threading
    import webbrowser

    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import interruptible
    from surefoot.studio.server import serve

    printer = Printer(as_json=as_json)
    with interruptible("Closing, after any row that is under way.") as stop, serve(folder, port, attach) as url:
        printer.json({"event": "studio", "url": url})
        if not as_json:
            printer.say(f"The studio is at {url}\nLeave this window open while you use it. Ctrl-C closes it.")
        if not no_open:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        while not stop.wait(0.2):  # on Windows, a wait with no timeout takes no Ctrl-C
            pass


def watch(
    folder: Folder,
    inbox: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Run each sheet that lands here.")] = None,
    rows: Annotated[Path | None, typer.Option(metavar="FILE", help="The sheet to run on the schedule.")] = None,
    at: Annotated[list[str] | None, typer.Option(metavar="TIME", help="Such as 07:30. Repeat it for more.")] = None,
    every: Annotated[int, typer.Option(metavar="MINUTES", help="In place of --at.", show_default=False)] = 0,
    weekdays: Annotated[bool, typer.Option("--weekdays", help="The schedule rests on Saturday and Sunday.")] = False,
    equal_rows: EqualRows = None,
    url: Url = None,
    timeout: Timeout = 10,
    as_json: Json = False,
) -> None:
    """Run sheets unattended, until stopped. With no --inbox and no --rows, as the studio has it set.

    If the secret `notify` holds an Apprise URL, it is told when rows need a person.
    """
    from surefoot.batch.settings import Settings
    from surefoot.cli.printing import Printer
    from surefoot.cli.terminal import interruptible, secrets_at_hand
    from surefoot.service.job import Addresses
    from surefoot.service.kept_secrets import secrets_for
    from surefoot.service.unattended import notify, plan
    from surefoot.service.unattended.watching import Watch
    from surefoot.workflow.yaml.read import load

    workflow, settings, printer = (
        Addresses(url).applied_to(load(folder)),
        Settings(timeout=timeout),
        Printer(as_json=as_json),
    )
    settings.check(workflow)
    inbox_, rows_ = (str(path.absolute()) if path else "" for path in (inbox, rows))
    given = plan.Plan(inbox_, rows_, tuple(at or ()), every, weekdays, equal_rows == "each")
    watched = Watch(folder, given if given.is_on else plan.read(folder), settings, Addresses(url))
    watched.check()
    secrets = secrets_for(workflow)
    secrets |= secrets_at_hand().require(name for name in settings.needed_secrets(workflow) if not secrets.find(name))
    if addresses := secrets.find(notify.SECRET):
        notify.check(addresses)
    with interruptible("Stopping after this row.") as stop:
        printer.json({"event": "watching"})
        printer.note(f"{watched.in_words()} {'Someone' if addresses else 'Nobody'} is told when rows need a person.")
        while not stop.wait(1):
            if not (due := watched.due()):
                continue
            printer.json({"event": "sheet", "sheet": str(due.sheet)})
            printer.note(f"\n{due.sheet}")
            try:
                if ran := watched.run(due, secrets, printer.event, stop):
                    printer.finished(*ran, dry_run=False)
                    printer.json({"event": "finished", "sheet": str(due.sheet), "ok": ran[1].ok})
            except SurefootError as error:
                printer.note(f"surefoot: {error}")
                printer.json({"event": "finished", "sheet": str(due.sheet), "ok": False})


def secret(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as password, or notify.", show_default=False)],
    forget: Annotated[bool, typer.Option("--forget", help="Delete it from the keyring.")] = False,
    url: Url = None,
) -> None:
    """Keep a workflow's secret in the system's keyring. It is asked for, or read from standard input."""
    import getpass

    from surefoot.service import kept_secrets
    from surefoot.service.job import Addresses
    from surefoot.service.unattended import notify
    from surefoot.workflow.yaml.read import load

    workflow = Addresses(url).applied_to(load(folder))
    if name not in (names := [*workflow.secrets, notify.SECRET]):
        raise SurefootError(f"The workflow has no secret {quoted(name)}. Its secrets are: {listed(names)}.")
    if forget:
        kept_secrets.forget(workflow, name)
        return print(f"The keyring no longer has the {name}.")
    if not (value := getpass.getpass(f"{name}: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")):
        raise SurefootError(f"The {name} is empty, so nothing was kept.")
    if name == notify.SECRET:
        notify.check(value)
    kept_secrets.keep(workflow, name, value)
    return print(f"The {name} is in the keyring.")
