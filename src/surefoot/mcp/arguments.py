"""A tool's arguments. One model gives their schema and checks them, so that the two cannot differ."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from surefoot.errors import SurefootError
from surefoot.mcp.folders import UPLOADS, Served
from surefoot.text import template
from surefoot.text.quoting import listed, quoted
from surefoot.workflow import rows
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Tick
from surefoot.workflow.tasks import MAX_LINES

LONGEST_VALUE = 32_767  # as much as a cell of a workbook holds
_MOST_PROBLEMS = 5


class Arguments(BaseModel):
    """A number is not taken for a text, since 1.50 and 007 would lose digits on their way."""

    model_config = ConfigDict(strict=True, extra="forbid")


A = TypeVar("A", bound=Arguments)


def _typable(text: str) -> str:
    if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", text):
        raise ValueError("it holds a control character")
    return text


Text = Annotated[str, Field(max_length=LONGEST_VALUE), AfterValidator(_typable)]


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=_WithoutTitles)
    return {key: value for key, value in schema.items() if key not in ("title", "description")}


def checked(model: type[A], given: Mapping[str, object]) -> A:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems = [
            f"{quoted('.'.join(map(str, each['loc'])))}: {each['msg'].removeprefix('Value error, ')}."
            for each in error.errors()[:_MOST_PROBLEMS]
        ]
        names = listed(field.alias or name for name, field in model.model_fields.items())
        raise SurefootError("\n".join([*problems, f"The arguments are: {names or 'none'}."])) from None


def inputs_model(workflow: Workflow) -> type[Arguments]:
    """An input may have any name, so each is a field's alias. One that has a value for each line is a list."""
    fields: dict[str, Any] = {}
    for index, name in enumerate(workflow.inputs):
        field = partial(Field, alias=name, description=_about(workflow, name))
        if name not in workflow.lists:
            fields[f"input_{index}"] = Text, field("" if _is_optional(workflow, name) else ...)
        elif _is_optional(workflow, name):
            fields[f"input_{index}"] = list[Text], field([], max_length=MAX_LINES)
        else:
            fields[f"input_{index}"] = list[Text], field(min_length=1, max_length=MAX_LINES)
    return create_model("Inputs", __base__=Arguments, **fields)


def _is_optional(workflow: Workflow, name: str) -> bool:
    """That includes an input which only some of the branches take."""
    uses = [step for step in workflow.steps if name in template.names_in(replace(step, commit=None).templates())]
    return name in {*workflow.may_be_empty, *workflow.optional} or bool(uses and all(step.when for step in uses))


def _about(workflow: Workflow, name: str) -> str:
    ticks = template.names_in(step.value for step in workflow.steps if isinstance(step, Tick))
    steps = (*(workflow.read_from.steps if workflow.read_from else ()), *workflow.steps)
    uses = [step for step in steps if name in (*template.names_in(step.templates()), *step.when)]
    keys = {*workflow.keys, *(workflow.read_from.keys if workflow.read_from else ())}
    facts = {
        "A value for each line. All lists have the same length.": name in workflow.lists,
        f"Step: {uses[0].describe({}) if uses else 'open the app'}.": True,
        "It identifies the new record.": name in workflow.creates,
        "It names a record, and must be exactly as the app shows it.": name in keys - set(workflow.creates),
        "A date, as in 2026-12-31.": name in workflow.date_inputs,
        'Give "yes" or "no".': name in ticks,
        f"The name of a file in the workflow's folder `{UPLOADS}`.": name in workflow.files,
        "Left out or empty, it leaves its field as it is.": _is_optional(workflow, name),
    }
    return " ".join(fact for fact, holds in facts.items() if holds)


def row_of(task: Served, arguments: Arguments) -> dict[str, str]:
    given, workflow = arguments.model_dump(by_alias=True), task.workflow
    empty_lines = [""] * max([1, *(len(given[name]) for name in workflow.lists)])
    row = rows.flat({name: given[name] or (empty_lines if name in workflow.lists else "") for name in workflow.inputs})
    return row | {name: _upload(task.settings.files, path) for name, path in workflow.uploads(row).items()}


def _upload(folder: Path, name: str) -> str:
    """The file's one spelling. Any other file of this machine may be a secret, so links must stay inside too."""
    try:
        path = (folder / name).resolve()
        if path.is_file():
            return path.relative_to(folder.resolve()).as_posix()
    except (OSError, RuntimeError, ValueError):
        pass
    raise SurefootError(f"There is no file {quoted(name)} in {folder}. Only files in that folder can be uploaded.")
