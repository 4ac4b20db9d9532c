import contextlib
import unicodedata
from dataclasses import replace

import pytest
from databases import Store
from hypothesis import given, settings
from hypothesis import strategies as st
from website import Answer

from surefoot.clock import Clock
from surefoot.effects import lookups
from surefoot.effects.check import Checker
from surefoot.effects.key_index import REST, Sizes
from surefoot.errors import NotSent, Unreadable
from surefoot.text.normal import normal
from surefoot.workflow.contract import Change, Contract, Lookup, Value
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Click
from surefoot.workflow.system_of_record import Source

NOTES = "create table notes (id serial primary key, person integer, body text);"
PEOPLE = "create table people (id serial primary key, name text); create index by_name on people (name);"
TWINS = [
    ("Bo Chan", "bO cHaN"),
    ("Cy Diaz", "Cy  Diaz"),
    ("Di Egan", " Di Egan "),
    ("Ed Fox", "Ed\N{NO-BREAK SPACE}Fox"),
    ("Flo Gray", "Flo\tGray"),
    ("Éva Núñez", unicodedata.normalize("NFD", "Éva") + " Núñez"),
    ("Ольга Ким", "Ольга КИМ"),
    ("Kai Ito", "\N{KELVIN SIGN}ai Ito"),
]


class Ticking(Clock):
    """A second passes whenever it is read."""

    seconds = 0

    def monotonic(self):
        self.seconds += 1
        return self.seconds


def checker_of(source, key="name", clock=None, pixels=False):
    change = Change("notes", {"person": "${record.id}"}, adds=({"body": Value("$note")},))
    contract = Contract({"record": Lookup("people", {key: "$name"})}, (change,))
    steps = (Click(target=Target("Open", row={"Name": "$name"})),)
    workflow = Workflow("http://app.example/", ("name", "note"), steps, source=source, contract=contract, pixels=pixels)
    return contextlib.closing(Checker(workflow, {}, clock=clock or Clock()))


def found(checker, name):
    """The id of the one record, or the cause of the halt."""
    try:
        return checker.before({"name": name, "note": "x"}).watches[0].change.where["person"]
    except NotSent as halt:
        return halt.cause


def adding(*names):
    return "insert into people (name) values " + ", ".join(f"('{name}')" for name in names)


def serve(site, people, search):
    """An API whose searches are exact, as most are."""

    def collection(call):
        return [
            person for person in people if all(str(person.get(key, text)) == text for key, text in call.query.items())
        ]

    site["/api/people"], site["/api/notes"] = collection, []
    return Source("api", f"{site.url}/api/notes", search={"people": {column: column for column in search}})


@pytest.fixture
def large(monkeypatch):
    """Any table with a record in it counts as large."""
    for kind in "database", "api":
        monkeypatch.setitem(lookups.SIZES, kind, Sizes(small=0, most=100))


@pytest.mark.parametrize("people", [PEOPLE, PEOPLE.replace("primary key", "")], ids=["with a key", "without"])
def test_a_database_lookup_counts_a_twin_in_any_spelling(any_store, people, large):
    any_store(f"{NOTES} {people} {adding('Gil McKay ', *(name for pair in TWINS for name in pair))}")
    any_store("update people set id = 1 where name like 'Gil%'")
    with checker_of(any_store.source) as checker:
        assert {found(checker, name) for name, _ in TWINS} == {"record_ambiguous"}
        assert (found(checker, "gil mckay"), found(checker, "Eva Nunez")) == ("1", "record_missing")


@pytest.mark.parametrize("search", [(), ("name",), ("name", "id")])
def test_an_api_lookup_counts_a_twin_that_its_search_does_not_find(site, search, large):
    names = ["Gil McKay", *(name for pair in TWINS for name in pair)]
    with checker_of(serve(site, [{"id": at, "name": name} for at, name in enumerate(names, 1)], search)) as checker:
        assert not checker.partial_lookups()
        assert {found(checker, name) for name, _ in TWINS} == {"record_ambiguous"}
        assert found(checker, "gil mckay") == "1"


def test_a_name_in_two_columns_has_a_twin_that_is_stored_in_one(store):
    store(f"""{NOTES} create table people (id serial primary key, first text, last text);
        insert into people values (1, 'Ann', 'Lee'), (2, null, 'Ann Lee'), (3, 'Bo', 'Ek')""")
    with checker_of(store.source, "$first $last") as checker:
        assert (found(checker, "Ann Lee"), found(checker, "Bo Ek")) == ("record_ambiguous", "3")


def test_a_twin_may_be_one_item_of_a_list(site):
    people = [{"id": 1, "mail": ["a@x"]}, {"id": 2, "mail": ["b@x", "A@X"]}]
    site["/api/notes"] = []
    site["/api/people"] = lambda call: [p for p in people if call.query.get("mail", p["mail"][0]) in p["mail"]]
    with checker_of(Source("api", f"{site.url}/api/notes", search={"people": {"mail[]": "mail"}}), "mail[]") as checker:
        assert (found(checker, "a@x"), found(checker, "B@x")) == ("record_ambiguous", "2")


def test_a_small_table_shows_any_rename_at_once(store):
    store(f"{NOTES} {PEOPLE} {adding('Bo Chan', 'Cy Diaz')}")
    with checker_of(store.source, clock=Ticking()) as checker:
        assert found(checker, "Bo Chan") == "1"
        store("update people set name = 'bO  chan' where id = 2")
        assert found(checker, "Bo Chan") == "record_ambiguous"


def test_a_large_table_follows_new_records_and_renames(store, large):
    store(f"{NOTES} {PEOPLE} {adding('Bo Chan', 'Cy Diaz', 'Di Egan', 'dI eGan')}")
    with checker_of(store.source, clock=(clock := Ticking())) as checker:
        assert found(checker, "Bo Chan") == "1"
        clock.monotonic = lambda: clock.seconds
        for change, name, expected in [
            (adding("bO  chan"), "Bo Chan", "record_ambiguous"),
            ("update people set name = 'Ed Fox' where id = 5", "Bo Chan", "1"),
            ("update people set name = 'CY DIAZ' where id = 5", "Cy Diaz", "record_ambiguous"),
            ("update people set name = 'fLo  Gray' where id = 5", "Flo Gray", "5"),
            # The copy lists one record of this name, and the search finds one, but they are not the same.
            ("update people set name = 'Di Egan' where id = 5", "Di Egan", "record_ambiguous"),
            ("delete from people where id in (3, 4)", "Di Egan", "5"),
        ]:
            store(change)
            assert found(checker, name) == expected, change
        store("update people set name = 'bO  chan' where id = 5")
        clock.seconds += REST
        assert found(checker, "Bo Chan") == "record_ambiguous"


def test_a_lookup_by_the_number_of_a_record_scans_nothing(store, monkeypatch):
    monkeypatch.setitem(lookups.SIZES, "database", Sizes(small=0, most=0))
    store(f"{NOTES} {PEOPLE} {adding('Bo Chan')}")
    with checker_of(store.source, "id") as checker:
        assert (checker.partial_lookups(), found(checker, "1")) == (set(), "1")


def test_a_lookup_that_has_passed_for_complete_halts_once_it_is_not(site):
    with checker_of(serve(site, [{"id": 1, "name": "Bo"}], ["name"])) as checker:
        assert not checker.partial_lookups()
        site["/api/people"] = lambda call: [{"id": 1, "name": "Bo"}] if call.query else Answer([], 403)
        with pytest.raises(Unreadable, match="403"):
            checker.before({"name": "Bo", "note": "x"})


def test_the_list_is_read_to_its_end_if_the_table_is_too_large_to_compare(office, replay, monkeypatch):
    monkeypatch.setitem(lookups.SIZES, "database", Sizes(small=0, most=3))
    office.store("insert into people values (4, 'cY oTT')")
    office.site["/"] = office.site.routes["GET /"] + '<a rel=next href="/two">Next</a>'
    office.site["/two"] = (
        "<table><tr><th>Name<th>Note<th></tr><tr><td>cY oTT<td><input aria-label=Note><td><button>Save"
    )
    twin, single = replay(office.workflow(), {"name": "Cy Ott", "note": "Hi"}, {"name": "Bo Ek", "note": "Hi"})
    assert (twin.cause, single.outcome, office.notes) == ("record_ambiguous", "verified", [(2, "Hi")])


@settings(max_examples=25)
@given(st.lists(st.text("aAéÉe\u0301 \xa0", max_size=3).map("x{}".format), min_size=1, max_size=8))
def test_the_count_is_that_of_the_normaliser(tmp_path_factory, names):
    store = Store(f"sqlite:///{tmp_path_factory.mktemp('names')}/app.db")
    store(f"{NOTES} {PEOPLE} {adding(*names)}")
    with checker_of(store.source) as checker:
        for place, name in enumerate(names, 1):
            is_single = [normal(other) for other in names].count(normal(name)) == 1
            assert found(checker, normal(name)) == (str(place) if is_single else "record_ambiguous")


def test_on_pixels_a_record_that_could_be_misread_as_this_one_stops_the_row(office):
    row = {"name": "Cy Ott", "note": "Hi"}
    with contextlib.closing(Checker(replace(office.workflow(), pixels=True), {})) as checker:
        checker.before(row)
        office.store("insert into people values (9, 'Cy 0tt')")
        with pytest.raises(NotSent, match="could be misread"):
            checker.before(row)
        checker.before(row | {"name": "Bo Ek"})
    with contextlib.closing(Checker(office.workflow(), {})) as checker:
        checker.before(row)


@pytest.mark.parametrize("key", ["id serial primary key", "id integer"], ids=["numbered", "with no key"])
@pytest.mark.parametrize("change", ["delete from people", "update people set name = 'Di Egan'"])
def test_on_pixels_a_lookalike_that_has_gone_since_the_scan_stops_nothing(store, large, key, change):
    store(f"{NOTES} create table people ({key}, name text); insert into people values (1, 'Cy Ott'), (2, 'Cy 0tt')")
    with checker_of(store.source, clock=Ticking(), pixels=True) as checker:
        assert found(checker, "Cy Ott") == "record_ambiguous"
        store(f"{change} where id = 2")
        assert found(checker, "Cy Ott") == "1"
