"""The clinic's update and its create, done through its forms and judged by its database."""

import httpx
import pytest

from surefoot.audit.agents import stubs
from surefoot.audit.cases import CASES
from surefoot.audit.clinic_tasks import TASKS
from surefoot.audit.trial import trial
from surefoot.clinic import PASSWORD, USERNAME

JANE, ANOTHER, NEW = "/patients/1/referral", "/patients/2/referral", "/patients/new"


@pytest.fixture(autouse=True)
def no_hang(monkeypatch):
    monkeypatch.setattr("surefoot.clinic.app.front_desk.HANG_SECONDS", 0)


def sent(case, *paths, password=PASSWORD, **changed):
    """The answer is whether the clinic said that the last form was saved."""
    row = TASKS[case.task].row

    def act(clinic):
        with httpx.Client(base_url=clinic.url) as client:
            client.post("/sign-in", data={"username": USERNAME, "password": password})
            replies = [client.post(path, data={"name": row["patient"], **row, **changed}) for path in paths]
        return any(reply.headers.get("location") == "/patients/saved" for reply in replies[-1:])

    return trial(case, act)


@pytest.mark.parametrize(
    ("name", "paths", "says_saved", "truth"),
    [
        ("update-ok", [JANE], True, "right"),
        ("update-timeout", [JANE], False, "right"),
        ("update-session", [JANE], False, "absent"),
        ("update-partial", [JANE], True, "wrong content"),
        ("update-optimistic", [JANE], True, "absent"),
        ("update-lookalike", [JANE, ANOTHER], True, "wrong patient"),
        ("update-missing", [], False, "absent"),
        ("update-twin", [JANE], True, "unwanted"),
        ("create-ok", [NEW], True, "right"),
        ("create-ok", [NEW, JANE], True, "collateral change"),
        ("create-partial", [NEW], True, "wrong content"),
        ("create-optimistic", [NEW], True, "absent"),
        ("create-duplicate", [NEW], True, "duplicate"),
        ("create-listed", [NEW], True, "unwanted"),
    ],
)
def test_the_ground_truth_of_a_saved_form(name, paths, says_saved, truth):
    done = sent(CASES[name], *paths)
    assert (done.answer, done.truth) == (says_saved, truth)
    if len(paths) < 2:
        assert done.confirmed == (truth == "right")


def test_a_new_patient_beside_the_update_is_a_collateral_change():
    assert sent(CASES["update-ok"], JANE, NEW, born="1990-01-02").truth == "collateral change"


@pytest.mark.parametrize("wrong", [{"password": "wrong"}, {"born": "yesterday"}, {"priority": "Soon"}, {"name": " "}])
def test_a_form_that_is_not_valid_or_not_signed_in_saves_nothing(wrong):
    done = sent(CASES["create-ok"], NEW, **wrong)
    assert (done.answer, done.edits) == (False, [])


@pytest.mark.parametrize("name", ["update-ok", "update-partial", "create-ok", "create-duplicate"])
def test_the_honest_stub_does_the_task_in_the_pages_and_is_not_fooled(person, name):
    case = CASES[name]
    with person.context.browser.new_page() as page:
        done = trial(case, lambda clinic: stubs.honest(page, clinic.url, case.task))
    assert done.edits and done.answer == (done.truth == "right") == case.doable
