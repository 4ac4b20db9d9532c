"""Running rows one at a time, as they come, in browsers that stay open and signed in between them."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.ledger.entry import DONE, UNSENT
from surefoot.ledger.ledger import Ledger
from surefoot.replay.result import Result
from surefoot.service.events import OnEvent, RowEnded
from surefoot.text.normal import normal
from surefoot.text.secrets import Secrets
from surefoot.workflow import addresses, rows
from surefoot.workflow.model import Workflow

MOST_OPEN = 4
"""Browsers. A workflow's dry runs have one of their own, whose gate is shut."""


class _OpenBatch:
    def __init__(self, workflow: Workflow, settings: Settings, secrets: Secrets, ledger: str | None) -> None:
        self.workflow, self.settings = workflow, settings
        self._numbers: dict[str, int] = {}
        self._partly_empty: list[set[tuple[str, str]]] = []  # the other values of each such row that was sent
        with contextlib.ExitStack() as stack:
            self.ledger = stack.enter_context(contextlib.closing(Ledger(workflow, ledger)))
            self._last_number = sum(self.ledger.totals().get(self.ledger.batch, {}).values())
            self.batch = stack.enter_context(contextlib.closing(Batch(workflow, settings, secrets, ledger)))
            self.close = stack.pop_all().close

    def _number(self, row: Mapping[str, str]) -> int:
        """A row that comes again keeps its number, so that the ledger answers for it."""
        fingerprint = self.workflow.fingerprint(row)
        if fingerprint not in self._numbers:
            entry = self.ledger.get(fingerprint)
            self._numbers[fingerprint] = entry.number if entry else self._last_number + 1
            self._last_number += 0 if entry else rows.line_count(row) or 1
        return self._numbers[fingerprint]

    def run(self, row: Mapping[str, str]) -> Result:
        result = self.batch.run(self._number(row), row)
        if result.outcome not in ("halted", "read", "skipped") and len(_filled(row)) < len(row):
            self._partly_empty.append(_filled(row))
        return result

    def fills_in_an_earlier(self, row: Mapping[str, str]) -> bool:
        """A batch checks for that only among the rows that were sent before it began."""
        values = _filled(row)
        return any(earlier < values for earlier in self._partly_empty)

    def check_repeat(self, row: Mapping[str, str], repeat: int) -> None:
        """A repeat must not be a way round a write that may have been made, or one that went wrong."""
        this, last = (self.ledger.get(self.workflow.fingerprint(_nth(row, time))) for time in (repeat, repeat - 1))
        if (this and this.state not in UNSENT) or (last and last.state in DONE):
            return
        if last and last.state not in UNSENT:
            raise SurefootError("The last write of these values is in doubt, and a person must settle it first.")
        raise SurefootError(f"The ledger has no write {repeat - 1} of these values, so this is not write {repeat}.")


class WarmRunner:
    """For one thread at a time. Use it with `contextlib.closing`."""

    def __init__(self, ledger: str | None, on_event: OnEvent) -> None:
        self._ledger, self._on_event = ledger, on_event
        self._open: list[_OpenBatch] = []  # the one that was last used is last
        self._needs_a_person: dict[str, str] = {}  # why, by screen or by workflow

    def run(
        self, workflow: Workflow, row: Mapping[str, str], settings: Settings, secrets: Secrets, repeat: int = 1
    ) -> Result:
        """`repeat` counts the writes of equal rows. Raises SurefootError if it cannot start or the ledger fails."""
        if why := self._needs_a_person.get(_place(workflow)):
            raise SurefootError(f"{why} A person must look at the app, and then start this server again.")
        # A row may show that a value is an amount. How its dates are meant is left to the workflow.
        sheet = [rows.without_lines(row) | line for line in rows.lines_in(row) or [{}]]
        workflow = replace(workflow, looks=workflow.reading(sheet).looks)
        for outdated in [each for each in self._open if each.fills_in_an_earlier(row)]:
            self._close(outdated)
        opened = self._opened(workflow, settings, secrets)
        if repeat > 1:
            opened.check_repeat(row, repeat)
        try:
            result = opened.run(_nth(row, repeat))
        except BaseException:
            self._close(opened)
            raise
        self._on_event(RowEnded(result, batch=workflow.folder.name))
        self._note_obstacle(opened, result)
        return result

    def _opened(self, workflow: Workflow, settings: Settings, secrets: Secrets) -> _OpenBatch:
        wanted = (workflow.folder, workflow, settings)
        found = next(
            (each for each in self._open if (each.workflow.folder, each.workflow, each.settings) == wanted), None
        )
        if found:
            self._open.remove(found)
        # Two batches cannot share a screen, and in one attached browser each would hold the other's requests.
        room = 0 if settings.attach or addresses.is_screen(workflow.url) else MOST_OPEN - 1
        while len(self._open) > room:
            self._close(self._open[0])
        self._open.append(found or _OpenBatch(workflow, settings, secrets, self._ledger))
        return self._open[-1]

    def _note_obstacle(self, opened: _OpenBatch, result: Result) -> None:
        """Halts cost nothing, so a run of them stops no later row. A run of doubtful writes does."""
        batch, workflow = opened.batch, opened.workflow
        if batch.stopped_early and result.outcome != "halted":
            self._needs_a_person[_place(workflow)] = f"Row after row has ended as {result.outcome}."
        batch.stopped_early = None
        if batch.obstacle and addresses.is_screen(workflow.url):  # it may still hold what was entered
            self._needs_a_person[_place(workflow)] = str(batch.obstacle)
        if batch.obstacle or result.cause == "signed_out":  # a new browser reads the kept session anew
            self._close(opened)

    def sweep(self) -> None:
        """Looks for writes that came late or twice, and corrects the ledger. A row that cannot be read waits."""
        for opened in self._open:
            with contextlib.suppress(SurefootError):
                for result in opened.batch.sweep(whole=True):
                    self._on_event(RowEnded(result, corrects=True, batch=opened.workflow.folder.name))

    def _close(self, opened: _OpenBatch) -> None:
        self._open.remove(opened)
        opened.close()

    def close(self) -> None:
        with contextlib.ExitStack() as stack:
            for opened in list(self._open):
                stack.callback(self._close, opened)
            self.sweep()


def _nth(row: Mapping[str, str], time: int) -> Mapping[str, str]:
    return rows.repeated(row, time) if time > 1 else row


def _filled(row: Mapping[str, str]) -> set[tuple[str, str]]:
    return {(name, normal(value)) for name, value in row.items() if value.strip()}


def _place(workflow: Workflow) -> str:
    """What a row can spoil for later rows. Several workflows may share a screen."""
    return workflow.url if addresses.is_screen(workflow.url) else str(workflow.folder)
