"""Takes a row up to its halt with the gate shut. A person's lesson and a model's both begin there."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

from surefoot.author.rehearse.replaying import replayed
from surefoot.author.teach import lesson
from surefoot.batch.settings import Settings
from surefoot.effects.readers.choice import reader_of
from surefoot.errors import SurefootError
from surefoot.match.requests import SAFE_METHODS
from surefoot.replay.context import Context, Environment
from surefoot.replay.gate import RequestGate
from surefoot.replay.row import CommitNotNeeded, Ending, Replayer
from surefoot.replay.waiting import until
from surefoot.screen import Hints, Screen, Surface
from surefoot.surfaces.choice import Access, browser_for
from surefoot.text import template
from surefoot.text.normal import words
from surefoot.text.secrets import Secrets, redacted
from surefoot.text.values import Form, Value
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Step
from surefoot.workflow.yaml.amend import Lesson

_FORMS: dict[str, Form] = {"choose": "option", "tick": "yes or no"}


class Halting:
    """An app in which the replay saves nothing. Use it with `contextlib.closing`."""

    halted: lesson.Halted
    _row: Mapping[str, str]

    def __init__(
        self, workflow: Workflow, secrets: Secrets, access: Access, gate: RequestGate, settings: Settings
    ) -> None:
        assert gate.shut
        self._workflow, self._secrets, self._access, self._gate = workflow, secrets, access, gate
        self._surface = self._new_surface(settings.timeout)
        self._env = Environment(workflow, self._surface, gate, secrets, settings.timeout, False, settings.files)

    def _new_surface(self, timeout: float) -> Surface:
        if self._workflow.pixels:
            raise SurefootError(
                "On pixels no gate holds a write back, so only a person can give a lesson, with `surefoot teach`."
            )
        return browser_for(self._workflow, self._access, self._gate, timeout)

    def replay(self, row: Mapping[str, str]) -> Ending:
        return Replayer(self._env).run({**self._read_elsewhere(row), **row}, self._before_commit)

    def _read_elsewhere(self, row: Mapping[str, str]) -> dict[str, str]:
        if not (other := self._workflow.read_from):
            return {}
        access = replace(self._access, headed=False, apart=True)
        ending = replayed(other, row, access, self._secrets, self._env.timeout).ending
        if ending.reason:
            reason = redacted(ending.reason.finding(), self._secrets.values())
            raise SurefootError(f"{reason}\nThat is in the app that is read from, which a lesson cannot change.")
        return {name: text for name, text in ending.outputs.items() if isinstance(text, str)}

    def halt(self, row: Mapping[str, str]) -> str:
        """Why the row halts."""
        self._row = row
        return self._halted(self.replay(row))

    def _halted(self, ending: Ending) -> str:
        if not ending.stop or not ending.reason or ending.held or self._tried_to_save():
            end = "commit" if self._workflow.commits else "end"
            raise SurefootError(f"This row gets to its {end} without a halt, so there is nothing to teach. Run it.")
        step, context = ending.stop
        self.halted = lesson.Halted(step, context, self._look(context))
        reason = redacted(ending.reason.finding(), self._secrets.values())
        try:
            lesson.check_teachable(self.halted)
        except SurefootError as error:
            raise SurefootError(f"{reason}\n{error}") from None
        return reason

    def _tried_to_save(self) -> bool:
        return any(
            request.method not in SAFE_METHODS and self._gate.is_commit(request) for request in list(self._gate.held)
        )

    def _before_commit(self, _context: Context, step: Step, _screen: Screen) -> None:
        """A commit is pressed only if the gate is sure to know its write."""
        methods = [write.route.partition(" ")[0] for write in step.writes]
        if not methods or {"", *SAFE_METHODS} & set(methods):
            raise CommitNotNeeded

    def _look(self, context: Context) -> Screen:
        hints = Hints(wanted=tuple(context.values.values()), records=True, calm=True)
        return until(self._surface, hints, self._env.timeout, lambda screen: screen)

    def _with_columns(self, learned: Lesson) -> Lesson:
        """Where the system of record should show a new input: in the one column that is named like it or its box."""
        if not (self._workflow.source and learned.inputs):
            return learned
        changes = [change for change in self._workflow.contract.changes if len(change.rows) == 1 and not change.removes]
        with contextlib.closing(reader_of(self._workflow.source, self._secrets, self._env.timeout)) as reader:
            free = [
                (change.table, column)
                for change in changes
                for column in reader.table(change.table).columns
                if column not in (*change.rows[0], *change.where, *change.ignore)
            ]
        found = {}
        for step in learned.steps:
            value = step.given or (step.target.name if step.target else "")
            names = [*template.names(value), *([step.target.name] if step.target else ())]
            fitting = [(table, column) for table, column in free if words(column) in map(words, names)]
            if len(fitting) == 1 and set(template.names(value)) & set(learned.inputs):
                found[fitting[0]] = Value(value, _FORMS.get(step.verb, ""))
        return replace(learned, columns=found)

    def close(self) -> None:
        self._surface.close()
