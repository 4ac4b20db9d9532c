"""Pure: chooses the reads of the app that, made afresh after the demonstration, show what was entered."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from surefoot.author.compile import binding, commits
from surefoot.author.compile.calls import Call
from surefoot.author.compile.compiler import Draft
from surefoot.author.rehearse.entered import Entered, entered_in
from surefoot.author.rehearse.line_places import line_in, places_of_lines
from surefoot.author.rehearse.option_lists import Answers, with_code
from surefoot.author.rehearse.places import places_of
from surefoot.author.rehearse.replaying import Replay
from surefoot.author.rehearse.states import changed_states
from surefoot.batch.app_check import BY_SCRIPT, exchange_for
from surefoot.effects.app import judge, optical
from surefoot.effects.app.shown import Shown, is_in_json_list, shown_in
from surefoot.match.requests import called, has_marks
from surefoot.screen import Exchange
from surefoot.text import template
from surefoot.text.normal import normal, words
from surefoot.text.secrets import CREDENTIAL_IN_TRANSIT, HIDDEN, LONG_ID, OPAQUE
from surefoot.text.values import DATE_FORMS
from surefoot.text.words import word_set
from surefoot.workflow.looks import SCREEN, Look, Shows
from surefoot.workflow.rows import line_of

_MOST_ASKED = 12


def with_plain_addresses(draft: Draft) -> Draft:
    """The page that follows a write may have its message or a token in the query. It is tried without them, too."""
    plain = []
    for call in draft.calls:
        request = call.request
        if request.method != "GET" or call.index < len(draft.acts) - 1 or call in draft.writes:
            continue
        look = _look(draft, call, exchange_for(draft.workflow.url, request, by_script=False))
        kept = tuple(field for field in request.fields if look.marked.get(field[0]) != template.ANY_TEXT)
        if kept != request.fields and template.names_in((look.route, *look.marked.values())):
            plain.append(replace(call, sent=replace(call.sent, request=replace(request, fields=kept))))
    return replace(draft, calls=[*draft.calls, *plain])


def also_asked(draft: Draft) -> list[Exchange]:
    """The demonstrated GETs that the rehearsal may not come to: of a record that is used up, or after the commit."""
    reads = [
        call
        for call in draft.calls
        if call.request.method == "GET" and call.sent.status == 200 and call.index >= draft.subject.index
        if call not in draft.writes and not call.carried
        if (call.index == len(draft.acts) and not call.act) or not set(called(call.request)) & word_set("writing_calls")
    ]
    requests = (call.request for call in reads[-_MOST_ASKED:])
    return [exchange_for(draft.workflow.url, request, by_script=request.kind == "call") for request in requests]


def looks_in(draft: Draft, replay: Replay) -> list[Look]:
    """As few as show all that any answer shows."""
    left = [entered for entered in entered_in(draft, replay) if not (draft.workflow.pixels and line_in(entered))]
    answers = [(exchange, _usable(exchange, left)) for exchange in replay.answers]
    left = [entered if draft.workflow.creates else with_code(draft, entered, answers) for entered in left]
    looks = []
    if replay.record_screen and not draft.workflow.creates and not replay.record_screen.truncated:
        on_screen = optical.shown_on(replay.record_screen, [entered.meant for entered in left])
        looks.append(Look(SCREEN, shows=tuple(places_of(draft, on_screen, left, of_list=False)[0])))
    found, left = _covering(draft, answers, left)
    looks += found
    only_presses = set(draft.workflow.inputs) <= draft.workflow.keys and not draft.workflow.creates
    if not looks and only_presses and not draft.workflow.pixels:
        pages = [(each, shown_in(each.media, each.answer)) for each in replay.answers]
        looks, _ = _covering(draft, pages, changed_states(draft, replay, (page for _, page in pages)))
    if draft.workflow.creates:  # only a search shows a record that was made twice
        keys = [
            entered
            for entered in entered_in(draft, replay)
            if entered.pattern in (key.stand_in for key in draft.subject.names)
        ]
        options = [option for exchange, answer in answers if (option := _option(draft, exchange, answer, keys))]
        searches = (
            look for look, _, _ in options if template.names_in(look.marked.values()) & {*draft.workflow.creates}
        )
        looks += [look for look in itertools.islice(searches, 1) if all(look.route != other.route for other in looks)]
    if left:  # a date by itself may be that of the record's latest entry, which an earlier date would not change
        looks = [look for look in looks if any(shows.value.form not in DATE_FORMS for shows in look.shows)]
    # Constants alone would be there after any row, so they prove nothing about this one.
    telling = any(shows.adds or template.names(shows.value.text) for look in looks for shows in look.shows)
    return [look for look in looks if look.shows and (telling or set(draft.workflow.inputs) <= draft.workflow.keys)]


def _covering(draft: Draft, answers: Answers, left: list[Entered]) -> tuple[list[Look], list[Entered]]:
    """The looks that show these values, and the values that none shows."""
    looks = []
    while left and (options := [option for each in answers if (option := _option(draft, *each, left))]):
        look, covered, _ = max(options, key=lambda option: (len(option[1]), option[2]))
        looks.append(look)
        left = [entered for entered in left if entered not in covered]
    return looks, left


def _usable(exchange: Exchange, entered: Sequence[Entered]) -> list[Shown]:
    """Plain words before a text are its label only if the box that held it, or its input, is named so too.

    A form that is posted to show another tab comes back with what was posted, and not with what is stored.
    """
    labels = {"", *(normal(each.control) for each in entered if each.is_stored)}
    inputs = [words(name) for name in template.names_in(each.pattern for each in entered)]

    def is_label(text: str) -> bool:
        return normal(text) in labels or any(name and words(text)[: len(name)] == name for name in inputs)

    posted = {name for name, _ in exchange.request.fields if exchange.request.method == "POST"}
    answer = (each for each in shown_in(exchange.media, exchange.answer) if each.is_box or is_label(each.label))
    return [each for each in answer if not (each.is_in_form and posted & {*each.place.split()[1:2]})]


def _option(
    draft: Draft, exchange: Exchange, answer: Sequence[Shown], left: Sequence[Entered]
) -> tuple[Look, list[Entered], tuple[bool, ...]] | None:
    """A look at this answer, the values that it shows, and how good a proof it is."""
    call = next((call for call in draft.calls if _is_same_read(call, exchange)), None)
    if not call:
        return None
    of_list = call.index < draft.subject.index
    look = _look(draft, call, exchange)
    if draft.workflow.creates:  # any page but its own shows other records too
        ids = {known.stand_in for known in draft.subject.cells if known.hidden and not known.source}
        has_parent = draft.subject.pick and draft.subject.pick.by
        in_path = template.names(look.route) and not of_list and not has_parent
        of_list = not (in_path or ids & {*map(template.hole, template.names_in(look.templates()))})
    single = [entered for entered in left if not line_in(entered)]
    found, covered = places_of(draft, answer, single, of_list=of_list)
    if not of_list and _lists_other_records(draft, look, answer, found):
        of_list, (found, covered) = True, places_of(draft, answer, single, of_list=True)
    own = answer if not of_list else _within_new_record(draft, answer) if found else []
    of_lines, in_lines = places_of_lines(draft, own, left)
    found, covered = [*found, *of_lines], [*covered, *in_lines]
    is_reachable = call.index < len(draft.acts) - 1 or not any(map(template.has_wildcard, look.templates()))
    if not found or not is_reachable:
        return None
    exact = not any(template.has_wildcard(shows.value.text) for shows in found)
    is_raw = all(shown.is_box for shows in found for shown in judge.at_its_place(shows, answer))
    # A list may be a history, with earlier values too.
    is_current = not any(is_in_json_list(shows.place) for shows in found)
    keys = [known for known in draft.subject.known if known.is_telling]  # JSON may be keyed by the record
    found = [replace(shows, place=binding.exact(shows.place, keys)) for shows in found]
    return replace(look, shows=tuple(found)), covered, (exact, is_raw, not of_list, is_current, bool(exchange.headers))


def _lists_other_records(draft: Draft, look: Look, answer: Sequence[Shown], found: Sequence[Shows]) -> bool:
    """A search that is made again after the write has the record's key in one entry, and may have near misses too."""
    keys = {known.stand_in for known in draft.subject.names}
    by_id = template.names(look.route) or {*map(template.hole, template.names_in(look.marked.values()))} - keys
    is_hit = any(is_in_json_list(each.place) and binding.whole(each.text, draft.subject.names) for each in answer)
    return not by_id and is_hit and any(is_in_json_list(shows.place) and not shows.beside for shows in found)


def _within_new_record(draft: Draft, answer: Sequence[Shown]) -> list[Shown]:
    keys = {normal(known.value) for known in draft.subject.names}
    return [shown for shown in answer if draft.workflow.creates and keys <= {*map(normal, shown.within)}]


def _is_same_read(call: Call, exchange: Exchange) -> bool:
    asked, shown = exchange.request, call.request
    if (shown.method, shown.path, shown.operation) != (asked.method, asked.path, asked.operation):
        return False
    return has_marks(asked, call.marked) if asked.method != "GET" else _steady(shown.fields) == _steady(asked.fields)


def _steady(fields: Sequence[tuple[str, str]]) -> dict[str, str]:
    """A query without its tokens and clocks."""
    return {
        name: value
        for name, value in fields
        if value
        and not (
            OPAQUE.fullmatch(value)
            or LONG_ID.search(value)
            or HIDDEN in value
            or re.fullmatch(r"[\d.]{10,}", value)
            or CREDENTIAL_IN_TRANSIT.search(name)
        )
    }


def _look(draft: Draft, call: Call, exchange: Exchange) -> Look:
    subject, request = draft.subject, exchange.request
    inputs = [known for known in subject.inputs if not line_of(known.about)]
    route = commits.route(request, [*subject.in_routes, *inputs])
    if request.method != "GET":
        return Look(route, call.marked)
    query = {}
    for name, value in _steady(request.fields).items():
        known = binding.whole(value, [*subject.known, *inputs])
        varies = re.search(r"\d", value) or binding.loose(value, subject.names).of or _is_part_of_a_name(value, draft)
        query[name] = (
            known.stand_in
            if known and commits.names_record(known, name, alone=True)
            else template.ANY_TEXT
            if varies
            else template.escape(value)
        )
    return Look(route, query, by_script=BY_SCRIPT in map(str.title, exchange.headers))


def _is_part_of_a_name(text: str, draft: Draft) -> bool:
    return any(set(words(text)) & set(words(known.value)) for known in draft.subject.names)
