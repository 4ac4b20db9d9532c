"""Proof from the app on pixels: the record's screen before the commit, against that screen in another session."""

from collections.abc import Iterable, Mapping

from surefoot.batch.app_check import AppChecker, verdict_of
from surefoot.batch.session import Session
from surefoot.clock import Clock
from surefoot.effects.agreement import spelling_for
from surefoot.effects.app import optical
from surefoot.effects.app.shown import Shown
from surefoot.effects.app.view import View
from surefoot.effects.check import Intent, Verdict
from surefoot.text import template
from surefoot.workflow.looks import Look
from surefoot.workflow.model import Workflow


class ScreenChecker(AppChecker):
    def __init__(self, workflow: Workflow, session: Session, reading_session: Session, clock: Clock) -> None:
        """`reading_session` never writes, so its browser holds nothing that a write could have left there."""
        super().__init__(workflow, session, clock)
        self._reading_session = reading_session

    def before(self, values: Mapping[str, str], codes: Mapping[str, Iterable[str]] | None = None) -> Intent:
        looks = self._looks(values)
        views = tuple(View(look, _shown(self._session, look), (), ()) for look in looks)
        return Intent((), spelling_for(self._workflow.notation, {}), views, self._workflow.own(values))

    def _read(self, intent: Intent) -> Verdict:
        self._reading_session.open_record(intent.row, self._workflow)
        return verdict_of(
            [
                optical.judged(shows, view.before, _shown(self._reading_session, view.look), intent.spelling)
                for view in intent.views
                for shows in view.look.shows
            ]
        )


def _shown(session: Session, look: Look) -> tuple[Shown, ...]:
    meant = [template.known_text(text) for shows in look.shows for text in (shows.value.text, *shows.beside)]
    return tuple(optical.shown_on(session.record_screen(), meant))
