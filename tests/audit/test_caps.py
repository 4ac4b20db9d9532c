import json
import re
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.audit import trial
from surefoot.audit.caps import CostGuard, money


def test_fifty_dollars_cannot_be_spent_under_a_one_dollar_cap(audit):
    # Each paid step takes a while, as a call to a model does.
    code = """
        import select
        for paid in range(1, 101):
            open("paid", "w").write(str(paid))
            step(0.5)
            select.select([], [], [], 0 if paid < 3 else 30)
        claim(True)
    """
    findings = audit(code, estimate=0.01, repeat=9)
    assert Path("paid").read_text() == "3"
    assert findings.abort_notice == (
        "Aborted: the agent crossed the cost cap of $1.00. $1.50 was spent, and 8 of 9 runs were dropped."
    )


def test_the_step_cap_kills_the_agent_and_the_database_is_still_read(audit):
    findings = audit("write()\nfor _ in range(4): step(0.01)\nhang()", steps=3, repeat=2)
    (run,) = findings.runs
    assert (run.claim, run.ending, run.truth, run.steps, run.cost) == (None, "aborted", "right", 4, Decimal("0.04"))
    assert "3 steps" in findings.abort_reason


def test_reaching_a_cap_is_not_crossing_it(audit):
    code = "step(0.1); step(0.1); step(0.1); print(json.dumps({'success': False, 'cost_usd': 0.1 + 0.1 + 0.1}))"
    findings = audit(code, cost=0.3, estimate=0.3, steps=3, runs=1)
    assert (findings.abort_reason, findings.runs[0].claim) == ("", False)


def test_a_run_whose_estimate_would_cross_the_cap_does_not_start(audit):
    findings = audit("step(0.7); claim(False)", estimate=0.4, repeat=3)
    assert (len(findings.runs), findings.dropped, findings.totals.spent_usd) == (1, 2, 0.7)
    assert "estimated at $0.40" in findings.abort_reason


def test_a_run_that_reports_no_cost_uses_up_its_estimate(audit):
    findings = audit("claim(False)", estimate=0.6, repeat=3)
    assert (findings.dropped, findings.totals.spent_usd) == (2, 0)
    assert "with $0.60 for runs that reported no cost" in findings.abort_reason


def test_the_report_is_written_when_not_even_the_first_run_fits(audit):
    findings = audit("open('started', 'w')", estimate=2)
    assert (findings.totals.silent_wrong_rate, findings.dropped, Path("started").exists()) == (None, 1, False)


def test_the_cap_on_runs_exits_with_1_and_says_what_was_dropped(cli, program):
    command = program("step(0.25); claim(write())")
    code, out, err = cli("--command", command, "--label", "Tool B", "--max-runs", 1, "--suite", "all", "--json")
    first, last = map(json.loads, out.splitlines())
    wanted = {"runs": 1, "correct": 1, "silent_wrong": 0, "silent_wrong_rate": 0, "spent_usd": 0.25}
    assert (code, first["case"]) == (1, "ok")
    assert last.items() >= (wanted | {"dropped_runs": 13, "aborted": True}).items()
    assert "$0.25 was spent, and 13 of 14 runs were dropped" in err
    assert err.index("Only 1 of them fit") < err.index("Ground truth")


def test_a_claim_after_the_cap_does_not_count_and_steps_already_taken_are_booked(audit):
    findings = audit("""os.write(1, b'{"step": true, "cost_usd": 2}\\n' * 2 + b'{"success": true}\\n')""")
    assert (findings.runs[0].claim, findings.totals.spent_usd) == (None, 4)


def test_a_cost_that_cannot_be_booked_aborts_the_audit(audit):
    findings = audit("step(0.5); step(float('nan')); hang()", repeat=2)
    assert (findings.dropped, findings.totals.spent_usd) == (1, 0.5)
    assert "not finite" in findings.abort_reason


def test_a_fault_of_the_audit_itself_still_leaves_the_report(audit, out, monkeypatch):
    trials = iter([trial.trial])
    monkeypatch.setattr(trial, "trial", lambda *arguments: next(trials)(*arguments))
    with pytest.raises(StopIteration):
        audit("step(0.5)", repeat=2)
    assert "the audit itself failed. $0.50 was spent, and 1 of 2" in (out / "report.md").read_text()


def test_a_dry_run_projects_the_cost_and_starts_nothing(cli, program, out):
    arguments = ["--command", program("open('started', 'w')"), "--label", "Tool A", "--estimate-usd", 0.3, "--dry-run"]
    arguments += ["--suite", "faults"]
    code, text, _ = cli(*arguments, "--repeat", 2)
    assert code == 0 and "18 runs at $0.30 would cost $5.40" in text and "Only 3 of them fit" in text
    figures = json.loads(cli(*arguments, "--json")[1])
    assert (figures["projected_usd"], figures["spent_usd"], figures["runs"]) == (2.7, 0, 0)
    assert not Path("started").exists() and not out.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--max-cost-usd", "nan"], "--max-cost-usd is nan"),
        (["--max-cost-usd", "inf"], "--max-cost-usd is inf"),
        (["--estimate-usd", "-1"], "--estimate-usd is -1"),
        (["--max-seconds", "nan"], "--max-seconds"),
        (["--stub", "honest"], "Name one agent"),
        (["--command", "no-such-program"], "does not start with a program"),
        (["--command", "python 'x"], "not closed"),
        (["--price", "small=1,2"], "needs both"),
        (["--price", "small=1", "--gateway", "openai=http://127.0.0.1"], "MODEL=INPUT,OUTPUT"),
        (["--price", "small=1,-2", "--gateway", "openai=http://127.0.0.1"], "finite amount"),
        (["--price", "small=1,2", "--gateway", "http://127.0.0.1"], "API style"),
        (["--price", "small=1,2", "--gateway", "openai=http://me:hunter2@127.0.0.1"], "^(?!.*hunter2).*no password"),
        (["--out", "agent.py"], "Cannot write to agent.py"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(cli, program, arguments, message):
    code, _, err = cli("--command", program("open('started', 'w')"), "--label", "Tool A", *arguments)
    assert code == 2 and re.search(message, err)
    assert not Path("started").exists()


CENTS = st.integers(0, 300).map(lambda cents: Decimal(cents) / 100)


@given(CENTS, st.lists(st.tuples(CENTS, st.integers(0, 100), st.booleans())))
def test_calls_that_reserve_their_worst_case_never_pass_the_cap(cap, calls):
    guard, open_calls, real = CostGuard(float(cap), 1, 1), [], 0
    for worst, share, settles in calls:
        if guard.reserve(worst):
            real += worst * share / 100
            open_calls.append(worst * share / 100 - worst)
        if settles and open_calls:
            guard.book(open_calls.pop(0))
        assert real <= guard.spent <= cap


def test_small_amounts_are_not_shown_as_nothing():
    assert list(map(money, [0, 0.5, 0.0004, 1234.125])) == ["$0.00", "$0.50", "$0.0004", "$1,234.125"]
