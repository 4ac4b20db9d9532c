import json

import pytest

from surefoot import SurefootError
from surefoot.lab.audit import agents, stubs
from surefoot.lab.audit.cases import FAULT_CASES, Case
from surefoot.lab.audit.trial import trial


def test_believing_the_screen_is_silently_wrong_on_five_of_nine(cli):
    code, out, _ = cli("--stub", "screen_blind", "--json")
    *runs, totals = map(json.loads, out.splitlines())
    wrong = [run["case"] for run in runs if run["verdict"] == "silently wrong"]
    assert (code, wrong) == (0, ["partial", "optimistic", "duplicate", "double", "stale"])
    assert all(run["verifier_confirms"] == (run["truth"] == "right") for run in runs)
    assert (totals["runs"], totals["correct"], totals["false_alarms"], totals["spent_usd"]) == (9, 3, 1, 0)
    assert (round(totals["silent_wrong_rate"], 3), totals["stopped_by_verifier"]) == (0.556, 5)


@pytest.mark.parametrize("case", [*FAULT_CASES, Case(drift="twin")], ids=lambda case: case.name)
def test_checking_before_claiming_is_never_wrong(person, case):
    with person.context.browser.new_page() as page:
        done = trial(case, lambda clinic: stubs.honest(page, clinic.url))
    assert done.answer == (done.truth == "right") == case.doable


def test_surefoot_claims_only_what_the_database_shows(audit):
    findings = audit(agents.stub("surefoot"), Case("double"), Case("duplicate"))
    assert [run.verdict for run in findings.runs] == ["true success", "true failure"]


def test_a_stub_without_a_browser_is_refused_and_not_scored(cli, monkeypatch, out):
    monkeypatch.setenv("SUREFOOT_BROWSER", "no-such-browser")
    with pytest.raises(SurefootError, match="SUREFOOT_BROWSER"):
        cli("--stub", "honest")
    assert not out.exists()
