"""Did the app's answer change as intended? As with a database, the change is judged, and not the state."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from surefoot.effects.app.shown import Shown, is_in_json_list
from surefoot.effects.app.view import View
from surefoot.effects.difference import Difference, Kind
from surefoot.text import numbers, template
from surefoot.text.normal import fits, normal, words
from surefoot.text.values import Notation, Value, is_respelled, same_value, without_markup
from surefoot.workflow.looks import Shows

_SHORTEST_SHORTENED = 15
_MOST_WORDS_WATCHED = 6
_SHORTEST_HISTORY = 5
"""A list this long that loses its oldest entry as it gains one is taken to show only its newest."""


@dataclass
class Finding:
    differences: list[Difference] = field(default_factory=list)
    changed: bool = False
    shortened: list[str] = field(default_factory=list)  # the values of which only the start could be compared
    unproven: list[str] = field(default_factory=list)  # the places that show another value, and may never show this one


def is_inside(value: Value) -> bool:
    """Whether it is a text within a longer one, as against the whole label of a choice with words that may vary."""
    return template.has_wildcard(value.text) and value.form != "any case"


def is_shown(value: Value, shown: Shown, notation: Notation) -> bool:
    """`value` is bound. HTML shows all white space as one space."""
    if is_inside(value):
        meant = re.escape(" ".join(template.known_text(value.text).split()))
        texts = (" ".join(shown.text.split()), without_markup(shown.text))
        return any(re.search(rf"(?<![\w.,-]){meant}(?!\w|[.,]\d)", text) for text in texts)
    if template.has_wildcard(value.text):
        return fits(value.text, shown.text)
    meant = template.plain(value.text)
    return same_value(meant if shown.is_box else " ".join(meant.split()), shown.text, value.form, notation)


def is_start_of(value: Value, shown: Shown) -> bool:
    """Whether the app shows the start of the value, and an ellipsis."""
    start = re.sub(r"\s*(…|\.\.\.)$", "", shown.text)
    return (
        start != shown.text
        and len(start) >= _SHORTEST_SHORTENED
        and " ".join(template.known_text(value.text).split()).startswith(start)
    )


def at_its_place(shows: Shows, answer: Sequence[Shown]) -> list[Shown]:
    return [shown for shown in answer if shown.place == shows.place]


def fitting(shows: Shows, answer: Sequence[Shown], notation: Notation) -> list[Shown]:
    return [
        shown
        for shown in at_its_place(shows, answer)
        if is_beside(shows, shown) and (is_shown(shows.value, shown, notation) or is_start_of(shows.value, shown))
    ]


def is_beside(shows: Shows, shown: Shown) -> bool:
    return all(any(fits(text, other) for other in shown.entry) for text in shows.beside)


def has_its_entry(shows: Shows, answer: Sequence[Shown], keys: Set[str]) -> bool:
    """Whether the answer has the record's own line, where a value is to be set in that. `keys` are normalised.

    A line that is known by a field's name must be the only one, since a history would have earlier values too.
    """
    beside = [] if shows.adds else [normal(template.plain(text)) for text in shows.beside]
    wanted = {text for text in beside if any(key in text for key in keys if key)}
    if beside and not wanted and is_in_json_list(shows.place):
        return sum(is_beside(shows, shown) for shown in at_its_place(shows, answer)) <= 1
    return not wanted or any(wanted <= set(map(normal, shown.entry)) for shown in answer)


def judge(
    shows: Shows, before: Sequence[Shown], answer: Sequence[Shown], notation: Notation, seen_elsewhere: int
) -> Finding:
    """`shows` is bound. `seen_elsewhere` is how often the answer before the commit had the value at any other place."""
    old, now = at_its_place(shows, before), at_its_place(shows, answer)
    had, has = fitting(shows, old, notation), fitting(shows, now, notation)
    new = [shown for shown in now if shown.text in _less(now, old)]
    finding, meant = Finding(changed=bool(new or _less(old, now))), template.known_text(shows.value.text)

    def note(kind: Kind, expected: str, found: str) -> Finding:
        finding.differences.append(Difference(kind, f"the app's {shows.place}", expected, found))
        return finding

    if shows.is_state:
        states = [[normal(shown.text) for shown in each if is_beside(shows, shown)] for each in (old, now)]
        if states[0] == states[1] == [*map(normal, shows.instead_of)]:
            return note("absent", meant, "no change")
        finding.unproven += [shows.place] if had or not has else []
        return finding
    must_be_new = shows.adds or is_inside(shows.value)
    arrived = len(has) - len(had) if shows.adds else int(bool(has) and (not must_be_new or finding.changed))
    if "*" in shows.place:  # one of several boxes or entries, of which a doubled write makes two
        arrived = max(arrived, len(has) - len(had))
    if arrived < 1 and shows.if_kept:
        finding.unproven.append(shows.place)
        return finding
    if arrived < 1:
        if doubtful := _doubtful(shows, new, answer, notation, seen_elsewhere):
            return note("unclear", meant, doubtful.text)
        nearest = next(
            (shown for shown in new if is_beside(shows, shown) or is_shown(shows.value, shown, notation)), None
        )
        if not nearest:
            return note("absent", meant, "no new entry" if shows.adds else "no change")
        if is_shown(shows.value, nearest, notation):
            return note(
                "partial", ", ".join(map(template.plain, (shows.value.text, *shows.beside))), ", ".join(nearest.entry)
            )
        return note("cut" if meant.startswith(nearest.text) else "partial", meant, nearest.text)
    if not any(is_shown(shows.value, shown, notation) for shown in has):
        finding.shortened.append(meant)
    if arrived > 1:
        note("duplicate", f"one new entry: {meant}", f"{arrived} new entries")
    for text in _lost(shows, old, now, has) if shows.adds else ():
        note("collateral", f"still there: {text}", "the entry is gone")
    return finding


def is_watched(shown: Shown, keys: Set[str]) -> bool:
    """Whether it is a box that holds the record's key, or a few words such as a name or a street."""
    has_words = shown.is_free_text and 1 < len(shown.text.split()) <= _MOST_WORDS_WATCHED
    is_box = shown.is_in_form and not shown.is_hidden and "*" not in shown.place
    return is_box and (normal(shown.text) in keys or has_words)


def spoilt_boxes(view: View, answer: Sequence[Shown], notation: Notation) -> Finding:
    """A form saves all its boxes, and the app may spoil one: escape the key twice, or keep a part of a name."""
    expected = view.look.shows
    finding = Finding()
    for old in (shown for shown in view.before if all(shown.place != shows.place for shows in expected)):
        now = [shown for shown in answer if shown.place == old.place]
        is_meant = any(is_shown(shows.value, shown, notation) for shows in expected for shown in now)
        has_changed = now and not is_meant and all(normal(shown.text) != normal(old.text) for shown in now)
        if has_changed and (normal(old.text) in view.keys or {*now[0].text.split()} < {*old.text.split()}):
            finding.differences.append(Difference("collateral", f"the app's {old.place}", old.text, now[0].text))
            finding.changed = True
    return finding


def count_elsewhere(shows: Shows, answer: Sequence[Shown], notation: Notation) -> int:
    return sum(shown.place != shows.place and is_shown(shows.value, shown, notation) for shown in answer)


def _doubtful(
    shows: Shows, new: Sequence[Shown], answer: Sequence[Shown], notation: Notation, seen_elsewhere: int
) -> Shown | None:
    """A text that may be the value: drawn by a wiki's markup, respelled by the page, or at a place that has changed."""
    meant = template.known_text(shows.value.text)
    for shown in (shown for shown in new if is_beside(shows, shown)):
        is_marked_up = not shown.is_box and len(words(meant)) > 2 and _letters(meant) == _letters(shown.text)
        if is_marked_up or (numbers.one_amount(meant, ".") and is_respelled(meant, shown.text, is_number=True)):
            return shown
    if not new and not shows.beside and count_elsewhere(shows, answer, notation) > seen_elsewhere:
        return next(shown for shown in answer if shown.place != shows.place and is_shown(shows.value, shown, notation))
    return None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", normal(text))


def _less(texts: Sequence[Shown], taken: Sequence[Shown]) -> Counter[str]:
    return Counter(shown.text for shown in texts) - Counter(shown.text for shown in taken)


def _lost(shows: Shows, old: Sequence[Shown], now: Sequence[Shown], ours: Sequence[Shown]) -> list[str]:
    """The entries that have gone, apart from the oldest of a list that shows only its newest."""

    def steady(shown: Shown) -> str:  # an entry may say how many minutes old it is
        return re.sub(r"\d+", "", shown.text) if words(shown.text) else shown.text

    gone = Counter(map(steady, old)) - Counter(map(steady, now))
    lost = [shown for shown in old if steady(shown) in gone and shown.text not in shows.instead_of]
    is_full = len(old) == len(now) and (len(now) == shows.newest if shows.newest else len(now) >= _SHORTEST_HISTORY)
    oldest = old[:1] if now and now[-1] in ours else old[-1:]
    if is_full and gone.total() == 1 and steady(oldest[0]) in gone:
        return []
    return list(dict.fromkeys(shown.text for shown in lost))
