"""The message with which the app confirmed the demonstrated write. It is found by how it appeared, in any language."""

import re
from collections.abc import Sequence

from surefoot.author.compile import binding, identity
from surefoot.author.compile.binding import Known
from surefoot.author.compile.subject import Subject
from surefoot.author.record.recording import Act
from surefoot.screen import Element
from surefoot.text import template
from surefoot.text.dates import written_out
from surefoot.text.normal import fits, words
from surefoot.text.words import any_of, whole_word

_SUCCESS = whole_word("success_patterns")
_IN_PROGRESS = re.compile(rf"(…|\.\.\.)$|{any_of('progress_patterns')}", re.IGNORECASE)
_ANY_LETTER = re.compile(r"[^\W\d]")
_LABELLED_NUMBER = re.compile(r"[^:\d]+: \W?[\d.,]+( ?\W)?")
_LONGEST = 200


def confirmation(acts: Sequence[Act], subject: Subject) -> str:
    """The message that said it had worked, or nothing if there was none.

    It is a new text that is marked as a message, has a word for success, or is the only sentence that appeared.
    """
    cells = (cell for cell in subject.cells if cell.is_telling)  # a single word may be the message's own
    known = [value for value in (*subject.inputs, *subject.names, *cells) if not value.hidden and len(value.value) >= 3]
    # Where two inputs had one value, nothing says which of them a message quotes.
    tied = [given for given in subject.inputs if binding.twins(given, subject.inputs)]
    known = [Known(value.value, template.ANY_TEXT) if value in tied else value for value in known]
    new = _new_texts(acts)
    worded = {text.value for text in new if words(template.known_text(binding.exact(text.value, known)))}
    quotable = _quotable(acts[-1], subject, known)
    options = []
    for order, text in enumerate(new):
        said = _SUCCESS.search(template.known_text(binding.exact(text.value, known)))
        if not (said or text.notice or (worded == {text.value} and _is_like_a_message(text))):
            continue
        varying = [*written_out(text.value), *(quote for quote in quotable if quote in text.value)]
        masks = [Known(part, template.ANY_TEXT) for part in varying if not binding.whole(part, known)]
        pattern = binding.loose(text.value, [*known, *masks], _SUCCESS if said else _ANY_LETTER).pattern
        if words(template.known_text(pattern)) and fits(template.bind(pattern, subject.values), text.value):
            options.append((not said, not text.notice, order, pattern))
    return min(options)[-1] if options else ""


def _new_texts(acts: Sequence[Act]) -> list[Element]:
    """What the last act brought, less what only showed while the app worked and was then replaced."""
    old = {element.value for act in acts for element in act.screen.elements}
    last_at = {text.ref: text for text in acts[-1].shown}
    lasting = (text for text in acts[-1].shown if last_at[text.ref] is text or _SUCCESS.search(text.value))
    new = (text for text in lasting if text.value not in old and len(text.value) <= _LONGEST)
    return [text for text in new if not _IN_PROGRESS.search(text.value)]


def _is_like_a_message(text: Element) -> bool:
    """A heading, a name or a labelled value is part of a record, and a line with a time in it is its history."""
    is_loose = " > " in text.place and "heading " not in text.place and not text.value.endswith((":", "："))
    is_data = _LABELLED_NUMBER.fullmatch(text.value) or identity.is_proper_name(text.value)
    return is_loose and not is_data and not re.search(any_of("age_patterns"), text.value)


def _quotable(act: Act, subject: Subject, known: Sequence[Known]) -> list[str]:
    """A message may quote what only the record's own page showed, or part of a name. Those can be anything."""
    facts = {text.value for text in act.screen.elements if text.place} | {value.value for value in subject.known}
    pieces = {word for text in facts for word in text.split() if word[0].isupper() and len(word) > 2}
    quotes = pieces | {text for text in facts if " " in text}
    return sorted(
        text for text in quotes if not _SUCCESS.search(text) and not binding.loose(text, known).is_just_a_value
    )
