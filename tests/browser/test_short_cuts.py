"""Later rows do less than the first, and write and halt just as if they took every step."""

import html
import itertools
from dataclasses import replace

import pytest
from early_halts import halting_early
from office import CONTRACT
from website import HALT_TIMEOUT, Answer, redirect

from surefoot.replay.context import Context, Environment
from surefoot.replay.short_cut import ShortCut, steps_to_record
from surefoot.screen import PageChange

STEPS = """
inputs: [name, note]
steps:
  - fill: {Find: $name}
  - click: Search
  - click: Open
    row: {Name: $name}
    remember: {link: /person?id=$id}
  - on_record: {heading 1: $name}
  - fill: {Note: $note}
  - commit: Save
    request: POST /notes
    carries: {person_id: $id, body: $note}
"""
LIST = """<form><input name=q aria-label=Find><button>Search</button></form>
<table><tr><th>Name<th></tr>{}</table><script src=/drawn></script>"""
RECORD = """<h1>{1}</h1><form method=post action=/notes><input type=hidden name=person_id value={0}>
<input name=body aria-label=Note><button>Save</button></form>"""
PEOPLE = {1: "Ann Lee", 2: "Bo Ek", 3: "Cy Ott"}


class Worklist:
    def __init__(self, office, by_hand):
        self.office, self.site, self._by_hand = office, office.site, by_hand
        self.listed, self.on_click = list(PEOPLE.items()), ""
        self._notes = itertools.count(1)
        self.site["/"] = self._list
        self.site["/drawn"] = Answer("", headers={"Cache-Control": "no-store"})
        self.site["/person"] = self.record
        self.site["POST /notes"] = lambda call: office.add(call.data["person_id"], call.data["body"]) or redirect("/")

    def _list(self, call):
        row = "<tr><td>{1}<td><a href='/person?id={0}' onclick='{2}'>Open</a>"
        found = (pair for pair in self.listed if call.query.get("q", "") in pair[1])
        return LIST.format("".join(row.format(*pair, html.escape(self.on_click)) for pair in found))

    def record(self, call):
        return RECORD.format(call.query["id"], PEOPLE[int(call.query["id"])])

    def workflow(self, *, checked=True, steps=STEPS):
        return self._by_hand(steps + f"database: {self.office.store.url}{CONTRACT}" * checked)

    def rows(self, *people):
        return [{"name": PEOPLE[person], "note": str(next(self._notes))} for person in people]

    def count(self, path):
        return sum(call.path == path for call in self.site.calls)


@pytest.fixture
def worklist(office, by_hand):
    return Worklist(office, by_hand)


def test_the_third_row_opens_its_record_without_drawing_the_list_unless_the_list_says_otherwise(worklist, replay):
    drawn = []
    lists = {3: [(1, "Ann Lee"), (3, "Cy Ott")], 4: [(2, "Bo Ek"), (3, "Bo Ek")], 5: list(PEOPLE.items())}

    def after(result):
        drawn.append(worklist.count("/drawn") - sum(drawn))
        worklist.listed = lists.get(result.row, worklist.listed)

    with halting_early("No row on this screen"):
        rows = worklist.rows(1, 2, 3, 2, 2, 1)
        results = replay(worklist.workflow(), *rows, on_result=after, timeout=HALT_TIMEOUT * 2)
    assert [result.cause for result in results] == [None, None, None, "record_missing", "record_ambiguous", None]
    assert worklist.office.notes == [(1, "1"), (2, "2"), (3, "3"), (1, "6")]
    assert drawn == [3, 3, 1, 2, 2, 1]  # each write leads to the list as well
    opened = [call for call in worklist.site.calls if call.path == "/person"]
    assert opened[-1].headers["Referer"] == f"{worklist.site.url}/?q=Ann%20Lee"


@pytest.mark.parametrize(
    "script",
    [
        "sessionStorage.last = this.href",
        "fetch('/select').then(() => location = this.href); return false",
        "window.addEventListener('pagehide', () => fetch('/select', {keepalive: true}))",
    ],
    ids=["stores", "fetches", "fetches as it leaves"],
)
def test_a_click_that_does_more_than_open_a_page_is_never_left_out(worklist, replay, script):
    worklist.on_click = script
    replay(worklist.workflow(), *worklist.rows(1, 2, 3), on_result=str)
    assert (worklist.count("/drawn"), len(worklist.office.notes)) == (9, 3)


def test_a_row_that_the_short_cut_fails_takes_every_step_and_so_do_the_later_ones(worklist, replay):
    def only_from_the_list(call):
        page = worklist.record(call)
        came_from_list = [each.path for each in worklist.site.calls if each.path != "/favicon.ico"][-2] == "/drawn"
        return page if came_from_list else page.replace("person_id value=", "person_id value=9")

    worklist.site["/person"] = only_from_the_list
    results = replay(worklist.workflow(), *worklist.rows(1, 2, 3, 1), on_result=str)
    assert [result.outcome for result in results] == ["verified"] * 4
    assert (worklist.office.notes, worklist.count("/person")) == ([(1, "1"), (2, "2"), (3, "3"), (1, "4")], 5)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("person_id: $id, ", ""),
        ("{heading 1: $name}", "{heading 1: $id}"),
        ("row: {Name: $name}", "row: {Name: $name, Town: $town}"),
        ("{link: /person?id=$id}", "{Phone: $id}"),
        ("  - click: Search\n", "  - commit: Search\n    request: POST /search\n"),
        ("body: $note}\n", "body: $note}\n  - click: Back\n"),
        ("  - fill: {Note", "  - to_window: 2\n  - fill: {Note"),
    ],
)
def test_there_is_no_short_cut_where_the_other_guards_could_not_stand_in(worklist, old, new):
    assert len(steps_to_record(workflow := worklist.workflow())) == 3
    assert not steps_to_record(replace(workflow, partial_lookups=frozenset({"record"})))
    assert not steps_to_record(worklist.workflow(checked=False))
    assert not steps_to_record(
        worklist.workflow(steps=STEPS.replace(old, new).replace("note]", "note, town]" if "town" in new else "note]"))
    )


@pytest.mark.parametrize(("on_result", "loads"), [(None, 5), (str, 6)], ids=["back to back", "a caller in between"])
def test_a_row_begins_on_the_list_that_the_last_write_led_to(worklist, replay, monkeypatch, on_result, loads):
    monkeypatch.setattr("surefoot.surfaces.browser.surface._FRESH_SECONDS", 60)
    replay(worklist.workflow(checked=False), *worklist.rows(1, 2), on_result=on_result)
    assert (worklist.count("/"), worklist.office.notes) == (loads, [(1, "1"), (2, "2")])


def test_a_row_that_cannot_begin_on_that_list_loads_it_again(worklist, replay, monkeypatch):
    monkeypatch.setattr("surefoot.surfaces.browser.surface._FRESH_SECONDS", 60)
    listing, calls = worklist.site.routes["GET /"], worklist.site.calls
    worklist.site["/"] = lambda call: "<p>Saved</p>" if calls[1:] and calls[-2].method == "POST" else listing(call)
    with halting_early("Find"):
        replay(worklist.workflow(checked=False), *worklist.rows(1, 2))
    assert worklist.office.notes == [(1, "1"), (2, "2")]


def test_a_list_that_is_old_is_loaded_again(worklist, replay, monkeypatch):
    monkeypatch.setattr("surefoot.surfaces.browser.surface._FRESH_SECONDS", 0)
    replay(worklist.workflow(checked=False), *worklist.rows(1, 2))
    assert worklist.count("/") == 6


def test_a_list_that_is_itself_the_form_is_loaded_again(site, by_hand, replay, monkeypatch):
    monkeypatch.setattr("surefoot.surfaces.browser.surface._FRESH_SECONDS", 60)
    site["/"] = "<form method=post action=/notes><input name=body aria-label=Note><button>Save</button></form>"
    site["POST /notes"] = redirect("/")
    steps = "inputs: [note]\nsteps:\n- fill: {Note: $note}\n- commit: Save\n  request: POST /notes\n"
    replay(by_hand(steps), {"note": "1"}, {"note": "2"})
    assert [call.method for call in site.calls if call.path != "/favicon.ico"] == ["GET", "POST", "GET"] * 2


class Server:
    """A surface whose list is `page`, and on which each click has led to the record's address."""

    page, opened = "", None

    def kept(self):
        return []

    def fetch(self, exchange):
        return replace(exchange, media="text/html", answer=self.page.encode())

    def act(self, action, guard):
        self.opened = action.value

    def stay_at(self, address):
        return False

    def last_page_change(self):
        return PageChange("http://app.test/?q=Bo+Ek", "http://app.test/person?id=2", "")


@pytest.mark.parametrize(
    ("header", "opened"),
    [
        ("<b>Sam</b>", "http://app.test/person?id=2"),
        ("<b>Kim</b>", None),
        ("<b>Sam</b><span>Sign in</span>", None),
        ("<b>Sam</b><input type=password>", None),
    ],
)
def test_a_list_that_may_be_signed_out_is_not_followed(worklist, header, opened):
    workflow = replace(worklist.workflow(steps=f"setup: [click: Sign in]\n{STEPS}"), signed_in="Sam")
    short_cut, server = ShortCut(), Server()
    for shown in "<b>Sam</b>", "<b>Sam</b>", header:
        server.page = f"<p>{shown}</p><ul><li><p><b>Bo Ek</b><a href=/person?id=2>Open</a></ul>"
        context = Context(Environment(workflow, server, None, {}, 1, False), {"name": "Bo Ek", "id": "2"})
        if not short_cut.take(context):
            short_cut.learn(context, workflow.steps[3])
    assert server.opened == opened
