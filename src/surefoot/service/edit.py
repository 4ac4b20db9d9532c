"""A person's changes to a workflow. Each is made on a copy and rehearsed before it is saved."""

import difflib
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.author.compile import apps
from surefoot.author.record import demonstrated, recording
from surefoot.author.record.recording import Declared
from surefoot.author.rehearse import last
from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.replay.result import Heal
from surefoot.service import overview, record, teach
from surefoot.service.proposals import workflow_text
from surefoot.sheets import private_file
from surefoot.surfaces.browser import session
from surefoot.text import template
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import Secrets
from surefoot.workflow import addresses, demonstrated_outputs, evidence, rows
from surefoot.workflow.model import FILE, Evidence, Workflow
from surefoot.workflow.steps import Fill, PickDay, Setter, Step, Tick, Untick
from surefoot.workflow.yaml import edit, write
from surefoot.workflow.yaml.amend import Lesson, amended
from surefoot.workflow.yaml.read import check_input_names, load


@dataclass(frozen=True)
class Edit:
    before: str
    change: teach.Proposal
    workflow: Workflow  # as it would be
    in_words: list[str]  # the steps that come and go


def rename(workflow: Workflow, old: str, new: str) -> Edit:
    def name(found: str) -> str:
        return new if found == old else found

    def text(found: str) -> str:
        return template.renamed(found, name)

    if old not in can_be_renamed(workflow):
        raise SurefootError(f"The workflow has no input {quoted(old)}.")
    check_input_names(tuple(map(name, (*workflow.inputs, *workflow.outputs))))
    controls = {
        text(key): replace(seen, leads_to=text(seen.leads_to), sections=seen.sections and (*map(text, seen.sections),))
        for key, seen in workflow.evidence.items()
    }
    changed = _edit(workflow, edit.renamed(_with_digests(workflow), old, new))
    outputs = {name(output): value for output, value in workflow.demonstrated_outputs.items()}
    return replace(changed, workflow=replace(changed.workflow, evidence=controls, demonstrated_outputs=outputs))


def can_be_renamed(workflow: Workflow) -> list[str]:
    """The ledger keeps a row's outputs by name, so those are fixed once a row has run."""
    return [*workflow.inputs, *(() if overview.totals(workflow).ended else workflow.outputs)]


def _with_digests(workflow: Workflow) -> str:
    """Format 1 knows the demonstrated row by a fingerprint of the names too. Under others it would be written again."""
    text = workflow_text(workflow.folder)
    if not (workflow.demonstrated and isinstance(workflow.demonstrated, str)):
        return text
    row = recording.read(workflow.folder).inputs
    if row.keys() != set(workflow.inputs) or not workflow.is_demonstrated(row):
        raise SurefootError("This workflow is from an earlier surefoot. Compile it again before you change its inputs.")
    return edit.with_top(text, "demonstrated", workflow.digests(row), "steps")


def fixed_values(step: Step) -> Iterator[str]:
    """The values of this step that are the same for every row, and could come from a column."""
    texts = list(step.row.values())
    if (
        isinstance(step, Setter)
        and not isinstance(step, Tick | Untick)
        and not (isinstance(step, Fill) and step.secret)
    ):
        texts.append(step.setting)
    if isinstance(step, PickDay):
        texts.append(step.text)
    for text in texts:
        if text and not template.names(text) and not template.has_wildcard(text):
            yield template.plain(text)


def make_input(workflow: Workflow, value: str, name: str) -> Edit:
    check_input_names((*workflow.inputs, *workflow.outputs, name))
    if not any(value in fixed_values(step) for step in workflow.steps):
        raise SurefootError(f"No step has the fixed value {quoted(value)}.")
    after = _compiled(workflow, {name: value}, workflow.may_be_empty)
    document = edit.document_of(_merged(workflow, _compiled(workflow, {}, workflow.may_be_empty), after))
    fixed = template.escape(value)
    edit.with_texts(document.get("proof"), lambda text: template.hole(name) if text == fixed else text, keys=False)
    row = {**demonstrated.row_of(workflow, recording.read(workflow.folder)), name: value}
    text = edit.with_top(write.as_text(document), "demonstrated", workflow.digests(row), "steps")
    return _edit(workflow, text, after.evidence)


def mark_optional(workflow: Workflow, names: Collection[str]) -> Edit:
    """These inputs may be empty, and no others. With none, any may be that the task can do without."""
    if unfit := [name for name in names if name not in can_be_optional(workflow)]:
        raise SurefootError(f"{listed(unfit)} cannot be optional: every row needs it.")
    optional = tuple(name for name in workflow.inputs if name in names)
    before, after = (_compiled(workflow, {}, each) for each in (workflow.may_be_empty, optional))
    return _edit(workflow, _merged(workflow, before, after))


def can_be_optional(workflow: Workflow) -> list[str]:
    return [name for name in workflow.inputs if name not in {*workflow.keys, *workflow.creates}]


def can_be_key(workflow: Workflow) -> list[str]:
    """A task that changes a record which it has picked makes no new one."""
    makes_one = workflow.commits and (workflow.creates or not workflow.keys & set(workflow.inputs))
    return [name for name in workflow.inputs if makes_one and name not in (*workflow.lists, *workflow.may_be_empty)]


def mark_key(workflow: Workflow, names: Collection[str], settings: Settings, secrets: Secrets) -> Edit:
    """Only a rehearsal finds where the app shows a new record, so both compilings are rehearsed, in a copy."""
    if not names or set(names) - set(can_be_key(workflow)):
        raise SurefootError(f"Tick one or more of {listed(can_be_key(workflow))}.")
    row = demonstrated.row_of(workflow, recording.read(workflow.folder))

    def compiled_with(key: tuple[str, ...]) -> Workflow:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(workflow.folder, folder, ignore=_not_compiled_from, dirs_exist_ok=True)
            declared = Declared(optional=workflow.may_be_empty, key=key)
            compiled = record.compile_recording(
                Path(folder), row, secrets, settings.attach, lambda _: None, rehearse=True, declared=declared
            )
        if compiled.rehearsal.result == "differs":
            raise SurefootError(f"The key is as it was, since the rehearsal went wrong. {compiled.rehearsal.reason}")
        return compiled.workflow

    before, after = map(compiled_with, (workflow.creates, tuple(name for name in workflow.inputs if name in names)))
    return _edit(workflow, _merged(workflow, before, after), after.evidence)


def _not_compiled_from(_folder: str, names: list[str]) -> list[str]:
    return [name for name in names if name not in (recording.FILE, session.FILE)]


def _compiled(workflow: Workflow, more: Mapping[str, str], optional: tuple[str, ...]) -> Workflow:
    """The recording, with the inputs that the workflow has now and `more`. Compiling changes it, so it is read anew."""
    recorded = recording.read(workflow.folder)
    declared = replace(recorded.declared, optional=optional, key=workflow.creates)
    inputs = {**demonstrated.row_of(workflow, recorded), **more}
    draft = apps.drafted(replace(recorded, inputs=inputs, declared=declared))
    return apps.joined(draft.workflow, draft.read_from.workflow, draft.given) if draft.read_from else draft.workflow


def _merged(workflow: Workflow, before: Workflow, after: Workflow) -> str:
    """The workflow's text, changed as one compiling of its recording differs from another."""
    texts = (write.dump(replace(each, demonstrated="")) for each in (before, after))
    return edit.merged(workflow_text(workflow.folder), *texts)


def why_it_stays(workflow: Workflow, step: Step) -> str:
    """Empty for a step that may be deleted."""
    if step.commit:
        return "It is the step that saves."
    if any(step.identity()):
        return "It makes sure of the record."
    others = (text for other in workflow.steps if other is not step and not other.commit for text in other.templates())
    if lost := template.names_in(step.templates()) & set(workflow.inputs) - template.names_in(others):
        return f"No other step enters {listed(sorted(lost))}."
    return ""


def delete_step(workflow: Workflow, number: int) -> Edit:
    if not 1 <= number <= len(workflow.steps):
        raise SurefootError(f"The workflow has no step {number}.")
    if why := why_it_stays(workflow, step := workflow.steps[number - 1]):
        raise SurefootError(f"Step {number} cannot be deleted. {why}")
    changed = _edit(workflow, edit.without_step(workflow_text(workflow.folder), step))
    if changed.workflow.steps != tuple(other for other in workflow.steps if other is not step):
        raise SurefootError(f"Step {number} shares its line of {FILE} with another. Delete it there.")
    return changed


def accept_heal(workflow: Workflow, heal: Heal) -> Edit:
    """Only a heal that rows have followed can be accepted."""
    if heal not in overview.heals(workflow):
        raise SurefootError(f"No recent row followed {quoted(heal.was)} to {quoted(heal.now)}, or it is accepted.")
    return _edit(workflow, amended(workflow_text(workflow.folder), Lesson(workflow.steps[heal.step - 1], heal.now)))


def taught(workflow: Workflow, before: str, lesson: teach.Proposal) -> Edit:
    """`before` is the workflow's text when the teaching began."""
    return replace(_edit(workflow, lesson.text), before=before, change=lesson)


def _edit(workflow: Workflow, text: str, more_evidence: Mapping[str, Evidence] | None = None) -> Edit:
    before, path = workflow_text(workflow.folder), workflow.folder / FILE
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, FILE)).write_text(text, "utf-8")
        try:
            loaded = load(copy)
        except SurefootError as error:
            raise SurefootError(f"That change does not fit: {str(error).replace(str(copy), FILE)}") from None
    changed = replace(
        loaded,
        folder=workflow.folder,
        evidence={**(more_evidence or {}), **workflow.evidence},
        demonstrated_outputs=workflow.demonstrated_outputs,
    )
    signs = {"+ ": "From now on: ", "- ": "No longer: "}
    lines = difflib.ndiff(list(_in_words(workflow)), list(_in_words(changed)))
    in_words = [signs[line[:2]] + line[2:] for line in lines if line[:2] in signs]
    return Edit(before, teach.Proposal(path, text, teach.difference(before, text), []), changed, in_words)


def _in_words(workflow: Workflow) -> Iterator[str]:
    for step in workflow.steps:
        yield step.describe({})
        for name in step.target.also if step.target else ():
            yield f"to {step.describe({})}, {quoted(name)} will do as well"
    for interruption in workflow.interruptions:
        steps = ", then ".join(step.describe({}) for step in interruption.steps)
        yield f"if the app shows {quoted(interruption.when)}, {steps}"


def rehearsed(workflow: Workflow, settings: Settings, secrets: Secrets) -> Rehearsal:
    """On the demonstrated row or, where that lacks an input, on a row that has run."""
    if addresses.is_screen(workflow.url):
        return Rehearsal("skipped", "On a desktop it would leave the form filled in.")
    given: dict[str, str] = {}
    inputs, shown = set(workflow.inputs), workflow.demonstrated
    if not (isinstance(shown, str) or set(map(rows.input_of, shown)) >= inputs):
        _, entries = overview.page(workflow, overview.totals(workflow).latest, "", "", 0, 100)
        given = next((dict(each.inputs) for each in entries if set(map(rows.input_of, each.inputs)) == inputs), {})
    return record.rehearse(workflow, given, settings, secrets)


def save(changed: Edit, rehearsal: Rehearsal | None) -> None:
    """The workflow as it was is kept beside it."""
    folder = changed.workflow.folder
    if workflow_text(folder) != changed.before:
        raise SurefootError("The workflow has been changed meanwhile, so this change was not saved. Make it again.")
    try:
        if changed.workflow.evidence != evidence.read(folder):
            (folder / evidence.FILE).write_text(evidence.dump(changed.workflow.evidence), "utf-8")
        if changed.workflow.demonstrated_outputs != demonstrated_outputs.read(folder):
            with private_file.created(folder / demonstrated_outputs.FILE) as file:
                file.write(demonstrated_outputs.dump(changed.workflow.demonstrated_outputs).encode())
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}.") from None
    teach.save(changed.change)
    if rehearsal:
        last.keep(folder, rehearsal)
