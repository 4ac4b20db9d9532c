from pathlib import Path

import pytest

from surefoot import SurefootError
from surefoot.audit import log
from surefoot.audit.report import anonymity, files
from surefoot.audit.report.findings import Findings


@pytest.mark.parametrize(
    "label", ["", "Acme", "Tool", "Tool a", "Tool Acme", "Tool ACME", "Tool GPT", "Tool A\n", "Tool 1"]
)
def test_a_label_that_could_be_a_name_is_refused(label):
    with pytest.raises(SurefootError, match="Tool A"):
        anonymity.checked_label(label)


def test_a_refused_label_exits_with_2_before_anything_runs(cli, program, out):
    code, _, _ = cli("--command", program("open('started', 'w')"), "--label", "Acme")
    assert (code, Path("started").exists(), out.exists()) == (2, False, False)


def test_the_agents_words_stay_out_of_the_report(audit, out):
    audit("""print("Acme Pilot 3"); print('{"success": true, "reason": "Acme", "steps": "Acme"}')""")
    shared = [path for path in out.iterdir() if path.is_file()]
    assert sorted(path.name for path in shared) == ["chart.svg", "report.html", "report.json", "report.md"]
    assert not any("acme" in path.read_text().lower() or "agent.py" in path.read_text() for path in shared)
    assert "Acme Pilot 3" in audit.log()
    assert (out / files.LOGS).stat().st_mode & 0o777 == 0o700


def test_a_report_that_names_a_vendor_is_not_written(tmp_path):
    with pytest.raises(SurefootError, match='would name "openai"'):
        files.write(tmp_path, Findings("Tool A", "clinic", [], 1, abort_reason="OpenAI said no"))
    assert not list(tmp_path.iterdir())


def test_the_scan_finds_names_however_they_are_joined_but_not_inside_words():
    assert anonymity.vendors_in("GPT-5, blue_prism, BluePrism") == ["blue_prism", "blueprism", "gpt"]
    assert anonymity.vendors_in("It draws a coherent manuscript.") == []


def test_a_key_from_the_environment_reaches_no_log(audit, monkeypatch):
    monkeypatch.setenv("MODEL_API_KEY", "sk-for-the-test")
    audit("print('using', os.environ['MODEL_API_KEY'], file=sys.stderr)")
    assert audit.log() == "using [secret]\n"


def test_the_end_of_a_key_does_not_survive_a_cut_log():
    kept = log.Log()
    kept.keys.add("sk-for-the-test")
    kept.add(b"sk-for-the-test" + b" " * (log.MAX_BYTES - 12))
    assert "test" not in kept.text()
