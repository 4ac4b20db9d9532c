"""An empty cell leaves its field as it is. Where that cannot be done, or would leave nothing to do, the row halts."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from surefoot.reasons import Reason
from surefoot.text import template
from surefoot.text.pieces import PIECES, piece_of
from surefoot.text.quoting import listed, quoted
from surefoot.workflow import layout, rows
from surefoot.workflow.contract import Change, Values
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import See, Setter, Step


def among(values: Mapping[str, str]) -> set[str]:
    return {name for name, value in values.items() if not value.strip()} - {template.EXISTING}


def is_blank(text: str, blank: Collection[str]) -> bool:
    """Whether the template has holes, and nothing to put in any."""
    names = set(template.names(text)) - {template.EXISTING}
    return bool(names) and all(name in blank for name in names)


def leaves_out(step: Step, blank: Collection[str]) -> bool:
    return isinstance(step, Setter) and not step.commit and is_blank(step.setting, blank)


def without(change: Change, blank: Collection[str], *, creates: bool = False) -> Change:
    """A column that is not set must stay as it was. In a new row it may hold the app's default.

    With `creates`, the new row is expected even if it has nothing but its key.
    """

    def kept(rows: tuple[Values, ...]) -> tuple[Values, ...]:
        left = ({column: value for column, value in row.items() if not is_blank(value.text, blank)} for row in rows)
        return tuple(now for row, now in zip(rows, left, strict=True) if now or not row or creates)

    return replace(change, adds=kept(change.adds), sets=kept(change.sets))


def obstacle(written: Workflow, row: Mapping[str, str]) -> Reason | None:
    """Why the row cannot run as it is, if it cannot."""
    workflow = layout.for_row(written, row)
    if empty := needed(workflow, row):
        return Reason("empty_input", f"{listed(empty)} {'are' if empty[1:] else 'is'} empty.")
    if why := undivided(workflow, row):
        return Reason("bad_value", why)
    if written.commits and not workflow.commits:
        return Reason("bad_value", "Each commit has an `if` that this row does not meet.")
    if lost := _names_in(written) & set(map(rows.input_of, row.keys() - among(row) - _names_in(workflow))):
        deciding = {name for step in written.steps for name in step.when}
        if lost := lost - deciding:
            return Reason(
                "bad_value", f"No step that runs for this row takes {listed(sorted(lost))}, so it would be lost."
            )
    return None


def undivided(workflow: Workflow, row: Mapping[str, str]) -> str:
    """Why a value that goes into several boxes cannot be spread over them. Empty if each can."""
    for name, piece in sorted(workflow.entered_pieces):
        if row.get(name, "").strip() and piece_of(row[name], piece) is None:
            return f"{name} goes into {PIECES[piece][1]} boxes, and {quoted(row[name])} does not divide into that many."
    return ""


def _names_in(workflow: Workflow) -> set[str]:
    """Those that some step enters or goes by. A commit only checks the ones that it carries."""
    steps = (replace(step, commit=None) for step in workflow.steps if not isinstance(step, See))
    return template.names_in(text for step in steps for text in step.templates())


def needed(workflow: Workflow, row: Mapping[str, str]) -> list[str]:
    """The row's empty inputs without which it cannot run. The workflow is laid out for it."""
    blank = among(row)
    done = [step for step in workflow.steps if not leaves_out(step, blank) and not isinstance(step, See)]
    texts = [workflow.url, workflow.start, *(step.given for step in done), *(step.answer for step in done)]
    texts += (text for step in done if step.target for text in (step.target.name, step.target.within))
    required = workflow.keys | template.names_in(texts) | set(workflow.creates)
    if workflow.may_be_empty:
        may_be_empty = {*workflow.may_be_empty, *workflow.optional}
        required |= {name for name in _names_in(workflow) if rows.input_of(name) not in may_be_empty}
    # The task needs something to write, and so does each of its lines, and each row that it adds to a table.
    written = workflow.own(row).keys() - workflow.keys
    added = (values for change in workflow.contract.changes for values in change.adds)
    in_rows = (template.names_in(value.text for value in values.values()) & written for values in added)
    in_lines = ({rows.in_line(name, line + 1) for name in workflow.lists} for line in range(rows.line_count(row)))
    for names in *([] if workflow.may_be_empty or workflow.creates else [written, *in_rows]), *in_lines:
        if names <= blank:
            required |= names
    if workflow.read_from:
        required |= set(needed(workflow.read_from, row))
    return [name for name in row if name in blank and name in required]
