"""Pure: the values that the demonstration entered, with what helps to find each in the app's answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from surefoot.author.compile import binding
from surefoot.author.compile.compiler import Draft
from surefoot.author.rehearse.replaying import Replay
from surefoot.effects.app.shown import (
    NOT_TICKED,
    TICKED,
)
from surefoot.screen import Element
from surefoot.text import numbers, template
from surefoot.text.normal import normal
from surefoot.text.values import yes_or_no
from surefoot.workflow import layout
from surefoot.workflow.looks import Options
from surefoot.workflow.steps import ChooseOption, Tick, Untick


@dataclass(frozen=True)
class Entered:
    pattern: str
    meant: str
    is_typed: bool
    replaced: bool  # its control held another value before, so a box that holds this one now has kept it
    is_stored: bool  # the rehearsal found it in its control, or the demonstration found another there
    control: str  # its name
    checkbox: str = ""  # its label, if it is one
    field: str = ""  # the name under which its form sends it
    is_in_row: bool = False  # of a list, so a number in that name may be the row's
    is_number: bool = False  # its box takes only numbers, or held what is surely an amount
    sent_as: tuple[str, ...] = ()  # the fields of the write that held it
    takes_several: bool = False  # options
    joins_a_list: bool = False  # as a tag does
    code: str = ""  # what the page sent for it, if it was chosen
    label: str = ""  # of its option, if the sheet has the code
    shown_before: frozenset[str] = frozenset()  # the page's other texts and values when it was entered, normalised
    was: str = ""  # for a state that the write brought about, and that nobody entered: the state before
    among: str = ""  # for the label of a checkbox: the place of those that are ticked, or of those that are not
    options: Options | None = None  # where `code` was found, if the page does not show it


def entered_in(draft: Draft, replay: Replay) -> Iterator[Entered]:
    for entry in draft.entries:
        control = entry.act.box or entry.act.element
        pattern = entry.pattern.replace(f"${{{template.EXISTING}}}", "").strip()
        meant = template.plain(template.bind(pattern, draft.subject.values))
        sent_as = tuple(name for call in draft.writes for name in entry.fields(call.request))
        is_by_input = set(template.names(pattern)) - draft.workflow.keys
        if entry.is_plain_button and not (sent_as or is_by_input or draft.workflow.pixels):
            continue
        meant = entry.text if template.has_wildcard(pattern) and not entry.is_typed else meant
        if entry.has_varying_field(draft.subject):
            continue  # another row's value will be at another place
        if entry.index == draft.subject.index and set(template.names(pattern)) & draft.workflow.keys:
            continue  # it chose the record
        old = (control.name if control.checked else control.value) if control and entry.act.verb != "click" else ""
        # A select is recorded only when it changes, and by then it shows its new value.
        replaced = not binding.same(meant, old) or bool(control and control.role == "select")
        is_stored = entry.pattern in replay.already_set or (entry.is_typed and bool(old))
        is_number = entry.is_number or any(map(numbers.is_surely_an_amount, (old, meant)))
        name = control.name if control else ""
        field, is_in_row = entry.field, bool(draft.subject.pick_at(entry.act))
        entered = Entered(
            pattern, meant, entry.is_typed, replaced, is_stored, name, "", field, is_in_row, is_number, sent_as
        )
        others = (each.value for each in entry.act.screen.elements if not control or each.ref != control.ref)
        label = entry.text if entry.code == meant != entry.text else ""
        before = frozenset(map(normal, others))
        yield replace(entered, joins_a_list=entry.joins_a_list, code=entry.code, label=label, shown_before=before)
    left_alone = {
        act.element.name
        for act in draft.acts
        if act.element and act.verb == ("tick" if act.element.checked else "untick")
    }
    for step in draft.workflow.steps:
        if not isinstance(step, Tick | Untick):
            continue
        if not (step.row or step.value) and _is_named_by_input(step):
            first = layout.in_line(step.target.name, draft.workflow.lists, 1)
            meant = template.plain(template.bind(first, draft.subject.values))
            among = TICKED if isinstance(step, Tick) else NOT_TICKED
            yield Entered(step.target.name, meant, False, meant not in left_alone, True, meant, among=among)
        elif not step.each and (not step.row or step.value or step.commit):
            yield _ticked(draft, step, left_alone)  # any other tick in a row may only select it
    for name in sorted(draft.workflow.picked_for_the_record - set(draft.workflow.lists)):
        yield Entered(template.hole(name), draft.subject.values[name], False, True, True, name)
    several = {act.element.name: act.element.field for act in draft.acts if act.element and _takes_several(act.element)}
    for step in draft.workflow.steps:
        if isinstance(step, ChooseOption) and (name := template.plain(step.target.name)) in several and not step.each:
            meant = template.plain(template.bind(step.value, draft.subject.values))
            yield Entered(step.value, meant, False, True, True, name, "", several[name], takes_several=True)


def _ticked(draft: Draft, step: Tick | Untick, left_alone: set[str]) -> Entered:
    name, pattern = template.plain(step.target.name), step.value or ("yes" if isinstance(step, Tick) else "no")
    meant = template.plain(template.bind(pattern, draft.subject.values))
    entered = Entered(pattern, meant, False, name not in left_alone, True, name, name)
    flags = [pair for call in draft.writes for pair in call.request.fields if pair[1] in ("true", "false")]
    is_only_tick = sum(isinstance(other, Tick | Untick) for other in draft.workflow.steps) == 1
    if is_only_tick and len(flags) == 1 and yes_or_no(flags[0][1]) is yes_or_no(meant):
        entered = replace(entered, sent_as=(flags[0][0].rpartition(".")[2],))
    fields = (act.element.field for act in draft.acts if act.element and act.element.name == name)
    return replace(entered, field=next(fields, ""), is_in_row=True) if step.row else entered


def _is_named_by_input(step: Tick | Untick) -> bool:
    return bool(template.names(step.target.name)) and not template.has_wildcard(step.target.name)


def _takes_several(control: Element) -> bool:
    return control.format == "multiple"
