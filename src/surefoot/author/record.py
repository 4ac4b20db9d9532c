"""A recording session: a watched browser, and the journal that its events go to."""

import contextlib
import itertools
import os
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from surefoot.author import recording
from surefoot.author.binding import check_inputs
from surefoot.author.journal import Journal
from surefoot.effects.proposal.relations import related
from surefoot.effects.proposal.survey import Surveyor
from surefoot.errors import SurefootError, Unreadable
from surefoot.surfaces.browser.watcher import Watcher
from surefoot.workflow import addresses
from surefoot.workflow.contract import Source
from surefoot.workflow.model import FILE


def keep_aside(path: Path) -> Path:
    """Rename a file that is about to be replaced: `name.1.ext`, `name.2.ext`, and so on."""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


@contextlib.contextmanager
def record(
    url: str,
    folder: Path,
    inputs: Mapping[str, str],
    secrets: Mapping[str, str],
    attach: str | None = None,
    source: Source | None = None,
) -> Iterator[threading.Event]:
    """Records while the block runs. The event is set when the person closes the window."""
    addresses.check(url)
    check_inputs(inputs)
    if os.path.exists(folder / FILE):  # noqa: PTH110 - Path.exists raises in a folder that cannot be entered
        raise SurefootError(f"{folder} holds a workflow already. Give another folder, or delete that one.")
    with contextlib.ExitStack() as stack:
        surveyor = stack.enter_context(contextlib.closing(Surveyor(source, secrets))) if source else None
        typed = {name: value for name, value in secrets.items() if not source or name not in source.secrets}
        journal = _journal(folder, url, inputs, typed, source)
        yield from _watched(journal, url, inputs, attach, surveyor)


def _journal(
    folder: Path, url: str, inputs: Mapping[str, str], secrets: Mapping[str, str], source: Source | None
) -> Journal:
    path = folder / recording.FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if path.exists():
            keep_aside(path)
        return Journal(path, addresses.without_password(url), inputs, secrets, source)
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}. Give another folder.") from None


def _watched(
    journal: Journal, url: str, inputs: Mapping[str, str], attach: str | None, surveyor: Surveyor | None
) -> Iterator[threading.Event]:
    path = journal.path
    failures: list[OSError] = []

    def report(event: dict[str, Any]) -> None:
        try:
            journal.add(event)
        except OSError as error:
            failures.append(error)
            watcher.closed.set()

    try:
        with contextlib.closing(watcher := Watcher(report, attach)):
            watcher.open(url, inputs.values())
            yield watcher.closed
        if surveyor and journal.actions:
            report({"event": "survey", "at": time.time() * 1000, **_surveyed(surveyor, inputs.values())})
    finally:
        with contextlib.suppress(OSError):
            journal.close()
        if not journal.actions:
            path.unlink()
    if failures:
        raise SurefootError(f"The recording stopped: cannot write {path}: {failures[0].strerror}.")
    if not journal.actions:
        raise SurefootError("Nothing was done in the browser. Record again, do the task once, then press Ctrl-C.")


def _surveyed(surveyor: Surveyor, values: Collection[str]) -> dict[str, Any]:
    try:
        return {"survey": related(surveyor.reader, surveyor.changes(values), values)}
    except Unreadable as error:
        return {"failure": str(error)}
