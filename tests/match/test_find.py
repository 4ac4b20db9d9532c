import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from screens import buttons, table

from surefoot.match.find import Ambiguous, Found, Incomplete, Missing, find, relocate
from surefoot.screen import Element, Field, Group, Screen
from surefoot.workflow.model import Evidence
from surefoot.workflow.parts import CLICKABLE, Target

WORDS = st.text("abcdeé'-$*#{}.1", min_size=1, max_size=6).filter(lambda word: word.strip("'-$*#{}."))
NAMES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


def near_misses(name):
    """Other people's names, each one slip away."""
    slips = [f"{name} jr", f"mary {name}", f"{name}s", f"{name}1", name[:-1], name[1:], f"{name}, jr", f"({name})"]
    slips += [name.replace("é", "e"), name.replace("e", "é"), name.replace("'", ""), name.replace("-", " ")]
    slips += [name.replace(" ", ""), name.replace(" ", " a. ", 1), " ".join(reversed(name.split()))]
    return [slip for slip in slips if slip.split() != name.split()]


def spellings(name):
    """The same person's name, as pages write it."""
    return [name, name.upper(), unicodedata.normalize("NFD", name), name.replace(" ", "\xa0"), f" {name}  "]


@st.composite
def lists(draw):
    """A name, and a shuffled table in which it stands 0 to 2 times among near misses that mention it."""
    name = draw(NAMES)
    others = draw(st.lists(st.sampled_from(near_misses(name)) | NAMES.filter(lambda other: other != name), max_size=8))
    namesakes = draw(st.lists(st.sampled_from(spellings(name)), max_size=2))
    people = draw(st.permutations([(text, True) for text in namesakes] + [(text, False) for text in others]))
    columns = draw(st.permutations(["Patient", "Contact", "Reason"]))
    rows = [{column: {"Patient": text, "Contact": name}.get(column, "x") for column in columns} for text, _ in people]
    return name, rows, [number for number, (_, is_meant) in enumerate(people) if is_meant]


def open_row(screen, name, evidence=None):
    return find(screen, Target("Open", row={"Patient": "$who"}).bind({"who": name}), CLICKABLE, evidence)


@given(lists(), st.sampled_from(["row", "card", "block"]))
def test_any_list_gives_the_right_record_or_none(case, kind):
    name, rows, meant = case
    match = open_row(table(rows, kind=kind), name)
    assert type(match) is [Missing, Found, Ambiguous][len(meant)]
    if isinstance(match, Found):
        assert match.element.ref == f"{meant[0]}:Open"


@given(lists())
def test_healing_a_button_never_changes_the_record(case):
    name, rows, meant = case
    match = open_row(table(rows, ("View", "Delete")), name, Evidence("button", ("Open", "Delete")))
    found = (match.element.ref, match.healed_from) if isinstance(match, Found) else None
    assert found == ((f"{meant[0]}:View", "Open") if len(meant) == 1 else None)


@given(lists(), st.data())
def test_removing_rows_never_moves_the_match_to_a_neighbour(case, data):
    name, rows, meant = case
    kept = [number for number in range(len(rows)) if data.draw(st.booleans())]
    match = open_row(table([rows[number] for number in kept]), name)
    left = [f"{position}:Open" for position, number in enumerate(kept) if number in meant]
    assert ([match.element.ref] if isinstance(match, Found) else []) == (left if len(left) == 1 else [])


def test_a_twin_without_the_button_is_still_a_twin():
    screen = table([{"Patient": "Ann"}, {"Patient": "Ann"}])
    assert isinstance(open_row(replace(screen, elements=screen.elements[:1]), "Ann"), Ambiguous)


def test_two_columns_with_one_title_identify_nothing():
    screen = table([{"Patient": "Ann"}])
    (row,) = screen.groups
    doubled = replace(row, fields=(*row.fields, Field("x", ("Patient",), "Bob")))
    assert isinstance(open_row(replace(screen, groups=(doubled,)), "Ann"), Missing)


def test_a_list_that_was_cut_short_gives_no_record():
    assert isinstance(open_row(replace(table([{"Patient": "Ann"}]), truncated=True), "Ann"), Incomplete)


def test_a_results_heading_does_not_own_the_one_card_under_it():
    results = Group("results", "lone", (Field("a", ("Patient",), "Ann"),))
    card = Group("card", "lone", (Field("b", ("Patient",), "Anne"),), groups=("results",))
    screen = Screen(elements=(Element("open", "button", "Open", groups=("card", "results")),), groups=(results, card))
    assert isinstance(open_row(screen, "Ann"), Missing)
    assert isinstance(open_row(screen, "Anne"), Found)


def test_a_miss_names_the_nearest_records():
    match = open_row(table([{"Patient": name} for name in ("Ann Leeds", "Omar Ito", "Anne Lee")]), "Ann Lee")
    assert match.reason == 'No such row among 3. Closest: "Anne Lee", "Ann Leeds".'


def test_a_count_holds_only_while_there_are_as_many():
    target = Target("Add", which="2 of 2")
    assert find(buttons("Add", "Add"), target, CLICKABLE).element.ref == "1:Add"
    assert isinstance(find(buttons("Add", "Add", "Add"), target, CLICKABLE), Ambiguous)


@pytest.mark.parametrize(
    ("before", "after", "healed"),
    [
        (["Open"], ["View"], "View"),
        (["Save Encounter", "Cancel"], ["Cancel", "Submit Encounter"], "Submit Encounter"),
        (["Triage", "Consult"], ["Consult", "Triage Assessment"], "Triage Assessment"),
        (["New Note", "Save"], ["+ Add Note", "Submit"], "+ Add Note"),
        (["Save"], ["Delete"], None),
        (["Approve"], ["Disapprove"], None),
        (["Urgent"], ["Semi Urgent"], None),
        (["Save Encounter"], ["Submit Invoice"], None),
        (["Save"], ["Submit Order"], None),
        *((["Save"], [f"Save {more}"], None) for more in ("Draft", "All", "and Close", "2", "Not", "as Copy")),
        (["Save", "Submit"], ["Submit"], None),
        (["Submit", "Reset"], ["Reset"], None),
        (["Save"], ["Submit", "Save Changes"], None),
        (["Save", "Cancel"], ["Submit", "Discard"], None),
    ],
)
def test_a_renamed_button_heals_only_on_evidence_of_meaning(before, after, healed):
    match = find(buttons(*after), Target(before[0]), CLICKABLE, Evidence("button", tuple(before)))
    assert (match.element.name if isinstance(match, Found) else None) == healed


def test_nothing_heals_without_evidence_or_across_roles():
    assert isinstance(find(buttons("Submit"), Target("Save"), CLICKABLE), Missing)
    assert isinstance(find(buttons("Submit"), Target("Save"), CLICKABLE, Evidence("link", ("Save",))), Missing)


def test_a_rename_that_cannot_be_healed_is_proposed():
    match = find(buttons("Apply"), Target("Save"), CLICKABLE, Evidence("button", ("Save",)))
    assert 'New here: "Apply"' in match.reason


@pytest.mark.parametrize(
    ("addresses", "verdict"),
    [
        (("/#Ann%20Lee", "/#Ann%20Lee"), Found),
        (("/people/1", "/people/2"), Ambiguous),
        (("/edit", "/edit"), Ambiguous),
        (("/Ann+Lee/1", "/Ann+Lee/2"), Ambiguous),
    ],
)
def test_two_lines_are_one_record_only_if_both_lead_to_one_address_with_its_key(addresses, verdict):
    screen = table([{"Name": "Ann Lee"}] * 2)
    links = (replace(link, role="link", does=to) for link, to in zip(screen.elements, addresses, strict=True))
    target = Target("Open", row={"Name": "Ann Lee"})
    assert isinstance(find(replace(screen, elements=tuple(links)), target, ("link",)), verdict)


def test_add_stands_for_edit_only_on_evidence_and_never_on_pixels():
    evidence, edit = Evidence("button", ("Edit",), adds_or_edits=True), Target("Edit")
    found = find(buttons("Add"), edit, CLICKABLE, evidence)
    assert (found.element.name, found.healed_from) == ("Add", "Edit")
    for screen, known in (
        (buttons("Add"), replace(evidence, adds_or_edits=False)),
        (buttons("Add", "Add"), evidence),
        (replace(buttons("Add"), optical=True), evidence),
    ):
        assert isinstance(find(screen, edit, CLICKABLE, known), Missing)


def test_a_control_in_a_row_may_be_told_by_its_column():
    links = tuple(Element(column, "link", "Edit", groups=("row",)) for column in ("City", "Note"))
    cells = (Field("1", ("Name",), "Ann"), *(Field(link.ref, (link.ref,), "", (link.ref,)) for link in links))
    screen, target = Screen(elements=links, groups=(Group("row", "row", cells),)), Target("Edit", row={"Name": "Ann"})
    assert find(screen, replace(target, within="Note"), CLICKABLE).element.ref == "Note"
    assert isinstance(find(screen, target, CLICKABLE), Ambiguous)


@pytest.mark.parametrize(
    ("value", "links", "clicked"),
    [
        ("Ann", {"Open": "/1"}, "Open"),
        ("Ann\nTrash", {"Ann": "/1", "Trash": "/trash"}, "Ann"),
        ("Ann", {"Edit": "/1", "Trash": "/trash"}, "cell"),
    ],
)
def test_a_cell_is_clicked_on_its_only_link_or_on_the_one_that_its_first_line_is(value, links, clicked):
    elements = tuple(Element(name, "link", name, groups=("row",), does=to) for name, to in links.items())
    cells = Field("id", ("Id",), "7"), Field("cell", ("Name",), value, (*links, *links))
    screen = Screen(elements=elements, groups=(Group("row", "row", cells),))
    assert find(screen, Target("Name", "cell", {"Id": "7"}), CLICKABLE).element.ref == clicked


def test_a_filter_that_holds_the_key_is_no_record():
    listed, box = table([{"Name": "Ann"}]), Element("box", "textbox", "Name", "Ann")
    form = Group("form", "block", (Field("box", ("Name",), "Ann", ("box",)),), "forms")
    target = Target("Name", "cell", {"Name": "Ann"})
    assert find(Screen(elements=(box,), groups=(*listed.groups, form)), target, CLICKABLE).record.kind == "row"
    assert find(Screen(elements=(box,), groups=(form,)), target, CLICKABLE).cause == "record_missing"


@pytest.mark.parametrize(
    ("beside", "is_first", "is_filter"),
    [("", True, True), ("", False, False), ("Ashford", True, False)],
    ids=["a row of filters", "further down", "a twin that is being edited"],
)
def test_only_an_empty_first_row_of_boxes_is_no_twin(beside, is_first, is_filter):
    listed, box = table([{"Name": "Ann"}]), Element("box", "textbox", "Name", "Ann")
    boxes = Group("boxes", "row", (Field("box", ("Name",), "Ann", ("box",)), Field("city", ("City",), beside)), "list")
    groups = (boxes, *listed.groups) if is_first else (*listed.groups, boxes)
    match = find(
        Screen(elements=(box, *listed.elements), groups=groups), Target("Open", row={"Name": "Ann"}), CLICKABLE
    )
    assert isinstance(match, Found if is_filter else Ambiguous)


@pytest.mark.parametrize(
    ("addresses", "lists", "is_one"),
    [("/p/7 /p/7", "ab", True), ("/p/7 /p/8", "ab", False), ("/p/7 /p/7", "aa", False), ("/open /open", "ab", False)],
)
def test_a_best_hit_is_the_same_record_as_the_hit_with_its_numbered_address(addresses, lists, is_one):
    hits = table([{"Name": "Ann"}] * 2)
    links = (replace(link, role="link", does=to) for link, to in zip(hits.elements, addresses.split(), strict=True))
    groups = (replace(group, list=name) for group, name in zip(hits.groups, lists, strict=True))
    match = find(Screen(elements=tuple(links), groups=tuple(groups)), Target("Open", row={"Name": "Ann"}), CLICKABLE)
    assert isinstance(match, Found if is_one else Ambiguous)


def test_a_control_that_was_drawn_anew_is_found_again():
    box = Element("new", "textbox", "Note", "Hi")
    screen, target = Screen(elements=(box,)), Target("Note", which="empty")
    assert relocate(screen, "new", Target("Other"), "textbox") == relocate(screen, "old", target, "textbox") == box
    assert relocate(screen, "old", target, "select") is None


def boxes(*values):
    return Screen(elements=tuple(Element(str(n), "textbox", "Note", value) for n, value in enumerate(values)))


def links(*paths):
    return Screen(elements=tuple(Element(to, "link", "Edit", does=f"https://app.example{to}") for to in paths))


def test_the_empty_box_is_the_one_that_is_empty():
    target = Target("Note", which="empty")
    assert find(boxes("Hi", ""), target, ("textbox",)).element.ref == "1"
    assert find(boxes("Hi"), target, ("textbox",)) == Missing('No "Note" is empty.')
    assert find(boxes(), target, ("textbox",)) == Missing('There is no "Note".')


@pytest.mark.parametrize(
    ("which", "reason"),
    [
        ("", 'There are 2 of "Edit", and nothing says which one is meant.'),
        ("1 of 3", 'There are 2 of "Edit", not 3 as demonstrated.'),
    ],
)
def test_of_two_links_with_one_name_only_the_demonstrated_address_decides(which, reason):
    screen, target = links("/notes/edit", "/people/edit"), Target("Edit", which=which)
    assert find(screen, target, CLICKABLE) == Ambiguous(reason)
    evidence = Evidence("link", ("Edit",), leads_to="/people/edit", sections=())
    assert find(screen, target, CLICKABLE, evidence).element.ref == "/people/edit"


@pytest.mark.parametrize(
    ("role", "doubt", "verdict"), [("option", "Faint.", Incomplete), ("option", "", Found), ("button", "Faint.", Found)]
)
def test_a_suggestion_must_be_read_for_certain(role, doubt, verdict):
    match = find(Screen(elements=(Element("1", role, "Ann", doubt=doubt),)), Target("Ann"), (role,))
    assert isinstance(match, verdict) and (verdict is Found or match.reason.endswith("for certain. Faint."))


@pytest.mark.parametrize(
    ("screen", "target", "reason"),
    [
        (buttons("Saved"), Target("Save"), 'There is no "Save". Closest: "Saved".'),
        (replace(table([{"Name": "Bo"}]), omitted=4), Target("Open", row={"Name": "Ann"}), "No such row among 5."),
        (
            table([{"Who": "Ann", "Who > b": "A"}, {"Else": "Bo"}]),
            Target("Open", row={"Name": "Ann"}),
            'No row on this screen has Name. The columns are "Who".',
        ),
        (table([{"Who": "Ann"}], kind="card"), Target("Open", row={"Name": "Ann"}), "No row on this screen has Name."),
    ],
)
def test_a_miss_says_what_is_there(screen, target, reason):
    assert find(screen, target, CLICKABLE).reason == reason


def test_a_key_with_two_names_finds_its_record_and_its_cell_by_either():
    screen, row = table([{"div 1": "Ann"}]), {".name | div 1": "Ann"}
    assert find(screen, Target("Open", row=row), CLICKABLE).cells == screen.groups[0].fields
    cell = Element("0:div 1", "cell", "Ann", groups=("row 0",))
    assert find(screen, Target(".name | div 1", "cell", row), CLICKABLE).element == cell
    assert find(screen, Target("Open", row={".name | div 1": "Anne"}), CLICKABLE).reason.endswith('"Ann".')


@pytest.mark.parametrize(
    ("outer", "inner", "name", "verdict"),
    [
        ("card", "row", "Bo", Missing),
        ("card", "block", "Bo", Found),
        ("lone", "block", "Bo", Missing),
        ("card", "row", None, Found),
    ],
)
def test_a_control_of_another_record_inside_this_one_is_not_its_own(outer, inner, name, verdict):
    nested = Group("inner", inner, (Field("2", ("Name",), name),) if name else (), "b", ("outer",))
    groups = Group("outer", outer, (Field("1", ("Name",), "Ann"),), "a"), nested
    screen = Screen(elements=(Element("3", "button", "Open", groups=("inner", "outer")),), groups=groups)
    assert isinstance(find(screen, Target("Open", row={"Name": "Ann"}), CLICKABLE), verdict)


def test_a_cell_is_that_of_the_list_under_its_title_and_not_of_a_box_that_stands_alone():
    def group(ref, kind, title):
        return Group(ref, kind, (Field(ref, ("Name",), "Ann"),), ref, sections=(title,))

    screen = Screen(groups=(group("1", "block", "Open"), group("2", "block", "Closed"), group("3", "lone", "Closed")))
    assert find(screen, Target("Name", "cell", {"Name": "Ann"}, within="Closed"), CLICKABLE).record.ref == "2"


def test_rows_that_could_be_misread_are_named():
    screen, target = (
        replace(table([{"Name": "Arnie"}, {"Name": "Amie"}]), optical=True),
        Target("Open", row={"Name": "Arnie"}),
    )
    match = find(screen, target, CLICKABLE)
    assert (match.cause, '"Arnie", "Amie"' in match.reason) == ("record_ambiguous", True)


def test_a_control_is_found_by_another_name_that_was_taught_unless_several_are_there():
    target = Target("Save", also=("Apply", "Store"))
    assert find(buttons("Apply", "Drop"), target, CLICKABLE).element.name == "Apply"
    assert find(buttons("Apply", "Store"), target, CLICKABLE) == Ambiguous('Several of "Apply", "Store" are here.')
    assert isinstance(find(buttons("Drop"), target, CLICKABLE), Missing)


def test_a_control_may_be_told_by_its_role_or_its_place():
    things = Element("1", "link", "Open"), Element("2", "button", "Open", place="dialog")
    for target in Target("Open", "button"), Target("Open", within="dialog"):
        assert find(Screen(elements=things), target, CLICKABLE).element.ref == "2"


def test_twins_are_counted_though_neither_has_the_control():
    match = find(table([{"Name": "Ann"}] * 2, controls=()), Target("Open", row={"Name": "Ann"}), CLICKABLE)
    assert (match.cause, match.reason[:12]) == ("record_ambiguous", "2 rows match")


def test_a_record_that_lacks_the_control_is_named_with_its_own_near_misses():
    screen = table([{"Name": "Ann"}], controls=("Opened",))
    screen = replace(screen, elements=(*screen.elements, Element("x", "button", "Opens")))
    missing = Missing('There is no "Open". Closest: "Opened".', screen.groups[0])
    assert find(screen, Target("Open", row={"Name": "Ann"}), CLICKABLE) == missing


def test_a_link_that_is_the_records_own_text_does_not_keep_another_from_healing():
    listed = table([{"Name": "Ann"}], controls=("Ann", "View"))
    screen = replace(listed, elements=tuple(replace(control, role="link") for control in listed.elements))
    match = find(screen, Target("Open", row={"Name": "Ann"}), CLICKABLE, Evidence("link", ("Open",)))
    assert (match.element.name, match.healed_from) == ("View", "Open")
