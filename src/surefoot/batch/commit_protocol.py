"""What happens around each commit: the intent goes on disk before it, and the system of record is read after it."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from typing import NoReturn

from surefoot.batch.app_check import AppChecker
from surefoot.batch.new_record_check import NewRecordChecker
from surefoot.batch.outcome import Facts, Proof, Steps, outcome_of
from surefoot.clock import SYSTEM_CLOCK, Clock
from surefoot.effects import difference
from surefoot.effects.app.shown import is_in_form
from surefoot.effects.check import Checker, Existing, Intent, Verdict
from surefoot.effects.judge import Others
from surefoot.errors import Halt, NotSent, StepError, Unreadable
from surefoot.ledger import owners
from surefoot.ledger.earlier import EarlierRows
from surefoot.ledger.entry import UNSENT, Entry
from surefoot.ledger.ledger import DEFAULT_BATCH, Ledger
from surefoot.reasons import Cause, Reason
from surefoot.replay.commit import Sent
from surefoot.replay.row import CommitNotNeeded, Ending
from surefoot.text.quoting import listed
from surefoot.workflow import addresses, constants
from surefoot.workflow.contract import Change
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import Output


class TakenOver(Halt):
    """The row is another run's, so its commit must not be pressed."""

    def __init__(self) -> None:
        super().__init__(cause="taken_over")


class CommitProtocol:
    """For each row: `standing` says whether it may run, `intend` precedes its commit, `conclude` follows it."""

    def __init__(
        self,
        workflow: Workflow,
        ledger: Ledger,
        checker: Checker | AppChecker | None,
        timeout: float,
        lease: Callable[[], bool] | None = None,
        clock: Clock = SYSTEM_CLOCK,
    ) -> None:
        """`lease` is for a worker of a queue: whether the queue still gives it the row under way."""
        self._workflow, self._ledger, self._checker, self._timeout = workflow, ledger, checker, timeout
        self._lease, self._clock = lease, clock
        self._app = addresses.host(workflow.url)
        self._unchecked = constants.unproven(workflow)
        has_unseen_writes = workflow.proof == "app" and len(workflow.commits) > 1
        self._proves_all = not (self._unchecked or constants.unshown(workflow) or has_unseen_writes)
        self._earlier = EarlierRows(workflow, ledger)
        self._has_one_write = sum(len(step.writes) or 1 for step in workflow.commits) == 1
        # A part sees only the head of a record that is there already, and must not add lines to somebody else's.
        self._can_be_same = not (self._unchecked or workflow.is_part)
        self._only_adds = not (workflow.keys or workflow.creates or workflow.is_part)

    def new_entry(self, number: int, row: Mapping[str, str]) -> Entry:
        return Entry(self._workflow.fingerprint(row), number, row, "halted", app=self._app)

    def standing(self, new: Entry, *, dry_run: bool) -> Entry | None:
        """What to report for a row that must not be sent. None for one that may be."""
        if not self._workflow.commits:
            return None
        entry = self._ledger.get(new.fingerprint)
        while entry and self._is_at_work(entry):
            self._clock.sleep(0.02)
            entry = self._ledger.get(new.fingerprint)
        if entry is None or entry.state in UNSENT:
            if earlier := self._as_sent_before(new, dry_run):
                return earlier
            if self._only_adds and (filled := self._earlier.with_fewer_cells(new.inputs)):
                seen = f"A row with these values was written while {listed(filled)} was empty. This would add a second."
                return replace(new, why=Reason("record_exists", seen))
            was_tried = entry and entry.cause not in (None, "demonstration_unclear")
            return None if was_tried else self._demonstrated(new, dry_run)
        is_other_row = bool(self._workflow.creates) and not self._workflow.asks_the_same(entry.inputs, new.inputs)
        if not dry_run and not is_other_row:
            self._ledger.renumber(entry, new.number)
        entry = replace(entry, number=new.number, heals=())
        if entry.state == "sending" and entry.unsent and self._is_absent(entry):
            stopped = replace(entry, state="halted", why=Reason("stopped"), intent=None, unsent=False)
            return None if dry_run or self._ledger.take_back(entry, stopped) else self.standing(new, dry_run=dry_run)
        if is_other_row:
            seen = f"An earlier row had this {listed(self._workflow.creates)} with other values, and is {entry.state}."
            return replace(new, why=Reason("record_exists", seen))
        if entry.state in ("sending", "unknown"):
            return self.reconcile(entry, dry_run=dry_run) or self.standing(new, dry_run=dry_run)
        return entry if entry.state == "refuted" else self._done(entry)

    def _is_absent(self, entry: Entry) -> bool:
        """Its run died before the gate let anything out. A browser that outlives its gate may still have sent it."""
        return self._judged(entry, "interrupted", "unanswered", patience=0, fresh=False).cause == "write_not_seen"

    def _as_sent_before(self, new: Entry, dry_run: bool) -> Entry | None:
        """What to report for a row that was sent when the workflow had other inputs."""
        fingerprint = self._earlier.fingerprint_of(new.inputs)
        if not fingerprint or fingerprint == new.fingerprint:
            return None
        earlier = self.standing(replace(new, fingerprint=fingerprint), dry_run=dry_run)
        if not (earlier and earlier.why and earlier.state == "skipped"):
            return earlier
        seen = f"{earlier.why.seen} The workflow had other inputs then: {listed(earlier.inputs)}."
        entry = replace(new, state="skipped", why=replace(earlier.why, seen=seen))
        if not dry_run:
            self._ledger.save(entry)
        return entry

    def _is_at_work(self, entry: Entry) -> bool:
        """The queue gives a record to one worker at a time, so any other of its workers has lost the row."""
        lost = self._lease and owners.is_from_queue(entry) and self._lease()
        return entry.state == "sending" and not lost and owners.is_at_work(entry, self._ledger.store.now())

    def has_lease(self) -> bool:
        return not self._lease or self._lease()

    def owns(self, entry: Entry) -> bool:
        """Whether a row that was intended here may still be sent. Whoever takes a row over makes this false first."""
        return self._ledger.is_sending(entry) and self.has_lease()

    def _demonstrated(self, new: Entry, dry_run: bool) -> Entry | None:
        """The row that the person demonstrated is written already, unless the system of record no longer shows it."""
        if self._ledger.batch != DEFAULT_BATCH:
            return None
        if not self._workflow.is_demonstrated(new.inputs):
            if self._workflow.has_demonstrated_key(new.inputs) and not self._workflow.source:
                return replace(
                    new, why=Reason("record_exists", "The demonstration created this record, with other values.")
                )
            return None
        try:
            if self._checker and self._checker.shows(self._workflow.as_shown(new.inputs)) is False:
                return None
            entry = replace(
                new,
                state="skipped",
                why=Reason("demonstrated"),
                outputs=self._workflow.demonstrated_outputs
                if replace(self._workflow, also_demonstrated=()).is_demonstrated(new.inputs)
                else {},
            )
        except Unreadable as error:
            entry = replace(new, why=Reason("demonstration_unclear", str(error)))
        if not dry_run:
            self._ledger.save(entry)
        return entry

    def _done(self, entry: Entry) -> Entry:
        when = f"{datetime.fromtimestamp(entry.ended):%Y-%m-%d %H:%M}"
        done = (
            entry.why.finding() if entry.why and entry.state == "skipped" else f"Written on {when}, and {entry.state}."
        )
        if entry.app != self._app:
            done += f" That was at {entry.app}."
            try:
                shown = not (self._checker and self._workflow.source) or self._checker.shows(
                    self._workflow.as_shown(entry.inputs)
                )
            except Unreadable:
                shown = False
            if not shown:
                elsewhere = Reason("written_elsewhere", f"{done}\nThis system of record does not show it.")
                return replace(entry, state="halted", why=elsewhere)
        return replace(entry, state="skipped", why=Reason("already_written", done))

    def reconcile(self, entry: Entry, *, dry_run: bool = False) -> Entry | None:
        """Asks the system of record about a write of which nobody saw the end. None if another run has settled it."""
        just_now = entry.state == "sending"
        if just_now:
            entry = replace(entry, state="unknown", why=Reason("interrupted"))
            if not dry_run and not self._ledger.amend(entry, "sending"):
                return None
        now = self._judged(entry, "interrupted", "unanswered", patience=self._timeout if just_now else 0, fresh=False)
        if now.state == "unknown" and now.cause == entry.cause:
            return entry
        return now if dry_run or self._ledger.amend(self._to_keep(now), "unknown") else None

    def foresee(self, new: Entry) -> Entry | None:
        """The outcome of a row that would not get past its commit, if the system of record alone can tell."""
        if not (self._checker and self._checker.can_tell(new.values)):
            return None
        try:
            self.intend(new, new.values, {}, dry_run=True)
        except CommitNotNeeded as why:
            return self.with_outputs(replace(new, state="skipped", why=Reason("already_set", str(why))), why.outputs)
        except StepError as why:
            return replace(new, why=Reason(why.cause, str(why)))
        return None

    def intend(self, new: Entry, values: Mapping[str, str], codes: Mapping[str, set[str]], *, dry_run: bool) -> Entry:
        """Called just before the first press. Once it returns, no other run will send this row."""
        entry = replace(new, began=self._ledger.store.now())
        if self._checker:
            try:
                if existing := self._checker.existing(values, codes):
                    self._refuse_second(existing)
                entry = replace(entry, intent=self._checker.before(values, codes))
            except Unreadable:
                raise
            except NotSent as why:
                raise Halt(str(why), why.cause) from None
            if entry.intent and entry.intent.is_needless and self._proves_all:
                raise CommitNotNeeded("The system of record already has these values, so nothing was sent.")
            if entry.intent and entry.intent.is_needless and self._workflow.proof == "app":
                entry = replace(entry, intent=None)  # it would show the same whether or not the rest is written
        if dry_run:
            return entry
        owner = owners.new(from_queue=bool(self._lease))
        is_gated = all(step.writes for step in self._workflow.commits)
        entry = replace(entry, state="sending", owner=owner, ended=self._deadline(), unsent=is_gated)
        if not (self.has_lease() and self._ledger.save(entry, "sending")):
            raise TakenOver
        return entry

    def _refuse_second(self, existing: Existing) -> NoReturn:
        if existing.is_same and self._can_be_same:
            raise CommitNotNeeded(f"{existing.seen} It has these values, so nothing was sent.", existing.outputs)
        raise Halt(f"{existing.seen} It is not known to have this row's other values.", "record_exists")

    def with_outputs(self, entry: Entry, read: Mapping[str, Output]) -> Entry:
        """What the entry has already stands."""
        outputs = {name: read[name] for name in self._workflow.outputs if name in read}
        others = {name: value for name, value in read.items() if name not in outputs and isinstance(value, str)}
        return replace(entry, outputs={**outputs, **entry.outputs}, remembered={**others, **entry.remembered})

    def release(self, entry: Entry) -> Entry | None:
        """Called as the gate is about to let the row's first write out. None if the row is no longer ours."""
        released = replace(entry, unsent=False, ended=max(self._deadline(), entry.ended + 1))
        return released if self.has_lease() and self._ledger.amend(released, "sending") else None

    def _deadline(self) -> float:
        return self._ledger.store.now() + (len(self._workflow.commits) + 3) * self._timeout + 10

    def conclude(self, entry: Entry, ending: Ending) -> Entry:
        """The outcome of a row that has been through the app."""
        entry = self.with_outputs(entry, ending.outputs)
        if isinstance(self._checker, NewRecordChecker):
            if ending.reason and ending.reason.cause == "record_exists":
                if self._can_be_same and self._checker.has(self._workflow.as_shown(entry.values)):
                    same = Reason("already_set", f"{ending.reason.seen} It has these values, so nothing was sent.")
                    return replace(entry, state="skipped", why=same)
            elif entry.intent:
                entry = replace(entry, intent=replace(entry.intent, row={**entry.values, **entry.intent.row}))
        seen = replace(
            entry,
            why=ending.reason,
            all_taken=ending.finished,
            unsent=False,
            intent=entry.intent if entry.state == "sending" else None,
        )
        patience = 0 if ending.sent == "nothing" else self._timeout
        steps: Steps = "finished" if ending.finished else "stopped"
        return self._judged(
            seen, steps, ending.sent, patience=patience, refused=ending.form_came_back and not ending.finished
        )

    def _judged(
        self, entry: Entry, steps: Steps, sent: Sent, *, patience: float, fresh: bool = True, refused: bool = False
    ) -> Entry:
        """Reads the proof, if there is one, and gives the entry its outcome and its reason.

        `refused` is whether the app seems to have turned the form down. Its server may then keep what was typed.
        """
        proof: Proof = "none"
        verdict, seen = Verdict((), changed=False), ""
        # An intent can be judged only by the kind of proof that it was noted for.
        if self._checker and entry.intent and bool(entry.intent.views) == (self._workflow.proof == "app"):
            try:
                verdict = self._checker.after(entry.intent, self._others(entry), fresh=fresh, patience=patience)
                proof = self._proof(entry, verdict, steps, sent)
                if refused and proof in ("whole", "in part") and _reads_boxes(entry.intent):
                    entry = replace(entry, intent=None)  # no later look in this session could tell either
                    raise Unreadable("The form shows the values, but the app may only have kept what was typed.")
            except Unreadable as error:
                proof, seen = "unreadable", str(error)
        entry = replace(entry, proof=None if proof in ("none", "unreadable", "untouched") else self._workflow.proof)
        state, cause = outcome_of(Facts(steps, sent, proof, self._has_one_write or entry.all_taken))
        if state in ("verified", "unverified") and proof != "none":
            entry = self.with_outputs(entry, verdict.outputs)
            caveat = self._caveat(cause, verdict) or self._unread(entry)
            return replace(entry, state=state, why=caveat, differences=(), screenshot="")
        if state == "skipped" and (entry.cause == "condition_unmet" or not self._workflow.commits):
            return replace(entry, state="read")
        if not cause:
            return replace(entry, state=state)
        if cause in ("data_differs", "other_state", "proof_unclear"):
            seen = difference.in_words(verdict.differences)
        why = entry.why.then(cause, seen) if entry.why and sent != "nothing" else Reason(cause, seen)
        return replace(entry, state=state, why=why, differences=verdict.differences)

    def _unread(self, entry: Entry) -> Reason | None:
        """For a row that is written."""
        if not (missing := [name for name in self._workflow.outputs if name not in entry.outputs]):
            return None
        if entry.why and entry.cause == "output_missing":
            return entry.why
        return Reason("output_missing", f"The write is there, but {listed(missing)} was not read.")

    def _caveat(self, cause: Cause | None, verdict: Verdict) -> Reason | None:
        """What the proof of a right write left out."""
        if cause and verdict.unproven:
            seen = f"The app's {listed(verdict.unproven)} does not show the row's value, and may never keep one."
            return Reason(cause, f"{seen} The other values are there.")
        if cause:
            key = "proof" if self._workflow.proof == "app" else "changes"
            return Reason(
                cause, f"The system of record shows the change, but `{key}` does not check {listed(self._unchecked)}."
            )
        if verdict.shortened:
            return Reason(
                "proof_shortened",
                f"The app shows only the start of {listed(verdict.shortened)}. The rest was not compared.",
            )
        return None

    def _proof(self, entry: Entry, verdict: Verdict, steps: Steps, sent: Sent) -> Proof:
        if sent == "nothing" and not (verdict.changed and (steps == "finished" or self._may_be_ours(entry, verdict))):
            return "untouched"
        if not verdict.differences and verdict.unproven and entry.intent and _reads_only_states(entry.intent):
            return "none"
        if not verdict.differences:
            return "in part" if self._unchecked or verdict.unproven else "whole"
        if all(each.kind == "state" for each in verdict.differences):
            return "other state"
        if all(each.kind == "unclear" for each in verdict.differences):
            return "unclear"
        return "absent" if verdict.has("absent") and not verdict.has("wrong record") else "differs"

    def _may_be_ours(self, entry: Entry, verdict: Verdict) -> bool:
        """Whether this row may have caused a change. Once it has been taken over, later rows may have done so."""
        only_absent = {each.kind for each in verdict.differences} == {"absent"}
        return not only_absent or self.owns(entry)

    def wrote_nothing(self, entry: Entry, ending: Ending) -> bool:
        """Whether that is certain of a row that has been through the app, so that it may go through again."""
        if (
            entry.state != "refuted"
            or not self._checker
            or not entry.intent
            or not (self._has_one_write and ending.turned_away)
        ):
            return entry.state == "halted"
        try:
            return not self._checker.after(entry.intent, self._others(entry)).changed
        except Unreadable:
            return False

    def shows_nothing(self, entry: Entry) -> bool:
        """Whether the system of record has nothing of a press, after waiting as long as for any late write."""
        if not (isinstance(self._checker, Checker) and entry.intent and self._has_one_write):
            return False
        try:
            verdict = self._checker.after(entry.intent, self._others(entry), patience=self._timeout)
        except Unreadable:
            return False
        return not verdict.changed and {each.kind for each in verdict.differences} == {"absent"}

    def has_halted(self, new: Entry) -> bool:
        entry = self._ledger.get(new.fingerprint)
        return bool(entry and entry.why)

    def settle(self, entry: Entry) -> bool:
        """Saves the outcome. False if another run has the row."""
        return self._ledger.save(self._to_keep(entry), "sending", "unknown")

    def _to_keep(self, entry: Entry) -> Entry:
        """The entry with only as much of the record's data as a later look needs."""
        intent = entry.intent if entry.state in ("unknown", "verified", "unverified", "refuted") else None
        intent = intent.for_sweep() if intent and entry.state != "unknown" else intent
        return replace(entry, intent=intent, ended=self._ledger.store.now())

    def sweep(self, fingerprints: Container[str] | None) -> Iterator[Entry]:
        """Those of these verified rows, or of all, that have been doubled since. Each row is swept once.

        Raises Unreadable.
        """
        last = ""
        while self._checker and (entries := self._ledger.unswept(last)):
            last = entries[-1].fingerprint
            entries = [entry for entry in entries if fingerprints is None or entry.fingerprint in fingerprints]
            for entry in entries:
                if entry.intent and (late := tuple(self._checker.late_duplicates(entry.intent, self._others(entry)))):
                    why = Reason("data_differs", difference.in_words(late))
                    doubled = replace(entry, state="refuted", why=why, differences=late)
                    self._ledger.amend(doubled, "verified")
                    yield doubled
            self._ledger.mark_swept(entries)

    def _others(self, entry: Entry) -> Others:
        """What other rows may have written meanwhile. An equal row explains a second copy only once it is proven."""

        def may_explain(other: Entry) -> bool:
            in_doubt = other.state in ("sending", "unknown") and other.fingerprint != entry.fingerprint
            return other.app == entry.app and (other.state in ("verified", "unverified") or in_doubt)

        def changes() -> list[Change]:
            intents = (other.intent for other in self._ledger.meanwhile(entry) if may_explain(other))
            return [watch.change for intent in intents if intent for watch in intent.watches]

        return changes


def _reads_only_states(intent: Intent) -> bool:
    return all(shows.is_state for view in intent.views for shows in view.look.shows)


def _reads_boxes(intent: Intent) -> bool:
    return any(is_in_form(shows.place) for view in intent.views for shows in view.look.shows)
