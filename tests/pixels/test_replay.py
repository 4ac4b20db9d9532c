"""Small pages, recorded and replayed by their pixels alone, and judged by the server's own log."""

import json
import re

import cv2
import numpy as np
import pytest
from small_window import small_window
from website import HALT_TIMEOUT

from surefoot.errors import SurefootError

STYLE = """<!doctype html><meta charset=utf-8><style>body { font: 15px DejaVu Sans; margin: 24px }
  input, button { font: inherit; padding: 6px 12px } table { border-collapse: collapse; margin: 12px 0 }
  th, td { padding: 7px 16px; text-align: left; border-bottom: 1px solid #bbb }</style>
<script>const save = async (data) => {
  await fetch("/save", {method: "POST", body: JSON.stringify(data)});
  document.body.insertAdjacentHTML("beforeend", "<p style='color: green'>Saved</p>");
}</script>"""
NOTE = """<h2>Notes</h2><p><label>Title <input id=title_></label><p><label>Note <input id=note size=30></label>
<p><button onclick="save({title: title_.value, note: note.value})">Save</button>"""
NOTE_STEPS = """
    pixels: true
    inputs: [note]
    steps:
      - fill: {Note: $note}
      - commit: Save
      - see: Saved
"""


@pytest.fixture(scope="module", autouse=True)
def replays_in_a_small_window(spare_browser):
    with small_window(spare_browser):
        yield


def people(names, control="<button onclick='save({who: `%s`})'>Approve</button>"):
    rows = "".join(f"<tr><td>{name}<td>Ashford<td>{control % name}" for name in names)
    return f"<table><thead><tr><th>Name<th>City<th><tbody>{rows}</table>"


APPROVING = """
    pixels: true
    inputs: [name]
    steps:
      - commit: Approve
        row: {Name: $name}
      - see: Saved
"""


def test_a_record_that_changes_under_the_pointer_is_not_pressed(site, by_hand, halts):
    swap = """<script>
        onmouseover = (e) => e.target.type && (document.querySelector('td').textContent = 'Ann Leeds')</script>"""
    site["/"] = STYLE + people(["Ann Lee", "Omar Eze"]) + swap
    halts(by_hand(APPROVING), {"name": "Ann Lee"}, "No such row")


def test_a_record_that_is_only_drawn_like_the_key_is_not_pressed(site, by_hand, halts):
    page = people(["Ann Lee", "Omar Eze"]).replace("<td>Ann Lee", "<td data-drawn='Ann L&#x435;e'>")
    site["/"] = STYLE + "<style>td::before { content: attr(data-drawn) }</style>" + page
    halts(by_hand(APPROVING), {"name": "Ann Lee"}, "accept_lookalikes")


def test_a_unique_record_is_scrolled_to_past_others_that_hold_its_words(site, by_hand, replay):
    site["/"] = STYLE + people(["Ann Lee Jr", *(f"Omar Eze {number}" for number in range(11)), "Ann Lee"])
    workflow = by_hand(APPROVING.replace("$name}", "$name}\n        unique: true"))
    replay(workflow, {"name": "Ann Lee"}, {"name": "Omar Eze 10"}, timeout=30)  # the second begins at a known picture
    assert site.written == [{"who": "Ann Lee"}, {"who": "Omar Eze 10"}]


def test_a_clock_does_not_put_off_the_scrolling(site, by_hand, finishes):
    clock = "<p id=clock></p><script>setInterval(() => clock.textContent = Math.floor(Date.now() / 200), 20)</script>"
    site["/"] = STYLE + clock + people(["Ann", "Lee", *(f"Omar Eze {number}" for number in range(11)), "Ann Lee"])
    finishes(by_hand(APPROVING.replace("$name}", "$name}\n        unique: true")), {"name": "Ann Lee"}, timeout=8)
    assert site.written == [{"who": "Ann Lee"}]


def test_a_twin_card_below_the_fold_halts_the_row(site, by_hand, halts):
    card = """<div style="border: 1px solid gray; width: 300px; margin: 8px; padding: 30px"><b>%s</b><p>Ashford</p>
        <button onclick="save({card: %d})">Approve</button></div>"""
    names = ["Ann Lee", *(f"Omar Eze {number}" for number in range(2)), "Ann Lee"]
    site["/"] = STYLE + "".join(card % (name, number) for number, name in enumerate(names))
    halts(by_hand(APPROVING.replace("Name:", "line 1:")), {"name": "Ann Lee"}, "2 rows match", timeout=30)


def test_a_delayed_filter_is_waited_for_beside_a_spinner_and_a_clock(site, by_hand, finishes):
    site["/"] = (
        STYLE
        + f"""<label>Find <input id=find_></label> <span id=clock></span>{people(["Ann Lee", "Omar Eze"])}
        <style>@keyframes turn {{ to {{ rotate: 1turn }} }}</style>
        <div style="position: fixed; right: 9px; top: 9px; animation: turn 1s infinite linear">◐</div>
        <script>
          setInterval(() => clock.textContent = new Date().toLocaleTimeString(), 200);
          // A press before the list has been filtered is lost.
          let ready = false, timer;
          addEventListener("click", (e) => ready || e.stopPropagation(), true);
          find_.oninput = () => {{
            clearTimeout(timer);
            timer = setTimeout(() => {{ document.querySelector("tbody tr").remove(); ready = true }}, 900);
          }};
        </script>"""
    )
    workflow = by_hand(APPROVING.replace("steps:", "steps:\n      - fill: {Find: $name}"))
    finishes(workflow, {"name": "Omar Eze"})
    assert site.written == [{"who": "Omar Eze"}]


@pytest.mark.parametrize(
    ("script", "because"),
    [
        ("note.oninput = () => note.value = note.value.replace('.', '')", 'It holds "Paid 1250"'),
        ("note.onfocus = () => title_.focus()", "took the focus|has taken the focus"),
    ],
    ids=["a dropped mark", "a stolen focus"],
)
def test_text_that_does_not_arrive_is_never_saved(site, by_hand, halts, script, because):
    site["/"] = STYLE + NOTE + f"<script>{script}</script>"
    result = halts(by_hand(NOTE_STEPS), {"note": "Paid 12.50"}, "")
    assert re.search(because, result.reason), result.reason


@pytest.mark.parametrize(
    "box",
    [
        "<input id=note placeholder=Note oninput='shift()'>",
        "Note <input id=note onmousedown='shift(); this.onmousedown = null; return false'>",
    ],
    ids=["as it is typed in", "from under the click"],
)
def test_a_box_that_moves_is_followed(site, by_hand, finishes, box):
    site["/"] = f"""{STYLE}<div id=news></div><script>const shift = () => news.style.height = "90px";
        onkeydown = (e) => e.target === note || save({{astray: e.key}})</script>
        <p>{box}<p><button onclick="save({{note: note.value}})">Save</button>"""
    finishes(by_hand(NOTE_STEPS), {"note": "Left with the porter"})
    assert site.written == [{"note": "Left with the porter"}]


def test_a_heading_that_runs_off_the_screen_is_scrolled_to(site, by_hand, finishes):
    site["/"] = f"""{STYLE}<style>body {{ margin-left: calc(100vw - 150px); width: 400px }}</style>
        <h1>Greta Moreau</h1><p>Ashford<p>Born in May<p><button onclick="save({{by: 'Save'}})">Save</button>"""
    opened = NOTE_STEPS.replace("[note]", "[name]").replace("fill: {Note: $note}", "on_record: {heading 1: $name}")
    finishes(by_hand(opened), {"name": "Greta Moreau"}, timeout=30)
    assert site.written == [{"by": "Save"}]


def test_what_a_box_held_is_added_to_and_never_typed_again(site, by_hand, finishes):
    held = "Ian Clаrk"  # with a Cyrillic letter, which is read as a Latin one
    site["/"] = STYLE + NOTE + f"<script>note.value = {json.dumps(held)}</script>"
    finishes(by_hand(NOTE_STEPS.replace("{Note: $note}", '{Note: "${existing}; $note"}')), {"note": "paid"})
    assert site.written == [{"title": "", "note": f"{held}; paid"}]


def arrow(colour, then):
    return f"""<svg width=24 height=24 onclick="{then}" style="margin: 20px"><path fill="{colour}"
        d="M2 9h10V3l10 9-10 9v-6H2z"/></svg>"""


def test_an_icon_is_known_by_its_picture_and_its_grey_twin_is_never_pressed(site, show, finishes, halts):
    live, grey = arrow("#1560d0", "save({by: 'live'})"), arrow("#777", "save({by: 'grey'})")
    site["/"] = f"{STYLE}<h2>Parcels</h2>{live}"

    def task(page):
        page.locator("svg").click(delay=50)
        page.get_by_text("Saved").wait_for()

    workflow = show(task)
    site["/"] = f"{STYLE}<h2>Parcels</h2>{grey}{live}"
    finishes(workflow, {})
    assert site.written == [{"by": "live"}]
    site["/"] = f"{STYLE}<h2>Parcels</h2>{grey}"
    halts(workflow, {}, "It is disabled")


def test_a_secret_is_neither_stored_nor_pictured(site, show, replay, monkeypatch):
    secret = "plum-Tree-4471"
    form = """<p><label>Code word <input id=word %s></label><p><label>Note <input id=note></label>
        <p><button onclick="save({word: word.value, note: note.value})">%s</button>"""
    site["/"] = STYLE + form % ("type=password", "Save")

    def task(page):
        for label, text in ("Note", "Shown once"), ("Code word", secret):
            page.get_by_label(label).click()
            page.keyboard.type(text, delay=10)
            page.screenshot()  # waits until the text is drawn
        page.get_by_text("Save").click()
        page.get_by_text("Saved").wait_for()

    workflow = show(task, note="Shown once")
    assert workflow.secrets == ("password",)
    site["/"] = STYLE + form % ("style='color: #f00'", "Discard")  # the box now shows what is typed
    monkeypatch.setenv("SUREFOOT_SECRET_PASSWORD", secret)
    (result,) = replay(workflow, {"note": "Another"}, timeout=HALT_TIMEOUT)
    assert (result.outcome, 'There is no "Save"' in result.reason) == ("halted", True)
    red, green, _ = np.moveaxis(cv2.imread(str(result.screenshot), cv2.IMREAD_COLOR_RGB).astype(int), 2, 0)
    assert not (red - green > 150).any()
    assert not [path for path in workflow.folder.rglob("*") if path.is_file() and b"plum" in path.read_bytes()]


def test_a_demonstration_that_scrolls_to_its_record_keeps_the_titles(site, show, finishes):
    names = [f"Guest {number}" for number in range(2, 22)]
    site["/"] = STYLE + people(names)

    def task(page):
        page.mouse.move(400, 300)
        # In small turns: on a busy machine the recorder's pictures lag behind this player.
        for top in 4, 8, 12, 16, 100, 200, 300:
            page.mouse.wheel(0, top - page.evaluate("scrollY"))
            page.wait_for_function(f"scrollY >= Math.min({top}, document.documentElement.scrollHeight - innerHeight)")
            page.screenshot()
        page.get_by_role("row").filter(has_text="Guest 20").get_by_text("Approve").click()
        page.get_by_text("Saved").wait_for()

    workflow = show(task, name="Guest 20")
    assert workflow.steps[0].target.row == {"Name": "$name"}
    finishes(workflow, {"name": "Guest 17"})
    assert site.written == [{"who": "Guest 17"}]


def test_a_record_of_a_list_whose_titles_never_showed_is_not_kept_by_its_position(site, show):
    site["/"] = STYLE + people([f"Guest {number}" for number in range(2, 22)]) + "<script>scrollTo(0, 2000)</script>"

    def task(page):
        page.screenshot()
        page.get_by_role("row").filter(has_text="Guest 20").get_by_text("Approve").click()
        page.get_by_text("Saved").wait_for()

    with pytest.raises(SurefootError, match="let its titles show"):
        show(task, name="Guest 20")


def test_an_app_that_is_down_is_one_clear_error(site, show):
    site.close()
    with pytest.raises(SurefootError, match="Cannot open the app"):
        show(lambda page: None)


def test_what_a_write_left_only_in_the_browser_proves_nothing(person, site, replay, tmp_path):
    notes, people = {"1": [], "2": []}, {"1": "Ann Lee", "2": "Bo Chan"}
    style = "<style>body { font: 18px DejaVu Sans } td, th { padding: 8px 30px; text-align: left }</style>"
    lines = "".join(f"<tr><td>{name}<td><a href=/p/{key}>Open</a>" for key, name in people.items())
    site["/"] = f"{style}<table><tr><th>Name<th>Action{lines}</table>"
    site["/p/*"] = lambda call: (
        f"""{style}<h1>{people[call.path[3:]]}</h1><p>Note <input id=note size=30 style='font: inherit'>
        <p><button id=save style='font: inherit'>Save</button><div id=past></div><script>
        const stored = {json.dumps(" ".join(notes[call.path[3:]]))};
        const draw = () => past.innerText = localStorage[location.pathname] ?? stored;
        save.onclick = async () => {{
          await fetch(location.pathname, {{method: 'POST', body: JSON.stringify([note.value])}});
          localStorage[location.pathname] = note.value; note.value = ''; draw();
        }};
        draw()</script>"""
    )
    site["POST /p/*"] = lambda call: notes[call.path[3:]].extend(set(call.data) - {"Parcel returned"}) or {}

    def task(page):
        page.click("text=Open")
        page.click("#note")
        page.keyboard.type("Called back")
        page.screenshot()  # waits until the text is drawn
        page.click("#save")
        page.get_by_text("Called back").wait_for()

    shown = {"name": "Ann Lee", "note": "Called back"}
    person.context.clear_cookies()
    workflow = person.demonstrate(site.url, tmp_path, shown, task, pixels=True, rehearse=True)
    results = replay(
        workflow, *({"name": "Bo Chan", "note": note} for note in ("Parcel returned", "Letter sent")), timeout=4
    )
    assert [(result.outcome, result.proof) for result in results] == [("refuted", "app"), ("verified", "app")], results


CHOOSING = NOTE_STEPS.replace("steps:", "steps:\n      - click: Visit")


def choices(on_pointer_down="", on_click="this.style.background = 'lightblue'"):
    button = '<button onpointerdown="%s" onclick="kind = this.textContent; %s">%s</button>&emsp;'
    buttons = "".join(button % (on_pointer_down, on_click, name) for name in ("Phone", "Visit"))
    return f"""{STYLE}<script>let kind = ""; const shift = () => news.innerHTML = "<p>Lunch is at noon</p><br>"</script>
        <div id=news></div><p>{buttons}<p><label>Note <input id=note size=30></label>
        <p><button onclick="save({{kind, note: note.value}})">Save</button>"""


def test_a_choice_that_moves_away_from_its_click_is_not_saved_without_it(site, by_hand, halts):
    site["/"] = choices(on_pointer_down="shift()")
    halts(by_hand(CHOOSING), {"note": "Paid"}, "moved just as it was clicked")


@pytest.mark.parametrize(
    "effect",
    ["this.style.background = 'lightblue'", "news.innerHTML += '<label>Place <input></label>'"],
    ids=["a colour", "a box"],
)
def test_a_button_may_move_if_its_click_shows(site, by_hand, finishes, effect):
    site["/"] = choices(on_click=f"shift(); {effect}")
    finishes(by_hand(CHOOSING), {"note": "Paid"})
    assert site.written == [{"kind": "Visit", "note": "Paid"}]


def test_a_commit_may_move_and_show_nothing_but_a_message(site, by_hand, finishes):
    site["/"] = choices(on_click="shift(); save({kind})")
    finishes(by_hand(CHOOSING.replace("click: Visit", "commit: Visit")), {"note": "Paid"})
    assert site.written == [{"kind": "Visit"}, {"kind": "Visit", "note": "Paid"}]
