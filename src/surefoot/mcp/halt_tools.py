"""The tools with which a model lists halts, looks at one, and proposes a lesson for a person to approve."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any

from mcp.types import CallToolResult, Tool, ToolAnnotations
from pydantic import Field

from surefoot.author.teach.controls import Use
from surefoot.errors import SurefootError
from surefoot.ledger.entry import Entry
from surefoot.mcp.answers import TEXT, TEXTS, answer, answer_schema, list_of, object_of
from surefoot.mcp.arguments import Arguments, Text, checked, inputs_model, row_of, schema_of
from surefoot.mcp.folders import Served
from surefoot.screen import Element
from surefoot.service import batches, proposals, propose
from surefoot.service.warm import WarmRunner
from surefoot.text.quoting import listed, quoted
from surefoot.workflow.rows import REPEAT, as_given

MOST_ACTIONS = 8
_MOST_LISTED = 100
_LONGEST_TEXT = 200


class Action(Arguments):
    control: Text = Field(description="Its name, as `show_halt` gives it.")
    role: Text = Field("", description="Only if several controls have that name.")
    under: Text = Field("", description="The title over it. Only if several controls have that name.")
    value: Text | None = Field(
        None, description="The text for a textbox, or an option of a select. Else it is clicked."
    )
    input: Text = Field("", description="If the value should differ from row to row: a name for that new input.")


class _OfWorkflow(Arguments):
    workflow: Text = Field(description="The name of the workflow's tool.")


class _OfRow(_OfWorkflow):
    inputs: dict[str, Any] = Field(description="The inputs of the row that halts.")


class _Look(_OfRow):
    actions: list[Action] = Field([], max_length=MOST_ACTIONS, description="To do first, such as opening a tab.")


class _Proposal(_OfRow):
    actions: Annotated[list[Action], Field(min_length=1, max_length=MOST_ACTIONS)]


_PROPOSAL: dict[str, Mapping[str, object]] = {
    "id": TEXT,
    "lesson": TEXTS,
    "remarks": TEXTS,
    "rehearsal": object_of(result=TEXT | {"enum": ["same", "partial"]}, reason=TEXT),
}
DEFINITIONS = (
    Tool(
        name="list_halts",
        title="List the rows that did not finish",
        description=(
            "Lists a workflow's latest rows that halted, and those that are `unknown` or `refuted`, which only a "
            "person can settle. Also lists the proposed lessons that wait for a person."
        ),
        input_schema=schema_of(_OfWorkflow),
        output_schema=answer_schema(
            rows=list_of(
                row={"type": "integer"},
                inputs={"type": "object"},
                outcome=TEXT,
                cause={"type": ["string", "null"]},
                reason=TEXT,
            ),
            rows_left_out={"type": "integer"},
            proposals=list_of(**_PROPOSAL),
        ),
        annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True),
    ),
    Tool(
        name="show_halt",
        title="Show the controls at a halt",
        description=(
            "Takes a row up to its halt with every write held back, and lists the controls and messages there. "
            "Use it when the app has changed. It refuses a row that halts because of its record."
        ),
        input_schema=schema_of(_Look),
        output_schema=answer_schema(
            reason=TEXT,
            messages=TEXTS,
            controls=list_of(name=TEXT, role=TEXT),
            controls_left_out={"type": "integer"},
        ),
        annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True),
    ),
    Tool(
        name="propose_lesson",
        title="Propose a lesson for a halt",
        description=(
            "Proposes what to do at a halt: put a notice away, fill in a new field, or use a control under its new "
            "name. Give only those actions. They are tried and rehearsed with every write held back. A lesson cannot "
            "choose a record or change a check. It takes effect only when a person approves it, and no tool does that."
        ),
        input_schema=schema_of(_Proposal),
        output_schema=answer_schema(proposal=object_of(**_PROPOSAL), advice=TEXT),
        annotations=ToolAnnotations(
            read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=True
        ),
    ),
)


class HaltTools:
    """A method for each of `DEFINITIONS`, under its name."""

    def __init__(self, tasks: Mapping[str, Served], runner: WarmRunner, ledger: str | None) -> None:
        self._tasks, self._runner, self._ledger = tasks, runner, ledger

    def list_halts(self, given: Mapping[str, object]) -> CallToolResult:
        task = self._task(checked(_OfWorkflow, given))
        self._runner.sweep()
        entries = batches.status(batches.BatchRef(task.folder, self._ledger)).rows
        latest = sorted(entries, key=lambda entry: -entry.ended)[:_MOST_LISTED]
        rows = [
            {"row": entry.number, "inputs": _inputs(entry), "outcome": entry.state, "cause": entry.cause}
            | {"reason": entry.why.finding() if entry.why else ""}
            for entry in latest
        ]
        waiting = list(map(_proposal, proposals.pending(task.folder)))
        content = {"rows": rows, "rows_left_out": len(entries) - len(rows), "proposals": waiting}
        return answer(content, ("rows", "proposals"), task.secrets.values())

    def show_halt(self, given: Mapping[str, object]) -> CallToolResult:
        task = self._task(arguments := checked(_Look, given))
        seen = propose.look(task.workflow, _row(task, arguments), _uses(arguments), task.settings, task.secrets)
        content = {
            "reason": seen.reason,
            "messages": [message[:_LONGEST_TEXT] for message in seen.messages[:_MOST_LISTED]],
            "controls": list(map(_control, seen.controls[:_MOST_LISTED])),
            "controls_left_out": len(seen.controls[_MOST_LISTED:]),
        }
        return answer(content, ("reason", "messages", "controls"), task.secrets.values())

    def propose_lesson(self, given: Mapping[str, object]) -> CallToolResult:
        task = self._task(arguments := checked(_Proposal, given))
        made = propose.propose(task.workflow, _row(task, arguments), _uses(arguments), task.settings, task.secrets)
        advice = (
            "Nothing has changed yet. Ask the person to look at this lesson in `surefoot studio`, or "
            f'with: surefoot teach "{task.folder}". Once they have approved it, call the workflow again.'
        )
        return answer({"proposal": _proposal(made), "advice": advice}, ("proposal",), task.secrets.values())

    def _task(self, arguments: _OfWorkflow) -> Served:
        if not (task := self._tasks.get(arguments.workflow)):
            raise SurefootError(f"There is no workflow {quoted(arguments.workflow)}. There are: {listed(self._tasks)}.")
        task.refresh()
        return task


def _inputs(entry: Entry) -> Mapping[str, object]:
    """As the other tools take them."""
    return as_given({name: value for name, value in entry.inputs.items() if name != REPEAT})


def _row(task: Served, arguments: _OfRow) -> dict[str, str]:
    return row_of(task, checked(inputs_model(task.workflow), arguments.inputs))


def _uses(arguments: _Look | _Proposal) -> list[Use]:
    return [Use(**action.model_dump()) for action in arguments.actions]


def _control(control: Element) -> dict[str, object]:
    """Without its value, which is the record's data."""
    known: dict[str, object] = {
        "under": control.sections[0][:_LONGEST_TEXT] if control.sections else "",
        "options": [label[:_LONGEST_TEXT] for label, _ in control.options[:_MOST_LISTED]],
        "problem": control.problem[:_LONGEST_TEXT],
        "checked": control.checked,
        "disabled": not control.enabled,
    }
    return {"name": control.name[:_LONGEST_TEXT], "role": control.role} | {
        key: value for key, value in known.items() if value
    }


def _proposal(pending: proposals.Pending) -> dict[str, object]:
    return {
        "id": pending.id,
        "lesson": pending.lesson,
        "remarks": pending.change.remarks,
        "rehearsal": asdict(pending.rehearsal),
    }
