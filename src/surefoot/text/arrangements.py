"""The other ways in which an app may write a record's name or number, and the parts by which it may be looked for."""

from surefoot.text.pieces import PIECES, piece_of

ARRANGEMENTS = ("first last", "last, first", "no comma", "swapped", "no spaces", "underscores", "no #")
"""Each is exact: no word is added or lost."""
WORDS = ("first word", "last word")
INITIALS = ("first letter", "first letter of last word")
PARTS = (*WORDS, *INITIALS)
"""Many records share one of these, so they lead to a list and never identify a record."""


def arranged(value: str, arrangement: str) -> list[str]:
    """Every text that this value can become, the likeliest first.

    Nothing says where the family name of `Mary Ann Lee` begins, so it may be `Lee, Mary Ann` or `Ann Lee, Mary`.
    """
    value = " ".join(value.split())
    last, comma, first = (part.strip() for part in value.partition(","))
    words = value.split()
    halves = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(len(words) - 1, 0, -1)]
    match arrangement:
        case "first last" if comma:
            return [f"{first} {last}"]
        case "no comma" if comma:
            return [f"{last} {first}"]
        case "last, first" if not comma:  # a firm among people keeps its name as it is
            return [*(f"{end}, {start}" for start, end in halves), value]
        case "swapped" if halves and not comma:
            return [f"{end} {start}" for start, end in halves]
        case "no spaces":
            return ["".join(words)]
        case "underscores":
            return ["_".join(words)]
        case "no #":
            return [value.removeprefix("#")]
        case _ if arrangement in PIECES:
            return [piece_of(value, arrangement) or value]
        case _ if arrangement in PARTS and words:
            word = words[-1 if arrangement.endswith("last word") else 0].rstrip(",")
            return [word[:1] if arrangement in INITIALS else word]
    return [value]
