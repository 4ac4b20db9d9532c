"""Reads a second time whatever could be the wanted record, and says when a reading must not be trusted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.surfaces.pixels.vision.digits import misread_digit
from surefoot.surfaces.pixels.vision.lines import Line, in_tiers, text_of
from surefoot.surfaces.pixels.vision.ocr import SCALES, read
from surefoot.text.misread import skeleton
from surefoot.text.normal import normal
from surefoot.text.quoting import quoted

_SURE = 0.7
_SMALLEST = 8  # the height of capitals, in pixels
_WITH_CAPITAL_I = re.compile(r"\bI[^\W\d]+")
_BARS = re.compile(r"(?<![\w|])[Il|]+")  # that begin a word
_ELLIPSIS = re.compile(r"\s*(…|\.\s?\.)[.…\s]*$")


@dataclass(frozen=True)
class CheckedText:
    value: str
    cut: bool = False
    doubt: str = ""
    readings: tuple[str, ...] = ()  # what else it was read as


class SecondReading:
    def __init__(self, wanted: Sequence[str]) -> None:
        self._wanted = [bigrams for text in wanted if (bigrams := _bigrams(text))]
        self._with_capital_i = {_as_bars(word): word for text in wanted for word in _WITH_CAPITAL_I.findall(text)}

    def is_like_wanted(self, text: str) -> bool:
        """Whether the text is so like a wanted one, or a part of one, that a second reading might equal it."""
        seen = _bigrams(text)
        return bool(seen) and any(2 * len(seen & wanted) >= min(len(seen), len(wanted)) for wanted in self._wanted)

    def check(self, lines: list[Line]) -> CheckedText:
        first = text_of(lines)
        value = _ELLIPSIS.sub("", first)
        unsure = [line for line in lines if line.reading.confidence < _SURE]
        if not self.is_like_wanted(value) and not (unsure and self._wanted):
            return CheckedText(value, value != first)
        again = _read_at(lines, SCALES[1])
        second = _ELLIPSIS.sub("", again)
        cut = value != first or second != again
        if (unsure or value != second or value != self._respelled(value)) and (agreed := self._agreed(lines)):
            value = second = agreed
            unsure = []
        if normal(second) != normal(value):
            return CheckedText(value, cut, f"It was also read as {quoted(second)}.", (second,))
        if max(line.box.height - 2 for line in lines) < _SMALLEST:
            return CheckedText(value, cut, "It is too small to read for certain. Zoom in.")
        if not cut and any(read(line.ink, SCALES[1]).confidence < _SURE for line in unsure):
            return CheckedText(value, cut, "One of its characters is not clear.")
        return CheckedText(value, cut, next(filter(None, map(misread_digit, lines)), ""))

    def _respelled(self, text: str) -> str:
        return re.sub(r"[\w|]+", lambda word: self._with_capital_i.get(_as_bars(word[0]), word[0]), text)

    def _agreed(self, lines: list[Line]) -> str:
        """The text, if it has a wanted word such as "Ilya", and its readings differ only in the bars that begin it.

        The recogniser takes the I for an l, or the two for one. Most readings must have the wanted number of bars.
        """
        if not self._with_capital_i:
            return ""
        readings = [self._respelled(_ELLIPSIS.sub("", _read_at(lines, scale))) for scale in SCALES]
        usual = max(readings, key=readings.count)
        has_word = any(word in self._with_capital_i.values() for word in _WITH_CAPITAL_I.findall(usual))
        is_one_text = len({_BARS.sub("l", reading) for reading in readings}) == 1
        return usual if has_word and is_one_text and readings.count(usual) > 1 else ""


def _read_at(lines: list[Line], scale: tuple[int, float]) -> str:
    return "\n".join(" ".join(read(line.ink, scale).text for line in tier) for tier in in_tiers(lines))


def _as_bars(word: str) -> str:
    return _BARS.sub(lambda bars: "l" * len(bars[0]), word)


def _bigrams(text: str) -> set[str]:
    """Each two neighbouring characters of the text's skeleton. A short text counts its single characters too."""
    shapes = skeleton(text)
    return {shapes[index : index + 2] for index in range(len(shapes) - 1)} | ({*shapes} if len(shapes) < 5 else set())
