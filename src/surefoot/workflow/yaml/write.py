"""From a Workflow to the text of `workflow.yaml`."""

import io
import itertools
from collections.abc import Iterable, Iterator, Mapping

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from surefoot.text import template
from surefoot.text.values import Value
from surefoot.workflow import addresses
from surefoot.workflow.contract import Change
from surefoot.workflow.looks import SCREEN, Look, Shows
from surefoot.workflow.model import USUAL_WIDTH, Interruption, Workflow
from surefoot.workflow.parts import Read, Target, Write
from surefoot.workflow.steps import Click, Step
from surefoot.workflow.yaml import read, source_keys


def dump(workflow: Workflow) -> str:
    return as_text(_document(workflow))


def _document(workflow: Workflow) -> dict[str, object]:
    document = {
        "format": workflow.format,
        "url": workflow.url,
        "pixels": workflow.pixels and not addresses.is_screen(workflow.url),
        "accept_lookalikes": workflow.accept_lookalikes,
        "window_width": workflow.window_width if workflow.window_width != USUAL_WIDTH else 0,
        "start": workflow.start,
        "inputs": inline_list(workflow.inputs),
        "optional": inline_list(workflow.may_be_empty),
        "key": inline_list(workflow.creates),
        "outputs": inline_list(workflow.outputs),
        "read_from": _other_app(workflow.read_from) if workflow.read_from else None,
        "dates": workflow.dates,
        "column_dates": _inline(workflow.column_dates),
        "decimal_mark": "comma" if workflow.decimal_mark == "," else "",
        "reads": list(map(_read, workflow.reads)),
        "polls": inline_list(workflow.polls),
        "http_user": workflow.http_user,
        "setup": [step_keys(step) for step in workflow.setup],
        "signed_in": _text(workflow.signed_in),
        "steps": list(_task(workflow)),
        "back": [step_keys(step) for step in workflow.back],
        "interruptions": list(map(interruption_keys, workflow.interruptions)),
        **(source_keys.write(workflow.source, _inline) if workflow.source else {}),
        "lookup": {name: {lookup.table: _inline(lookup.where)} for name, lookup in workflow.contract.lookups.items()},
        "changes": {change.table: _change(change) for change in workflow.contract.changes},
        "proof": list(map(_look, workflow.looks)),
        "id": workflow.id,
        "demonstrated": _text(workflow.demonstrated),
        "also_demonstrated": list(map(_inline, workflow.also_demonstrated)),
    }
    return _given(document)


def _other_app(workflow: Workflow) -> dict[str, object]:
    return {key: value for key, value in _document(workflow).items() if key in read.OF_AN_APP}


def _task(workflow: Workflow) -> Iterator[dict[str, object]]:
    for each, steps in itertools.groupby(workflow.steps, key=lambda step: step.each):
        items = [step_keys(step, gated=not workflow.pixels) for step in steps]
        if each:
            yield {"each": inline_list(workflow.lists), "steps": items}
        else:
            yield from items


def as_text(document: Mapping[str, object]) -> str:
    yaml = YAML()
    yaml.width = 100_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    text = io.StringIO()
    yaml.dump(document, text)
    return text.getvalue()


def interruption_keys(interruption: Interruption) -> dict[str, object]:
    steps = [step_keys(step) for step in interruption.steps]
    again = _given({"press_again": interruption.press_again})
    return {"when": _text(interruption.when), **(steps[0] if len(steps) == 1 else {"steps": steps}), **again}


def _text(value: object) -> object:
    """A map stays on one line. Text is quoted if it has line breaks, or a `:` or `?` that the library leaves bare."""
    if isinstance(value, Mapping):
        return _inline(value)
    if isinstance(value, tuple):
        return inline_list(value)
    if isinstance(value, str) and (not value.isprintable() or value.startswith((":", "?"))):
        return DoubleQuotedScalarString(value)
    return value


def _inline(pairs: Mapping[str, object]) -> CommentedMap:
    inline = CommentedMap({_text(key): _text(value) for key, value in pairs.items()})
    inline.fa.set_flow_style()
    return inline


def inline_list(items: Iterable[str]) -> CommentedSeq:
    inline = CommentedSeq(map(_text, items))
    inline.fa.set_flow_style()
    return inline


def expected(value: Value) -> object:
    return _inline({value.form: value.text}) if value.form else _text(value.text)


def _change(change: Change) -> dict[str, object]:
    keys: dict[str, object] = {"where": _inline(change.where)}
    for verb, wanted in ("adds", change.adds), ("sets", change.sets), ("removes", change.removes):
        rows = [_inline({column: expected(value) for column, value in row.items()}) for row in wanted]
        if rows:
            keys[verb] = rows[0] if len(rows) == 1 else rows
    more = {"states": _inline(change.states), "ignore": inline_list(change.ignore), "outputs": _inline(change.outputs)}
    return keys | _given(more)


def step_keys(step: Step, *, gated: bool = True) -> dict[str, object]:
    body = _text(step.body())
    keys: dict[str, object] = {step.verb: body}
    if step.commit:
        keys = {"commit": body if isinstance(step, Click) else _inline(keys)}
    options = _target_keys(step.target) if step.target else {}
    options |= {name: getattr(step, name) for name in step.options}
    keys |= _given(options | {"if": _condition(step.when), "between_lines": step.between})
    if step.question:
        keys["confirm"] = _text(step.question.text)
        if step.question.answer is not None:
            keys["answer"] = _text(step.question.answer)
    if step.commit and gated:
        writes = [_write(write) for write in step.writes]
        keys |= writes[0] if len(writes) == 1 else {"request": writes or "none"}
        keys |= _given({"then_reads": list(map(_read, step.commit.then_reads))})
    return keys


def _condition(when: Mapping[str, str]) -> object:
    return _text(next(iter(when))) if list(when.values()) == [template.ANY_TEXT] else _inline(when)


def _target_keys(target: Target) -> dict[str, object]:
    return {
        "row": _inline(target.row),
        "in": _text(target.within),
        "which": target.which,
        "also": inline_list(target.also),
        "remember": _inline(target.remember),
        "unique": target.unique,
        "next_page": _text(target.next_page),
        "if_shown": target.if_shown,
    }


def _write(write: Write) -> dict[str, object]:
    keys = _given({"request": write.route, "by_form": write.by_form, "marked": _inline(write.marked)})
    if write.carries is not None:
        keys["carries"] = _inline({field: expected(value) for field, value in write.carries.items()})
    reply = {"reply": write.reply, "reply_type": write.reply_type, "reply_says": _inline(write.reply_says)}
    return keys | _given({"among_others": inline_list(write.among_others), **reply, "leaves_form": write.leaves_form})


def _look(look: Look) -> dict[str, object]:
    request = {"request": look.route, "marked": _inline(look.marked), "by_script": look.by_script}
    return _given({**({"screen": True} if look.route == SCREEN else request), "shows": list(map(_shows, look.shows))})


def _shows(shows: Shows) -> dict[str, object]:
    keys = {"adds" if shows.adds else "sets": expected(shows.value), "at": _text(shows.place)}
    more = {"beside": inline_list(shows.beside), "newest": shows.newest, "instead_of": inline_list(shows.instead_of)}
    if options := shows.options:
        more["options"] = _inline({"request": options.route, "label": options.label, "code": options.code})
    return keys | _given(more | {"if_kept": shows.if_kept})


def _read(read: Read) -> object:
    return {"request": read.route, "marked": _inline(read.marked)} if read.marked else read.route


def _given(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value}
