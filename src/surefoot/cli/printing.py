"""Events and results as lines on the terminal. With `--json`, stdout has only JSON, and the words go to stderr."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING

from surefoot.reasons import HEADLINES
from surefoot.replay.result import Heal, Result, json_line
from surefoot.service.events import Event, Notice, RecordingStarted, RowEnded, SignInStarted, TeachingStarted
from surefoot.text.quoting import counted, listed, quoted
from surefoot.text.secrets import variable
from surefoot.workflow.model import FILE
from surefoot.workflow.rows import numbered, output_as_text

if TYPE_CHECKING:
    from surefoot.author.rehearse.rehearsal import Rehearsal
    from surefoot.service.batches import Status
    from surefoot.service.job import Job
    from surefoot.service.queue import Submitted
    from surefoot.service.record import Compiled
    from surefoot.service.run import Finished

_WHAT_TO_TEACH = "Show what to do about it: put the notice away, fill in the new field, or use the renamed control."
_NOT_QUEUED = {"waiting": "in the queue already", "done": "done before", "refuted": "refuted, and left for a person"}


class Printer:
    def __init__(self, *, as_json: bool, on_row: Callable[[], object] = lambda: None) -> None:
        self._as_json, self._on_row = as_json, on_row
        self._heals: set[Heal] = set()  # each is spelled out only the first time

    def json(self, line: Mapping[str, object]) -> None:
        if self._as_json:
            print(json.dumps(line), flush=True)

    def say(self, text: str) -> None:
        print(text, file=sys.stderr if self._as_json else sys.stdout, flush=True)

    def note(self, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def event(self, event: Event) -> None:
        match event:
            case Notice(text):
                self.note(text)
            case RecordingStarted(viewer, in_window):
                self.json({"event": "recording"} | ({"viewer": viewer} if viewer else {}))
                if viewer:
                    self.note(f"Connect your VNC viewer to {viewer}. Only what you do through it is seen.")
                ending = "close the window or press Ctrl-C" if in_window else "press Ctrl-C here"
                self.note(f"Recording. Do the task once, then {ending}.")
            case TeachingStarted(reason, can_save, viewer):
                self.json({"event": "recording", "reason": reason} | ({"viewer": viewer} if viewer else {}))
                saving = "On pixels, whatever you save is written." if can_save else "Nothing can be saved meanwhile."
                self.note(f"{reason}\n{_WHAT_TO_TEACH} {saving} Then close the window or press Ctrl-C.")
                if viewer:
                    self.note(f"Connect your VNC viewer to {viewer}. Only what you do through it is seen.")
            case SignInStarted():
                self.json({"event": "waiting"})
                self.note("Sign in, then close the window or press Ctrl-C.")
            case RowEnded(result, corrects, batch):
                if corrects:
                    self.note(f"A last look at the system of record corrects row {result.row}.")
                else:
                    self._on_row()
                self.result(result, batch)

    def result(self, result: Result, batch: str | None = None) -> None:
        self.json(json_line(result) | ({"batch": batch} if batch else {}))
        heals = [heal for heal in result.heals if heal not in self._heals]
        self._heals.update(heals)
        if self._as_json and result.ok and not heals:
            return
        details = result.reason.splitlines()
        if result.screenshot and details:
            details[-1] += f" Screenshot: {result.screenshot}"
        details[:0] = [f"healed step {heal.step}: {quoted(heal.was)} is now {quoted(heal.now)}" for heal in heals]
        details += (f"{name}: {quoted(output_as_text(value))}" for name, value in result.outputs.items())
        headline = f"row {result.row}  {HEADLINES.get(result.outcome, result.outcome)}"
        if result.ok and result.heals:
            headline += ", healed"
        self.say(_indented(f"{batch}: {headline}" if batch else headline, details))

    def summary(self, sections: Mapping[str, list[str]]) -> None:
        self.say(
            "\n".join(
                _indented(title.capitalize().replace("_", " "), lines) for title, lines in sections.items() if lines
            )
        )

    def compiled(self, compiled: "Compiled") -> None:
        workflow, folder = compiled.workflow, compiled.workflow.folder
        self.json(
            {
                "event": "compiled",
                "workflow": str(folder / FILE),
                **compiled.summary,
                "rehearsal": asdict(compiled.rehearsal),
            }
        )
        self.summary(compiled.summary)
        self._rehearsal_in_words(compiled.rehearsal)
        columns = f" --rows FILE   (columns: {', '.join(workflow.inputs)})" if workflow.inputs else ""
        secrets = "".join(f"\nIt asks for the {name}, or reads {variable(name)}." for name in workflow.secrets)
        self.note(f"\nSaved {folder / FILE}. Try it: surefoot run {folder} --dry-run{columns}{secrets}")

    def rehearsed(self, rehearsal: "Rehearsal") -> None:
        self.json({"event": "rehearsed", "rehearsal": asdict(rehearsal)})
        self._rehearsal_in_words(rehearsal)

    def _rehearsal_in_words(self, rehearsal: "Rehearsal") -> None:
        self.say(_indented(f"Rehearsal: {rehearsal.result}", rehearsal.reason.splitlines()))

    def finished(self, job: "Job", finished: "Finished", *, dry_run: bool) -> None:
        outcomes = Counter(result.outcome for result in finished.results.values())
        parts = [f"{count} {outcome}" for outcome, count in outcomes.items()]
        if not_run := [number for number, _ in numbered(job.rows) if number not in finished.results]:
            parts.append(f"{len(not_run)} not run (from row {not_run[0]} on)")
        totals = f"{counted(len(job.rows), 'row')}: {', '.join(parts)}."
        self.say(f"{totals} This was a dry run: nothing was written." if dry_run else totals)
        if outcomes["unverified"] and not job.workflow.proof:
            self.say("Unverified means that the app answered as in the demonstration; its own data was not read.")
        if (outcomes["halted"] or not_run) and not dry_run:
            self.say("Run the same sheet again to go on: no row is written twice.")
        if finished.files:
            self.say("Results: {}\nReport: {}".format(*finished.files))

    def submitted(self, submitted: "Submitted") -> None:
        for notice in submitted.notices:
            self.note(notice)
        counts = {name: submitted.counts[name] for name in ("queued", *_NOT_QUEUED)}
        if self._as_json:
            return self.json({"workflow": submitted.workflow, "batch": submitted.batch, **counts})
        parts = [f"{counts['queued']} queued"]
        parts += (f"{counts[name]} {why}" for name, why in _NOT_QUEUED.items() if counts[name])
        batch = f"Batch {quoted(submitted.batch)} of the workflow {quoted(submitted.workflow)}"
        return self.say(f"{batch}: {', '.join(parts)}.")

    def status(self, status: "Status", workflow: str) -> None:
        """`workflow` is how the person named it."""
        if self._as_json:
            rows = [
                {"row": entry.number, "id": entry.id, "inputs": entry.inputs, "outcome": entry.state}
                | {"reason": entry.reason, "cause": entry.cause}
                for entry in status.rows
            ]
            self.json(
                {"batch": status.batch, "totals": status.totals, "rows": rows, "other_batches": status.other_batches}
            )
            return
        totals = ", ".join(f"{count} {state}" for state, count in status.totals.items())
        self.say(f"Batch {quoted(status.batch)}: {totals or 'no row has been run'}.")
        if status.stopped:
            self.say(f"{status.stopped} Submitting the sheet again queues the cancelled rows.")
        for entry in status.rows:
            inputs = ", ".join(f"{name} {quoted(value)}" for name, value in entry.inputs.items())
            lines = [inputs, *entry.reason.splitlines(), f"Screenshot: {entry.screenshot}" if entry.screenshot else ""]
            self.say(_indented(f"\nrow {entry.number} (id {entry.id})  {HEADLINES[entry.state]}", lines))
        if any(entry.state != "halted" for entry in status.rows):
            command = f"surefoot resolve {workflow} ROW --written"
            self.say(f"\nTo settle a row: {command}, or --not-written to have it run again.")
        if status.other_batches:
            self.say(f"\nOther batches, for --batch: {listed(status.other_batches)}.")


def _indented(title: str, lines: list[str]) -> str:
    return "\n".join([title, *(f"  {line}" for line in lines if line)])
