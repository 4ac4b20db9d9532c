"""Which input each control was given, where values alone do not say.

That is so for a checkbox, for two inputs with one value, and for a control that the person left alone because it held
the value already. The evidence, from the strongest: the control's label, its field in the request and the title above
it; then being the only pair that is left. The order of the inputs is no evidence.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from surefoot.author.compile import binding, changes, several_boxes
from surefoot.author.compile.binding import Known
from surefoot.author.compile.names import UNLIKE, Likeness, likeness
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.screen import Element
from surefoot.text.dates import dates, one_day
from surefoot.text.normal import normal
from surefoot.text.quoting import listed, quoted
from surefoot.text.times import time_of
from surefoot.text.values import items_of, yes_or_no
from surefoot.workflow.parts import BOXES
from surefoot.workflow.rows import input_of, line_of


@dataclass(frozen=True, eq=False)
class Place:
    """Somewhere that an input's value was: a control that was set or left alone, or a cell of a clicked record."""

    kind: Literal["set", "left alone", "cell"]
    act: Act  # for a control that was left alone, an act that would have set it
    names: tuple[str, ...]
    value: str | bool
    needs_name: bool = False  # only a likeness of names can pair it, since most such controls take no input

    def fits(self, given: Known) -> bool:
        if isinstance(self.value, bool):
            return yes_or_no(given.value) is self.value
        if binding.whole(self.value, [given]):
            return True
        if self.kind != "set" or self.act.verb != "choose":
            return False
        is_list = "\n" in self.value and {*map(normal, items_of(given.value))} == {*map(normal, items_of(self.value))}
        return is_list or given.value in re.findall(r"\b\d+\b", self.value)

    def likeness(self, given: Known) -> Likeness:
        return likeness(input_of(given.about), self.names) if self.fits(given) else UNLIKE


def assigned(acts: Sequence[Act], inputs: Sequence[Known]) -> list[Act]:
    """The acts, with `input` set where it is needed, and with an act for each input's control that was left alone."""
    places = [*set_by(acts), *_cells(acts)]
    tied = [given for given in inputs if binding.twins(given, inputs)]
    unused = [given for given in inputs if not has_appeared(given, acts)]
    unsettled = [given for given in inputs if given in (*tied, *unused) or yes_or_no(given.value) is not None]
    has_record = any(place.kind == "cell" for place in places) or any(_is_in_title(given, acts) for given in inputs)
    places += _left_alone(acts, [*tied, *unused], has_record=has_record)
    places = [place for place in places if any(map(place.fits, unsettled))]
    pairs = _by_name(places, unsettled)
    places = [place for place in places if place in pairs or not place.needs_name]
    _by_elimination(pairs, places, [given for given in unsettled if given in (*tied, *unused)])
    _settle_the_rest(pairs, places, unsettled, acts)
    _check_quotes(acts, tied, taken=pairs.values())
    result = list(acts)
    for place in (place for place in places if place in pairs):
        if place.kind != "cell":
            place.act.input = pairs[place].about
        if isinstance(place.value, bool):
            place.act.verb = "tick" if place.value else "untick"
        if place.kind == "left alone":
            _insert(place.act, result, result.index(next(act for act in acts if act.screen is place.act.screen)))
    # `14:00` is also the 14 hours that were entered in the first of its two boxes.
    clocks = [given for given in inputs if time_of(given.value) and all(act.entered != given.value for act in acts)]
    for given in (given for given in inputs if given in (*unused, *clocks) and given not in pairs.values()):
        _assign_parts(given, result)
        _assign_code(given, result)
    return result


def _insert(setting: Act, acts: list[Act], index: int) -> None:
    """Typing the value takes the place of clicks just before that did nothing but step it up or down."""
    while index and acts[index - 1].verb == "click" and not acts[index - 1].sent and setting.verb == "fill":
        stepped = changes.changed(acts[index - 1].screen, acts[index - 1].after)
        is_number = stepped and stepped[0].value.lstrip("-").isdigit()
        if not is_number or not setting.element or [box.ref for box in stepped] != [setting.element.ref]:
            break
        index -= 1
        del acts[index]
    acts.insert(index, setting)


def _assign_parts(given: Known, acts: list[Act]) -> None:
    """For an input that went into several boxes."""
    day = one_day(given.value)
    if day and (of_date := several_boxes.for_a_date(day, acts)):
        last, parts = of_date
        for part, box in parts.items():
            if setting := _setting_among(acts, box, last):
                setting.input, setting.part = given.about, part
    elif not day and (of_text := several_boxes.for_pieces(given.value, acts)):
        last, pieces = of_text
        for piece, box in pieces.items():
            if setting := _setting_among(acts, box, last):
                setting.input, setting.piece = given.about, piece


def _setting_among(acts: list[Act], box: Element, last: Act) -> Act | None:
    """The act that set the box. For one that was left alone, an act is added before `last`."""
    setting = next((act for act in acts if act.is_setter and act.element and act.element.ref == box.ref), None)
    if not setting and (setting := _setting_of(box, last)):
        acts.insert(acts.index(last), setting)
    return setting


def _assign_code(given: Known, acts: Sequence[Act]) -> None:
    """A sheet may have the codes of a select's options. Many have `2` for their second, so a number needs a name."""
    coded = [act for act in acts if act.box and act.code == given.value and not act.input]
    named = [act for act in coded if act.box and likeness(given.about, [act.box.name, act.box.field]) != UNLIKE]
    fitting = named or ([] if given.value.isdigit() else coded)
    if len(fitting) == 1 and all(act.input != given.about for act in acts):
        fitting[0].input = given.about


def _places_of(kind: Literal["set", "left alone"], act: Act) -> Iterator[Place]:
    """A checkbox may stand for a yes or a no, or be one of a group from which an input names one. So may a button."""
    control = act.box or act.element
    assert control
    cells = [field.value for group in act.screen.around(control) if group.kind == "row" for field in group.fields]
    around = (control.field, *control.sections[:1], *cells[:1])
    is_yes_or_no = yes_or_no(control.name) is not None
    if control.role == "checkbox" or (control.role == "button" and not is_yes_or_no):
        yield Place(kind, act, (control.name, *around), act.verb != "untick", needs_name=control.role == "button")
    if control.role in BOXES:
        yield Place(kind, act, (control.name, *around), act.entered)
    elif act.verb in ("choose", "upload"):
        yield Place(kind, act, around, act.entered)
    elif act.verb == "tick" and kind == "set" and not is_yes_or_no and not _is_in_record(control, act):
        yield Place(kind, act, around, control.name)


def _is_in_record(control: Element, act: Act) -> bool:
    groups = (group for group in act.screen.around(control) if group.kind in ("row", "card"))
    return any(len({field.value for field in group.fields if not field.hidden}) > 1 for group in groups)


def set_by(acts: Sequence[Act]) -> Iterator[Place]:
    for act, following in zip(acts, [*acts[1:], None], strict=True):
        control = act.box or act.element
        calls_up = following and following.is_suggestion and not act.box
        if not control or not act.is_setter or act.secret or calls_up or line_of(act.input):
            continue
        yield from _places_of("set", act)


def _cells(acts: Sequence[Act]) -> Iterator[Place]:
    for act in acts:
        groups = act.screen.around(act.element) if act.element and act.is_click else ()
        for group in (group for group in groups if group.kind != "lone"):
            yield from (Place("cell", act, field.names, field.value) for field in group.fields if not field.hidden)


def has_appeared(given: Known, acts: Sequence[Act]) -> bool:
    """Whether the value was entered or clicked, or may say which record is meant.

    A yes or a no counts only where it was entered, since other records and other questions show those too.
    """
    texts = [act.entered for act in acts if not (act.box and act.box.format == "multiple")]
    texts += (act.element.name for act in acts if act.element and act.is_click)
    if yes_or_no(given.value) is None or given.value.isdigit():
        texts += (str(cell.value) for cell in _cells(acts))
        if _is_in_title(given, acts):
            return True
    return any(_stands_in(text, given) for text in texts)


def _stands_in(text: str, given: Known) -> bool:
    is_word = len(given.value) > 1 and yes_or_no(given.value) is None
    return bool(binding.whole(text, [given]) or (is_word and binding.loose(text, [given]).of))


def _is_in_title(given: Known, acts: Sequence[Act]) -> bool:
    """Whether a heading or the page's address shows the value."""
    addresses = {act.screen.address for act in acts}
    headings = {text.value for act in acts for text in act.screen.elements if "heading " in text.place}
    in_address = any(binding.address(address, [given]) != binding.address(address, []) for address in addresses)
    return in_address or any(_stands_in(heading, given) for heading in headings)


def _left_alone(acts: Sequence[Act], inputs: Sequence[Known], *, has_record: bool) -> list[Place]:
    """The controls that held an input's value without being set, each as late as the person set another beside it."""
    touched = {control.ref for act in acts if act.is_setter for control in (act.element, act.box) if control}
    found: dict[str, Place] = {}
    for act in (act for act in acts if not act.is_suggestion):
        for control in act.screen.elements:
            setting = _setting_of(control, act)
            if not setting or control.ref in touched or (control.ref in found and not act.is_setter):
                continue
            for place in _places_of("left alone", setting):
                fitting = [given for given in inputs if place.fits(given)]
                # A name, a key or a date in a record's form may be there to say which record it is.
                may_identify = control.role == "textbox" and has_record and any(map(_may_identify, fitting))
                if fitting and not may_identify:
                    found[control.ref] = place
    return list(found.values())


def _may_identify(given: Known) -> bool:
    return given.is_telling or bool(dates(given.value))


def _setting_of(control: Element, before: Act) -> Act | None:
    """An act that would put the control into the state that it has. The controls of a list's rows have none."""
    if not control.enabled or any(group.kind == "row" for group in before.screen.around(control)):
        return None
    act = Act("choose", before.screen, control, at=before.at, after=before.screen)
    if control.role == "checkbox" or (control.role == "button" and control.checked is False):
        return replace(act, verb="tick" if control.checked else "untick")
    if control.role in ("radio", "button"):
        return act if control.checked else None
    if control.role in ("select", "combobox"):
        return replace(act, value=control.value, box=control)
    if control.role == "textbox" and control.format not in ("readonly", "password"):
        return replace(act, verb="fill", value=control.value)
    return None


def _by_name(places: Sequence[Place], inputs: Sequence[Known]) -> dict[Place, Known]:
    """Pairs each input with the control that is named most like it, if no other input is as like that control."""
    pairs: dict[Place, Known] = {}
    for is_cell in False, True:
        among = [place for place in places if (place.kind == "cell") is is_cell]
        scores = {(place, given): place.likeness(given) for place in among for given in inputs}
        for (place, given), score in sorted(scores.items(), key=lambda item: item[1], reverse=True):
            free = {pair for pair in scores if pair[0] not in pairs and pair[1] not in pairs.values()}
            rivals = [pair for pair in free if (pair[0] is place) != (pair[1] is given) and scores[pair] >= score]
            rivals = [pair for pair in rivals if pair[0].kind != "left alone" or place.kind == "left alone"]
            if score != UNLIKE and (place, given) in free and not rivals:
                pairs[place] = given
    return pairs


def _by_elimination(pairs: dict[Place, Known], places: Sequence[Place], inputs: Sequence[Known]) -> None:
    """Pairs an input with a control if each is the only one left for the other."""
    for given in inputs:
        free = [other for other in inputs if other not in pairs.values()]
        fitting = [place for place in places if place not in pairs and place.fits(given)]
        record = next((place for place in fitting if place.kind == "cell"), None)
        controls = [place for place in fitting if place.kind == "set" and not _searches(place, places)]
        fitting = controls or ([record] if record else [place for place in fitting if place.kind == "left alone"])
        is_bare_number = given.value.isdigit() and any(isinstance(place.value, bool) for place in fitting)
        if len(fitting) == 1 and [other for other in free if fitting[0].fits(other)] == [given] and not is_bare_number:
            pairs[fitting[0]] = given


def _searches(place: Place, places: Sequence[Place]) -> Place | None:
    """The cell of a record that was clicked later, and that holds what was typed here."""
    cells = (other for other in places if other.kind == "cell" and other.act.at > place.act.at)
    return next((cell for cell in cells if cell.value == place.value), None)


def _settle_the_rest(
    pairs: dict[Place, Known], places: Sequence[Place], inputs: Sequence[Known], acts: Sequence[Act]
) -> None:
    """Gives a search the input of the record that it found, and a repeated value the input that is named like it."""
    for place in (place for place in places if place.kind == "set" and place not in pairs):
        fitting = [given for given in inputs if place.fits(given)]
        if isinstance(place.value, bool):
            if unplaced := [
                given for given in fitting if given not in pairs.values() and not has_appeared(given, acts)
            ]:
                raise _refusal(place, unplaced)
        elif len(fitting) > 1:
            best = max(map(place.likeness, fitting))
            named = [given for given in fitting if place.likeness(given) == best != UNLIKE]
            if len(named) != 1 and _searches(place, places):
                named = [given for cell, given in pairs.items() if cell.kind == "cell" and given in fitting]
            if len(named) != 1:
                raise _refusal(place, fitting)
            pairs[place] = named[0]


def _check_quotes(acts: Sequence[Act], tied: Sequence[Known], taken: Collection[Known]) -> None:
    """A longer text may quote a value that two inputs have only if one of them went nowhere else."""
    for place in (place for place in set_by(acts) if place.act.verb == "fill" and not any(map(place.fits, tied))):
        inside = [given for given in tied if _stands_in(place.act.entered, given)]
        if inside and len([given for given in inside if given not in taken]) != 1:
            raise _refusal(place, inside)


def _refusal(place: Place, inputs: Sequence[Known]) -> SurefootError:
    name = quoted(next(filter(None, place.names), ""))
    names = listed(given.about for given in inputs)
    if inputs[1:]:
        doubt = f"The inputs {names} are all {quoted(inputs[0].value)}, and nothing says which went into {name}."
    else:
        doubt = f"Nothing says whether the input {names} went into {name} or into another control with that value."
    return SurefootError(f"{doubt} Name each input like its control, or demonstrate with values that differ.")
