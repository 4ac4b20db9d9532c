import csv
import json
import os
import signal
import socket

import pytest
from commands import finish, start, surefoot

from surefoot.clinic import PASSWORD
from surefoot.clinic.person import clinic_task
from surefoot.clinic.truth import Changes, changes, snapshot

JANE = ("--input", "patient=Jane Sample", "--input", "note=Seen")


@pytest.fixture(scope="module")
def folder(person, clinic, tmp_path_factory):
    inputs = {"patient": "Jane Sample", "note": "Shown once"}
    return person.demonstrate(clinic.url, tmp_path_factory.mktemp("triage"), inputs, clinic_task(**inputs)).folder


@pytest.fixture
def changed(clinic, folder):
    before = snapshot(clinic.database)
    return lambda: changes(before, snapshot(clinic.database))


@pytest.fixture
def sheet(tmp_path):
    def write(*rows):
        with (tmp_path / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("patient", "note"), *rows])
        return tmp_path / "rows.csv"

    return write


def test_a_batch_signs_in_once_and_goes_on_after_a_halt(clinic, folder, sheet, changed):
    awkward = '"It\'s" {note} $note ${patient} <b>&amp;</b> [red]\\n\nline two'
    rows = [("Janet Sample", awkward), ("Jane Samples", "x"), ("Jane Sample", ""), ("jane  sample JR", "y")]
    sign_ins = clinic.sign_ins
    done = surefoot("run", folder, "--rows", sheet(*rows), "--json", "--timeout", 4)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert changed().added == [("Janet Sample", "Triage", awkward), ("Jane Sample Jr", "Triage", "y")]
    assert (done.returncode, clinic.sign_ins - sign_ins, changed().other) == (1, 1, [])
    assert [list(line) for line in lines] == [
        ["row", "inputs", "outcome", "reason", "heals", "seconds", "cause", "proof", "outputs"]
    ] * 4
    assert [line["outcome"] for line in lines] == ["unverified", "halted", "halted", "unverified"]
    assert (lines[0]["row"], lines[0]["inputs"]) == (1, {"patient": "Janet Sample", "note": awkward})
    assert 'row 2  halted, nothing written\n  step 1: click "Open" in the row where Patient is "Jane' in done.stderr
    (picture,) = folder.glob("runs/*/row-2.png")
    assert picture.read_bytes().startswith(b"\x89PNG") and f"Screenshot: {picture}" in done.stderr


def test_a_dry_run_writes_nothing(folder, changed):
    done = surefoot("run", folder, *JANE, "--dry-run")
    assert (done.returncode, changed()) == (0, Changes())
    assert "ready for step 6, the commit" in done.stdout


def test_ctrl_c_stops_between_rows(folder, sheet, changed):
    process = start("run", folder, "--rows", sheet(*(("Jane Sample", n) for n in range(200))), "--json")
    first = process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    lines = [json.loads(line) for line in (first, *process.stdout)]
    done = finish(process)
    assert {line["outcome"] for line in lines} == {"unverified"}
    assert [note for *_, note in changed().added] == [line["inputs"]["note"] for line in lines]
    assert done.returncode == 1 and f"not run (from row {len(lines) + 1} on)" in done.stderr


def test_an_attached_browser_keeps_its_sign_in_and_its_other_tabs(person, clinic, folder, site, changed):
    site["/"] = (
        "<script>setInterval(() => fetch('/mine', {method: 'POST'}).catch(() => document.title = 'held'), 50)</script>"
    )
    with person.context.new_page() as other:
        other.goto(site.url)
        sign_ins, tabs = clinic.sign_ins, len(person.context.pages)
        assert surefoot("run", folder, *JANE, "--attach", person.cdp_url).returncode == 0
        assert (other.title(), len(person.context.pages)) == ("", tabs)
    assert site.writes and changed().added == [("Jane Sample", "Triage", "Seen")]
    assert clinic.sign_ins == sign_ins


def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{unused.getsockname()[1]}"


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        (JANE[:2], {}, 'The input "note" is missing'),
        ((*JANE, "--input", "nope=1"), {}, 'The workflow has no input "nope"'),
        (("--input", "patient"), {}, "Write it as --input NAME=VALUE"),
        (("--rows", "no-such.csv"), {}, "Cannot read no-such.csv"),
        (("--rows", __file__), {}, 'has no column "patient", "note"'),
        ((*JANE, "--timeout", "0"), {}, "The timeout must be more than 0"),
        (JANE, {"SUREFOOT_SECRET_PASSWORD": None}, "Set it in the environment as SUREFOOT_SECRET_PASSWORD"),
        ((*JANE, "--timeout", "3"), {"SUREFOOT_SECRET_PASSWORD": PASSWORD + "!"}, "Cannot sign in"),
        ((*JANE, "--url", closed_port), {}, "Check that the app is up"),
        ((*JANE, "--attach", closed_port), {}, "Cannot attach to a browser"),
        (JANE, {"SUREFOOT_BROWSER": "no-such-browser"}, "no-such-browser, which is not a program"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(folder, changed, arguments, env, message):
    given = (argument() if callable(argument) else argument for argument in arguments)
    done = surefoot("run", folder, "--batch", "never run", *given, **env)
    assert (done.returncode, done.stdout, changed()) == (2, "", Changes())
    (line,) = done.stderr.splitlines()
    assert message in line and PASSWORD not in line


def test_a_broken_workflow_gets_its_line(tmp_path):
    (tmp_path / "workflow.yaml").write_text("format: 1\nurl: http://app.example/\nstep: []\n")
    done = surefoot("run", tmp_path)
    assert done.returncode == 2 and 'line 3: unknown key "step". Did you mean steps?' in done.stderr
