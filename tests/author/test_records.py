"""What the compiler keeps about the demonstrated record, from recordings made of plain values."""

import contextlib
from dataclasses import replace

import pytest
from screens import table

from surefoot.author.compile import binding, sightings
from surefoot.author.compile.confirmation import confirmation
from surefoot.author.compile.paging import without_paging
from surefoot.author.compile.phrasing import Phrasing
from surefoot.author.compile.subject import find_subject
from surefoot.author.record.recording import Act
from surefoot.errors import NotSent
from surefoot.match.find import Found, find
from surefoot.replay.context import Context, Environment
from surefoot.replay.invariants import Invariants
from surefoot.replay.locate import Locator
from surefoot.screen import Element, Field, Listing, Neighbour, Screen, Side
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.values import Notation
from surefoot.workflow.evidence import key as evidence_key
from surefoot.workflow.model import Evidence, Workflow
from surefoot.workflow.parts import CLICKABLE, Commit, Target
from surefoot.workflow.steps import Click


def page(texts=(), *controls, address="/record"):
    """`texts` are by their places."""
    facts = (Element(place, "text", text, text, place=place) for place, text in dict(texts).items())
    return Screen(address, (*facts, *controls, Element("save", "button", "Save")))


def click(screen, ref, *shown):
    return Act("click", screen, screen.element(ref), shown=list(shown))


def opening(rows, record_page, **inputs):
    """The person opens the first row, and saves. Returns the acts and their subject."""
    acts = [click(rows if isinstance(rows, Screen) else table(rows), "0:Open"), click(record_page, "save")]
    return acts, find_subject(acts, binding.of_inputs(inputs))


def checked(rows, texts, **inputs):
    return sightings.checks(*opening(rows, page(texts), **inputs))[1]


def is_on_record(places, texts, **values):
    try:
        bound = {place: template.bind(pattern, values) for place, pattern in places.items()}
        return bool(Invariants(bound).record(page(texts)))
    except NotSent:
        return False


@pytest.mark.parametrize(
    ("listed", "layout"),
    [
        ("{last}, {first}", {"heading 1": "{first} {last}"}),
        ("{first} {last}", {"heading 1": "Patient: {last}, {first} (F)"}),
        ("{first} {last}", {"heading 1": "{last} {first}"}),
        ("{first} {last}", {"Surname": "{last}", "Given name": "{first}"}),
        ("{last}, {first}", {"Surname": "{last}", "Given name": "{first}"}),
    ],
)
def test_a_name_in_another_order_or_in_two_places_binds_the_page(listed, layout):
    def shown(first, last):
        return {place: text.format(first=first, last=last) for place, text in layout.items()}

    name = listed.format(first="Omar", last="Haddad")
    places = checked([{"Name": name}, {"Name": "Other"}], shown("Omar", "Haddad"), name=name)
    people = [("Ann", "Lee"), ("Anne", "Lee"), ("Lee", "Ann"), ("Mary Ann", "Lee"), ("Mary", "Lee")]
    for first, last in people:
        name = listed.format(first=first, last=last)
        assert [other for other in people if is_on_record(places, shown(*other), name=name)] == [(first, last)]


def test_a_name_in_two_columns_is_one_key_and_both_cells_are_guarded():
    rows = [{"Last": "Haddad", "First": "Omar"}, {"Last": "Lee", "First": "Anne"}, {"Last": "Lee", "First": "Ann"}]
    acts, subject = opening(rows, page(), name="Omar Haddad")
    target = Phrasing(acts, subject, "", Notation()).steps[0].target
    found = find(table(rows), target.bind({"name": "Ann Lee"}), CLICKABLE)
    assert (found.element.ref, [cell.ref for cell in found.cells]) == ("2:Open", ["2:First", "2:Last"])


def test_a_login_that_equals_a_first_name_is_not_taken_for_it():
    rows = [{"First name": "Anna", "Login": "anna"}, {"First name": "Bo", "Login": "bek"}]
    assert checked(rows, {"First name": "Anna", "Account": "anna"}, user="anna") == {"Account": "$user"}


@pytest.mark.parametrize(("other", "stand_in"), [("big-one", "$projects_id"), ("Big%20One", "$name")])
def test_an_address_is_the_name_only_if_other_records_bear_that_out(other, stand_in):
    screen = table([{"Name": "Alpha"}, {"Name": "Big One"}])
    links = (Field(key, ("link",), f"/projects/{key}", hidden=True) for key in ("alpha", other))
    groups = (replace(group, fields=(*group.fields, link)) for group, link in zip(screen.groups, links, strict=True))
    _, subject = opening(replace(screen, groups=tuple(groups)), page(), name="Alpha")
    assert binding.address("/projects/alpha/news", subject.known) == f"/projects/{stand_in}/news"


def test_a_word_beside_the_key_varies_if_it_is_one_of_the_records_values():
    assert checked([{"No": "16"}], {"heading 1": "Bug #16", "Tracker": "Bug"}, id="16") == {"heading 1": "$* #$id"}
    assert checked([{"No": "16"}], {"heading 1": "Order #16"}, id="16") == {"heading 1": "Order #$id"}


def test_a_title_beside_the_name_is_read_from_the_row():
    rows = [{"Title": "Mr", "Name": "Bo Ek"}, {"Title": "Mr", "Name": "Cy Ott"}, {"Title": "Dr", "Name": "Di Roy"}]
    assert checked(rows, {"heading 1": "Mr Bo Ek"}, name="Bo Ek") == {"heading 1": "$title $name"}


def test_a_number_sign_in_the_sheet_need_not_be_in_the_list():
    _, subject = opening([{"No": "16"}, {"No": "17"}], page(), ticket="#16")
    assert [fits(template.bind(subject.pick.row["No"], {"ticket": key}), "17") for key in ("#17", "17", "#7")] == [
        1,
        1,
        0,
    ]


@pytest.mark.parametrize(("given", "typed", "then"), [("#16", "16", "17"), ("16", "#16", "#17")])
def test_a_number_is_typed_with_or_without_its_sign_as_demonstrated(given, typed, then):
    search = Screen(elements=(Element("box", "textbox", "Search"),))
    acts = [Act("fill", search, search.element("box"), typed), *opening([{"No": "16"}, {"No": "17"}], page())[0]]
    step = Phrasing(acts, find_subject(acts, binding.of_inputs({"no": given})), "", Notation()).steps[0]
    assert template.plain(template.bind(step.value, {"no": given.replace("6", "7")})) == then


def test_a_record_is_not_known_by_a_sentence_of_its_description():
    sentence = "The printer on the second floor jams twice a day."
    rows = [{"About": sentence, "Asset": "printer-2"}, {"About": "Other.", "Asset": "desk-9"}]
    _, subject = opening(rows, page({"div > p 1": sentence}))
    assert subject.pick.row == {"Asset": "printer-2"}


def test_a_menu_is_no_list_of_records():
    menu = table([{".nav-label": "Invoices", ".badge": "3"}, {".nav-label": "Orders", ".badge": "5"}], (), "card")
    entry = Element("entry", "link", "Invoices", groups=("row 0",))
    acts = [click(replace(menu, elements=(entry,)), "entry"), click(page({"heading 1": "Invoices"}), "save")]
    assert find_subject(acts, []).pick is None


def test_a_question_and_its_answer_are_no_record():
    form = table([{"Question": "Do you smoke?", "Answer": "No"}, {"Question": "Any allergies?", "Answer": "No"}], ())
    boxes = (Element(f"box {n}", "select", "Answer", "No", groups=(f"row {n}",)) for n in range(2))
    form = replace(form, elements=tuple(boxes))
    act = Act("choose", form, form.element("box 0"), "Yes", box=form.element("box 0"))
    subject = find_subject([act], binding.of_inputs({"smoker": "Yes", "allergic": "No"}))
    assert (subject.pick, subject.pick_at(act)) == (None, None)


def on_another_record(demonstrated, *controls):
    """Where the step for a click on the first control of one page goes on a page with these controls."""
    acts = [click(page((), *demonstrated), demonstrated[0].ref)]
    phrasing = Phrasing(acts, find_subject(acts, []), "", Notation())
    match = find(page((), *controls), phrasing.steps[0].target, CLICKABLE, *phrasing.evidence.values())
    return match.element.ref if isinstance(match, Found) else None


def test_a_second_control_of_the_same_name_is_told_from_the_demonstrated_one():
    def link(path):
        return Element(path, "link", "Edit", does=f"http://app.example{path}")

    def button(title):
        return Element(title, "button", "Edit", sections=(title,))

    assert (
        on_another_record([link("/issues/16/edit")], link("/notes/5/edit"), link("/issues/7/edit")) == "/issues/7/edit"
    )
    assert on_another_record([link("/issues/16/edit")], link("/issues/5/edit"), link("/issues/7/edit")) is None
    assert on_another_record([button("Details")], button("Note 1"), button("Details")) == "Details"
    assert on_another_record([button("Details")], button("Note 1"), button("Note 2")) is None


def test_a_count_in_a_name_may_come_and_go():
    def tab(name, title="Sections"):
        return Element(name, "tab", name, sections=(title,))

    assert on_another_record([tab("Notes")], tab("Files (2)"), tab("Notes (2)")) == "Notes (2)"
    assert on_another_record([tab("Notes\n3")], tab("Notes")) == "Notes"
    assert on_another_record([tab("Notes")], tab("Notes (2)", "Trash"), tab("Notes 2")) is None


@pytest.mark.parametrize(
    ("role", "shown", "name", "is_found"),
    [
        ("tab", ["Contacts 2"], "Contacts 14", True),
        ("link", ["1 contact"], "3 contacts", True),
        ("link", ["Room 2"], "Room 14", False),
        ("link", ["1 contact"], "1 contract", False),
        ("tab", ["Day 1", "Day 2"], "Day 2", False),
        ("tab", ["Budget 2025"], "Budget 2024", False),
    ],
)
def test_a_count_may_differ_and_a_number_that_names_something_may_not(role, shown, name, is_found):
    def control(text):
        return Element(text, role, text, sections=("Sections",))

    assert (on_another_record([*map(control, shown)], control(name)) == name) == is_found


def test_like_controls_in_two_records_are_never_told_apart_by_where_they_stand():
    screen = table([{"Name": "Ann Lee"}, {"Name": "Bo Ek"}], kind="card")
    titled = (replace(button, sections=(title,)) for button, title in zip(screen.elements, "AB", strict=True))
    evidence = Evidence("button", ("Open",), sections=("A",))
    assert not isinstance(find(replace(screen, elements=tuple(titled)), Target("Open"), CLICKABLE, evidence), Found)


def test_add_on_one_record_is_edit_on_another():
    def button(name, title):
        return Element(f"{name} {title}", "button", name, sections=(title,))

    demonstrated = [button("+ Add…", "Memo"), button("Edit…", "Phone")]
    assert on_another_record(demonstrated, button("Edit…", "Memo"), button("+ Add…", "Phone")) == "Edit… Memo"
    both = [button("Add note", "Notes"), button("Edit note", "Notes")]
    assert on_another_record(both, button("Edit note", "Notes")) is None


def message(text, ref="message", **more):
    return Element(ref, "text", text, text, **{"place": "body > main 1 > p 2"} | more)


@pytest.mark.parametrize(
    ("shown", "later"),
    [
        ([message("Saved on Monday, 02 March 2026.")], "Saved on Friday, 17 April 2026."),
        ([message("Am 2. März 2026 gespeichert")], "Am 17. Mai 2026 gespeichert"),
        ([message("Tallennettu.")], "Tallennettu."),
        ([message("Tallennetaan", notice=True), message("Valmis", notice=True)], "Valmis"),
        (
            [message("顧客山田花子を3月2日に保存しました"), message("履歴", "other")],
            "顧客鈴木一郎を4月17日に保存しました",
        ),
    ],
)
def test_a_confirmation_holds_on_another_day_and_in_any_language(shown, later):
    acts = [click(page(), "save", *shown)]
    pattern = confirmation(acts, find_subject(acts, binding.of_inputs({"name": "山田花子"})))
    bound = template.bind(pattern, {"name": "鈴木一郎"})
    assert fits(bound, later) and not fits(bound, "Virhe")


@pytest.mark.parametrize(
    "shown", [[message("Yksi"), message("Kaksi", "other")], [message("Avoin", place="Tila")], [message("Odota…")]]
)
def test_other_new_texts_are_no_confirmation(shown):
    acts = [click(page(), "save", *shown)]
    assert confirmation(acts, find_subject(acts, [])) == ""


@pytest.mark.parametrize(
    ("name", "rows", "next_page"),
    [("Seuraava", 2, "Seuraava"), ("equals", 1, None), ("Archive these", 2, None), ("Li Wei", 2, None)],
)
def test_a_control_under_the_list_that_brought_other_records_is_its_pager(name, rows, next_page):
    first, second = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}][:rows]), table([{"Name": "Li Wei"}])
    below = Listing("list", rows, below=Side(controls=(Neighbour("on"),)))
    first = replace(first, elements=(*first.elements, Element("on", "button", name)), listings=(below,))
    acts, left_out = [click(first, "on"), click(second, "0:Open")], []
    kept = without_paging(acts, binding.of_inputs({"name": "Li Wei"}), left_out)
    assert ([act.next_page for act in kept], len(left_out)) == (([next_page], 1) if next_page else (["", ""], 0))


def test_a_commit_is_never_chosen_among_several_or_taken_for_its_counterpart():
    evidence = Evidence("button", ("Add",), sections=(), adds_or_edits=True)
    for commit in None, Commit():
        step = Click(target=Target("Add"), commit=commit)
        workflow = Workflow("http://app.example/", (), (step,), evidence={evidence_key(step): evidence})
        locator = Locator(Context(Environment(workflow, None, None, {}, 1, False), {}), step, None)
        twins = (Element("1", "button", "Add"), Element("2", "button", "Add", sections=("Notes",)))
        for controls in twins, (Element("1", "button", "Edit"),):
            with pytest.raises(NotSent) if commit else contextlib.nullcontext():
                assert locator.take(Screen(elements=controls))[0].element.ref == "1"
