"""A surface with the app on it, for a whole batch: opened again if it is lost, and signed in again if signed out."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from surefoot.errors import Lost, StepError, SurefootError, Unreadable
from surefoot.reasons import Reason
from surefoot.replay.commit import BeforeCommit
from surefoot.replay.context import Environment
from surefoot.replay.row import CommitNotNeeded, Ending, Replayer
from surefoot.screen import Exchange, Fetching, Screen
from surefoot.workflow.model import Workflow

MOST_LOSSES = 3
"""One after another, with no row finished in between."""


class Session:
    def __init__(self, open_surface: Callable[[], Environment]) -> None:
        self._open_surface = open_surface
        self._env = open_surface()
        self._replayer = Replayer(self._env)
        self._lost: Lost | None = None
        self._losses = 0

    def run(
        self,
        values: Mapping[str, str],
        before_commit: BeforeCommit,
        *,
        only_look: bool = False,
        part: Workflow | None = None,
    ) -> Ending:
        """Raises SurefootError, having written nothing, if no row can run."""
        if self._lost:
            self._open_again(self._lost)
        try:
            ending = self._replayer.run(values, before_commit, only_look=only_look, part=part)
        except Lost as lost:
            ending = Ending(finished=False, sent="nothing", reason=Reason("surface_lost", str(lost)), fatal=lost)
        if isinstance(ending.fatal, Lost):
            self._lost = ending.fatal
            return replace(ending, fatal=None)
        self._losses = 0
        return ending

    def _open_again(self, lost: Lost) -> None:
        self._losses += 1
        if self._losses > MOST_LOSSES:
            raise SurefootError(f"{lost} That has happened {self._losses} times running. Run the sheet again later.")
        self._env.surface.close()
        self._env = self._open_surface()
        self._replayer, self._lost = Replayer(self._env), None

    def was_cut_off(self, values: Mapping[str, str]) -> bool:
        """Whether the last row may have failed only because the surface was lost, or the app signed us out."""
        try:
            return bool(self._lost) or self._replayer.is_signed_out(values)
        except Lost as lost:
            self._lost = lost
            return True
        except StepError:
            return False

    def kept(self) -> list[Exchange]:
        surface = self._env.surface
        return surface.kept() if isinstance(surface, Fetching) else []

    def fetch(self, exchange: Exchange) -> Exchange:
        surface = self._env.surface
        if self._lost or not isinstance(surface, Fetching):
            raise Unreadable("The browser has crashed, or was closed.")
        return surface.fetch(exchange)

    def record_screen(self) -> Screen:
        """All that the last row's record showed when it had been opened."""
        screen = self._replayer.record_screen
        if not screen or screen.truncated:
            raise Unreadable("The record's screen could not be opened and read to its end.")
        return screen

    def open_record(self, values: Mapping[str, str], part: Workflow) -> Ending:
        """Signs in and goes towards the row's commit, as far as the steps still lead. Nothing is written."""

        def never(*_: object) -> None:
            raise CommitNotNeeded

        try:
            return self.run(values, never, only_look=True, part=part)
        except SurefootError as error:
            raise Unreadable(str(error)) from None

    def screenshot(self) -> bytes:
        return b"" if self._lost else self._env.surface.screenshot()

    def close(self) -> None:
        self._env.surface.close()
