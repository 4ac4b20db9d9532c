"""What can be misread as what, when text is read from pixels."""

import re
import unicodedata
from functools import lru_cache

# Case is folded first, so each line holds the twins of a letter's capital too: "i" is here because "I" is an "l".
_TWINS = {
    "o": "0øоοσө",
    "l": "1i|!ıłіӏι",
    "a": "аα",
    "b": "вβьб",
    "c": "сς",
    "d": "đð",
    "e": "еεє",
    "h": "нηħһ",
    "j": "ј",
    "k": "кκ",
    "m": "мμ",
    "n": "пν",
    "p": "рρ",
    "s": "ѕ",
    "t": "тτ",
    "x": "хχ",
    "y": "уυγ",
    "z": "ζ",
}
_LETTERS = str.maketrans({twin: letter for letter, twins in _TWINS.items() for twin in twins})
_PAIRS = (("rn", "m"), ("vv", "w"), ("cl", "d"))


@lru_cache(4096)
def skeleton(text: str) -> str:
    """Equal for texts that a reader of pixels may take for one another. No digit equals another digit."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    shapes = re.sub(r"[\W_]", "", bare.lower().translate(_LETTERS))
    for pair, letter in _PAIRS:
        shapes = shapes.replace(pair, letter)
    return shapes


_SAME_SHAPE = str.maketrans("0OoI1|CSUVWXZKPY‘’`“”–—−", "ooolllcsuvwxzkpy'''\"\"---")


def glyphs(text: str) -> str:
    """Stricter than `skeleton`, for reading back what was typed: accents, punctuation and most capitals count."""
    return "".join(unicodedata.normalize("NFKC", text).split()).translate(_SAME_SHAPE).replace("rn", "m")


_SAME_PIXELS = re.compile(
    "[01ABCEHIJKMNOPSTXYZaceijlopsxy|"  # Latin
    "АВЕЅІЈКМНОРСТХУӀаеѕіјорсхуӏ"  # Cyrillic
    "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο"  # Greek
    "エカタトニハロー工力夕卜二八口一]"  # katakana and kanji
)


def has_twin(text: str) -> bool:
    """Whether a font may draw another text with the same pixels. Case is ignored, as it is in a key."""
    bare = unicodedata.normalize("NFD", text)
    return bool(_SAME_PIXELS.search(bare.upper() + bare.lower()))
