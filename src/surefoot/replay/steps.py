"""The steps of one row: find, check what must hold, act, and remember what must hold from then on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from surefoot.errors import NotSent
from surefoot.match import heal, records
from surefoot.match.find import ROLES, Ambiguous, Found, Missing, find, roles_for
from surefoot.match.text import capture, fits, normal
from surefoot.replay import commit, moves
from surefoot.replay.gate import Expected, RequestGate
from surefoot.replay.holds import Holds, Value
from surefoot.replay.paging import Paging
from surefoot.replay.result import Heal
from surefoot.replay.waiting import Halt, Progress, until
from surefoot.screen import Action, Element, Guard, Hints, Screen, Surface
from surefoot.workflow import addresses, evidence, template
from surefoot.workflow.model import Evidence, Step, Target, Workflow
from surefoot.workflow.words import listed, quoted


@dataclass(frozen=True)
class Stage:
    """What all the rows of a batch share."""

    workflow: Workflow
    surface: Surface
    gate: RequestGate
    secrets: Mapping[str, str]
    timeout: float
    dry_run: bool


class Wiped(Halt):
    """A control no longer holds what a step put there."""

    def __init__(self, step: Step, reason: str) -> None:
        super().__init__(reason)
        self.step = step


class Steps:
    def __init__(self, stage: Stage, values: Mapping[str, str], known_pages: Mapping[int, int]) -> None:
        self._stage = stage
        self._known_pages = known_pages
        self._holds = Holds()
        self._picked: list[Mapping[str, str]] = []
        self._codes: dict[str, set[str]] = {}
        self._existing: dict[int, str] = {}
        self._redone: list[Step] = []
        self._typed_since_pick: list[Step] = []
        self._expected: list[Expected] = []
        self._before_commit = Screen()
        self._pressed_ungated = False
        self.values = dict(values)
        self.heals: list[Heal] = []

    @property
    def may_have_written(self) -> bool:
        return self._pressed_ungated or any(write.sent for write in self._expected)

    def number(self, step: Step) -> int:
        """Counts from 1, within setup or steps."""
        workflow = self._stage.workflow
        return next(n for steps in (workflow.steps, workflow.setup) for n, own in enumerate(steps, 1) if own is step)

    def hints(self, step: Step) -> Hints:
        target = step.target.bind(self.values) if step.target else Target("")
        wanted = " ".join(map(template.known_text, target.row.values() or [target.name]))
        choosing = (
            step.verb == "choose" and bool(step.value) or bool(template.names(step.target.name if step.target else ""))
        )
        return Hints(
            wanted=tuple(filter(None, [wanted, step.verb == "choose" and self._text(step.value)])),  # type: ignore[arg-type]
            records=bool(target.row) or any(value.target.row for value in self._holds.values),
            calm=bool(target.row or step.places or step.commit or choosing or self._after_typing),
        )

    @property
    def _after_typing(self) -> bool:
        return any(value.step.cleared for value in self._holds.values)

    def _text(self, text: str) -> str:
        return template.plain(template.bind(text, self.values))

    def do(self, step: Step, first_screen: Screen | None = None) -> None:
        """Raises Halt. A value that the page has wiped is set again once, where the record is known to be right."""
        while True:
            try:
                return self._do(step, first_screen)
            except Wiped as wiped:
                first_screen = None
                again = wiped.step
                unsure = self._picked and not self._holds.places and not (again.target and again.target.row)
                if unsure or again.commit or any(again is done for done in self._redone):
                    raise
                self._redone.append(again)
                self._holds.values = [value for value in self._holds.values if value.step is not again]
                try:
                    self.do(again)
                except Halt:
                    raise wiped from None

    def _do(self, step: Step, first_screen: Screen | None) -> None:
        stage = self._stage
        if step.verb == "on_record":
            self._holds.places = {place: template.bind(text, self.values) for place, text in step.places.items()}
            until(stage.surface, self.hints(step), stage.timeout, self._holds.record, first_screen)
            return
        if step.verb == "see":
            until(stage.surface, self.hints(step), stage.timeout, lambda screen: self._see(step, screen))
            return
        paging = None
        if step.target and step.target.row and step.target.row not in self._picked:
            reserved = {normal(own.target.name) for own in stage.workflow.steps if own.target}
            known_page = self._known_pages.get(self.number(step))
            paging = Paging(stage.surface, reserved, unique=step.unique, known_page=known_page)
        hovered: set[str] = set()
        expected: list[Expected] | None = None

        def attempt(screen: Screen) -> None:
            nonlocal expected
            guard = self._holds.record(screen)
            set_controls = self._read_back(screen)
            if step.target:
                found = self._find(step, screen, paging, hovered)
                move, watched = self._move(step, found, screen)
                guard += (*(cell.ref for cell in found.cells), *self._remember(step, found, screen))
            else:
                move = moves.Move(Action("open" if step.verb == "go_to" else "press", value=self._value(step)))
            if move.chosen:
                self._codes.setdefault(move.chosen[0], set()).add(move.chosen[1])
            if step.commit:
                guard += tuple(element.ref for _, element in set_controls)
                expected = self._press_commit(step, move, guard, screen, set_controls)
            elif not move.needless or step.verb == "fill":
                stage.surface.act(replace(move.action, confirm=self._confirm(step)), guard)
            self._holds.values = [value for value, _ in set_controls if not value.step.cleared]
            if step.target:
                self._note(step, found, move, watched)

        try:
            until(stage.surface, self.hints(step), stage.timeout, attempt, first_screen)
            if expected is not None:
                self._finish_commit(step, expected)
        finally:
            stage.gate.expect(())

    def _value(self, step: Step) -> str:
        return addresses.resolve(self._stage.workflow, step.value, self.values) if step.verb == "go_to" else step.value

    def _confirm(self, step: Step) -> Callable[[str], bool] | None:
        return None if step.confirm is None else partial(fits, template.bind(step.confirm, self.values))

    def _read_back(self, screen: Screen) -> list[tuple[Value, Element]]:
        set_controls = self._holds.read_back(screen)
        for value, element in set_controls:
            if wrong := value.wrong(element):
                raise NotSent(wrong) if screen.ticking else Wiped(value.step, wrong)
        return set_controls

    def _evidence(self, step: Step, screen: Screen, *, option: bool = False) -> Evidence | None:
        """None while the page may still bring the original back."""
        return None if screen.ticking else self._stage.workflow.evidence.get(evidence.key(step, option=option))

    def _find(self, step: Step, screen: Screen, paging: Paging | None, hovered: set[str]) -> Found:
        assert step.target
        target = step.target.bind(self.values)
        match = find(screen, target, roles_for(step), self._evidence(step, screen))
        if isinstance(match, Ambiguous) and target.row and paging:
            raise Halt(match.reason)
        if paging and isinstance(match, Found | Missing):
            paging.settle(screen, target, match)
        if isinstance(match, Missing) and match.record and not hovered:  # a row may show its buttons only then
            hovered.add(match.record.ref)
            self._stage.surface.act(Action("hover", match.record.fields[0].ref), ())
            raise Progress
        if not isinstance(match, Found):
            raise NotSent(match.reason)
        if not match.element.enabled:
            raise NotSent("It is disabled.")
        return match

    def _move(self, step: Step, found: Found, screen: Screen) -> tuple[moves.Move, Element]:
        """The move, and the control whose state shows that it worked."""
        element, order = found.element, self._stage.workflow.dates
        if step.secret:
            return moves.fill_secret(element, self._stage.secrets[step.secret]), element
        if step.verb == "fill":
            keeps = template.EXISTING in template.names(step.value)
            existing = self._existing.setdefault(id(step), element.value) if keeps else ""
            text = template.plain(template.bind(step.value, self.values | {template.EXISTING: existing}))
            return moves.fill(element, text.strip() if keeps and not existing else text, order), element
        if step.verb == "choose" and step.value:
            pattern = template.bind(step.value, self.values)
            if element.role == "select":
                return moves.select(element, pattern, self._evidence(step, screen, option=True)), element
            option = find(screen, Target(pattern), ROLES["suggestion"])
            option = option if not isinstance(option, Missing) else find(screen, Target(pattern), ROLES["choose"])
            if not isinstance(option, Found):
                raise (Halt if isinstance(option, Ambiguous) else NotSent)(option.reason)
            return moves.suggestion(option.element, pattern), element
        if step.verb == "choose":
            return moves.choose(
                element, found.healed_from or self._text(step.target.name if step.target else "")
            ), element
        if step.verb in ("tick", "untick"):
            return moves.tick(element, step.verb == "tick"), element
        if step.verb == "press":
            return moves.Move(Action("press", element.ref, step.value)), element
        chosen = (found.healed_from or self._text(step.target.name if step.target else ""), element.code)
        return moves.Move(
            Action("double_click" if step.verb == "double_click" else "click", element.ref), chosen=chosen
        ), element

    def _remember(self, step: Step, found: Found, screen: Screen) -> Guard:
        refs = []
        for key, pattern in step.remember.items():
            assert found.record
            name = records.column(screen, key)
            fields = [field for field in found.record.fields if name in map(normal, field.names)]
            readings = [(field.ref, got) for field in fields if (got := capture(pattern, field.value)) is not None]
            if len({tuple(got.items()) for _, got in readings}) != 1:
                has = f"It has {listed(field.value for field in fields)}." if fields else "It has none."
                raise NotSent(f"The row's {key} is needed to check the record later. {has}")
            self.values |= readings[0][1]
            refs.append(readings[0][0])
        return tuple(refs)

    def _note(self, step: Step, found: Found, move: moves.Move, watched: Element) -> None:
        assert step.target
        for was, now in filter(None, [found.healed_from and (found.healed_from, found.element.name), move.healed]):
            if (healed := Heal(self.number(step), was, now)) not in self.heals:
                self.heals.append(healed)
        if found.record and step.target.row not in self._picked:
            if not self._picked:
                self._holds.picked_list = found.record.list
            self._picked.append(step.target.row)
            self._typed_since_pick.clear()
        if found.element.role == "option" and self._holds.values and self._holds.values[-1].typed:
            self._holds.values.pop()  # what was typed only called up the suggestions
        if move.wrong:
            target = step.target.bind(self.values)
            target = replace(target, name=template.escape(watched.name))
            self._holds.keep(Value(step, watched.ref, target, (watched.role,), move.wrong, move.typed))
            self._typed_since_pick.append(step)

    def _press_commit(
        self, step: Step, move: moves.Move, guard: Guard, screen: Screen, set_controls: list[tuple[Value, Element]]
    ) -> list[Expected] | None:
        """Returns what the press should send, or None if there was no press."""
        stage = self._stage
        if stage.dry_run and move.action.ref:
            stage.surface.act(Action("hover", move.action.ref), guard)  # fails as a press would if it is covered
        if stage.dry_run or move.needless:
            return None
        typed = [value.typed for value, _ in set_controls if any(value.step is own for own in self._typed_since_pick)]
        steps = stage.workflow.steps
        keys = {
            name for own in steps for text in (*own.identity(), *own.remember.values()) for name in template.names(text)
        }
        expected = commit.expectations(
            step.writes,
            self.values | {template.EXISTING: next(reversed(self._existing.values()), "")},
            keys=keys,
            codes=self._codes,
            typed=[text for text in (*typed, move.typed) if text],
            order=stage.workflow.dates,
        )
        self._expected += expected
        self._before_commit = screen
        stage.gate.expect(expected)
        was_ungated, self._pressed_ungated = self._pressed_ungated, self._pressed_ungated or not expected
        try:
            stage.surface.act(replace(move.action, confirm=self._confirm(step)), guard)
        except NotSent:
            stage.gate.expect(())
            self._pressed_ungated = was_ungated
            if not any(write.sent for write in expected):
                raise
            stage.gate.expect(expected)  # the page saved on the press of the button, before its release
        return expected

    def _finish_commit(self, step: Step, expected: list[Expected]) -> None:
        stage = self._stage

        def leave(screen: Screen) -> None:
            box = self._holds.values[-1]
            if not any(write.sent for write in expected):
                guard = (*self._holds.record(screen), *(element.ref for _, element in self._read_back(screen)))
                stage.surface.act(Action("leave", box.ref), guard)

        def accepted(screen: Screen) -> None:
            commit.check_sent(expected, stage.gate, screen)
            commit.check_no_complaint(screen, self._before_commit, self.values.values())
            if not step.secret and any(own.secret and not self.absence(own, screen) for own in stage.workflow.setup):
                raise Halt("The app asked to sign in again.")

        if step.verb == "fill":  # some apps save as the text changes, others as the box is left
            until(stage.surface, replace(self.hints(step), calm=False), stage.timeout, leave)
        until(stage.surface, Hints(), stage.timeout, accepted)
        self._holds.values.clear()
        if step is stage.workflow.commits[-1]:
            self._holds.places = {}

    def absence(self, step: Step, screen: Screen) -> str:
        """Why this is not the screen that the step is for. Empty if it is, be the row's record there or not."""
        if step.places:
            known = records.facts(screen)
            return "" if all(records.at(known, place) for place in step.places) else "This is not a record's page."
        if not step.target:
            return ""
        target = step.target.bind(self.values)
        if any(records.cell(group, records.column(screen, key)) for key in target.row for group in screen.groups):
            return ""
        match = find(screen, target, roles_for(step), self._evidence(step, screen))
        return match.reason if isinstance(match, Missing) else ""

    def _see(self, step: Step, screen: Screen) -> None:
        commit.check_no_complaint(screen, self._before_commit if self._expected else screen, self.values.values())
        pattern = template.bind(step.value, self.values)
        old = {(element.ref, element.value) for element in self._before_commit.elements}
        new = [own for own in screen.elements if own.role == "text" and (own.ref, own.value) not in old]
        if not any(fits(heal.one_wording(pattern), heal.one_wording(own.value)) for own in new):
            notices = [own.value for own in new if own.notice][:2]
            raise NotSent(
                f"The page does not say {quoted(template.plain(pattern))}."
                + (f" It says {listed(notices)}." if notices else "")
            )
