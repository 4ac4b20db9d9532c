"""Recording a demonstration, compiling it into a workflow, and rehearsing that."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.author.compile.compiler import Draft
from surefoot.author.compile.folder import draft_in, save
from surefoot.author.compile.summary import summary
from surefoot.author.record import demonstrated, recorder, recording
from surefoot.author.record.journal import Header
from surefoot.author.record.progress import Progress
from surefoot.author.rehearse import last
from surefoot.author.rehearse.looks import also_asked, looks_in
from surefoot.author.rehearse.rehearsal import Play, Rehearsal, held_pager, judged, repaired
from surefoot.author.rehearse.replaying import replayed
from surefoot.batch.settings import Settings
from surefoot.errors import CannotSignIn, SurefootError
from surefoot.screen import Exchange
from surefoot.service.events import Notice, OnEvent, RecordingStarted
from surefoot.surfaces.browser import session
from surefoot.surfaces.choice import Access
from surefoot.text.quoting import listed
from surefoot.text.secrets import Secrets, redacted, variable
from surefoot.workflow.addresses import is_screen
from surefoot.workflow.model import PASSWORD, Workflow

_TIMEOUT = 6.0
"""For each step. The person is waiting, and a step that lacks a read waits all of it."""


@dataclass(frozen=True)
class Compiled:
    workflow: Workflow
    summary: Mapping[str, list[str]]  # what it does and what it leaves unguarded, as lines under titles
    rehearsal: Rehearsal


def find_secrets(header: Header, names: Sequence[str], secrets: Secrets) -> None:
    """Finds those that a recording must know beforehand. A password box gives its value as it is typed."""
    needed = [name for name in names if name != PASSWORD or variable(name) in os.environ]
    secrets.require([*needed, *(header.source.secrets if header.source else ())])


def record(
    header: Header,
    folder: Path,
    secrets: Secrets,
    attach: str | None,
    on_event: OnEvent,
    stop: threading.Event,
    progress: Progress | None = None,
) -> None:
    """Records until the person closes the window or `stop` is set. The secrets that they use are added to `secrets`.

    With `progress`, the browser has a bar that shows it.
    """
    access = Access(secrets.__getitem__, attach, headed=True)
    with recorder.record(header, folder, secrets, access, with_pictures=True, progress=progress) as watcher:
        on_event(RecordingStarted(watcher.hint, in_window=not is_screen(header.url)))
        while not (watcher.closed.wait(0.05) or stop.is_set()):
            pass
        if header.source:
            on_event(Notice("Comparing the system of record with what it held before."))


def compile_recording(
    folder: Path,
    inputs: Mapping[str, str] | None,
    secrets: Secrets,
    attach: str | None,
    on_event: OnEvent,
    *,
    rehearse: bool,
) -> Compiled:
    """With `inputs`, those replace the ones that were given when recording."""
    draft = draft_in(folder, inputs)
    workflow, rehearsal = draft.unrehearsed(), Rehearsal("skipped", _why_not(draft.workflow, rehearse))
    if not rehearsal.reason:
        on_event(Notice("Rehearsing the task. Nothing is written."))
        play = _player(draft.row, secrets, attach, _TIMEOUT, None if workflow.source else also_asked(draft))
        try:
            secrets.require(draft.workflow.task_secrets if session.kept(folder) else draft.workflow.secrets)
            workflow, replay = repaired(draft, play)
            if pager := held_pager(workflow, replay, draft):
                paged = draft_in(folder, inputs, also_sent=[pager])
                if len(paged.writes) == len(draft.writes):
                    draft, (workflow, replay) = paged, repaired(paged, play)
            rehearsal = judged(workflow, replay, draft, play)
            workflow = draft.with_looks(workflow, looks_in(draft, replay))
        except CannotSignIn as error:
            rehearsal = Rehearsal("differs", str(error))
        except SurefootError as error:
            rehearsal = Rehearsal("skipped", str(error))
    workflow = save(workflow)
    sections = summary(workflow) | {"left_out": [*draft.left_out, *_held(draft, workflow)]}
    rehearsal = _without_secrets(rehearsal, secrets)
    last.keep(folder, rehearsal, sections["left_out"])
    return Compiled(workflow, sections, rehearsal)


def rehearse(workflow: Workflow, given: Mapping[str, str], settings: Settings, secrets: Secrets) -> Rehearsal:
    """A health check that writes nothing. The inputs that are not `given` have their demonstrated values."""
    settings.check(workflow)
    if unknown := [name for name in given if name not in workflow.inputs]:
        raise SurefootError(f"The workflow has no input {listed(unknown)}. Its inputs are: {listed(workflow.inputs)}.")
    lacks_some = len(given) < len(workflow.inputs)
    draft = None
    if (workflow.folder / recording.FILE).exists() and (lacks_some or not given):
        draft = draft_in(workflow.folder, demonstrated.row_of(workflow, recording.read(workflow.folder)))
    row = {**(draft.row if draft else {}), **given}
    if missing := [name for name in workflow.inputs if name not in row]:
        raise SurefootError(f"The input {listed(missing)} is missing. Give --input {missing[0]}=VALUE.")
    secrets.require(settings.needed_secrets(workflow))
    play = _player({name: row[name] for name in workflow.inputs}, secrets, settings.attach, settings.timeout)
    try:
        rehearsal = judged(workflow, play(workflow), draft if draft and row == draft.row else None, play)
    except CannotSignIn as error:
        rehearsal = Rehearsal("differs", str(error))
    return _without_secrets(rehearsal, secrets)


def _why_not(workflow: Workflow, wanted: bool) -> str:
    if not wanted:
        return "It was not asked for."
    if is_screen(workflow.url):
        return "On a desktop it would leave the form filled in. To check the steps, run `surefoot rehearse`."
    return ""


def _player(
    row: Mapping[str, str], secrets: Secrets, attach: str | None, timeout: float, also: Sequence[Exchange] | None = None
) -> Play:
    access = Access(secrets.__getitem__, attach, apart=True)
    return lambda workflow: replayed(workflow, row, access, secrets, timeout, also)


def _held(draft: Draft, workflow: Workflow) -> Iterator[str]:
    unlisted = (call for read, call in draft.maybe_reads if read not in workflow.reads)
    for route in dict.fromkeys(call.request.route for call in (*draft.held, *unlisted)):
        yield f"The page also sent {route}. Nothing showed that the task needs it, so a run holds it back."


def _without_secrets(rehearsal: Rehearsal, secrets: Secrets) -> Rehearsal:
    return replace(rehearsal, reason=redacted(rehearsal.reason, secrets.values()))
