"""From a picture to a screen: the same roles and names, however the page is drawn."""

import cv2
import numpy as np
import pytest

from surefoot.bench import near_misses
from surefoot.match.find import Ambiguous, Found, Incomplete, Missing, find
from surefoot.match.records import facts, on_record
from surefoot.surfaces.pixels.layout.grouping import lay_out
from surefoot.surfaces.pixels.layout.widgets import Widget
from surefoot.surfaces.pixels.vision.box import Box
from surefoot.surfaces.pixels.vision.lines import Line
from surefoot.surfaces.pixels.vision.ocr import Reading
from surefoot.surfaces.pixels.vision.scan_cache import ScanCache
from surefoot.text.misread import glyphs, skeleton
from surefoot.workflow.parts import CLICKABLE, Target

FORM = """<style>input, select, button { font: inherit; padding: 6px 12px; border: 1px solid #999; border-radius: 5px }
  input[type=text] { width: 11em } p { margin: 12px 0 }</style>
<h1 style="margin: 0">Rosa Varga</h1>
<p><label>Street: <input type=text value="4 Mill Lane"></label>
<p><label>Town<br><input type=text></label>
<p><input type=text placeholder="Search notes"> &emsp; <label>Status <select><option>Active</select></label>
<p><label><input type=checkbox checked> Billed</label> &emsp; <label><input type=checkbox> Urgent</label> &emsp;
  <label><input type=radio checked> Post</label> &emsp; <label><input type=radio> Courier</label>
<p><button>Save</button> <button disabled>Delete</button> &emsp; <a href=#>Back to list</a>"""
LOOKS = {
    "plain": ("", {}),
    "dark": ("<style>:root { color-scheme: dark }</style>", {}),
    "serif": ("<style>html body { font: 16px DejaVu Serif }</style>", {}),
    "dark borders": ("<style>button { border: 1px solid #444; border-radius: 2px; padding: 6px 12px }</style>", {}),
    "125%": ("", {"density": 1.25}),
    "doubled": ("", {"density": 2}),
    "JPEG": ("", {"quality": 80}),
}


@pytest.mark.parametrize("look", LOOKS)
def test_a_form_has_the_same_controls_in_every_look(see, look):
    style, how = LOOKS[look]
    screen = see(FORM + style, **how)
    controls = {
        (element.role, element.name, element.value, element.checked, element.enabled) for element in screen.elements
    }
    assert controls >= {
        ("text", "Rosa Varga", "Rosa Varga", None, True),
        ("textbox", "Street", "4 Mill Lane", None, True),
        ("textbox", "Town", "", None, True),
        ("textbox", "Search notes", "", None, True),
        ("select", "Status", "Active", None, True),
        ("checkbox", "Billed", "", True, True),
        ("checkbox", "Urgent", "", False, True),
        ("radio", "Post", "", True, True),
        ("radio", "Courier", "", False, True),
        ("button", "Save", "", None, True),
        ("button", "Delete", "", None, False),
        ("link", "Back to list", "", None, True),
    }
    assert on_record(facts(screen), "heading 1", "Rosa Varga")


def table(rows, style=""):
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"""<style>table {{ border-collapse: collapse }}
        td, th {{ padding: 5px 12px; text-align: left }} {style}</style>
        <table><thead><tr><th>Id<th>Name<th>City<tbody>{body}</table>"""


def cells(screen):
    return [{field.names[0]: field.value for field in group.fields} for group in screen.groups if group.kind == "row"]


def pick(screen, **row):
    return find(screen, Target("City", "cell", row), CLICKABLE)


PEOPLE = [("7", "Ann Lee", "Ashford"), ("1002", "Ann Lee<br>Jr", ""), ("85", "Omar Eze", "Dunmore")]


@pytest.mark.parametrize(
    "style",
    [
        "",
        "td, th { border: 1px solid #bbb }",
        "td { border-top: 1px solid #ddd; vertical-align: top } td:first-child, th:first-child { text-align: right }",
        "th { background: #246; color: #fff; text-align: center } tbody tr:nth-child(even) { background: #eee }",
    ],
    ids=["unruled", "grid", "rules", "stripes"],
)
def test_records_stand_under_their_titles(see, style):
    assert cells(see(table(PEOPLE, style))) == [
        {"Id": "7", "Name": "Ann Lee", "City": "Ashford"},
        {"Id": "1002", "Name": "Ann Lee\nJr", "City": ""},
        {"Id": "85", "Name": "Omar Eze", "City": "Dunmore"},
    ]


def test_a_list_with_empty_columns_and_a_bar_far_below_has_its_records(see):
    rows = "".join(
        f"<tr><td>{number}<td>{name}<td><td><td><td align=right>20.50<td>Fee" for number, name, _ in PEOPLE[::2]
    )
    screen = see(f"""<style>th {{ border: 1px solid gray; padding: 3px 9px; color: gray }}
        td {{ padding: 2px 4px }}</style><table style='border-collapse: collapse'>
        <tr><th>Id<th width=110>Name<th>Tags<th>State<th>Out<th>Income<th>Memo{rows}
        </table><hr style='margin-top: 250px'><p>Add &emsp;&emsp; Edit""")
    assert [(row["Name"], row["Memo"]) for row in cells(screen)] == [("Ann Lee", "Fee"), ("Omar Eze", "Fee")]


def test_labels_in_a_strip_name_the_boxes_beside_it(see):
    rows = "".join(f"<div>{name}</div><textarea>Li Wei</textarea>" for name in ("Title", "Month", "Note"))
    screen = see(f"""<style>main {{ display: grid; grid: repeat(3, 90px) / 70px 300px; width: 370px; background: #eee }}
        main, textarea {{ border: 1px solid gray; border-radius: 0; resize: none; margin: 0; padding: 0 }}
        textarea {{ font: 12px DejaVu Sans }} div {{ padding: 3px 8px }}</style><main>{rows}</main>""")
    boxes = {box.name: box.value for box in screen.elements if box.role == "textbox"}
    assert boxes == dict.fromkeys(("Title", "Month", "Note"), "Li Wei")


def test_filter_boxes_take_their_column_s_name_and_the_numbering_is_no_field(see):
    rows = "".join(f"<tr><th>{n}<td>{number}<td>{name}" for n, (number, name, _) in enumerate(PEOPLE[::2], 1))
    screen = see(
        "<style>table { border-collapse: collapse } td, th { border: 1px solid #bbb; padding: 4px 8px }</style>"
        "<table><tr><th><th>Id<th>Name"
        f"<tr><td><td><input placeholder=Filter><td><input placeholder=Filter>{rows}</table>"
    )
    assert [element.name for element in screen.elements if element.role == "textbox"] == ["Id", "Name"]
    assert cells(screen) == [{"Id": "7", "Name": "Ann Lee"}, {"Id": "85", "Name": "Omar Eze"}]


def test_names_beside_their_values_are_facts_and_no_table(see):
    pairs = "".join(
        f"<tr><th>{name}<td>{value}" for name, value in [("Name", "Ann Lee"), ("City", "Ashford"), ("Ward", "East")]
    )
    screen = see(
        f"<style>td, th {{ padding: 6px 12px; text-align: left; border-bottom: 1px solid #bbb }}</style><table>{pairs}"
    )
    assert not cells(screen)
    assert on_record(facts(screen), "Name", "Ann Lee")


def test_a_card_is_a_record(see):
    card = "<div style='border: 1px solid #aaa; width: 180px; padding: 14px; margin: 8px; float: left'>"
    screen = see(
        "".join(f"{card}<b>{name}</b><p>Ashford</p><button>Open</button></div>" for name in ("Ann Lee", "Ann Leeds"))
    )
    match = find(screen, Target("Open", row={"line 1": "Ann Leeds"}), CLICKABLE)
    assert isinstance(match, Found)
    assert match.record.kind == "card"
    assert match.element.ref == [element.ref for element in screen.elements if element.name == "Open"][1]


def card(name, control="<button>Open</button>"):
    return f"""<div style="border: 1px solid gray; width: 260px; margin: 8px 0; padding: 8px; line-height: 1.5">
        <b>{name}</b><br>6890 · Porto<br>{control}</div>"""


SMALL = "<style>html body { font: 15px Liberation Sans } button, input { font: inherit }</style>"


def test_a_name_is_told_from_the_town_beside_it_by_its_type(see):
    lines = ["<b>Ann Lee Jr</b> Cork", "<b>Omar Eze</b> New Lyon", "<b>Rosa Berg</b> Jr <font color=gray>Graz</font>"]
    cards = "".join(card("NAME").replace("<b>NAME</b>", line) for line in lines)
    screen = see(f"{SMALL}<main style='display: grid; grid-template-columns: auto auto'>{cards}</main>")
    names = "Ann Lee Jr", "Omar Eze", "Ann Lee", "Rosa Berg"
    found = (find(screen, Target("Open", row={"line 1, part 1 of 2": name}), CLICKABLE) for name in names)
    assert [type(match) for match in found] == [Found, Found, Missing, Missing]


def test_a_dialog_that_half_covers_a_box_keeps_its_title(see):
    screen = see("""<h2>Notes</h2><textarea style='display: block; margin: auto; width: 500px; height: 90px'></textarea>
        <dialog id=ask style='margin-top: 115px'><b>Quick survey</b><p>How are we doing?</p><button>Not now</button>
        </dialog><style>::backdrop { background: #0008 }</style><script>ask.showModal()</script>""")
    assert "Quick survey" in [each.name for each in screen.elements if each.place.startswith("dialog")]


def test_cards_and_the_panel_beside_them_are_no_table(see):
    panel = "<div style='padding-top: 17px; line-height: 1.5'><b>Omar Eze</b><br>Number 85<br>Dunmore</div>"
    screen = see(f"{SMALL}<main style='display: flex; gap: 24px'><div>{card('Ann Lee') * 3}</div>{panel}</main>")
    assert [group.kind for group in screen.groups] == ["card"] * 3


def test_the_one_card_that_a_search_leaves_is_a_record_and_its_number_is_sure(see):
    screen = see(SMALL + card("Ann Lee", "<a href=#>Open</a>"), "6890")
    assert isinstance(find(screen, Target("Open", row={"line 2": "6890 · $*"}), CLICKABLE), Found)


def test_a_longer_number_before_a_separator_is_no_rival(see):
    screen = see(SMALL + card("Ann Lee") + card("Omar Eze").replace("6890", "68901"), "6890")
    match = find(screen, Target("Open", row={"line 2": "6890 · $*"}), CLICKABLE)
    assert match.record.fields[0].value == "Ann Lee"


@pytest.mark.parametrize("rows", [1, 2])
def test_links_close_behind_the_last_column_are_no_part_of_it(see, rows):
    people = [(*person, "<a href=#>View</a>") for person in PEOPLE[::2][:rows]]
    screen = see(table(people, "table td, table th { padding: 5px 9px; border-bottom: 1px solid gray }"))
    assert [row["City"] for row in cells(screen)] == [person[2] for person in people]


def test_radio_buttons_close_together_keep_their_own_labels(see):
    kinds = ["Phone", "Letter", "Visit"]
    screen = see(SMALL + "<p>" + " ".join(f"<label><input type=radio> {kind}</label>" for kind in kinds))
    assert [element.name for element in screen.elements if element.role == "radio"] == kinds


def test_buttons_over_radio_buttons_are_no_table(see):
    radios = " ".join(f"<label><input type=radio> {kind}</label>" for kind in ("Late", "Early", "Very late"))
    screen = see(f"{SMALL}{LOOKS['dark'][0]}<p><button>Submit</button> <button>Clear</button><p>{radios}")
    assert [element.name for element in screen.elements if element.role == "button"] == ["Submit", "Clear"]


def test_a_box_that_runs_off_the_screen_is_a_box(see):
    screen = see("<p style='margin-left: 500px'>Memo<br><input style='width: 400px; font: inherit'>")
    assert [element.name for element in screen.elements if element.role == "textbox"] == ["Memo"]


def test_a_bevel_is_no_letter_of_its_button(see):
    pressed = "<button style='background: navy; color: white'>Very late</button>"
    screen = see(f"{SMALL}<h1>Register</h1><h2>Keiko Eriksen</h2><p><button>Early</button> {pressed}")
    assert [element.name for element in screen.elements if element.role == "button"] == ["Early", "Very late"]


def test_a_caret_does_not_cut_the_box_that_was_typed_in(blank_pages):
    blank_pages[1].set_content(f"{SMALL}<p>Remark<br><input size=34 style='caret-animation: manual'>")

    def boxes(typed_in):
        picture = cv2.imdecode(
            np.frombuffer(blank_pages[1].screenshot(caret="initial"), np.uint8), cv2.IMREAD_COLOR_RGB
        )
        return [widget.box for widget in lay_out(ScanCache().of(picture), typed_in).widgets]

    blank_pages[1].focus("input")
    (empty,) = boxes([])
    blank_pages[1].fill("input", "Moved to flat 4b 3551")
    assert boxes([empty]) == [empty]


def test_letters_among_digits_are_not_taken_for_the_number(see):
    alone = see(table([("1OO512", "Ann Lee", "Ashford"), ("2345", "Omar Eze", "Dunmore")]), "100512")
    assert isinstance(pick(alone, Id="100512"), Incomplete)
    both = see(table([("1OO512", "Ann Lee", "Ashford"), ("100512", "Omar Eze", "Dunmore")]), "100512")
    assert isinstance(pick(both, Id="100512"), Ambiguous)
    assert isinstance(pick(see(table([("100512", "Omar Eze", "Dunmore")]), "100512"), Id="100512"), Found)


def test_a_neighbouring_record_does_not_bleed_in(see):
    rows = [("51", "Peggy Jagg", "Ashford"), ("62", "Ann Lee", "Dunmore"), ("73", "Émile Ödön", "Eastwick")]
    screen = see(table(rows, "td { padding: 0 12px; line-height: 1.2 }"), "Ann Lee")
    assert [row["Name"] for row in cells(screen)] == [name for _, name, _ in rows]


@pytest.mark.parametrize("overflow", ["ellipsis", "clip"])
def test_a_name_that_is_cut_short_counts_only_beside_a_sure_id(see, overflow):
    style = f"""table {{ table-layout: fixed; width: 420px }} td, th {{ border: 1px solid #bbb }}
        td {{ white-space: nowrap; overflow: hidden; text-overflow: {overflow} }}"""
    screen = see(
        table([("51", "Mary Jane Clarkson-Hill", "Ashford"), ("62", "Omar Eze", "Dunmore")], style), "Mary Jane", "51"
    )
    shown = screen.groups[0].fields[1].value
    assert not isinstance(pick(screen, Name=shown), Found)
    assert isinstance(pick(screen, Name="Mary Jane Clarkson-Hill"), Incomplete)
    assert isinstance(pick(screen, Id="51", Name="Mary Jane Clarkson-Hill"), Found)
    assert isinstance(pick(screen, Id="62", Name="Mary Jane Clarkson-Hill"), Missing)


def test_text_that_is_too_small_is_no_identity(see):
    screen = see(table([("51", "ANN", "Ashford"), ("62", "OMAR", "Dunmore")], "table { font-size: 9px }"), "OMAR")
    assert "too small" in pick(screen, Name="OMAR").reason


def test_a_sample_of_near_misses_is_refused_and_most_records_are_found(blank_pages):
    trials = [trial for trial in near_misses.trials(blank_pages[1], 24, seed=3) if trial.kind in near_misses.KINDS]
    accepted = {(trial.kind, opinion) for trial in trials for opinion, wrong in trial.accepted.items() if wrong}
    assert accepted <= {(kind, near_misses.RISK) for kind in near_misses.SAME_GLYPHS}
    plain = [trial for trial in trials if trial.kind not in (*near_misses.SAME_GLYPHS, *near_misses.UNREADABLE)]
    assert sum(trial.found[near_misses.PAGE_TEXT] for trial in plain) >= 0.8 * len(plain)


def test_a_name_that_begins_with_two_bars_is_found_and_one_with_fewer_is_not(see):
    style = "body { font: 14px Liberation Sans }"
    names = ["Ilya Berg", "Ilse Novak", "Iya Costa"]
    screen = see(table([("7", name, "Leeds") for name in names], style), *names[:2], "Ilya Costa")
    assert [isinstance(pick(screen, Name=name), Found) for name in (*names[:2], "Ilya Costa")] == [True, True, False]


@pytest.mark.parametrize(
    ("one", "other"), [("100512", "1OO5l2"), ("Arnie", "Amie"), ("José Muñoz", "jose munoz"), ("Clark", "Clаrk")]
)
def test_what_can_be_misread_has_one_skeleton(one, other):
    assert skeleton(one) == skeleton(other)


def test_no_digit_is_another_and_a_read_back_keeps_marks_apart():
    assert len({skeleton(digit) for digit in "0123456789"}) == 10
    assert glyphs("Ian 10") == glyphs("lan lO")
    assert len({glyphs(text) for text in ("12.50", "1250", "12,50", "Zoë", "Zoe", "ZOE")}) == 6


@pytest.mark.parametrize(("first_top", "bullets"), [(3, 4), (1, 0)])
def test_an_unclear_word_is_not_taken_for_bullets_if_its_letters_differ_in_height(first_top, bullets):
    ink = np.zeros((12, 38), np.uint8)
    for left, top in (1, first_top), (10, 3), (19, 3), (28, 3):
        ink[top:11, left : left + 7] = 255
    line = Line(Box(0, 0, 38, 12), ink, 255, 255)
    line.reading = Reading("Save...", 0.7)
    assert Widget("textbox", line.box, [line]).bullets == bullets
