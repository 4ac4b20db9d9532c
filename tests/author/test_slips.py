"""What a person does by mistake while they demonstrate must not be done to every record."""

from dataclasses import replace

import pytest
from demonstrations import control
from plain_recordings import FORM, HEADING, PEOPLE, act, draft_of, post
from screens import table

from surefoot.author.compile import binding
from surefoot.author.compile.paging import without_paging
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.screen import Element, Field, Group, Screen

OTHERS = control("textbox", "City", "Lund"), control("checkbox", "VIP", False), control("button", "More")
WIDE = replace(FORM, elements=(*FORM.elements, *OTHERS), address="/ann")
TICKED = replace(WIDE, elements=tuple(replace(each, checked=each.name == "VIP" or None) for each in WIDE.elements))
LEAN = ['click "Open" in the row where Name is "$name"', 'check that heading 1 is "$name"', 'fill "Note" with "$note"']


def opening(number=0):
    return act("click", PEOPLE, f"{number}:Open")


def typing(box, text):
    return act("type", WIDE, f"page:{box}", text)


def saving(note="Called", status=303):
    return act("click", WIDE, "page:Save", sent=[replace(post("/save", note=note), status=status)])


def steps_of(*acts):
    return [step.describe({}) for step in draft_of(*acts, note="Called").workflow.steps]


@pytest.mark.parametrize(
    "slip",
    [
        lambda: [typing("City", "Lund")],
        lambda: [typing("City", "Called"), act("click", WIDE, "page:More"), typing("City", "Lund")],
        lambda: [act("click", WIDE, "page:VIP"), act("click", TICKED, "page:VIP")],
        lambda: [act("click", WIDE, "page:VIP"), act("second_click", TICKED, "page:VIP")],
        lambda: [typing("Note", "Caled"), saving("Caled")],
    ],
    ids=["undone", "the wrong box", "ticked and unticked", "a double click on a checkbox", "a typo that was saved"],
)
def test_a_slip_that_was_put_right_is_no_step(slip):
    steps = steps_of(opening(), *slip(), typing("Note", "Called"), saving())
    assert [step for step in steps if "More" not in step] == [*LEAN, 'click "Save"']


@pytest.mark.parametrize(("status", "presses"), [(303, 1), (200, 2)])
def test_a_second_press_is_a_step_only_if_the_app_answered_the_first_otherwise(status, presses):
    steps = steps_of(opening(), typing("Note", "Called"), saving(status=status), saving())
    assert steps == [*LEAN, *['click "Save"'] * presses]


def test_a_day_from_the_browsers_own_picker_is_a_step_though_its_box_showed_it_at_once():
    form = replace(WIDE, elements=(*WIDE.elements, control("textbox", "Due", "2027-03-15", format="date")))
    steps = steps_of(opening(), act("type", form, "page:Due", "2027-03-15"), typing("Note", "Called"), saving())
    assert 'fill "Due" with "2027-03-15"' in steps


def test_a_save_that_was_refused_for_an_empty_box_is_no_step():
    steps = steps_of(opening(), typing("Note", "Called"), saving(status=422), typing("City", "Oslo"), saving())
    assert steps == [*LEAN, 'fill "City" with "Oslo"', 'click "Save"']


def test_a_visit_to_another_record_is_no_step():
    other = replace(WIDE, elements=(replace(HEADING, name="Bo Chan", value="Bo Chan"), control("link", "People")))
    detour = opening(1), act("click", other, "page:People")
    assert steps_of(*detour, opening(), typing("Note", "Called"), saving()) == [*LEAN, 'click "Save"']


@pytest.mark.parametrize(("address", "clicks"), [("http://app.example/ann", 1), ("", 2)])
def test_a_click_that_a_link_did_not_take_is_no_step(address, clicks):
    people = replace(PEOPLE, elements=tuple(replace(each, does=address) for each in PEOPLE.elements))
    twice = (act("click", people, "0:Open") for _ in range(2))
    assert steps_of(*twice, typing("Note", "Called"), saving()).count(LEAN[0]) == clicks


def test_a_demonstration_on_two_records_is_refused():
    with pytest.raises(SurefootError, match='also did the task for "Bo Chan"'):
        steps_of(opening(), typing("Note", "Called"), saving(), opening(1), typing("Note", "Next"), saving("Next"))


def test_a_name_on_the_next_page_is_no_confirmation():
    name = Element("t", "text", "Carla Berg", "Carla Berg", place="tr > td 1 > div 1")
    assert steps_of(opening(), typing("Note", "Called"), replace(saving(), shown=[name]))[-1] == 'click "Save"'


def pages_of(first, second):
    """The verbs that are kept of: set the first control, click Next, and set the second."""
    one, other = (replace(page, elements=(*page.elements, control("button", "Next"))) for page in (first, second))
    acts = [Act("fill", one, one.elements[0], "7"), Act("click", one, one.elements[-1])]
    acts.append(Act("fill", other, other.elements[0], "8"))
    return [each.verb for each in without_paging(acts, binding.of_inputs({"name": "Ann Lee"}), [])]


def test_next_is_a_step_after_a_page_of_lines_that_were_filled_in():
    first, second = (table([{"Question": text} for text in texts], ("Answer",)) for texts in ("AB", "CD"))
    assert pages_of(first, second) == ["fill", "click", "fill"]


def test_next_is_a_step_if_it_leads_to_other_boxes():
    def page(box, name):
        texts = (Element(str(n), "text", "Help", "Help", place=f"p {n}") for n in range(4))
        card = Group("card", "lone", (Field("name", ("Name",), name),))
        return Screen(elements=(Element(box, "textbox", box, groups=("card",)), *texts), groups=(card,))

    assert pages_of(page("Code", "Step 1"), page("Note", "Ann Lee")) == ["fill", "click", "fill"]
