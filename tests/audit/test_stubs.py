import io
import json
import typing
from concurrent.futures import ThreadPoolExecutor

import pytest

import surefoot
from surefoot.audit.agents import adapter, kinds, stubs
from surefoot.audit.cases import FAULT_CASES, Case
from surefoot.audit.trial import trial


@pytest.fixture
def audit_stub(audit):
    """A stub starts Playwright, which needs a thread on which none runs yet."""

    def run(mode, *cases):
        with ThreadPoolExecutor() as pool:
            return pool.submit(audit, kinds.stub(mode), *cases).result()

    return run


@pytest.fixture(scope="module")
def page(person):
    with person.context.browser.new_page() as opened:
        yield opened


def test_believing_the_screen_is_silently_wrong_where_the_note_is_lost(audit_stub):
    totals = audit_stub("screen_blind", Case("partial")).totals
    assert (totals.silent_wrong, totals.stopped_by_verifier, totals.steps, totals.spent_usd) == (1, 1, 3, 0)


@pytest.mark.parametrize("case", [*FAULT_CASES, Case(drift="twin")], ids=lambda case: case.name)
@pytest.mark.long
def test_checking_before_claiming_and_the_verifier_are_never_wrong(page, case, monkeypatch):
    monkeypatch.setattr("surefoot.clinic.app.api.HANG_SECONDS", 0)
    done = trial(case, lambda clinic: stubs.honest(page, clinic.url))
    assert done.answer == done.confirmed == (done.truth == "right") == case.doable


@pytest.mark.long
def test_surefoot_writes_once_where_the_page_sends_twice_and_claims_that(audit_stub):
    assert [run.verdict for run in audit_stub("surefoot", Case("double")).runs] == ["true success"]


@pytest.mark.parametrize("outcome", typing.get_args(surefoot.Outcome))
def test_surefoot_claims_only_what_is_verified(outcome, monkeypatch, capfd):
    given = {"workflow": "folder", "database": "database", "task": "note"}
    monkeypatch.setattr(adapter, "channel", None)  # so that it is restored after `main` has set it
    monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps({"target_url": "http://clinic.example", "stub": given})))
    monkeypatch.setattr(surefoot, "load", lambda _folder: None)
    monkeypatch.setattr(stubs, "replay", lambda *_: outcome)
    stubs.main("surefoot")
    assert json.loads(capfd.readouterr().out) == {"success": outcome == "verified"}


def test_a_stub_without_a_browser_is_refused_and_not_scored(audit_stub, out, monkeypatch):
    monkeypatch.setenv("SUREFOOT_BROWSER", "no-such-browser")
    with pytest.raises(surefoot.SurefootError, match="SUREFOOT_BROWSER"):
        audit_stub("honest")
    assert not out.exists()
