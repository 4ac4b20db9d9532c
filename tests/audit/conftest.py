import json
import shlex
import shutil
import sys
import textwrap
import threading
from pathlib import Path

import pytest
from audit.model_api import ModelApi

from surefoot.audit.agents import kinds
from surefoot.audit.caps import CostGuard
from surefoot.audit.cases import Case
from surefoot.audit.runner import Audit
from surefoot.cli import main


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def program(tmp_path, monkeypatch):
    """The command of an agent without a browser, from Python code that may use all of `agent_kit`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))

    def write(code):
        Path("agent.py").write_text(f"from agent_kit import *\n{textwrap.dedent(code)}", "utf-8")
        return shlex.join([sys.executable, "-S", "agent.py"])

    return write


@pytest.fixture
def audit(program, out):
    """Audits an agent, or the code of one. Every audit must leave a report that agrees with what it returns."""

    def run_audit(agent, *cases, estimate=0, cost=1, steps=30, runs=50, seconds=60, repeat=1, upstreams=None):
        shutil.rmtree(out, ignore_errors=True)
        agent = kinds.command(program(agent), "Tool A", estimate) if isinstance(agent, str) else agent
        plan = Audit(agent, cases or [Case()], repeat, CostGuard(cost, steps, runs), seconds, upstreams)
        findings = plan.run(out, threading.Event(), lambda _run, remark: run_audit.remarks.append(remark))
        assert json.loads((out / "report.json").read_text())["spent_usd"] == float(plan.guard.spent)
        assert (findings.abort_notice in (out / "report.md").read_text()) == bool(findings.abort_reason)
        return findings

    run_audit.remarks = []
    run_audit.log = lambda number=1: (out / "private-logs" / f"run-{number}.log").read_text("utf-8")
    return run_audit


@pytest.fixture
def cli(out, capsys, monkeypatch):
    """Runs `surefoot audit` in this process. Returns the exit code, stdout and stderr."""

    def run(*arguments, to=out):
        monkeypatch.setattr(
            sys, "argv", ["surefoot", "audit", *(["--out", str(to)] if to else []), *map(str, arguments)]
        )
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def model():
    api = ModelApi()
    yield api
    api.close()
