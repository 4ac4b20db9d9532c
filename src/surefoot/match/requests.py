"""Whether a request is on a route, has a mark, or carries a value."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from surefoot.match.records import ALTERNATIVES
from surefoot.screen import Request
from surefoot.text import template
from surefoot.text.normal import fits, words
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import LONG_ID
from surefoot.workflow.looks import Look

ANY_FIELD = "*"
NAME_OF = "name of "
"""Before a field in `carries`: the value is the number in the field's name, as in `selected[7]`."""
ONLY_FIELDS = "only fields"
"""In `marked`: the request has no field but these, which are joined by `ALTERNATIVES`."""
SAFE_METHODS = ("GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT", "SEARCH", "QUERY")
"""Those that the HTTP method registry lists as safe, and that a page can send."""

_INDEX = re.compile(r"(?<![^\W_])\d+(?![^\W_])|(?<=[a-z])\d+(?=[$:])")


@dataclass(frozen=True)
class Carried:
    """A value that a write must carry."""

    field: str
    meant: str
    agrees: Callable[[str], bool]
    alone: bool = False  # it names the record, so a field of this name may name no other
    may_be_absent: bool = False  # the record has it already, and an app may send only what has changed
    names_record: bool = False


def on_route(route: str, values: Mapping[str, str], request: Request) -> bool:
    """Segment by segment, so that neither a wildcard nor a value can reach across a slash."""
    wanted, sent = route.rstrip("/").split("/"), request.route.rstrip("/").split("/")
    return len(wanted) == len(sent) and all(
        fits(template.bind(pattern, values), segment) for pattern, segment in zip(wanted, sent, strict=True)
    )


def on_path(route: str, values: Mapping[str, str], request: Request) -> bool:
    """As `on_route`, but a route that names no operation stands for any."""
    return on_route(route, values, request) or on_route(route, values, replace(request, operation=""))


def called(request: Request) -> list[str]:
    """The words of what a request calls: of its operation, or else of the last named part of its path."""
    named = [part for part in request.path.split("/") if words(part) and not any(map(str.isdigit, part))]
    operation = "" if request.operation == "call" else request.operation  # JSON-RPC with the method in the path
    name = operation.rpartition(".")[2] or "".join(named[-1:])
    return words(name.replace("on_change", "onchange").partition(" ")[0])  # GraphQL: `query` or `mutation`


@lru_cache(2**16)  # an app may save its whole state, with thousands of fields
def field_pattern(name: str) -> str:
    """`note_set-0-text` is `note_set-1-text` on a record that has a note already. `address2` stays."""
    return _INDEX.sub("*", LONG_ID.sub("*", name))


def values_of(request: Request, field: str) -> list[str]:
    if field.startswith(NAME_OF):
        names = (name for name, _ in request.fields if field_pattern(name) == field.removeprefix(NAME_OF))
        return [(LONG_ID.findall(name) or _INDEX.findall(name))[-1] for name in names]
    numbered = re.compile(r"\d+".join(map(re.escape, field.split("*"))))
    return [
        value
        for name, value in request.fields
        if field in (ANY_FIELD, name, field_pattern(name)) or numbered.fullmatch(name)
    ]


def has_marks(request: Request, marked: Mapping[str, str]) -> bool:
    """Whether each field is there, and has this value wherever it stands. A batch may hold other calls too."""
    allowed = template.plain(marked.get(ONLY_FIELDS, "")).split(ALTERNATIVES)
    if ONLY_FIELDS in marked and any(field_pattern(name) not in allowed for name, _ in request.fields):
        return False
    found = {field: values_of(request, field) for field in marked if field != ONLY_FIELDS}
    return all(values and all(is_mark(marked[field], value) for value in values) for field, values in found.items())


def is_mark(mark: str, value: str) -> bool:
    """A wildcard by itself says only that the field is there. It may be empty."""
    return mark == template.ANY_TEXT or fits(mark, value)


def is_look(look: Look, request: Request) -> bool:
    """`look` is bound, or has a wildcard for each name."""
    return on_route(look.route, {}, request) and has_marks(request, look.marked)


def objection(request: Request, carried: Carried) -> str | None:
    """Why the request does not carry this value, if it does not."""
    key, meant = carried.field, quoted(carried.meant)
    by_field = [values_of(request, field) for field in key.split(ALTERNATIVES)]
    if carried.may_be_absent and not any(by_field):
        return None
    holding = [values for values in by_field if any(map(carried.agrees, values))]
    if not holding and key == ANY_FIELD:
        return f"it does not carry {meant}"
    if not holding:
        sent = [value for values in by_field for value in values]
        return f"its {key} is {quoted(sent[-1])}, not {meant}" if sent else f"it has no {key}"
    others = [value for values in holding for value in values if value and not carried.agrees(value)]
    return f"its {key} has {listed(others[:3])} beside {meant}" if carried.alone and others else None
