"""Hands the page at a halt to a person, and learns from what they do."""

import contextlib
import tempfile
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path

from surefoot.author.compile import binding, intent
from surefoot.author.record import recording
from surefoot.author.record.journal import Header, Journal
from surefoot.author.teach import lesson
from surefoot.author.teach.halting import Halting
from surefoot.batch.settings import Settings
from surefoot.errors import Lost, StepError
from surefoot.replay.gate import RequestGate
from surefoot.screen import Screen
from surefoot.surfaces.browser.surface import BrowserSurface
from surefoot.surfaces.choice import Access
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow
from surefoot.workflow.yaml.amend import Lesson


class Teaching(Halting):
    """Call `halt`, then `watch`, then `lesson`."""

    _last: Screen

    def __init__(self, workflow: Workflow, secrets: Secrets, attach: str | None, timeout: float) -> None:
        access = Access(secrets.__getitem__, attach, headed=True)
        super().__init__(workflow, secrets, access, RequestGate(workflow, shut=True), Settings(timeout=timeout))
        self._acts: list[recording.Act] = []

    @contextlib.contextmanager
    def watch(self, inputs: Mapping[str, str], stop: threading.Event) -> Iterator[None]:
        """The person can begin with the block. It ends when they close the window, or `stop` is set."""
        context, self._last = self.halted.context, self.halted.screen
        # A notice may stay until the app is told. On the task's own pages, nothing that the person presses can write.
        may_be_notice = lesson.may_be_notice(self.halted)
        with tempfile.TemporaryDirectory() as folder, self._gate.allowing(lambda _: may_be_notice):
            journal = Journal(Path(folder, recording.FILE), Header(self._workflow.url, inputs), self._secrets)
            with contextlib.closing(journal):
                assert isinstance(self._surface, BrowserSurface)
                watcher = self._surface.hand_over(journal.add, context.values.values())
                yield
                over = False
                while not over:
                    over = stop.wait(0.1) or watcher.closed.is_set()
                    with contextlib.suppress(StepError, Lost):
                        self._last = self._look(context)
            self._acts = intent.meant(recording.read(Path(folder)).acts, [])

    def lesson(self, inputs: Mapping[str, str]) -> Lesson:
        binding.check_inputs(inputs)
        learned = lesson.learned(self.halted, self._acts, self._last, inputs, saved=self._tried_to_save())
        return self._with_columns(learned)
