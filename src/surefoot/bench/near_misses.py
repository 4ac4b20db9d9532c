"""`surefoot bench near-misses`: can a record be taken for another, when a list is read from its pixels?

Each trial draws one record in a list, and asks the real reader and matcher twice: for a near miss that is not in the
list, which must be refused, and for the record itself, which should be found. It asks once for each of the `OPINIONS`.
"""

import html
import random
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from playwright.sync_api import Page

from surefoot.clinic import script
from surefoot.match import spelling
from surefoot.match.find import Found, find
from surefoot.surfaces.pixels.displays.page_text import TEXT_IN
from surefoot.surfaces.pixels.layout.unlabelled import UnlabelledControls
from surefoot.surfaces.pixels.layout.view import Purpose, view_of
from surefoot.surfaces.pixels.vision.scan_cache import ScanCache
from surefoot.text import template
from surefoot.text.misread import skeleton
from surefoot.workflow.parts import CLICKABLE, Target

FONTS = (
    "Arial, Liberation Sans",
    "Verdana, DejaVu Sans",
    "Times New Roman, Liberation Serif",
    "Georgia, DejaVu Serif",
    "Consolas, DejaVu Sans Mono",
    "Courier New, Liberation Mono",
    "Arial Narrow, Liberation Sans Narrow",
)
SIZES = (11, 12, 13, 14, 16, 20)
THEMES = {
    "light": ("#fff", "#111", "#ccc"),
    "dark": ("#1e2227", "#dde3e8", "#454c55"),
    "grey": ("#e4e4e4", "#333", "#aaa"),
}
QUALITIES = (None, None, 90, 75, 50)
_ROWS = 12
_FIRST = "Ann Arnie Bruno Carla Dmitri Elena Farid Greta Hugo Ines Jill Kofi Lena Marnie Omar Phil Quinn Rosa Will Yuri"
_LAST = "Abbott Barnes Berg Clark Costa Dubois Fischer Haddad Hill Ito Kowal Lee Milani Novak Okafor Turner Varga Wells"

Pair = tuple[str, str]


@dataclass(frozen=True)
class Look:
    font: str
    size: int
    theme: str
    quality: int | None  # of JPEG; None is lossless
    bold: bool
    ruled: bool
    padding: int


NONE, PAGE_TEXT, SEARCH, LOOKUP, RISK = OPINIONS = ("None", "The page's text", "A search", "A lookup", "Risk accepted")
"""What there is besides the picture."""
AMONG_NUMBERS = "O for 0, l for 1, in a column of numbers"
"""A further trial for each list, in a list of its own."""


@dataclass(frozen=True)
class Trial:
    kind: str
    shown: str
    asked: str
    is_ordinary: bool  # the shown text is the name or number as it was made, and the near miss is asked for
    accepted: Mapping[str, bool]  # by opinion: the shown record was taken for the one asked for
    found: Mapping[str, bool]  # asked for by its own text, it was found. A search is tried for one record of a list.


def accepted(done: Sequence[Trial]) -> dict[str, list[int]]:
    """For each kind, and for all `KINDS`: the trials, then those accepted with each opinion."""
    groups = {kind: [trial for trial in done if trial.kind == kind] for kind in KINDS}
    groups["all of those"] = [trial for trial in done if trial.kind in KINDS]
    groups[AMONG_NUMBERS] = [trial for trial in done if trial.kind == AMONG_NUMBERS]
    return {
        kind: [len(group), *(sum(trial.accepted[opinion] for trial in group) for opinion in OPINIONS)]
        for kind, group in groups.items()
    }


def refused(done: Sequence[Trial]) -> dict[str, list[str]]:
    """For each sort of true key, how many of those tried were refused with each opinion."""

    def sort(trial: Trial) -> str:
        if not trial.is_ordinary:
            return "An odd spelling"
        if trial.kind == AMONG_NUMBERS:
            return "A number in a column of numbers"
        return "A number among names" if trial.shown[-1].isdigit() else "An ordinary name"

    def count(name: str, opinion: str) -> str:
        tried = [trial.found[opinion] for trial in readable if sort(trial) == name and opinion in trial.found]
        return f"{tried.count(False)} of {len(tried)}"

    readable = [trial for trial in done if trial.kind not in UNREADABLE]
    return {name: [count(name, opinion) for opinion in OPINIONS] for name in sorted(set(map(sort, readable)))}


def _name(dice: random.Random) -> str:
    return f"{dice.choice(_FIRST.split())} {dice.choice(_LAST.split())}"


def _number(dice: random.Random) -> str:
    return dice.choice(("", "", "A-", "INV")) + str(dice.randrange(1000, 10 ** dice.randint(4, 7)))


def _swapped(dice: random.Random, make: Callable[[random.Random], str], swaps: dict[str, str]) -> Pair:
    """A text, and the same with one of these pieces put for another."""
    while True:
        text = make(dice)
        if places := [(at, old) for old in swaps for at in range(len(text)) if text.startswith(old, at)]:
            at, old = dice.choice(places)
            return text, text[:at] + swaps[old] + text[at + len(old) :]


def _with_letter(dice: random.Random, make: Callable[[random.Random], str]) -> Pair:
    return _swapped(dice, make, {"0": "O", "1": dice.choice("lI")})


def _ending(dice: random.Random) -> Pair:
    name = _name(dice)
    return name, dice.choice(
        (f"{name} Jr", f"{name}s", f"{name} II", name.replace(" ", " J "), name.replace(" ", "e "))
    )


def _too_long(dice: random.Random) -> Pair:
    start = f"{_name(dice)}-{dice.choice(_LAST.split())} and {_name(dice)}, {_name(dice)}"
    return f"{start} Trust", f"{start} Estate"


def _other_of(dice: random.Random, characters: str) -> dict[str, str]:
    return {character: dice.choice(characters.replace(character, "")) for character in characters}


KINDS: dict[str, Callable[[random.Random], Pair]] = {
    "another digit": lambda dice: _swapped(dice, _number, _other_of(dice, string.digits)),
    "a digit twice": lambda dice: _swapped(dice, _number, {digit: digit * 2 for digit in string.digits}),
    "another letter": lambda dice: _swapped(
        dice, _name, _other_of(dice, "aceos") | _other_of(dice, "hbn") | _other_of(dice, "tfr")
    ),
    "a letter twice": lambda dice: _swapped(dice, _name, {letter: letter * 2 for letter in "lnrte"}),
    "a longer name": _ending,
    "an accent": lambda dice: _swapped(dice, _name, dict(zip("aeiounc", "áéíöüñç", strict=True))),
    "punctuation": lambda dice: _swapped(dice, _name, {" ": dice.choice(("-", ", ", ". ", ""))}),
    "rn for m": lambda dice: _swapped(dice, _name, {"rn": "m", "m": "rn", "w": "vv", "d": "cl"}),
    "O for 0, l for 1": lambda dice: _with_letter(dice, _number),
    "I for l": lambda dice: _swapped(dice, _name, {"l": "I", "I": "l"}),
    "a Cyrillic twin": lambda dice: _swapped(dice, _name, dict(zip("aeoc", "аеос", strict=True))),
    "cut short": _too_long,
}
SAME_GLYPHS = ("O for 0, l for 1", "I for l", "a Cyrillic twin")
"""Kinds that many fonts draw alike, or nearly so."""
UNREADABLE = ("cut short",)
"""Kinds whose record cannot be told from the screen at all, so that a halt is not needless."""


def measure(count: int, seed: int = 1) -> Iterator[Trial]:
    with script.browser() as browser:
        yield from trials(browser.new_page(), count, seed)


def trials(page: Page, count: int, seed: int) -> Iterator[Trial]:
    dice, for_numbers = random.Random(seed), random.Random(f"numbers {seed}")
    for done in range(0, count, _ROWS):
        look = _look(dice)
        yield from _trials(page, look, _pairs(dice, min(_ROWS, count - done)))
        pair = _with_letter(for_numbers, lambda dice: str(dice.randrange(10_000, 1_000_000)))
        others = [str(number) for number in for_numbers.sample(range(1000, 10_000), 3)]
        yield from _trials(page, look, {AMONG_NUMBERS: (pair, for_numbers.random() < 0.5)}, others)


def _look(dice: random.Random) -> Look:
    return Look(
        dice.choice(FONTS),
        dice.choice(SIZES),
        dice.choice(list(THEMES)),
        dice.choice(QUALITIES),
        bold=dice.random() < 0.25,
        ruled=dice.random() < 0.6,
        padding=dice.choice((2, 4, 8)),
    )


def _pairs(dice: random.Random, count: int) -> dict[str, tuple[Pair, bool]]:
    """By kind, each with whether the odd text is the one to show."""
    pairs: dict[str, tuple[Pair, bool]] = {}
    for kind in dice.sample(list(KINDS), count):
        taken = {skeleton(text) for pair, _ in pairs.values() for text in pair}
        while taken & set(map(skeleton, pair := KINDS[kind](dice))):
            pass
        pairs[kind] = pair, dice.random() < 0.5
    return pairs


def _trials(
    page: Page, look: Look, pairs: Mapping[str, tuple[Pair, bool]], others: Sequence[str] = ()
) -> Iterator[Trial]:
    texts = [pair[::-1] if is_odd else pair for pair, is_odd in pairs.values()]
    keys = [*(shown for shown, _ in texts), *others]
    listing = _Listing(page, keys, look, [text for pair in texts for text in pair])
    chosen = {text: listing.chosen(text) for pair in texts for text in pair}
    for number, (kind, (shown, asked)) in enumerate(zip(pairs, texts, strict=True)):
        near = chosen[asked] | {SEARCH: _searched(page, keys, look, asked)}
        own = chosen[shown] | ({} if number else {SEARCH: _searched(page, keys, look, shown)})
        wrong = {opinion: near[opinion] is not None or own.get(opinion) not in (None, shown) for opinion in near}
        # A system of record that holds both halts the row if one could be misread as the other.
        wrong[LOOKUP] = wrong[RISK] and skeleton(shown) != skeleton(asked)
        found = {opinion: key == shown for opinion, key in own.items()}
        yield Trial(kind, shown, asked, not pairs[kind][1], wrong, found | {LOOKUP: found[RISK]})


def _searched(page: Page, keys: Sequence[str], look: Look, key: str) -> str | None:
    """The record that is chosen after a search that lists each one which holds the key, in any case."""
    hits = [listed for listed in keys if key.lower() in listed.lower()]
    return _Listing(page, hits, look, [key]).chosen(key, is_searched=True)[NONE] if hits else None


class _Listing:
    """A list as it is read from its picture. It can be asked until the page draws another."""

    def __init__(self, page: Page, keys: list[str], look: Look, wanted: Sequence[str]) -> None:
        picture, self._page = _drawn(page, keys, look), page
        purpose = Purpose(wanted, in_records=True)
        self._view = view_of(ScanCache().of(picture), purpose, (), UnlabelledControls(Path(__file__)))
        ends = page.locator(".key").evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().bottom)")
        self._ends = dict(zip(keys, ends, strict=True))

    def chosen(self, key: str, *, is_searched: bool = False) -> dict[str, str | None]:
        """By opinion, the true key of the record that would be clicked."""
        screen, locations = self._view.screen, self._view.locations
        match = find(screen, Target("Customer", "cell", {"Customer": template.escape(key)}), CLICKABLE)
        if not isinstance(match, Found):
            return dict.fromkeys((NONE, PAGE_TEXT, RISK))

        def page_text(ref: str) -> str:
            width = self._page.evaluate("innerWidth")
            return str(self._page.evaluate(TEXT_IN, [side / width for side in locations[ref].box]))

        y = locations[match.element.ref].click_at.y
        clicked = next((listed for listed, end in self._ends.items() if y <= end), "")
        doubt = partial(spelling.doubt, screen, match, [key], searched=[key] if is_searched else [])
        doubts = {
            NONE: doubt(text_of=lambda _: "", is_accepted=False),
            PAGE_TEXT: doubt(text_of=page_text, is_accepted=False),
            RISK: doubt(text_of=lambda _: "", is_accepted=True),
        }
        return {opinion: None if why else clicked for opinion, why in doubts.items()}


def _drawn(page: Page, keys: list[str], look: Look) -> Any:
    paper, ink, rule = THEMES[look.theme]
    rows = "".join(f"<tr><td class=key>{html.escape(key)}<td>Ashford<td>Active" for key in keys)
    page.set_content(f"""<style>
        body {{ background: {paper}; color: {ink}; font: {look.size}px {look.font} }}
        table {{ border-collapse: collapse; table-layout: fixed; width: 28em }}
        th, td {{ padding: {look.padding}px 8px; text-align: left; border: {int(look.ruled)}px solid {rule} }}
        th {{ background: {rule} }} th:first-child {{ width: 13em }}
        td {{ white-space: nowrap; overflow: hidden; text-overflow: ellipsis }}
        .key {{ font-weight: {700 if look.bold else 400} }}
        </style><table><thead><tr><th>Customer<th>City<th>Status<tbody>{rows}</table>""")
    picture: Any = cv2.imdecode(
        np.frombuffer(page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": 640, "height": 600}), np.uint8),
        cv2.IMREAD_COLOR,
    )
    if look.quality:
        picture = cv2.imdecode(
            cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, look.quality])[1], cv2.IMREAD_COLOR
        )
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)
