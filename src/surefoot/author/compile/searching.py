"""A record that is looked for by a part of its key: by a first and a last name in two boxes, or by one letter."""

from collections.abc import Sequence

from surefoot.author.compile.subject import Subject
from surefoot.author.record.recording import Act
from surefoot.text import template
from surefoot.text.arrangements import INITIALS, WORDS, arranged
from surefoot.text.normal import normal

_FEWEST_LETTERS = 8
"""Of an index. An app may leave out the letters that no record has."""


def word_typed(act: Act, subject: Subject) -> str:
    """The template for the word of a key that a search's text begins, if it is only that word."""
    text = normal(act.value or "") if act.verb == "fill" else ""
    keys = (key for key in subject.names if template.names(key.stand_in) and len(key.value.split()) > 1)
    parts = ((key, part) for key in keys for part in WORDS)
    begun = (pair for pair in parts if text and normal(arranged(pair[0].value, pair[1])[0]).startswith(text))
    return next((template.hole(key.about, part) for key, part in begun), "")


def word_among_others(act: Act, acts: Sequence[Act], subject: Subject) -> str:
    """As `word_typed`, if another box of the search was given another word."""
    searches = acts[: max(subject.index, 0)]
    own = word_typed(act, subject) if act in searches else ""
    others = (each for each in searches if each.element and act.element and each.element.ref != act.element.ref)
    return own if {word_typed(other, subject) for other in others} - {own, ""} else ""


def letter_clicked(act: Act, subject: Subject) -> str:
    """The template for the letter of an index under which the record is listed."""
    control, opening = act.element, subject.act
    if not (control and opening and act.is_click and act.at < opening.at and _is_a_letter(control.name)):
        return ""
    if sum(each.role == control.role and _is_a_letter(each.name) for each in act.screen.elements) < _FEWEST_LETTERS:
        return ""
    parts = ((key, part) for key in subject.names if template.names(key.stand_in) for part in INITIALS)
    fitting = (pair for pair in parts if normal(arranged(pair[0].value, pair[1])[0]) == normal(control.name))
    return next((template.hole(key.about, part) for key, part in fitting), "")


def _is_a_letter(name: str) -> bool:
    return len(name) == 1 and name.isalpha()
