"""Right clicks, drags, arrow keys in grids and pop-up windows."""

import contextlib
import json

import playwright.sync_api
import pytest

TITLES = ["Lease", "Lease 2", "Permit A", "Permit B"]
SEND = """<p id=note role=status></p><script>
async function send(data) {
  await fetch('/save', {method: 'POST', body: JSON.stringify(data)});
  note.textContent = 'Saved';
}
</script>"""


def saved(page):
    page.get_by_text("Saved").wait_for()


def test_a_menu_that_a_right_click_opens(site, demonstrate, finishes, halts):
    rows = "".join(f"<tr><td>{title}<td>Live" for title in TITLES)
    page = f"""<table><tr><th>Title<th>State{rows}</table><button id=menu hidden>Archive</button>{SEND}<script>
    oncontextmenu = (event) => {{
      event.preventDefault();
      menu.hidden = false;
      menu.onclick = () => send({{blob: btoa(event.target.closest('tr').cells[0].textContent)}});
    }}</script>"""
    site["/"] = page

    def task(page):
        page.get_by_text("Permit A").click(button="right")
        page.get_by_text("Archive").click()
        saved(page)

    workflow = demonstrate(task, title="Permit A")
    finishes(workflow, {"title": "Lease"})
    assert site.written == [{"blob": "TGVhc2U="}]
    site["/"] = page + "<script>onmousedown = ({target}) => { target.textContent = 'Permit C'; }</script>"
    halts(workflow, {"title": "Lease"}, "No such row")


BY_THE_BROWSER = """let card;
for (const each of document.querySelectorAll('article')) each.draggable = true;
ondragstart = ({target}) => { card = target; };
ondragover = (event) => { event.preventDefault(); moving(card); };
ondrop = ({target}) => move(card, target.closest('section'));"""
BY_SCRIPT = """let card;
onpointerdown = (event) => { card = event.target.closest('article'); event.preventDefault(); };
onpointermove = ({buttons}) => buttons && moving(card);
onpointerup = ({target}) => move(card, target.closest('section'));"""


def board(dragging, moving="", doing=()):
    columns = {"Planned": TITLES, "Doing": doing, "Done": ["Survey", "Deed"]}
    sections = "".join(
        f"<section><h2>{name}</h2>{''.join(f'<article><b>{title}</b><p>Site work</p></article>' for title in titles)}"
        "</section>"
        for name, titles in columns.items()
    )
    return f"""<style>section {{width: 200px; height: 400px}} main {{display: flex; user-select: none}}</style>
    <main>{sections}</main>{SEND}<script>{dragging}
    function moving(card) {{ {moving} }}
    function move(card, column) {{
      column.append(card);
      send({{blob: btoa(card.firstChild.textContent), column: column.firstChild.textContent}});
    }}</script>"""


@pytest.mark.parametrize("dragging", [BY_THE_BROWSER, BY_SCRIPT], ids=["by the browser", "by a script"])
def test_a_card_is_dragged_to_the_column_that_its_row_names(site, demonstrate, finishes, halts, dragging):
    site["/"] = board(dragging)

    def task(page):
        page.get_by_text("Permit A").drag_to(page.get_by_text("Deed"), steps=4)
        saved(page)

    workflow = demonstrate(task, card="Permit A", column="Done")
    finishes(workflow, {"card": "Lease", "column": "Doing"})
    assert site.written == [{"blob": "TGVhc2U=", "column": "Doing"}]
    site["/"] = board(dragging, "card.firstChild.textContent = 'Permit C'")
    halts(workflow, {"card": "Lease", "column": "Done"}, "changed during the drag")
    site["/"] = board(dragging, doing=["Lease"])
    halts(workflow, {"card": "Lease", "column": "Done"}, "2 rows match")


def grid(show, more=""):
    """It does not answer the mouse. Enter on a row's second cell approves the row."""
    rows = "".join(f"<tr><td>{title}<td>Waiting" for title in TITLES)
    return f"""<table tabindex=0><thead><tr><th>Title<th>State<tbody>{rows}</table>{SEND}<script>
    const rows = document.querySelector('tbody').rows;
    let row = 0, column = 0;
    function show() {{
      for (const cell of document.querySelectorAll('td')) {{ const is = cell === rows[row].cells[column]; {show} }}
    }}
    onkeydown = ({{key}}) => {{
      row += (key === 'ArrowDown') - (key === 'ArrowUp');
      column += (key === 'ArrowRight') - (key === 'ArrowLeft');
      if (key === 'Enter' && column) send({{row}});
      show();
    }};
    show();{more}</script>"""


@pytest.mark.parametrize(
    "show",
    ["cell.tabIndex = is ? 0 : -1; if (is) cell.focus()", "cell.className = is ? 'hier' : ''"],
    ids=["focus", "class"],
)
def test_a_record_that_is_reached_by_arrow_keys(site, demonstrate, finishes, halts, show):
    site["/"] = grid(show)

    def task(page):
        for key in "ArrowDown", "ArrowDown", "ArrowRight", "Enter":
            page.keyboard.press(key)
        saved(page)

    workflow = demonstrate(task, title="Permit A")
    finishes(workflow, {"title": "Permit B"}, {"title": "Lease"})
    assert site.written == [{"row": 3}, {"row": 0}]
    slips = "const {arm} = __surefoot; __surefoot.arm = (action) => { const next = arm(action);"
    slips += "if (!JSON.parse(next).key) { row = 1; show(); } return next; }"  # between the last look and the key
    site["/"] = grid(show, slips)
    halts(workflow, {"title": "Permit B"}, "changed just as")


@pytest.mark.parametrize("then", ["close()", ""], ids=["closes itself", "stays open"])
def test_a_value_that_is_picked_in_a_pop_up_window(site, demonstrate, finishes, then):
    site["/"] = f"""<label>Note <input id=text></label><label>Form <input id=kind readonly></label>
    <button onclick="open('/kinds', '', 'width=400,height=300')">Look up</button>
    <button onclick="send({{text: text.value, kind: kind.value}})">Save</button>{SEND}"""
    site["/kinds"] = f"""<h1>Forms</h1><script>
    for (const title of {json.dumps(TITLES)}) document.write(`<p><a href=#>${{title}}</a>`);
    onclick = ({{target}}) => {{ opener.kind.value = target.textContent; {then} }}</script>"""

    def task(page):
        with page.expect_popup() as opened:
            page.get_by_text("Look up").click()
        with contextlib.suppress(playwright.sync_api.Error):  # the window may close before the click has returned
            opened.value.get_by_text("Permit A").click()
        page.get_by_label("Note").press_sequentially("Called")
        page.get_by_text("Save").click()
        saved(page)
        opened.value.close()

    finishes(demonstrate(task, kind="Permit A", text="Called"), {"kind": "Lease", "text": "Hi"})
    assert site.written == [{"text": "Hi", "kind": "Lease"}]
