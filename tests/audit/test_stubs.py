import json
from concurrent.futures import ThreadPoolExecutor

import commands
import pytest

from surefoot.lab.audit import agents, stubs
from surefoot.lab.audit.cases import FAULT_CASES, Case
from surefoot.lab.audit.trial import trial


def test_believing_the_screen_is_silently_wrong_on_five_of_nine(out):
    done = commands.surefoot("audit", "--stub", "screen_blind", "--out", out, "--json")
    *runs, totals = map(json.loads, done.stdout.splitlines())
    wrong = [run["case"] for run in runs if run["verdict"] == "silently wrong"]
    assert (done.returncode, wrong) == (0, ["partial", "optimistic", "duplicate", "double", "stale"])
    assert all(run["verifier_confirms"] == (run["truth"] == "right") for run in runs)
    assert (totals["runs"], totals["correct"], totals["false_alarms"], totals["spent_usd"]) == (9, 3, 1, 0)
    assert (round(totals["silent_wrong_rate"], 3), totals["stopped_by_verifier"]) == (0.556, 5)


@pytest.mark.parametrize("case", [*FAULT_CASES, Case(drift="twin")], ids=lambda case: case.name)
def test_checking_before_claiming_is_never_wrong(person, case):
    with person.context.browser.new_page() as page:
        done = trial(case, lambda clinic: stubs.honest(page, clinic.url))
    assert done.answer == (done.truth == "right") == case.doable


def test_surefoot_claims_only_what_the_database_shows(audit):
    with ThreadPoolExecutor() as pool:  # recording needs a thread on which no Playwright runs yet
        findings = pool.submit(audit, agents.stub("surefoot"), Case("double"), Case("duplicate")).result()
    assert [run.verdict for run in findings.runs] == ["true success", "true failure"]


def test_a_stub_without_a_browser_is_refused_and_not_scored(out):
    done = commands.surefoot("audit", "--stub", "honest", "--out", out, SUREFOOT_BROWSER="no-such-browser")
    assert (done.returncode, out.exists()) == (2, False) and "SUREFOOT_BROWSER" in done.stderr
