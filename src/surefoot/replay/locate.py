"""Gets one step to its control: through the pages of a list, to the record, to the control in it."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from surefoot.errors import Blocked, Halt, NotSent
from surefoot.match import pages, records, spelling
from surefoot.match.find import Ambiguous, Found, Missing, cell_within, find
from surefoot.match.heal import is_sign_in
from surefoot.replay.context import Context
from surefoot.replay.paging import MOST_PAGES, Paging
from surefoot.replay.waiting import Progress
from surefoot.screen import Action, Field, Group, Guard, Screen, Spelling
from surefoot.text import template
from surefoot.text.quoting import listed
from surefoot.text.values import is_same_answer
from surefoot.workflow.model import Evidence
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Choose, ControlStep, Fill, OnRecord, Step

_MOST_HOVERS = 4


class Locator:
    def __init__(self, context: Context, step: ControlStep, paging: Paging | None) -> None:
        """`paging` is for the step that first chooses a record."""
        self._context = context
        self._step = step
        self._paging = paging
        self._hovers, self._has_shown = 0, False
        self._scrolls = 0
        self.target = step.target.bind(context.values)

    def take(self, screen: Screen) -> tuple[Found, Guard]:
        """The control, and the cells that must not change before it is used. Raises NotSent until there is one."""
        match = find(screen, self._with_answers(screen), self._step.roles, self._evidence(screen))
        if self._paging and isinstance(match, Ambiguous):
            raise Halt(match.reason, match.cause)
        if self._paging and isinstance(match, Found | Missing):
            self._paging.settle(screen, self.target, match)
        if isinstance(match, Missing) and match.record:
            self._point_in(match.record)
        if isinstance(match, Missing) and match.cause == "record_missing" and self._paging:
            self._scroll_for_more(screen)
        if not isinstance(match, Found):
            raise NotSent(match.reason, match.cause)
        if match.element.doubt and template.names(self._step.target.name):
            raise NotSent(match.element.doubt, "record_unclear")
        if screen.optical:
            self._check_spelling(screen, match)
        if not match.element.enabled:
            raise Blocked("It is disabled.")
        if self._hovers and not self._has_shown:  # the row may yet move from under the pointer
            self._hovers, self._has_shown = 0, True
        return match, (*(cell.ref for cell in match.cells), *self._remember(match, screen))

    def _with_answers(self, screen: Screen) -> Target:
        """A sheet may say `TRUE` where the radio says `Yes`."""
        if not isinstance(self._step, Choose) or not template.names(self._step.target.name):
            return self.target
        radios = {element.name for element in screen.elements if element.role == "radio"}
        same = (name for name in sorted(radios) if is_same_answer(template.plain(self.target.name), name))
        return replace(self.target, also=(*self.target.also, *same))

    def _check_spelling(self, screen: Screen, found: Found) -> None:
        """A lookup is a second opinion too. A record that the row creates, or that was demonstrated, needs none."""
        context, workflow, surface = self._context, self._context.workflow, self._context.env.surface
        names = template.names_in(self._step.row.values() or [self._step.target.name]) & workflow.keys
        names &= workflow.own(context.values).keys() - {*workflow.creates, *workflow.looked_up}
        if context.env.is_rehearsal or workflow.is_looked_up(self._step.row):
            return
        earlier = workflow.steps[: max(context.number(self._step) - 1, 0)]
        searches = (step.value for step in earlier if isinstance(step, Fill))
        typed = template.names_in(text for text in searches if not template.is_arranged(text))
        doubt = spelling.doubt(
            screen,
            found,
            [context.values[name] for name in sorted(names)],
            searched={context.values[name] for name in names & typed},
            text_of=surface.text_of if isinstance(surface, Spelling) else lambda _: "",
            is_accepted=workflow.accept_lookalikes,
        )
        if doubt:
            raise NotSent(doubt, "record_unclear")

    def _point_in(self, record: Group) -> None:
        """A row may show its buttons only while the pointer is on it, or on the button of its menu."""
        cell = cell_within(record, self.target)
        spots = (cell.ref, *cell.controls[:_MOST_HOVERS]) if cell else (record.fields[0].ref,)
        if self._hovers < len(spots):
            self._hovers += 1
            self._context.env.surface.act(Action("hover", spots[self._hovers - 1]), ())
            raise Progress

    def _evidence(self, screen: Screen) -> Evidence | None:
        """A commit's control may be renamed, but is never chosen among several, or taken for its counterpart."""
        evidence = self._context.evidence(self._step, screen)
        if not evidence or self._step.commit:
            return evidence and Evidence(evidence.role, evidence.beside, evidence.elsewhere)
        sections = evidence.sections and tuple(map(self._context.bind, evidence.sections))
        return replace(evidence, sections=sections)

    def _scroll_for_more(self, screen: Screen) -> None:
        """A list may fetch more rows when its end comes into view."""
        scroller = pages.scroller(screen, self.target.row)
        if scroller and scroller.enabled and self._scrolls < MOST_PAGES:
            self._context.env.surface.act(Action("scroll", scroller.ref), ())
            self._scrolls += 1
            raise Progress

    def _remember(self, found: Found, screen: Screen) -> Guard:
        refs = []
        for key, pattern in self._step.remember.items():
            assert found.record
            fields = records.named(found.record, records.column(screen, key))
            ref, values = records.remembered(fields, pattern, found.element) or (None, {})
            if ref is None and self._may_be_empty(fields, pattern):
                ref, values = fields[0].ref, dict.fromkeys(template.names(pattern), "")
            if ref is None:
                has = f"It has {listed(field.value for field in fields)}." if fields else "It has none."
                raise NotSent(f"The row's {key} is needed to check the record later. {has}", "record_unclear")
            self._context.values |= values
            refs.append(ref)
        return tuple(refs)

    def _may_be_empty(self, cells: Sequence[Field], pattern: str) -> bool:
        """A record may have no phone number. Its page is then known by the row's own key alone."""
        workflow = self._context.workflow
        checks = [template.names_in(step.places.values()) for step in workflow.steps if isinstance(step, OnRecord)]
        checks = [names for names in checks if names]
        keys = template.names_in(self._step.row.values())
        is_empty = len(cells) == 1 and not cells[0].hidden and not cells[0].value and not template.known_text(pattern)
        return is_empty and bool(checks) and all(names & keys for names in checks)


def asks_to_sign_in(context: Context, screen: Screen) -> bool:
    """Whether a secret's box from the setup is there, with what submits it, and not as part of the task's own form."""
    workflow = context.workflow
    if workflow.http_user and workflow.setup:  # the browser asks for the password, once a link has led to it
        return any(element.role in ("link", "button") and is_sign_in(element.name) for element in screen.elements)
    task_boxes = [step.target for step in workflow.steps if isinstance(step, Fill)]
    return any(
        isinstance(step, Fill)
        and step.secret
        and step.target not in task_boxes
        and not absence(context, step, screen)
        and not absence(context, submit, screen)
        for step, submit in itertools.pairwise(workflow.setup)
    )


def absence(context: Context, step: Step, screen: Screen) -> str:
    """Why this is not the screen that the step is for. Empty if it is, be the row's record there or not."""
    if isinstance(step, OnRecord):
        known = records.facts(screen)
        return "" if all(records.at(known, place) for place in step.places) else "This is not a record's page."
    if not isinstance(step, ControlStep):
        return ""
    target = step.target.bind(context.values)
    columns = [records.column(screen, key) for key in target.row]
    if any(records.cell(group, name) for name in columns for group in screen.groups):
        return ""
    match = find(screen, target, step.roles, context.evidence(step, screen))
    return match.reason if isinstance(match, Missing) else ""
