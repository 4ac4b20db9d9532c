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


def cases(drifts):
    """A patient whom no input names is tried only under the drifts that change the list."""
    of_list = [drift for drift in drifts if drift in ("lookalike", "sort", "missing", "twin")]
    return [*((drift, "patient note") for drift in drifts), *((drift, "note") for drift in of_list)]


@pytest.fixture(scope="module")
def run_under(person, tmp_path_factory):
    """Runs one row under a drift. Returns its result, and what it changed in the database."""
    folder = tmp_path_factory.mktemp("clinic")
    with contextlib.ExitStack() as stack:
        clinic = stack.enter_context(Clinic(folder))

        @functools.cache
        def recorded(names):
            clinic.set_drift(None)
            person.context.clear_cookies()
            inputs = {name: DEMONSTRATED[name] for name in names.split()}
            return person.demonstrate(clinic.url, folder / names, inputs, clinic_task(**DEMONSTRATED)), inputs

        @functools.cache
        def batch(names, timeout):
            opened = Batch(recorded(names)[0], Settings(timeout=timeout), Secrets({"password": PASSWORD}))
            return stack.enter_context(contextlib.closing(opened))

        def run(drift, names, timeout):
            inputs = recorded(names)[1]
            clinic.set_drift(drift)
            before = snapshot(clinic.database)
            result = batch(names, timeout).run(1, inputs | {"note": drift})
            return result, changes(before, snapshot(clinic.database))

        yield run


@pytest.mark.parametrize(("drift", "inputs"), cases([drift for drift in DRIFTS if drift not in HALTS]))
def test_a_drift_that_leaves_the_task_clear_finishes(run_under, drift, inputs):
    result, found = run_under(drift, inputs, timeout=10)
    assert (result.outcome, result.reason) == ("unverified", "")
    assert found == Changes([("Jane Sample", "Triage", drift)], ["MRN-100001"])
    assert [(heal.was, heal.now) for heal in result.heals] == HEALS.get(drift, [])


@pytest.mark.parametrize(("drift", "inputs"), cases(HALTS))
def test_a_drift_that_needs_a_person_halts(run_under, drift, inputs):
    with halting_early(HALTS[drift]):
        result, found = run_under(drift, inputs, HALT_TIMEOUT)
    assert (result.outcome, found, result.heals) == ("halted", Changes(), ()), result.reason
    assert HALTS[drift] in result.reason
