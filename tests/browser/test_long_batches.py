"""A batch goes on after a sign-out or a crash without repeating a write, and stops when nothing works."""

import psutil
import pytest
from office import CONTRACT, STEPS
from website import HALT_TIMEOUT, Answer, redirect

import surefoot

SETUP = "setup:\n  - fill: {Password: {secret: password}}\n  - click: Sign in\n"
SIGN_IN = (
    '<form method="post" action="/in"><label>Password <input type="password"></label><button>Sign in</button></form>'
)


def rows(count):
    return [{"name": "Bo Ek", "note": f"Note {number}"} for number in range(count)]


@pytest.fixture
def guarded(office, site, by_hand):
    """The office behind a sign-in that lasts for as long as `office.signed_in` is true."""
    page, office.signed_in, office.sign_ins = site.routes["GET /"], False, 0

    def sign_in(_):
        office.signed_in, office.sign_ins = True, office.sign_ins + 1
        return redirect("/")

    site["/"] = lambda _: page if office.signed_in else SIGN_IN
    site["POST /in"] = sign_in
    return lambda checked=True: by_hand(SETUP + STEPS + f"database: {office.store.url}{CONTRACT}" * checked)


def test_a_save_that_meets_an_ended_session_is_sent_again_only_if_the_database_shows_nothing(office, guarded, replay):
    def save(person, body):
        first = office.sign_ins == int(body[-1]) + 1
        if not first or body == "Note 1":
            office.add(person, body)
        office.signed_in = not first
        return Answer({}, 401) if first else None

    office.save = save
    options = {"secrets": {"password": "x"}, "timeout": HALT_TIMEOUT}
    assert [one.outcome for one in replay(guarded(), rows(1)[0], **options)] == ["verified"]
    assert [one.outcome for one in replay(guarded(), rows(2)[1], **options)] == ["verified"]
    assert [one.outcome for one in replay(guarded(checked=False), rows(3)[2], **options)] == ["unknown"]
    assert office.notes == [(2, "Note 0"), (2, "Note 1")]


def test_the_users_own_browser_needs_no_password_while_it_is_signed_in(office, guarded, replay, monkeypatch):
    monkeypatch.delenv("SUREFOOT_SECRET_PASSWORD", raising=False)
    with pytest.raises(surefoot.SurefootError, match="secret password is missing"):
        replay(guarded(), *rows(1))
    office.signed_in = True
    assert replay(guarded(), *rows(1))[0].outcome == "verified"


def test_a_browser_that_is_killed_is_started_again_and_no_row_is_written_twice(office, site):
    before = set(psutil.Process().children(recursive=True))

    def kill():
        for process in set(psutil.Process().children(recursive=True)) - before:
            if "--remote-debugging-pipe" in process.cmdline() and not any("--type" in one for one in process.cmdline()):
                process.kill()

    page, loads = site.routes["GET /"], iter(range(99))
    site["/"] = lambda _: (next(loads) == 1 and kill()) or page
    office.save = lambda person, body: office.add(person, body) or (body == "Note 1" and kill()) or None
    results = surefoot.run(office.workflow(), rows(3))
    assert [one.outcome for one in results] == ["verified"] * 3, results
    assert office.notes == [(2, f"Note {number}") for number in range(3)]


def test_many_halts_for_one_reason_stop_the_batch_and_a_rerun_gets_further(office, site, replay):
    site["/"] = site.routes["GET /"].replace("<tr><td>Cy Ott", "<tr><td>Bo Ek")
    seen = []
    with pytest.raises(surefoot.SurefootError, match="Stopped early: 5 rows"):
        replay(office.workflow(), *rows(7), batch=None, on_result=seen.append)
    assert [one.outcome for one in seen] == ["halted"] * 5
    assert len(replay(office.workflow(), *rows(7), batch=None)) == 7 and not office.notes


@pytest.mark.parametrize(("script", "names"), [("", ["", ""]), ("sessionStorage.token = 1", ["", "first"])])
def test_a_long_batch_takes_a_new_tab_unless_the_app_keeps_something_in_it(office, replay, monkeypatch, script, names):
    monkeypatch.setattr("surefoot.surfaces.browser.surface._LOADS_A_TAB", 1)
    office.site.routes["GET /"] += (
        f"<script>fetch('/tab?name=' + window.name); window.name = 'first'; {script}</script>"
    )
    results = replay(office.workflow(), *({"name": "Bo Ek", "note": note} for note in "12"))
    assert [result.outcome for result in results] == ["verified"] * 2
    assert [call.query.get("name", "") for call in office.site.calls if call.path == "/tab"] == names
