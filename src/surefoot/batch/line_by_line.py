"""Runs the parts of a task whose lines are saved one by one, and makes one outcome of theirs."""

from collections.abc import Callable
from dataclasses import replace

from surefoot.ledger.entry import DONE, Entry
from surefoot.reasons import Outcome, Reason
from surefoot.text import template
from surefoot.text.quoting import listed
from surefoot.workflow import constants
from surefoot.workflow.by_line import Parts
from surefoot.workflow.model import Workflow

RunPart = Callable[[Workflow, Entry], Entry]
"""Takes the part, and an entry with its number and values but the whole task's fingerprint."""


def run(whole: Entry, parts: Parts, run_part: RunPart) -> Entry:
    """The first part that does not finish ends the task. It is not in the ledger then, but its parts are."""
    ended: list[tuple[Workflow, Entry]] = []
    for part, line, values in parts.of_row(whole.inputs):
        read = {name: value for name, value in whole.values.items() if name not in whole.inputs}
        new = Entry(
            whole.fingerprint, whole.number + max(line - 1, 0), values, "halted", app=whole.app, remembered=read
        )
        if unread := [name for name in part.received if name not in read and name in _needed(part)]:
            seen = f"{listed(unread)} was not read when the record was saved, so it cannot be opened again."
            entry = replace(new, why=Reason("output_missing", seen))
        else:
            entry = run_part(part, new)
        whole = _with_what_was_read(whole, entry)
        if not part.commits:  # it only reads, after the last write
            return replace(_finished(whole, ended), why=entry.why and replace(entry.why, cause="output_missing"))
        if entry.cause == "condition_unmet" or (entry.cause == "dry_run" and part is parts.opening):
            return replace(whole, state=entry.state, why=entry.why)
        if entry.state not in DONE:
            return _stopped(whole, entry, line, has_written=any(done.cause != "dry_run" for _, done in ended))
        ended.append((part, entry))
    return _finished(whole, ended)


def _needed(part: Workflow) -> set[str]:
    return template.names_in(text for step in part.steps for text in step.templates())


def _with_what_was_read(whole: Entry, part: Entry) -> Entry:
    return replace(
        whole,
        outputs={**whole.outputs, **part.outputs},
        remembered={**whole.remembered, **part.remembered},
        heals=tuple(dict.fromkeys((*whole.heals, *part.heals))),
    )


def _finished(whole: Entry, ended: list[tuple[Workflow, Entry]]) -> Entry:
    if all(entry.state == "skipped" for _, entry in ended):
        return replace(whole, state="skipped", why=ended[-1][1].why)
    proven = (
        not constants.unproven(part) and (entry.cause == "already_set" or (entry.proof and entry.cause != "resolved"))
        for part, entry in ended
    )
    state: Outcome = "verified" if all(proven) else "unverified"
    caveat = next((entry.why for _, entry in ended if entry.why and entry.state != "skipped"), None)
    return replace(whole, state=state, why=caveat, proof=next((entry.proof for _, entry in ended if entry.proof), None))


def _stopped(whole: Entry, part: Entry, line: int, *, has_written: bool) -> Entry:
    """`halted` says that nothing was written, so a task that is written in part is `unknown`."""
    ending = replace(whole, state=part.state, why=part.why, differences=part.differences, screenshot=part.screenshot)
    if not has_written:
        return ending
    where = f"line {line}, which is row {part.number}" if line else "the steps after the lines"
    seen = f"It stopped at {where}. All before that is written, and a rerun goes on from there.\n{part.reason}"
    return replace(ending, state="unknown" if part.state == "halted" else part.state, why=Reason("lines_left", seen))
