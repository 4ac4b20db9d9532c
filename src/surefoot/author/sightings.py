"""Where the screens after the list show which record is open."""

from collections.abc import Collection, Mapping, Sequence

from surefoot.author import binding
from surefoot.author.binding import Known, Sighting
from surefoot.author.recording import Act
from surefoot.author.subject import Subject
from surefoot.match import records
from surefoot.screen import Element
from surefoot.workflow import template


def _rank(fact: Element) -> int:
    """Headings, then labelled values, then any other text."""
    return 0 if "heading " in fact.place else 2 if " > " in fact.place else 1


def checks(acts: Sequence[Act], subject: Subject) -> dict[int, dict[str, str]]:
    """For each act before which the places that show the record change: the places from then on."""
    found = {}
    held: dict[str, str] = {}
    stale = {(own.place, own.value) for own in acts[subject.index].screen.elements} if subject.index >= 0 else set()
    for index, act in enumerate(acts):
        if index <= subject.index or not act.screen.elements:
            continue
        # A box that the person types in shows what was typed, whichever record is open.
        listed = records.facts(act.screen, subject.pick.group.list if subject.pick else "")
        facts = [fact for fact in listed if fact.role == "text" or fact.name not in subject.typed_in]
        pick = subject.pick_at(act)
        in_own_row = pick and subject.pick and pick.row == subject.pick.row
        places = {} if in_own_row else _places(facts, subject, stale)
        arrived = places.keys() - held.keys() - {own.place for own in acts[index - 1].screen.elements}
        if places != held and not (held and _hold(held, facts, subject.values) and not arrived):
            found[index] = held = places
    return found


def _hold(places: Mapping[str, str], facts: list[Element], values: Mapping[str, str]) -> bool:
    return all(records.on_record(facts, place, template.bind(pattern, values)) for place, pattern in places.items())


def _places(facts: list[Element], subject: Subject, stale: Collection[tuple[str, str]]) -> dict[str, str]:
    """For each value that names the record: its most prominent place, and the one nearest to the control.

    The row's other cells count only where a likeness cannot be chance. `stale` texts were there before the record
    was chosen, so they may not depend on it.
    """
    names, cells, values = subject.names, subject.cells, subject.values
    address, *texts = facts
    known = [*names, *(cell for cell in cells if len(cell.value) >= 3 and not cell.hidden)]
    seen: list[tuple[Element, Sighting]] = []
    for fact in texts:
        sighting = binding.loose(fact.value, known)
        exactly = not sighting.literal and not sighting.wild
        short = any(len(own.value) < 3 and not exactly and not own.is_about(fact.value) for own in sighting.of)
        if sighting.of and sighting.literal <= 3 and not short and _hold({fact.place: sighting.pattern}, facts, values):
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
    if template.names(pattern) and _hold({address.place: pattern}, facts, values):
        return {address.place: pattern}
    return {}
