"""A recording session: a watched app, and the journal that its events go to."""

import contextlib
import itertools
import os
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot.author.compile.binding import check_inputs
from surefoot.author.record import change_times, recording
from surefoot.author.record.journal import Header, Journal
from surefoot.author.record.pictures import FILE as PICTURES
from surefoot.author.record.pictures import Pictures
from surefoot.author.record.progress import Progress
from surefoot.effects.proposal.columns import columns_in
from surefoot.effects.proposal.relations import related
from surefoot.effects.proposal.survey import Surveyor
from surefoot.errors import SurefootError, Unreadable
from surefoot.surfaces.browser.watcher import Watcher
from surefoot.surfaces.choice import Access, Watching, watcher_for
from surefoot.workflow import addresses
from surefoot.workflow.model import FILE


def keep_aside(path: Path) -> Path:
    """Rename a file that is about to be replaced: `name.1.ext`, `name.2.ext`, and so on."""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


@contextlib.contextmanager
def record(
    header: Header,
    folder: Path,
    secrets: dict[str, str],
    access: Access,
    *,
    with_pictures: bool = False,
    progress: Progress | None = None,
) -> Iterator[Watching]:
    """Records while the block runs. The secrets that the person uses are added to `secrets`.

    With `progress`, a browser shows it in a bar.
    """
    addresses.check_target(header.url)
    check_inputs(header.inputs)
    if os.path.exists(folder / FILE):  # noqa: PTH110 - Path.exists raises in a folder that cannot be entered
        raise SurefootError(f"{folder} holds a workflow already. Give another folder, or delete that one.")
    header, source = replace(header, pixels=header.pixels or addresses.is_screen(header.url)), header.source
    with contextlib.ExitStack() as stack:
        surveyor = stack.enter_context(contextlib.closing(Surveyor(source, secrets))) if source else None
        typed = {name: value for name, value in secrets.items() if not source or name not in source.secrets}
        journal = _journal(folder, header, typed)
        pictures = Pictures(folder, lambda: [*typed.values(), *journal.secrets.values()]) if with_pictures else None
        yield from _watched(journal, header, access, surveyor, pictures, progress)
        secrets |= journal.secrets


def _journal(folder: Path, header: Header, secrets: Mapping[str, str]) -> Journal:
    path = folder / recording.FILE
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if path.exists():
            keep_aside(path)
        (folder / PICTURES).unlink(missing_ok=True)
        return Journal(path, header, secrets)
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}. Give another folder.") from None


def _watched(
    journal: Journal,
    header: Header,
    access: Access,
    surveyor: Surveyor | None,
    pictures: Pictures | None,
    progress: Progress | None,
) -> Iterator[Watching]:
    path, values = journal.path, header.inputs.values()
    failures: list[OSError] = []
    one_at_a_time = threading.Lock()

    def report(event: dict[str, Any]) -> None:
        try:
            with one_at_a_time:
                for kept in progress.add(event) if progress else [event]:
                    if kept["event"] != "picture":
                        journal.add(kept)
                    if pictures:
                        pictures.add(kept)
            if progress and progress.is_finished:
                watcher.closed.set()
        except OSError as error:
            failures.append(error)
            watcher.closed.set()

    try:
        watcher = watcher_for(header.url, access, report, path.parent, pixels=header.pixels)
        with contextlib.closing(watcher):
            if pictures and isinstance(watcher, Watcher):
                watcher.take_pictures()
            if progress and isinstance(watcher, Watcher):
                watcher.show_bar(progress.in_bar)
            watcher.open(header.url, values)
            with change_times.watched(surveyor, values, report) if surveyor else contextlib.nullcontext():
                yield watcher
        if surveyor and journal.actions:
            report({"event": "survey", "at": time.time() * 1000, **_surveyed(surveyor, values)})
    finally:
        with contextlib.suppress(OSError):
            journal.close()
        if not journal.actions:
            path.unlink()
    if failures:
        raise SurefootError(f"The recording stopped: cannot write {path}: {failures[0].strerror}.")
    if not journal.actions:
        raise SurefootError("Nothing was done in the app. Record again, and do the task once.")


def _surveyed(surveyor: Surveyor, values: Collection[str]) -> dict[str, Any]:
    try:
        survey = related(surveyor.reader, surveyor.changes(values), values)
        return {"survey": survey, "columns": columns_in(surveyor.reader, survey)}
    except Unreadable as error:
        return {"failure": str(error)}
