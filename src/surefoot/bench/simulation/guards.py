"""Each guard, with a way to switch it off. The simulation must then find a violation."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any
from unittest.mock import patch

from surefoot.batch import commit_protocol, outcome
from surefoot.batch.app_check import AppChecker
from surefoot.batch.commit_protocol import CommitProtocol
from surefoot.bench.simulation.surface import FakeSurface
from surefoot.effects.check import Checker, Verdict
from surefoot.effects.lookups import Finder
from surefoot.ledger.ledger import Ledger
from surefoot.match import records, requests
from surefoot.replay import commit, gate
from surefoot.replay.gate import RequestGate
from surefoot.replay.inspecting import Inspector
from surefoot.replay.invariants import Invariants
from surefoot.replay.paging import Paging
from surefoot.replay.row import Ending
from surefoot.text.normal import normal

_ACT, _ALIKE, _OBJECTION, _AS_COMMIT = FakeSurface.act, Finder._alike, requests.objection, RequestGate._as_commit
_WROTE_NOTHING, _SAVE = CommitProtocol.wrote_nothing, Ledger.save


def _forgetting_what_was_sent(self: RequestGate, request: Any, like: Any) -> Any:
    return _AS_COMMIT(self, request, [replace(each, sent=None) if each.sent else each for each in like])


def _any_press_may_be_repeated(self: CommitProtocol, entry: Any, ending: Ending) -> bool:
    return entry.state == "unknown" or _WROTE_NOTHING(self, entry, replace(ending, turned_away=True))


def _saving_no_intent(self: Ledger, entry: Any, *over: Any) -> bool:
    return entry.state == "sending" or _SAVE(self, entry, *over)


SWITCHES: dict[str, Callable[[], AbstractContextManager[object]]] = {
    "a key is the whole cell": lambda: patch.object(records, "fits", lambda key, cell: normal(key) in normal(cell)),
    "every page of a list is read": lambda: patch.object(Paging, "settle", lambda *_: None),
    "the lookup counts twins": lambda: patch.object(Finder, "_alike", lambda *given: _ALIKE(*given)[:1]),
    "the page must show the record": lambda: patch.object(Invariants, "record", lambda *_: ()),
    "values are read back": lambda: patch.object(Invariants, "read_back", lambda *_: ([], ())),
    "the check at event time": lambda: patch.object(FakeSurface, "act", lambda self, action, _: _ACT(self, action, ())),
    "other requests are held": lambda: patch.object(RequestGate, "_is_harmless", lambda *_: True),
    "a write carries the row's values": lambda: patch.object(gate, "objection", lambda *_: None),
    "a write names one record": lambda: patch.object(
        gate, "objection", lambda request, carried: _OBJECTION(request, replace(carried, alone=False))
    ),
    "a write passes once": lambda: patch.object(RequestGate, "_as_commit", _forgetting_what_was_sent),
    "the reply is read": lambda: patch.object(commit, "trouble", lambda *_: ""),
    "the intent is on disk before the press": lambda: patch.multiple(
        Ledger, save=_saving_no_intent, is_sending=lambda *_: True
    ),
    "an unanswered write is not sent again": lambda: patch.object(
        CommitProtocol, "wrote_nothing", _any_press_may_be_repeated
    ),
    "the proof is read": lambda: patch.object(Checker, "after", lambda *_, **__: Verdict((), changed=True)),
    "the app is looked at": lambda: patch.object(AppChecker, "after", lambda *_, **__: Verdict((), changed=True)),
    "the ledger is told before a write leaves": lambda: patch.object(CommitProtocol, "release", lambda _, entry: entry),
    "the list lacks a new record's key": lambda: patch.object(Inspector, "check_absent", lambda *_: None),
    "the data lacks a new record's key": lambda: patch.object(Checker, "existing", lambda *_: None),
    "every commit must be taken": lambda: patch.object(
        commit_protocol, "outcome_of", lambda facts: outcome.outcome_of(replace(facts, all_taken=True))
    ),
}
