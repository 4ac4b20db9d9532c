"""The steps of one row: check what must hold, find the control, act, and note what must hold from then on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from surefoot.errors import Blocked, Halt, NotSent
from surefoot.match import records, titles
from surefoot.match.find import Found
from surefoot.replay import downloading, inspecting, search, verbs
from surefoot.replay.calendar import Calendar
from surefoot.replay.commit import BeforeCommit, Commits
from surefoot.replay.context import Context
from surefoot.replay.filling import day_of
from surefoot.replay.interruptions import Interruptions
from surefoot.replay.invariants import Entered, Invariants, Wiped
from surefoot.replay.lines import Lines
from surefoot.replay.locate import Locator, absence, asks_to_sign_in
from surefoot.replay.paging import Paging
from surefoot.replay.swallowed import SwallowedPress
from surefoot.replay.waiting import Progress
from surefoot.screen import EVERY_RECORD, Action, Guard, Hints, Screen
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.quoting import listed
from surefoot.workflow import blanks
from surefoot.workflow.parts import IN_LINE, Target
from surefoot.workflow.steps import (
    Absent,
    ChooseOption,
    Click,
    ControlStep,
    Download,
    Fill,
    GoTo,
    Inspection,
    OnlyIf,
    OnRecord,
    PickDay,
    ReadTable,
    See,
    Setter,
    Step,
    ToWindow,
)

T = TypeVar("T")


class Steps:
    def __init__(
        self, context: Context, known_pages: Mapping[int, int], before_commit: BeforeCommit = lambda *_: None
    ) -> None:
        """`known_pages` say, by step, on which page of its list an earlier try found the record."""
        self.context = context
        self.commits = Commits(context, before_commit)
        self._env = context.env
        self._known_pages = known_pages
        self._invariants = Invariants()
        self._interruptions = Interruptions(context, lambda step: Steps(context, {}).do(step))
        self._swallowed = SwallowedPress(context, self._interruptions, self._invariants)
        self._lines = Lines(context)
        self._picked: list[Mapping[str, str]] = []
        self._link_of_record: str | None = None  # the address in the row that was picked first
        self._redone: list[Step] = []
        self.unsaved = False
        """Whether something may have been entered for the record that the last commit has not yet saved."""

    def hints(self, step: Step) -> Hints:
        """A step that relies on what the page does not show, a twin or an unsaved value, waits for timers too."""
        if isinstance(step, OnRecord):  # its screen serves the next step as well
            later = self._env.workflow.steps[self.context.number(step) :]
            hints = self.hints(later[0]) if later else Hints()
            if self._picked:
                return replace(hints, calm=True)
            keys = (template.known_text(self.context.bind(text)) for text in step.places.values())
            return replace(hints, calm=True, records=True, wanted=(*hints.wanted, *filter(None, keys)))
        if isinstance(step, Inspection | ReadTable):
            click = inspecting.opening(step) if isinstance(step, Inspection) else None
            hints = replace(self.hints(click or See(text="")), calm=True, choosing=True)
            is_table = isinstance(step, ReadTable)
            return replace(hints, wanted=(*hints.wanted, EVERY_RECORD), records=True, whole=True) if is_table else hints
        named = step.target or Target("")
        target = named.bind(self.context.values)
        wanted = [" ".join(map(template.known_text, target.row.values() or [target.name]))]
        if isinstance(step, ChooseOption):
            wanted.append(template.known_text(self.context.bind(step.value)))
        wanted += (" ".join(map(template.known_text, value.target.row.values())) for value in self._invariants.values)
        wanted += map(template.known_text, self._invariants.places.values())
        by_data = target.row or template.names(named.name) or isinstance(step, ChooseOption)
        typed = self._invariants.values and self._invariants.values[-1].fresh and self._invariants.values[-1].typed
        hints = Hints(
            wanted=tuple(filter(None, wanted)),
            records=bool(target.row) or any(value.target.row for value in self._invariants.values),
            calm=bool(by_data or step.commit or step.if_shown or (typed and not isinstance(step, Fill))),
            choosing=bool(named.row) and named.row not in self._picked,
            unique=self._is_unique(step),
        )
        if step.if_shown and (following := self.context.following(step)) and following.row:  # is its list there?
            hints = replace(hints, wanted=(*hints.wanted, *self.hints(following).wanted), records=True)
        if step.of_line:
            hints = replace(hints, wanted=(*hints.wanted, EVERY_RECORD), records=hints.records or step.of_line == 1)
        return verbs.with_widgets(hints, step, self.context)

    def wait(self, hints: Hints, attempt: Callable[[Screen], T], seen: Screen | None = None) -> T:
        """As `until`, but whatever is known to get in the way is put away."""

        def unhindered(screen: Screen) -> T:
            try:
                return attempt(screen)
            except NotSent as why:
                if isinstance(why, Progress) or self._interruptions.put_away(screen):
                    raise Progress from None
                signed_out = self._picked and not self._env.gate.signing_in and asks_to_sign_in(self.context, screen)
                if signed_out and not screen.ticking:
                    raise Halt("The app asked to sign in again.", "signed_out") from None
                raise

        return self._env.until(hints, unhindered, seen)

    def do(self, step: Step, seen: Screen | None = None) -> Screen | None:
        """Raises Halt. `seen` is a screen on which nothing has been done yet, and so is what it returns, if any."""
        if isinstance(step, OnRecord):
            return self._on_record(step, seen)
        if isinstance(step, See):
            self.wait(Hints(), lambda screen: self.commits.see(step, screen), seen)
            return None
        if isinstance(step, Inspection | ReadTable):
            self._inspect(step)
            return None
        if isinstance(step, Download):
            self.context.files[step.output] = downloading.take(self.context, step)
            return None
        if isinstance(step, ToWindow):  # the record may have been open in a window that has closed
            self.wait(Hints(), lambda _: self._env.surface.act(Action("to_window", value=step.text), ()), seen)
            return None
        if blanks.leaves_out(step, blanks.among(self.context.values)):
            return None
        if step.of_line:  # the next line may be entered in the very boxes that the last one was
            self._invariants.values = [
                value
                for value in self._invariants.values
                if value.step.of_line in (0, step.of_line) or value.step.target.which == IN_LINE
            ]
        while True:
            try:
                self._act(step, seen)
                if not (step.commit and self.commits.under_way):
                    return None
                if screen := self._finish_commit(step):
                    return screen
            except Wiped as wiped:
                if self.commits.under_way:
                    raise
                self._set_again(wiped)
            seen = None

    def note_picked(self, step: Step) -> None:
        """The step's record has been opened without it."""
        self._picked.append(step.row)

    def _on_record(self, step: OnRecord, seen: Screen | None) -> Screen | None:
        wanted_places = {place: self.context.bind(text) for place, text in step.places.items()}
        places = dict(wanted_places)

        def is_open(screen: Screen) -> bool:  # the list may have been the last sight of a page that was leaving
            return all(records.on_record(records.facts(screen), *place) for place in places.items())

        def arrived(screen: Screen) -> Screen:
            if screen.address == self._link_of_record:
                names = [self.context.values[name] for name in template.names_in(self._picked[0].values())]
                places.update(titles.as_shown(records.facts(screen), wanted_places, names))
            try:
                replace(self._invariants, places=places).record(screen)
            except NotSent:
                if self._picked or not (opening := search.detour(self.context, step, screen)):
                    raise
                self._act(opening, None, unless=is_open)
                raise Progress from None
            return screen

        keys = self._env.workflow.keys
        self._invariants.values = [
            replace(value, for_record=False)
            if set(template.names(value.step.given)) & keys and not self._picked
            else value
            for value in self._invariants.values
        ]
        screen = self.wait(self.hints(step), arrived, seen)
        self._invariants.places = places
        if not self._env.notes_record or self.context.record_screen:
            return screen
        wanted = (*map(template.known_text, places.values()), *self.context.values.values())
        self.context.record_screen = self.wait(Hints(wanted, records=True, calm=True, whole=True), arrived)
        return None

    def _inspect(self, step: Inspection | ReadTable) -> None:
        context, hints = self.context, self.hints(step)

        def of_record(look: Callable[[Screen], T], hints: Hints = hints) -> tuple[T, bool]:
            def attempt(screen: Screen) -> tuple[T, bool]:
                self._invariants.record(screen)
                return look(screen), screen.optical

            return self.wait(hints, attempt)

        def certain(look: Callable[[Screen], T]) -> T:
            """On pixels a text is read a second time, and doubted, only if it is like one that is wanted."""
            found, is_optical = of_record(look)
            if is_optical and of_record(look, replace(hints, wanted=(*hints.wanted, *_texts_in(found))))[0] != found:
                raise Halt("It was read in two ways.", "output_missing")
            return found

        if isinstance(step, ReadTable):
            context.outputs[step.output] = certain(lambda screen: inspecting.table(step, screen))
            return
        click = inspecting.opening(step)
        paging = self._paging(click, number=context.number(step)) if click else None
        inspector = inspecting.Inspector(context, step, paging, self._invariants.picked_list)
        if isinstance(step, Absent):
            of_record(inspector.check_absent)
        elif isinstance(step, OnlyIf):
            of_record(inspector.check, replace(hints, wanted=(*hints.wanted, *map(context.text, step.places.values()))))
        else:
            context.note_read(certain(inspector.read))
        if step.row and step.row not in self._picked:
            self._picked.append(step.row)
            self._invariants.values = [replace(value, for_record=False) for value in self._invariants.values]

    def _set_again(self, wiped: Wiped) -> None:
        """Once, and only where something shows that the page has not moved on to another record."""
        step = wiped.step
        in_doubt = self._picked and not self._invariants.places and not step.row
        if in_doubt or any(step is done for done in self._redone):
            raise wiped
        self._redone.append(step)
        self._invariants.values = [value for value in self._invariants.values if value.step is not step]
        try:
            self.do(step)
        except Halt:
            raise wiped from None

    def _act(self, step: Step, seen: Screen | None, unless: Callable[[Screen], bool] = lambda _: False) -> None:
        env = self._env
        locator = (
            Locator(self.context, step, self._paging(step, self.context.number(step)))
            if isinstance(step, ControlStep)
            else None
        )
        is_in_line = isinstance(step, ControlStep) and step.target.which == IN_LINE
        calendar = Calendar(env.surface)

        def attempt(screen: Screen) -> None:
            guard = () if isinstance(step, GoTo) and not step.commit else self._invariants.record(screen)
            standing, shown = self._invariants.read_back(screen)
            self._lines.note(step, screen)
            if locator and is_in_line and isinstance(step, ControlStep):
                locator.target = replace(locator.target, which=self._lines.which(step, screen))
            if unless(screen) or self._can_leave_out(step, screen):
                return
            if isinstance(step, PickDay):
                if not calendar.picked:
                    day = day_of(self.context.text(step.text), env.workflow.dates)
                    calendar.lead_to(day, screen, None, guard)
                return
            try:
                found, cells = locator.take(screen) if locator else (None, ())
                move = verbs.plan(self.context, step, found, screen)
                has_record = self._picked or self._invariants.places or cells or not env.workflow.keys
                self.unsaved = self.unsaved or bool(move.wrong and has_record)
                if found and move.day and not move.needless:
                    calendar.lead_to(move.day, screen, found.element, guard + cells)
                if step.commit:
                    typed = [value.typed for value in standing if value.for_record]
                    self.commits.press(step, move, guard + cells + shown, screen, typed)
                elif not move.needless or (isinstance(step, Fill) and not move.day):
                    env.surface.act(move.action, guard + cells)
            except Blocked:
                self._leave_box(standing, guard)
                raise
            self._invariants.values = [replace(value, fresh=False) for value in standing if not _is_cleared(value.step)]
            if isinstance(step, ControlStep) and locator and found:
                self._note(step, locator.target, found, move)
            if is_in_line:
                self._lines.keep()

        self.wait(self.hints(step), attempt, seen)
        if (
            isinstance(step, Fill) and step.spelled and not step.commit
        ):  # a date picker takes what was typed when its box is left
            self.wait(
                Hints(), lambda screen: self._leave_box(self._invariants.values, self._invariants.record(screen)), None
            )

    def _can_leave_out(self, step: Step, screen: Screen) -> bool:
        """Whether the step can be left out: its control need not be there, or what it would open is open."""
        context = self.context
        if isinstance(step, Click) and step.unfolds and not step.commit:
            revealed = context.following(step)
            if isinstance(revealed, ControlStep) and not absence(context, revealed, screen):
                return True
        if step.if_shown and step.target and absence(context, step, screen):
            following = context.following(step)
            if following and absence(context, following, screen):
                return False
            if lost := [name for name in template.names(_setting(step)) if context.values.get(name, "").strip()]:
                seen = f"{absence(context, step, screen)} The row has a value for {listed(lost)}, which would be lost."
                raise NotSent(seen, "control_missing")
            return True
        if not self._picked and step.target and (remembered := search.jumped(context, step, screen)) is not None:
            context.values |= remembered
            self._picked.append(step.target.row)
            self._invariants.values.clear()
            return True
        return False

    def _leave_box(self, standing: Sequence[Entered], guard: Guard) -> None:
        """Until a box is left, its calendar may lie over the form, and the app may not know that it has changed."""
        if standing and standing[-1].fresh and standing[-1].typed:
            self._invariants.values = [replace(value, fresh=False) for value in self._invariants.values]
            self._env.surface.act(Action("leave", standing[-1].ref), guard)

    def _paging(self, step: Step, number: int) -> Paging | None:
        workflow = self._env.workflow
        if not step.row or step.row in self._picked:
            return None
        reserved = {normal(other.target.name) for other in workflow.steps if other.target}
        known_page = self._known_pages.get(number)
        searched = any(isinstance(other, Setter) for other in workflow.steps[: number - 1])
        return Paging(self._env, reserved, unique=self._is_unique(step), searched=searched, known_page=known_page)

    def _is_unique(self, step: Step) -> bool:
        return bool(step.target and (step.target.unique or self._env.workflow.is_looked_up(step.row)))

    def _note(self, step: ControlStep, target: Target, found: Found, move: verbs.Move) -> None:
        invariants, element = self._invariants, found.element
        if found.healed_from:
            self.context.healed(step, found.healed_from, element.name)
        if move.healed:
            self.context.healed(step, *move.healed)
        if found.record and step.target.row not in self._picked:
            if not self._picked and element.role == "link" and element.does:
                self._link_of_record = element.does
            self._picked.append(step.target.row)
            invariants.picked_list = invariants.picked_list or found.record.list
            invariants.values = [replace(value, for_record=False) for value in invariants.values]
        if element.role == "option" and invariants.values and invariants.values[-1].typed:
            invariants.values.pop()  # what was typed only called up the suggestions
        if move.needless:
            self.context.already_set.add(_setting(step))
        if move.wrong:
            edits_key = any(element.ref in cell.controls and cell.value == element.value for cell in found.cells)
            named = replace(target, name=template.escape(element.name), row={} if edits_key else target.row)
            invariants.keep(Entered(step, element.ref, named, element.role, move.wrong, move.typed))

    def _finish_commit(self, step: Step) -> Screen | None:
        """None if an interruption swallowed the press, and the gate or the system of record knows that."""
        env = self._env
        interrupted = self._interruptions.count

        def accepted(screen: Screen) -> Screen | None:
            if self._swallowed.may_press_again(screen):
                self.commits.close()
                return None
            if self._interruptions.count > interrupted and not screen.ticking and self.commits.take_back():
                return None
            return self.commits.accepted(screen)

        def leave(screen: Screen) -> None:
            if not self.commits.has_sent:
                standing, shown = self._invariants.read_back(screen)
                if not standing:
                    raise NotSent("The box is gone.")
                env.surface.act(Action("leave", standing[-1].ref), self._invariants.record(screen) + shown)

        if isinstance(step, Fill):  # some apps save as the text changes, others as the box is left
            env.until(replace(self.hints(step), calm=False), leave)
        if not (screen := self.wait(Hints(), accepted)):
            return None
        self.commits.close()
        self._invariants.values.clear()
        if step is env.workflow.commits[-1]:
            self._invariants.places, self.unsaved = {}, False
        return screen


def _texts_in(found: object) -> list[str]:
    inner = found.values() if isinstance(found, dict) else found if isinstance(found, list) else None
    return [str(found)] if inner is None else [text for each in inner for text in _texts_in(each)]


def _is_cleared(step: Step) -> bool:
    return isinstance(step, Setter) and step.cleared


def _setting(step: Step) -> str:
    return step.setting if isinstance(step, Setter) else ""
