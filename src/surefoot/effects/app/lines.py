"""Did the app's answer gain each line of a task, and no other?"""

import itertools
from collections.abc import Sequence

from surefoot.effects.app import judge
from surefoot.effects.app.shown import Shown
from surefoot.effects.difference import Difference, Kind
from surefoot.text import template
from surefoot.text.values import Notation
from surefoot.workflow.looks import Shows

_Entry = tuple[str, ...]


def judged_lines(
    expected: Sequence[Shows], before: Sequence[Shown], answer: Sequence[Shown], notation: Notation
) -> judge.Finding:
    """The values of one line must stand in one entry. `expected` are bound."""
    in_order = sorted(expected, key=lambda shows: shows.line)
    lines = [list(group) for _, group in itertools.groupby(in_order, key=lambda shows: shows.line)]
    places = list(dict.fromkeys(shows.place for shows in expected))
    always = [place for place in places if all(place in (shows.place for shows in line) for line in lines)]
    fillers = {(shows.place, text) for shows in expected for text in shows.instead_of}
    old, new = (_entries(some, places, always or places[:1]) for some in (before, answer))
    gone = []
    for entry in old:
        kept = next((other for other in new if _texts(other) == _texts(entry)), None)
        if kept:
            new.remove(kept)
        else:
            gone.append(entry)
    finding = judge.Finding(changed=bool(new or gone))

    def note(kind: Kind, wanted: str, found: str) -> None:
        finding.differences.append(Difference(kind, "the app's lines", wanted, found))

    missing = []
    for line in sorted(lines, key=len, reverse=True):
        if fitting := [entry for entry in new if all(judge.fitting(shows, entry, notation) for shows in line)]:
            new.remove(fitting[0])
        else:
            missing.append(line)
    new, gone = ([entry for entry in some if not fillers & {(s.place, s.text) for s in entry}] for some in (new, gone))
    for line in missing:
        meant = ", ".join(template.known_text(shows.value.text) for shows in line)
        note("partial" if new else "absent", meant, ", ".join(_texts(new.pop(0))) if new else "no such new line")
    for entry in new:
        note("collateral", "no other new line", ", ".join(_texts(entry)))
    for entry in gone:
        note("collateral", f"still there: {', '.join(_texts(entry))}", "the line is gone")
    return finding


def _entries(answer: Sequence[Shown], places: Sequence[str], always: Sequence[str]) -> list[list[Shown]]:
    """The texts at these places, entry by entry. One that lacks a place which every line has is a blank or a sum."""
    entries: list[list[Shown]] = []
    for shown in (shown for shown in answer if shown.place in places):
        last = entries[-1] if entries else []
        if not last or last[0].entry != shown.entry or any(other.place == shown.place for other in last):
            entries.append([])
        entries[-1].append(shown)
    return [entry for entry in entries if {shown.place for shown in entry} >= set(always)]


def _texts(entry: Sequence[Shown]) -> _Entry:
    return tuple(shown.text for shown in entry)
