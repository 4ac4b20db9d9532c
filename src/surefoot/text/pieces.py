"""One value of a sheet that goes into several boxes: a name, a day with its time, a time or a phone number."""

import re

_MOST = 5
PIECES = {f"piece {n} of {count}": (n, count) for count in range(2, _MOST + 1) for n in range(1, count + 1)}
"""The names that templates have for them."""


def divisions(value: str) -> dict[int, list[str]]:
    """The ways in which the value divides beyond doubt, by the number of pieces. `Lee, Ann` may be in either order."""
    value = value.strip()
    if moment := re.fullmatch(r"(.*\d{4}.*?),?[ T](\d\d?:\d\d.*)", value):
        return {2: [*moment.groups()]}
    if "," in value:
        return {}
    digits = re.findall(r"\+?\d+", value) if re.fullmatch(r"\+?[\d(][\d\s()./:-]+", value) else []
    return {len(way): way for way in (digits, value.split()) if 1 < len(way) <= _MOST}


def piece_of(value: str, piece: str) -> str | None:
    """None if the value does not divide into that many."""
    number, count = PIECES[piece]
    way = divisions(value).get(count)
    return way[number - 1] if way else None
