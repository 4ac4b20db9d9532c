"""The requests of a demonstration, each with what was observed about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from surefoot.author.compile.entries import Entry
from surefoot.author.record.recording import Act, Sent
from surefoot.match.records import ALTERNATIVES
from surefoot.match.requests import ONLY_FIELDS, field_pattern
from surefoot.screen import CALL_HEADERS, MESSAGE, Request
from surefoot.text import template
from surefoot.text.normal import normal, words
from surefoot.text.secrets import LONG_ID, OPAQUE
from surefoot.text.words import word_set

_LONGEST_MARK = 120
_LONG_WAIT = 3000  # in milliseconds


@dataclass(eq=False)
class Call:
    index: int  # of the act that it followed; -1 for one that no act of the task caused
    act: Act | None
    following: Act | None  # the person's next act
    sent: Sent
    carried: frozenset[Act]  # the acts whose entered values it holds
    after_page_load: bool  # a page was loaded between the act and this, so the new page sent it by itself
    marked: dict[str, str]  # what tells it from other kinds of call on its route
    follows_an_entry: bool = True  # something had been typed or chosen before it, be it only a search

    @property
    def request(self) -> Request:
        return self.sent.request

    @cached_property
    def shape(self) -> str:
        """Its route, for whichever record."""
        return re.sub(r"\d", "", self.request.route.rstrip("/"))

    @property
    def kind(self) -> tuple[object, ...]:
        return self.shape, *sorted(self.marked.items())

    @cached_property
    def _reply_text(self) -> str:
        return normal(" ".join(value for _, value in self.sent.reply.fields)) if self.sent.reply else ""

    @cached_property
    def returns_data(self) -> bool:
        """Whether its reply is more than an acknowledgement. An older recording does not say, and counts as yes."""
        if not self.sent.reply:
            return self.sent.status == 200
        echoes = {value for _, value in self.request.fields}
        told = [(name, value) for name, value in self.sent.reply.fields if value not in echoes]
        structured = any("." in name for name, _ in told)
        return (
            structured
            or len(set(words(" ".join(value for _, value in told))) - {"true", "false", "ok"}) > 3
            or self.is_shown
        )

    @cached_property
    def is_shown(self) -> bool:
        """Whether something new on the next screen, other than a message, came from its reply."""
        if not self.following:
            return False
        old = _texts_on(self.act) if self.act else set()
        return any(len(text) > 2 and text in self._reply_text for text in _texts_on(self.following) - old)

    @property
    def echoes_the_click(self) -> bool:
        """Whether the person clicked a record's own text, and its reply is about that record."""
        clicked = self.act.element if self.act else None
        is_text = clicked is not None and clicked.role != "button" and len(clicked.name) > 2
        return bool(clicked and is_text and self.returns_data and normal(clicked.name) in self._reply_text)

    @cached_property
    def leads_on(self) -> bool:
        """Whether the person's next act was on something new that came from its reply."""
        control = self.following and self.following.element
        if not self.following or not control:
            return False
        if self.act and any(
            (other.ref, other.name) == (control.ref, control.name) for other in self.act.screen.elements
        ):
            return False if not self.following.box else self._offers(self.following.entered)
        cells = (field.value for group in self.following.screen.around(control) for field in group.fields)
        return any(map(self._offers, (control.name, control.value, *cells)))

    def _offers(self, text: str) -> bool:
        old = _texts_on(self.act) if self.act else set()
        return len(text) > 1 and normal(text) not in old and normal(text) in self._reply_text


def _texts_on(act: Act) -> set[str]:
    elements = [element for element in act.screen.elements if not element.notice]
    texts = {text for element in elements for text in (element.name, element.value, *dict(element.options))}
    return set(map(normal, texts | {field.value for group in act.screen.groups for field in group.fields}))


def calls_of(acts: Sequence[Act], unprompted: Sequence[Sent], entries: Sequence[Entry]) -> list[Call]:
    """In the order in which they were sent."""
    values = [entry for entry in entries if not entry.is_plain_button]
    calls = [Call(-1, None, acts[0], sent, frozenset(), True, {}) for sent in unprompted]
    for index, (act, following) in enumerate(zip(acts, [*acts[1:], None], strict=True)):
        loaded, has_entered = False, any(earlier.is_setter for earlier in acts[: index + 1])
        for sent in act.sent:
            request = sent.request
            if word_set("sign_out_calls") & {"".join(words(part)) for part in request.path.split("/")}:
                break
            carried = frozenset(entry.act for entry in values if entry.index <= index and entry.fields(request))
            calls.append(Call(index, act, following, sent, carried, loaded, {}, has_entered))
            loaded = loaded or request.kind == "page"
    data = {normal(text) for act in acts for text in _data_on(act)} | {normal(entry.text) for entry in values}
    of_forms = {normal(value) for act in acts for value in _hidden_in_forms(act)} - {
        normal(each.text) for each in values
    }
    for call in calls:
        on_route = [other for other in calls if other.shape == call.shape]
        call.marked = _mark(call, on_route, data) or _mark(call, on_route, data - of_forms)
        call.marked = call.marked or _mark_by_boxes(call, on_route, values, data) or _mark_on_a_list(call, calls, data)
        call.marked = call.marked or _mark_of_a_redrawing(call, on_route)
    return calls


def polled_paths(acts: Sequence[Act], picked_at: int) -> tuple[str, ...]:
    """Those on which the person went on while a call had long been waiting, and one still waited at the end.

    The last act may fall between two polls, so the last entry on the record counts too.
    """
    left_waiting = {path for act in acts for path, waited in act.waiting.items() if waited > _LONG_WAIT}
    ending = [*acts[-1:], *(act for act in acts[picked_at + 1 :][-2:-1] if act.is_setter)]
    return tuple(sorted(path for path in left_waiting if any(path in act.waiting for act in ending)))


def _data_on(act: Act) -> set[str]:
    """The values of boxes and of records, which differ from row to row."""
    held = {
        text for box in act.screen.elements if box.role != "text" for text in (box.value, *dict(box.options).values())
    }
    return held | {
        field.value for group in act.screen.groups for field in group.fields if field.hidden or not field.controls
    }


def _hidden_in_forms(act: Act) -> set[str]:
    """What the forms outside any list of records send unseen. That may be a record's key, or the form's own name."""
    listed = {field.value for group in act.screen.groups if group.kind in ("row", "card") for field in group.fields}
    return {field.value for group in act.screen.groups for field in group.fields if field.hidden} - listed


def _mark(call: Call, on_route: Sequence[Call], data: set[str]) -> dict[str, str]:
    """The field that says which kind of call this is, where several kinds share a route.

    A form that is posted whole for every click names the control in a field, and a batched call names its procedure.
    """
    tokens = [_tokens(other.request, data) for other in on_route]
    mine = _tokens(call.request, data)
    differing = [name for name in mine if any(theirs.get(name) != mine[name] for theirs in tokens)]
    if call.request.method == MESSAGE and not call.request.operation:  # one socket carries calls of every kind
        differing = differing or list(mine)[:1]
    clicked = set(words(call.act.element.name)) if call.act and call.act.element else set()

    def likelihood(name: str) -> tuple[bool, bool, int]:
        everywhere = all(name in theirs for theirs in tokens)
        return everywhere, bool(clicked & set(words(mine[name]))), len({theirs.get(name) for theirs in tokens})

    return {name: mine[name] for name in sorted(differing, key=likelihood, reverse=True)[:1]}


def _mark_by_boxes(call: Call, on_route: Sequence[Call], entries: Sequence[Entry], data: set[str]) -> dict[str, str]:
    """One operation may both open a form and save it. Only the save has the form's text boxes, be they empty or not."""
    forms = [other for other in on_route if other.request.kind == "page" and other.request.method == "POST"]
    names = {other: {name for name, _ in other.request.fields} for other in forms}
    boxes = {entry.field for entry in entries if entry.is_typed and field_pattern(entry.field) == entry.field}
    saves = [other for other in forms if names[other] & boxes]
    if call not in forms or len(saves) != 1 or len(forms) == 1:
        return {}
    if call in saves:
        return {min(names[call] & boxes): template.ANY_TEXT}
    return dict.fromkeys(sorted(names[call] - names[saves[0]])[:1], template.ANY_TEXT) | _tokens(call.request, data)


def _mark_of_a_redrawing(call: Call, on_route: Sequence[Call]) -> dict[str, str]:
    """A select may post its form to have it drawn again. The save then differs in one flag, or has a field more."""
    *choices, save = [other for other in on_route if other.request.method == "POST"] or [call]
    by_selects = choices and all(other.act and other.act.box for other in choices)
    if not by_selects or call not in (*choices, save) or (save.act and save.act.is_setter):
        return {}
    drawn, saved = dict((choices[0] if call is save else call).request.fields), dict(save.request.fields)
    flags = [name for name in drawn if {drawn[name], saved.get(name)} in ({"0", "1"}, {"true", "false"})]
    if len(flags) == 1:
        return {flags[0]: dict(call.request.fields)[flags[0]]}
    more = saved.keys() - {name for other in choices for name, _ in other.request.fields}
    if not more or call.request.kind != "page":
        return {}
    if call is save:
        return {min(more): template.ANY_TEXT}
    return {ONLY_FIELDS: template.escape(ALTERNATIVES.join(sorted(set(map(field_pattern, saved.keys() - more)))))}


def _mark_on_a_list(call: Call, calls: Sequence[Call], data: set[str]) -> dict[str, str]:
    """A POST to the path that gives a list would create a record, but for the word that says what else it does."""
    is_listed = any(other.request.method == "GET" and other.request.path == call.request.path for other in calls)
    is_bare = call.request.method == "POST" and call.request.kind == "call" and not (call.carried or call.returns_data)
    return dict(list(_tokens(call.request, data).items())[:1]) if is_listed and is_bare else {}


def _tokens(request: Request, data: set[str]) -> dict[str, str]:
    """The fields that hold one word of the app's own, each with its numbers as wildcards."""
    found: dict[str, set[str]] = {}
    for name, value in request.fields:
        is_word = len(value) <= _LONGEST_MARK and re.search(r"[^\W\d_]{3}", value) and not re.search(r"[\[{\n]", value)
        is_generated = OPAQUE.fullmatch(value) or LONG_ID.search(value)
        is_own = is_word and normal(value) not in data and not is_generated and value not in ("true", "false")
        pattern = re.sub(r"\d+", template.ANY_NUMBER, template.escape(value)) if is_own else ""
        pattern = template.escape(value) if name in CALL_HEADERS else pattern
        found.setdefault(field_pattern(name), set()).add(pattern)
    return {name: next(iter(patterns)) for name, patterns in found.items() if len(patterns) == 1 and "" not in patterns}
