"""How the rate grows with the number of workers, against a clinic that is slow to answer."""

import contextlib
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.bench.arms import process_tree_total
from surefoot.clinic import PASSWORD, Clinic
from surefoot.clinic.person import record_clinic_task
from surefoot.clinic.truth import changes, snapshot
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow

REPLY_SECONDS = 0.2
WORKERS = 4
_WARM_UP = 3  # rows for each worker, in which it signs in and learns its short cut


@dataclass(frozen=True)
class Pace:
    rows_a_minute: float
    cpu_seconds_a_row: float  # of surefoot, its browsers and the clinic
    megabytes: int  # of the same, with shared pages counted once
    all_written: bool  # by the database


@dataclass(frozen=True)
class Scaling:
    one: Pace
    several: Pace
    ratio: float
    megabytes_a_worker: int  # for each one after the first


def measure(folder: Path, rows_each: int = 30) -> Scaling:
    with Clinic(folder, extra_patients=42) as clinic:
        workflow = record_clinic_task(clinic, folder / "triage", checked=True)
        clinic.delay_replies(REPLY_SECONDS)
        one, several = (_pace(clinic, workflow, workers, rows_each) for workers in (1, WORKERS))
    per_worker = round((several.megabytes - one.megabytes) / (WORKERS - 1))
    return Scaling(one, several, several.rows_a_minute / one.rows_a_minute, per_worker)


def _pace(clinic: Clinic, workflow: Workflow, workers: int, rows_each: int) -> Pace:
    """Timed while every worker is signed in and has a row."""
    first, last = _WARM_UP * workers, (_WARM_UP + rows_each) * workers
    patients, before = clinic.patients, snapshot(clinic.database)
    meant = [(patients[n % len(patients)], "Triage", f"Row {n} of {workers}") for n in range(last + workers)]
    marks, megabytes = [], 0
    with contextlib.closing(Batch(workflow, Settings(workers=workers), Secrets({"password": PASSWORD}))) as batch:
        for count, _ in enumerate(batch.each({"patient": name, "note": note} for name, _, note in meant), 1):
            if count in (first, last):
                marks.append((time.perf_counter(), process_tree_total(_cpu_seconds)))
            if count == last:
                megabytes = round(process_tree_total(_memory_bytes) / 1e6)
    found = changes(before, snapshot(clinic.database))
    seconds, cpu = ((end - start) / (last - first) for start, end in zip(*marks, strict=True))
    return Pace(60 / seconds, cpu, megabytes, sorted(found.added) == sorted(meant) and not found.other)


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def _memory_bytes(process: psutil.Process) -> float:
    memory = process.memory_full_info()
    return getattr(memory, "pss", memory.uss)
