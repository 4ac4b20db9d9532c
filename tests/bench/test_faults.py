from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from typer.testing import CliRunner

from surefoot.audit.cases import Case
from surefoot.bench import faults
from surefoot.cli import app
from surefoot.clinic import FAULTS


@pytest.mark.long
def test_surefoot_is_not_silently_wrong_where_the_script_is(tmp_path, monkeypatch):
    """Two of the nine faults, in a browser. The benchmark has them all, and on pixels too."""
    monkeypatch.setattr(faults, "ARMS", {arm: title for arm, title in faults.ARMS.items() if "pixels" not in arm})
    monkeypatch.setattr("surefoot.clinic.app.api.HANG_SECONDS", 0)
    with ThreadPoolExecutor() as pool:  # a thread on which no Playwright runs yet
        cells = pool.submit(list, faults.measure(tmp_path, [Case("duplicate"), Case("timeout")])).result()
    said = {(cell.arm, cell.fault): cell.said for cell in cells}
    assert [said[arm, "duplicate"] for arm in faults.ARMS] == ["refuted"] * 2 + ["success"]
    assert [said[arm, "timeout"] for arm in faults.ARMS] == ["verified"] * 2 + ["failure"]
    assert [(cell.arm, cell.fault) for cell in cells if cell.silently_wrong] == [("script", "duplicate")]


@pytest.mark.parametrize(
    ("wrong_arm", "code"), [("with_database", 1), ("pixels", 1), ("without_database", 1), ("script", 0)]
)
def test_the_command_marks_a_silently_wrong_run_and_fails_only_if_it_was_surefoots(monkeypatch, wrong_arm, code):
    cells = [
        faults.Cell(arm, fault, "success", "absent", (arm, fault) == (wrong_arm, "stale"))
        for arm, fault in product(faults.ARMS, FAULTS)
    ]
    monkeypatch.setattr(faults, "measure", lambda *_: cells)
    done = CliRunner().invoke(app, ["bench", "faults"])
    assert (done.exit_code, done.stdout.count("success: absent *"), done.stdout.count("1 of 9")) == (code, 1, 1)
