"""The one normaliser for identity, and whole-text matching of templates."""

import re
import unicodedata
from functools import lru_cache

from surefoot.text import template

SEPARATOR = re.compile(r"(\n| [-–—|·•/›»] |[,;:] | ?[()\[\]] ?)")
"""What divides a line such as `Jane Sample · born 1980 (F)` into its parts."""

_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]")
"""Marks that draw nothing, and only say where a line may break or which way a text runs."""
_NUMBER = r"(?=\S*\d)\S+?"


def tidy(text: str) -> str:
    """NFC with single spaces. Line breaks stay, without empty lines."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(line for line in lines if line)


@lru_cache(4096)
def normal(text: str) -> str:
    """NFC, white space, unseen marks and case. Accents, punctuation and word order all tell records apart."""
    return normal_for_digests(_UNSEEN.sub("", text))


def normal_for_digests(text: str) -> str:
    """With the unseen marks. Workflows, ledgers and queues hold digests of this, so it must stay as it is."""
    return " ".join(unicodedata.normalize("NFC", text).split()).lower()


def words(text: str) -> list[str]:
    """Lower-case words, also of `camelCase` and `snake_case`."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def fits(pattern: str, text: str) -> bool:
    """Whether all of the text is what this bound template describes."""
    if "$" not in pattern:
        return normal(pattern) == normal(text)
    return capture(pattern, text) == {}


def capture(pattern: str, text: str) -> dict[str, str] | None:
    """The values that the pattern's unbound names have in this text, or None if the text does not fit."""
    text = tidy(_UNSEEN.sub("", text))
    lowered = text.lower()
    found = next(filter(None, (regex.fullmatch(lowered) for regex in _regexes(pattern))), None)
    if not found:
        return None
    source = text if len(text) == len(lowered) else lowered
    return {name: source[slice(*found.span(i))] for i, name in enumerate(template.names(pattern), 1)}


@lru_cache(256)
def _regexes(pattern: str) -> list[re.Pattern[str]]:
    """There is none for a name in another arrangement, since its value cannot be read back from the text."""
    return [] if template.is_arranged(pattern) else list(map(_regex, template.variants(pattern)))


def _regex(pattern: str) -> re.Pattern[str]:
    parts = list(template.parts(unicodedata.normalize("NFC", _UNSEEN.sub("", pattern)).strip()))
    wild = template.has_wildcard(pattern)
    # `$*` stops at the separators beside it. Otherwise `Ann Lee, $*` would take `Ann Lee, Jr, 44`.
    stops = {
        stop
        for index, (kind, part) in enumerate(parts)
        for stop in SEPARATOR.findall(part if kind == "text" else "")
        if (part.endswith(stop) and parts[index + 1 : index + 2] == [("wild", template.ANY_TEXT)])
        or (part.startswith(stop) and index and parts[index - 1] == ("wild", template.ANY_TEXT))
    }
    any_text = "(?:" + "".join(f"(?!{re.escape(stop)})" for stop in stops) + ".)+?"

    def piece(kind: str, part: str) -> str:
        if kind == "name":
            return "(.+?)"
        if kind == "wild":
            return any_text if part == template.ANY_TEXT else _NUMBER
        gaps = re.split(r"(\s+)", part.lower())
        return "".join(("\n" if wild and "\n" in gap else r"\s") if gap.isspace() else re.escape(gap) for gap in gaps)

    return re.compile("".join(piece(kind, part) for kind, part in parts), re.DOTALL)
