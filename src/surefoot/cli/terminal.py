"""What the commands share: arguments, prompts, progress and Ctrl-C."""

import contextlib
import getpass
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from surefoot.errors import SurefootError
from surefoot.text.quoting import quoted
from surefoot.text.secrets import Secrets
from surefoot.workflow import rows

if TYPE_CHECKING:
    from surefoot.service.job import Addresses, Job
    from surefoot.workflow.model import Workflow


def pairs(arguments: Iterable[str] | None, option: str = "--input") -> dict[str, str]:
    """A name that is given twice or more has a value for each line."""
    found: dict[str, list[str]] = {}
    for argument in arguments or ():
        name, equals, value = argument.partition("=")
        if not equals or not name.strip():
            raise SurefootError(f"{option} {quoted(argument)} has no name and value. Write it as {option} NAME=VALUE.")
        found.setdefault(name.strip(), []).append(value)
    return rows.flat({name: values if values[1:] else values[0] for name, values in found.items()})


def prepared(
    folder: Path, inputs: Iterable[str] | None, sheet: Path | None, where: "Addresses", equal_rows: str | None
) -> "Job":
    """Where there are equal rows and nobody has said what they mean, a person at the terminal is asked."""
    from surefoot.service.job import prepare

    job = prepare(folder, pairs(inputs), sheet, where, equal_rows_too=equal_rows == "each")
    if not job.equal_rows or equal_rows:
        return job
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return replace(job, warnings=[*job.warnings, "If equal rows are each meant, give --equal-rows each."])
    print(*job.equal_rows, sep="\n", file=sys.stderr)
    if typer.confirm("Is each of the equal rows meant, and to be written after all?", err=True):
        return prepare(folder, pairs(inputs), sheet, where, equal_rows_too=True)
    return replace(job, warnings=[line for line in job.warnings if line not in job.equal_rows])


def secrets_at_hand(workflow: "Workflow | None" = None) -> Secrets:
    """From the environment, else the workflow's own in the keyring, else from a prompt if there is a terminal."""
    from surefoot.service.kept_secrets import secrets_for

    return secrets_for(workflow, ask=_prompt) if workflow else Secrets({}, _prompt)


def _prompt(name: str) -> str:
    return getpass.getpass(f"{name}: ") if sys.stdin.isatty() else ""


@contextlib.contextmanager
def progress(rows: int) -> Iterator[Callable[[], None]]:
    """A bar with a time estimate, if stderr is a terminal. Call what it yields after each row."""
    console = Console(stderr=True, soft_wrap=True)
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("rows,"), TimeRemainingColumn(), TextColumn("left"))
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=2,
        speed_estimate_period=600,
    ) as bar:
        task = bar.add_task("", total=rows)
        bar.advance(task, 0)  # the estimate needs two readings
        yield lambda: bar.advance(task)


@contextlib.contextmanager
def interruptible(notice: str = "") -> Iterator[threading.Event]:
    """The first Ctrl-C or SIGTERM only sets the event. A second one ends the process at once."""
    stop = threading.Event()
    numbers = (signal.SIGINT, signal.SIGTERM)

    def request_stop(number: int, _frame: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)
        if notice:
            os.write(2, f"{notice}\n".encode())  # print is not safe inside a signal handler

    previous = [signal.signal(number, request_stop) for number in numbers]
    try:
        yield stop
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)
