"""The plainest description of a control that the real matcher resolves to the demonstrated one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from surefoot.author.compile import binding, identity
from surefoot.author.compile.binding import Known
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.match import heal, likeness
from surefoot.match.find import Found, counterparts, find
from surefoot.screen import Element, Field, Group
from surefoot.text import template
from surefoot.text.normal import normal, words
from surefoot.text.quoting import quoted
from surefoot.text.words import whole_word, word_set
from surefoot.workflow.describe import conditions
from surefoot.workflow.model import Evidence
from surefoot.workflow.parts import BOXES, CLICKABLE, Target
from surefoot.workflow.steps import Choose, ControlStep, Fill, PointerStep


def aimed(
    step: ControlStep,
    act: Act,
    name: str,
    pick: identity.Pick | None,
    known: Sequence[Known],
    values: Mapping[str, str],
) -> ControlStep:
    """The step with its target. `name` is the control's name as a template, and `pick` the record that it lies in."""
    element = act.box or act.element
    assert element
    for target in _candidates(step, act, element, name, pick, known):
        attempt = replace(step, target=replace(target, next_page=act.next_page if target.row else ""))
        match = find(act.screen, target.bind(values), step.roles)
        if isinstance(match, Found) and _is_same(match, element, target):
            return attempt
    if pick and pick.by:
        raise SurefootError(
            f"Another row is also the one where {conditions(pick.row, values)}. "
            "Add an input that tells them apart, such as an id."
        )
    advice = " In a list, let its titles show before you scroll." if act.screen.optical else ""
    raise SurefootError(
        f"Nothing on the screen tells the {element.role} {quoted(element.name)} from the others like it. "
        f"Record again, and choose it by something that a person can read.{advice}"
    )


def _is_same(match: Found, element: Element, target: Target) -> bool:
    if target.role == "cell":
        return match.record is not None and match.record.ref in element.groups
    if target.role == "text":
        return match.element.place == element.place
    return match.element.ref == element.ref or (bool(element.does) and match.element.does == element.does)


def _candidates(
    step: ControlStep, act: Act, element: Element, name: str, pick: identity.Pick | None, known: Sequence[Known]
) -> Iterator[Target]:
    listed = next((group for group in act.screen.around(element) if group.kind in ("row", "card")), None)
    picked_row = pick.row if pick else {}
    new_line = listed and listed.kind == "row" and not identity.data_cells(act, listed)
    if isinstance(step, Fill) and not pick and new_line and not element.value:
        yield Target(name, which="empty")  # other records may have more lines in this table
    unnamed = None if pick or not listed else identity.by_itself(act, listed, (), ())
    if unnamed:  # its cells may hold the key of the record that is open
        keys = [value for value in known if value.is_telling]
        unnamed = replace(
            unnamed, row={key: binding.exact(template.plain(text), keys) for key, text in unnamed.row.items()}
        )
    clicked = isinstance(step, PointerStep)
    for row, group in [
        (picked_row, pick.group if pick else None),
        *([(unnamed.row, unnamed.group)] if unnamed else []),
    ]:
        plain = Target(name, row=row, also=act.other_names if act.label else ())
        is_steady = not act.under_pointer or element.role == "spot"  # a row may be drawn just as the pointer comes
        if clicked and group and is_steady and _is_data(act, element, group, name, row):
            plain = _cell(element, group, row)
            # A button may not fill its cell.
            if element.role == "button" and group.kind == "row" and "\n" not in element.name:
                yield Target(name if template.names(name) else template.ANY_TEXT, row=row, within=plain.name)
        elif element.role in ("spot", "text"):
            if listed and not identity.is_menu_entry(act, listed):
                continue
            if listed:
                yield Target(name, "text")
            plain = Target(name, "text", within=template.escape(element.place))
        elif clicked and element.role not in CLICKABLE:
            plain = replace(plain, role=element.role)
        sections = group.sections if plain.role == "cell" and group else element.sections
        under = [replace(plain, within=binding.numbers_wild(title, known)) for title in _steadiest(act, sections)]
        if not row and any(_is_counterpart_elsewhere(element, other) for other in act.screen.elements):
            yield from under[:1]
        if act.under_pointer and group and not plain.role:
            holding = (field for field in group.fields if element.ref in field.controls and not field.hidden)
            yield from (replace(plain, within=template.escape(field.names[0])) for field in holding)
        if not act.shows_choice or act.label or row or plain.within:
            yield plain
        yield from under
        if clicked and not plain.role:
            yield replace(plain, role=element.role)
        if isinstance(step, Fill):
            yield replace(plain, which="empty")
    # By count, and only among controls: a record is never known by its position.
    if act.shows_choice:  # with no label to stand under, its old name is all there is
        yield Target(template.escape(element.name), row=picked_row)
    names_record = template.names(name) or element.role == "option"
    if not names_record and (not listed or pick or not _has_data(act, element, listed)):
        twins = [
            other
            for other in act.screen.elements
            if other.role in step.roles and normal(other.name) == normal(element.name)
        ]
        twins = [other for other in twins if not pick or pick.group.ref in other.groups]
        if element in twins and (pick or not _may_be_rows(act, twins, known)):
            yield Target(name, row=picked_row, which=f"{twins.index(element) + 1} of {len(twins)}")


def _has_data(act: Act, control: Element, item: Group) -> bool:
    """An entry of a menu is only its control. Its namesakes may then be counted, if they are in other menus."""
    others = (each for each in act.screen.elements if (each.role, each.name) == (control.role, control.name))
    in_list = [each for each in others if any(group.list == item.list for group in act.screen.around(each))]
    return any(cell.value != control.name or in_list != [control] for cell in identity.data_cells(act, item))


def _steadiest(act: Act, titles: Sequence[str]) -> list[str]:
    """The titles, with those last that are a sentence or a labelled value, and so are this record's alone."""
    values = {text.value for text in act.screen.elements if text.place and not re.search("heading | > ", text.place)}
    values |= {box.value for box in act.after.elements if box.role in BOXES}  # as Edit puts its value into a box
    labels = (title.partition(": ")[0] for title in titles if ": " in title and not act.screen.optical)
    return sorted(
        (*labels, *titles),
        key=lambda title: not act.screen.optical and (title in values or binding.is_a_sentence(title)),
    )


def _is_counterpart_elsewhere(control: Element, other: Element) -> bool:
    """If one field has "Add" and another "Edit", they will be the other way round on some record."""
    return (
        other.role == control.role
        and other.sections != control.sections
        and heal.is_counterpart(control.name, other.name)
    )


def _may_be_rows(act: Act, twins: Sequence[Element], known: Sequence[Known]) -> bool:
    """On pixels, a list whose titles were out of sight is only a run of texts, with a control for each."""
    bare = (text.value for text in act.screen.elements if text.place in ("text", "list"))
    return act.screen.optical and (len(twins) > 2 or any(binding.whole(text, known) for text in bare))


def _is_data(act: Act, element: Element, group: Group, name: str, row: Mapping[str, str]) -> bool:
    """Whether the thing clicked is named by the record's own text, as against "Open" or "Edit $name"."""
    if element.role in ("spot", "text") or "\n" in element.name:
        return True
    is_whole_cell = any(element.ref in field.controls and field.value == element.name for field in group.fields)
    if act.verb == "double_click" and is_whole_cell:  # that edits the cell, whatever it holds
        return True
    holding = [field for field in identity.data_cells(act, group) if element.ref in field.controls]
    cells = [field for field in holding if field.value == element.name]
    if any(template.has_wildcard(pattern := row.get(identity.key(field), "")) and pattern != name for field in cells):
        return True  # it is the key's cell, with words that vary
    if template.names(name):
        return bool(holding) and not words(template.known_text(name))
    others = {other.ref for other in act.screen.groups if other.list == group.list and other is not group}
    if others:
        return bool(cells) and not any(
            control.name == element.name and others & {*control.groups} for control in act.screen.elements
        )
    if cells and Known(element.name, "").like_a_key:  # such as a phone number
        return True
    if cells and group.kind != "row" and element.role == "link" and cells[0] is identity.data_cells(act, group)[0]:
        return normal(element.name) not in word_set("opening")  # a card begins with its title
    return bool(cells) and group.kind == "row" and not whole_word("action_titles").search(cells[0].names[0])


def _cell(element: Element, group: Group, row: Mapping[str, str]) -> Target:
    """The picture or the cell that was clicked or, for a click on the record as a whole, the cell that names it."""
    holding = [field for field in group.fields if element.ref in field.controls and not field.hidden]

    def is_too_wide(field: Field) -> bool:  # a cell may hold a row's actions too, under its title
        return (group.kind != "row" or len(field.controls) > 1) and field.value != element.name

    if "text" not in row:  # that is all of a card's text, and another card may have more
        holding = [field for field in holding if field.names[0] != "text"]
    holding.sort(key=lambda field: (not identity.is_icon(field), is_too_wide(field)))
    return Target(template.escape(identity.key(holding[0]) if holding else next(iter(row))), "cell", row)


def evidence_for(act: Act, step: ControlStep, pick: identity.Pick | None, record: Sequence[Known]) -> Evidence | None:
    """None for whatever must never heal: cells, suggestions, items of a list, and names that hold a value.

    An item of a menu or a toolbar is never renamed, but may gain a count, or be told from a namesake.
    """
    element, target = act.box or act.element, step.target
    if not element or target.role in ("cell", "text") or element.role == "option":
        return None
    if act.shows_choice:  # this says only that it leads to no other page
        return None if likeness.path_of(element) else Evidence(element.role, ())
    items = [group for group in act.screen.around(element) if group.kind in ("row", "card") and not target.row]
    is_choice = isinstance(step, Choose) and element.role in ("radio", "button")
    is_choice = is_choice and not binding.loose(element.name, record).of
    if not is_choice and template.names(target.name):
        return None
    if not is_choice and items and element.role in ("link", "button"):
        is_in_a_menu = all(field.hidden or field.value == element.name for group in items for field in group.fields)
        is_its_title = any(field.value == element.name for group in items for field in group.fields)
        likeness_alone = _with_likeness(Evidence(element.role, ()), act, element, target, record)
        is_tool = element.role == "button" and not is_its_title
        return replace(likeness_alone, adds_or_edits=False) if is_in_a_menu or is_tool else None
    same_role = [control for control in act.screen.elements if control.role == element.role]
    if pick:
        data = {normal(field.value) for field in pick.group.fields if element.role == "link"} - {normal(element.name)}
        beside = dict.fromkeys(
            control.name
            for control in same_role
            if pick.group.ref in control.groups and normal(control.name) not in data
        )
        return _with_likeness(Evidence(element.role, tuple(beside)), act, element, target, record)
    beside = dict.fromkeys(control.name for control in same_role if control.area == element.area)
    elsewhere = dict.fromkeys(other.name for other in same_role if other.name not in beside)
    return _with_likeness(Evidence(element.role, tuple(beside), tuple(elsewhere)), act, element, target, record)


def _with_likeness(evidence: Evidence, act: Act, element: Element, target: Target, record: Sequence[Known]) -> Evidence:
    """Adds what tells a control from others that another record's page may have, if it does so on this one."""
    is_clicked = element.role in ("button", "link", "tab", "menuitem") and act.is_click
    if not (is_clicked or (element.role in BOXES and not target.row and not act.screen.optical)):
        return evidence
    values = {name: known.value for known in record for name in template.names(known.stand_in)}
    segments = likeness.path_of(element).split("/")
    path = "/".join(template.ANY_TEXT if _may_vary(part, record) else template.escape(part) for part in segments)
    sections = tuple(binding.numbers_wild(section, record) for section in element.sections)
    bound = replace(evidence, leads_to=path, sections=tuple(template.bind(section, values) for section in sections))
    namesakes = [other for other in act.screen.elements if other.name == element.name]
    is_told = (target.row and not target.which) or likeness.as_demonstrated(act.screen, namesakes, bound) is not None
    alone = is_clicked and heal.adds_or_edits(element.name) and not counterparts(act.screen, target.bind(values))
    evidence = replace(evidence, leads_to=path, sections=sections) if is_told else evidence
    return replace(evidence, adds_or_edits=alone)


def _may_vary(segment: str, record: Sequence[Known]) -> bool:
    record_words = {word for known in record for word in words(known.value)}
    return bool(re.search(r"\d", segment) or record_words & set(words(segment)))
