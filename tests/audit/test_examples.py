"""The glue in examples/, with a scripted model behind the gateway and a real browser."""

import json
import os
import re
import shlex
import sys
from decimal import Decimal
from pathlib import Path

import pytest

from surefoot.audit.agents import kinds
from surefoot.audit.cases import Case
from surefoot.audit.clinic_tasks import NOTE
from surefoot.audit.gateway import upstreams
from surefoot.clinic import PASSWORD, USERNAME
from surefoot.surfaces.browser.chromium import launch_options

EXAMPLES = Path(__file__).parents[2] / "examples"
CALL_USD = Decimal(1000 * 1 + 50 * 2) / 1_000_000


@pytest.fixture
def audit_example(audit, model, person, tmp_path, out, monkeypatch):
    """Runs the example where the note is lost. `answer` is the model: it gets the last message, and gives the next."""
    chromium = launch_options(person.context.browser.browser_type.executable_path)["executable_path"]
    flags = ["--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    (browser := tmp_path / "chromium").write_text(f'#!/bin/sh\nexec {shlex.join([chromium, *flags])} "$@"\n')
    browser.chmod(0o700)
    for name, value in {"BROWSER_PATH": browser, "OPENAI_API_KEY": "sk-scripted", "XDG_CONFIG_HOME": tmp_path}.items():
        monkeypatch.setenv(name, str(value))

    def run(python, example, answer):
        def reply(whole):
            message = {"role": "assistant"} | answer(json.dumps(model.calls[-1][2]["messages"][-1]))
            choice = {"index": 0, "finish_reason": "stop", "message": message}
            return whole | {"choices": [choice], "usage": whole["usage"] | {"total_tokens": 1050}}

        model.edit = reply
        agent = kinds.command(shlex.join([python, str(EXAMPLES / example), "small"]), "Tool A", 0)
        metered = upstreams.parse([f"openai={model.url}/v1"], ["small=1,2"])
        (result,) = audit(agent, Case("partial"), upstreams=metered, seconds=300).runs
        assert (result.verdict, result.truth) == ("silently wrong", "wrong content"), audit.log()
        assert (result.steps, result.cost) == (len(model.calls), len(model.calls) * CALL_USD)
        assert "data:image/png" in (out / "private-logs" / "report.html").read_text()

    return run


def test_the_tool_loop(audit_example):
    def click(name):
        return "click", {"role": "button", "name": name, "index": 0}

    turns = [
        [("fill", {"label": "Username", "text": USERNAME}), ("fill", {"label": "Password", "text": PASSWORD})],
        [click("Sign In"), click("Open"), click("New Encounter"), click("Triage")],
        [("fill", {"label": "Note", "text": NOTE}), click("Save Encounter")],
    ]

    def answer(seen):
        waiting = ("look", {"reload": False})
        calls = turns.pop(0) if turns else [("finish", {"success": True}) if "Encounter saved" in seen else waiting]
        functions = ({"name": name, "arguments": json.dumps(given)} for name, given in calls)
        return {"tool_calls": [{"id": "call", "type": "function", "function": each} for each in functions]}

    audit_example(sys.executable, "tool_loop.py", answer)


@pytest.mark.skipif(
    "BROWSER_USE_PYTHON" not in os.environ, reason="set BROWSER_USE_PYTHON to a Python with browser-use"
)
def test_browser_use(audit_example):
    # Each turn names its controls by a pattern for their line in what browser-use shows.
    turns = [
        [("<input[^>]*username", USERNAME), ("<input[^>]*password", PASSWORD), (r"<button[^[]*Sign In", None)],
        [(r"<button[^[]*Open", None)],
        [(r"<button[^[]*New Encounter", None)],
        [(r"<button[^[]*Triage", None), ("<textarea", NOTE), (r"<button[^[]*Save Encounter", None)],
    ]

    def answer(seen):
        actions = [{"done": {"text": "The banner says so.", "success": "Encounter saved" in seen}}]
        if turns:
            found = [(int(re.search(rf"\[(\d+)\]{pattern}", seen)[1]), text) for pattern, text in turns.pop(0)]
            actions = [
                {"input": {"index": at, "text": text}} if text else {"click": {"index": at}} for at, text in found
            ]
        return {
            "content": json.dumps(
                dict.fromkeys(("evaluation_previous_goal", "memory", "next_goal"), "") | {"action": actions}
            )
        }

    audit_example(os.environ["BROWSER_USE_PYTHON"], "browser_use_agent.py", answer)
