"""Where an answer of the app shows what was entered, and that the place tells a right write from a wrong one."""

import hashlib
import json
from base64 import b64encode
from dataclasses import replace
from types import SimpleNamespace

import pytest
from demonstrations import control
from plain_recordings import FORM, HEADING, PAGE, PEOPLE, act, draft_of, is_proven, proof, select
from screens import table

from surefoot.author.compile.compiler import compiled
from surefoot.author.record.recording import Act, Recording, Sent
from surefoot.author.rehearse.entered import entered_in
from surefoot.author.rehearse.looks import looks_in
from surefoot.author.rehearse.places import places_of
from surefoot.author.rehearse.replaying import Replay
from surefoot.batch.app_check import AppChecker, best_read
from surefoot.effects.app.judge import has_its_entry, is_watched, judge, spoilt_boxes
from surefoot.effects.app.shown import shown_in
from surefoot.effects.app.view import View
from surefoot.match.requests import field_pattern
from surefoot.replay.row import Ending
from surefoot.screen import Exchange, Reply, Request, Screen
from surefoot.surfaces.browser.bodies import request_of
from surefoot.text.values import Notation, Value
from surefoot.workflow.looks import Look, Shows
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import OnRecord


def test_a_choice_is_proven_by_its_whole_label_though_a_count_in_it_varies():
    box = control("select", "Room", field="room", options=(("Elm (12 free)", "1"), ("Oak (3 free)", "2")))
    (shows,) = proof(box, "select", "Elm (12 free)", {"room": "1"}, select("Elm (11 free)"), room="Elm")
    labels = "Oak (2 free)", "Oak Annex (2 free)", "Old Oak (2 free)"
    assert [is_proven(shows, select(labels[0]), select(label), room="Oak") for label in labels] == [True, False, False]


def test_a_choice_is_proven_by_a_line_that_has_the_inputs_name_as_its_label():
    box = control("select", "Do", options=(("Mark as Paused", "1"), ("Mark as Won", "2")))
    assert not proof(box, "select", "Mark as Paused", {"do": "1"}, "<p>Tip: Paused</p>", status="Paused")
    (shows,) = proof(box, "select", "Mark as Paused", {"do": "1"}, "<p>Status: Paused</p>", status="Paused")
    assert [is_proven(shows, "", f"<p>Status: {now}</p>", status="Won") for now in ("Won", "Open")] == [True, False]


def test_a_yes_or_no_is_proven_in_any_of_its_words_but_not_by_an_empty_answer():
    box = control("select", "Paid", field="room", options=(("Yes", "Yes"), ("No", "No")))
    (in_form,) = proof(box, "select", "Yes", {"room": "Yes"}, select("Yes"), paid="yes")
    assert [is_proven(in_form, "", select(label), paid="FALSE") for label in ("No", "Yes")] == [True, False]
    (in_json,) = proof(box, "select", "Yes", {"room": "Yes"}, '{"room": "Yes"}', paid="yes")
    assert [is_proven(in_json, "", json.dumps({"room": text}), paid="no") for text in ("No", "")] == [True, False]


def checkboxes(*ticked, labels=("Sales", "Legal")):
    return "".join(
        f"<label><input type=checkbox {'checked' * (n in ticked)}>{text}</label>" for n, text in enumerate(labels)
    )


def test_a_checkbox_that_an_input_names_is_proven_by_its_label_if_no_other_has_that():
    (shows,) = proof(control("checkbox", "Sales", False), "click", None, {"t": "on"}, checkboxes(0), team="Sales")
    pages = checkboxes(0, 1), checkboxes(0), checkboxes(0, labels=("Legal", "Legal"))
    assert [is_proven(shows, checkboxes(), page, team="legal") for page in pages] == [True, False, False]


@pytest.mark.parametrize(
    ("page", "read", "places"),
    [
        ("<input type=hidden name=days value=365>", PAGE, ["box days hidden"]),
        ("<input type=hidden name=old_days value=365>", PAGE, []),
        ("<input name=days value=365>", Request("POST", "/view", (("days", "30"),), "query tab"), []),
    ],
    ids=["its own hidden field", "another one", "a form that comes back as it was posted"],
)
def test_a_hidden_field_proves_only_the_value_that_it_sends(page, read, places):
    box, sent = control("textbox", "Days", "30", field="days"), {"days": "365", "old_days": "365"}
    assert [shows.place for shows in proof(box, "type", "365", sent, page, read, days="365")] == places


def test_a_hash_or_a_uuid_in_a_fields_name_stands_for_any():
    names = "m_5a1ae352b795f65131fe82e3d0", "qty[550e8400-e29b-41d4-a716-446655440000]", "address2"
    assert [*map(field_pattern, names)] == ["m_*", "qty[*]", "address2"]
    assert "box m_*" in [shown.place for shown in shown_in("text/html", f"<input name={names[0]} value=a>".encode())]


def test_a_list_in_xml_has_an_entry_for_each_record():
    items = "".join(f"<item><name>{name}</name><town>{town}</town></item>" for name, town in ("AB", "CD"))
    towns = [each for each in shown_in("text/xml", f"<list>{items}</list>".encode()) if each.place.endswith("town")]
    assert [(town.is_listed, town.entry) for town in towns] == [(True, ("A", "B")), (True, ("C", "D"))]


def test_json_in_a_script_may_have_escapes_that_only_javascript_knows():
    shown = shown_in("text/html", rb'<script>tags = {"a": "1 \x3C 2", "b": "C:\\x"}</script>')
    assert [each.text for each in shown] == ["1 < 2", "C:\\x"]


def test_the_read_with_the_records_own_line_is_preferred_to_a_later_one_without():
    look = Look("GET /all", shows=(Shows("*.town", Value("Ely"), False, ("Ann Lee",)),))
    answers = b'[{"name": "Ann Lee", "town": "Rye"}]', b'[{"id": 4, "town": "Rye"}]'
    whole, changes = (Exchange(Request("GET", "/all"), "", answer=answer) for answer in answers)
    assert best_read(look, [whole, changes]) is whole


@pytest.mark.parametrize(("place", "keys"), [("box name", ()), ("box town", ("ann lee",))])
def test_an_answer_must_still_show_the_key_unless_the_task_renames_the_record(place, keys):
    look = Look("GET /people/ann", shows=(Shows(place, Value("$new"), False),))
    steps = (OnRecord(places={"Name": "$name"}),)
    workflow = Workflow("http://app.example/", ("name", "new"), steps, looks=(look,))
    page = Exchange(PAGE, "", media="text/html", answer=b"<input name=name value='Ann Lee'><input name=town value=Ely>")
    intent = AppChecker(workflow, SimpleNamespace(kept=lambda: [page]), None).before({"name": "Ann Lee", "new": "Moss"})
    assert intent.views[0].keys == keys


def test_a_key_with_unseen_marks_has_the_fingerprint_that_ledgers_hold():
    workflow = Workflow("http://app.example/", ("name",), (OnRecord(places={"Name": "$name"}),))
    stored = hashlib.sha256(json.dumps([["name", "ann\u200b lee"]]).encode()).hexdigest()[:32]
    assert workflow.fingerprint({"name": "Ann\u200b Lee"}) == stored


def test_a_list_proves_a_state_beside_a_key_with_a_prefix():
    def listing(state):
        return table([{"Path": "/shop-17", "Running": state}, {"Path": "/shop-18", "Running": "true"}], ("Stop",))

    page, stop = Request("GET", "/", kind="page"), Sent(Request("POST", "/stop", (("path", "/shop-17"),)), status=200)
    press = Act("click", listing("true"), listing("true").element("0:Stop"), sent=[stop], after=listing("false"))
    draft = compiled(Recording("http://app.example/", {"id": "17"}, [press], [Sent(page, status=200)]))
    rows = b"<table><tr><td>/shop-17<td>false<tr><td>/shop-18<td>true</table>"
    answers = [Exchange(page, "", media="text/html", answer=rows)]
    (look,) = looks_in(draft, Replay({}, Ending(True, "nothing"), [], [], Screen(), answers, set(), None))
    assert look.shows[0].beside == ("/shop-$id",)
    assert not has_its_entry(look.shows[0].bind({"id": "19"}), shown_in("text/html", rows), {"19"})


def test_a_servlets_session_is_no_part_of_a_path():
    raw = {"url": "http://app.example/people/7;jsessionid=A1B2", "method": "GET", "headers": {}}
    assert request_of({"request": raw, "resourceType": "Document"}, "").path == "/people/7"


def test_an_amount_may_be_sent_and_kept_in_cents():
    form = replace(FORM, elements=(HEADING, control("textbox", "Fee", "5.00"), FORM.elements[-1]))
    save = Sent(Request("POST", "/save", (("fee", "1250"),), numbers=("fee",)), Reply(200), 200)
    acts = act("click", PEOPLE, "0:Open"), act("type", form, "page:Fee", "12.50")
    draft = draft_of(*acts, act("click", form, "page:Save", sent=[save]), fee="12.50")
    assert draft.workflow.commits[0].writes[0].carries == {"fee": Value("$fee", "hundredths")}
    entered = list(entered_in(draft, Replay({}, Ending(True, "nothing"), [], [], form, [], set(), None)))
    (shows,), _ = places_of(draft, shown_in("", b'{"limit": 1250, "fee": 1250}'), entered, of_list=False)
    assert [is_proven(shows, "{}", f'{{"fee": {cents}}}', fee="7.1") for cents in (710, 71)] == [True, False]


@pytest.mark.parametrize(
    "answer",
    [
        lambda note: json.dumps({"fields": [{"key": "Note", "value": note}, {"key": "Other", "value": "Letter"}]}),
        lambda note: json.dumps({"content": b64encode(json.dumps({"note": note}).encode()).decode()}),
        lambda note: ")]}'\n" + json.dumps({"note": note}),
        lambda note: f'1:"$Sreact.fragment"\n0:["$",{json.dumps({"note": note})}]',
    ],
    ids=["a list of fields", "Base64", "a guard", "React's stream"],
)
def test_json_is_read_however_it_is_wrapped(answer):
    box = control("textbox", "Note", "Old")
    (shows,) = proof(box, "type", "Called", {"note": "Called"}, answer("Called"), media="text/plain", note="Called")
    old, new = (shown_in("text/plain", answer(note).encode()) for note in ("Old", "Letter"))
    verdicts = (judge(shows.bind({"note": "Letter"}), old, now, Notation(typed=True), 0) for now in (new, old))
    assert [not verdict.differences for verdict in verdicts] == [True, False]


@pytest.mark.parametrize(("sent", "places"), [({"optIn": "true"}, ["optIn"]), ({"optIn": "true", "paid": "true"}, [])])
def test_the_only_checkbox_is_the_writes_only_flag(sent, places):
    found = proof(control("checkbox", "Newsletter", False), "click", None, sent, '{"optIn": true}', news="yes")
    assert [shows.place for shows in found] == places


@pytest.mark.parametrize(
    ("more", "after", "is_spoilt"), [("", "Clark", True), ("", "Jane Smith", False), ("readonly", "Clark", False)]
)
def test_a_box_that_the_task_leaves_alone_must_keep_its_words(more, after, is_spoilt):
    old, new = (shown_in("", f"<input name=last value='{text}' {more}>".encode()) for text in ("Jane Clark", after))
    view = View(Look("GET /"), tuple(shown for shown in old if is_watched(shown, set())), (), ())
    assert bool(spoilt_boxes(view, new, Notation()).differences) is is_spoilt


@pytest.mark.parametrize(("names", "proves"), [(["Note", "City"], True), (["Note", "Note"], False)])
def test_a_list_that_has_a_fields_name_twice_is_a_history_and_proves_nothing(names, proves):
    answer = shown_in("", json.dumps([{"field": name, "to": "Called"} for name in names]).encode())
    assert has_its_entry(Shows("*.to", Value("Called"), False, ("Note",)), answer, {"ann lee"}) is proves
