"""One row from its first screen to its outcome, signing in when the app asks."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from surefoot.errors import NotSent, StepError, SurefootError
from surefoot.replay.paging import OnEarlierPage
from surefoot.replay.result import Heal, Outcome
from surefoot.replay.steps import Stage, Steps, Wiped
from surefoot.replay.waiting import Halt, until
from surefoot.screen import Action, Screen
from surefoot.workflow import addresses
from surefoot.workflow.model import Step
from surefoot.workflow.words import describe


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    reason: str = ""
    heals: tuple[Heal, ...] = ()
    fatal: SurefootError | None = None  # why no further row can run


class Replayer:
    """Runs rows one after another on one surface."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._opened = False

    def run(self, values: Mapping[str, str]) -> Ending:
        """Raises SurefootError, having written nothing, if no row can run."""
        known_pages: dict[int, int] = {}
        while True:
            steps = Steps(self._stage, values, known_pages)
            step = self._stage.workflow.steps[0]
            try:
                screen = self._begin(steps)
                for step in self._stage.workflow.steps:
                    steps.do(step, screen)
                    screen = None
                    if step.commit and self._stage.dry_run:
                        reason = f"Dry run: stopped before step {steps.number(step)}, the commit."
                        return Ending("skipped", reason, tuple(steps.heals))
                    if step.commit and not steps.may_have_written and step is self._stage.workflow.commits[-1]:
                        return Ending("skipped", "The record was already as wanted.", tuple(steps.heals))
                return Ending("unverified", heals=tuple(steps.heals))
            except OnEarlierPage as earlier:
                if steps.may_have_written:
                    return _stopped(steps, step, "The row is on an earlier page of the list. Add `unique: true`.")
                known_pages[steps.number(step)] = earlier.page
            except StepError as halt:
                return _stopped(steps, halt.step if isinstance(halt, Wiped) else step, str(halt))
            except SurefootError as error:
                if not steps.may_have_written:
                    raise
                return replace(_stopped(steps, step, str(error)), fatal=error)

    def _begin(self, steps: Steps) -> Screen | None:
        """Opens the first screen afresh, so that nothing is left of the last row."""
        workflow = self._stage.workflow
        at_start = self._opened or not workflow.setup or not workflow.start
        self._open(workflow.start if at_start else "", steps)
        if not workflow.setup:
            return None
        screen = self._look(steps, patient=at_start)
        if self._signed_out(steps, screen):
            self._sign_in(steps)
            at_start = not workflow.start
            screen = self._look(steps, patient=at_start)
        if at_start or not steps.absence(workflow.steps[0], screen):
            return screen
        self._open(workflow.start, steps)
        screen = self._look(steps, patient=True)
        if not self._signed_out(steps, screen):
            return screen
        self._sign_in(steps)
        return None

    def _open(self, address: str, steps: Steps) -> None:
        url = addresses.resolve(self._stage.workflow, address, steps.values)
        try:
            self._stage.surface.act(Action("open", value=url), ())
        except NotSent as why:
            problem = f"Cannot open {addresses.without_password(url)}: {why}."
            if self._opened:
                raise Halt(problem) from None
            raise SurefootError(f"{problem} Check that the app is up, or give its address with --url.") from None
        self._opened = True

    def _look(self, steps: Steps, *, patient: bool) -> Screen:
        """The sign-in page or the task's first screen. Unless `patient`, any page that has settled will do."""
        first = self._stage.workflow.steps[0]

        def known(screen: Screen) -> Screen:
            settled = not patient and screen.elements and not screen.ticking
            if (why := steps.absence(first, screen)) and not settled and not self._signed_out(steps, screen):
                raise NotSent(why)
            return screen

        return until(self._stage.surface, steps.hints(first), self._stage.timeout, known)

    def _signed_out(self, steps: Steps, screen: Screen) -> bool:
        setup, first = self._stage.workflow.setup, self._stage.workflow.steps[0]
        if any(step.secret and not steps.absence(step, screen) for step in setup):
            return True
        return bool(setup[0].target and not steps.absence(setup[0], screen) and steps.absence(first, screen))

    def _sign_in(self, task: Steps) -> None:
        stage = self._stage
        steps = Steps(stage, {}, {})
        step = stage.workflow.setup[0]

        def signed_in(screen: Screen) -> None:
            if self._signed_out(task, screen):
                said = "".join(f' It says "{own.value}".' for own in screen.elements if own.notice)
                raise NotSent(f"The app still asks to sign in.{said[:200]} Check the user name and the secrets.")

        stage.gate.signing_in = True
        try:
            for step in stage.workflow.setup:
                steps.do(step)
            until(stage.surface, task.hints(stage.workflow.steps[0]), stage.timeout, signed_in)
        except StepError as halt:
            raise SurefootError(
                f"Cannot sign in. Setup step {steps.number(step)}: {describe(step, {})}. {halt}"
            ) from None
        finally:
            stage.gate.signing_in = False
        task.heals += steps.heals


def _stopped(steps: Steps, step: Step, why: str) -> Ending:
    if steps.may_have_written:
        outcome: Outcome = "unknown"
        advice = "Look at this record in the app before you run the row again."
    else:
        outcome = "halted"
        advice = "Fix the sheet or the workflow, and run this row again."
    reason = f"step {steps.number(step)}: {describe(step, steps.values)}\n{why}\n{advice}"
    return Ending(outcome, reason, tuple(steps.heals))
