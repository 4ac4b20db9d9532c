"""A recording session: a watched browser, and the journal that its events go to."""

import contextlib
import itertools
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from surefoot.author import recording
from surefoot.author.binding import check_inputs
from surefoot.author.journal import Journal
from surefoot.errors import SurefootError
from surefoot.surfaces.browser.watcher import Watcher
from surefoot.workflow import addresses
from surefoot.workflow.model import FILE


def keep_aside(path: Path) -> Path:
    """Rename a file that is about to be replaced: `name.1.ext`, `name.2.ext`, and so on."""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


@contextlib.contextmanager
def record(
    url: str, folder: Path, inputs: Mapping[str, str], secrets: Mapping[str, str], attach: str | None = None
) -> Iterator[threading.Event]:
    """Records while the block runs. The event is set when the person closes the window."""
    addresses.check(url)
    check_inputs(inputs)
    path = folder / recording.FILE
    try:
        if (folder / FILE).exists():
            raise SurefootError(f"{folder} holds a workflow already. Give another folder, or delete that one.")
        folder.mkdir(parents=True, exist_ok=True)
        if path.exists():
            keep_aside(path)
        journal = Journal(path, addresses.without_password(url), inputs, secrets)
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}. Give another folder.") from None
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
    finally:
        with contextlib.suppress(OSError):
            journal.close()
        if not journal.actions:
            path.unlink()
    if failures:
        raise SurefootError(f"The recording stopped: cannot write {path}: {failures[0].strerror}.")
    if not journal.actions:
        raise SurefootError("Nothing was done in the browser. Record again, do the task once, then press Ctrl-C.")
