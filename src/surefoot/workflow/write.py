"""From a Workflow to the text of `workflow.yaml`."""

import io
from collections.abc import Mapping

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from surefoot.workflow.model import FORMAT, Step, Workflow, Write


def dump(workflow: Workflow) -> str:
    inputs = CommentedSeq(workflow.inputs)
    inputs.fa.set_flow_style()
    document = {
        "format": FORMAT,
        "url": workflow.url,
        "start": workflow.start,
        "inputs": inputs,
        "dates": workflow.dates,
        "reads": list(workflow.reads),
        "setup": [_step(step) for step in workflow.setup],
        "steps": [_step(step) for step in workflow.steps],
    }
    yaml = YAML()
    yaml.width = 100_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    text = io.StringIO()
    yaml.dump({key: value for key, value in document.items() if value}, text)
    return text.getvalue()


def _text(value: object) -> object:
    """Line breaks and the like are written as escapes, where a reader can see them."""
    return DoubleQuotedScalarString(value) if isinstance(value, str) and not value.isprintable() else value


def _inline(pairs: Mapping[str, object]) -> CommentedMap:
    inline = CommentedMap({_text(key): _text(value) for key, value in pairs.items()})
    inline.fa.set_flow_style()
    return inline


def _body(step: Step) -> object:
    if step.verb == "on_record":
        return _inline(step.places)
    if not step.target:
        return _text(step.value)
    if step.verb == "fill" or step.value:
        return _inline({step.target.name: _inline({"secret": step.secret}) if step.secret else step.value})
    return _inline({step.target.role: step.target.name}) if step.target.role else _text(step.target.name)


def _step(step: Step) -> dict[str, object]:
    body = _body(step)
    keys: dict[str, object] = {step.verb: body}
    if step.commit:
        keys = {"commit": body if step.verb == "click" else _inline(keys)}
    options: dict[str, object] = {}
    if step.target:
        options = {"row": _inline(step.target.row), "in": _text(step.target.within), "which": step.target.which}
    options |= {"remember": _inline(step.remember), "unique": step.unique, "cleared": step.cleared}
    keys |= {key: value for key, value in options.items() if value}
    if step.confirm is not None:
        keys["confirm"] = _text(step.confirm)
    if step.commit:
        writes = [_write(write) for write in step.writes]
        keys |= writes[0] if len(writes) == 1 else {"request": writes or "none"}
    return keys


def _write(write: Write) -> dict[str, object]:
    carries = None if write.carries is None else _inline(write.carries)
    keys = {"request": write.route or None, "carries": carries, "reply": write.reply}
    return {key: value for key, value in keys.items() if value is not None}
