"""Where the screens after the list show which record is open."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from surefoot.author.compile import binding
from surefoot.author.compile.binding import Known, Sighting
from surefoot.author.compile.subject import Subject
from surefoot.author.record.recording import Act
from surefoot.match import records
from surefoot.screen import Element
from surefoot.text import template
from surefoot.text.dates import dates
from surefoot.text.normal import words
from surefoot.text.secrets import OPAQUE


def checks(acts: Sequence[Act], subject: Subject, searches: Iterable[Act] = ()) -> dict[int, dict[str, str]]:
    """For each act before which the places that show the record change: the places from then on.

    `searches` came before these acts.
    """
    found = {}
    held: dict[str, str] = {}
    stale = {(text.place, text.value) for text in acts[subject.index].screen.elements} if subject.index >= 0 else set()
    states = _states(acts, subject)
    typed_in = {
        (box.name, box.field) for act in (*searches, *acts) if (box := act.element if act.verb == "fill" else act.box)
    }
    for index, act in enumerate(acts):
        if index <= subject.index or not act.screen.elements:
            continue
        # A box that the person types in shows what was typed, whichever record is open.
        listed = records.facts(act.screen, subject.pick.group.list if subject.pick else "")
        facts = [fact for fact in listed if fact.role == "text" or (fact.name, fact.field) not in typed_in]
        to_fill = {later.element.ref for later in acts[index:] if later.verb == "fill" and later.element}
        taken = {box.place for box in listed if box.ref in to_fill}  # boxes with no label may share one name
        facts = [fact for fact in facts if fact.role == "text" or fact.place not in taken]
        pick = subject.pick_at(act)
        in_own_row = pick and subject.pick and pick.row == subject.pick.row
        places = {} if in_own_row else _places(facts, subject, stale, states)
        if _are_in_a_list_of_links(places, act) and any(sent.request.kind == "page" for sent in acts[index - 1].sent):
            places = _places(facts[:1], subject, stale, states) or places
        arrived = places.keys() - held.keys() - {text.place for text in acts[index - 1].screen.elements}
        if places != held and not (held and _hold(held, facts, subject.values) and not arrived):
            found[index] = held = places
    return found


def _are_in_a_list_of_links(places: Collection[str], act: Act) -> bool:
    """That may be a trail of visited pages, in which the name moves. A loaded page's own address is steadier."""
    links = {each.name for each in act.screen.elements if each.role == "link"}
    listed = {each.place for each in act.screen.elements if each.value in links and re.search(r"> li \d", each.place)}
    return bool(places) and listed.issuperset(places)


def _states(acts: Sequence[Act], subject: Subject) -> list[Known]:
    """The short texts that the record has as values, such as its kind. Each stands for any text."""
    texts = {field.value for field in subject.pick.group.fields} if subject.pick else set()
    for act in acts[subject.index + 1 :]:
        texts |= {fact.value for fact in records.facts(act.screen) if fact.role == "select" or _rank(fact) == 1}
    return [Known(text, template.ANY_TEXT) for text in sorted(texts) if re.fullmatch(r"[^\W\d]+( [^\W\d]+)?", text)]


def _rank(fact: Element) -> int:
    """Headings, then labelled values, then any other text."""
    return 0 if "heading " in fact.place else 2 if " > " in fact.place else 1


def _hold(places: Mapping[str, str], facts: list[Element], values: Mapping[str, str]) -> bool:
    return all(records.on_record(facts, place, template.bind(pattern, values)) for place, pattern in places.items())


@dataclass(frozen=True)
class _Seen:
    fact: Element
    sighting: Sighting
    stale: bool  # it was there before the record was chosen, so it may not depend on it

    @property
    def noise(self) -> int:
        return self.sighting.literal + self.sighting.wild

    @property
    def rank(self) -> int:
        return _rank(self.fact)

    def shows(self, known: Known) -> bool:
        """A value as short as `7` counts only beside a `#`, or a word for what it is."""
        is_long = len(known.value) >= 3 or known.shared or f"#{known.value}" in self.fact.value
        return known in self.sighting.of and (is_long or known.is_about(f"{self.fact.place} {self.fact.value}"))

    def may_show_another_cell(self, known: Known) -> bool:
        """Whether its label or its case is that of a cell which only happens to equal the value in this record."""
        return any(
            (Known(text, "", title).is_about(self.fact.place) and not self.is_labelled_as(known))
            or (text in self.fact.value and known.value not in self.fact.value)
            for title, text in known.look_alikes
        )

    def is_labelled_as(self, known: Known) -> bool:
        label = set(words(self.fact.place))
        return self.rank == 1 and label >= set(words(known.about)) != set()


def _sighting(fact: Element, known: Sequence[Known], states: Sequence[Known]) -> Sighting:
    """Beside a number that names the record, a word that is one of its values may vary, as `Bug` in `Bug #16`."""
    seen = binding.loose(fact.value, [value for value in known if not value.shared])
    if not (seen.of and seen.literal):
        return seen
    if all(re.fullmatch(r"\S*\d\S*", value.value) for value in seen.of):
        masked = binding.loose(fact.value, [*seen.of, *states])
        return replace(masked, of=seen.of, wild=masked.wild + len(masked.of) - len(seen.of))
    return binding.loose(fact.value, known) if _rank(fact) == 0 else seen


def _split(name: Known, texts: Sequence[Element]) -> list[_Seen]:
    """Two labelled values that make up the name."""
    labelled = {fact.place: fact for fact in texts if _rank(fact) == 1}
    split = binding.split_over({place: fact.value for place, fact in labelled.items()}, name)
    if not split:
        return []
    fact = replace(labelled[split[0]], place=records.JOINED.join(split[:2]))
    return [_Seen(fact, Sighting(split[2], (name,), 0, 0), stale=False)]


def _places(
    facts: list[Element], subject: Subject, stale: Collection[tuple[str, str]], states: Sequence[Known]
) -> dict[str, str]:
    """For each value that names the record: its most prominent place, and the one nearest to the control."""
    address, *texts = facts
    cells = [cell for cell in subject.cells if not cell.hidden and not cell.is_a_sentence]
    known = [*subject.names, *(cell for cell in cells if len(cell.value) >= 3 or cell.shared)]
    seen = [_Seen(fact, _sighting(fact, known, states), (fact.place, fact.value) in stale) for fact in texts]
    seen += (shown for name in subject.names for shown in _split(name, texts))
    seen = [
        shown
        for shown in seen
        if shown.sighting.of and shown.sighting.literal <= 3 and all(map(shown.shows, shown.sighting.of))
        if _hold({shown.fact.place: shown.sighting.pattern}, facts, subject.values)
    ]
    seen.sort(key=lambda shown: (shown.stale, shown.rank, shown.fact.distance, shown.noise))

    # A name in plain text may stand in a trail of visited pages, where its place moves. A key alone is steadier.
    keys = [cell for cell in subject.cells if cell.like_a_key]
    alone = [(fact, key) for fact in texts for key in keys if fact.role == "text" and fact.value == key.value]
    if all(shown.rank == 2 for shown in seen):
        for fact, key in (pair for pair in alone if (pair[0].place, pair[0].value) not in stale):
            return {fact.place: key.stand_in}

    chosen: list[_Seen] = []
    for name in subject.names:
        if showing := _without_coincidences([shown for shown in seen if shown.shows(name)], name):
            chosen += (showing[0], min(showing, key=lambda shown: (shown.stale, shown.fact.distance)))
    for cell in (cell for cell in cells if not cell.shared):
        chosen += [shown for shown in seen if shown.shows(cell) and _is_no_chance(cell, shown, alone=not chosen)][:1]
    if chosen:
        return {shown.fact.place: shown.sighting.pattern for shown in chosen}
    keys = [key for key in subject.known if len(key.value) >= 3 or key.is_about(address.value)]
    pieces = re.split("([?&=])", binding.address(address.value, keys))
    steady = (template.ANY_TEXT if _is_of_one_search(piece, subject) else piece for piece in pieces)
    places = {address.place: "".join(steady)}
    return places if template.names(places[address.place]) and _hold(places, facts, subject.values) else {}


def _is_of_one_search(piece: str, subject: Subject) -> bool:
    """A long code in a query belongs to one search or session, and so does a longer text around the key."""
    return "/" not in piece and bool(OPAQUE.fullmatch(piece) or binding.loose(piece, subject.names).of)


def _without_coincidences(showing: list[_Seen], name: Known) -> list[_Seen]:
    """A login may equal a first name. Of several labelled values, only that with the name's own label then counts."""
    showing = [shown for shown in showing if not shown.may_show_another_cell(name)] or showing[:1]
    if not any(shown.is_labelled_as(name) for shown in showing):
        return showing
    return [shown for shown in showing if shown.rank != 1 or shown.is_labelled_as(name)]


def _is_no_chance(cell: Known, seen: _Seen, *, alone: bool) -> bool:
    """Whether another cell of the row is what the page shows here, and does not merely equal it for this record."""
    same_date = dates(cell.value) and cell.is_about(seen.fact.place)
    return cell.like_a_key or bool(
        not seen.noise
        and (seen.rank < 2 or cell.value in seen.fact.value)
        and ((seen.rank == 0 and " > " not in seen.fact.place) or alone or same_date)
    )
