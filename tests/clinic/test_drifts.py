"""surefoot on every drift of the clinic, from one unedited recording, judged by the database."""

import contextlib
import functools

import pytest
from early_halts import halting_early
from website import HALT_TIMEOUT

from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.clinic import DRIFTS, PASSWORD, Clinic
from surefoot.clinic.person import clinic_task
from surefoot.clinic.truth import Changes, changes, snapshot
from surefoot.text.secrets import Secrets

HALTS = {
    "missing": "No such row",
    "twin": "2 rows match",
    "notice": "No row on this screen",
    "reqfield": '"Acuity" says',
    "modal-once": "A dialog is open",
}
HEALS = {
    "rename": [("Open", "View"), ("Save Encounter", "Submit Encounter")],
    "typelabel": [("Triage", "Triage Assessment")],
}
DEMONSTRATED = {"patient": "Jane Sample", "note": "Shown once"}


@pytest.fixture(scope="module", params=[("patient", "note"), ("note",)], ids=["by input", "by demonstration"])
def recorded(request, person, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    with Clinic(folder) as clinic:
        inputs = {name: DEMONSTRATED[name] for name in request.param}
        yield clinic, person.demonstrate(clinic.url, folder / "triage", inputs, clinic_task(**DEMONSTRATED)), inputs


@pytest.fixture(scope="module")
def run_under(recorded):
    """Runs one row under a drift. Returns its result, and what it changed in the database."""
    clinic, workflow, inputs = recorded
    with contextlib.ExitStack() as stack:

        @functools.cache
        def batch(timeout):
            return stack.enter_context(
                contextlib.closing(Batch(workflow, Settings(timeout=timeout), Secrets({"password": PASSWORD})))
            )

        def run(drift, timeout):
            clinic.set_drift(drift)
            before = snapshot(clinic.database)
            result = batch(timeout).run(1, inputs | {"note": drift})
            return result, changes(before, snapshot(clinic.database))

        yield run


@pytest.mark.parametrize("drift", [drift for drift in DRIFTS if drift not in HALTS])
def test_a_drift_that_leaves_the_task_clear_finishes(run_under, drift):
    result, found = run_under(drift, timeout=10)
    assert (result.outcome, result.reason) == ("unverified", "")
    assert found == Changes([("Jane Sample", "Triage", drift)], ["MRN-100001"])
    assert [(heal.was, heal.now) for heal in result.heals] == HEALS.get(drift, [])


@pytest.mark.parametrize("drift", HALTS)
def test_a_drift_that_needs_a_person_halts(run_under, drift):
    with halting_early(HALTS[drift]):
        result, found = run_under(drift, HALT_TIMEOUT)
    assert (result.outcome, found, result.heals) == ("halted", Changes(), ()), result.reason
    assert HALTS[drift] in result.reason
