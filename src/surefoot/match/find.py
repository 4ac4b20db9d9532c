"""Screen + target -> Found, Missing, Ambiguous or Incomplete. The record comes first, then the control inside it."""

import itertools
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote_plus

from surefoot.match import heal, likeness
from surefoot.match.records import cell, closest, column, matching, possible
from surefoot.reasons import Cause
from surefoot.screen import Element, Field, Group, Ref, Screen
from surefoot.text.normal import fits, normal
from surefoot.text.quoting import listed, quoted
from surefoot.text.template import ANY_NUMBER, ANY_TEXT, escape, plain
from surefoot.workflow.model import Evidence
from surefoot.workflow.parts import BOXES, Target


@dataclass(frozen=True)
class Found:
    element: Element
    record: Group | None = None
    cells: tuple[Field, ...] = ()  # those that identify the record
    healed_from: str | None = None


@dataclass(frozen=True)
class Missing:
    reason: str
    record: Group | None = None  # set if the record is there and only the control is not
    cause: Cause = "control_missing"


@dataclass(frozen=True)
class Ambiguous:
    reason: str
    cause: Cause = "control_ambiguous"


@dataclass(frozen=True)
class Incomplete:
    reason: str
    cause: Cause = "record_unclear"


Match = Found | Missing | Ambiguous | Incomplete


def find(screen: Screen, target: Target, roles: Collection[str], evidence: Evidence | None = None) -> Match:
    """`target` is bound. With `evidence`, a control that is gone may be found under a new name."""
    if screen.truncated and target.row:
        return Incomplete("Too many rows are like this one to compare them all. Search first, or add a key column.")
    if screen.optical and target.row and (misread := _misread(screen, target)):
        return misread
    roles = (target.role,) if target.role else roles
    match = _find(screen, target, roles, evidence)
    if not isinstance(match, Missing) or match.cause == "record_missing":
        return match
    others = (_find(screen, replace(target, name=escape(name)), roles) for name in target.also)
    if accepted := [other for other in others if not isinstance(other, Missing)]:
        return accepted[0] if len(accepted) == 1 else Ambiguous(f"Several of {listed(target.also)} are here.")
    return _healed(screen, target, evidence, match) if evidence else match


def relocate(screen: Screen, ref: Ref, target: Target, role: str) -> Element | None:
    """A control that was set, or the one that a re-render has put in its place."""
    if element := screen.element(ref):
        return element
    again = find(screen, replace(target, which="") if target.which == "empty" else target, (role,))
    return again.element if isinstance(again, Found) else None


def select_behind(screen: Screen, box: Element) -> Element | None:
    """A drawn drop-down may follow a select, to which it passes its choice on. That is what the form sends."""
    pairs = itertools.pairwise(screen.elements)
    return next((one for one, after in pairs if after.ref == box.ref and one.role == "select" != box.role), None)


def _misread(screen: Screen, target: Target) -> Ambiguous | Incomplete | None:
    listed_rows = [match for match in possible(screen, target.row) if match[0].kind != "lone"]
    doubts = [doubt for _, _, doubt in listed_rows if doubt]
    if doubts and len(listed_rows) > 1:
        texts = listed(", ".join(field.value for field in cells) for _, cells, _ in listed_rows[:3])
        return Ambiguous(
            f"{len(listed_rows)} rows could be misread as this one: {texts}. Add an input such as an id.",
            "record_ambiguous",
        )
    return Incomplete(doubts[0]) if doubts else None


def _find(screen: Screen, target: Target, roles: Collection[str], evidence: Evidence | None = None) -> Match:
    rows = (group for group in screen.groups if group.kind == "row" and target.row and target.within)
    in_column = {ref for group in rows if (field := cell_within(group, target)) for ref in field.controls}
    controls = [element for element in screen.elements if element.role in roles]
    controls = [element for element in controls if element.ref in in_column or _under(element, target.within)]
    named = [element for element in controls if fits(target.name, element.name)]
    named = named or [element for element in controls if _is_its_field(target.name, element)]
    if evidence and target.name == ANY_TEXT:  # where a value stood, this record may have a link that deletes it
        named = [element for element in named if not likeness.path_of(element)]
    if not target.row:
        return _one(screen, named, target, controls, evidence)

    matches = {group.ref: (group, cells) for group, cells in matching(screen, target.row)}
    if target.role == "cell":
        matches = {ref: match for ref, match in matches.items() if _under(match[0], target.within)}
    shown_in = {group.list for group, cells in matches.values() if not is_typed(screen, cells)}
    matches = {ref: match for ref, match in matches.items() if not _is_filter_row(screen, *match, shown_in)}
    if target.role == "cell":
        matches = {ref: match for ref, match in matches.items() if not _is_filter(screen, *match, shown_in)}
        if any(group.kind != "lone" for group, _ in matches.values()):
            matches = {ref: match for ref, match in matches.items() if match[0].kind != "lone"}
        inside = {ref: _cell_control(screen, group, target) for ref, (group, _) in matches.items()}
    else:
        inside = {ref: _held(screen, group, named, target) for ref, (group, _) in matches.items()}

    # A namesake in the same list is a twin even if it lacks the control. One in a side panel is the same record.
    lists = {matches[ref][0].list for ref in inside if inside[ref]}
    rivals = [group for group, _ in matches.values() if group.list in lists]
    rivals = _innermost(rivals or [group for group, _ in matches.values() if group.kind in ("row", "card")])
    if len(rivals) > 1 and not _is_one_record(rivals, inside, matches[rivals[0].ref][1]):
        return Ambiguous(
            f"{len(rivals)} rows match. Add an input that tells them apart, or do this one by hand.", "record_ambiguous"
        )
    rivals = rivals or _innermost(group for group, _ in matches.values() if _held(screen, group, controls, target))
    if not rivals:
        return Missing(_no_record(screen, target), cause="record_missing")
    record, cells = matches[rivals[0].ref]
    match = _one(
        screen, inside[record.ref], target, [element for element in controls if record.ref in element.groups], evidence
    )
    if isinstance(match, Found):
        return replace(match, record=record, cells=cells)
    return replace(match, record=record) if isinstance(match, Missing) else match


def name_by_field(box: Element) -> str:
    """What a box with no text before it is called, or an input's button that shows only signs, such as `>>`."""
    if box.role == "button" and box.name.startswith("[icon") and re.fullmatch(r"\W+", box.code):
        return f"[{box.code.strip()} button]"
    return f"[{re.sub(r'[0-9]+', '', box.field)} box]" if box.field and box.role in BOXES else ""


def _is_its_field(name: str, box: Element) -> bool:
    """On another record some text may stand before such a box, and be taken for its label."""
    return name == name_by_field(box) != ""


def cell_within(record: Group, target: Target) -> Field | None:
    """In a record, `in` may be the title of a column."""
    return cell(record, normal(plain(target.within))) if target.within else None


def _is_filter(screen: Screen, group: Group, cells: Sequence[Field], shown_in: Collection[str]) -> bool:
    """A part of a form has the key only because it was typed there, in a box that is labelled like the column.

    `shown_in` are the lists that have the key as plain text.
    """
    is_beside_the_list = shown_in and group.list not in shown_in
    return bool(group.kind == "block" or is_beside_the_list) and is_typed(screen, cells)


def _is_filter_row(screen: Screen, group: Group, cells: Sequence[Field], shown_in: Collection[str]) -> bool:
    """Above its records a table may have a box for each column. That row has no id, and holds only the search."""
    if group.kind != "row" or group.list not in shown_in or screen.optical or not is_typed(screen, cells):
        return False
    others = [field for field in group.fields if field not in cells]
    has_data = any(field.hidden or (field.value and not field.controls) for field in others)
    above = itertools.takewhile(lambda other: other is not group, screen.groups)
    keys_above = (cell(other, normal(field.names[0])) for other in above if other.list == group.list for field in cells)
    return not has_data and not any(key and key.value for key in keys_above)


def is_typed(screen: Screen, cells: Sequence[Field]) -> bool:
    """Whether these cells are only what boxes hold."""
    controls = (screen.element(ref) for field in cells for ref in field.controls)
    boxes = {control.value for control in controls if control and control.role in BOXES}
    return all(field.value in boxes for field in cells)


def _is_one_record(lines: Sequence[Group], inside: Mapping[Ref, Sequence[Element]], cells: Sequence[Field]) -> bool:
    """A search may list a record twice, with one address.

    That holds the record's key or, if each line is in a list of its own as a best hit is, ends in a number.
    """
    controls = (inside[line.ref] for line in lines)
    addresses = {held[0].does if len(held) == 1 and held[0].role == "link" else "" for held in controls}
    if len(addresses) > 1 or not (address := addresses.pop()):
        return False
    if len({line.list for line in lines}) == len(lines) and re.search(r"[^/]/\d+/?$", address):
        return True
    pieces = {normal(unquote_plus(piece)) for piece in re.split("[/?&=#]", address)}
    return all(normal(field.value) in pieces for field in cells)


def _under(thing: Element | Group, within: str) -> bool:
    """A title may have the record's own value after its colon, as in `Telephone: 555 0101`."""
    titles = (*thing.sections, thing.place) if isinstance(thing, Element) else thing.sections
    return not within or any(fits(within, title) or fits(within, title.partition(": ")[0]) for title in titles)


def _innermost(groups: Iterable[Group]) -> list[Group]:
    groups = list(groups)
    outer = {ref for group in groups for ref in group.groups}
    return [group for group in groups if group.ref not in outer]


def _held(screen: Screen, record: Group, controls: list[Element], target: Target) -> list[Element]:
    """The record's own controls: not those of another record nested in it, as under "Results for Jane"."""
    columns = [(column(screen, key), pattern) for key, pattern in target.row.items()]

    def belongs(element: Element) -> bool:
        for group in screen.around(element):
            if group.ref == record.ref:
                return True
            others = (not fits(pattern, field.value) for name, pattern in columns if (field := cell(group, name)))
            if (record.kind == "lone" or group.kind in ("row", "card")) and any(others):
                return False
        return False

    return [element for element in controls if record.ref in element.groups and belongs(element)]


def _cell_control(screen: Screen, record: Group, target: Target) -> list[Element]:
    """A cell is clicked on its link: its only one, or the one that its first line is."""
    field = cell(record, column(screen, plain(target.name)))
    if not field:
        return []
    links = [
        element for ref in dict.fromkeys(field.controls) if (element := screen.element(ref)) and element.role == "link"
    ]
    first_line = [normal(line) for line in field.value.splitlines()[:1]]
    links = [link for link in links if len(links) == 1 or normal(link.name) in first_line]
    return (
        links
        if len({link.does or link.ref for link in links}) == 1
        else [Element(field.ref, "cell", field.value, groups=(record.ref,))]
    )


def _one(
    screen: Screen, named: Sequence[Element], target: Target, others: Sequence[Element], evidence: Evidence | None
) -> Match:
    name = quoted(plain(target.name))
    demonstrated = likeness.as_demonstrated(screen, named, evidence) if evidence else None
    if target.which == "empty":
        if named and all(element.value for element in named):
            return Missing(f"No {name} is empty.")
        named = [element for element in named if not element.value]
    elif target.which and named:
        position, count = map(int, target.which.split(" of "))
        if len(named) != count:
            miscounted = Ambiguous(f"There are {len(named)} of {name}, not {count} as demonstrated.")
            return Found(demonstrated) if demonstrated else miscounted
        named = [named[position - 1]]
    if not named:
        near = closest(plain(target.name), (element.name for element in others))
        return Missing(f"There is no {name}." + (f" Closest: {listed(near)}." if near else ""))
    if len({element.does or element.ref for element in named}) > 1:
        several = Ambiguous(f"There are {len(named)} of {name}, and nothing says which one is meant.")
        return Found(demonstrated) if demonstrated else several
    if named[0].doubt and named[0].role == "option":  # suggestions are records
        return Incomplete(f"{name} cannot be read for certain. {named[0].doubt}")
    return Found(named[0])


def _no_record(screen: Screen, target: Target) -> str:
    columns = [column(screen, key) for key in target.row]
    rows = [(group, [field for name in columns if (field := cell(group, name))]) for group in screen.groups]
    texts = [
        ", ".join(field.value for field in row)
        for group, row in rows
        if len(row) == len(columns) and (group.kind == "row" or not is_typed(screen, row))  # a search box is no row
    ]
    if not texts:
        titles = [field.names[0] for group in screen.groups[:1] if group.kind == "row" for field in group.fields]
        shown = f" The columns are {listed(title for title in titles if ' > ' not in title)}." if titles else ""
        return f"No row on this screen has {' and '.join(target.row)}.{shown}"
    near = closest(", ".join(plain(pattern) for pattern in target.row.values()), texts)
    return f"No such row among {len(texts) + screen.omitted}." + (f" Closest: {listed(near)}." if near else "")


def counterparts(screen: Screen, target: Target) -> list[Match]:
    """What stands where the target would, and says "Edit" for its "Add", or "Add" for its "Edit"."""
    controls = (element for element in screen.elements if element.role in ("button", "link"))
    names = {element.name for element in controls if heal.is_counterpart(plain(target.name), element.name)}
    matches = (_find(screen, replace(target, name=escape(name), role=""), ("button", "link")) for name in names)
    return [match for match in matches if not isinstance(match, Missing)]


def _recounted(screen: Screen, target: Target, evidence: Evidence) -> Found | None:
    """`Notes` is `Notes (2)` on a record that has some, and the other way round."""
    bare = likeness.without_count(target.name.replace(ANY_NUMBER, "0"))
    named = [element for element in screen.elements if likeness.without_count(escape(element.name)) == bare]
    old, known = plain(target.name), {*evidence.beside, *evidence.elsewhere}
    if not any(likeness.is_recount(old, name, evidence.role) for name in known - {old}):  # as `Day 1` and `Day 2` are
        named += (each for each in screen.elements if likeness.is_recount(old, each.name, evidence.role))
    control = None if target.row else likeness.as_demonstrated(screen, named, evidence)
    return Found(control) if control else None


def _healed(screen: Screen, target: Target, evidence: Evidence, missing: Missing) -> Match:
    old = plain(target.name)
    if evidence.adds_or_edits and not screen.optical:  # on pixels no gate would hold the write of another form
        others = counterparts(screen, target)
        if len(others) == 1 and isinstance(others[0], Found):
            return replace(others[0], healed_from=old)
    if recounted := _recounted(screen, target, evidence):
        return recounted
    same_role = [element for element in screen.elements if element.role == evidence.role]
    if missing.record:  # its other links may be its own data, which differs from the demonstrated record's
        data = {normal(field.value) for field in missing.record.fields if evidence.role == "link"}
        same_role = [element for element in same_role if missing.record.ref in element.groups]
        same_role = [
            element for element in same_role if heal.same_meaning(old, element.name) or normal(element.name) not in data
        ]
    present = [element.name for element in same_role]
    gone, arrived = heal.changes(evidence, present, present)
    candidates = [element for element in same_role if element.name in arrived and heal.same_meaning(old, element.name)]
    if len({element.name for element in candidates}) == 1:
        beside = (element.name for element in same_role if missing.record or element.area == candidates[0].area)
        if new := heal.renamed(old, *heal.changes(evidence, beside, present)):
            match = _find(screen, replace(target, name=escape(new)), (evidence.role,))
            if isinstance(match, Found):
                return replace(match, healed_from=old)
    if arrived and len(arrived) <= 3 and old in gone:
        advice = f"New here: {listed(arrived)}. If that is the same {evidence.role}, show that with `surefoot teach`."
        return replace(missing, reason=f"There is no {quoted(old)}. {advice}")
    return missing
