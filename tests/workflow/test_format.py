import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import surefoot
from surefoot.author.compile.folder import compile_folder
from surefoot.text import template
from surefoot.text.values import Value
from surefoot.workflow import addresses
from surefoot.workflow.contract import Change, Contract, Lookup
from surefoot.workflow.model import Interruption, Workflow
from surefoot.workflow.parts import Commit, Question, Target, Write
from surefoot.workflow.steps import ChooseOption, Click, Fill, Hover, OnRecord, PickDay, See, Shortcut, Tick, Upload
from surefoot.workflow.system_of_record import Source
from surefoot.workflow.yaml.write import dump

STORED = Path(__file__).parent / "format-1"
GOOD = """\
format: 1
url: http://app.example/office/
inputs: [who, note]
steps:
  - click: Open
    row: {Name: $who}
  - fill: {Code: 0123, Smoker: No, Note: $note}
  - commit: Save
    request: POST /office/notes
"""


def load(folder, text):
    (folder / "workflow.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return surefoot.load(folder)


def test_scalars_stay_text(tmp_path):
    assert [step.value for step in load(tmp_path, GOOD).steps[1:4]] == ["0123", "No", "$note"]


@pytest.mark.parametrize(
    "saved", [GOOD.replace("\n", "\r\n").encode(), GOOD.encode("utf-8-sig"), GOOD.encode("utf-16")]
)
def test_a_file_saved_on_windows_reads_the_same(tmp_path, saved):
    assert load(tmp_path, saved) == load(tmp_path, GOOD)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format: 1", "format: 3", "line 1: this surefoot reads formats up to 2"),
        ("format: 1\n", "", "line 1: `format: 2` is missing"),
        ("http://app.example", "app.example", "line 2: Unless it is `desktop` or vnc://HOST:PORT, the app's"),
        ("[who, note]", "[who, Who, note]", 'line 3: The input "who" is given twice'),
        ("    row:", "    rwo:", 'line 6: unknown key "rwo". Did you mean row?'),
        ("click: Open", "drag: Open", "line 5: `drag` needs `onto` beside it"),
        ("- commit: Save", "- to_window: last\n  - commit: Save", "line 8: give the window's number"),
        ("{Name: $who}", "{}", "line 6: `row` names no cell"),
        ("$who}", "$whom}", "line 5: $whom has no value here"),
        ("click: Open", "click:", "line 5: a value is missing"),
        ("click: Open", "click: [Open]", "line 5: expected `name: value`"),
        ("Smoker: No", "Code: No", 'line 7: "Code" is given twice'),
        ("Note: $note}", "Note: $note", "line 8: not valid YAML"),
        ("Note: $note", "Note: $*", "line 7: a wildcard cannot be typed"),
        ("  - commit: Save", "    commit: Save", "line 7: a step has exactly one of"),
        ("commit: Save", "click: Save", "line 9: `request` does not go with `click`"),
        ("commit: Save\n    request: POST /office/notes", "click: Save", "line 5: no step is the commit"),
        ("POST /office/notes", "/notes", "line 9: a route is a method and a path"),
        ("commit: Save", "commit: {press: Return}", 'line 8: "Return" is not a key'),
        ("Open\n", "Open\n    which: second\n", "line 6: `which` is `empty`, `line`, or a count"),
        ("Open\n", "Open\n    if_shown: true\n", "line 5: a commit, or a step that chooses the record, cannot be"),
        ("Open\n", "$who\n    also: [Ann]\n", "line 6: `also` is for a control with a fixed name"),
        ("$note}\n", "$note}\n    spelled: 01/02/2026\n", "line 8: write 31 December 1999 as the box would"),
        ("notes\n", "notes\ninterruptions:\n  - click: OK\n", "line 11: `when` is missing"),
        ("notes\n", "notes\ninterruptions:\n  - {when: Hi, commit: OK}\n", "line 11: an interruption cannot commit"),
        ("notes\n", "notes\ninterruptions:\n  - {when: Hi, click: OK, row: {A: b}}\n", "or turn to a record"),
        ("inputs", "pixels: true\ninputs", "no request can be checked on pixels. Remove `request` from line 9"),
        ("http://app.example/office/", "vnc://me:pw@host", "line 2: A VNC address takes no password"),
        ("notes\n", "notes\nchanges: {notes: {where: {id: $nobody}, adds: {}}}\n", "line 10: $nobody has no value"),
        (GOOD, "", "is empty"),
        (GOOD, "[" * 5000, "nested hundreds of levels"),
        (GOOD, "#" * 300_000, "larger than 256 kB"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(surefoot.SurefootError) as error:
        load(tmp_path, GOOD.replace(old, new))
    assert message in str(error.value)


TEXTS = st.text(st.sampled_from("a0 $*#{}[]:?,'\"-&!|>%@\\\né\u2028"), min_size=1, max_size=8).filter(str.strip)


@given(TEXTS, TEXTS)
def test_whatever_is_written_is_read_back(tmp_path_factory, one, other):
    name, value = template.escape(one), template.escape(other)
    aimed = Target(name, row={one: value}, within=value)
    steps = (
        Click(target=replace(aimed, role="cell", remember={other: "$key"}, unique=True)),
        OnRecord(places={one: value}),
        ChooseOption(target=aimed, value=value, cleared=True),
        Tick(target=aimed, question=Question(value), commit=Commit()),
        Fill(
            target=aimed,
            value=value,
            commit=Commit((Write("PUT /$key", {one: Value(value, "number")}, 200), Write("POST /b", {}))),
        ),
        Hover(target=Target("Menu", also=(one, other), if_shown=True), question=Question(name, value)),
        Fill(target=aimed, value=value, by_keys=True, spelled="31 Dec 1999"),
        Upload(target=aimed, value=value),
        PickDay(text=value),
        See(text=value),
    )
    change = Change("notes", {"id": "${record.id}"}, adds=({"kind": Value(value, "option"), "text": Value(name)},))
    workflow = Workflow(
        "http://app.example/",
        (),
        steps,
        setup=(Fill(target=Target(name), secret="pin"),),
        back=(Shortcut(key="Escape"),),
        interruptions=(Interruption(value, (Click(target=Target(name)),)), Interruption(name, steps[-2:])),
        source=Source("api", "http://app.example/notes", "X-Key", "items", search={"notes": {"id": "person"}}),
        contract=Contract({"record": Lookup("people", {"name": value})}, (change,)),
    )
    assert load(tmp_path_factory.getbasetemp(), dump(workflow)) == workflow


@pytest.mark.parametrize(
    ("url", "opened", "route"),
    [
        ("http://other.example:81", "http://other.example:81/office/", "POST /office/notes"),
        ("http://other.example/test/office/", "http://other.example/test/office/", "POST /test/office/notes"),
    ],
)
def test_another_address_moves_the_routes_with_it(tmp_path, url, opened, route):
    moved = addresses.moved(load(tmp_path, GOOD), url)
    assert (moved.url, moved.steps[-1].writes[0].route) == (opened, route)


def test_a_value_cannot_break_out_of_its_place_in_an_address(tmp_path):
    url = addresses.resolve(load(tmp_path, GOOD), "people/$who", {"who": "a/b?c=$d#"})
    assert url == "http://app.example/office/people/a%2Fb%3Fc%3D%24d%23"


def test_a_folder_stored_in_format_1_opens_whole(tmp_path):
    stored = surefoot.load(STORED)
    assert dump(stored) == (STORED / "workflow.yaml").read_text("utf-8")
    assert "Save Encounter" in stored.evidence["click | Save Encounter | "].beside
    shutil.copy(STORED / "recording.jsonl", tmp_path)
    assert compile_folder(tmp_path).inputs == stored.inputs == ("patient", "note")


def test_a_contract_stored_in_format_1_opens_whole_and_compiles_again(tmp_path):
    stored = surefoot.load(STORED / "checked")
    assert dump(stored) == (STORED / "checked/workflow.yaml").read_text("utf-8")
    shutil.copy(STORED / "checked/recording.jsonl", tmp_path)
    assert stored.contract and compile_folder(tmp_path).contract == stored.contract
