"""Pure: the places at which one answer of the app shows each demonstrated line, with its values in one entry."""

from collections.abc import Sequence

from surefoot.author.compile.compiler import Draft
from surefoot.author.compile.lines import rolled
from surefoot.author.rehearse.entered import Entered
from surefoot.author.rehearse.places import value_in
from surefoot.effects.app.shown import Shown
from surefoot.text import template
from surefoot.text.values import Value
from surefoot.workflow.looks import Shows
from surefoot.workflow.rows import line_of


def line_in(entered: Entered) -> int:
    return max(map(line_of, template.names(entered.pattern)), default=0)


def places_of_lines(
    draft: Draft, answer: Sequence[Shown], left: Sequence[Entered]
) -> tuple[list[Shows], list[Entered]]:
    """As `places_of`. The longest values say which entries are the lines, and the others are looked for in those."""
    columns: dict[str, list[Entered]] = {}
    for entered in filter(line_in, left):
        columns.setdefault(rolled(entered.pattern), []).append(entered)
    found: list[Shows] = []
    covered: list[Entered] = []
    entries: dict[int, set[tuple[str, ...]]] = {}  # by line
    for column in sorted(columns.values(), key=lambda column: (-len(column), -min(len(each.meant) for each in column))):
        seen = [_sightings(draft, entered, answer, entries.get(line_in(entered))) for entered in column]
        places = [
            place
            for place in seen[0]
            if all(place in other for other in seen) and place not in (shows.place for shows in found)
        ]
        if not places:
            continue
        place = max(
            places,
            key=lambda place: (not template.has_wildcard(seen[0][place][0][0].text), seen[0][place][0][1].is_box),
        )
        forms = (value for other in seen for value, _ in other[place])
        value = rolled(max(forms, key=lambda value: value.form))
        found.append(Shows(place, value, adds=value.form != "item"))
        covered += column
        entries |= {
            line_in(entered): {shown.entry for _, shown in other[place]}
            for entered, other in zip(column, seen, strict=True)
        }
    if found and found[0].adds:
        ours = set().union(*entries.values())
        there = [shown for shown in answer if shown.place == found[0].place]
        last = max(index for index, shown in enumerate(there) if shown.entry in ours)
        # In a new record every other entry is a blank line or a sum. In an old one only a single last entry may be.
        others = there if draft.workflow.creates else there[last + 1 :] if last == len(there) - 2 else []
        fillers = tuple(dict.fromkeys(shown.text for shown in others if shown.entry not in ours))
        found[0] = Shows(found[0].place, found[0].value, adds=True, instead_of=fillers)
    return found, covered


def _sightings(
    draft: Draft, entered: Entered, answer: Sequence[Shown], entries: set[tuple[str, ...]] | None
) -> dict[str, list[tuple[Value, Shown]]]:
    found: dict[str, list[tuple[Value, Shown]]] = {}
    for shown in answer:
        if (entries is None or shown.entry in entries) and (value := value_in(draft, entered, shown)):
            found.setdefault(shown.place, []).append((value, shown))
    return found
