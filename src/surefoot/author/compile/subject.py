"""The record that a demonstration is about: the act that chose it, and every value that belongs to it."""

import itertools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from surefoot.author.compile import binding, identity
from surefoot.author.compile.binding import Known
from surefoot.author.compile.identity import Pick
from surefoot.author.record.recording import Act
from surefoot.match import records
from surefoot.match.find import is_typed
from surefoot.screen import Group
from surefoot.text import template
from surefoot.text.normal import SEPARATOR, fits, normal, words

_LISTED = ("row", "card")
_MOST_LINKS = 6
"""A card with more texts than this, all of them controls, is a menu."""
_MOST_CELLS = 16
"""A lone box with more texts than this is a page, and no item of a list."""


@dataclass(frozen=True)
class Subject:
    index: int  # of the act that chose the record; -1 if none did
    act: Act | None
    pick: Pick | None
    names: Sequence[Known]  # the values that say which record is meant
    cells: Sequence[Known]  # the rest of its row
    inputs: Sequence[Known]
    typed_in: Collection[str]  # names of the boxes that the person typed or chose in
    choices: Sequence[Known] = ()  # the inputs that say which of several controls is pressed for the record

    @property
    def known(self) -> list[Known]:
        return [*self.names, *(cell for cell in self.cells if not cell.shared)]

    @property
    def in_routes(self) -> list[Known]:
        """What the path of a request may hold of this record."""
        return [*self.known, *(identity.kinds_in_link(self.act, self.pick) if self.act and self.pick else ())]

    @property
    def values(self) -> dict[str, str]:
        """What each name in the workflow stood for in the demonstration."""
        named = (known for known in (*self.inputs, *self.cells) if template.names(known.stand_in))
        return {template.names(known.stand_in)[0]: known.value for known in named}

    def pick_at(self, act: Act) -> Pick | None:
        """The record that an act takes place in: the subject, or one of another list that an input names."""
        if act is self.act:
            return self.pick
        if act.is_suggestion or not act.element:
            return None
        if self.pick:
            row = {key: template.bind(pattern, self.values) for key, pattern in self.pick.row.items()}
            for group, cells in records.matching(act.screen, row):
                is_filter = self.act and act.at < self.act.at and is_typed(act.screen, cells)
                alike = group.list == self.pick.group.list or (group.kind in _LISTED and not is_filter)
                if group.ref in act.element.groups and alike:
                    return Pick(group, self.pick.row, self.pick.by)
        others = [given for given in self.inputs if not binding.whole(act.value or "", [given])]
        pick = identity.by_inputs(act, others, _LISTED, self.typed_in)
        is_option = pick and self.act and act.at > self.act.at and _is_a_menu(act, pick.group)
        return None if is_option or (pick and _is_an_answer(act, pick)) else pick


def _is_a_menu(act: Act, group: Group) -> bool:
    """Whether it is one entry of a menu, or a whole menu."""
    texts = [field for field in group.fields if not field.hidden]
    is_whole = group.kind == "card" and len(texts) > _MOST_LINKS and all(field.controls for field in texts)
    return is_whole or identity.is_menu_entry(act, group)


def _is_an_answer(act: Act, pick: Pick) -> bool:
    """Whether the cells that hold inputs are only what the item's own selects show, as in a form of questions."""
    cells = (records.cell(pick.group, records.column(act.screen, key)) for key in pick.row)
    selects = {(element.ref, element.value) for element in act.screen.elements if element.role == "select"}
    is_setting = act.is_setter and pick.group.kind != "row"
    return is_setting and all(cell and any((ref, cell.value) in selects for ref in cell.controls) for cell in cells)


NOBODY = Subject(-1, None, None, (), (), (), ())
"""The subject of signing in."""


def _mentioned(texts: Iterable[str], inputs: Sequence[Known]) -> list[Known]:
    """The inputs that are one of these texts, or stand in one."""
    inside = [given for given in inputs if len(given.value) > 1]
    found = [given for text in texts for given in (binding.whole(text, inputs), *binding.loose(text, inside).of)]
    return [given for given in inputs if given in found]


def _entered(acts: Sequence[Act], inputs: Sequence[Known]) -> list[Known]:
    by_value = _mentioned((text for act in acts if not act.input for text in act.newly_entered), inputs)
    return [given for given in inputs if given in by_value or any(act.input == given.about for act in acts)]


def _clicked(act: Act) -> str:
    return act.element.name if act.element and act.is_click else ""


def _chosen_among_alike(act: Act, inputs: Sequence[Known]) -> Sequence[Known]:
    """The inputs that tell a control from others beside it, as `Paused` does in `Move to Paused` or as a column.

    A link or a key may open a further record, whose page must then be checked.
    """
    if not act.element or act.verb not in ("click", "tick", "untick", "fill") or act.element.role == "link":
        return ()
    seen = binding.loose(act.element.name, [given for given in inputs if len(given.value) > 1 and not given.like_a_key])
    others = (each for each in act.screen.elements if each.role == act.element.role and each.name != act.element.name)
    return seen.of if any(fits(template.widened(seen.pattern), other.name) for other in others) else ()


def find_subject(acts: Sequence[Act], inputs: Sequence[Known]) -> Subject:
    typed_in = {box.name for act in acts if (box := act.element if act.verb == "fill" else act.box)}
    found = _by_inputs(acts, inputs, typed_in) or _by_itself(acts, inputs, typed_in)
    index, pick = found or (_opened_by_name(acts, inputs), None)
    later = acts[index + 1 :]
    entering = acts[index:] if pick else later  # the first act in a record may enter a value already
    written = [*_entered(entering, inputs), *(binding.whole(_clicked(act), inputs) for act in later)]
    among = {given for act in entering if pick and pick.by for given in _chosen_among_alike(act, inputs)}
    choices = [given for given in inputs if pick and given in among and given not in (*pick.by, *written)]
    names = [given for given in inputs if (pick and given in pick.by) or given not in (*written, *choices)]
    if not pick:
        return Subject(index, None, None, names, (), inputs, typed_in)
    cells = identity.other_cells(acts[index], pick, [given.about for given in inputs])
    names += [cell for cell in cells if not cell.source]
    cells = [cell for cell in cells if cell.source and (not cell.shared or _stands_with_a_name(cell, names, later))]
    names = [identity.look_alikes(acts[index], pick, name) for name in names]
    return Subject(index, acts[index], pick, names, cells, inputs, typed_in, choices)


def _stands_with_a_name(cell: Known, names: Sequence[Known], acts: Sequence[Act]) -> bool:
    """Whether a heading shows the cell beside a name, as `Dr` does in `Dr Ann Lee`. It then varies with the record."""
    headings = {text.value for act in acts for text in act.screen.elements if "heading " in text.place}
    parts = (part for heading in headings for part in SEPARATOR.split(binding.exact(heading, names)))
    return any(template.names(part) and binding.loose(part, [cell]).of for part in parts)


def _by_inputs(acts: Sequence[Act], inputs: Sequence[Known], typed_in: Collection[str]) -> tuple[int, Pick] | None:
    """The first act in a record that has inputs for cells, and that record.

    Records of real lists are preferred to lone boxes. An input that is entered later is probably a value to write, so
    it names the record only if no other input does.
    """
    if listed := _first_pick(acts, inputs, typed_in, _LISTED):
        return listed
    lone = _first_pick(acts, inputs, typed_in, ("block", "lone"))
    reused = _first_pick(acts, inputs, typed_in, _LISTED, reused=True)
    # An app may have the name of the open record typed again, to confirm.
    is_confirmed = lone and reused and reused[0] < lone[0] and all(given in reused[1].by for given in lone[1].by)
    return reused if is_confirmed else lone or reused


def _first_pick(
    acts: Sequence[Act],
    inputs: Sequence[Known],
    typed_in: Collection[str],
    kinds: Collection[str],
    *,
    reused: bool = False,
) -> tuple[int, Pick] | None:
    """With `reused`, also by an input that is entered later."""
    for index, act in enumerate(acts):
        written = [given for given in _entered(acts[index:], inputs) if given not in _entered(acts[:index], inputs)]
        usable = [
            given for given in inputs if given not in written or (reused and (given.like_a_key or " " in given.value))
        ]
        if kinds != _LISTED:  # a form that shows what was chosen in it is no record of that name
            chosen = _entered([earlier for earlier in acts[: index + 1] if earlier.verb == "choose"], inputs)
            usable = [given for given in usable if given not in chosen]
        pick = None if act.is_suggestion else identity.by_inputs(act, usable, kinds, typed_in)
        if pick and kinds != _LISTED and _is_in_open_form(acts[: index + 1], pick, inputs):
            continue
        if pick and (kinds == _LISTED or _is_like_an_item(acts, index, pick)):
            return index, _only_hit(acts[: index + 1], pick, typed_in) or pick
    return None


def _is_in_open_form(acts: Sequence[Act], pick: Pick, inputs: Sequence[Known]) -> bool:
    """A form may be laid out like a list, with the key in a box. Its record was opened before, by its name."""
    *earlier, act = acts
    cells = [cell for key in pick.row if (cell := records.cell(pick.group, records.column(act.screen, key)))]
    names = (each.element.name for each in earlier if each.element and each.sent and each.verb in ("click", "choose"))
    return is_typed(act.screen, cells) and any(binding.whole(name, inputs) for name in names)


def _only_hit(acts: Sequence[Act], pick: Pick, typed_in: Collection[str]) -> Pick | None:
    """A search may list its hits under titles. What looks like a card is then a list with one item."""
    act = acts[-1]
    if pick.group.kind != "card" or not act.element or not _entered(acts[:-1], pick.by):
        return None
    inside = itertools.takewhile(lambda group: group is not pick.group, act.screen.around(act.element))
    item = next((group for group in inside if group.kind == "lone" and " li." in group.list), None)
    hit = identity.in_group(act, item, pick.by, typed_in) if item else None
    return hit if hit and hit.by == pick.by else None


def _is_like_an_item(acts: Sequence[Act], index: int, pick: Pick) -> bool:
    """Whether a lone box is an item of a list. The record's own page also holds its name and its controls."""
    if sum(_is_named_alike(group, pick) for group in acts[index].screen.groups) > 1:
        return True
    searched = any(act.verb == "fill" for act in acts[:index])
    page = any(name.startswith("h1 ") or " h1 " in name for field in pick.group.fields for name in field.names)
    clicked = acts[index].element
    page &= not (searched and clicked and clicked.role == "spot")  # a hit may be clicked anywhere, and a page is not
    leads_on = acts[index].is_click and (index < len(acts) - 1 or acts[index].verb != "click")
    is_small = sum(not field.hidden for field in pick.group.fields) <= _MOST_CELLS
    return not page and is_small and (searched or leads_on or bool(acts[index].next_page))


def _is_named_alike(group: Group, pick: Pick) -> bool:
    """Whether a box is of the picked one's list, and has all the same cells."""
    names = [[field.names for field in one.fields if not field.hidden] for one in (group, pick.group)]
    return group.list == pick.group.list and names[0] == names[1]


def _by_itself(acts: Sequence[Act], inputs: Sequence[Known], typed_in: Collection[str]) -> tuple[int, Pick] | None:
    """The record that no input names: the first that was chosen for its data, or else the last item that led on."""
    fallback = None
    for index, act in enumerate(acts):
        if not (element := act.element) or act.is_suggestion or _names_shown(acts[: index + 1], inputs):
            continue
        kinds = ("row",) if act.verb == "choose" else _LISTED  # a form's questions repeat their Yes and No like cards
        plain_text = element.role == "spot"
        group = next(
            (
                outer
                for outer in act.screen.around(element)
                if outer.kind in kinds or (plain_text and outer.kind == "block")
            ),
            None,
        )
        if not group or identity.is_menu_entry(act, group) or _is_a_question(acts, index, group):
            continue
        chosen = _entered([earlier for earlier in acts[:index] if earlier.box], inputs)
        if group.kind == "card" and any(binding.whole(field.value, chosen) for field in group.fields):
            continue  # it is a form, in which an input was chosen
        later = (fact for following in acts[index + 1 :] for fact in records.facts(following.screen, group.list)[1:])
        echoes = {normal(fact.value) for fact in later}
        echoes -= {normal(text.value) for text in act.screen.elements if text.role == "text"}
        if not (pick := identity.by_itself(act, group, echoes, typed_in)):
            continue
        cells = identity.data_cells(act, group)
        repeated = sum(other.name == element.name and other.role == element.role for other in act.screen.elements) > 1
        has_data = len(cells) > 1 and (plain_text or any(not field.controls for field in cells))
        if repeated or (has_data and (act.is_click or act.verb == "tick")):
            return index, pick
        if words(_clicked(act)) and normal(_clicked(act)) in echoes:
            fallback = index, pick
    return None if _names_shown(acts, inputs) else fallback


def _is_a_question(acts: Sequence[Act], index: int, group: Group) -> bool:
    """Whether an item is one question of a form: the person answers it, and it asks or others are answered too."""
    if not acts[index].is_setter:
        return False
    answers = (act for act in acts if act.is_setter and act.element)
    answered = {
        outer.ref
        for act in answers
        if act.element
        for outer in act.screen.around(act.element)
        if outer.list == group.list
    }
    return len(answered) > 1 or any(
        re.search(r"[?？:：]\W*$", field.value) for field in group.fields if not field.hidden
    )


def _names_shown(acts: Sequence[Act], inputs: Sequence[Known]) -> bool:
    """Whether a heading on the way shows an input: then the record was reached without a list."""
    headings = (text.value for act in acts for text in act.screen.elements if "heading " in text.place)
    return any(len(given.value) >= 3 for given in _mentioned(headings, inputs))


def _opened_by_name(acts: Sequence[Act], inputs: Sequence[Known]) -> int:
    """Without a list: the act that opened the record whose key was typed, chosen or clicked. Otherwise -1."""
    named = ((index, _mentioned([act.entered, _clicked(act)], inputs)) for index, act in enumerate(acts))
    first, key = next(((index, key) for index, key in named if key), (-1, []))
    if not key or not (control := acts[first].box or acts[first].element):
        return -1
    # A radio's label, or the title of its column, was there all along.
    labels = {(text.ref, text.value) for text in acts[first].screen.elements} if control.role == "radio" else set()
    for index, act in list(enumerate(acts))[first + 1 : first + 4]:
        facts = (text for text in records.facts(act.screen)[1:] if (text.ref, text.value) not in labels)
        texts = (text.value for text in facts if text.role == "text" or text.name != control.name)
        if _mentioned(texts, key) and not act.is_suggestion and acts[index - 1].verb != "fill":
            return index - 1
    # A search's hit may be one button, which unfolds the record's form in place.
    hits = (index for index, act in list(enumerate(acts))[first + 1 : first + 3] if act.verb == "click")
    is_search = acts[first].verb == "fill"
    return next((index for index in hits if is_search and _mentioned(_clicked(acts[index]).splitlines(), key)), -1)
