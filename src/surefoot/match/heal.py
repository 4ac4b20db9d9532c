"""Whether a renamed control is the same control. Only meaning counts: never an id, a place or likeness of spelling."""

import re
from collections.abc import Iterable

from surefoot.text.normal import normal
from surefoot.text.words import BOUNDARY, UNSPACED, Language, any_of, languages, word_list
from surefoot.workflow.model import Evidence


class _Wording:
    """Reads names by the word lists of one language, so that no word is taken for its look-alike in another."""

    def __init__(self, language: Language) -> None:
        self._synonyms = {word: group[0] for group in map(str.split, language["synonyms"]) for word in group}
        self._trailing, self._leading, self._joining, self._endings = (
            set(language.get(name, ())) for name in ("neutral_nouns", "leading_nouns", "joining_words", "endings")
        )
        self._marks = {f"({word})" for word in language.get("need_marks", ())}
        self._adding_and_editing = set(map(self._plainest, language["add_and_edit"]))
        known = [*self._synonyms, *self._leading, *self._joining, *self._endings]
        unspaced = sorted((word for word in known if re.match(f"[{UNSPACED}]", word)), key=len, reverse=True)
        self._divider = re.compile("|".join([r"\s+", r"(?<=\bl)['’]", *(f"({word})" for word in unspaced)]))

    def _words(self, name: str) -> list[str]:
        """The words of a name, less decoration such as `+`, `…` or `(optional)`."""
        pieces = filter(None, self._divider.split(normal(name).replace("login", "log in")))
        bare = (piece.strip("+＋…→›»>✓✔✎✏\ufe0f.:*") for piece in pieces)
        return [word for word in bare if word and word not in self._endings and word not in self._marks]

    def same_meaning(self, old: str, new: str) -> bool:
        """The new name has synonyms for the old one's words, or else neutral nouns beside them, but never both."""
        before, after = self._words(old), self._words(new)
        if not before or len(after) < len(before):
            return False
        if len(after) == len(before):
            return [*map(self._plainest, before)] == [*map(self._plainest, after)]
        if after[: len(before)] == before and self._are_nouns(after[len(before) :], self._trailing):
            return True
        return after[-len(before) :] == before and self._are_nouns(after[: -len(before)][::-1], self._leading)

    def adds_or_edits(self, name: str) -> tuple[str, ...]:
        """For a name such as "Add phone" or "Edit…": which of the two it says, and then its other words."""
        words = [*map(self._plainest, self._words(name))]
        verbs = [word for word in words if word in self._adding_and_editing]
        return (*verbs, *(word for word in words if word not in verbs)) if len(verbs) == 1 else ()

    def _plainest(self, word: str) -> str:
        return self._synonyms.get(word, word)

    def _are_nouns(self, added: list[str], nouns: set[str]) -> bool:
        """`added` runs away from the old name, so that a joining word comes before its noun."""
        is_noun = [word in nouns or self._plainest(word) in nouns for word in added]
        return is_noun[-1] and all(noun or word in self._joining for word, noun in zip(added, is_noun, strict=True))


_WORDINGS = [_Wording(language) for language in languages()]
_SYNONYMS = {word: group[0] for group in map(str.split, word_list("synonyms")) for word in group}


def same_meaning(old: str, new: str) -> bool:
    return any(wording.same_meaning(old, new) for wording in _WORDINGS)


def adds_or_edits(name: str) -> bool:
    return any(wording.adds_or_edits(name) for wording in _WORDINGS)


def is_counterpart(old: str, new: str) -> bool:
    """Whether one name offers to add what the other offers to edit."""
    pairs = ((wording.adds_or_edits(old), wording.adds_or_edits(new)) for wording in _WORDINGS)
    return any(one and other and one[0] != other[0] and one[1:] == other[1:] for one, other in pairs)


def is_sign_in(name: str) -> bool:
    return bool(re.match(any_of("sign_in_patterns") + BOUNDARY, normal(name)))


def one_wording(text: str) -> str:
    """The same text with synonyms made equal, so that "Note submitted" confirms what "Note saved" did."""
    return re.sub(r"[^\W\d]+", lambda word: _SYNONYMS.get(word[0].lower(), word[0]), text)


def changes(evidence: Evidence, beside: Iterable[str], everywhere: Iterable[str]) -> tuple[list[str], list[str]]:
    """The names that have gone from beside a control, and those that have arrived there."""
    present = {normal(name) for name in everywhere}
    known = {normal(name) for name in (*evidence.beside, *evidence.elsewhere)}
    gone = [name for name in evidence.beside if normal(name) not in present]
    return gone, [name for name in dict.fromkeys(beside) if normal(name) not in known]


def renamed(old: str, gone: list[str], arrived: list[str]) -> str | None:
    """The new name of `old`, if everything that went and came pairs off, one to one, by meaning."""
    pairs = [(before, after) for before in gone for after in arrived if same_meaning(before, after)]
    if not len(gone) == len(arrived) == len(pairs) == len(dict(pairs)) == len({after for _, after in pairs}):
        return None
    return next((after for before, after in pairs if normal(before) == normal(old)), None)
