"""Where the screens after the list show which record is open."""

from collections.abc import Collection, Mapping, Sequence

from surefoot.author import binding
from surefoot.author.binding import Known, Sighting
from surefoot.match import records
from surefoot.screen import Element, Screen
from surefoot.workflow import template


def _rank(fact: Element) -> int:
    """Headings, then labelled values, then any other text."""
    return 0 if "heading " in fact.place else 2 if " > " in fact.place else 1


def showing(screen: Screen, picked_list: str, typed_in: Collection[str]) -> list[Element]:
    """The facts of a screen, less the boxes that the person types in: those show what we typed, whatever is open."""
    return [fact for fact in records.facts(screen, picked_list) if fact.role == "text" or fact.name not in typed_in]


def hold(places: Mapping[str, str], facts: list[Element], values: Mapping[str, str]) -> bool:
    return all(records.on_record(facts, place, template.bind(pattern, values)) for place, pattern in places.items())


def places(
    facts: list[Element],
    names: Sequence[Known],
    cells: Sequence[Known],
    stale: Collection[tuple[str, str]],
    values: Mapping[str, str],
) -> dict[str, str]:
    """For each value that names the record: its most prominent place, and the one nearest to the control.

    `cells` are the row's other values. They count only where a likeness cannot be chance. `stale` texts were there
    before the record was chosen, so they may not depend on it.
    """
    address, *texts = facts
    known = [*names, *(cell for cell in cells if len(cell.value) >= 3 and not cell.hidden)]
    seen: list[tuple[Element, Sighting]] = []
    for fact in texts:
        sighting = binding.loose(fact.value, known)
        exactly = not sighting.literal and not sighting.wild
        short = any(len(own.value) < 3 and not exactly and not own.is_about(fact.value) for own in sighting.of)
        if sighting.of and sighting.literal <= 3 and not short and hold({fact.place: sighting.pattern}, facts, values):
            seen.append((fact, sighting))

    def best(own: Known, candidates: list[tuple[Element, Sighting]]) -> dict[str, str]:
        ranked = [
            (
                (fact.place, fact.value) in stale,
                _rank(fact),
                fact.distance,
                sighting.literal + sighting.wild,
                fact,
                sighting,
            )
            for fact, sighting in candidates
            if own in sighting.of and (len(own.value) >= 3 or own.is_about(f"{fact.place} {fact.value}"))
        ]
        if not ranked:
            return {}
        prominent = min(ranked, key=lambda row: (row[0], row[1], row[2], row[3]))
        nearest = min(ranked, key=lambda row: (row[0], row[2], row[1], row[3]))
        return {row[4].place: row[5].pattern for row in (prominent, nearest)}

    chosen: dict[str, str] = {}
    for own in names:
        chosen = best(own, seen) | chosen
    for cell in cells:
        telling = [
            (fact, sighting)
            for fact, sighting in seen
            if cell.like_a_key or (not sighting.literal and not sighting.wild and (_rank(fact) == 0 or not chosen))
        ]
        for place, pattern in list(best(cell, telling).items())[:1]:
            chosen.setdefault(place, pattern)
    if chosen:
        return chosen
    keys = [own for own in (*names, *cells) if len(own.value) >= 3 or own.is_about(address.value)]
    pattern = binding.address(address.value, keys)
    if template.names(pattern) and hold({address.place: pattern}, facts, values):
        return {address.place: pattern}
    return {}
