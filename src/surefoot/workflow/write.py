"""From a Workflow to the text of `workflow.yaml`."""

import io
from collections.abc import Iterable, Mapping

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from surefoot.workflow import addresses
from surefoot.workflow.contract import Change, Source
from surefoot.workflow.model import FORMAT, Step, Workflow, Write
from surefoot.workflow.sources import masked


def dump(workflow: Workflow) -> str:
    document = {
        "format": FORMAT,
        "url": workflow.url,
        "pixels": workflow.pixels and not addresses.is_screen(workflow.url),
        "start": workflow.start,
        "inputs": _inline_list(workflow.inputs),
        "dates": workflow.dates,
        "reads": list(workflow.reads),
        "setup": [_step(step) for step in workflow.setup],
        "steps": [_step(step, gated=not workflow.pixels) for step in workflow.steps],
        "back": [_step(step) for step in workflow.back],
        **(_source(workflow.source) if workflow.source else {}),
        "lookup": {name: {own.table: _inline(own.where)} for name, own in workflow.contract.lookups.items()},
        "changes": {change.table: _change(change) for change in workflow.contract.changes},
        "id": workflow.id,
        "demonstrated": workflow.demonstrated,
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


def _inline_list(items: Iterable[str]) -> CommentedSeq:
    inline = CommentedSeq(items)
    inline.fa.set_flow_style()
    return inline


def _source(source: Source) -> dict[str, object]:
    search = {collection: _inline(fields) for collection, fields in source.search.items()}
    keys = {"header": source.header, "rows": source.rows, "next": source.next, "search": search}
    more = {key: value for key, value in keys.items() if value}
    return {source.kind: {"url": masked(source.url), **more} if more else masked(source.url)}


def _change(change: Change) -> dict[str, object]:
    keys: dict[str, object] = {"where": _inline(change.where)}
    for verb, wanted in ("adds", change.adds), ("sets", change.sets), ("removes", change.removes):
        rows = [
            _inline({column: _inline({own.form: own.text}) if own.form else own.text for column, own in row.items()})
            for row in wanted
        ]
        if rows:
            keys[verb] = rows[0] if len(rows) == 1 else rows
    return keys | ({"ignore": _inline_list(change.ignore)} if change.ignore else {})


def _body(step: Step) -> object:
    if step.verb == "on_record":
        return _inline(step.places)
    if not step.target:
        return _text(step.value)
    if step.verb == "fill" or step.value:
        return _inline({step.target.name: _inline({"secret": step.secret}) if step.secret else step.value})
    return _inline({step.target.role: step.target.name}) if step.target.role else _text(step.target.name)


def _step(step: Step, *, gated: bool = True) -> dict[str, object]:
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
    if step.commit and gated:
        writes = [_write(write) for write in step.writes]
        keys |= writes[0] if len(writes) == 1 else {"request": writes or "none"}
    return keys


def _write(write: Write) -> dict[str, object]:
    carries = None if write.carries is None else _inline(write.carries)
    keys = {"request": write.route or None, "carries": carries, "reply": write.reply}
    return {key: value for key, value in keys.items() if value is not None}
