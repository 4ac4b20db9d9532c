"""Turns text from the demonstration into templates, so that nothing of the demonstrated record stays behind."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote, unquote_plus

from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.text.arrangements import ARRANGEMENTS, arranged
from surefoot.text.dates import DATE_ORDERS, dates
from surefoot.text.normal import SEPARATOR, normal, tidy, words
from surefoot.text.values import Notation, form_of
from surefoot.text.words import UNSPACED
from surefoot.workflow.rows import line_of
from surefoot.workflow.yaml.read import check_input_names

_MARKS = 0xF0000  # private-use characters stand for values while a text is taken apart
_MARK = "[\U000f0000-\U000fffff]"


@dataclass(frozen=True)
class Known:
    """A value of the demonstration, and what stands for it in the workflow."""

    value: str
    stand_in: str
    about: str = ""  # the words that say what it is: an input's name, a column's title
    source: tuple[str, str] | None = None  # for a value to remember from the row: its cell, and the pattern there
    hidden: bool = False
    shared: bool = False  # other records have this value in this cell too, so it says nothing by itself
    # The title and text of each cell that equals it in this record alone.
    look_alikes: tuple[tuple[str, str], ...] = field(default=(), compare=False)

    @property
    def like_a_key(self) -> bool:
        measures = dates(self.value) or re.fullmatch(r"\W?[\d,]+[.,:]\d+", self.value)  # a day, a time or an amount
        is_generated = re.fullmatch(r"(?=(.*[a-z][A-Z]){2})[A-Za-z]{8,}", self.value)  # and happens to have no digit
        return bool(re.fullmatch(r"(?=.*[\d@])\S{3,}", self.value) or is_generated) and not measures

    @property
    def may_have_a_prefix(self) -> bool:
        """A sheet may give `1011` where the app shows `INV1011`."""
        return bool(re.fullmatch(r"\d{3,}", self.value)) and not self.source

    @property
    def is_telling(self) -> bool:
        """Whether the value is so particular that the same text elsewhere is unlikely to be a coincidence."""
        return not self.shared and (self.like_a_key or " " in self.value)

    @property
    def is_a_sentence(self) -> bool:
        """A list may cut a long text short, and people edit such texts, so it is a poor way to know a record."""
        return is_a_sentence(self.value)

    def is_about(self, name: str) -> bool:
        """Whether a label or a field's name shares a word with what this value is called."""

        def stems(text: str) -> set[str]:
            return {word.removesuffix("s") for word in words(text)} - {"id", "data", "hidden", "div", "span"}

        return bool(stems(self.about) & stems(name)) or words(self.about)[-1:] == words(name) != []


def is_a_sentence(text: str) -> bool:
    return _length(text) > 6 or text.endswith(("…", "...")) or (_length(text) > 3 and text.endswith((".", "。")))


def _length(text: str) -> int:
    """In words. Where there are no spaces, three letters count as one."""
    return len(words(text)) + len(re.findall(f"[{UNSPACED}]", text)) // 3


def check_inputs(inputs: Mapping[str, str]) -> None:
    check_input_names(tuple(inputs))
    for name, value in inputs.items():
        if not value.strip() and not line_of(name):
            raise SurefootError(f"The input {name} is empty. Give the value that you will use in the demonstration.")


def of_inputs(inputs: Mapping[str, str]) -> list[Known]:
    return [Known(value, template.hole(name), name) for name, value in inputs.items() if value.strip()]


@lru_cache(2**16)  # each entered value is compared with each field of each request
def same(meant: str, found: str) -> bool:
    """The same value in any form, whichever way round its day and month are meant."""
    return any(form_of(meant, found, Notation(dates=order)) is not None for order in DATE_ORDERS)


def whole(text: str, known: Iterable[Known]) -> Known | None:
    """The known value that is all of this text."""
    return _likeliest(text, [one for one in known if normal(one.value) == normal(text) or same(one.value, text)])


def twins(given: Known, inputs: Iterable[Known]) -> list[Known]:
    """The other inputs that have the same value."""
    return [other for other in inputs if other is not given and whole(other.value, [given])]


def _likeliest(text: str, equal: Sequence[Known]) -> Known | None:
    """A link's key is kept beside an equal name only if other records show that they differ. Then the key is meant."""
    return min(equal, key=lambda candidate: not (candidate.hidden and candidate.value == text), default=None)


@dataclass(frozen=True)
class _Spelling:
    """One way in which a known value may be written."""

    text: str
    stand_in: str
    of: Known


def _has_hash(value: Known) -> bool:
    """`#16` is bound by its number, so that it may be written with or without the sign."""
    return bool(re.fullmatch(r"#\d+", value.value)) and not template.has_wildcard(value.stand_in)


def _spellings(known: Sequence[Known]) -> list[_Spelling]:
    """Each value as it is, and then each name and number in its other arrangements."""
    found = [_Spelling(tidy(value.value), value.stand_in, value) for value in known if not _has_hash(value)]
    for value, arrangement in itertools.product(known, ARRANGEMENTS):
        is_name = re.fullmatch(r"[^\W\d]\D* \D+", value.value) and len(value.value.split()) <= 5
        applies = {"no #": _has_hash(value), "no spaces": is_name and re.match(f"[{UNSPACED}]", value.value)}
        if not applies.get(arrangement, is_name) or template.has_wildcard(value.stand_in):
            continue
        names = template.names(value.stand_in)
        for text in (text for text in arranged(value.value, arrangement) if text and text != value.value):
            found.append(
                _Spelling(text, template.hole(names[0], arrangement) if names else template.escape(text), value)
            )
    return found


def _marked(text: str, spellings: Sequence[_Spelling]) -> str:
    """The text with one private character in place of each known value. Longer values are replaced first."""
    for index, spelling in sorted(enumerate(spellings), key=lambda pair: -len(pair[1].text)):
        value = r"\s+".join(map(re.escape, spelling.text.split()))
        # Where words have no spaces between them, a value may begin or end beside any letter.
        is_unspaced = [len(spelling.text) > 1 and re.match(f"[{UNSPACED}]", spelling.text[at:]) for at in (0, -1)]
        letter = rf"[^\W{UNSPACED}]" if len(spelling.text) > 1 or spelling.text.isdigit() else r"\w"
        before = "" if is_unspaced[0] else rf"(?<!{letter})(?<!\d[-.,/:])"
        after = "" if is_unspaced[1] else rf"(?!{letter}|[-.,/:]\d)"
        text = re.sub(before + value + after, chr(_MARKS + index), text, flags=re.IGNORECASE)
        if spelling.of.may_have_a_prefix:
            text = re.sub(rf"(?<![\w%])([^\W\d]+){value}{after}", rf"\1{chr(_MARKS + index)}", text)
    return text


def _unmarked(text: str, spellings: Sequence[_Spelling]) -> str:
    def stand_in(mark: re.Match[str]) -> str:
        written = spellings[ord(mark[0]) - _MARKS].stand_in
        runs_on = re.match(r"\w", text[mark.end() :])
        return template.bind(written, {}) if runs_on else written  # that puts braces around a name

    return re.sub(_MARK, stand_in, text)


def exact(text: str, known: Sequence[Known]) -> str:
    """Known values are bound, and the rest stays as it is."""
    spellings = _spellings(known)
    return _unmarked(template.escape(_marked(text, spellings)), spellings)


def numbers_wild(text: str, known: Sequence[Known] = ()) -> str:
    """As `exact`, but any other number may vary, as in `Inbox (3)`."""
    spellings = _spellings(known)
    return _unmarked(_numbers_wild(template.escape(_marked(tidy(text), spellings))), spellings)


def _numbers_wild(text: str) -> str:
    start = rf"[^\s()\[\]“”\"（）「」、。{UNSPACED}\U000f0000-\U000fffff]*"
    letter = rf"[^\W{UNSPACED}]"
    return re.sub(rf"{start}\d(?:(?:{letter}|[.,:/-])*{letter})?", lambda _: template.ANY_NUMBER, text)


@dataclass(frozen=True)
class Sighting:
    """A text that holds known values, as a pattern."""

    pattern: str
    of: tuple[Known, ...]
    literal: int  # words that must stay as they were
    wild: int

    @property
    def is_just_a_value(self) -> bool:
        return len(self.of) == 1 and not self.literal and not self.wild


def loose(text: str, known: Sequence[Known], keep: re.Pattern[str] | None = None) -> Sighting:
    """The parts of a line that hold a known value, or match `keep`, stay with their labels. The others may vary."""
    spellings = _spellings(known)
    marked = _marked(tidy(text), spellings)
    parts = SEPARATOR.split(marked)
    for index in range(0, len(parts), 2):
        part = parts[index]
        label = parts[index + 1 : index + 2] == [": "] and any(
            re.search(_MARK, later) for later in parts[index + 2 : index + 3]
        )
        stays = re.search(_MARK, part) or label or (keep and keep.search(part)) or not re.search(r"\w", part)
        parts[index] = _numbers_wild(template.escape(part)) if stays else template.ANY_TEXT
    pattern = "".join(parts)
    return Sighting(
        _unmarked(pattern, spellings),
        tuple(dict.fromkeys(spellings[ord(mark) - _MARKS].of for mark in re.findall(_MARK, marked))),
        literal=_length(pattern),
        wild=sum(kind == "wild" for kind, _ in template.parts(pattern)),
    )


def split_over(texts: Mapping[str, str], value: Known) -> tuple[str, str, str] | None:
    """Two of these texts that make up the value, as a first and a last name do: their keys, and its pattern there."""
    pieces = {key: text for key, text in texts.items() if text and normal(text) in normal(value.value)}
    found = [
        (first, second, seen.pattern)
        for first, second in itertools.permutations(pieces, 2)
        if (seen := loose(f"{pieces[first]} {pieces[second]}", [value])).is_just_a_value
    ]
    return min(found, key=lambda option: template.is_arranged(option[2]), default=None)


def address(url: str, known: Sequence[Known]) -> str:
    """Binds the path segments and query values that are known values."""

    def piece(text: str) -> str:
        decoded = (normal(unquote(text)), normal(unquote_plus(text)))
        found = _likeliest(text, [candidate for candidate in known if normal(candidate.value) in decoded])
        return found.stand_in if found else template.escape(text)

    host, rest = re.fullmatch(r"(\w+://[^/?#]*)?(.*)", url, re.DOTALL).groups("")  # type: ignore[union-attr]
    return template.escape(host) + "".join(map(piece, re.split(r"([/?&=#])", rest)))
