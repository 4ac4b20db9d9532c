"""Changing some lines of a text and keeping the rest, as `$*\\nStatus: $status\\n$*` says."""

import difflib
import re
from collections.abc import Callable, Mapping

from surefoot.errors import Halt
from surefoot.text import template
from surefoot.text.normal import words
from surefoot.text.quoting import quoted


def lines_of(edit: str) -> list[str]:
    """The templates of the lines that it changes. Empty if it is no edit."""
    lines = edit.split("\n")
    changed, kept = lines[1::2], lines[::2]
    is_edit = len(kept) > len(changed) and set(kept) == {template.ANY_TEXT}
    return changed if is_edit and not any(map(template.has_wildcard, changed)) else []


def observed(old: str, new: str, bound: Callable[[str], str]) -> str:
    """The edit that made one text of the other, if each changed line has kept its label and taken a value."""
    before, after = old.split("\n"), new.split("\n")
    changed: list[str] = []
    for kind, *ends in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        were, are = before[ends[0] : ends[1]], after[ends[2] : ends[3]]
        if kind != "equal" and len(were) != len(are):
            return ""
        changed += (bound(now.strip()) for was, now in zip(were, are, strict=True) if was != now)
    is_labelled = all(
        template.names(line) and words(template.known_text(line)) and len(_fitting(line, before)) == 1
        for line in changed
    )
    edit = "".join(f"{template.ANY_TEXT}\n{line}\n" for line in changed) + template.ANY_TEXT
    return edit if changed and is_labelled else ""


def applied(edit: str, text: str, values: Mapping[str, str]) -> str:
    """Raises Halt unless each line is there once, and each value would stay within its place."""
    lines = text.split("\n")
    for line in lines_of(edit):
        if len(found := _fitting(line, lines)) != 1:
            raise Halt(f"It has {len(found)} lines like {quoted(template.plain(line))}, and not one.", "bad_value")
        quotes = set(template.known_text(line)) & set("\"'`")
        for value in (values[name] for name in template.names(line)):
            if marks := set(value) & {"\n", *quotes, *("\\" if quotes else "")}:
                raise Halt(f"{quoted(value)} has {min(marks)!r}, which would break its line.", "bad_value")
        old = lines[found[0]]
        lines[found[0]] = old.replace(old.strip(), template.plain(template.bind(line, values)), 1)
    return "\n".join(lines)


def _fitting(line: str, lines: list[str]) -> list[int]:
    pattern = "".join(re.escape(part) if kind == "text" else ".*" for kind, part in template.parts(line))
    return [number for number, each in enumerate(lines) if re.fullmatch(pattern, each.strip())]
