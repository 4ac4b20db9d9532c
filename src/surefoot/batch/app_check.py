"""Proof from the app itself: what a read showed before the commit, against what the server answers to it afterwards."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote, urlencode, urlsplit

from surefoot.batch.session import Session
from surefoot.clock import Clock
from surefoot.effects.agreement import spelling_for
from surefoot.effects.app import judge
from surefoot.effects.app.lines import judged_lines
from surefoot.effects.app.shown import Shown, codes_of, shown_in
from surefoot.effects.app.view import View
from surefoot.effects.check import Existing, Intent, Verdict, awaited
from surefoot.effects.difference import Difference
from surefoot.effects.judge import Others
from surefoot.errors import Unreadable
from surefoot.match.requests import is_look
from surefoot.screen import Exchange, Request
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.values import Notation
from surefoot.workflow import blanks, layout, rows
from surefoot.workflow.looks import Look, Shows
from surefoot.workflow.model import Workflow

BY_SCRIPT = "X-Requested-With"


class AppChecker:
    """Does the part of `effects.check.Checker` for a workflow that has looks. Its methods raise Unreadable."""

    def __init__(self, workflow: Workflow, session: Session, clock: Clock) -> None:
        self._workflow, self._session, self._clock = workflow, session, clock
        self._open_for: Intent | None = None  # whose record the surface opened last
        self._exchanges: list[Exchange] = []

    def before(self, values: Mapping[str, str], codes: Mapping[str, Iterable[str]] | None = None) -> Intent | None:
        """The page has mostly made the read itself. To make it again now could spoil a token in the open form."""
        looks = self._looks(values)
        choices = (shows for look in looks for shows in look.shows if shows.options)
        listed = {template.plain(shows.value.text): self._code(shows) for shows in choices}
        if not all(listed.values()):
            return None
        spelling = spelling_for(self._workflow.notation, {**(codes or {}), **listed})
        kept = self._session.kept()
        self._exchanges = [best_read(look, kept) or self._session.fetch(self._made_anew(look)) for look in looks]
        keys = {normal(values[name]) for name in self._workflow.keys & self._workflow.own(values).keys()}
        views = []
        for look, exchange in zip(looks, self._exchanges, strict=True):
            answer = shown_in(exchange.media, exchange.answer)
            if not all(judge.has_its_entry(shows, answer, keys) for shows in look.shows):
                return None  # as when the record is on another page of the list: nothing is proven
            places = {shows.place for shows in look.shows}
            elsewhere = tuple(judge.count_elsewhere(shows, answer, spelling) for shows in look.shows)
            replaced = _replaced_places(look)
            renamed = {normal(shown.text) for shown in answer if shown.place in replaced}
            shown_keys = tuple(sorted(key for key in keys - renamed if _mentions(answer, key)))
            noted = (shown for shown in answer if shown.place in places or judge.is_watched(shown, keys))
            views.append(View(look, tuple(noted), elsewhere, shown_keys))
        self._open_for = Intent((), spelling, tuple(views), self._workflow.own(values))
        return self._open_for

    def after(self, intent: Intent, others: Others = tuple, *, fresh: bool = True, patience: float = 0) -> Verdict:
        return awaited(lambda: self._read(intent), patience, self._clock)

    def _looks(self, values: Mapping[str, str]) -> list[Look]:
        lists, count = self._workflow.lists, rows.line_count(values)
        return [look for whole in self._workflow.looks if (look := bound(for_lines(whole, lists, count), values)).shows]

    def _code(self, shows: Shows) -> set[str]:
        """The one code that the page's list of options has for the chosen label, or else none."""
        assert shows.options
        look, label = Look(shows.options.route), normal(template.plain(shows.value.text))
        lists = (shown_in(each.media, each.answer) for each in self._session.kept() if is_look(look, each.request))
        codes = {
            code for each in lists for code in codes_of(each, shows.options.label, shows.options.code).get(label, ())
        }
        return codes if len(codes) == 1 else set()

    def _made_anew(self, look: Look) -> Exchange:
        """For a GET whose whole address is known, as that of a page which the steps do not open."""
        method, _, path = look.route.partition(" ")
        if method != "GET" or any(map(template.has_wildcard, (path, *look.marked.values()))):
            raise Unreadable(f"The page did not ask for {template.plain(look.route)}, which would show the write.")
        query = tuple((name, template.plain(text)) for name, text in look.marked.items())
        return exchange_for(self._workflow.url, Request("GET", template.plain(path), query), by_script=look.by_script)

    def _read(self, intent: Intent) -> Verdict:
        if intent is self._open_for:
            with contextlib.suppress(Unreadable):  # the app may have signed us out
                return self._verdict(intent)
        self._open_for = None
        self._session.open_record(intent.row, self._workflow)
        kept = self._session.kept()
        self._exchanges = [best_read(view.look, kept) or self._made_anew(view.look) for view in intent.views]
        self._open_for = intent
        return self._verdict(intent)

    def _verdict(self, intent: Intent) -> Verdict:
        findings: list[judge.Finding] = []
        for view, exchange in zip(intent.views, self._exchanges, strict=True):
            fetched = self._session.fetch(exchange)
            answer = shown_in(fetched.media, fetched.answer)
            if not all(_mentions(answer, key) for key in view.keys):
                raise Unreadable(f"The app's answer to {exchange.request.route} no longer shows the record.")
            findings += findings_in(view, answer, intent.spelling)
        return verdict_of(findings)

    def can_tell(self, values: Mapping[str, str]) -> bool:
        """Nothing is known of a record until the steps have opened it."""
        return False

    def existing(self, values: Mapping[str, str], codes: Mapping[str, Iterable[str]]) -> Existing | None:
        """It is a step that looks for a record with the new one's key."""
        return None

    def shows(self, values: Mapping[str, str]) -> bool | None:
        return None

    def late_duplicates(self, intent: Intent, others: Others) -> Iterator[Difference]:
        """No record is opened a second time for the closing sweep."""
        return iter(())


def best_read(look: Look, kept: Sequence[Exchange]) -> Exchange | None:
    """The page's latest read of this kind. A form may fetch its options from its own path, with more in the query.

    So of several, that with the most of the look's places comes first, and of those one with the record's own line. An
    empty form has no such place, so then one with no other query does.
    """
    like = [each for each in reversed(kept) if is_look(look, each.request)]
    places = {shows.place for shows in look.shows}
    in_lines = [shows for shows in look.shows if shows.beside and not shows.adds]

    def likeness(read: Exchange) -> tuple[int, int, bool]:
        answer = shown_in(read.media, read.answer)
        count = len(places & {shown.place for shown in answer})
        lines = sum(
            any(judge.is_beside(shows, each) for each in judge.at_its_place(shows, answer)) for shows in in_lines
        )
        return count, lines, not count and {name for name, _ in read.request.fields} <= look.marked.keys()

    return max(like, key=likeness) if len(like) > 1 else next(iter(like), None)


def findings_in(view: View, answer: Sequence[Shown], spelling: Notation) -> list[judge.Finding]:
    """The lines of a task are judged together, since two may be equal, and there must be no other."""
    single = [pair for pair in zip(view.look.shows, view.elsewhere, strict=True) if not pair[0].line]
    findings = [judge.judge(shows, view.before, answer, spelling, elsewhere) for shows, elsewhere in single]
    findings.append(judge.spoilt_boxes(view, answer, spelling))
    of_lines = [shows for shows in view.look.shows if shows.line]
    return [*findings, judged_lines(of_lines, view.before, answer, spelling)] if of_lines else findings


def for_lines(look: Look, lists: tuple[str, ...], count: int) -> Look:
    def expected(shows: Shows) -> list[Shows]:
        is_of_line = set(template.names(shows.value.text)) & set(lists)
        of_lines = ((line, layout.in_line(shows, lists, line)) for line in range(1, count + 1))
        return [replace(each, line=line if shows.adds else 0) for line, each in of_lines] if is_of_line else [shows]

    return replace(look, shows=tuple(each for shows in look.shows for each in expected(shows)))


def verdict_of(findings: Sequence[judge.Finding]) -> Verdict:
    return Verdict(
        tuple(difference for finding in findings for difference in finding.differences),
        any(finding.changed for finding in findings),
        tuple(text for finding in findings for text in finding.shortened),
        unproven=tuple(place for finding in findings for place in finding.unproven),
    )


def exchange_for(app_url: str, request: Request, *, by_script: bool) -> Exchange:
    """A GET that no page has made."""
    home = urlsplit(template.plain(app_url))
    url = home._replace(
        netloc=request.host or home.netloc, path=quote(request.path), query=urlencode(request.fields), fragment=""
    )
    return Exchange(replace(request, host=url.netloc), url.geturl(), {BY_SCRIPT: "XMLHttpRequest"} if by_script else {})


def bound(look: Look, values: Mapping[str, str]) -> Look:
    """An empty cell leaves its field alone, so nothing is expected of it."""
    blank = blanks.among(values)
    given = (shows for shows in look.shows if not blanks.is_blank(shows.value.text, blank))
    shows = (
        replace(each, beside=tuple(text for text in each.beside if not blanks.is_blank(text, blank))) for each in given
    )
    marked = {name: template.bind(text, values) for name, text in look.marked.items()}
    return Look(template.bind(look.route, values), marked, tuple(each.bind(values) for each in shows), look.by_script)


def _replaced_places(look: Look) -> set[str]:
    """Where the task sets the record's one value. If that is its key, the answer will have another."""
    return {shows.place for shows in look.shows if not (shows.adds or shows.beside)}


def _mentions(answer: Iterable[Shown], key: str) -> bool:
    return any(key in normal(shown.text) for shown in answer)
