"""The steps of one row: check what must hold, find the control, act, and note what must hold from then on."""

from collections.abc import Mapping
from dataclasses import replace

from surefoot.errors import NotSent
from surefoot.match.find import Found
from surefoot.replay import moves
from surefoot.replay.aim import Aim
from surefoot.replay.commit import Commits, Intend
from surefoot.replay.context import Context
from surefoot.replay.holds import Holds, Value, Wiped
from surefoot.replay.paging import Paging
from surefoot.replay.waiting import Halt, until
from surefoot.screen import Action, Hints, Screen
from surefoot.workflow import template
from surefoot.workflow.model import Step, Target
from surefoot.workflow.text import normal


class Steps:
    def __init__(self, context: Context, known_pages: Mapping[int, int], intend: Intend = lambda _: None) -> None:
        """`known_pages` say, by step, on which page of its list an earlier try found the record."""
        self.context = context
        self.commits = Commits(context, intend)
        self._stage = context.stage
        self._known_pages = known_pages
        self._holds = Holds()
        self._picked: list[Mapping[str, str]] = []
        self._redone: list[Step] = []
        self.unsaved = False
        """Whether something may have been entered for the record that the last commit has not yet saved."""

    def hints(self, step: Step) -> Hints:
        """A step that relies on what the page does not show, a twin or an unsaved value, waits for timers too."""
        if step.verb == "on_record":  # its screen serves the next step as well
            later = self._stage.workflow.steps[self.context.number(step) :]
            return replace(self.hints(later[0]) if later else Hints(), calm=True)
        named = step.target or Target("")
        target = named.bind(self.context.values)
        wanted = [" ".join(map(template.known_text, target.row.values() or [target.name]))]
        if step.verb == "choose":
            wanted.append(template.known_text(self.context.bind(step.value)))
        wanted += (" ".join(map(template.known_text, value.target.row.values())) for value in self._holds.values)
        wanted += map(template.known_text, self._holds.places.values())
        by_data = target.row or template.names(named.name) or (step.verb == "choose" and step.value)
        typed = self._holds.values and self._holds.values[-1].fresh and self._holds.values[-1].typed
        return Hints(
            wanted=tuple(filter(None, wanted)),
            records=bool(target.row) or any(value.target.row for value in self._holds.values),
            calm=bool(by_data or step.commit or (typed and step.verb != "fill")),
            choosing=bool(named.row) and named.row not in self._picked,
        )

    def do(self, step: Step, seen: Screen | None = None) -> Screen | None:
        """Raises Halt. `seen` is a screen on which nothing has been done yet, and so is what it returns, if any."""
        stage = self._stage
        if step.verb == "on_record":
            self._holds.places = {place: self.context.bind(text) for place, text in step.places.items()}
            return until(stage.surface, self.hints(step), stage.timeout, self._on_record, seen)
        if step.verb == "see":
            until(stage.surface, Hints(), stage.timeout, lambda screen: self.commits.see(step, screen), seen)
            return None
        while True:
            try:
                self._act(step, seen)
                break
            except Wiped as wiped:
                seen = None
                self._set_again(wiped)
        return self._finish_commit(step) if step.commit and self.commits.under_way else None

    def _on_record(self, screen: Screen) -> Screen:
        self._holds.record(screen)
        return screen

    def _set_again(self, wiped: Wiped) -> None:
        """Once, and only where something shows that the page has not moved on to another record."""
        step = wiped.step
        in_doubt = self._picked and not self._holds.places and not (step.target and step.target.row)
        if in_doubt or any(step is done for done in self._redone):
            raise wiped
        self._redone.append(step)
        self._holds.values = [value for value in self._holds.values if value.step is not step]
        try:
            self.do(step)
        except Halt:
            raise wiped from None

    def _act(self, step: Step, seen: Screen | None) -> None:
        stage = self._stage
        aim = Aim(self.context, step, self._paging(step)) if step.target else None

        def attempt(screen: Screen) -> None:
            guard = self._holds.record(screen)
            standing, shown = self._holds.read_back(screen)
            found, cells = aim.take(screen) if aim else (None, ())
            move = moves.plan(self.context, step, found, screen)
            has_record = self._picked or self._holds.places or cells or not stage.workflow.keys
            self.unsaved = self.unsaved or bool(move.wrong and has_record)
            if step.commit:
                typed = [value.typed for value in standing if value.for_record]
                self.commits.press(step, move, guard + cells + shown, screen, typed)
            elif not move.needless or step.verb == "fill":
                stage.surface.act(move.action, guard + cells)
            self._holds.values = [replace(value, fresh=False) for value in standing if not value.step.cleared]
            if aim and found:
                self._note(step, aim.target, found, move)

        until(stage.surface, self.hints(step), stage.timeout, attempt, seen)

    def _paging(self, step: Step) -> Paging | None:
        if not step.target or not step.target.row or step.target.row in self._picked:
            return None
        reserved = {normal(own.target.name) for own in self._stage.workflow.steps if own.target}
        known_page = self._known_pages.get(self.context.number(step))
        return Paging(self._stage.surface, reserved, unique=step.unique, known_page=known_page)

    def _note(self, step: Step, target: Target, found: Found, move: moves.Move) -> None:
        holds, element = self._holds, found.element
        if found.healed_from:
            self.context.healed(step, found.healed_from, element.name)
        if move.healed:
            self.context.healed(step, *move.healed)
        if found.record and step.target and step.target.row not in self._picked:
            self._picked.append(step.target.row)
            holds.picked_list = holds.picked_list or found.record.list
            holds.values = [replace(value, for_record=False) for value in holds.values]
        if element.role == "option" and holds.values and holds.values[-1].typed:
            holds.values.pop()  # what was typed only called up the suggestions
        if move.wrong:
            edits_key = any(element.ref in cell.controls and cell.value == element.value for cell in found.cells)
            named = replace(target, name=template.escape(element.name), row={} if edits_key else target.row)
            holds.keep(Value(step, element.ref, named, element.role, move.wrong, move.typed))

    def _finish_commit(self, step: Step) -> Screen:
        stage = self._stage

        def leave(screen: Screen) -> None:
            if not self.commits.has_sent:
                standing, shown = self._holds.read_back(screen)
                if not standing:
                    raise NotSent("The box is gone.")
                stage.surface.act(Action("leave", standing[-1].ref), self._holds.record(screen) + shown)

        if step.verb == "fill":  # some apps save as the text changes, others as the box is left
            until(stage.surface, replace(self.hints(step), calm=False), stage.timeout, leave)
        screen = until(stage.surface, Hints(), stage.timeout, self.commits.accepted)
        self.commits.close()
        self._holds.values.clear()
        if step is stage.workflow.commits[-1]:
            self._holds.places, self.unsaved = {}, False
        return screen
