"""How a batch is to run, and the checks of that before it starts."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from surefoot.clock import SYSTEM_CLOCK, Clock
from surefoot.effects.readers.choice import OpenReader, reader_of
from surefoot.errors import SurefootError
from surefoot.screen import Gate, Surface
from surefoot.surfaces.browser import session
from surefoot.surfaces.choice import Access, surface_for
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow

DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 3600
MAX_WORKERS = 32


@dataclass(frozen=True)
class QueueAccess:
    """What a worker needs that gets its rows from a queue."""

    holds: Callable[[], bool]  # whether the queue still gives it the row under way
    fetch: Callable[[str], Path]  # a file to upload, by the path that the row gives
    screen: str | None  # its own, in place of the workflow's


@dataclass(frozen=True)
class Dependencies:
    """All that a batch reaches outside this process, apart from its ledger. Tests and the simulation give fakes."""

    open_surface: Callable[[Workflow, Access, Gate, float], Surface] = surface_for
    open_reader: OpenReader = reader_of
    clock: Clock = SYSTEM_CLOCK


@dataclass(frozen=True, kw_only=True)
class Settings:
    timeout: float = DEFAULT_TIMEOUT
    dry_run: bool = False
    attach: str | None = None
    headed: bool = False
    files: Path = Path()  # where the paths in rows begin
    workers: int = 1
    rate: float | None = None
    short_cuts: bool = True  # the benchmark measures without them too
    back_to_back: bool = False  # no caller can change the app between one row and the next
    queue: QueueAccess | None = None
    dependencies: Dependencies = Dependencies()

    def check(self, workflow: Workflow) -> None:
        if not (math.isfinite(self.timeout) and 0 < self.timeout <= MAX_TIMEOUT):
            raise SurefootError(f"The timeout must be more than 0 and at most {MAX_TIMEOUT} seconds.")
        if self.rate is not None and not (math.isfinite(self.rate) and self.rate > 0):
            raise SurefootError("The rate is in rows a minute, and must be more than 0.")
        if not (isinstance(self.workers, int) and 1 <= self.workers <= MAX_WORKERS):
            advice = "For more, use `surefoot submit`."
            raise SurefootError(f"The number of workers must be from 1 to {MAX_WORKERS}. {advice}")
        if self.workers > 1 and addresses.is_screen(workflow.url):
            advice = "Leave --workers out, or use `surefoot submit` and a `surefoot worker` on each screen."
            raise SurefootError(f"Several workers cannot share one desktop or VNC screen. {advice}")
        if self.workers > 1 and self.attach:
            raise SurefootError("Each worker needs a browser session of its own. Leave out --attach or --workers.")

    def needed_secrets(self, workflow: Workflow) -> list[str]:
        """The user's own browser, or a kept session, may be signed in already, so the secrets of `setup` can wait."""
        may_be_signed_in = self.attach or session.kept(workflow.folder)
        return list(workflow.task_secrets if may_be_signed_in and not workflow.pixels else workflow.secrets)
