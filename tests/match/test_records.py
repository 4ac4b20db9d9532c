"""What a screen says about the record that is open."""

from dataclasses import replace

import pytest
from screens import table

from surefoot.match import records, titles
from surefoot.screen import Element, Field, Group, Screen
from surefoot.workflow.describe import ANYWHERE


def text(place, value, role="text", **more):
    return Element(f"{place} {value}", role, value, value, place=place, **more)


def test_facts_are_the_address_and_the_placed_texts_outside_lists_of_records():
    kinds = {"row": "a", "card": "b", "block": "picked", "lone": "c"}
    groups = tuple(Group(kind, kind, (), name) for kind, name in kinds.items())
    texts = (*(text("p", kind, groups=(kind,)) for kind in kinds), text("", "nowhere"))
    address, *facts = records.facts(Screen("https://app.example/Zo%C3%AB?id=7", texts, groups), "picked")
    assert address == Element("", "text", "", "/Zoë?id=7", place=records.ADDRESS)
    assert [fact.value for fact in facts] == ["lone"]


HALVES = [text("First", "Ann"), text("Last", "Lee")]


@pytest.mark.parametrize(
    ("facts", "place", "shown"),
    [
        ([text("Name", "Ann Lee"), text("Name", "Bo")], "name", ["Ann Lee"]),
        ([text("Name", "Ann Lee Jr")], "Name", []),
        ([text("Owner", "Ann Lee")], "Name", []),
        ([text("Name", "Ann Lee", "textbox")], "Name", ["Ann Lee"]),
        ([text("Name", "Ann Lee"), text("Name", "Bo", "textbox")], "Name", []),
        ([text("Owner", "Ann Lee"), text("Note", "Hi", "textbox")], ANYWHERE, ["Ann Lee"]),
        ([text("Name", "Ann Lee", cut=True), text("Name", "Ann Lee", doubt="faint")], "Name", []),
        (HALVES, "First + Last", ["Ann", "Lee"]),
        (HALVES, "Last + First", []),
        ([*HALVES, text("Last", "Chan")], "First + Last", []),
        (HALVES[:1], "First + Last", []),
        ([HALVES[0], text("Last", "Lee", cut=True)], "First + Last", []),
        ([HALVES[0], text("Last", "Lee", doubt="faint")], "First + Last", []),
    ],
)
def test_the_record_must_show_whole_at_its_place_and_no_box_there_may_show_another(facts, place, shown):
    assert [fact.value for fact in records.on_record(facts, place, "Ann Lee")] == shown


def test_two_cells_are_read_as_one_with_the_doubts_of_both():
    first, last = Field("1", ("First",), "Ann", ("a",)), Field("2", ("Last",), "Lee", ("b",), cut=True, doubt="faint")
    joined = Field("1", ("first + last",), "Ann Lee", ("a", "b"), cut=True, doubt="faint")
    assert records.cell(Group("", "row", (first, last)), "first + last") == joined
    assert records.cell(Group("", "row", (first, last, last)), "first + last") is None


@pytest.mark.parametrize(
    ("key", "name"),
    [
        (".name | Div 1", "div 1"),
        ("Last | div 1", "last"),
        ("A | B", "a | b"),
        ("x | Last + .name | div 1", "last + div 1"),
    ],
)
def test_a_key_is_the_first_of_its_names_that_a_record_uses(key, name):
    assert records.column(table([{"div 1": "Ann", "Last": "Lee"}]), key) == name


def test_a_remembered_value_is_that_of_the_control_or_else_of_cells_that_agree():
    links = [Field(str(key), ("link",), f"/p/{key}", (f"to {key}",)) for key in (7, 8)]
    control = Element("to 8", "link", "Open")
    assert records.remembered(links, "/p/$id", control) == ("8", {"id": "8"})
    assert records.remembered(links, "/p/$id", replace(control, ref="other")) is None
    assert records.remembered(links[:1], "/p/$id", control) == ("7", {"id": "7"})
    assert records.remembered(links, "/q/$id", control) is None


@pytest.mark.parametrize(("key", "is_shown"), [("Ann Lee", True), ("Mrs Ann Lee", False)])
def test_a_title_may_differ_only_if_the_key_has_none(key, is_shown):
    heading = Element("h", "text", "Dr Ann Lee", "Dr Ann Lee", place="heading 1")
    assert (titles.as_shown([heading], {"heading 1": key}, [key])["heading 1"] == heading.value) is is_shown
