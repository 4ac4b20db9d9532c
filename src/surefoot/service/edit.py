"""A person's changes to a workflow. Each is made on a copy and rehearsed before it is saved."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.author.compile.compiler import compiled
from surefoot.author.record import demonstrated, recording
from surefoot.author.rehearse import last
from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.replay.result import Heal
from surefoot.service import overview, record, teach
from surefoot.service.proposals import workflow_text
from surefoot.text import template
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import Secrets
from surefoot.workflow import addresses, evidence
from surefoot.workflow.model import FILE, Workflow
from surefoot.workflow.steps import Fill, PickDay, Setter, Step, Tick, Untick
from surefoot.workflow.yaml import edit, write
from surefoot.workflow.yaml.amend import Lesson, amended
from surefoot.workflow.yaml.read import check_input_names, load


@dataclass(frozen=True)
class Edit:
    before: str
    change: teach.Proposal
    workflow: Workflow  # as it would be


def rename(workflow: Workflow, old: str, new: str) -> Edit:
    def name(found: str) -> str:
        return new if found == old else found

    def text(found: str) -> str:
        return template.renamed(found, name)

    if old not in workflow.inputs:
        raise SurefootError(f"The workflow has no input {quoted(old)}.")
    check_input_names(tuple(map(name, workflow.inputs)))
    controls = {
        text(key): replace(seen, leads_to=text(seen.leads_to), sections=seen.sections and (*map(text, seen.sections),))
        for key, seen in workflow.evidence.items()
    }
    changed = _edit(workflow, edit.renamed(_with_digests(workflow), old, new))
    return replace(changed, workflow=replace(changed.workflow, evidence=controls))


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
    """The recording is compiled with the input and without it, and the difference is carried over."""
    check_input_names((*workflow.inputs, name))
    if not any(value in fixed_values(step) for step in workflow.steps):
        raise SurefootError(f"No step has the fixed value {quoted(value)}.")
    row = demonstrated.row_of(workflow, recording.read(workflow.folder))
    before, after = (_compiled(workflow, inputs) for inputs in (row, row | {name: value}))
    texts = (write.dump(replace(each, demonstrated="")) for each in (before, after))
    document = edit.document_of(edit.merged(workflow_text(workflow.folder), *texts))
    fixed = template.escape(value)
    edit.with_texts(document.get("proof"), lambda text: template.hole(name) if text == fixed else text, keys=False)
    text = edit.with_top(write.as_text(document), "demonstrated", workflow.digests(row | {name: value}), "steps")
    changed = _edit(workflow, text)
    return replace(changed, workflow=replace(changed.workflow, evidence={**after.evidence, **workflow.evidence}))


def _compiled(workflow: Workflow, row: dict[str, str]) -> Workflow:
    """Compiling changes a recording's acts, so it is read afresh."""
    return compiled(replace(recording.read(workflow.folder), inputs=row)).workflow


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


def _edit(workflow: Workflow, text: str) -> Edit:
    before, path = workflow_text(workflow.folder), workflow.folder / FILE
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, FILE)).write_text(text, "utf-8")
        try:
            changed = replace(load(copy), folder=workflow.folder, evidence=workflow.evidence)
        except SurefootError as error:
            raise SurefootError(f"That change does not fit: {str(error).replace(str(copy), FILE)}") from None
    return Edit(before, teach.Proposal(path, text, teach.difference(before, text), []), changed)


def rehearsed(workflow: Workflow, settings: Settings, secrets: Secrets) -> Rehearsal:
    """On the demonstrated row or, where that lacks an input, on a row that has run."""
    if addresses.is_screen(workflow.url):
        return Rehearsal("skipped", "On a desktop it would leave the form filled in.")
    given: dict[str, str] = {}
    if not (isinstance(workflow.demonstrated, str) or workflow.demonstrated.keys() >= set(workflow.inputs)):
        _, entries = overview.page(workflow, overview.totals(workflow).latest, "", "", 0, 100)
        given = next((dict(entry.inputs) for entry in entries if entry.inputs.keys() == set(workflow.inputs)), {})
    return record.rehearse(workflow, given, settings, secrets)


def save(changed: Edit, rehearsal: Rehearsal | None) -> None:
    """The workflow as it was is kept beside it."""
    folder = changed.workflow.folder
    if workflow_text(folder) != changed.before:
        raise SurefootError("The workflow has been changed meanwhile, so this change was not saved. Make it again.")
    try:
        if changed.workflow.evidence != evidence.read(folder):
            (folder / evidence.FILE).write_text(evidence.dump(changed.workflow.evidence), "utf-8")
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}.") from None
    teach.save(changed.change)
    if rehearsal:
        last.keep(folder, rehearsal)
