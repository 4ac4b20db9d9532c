"""Which record the demonstration was about, and which of its cells say so."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote, urlsplit

from surefoot.author.compile import binding
from surefoot.author.compile.binding import Known, Sighting
from surefoot.author.record.recording import Act
from surefoot.match import records
from surefoot.screen import Element, Field, Group, Screen
from surefoot.text import template
from surefoot.text.normal import capture, fits, normal, words
from surefoot.text.secrets import OPAQUE
from surefoot.text.values import yes_or_no
from surefoot.text.words import any_of, whole_word
from surefoot.workflow.parts import BOXES

_CHANGING = re.compile(any_of("age_patterns"), re.IGNORECASE)
_HOLE = "\0"


@dataclass(frozen=True)
class Pick:
    """A record chosen from a list."""

    group: Group
    row: dict[str, str]
    by: tuple[Known, ...] = ()  # the inputs that name it


def key(field: Field) -> str:
    """How a workflow names this cell. A class may be regenerated, so a class is followed by the place in the card."""
    first, last = field.names[0], field.names[-1]
    return f"{first}{records.ALTERNATIVES}{last}" if first.startswith(".") and first != last else first


def is_icon(field: Field) -> bool:
    return field.names[0].startswith("[icon ")


def neighbours(screen: Screen, group: Group, field: Field) -> list[str]:
    """What the other records of the list have in this cell."""
    name = records.column(screen, key(field))
    others = (other for other in screen.groups if other.list == group.list and other is not group)
    return [cell.value for other in others if (cell := records.cell(other, name))]


def is_distinct(screen: Screen, group: Group, field: Field) -> bool:
    return normal(field.value) not in map(normal, neighbours(screen, group, field))


def _text_cells(act: Act, group: Group, typed_in: Collection[str] = ()) -> Iterator[Field]:
    """The record's own cells: not its buttons, and not the boxes that the person types in."""
    for field in group.fields:
        if field.hidden or not field.value or is_icon(field) or not records.cell(group, normal(field.names[0])):
            continue
        inside = [control for ref in field.controls if (control := act.screen.element(ref))]
        typed = any(
            control.role in BOXES and control.name in typed_in and control.value == field.value for control in inside
        )
        if (
            not typed
            and not _is_choice(act, group, field)
            and not _is_buttons(
                act, group, field, [control for control in inside if control.role in ("button", "link")]
            )
        ):
            yield field


def _is_choice(act: Act, group: Group, field: Field) -> bool:
    """Whether a text is only the label of a radio or a tick, as in a form whose questions look like cards."""
    choices = (
        control
        for control in act.screen.elements
        if control.role in ("radio", "checkbox") and group.ref in control.groups
    )
    labels = [control.name for control in choices]
    return group.kind != "row" and field.value in (*labels, " ".join(labels)) and act.verb != "click"


def _is_buttons(act: Act, group: Group, field: Field, controls: Sequence[Element]) -> bool:
    """Whether a cell holds only buttons, such as "Edit Delete", or a link that reads the same in every row."""
    if not controls or normal(" ".join(control.name for control in controls)) != normal(field.value):
        return False
    if _has_key_title(field) or is_proper_name(field.value):
        return False
    others = neighbours(act.screen, group, field)
    return all(other == field.value for other in others) if others else controls[0].role == "button"


def _has_key_title(field: Field) -> bool:
    return bool(whole_word("key_titles").search(" ".join(words(field.names[0]))))


def is_proper_name(text: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d_]\S*( [^\W\d_]\S*)+", text)) and all(word[0].isupper() for word in text.split())


def by_inputs(act: Act, inputs: Sequence[Known], kinds: Collection[str], typed_in: Collection[str]) -> Pick | None:
    """The innermost record around the act that has inputs for cells. A yes or a no is an answer, and names nothing."""
    inputs = [given for given in inputs if given.value.isdigit() or yes_or_no(given.value) is None]
    groups = (group for group in act.screen.around(act.element) if group.kind in kinds) if act.element else ()
    return next((pick for group in groups if (pick := in_group(act, group, inputs, typed_in))), None)


def in_group(act: Act, group: Group, inputs: Sequence[Known], typed_in: Collection[str]) -> Pick | None:
    cells = list(_text_cells(act, group, typed_in))
    row: dict[str, str] = {}
    used: list[Known] = []
    for field, seen in _cells_with_inputs(act, group, cells, inputs):
        if any(given not in used for given in seen.of):
            row[key(field)] = seen.pattern
            used += [given for given in seen.of if given not in used]
    for given in (given for given in inputs if given not in used):
        if split := binding.split_over({key(field): field.value for field in cells}, given):
            row[records.JOINED.join(split[:2])] = split[2]
            used.append(given)
    return Pick(group, row, tuple(used)) if row else None


def _cells_with_inputs(
    act: Act, group: Group, cells: Sequence[Field], inputs: Sequence[Known]
) -> list[tuple[Field, Sighting]]:
    """The cells that hold an input, the plainest first. Of two equal ones, that with its title or its case wins."""
    options = []
    for order, field in enumerate(cells):
        seen = binding.loose(field.value, inputs)
        others = neighbours(act.screen, group, field)
        seen = _without_own_words(seen, others)
        usual = not others or any(fits(template.widened(seen.pattern), other) for other in others)
        if seen.of and seen.literal <= 3 and (usual or not seen.literal):
            titled = any(given.is_about(field.names[0]) for given in seen.of)
            as_given = all(given.value in field.value for given in seen.of)
            is_whole_card = field.names[0] == "text"  # another card may have more in it
            options.append(((seen.literal + seen.wild, not titled, not as_given, is_whole_card, order), field, seen))
    return [(field, seen) for _, field, seen in sorted(options, key=lambda option: option[0])]


def _without_own_words(seen: Sighting, others: Sequence[str]) -> Sighting:
    """The words before a key may be this record's alone, as in `Ann Lee <ann@example.org>` or `Late: INV-7`.

    Other rows show that. With none, it is taken to be so only beside an e-mail address.
    """
    if not seen.literal or len(seen.of) != 1 or not (given := seen.of[0]).like_a_key:
        return seen
    hole = re.escape(given.stand_in)
    set_apart = re.fullmatch(rf".+ ([<(\[]{hole}[>)\]])|[^:]+(: {hole})", seen.pattern)
    is_own = not any(fits(template.widened(seen.pattern), other) for other in others) if others else "@" in given.value
    if not (set_apart and is_own):
        return seen
    return Sighting(template.ANY_TEXT + (set_apart[1] or set_apart[2]), seen.of, 0, 1)


def look_alikes(act: Act, pick: Pick, given: Known) -> Known:
    """The input, with the row's other cells that equal it by coincidence, as the other records show."""
    cells = (field for field in _text_cells(act, pick.group) if key(field) not in pick.row)
    equal = (field for field in cells if normal(field.value) == normal(given.value))
    found = [field for field in equal if _differs_elsewhere(act, pick, given, key(field), template.hole("value"))]
    return replace(given, look_alikes=tuple((field.names[0], field.value) for field in found))


def _differs_elsewhere(act: Act, pick: Pick, given: Known, cell: str, pattern: str) -> bool:
    """Whether some other record has one value where the input stands, and another where this pattern finds it."""
    holder = (
        given.source[0] if given.source else next((key for key, text in pick.row.items() if text == given.stand_in), "")
    )
    for other in (other for other in act.screen.groups if holder and other.list == pick.group.list):
        theirs = records.cell(other, records.column(act.screen, holder))
        readings = (capture(pattern, field.value) for field in records.named(other, records.column(act.screen, cell)))
        values = {normal(unquote(value)) for reading in readings if reading for value in reading.values()}
        if theirs and not theirs.hidden and values and normal(theirs.value) not in values:
            return True
    return False


def is_menu_entry(act: Act, group: Group) -> bool:
    """Whether an item only leads to a part of the app: it has one label, perhaps with a count, and no key."""
    labels = [field.value for field in data_cells(act, group) if words(field.value)]
    shortest = min(labels, key=len, default="")
    if group.kind == "row" or any(words(label) != words(shortest) for label in labels):
        return False
    has_key = any(field.hidden and re.search(r"\d", field.value) for field in group.fields)
    return "navigation" in group.sections or not (has_key or is_proper_name(shortest))


def data_cells(act: Act, group: Group) -> list[Field]:
    """The cells that hold the record's data. Each text is listed once, and times and ages are left out."""
    cells = {normal(field.value): field for field in reversed(list(_text_cells(act, group)))}
    ordered = [field for field in group.fields if cells.get(normal(field.value)) is field]
    steady = [field for field in ordered if not _CHANGING.search(field.value)]
    # A cell of several lines is left out if its pieces are listed, since one of them may be a time.
    return [
        field
        for field in steady
        if "\n" not in field.value or not any(piece is not field and piece.value in field.value for piece in steady)
    ]


def by_itself(act: Act, group: Group, echoes: Collection[str], typed_in: Collection[str]) -> Pick | None:
    """Describes a record that no input names, by the cells that tell it from its neighbours.

    `echoes` are the texts that later screens show. A cell that turns up there is likely to be the record's name.
    """
    allowed = list(_text_cells(act, group, typed_in))
    cells = [field for field in data_cells(act, group) if field in allowed]
    distinct = [field for field in cells if is_distinct(act.screen, group, field)]

    short = [field for field in cells if not binding.is_a_sentence(field.value)]

    def names_it(field: Field) -> bool:
        echoed = any(binding.loose(echo, [Known(field.value, "")]).of for echo in echoes)
        return _has_key_title(field) or (field in distinct and (echoed or is_proper_name(field.value)))

    worded = [field for field in distinct if words(field.value)]
    keyed = [field for field in distinct if field in short and _has_key_title(field)]
    first = next(iter([field for field in worded if field in short] or keyed or worded), None)
    chosen = [field for field in cells if (field in short and names_it(field)) or field is first]
    for attempt in chosen, [field for field in cells if field in chosen or field in distinct], cells:
        row = {key(field): template.escape(field.value) for field in attempt}
        rivals = [other for other, _ in records.matching(act.screen, row) if other.list == group.list] if row else []
        if rivals == [group]:
            return Pick(group, row)
    return None


def other_cells(act: Act, pick: Pick, taken: Collection[str]) -> list[Known]:
    """What else the chosen row says about its record, seen and unseen, to be remembered if it turns up again."""
    found: list[Known] = []
    names = {*taken, template.EXISTING}
    visible = data_cells(act, pick.group)
    for field in visible:
        if not pick.by and key(field) in pick.row:
            found.append(Known(field.value, template.escape(field.value), field.names[0]))
    keys = {part for joined in pick.row for part in (joined, *joined.split(records.JOINED))}
    others = [field for field in visible if key(field) not in keys and len(field.value) <= 80]
    varying = [field for field in others if {*neighbours(act.screen, pick.group, field)} != {field.value}]
    shared = {key(field) for field in varying if not is_distinct(act.screen, pick.group, field)}
    seen = [(field.value, field.names[0], key(field), _HOLE, False) for field in varying]
    candidates = sorted((*seen, *_hidden_keys(act, pick.group)), key=lambda candidate: candidate[2] in shared)
    for value, about, cell, pattern, hidden in candidates:
        equal = binding.whole(value, [*pick.by, *found])
        by_chance = equal and hidden and _differs_elsewhere(act, pick, equal, cell, pattern.replace(_HOLE, "${value}"))
        # A cell may gain a badge or a second line, so an address is made of what the link has.
        is_steadier = equal and equal.source and not equal.hidden and cell == "link" and equal.value == value
        is_read_already = any(other.source and other.source[0] == cell for other in found)
        if (equal and not by_chance and not is_steadier) or is_read_already:
            continue
        name = "_".join(words(about.partition(records.ALTERNATIVES)[0])[:3]) or "cell"
        while name in names:
            name += "_"
        names.add(name)
        pattern = pattern.replace(_HOLE, template.hole(name))
        fields = records.named(pick.group, records.column(act.screen, cell))
        if act.element and (reading := records.remembered(fields, pattern, act.element)) and reading[1][name] == value:
            found.append(Known(value, template.hole(name), about, (cell, pattern), hidden, cell in shared))
    return found


def _hidden_keys(act: Act, group: Group) -> Iterator[tuple[str, str, str, str, bool]]:
    """Each value, what it is about, its cell, and the pattern that finds it there."""
    others = [other for other in act.screen.groups if other.list == group.list and other is not group]
    links = [field.value for other in others for field in records.named(other, "link")]
    of_the_app = _parameters_of_the_app(act.screen)
    for field in (field for field in group.fields if field.hidden and field.value):
        name = field.names[0]
        is_checkbox = any(box.role == "checkbox" for ref in field.controls if (box := act.screen.element(ref)))
        is_a_tick = is_checkbox and "*" in name and yes_or_no(field.value) is not None  # the key is in its name
        if name != "link" and (is_a_tick or not is_distinct(act.screen, group, field)):
            continue
        keys = _keys_in_link(field.value, links, of_the_app) if name == "link" else [(field.value, name, _HOLE)]
        yield from ((value, about, name, pattern, True) for value, about, pattern in keys)


def kinds_in_link(act: Act, pick: Pick) -> list[Known]:
    """The words of the clicked link's path in whose place other records have another, as `firms` for `people`."""

    def paths(group: Group) -> list[list[str]]:
        return [urlsplit(link.value).path.split("/") for link in records.named(group, "link")]

    own = urlsplit(act.element.does).path.split("/") if act.element and "://" in act.element.does else []
    others = (paths(group) for group in act.screen.groups if group.list == pick.group.list and group is not pick.group)
    position = paths(pick.group).index(own) if own in paths(pick.group) else None
    theirs = [] if position is None else [links[position] for links in others if len(links) == len(paths(pick.group))]
    theirs = [path for path in theirs if len(path) == len(own)]
    varying = (word for at, word in enumerate(own) if 1 < len({word, *(path[at] for path in theirs)}) <= len(theirs))
    return [Known(word, template.ANY_TEXT) for word in varying if not re.search(r"\d", word)]


def _parameters_of_the_app(screen: Screen) -> set[tuple[str, str]]:
    """Those that links to several pages have, outside any table: a year, a company or a session."""
    outside = (link for link in screen.elements if all(group.kind != "row" for group in screen.around(link)))
    addresses = [urlsplit(link.does) for link in outside if link.role == "link"]
    uses = Counter(pair for pair, _ in {(pair, each.path) for each in addresses for pair in parse_qsl(each.query)})
    return {pair for pair, paths in uses.items() if paths > 2}


def _keys_in_link(
    link: str, others: Sequence[str], of_the_app: Collection[tuple[str, str]]
) -> Iterator[tuple[str, str, str]]:
    """The pieces of an address that are this record's own, each with the piece before it and a pattern."""
    pieces = re.split(r"([/?&=#])", link)
    shared = {piece for other in others for piece in re.split(r"[/?&=#]", other)}
    is_key = [
        bool(re.fullmatch(r"[\w.~-]+", piece)) and (piece not in shared if others else bool(re.search(r"\d", piece)))
        for piece in pieces
    ]
    places = [index for index in range(2, len(pieces), 2) if is_key[index] and pieces[index + 1 : index + 2] != ["="]]
    for index in sorted(places, key=lambda at: not others and len(pieces[at]) == 1):  # `1` may be any switch
        if (pieces[index - 2], pieces[index]) in of_the_app:
            continue
        before = "".join(
            template.ANY_TEXT if is_key[n] or OPAQUE.fullmatch(piece) else template.escape(piece)
            for n, piece in enumerate(pieces[:index])
        )
        rest = pieces[index + 1 :]
        after = "".join(rest[:1]) + (template.ANY_TEXT if any(rest[1:]) else "")
        yield pieces[index], f"{pieces[index - 2]} id", before + _HOLE + after
