"""Plays one scenario: runs its sheet, and again after each crash or halt, as a person would."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import sqlalchemy as sql

from surefoot.batch.runner import Batch
from surefoot.batch.settings import Dependencies, Settings
from surefoot.bench.simulation import oracle
from surefoot.bench.simulation.scenario import Scenario, workflow_of
from surefoot.bench.simulation.surface import FakeSurface
from surefoot.bench.simulation.world import ModelReader, World
from surefoot.errors import SurefootError
from surefoot.ledger.ledger import Ledger
from surefoot.ledger.store import ROWS, Store
from surefoot.replay.result import Result
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import REPEAT

_MOST_RUNS = 3
_TIMEOUT = 3


class Crash(BaseException):
    """The process has died. Nothing of surefoot's can catch this."""


class _MemoryStore(Store):
    """A real ledger on SQLite in memory, which outlives each run."""

    on_call: Callable[[], None]
    world: World

    def rows(self, statement: sql.Executable, values: Mapping[str, object] | None = None) -> Sequence[Any]:
        self.on_call()
        return super().rows(statement, values)

    def change(self, statement: sql.Executable, values: Mapping[str, object] | None = None) -> int:
        self.on_call()
        count = super().change(statement, values)
        self.on_call()
        return count

    def now(self) -> float:
        return self.world.clock.now()

    def close(self) -> None:
        pass


@cache
def _store() -> _MemoryStore:
    return _MemoryStore("sqlite://")


@dataclass
class History:
    world: World
    workflow: Workflow
    results: list[Result] = field(default_factory=list)  # of every run, in the order in which they were reported
    violations: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._store = _store()
        self._store.world, self._store.on_call = self.world, lambda: None
        self._store.change(ROWS.delete())
        self._runs = self._runs_under_way = 0

    @property
    def outcomes(self) -> dict[int, str]:
        """The last that each row was given, apart from being skipped as done."""
        return {result.row: result.outcome for result in self.results if result.cause != "already_written"}

    def run(self, *, dry_run: bool = False) -> bool:
        """One run of the sheet. Whether it came to its end with nothing left to try again."""
        world, store, outer = self.world, self._store, self._store.on_call
        self._runs += 1
        crashed, run = False, self._runs

        def on_call() -> None:
            nonlocal crashed
            if crashed or (crashed := world.happens("crash")):
                raise Crash
            if world.happens("colleague"):
                world.add_note(self._bystander(), "By a colleague")
            if self._runs_under_way == 1 and world.happens("second worker"):  # this one is frozen meanwhile
                self.run()

        dependencies = Dependencies(
            lambda _workflow, _access, gate, _timeout: FakeSurface(world, gate, run, on_call),
            lambda source, *_: ModelReader(world, on_call, numbered=source.kind == "database"),
            world.clock,
        )
        settings = Settings(timeout=_TIMEOUT, dry_run=dry_run, dependencies=dependencies)
        store.on_call, ended = on_call, True
        self._runs_under_way += 1
        try:
            with contextlib.closing(
                Batch(self.workflow, settings, Secrets({"password": "the-password"}), store)
            ) as batch:
                for result in batch.each(world.scenario.tasks(self.rows())):
                    self._note(replace(result, row=world.scenario.row_at(result.row)), run)
                    ended = ended and result.outcome not in ("halted", "unknown")
        except (Crash, SurefootError):
            ended = False
        finally:
            self._runs_under_way -= 1
            store.on_call = outer
        return ended

    def rows(self) -> list[dict[str, str]]:
        return self.world.scenario.sheet()

    def _bystander(self) -> str:
        busy = {oracle.customer_of(self.world, row) for row in self.rows()}
        return next((customer for customer in self.world.names if customer not in busy), "999")

    def _note(self, result: Result, run: int) -> None:
        self.results.append(result)
        if result.cause != "dry_run" and (untrue := oracle.false_report(self.world, result.row, result.outcome, run)):
            self.violations.append(untrue)
        self.violations += filter(None, [oracle.false_output(self.world, result.row, result.outputs)])

    def close(self) -> None:
        """Lets every late write land, and judges what is left in the ledger."""
        self.world.clock.advance(100)
        self.violations += oracle.wrong_writes(self.world)
        for entry in Ledger(self.workflow, self._store).entries():
            row, is_part = self.world.scenario.row_at(entry.number), REPEAT in entry.inputs
            if not is_part and (untrue := oracle.false_report(self.world, row, entry.state, None)):
                self.violations.append(f"in the ledger, {untrue}")


def played(scenario: Scenario) -> History:
    history = History(World(scenario), workflow_of(scenario.task))
    for run in range(_MOST_RUNS):
        if history.run() or not scenario.faults:
            break
        history.world.clock.advance(30 if run or len(scenario.rows) > 1 else 0)
    history.close()
    return history
