"""The replay of a row, in a fresh session, with the gate shut."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from surefoot.errors import StepError
from surefoot.replay.context import Context, Environment
from surefoot.replay.gate import RequestGate
from surefoot.replay.row import CommitNotNeeded, Ending, Replayer
from surefoot.screen import Exchange, Fetching, Hints, Request, Screen, Surface
from surefoot.surfaces.choice import Access, surface_for
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Download, Inspection, OnRecord, ReadTable, See, Step

LOOKING = (OnRecord, See, Inspection, ReadTable, Download)
"""The steps that stand for no act of the person."""


@dataclass(frozen=True)
class Replay:
    row: Mapping[str, str]
    ending: Ending
    held: list[Request]  # apart from the writes that were as expected
    at_commits: list[Screen]  # the screen before each commit that it came to
    last: Screen
    answers: list[Exchange]  # to the page's reads and to those that were asked for, each made again at the end
    already_set: set[str]  # the values that their boxes held before they were entered
    record_screen: Screen | None  # on pixels, in place of answers
    others: Sequence["Replay"] = ()  # on further rows, up to the first that came to the write

    @property
    def number(self) -> int:
        """Of the step at which it stopped, or 0."""
        return self.ending.reason.step if self.ending.reason else 0

    @property
    def cause(self) -> str:
        return self.ending.reason.cause if self.ending.reason else ""

    def acts_done(self, workflow: Workflow) -> int:
        return sum(not isinstance(step, LOOKING) for step in workflow.steps[: self.number - 1])

    @property
    def came_to_the_write(self) -> bool:
        return self.ending.finished or bool(self.ending.held)

    @property
    def is_only_slow(self) -> bool:
        """Whether the time may have run out while the page was loading, and not for want of a request that was held.

        A large app may show nothing at all for a while, with no request under way.
        """
        step, context = self.ending.stop or (None, None)
        is_at_start = (
            self.cause == "control_missing" and step and context and context.number(step) == 1 and not step.row
        )
        return bool(self.cause == "timeout" or is_at_start) and all(request.kind == "beacon" for request in self.held)


def replayed(
    workflow: Workflow,
    row: Mapping[str, str],
    access: Access,
    secrets: Mapping[str, str],
    timeout: float,
    also: Sequence[Exchange] | None = None,
    other_rows: Callable[[Replay], Iterable[Mapping[str, str]]] = lambda _: (),
) -> Replay:
    """Raises SurefootError if the app cannot be opened or signed in to. Answers are read only if `also` is given.

    `other_rows` follow in the same session, as the rows of a batch do.
    """
    gate = RequestGate(workflow, shut=True)
    gate.keeps_all = also is not None
    at_commits: list[Screen] = []
    already_set: set[str] = set()

    def only_if_gated(context: Context, step: Step, screen: Screen) -> None:
        already_set.update(context.already_set)
        at_commits.append(screen)
        if not step.writes:
            raise CommitNotNeeded("No gate could hold this commit back, so it was not pressed.")

    def played(row: Mapping[str, str]) -> Replay:
        at_commits.clear()
        already_set.clear()
        ending, last = replayer.run(row, only_if_gated), Screen()
        already_set.update(ending.stop[1].already_set if ending.stop else ())  # Save may be off while nothing is new
        with contextlib.suppress(StepError):
            hints = Hints(wanted=tuple(row.values()), records=True, unsettled=True)
            last = last if ending.finished else surface.observe(hints)
        return Replay(row, ending, list(gate.held), [*at_commits], last, [], {*already_set}, replayer.record_screen)

    with contextlib.closing(surface_for(workflow, access, gate, timeout)) as surface:
        notes_record = workflow.pixels and also is not None
        replayer = Replayer(
            Environment(workflow, surface, gate, secrets, timeout, False, notes_record=notes_record, is_rehearsal=True)
        )
        first = replace(played(row), answers=list(_fetched(surface, also)))
        others = []
        for other in other_rows(first):
            others.append(played(other))
            if others[-1].came_to_the_write:
                break
        return replace(first, others=others)


def _fetched(surface: Surface, also: Sequence[Exchange] | None) -> Iterator[Exchange]:
    if also is None or not isinstance(surface, Fetching):
        return
    # The page's earliest reads come last, since to ask for a sign-in page may end the session.
    for exchange in {(each.url, each.body): each for each in (*also, *reversed(surface.kept()))}.values():
        with contextlib.suppress(StepError):
            yield surface.fetch(exchange)
