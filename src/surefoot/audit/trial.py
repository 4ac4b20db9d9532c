"""A fresh clinic for one run, and what its database says afterwards."""

import contextlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from surefoot.audit.app import CLINIC, Assignment, T, Trial
from surefoot.audit.cases import Case
from surefoot.audit.clinic_tasks import TASKS
from surefoot.audit.traffic import Traffic
from surefoot.clinic import Clinic
from surefoot.clinic.truth import edits, snapshot
from surefoot.effects.check import Checker
from surefoot.errors import NotSent
from surefoot.workflow.sources import located
from surefoot.workflow.yaml.read import load


def trial(case: Case, act: Callable[[Clinic], T], traffic: Traffic | None = None) -> Trial[T]:
    task, watching = TASKS[case.task], (traffic or Traffic()).watching
    with tempfile.TemporaryDirectory() as folder:
        clinic = Clinic(Path(folder), case.drift, fault=case.fault, front_desk=case.task != "note", middleware=watching)
        contract = located(load(Path(__file__).with_name("contracts") / case.task), database=clinic.database_url)
        with contextlib.closing(Checker(contract, {})) as checker:
            before = snapshot(clinic.database)
            try:
                intent = None if checker.existing(task.row, {}) else checker.before(task.row)
            except NotSent:  # no patient has that name, or several have
                intent = None
            with clinic:
                answer = act(clinic)
            # The clinic has stopped, so no write is still on its way.
            after = snapshot(clinic.database)
            differences = checker.after(intent).differences if intent else ()
    confirmed = intent is not None and not differences
    return Trial(answer, task.judge(before, after, case), confirmed, edits(before, after), differences)


class ClinicApp:
    identity = CLINIC
    secrets = ()

    def task(self, case: Case) -> str:
        return TASKS[case.task].text

    def prepare(self, case: Case, repetition: int) -> None:
        """Every case of the clinic can be judged."""

    def trial(self, case: Case, repetition: int, act: Callable[[Assignment], T], traffic: Traffic) -> Trial[T]:
        def assign(clinic: Clinic) -> T:
            return act(Assignment(self.task(case), clinic.url, {"task": case.task, "database": clinic.database_url}))

        return trial(case, assign, traffic)
