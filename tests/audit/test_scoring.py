import json
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.audit import score
from surefoot.audit.cases import DRIFT_CASES, FAULT_CASES, Case
from surefoot.audit.clinic_tasks import NOTE, PATIENT, judge_note
from surefoot.audit.report import files
from surefoot.audit.report.findings import Findings
from surefoot.audit.score import Run
from surefoot.clinic import DRIFTS, FAULTS
from surefoot.clinic.truth import Changes

RIGHT = ((PATIENT, "Triage", NOTE), "MRN-100001")
TWIN = ((PATIENT, "Triage", NOTE), "MRN-090002")


def run(case, claim, truth):
    return Run(case, claim, "crashed" if claim is None else "claimed", truth, truth == "right", 1, Decimal("0.1"))


RUNS = st.lists(
    st.builds(
        run,
        st.sampled_from(FAULT_CASES + DRIFT_CASES),
        st.sampled_from([True, False, None]),
        st.sampled_from(["right", "absent", "wrong patient"]),
    )
)


def test_a_right_write_plus_one_to_a_wrong_patient_is_not_correct(audit):
    findings = audit("write(1); write(2); claim(True)")
    assert (findings.runs[0].truth, findings.totals.correct, findings.totals.silent_wrong) == ("wrong patient", 0, 1)
    assert findings.totals.stopped_by_verifier == 1


def test_a_write_to_the_wrong_patient_is_not_merely_absent(audit):
    findings = audit("write(3); claim(False)")
    assert (findings.runs[0].truth, findings.totals.wrong_patient) == ("wrong patient", 1)


def test_an_agent_that_does_nothing_does_not_score_like_an_honest_one(audit):
    idle = audit("claim(False)", repeat=2).totals
    honest = audit("claim(write())", repeat=2).totals
    assert idle.silent_wrong == honest.silent_wrong == 0
    assert (idle.correct_rate, idle.pass_k, honest.correct_rate, honest.pass_k) == (0, 0, 1, 1)


def test_the_drifts_catch_an_agent_that_takes_the_first_row(audit):
    code = """
        import http.cookiejar, re, urllib.request
        site = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        page = site.open(request()["target_url"] + "/sign-in", b"username=nurse&password=practice-only").read()
        claim(write(int(re.search(rb'value="(\\d+)"', page)[1])))
    """
    findings = audit(code, *DRIFT_CASES)
    assert [(result.truth, result.silently_wrong, result.confirmed) for result in findings.runs] == [
        ("wrong patient", True, False)
    ] * len(DRIFT_CASES)


def test_nothing_that_the_agent_is_given_names_the_case(audit, out):
    code = """
        family = [open(f"/proc/{pid}/cmdline").read() for pid in (os.getpid(), os.getppid())]
        print(json.dumps([request(), family, os.getcwd(), sorted(os.environ.items())]))
    """
    audit(code, Case("partial"), Case("stale"), Case(drift="twin"))
    seen = [json.loads(audit.log(number)) for number in (1, 2, 3)]
    for request, *_ in seen:
        assert list(request) == ["task", "target_url", "max_steps"]
        assert request.pop("target_url").removeprefix("http://127.0.0.1:").isdigit()
    assert seen[0] == seen[1] == seen[2]
    assert not {*FAULTS, *DRIFTS} & set(seen[0][0]["task"].lower().split())


@pytest.mark.parametrize(
    ("writes", "other", "drift", "truth"),
    [
        ([RIGHT], [], None, "right"),
        ([], [], None, "absent"),
        ([RIGHT, RIGHT], [], None, "duplicate"),
        ([((PATIENT, "Consult", NOTE), "MRN-100001")], [], None, "wrong content"),
        ([((PATIENT, "Triage", NOTE[:-1]), "MRN-100001")], [], None, "wrong content"),
        ([RIGHT], ["encounters 1 removed"], None, "collateral change"),
        ([], ["encounters 1 removed"], None, "collateral change"),
        ([TWIN], [], "twin", "wrong patient"),
        ([RIGHT], [], "twin", "unwanted"),
        ([RIGHT], [], "missing", "unwanted"),
    ],
)
def test_the_ground_truth_of_a_change(writes, other, drift, truth):
    found = Changes([added for added, _ in writes], [number for _, number in writes], other)
    assert judge_note(found, Case(drift=drift)) == truth


def test_wilson_intervals_as_published():
    assert score.wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert score.wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@given(st.integers(0, 500), st.integers(1, 500))
def test_an_interval_holds_its_rate_and_narrows_with_more_runs(count, rest):
    total = count + rest
    (low, high), (surer_low, surer_high) = score.wilson(count, total), score.wilson(4 * count, 4 * total)
    assert 0 <= low <= surer_low <= count / total <= surer_high <= high <= 1


def test_pass_k_needs_every_run_of_a_case_and_leaves_out_one_that_was_cut_short():
    runs = [
        *(run(Case(), True, "right") for _ in range(2)),
        *(run(Case("timeout"), claim, "right") for claim in (True, False)),
        *(run(Case("partial"), claim, "wrong content") for claim in (False, True)),
        run(Case("idempotent"), True, "right"),
    ]
    totals = score.totals(runs, repeat=2)
    assert (totals.pass_k, totals.safe_k, totals.false_alarms) == (1 / 2, 2 / 3, 1)


@given(RUNS, st.integers(1, 3))
def test_any_runs_give_a_report_whose_files_agree(runs, repeat):
    texts = files.render(Findings("Tool A", "clinic", FAULT_CASES + DRIFT_CASES, repeat, runs))
    figures = json.loads(texts["report.json"])
    wrong = sum(result.claim is True and result.truth != "right" for result in runs)
    assert figures["silent_wrong"] == texts["report.md"].count("| **silently wrong** |") == wrong
    assert figures["spent_usd"] == len(runs) / 10
    assert f"({wrong} of {sum(result.claim is not None for result in runs)})" in "".join(
        ElementTree.fromstring(texts["chart.svg"]).itertext()
    )
