"""One worker: takes rows through the app on a surface of its own, and has each recorded in the ledger."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from surefoot.batch import line_by_line
from surefoot.batch.app_check import AppChecker
from surefoot.batch.commit_protocol import CommitProtocol, TakenOver
from surefoot.batch.new_record_check import NewRecordChecker
from surefoot.batch.screen_check import ScreenChecker
from surefoot.batch.session import Session
from surefoot.batch.settings import Settings
from surefoot.effects.check import Checker
from surefoot.errors import SurefootError
from surefoot.ledger.entry import DONE, Entry
from surefoot.ledger.ledger import Ledger
from surefoot.reasons import Reason
from surefoot.replay.context import Context, Environment
from surefoot.replay.gate import RequestGate
from surefoot.replay.row import Ending
from surefoot.screen import Downloaded
from surefoot.surfaces.browser.sharing import SharedBrowser
from surefoot.surfaces.choice import Access
from surefoot.text.secrets import Secrets, redacted
from surefoot.workflow import addresses, blanks
from surefoot.workflow.by_line import parts_of
from surefoot.workflow.model import Workflow

_TRIES = 2


class Stopped(Exception):
    """The row was given up with nothing sent, and has no outcome."""


@dataclass(frozen=True)
class Shared:
    """What all the workers of a batch share."""

    workflow: Workflow
    settings: Settings
    ledger: Ledger
    secrets: Secrets
    should_stop: Callable[[], bool]  # whether no further row should begin
    save_screenshot: Callable[[bytes, int], str]  # takes the row's number too, and returns the file's path
    save_file: Callable[[Downloaded, str, Entry], str]  # takes its output and its row too, and returns its path
    browser: SharedBrowser = field(default_factory=SharedBrowser)  # used only by several workers


@dataclass(frozen=True)
class _Task:
    """The workflow, or one part of it, with the protocol for its commits."""

    workflow: Workflow
    protocol: CommitProtocol


class RowRunner:
    def __init__(self, shared: Shared) -> None:
        self._shared, self._workflow, self._settings = shared, shared.workflow, shared.settings
        self._clock = shared.settings.dependencies.clock
        self._sending: tuple[CommitProtocol, Entry] | None = None
        self.fatal: SurefootError | None = None
        """What went wrong, to be reported after the rows' outcomes."""
        self.no_more: SurefootError | None = None
        """Why no further row may begin."""
        workflow = shared.workflow
        with contextlib.ExitStack() as stack:

            def session(of: Workflow, *, apart: bool) -> Session:
                return stack.enter_context(contextlib.closing(Session(lambda: self._open_surface(of, apart=apart))))

            self._parts = parts = parts_of(workflow)
            workflows = [workflow, *(filter(None, (parts.opening, parts.line, parts.closing)) if parts else ())]
            checkers = [
                stack.enter_context(contextlib.closing(self._checker(each))) if each.source else None
                for each in workflows
            ]
            self._session = session(workflow, apart=False)
            self._reading_session = session(workflow, apart=True) if workflow.looks_at_screen else None
            self._other_app = workflow.read_from and session(workflow.read_from, apart=True)
            self._tasks = {
                id(each): self._task(each, checker) for each, checker in zip(workflows, checkers, strict=True)
            }
            self.protocol = self._tasks[id(workflow)].protocol
            self._open = stack.pop_all()

    def _checker(self, workflow: Workflow) -> Checker:
        settings = self._settings
        return Checker(workflow, self._shared.secrets, settings.timeout, self._clock, settings.dependencies.open_reader)

    def _task(self, workflow: Workflow, of_source: Checker | None) -> _Task:
        settings = self._settings
        checker: Checker | AppChecker | None = of_source
        if workflow.looks_at_screen and self._reading_session:
            checker = ScreenChecker(workflow, self._session, self._reading_session, self._clock)
        elif workflow.proof == "app":
            checker = (NewRecordChecker if workflow.creates else AppChecker)(workflow, self._session, self._clock)
        lease = settings.queue.holds if settings.queue else None
        protocol = CommitProtocol(workflow, self._shared.ledger, checker, settings.timeout, lease, self._clock)
        return _Task(
            replace(workflow, partial_lookups=of_source.partial_lookups()) if of_source else workflow, protocol
        )

    def _open_surface(self, workflow: Workflow, *, apart: bool) -> Environment:
        settings, secrets = self._settings, self._shared.secrets
        gate = RequestGate(workflow, self._may_write, shut=settings.dry_run and bool(workflow.commits))
        screen = settings.queue.screen if settings.queue and workflow is self._workflow else None
        shared = self._shared.browser if settings.workers > 1 and not apart else None
        access = Access(secrets.__getitem__, settings.attach, settings.headed and not apart, apart, shared)
        here = replace(workflow, url=screen) if screen else workflow
        surface = settings.dependencies.open_surface(here, access, gate, settings.timeout)
        return Environment(
            workflow,
            surface,
            gate,
            secrets,
            settings.timeout,
            settings.dry_run,
            settings.files,
            self._clock,
            workflow.looks_at_screen,
            is_unwritten=lambda: bool(self._sending and self._sending[0].shows_nothing(self._sending[1])),
            short_cuts=settings.short_cuts,
            back_to_back=settings.short_cuts and settings.back_to_back,
        )

    def _may_write(self) -> bool:
        """Whether the row under way is still ours. If the ledger cannot be asked, it is not."""
        if not self._sending:
            return True
        protocol, entry = self._sending
        try:
            if not entry.unsent:
                return protocol.owns(entry)
            released = protocol.release(entry)
            self._sending = protocol, released or entry
            return released is not None
        except SurefootError as error:
            self.fatal = error
            return False

    def run(self, number: int, row: Mapping[str, str]) -> tuple[Entry, bool]:
        """The row's outcome, and whether this was its first time in the app. Raises Stopped or SurefootError."""
        protocol, dry_run = self.protocol, self._settings.dry_run
        new = protocol.new_entry(number, row)
        entry = protocol.standing(new, dry_run=dry_run)
        is_new = entry is None and not protocol.has_halted(new)
        while entry is None:
            self._await_turn()
            entry = self._begin(new) or protocol.standing(new, dry_run=dry_run)
        return entry, is_new

    def _await_turn(self) -> None:
        rate = self._settings.rate
        while not self._shared.should_stop() and self.protocol.has_lease():
            if not rate or not (wait := self._shared.ledger.take_turn(60 / rate)):
                return
            self._clock.sleep(min(wait, 0.5))
        raise Stopped

    def _begin(self, new: Entry) -> Entry | None:
        """None if another run has the row."""
        task = self._tasks[id(self._workflow)]
        why = blanks.obstacle(self._workflow, new.inputs)
        if self._other_app and not why:
            ending = self._with_files_saved(self._other_app.run(new.inputs, lambda *_: None), new)
            self.no_more, new = ending.fatal, self.protocol.with_outputs(new, ending.outputs)
            if ending.reason:
                there = replace(ending.reason, seen=f"{ending.reason.seen}\nThat is in the app that is read from.")
                picture = b"" if ending.finished else self._other_app.screenshot()
                entry = self.protocol.conclude(new, replace(ending, reason=there))
                return self._settled(task, replace(entry, screenshot=self._shared.save_screenshot(picture, new.number)))
            why = blanks.obstacle(self._workflow, self._workflow.own(new.values))
        if why:
            return self._settled(task, replace(new, why=why))
        if not self._parts:
            return self._attempt(task, new)
        entry = line_by_line.run(new, self._parts, self._run_part)
        if entry.cause == "record_exists":  # only the whole contract can tell whether it has the same lines
            entry = self.protocol.foresee(new) or entry
        return (self._settled(task, entry) if entry.state in DONE else None) or entry

    def _run_part(self, part: Workflow, new: Entry) -> Entry:
        task, dry_run = self._tasks[id(part)], self._settings.dry_run
        new = replace(new, fingerprint=part.fingerprint(new.inputs))
        while not (entry := task.protocol.standing(new, dry_run=dry_run) or self._attempt(task, new)):
            pass
        if self.fatal:
            raise self.fatal
        return entry

    def _attempt(self, task: _Task, new: Entry, tries: int = _TRIES) -> Entry | None:
        """None if another run has the row."""
        # On a shared screen, a row that cannot be committed must not begin.
        if addresses.is_screen(self._workflow.url) and (foreseen := task.protocol.foresee(new)):
            return self._settled(task, foreseen)
        if not (tried := self._through_the_app(task, new)):
            return None
        entry, ending = tried
        picture = b"" if ending.finished else self._session.screenshot()  # reading the proof may open other pages
        entry = replace(task.protocol.conclude(entry, self._with_files_saved(ending, new)), heals=ending.heals)
        if entry.state not in ("halted", "refuted", "unknown"):
            return self._settled(task, entry)
        picture = picture or self._session.screenshot()
        if tries > 1 and self._deserves_another_try(task, entry, ending):
            settled = self._settled(task, replace(entry, state="halted"))
            return self._attempt(task, new, tries - 1) if settled and not self.fatal else settled
        entry = replace(entry, screenshot=self._shared.save_screenshot(picture, new.number))
        return self._settled(task, entry, picture)

    def _through_the_app(self, task: _Task, new: Entry) -> tuple[Entry, Ending] | None:
        """None if the row became another's before its first press."""
        protocol, entry, taken = task.protocol, new, False

        def before_commit(context: Context, *_: object) -> None:
            nonlocal entry, taken
            if entry is new:
                try:
                    read = protocol.with_outputs(new, context.outputs)
                    entry = protocol.intend(read, context.values, context.codes, dry_run=self._settings.dry_run)
                except TakenOver:
                    taken = True
                    raise
                self._sending = (protocol, entry) if entry.state == "sending" else None
            if not (self._sending and self._sending[1].unsent) and not self._may_write():  # otherwise the gate will ask
                raise TakenOver

        try:
            ending = self._session.run(
                self._with_files(task.workflow.own(new.values)), before_commit, part=task.workflow
            )
        except SurefootError:
            if entry.state == "sending":
                self._settled(task, replace(entry, state="halted", why=Reason("stopped")))
            raise
        finally:
            self._sending = None
        self.no_more = ending.fatal
        return None if taken or (entry is new and not protocol.has_lease()) else (entry, ending)

    def _with_files(self, row: Mapping[str, str]) -> Mapping[str, str]:
        if not (queue := self._settings.queue):
            return row
        return {**row, **{name: str(queue.fetch(path)) for name, path in self._workflow.uploads(row).items()}}

    def _with_files_saved(self, ending: Ending, row: Entry) -> Ending:
        """The path of each download is an output."""
        try:
            paths = {output: self._shared.save_file(file, output, row) for output, file in ending.files.items()}
        except OSError as error:
            self.no_more = SurefootError(
                f"Cannot save a download: {error.strerror}. Make room, and run the sheet again."
            )
            unsaved = Reason("output_missing", str(self.no_more))
            return replace(ending, finished=ending.finished and ending.sent != "nothing", reason=unsaved)
        return replace(ending, outputs={**ending.outputs, **paths})

    def _deserves_another_try(self, task: _Task, entry: Entry, ending: Ending) -> bool:
        try:
            return (
                not self.no_more
                and task.protocol.wrote_nothing(entry, ending)
                and self._session.was_cut_off(entry.values)
            )
        except SurefootError as error:
            self.no_more = error
            return False

    def _settled(self, task: _Task, entry: Entry, picture: bytes = b"") -> Entry | None:
        """A ledger that fails now ends the batch, but this row's outcome is still reported."""
        entry, ledger = without_secrets(entry, self._shared.secrets), self._shared.ledger
        if self._settings.dry_run:
            return entry
        try:
            if not task.protocol.settle(entry):
                is_final = (
                    entry.state == "read" or not task.workflow.commits or (entry.owner and entry.state != "halted")
                )
                return entry if is_final else None
            if ledger.store.is_server and not entry.result().ok:
                ledger.keep_picture(entry, picture)
        except SurefootError as error:
            self.fatal = error
        return entry

    def close(self) -> None:
        self._open.close()


def without_secrets(entry: Entry, secrets: Mapping[str, str]) -> Entry:
    def clean(text: str) -> str:
        return redacted(text, secrets.values())

    why = entry.why and replace(entry.why, seen=clean(entry.why.seen), doing=clean(entry.why.doing))
    differences = (replace(each, expected=clean(each.expected), found=clean(each.found)) for each in entry.differences)
    outputs = {name: clean(value) if isinstance(value, str) else value for name, value in entry.outputs.items()}
    return replace(entry, why=why, differences=tuple(differences), outputs=outputs)
