"""Hands a screen of pixels to a person at a halt. No gate holds back what they save, so the ledger is told first."""

import contextlib
import tempfile
import threading
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from surefoot.author.compile import binding, intent
from surefoot.author.record import recording
from surefoot.author.record.journal import Header, Journal
from surefoot.author.teach import lesson, presses
from surefoot.author.teach.halting import Halting
from surefoot.batch.settings import Settings
from surefoot.effects.check import Checker, Intent
from surefoot.errors import NotSent, SurefootError
from surefoot.ledger import listing
from surefoot.ledger.entry import Entry
from surefoot.ledger.ledger import Ledger
from surefoot.reasons import Reason
from surefoot.replay.context import Context
from surefoot.replay.gate import RequestGate
from surefoot.replay.row import CommitNotNeeded, Ending
from surefoot.screen import Screen, Surface
from surefoot.surfaces.choice import Access, SharedPixels
from surefoot.text.secrets import Secrets
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Step
from surefoot.workflow.yaml.amend import Lesson

_AT_THE_COMMIT = (
    "The row gets to its commit, which has not been pressed. If the app answers that with a notice, press it once and "
    "put the notice away."
)
_IN_DOUBT = Reason("not_confirmed", "A person had this row on the screen to teach, and may have saved it.")


class PixelTeaching(Halting):
    """Call `halt`, then `watch`, then `lesson`."""

    viewer = ""
    """Where the person's VNC viewer must connect, once they can begin."""

    def __init__(self, workflow: Workflow, secrets: Secrets, settings: Settings, ledger: Ledger) -> None:
        access = Access(secrets.__getitem__, settings.attach, headed=True)
        self._ledger, self._settings = ledger, settings
        self._acts: list[recording.Act] = []
        self._written: presses.Written = "not known"
        self._commit: tuple[Step, Context] | None = None
        self._intent: Intent | None = None
        self._held: Entry | None = None  # what keeps runs off the row, if that is ours
        self._earlier: Entry | None = None
        self._may_be_written = False
        with contextlib.ExitStack() as stack:
            checker = Checker(workflow, secrets, settings.timeout) if workflow.source else None
            self._checker = checker and stack.enter_context(contextlib.closing(checker))
            super().__init__(workflow, secrets, access, RequestGate(workflow, shut=True), settings)
            stack.callback(self._pixels.close)
            self._open = stack.pop_all()

    def _new_surface(self, timeout: float) -> Surface:
        self._pixels = SharedPixels(self._workflow, self._access, timeout)
        return self._pixels.surface

    def _before_commit(self, context: Context, step: Step, _screen: Screen) -> None:
        self._commit = step, context
        raise CommitNotNeeded

    def _halted(self, ending: Ending) -> str:
        if ending.reason and ending.reason.cause == "record_unclear":
            raise SurefootError(f"{ending.reason.finding()}\nA lesson cannot change how a record is told from others.")
        if not self._commit:
            return super()._halted(ending)
        self.halted = lesson.Halted(*self._commit, self._look(self._commit[1]))
        return _AT_THE_COMMIT

    @contextlib.contextmanager
    def watch(self, inputs: Mapping[str, str], stop: threading.Event) -> Iterator[None]:
        """The person can begin with the block. It ends when they close the window, or `stop` is set."""
        context = self.halted.context
        self._hold(context)
        with tempfile.TemporaryDirectory() as folder:
            header = Header(self._workflow.url, inputs, pixels=True)
            with contextlib.closing(Journal(Path(folder, recording.FILE), header, self._secrets)) as journal:
                watcher = self._pixels.hand_over(journal.add, [*context.values.values(), *inputs.values()])
                with contextlib.closing(watcher):
                    self.viewer = watcher.hint
                    yield
                    while not (stop.wait(0.1) or watcher.closed.is_set()):
                        pass
            self._acts = intent.meant(recording.read(Path(folder)).acts, [])
        self._may_be_written = presses.may_have_saved(self.halted, self._acts)
        self._written = self._read_back()
        if self._written in ("the row", "something else"):
            self._may_be_written = True
        elif not self._may_be_written:
            self._release()

    def _hold(self, context: Context) -> None:
        """Makes the row `unknown`, so that no run sends it, even if this process dies."""
        if self._checker and self._checker.can_tell(context.values):
            try:
                self._intent = self._checker.before(context.values, context.codes)
            except NotSent as why:
                raise SurefootError(f"{why} Teach with a row that can be written.") from None
        if not self._workflow.commits:
            return
        fingerprint = self._workflow.fingerprint(self._row)
        self._earlier = self._ledger.get(fingerprint)
        entry = self._earlier or Entry(fingerprint, 1, self._row, "halted", app=addresses.host(self._workflow.url))
        held = replace(entry, state="unknown", why=_IN_DOUBT, intent=self._intent, began=self._ledger.store.now())
        self._held = held if self._ledger.save(held) else None

    def _release(self) -> None:
        self._may_be_written = False
        if self._held:
            self._ledger.amend(self._earlier or replace(self._held, state="halted"), "unknown")
            if not self._earlier:
                listing.drop_halted(self._ledger, self._held.fingerprint)

    def _read_back(self) -> presses.Written:
        if not (self._checker and self._intent):
            return "not known"
        verdict = self._checker.after(self._intent, patience=self._settings.timeout if self._may_be_written else 0)
        if not verdict.changed:
            return "nothing"
        return "something else" if verdict.differences else "the row"

    def lesson(self, inputs: Mapping[str, str]) -> Lesson:
        binding.check_inputs(inputs)
        learned = presses.learned(self.halted, self._acts, inputs, self._written)
        if self._written == "nothing" and learned.interruption:
            self._release()
        return self._with_columns(learned)

    def remarks(self) -> Iterator[str]:
        """What the person must know of the row, whether there is a lesson or not."""
        if self._written == "the row":
            yield "You have saved this row. No run will write it again."
        elif self._may_be_written:
            yield "You may have saved this row. Look at its record, then settle it with `surefoot resolve`."
        elif self._earlier and self._earlier.state in ("unknown", "refuted"):
            yield f"The row is still {self._earlier.state}. To run it again, settle it with `surefoot resolve`."
        if addresses.is_screen(self._workflow.url):
            yield "Before the next run, discard what was entered, and go back to the task's first screen."

    def close(self) -> None:
        self._open.close()
