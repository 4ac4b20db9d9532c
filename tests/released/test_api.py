import dataclasses
import inspect
import subprocess
import sys
import typing

import pytest

import surefoot


def test_the_public_names():
    assert surefoot.__all__ == [
        "AgentRunResult",
        "ExternalAgentAdapter",
        "Heal",
        "Outcome",
        "Result",
        "SurefootError",
        "Workflow",
        "load",
        "report_step",
        "run",
    ]
    assert all(getattr(surefoot, name) for name in surefoot.__all__)


def test_the_public_signatures():
    def parameters(function):
        return [(given.name, given.default) for given in inspect.signature(function).parameters.values()]

    required = inspect.Parameter.empty
    assert parameters(surefoot.load) == [("folder", required)]
    assert parameters(surefoot.run) == [
        ("workflow", required),
        ("rows", required),
        ("url", None),
        ("secrets", None),
        ("timeout", 10),
        ("dry_run", False),
        ("attach", None),
        ("headed", False),
        ("on_result", None),
        ("database", None),
        ("api", None),
        ("ledger", None),
        ("batch", None),
        ("workers", 1),
        ("rate", None),
        ("equal_rows", "once"),
    ]


def test_the_public_fields():
    def fields(kind):
        return [field.name for field in dataclasses.fields(kind)]

    assert fields(surefoot.Result) == [
        "row",
        "inputs",
        "outcome",
        "reason",
        "heals",
        "seconds",
        "screenshot",
        "differences",
        "cause",
        "proof",
        "outputs",
    ]
    assert fields(surefoot.Heal) == ["step", "was", "now"]
    assert set(typing.get_args(surefoot.Outcome)) == {
        "verified",
        "unverified",
        "skipped",
        "halted",
        "refuted",
        "unknown",
        "read",
    }


@pytest.mark.parametrize(("row", "message"), [({}, 'Row 2 has no "id"'), ({"id": 123}, '"id" is not text')])
def test_every_row_is_checked_before_the_first_runs(by_hand, site, row, message):
    workflow = by_hand("inputs: [id]\nsteps:\n  - commit: Save $id\n")
    assert (workflow.inputs, workflow.secrets, workflow.url) == (("id",), (), f"{site.url}/")
    with pytest.raises(surefoot.SurefootError, match=message):
        surefoot.run(workflow, [{"id": "1"}, row])
    assert site.calls == []


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, surefoot.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"httpx", "numpy", "sqlalchemy", "playwright", "pydantic", "rich", "ruamel", "starlette"} & set(loaded)
