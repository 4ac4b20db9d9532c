"""Adds a lesson to `workflow.yaml`, and keeps the comments and the order that a person gave it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from surefoot.text.values import Value
from surefoot.workflow.model import Interruption
from surefoot.workflow.steps import Step
from surefoot.workflow.yaml import edit, write


@dataclass(frozen=True)
class Lesson:
    """What a person showed at a halt. It can only add to a workflow, never remove or change a step."""

    at: Step  # the step that halted
    name: str = ""  # another name for that step's control
    steps: tuple[Step, ...] = ()  # to go before it
    interruption: Interruption | None = None
    inputs: tuple[str, ...] = ()
    columns: Mapping[tuple[str, str], Value] = field(default_factory=dict)  # to expect, by table and column


def amended(text: str, lesson: Lesson) -> str:
    document = edit.document_of(text)
    steps, index = edit.list_with(document["steps"], lesson.at)
    if lesson.name:
        steps[index].setdefault("also", write.inline_list(())).append(lesson.name)
    for step in reversed(lesson.steps):
        steps.insert(index, write.step_keys(step))
    if lesson.interruption:
        _list_after(document, "steps", "interruptions").append(write.interruption_keys(lesson.interruption))
    if lesson.inputs:
        _list_after(document, "url", "inputs").extend(lesson.inputs)
    for (table, column), value in lesson.columns.items():
        change = document["changes"][table]
        row = change["adds" if "adds" in change else "sets"]
        (row[0] if isinstance(row, list) else row)[column] = write.expected(value)
    return write.as_text(document)


def _list_after(document: Any, before: str, key: str) -> list[object]:
    if key not in document:
        document.insert(list(document).index(before) + 1, key, [])
    found: list[object] = document[key]
    return found
