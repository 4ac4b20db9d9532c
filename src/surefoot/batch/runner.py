"""Runs rows one after another in one browser."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from pathlib import Path

from surefoot.batch import secrets as secret_store
from surefoot.errors import SurefootError
from surefoot.replay.context import Stage
from surefoot.replay.gate import RequestGate
from surefoot.replay.result import Result
from surefoot.replay.row import Replayer
from surefoot.surfaces.browser.surface import BrowserSurface
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow
from surefoot.workflow.words import listed

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 3600


def _checked(workflow: Workflow, rows: Iterable[Mapping[str, str]]) -> list[dict[str, str]]:
    """Each row's inputs. A demonstrated value is never a default."""
    checked = []
    for number, row in enumerate(rows, 1):
        if missing := [name for name in workflow.inputs if name not in row]:
            raise SurefootError(f"Row {number} has no {listed(missing)}. Give every input of the workflow.")
        if wrong := [name for name in workflow.inputs if not isinstance(row[name], str)]:
            raise SurefootError(f"In row {number}, {listed(wrong)} is not text. Give each value as the app shows it.")
        checked.append({name: row[name] for name in workflow.inputs})
    return checked


class Batch:
    """One browser, signed in once. Use it with `contextlib.closing`."""

    def __init__(
        self,
        workflow: Workflow,
        *,
        url: str | None = None,
        secrets: Mapping[str, str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        dry_run: bool = False,
        attach: str | None = None,
        headed: bool = False,
    ) -> None:
        if not (math.isfinite(timeout) and 0 < timeout <= MAX_TIMEOUT):
            raise SurefootError(f"The timeout must be more than 0 and at most {MAX_TIMEOUT} seconds.")
        workflow = addresses.moved(workflow, url) if url else workflow
        self._secrets = secret_store.resolve(workflow.secrets, secrets or {})
        self._pictures = workflow.folder / "runs" / f"{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}"
        gate = RequestGate(workflow.reads)
        self._surface = BrowserSurface(gate, timeout, attach=attach, headed=headed)
        self._replayer = Replayer(Stage(workflow, self._surface, gate, self._secrets, timeout, dry_run))
        self._fatal: SurefootError | None = None

    def run(self, number: int, row: Mapping[str, str]) -> Result:
        """Raises SurefootError if this row cannot start, and no other can."""
        if self._fatal:
            raise self._fatal
        began = time.perf_counter()
        if empty := [name for name, value in row.items() if not value.strip()]:
            reason = f"{listed(empty)} is empty.\nFill it in, and run this row again."
            return Result(number, row, "halted", reason, (), 0.0)
        try:
            ending = self._replayer.run(row)
        except SurefootError as error:
            raise SurefootError(secret_store.hidden(str(error), self._secrets)) from None
        self._fatal = ending.fatal
        seconds = time.perf_counter() - began
        picture = self._picture(number) if ending.outcome in ("halted", "unknown") else None
        reason = secret_store.hidden(ending.reason, self._secrets)
        return Result(number, row, ending.outcome, reason, ending.heals, seconds, picture)

    def _picture(self, number: int) -> Path | None:
        """A folder that cannot be written to costs the picture, not the batch."""
        path = self._pictures / f"row-{number}.png"
        with contextlib.suppress(OSError):
            if picture := self._surface.screenshot():
                self._pictures.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.write_bytes(picture)
                return path
        return None

    def close(self) -> None:
        self._surface.close()


def run(
    workflow: Workflow,
    rows: Iterable[Mapping[str, str]],
    *,
    url: str | None = None,
    secrets: Mapping[str, str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    dry_run: bool = False,
    attach: str | None = None,
    headed: bool = False,
    on_result: Callable[[Result], object] | None = None,
) -> list[Result]:
    """Run the workflow once for each row, and return a result for each. The options are those of `surefoot run`.

    Raises SurefootError for bad input, before anything is written. It also does if the browser is lost or signing in
    fails part-way; `on_result`, which is called after each row, has then seen every row that ran.
    """
    checked = _checked(workflow, rows)
    results = []
    batch = Batch(workflow, url=url, secrets=secrets, timeout=timeout, dry_run=dry_run, attach=attach, headed=headed)
    with contextlib.closing(batch):
        for number, row in enumerate(checked, 1):
            results.append(batch.run(number, row))
            if on_result:
                on_result(results[-1])
    return results
