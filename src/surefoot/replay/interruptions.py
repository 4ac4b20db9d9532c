"""Notices and dialogs that come between a step and its control, and that the workflow knows how to put away."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import partial

from surefoot.errors import Halt
from surefoot.replay.context import Context
from surefoot.replay.locate import absence
from surefoot.screen import Hints, Request, Screen
from surefoot.text.normal import fits
from surefoot.text.quoting import quoted
from surefoot.workflow.steps import Step

MOST_TIMES = 3


class Interruptions:
    """Those of one row. The step that was interrupted starts over, so all its checks are made again."""

    def __init__(self, context: Context, perform: Callable[[Step], object]) -> None:
        self._context = context
        self._perform = perform
        self._times: Counter[int] = Counter()
        self._held: dict[int, set[str]] = {}  # the routes that the gate held back when each was last put away

    @property
    def count(self) -> int:
        return self._times.total()

    def put_away(self, screen: Screen, *, only_of_press: bool = False) -> bool:
        """Whether there was one. `only_of_press` is for those that come in place of the commit's write."""
        context, env = self._context, self._context.env
        for index, interruption in enumerate(env.workflow.interruptions):
            shown = any(fits(context.bind(interruption.when), element.name) for element in screen.elements)
            if (
                not shown
                or (only_of_press and not interruption.press_again)
                or absence(context, interruption.steps[0], screen)
            ):
                continue
            self._times[index] += 1
            if self._times[index] > MOST_TIMES:
                raise Halt(f"{quoted(context.text(interruption.when))} keeps coming back.")
            # The first try is with the gate closed. Only a notice that then stays shows that the app must be told.
            needed, earlier = self._held.get(index, set()), list(env.gate.held)
            with env.gate.allowing(partial(_is_among, needed)):
                for step in interruption.steps:
                    try:
                        self._perform(step)
                    except Halt as halt:
                        raise Halt(f"To put {quoted(interruption.when)} away: {step.describe({})}. {halt}") from None
                env.until(Hints(calm=True), lambda _: None)
            self._held[index] = needed | {request.route for request in list(env.gate.held)[len(earlier) :]}
            return True
        return False


def _is_among(routes: Collection[str], request: Request) -> bool:
    return request.route in routes
