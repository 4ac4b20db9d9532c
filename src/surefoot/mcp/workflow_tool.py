"""One workflow as a tool: what the model is told about it, and one call of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from mcp.types import CallToolResult, Tool, ToolAnnotations
from pydantic import Field, create_model

from surefoot.mcp import advice
from surefoot.mcp.answers import TEXT, TEXTS, answer, answer_schema, list_of
from surefoot.mcp.arguments import Arguments, checked, inputs_model, row_of, schema_of
from surefoot.mcp.folders import Served
from surefoot.reasons import Outcome, ProofKind
from surefoot.replay.result import json_line
from surefoot.service.warm import WarmRunner
from surefoot.text.quoting import listed
from surefoot.workflow import addresses, constants
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Download, ReadTable

_PROOFS = {"database": "the app's database", "api": "the app's API", "app": "what the app then shows of the record"}


class WorkflowTool:
    """For the workflow as it is now."""

    def __init__(self, name: str, task: Served) -> None:
        self._task, self.workflow = task, task.workflow
        self._arguments = create_model("Arguments", __base__=inputs_model(self.workflow), **_options(self.workflow))
        self.definition = Tool(
            name=name,
            title=task.folder.name,
            description=_description(self.workflow),
            input_schema=schema_of(self._arguments),
            output_schema=_result_schema(self.workflow),
            annotations=_annotations(self.workflow),
        )

    def call(self, given: Mapping[str, object], runner: WarmRunner) -> CallToolResult:
        task = self._task
        arguments: Arguments = checked(self._arguments, given)
        options = arguments.model_dump()
        settings = replace(task.settings, dry_run=options["dry_run"])
        result = runner.run(self.workflow, row_of(task, arguments), settings, task.secrets, options.get("repeat", 1))
        content = json_line(result) | {
            "written": advice.written(result.outcome, result.cause),
            "advice": advice.advice(result.outcome, result.cause, can_repeat="repeat" in options),
        }
        return answer(content, ("reason", "heals", "outputs"), task.secrets.values(), failed=not result.ok)


def _options(workflow: Workflow) -> dict[str, Any]:
    def free(name: str) -> str:
        return free(f"_{name}") if name in workflow.inputs else name

    dry = "Do every step and check up to the commit, and write nothing."
    if workflow.pixels:
        dry = "Do every step and check up to the commit, and do not press it. An autosave cannot be held back."
    if addresses.is_screen(workflow.url):
        dry += " A person must then clear the screen before any further call."
    if not workflow.commits:
        dry = "This task never writes, so a dry run is like any other."
    again = (
        "Only if the person wants the same values written once more: 2 for the second write, 3 for the third. "
        "To send a call again after an error, keep its number."
    )
    options = {"dry_run": (bool, Field(False, alias=free("dry_run"), description=dry))}
    repeat = {"repeat": (int, Field(1, ge=1, le=1_000_000, alias=free("repeat"), description=again))}
    return {**options, **(repeat if workflow.commits and not workflow.creates else {})}


def _description(workflow: Workflow) -> str:
    first = ["First it reads " + _steps_in(workflow.read_from)] if workflow.read_from else []
    if not workflow.commits:
        closing = ["It writes nothing, and reads afresh on each call."]
    elif workflow.creates:
        closing = [_about_proof(workflow), f"It creates one record for each {listed(workflow.creates)}, and never two."]
    else:
        closing = [_about_proof(workflow), "The same values are written only once, so a call is safe to send again."]
    gives = [f"Its `outputs` are {listed(workflow.outputs)}."] if workflow.outputs else []
    return "\n".join([*first, f"It does these steps {_steps_in(workflow)}", *closing, *gives])


def _steps_in(workflow: Workflow) -> str:
    place = "on a screen" if addresses.is_screen(workflow.url) else f"in the app at {addresses.host(workflow.url)}"
    steps = (
        f"{number}. {step.describe({})}{' (this writes)' if step.commit else ''}"
        for number, step in enumerate(workflow.steps, 1)
    )
    return "\n".join([f"{place}, where $ marks a value:", *steps])


def _about_proof(workflow: Workflow) -> str:
    if not workflow.proof:
        return "Nothing proves the write, so the best outcome is `unverified`."
    checks = f"The write is checked against {_PROOFS[workflow.proof]}"
    if unproven := constants.unproven(workflow):
        return f"{checks}, except for {listed(unproven)}, so the best outcome is `unverified`."
    return f"{checks}, and only then is it `verified`."


def _annotations(workflow: Workflow) -> ToolAnnotations:
    """Only the gate can say that a task just reads, and only a whole contract that it just adds."""
    if not workflow.commits and not workflow.pixels and not (workflow.read_from and workflow.read_from.pixels):
        return ToolAnnotations(read_only_hint=True, open_world_hint=True)
    changes = workflow.contract.changes if workflow.source else ()
    only_adds = any(change.adds for change in changes) and not any(change.sets or change.removes for change in changes)
    return ToolAnnotations(
        read_only_hint=False,
        destructive_hint=not only_adds or bool(workflow.unchecked),
        idempotent_hint=bool(workflow.commits),
        open_world_hint=True,  # others write in the app too, and results quote it
    )


def _result_schema(workflow: Workflow) -> dict[str, Any]:
    return answer_schema(
        row={"type": "integer", "description": "Its number in the ledger."},
        inputs={"type": "object"},
        outcome=TEXT | {"enum": list(get_args(Outcome))},
        reason=TEXT | {"description": "The step, what was seen there, and any near misses. It quotes the app."},
        cause={"type": ["string", "null"], "description": "A stable code for the reason, such as record_missing."},
        proof={"enum": [*get_args(ProofKind), None], "description": "What was read to judge the write."},
        heals=list_of(step={"type": "integer"}, was=TEXT, now=TEXT),
        seconds={"type": "number"},
        outputs={"type": "object", "properties": {name: _output_schema(workflow, name) for name in workflow.outputs}},
        written=TEXT | {"enum": list(get_args(advice.Written))},
        advice=TEXT | {"description": "What to do next, in surefoot's own words."},
    )


def _output_schema(workflow: Workflow, name: str) -> Mapping[str, object]:
    steps = (*(workflow.read_from.steps if workflow.read_from else ()), *workflow.steps)
    match next((step for step in steps if isinstance(step, ReadTable | Download) and step.output == name), None):
        case ReadTable(columns=columns):
            return list_of(**dict.fromkeys(columns, TEXT)) if columns[1:] else TEXTS
        case Download():
            return TEXT | {"description": "The path of the file that was saved."}
    return TEXT
