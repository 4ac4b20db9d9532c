"""Text with holes: `$name` or `${any name}` for a value, `$*` and `$#` for wildcards, `$$` for a dollar sign.

`${name|last, first}` is a value in one of the `arrangements`. Binding escapes what it puts in, so a user's value can
never turn into a hole.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal
from urllib.parse import quote, unquote

from surefoot.text.arrangements import ARRANGEMENTS, PARTS, arranged
from surefoot.text.pieces import PIECES

ANY_TEXT = "$*"
ANY_NUMBER = "$#"
EXISTING = "existing"
"""In a `fill`, the name of what the box held before."""

_AFTER_A_BAR = frozenset((*ARRANGEMENTS, *PARTS, *PIECES))
_NAME = r"[^\W\d]\w*"
_HOLE = re.compile(
    rf"\$(?:(?P<dollar>\$)|(?P<wild>[*#])|(?P<bare>{_NAME})|\{{(?:(?P<either>\|[^{{}}]+)|(?P<braced>[^{{}}]+))\}})"
)


def _tokens(template: str) -> Iterator[tuple[Literal["text", "name", "wild", "either"], str]]:
    """A name keeps its arrangement here. `either` is a bound value that can be arranged in several ways."""
    text, end = "", 0
    for hole in _HOLE.finditer(template):
        text += template[end : hole.start()] + (hole["dollar"] or "")
        end = hole.end()
        if hole["dollar"]:
            continue
        if text:
            yield "text", text
        text = ""
        if hole["wild"] or hole["either"]:
            yield "wild" if hole["wild"] else "either", hole[0]
        else:
            yield "name", hole["bare"] or hole["braced"]
    if text := text + template[end:]:
        yield "text", text


def _name_and_arrangement(inside: str) -> tuple[str, str]:
    name, _, arrangement = inside.rpartition("|")
    return (name, arrangement) if name and arrangement in _AFTER_A_BAR else (inside, "")


def _choices(either: str) -> list[str]:
    return [unquote(choice) for choice in either[3:-1].split("|")]


def parts(template: str) -> Iterator[tuple[Literal["text", "name", "wild"], str]]:
    """Of a value that can be arranged in several ways, this gives the likeliest. `variants` gives them all."""
    for kind, part in _tokens(template):
        if kind == "either":
            yield "text", _choices(part)[0]
        else:
            yield kind, _name_and_arrangement(part)[0] if kind == "name" else part


def variants(template: str) -> list[str]:
    """The templates that a bound one stands for: one for each way of arranging its values."""
    if "${|" not in template:
        return [template]
    options = (
        map(escape, _choices(part)) if kind == "either" else [_written(kind, part, {})]
        for kind, part in _tokens(template)
    )
    return ["".join(chosen) for chosen in itertools.product(*options)]


def is_arranged(template: str) -> bool:
    """Whether some name in it stands for a value in another arrangement."""
    return any(kind == "name" and _name_and_arrangement(part)[1] for kind, part in _tokens(template))


def names(template: str) -> list[str]:
    return [part for kind, part in parts(template) if kind == "name"]


def names_in(templates: Iterable[str]) -> set[str]:
    return {name for template in templates for name in names(template)}


def pieces_in(templates: Iterable[str]) -> set[tuple[str, str]]:
    """Each name, with the piece of its value that is meant. That is empty for all of it."""
    holes = (_name_and_arrangement(part) for text in templates for kind, part in _tokens(text) if kind == "name")
    return {(name, arrangement if arrangement in PIECES else "") for name, arrangement in holes}


def escape(text: str) -> str:
    return text.replace("$", "$$")


def hole(name: str, arrangement: str = "") -> str:
    if arrangement:
        return f"${{{name}|{arrangement}}}"
    return f"${name}" if re.fullmatch(_NAME, name) else f"${{{name}}}"


def bind(template: str, values: Mapping[str, str]) -> str:
    """The same template with these values in place of their holes."""
    return "".join(_written(kind, part, values) for kind, part in _tokens(template))


def _written(kind: str, part: str, values: Mapping[str, str]) -> str:
    if kind != "name":
        return escape(part) if kind == "text" else part
    name, arrangement = _name_and_arrangement(part)
    if name not in values:
        return f"${{{part}}}"
    ways = arranged(values[name], arrangement) if arrangement else [values[name]]
    return escape(ways[0]) if len(ways) == 1 else f"${{|{'|'.join(map(quote, ways))}}}"


def renamed(template: str, rename: Callable[[str], str]) -> str:
    def written(hole_: re.Match[str]) -> str:
        name, arrangement = _name_and_arrangement(hole_["bare"] or hole_["braced"] or "")
        if not name or rename(name) == name:
            return hole_[0]
        new = hole(rename(name), arrangement)
        return bind(new, {}) if re.match(r"\w", template[hole_.end() :]) else new  # that puts braces around a name

    return _HOLE.sub(written, template)


def plain(template: str) -> str:
    """A bound template as text to type or to show."""
    texts = (
        hole(part) if kind == "name" else _choices(part)[0] if kind == "either" else part
        for kind, part in _tokens(template)
    )
    return "".join(texts)


def widened(template: str) -> str:
    """The same template with a wildcard for each name."""
    return "".join({"name": ANY_TEXT, "wild": part, "text": escape(part)}[kind] for kind, part in parts(template))


def has_wildcard(template: str) -> bool:
    return any(kind == "wild" for kind, _ in parts(template))


def known_text(template: str) -> str:
    """The part of a bound template that anything fitting it must contain."""
    return " ".join(part for kind, part in parts(template) if kind == "text")
