"""Changes the text of `workflow.yaml`, and keeps the comments and the order that a person gave it."""

import difflib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import ScalarString

from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.workflow.rows import input_of
from surefoot.workflow.steps import Step
from surefoot.workflow.yaml import write

_NAMES = ("inputs", "optional", "key", "outputs", "column_dates", "demonstrated", "also_demonstrated")
"""The top keys under which a name stands by itself. Elsewhere it stands in a template."""


def document_of(text: str) -> Any:
    reader = YAML()
    reader.preserve_quotes = True
    return reader.load(text)


def with_texts(node: Any, change: Callable[[str], str], *, keys: bool = True, values: bool = True) -> Any:
    """The same node, in which each text is changed where it stands."""
    if isinstance(node, CommentedMap):
        for position, old in enumerate(list(node)):
            value = with_texts(node[old], change, keys=keys) if values else node[old]
            new = with_texts(old, change) if keys else old
            if new == old:
                node[old] = value
                continue
            comment = node.ca.items.pop(old, None)
            del node[old]
            node.insert(position, new, value)
            if comment:
                node.ca.items[new] = comment
    elif isinstance(node, CommentedSeq):
        for position, item in enumerate(node):
            node[position] = with_texts(item, change, keys=keys)
    elif isinstance(node, str) and (changed := change(node)) != node:
        return type(node)(changed) if isinstance(node, ScalarString) else changed
    return node


def renamed(text: str, old: str, new: str) -> str:
    def name(found: str) -> str:
        return new + found.removeprefix(old) if input_of(found) == old else found

    document = document_of(text)
    for key in list(document):
        document[key] = with_texts(document[key], name if key in _NAMES else lambda text: template.renamed(text, name))
    for steps in document["steps"], document.get("read_from", {}).get("steps", ()):
        for item in _items(steps):
            for key in item.keys() & {"each"}:
                item[key] = with_texts(item[key], name)
            for key in item.keys() & {"if", "read_table", "download"}:
                item[key] = with_texts(item[key], name, values=isinstance(item[key], str))
    for change in document.get("changes", {}).values():
        with_texts(change.get("outputs"), name, keys=False)
    return write.as_text(document)


def with_top(text: str, key: str, value: object, after: str) -> str:
    """With this value for a top key, or without the key if the value is empty."""
    document = document_of(text)
    if not value:
        document.pop(key, None)
    elif key in document:
        document[key] = value
    else:
        document.insert(list(document).index(after) + 1, key, value)
    return write.as_text(document)


def list_with(steps: Any, step: Step) -> tuple[Any, int]:
    """The list that has this step, which is that of `each` for a line's, and its place there."""
    lists = [*(item["steps"] for item in steps if "each" in item), steps]
    return next((items, at) for items in lists for at, item in enumerate(items) if item.lc.line + 1 == step.line)


def _items(steps: Any) -> Iterator[Any]:
    for item in steps:
        yield item
        yield from item.get("steps", ())


def without_step(text: str, step: Step) -> str:
    """Whole lines are taken out, since the library ties a comment to the step above it and would drop that too."""
    document = document_of(text)
    items, place = list_with(document["steps"], step)
    if step.target and isinstance(controls := items[place].get(step.verb), CommentedMap) and len(controls) > 1:
        del controls[step.target.name]
        return write.as_text(document)
    lines = text.splitlines(keepends=True)
    kept, rest = lines[: step.line - 1], lines[step.line :]
    depth = _depth(lines[step.line - 1])
    while rest and ((is_remark := rest[0].strip()[:1] in ("", "#")) or _depth(rest[0]) > depth):
        kept += [rest[0]] * is_remark
        del rest[0]
    return "".join([*kept, *rest])


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def merged(text: str, before: str, after: str) -> str:
    """The text, changed as `before` was to become `after`. Whatever else a person has changed in it stays."""
    return write.as_text(_merged(document_of(text), document_of(before), document_of(after)))


def _merged(ours: Any, before: Any, after: Any) -> Any:
    if _plain(before) == _plain(after) or _plain(ours) == _plain(after):
        return ours
    if all(isinstance(node, CommentedMap) for node in (ours, before, after)):
        return _merged_map(ours, before, after)
    if all(isinstance(node, CommentedSeq) for node in (ours, before, after)):
        return _merged_list(ours, before, after)
    if _plain(ours) != _plain(before):
        raise SurefootError(f"{_plain(ours)} was changed by hand in workflow.yaml, so make this change there too.")
    return after


def _merged_map(ours: CommentedMap, before: CommentedMap, after: CommentedMap) -> CommentedMap:
    for key in [key for key in before if key not in after and key in ours]:
        del ours[key]
    position = 0
    for key, value in after.items():
        if key in ours:
            ours[key] = _merged(ours[key], before.get(key, type(value)()), value)
        elif key not in before:
            ours.insert(position, key, value)
        position = list(ours).index(key) + 1 if key in ours else position
    return ours


def _merged_list(ours: CommentedSeq, before: CommentedSeq, after: CommentedSeq) -> CommentedSeq:
    in_ours, in_before = _paired(before, ours), _paired(after, before)
    gone = [in_ours[index] for index in in_ours if index not in in_before.values()]
    added, position = [], 0
    for index, item in enumerate(after):
        if index not in in_before:
            added.append((position, item))
        elif (place := in_ours.get(in_before[index])) is not None:
            ours[place], position = _merged(ours[place], before[in_before[index]], item), place + 1
    for place in range(len(ours), -1, -1):
        if place in gone:
            del ours[place]
        for item in (item for at, item in reversed(added) if at == place):
            ours.insert(place, item)
    return ours


def _paired(one: Sequence[Any], other: Sequence[Any]) -> dict[int, int]:
    """For each item that the other list has too, perhaps changed: its place there."""
    pairs: dict[int, int] = {}
    matcher = difflib.SequenceMatcher(None, list(map(_plain, one)), list(map(_plain, other)), autojunk=False)
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        kinds, other_kinds = (list(map(_kind, items)) for items in (one[start:end], other[other_start:other_end]))
        for here, there, size in difflib.SequenceMatcher(None, kinds, other_kinds).get_matching_blocks():
            pairs |= {start + here + step: other_start + there + step for step in range(size)}
    return pairs


def _kind(item: Any) -> str:
    """A step is known by its verb."""
    return str(next(iter(item), "") if isinstance(item, CommentedMap) else item)


def _plain(node: Any) -> str:
    return json.dumps(node, default=str, ensure_ascii=False)
