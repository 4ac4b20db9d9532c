"""Recording a demonstration, compiling it into a workflow, and rehearsing that."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from surefoot.author.compile import apps, branches, declarations
from surefoot.author.compile.compiler import Draft
from surefoot.author.compile.folder import draft_in, save
from surefoot.author.compile.summary import summary
from surefoot.author.record import demonstrated, recorder, recording
from surefoot.author.record.journal import Header
from surefoot.author.record.progress import Progress
from surefoot.author.record.recording import Declared
from surefoot.author.rehearse import last, new_records
from surefoot.author.rehearse.looks import also_asked, looks_in, with_plain_addresses
from surefoot.author.rehearse.rehearsal import Play, Rehearsal, further_rows, held_pager, judged, repaired
from surefoot.author.rehearse.replaying import Replay, replayed
from surefoot.batch.settings import DEFAULT_TIMEOUT, Settings
from surefoot.errors import CannotSignIn, SlowSignIn, SurefootError
from surefoot.match.harmless import Rules
from surefoot.screen import Request
from surefoot.service.events import Notice, OnEvent, RecordingStarted
from surefoot.sheets import sheet
from surefoot.surfaces.browser import session
from surefoot.surfaces.choice import Access
from surefoot.text.normal import normal
from surefoot.text.quoting import listed
from surefoot.text.secrets import Secrets, redacted, variable
from surefoot.workflow import constants, rows
from surefoot.workflow.addresses import is_screen
from surefoot.workflow.model import FILE, PASSWORD, Workflow
from surefoot.workflow.yaml.read import load

_TIMEOUT = 6.0
"""For each step, unless the app proves slow. The person is waiting, and a step that lacks a read waits all of it."""


@dataclass(frozen=True)
class Compiled:
    workflow: Workflow
    summary: Mapping[str, list[str]]  # what it does and what it leaves unguarded, as lines under titles
    rehearsal: Rehearsal


@dataclass(frozen=True)
class _Tried:
    """The task in one app."""

    draft: Draft
    workflow: Workflow
    rehearsal: Rehearsal


def demonstrated_row(path: Path, given: Mapping[str, str], declared: Declared) -> dict[str, str]:
    """The sheet's first row, without its empty cells. Rows under it that repeat or leave out its key are its lines."""
    first, *others = sheet.first_rows(path)
    results = {"outcome", "reason"}  # the columns that a results sheet has gained
    named = {
        *map(sheet.title, (*given, *declared.outputs)),
        *(results if results <= {*map(sheet.title, first)} else ()),
    }
    names = [name for name, value in first.items() if sheet.title(name) not in named and value.strip()]
    key = [name for name in names if sheet.title(name) in map(sheet.title, declared.key)]
    second = others[0] if others and names else {}
    # With no key, only an empty first cell says that a row belongs to the one above.
    if not second or any(second[name].strip() not in ("", first[name] if key else "") for name in key or names[:1]):
        return {**{name: first[name] for name in names}, **given}
    lists = [
        name
        for name in names
        if second[name].strip() not in ("", first[name])
        or (second[name].strip() and not any(second[k].strip() for k in key or names[:1]))
    ]
    return {**rows.with_lines({name: first[name] for name in names}, [first, second], lists), **given}


def check(header: Header) -> None:
    """Refuses, before the person has written anything, what could not be compiled."""
    declarations.checked(header.declared, header.inputs)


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
    if progress and progress.outputs:
        recording.declare(folder, Declared({**header.declared.outputs, **progress.outputs}))


def compile_recording(
    folder: Path,
    inputs: Mapping[str, str] | None,
    secrets: Secrets,
    attach: str | None,
    on_event: OnEvent,
    *,
    rehearse: bool,
    declared: Declared | None = None,
    sheet_path: Path | None = None,
) -> Compiled:
    """`inputs` and `declared` replace those that were given when recording. The recording then keeps `declared`.

    The rehearsal may also try the next records of the sheet.
    """
    draft = draft_in(folder, inputs, declared=declared)
    if declared and declared != Declared():
        recording.declare(folder, declared)
    skipped = Rehearsal("skipped", _why_not(draft.workflow, rehearse))
    *reading, tried = (_Tried(each, each.unrehearsed(), skipped) for each in (draft.read_from, draft) if each)
    if not skipped.reason:
        on_event(Notice("Rehearsing the task. Nothing is written."))
        reading = [_rehearsed(each, secrets, attach, None, ()) for each in reading]
        named = _first_rows(sheet_path)
        tried = _rehearsed(tried, secrets, attach, lambda pager: draft_in(folder, inputs, [pager], declared), named)
    rehearsal = next((each.rehearsal for each in reading if each.rehearsal.result != "same"), tried.rehearsal)
    workflow = apps.joined(tried.workflow, reading[0].workflow, draft.given) if reading else tried.workflow
    workflow = save(branches.merged(workflow, draft.given))
    parts = [*reading, tried]
    left_out = [line for part in parts for line in (*part.draft.left_out, *_held(part.draft, part.workflow))]
    rehearsal = _without_secrets(rehearsal, secrets)
    last.keep(folder, rehearsal, left_out)
    return Compiled(workflow, summary(workflow) | {"left_out": left_out}, rehearsal)


def _first_rows(path: Path | None) -> list[dict[str, str]]:
    """A sheet that has been moved or spoilt during the demonstration must not cost the workflow."""
    try:
        return sheet.first_rows(path) if path else []
    except SurefootError:
        return []


def branch_of(folder: Path, header: Header) -> tuple[Header, Path]:
    """For a further demonstration of the workflow in this folder: what is about to be shown, and where it goes."""
    workflow, name = load(folder), header.declared.branch
    first = recording.read(folder).inputs
    if name not in header.inputs:
        raise SurefootError(f"--branch {name} names no input of this demonstration. Give --input {name}=VALUE.")
    if normal(first.get(name, "")) == normal(header.inputs[name]):
        raise SurefootError(f"The first demonstration had that {name} too. Demonstrate the branch with another value.")
    declared = header.declared.over(Declared(key=workflow.creates))
    source = header.source or workflow.source
    return replace(header, declared=declared, source=source, pixels=workflow.pixels), branches.new_folder(folder)


def add_branch(folder: Path, branch: Compiled) -> Compiled:
    """Edits and lessons in the workflow stay. Its comments are only in the file that is kept aside."""
    path = branch.workflow.folder
    try:
        if branch.rehearsal.result == "differs":
            raise SurefootError(f"The branch's rehearsal differs. {branch.rehearsal.reason}")
        workflow = save(branches.with_branch(load(folder), recording.read(folder).inputs, path))
    except SurefootError as error:
        recorder.keep_aside(path / FILE)
        raise SurefootError(f"{error}\nThe workflow is as it was.") from None
    return Compiled(workflow, summary(workflow) | {"left_out": branch.summary["left_out"]}, branch.rehearsal)


def _rehearsed(
    tried: _Tried,
    secrets: Secrets,
    attach: str | None,
    with_pager: Callable[[Request], Draft] | None,
    named: Sequence[Mapping[str, str]],
) -> _Tried:
    workflow, access = tried.workflow, Access(secrets.__getitem__, attach, apart=True)
    needs_looks = bool(workflow.commits) and not workflow.source
    timeout = _TIMEOUT

    def prepared(draft: Draft) -> Draft:
        return with_plain_addresses(draft) if needs_looks else draft

    def player(draft: Draft) -> Play:
        also = also_asked(draft) if needs_looks else None

        def play(workflow: Workflow) -> Replay:
            nonlocal timeout
            others = partial(further_rows, draft, workflow, named)
            if timeout < DEFAULT_TIMEOUT:
                with contextlib.suppress(SlowSignIn):
                    replay = replayed(workflow, draft.row, access, secrets, timeout, also, others)
                    if not replay.is_only_slow:
                        return replay
            timeout = DEFAULT_TIMEOUT
            return replayed(workflow, draft.row, access, secrets, timeout, also, others)

        return play

    draft = prepared(tried.draft)
    try:
        secrets.require(workflow.task_secrets if session.kept(workflow.folder) else workflow.secrets)
        workflow, replay = repaired(draft, player(draft))
        if with_pager and (pager := held_pager(workflow, replay, draft)):
            paged = prepared(with_pager(pager))
            if len(paged.writes) == len(draft.writes):
                draft, (workflow, replay) = paged, repaired(paged, player(paged))
        rehearsal = judged(workflow, replay, draft, player(draft))
        if needs_looks and (trial := new_records.on_trial(draft, workflow)):
            calls = draft.calls
            draft, workflow = new_records.learnt(draft, workflow, player(draft)(trial))
            if draft.calls is not calls:  # the record's own page has been found, and is to be read too
                replay = replace(replay, answers=[*replay.answers, *player(draft)(trial).answers])
        workflow = draft.with_looks(workflow, looks_in(draft, replay) if needs_looks else ())
        return _Tried(draft, constants.with_stored(workflow, replay.already_set), rehearsal)
    except CannotSignIn as error:
        return _Tried(draft, workflow, Rehearsal("differs", str(error)))
    except SurefootError as error:
        return _Tried(draft, workflow, Rehearsal("skipped", str(error)))


def rehearse(workflow: Workflow, given: Mapping[str, str], settings: Settings, secrets: Secrets) -> Rehearsal:
    """A health check that writes nothing. The inputs that are not `given` have their demonstrated values."""
    settings.check(workflow)
    if unknown := [name for name in map(rows.input_of, given) if name not in workflow.inputs]:
        raise SurefootError(f"The workflow has no input {listed(unknown)}. Its inputs are: {listed(workflow.inputs)}.")
    if not rows.line_count(given) and given.keys() & set(workflow.lists):
        given = rows.with_lines(given, [given], [name for name in workflow.lists if name in given])
    lacks_some = len(set(map(rows.input_of, given))) < len(workflow.inputs)
    draft, shown = None, {}
    if (workflow.folder / recording.FILE).exists() and (lacks_some or not given):
        shown = demonstrated.row_of(workflow, recording.read(workflow.folder))
        draft = draft_in(
            workflow.folder, shown, declared=Declared(optional=workflow.may_be_empty, key=workflow.creates)
        )
    row = workflow.own({**(rows.without_lines(shown) if rows.line_count(given) else shown), **given})
    if missing := [name for name in workflow.inputs if name not in map(rows.input_of, row)]:
        raise SurefootError(f"The input {listed(missing)} is missing. Give --input {missing[0]}=VALUE.")
    secrets.require(settings.needed_secrets(workflow))
    try:
        if reading := workflow.read_from:
            play = _player(row, secrets, settings.attach, settings.timeout)
            if (rehearsal := judged(reading, replay := play(reading), None, play)).result != "same":
                return _without_secrets(rehearsal, secrets)
            row |= {name: str(replay.ending.outputs[name]) for name in workflow.received}
        play = _player(row, secrets, settings.attach, settings.timeout)
        is_comparable = draft and row == draft.row and workflow.commits  # what a task only reads may have changed since
        rehearsal = judged(workflow, play(workflow), draft if is_comparable else None, play)
    except CannotSignIn as error:
        rehearsal = Rehearsal("differs", str(error))
    return _without_secrets(rehearsal, secrets)


def _why_not(workflow: Workflow, wanted: bool) -> str:
    if not wanted:
        return "It was not asked for."
    if is_screen(workflow.url):
        return "On a desktop it would leave the form filled in. To check the steps, run `surefoot rehearse`."
    return ""


def _player(row: Mapping[str, str], secrets: Secrets, attach: str | None, timeout: float) -> Play:
    access = Access(secrets.__getitem__, attach, apart=True)
    return lambda workflow: replayed(workflow, row, access, secrets, timeout)


def _held(draft: Draft, workflow: Workflow) -> Iterator[str]:
    requests = (call.request for call in (*draft.held, *(call for _, call in draft.maybe_reads)))
    for route in dict.fromkeys(request.route for request in requests if not Rules(workflow).is_read(request)):
        yield f"The page also sent {route}. Nothing showed that the task needs it, so a run holds it back."


def _without_secrets(rehearsal: Rehearsal, secrets: Secrets) -> Rehearsal:
    return replace(rehearsal, reason=redacted(rehearsal.reason, secrets.values()))
