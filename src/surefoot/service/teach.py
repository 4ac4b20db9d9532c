"""Teaching at a halt: a person shows what to do, and may then save that as a change to the workflow."""

import contextlib
import difflib
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from surefoot.author.record.recorder import keep_aside
from surefoot.author.teach.on_pixels import PixelTeaching
from surefoot.author.teach.teaching import Teaching
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError, Unreadable
from surefoot.ledger.entry import State
from surefoot.ledger.ledger import Ledger
from surefoot.service.events import Notice, OnEvent, TeachingStarted
from surefoot.text.quoting import listed
from surefoot.text.secrets import Secrets
from surefoot.workflow import rows
from surefoot.workflow.model import FILE, Workflow
from surefoot.workflow.yaml.amend import Lesson, amended
from surefoot.workflow.yaml.read import load


@dataclass(frozen=True)
class Proposal:
    """A lesson as a change to `workflow.yaml`, not yet saved."""

    path: Path
    text: str
    difference: str
    remarks: list[str]


def halted_row(
    workflow: Workflow, given: Mapping[str, str], number: int | None, url: str | None, batch: str | None
) -> dict[str, str]:
    """The inputs that are given, and the rest from a row that halted: this one, or else the latest."""
    row = {name: value for name, value in given.items() if rows.input_of(name) in workflow.inputs}
    if workflow.lists and row.keys() >= set(workflow.lists):  # each was given once, for a task of one line
        row = rows.with_lines(row, [row], workflow.lists)
    if number is None and set(map(rows.input_of, row)) == set(workflow.inputs):
        return row
    # On pixels, a press that the app did not take cannot be told from one that is still under way.
    states: tuple[State, ...] = ("halted", "unknown", "refuted") if workflow.pixels else ("halted",)
    with contextlib.closing(Ledger(workflow, url, batch)) as ledger:
        halted = [entry for entry in ledger.in_states(*states) if number in (None, entry.number)]
    if not halted:
        which = "No row" if number is None else f"No row {number}"
        raise SurefootError(
            f"{which} of this batch has halted. Give a row's values with --input: {listed(workflow.inputs)}."
        )
    latest = max(halted, key=lambda entry: entry.ended).inputs
    empty = {name: "" for name in workflow.inputs if name not in workflow.lists}
    return empty | (rows.without_lines(latest) if rows.line_count(row) else dict(latest)) | row


def teach(
    workflow: Workflow,
    row: Mapping[str, str],
    new_inputs: Mapping[str, str],
    settings: Settings,
    secrets: Secrets,
    on_event: OnEvent,
    stop: threading.Event,
    *,
    ledger: str | None = None,
    batch: str | None = None,
) -> Proposal:
    """Takes the row to its halt, and watches the person until they close the window or `stop` is set.

    On pixels they can save the row, so this batch of this ledger is told.
    """
    settings.check(workflow)
    new_inputs = {name: value for name, value in new_inputs.items() if rows.input_of(name) not in workflow.inputs}
    if workflow.pixels:
        with contextlib.closing(Ledger(workflow, ledger, batch)) as opened:
            on_event(Notice("Going to the halt. The commit is not pressed."))
            with contextlib.closing(PixelTeaching(workflow, secrets, settings, opened)) as on_pixels:
                return _on_pixels(on_pixels, workflow, row, new_inputs, on_event, stop)
    on_event(Notice("Going to the halt. Nothing is written."))
    with contextlib.closing(Teaching(workflow, secrets, settings.attach, settings.timeout)) as teaching:
        reason = teaching.halt(row)
        with teaching.watch(new_inputs, stop):
            on_event(TeachingStarted(reason))
        try:
            lesson = teaching.lesson(new_inputs)
        except Unreadable as error:
            raise SurefootError(f"{error} Nothing was learned. Teach again when it can be read.") from None
    return proposed(workflow.folder / FILE, lesson)[0]


def _on_pixels(
    teaching: PixelTeaching,
    workflow: Workflow,
    row: Mapping[str, str],
    new_inputs: Mapping[str, str],
    on_event: OnEvent,
    stop: threading.Event,
) -> Proposal:
    try:
        reason = teaching.halt(row)
        with teaching.watch(new_inputs, stop):
            on_event(TeachingStarted(reason, can_save=True, viewer=teaching.viewer))
        proposal = proposed(workflow.folder / FILE, teaching.lesson(new_inputs))[0]
    except (SurefootError, Unreadable) as error:
        raise SurefootError("\n".join([str(error), *teaching.remarks()])) from None
    return replace(proposal, remarks=[*proposal.remarks, *teaching.remarks()])


def proposed(path: Path, lesson: Lesson) -> tuple[Proposal, Workflow]:
    """The change to the workflow at `path`, and what that workflow would become."""
    with _draft_of(path) as draft:
        old = path.read_text("utf-8-sig")
        draft.write_text(new := amended(old, lesson), "utf-8")
        taught = load(draft)
    return Proposal(path, new, difference(old, new), list(_remarks(taught, lesson))), taught


def difference(old: str, new: str) -> str:
    return "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), FILE, FILE, lineterm="", n=2))


def save(proposal: Proposal) -> Path:
    """Returns where the workflow as it was before is kept."""
    with _draft_of(proposal.path) as draft:
        draft.write_text(proposal.text, "utf-8")
        before = keep_aside(proposal.path)
        draft.rename(proposal.path)
    return before


@contextlib.contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    draft = path.with_name("workflow.draft.yaml")
    try:
        yield draft
    except (OSError, UnicodeError) as error:
        raise SurefootError(f"Cannot change {path}: {error}. Nothing was learned.") from None
    finally:
        draft.unlink(missing_ok=True)


def _remarks(taught: Workflow, lesson: Lesson) -> Iterator[str]:
    if lesson.inputs:
        yield f"Sheets now need a column for {listed(lesson.inputs)}."
    if taught.proof and (unchecked := [name for name in lesson.inputs if name in taught.unchecked]):
        key = "changes" if taught.source else "proof"
        yield f"Add {listed(unchecked)} under `{key}`, or finished rows are unverified."
    elif lesson.steps and not lesson.columns and any(change.sets for change in taught.contract.changes):
        yield "If the new step changes a column of the record, add that under `sets`, or rows are refuted."
