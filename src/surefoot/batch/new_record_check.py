"""Proof from the app for a task that creates a record: it is read at its own address, or found by the app's search."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from surefoot.batch.app_check import AppChecker, best_read, findings_in, verdict_of
from surefoot.effects.agreement import spelling_for
from surefoot.effects.app import judge
from surefoot.effects.app.shown import Shown, shown_in
from surefoot.effects.app.view import View
from surefoot.effects.check import Intent, Verdict
from surefoot.effects.difference import Difference
from surefoot.errors import Unreadable
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.workflow.looks import Look
from surefoot.workflow.steps import Absent


class NewRecordChecker(AppChecker):
    def before(self, values: Mapping[str, str], codes: Mapping[str, Iterable[str]] | None = None) -> Intent:
        """There is nothing to note of a record that is not there."""
        views = tuple(map(_of_nothing, self._looks(values)))
        return Intent((), spelling_for(self._workflow.notation, {}), views, self._workflow.own(values))

    def has(self, values: Mapping[str, str]) -> bool:
        """Whether the record that the steps have just found shows all these values."""
        with contextlib.suppress(Unreadable):
            return not self._judged(values).differences
        return False

    def _read(self, intent: Intent) -> Verdict:
        """The intent's row has what was read after the commit, unless the run died before that."""
        can_search = any(isinstance(step, Absent) for step in self._workflow.steps)
        try:
            verdict = self._judged(intent.row)
            if not verdict.has("absent"):
                return verdict
            if not can_search:  # it may be on another page of the list
                return replace(
                    verdict, differences=tuple(replace(each, kind="unclear") for each in verdict.differences)
                )
        except Unreadable:
            if not can_search:
                raise
        ending = self._session.open_record(intent.row, self._workflow)
        if ending.finished:
            return Verdict((Difference("absent", "the app's list", "a new record", "none with this key"),), False)
        assert ending.reason
        if ending.reason.cause == "record_ambiguous":
            return Verdict(
                (Difference("duplicate", "the app's list", "one new record", "several with this key"),), True
            )
        if ending.reason.cause != "record_exists":
            raise Unreadable(f"The app's search for the new record failed. {ending.reason.seen}")
        found = {name: value for name, value in ending.outputs.items() if isinstance(value, str)}
        return replace(self._judged({**intent.row, **found}), outputs=found)

    def _judged(self, values: Mapping[str, str]) -> Verdict:
        findings: list[judge.Finding] = []
        spelling = spelling_for(self._workflow.notation, {})
        for look in self._looks(values):
            if template.names_in(look.templates()):
                raise Unreadable("The new record's address is not known.")
            fetched = self._session.fetch(best_read(look, self._session.kept()) or self._made_anew(look))
            answer = _of_record(look, shown_in(fetched.media, fetched.answer))
            findings += findings_in(_of_nothing(look), answer, spelling)
            for shows in (shows for shows in look.shows if shows.beside and not (shows.adds or shows.line)):
                if (count := len(judge.fitting(shows, answer, spelling))) > 1:
                    twice = Difference("duplicate", f"the app's {shows.place}", "one new record", f"{count} of them")
                    findings.append(judge.Finding([twice], changed=True))
        return verdict_of(findings)


def _of_nothing(look: Look) -> View:
    return View(look, (), (0,) * len(look.shows), ())


def _of_record(look: Look, answer: Sequence[Shown]) -> Sequence[Shown]:
    """Of a list, only the entries that have the record's key, and the lines within those."""
    besides = [set(shows.beside) for shows in look.shows if not shows.line]
    keys = set.intersection(*besides) if besides else set()
    return [
        each for each in answer if all(any(fits(key, text) for text in (*each.entry, *each.within)) for key in keys)
    ]
