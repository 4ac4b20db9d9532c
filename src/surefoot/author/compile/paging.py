"""Which page the record was on is a position, so turning pages is no step. A run reads all the pages."""

from collections import Counter
from collections.abc import Sequence

from surefoot.author.compile import binding, identity
from surefoot.author.compile.binding import Known
from surefoot.author.compile.outline import line
from surefoot.author.record.recording import Act
from surefoot.match import pages
from surefoot.match.pages import Pagers
from surefoot.screen import Group, Screen
from surefoot.text import template
from surefoot.workflow.parts import BOXES


def without_paging(acts: Sequence[Act], inputs: Sequence[Known], left_out: list[str]) -> list[Act]:
    """The acts less those that turned pages, which are added to `left_out`. The next act learns the pager's name."""
    kept: list[Act] = []
    for act in acts:
        if record := _record_at(act, inputs):
            later = act.screen
            while kept and not _names_an_input(kept[-1], inputs) and _turned_a_page(kept[-1], later, record):
                if _is_within_the_task(kept, record, inputs):
                    break
                turn = kept.pop()
                act.next_page = _name_of_pager(turn, record) or act.next_page
                later = turn.screen
                left_out.append(line(turn, "a run reads every page of the list"))
            if record.kind == "lone" and not act.next_page:
                act.next_page = _pager_of_one_card(act.screen, record)
        kept.append(act)
    return kept


def _names_an_input(act: Act, inputs: Sequence[Known]) -> bool:
    """A short number may be an input and a page's number by chance."""
    telling = [given for given in inputs if len(given.value) > 2]
    return bool(act.element and binding.loose(act.entered or act.element.name, telling).of)


def _is_within_the_task(acts: Sequence[Act], record: Group, inputs: Sequence[Known]) -> bool:
    """Whether the last act led to the next page of a form: its record was open already, or its lines were filled in."""
    if record.kind == "lone":
        keys = [given for given in inputs if any(binding.loose(cell.value, [given]).of for cell in record.fields)]
        texts = (text.value for text in acts[-1].screen.elements if text.role == "text")
        return any(binding.loose(text, [key for key in keys if key.is_telling]).of for text in texts)
    return any(
        act.verb in ("fill", "choose") and act.element and group.ref in act.element.groups
        for act in acts[-2:-1]
        for group in _like(act.screen, record)
    )


def _record_at(act: Act, inputs: Sequence[Known]) -> Group | None:
    """A box that stands alone is taken for a record only if an input names it."""
    if not act.element or act.is_suggestion:
        return None
    others = [given for given in inputs if not binding.whole(act.entered, [given])]
    if pick := identity.by_inputs(act, others, ("row", "card", "block", "lone"), ()):
        return pick.group
    record = next((group for group in act.screen.around(act.element) if group.kind in ("row", "card")), None)
    is_in_a_pager = record and len(record.fields) < 2 and pages.is_pager(act.element.name)
    is_in_a_form = record and record.kind == "card" and act.verb in ("fill", "choose")
    is_in_a_menu = record and len(record.fields) == 1 and identity.is_menu_entry(act, record)
    return record if record and record.fields and not (is_in_a_pager or is_in_a_form or is_in_a_menu) else None


def _like(screen: Screen, record: Group) -> list[Group]:
    """The records of the same list on another screen."""
    names = set(record.fields[0].names)
    return [group for group in screen.groups if group.fields and set(group.fields[0].names) == names]


def _layout(screen: Screen) -> Counter[str]:
    """The places of a screen's texts and the roles of its controls, less its pager."""
    others = (element for element in screen.elements if not pages.is_pager(element.name))
    return Counter(element.place or element.role for element in others)


def _is_another_card(before: Screen, after: Screen) -> bool:
    """Another card has the same boxes and much the same layout. The next step of a form has not."""
    roles = (*BOXES, "radio", "checkbox")
    boxes = [{each.name for each in screen.elements if each.role in roles} for screen in (before, after)]
    one, other = _layout(before), _layout(after)
    return boxes[0] == boxes[1] and 2 * (one & other).total() > (one | other).total()


def _turned_a_page(act: Act, later: Screen, record: Group) -> bool:
    control = act.box or act.element
    if not control or not (act.verb == "click" or (act.verb == "choose" and _may_be_chosen_page(act))):
        return False
    if record.kind == "lone":
        is_pager = pages.is_pager(control.name) or pages.ends_in_an_arrow(control.name)
        return is_pager and not pages.acts_on_the_list(control) and _is_another_card(act.screen, later)
    before, after = _like(act.screen, record), _like(later, record)
    lists = {group.list for group in before}
    if not before or any(group.list in lists for group in act.screen.around(control)):
        return False
    if len(before) == 1 and not pages.is_pager(control.name):  # such as the one line of a filter
        return False
    if Pagers(act.screen, lists).includes(control, 1):
        return True
    # In any words: a control under the list that brought other records, or added to those shown.
    below = {near.ref for listing in pages.listings_of(act.screen, lists) for near in listing.below.controls}
    old, new = ([tuple(field.value for field in group.fields) for group in groups] for groups in (before, after))
    has_grown = len(new) > len(old) + 1 and new[0] == old[0]
    may_page = act.verb == "click" and control.ref in below and not pages.acts_on_the_list(control)
    return may_page and bool(new) and (has_grown or not {*old} & {*new})


def _may_be_chosen_page(act: Act) -> bool:
    """A page's number may be a button that stays down, or an option of a select."""
    return bool(pages.page_number(act.entered)) and not (act.element and act.element.role == "radio")


def _name_of_pager(turn: Act, record: Group) -> str:
    """Empty if a run will find the pager by itself, or if this one leads back. `$#` stands for numbered pages."""
    control = turn.box or turn.element
    assert control
    if pages.page_number(turn.entered or control.name):
        return template.ANY_NUMBER if record.kind == "lone" else ""
    lists = {group.list for group in _like(turn.screen, record)}
    pagers = Pagers(turn.screen, lists)
    is_plain = record.kind != "lone" and (found := pagers.onward(1)) and not found.is_guess
    return binding.numbers_wild(control.name) if pagers.may_lead_on(control) and not is_plain else ""


def _pager_of_one_card(screen: Screen, record: Group) -> str:
    """The demonstrated record may have been the first. Arrows under it alone, with a number, show that more follow."""
    lists = (record.list, *(group.list for group in screen.around(record)))
    for name in lists:
        listings = pages.listings_of(screen, [name])
        pager = Pagers(screen, [name]).onward(1) if listings else None
        is_below = pager and any(near.ref == pager.control.ref for near in listings[0].below.controls)
        if pager and is_below and not pager.is_guess and pages.is_pager(pager.control.name):
            numbered = any(pages.page_number(element.name) for element in screen.elements)
            return binding.numbers_wild(pager.control.name) if numbered else ""
    return ""
