"""Gets a row to the task's first screen: afresh, so that nothing is left of the last row, and signed in."""

import contextlib

from surefoot.errors import CannotSignIn, Halt, NotSent, SlowSignIn, StepError, SurefootError
from surefoot.replay.context import Context, Environment
from surefoot.replay.locate import absence, asks_to_sign_in
from surefoot.replay.steps import Steps
from surefoot.screen import Action, Hints, Navigating, Screen
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.quoting import listed, quoted
from surefoot.text.secrets import CODE_SECONDS, without_tokens
from surefoot.workflow import addresses
from surefoot.workflow.steps import Click, Fill, GoTo


class Start:
    def __init__(self, env: Environment) -> None:
        self._env = env
        self._workflow = env.workflow
        self._opened = self._signed_in = False
        self._entry_stays = False
        """Whether the first control of `setup` is still there once signed in, as an account menu is."""

    def reach(self, task: Steps, *, is_open: bool = False) -> Screen | None:
        """The first screen, if it had to be looked at. Raises SurefootError if no row can get there.

        With `is_open`, its address is not opened again.
        """
        return self._check_user(task, self._reach(task, is_open))

    def stay(self, task: Steps) -> bool:
        """Whether the app has just led to the first screen by itself, so that the row can begin there."""
        surface = self._env.surface
        return isinstance(surface, Navigating) and surface.stay_at(task.context.address(self._workflow.start))

    def _reach(self, task: Steps, is_open: bool) -> Screen | None:
        workflow = self._workflow
        at_start = self._opened or not workflow.setup or not workflow.start
        if not is_open:
            self._open(workflow.start if at_start else "", task)
        if workflow.back and absence(task.context, workflow.steps[0], self._look(task, patient=False)):
            self.go_back(task)
        if not workflow.setup:
            return None
        screen = self._look(task, patient=at_start)
        if self._signed_out(task, screen):
            self._sign_in(task)
            at_start = addresses.is_screen(workflow.url)  # an app may lead to its home page, whatever was asked for
            screen = self._look(task, patient=at_start)
        if at_start or not self._why_not_at_start(task, screen):
            return screen
        self._open(workflow.start, task)
        screen = self._look(task, patient=True)
        if not self._signed_out(task, screen):
            return screen
        self._sign_in(task)
        return None

    def is_signed_out(self, task: Steps) -> bool:
        if not self._workflow.setup:
            self._env.surface.observe(Hints())  # raises Lost if that is the trouble
            return False
        self._open(self._workflow.start, task)
        return self._signed_out(task, self._look(task, patient=False))

    def go_back(self, task: Steps) -> None:
        """If this fails, the next row halts at its first step."""
        steps = Steps(task.context, {})
        with contextlib.suppress(StepError):
            for step in self._workflow.back:
                steps.do(step)

    def _open(self, address: str, task: Steps) -> None:
        url = task.context.address(address)
        try:
            self._env.surface.act(Action("open", value=url), ())
        except NotSent as why:
            problem = f"Cannot open {without_tokens(addresses.without_password(url))}: {why}."
            if self._opened:
                raise Halt(problem) from None
            raise SurefootError(f"{problem} Check that the app is up, or give its address with --url.") from None
        self._opened = True

    def _look(self, task: Steps, *, patient: bool) -> Screen:
        """The sign-in page or the task's first screen. Unless `patient`, any page that has settled will do."""

        def known(screen: Screen) -> Screen:
            settled = not patient and screen.elements and not screen.ticking
            if (why := self._why_not_at_start(task, screen)) and not settled and not self._signed_out(task, screen):
                raise NotSent(why)
            return screen

        return task.wait(task.hints(self._workflow.steps[0]), known)

    def _why_not_at_start(self, task: Steps, screen: Screen) -> str:
        """The first steps may be ones that need not be there."""
        for step in self._workflow.steps:
            if not (why := absence(task.context, step, screen)) or not step.if_shown:
                break
        return why

    def _signed_out(self, task: Steps, screen: Screen) -> bool:
        """A first screen may be public, so that it shows is no sign of being signed in."""
        setup, context = self._workflow.setup, task.context
        if asks_to_sign_in(context, screen) or (isinstance(setup[0], GoTo) and not self._signed_in):
            return True
        if not setup[0].target or absence(context, setup[0], screen):
            return False
        if self._workflow.signed_in and self._shows_user(screen):
            return False
        return not self._signed_in or not self._entry_stays or bool(self._why_not_at_start(task, screen))

    def _shows_user(self, screen: Screen) -> bool:
        return any(fits(self._workflow.signed_in, element.name) for element in screen.elements)

    def _check_user(self, task: Steps, screen: Screen | None) -> Screen | None:
        """Raises Halt unless the first screen shows the user who demonstrated."""

        def shown(now: Screen) -> Screen:
            if not self._shows_user(now):
                user = quoted(template.plain(self._workflow.signed_in))
                raise NotSent(
                    f"The app does not show {user}, so it is not signed in as in the demonstration.", "signed_out"
                )
            return now

        return task.wait(task.hints(self._workflow.steps[0]), shown, screen) if self._workflow.signed_in else screen

    def check_still_signed_in(self, context: Context, screen: Screen) -> None:
        """An app that lets anyone write may end the session and go on. It then offers to sign in again."""
        first = self._workflow.setup[0] if self._workflow.setup else None
        if (
            isinstance(first, Click)
            and self._signed_in
            and not self._entry_stays
            and not absence(context, first, screen)
        ):
            raise Halt("The app asked to sign in again.", "signed_out")

    def _sign_in(self, task: Steps) -> None:
        try:
            self._run_setup(task)
        except CannotSignIn:
            if not any(isinstance(step, Fill) and step.one_time for step in self._workflow.setup):
                raise
            # An app takes each code once, and the person or another worker may have just used this one.
            self._env.clock.sleep(CODE_SECONDS - self._env.clock.now() % CODE_SECONDS)
            self._open("", task)
            self._run_setup(task)

    def _run_setup(self, task: Steps) -> None:
        env = self._env
        steps = Steps(Context(env, {}, heals=task.context.heals), {})
        step = self._workflow.setup[0]

        def signed_in(screen: Screen) -> None:
            self._entry_stays = True  # for now, only a sign-in form or a missing first screen counts
            if self._signed_out(task, screen):
                notices = listed([text.value for text in screen.elements if text.notice][:1])
                says = f" It says {notices}." if notices else ""
                raise NotSent(f"The app still asks to sign in.{says} Check the user name and the secrets.")
            self._entry_stays = not absence(task.context, self._workflow.setup[0], screen)

        env.gate.signing_in = True
        try:
            for step in self._workflow.setup:
                steps.do(step)
            self._signed_in = True
            env.until(task.hints(self._workflow.steps[0]), signed_in)
        except StepError as halt:
            where = f"Setup step {steps.context.number(step)}: {step.describe({})}"
            kind = SlowSignIn if halt.cause == "timeout" else CannotSignIn
            raise kind(f"Cannot sign in. {where}. {halt}") from None
        finally:
            env.gate.signing_in = False
