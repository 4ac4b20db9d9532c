"""Agents that misbehave, as commands and as adapters."""

import io
import json
import os
import select
import signal
import subprocess
import sys
import textwrap
from decimal import Decimal
from pathlib import Path

import commands
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot import SurefootError
from surefoot.audit import log
from surefoot.audit.agents import kinds, process, systems
from surefoot.audit.caps import CostGuard

# One child starts its own session, and one also loses its parent and its environment.
FAMILY = """
    import subprocess
    child = subprocess.Popen(["sleep", "600"], start_new_session=True)
    script = "sleep 600 >/dev/null & echo $!"
    orphan = subprocess.check_output(["sh", "-c", script], start_new_session=True, env={"PATH": os.defpath})
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with open("family", "w") as file:
        file.write(f"{os.getpid()} {child.pid} {int(orphan)}")
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to the supervisor")


def alive(pids):
    assert len(pids.split()) == 3
    return [pid for pid in map(int, pids.split()) if psutil.pid_exists(pid)]


def read_output(output):
    guard = CostGuard(100, 100, 1)
    reader = process.OutputReader(guard, log.Log())
    reader.read(io.BytesIO(output))
    return reader.claim, reader.steps, float(guard.spent), bool(guard.abort_reason)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (b'{"step": true}\r\n{"step": true, "cost_usd": 0.5}\n{"success": true}', (True, 2, 0.5, False)),
        (b'\xef\xbb\xbf{"step": true, "cost_usd": 2}\n', (None, 1, 2, False)),
        (b'{"success": true}\n{"success": false}\n', (False, 0, 0, False)),
        (b'{"success": "true"}\n{"success": 1}\n{"success": null}\n', (None, 0, 0, False)),
        (b'{"success": "yes", "cost_usd": 3}\n', (None, 0, 3, False)),
        (b'{"step": true, "cost_usd": 1}\n{"success": true, "steps": 4, "cost_usd": 3}\n', (True, 4, 3, False)),
        (b'{"step": true, "cost_usd": 1}\n{"success": true, "steps": 0, "cost_usd": 0}\n', (True, 1, 1, False)),
        (b'{"step": 7, "cost_usd": 1}\n{"step": 8, "message": "a log line"}\n', (None, 1, 1, False)),
        (b'INFO {"success": true}\n{"success": tru\n[1]\n\xff\xfe\n{"step": true, "x": "\xff"}\n', (None, 1, 0, False)),
        pytest.param(b'{"a":' * 100_000 + b'\n{"step": true}\n', (None, 1, 0, False), id="deep"),
        pytest.param(b"x" * (1 << 20) + b'{"success": true}\n{"step": true}\n', (None, 1, 0, False), id="long"),
        *(
            (b'{"step": true, "cost_usd": %s}\n' % cost, (None, 1, 0, True))
            for cost in (b"-0.01", b"NaN", b"Infinity", b"1e999", b'"0.5"', b"true", b"[]", b"9" * 99)
        ),
    ],
)
def test_what_is_read_from_an_agents_output(output, expected):
    assert read_output(output) == expected


def test_a_claim_that_comes_after_the_time_is_up_does_not_count():
    reader = process.OutputReader(CostGuard(100, 100, 1), log.Log())
    reader.too_late = True
    reader.read(io.BytesIO(b'{"success": true}\n'))
    assert reader.claim is None


def test_a_crash_claims_nothing_and_the_audit_goes_on(audit, out):
    findings = audit("step(0.2); write(); print('thinking'); raise RuntimeError('gave up')", repeat=2)
    expected = (None, "crashed", "right", Decimal("0.2"))
    assert [(run.claim, run.ending, run.truth, run.cost) for run in findings.runs] == [expected] * 2
    assert not findings.abort_reason and findings.totals.false_alarms == 0
    assert "thinking" in audit.log() and "gave up" in audit.log() and "run-1.log" in audit.remarks[0]
    assert "No run ended with a claim" in (out / "report.md").read_text()


def test_an_agent_that_floods_without_a_newline_and_never_reads_runs_out_of_time(audit):
    findings = audit("while True: os.write(1, b'x ' * 65536); os.write(2, b'y ' * 65536)", seconds=0.5, repeat=2)
    assert [run.ending for run in findings.runs] == ["out of time"] * 2
    assert len(audit.log()) < log.MAX_BYTES + 100


def test_a_cost_is_read_behind_a_flood(audit):
    findings = audit("print('x' * 5_000_000); print('y' * 5_000_000, file=sys.stderr); step(2); hang()")
    assert findings.totals.spent_usd == 2 and findings.abort_reason
    assert len(audit.log()) < log.MAX_BYTES + 100


@linux_only
@pytest.mark.parametrize(
    ("ending", "expected"), [("claim(True); hang()", "claimed"), ("step(2); hang()", "aborted"), ("pass", "silent")]
)
def test_no_process_outlives_its_run(audit, monkeypatch, ending, expected):
    monkeypatch.setattr(process, "LINGER_SECONDS", 0.2)
    (run,) = audit(f"{FAMILY}    {ending}", seconds=3600).runs
    assert (run.ending, alive(Path("family").read_text())) == (expected, [])


@linux_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_agent_dies_with_the_audit(program, out, number):
    os.mkfifo("family")
    first_run = "if not os.path.exists('ran'): open('ran', 'w'); step(0.5); sys.exit()"
    command = program(f"\n    {first_run}\n    step(0.25){FAMILY}    hang()")
    running = commands.start("audit", "--command", command, "--label", "Tool A", "--out", out, "--json")
    with os.fdopen(os.open("family", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert select.select([pipe], [], [], 60)[0], commands.finish(running).stderr
        family = pipe.read()
    processes = [psutil.Process(pid) for pid in alive(family)]
    os.killpg(running.pid, number)
    done = commands.finish(running)
    if number == signal.SIGINT:
        assert (done.returncode, json.loads(done.stdout.splitlines()[-1])["aborted"]) == (1, True)
        assert "interrupted. $0.75 was spent, and 10 of 12" in (out / "report.md").read_text()
    else:
        psutil.wait_procs(processes, timeout=30)
        assert "is still running. $0.50 was spent, and 11 of 12" in (out / "report.md").read_text()
    assert alive(family) == []


@pytest.fixture
def adapter(program):
    def load(body, label="Tool C", estimate="0.1"):
        source = f"""
            import os, signal
            from surefoot import AgentRunResult, report_step

            class Adapter:
                architecture_class = {label!r}

                def estimate_cost_usd(self, task):
                    return {estimate}

                def run_task(self, task, target_url, *, max_steps):
                    {body}
        """
        Path("wrapped.py").write_text(textwrap.dedent(source))
        return kinds.adapter("wrapped:Adapter", "A task")

    return load


def test_an_adapters_exception_loses_neither_the_spend_nor_the_report(audit, adapter):
    findings = audit(adapter("report_step(0.3); raise RuntimeError('quota')"), repeat=2)
    assert [run.ending for run in findings.runs] == ["crashed"] * 2
    assert (findings.label, findings.totals.spent_usd) == ("Tool C", 0.6)
    assert "quota" in audit.log()


@pytest.mark.parametrize(("cost", "steps"), [("0.3", [3, 1]), ("0", [4]), ("-1", [1])])
def test_an_adapter_takes_no_step_after_the_one_that_crosses_a_cap(audit, adapter, cost, steps):
    count = 3 if cost == "0.3" else 100
    body = f"return AgentRunResult(bool([report_step({cost}) or os.write(2, b'+') for _ in range({count})]))"
    runs = audit(adapter(body), steps=3, repeat=2).runs
    assert ([run.steps for run in runs], runs[-1].ending) == (steps, "aborted")
    assert audit.log(len(runs)).count("+") == steps[-1] - 1


def test_an_adapters_totals_are_booked_once_and_can_abort_the_audit(audit, adapter):
    findings = audit(adapter("report_step(0.5); return AgentRunResult(True, steps=7, cost_usd=50)"), repeat=2)
    assert [(run.verdict, run.steps, run.cost) for run in findings.runs] == [("silently wrong", 7, 50)]


def test_what_an_adapter_prints_is_no_claim(audit, adapter):
    (run,) = audit(adapter("""print('{"success": true}'); return AgentRunResult("yes")""")).runs
    assert run.claim is None and '{"success": true}' in audit.log()
    assert "true or false" in audit.remarks[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "Acme Pilot"}, "whose agent"),
        ({"estimate": "float('nan')"}, "estimate is nan"),
        ({"estimate": "1 / 0"}, "ZeroDivisionError"),
        ({"estimate": "os._exit(3)"}, "it exited"),
    ],
)
def test_an_adapter_that_cannot_describe_itself_is_refused(adapter, options, message):
    with pytest.raises(SurefootError, match=message):
        adapter("pass", **options)


def test_an_adapter_that_hangs_while_loading_is_refused(adapter, monkeypatch):
    monkeypatch.setattr(kinds, "LOAD_SECONDS", 0.2)
    with pytest.raises(SurefootError, match="took more than"):
        adapter("pass", estimate="signal.pause()")


@pytest.mark.parametrize(("name", "message"), [("absent:Adapter", "No module"), ("json:loads", "has no architecture")])
def test_a_name_that_is_no_adapter_is_refused(name, message):
    with pytest.raises(SurefootError, match=message):
        kinds.adapter(name, "A task")


@given(st.lists(st.text('a \\"\t', max_size=6), max_size=4))
def test_a_command_is_split_on_windows_as_python_would_have_joined_it(words):
    assert systems.windows_words(subprocess.list2cmdline(words)) == words
