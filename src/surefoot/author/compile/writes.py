"""Which requests of the demonstration write, which read, and which stay held.

A request reads only on evidence: its reply led to the person's next act, or the rehearsal cannot go on without it.
A name may make a request a write, or propose it for that trial. In doubt a request that the person caused is a write,
which the gate lets out once, under the ledger.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from surefoot.author.compile.calls import Call
from surefoot.author.record.recording import SETTERS, Act, Moment
from surefoot.match.harmless import is_named_to_write, keeps_connection, reads_by_protocol, renews_token
from surefoot.match.requests import called
from surefoot.text.normal import normal, words
from surefoot.text.words import word_set

Role = Literal["write", "read", "read if needed", "read after the write", "held"]


@dataclass
class Verdicts:
    writes: dict[Act, list[Call]] = field(default_factory=dict)
    then_reads: dict[Act, list[Call]] = field(default_factory=dict)
    reads: list[Call] = field(default_factory=list)
    if_needed: list[Call] = field(default_factory=list)
    held: list[Call] = field(default_factory=list)


def classify(calls: Sequence[Call], picked_at: int, changes: Sequence[Moment]) -> Verdicts:
    """Acts before `picked_at` only find the record. `changes` say when the data changed, if it was watched."""
    harmless = (reads_by_protocol, renews_token, keeps_connection)
    posts = [call for call in calls if not any(is_so(call.request) for is_so in harmless)]
    roles: dict[Call, Role] = {}
    for call in posts:
        roles[call] = _Evidence(call, calls, posts, picked_at).role(roles)
    _correct(roles, calls, picked_at, changes)
    _add_last_presses(roles)

    verdicts = Verdicts()
    writes = [call for call in calls if roles.get(call) == "write"]
    for position, call in enumerate(writes):
        assert call.act
        if any(_replaces(later, call) for later in writes[position + 1 :]) or _is_late_draft(call, writes, verdicts):
            verdicts.held.append(call)
        else:
            verdicts.writes.setdefault(call.act, []).append(call)
    for call, role in roles.items():
        if role == "write":
            continue
        if role == "held" or any(_may_be_taken_for(call, write) for write in writes):
            verdicts.held.append(call)
        elif role == "read after the write" and call.act:
            verdicts.then_reads.setdefault(call.act, []).append(call)
        else:
            (verdicts.reads if role == "read" else verdicts.if_needed).append(call)
    return verdicts


@dataclass(frozen=True)
class _Evidence:
    """What the demonstration shows about one request other than a GET."""

    call: Call
    calls: Sequence[Call]
    posts: Sequence[Call]
    picked_at: int

    def role(self, earlier: dict[Call, Role]) -> Role:
        call = self.call
        if call.carried:
            return "read" if self._only_brings_the_list() else self._with_values()
        like = [role for other, role in earlier.items() if other.kind == call.kind and not other.carried]
        if call.request.kind == "beacon" or self._is_to_another_site():
            return "held"
        if like and like[0] != "write":
            return "read" if like[0] == "read if needed" and call.leads_on else like[0]
        is_unprompted = call.after_page_load or call.index < self.picked_at
        if self._is_marked_as_write() and not self._fetches_the_form():
            return "held" if call.after_page_load or self._is_about_no_row() or self._notes_the_visit() else "write"
        if any(other.act is call.act and role == "write" for other, role in earlier.items()):
            return "read after the write" if call.returns_data else "read if needed" if is_unprompted else "write"
        if is_unprompted:
            return "read" if call.is_shown else "read if needed"
        return self._caused_on_the_record()

    def _is_about_no_row(self) -> bool:
        """An app may save its layout at each click. That begins before anything is entered or any record is open."""
        call = self.call
        is_early = call.index < self.picked_at and not call.follows_an_entry
        return is_early and call.request.kind == "call" and not call.leads_on

    def _notes_the_visit(self) -> bool:
        """An app may keep the last page that was seen. It sends that as the record opens, and again as it is left."""
        call = self.call
        with_a_read = any(other.act is call.act and other not in self.posts for other in self.calls)
        saves = [other.sent.at for other in self.posts if other.carried and other.kind != call.kind]
        again = [other for other in self.posts if other.request.route == call.request.route and other is not call]
        is_sent_later = saves and any(other.sent.at > saves[-1] and not other.carried for other in again)
        return call.index == self.picked_at and with_a_read and not call.returns_data and bool(is_sent_later)

    def _only_brings_the_list(self) -> bool:
        """A form of filters is posted with its choices, and its answer is where the person goes on to the record."""
        call = self.call
        is_on_the_way = call.index < self.picked_at and call.sent.status == 200 and call.leads_on
        has_text = any(act.verb == "fill" for act in call.carried)
        return is_on_the_way and not has_text and not self._is_marked_as_write() and call.request.kind == "page"

    def _with_values(self) -> Role:
        """It takes entered values away. Unless a later request takes them again, this is the one that saves them."""
        call = self.call
        later = [other for other in self.posts if other.index > call.index and other.carried >= call.carried]
        is_marked = self._is_marked_as_write() and not self._fetches_the_form()
        if not later or is_marked or any(other.kind == call.kind for other in later):
            return "write"
        by_entering = call.act is not None and call.act.verb in SETTERS
        if by_entering and call.leads_on:
            return "read"
        if by_entering:
            return "read if needed" if call.returns_data else "held"
        return "read if needed" if self._is_proposed_by_name() else "write"

    def _caused_on_the_record(self) -> Role:
        """The person's act on the record sent it, with none of the entered values."""
        call = self.call
        later = [other for other in self.calls if other.index > call.index]
        entered = {act for other in self.calls if self.picked_at <= other.index < call.index for act in other.carried}
        if not any(other in self.posts for other in later) or call.sent.status // 100 == 3:
            return "write"
        opens = call.index == self.picked_at and (call.is_shown or call.echoes_the_click or not call.sent.reply)
        if (call.leads_on or opens) and (not entered or any(other.carried >= entered for other in later)):
            return "read"
        beside = (other for other in self.calls if other.act is call.act and other is not call)
        with_a_read = any(
            other.leads_on or (call.index == self.picked_at and other not in self.posts) for other in beside
        )
        return "read if needed" if with_a_read or self._is_proposed_by_name() else "write"

    def _is_marked_as_write(self) -> bool:
        call = self.call
        is_on_the_way = call.index < self.picked_at and not call.carried  # a filter has an "Apply" too
        control = call.act.element if call.act and not (call.after_page_load or is_on_the_way) else None
        saves = (
            control
            and control.role == "button"
            and not call.returns_data
            and set(words(control.name)) & word_set("saving")
        )
        is_marked = any(set(words(mark)[-1:]) & word_set("writing_calls") for mark in call.marked.values())
        return is_named_to_write(call.request) or is_marked or call.sent.status == 201 or bool(saves)

    def _fetches_the_form(self) -> bool:
        """A call that is named `edit`, and for no other write, may only bring the form that is filled in next."""
        call, request = self.call, self.call.request
        names = {*called(request), *(word for mark in call.marked.values() for word in words(mark))}
        only_opens = names & word_set("opening") and names & word_set("writing_calls") <= word_set("opening")
        is_filled_in = call.leads_on and call.following is not None and call.following.is_setter
        return bool(only_opens) and is_filled_in and request.method == "POST" and call.sent.status == 200

    def _is_proposed_by_name(self) -> bool:
        names = word_set("reading_calls") | word_set("viewing_calls")
        control = self.call.act.element if self.call.act and self.call.index == self.picked_at else None
        opens = control is not None and normal(control.name) in word_set("opening")
        return self.call.returns_data and (opens or bool(set(called(self.call.request)) & names))

    def _is_to_another_site(self) -> bool:
        """Whether it gives nothing back, and goes to a host that served no page and got no entered value."""
        hosts = {other.request.host for other in self.calls if other.carried or other.request.method == "GET"}
        return (
            self.call.request.host not in hosts
            and not self.call.returns_data
            and self.call.index < self.calls[-1].index
        )


def _correct(roles: dict[Call, Role], calls: Sequence[Call], picked_at: int, changes: Sequence[Moment]) -> None:
    """Something must have written, and so must something in each stretch of time in which the data changed."""
    prompted = [call for call in calls if call.act]
    for change in changes:
        before = [call for call in roles if call.act and call.sent.at <= change.by]
        if not any(roles[call] == "write" for call in before):
            roles |= {call: "write" for call in before if call.sent.at > change.after and call.index >= picked_at}
    if any(role == "write" and call.carried for call, role in roles.items()):
        return
    # A GET may write too: the one that took the person's values away, or else the one that their last act sent.
    last = [call for call in prompted if call.index == prompted[-1].index and call.request.kind != "beacon"]
    holding = [call for call in (*last, *roles) if call.carried and (call in roles or "write" not in roles.values())]
    if holding:
        roles[max(holding, key=lambda call: (call in roles, len(call.carried), call.index))] = "write"
    elif "write" not in roles.values() and last and not last[0].following:
        roles[min(last, key=lambda call: call not in roles)] = "write"


def _add_last_presses(roles: dict[Call, Role]) -> None:
    """Where the server holds the form, each value is sent as it is entered, and Save sends a bare call of that kind."""
    writes = [call for call, role in roles.items() if role == "write"]
    if not writes or not (last := max(writes, key=lambda call: call.index)).act or not last.act.is_setter:
        return
    for call in (call for call in roles if call.index > last.index and call.kind == last.kind):
        if call.act and call.act.element and call.act.element.role == "button" and not call.after_page_load:
            roles[call] = "write"
            return


def _is_late_draft(call: Call, writes: Sequence[Call], verdicts: Verdicts) -> bool:
    """The autosave of the last keys may leave only after the press that saves."""
    saving = (other for other in writes if other.act is call.act and other.kind != call.kind)
    is_draft = any(earlier.kind == call.kind for earlier in verdicts.held)
    return is_draft and any(other.carried and other.carried >= call.carried for other in saving)


def _may_be_taken_for(read: Call, write: Call) -> bool:
    """Whether listing the one as a read would let the other out."""
    return read.shape == write.shape and (not read.marked or read.marked == write.marked)


def _replaces(later: Call, earlier: Call) -> bool:
    """An autosave of half-typed text, or a draft of what a press then saves. A run holds those back."""
    if later.act is earlier.act:
        return (
            later.request.route == earlier.request.route
            and later.kind == earlier.kind
            and later.carried >= earlier.carried
        )
    assert later.act and earlier.act
    is_on_a_timer = later.kind != earlier.kind and bool(set(called(earlier.request)) & word_set("drafting_calls"))
    drafted = (earlier.act.verb in SETTERS or is_on_a_timer) and later.act.verb not in SETTERS
    return (
        drafted
        and bool(earlier.carried or earlier.act.verb == "fill")
        and bool(later.carried)
        and later.carried >= earlier.carried
    )
