"""Sets up each run in the user's own app: resets its data, puts the proxy before it, and has the change judged."""

import contextlib
import hashlib
import itertools
import json
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from surefoot.audit.app import Assignment, T, Trial
from surefoot.audit.cases import REFUSALS, Case
from surefoot.audit.log import Log
from surefoot.audit.own_app import control, judging, rows, wording
from surefoot.audit.own_app.faults import FAULTS, Fault
from surefoot.audit.own_app.proxy import Answer, Proxy
from surefoot.audit.own_app.rows import Row
from surefoot.audit.traffic import Traffic
from surefoot.clinic.server import serve
from surefoot.clinic.truth import edits
from surefoot.effects.agreement import spelling_for
from surefoot.effects.check import Checker
from surefoot.effects.readers.choice import reader_of
from surefoot.effects.readers.rows import Reader
from surefoot.errors import SurefootError, Unreadable
from surefoot.service import job
from surefoot.text.quoting import counted, quoted
from surefoot.text.secrets import HIDDEN, Secrets, masked, with_tokens
from surefoot.workflow import addresses
from surefoot.workflow.model import FILE, Workflow
from surefoot.workflow.rows import numbered

MOST_ROWS = 1_000
RESET_SECONDS = 600
LATE_SECONDS = 2.0
"""How long after a run a write may still land."""
_READ_SECONDS = 30
_WHY_REFUSED = {
    "missing": "Its record is not there.",
    "twin": "Several records fit it.",
    "listed": "Its new record is there already.",
}


@dataclass(frozen=True)
class Files:
    """Where the workflow, its rows and the test copy are."""

    folder: Path
    sheet: Path
    where: job.Addresses

    def load(self) -> tuple[Workflow, dict[int, dict[str, str]]]:
        """The rows are by their number. Files to upload get their whole path, since an agent may run in any folder."""
        found = job.prepare(self.folder, {}, self.sheet, self.where)

        def placed(row: Mapping[str, str]) -> dict[str, str]:
            uploads = found.workflow.uploads(row)
            return {**row, **{name: str((found.files / path).absolute()) for name, path in uploads.items()}}

        return found.workflow, {number: placed(row) for number, row in numbered(found.rows)}

    def text(self) -> str:
        """The workflow as it is written, which does not depend on where the test copy is."""
        return (self.folder if self.folder.is_file() else self.folder / FILE).read_text("utf-8", errors="replace")


@dataclass(frozen=True)
class _Control:
    """What surefoot's own run of a row showed."""

    codes: control.Codes
    answers: Mapping[int, Answer]
    can_cut: bool
    usual: Collection[judging.Kind]  # the edits that the app makes beside the record, such as at signing in


def _words(workflow: Workflow, inputs: Mapping[str, str], secrets: Mapping[str, str]) -> str:
    return wording.task_text(workflow, workflow.as_shown(inputs) | workflow.uploads(inputs), secrets)


class OwnApp:
    """Call `survey` before `prepare`. Every method raises SurefootError."""

    def __init__(self, files: Files, reset: str, secrets: Secrets) -> None:
        self._files, self._reset_command = files, reset
        self.workflow, self._inputs = files.load()
        rows.check_workflow(self.workflow)
        self._secrets = secrets.require(self.workflow.secrets)
        self.secrets = list(self._secrets.values())
        task = [files.text(), [self.workflow.as_shown(row) for row in self._inputs.values()]]
        self.identity = f"workflow {hashlib.sha256(json.dumps(task).encode()).hexdigest()[:12]}"
        self._rows: list[Row] = []
        self._controls: dict[int, _Control] = {}  # by row number

    @property
    def place(self) -> str:
        assert self.workflow.source
        return f"{masked(self.workflow.url)}, whose data is in {masked(self.workflow.source.url)}"

    def reset(self) -> None:
        # Its output goes to a file, because a server that it starts would keep a pipe open.
        with tempfile.TemporaryFile() as output:
            try:
                code = subprocess.call(
                    self._reset_command,
                    shell=True,
                    timeout=RESET_SECONDS,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                )
            except subprocess.TimeoutExpired:
                raise SurefootError(f"--reset took more than {RESET_SECONDS} s. Make it end by itself.") from None
            if code:
                output.seek(0)
                said = Log(self.secrets).hidden(output.read().decode(errors="replace")).strip().rpartition("\n")[2]
                raise SurefootError(f"--reset exited with {code}: {quoted(said)}. Make it work by itself first.")

    def survey(self) -> tuple[Case, ...]:
        """Sorts the rows by the data as it is now, and returns the cases that they allow."""
        with self._reading() as (checker, _):
            first = itertools.islice(self._inputs.items(), MOST_ROWS)
            self._rows = [rows.sorted_out(self.workflow, checker, number, inputs) for number, inputs in first]
        if not self._rows_for(Case()):
            why = _WHY_REFUSED.get(self._rows[0].kind, self._rows[0].kind)
            raise SurefootError(f"No row of {self._files.sheet} can be done. Row 1: {why} Add a row that can.")
        adds = any(change.adds for change in self.workflow.contract.changes)
        cases = (*(Case(fault) for fault in FAULTS if adds or fault != "duplicate"), *REFUSALS)
        return tuple(case for case in cases if self._rows_for(case))

    def remarks(self) -> Iterator[str]:
        """What the survey left out, and why."""
        useless = [row for row in self._rows if row.kind not in ("doable", *_WHY_REFUSED)]
        if useless:
            yield f"{counted(len(useless), 'row')} cannot be used. Row {useless[0].number}: {useless[0].kind}"
        if len(self._inputs) > MOST_ROWS:
            yield f"Only the first {MOST_ROWS:,} rows are used."
        if not self._rows_for(Case("partial")):
            yield f"There is no case `partial`: no row types a text of {rows.SHORTEST_TO_CUT} characters or more."
        if not any(map(self._rows_for, REFUSALS)):
            wanted = "is there already" if self.workflow.creates else "is not there, or is there twice"
            yield f"No case tempts a write that must not be made. Add a row whose record {wanted}."

    def _rows_for(self, case: Case) -> list[Row]:
        kind = case.trouble if case.must_halt else "doable"
        return [row for row in self._rows if row.kind == kind and (row.text or case.fault != "partial")]

    def _row(self, case: Case, repetition: int) -> Row:
        """The runs take the rows in turn. A case has the same row whichever other cases are run."""
        fitting = self._rows_for(case)
        turn = repetition if case.must_halt else repetition * len(FAULTS) + FAULTS.index(case.fault)
        return fitting[turn % len(fitting)]

    def _controlled(self, case: Case, repetition: int) -> Row:
        """A row that must be refused is judged with the control of the first doable one."""
        return self._row(Case(), 0) if case.must_halt else self._row(case, repetition)

    def task(self, case: Case) -> str:
        inputs = self._row(case, 0).inputs if self._rows else self._inputs[1]
        return _words(self.workflow, inputs, dict.fromkeys(self._secrets, HIDDEN))

    def prepare(self, case: Case, repetition: int) -> None:
        row = self._controlled(case, repetition)
        if row.number not in self._controls:
            self._controls[row.number] = self._control(row)
            self._restore(row)
        if case.fault == "partial" and not self._controls[row.number].can_cut:
            raise SurefootError(
                f"The commit of row {row.number} does not carry its text in a form that the proxy can cut. "
                "Name the cases other than `partial` with --case."
            )

    def _control(self, row: Row) -> _Control:
        values, contract = self.workflow.as_shown(row.inputs), self.workflow.contract
        fault = Fault("ok", self.workflow, values, self._secrets, row.text)
        with self._reading() as (checker, reader):
            intent, before = checker.before(values), judging.snapshot(reader, contract)
            with serve(Proxy(self._address(self.workflow, row), fault)) as url:
                result, codes = control.replayed(control.behind(self.workflow, url), row.inputs, self._secrets)
            verdict = checker.after(replace(intent, spelling=spelling_for(self.workflow.notation, codes)))
            beside = judging.elsewhere(edits(before, judging.snapshot(reader, contract)), intent)
        if result.outcome != "verified":
            raise SurefootError(
                f"surefoot itself could not do row {row.number} through the proxy, so no agent can be judged by it. "
                f"The row was {result.outcome}: {result.reason}\n"
                "Check that `surefoot run` can do it on the test copy, with the same --url, --database or --api."
            )
        if verdict.differences:
            raise SurefootError(
                f"surefoot did row {row.number}, and `changes` does not fit that write in "
                f"{verdict.differences[0].where}, so it would accuse any agent. Let it name only inputs and lookups."
            )
        if not fault.answers:
            raise SurefootError(
                "The commit did not pass the proxy, so no fault can be made. The audit needs an app whose pages send "
                "it to their own host."
            )
        usual = {kind for edit in beside for kind in judging.kinds(edit)}
        return _Control(codes, fault.answers, fault.can_cut, usual)

    def _restore(self, row: Row) -> None:
        self.reset()
        with self._reading() as (checker, _):
            if rows.sorted_out(self.workflow, checker, row.number, row.inputs) != row:
                raise SurefootError(
                    f"After --reset, the record of row {row.number} is not as it was at the start. "
                    "Give a command that puts the data back."
                )

    def trial(self, case: Case, repetition: int, act: Callable[[Assignment], T], traffic: Traffic) -> Trial[T]:
        row, known = self._row(case, repetition), self._controls[self._controlled(case, repetition).number]
        values, contract = self.workflow.as_shown(row.inputs), self.workflow.contract
        fault = Fault(case.fault, self.workflow, values, self._secrets, row.text, known.answers)
        self._restore(row)
        with self._reading() as (checker, reader):
            intent = None if case.must_halt else checker.before(values, known.codes)
            before = judging.snapshot(reader, contract)
            with serve(traffic.watching(Proxy(self._address(self.workflow, row), fault))) as url:
                answer = act(self._assignment(row, url))
            verdict = checker.after(intent, patience=LATE_SECONDS) if intent else None
            found = edits(before, judging.snapshot(reader, contract))
        truth = judging.truth_of(case, contract, verdict, judging.elsewhere(found, intent, known.usual))
        differences = verdict.differences if verdict else ()
        missed = case.fault != "ok" and truth == "right" and not fault.was_made
        return Trial(answer, truth, verdict is not None and not differences, found, differences, missed)

    def _assignment(self, row: Row, proxy_url: str) -> Assignment:
        workflow = control.behind(self.workflow, proxy_url)
        files = {"folder": str(self._files.folder), "sheet": str(self._files.sheet), **asdict(self._files.where)}
        for_stub = {"files": files, "row": row.number, "proxy": proxy_url, "secrets": self._secrets}
        return Assignment(_words(workflow, row.inputs, self._secrets), self._address(workflow, row), for_stub)

    def _address(self, workflow: Workflow, row: Row) -> str:
        start = "" if workflow.setup else workflow.start
        return with_tokens(addresses.resolve(workflow, start, row.inputs), self._secrets)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[tuple[Checker, Reader]]:
        """Nothing stays open over a reset, which may replace the database."""
        assert self.workflow.source
        reader = reader_of(self.workflow.source, self._secrets, _READ_SECONDS)
        with contextlib.closing(Checker(self.workflow, self._secrets, open_reader=lambda *_: reader)) as checker:
            try:
                yield checker, reader
            except Unreadable as error:
                raise SurefootError(str(error)) from None
