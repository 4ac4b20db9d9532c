"""Which record? The whole cell, in its own column, exactly. Nothing here heals."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import unquote, urlsplit

from surefoot.match import optical
from surefoot.screen import Element, Field, Group, Ref, Screen
from surefoot.text.normal import capture, fits, normal
from surefoot.workflow.describe import ANYWHERE
from surefoot.workflow.parts import BOXES

ALTERNATIVES = " | "
JOINED = " + "
"""Between two columns or places whose texts are read as one, with a space between them."""
MAIN = " > main text"
"""Ends the name of a cell's or a heading's text less its badges and fainter lines. With none, that is all its text."""
ADDRESS = "page address"
"""The place of the page's own address, for a screen that shows the record nowhere else."""


def column(screen: Screen, key: str) -> str:
    """The name that a key such as `.name | div 1` has on this screen: the first of its names that any record uses."""
    if JOINED in key and ALTERNATIVES in key:
        return JOINED.join(column(screen, part) for part in key.split(JOINED))
    names = [normal(key), *(normal(name) for name in key.split(ALTERNATIVES))]
    if len(names) == 2:
        return names[0]
    used = {normal(name) for group in screen.groups for field in group.fields for name in field.names}
    return next((name for name in names if name in used), names[0])


def named(group: Group, name: str) -> list[Field]:
    """The group's fields of this name, which comes from `column`."""
    found = [field for field in group.fields if any(normal(alias) == name for alias in field.names)]
    return found or (named(group, name.removesuffix(MAIN)) if name.endswith(MAIN) else [])


def cell(group: Group, name: str) -> Field | None:
    """The group's one field of this name, or two that are read as one. None if two columns have that title."""
    pieces = _pieces(group, name)
    if len(pieces) < 2:
        return pieces[0] if pieces else None
    return Field(
        pieces[0].ref,
        (name,),
        " ".join(piece.value for piece in pieces).strip(),
        tuple(ref for piece in pieces for ref in piece.controls),
        cut=any(piece.cut for piece in pieces),
        doubt=" ".join(piece.doubt for piece in pieces).strip(),
    )


def _pieces(group: Group, name: str) -> list[Field]:
    found = [named(group, name)]
    if not found[0] and JOINED in name:
        found = [named(group, part) for part in name.split(JOINED)]
    return [fields[0] for fields in found] if all(len(fields) == 1 for fields in found) else []


def remembered(fields: Sequence[Field], pattern: str, control: Element) -> tuple[Ref, dict[str, str]] | None:
    """Reads the pattern's names from these cells, which must agree. Of several links, that of the control counts."""
    holding = [field for field in fields if control.ref in field.controls] or fields
    readings = [(field.ref, values) for field in holding if (values := capture(pattern, field.value)) is not None]
    return readings[0] if readings and all(values == readings[0][1] for _, values in readings) else None


def matching(screen: Screen, row: Mapping[str, str]) -> list[tuple[Group, tuple[Field, ...]]]:
    """Each group whose cells are these, with those cells."""
    if screen.optical:
        groups = [group for group, _, doubt in possible(screen, row) if not doubt]
    else:
        keyed = _keyed(screen, row)
        groups = [group for group, cells in keyed if all(map(partial(_shows, group), row.values(), cells))]
    names = [column(screen, key) for key in row]
    return [(group, tuple(piece for name in names for piece in _pieces(group, name))) for group in groups]


def _shows(group: Group, pattern: str, field: Field) -> bool:
    mains = (other for other in group.fields if field.names[0] + MAIN in other.names)
    return any(fits(pattern, each.value) for each in (field, *mains))


def possible(screen: Screen, row: Mapping[str, str]) -> list[tuple[Group, tuple[Field, ...], str]]:
    """On pixels: each group that could be misread as this one, with its cells and any doubt that it is."""
    patterns, keyed = list(row.values()), _keyed(screen, row)
    found = []
    for group, cells in keyed:
        if all(map(optical.could_be, patterns, cells)):
            neighbours = [theirs for other, theirs in keyed if other is not group and other.list == group.list]
            found.append((group, cells, optical.doubt(patterns, cells, neighbours)))
    return found


def _keyed(screen: Screen, row: Mapping[str, str]) -> list[tuple[Group, tuple[Field, ...]]]:
    """Each group that has these columns, with its cells in them."""
    names = [column(screen, key) for key in row]
    groups = ((group, tuple(field for name in names if (field := cell(group, name)))) for group in screen.groups)
    return [(group, cells) for group, cells in groups if len(cells) == len(names)]


def closest(wanted: str, texts: Iterable[str]) -> list[str]:
    """Near misses, for messages only."""
    return difflib.get_close_matches(wanted, list(dict.fromkeys(texts)), 3, 0.4)


def facts(screen: Screen, picked_list: str = "") -> list[Element]:
    """What the screen says about the record that is open: texts and box values, outside any list of records."""
    address = urlsplit(screen.address)._replace(scheme="", netloc="").geturl()
    found = [Element("", "text", "", unquote(address), place=ADDRESS)]
    boxes = [element for element in screen.elements if element.role in BOXES]
    for element in screen.elements:
        around = (group for group in screen.around(element) if not _is_part_of_a_form(screen, group, element, boxes))
        if element.place and not any(group.kind in ("row", "card") or group.list == picked_list for group in around):
            found.append(element)
    return found


def _is_part_of_a_form(screen: Screen, group: Group, box: Element, boxes: Sequence[Element]) -> bool:
    """The lines and the sections of a form may look like cards. But their boxes all have names of their own."""
    if group.kind != "card" or box.role not in BOXES or screen.optical:
        return False
    name = _unnumbered(box.name)
    if any(other is not box and _unnumbered(other.name) == name for other in boxes):
        return False
    in_list = [other for other in boxes if _lies_in(screen, other, group.list)]
    return len({other.name for other in in_list}) > 2 and any(group.ref not in other.groups for other in in_list)


def _unnumbered(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _lies_in(screen: Screen, element: Element, list_name: str) -> bool:
    return any(group.list == list_name for group in screen.around(element))


def on_record(known: list[Element], place: str, pattern: str) -> list[Element]:
    """The facts that show the wanted record at this place. None do if a box there shows another."""
    there = [*at(known, place), *(fact for fact in known if fact.place == place + MAIN)]
    if place != ANYWHERE and any(fact.role in BOXES and not fits(pattern, fact.value) for fact in there):
        return []
    showing = [fact for fact in there if fits(pattern, fact.value) and not fact.doubt and not fact.cut]
    return showing and (_halves(known, place) or showing)


def unclear(known: list[Element], place: str, pattern: str) -> list[Element]:
    """On pixels: the facts at this place that may show the wanted record, but are cut short or hard to read."""
    vague = (fact for fact in at(known, place) if fact.cut or fact.doubt)
    return [fact for fact in vague if optical.could_be(pattern, Field(fact.ref, (), fact.value, cut=fact.cut))]


def at(known: list[Element], place: str) -> list[Element]:
    if halves := _halves(known, place):
        value = " ".join(half.value for half in halves).strip()
        doubt = " ".join(half.doubt for half in halves).strip()
        return [replace(halves[0], value=value, doubt=doubt, cut=any(half.cut for half in halves))]
    found = [fact for fact in known if place == ANYWHERE or normal(fact.place) == normal(place)]
    return found or (at(known, place.removesuffix(MAIN)) if place.endswith(MAIN) else [])


def _halves(known: list[Element], place: str) -> list[Element]:
    """For a place such as `First name + Last name`, the one fact at each."""
    found = [at(known, part) for part in place.split(JOINED)] if JOINED in place else []
    return [there[0] for there in found] if all(len(there) == 1 for there in found) else []
