"""What the person entered for the record, and which fields of a request hold it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from surefoot.author.compile import binding
from surefoot.author.compile.names import best_named
from surefoot.author.compile.subject import Subject
from surefoot.author.record.recording import Act
from surefoot.match.find import select_behind
from surefoot.match.requests import values_of
from surefoot.screen import Element, Request
from surefoot.text import edits, template
from surefoot.text.normal import normal, words
from surefoot.text.values import Notation, is_choice, is_item, same_value
from surefoot.workflow import steps
from surefoot.workflow.steps import Step

_SHORTEST_INSIDE = 4
"""A shorter text may stand inside a field's value by chance."""


@dataclass(frozen=True)
class Entry:
    """A value that the person typed or chose, or a plain button, whose name may turn out to be a choice."""

    kind: Literal["typed", "chosen", "clicked"]
    index: int  # of the act
    act: Act
    text: str  # as it was entered
    pattern: str  # as the step gives it
    code: str = ""  # what the page says that it sends for it
    joins_a_list: bool = False  # it left its control before the commit, as a tag does when Enter is pressed

    @property
    def is_typed(self) -> bool:
        return self.kind == "typed"

    @property
    def field(self) -> str:
        """The name under which its form sends it."""
        control = _select_behind(self.act) or self.act.box or self.act.element
        return control.field if control else ""

    @property
    def is_number(self) -> bool:
        """Whether its box takes only numbers, and so sends them without units or thousands marks."""
        return self.act.element is not None and self.act.element.format in ("number", "slider")

    @property
    def is_plain_button(self) -> bool:
        return self.kind == "clicked"

    def meant(self, subject: Subject) -> str:
        """The value as the sheet would give it."""
        return template.plain(template.bind(self.pattern, subject.values))

    def has_varying_field(self, subject: Subject) -> bool:
        """Whether an input picks its box, and its field is named after that input, as `hours_tue` is after `Tue`."""
        pick, box = subject.pick_at(self.act), self.act.element
        picking = [*(pick.by if pick else ()), *binding.loose(box.name if box else "", subject.choices).of]
        named = set(words(self.field)) if self.is_typed else set()
        return any(given.value.isalpha() and words(given.value)[0] in named for given in picking)

    def is_part_of(self, commit: Act, acts: Sequence[Act]) -> bool:
        """A plain button counts only if it is still on the screen at the commit, as a segmented one is."""
        stays = self.act is not commit and self.act.element and commit.screen.element(self.act.element.ref)
        return self.index <= acts.index(commit) and bool(not self.is_plain_button or stays)

    def fields(self, request: Request) -> dict[str, str]:
        """The request's fields that hold it, each with the pattern of its value."""
        if self.is_typed:
            names = [name for name, value in request.fields if binding.same(self.text, value)]
            names = names or self.lists_in(request) or self.hundredths_in(request)
        else:
            names = [name for name, value in request.fields if is_choice(value, self.text, [self.code])]
            names = names or self.lists_in(request)
        if names or not self.is_typed or len(self.text) < _SHORTEST_INSIDE:
            return dict.fromkeys(self._likeliest(names), self.pattern)
        inside = {}  # as in the markup of a rich-text box
        for name, value in request.fields:
            before, found, after = normal(value).partition(normal(self.text))
            if found:
                start, end = (template.ANY_TEXT if rest else "" for rest in (before, after))
                inside[name] = start + self.pattern + end
        return inside

    def lists_in(self, request: Request) -> list[str]:
        """The fields that hold it as one of several items, or would on a record that had others."""
        if self.joins_a_list:
            holding = [name for name, value in request.fields if is_item(self.text, value)]
            return [name for name in holding if len(values_of(request, name)) == 1 and not re.search(r"\d|\[]", name)]
        several = ((name, value) for name, value in request.fields if not is_choice(value, self.text, [self.code]))
        return [name for name, value in several if self.kind == "chosen" and is_item(self.text, value)]

    def hundredths_in(self, request: Request) -> list[str]:
        """The numbers that are an amount in cents. Any field may be 100 or 1000, so the amount needs its decimals."""
        numbers = ((name, value) for name, value in request.fields if name in request.numbers)
        has_cents = re.search(r"[.,]\d\d$", self.text)
        return [name for name, value in numbers if has_cents and same_value(self.text, value, "hundredths", Notation())]

    def _likeliest(self, fields: list[str]) -> list[str]:
        """Where another input or another option's code was the same, only a field's name says whose value it holds."""
        control = self.act.box or self.act.element
        if self.field in fields and (self.act.input or not self.is_typed):
            return [self.field]
        if not self.act.input or not control:
            return fields
        return best_named(self.act.input, fields) or best_named(control.name, fields) or fields


def _select_behind(act: Act) -> Element | None:
    select = select_behind(act.screen, act.box) if act.box else None
    now = select and act.after.element(select.ref)
    return select if select and now and now.value == act.entered and act.entered in dict(select.options) else None


def _has_left_its_control(act: Act, later: Sequence[Act]) -> bool:
    """Whether the next press sent nothing, and took the value out of its box or out of its select's options."""
    if len(later) < 2 or later[0].is_setter or later[0].sent or not act.element or "\n" in act.entered:
        return False
    now = later[1].screen.element(act.element.ref)
    return now is not None and not now.value and act.entered not in dict(now.options)


def entries_of(acts: Sequence[Act], phrased: Sequence[Step], subject: Subject) -> list[Entry]:
    """What was entered for the record, without what was typed to find it or to call up suggestions."""
    found = []
    keys = {known.about for known in (subject.pick.by if subject.pick else subject.names)}
    for index, (act, step, following) in enumerate(zip(acts, phrased, [*acts[1:], None], strict=True)):
        if act.answer and step.answer:
            found.append(Entry("typed", index, act, act.answer, step.answer))
        if isinstance(step, steps.PickDay):
            found.append(Entry("typed", index, act, act.day, step.given))
        if isinstance(step, steps.Drag):
            found.append(Entry("chosen", index, act, act.entered, step.onto))
        if not act.element or not step.target or step.target.role == "cell" or act.secret:
            continue
        joins = _has_left_its_control(act, acts[index + 1 : index + 3])
        match step:
            case steps.Fill() | steps.ChooseOption() if step.part:
                if step.part == "year":  # it stands for the whole date
                    found.append(Entry("typed", index, act, subject.values[act.input], step.given))
            case steps.ChooseOption() if act.element.format == "multiple" and not joins:
                pass  # the request has a field for each option, and none that holds the cell's text
            case steps.Fill() if lines := edits.lines_of(step.value):
                texts = (template.plain(template.bind(line, subject.values)) for line in lines)
                found += (Entry("typed", index, act, text, line) for text, line in zip(texts, lines, strict=True))
            case steps.Fill() | steps.Upload():
                searches = index < subject.index and set(template.names(step.given)) <= keys
                if act.entered.strip() and not searches and not (following and following.is_suggestion):
                    found.append(Entry("typed", index, act, act.entered, step.given, joins_a_list=joins))
            case steps.Choose() | steps.ChooseOption() if index != subject.index or act.box:
                code = dict((_select_behind(act) or act.element).options).get(act.entered, act.element.code)
                found.append(Entry("chosen", index, act, act.entered, step.setting, code, joins))
            case steps.Click() | steps.DoubleClick() if index > subject.index:
                found.append(Entry("clicked", index, act, act.element.name, step.target.name, act.element.code))
    return found
