"""One row, from its first screen to the end of its steps."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from surefoot.errors import Lost, StepError, SurefootError
from surefoot.reasons import Reason
from surefoot.replay import search, way_in
from surefoot.replay.commit import BeforeCommit, Sent
from surefoot.replay.context import Context, Environment
from surefoot.replay.inspecting import ConditionUnmet
from surefoot.replay.invariants import Wiped
from surefoot.replay.paging import OnEarlierPage
from surefoot.replay.result import Heal
from surefoot.replay.short_cut import ShortCut
from surefoot.replay.sign_in import Start
from surefoot.replay.steps import Steps
from surefoot.screen import Downloaded, Request, Screen
from surefoot.text import template
from surefoot.workflow import addresses, layout
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import Output
from surefoot.workflow.steps import Absent, Download, ReadOut, ReadTable, See, Step

_OTHER_WRITE = "If that is how this kind of record is saved, record the task on one of them, as a workflow of its own."
_LEFT_OVER = (
    "The app still holds what was entered for this row, and another row's commit could save it. "
    "Discard it, go back to the task's first screen, and run the sheet again."
)


@dataclass(frozen=True)
class Ending:
    """What the replay saw. It takes the proof as well to make an outcome of it."""

    finished: bool  # false if a step failed
    sent: Sent
    reason: Reason | None = None
    heals: tuple[Heal, ...] = ()
    turned_away: bool = False  # the app itself refused all that was sent
    held: tuple[Request, ...] = ()  # the writes that a shut gate held back
    fatal: SurefootError | None = None  # why no further row can run
    stop: tuple[Step, Context] | None = None  # where it stopped with nothing sent, if it did
    outputs: Mapping[str, Output] = field(default_factory=dict)  # all that was read, be it an output or not
    files: Mapping[str, Downloaded] = field(default_factory=dict)  # by output
    form_came_back: bool = False  # as the reply to its own post


class CommitNotNeeded(Exception):
    """The commit need not be pressed, for the reason given."""

    def __init__(self, seen: str = "", outputs: Mapping[str, str] | None = None) -> None:
        """`outputs` are those that the system of record has for the row."""
        super().__init__(seen)
        self.outputs = outputs or {}


class Replayer:
    """Runs rows one after another on one surface."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._start = Start(env)
        self._short_cut = ShortCut()
        self._takes_short_cuts = env.short_cuts
        self._has_just_written = self._is_at_list = False
        self.record_screen: Screen | None = None
        """Of the last row that was begun, if the environment has it noted."""

    def _context(self, values: Mapping[str, str], workflow: Workflow | None = None) -> Context:
        env = replace(self._env, workflow=workflow) if workflow else self._env
        return Context(env, env.workflow.as_shown(values), values)

    def is_signed_out(self, values: Mapping[str, str]) -> bool:
        """Opens the app afresh to find out."""
        return self._start.is_signed_out(Steps(self._context(values), {}))

    def run(
        self,
        values: Mapping[str, str],
        before_commit: BeforeCommit,
        *,
        only_look: bool = False,
        part: Workflow | None = None,
    ) -> Ending:
        """Raises SurefootError, having written nothing, if no row can run.

        `only_look` ends at the record's screen, or where the record is found to be absent. `part` has the steps to run,
        if those are not all of the workflow's.
        """
        workflow = layout.for_row(part or self._env.workflow, values)
        workflow = way_in.from_the_list(workflow) if self._is_at_list else workflow
        known_pages: dict[int, int] = {}

        def checked(context: Context, step: Step, screen: Screen) -> None:
            self._start.check_still_signed_in(context, screen)
            before_commit(context, step, screen)

        def steps() -> Steps:
            return Steps(self._context(values, workflow), known_pages, checked)

        self.record_screen = None
        self._env.gate.begin_row(values.values())
        short = self._by_short_cut(steps(), known_pages) if self._takes_short_cuts and not only_look else None
        # No row halts because of a short cut: one that has sent nothing begins again, and takes every step.
        stopped = short.reason if short and short.stop else None
        ending = short if not stopped or stopped.cause == "taken_over" else None
        while not ending:
            ending = self._through(steps(), known_pages, only_look=only_look)
        if stopped and stopped.cause != "signed_out" and ending.finished:
            self._takes_short_cuts = False
        self._has_just_written = ending.finished and ending.sent == "answered" and not ending.reason
        self._is_at_list = bool(ending.stop and way_in.is_left_at_list(workflow, ending.stop[1].number(ending.stop[0])))
        is_missed = ending.reason and ending.reason.cause == "record_missing"
        if is_missed and ending.stop and (wider := search.by_longest_word(workflow, values, ending.stop[0])):
            return self.run(values, before_commit, only_look=only_look, part=wider)
        return ending

    def _by_short_cut(self, steps: Steps, known_pages: dict[int, int]) -> Ending | None:
        """Opens the record by its address, or else begins on the page that the last row ended on, if it can."""
        workflow = steps.context.workflow
        if done := self._short_cut.take(steps.context):
            steps.note_picked(workflow.steps[done - 1])
            return self._through(steps, known_pages, done=done)
        # The list must show whether a new record's key is taken, and the last row's record may have been late.
        may_stay = self._env.back_to_back and self._has_just_written and not workflow.creates
        return self._through(steps, known_pages, is_open=True) if may_stay and self._start.stay(steps) else None

    def _through(
        self,
        steps: Steps,
        known_pages: dict[int, int],
        *,
        done: int = 0,
        is_open: bool = False,
        only_look: bool = False,
    ) -> Ending | None:
        """The steps after the first `done`. None if the row must begin again, with what was added to `known_pages`."""
        workflow = steps.context.workflow
        reading_from, step = _end_of_writing(workflow), workflow.steps[done]
        try:
            seen = None if done else self._start.reach(steps, is_open=is_open)
            for step in workflow.steps[done : reading_from if self._env.gate.shut else None]:
                seen = steps.do(step, seen)
                self.record_screen = steps.context.record_screen
                if self._takes_short_cuts and not done:
                    self._short_cut.learn(steps.context, step)
                if only_look and (self.record_screen or isinstance(step, Absent)):
                    return _ending(steps, None)
                if step.commit and self._env.dry_run:
                    ready = f"Dry run: ready for step {steps.context.number_as_written(step)}, the commit."
                    return _ending(steps, Reason("dry_run", ready))
        except CommitNotNeeded as why:
            steps.context.note_read(why.outputs)
            return _ending(steps, Reason("already_set", str(why)))
        except ConditionUnmet as why:
            return _ending(steps, Reason("condition_unmet", str(why)))
        except (StepError, SurefootError) as error:
            steps.commits.close()
            written = steps.commits.sent(finished=False) != "nothing"
            if isinstance(error, OnEarlierPage) and not written:
                known_pages[steps.context.number(step)] = error.page
                return None
            if isinstance(error, SurefootError) and not written:
                raise
            ending = _stopped(steps, error.step if isinstance(error, Wiped) else step, error)
            if written and ending.reason and steps.context.number(step) > reading_from:
                ending = replace(ending, finished=True, reason=replace(ending.reason, cause="output_missing"))
                return replace(ending, sent=steps.commits.sent(finished=True))
            return ending
        return self._finished(steps)

    def _finished(self, steps: Steps) -> Ending:
        needless = Reason("already_set", "The page already showed the wanted value, so nothing was sent.")
        is_needless = steps.context.workflow.commits and steps.commits.sent(finished=True) == "nothing"
        ending = _ending(steps, needless if is_needless else None)
        try:
            self._start.go_back(steps)
        except SurefootError as error:
            return replace(ending, fatal=error)
        return ending


def _end_of_writing(workflow: Workflow) -> int:
    """How many steps it takes to write and to see that confirmed. Any further ones only fetch outputs."""
    steps = workflow.steps
    end = max((number for number, step in enumerate(steps, 1) if step.commit), default=len(steps))
    end += len(list(itertools.takewhile(lambda step: isinstance(step, See), steps[end:])))
    return end if any(isinstance(step, ReadOut | ReadTable | Download) for step in steps[end:]) else len(steps)


def _ending(steps: Steps, reason: Reason | None, *, finished: bool = True) -> Ending:
    commits, heals = steps.commits, tuple(steps.context.heals)
    ending = Ending(
        finished, commits.sent(finished=finished), reason, heals, commits.were_turned_away, tuple(commits.held)
    )
    context = steps.context
    # A later part of the task opens the record by these.
    cells = template.names_in(text for step in context.workflow.steps for text in step.remember.values())
    remembered = {name: context.values[name] for name in cells & context.values.keys() if context.workflow.is_part}
    ending = replace(
        ending, outputs={**remembered, **context.outputs}, files=context.files, form_came_back=commits.form_came_back
    )
    if not (reason and steps.unsaved and addresses.is_screen(steps.context.workflow.url)):
        return ending
    fatal = SurefootError("No further row can run until the last one has been cleared away.")
    return replace(ending, reason=replace(reason, seen=f"{reason.seen}\n{_LEFT_OVER}"), fatal=fatal)


def _stopped(steps: Steps, step: Step, error: StepError | SurefootError) -> Ending:
    context, seen = steps.context, str(error)
    if stray := context.env.gate.stray:
        is_other_write = step.commit and isinstance(error, StepError) and error.cause == "write_not_sent"
        seen += f" The gate held back {stray}. If that only reads, list it under `reads`."
        seen += f" {_OTHER_WRITE}" if is_other_write else ""
    cause = (
        error.cause if isinstance(error, StepError) else "surface_lost" if isinstance(error, Lost) else "step_failed"
    )
    ending = _ending(
        steps, Reason(cause, seen, context.number_as_written(step), step.describe(context.values)), finished=False
    )
    if isinstance(error, SurefootError):
        return replace(ending, fatal=error)
    return replace(ending, stop=(step, context)) if ending.sent == "nothing" else ending
