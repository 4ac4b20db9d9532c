"""Calls `surefoot mcp` on the clinic with the MCP SDK's own client, and kills that client in the middle of calls.

Each new client repeats the call that was broken. Every second kill takes the server too. It prints one JSON object, and
exits with 1 unless the clinic's database has each write once.
"""

import argparse
import contextlib
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import anyio
import psutil
from mcp import Client, StdioServerParameters

TOOL = "add-note"


async def client(folder, password, calls):
    """Prints a line as each call begins, and its result as it ends."""
    command = ["-m", "surefoot", "mcp", folder]
    server = StdioServerParameters(command=sys.executable, args=command, env={"SUREFOOT_SECRET_PASSWORD": password})
    async with Client(server) as session:
        assert TOOL in [tool.name for tool in (await session.list_tools()).tools]
        for arguments in calls:
            print("{}", flush=True)
            began = time.perf_counter()
            result = await session.call_tool(TOOL, arguments)
            waited = time.perf_counter() - began
            print(json.dumps(json.loads(result.content[0].text) | {"waited": waited}), flush=True)


class Calls:
    def __init__(self, folder, password, calls, options):
        self.folder, self.password, self.calls = folder, password, calls
        self.random = random.Random(options.seed)
        self.doomed = sorted(self.random.sample(range(2, len(calls)), options.kills))
        self.answers, self.warm, self.repeated = [], [], []
        self.kills, self.left_behind = Counter(), []

    def one_client(self, log):
        rest = json.dumps(self.calls[len(self.answers) :])
        command = [sys.executable, __file__, "--client", str(self.folder), self.password, rest]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            first = len(self.answers)
            while process.stdout.readline():
                if self.doomed and self.doomed[0] <= len(self.answers) and len(self.answers) > first:
                    return self.kill(process)
                self.answers.append(answer := json.loads(process.stdout.readline()))
                if len(self.answers) == first + 1:
                    self.repeated += [answer] if first else []
                elif answer.get("outcome") == "verified":
                    self.warm.append(answer)
        assert len(self.answers) == len(self.calls), f"The client ended early. See {log.name}."
        return None

    def kill(self, process):
        """At any moment of the call, up to just after the write."""
        self.doomed.pop(0)
        started = psutil.Process(process.pid)
        (server,), family = started.children(), started.children(recursive=True)
        usual = statistics.median(answer["waited"] for answer in self.warm[-5:]) if self.warm else 0.3
        time.sleep(self.random.uniform(0.3, 1.1) * usual)
        process.kill()
        with_server = self.kills.total() % 2
        if with_server:
            server.kill()
        self.kills["client and server" if with_server else "client"] += 1
        self.left_behind += family

    def still_running(self):
        alive = []
        for process in psutil.wait_procs(self.left_behind, timeout=20)[1]:
            with contextlib.suppress(psutil.NoSuchProcess):
                alive += [process.name()] if process.status() != psutil.STATUS_ZOMBIE else []
        return alive


def measured(folder, options):
    from surefoot.clinic import PASSWORD, Clinic
    from surefoot.clinic.person import record_clinic_task
    from surefoot.clinic.truth import changes, snapshot

    with Clinic(folder) as clinic, (folder / "servers.log").open("w") as log:
        record_clinic_task(clinic, folder / TOOL, checked=True)
        before, names = snapshot(clinic.database), clinic.patients
        wanted = [{"patient": names[number % len(names)], "note": f"Call {number}"} for number in range(options.calls)]
        calls = Calls(folder / TOOL, PASSWORD, wanted, options)
        while len(calls.answers) < len(wanted):
            calls.one_client(log)
        left_running = calls.still_running()
        found = changes(before, snapshot(clinic.database))
    written = Counter((patient, note) for patient, _, note in found.added)
    times = [written.pop((call["patient"], call["note"]), 0) for call in wanted]
    added = sorted(1000 * (answer["waited"] - answer["seconds"]) for answer in calls.warm)
    return {
        "calls": len(wanted),
        "kills": calls.kills,
        "outcomes": Counter(answer.get("outcome", "error") for answer in calls.answers),
        "outcomes_of_repeats": Counter(answer.get("outcome", "error") for answer in calls.repeated),
        "written_once": times.count(1),
        "doubled": sum(count > 1 for count in times),
        "done_but_absent": sum(
            not count and answer.get("written") in ("yes", "earlier")
            for count, answer in zip(times, calls.answers, strict=True)
        ),
        "other_changes": written.total() + len(found.other),
        "left_running": left_running,
        "tracebacks": (folder / "servers.log").read_text().count("Traceback"),
        "warm_calls": len(added),
        "row_ms": round(1000 * statistics.median(answer["seconds"] for answer in calls.warm)),
        "added_ms": {
            "median": round(statistics.median(added), 1),
            "p95": round(added[int(0.95 * len(added))], 1),
            "most": round(added[-1], 1),
        },
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=100)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--client", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.client:
        folder, password, calls = options.client
        return anyio.run(client, folder, password, json.loads(calls))
    folder = Path(tempfile.mkdtemp(prefix="surefoot-mcp-"))
    report = measured(folder, options)
    print(json.dumps(report | {"folder": str(folder)}, indent=1))
    return int(report["written_once"] != options.calls or bool(report["other_changes"]))


if __name__ == "__main__":
    sys.exit(main())
