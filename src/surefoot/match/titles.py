"""A record's page may show its name with a title before it, or with its state in brackets after it."""

import re
from collections.abc import Mapping, Sequence

from surefoot.match import records
from surefoot.screen import Element
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.words import any_of

_TITLES = re.compile(rf"(?<!\S)(?:{any_of('title_words')}\.? )+", re.IGNORECASE)
_STATE = re.compile(r" [(\[][^\W\d]{3,}( [^\W\d]+)?[)\]]$")


def as_shown(facts: list[Element], places: Mapping[str, str], names: Sequence[str]) -> dict[str, str]:
    """The bound places, each with the page's own text where that differs only so. `names` are the row's keys.

    A title or a bracket in a key is a part of it, and stays.
    """
    if any(_bare(name) != name for name in names):
        return dict(places)
    found = {}
    for place, pattern in places.items():
        there = [fact.value for fact in records.at(facts, place) if fact.role == "text"]
        is_same_name = len(there) == 1 and fits(_bare(pattern), _bare(there[0]))
        found[place] = template.escape(there[0]) if is_same_name and not fits(pattern, there[0]) else pattern
    return found


def _bare(text: str) -> str:
    return _STATE.sub("", _TITLES.sub("", text.removesuffix(f" ({template.ANY_TEXT})")))
