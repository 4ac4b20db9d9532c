"""Tries a model's actions at a halt, learns from them as from a person's, and rehearses the lesson."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from surefoot.author.compile import binding, intent
from surefoot.author.record.recording import Act
from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.author.teach import controls, lesson
from surefoot.author.teach.controls import Use
from surefoot.author.teach.halting import Halting
from surefoot.author.teach.known_requests import KnownRequestsGate, demonstrated
from surefoot.batch.settings import Settings
from surefoot.errors import StepError, SurefootError
from surefoot.match.harmless import is_bare_post
from surefoot.match.requests import SAFE_METHODS
from surefoot.screen import Action, Element, Request, Screen
from surefoot.surfaces.choice import Access
from surefoot.text.normal import normal
from surefoot.text.quoting import quoted
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow
from surefoot.workflow.yaml.amend import Lesson

_ANOTHER_CHANGE = ("control_missing", "control_blocked", "write_not_sent")
"""The causes of a later halt that another lesson could answer."""


class Proposing(Halting):
    """Call `halt`, then `do`. Then either look at `screen`, or call `lesson` and `rehearse`."""

    screen: Screen

    def __init__(self, workflow: Workflow, row: Mapping[str, str], secrets: Secrets, settings: Settings) -> None:
        self._settings, access = settings, Access(secrets.__getitem__, settings.attach, apart=True)
        self._row, self._strict = row, KnownRequestsGate(workflow, row, demonstrated(workflow))
        super().__init__(workflow, secrets, access, self._strict, settings)
        self._acts: list[Act] = []
        self._inputs: dict[str, str] = {}
        self._is_untried = False

    @property
    def held(self) -> list[Request]:
        """What the actions tried to send, apart from the commit."""
        return [request for request in list(self._gate.held) if not self._gate.is_commit(request)]

    def do(self, uses: Sequence[Use]) -> None:
        self._strict.is_learning, self.screen = False, self.halted.screen
        self._gate.held.clear()
        for use in uses:
            control = controls.meant_by(use, controls.candidates(self.halted, self.screen))
            action, act = self._planned(use, control)
            try:
                self._surface.act(action, ())
                self.screen = act.after = self._look(self.halted.context)
            except StepError as error:
                raise SurefootError(f"{quoted(control.name)} cannot be used. {error}") from None
            self._acts.append(act)
            if use.input:
                self._inputs[use.input] = control.name if use.value is None else use.value

    def _planned(self, use: Use, control: Element) -> tuple[Action, Act]:
        """What to do, and that as the recorder would have seen it from a person."""
        name, value = quoted(control.name), use.value
        if (value is None) == (control.role in ("textbox", "select")):
            raise SurefootError(f"The {control.role} {name} {'needs a' if value is None else 'takes no'} value.")
        if value is None:
            return Action("click", control.ref), Act("click", self.screen, control)
        if control.role == "textbox":
            return Action("fill", control.ref, value), Act("type", self.screen, control, value)
        if value not in (label for label, _ in control.options):
            raise SurefootError(f"{name} has no option {quoted(value)}.")
        return Action("select", control.ref, value), Act("select", self.screen, control, value)

    def lesson(self) -> Lesson:
        binding.check_inputs(self._inputs)
        if taken := [name for name in self._inputs if name.lower() in map(str.lower, self._workflow.inputs)]:
            raise SurefootError(f"The workflow has an input {quoted(taken[0])} already. Choose another name.")
        acts = intent.meant(self._acts, [])
        if acts and self._waits_for_the_app():
            self._is_untried = True
            return lesson.of_notice_that_stays(self.halted, acts)
        try:
            learned = lesson.learned(self.halted, acts, self.screen, self._inputs, saved=self._tried_to_save())
        except SurefootError as error:
            raise SurefootError(f"{error}{_about(self.held)}") from None
        return self._with_columns(learned)

    def _waits_for_the_app(self) -> bool:
        """Whether a notice stays, as it would if the app had to be told. A run lets only such requests out."""
        values, last = {normal(value) for value in self.halted.context.values.values()} - {""}, self._acts[-1].element
        could_pass = (request.method in SAFE_METHODS or is_bare_post(request, values) for request in self.held)
        stays = last and self.screen.element(last.ref) and lesson.is_in_notice(self.halted, last)
        return bool(stays and self.held and all(could_pass) and not self._inputs and not self._tried_to_save())

    def rehearse(self, taught: Workflow, learned: Lesson) -> Rehearsal:
        """Runs the row through the taught workflow, in a fresh session. Raises SurefootError if the lesson fails."""
        if self._is_untried:
            return Rehearsal("partial", "The notice stays until the app is told, so the lesson could not be tried.")
        gate = KnownRequestsGate(taught, self._row, self._strict.known)
        gate.is_learning = False
        with contextlib.closing(Halting(taught, self._secrets, self._access, gate, self._settings)) as fresh:
            ending = fresh.replay({**self._row, **self._inputs})
        if ending.held:
            return Rehearsal("same", "The row got to its commit, and the write that was held back had its values.")
        if ending.finished and not taught.commits:
            return Rehearsal("same", "The row got through all its steps.")
        if ending.finished:
            return Rehearsal("partial", "The row got through its steps. No write was seen, so none was compared.")
        assert ending.reason
        halted_step = self.halted.context.number_as_written(self.halted.step) + len(learned.steps)
        finding = replace(ending.reason, seen=ending.reason.seen.partition(" The gate held back")[0]).finding()
        if ending.reason.step > halted_step and ending.reason.cause in _ANOTHER_CHANGE:
            return Rehearsal("partial", f"The row got past its halt, and halted at a later step.\n{finding}")
        raise SurefootError(f"With that lesson the row still halts.\n{finding}{_about(self.held)}")


def _about(held: Sequence[Request]) -> str:
    if not held:
        return ""
    advice = "If the app needs that, only a person can teach this."
    return f"\nThe page tried to send {quoted(held[-1].route)}, which the task is not known to send. {advice}"
