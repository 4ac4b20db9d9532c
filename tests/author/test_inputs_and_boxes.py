"""Inputs that are not one box's whole text: spread over several boxes, given as a code, or naming the box itself."""

from dataclasses import replace

import pytest
from demonstrations import Demonstration, control
from plain_recordings import FORM, HEADING, PEOPLE, act, draft_of, is_proven, noting, post, proof, select
from screens import table

from surefoot.author.rehearse.entered import entered_in
from surefoot.author.rehearse.replaying import Replay
from surefoot.batch import line_by_line
from surefoot.batch.commit_protocol import CommitProtocol
from surefoot.effects.check import Verdict
from surefoot.errors import NotSent, SurefootError
from surefoot.ledger.entry import Entry
from surefoot.match.find import Found
from surefoot.mcp import workflow_tool
from surefoot.replay import verbs
from surefoot.replay.context import Context, Environment
from surefoot.replay.filling import filling
from surefoot.replay.row import Ending
from surefoot.screen import Element, Field, Screen
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.values import Notation, Value
from surefoot.workflow import blanks, constants
from surefoot.workflow.looks import Look, Shows
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Choose, ChooseOption, Click, Fill, OnRecord, Tick

APP = "http://app.example/"
COUNTRIES = (("Germany", "DE"), ("France", "FR"))


def in_pieces(count):
    steps = (Fill(target=Target(str(n)), value=f"${{cell|piece {n} of {count}}}") for n in range(1, count + 1))
    return Workflow(APP, ("cell",), tuple(steps))


def test_a_time_goes_into_its_two_selects_though_one_was_left_alone():
    shown = Demonstration(control("select", "Hour", "08"), control("select", "Minute", "00"))
    assert sorted(shown.do("select", "Hour", "14").steps(at="14:00")) == [
        'choose "${at|piece 1 of 2}" in "Hour"',
        'choose "${at|piece 2 of 2}" in "Minute"',
    ]


@pytest.mark.parametrize(
    ("cell", "pieces"),
    [
        ("Olle Berg", ["Olle", "Berg"]),
        ("15 March 2027, 2:30 PM", ["15 March 2027", "2:30 PM"]),
        ("(212) 736-5000", ["212", "736", "5000"]),
    ],
)
def test_a_value_divides_where_a_person_would_divide_it(cell, pieces):
    workflow = in_pieces(len(pieces))
    assert [template.bind(step.value, {"cell": cell}) for step in workflow.steps] == pieces
    assert not blanks.obstacle(workflow, {"cell": cell})


@pytest.mark.parametrize("cell", ["Mary Ann Lee", "Berg, Olle", "Jean-Luc"])
def test_a_row_halts_if_its_value_does_not_divide_beyond_doubt(cell):
    assert "does not divide" in blanks.obstacle(in_pieces(2), {"cell": cell}).seen


@pytest.mark.parametrize(("shown", "unchecked"), [(slice(1), ["cell"]), (slice(2), [])])
def test_the_proof_must_show_every_piece(shown, unchecked):
    workflow = in_pieces(2)
    shows = tuple(Shows("box", Value(step.value), False) for step in workflow.steps[shown])
    assert replace(workflow, looks=(Look("GET /", shows=shows),)).unchecked == unchecked


def test_an_option_is_chosen_by_its_code_only_where_that_was_demonstrated():
    box = control("select", "Country", field="room", options=COUNTRIES)
    (shows,) = proof(box, "select", "Germany", {"room": "DE"}, select("Germany"), country="DE")
    assert shows.value == Value("$country", "option")
    context = Context(Environment(Workflow(APP, (), ()), None, None, {}, 0, False), {"country": "FR"})
    step = ChooseOption(target=Target("Country"), value="$country")
    move = verbs.plan(context, replace(step, by_code=True), Found(box), Screen())
    assert (move.action.value, context.codes) == ("France", {"FR": {"France"}})
    with pytest.raises(NotSent):
        verbs.plan(context, step, Found(box), Screen())


def test_a_number_is_no_code_unless_its_input_is_named_like_the_select():
    box = control("select", "Room", options=(("Elm", "1"), ("Oak", "2")))
    assert proof(box, "select", "Oak", {"room": "2"}, "", room="2") == []
    with pytest.raises(SurefootError, match="never appeared"):
        proof(box, "select", "Oak", {"room": "2"}, "", nights="2")


@pytest.mark.parametrize(("cell", "typed"), [("15%", "15"), ("$1,250.50", "1250.50")])
def test_a_box_for_numbers_is_given_no_unit(cell, typed):
    step = Fill(target=Target("Fee"), shown_as="number")
    assert filling(cell, step, control("textbox", "Fee"), Notation(typed=True)).typed == typed


def test_a_tag_may_be_sent_beside_those_that_the_record_has():
    form = replace(FORM, elements=(HEADING, control("textbox", "Tags"), FORM.elements[-1]))
    acts = act("type", form, "page:Tags", "urgent"), act("press", form, "page:Tags", "Enter")
    saving = act("click", form, "page:Save", sent=[post("/save", tags="urgent")])
    workflow = draft_of(act("click", PEOPLE, "0:Open"), *acts, saving, tag="urgent").workflow
    assert workflow.commits[0].writes[0].carries == {"tags": Value("$tag", "item")}


def test_an_input_may_name_the_column_and_then_no_one_field_is_expected():
    people = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}], controls=())
    boxes = (Element(day, "textbox", day, field=f"hours_{day.lower()}", groups=("row 0",)) for day in ("Mon", "Tue"))
    grid = replace(people, elements=(*boxes, control("button", "Save")))
    saving = act("click", grid, "page:Save", sent=[post("/save", hours_tue="7.5")])
    draft = draft_of(act("type", grid, "Tue", "7.5"), saving, day="Tue", hours="7.5")
    fill, commit = draft.workflow.steps
    assert (fill.target.name, commit.writes[0].carries) == ("$day", {"*": Value("$hours")})
    assert not list(entered_in(draft, Replay({}, Ending(True, "nothing"), [], [], grid, [], set(), None)))


def test_a_radio_with_no_label_is_proven_by_its_value():
    def page(value):
        return f"<input type=radio name=smokes value={value} checked>"

    box = control("radio", "Daily", False, field="smokes")
    (shows,) = proof(box, "click", None, {"smokes": "Daily"}, page("Daily"), smokes="Daily")
    assert [is_proven(shows, "", page(now), smokes="Never") for now in ("Never", "Daily")] == [True, False]


@pytest.mark.parametrize(("already_set", "unproven"), [({"Active"}, ["Active"]), (set(), [])])
def test_a_constant_that_the_app_keeps_and_the_proof_lacks_leaves_rows_unverified(already_set, unproven):
    steps = OnRecord(places={"h": "$name"}), Fill(target=Target("Note"), value="$note"), Tick(target=Target("Active"))
    look = Look("GET /", shows=(Shows("box note", Value("$note"), False),))
    workflow = constants.with_stored(Workflow(APP, ("name", "note"), steps, looks=(look,)), already_set)
    assert constants.unproven(workflow) == unproven


@pytest.mark.parametrize(("name", "other"), [("Save Ann", "Save Bo"), ("Save 2 changes", "Save 1 change")])
def test_save_may_name_the_record_or_count_the_changes(name, other):
    before, after = (replace(FORM, elements=(*FORM.elements[:2], Element("s", "button", n))) for n in ("Save", name))
    saving = act("click", after, "s", sent=[post("/save", note="Called")])
    draft = draft_of(act("click", PEOPLE, "0:Open"), act("type", before, "page:Note", "Called"), saving, note="Called")
    bound = draft.workflow.commits[0].target.bind({"name": "Bo Chan"}).name
    assert fits(bound, other) and not fits(bound, "Save all")


def test_an_edit_button_is_not_known_by_the_value_that_it_edits():
    edits = (Element(label, "button", "Edit", sections=(value, label)) for value, label in (("Old", "Note"), ("", "A")))
    form = replace(FORM, elements=(HEADING, control("textbox", "Note", "Old"), FORM.elements[-1]))
    editing = act("click", Screen(elements=(HEADING, *edits)), "Note", after=form)
    draft = noting(act("click", PEOPLE, "0:Open"), opening=editing, form=form)
    assert draft.workflow.steps[2].target.within == "Note"


def test_a_record_that_only_its_position_would_open_is_refused():
    links = Screen(elements=tuple(Element(str(n), "link", "Open") for n in range(3)))
    with pytest.raises(SurefootError, match="every row would open that one record"):
        noting(opening=act("click", links, "1"))


@pytest.mark.parametrize(("other", "value"), [("Cash [€1.00]", "Bank [$#]"), ("Bank [€9.00]", "Bank [€5.00]")])
def test_the_balance_in_an_options_label_may_vary_unless_it_tells_two_apart(other, value):
    shown = Demonstration(control("select", "From", options=(("Bank [€5.00]", "1"), (other, "2"))))
    assert shown.do("select", "From", "Bank [€5.00]").steps() == [f'choose "{value}" in "From"']


@pytest.mark.parametrize(("kind", "is_clicked"), [("toggles", False), ("", True)])
def test_an_option_that_a_second_click_turns_off_is_left_on(kind, is_clicked):
    context = Context(Environment(Workflow(APP, (), ()), None, None, {}, 0, False), {})
    option = Found(control("option", "Operator", True, format=kind))
    assert verbs.plan(context, Choose(target=Target("Operator")), option, Screen()).needless is not is_clicked


def test_a_route_may_have_any_word_where_other_records_links_have_another():
    people = table([{"Name": name} for name in ("Ann Lee", "Bo Chan", "Cy Diaz")])
    paths = ["/firms/17/edit", "/people/18/edit", "/firms/19/edit"]
    links = tuple(
        replace(each, role="link", does=APP + path[1:]) for each, path in zip(people.elements, paths, strict=True)
    )
    groups = tuple(
        replace(row, fields=(*row.fields, Field(path, ("link",), path, hidden=True)))
        for row, path in zip(people.groups, paths, strict=True)
    )
    saving = act("click", FORM, "page:Save", sent=[post(paths[0], note="Called")])
    acts = act("click", Screen(elements=links, groups=groups), "0:Open"), act("type", FORM, "page:Note", "Called")
    assert draft_of(*acts, saving, note="Called").workflow.commits[0].writes[0].route == "POST /$*/$firms_id/edit"


def test_an_input_that_names_a_plain_button_must_be_in_the_proof():
    steps = OnRecord(places={"h": "$name"}), Click(target=Target("$tier"))
    assert Workflow(APP, ("name", "tier"), steps, looks=(Look("GET /"),)).unchecked == ["tier"]


@pytest.mark.parametrize(("stored", "proof"), [(True, "in part"), (False, "whole")])
def test_the_protocol_takes_a_proof_without_a_stored_constant_for_a_part(stored, proof):
    steps = OnRecord(places={"h": "$name"}), Tick(target=Target("Active"), stored=stored)
    protocol = CommitProtocol(Workflow(APP, ("name",), steps, looks=(Look("GET /"),)), None, None, 0)
    assert protocol._proof(None, Verdict((), changed=True), "finished", "answered") == proof


@pytest.mark.parametrize(("stored", "outcome"), [(True, "unverified"), (False, "verified")])
def test_a_task_of_lines_and_a_tool_promise_no_more_than_the_proof_of_a_stored_constant(stored, outcome):
    steps = OnRecord(places={"h": "$name"}), Tick(target=Target("Active"), stored=stored)
    workflow = Workflow(APP, ("name",), steps, looks=(Look("GET /"),))
    line = Entry("f", 1, {}, outcome, proof="app")
    assert line_by_line._finished(line, [(workflow, line)]).state == outcome
    assert f"`{outcome}`" in workflow_tool._about_proof(workflow)
