"""Long runs of `surefoot run` on the clinic, judged by its database.

kills:  the run is killed with SIGKILL again and again, mostly around a commit, and started anew each time.
long:   one run, in which the session ends every 100 rows and the browser is killed twice.
memory: one run that nothing disturbs, with the memory of its processes after each tenth of the rows.
"""

import argparse
import contextlib
import csv
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

import psutil
from starlette.requests import Request

from surefoot.clinic import PASSWORD, Clinic
from surefoot.clinic.app.site import build_app
from surefoot.clinic.app.state import ClinicState
from surefoot.clinic.app.store import Store
from surefoot.clinic.person import record_clinic_task
from surefoot.clinic.server import serve
from surefoot.clinic.truth import changes, snapshot

dice = random.Random(1)


class ShortCharts(Store):
    """A chart that grew with every row would take more of the browser's memory, whoever opened it."""

    def encounters(self, patient_id):
        return super().encounters(patient_id)[:10]


class Trial:
    """A clinic that calls `on_request` before it answers, and a sheet to run on it."""

    def __init__(self, stack, rows, checked, store):
        self.folder = folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with Clinic(folder, extra_patients=42) as clinic:
            record_clinic_task(clinic, folder / "task", checked=checked)
            patients, self.database = clinic.patients, clinic.database
        self.state, self.on_request = ClinicState(store(self.database)), lambda request: None
        app = build_app(self.state)

        async def watched(scope, receive, send):
            self.on_request(Request(scope))
            await app(scope, receive, send)

        self.url = stack.enter_context(serve(watched))
        self.rows = [(patients[number % len(patients)], f"Row {number}") for number in range(1, rows + 1)]
        with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("patient", "note"), *self.rows])
        self.before, self.claimed, self.outcomes = snapshot(self.database), set(), {}

    def start(self):
        command = ["run", self.folder / "task", "--rows", self.folder / "rows.csv", "--url", self.url, "--json"]
        return subprocess.Popen(
            [sys.executable, "-m", "surefoot", *command, "--timeout", "3"],
            env=os.environ | {"SUREFOOT_SECRET_PASSWORD": PASSWORD},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def results(self, process):
        for line in (json.loads(line) for line in process.stdout if line.endswith(b"\n")):
            if line["outcome"] in ("refuted", "unknown") and self.outcomes.get(line["row"]) != line["outcome"]:
                print(f"row {line['row']} {line['outcome']}: {line['reason']}")
            self.outcomes[line["row"]] = line["outcome"]
            if line["outcome"] in ("verified", "skipped"):
                self.claimed.add(line["row"])
            yield line["row"]
        process.wait()

    def verdict(self):
        found = changes(self.before, snapshot(self.database))
        written = Counter((patient, note) for patient, _, note in found.added)
        faults = {
            "doubled": sum(count > 1 for count in written.values()),
            "on a wrong record": len(written.keys() - set(self.rows)) + len(found.other),
            "reported done, but not written": sum(self.rows[row - 1] not in written for row in self.claimed),
        }
        print(f"{len(written)} of {len(self.rows)} rows written.", dict(Counter(self.outcomes.values())), faults)
        return int(any(faults.values()))


def kills(trial, count):
    near_commit = 0
    for _ in range(count):
        process, requested = trial.start(), threading.Event()
        path, delay = dice.choice([("/", 3), ("/chart", 0.4), ("/chart", 0.4), ("/api/encounters", 0.02)])
        trial.on_request = lambda request, path=path, requested=requested: request.url.path == path and requested.set()
        reader = threading.Thread(target=list, args=(trial.results(process),))
        reader.start()
        if path != "/" and requested.wait(60):
            near_commit += 1
        reader.join(dice.uniform(0, delay))
        os.killpg(process.pid, signal.SIGKILL)
        reader.join()
    list(trial.results(trial.start()))
    print(f"{count} kills, {near_commit} of them within 0.4 s of a chart's opening or 0.02 s of a write's arrival.")


def long(trial):
    process, memory, session_ends_at = trial.start(), {}, []

    def on_request(request):
        if session_ends_at and request.url.path == session_ends_at[-1]:
            session_ends_at.pop()
            trial.state.end_session(request)

    trial.on_request = on_request
    for row in trial.results(process):
        if row % 100 == 0 and row < len(trial.rows):
            memory[row] = round(psutil.Process(process.pid).memory_full_info().uss / 1e6)
            session_ends_at.append(("/referrals", "/chart", "/api/encounters")[row // 100 % 3])
        if row in (len(trial.rows) // 3, 2 * len(trial.rows) // 3):
            started = psutil.Process(process.pid).children(recursive=True)
            browser = next(child for child in started if "chrom" in Path(child.exe()).name)
            threading.Timer(dice.uniform(0, 0.5), browser.kill).start()
    print(f"{trial.state.sign_ins} sign-ins. Python's MB by row: {memory}")


def memory(trial):
    process = trial.start()
    for row in trial.results(process):
        if row % (len(trial.rows) // 10) == 0 and row < len(trial.rows):
            python, sizes = psutil.Process(process.pid), Counter()
            for each in python, *python.children(recursive=True):
                part = "Python" if each is python else "Playwright" if each.ppid() == python.pid else "Chromium"
                used = each.memory_info()
                sizes[part] += used.rss - used.shared  # whether a file's pages are private depends on other programs
            print(f"MB at row {row}:", {part: round(size / 1e6) for part, size in sizes.items()}, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mode", choices=["kills", "long", "memory"])
    parser.add_argument("count", type=int, help="of kills, or of rows")
    parser.add_argument("--no-database", action="store_true", help="leave surefoot only the app itself as proof")
    given = parser.parse_args()
    with contextlib.ExitStack() as stack:
        rows = given.count * 3 // 2 if given.mode == "kills" else given.count
        trial = Trial(stack, rows, not given.no_database, ShortCharts if given.mode == "memory" else Store)
        if given.mode == "kills":
            kills(trial, given.count)
        else:
            (long if given.mode == "long" else memory)(trial)
        sys.exit(trial.verdict())
