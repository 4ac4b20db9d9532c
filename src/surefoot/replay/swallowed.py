"""On pixels no gate can tell that a notice swallowed the commit's press. Only the system of record can."""

from surefoot.errors import StepError
from surefoot.replay.context import Context
from surefoot.replay.interruptions import Interruptions
from surefoot.replay.invariants import Invariants
from surefoot.replay.waiting import Progress
from surefoot.screen import Hints, Screen


class SwallowedPress:
    """Of one row, whose commit is pressed again once at most."""

    def __init__(self, context: Context, interruptions: Interruptions, invariants: Invariants) -> None:
        self._context, self._interruptions, self._invariants = context, interruptions, invariants
        self._is_spent = False

    def may_press_again(self, screen: Screen) -> bool:
        """`screen` is the first after a press. Raises Progress if it has changed, and the commit must stay as it is."""
        env = self._context.env
        if self._is_spent or not screen.optical or not self._interruptions.put_away(screen, only_of_press=True):
            return False
        self._is_spent = True
        if self._form_stands() and env.is_unwritten():
            return True
        raise Progress

    def _form_stands(self) -> bool:
        """An app that has cleared its form may have taken the write, and be slow to store it."""

        def stands(screen: Screen) -> bool:
            self._invariants.record(screen)
            return len(self._invariants.read_back(screen)[0]) == len(self._invariants.values)

        hints = Hints(tuple(self._context.values.values()), records=True, calm=True)
        try:
            return self._context.env.until(hints, stands)
        except StepError:
            return False
