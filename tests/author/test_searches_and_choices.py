"""Records that are looked for by a part of their key, and choices whose labels hold more than the input."""

import contextlib
from base64 import b64encode
from dataclasses import replace

import pytest
from demonstrations import control
from plain_recordings import FORM, HEADING, PEOPLE, act, draft_of, noting, post
from screens import table

from surefoot.author.compile.compiler import compiled
from surefoot.author.record.recording import Recording, Sent
from surefoot.author.rehearse.rehearsal import repaired
from surefoot.author.rehearse.replaying import Replay
from surefoot.errors import NotSent, SurefootError
from surefoot.match import spelling
from surefoot.match.find import Found, find
from surefoot.match.harmless import Rules
from surefoot.reasons import Reason
from surefoot.replay import verbs
from surefoot.replay.context import Context, Environment
from surefoot.replay.locate import Locator
from surefoot.replay.row import Ending
from surefoot.screen import Element, Field, Reply, Request, Screen
from surefoot.surfaces.browser.bodies import request_of
from surefoot.text import template
from surefoot.text.values import unindented
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Choose, ChooseOption, Click, Fill


def stopped_at(workflow, number, cause, screen=FORM):
    ending = Ending(False, "nothing", Reason(cause, step=number), stop=(workflow.steps[number - 1], None))
    return Replay({}, ending, [], [], screen, [], set(), None)


def test_a_first_and_a_last_name_in_two_boxes_are_words_of_the_key():
    search = Screen(elements=(control("textbox", "First"), control("textbox", "Last")))
    first, last, *_ = noting(
        act("type", search, "page:First", "Ann"), act("type", search, "page:Last", "Le")
    ).workflow.steps
    assert [template.bind(step.value, {"name": "Mary Jo O'Neil"}) for step in (first, last)] == ["Mary", "O'Neil"]


def test_a_search_is_given_the_whole_key_unless_that_finds_nothing():
    draft = noting(act("type", Screen(elements=(control("textbox", "Search"),)), "page:Search", "Lee"))
    mended, _ = repaired(draft, lambda workflow: stopped_at(workflow, 2, "record_missing"))
    assert [workflow.steps[0].value for workflow in (draft.workflow, mended)] == ["$name", "${name|last word}"]


@pytest.mark.parametrize(("letters", "clicked"), [("ABCDEFGHIJKL", "C"), ("SML", "L")])
def test_a_letter_of_an_index_follows_the_key(letters, clicked):
    index = Screen(elements=tuple(control("link", letter) for letter in letters))
    assert noting(act("click", index, "page:L")).workflow.steps[0].target.bind({"name": "Bo Chan"}).name == clicked


@pytest.mark.parametrize(("typed", "searched"), [("$name", {"Ann Lee"}), ("${name|last word}", set())])
def test_on_pixels_only_a_search_for_the_whole_key_is_a_second_opinion(monkeypatch, typed, searched):
    steps = Fill(target=Target("Search"), value=typed), Click(target=Target("Open", row={"Name": "$name"}))
    workflow, asked = Workflow("http://app.example/", ("name",), steps, pixels=True), []
    monkeypatch.setattr(spelling, "doubt", lambda *_, searched, **__: asked.append(searched))
    context = Context(Environment(workflow, None, None, {}, 0, False), {"name": "Ann Lee"})
    Locator(context, steps[1], None)._check_spelling(PEOPLE, None)
    assert asked == [searched]


def test_a_filters_apply_is_no_commit_and_its_bare_post_is_known_by_its_word():
    search = Screen(elements=(control("textbox", "Search"), control("button", "Apply")))
    sent = [post("/people", action="endQuery"), Sent(Request("GET", "/people"))]
    draft = noting(act("type", search, "page:Search", "Ann Lee"), act("click", search, "page:Apply", sent=sent))
    assert (len(draft.workflow.commits), [read.marked for read, _ in draft.maybe_reads]) == (
        1,
        [{"action": "endQuery"}],
    )


@pytest.mark.parametrize(("path", "commits"), [("/draft", 1), ("/step", 2)])
def test_a_draft_that_a_timer_sent_after_a_click_is_held(path, commits):
    form = replace(FORM, elements=(*FORM.elements, control("button", "Next")))
    acts = [act("click", PEOPLE, "0:Open"), act("type", form, "page:Note", "Called")]
    acts.append(act("click", form, "page:Next", sent=[post(path, note="Called")]))
    acts.append(act("click", form, "page:Save", sent=[post("/save", note="Called")]))
    assert len(draft_of(*acts, note="Called").workflow.commits) == commits


def test_a_box_that_was_named_by_the_records_data_is_found_by_its_field():
    def form(name):
        return replace(FORM, elements=(HEADING, Element("box", "textbox", name, field="note"), FORM.elements[-1]))

    draft = noting(form=form("None yet"), box="box")
    mended, _ = repaired(draft, lambda workflow: stopped_at(workflow, 3, "control_missing", form("[note box]")))
    assert find(form("Called in May"), mended.steps[2].target, ("textbox",)).element.ref == "box"
    assert not isinstance(find(form("Called in May"), Target("[town box]"), ("textbox",)), Found)


def test_a_text_that_is_a_button_only_under_the_pointer_is_clicked_as_a_text():
    text = Element("t", "text", "People", "People", place="ul > li 2")
    draft = noting(act("click", Screen(elements=(control("button", "People"), text)), "page:People"))
    mended, _ = repaired(draft, lambda workflow: stopped_at(workflow, 1, "control_missing", Screen(elements=(text,))))
    assert (draft.workflow.steps[0].target.role, mended.steps[0].target.role) == ("", "text")


def test_the_word_before_an_address_in_an_only_hit_may_be_any():
    opening = act("click", table([{"Issue": "Timeout: ann@example.org"}]), "0:Open")
    saving = act("click", FORM, "page:Save", sent=[post("/save")])
    workflow = compiled(Recording("http://app.example/", {"email": "ann@example.org"}, [opening, saving], [])).workflow
    assert workflow.steps[0].row == {"Issue": "$*: $email"}


def test_a_task_whose_only_write_came_before_its_record_is_refused():
    syncing = act("click", FORM, "page:Save", sent=[Sent(Request("PUT", "/sync", kind="page"), status=200)])
    with pytest.raises(SurefootError, match="Nothing was seen to be saved after you chose the record"):
        draft_of(syncing, act("click", PEOPLE, "0:Open"), act("type", FORM, "page:Note", "Called"), note="Called")


@pytest.mark.parametrize(("other", "name"), [("Edit row 9", "Edit row $#"), ("Edit row 4", "Edit row 4")])
def test_a_number_in_a_rows_button_may_be_any_if_other_rows_have_another(other, name):
    edits = (replace(each, name=text) for each, text in zip(PEOPLE.elements, ("Edit row 4", other), strict=True))
    opening = act("click", replace(PEOPLE, elements=tuple(edits)), "0:Open")
    assert noting(opening=opening).workflow.steps[0].target.name == name


def test_a_fold_may_sum_up_what_its_boxes_hold():
    closed = Screen(elements=(HEADING, Element("fold", "button", "Contact · 555 0100", closed=True)))
    form = replace(FORM, elements=(*FORM.elements, closed.elements[1], control("textbox", "Phone", "555 0100")))
    draft = noting(act("click", PEOPLE, "0:Open"), opening=act("click", closed, "fold"), form=form)
    assert draft.workflow.steps[2].target.name == "Contact · $*"


@pytest.mark.parametrize(
    ("labels", "value"), [(("Mark as Paused", "Mark as Closed"), "Mark as $status"), (("— Paused", "Open"), "$status")]
)
def test_an_option_is_chosen_by_the_input_in_its_label(labels, value):
    form = replace(
        FORM, elements=(*FORM.elements, control("select", "Do", options=tuple(zip(labels, "12", strict=True))))
    )
    saving = act("click", form, "page:Save", sent=[post("/save", do="1")])
    draft = draft_of(act("click", PEOPLE, "0:Open"), act("select", form, "page:Do", labels[0]), saving, status="Paused")
    assert draft.workflow.steps[2].value == value


@pytest.mark.parametrize(("cell", "label"), [("TRUE", "Yes"), ("n", "No"), ("1", None), ("maybe", None)])
def test_any_word_for_yes_or_no_chooses_that_option_or_radio(cell, label):
    workflow = Workflow("http://app.example/", ("paid",), ())
    context = Context(Environment(workflow, None, None, {}, 0, False), {"paid": cell})
    select = control("select", "Paid", options=(("Yes", "a"), ("No", "b")))
    screen = Screen(elements=(select, control("radio", "Yes", False), control("radio", "No", False)))
    with contextlib.nullcontext() if label else pytest.raises(NotSent):
        move = verbs.plan(context, ChooseOption(target=Target("Paid"), value="$paid"), Found(select), screen)
        assert move.action.value == label
    with contextlib.nullcontext() if label else pytest.raises(NotSent):
        assert Locator(context, Choose(target=Target("$paid")), None).take(screen)[0].element.name == label


def test_a_question_may_quote_the_value_that_is_replaced():
    form = replace(FORM, elements=(HEADING, control("textbox", "Note", "Old text"), FORM.elements[-1]))
    saving = act("click", form, "page:Save", sent=[post("/save", note="Called")], confirm="Replace Old text?")
    draft = draft_of(act("click", PEOPLE, "0:Open"), act("type", form, "page:Note", "Called"), saving, note="Called")
    assert draft.workflow.commits[0].question.text == "Replace $*?"


def test_a_later_list_that_shows_the_key_keeps_nothing_of_the_demonstrated_record():
    pages = table([{"Title": "About Ann Lee"}, {"Title": "Welcome"}], ("Edit",), "card")
    draft = noting(act("click", PEOPLE, "0:Open"), opening=act("click", pages, "0:Edit"))
    assert not any("Ann Lee" in text for step in draft.workflow.steps for text in step.templates())


def test_a_box_that_shares_its_name_with_one_to_be_filled_is_no_check_before_that():
    boxes = (
        Element("key", "textbox", "[textbox box]", "Ann Lee", field="a"),
        Element("text", "textbox", "[textbox box]"),
    )
    form = Screen(elements=(*(replace(box, place=box.name) for box in boxes), FORM.elements[-1]))
    assert [step.verb for step in noting(form=form, box="text").workflow.steps[:2]] == ["click", "fill"]


@pytest.mark.parametrize(("cell", "label"), [("Apples", "—— Apples"), ("Other", "Other")])
def test_an_indented_option_is_chosen_only_if_none_has_the_exact_label(cell, label):
    context = Context(
        Environment(Workflow("http://app.example/", ("kind",), ()), None, None, {}, 0, False), {"kind": cell}
    )
    select = control("select", "Kind", options=(("— Other", "1"), ("—— Apples", "2"), ("Other", "3")))
    move = verbs.plan(context, ChooseOption(target=Target("Kind"), value="$kind"), Found(select), Screen())
    assert move.action.value == label


def test_only_the_dashes_before_a_word_are_an_indent():
    assert [unindented(label) for label in ("—— Apples", "-5", "> 50", "Semi-urgent")] == [
        "Apples",
        "-5",
        "> 50",
        "Semi-urgent",
    ]


@pytest.mark.parametrize(("value", "other", "keys"), [("Paused", "Won", ["name"]), ("C-17", "C-18", ["name", "to"])])
def test_an_input_that_chooses_one_of_several_buttons_names_a_record_only_if_it_is_like_a_key(value, other, keys):
    page = Screen(elements=(HEADING, control("button", f"Move to {value}"), control("button", f"Move to {other}")))
    moving = act("click", page, f"page:Move to {value}", sent=[post("/move")])
    draft = draft_of(act("click", PEOPLE, "0:Open"), moving, to=value)
    assert ([key.about for key in draft.subject.names], draft.workflow.commits[0].target.name) == (keys, "Move to $to")


@pytest.mark.parametrize(("role", "cells"), [("checkbox", []), ("", ["1"])], ids=["a tick", "a hidden field"])
def test_the_value_of_a_rows_own_tick_is_no_key(role, cells):
    row = replace(
        PEOPLE.groups[0], fields=(*PEOPLE.groups[0].fields, Field("f", ("hidden id_*",), "1", ("box",), True))
    )
    people = Screen(elements=(*PEOPLE.elements, *[Element("box", role, "Done")] * bool(role)), groups=(row,))
    assert [cell.value for cell in noting(opening=act("click", people, "0:Open")).subject.cells] == cells


def test_a_header_tells_the_read_from_the_write_on_one_route():
    def action(name, body):
        entries = [{"bytes": b64encode(body.encode()).decode()}]
        raw = {"url": "http://app.example/", "method": "POST", "postDataEntries": entries}
        paused = {"request": raw | {"headers": {"Next-Action": name * 20}}, "resourceType": "Fetch"}
        return Sent(request_of(paused, ""), Reply(200, fields=(("record.name", "Ann Lee"),)), 200)

    acts = act("click", PEOPLE, "0:Open", sent=[action("7f", "[7]")]), act("type", FORM, "page:Note", "Called")
    draft = draft_of(*acts, act("click", FORM, "page:Save", sent=[action("4b", '[7,"Called"]')]), note="Called")
    assert [read.marked for read in draft.unrehearsed().reads] == [{"next-action": "7f" * 20}]


@pytest.mark.parametrize(("fields", "reads"), [((), ["DELETE /session"]), ((("id", "7"),), [])])
def test_an_empty_call_before_the_password_is_asked_for_may_be_needed(fields, reads):
    entry = Screen(elements=(control("textbox", "Password", format="password"), control("button", "Enter")))
    acts = [act("type", entry, "page:Password", "", secret="password"), act("click", entry, "page:Enter")]
    acts += [act("click", PEOPLE, "0:Open"), act("click", FORM, "page:Save", sent=[post("/save")])]
    early = Sent(Request("DELETE", "/session", fields), Reply(200), 200, at=-1)
    draft = compiled(Recording("http://app.example/", {"name": "Ann Lee"}, acts, [early]))
    assert [read.route for read, _ in draft.maybe_reads] == reads


@pytest.mark.parametrize(
    ("drawn", "saved", "other"),
    [({}, {"go": "1"}, {"delete": "1"}), ({"redraw": "1"}, {"redraw": "0"}, {"redraw": "0"})],
    ids=["the save has a field more", "a flag"],
)
def test_a_select_that_posts_its_form_to_redraw_it_reads_and_no_other_post_does(drawn, saved, other):
    def posted(**fields):
        page = Reply(200, fields=(("text", "Region Town Note Save"),))
        return Sent(Request("POST", "/people", (("region", "South"), *fields.items()), kind="page"), page, 200)

    form = replace(FORM, elements=(*FORM.elements, control("select", "Region")))
    choosing = act("select", form, "page:Region", "South", sent=[posted(**drawn)])
    saving = act("click", form, "page:Save", sent=[posted(**saved)])
    rules = Rules(draft_of(act("click", PEOPLE, "0:Open"), choosing, saving, region="South").unrehearsed())
    assert [rules.is_read(posted(**fields).request) for fields in (drawn, saved, other)] == [True, False, False]


def test_a_button_of_signs_is_named_by_them():
    arrows = (Element(sign, "button", "[icon 0]", code=sign) for sign in "><")
    draft = noting(act("click", Screen(elements=tuple(arrows)), ">"))
    assert draft.workflow.steps[0].target.name == "[> button]"


def test_a_double_click_on_a_text_is_a_step_though_its_first_click_did_nothing():
    text = Element("t", "text", "People", "People", place="ul > li 2")
    menu = Screen(elements=(replace(text, ref="s", role="spot"), text))
    assert noting(act("click", menu, "s"), act("second_click", menu, "s")).workflow.steps[0].verb == "double_click"
