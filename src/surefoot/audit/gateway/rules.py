"""The means to describe a request whose cost is known.

A rule takes one value of the request. It returns how many input tokens that value may bring in beyond its own bytes,
or raises Unmeterable. Whatever no rule names is refused.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

from surefoot.text.quoting import quoted

IMAGE_TOKENS = 50_000
BUILT_IN_TOOL_TOKENS = 10_000
"""For a tool that the provider describes to the model. The largest, a browser toolset, takes about 7,500."""

Earlier = Mapping[str, int]
"""The tokens of each response and each piece of reasoning that passed the gateway in this run, by its id."""
Rule = Callable[[Any, str, Earlier], int]
"""Its second argument is the value's place in the request."""


class Unmeterable(Exception):
    """No bound can be put on this call's cost. The message says why."""


def size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 10**12


def objects(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _unknown(what: str) -> Unmeterable:
    return Unmeterable(f"it uses {quoted(what.lstrip('.'))}, whose cost the gateway does not know")


def text(_value: object, _place: str, _earlier: Earlier) -> int:
    return 0


def image(value: object, _place: str, _earlier: Earlier) -> int:
    return IMAGE_TOKENS - size(value)


def built_in_tool(_value: object, _place: str, _earlier: Earlier) -> int:
    return BUILT_IN_TOOL_TOKENS


def refused(_value: object, place: str, _earlier: Earlier) -> int:
    raise _unknown(place)


def stored(identifier: object, place: str, earlier: Earlier) -> int:
    """The id of something that the provider has kept, and puts into the prompt."""
    if str(identifier) not in earlier:
        raise Unmeterable(f"its {place.lstrip('.')} names something that did not pass the gateway in this run")
    return earlier[str(identifier)]


def one_of(*allowed: object) -> Rule:
    def rule(value: object, place: str, _earlier: Earlier) -> int:
        for item in value if isinstance(value, list) else [value]:
            if item not in allowed:
                raise _unknown(f"{place}: {item}")
        return 0

    return rule


def fields(plain: str = "", otherwise: Rule = refused, **rules: Rule) -> Rule:
    """For an object, or a list of them. The fields named in `plain` cost no more than their bytes."""
    known = dict.fromkeys(plain.split(), text) | rules

    def rule(value: object, place: str, earlier: Earlier) -> int:
        given = (pair for item in objects(value) for pair in item.items() if pair[1] not in (None, []))
        return sum(known.get(name, otherwise)(inner, f"{place}.{name}", earlier) for name, inner in given)

    return rule


def types(plain: str = "", **rules: Rule) -> Rule:
    """For objects that say what they are in `type`. A version at the end, as in `bash_20250124`, does not count."""
    known = dict.fromkeys(plain.split(), text) | rules

    def rule(value: object, place: str, earlier: Earlier) -> int:
        found = [(_type_of(item), item) for item in objects(value)]
        return sum(known.get(kind, refused)(item, f"{place}.{kind}", earlier) for kind, item in found)

    return rule


def _type_of(item: Mapping[str, object]) -> str:
    implied = "message" if "role" in item else "custom" if "name" in item else "item_reference"
    name, _, version = (whole := str(item.get("type") or implied)).rpartition("_")
    return name if version.isdigit() else whole
