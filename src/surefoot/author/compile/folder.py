"""Compiles the recording in a workflow's folder, and saves the workflow there."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from surefoot.author.compile import apps
from surefoot.author.compile.compiler import Draft
from surefoot.author.record import recording
from surefoot.author.record.recorder import keep_aside
from surefoot.author.record.recording import Declared
from surefoot.errors import SurefootError
from surefoot.screen import Request
from surefoot.sheets import private_file
from surefoot.workflow import demonstrated_outputs, evidence
from surefoot.workflow.model import FILE, Workflow
from surefoot.workflow.yaml.read import load
from surefoot.workflow.yaml.write import dump


def compile_folder(folder: Path, inputs: Mapping[str, str] | None = None) -> Workflow:
    """With no rehearsal."""
    return save(_unrehearsed(draft_in(folder, inputs)))


def _unrehearsed(draft: Draft) -> Workflow:
    workflow = draft.unrehearsed()
    return apps.joined(workflow, draft.read_from.unrehearsed(), draft.given) if draft.read_from else workflow


def draft_in(
    folder: Path,
    inputs: Mapping[str, str] | None = None,
    also_sent: Iterable[Request] = (),
    declared: Declared | None = None,
) -> Draft:
    """`inputs` and `declared` replace what was recorded. `also_sent` count as sent before the task, and as answered."""
    recorded = recording.read(folder)
    answered = (recording.Sent(request, status=200) for request in also_sent)
    recorded = replace(
        recorded,
        unprompted=[*recorded.unprompted, *answered],
        declared=(declared or Declared()).over(recorded.declared),
    )
    try:
        draft = apps.drafted(recorded if inputs is None else replace(recorded, inputs=inputs))
    except SurefootError as error:
        again = f"surefoot compile {folder} --input NAME=VALUE ..."
        raise SurefootError(f"{error}\nThe recording is kept. To compile it with other inputs: {again}") from None
    reading = draft.read_from and replace(draft.read_from, workflow=replace(draft.read_from.workflow, folder=folder))
    draft = replace(draft, workflow=replace(draft.workflow, folder=folder), read_from=reading)
    if recorded.source and draft.workflow.commits and not draft.workflow.contract.expects_something:
        kind = recorded.source.kind
        why = recorded.failure or f"The demonstration changed nothing in the {kind} that belongs to its record."
        _write(_unrehearsed(draft))
        raise SurefootError(
            f"{why} The steps are saved in {folder / FILE}, but nothing can be checked. Record again with the app's "
            f"own {kind}, or write `changes` there, or remove `{kind}` from it to run unverified."
        )
    return draft


def save(workflow: Workflow) -> Workflow:
    """Returns the workflow as it is read back."""
    _write(workflow)
    return load(workflow.folder)


def _write(workflow: Workflow) -> None:
    folder = workflow.folder
    text, path = dump(workflow).encode(), folder / FILE
    try:
        if path.exists() and path.read_bytes() != text:
            keep_aside(path)
        path.write_bytes(text)
        (folder / evidence.FILE).write_bytes(evidence.dump(workflow.evidence).encode())
        (folder / demonstrated_outputs.FILE).unlink(missing_ok=True)
        if workflow.demonstrated_outputs and workflow.commits:
            with private_file.created(folder / demonstrated_outputs.FILE) as file:
                file.write(demonstrated_outputs.dump(workflow.demonstrated_outputs).encode())
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}. The recording is kept.") from None
