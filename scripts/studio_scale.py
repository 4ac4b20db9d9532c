"""Times the studio's pages and `surefoot status` on a ledger of many rows.

    python scripts/studio_scale.py [--rows 100000]

The rows are copies of two that really ran on the practice clinic. One in a hundred needs a person.
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import surefoot
from surefoot.clinic import PASSWORD, Clinic
from surefoot.clinic.person import person, record_clinic_task
from surefoot.ledger.entry import stored
from surefoot.ledger.ledger import Ledger
from surefoot.ledger.store import ROWS
from surefoot.studio.server import serve

TRIES = 5
PAGES = {
    "Home": ("/", "a person"),
    "Rows": ("/w/calls/rows", "Download all rows"),
    "Rows, a late page": ("/w/calls/rows?start={late}", "Previous"),
    "Rows, by outcome": ("/w/calls/rows?outcome=halted", "halted"),
    "Rows, by a text that one has": ("/w/calls/rows?find=Patient+{late}.", "1 row"),
    "Rows, by a text that all have": ("/w/calls/rows?find=call", "{rows:,} rows"),
    "Needs a person": ("/w/calls/needs", "The app has no such record"),
}


def fill(folder: Path, count: int) -> None:
    with Clinic(folder) as clinic:
        workflow = record_clinic_task(clinic, folder / "calls")
        rows = [{"patient": patient, "note": "Called"} for patient in (clinic.patients[1], "Nobody Here")]
        surefoot.run(workflow, rows, secrets={"password": PASSWORD})
    with contextlib.closing(Ledger(workflow)) as ledger:
        verified, halted = ledger.entries()
        assert (verified.state, halted.state) == ("verified", "halted")
        ledger.store.change(ROWS.delete())
        copies = []
        for number in range(1, count + 1):
            inputs, entry = {"patient": f"Patient {number}.", "note": "Called"}, verified if number % 100 else halted
            copy = replace(entry, number=number, inputs=inputs, ended=entry.ended - count + number)
            key = {"workflow": ledger.workflow, "batch": ledger.batch, "fingerprint": workflow.fingerprint(inputs)}
            copies.append(stored(copy) | key)
        ledger.store.change(ROWS.insert(), copies)


def report(name: str, work: Callable[[], object]) -> None:
    seconds = []
    for _ in range(TRIES):
        began = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - began)
    print(f"{name:32} median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s", flush=True)


def status(folder: Path) -> None:
    ran = subprocess.run([sys.executable, "-m", "surefoot", "status", folder], capture_output=True, check=False)
    assert b"verified" in ran.stdout, ran.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as name:
        fill(folder := Path(name), count)
        with serve(folder, 0) as url, person() as someone:
            page = someone.context.new_page()
            page.goto(url)
            for title, texts in PAGES.items():
                address, expected = (text.format(late=count - 49, rows=count) for text in texts)
                report(title, lambda address=address: page.goto(url.partition("/?")[0] + address))
                assert expected in page.inner_text("main"), title
        report("surefoot status", lambda: status(folder / "calls"))


if __name__ == "__main__":
    main()
