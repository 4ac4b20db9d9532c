"""Records a task that creates, has lines, reads or downloads on a real app, runs it, and judges by the app's own data.

The apps are those of real_apps.py, and need what that needs.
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
import time
from collections import Counter
from pathlib import Path

from apps.rig.judge import SUCCESSES
from apps.rig.person import Person
from jobs import JOBS
from real_apps import SUREFOOT, browser, recorders_tab, surefoot

dice = random.Random(1)


def write_sheet(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def record(job, app, folder, database):
    """Returns whether there is a workflow. A new record's number is known only afterwards, so it is compiled again."""
    workflow, shown = folder / "workflow", job.task(0)
    arguments = [
        "record",
        app.url,
        "-o",
        workflow,
        "--rows",
        write_sheet(folder / "shown.csv", shown),
        "--no-rehearsal",
    ]
    arguments += [*(f"--key={name}" for name in job.key), *([f"--database={app.database}"] if database else [])]
    with browser(folder) as (context, address), surefoot(app, folder, *arguments, "--attach", address) as recorder:
        recorder.stdout.readline()
        person = Person(recorders_tab(context))
        app.sign_in(person)
        job.perform(person, shown)
        person.pause(4)
        recorder.send_signal(signal.SIGINT)
        recorder.stdout.read()
    outputs = (f"--output={name}={value}" for name, value in job.outputs(shown).items())
    with surefoot(app, folder, "compile", workflow, *outputs) as compiler:
        events = {line["event"]: line for line in map(json.loads, compiler.stdout)}
    print("  rehearsal:", events["compiled"]["rehearsal"] if events else (folder / "compile.txt").read_text())
    return not compiler.returncode


def run(app, folder, lines, dies_after=None):
    """Adds to `lines` each row's JSON line. With `dies_after`, the run is killed within a row's time of that many."""
    command = [*SUREFOOT, "run", folder / "workflow", "--rows", folder / "rows.csv", "--json"]
    options = {"env": os.environ | app.variables, "stdout": subprocess.PIPE, "start_new_session": True}
    with (folder / "run.txt").open("a") as log, subprocess.Popen(command, stderr=log, **options) as process:

        def kill():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        fresh = 0
        for line in (json.loads(text) for text in process.stdout if text.endswith(b"\n")):
            is_fresh = line["row"] not in lines and line["seconds"] > 0.1
            lines[line["row"]] = line if line["cause"] != "already_written" else lines.get(line["row"]) or line
            if is_fresh and (fresh := fresh + 1) == dies_after:
                threading.Timer(dice.uniform(0, min(line["seconds"], 3)), kill).start()
    return process.returncode == -signal.SIGKILL


def measure(job, app, folder, given):
    if not record(job, app, folder, given.database):
        return False
    tasks = [job.task(number) for number in range(1, (given.tasks or job.tasks) + 1)]
    write_sheet(folder / "rows.csv", [row for task in tasks for row in task])
    lines, began = {}, time.monotonic()
    kills = sum(run(app, folder, lines, dice.randint(1, 4)) for _ in range(given.kills))
    run(app, folder, lines)
    (folder / "run.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines.values()))
    judged, number = Counter(), 1
    for task in tasks:
        line, number = lines.get(number, {"outcome": "not run", "outputs": {}}), number + len(task)
        claims = line["outcome"] in (*SUCCESSES, "read")
        judged[line["outcome"], verdict := job.verdict(task, line["outputs"], claims)] += 1
        if verdict not in ("right", "rightly halted") and judged.total() - judged[line["outcome"], "right"] < 6:
            print(f"    {task[0]}: {verdict}, {line['outcome']} {line['outputs']} {line.get('reason')}")
    print(f"  {len(tasks)} tasks, {kills} kills, {time.monotonic() - began:.0f} s:")
    for (outcome, verdict), count in judged.most_common():
        print(f"    {count} {outcome}, and by the app's data: {verdict}")
    return all(verdict in ("right", "rightly halted") for _, verdict in judged)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=JOBS, metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--database", action="store_true", help="give surefoot the app's database")
    parser.add_argument("--tasks", type=int, help="fewer than the job's own number")
    parser.add_argument("--kills", type=int, default=0, help="how often the run is killed with SIGKILL")
    given, failed = parser.parse_args(), []
    sys.stdout.reconfigure(line_buffering=True)
    for name in given.jobs:
        folder = Path(tempfile.mkdtemp(prefix=f"job-{name}-"))
        folder.chmod(0o711)  # Some servers run as another user.
        (folder / "app").mkdir()
        print(f"{name}, kept in {folder}")
        job = JOBS[name](folder / "app")
        try:
            job.app.start()
            failed += [] if measure(job, job.app, folder, given) else [name]
        finally:
            job.app.stop()
    print(f"Failed: {', '.join(failed)}" if failed else "None failed.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
