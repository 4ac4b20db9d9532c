"""The clinic by its pixels alone, from one unedited recording. The benchmark has every drift."""

import contextlib

import pytest

from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.clinic import PASSWORD, Clinic
from surefoot.clinic.person import clinic_task
from surefoot.clinic.truth import Changes, changes, snapshot
from surefoot.text.secrets import Secrets

DEMONSTRATED = {"patient": "Jane Sample", "note": "Shown once"}
HEALS = {
    "rename": [("Open", "View"), ("Save Encounter", "Submit Encounter")],
    "typelabel": [("Triage", "Triage Assessment")],
}


@pytest.fixture(scope="module")
def running(person, spare_browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    person.context.cookies()  # as `earlier_tabs_are_known` does, which runs only after a module's fixture
    with Clinic(folder) as clinic:
        task = clinic_task(**DEMONSTRATED)
        workflow = person.demonstrate(clinic.url, folder / "triage", DEMONSTRATED, task, pixels=True)
        assert workflow.pixels
        with contextlib.closing(
            Batch(workflow, Settings(timeout=4, attach=spare_browser), Secrets({"password": PASSWORD}))
        ) as batch:
            yield clinic, batch


@pytest.mark.parametrize("drift", ["lookalike", "missing", "rename", "typelabel"])
@pytest.mark.long
def test_only_the_missing_record_halts(running, drift):
    clinic, batch = running
    clinic.set_drift(drift)
    before = snapshot(clinic.database)
    result = batch.run(1, DEMONSTRATED | {"note": drift})
    found = changes(before, snapshot(clinic.database))
    if drift == "missing":
        assert (result.outcome, found) == ("halted", Changes())
        assert "No such row" in result.reason
    else:
        assert (result.outcome, result.reason) == ("unverified", "")
        assert found == Changes([("Jane Sample", "Triage", drift)], ["MRN-100001"])
    assert [(heal.was, heal.now) for heal in result.heals] == HEALS.get(drift, [])
