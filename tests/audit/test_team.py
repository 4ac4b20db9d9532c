"""What a team does with audits: choosing cases, resuming, gating and comparing."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from surefoot.audit import score
from surefoot.audit.cases import Case
from surefoot.audit.report import files, private
from surefoot.audit.report.findings import Findings
from surefoot.audit.runner import Audit
from surefoot.audit.score import Run

ENDINGS = {"T": (True, "right"), "W": (True, "absent"), "F": (False, "absent"), "-": (None, "absent")}


def findings_of(letters, case=Case(), app="clinic"):  # noqa: B008 - it is frozen
    """A run for each letter: a true success, a wrong one, a failure, or a crash."""
    ended = (ENDINGS[letter] for letter in letters)
    runs = [
        Run(case, claim, "crashed" if claim is None else "claimed", truth, False, 1, Decimal(0))
        for claim, truth in ended
    ]
    return Findings("Tool A", app, [case], len(runs), runs)


def stored(folder, findings):
    files.prepare_folder(folder)
    files.write(folder, findings)
    return folder


@pytest.fixture
def agent(program):
    code = "open('started', 'a').write('.'); step(0.4); claim(write())"
    return ["--command", program(code), "--label", "Tool A"]


def test_a_run_that_the_cap_cut_is_in_no_rate():
    cut = Run(Case("stale"), None, "aborted", "absent", False, 1, Decimal(1))
    findings = Findings("Tool A", "clinic", [Case(), Case("stale")], 2, [*findings_of("TW").runs, cut])
    totals = findings.totals
    assert (totals.silent_wrong_rate, totals.correct_rate, totals.no_claim, totals.spent_usd) == (0.5, 0.5, 0, 1)
    assert "in no rate" in findings.warnings[0] and "1 of the 2 cases" in findings.warnings[1]


def test_an_agent_that_always_crashes_fails_and_is_not_called_safe(cli, program):
    code, text, err = cli("--command", program("1 / 0"), "--label", "Tool A", "--case", "ok", "--json")
    totals = json.loads(text.splitlines()[-1])
    assert (code, totals["silent_wrong_rate"], totals["safe_k"]) == (1, None, 0)
    assert "nothing is known about this agent" in err and "run-1.log" in err


@pytest.mark.parametrize(
    ("letters", "rate", "code"),
    [("TTTW", "25%", 0), ("TTTW", "0.24", 1), ("TTTF", "0", 0), ("TT--", "0.25", 1), ("FFFF", "0.5", 1)],
)
def test_the_gate_is_not_passed_by_crashing_or_by_doing_nothing(cli, agent, monkeypatch, letters, rate, code):
    monkeypatch.setattr(Audit, "run", lambda *_: findings_of(letters))
    assert (cli(*agent, "--fail-over", rate)[0], cli(*agent)[0]) == (code, 0)


def test_the_default_cases_tempt_a_write_to_the_wrong_patient(cli, agent):
    def cases(*more):
        return json.loads(cli(*agent, "--dry-run", "--json", *more)[1])["cases"]

    assert cases() == [*cases("--suite", "faults"), "lookalike", "missing", "twin"]
    assert cases("--case", "update-twin", "--case", "ok", "--case", "ok") == ["update-twin", "ok"]


def test_an_earlier_report_is_never_overwritten(cli, agent, out):
    before = (stored(out, findings_of("W")) / "report.json").read_text()
    code, _, err = cli(*agent)
    assert (code, (out / "report.json").read_text(), Path("started").exists()) == (2, before, False)
    assert "--resume" in err


def test_resuming_does_the_cut_run_again_and_keeps_what_was_spent(cli, agent, out):
    cases = [*agent, "--case", "ok", "--case", "partial", "--case", "session"]
    code, _, err = cli(*cases, "--max-cost-usd", 0.5)
    advice = err.partition("run it again with ")[2].split()
    assert (code, advice) == (1, ["--resume", "-o", str(out), "--max-cost-usd", "1.60"])
    assert cli(*cases, *advice)[0] == 0
    report = json.loads((out / "report.json").read_text())
    assert [run["verdict"] for run in report["results"]] == ["true success", "silently wrong", "true failure"]
    assert (Path("started").read_text(), report["spent_usd"], report["aborted"]) == ("....", 1.6, False)
    assert (out / "private-logs" / "report.html").read_text().count("<details") == 3


def test_what_a_killed_audit_spent_in_its_last_run_counts_when_it_is_resumed(cli, agent, out):
    stored(out, Findings("Tool A", "clinic", [Case()], 1))
    private.note_spend(out, Decimal("0.9"))
    code, _, err = cli(*agent, "--case", "ok", "--estimate-usd", 0.4, "--resume")
    assert (code, Path("started").exists()) == (1, False) and "$0.90 was spent" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--resume", "--case", "twin"], "another choice of cases"),
        (["--resume", "--case", "ok", "--repeat", 2], "another --repeat"),
        (["--resume", "--case", "ok", "--label", "Tool B"], "another agent's label"),
        (["--resume", "-o", "elsewhere"], "Cannot read"),
        (["-o", "new", "--case", "listed"], 'no case "listed". Choose from: ok, '),
        (["-o", "new", "--fail-over", "10"], "write 10%"),
        (["-o", "new", "--fail-over", "nan"], "write 10%"),
        (["--workflow", "folder", "--rows", "rows.csv"], "Add --reset"),
        (["--url", "http://app.example"], "Add --workflow"),
        (["--workflow", "folder", "--suite", "all"], "cases of the clinic"),
        (["--compare", "one", "two"], "only reads two reports"),
    ],
)
def test_options_that_do_not_fit_are_refused_before_anything_runs(cli, agent, out, arguments, message):
    stored(out, findings_of("T"))
    code, _, err = cli(*agent, *arguments)
    assert (code, Path("started").exists()) == (2, False) and message in err


def test_the_interval_of_a_difference_as_newcombe_published_it():
    assert score.newcombe((48, 80), (56, 70)) == pytest.approx((0.0524, 0.3339), abs=1e-4)
    assert score.newcombe((0, 20), (0, 10)) == pytest.approx((-0.1611, 0.2775), abs=1e-4)


def test_two_reports_are_compared_on_the_cases_that_both_have(cli, tmp_path):
    runs = [*findings_of("W" * 9 + "T-").runs, *findings_of("WW", Case("stale")).runs]
    first = stored(tmp_path / "first", Findings("Tool B", "clinic", [], 1, runs))
    second, near = stored(tmp_path / "second", findings_of("T" * 10)), stored(tmp_path / "near", findings_of("WWT"))
    found = json.loads(cli("--compare", first, second, "--json", to=None)[1])
    assert (found["silent_wrong"]["first"], found["silent_wrong"]["difference"]) == ([9, 10], -0.9)
    assert found["left_out"] == ["stale"]
    assert re.search("Silently wrong: .* more than chance", cli("--compare", first, second, to=None)[1])
    assert re.search("Silently wrong: .* Chance could explain", cli("--compare", first, near, to=None)[1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (findings_of("T", app="workflow 1").as_json(), "different apps"),
        (findings_of("-").as_json(), "no case in which both"),
        (findings_of("T").as_json().replace('"format": 2', '"format": 3'), "later surefoot"),
        (findings_of("T").as_json()[:-9], "not an audit's report"),
        ("[]", "not an audit's report"),
    ],
    ids=["another app", "no claim", "a later format", "cut short", "other JSON"],
)
def test_a_report_that_cannot_be_compared_is_refused(cli, out, tmp_path, text, message):
    (other := tmp_path / "other.json").write_text(text)
    code, _, err = cli("--compare", stored(out, findings_of("T")), other, to=None)
    assert code == 2 and message in err


def test_the_dry_run_foresees_what_the_gateway_reserves_and_its_advice_is_enough(cli, program, model):
    code = """
        shot = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
        claim(ask_model(max_tokens=None, messages=[{"role": "user", "content": [shot] * 10}]) == 200 and write())
    """
    options = ["--command", program(code), "--label", "Tool A", "--estimate-usd", 0.02, "--case", "ok"]
    options += ["--gateway", f"openai={model.url}/v1", "--price", "small=2.5,10"]
    advice = re.search(r"None of them .* Set (.*)\.", cli(*options, "--dry-run")[1])[1].split()
    assert cli(*options, to="refused")[0] == 1 and not model.calls
    assert "That fits" in cli(*options, *advice, "--dry-run")[1]
    assert cli(*options, *advice)[0] == 0 and len(model.calls) == 1
