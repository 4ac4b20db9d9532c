"""Lessons that a model has proposed. Each waits in `DIR/proposals` until a person approves or rejects it."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.errors import SurefootError
from surefoot.service import teach
from surefoot.sheets.private_file import created
from surefoot.text.quoting import quoted
from surefoot.workflow.model import FILE

FOLDER = "proposals"
MOST_WAITING = 20


@dataclass(frozen=True)
class Pending:
    """What a person needs to decide. Its texts quote the app and the model, so show them as plain text."""

    id: str  # a digest of the change, so that what is approved is what was shown
    row: Mapping[str, str]  # the inputs that it was tried with
    halt: str  # why that row halts
    lesson: list[str]  # what the workflow gains, in words
    rehearsal: Rehearsal
    change: teach.Proposal


class _Stored(BaseModel):
    format: Literal[1] = 1
    row: Mapping[str, str]
    halt: str
    lesson: list[str]
    rehearsal: Rehearsal
    remarks: list[str]
    before: str  # the text of the workflow that it was tried on
    after: str

    def pending(self, folder: Path) -> Pending:
        change = teach.Proposal(folder / FILE, self.after, teach.difference(self.before, self.after), self.remarks)
        digest = hashlib.sha256(f"{self.before}\0{self.after}".encode()).hexdigest()[:16]
        return Pending(digest, self.row, self.halt, self.lesson, self.rehearsal, change)


def pending(folder: Path) -> list[Pending]:
    """Oldest first. One that was tried on an earlier text of the workflow no longer counts."""
    return [proposal for _, proposal in _waiting(folder)]


def approve(folder: Path, id_: str) -> Path:
    """Only for a person. Saves the lesson, and returns where the workflow as it was before is kept."""
    path, proposal = _found(folder, id_)
    before = teach.save(proposal.change)
    _remove(path)
    return before


def reject(folder: Path, id_: str) -> None:
    _remove(_found(folder, id_)[0])


def add(
    before: str, change: teach.Proposal, row: Mapping[str, str], halt: str, lesson: list[str], rehearsal: Rehearsal
) -> Pending:
    """`before` is the workflow's text when the try began. An equal proposal is replaced."""
    folder = change.path.parent
    stored = _Stored(
        row=row, halt=halt, lesson=lesson, rehearsal=rehearsal, remarks=change.remarks, before=before, after=change.text
    )
    new = stored.pending(folder)
    if len({other.id for other in pending(folder)} - {new.id}) >= MOST_WAITING:
        raise SurefootError(f"{MOST_WAITING} proposals are waiting already. A person must decide on those first.")
    try:
        (folder / FOLDER).mkdir(mode=0o700, exist_ok=True)
        with created(folder / FOLDER / f"{new.id}.json") as file:
            file.write(stored.model_dump_json(indent=1).encode())
    except OSError as error:
        raise SurefootError(f"Cannot save the proposal in {folder / FOLDER}: {error.strerror}.") from None
    return new


def workflow_text(folder: Path) -> str:
    try:
        return (folder / FILE).read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise SurefootError(f"Cannot read {folder / FILE}: {error}.") from None


def _waiting(folder: Path) -> Iterator[tuple[Path, Pending]]:
    try:
        paths = sorted((folder / FOLDER).glob("[!.]*.json"), key=lambda path: path.stat().st_mtime_ns)
        texts = {path: path.read_bytes() for path in paths}
    except OSError as error:
        raise SurefootError(f"Cannot read {folder / FOLDER}: {error.strerror}.") from None
    for path, text in texts.items():
        try:
            stored = _Stored.model_validate_json(text)
        except ValidationError:
            raise SurefootError(f"{path} is damaged, or a newer surefoot wrote it. Delete it, or upgrade.") from None
        if stored.before == workflow_text(folder):
            yield path, stored.pending(folder)


def _found(folder: Path, id_: str) -> tuple[Path, Pending]:
    for path, proposal in _waiting(folder):
        if proposal.id == id_:
            return path, proposal
    raise SurefootError(f"No proposal {quoted(id_)} is waiting. It was decided, or the workflow has changed since.")


def _remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise SurefootError(f"Cannot delete {path}: {error.strerror}.") from None
