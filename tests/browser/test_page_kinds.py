"""One recording serves every record, however the app builds its pages."""

from dataclasses import replace
from functools import partial

import pytest
from record_pages import (
    ANN,
    CHART,
    FORM,
    HEADER,
    ID_FIELD,
    INLINE_FORM,
    MARA,
    MARY_ANN,
    NOBODY,
    NOTE,
    OMAR,
    PATIENTS,
    TWIN,
    Patient,
    as_json,
    assert_notes_land,
    document,
    each,
    listing,
    note_on_mara,
    open_mara,
    row_for,
    rows,
    serve,
    serve_charts,
    serve_pages,
    serve_panel,
    table,
    type_into,
    write_note,
)
from website import HALT_TIMEOUT, redirect

import surefoot
from surefoot.surfaces.browser.chromium import launch_options


@pytest.fixture
def serves_every_record(site, demonstrate, finishes, halts):
    """Records the task, then runs it for two names of which one holds the other, and for a name that is cut short."""

    def check(task=note_on_mara, because="No such row"):
        workflow = demonstrate(task, patient=MARA.name, note=NOTE)
        assert_notes_land(finishes, site, workflow, ANN, MARY_ANN)
        halts(workflow, row_for(NOBODY), because=because)
        return workflow

    return check


def click_name_and_write(page):
    page.get_by_text(MARA.name).click()
    page.get_by_role("heading", name=MARA.name).wait_for()
    write_note(page)


def test_a_table_with_a_head(site, serves_every_record):
    serve(site, PATIENTS)
    serves_every_record()


@pytest.mark.parametrize(
    "head", ["<tr><td><b>Patient</b><td><b>Born</b><td><b>Ward</b><td>", ""], ids=["titles in a plain row", "no titles"]
)
def test_a_table_without_a_head(site, serves_every_record, head):
    serve(site, PATIENTS, lambda patients: f"<table>{head}{rows(patients)}</table>")
    serves_every_record()


def test_a_grid_that_draws_each_row_as_a_table_of_its_own(site, serves_every_record):
    head = "<div class=head><table><thead><tr><td>Patient<td>Born<td>Ward<td></table></div>"

    def grid(patients):
        lines = "".join(f"<div class=line><table>{rows([patient])}</table></div>" for patient in patients)
        return f"{head}<div>{lines}</div>"

    serve(site, PATIENTS, grid)
    assert serves_every_record().steps[0].row == {"Patient": "$patient"}  # also for a row that is not the first


CROWD = [Patient(str(number), f"Guest {number} Lee") for number in range(100, 130)]
BARE_CELLS = '<div>{p.name}</div><span>{p.born}</span><div><a href="/patients/{p.id}" id=p{p.id}>Open</a></div>'
TWO_ROWS = '<tr><td>{p.name}<td>{p.born}<tr><td colspan=2><a href="/patients/{p.id}" id=p{p.id}>Open</a>'


@pytest.mark.parametrize(
    ("start", "record"),
    [
        ("<div style='display: grid; grid: auto / repeat(3, 200px)'><b>Patient</b><b>Born</b><b></b>", BARE_CELLS),
        ("<table><tr><th>Patient<th>Born", TWO_ROWS),
    ],
    ids=["bare cells in a CSS grid", "two rows for each"],
)
def test_a_long_list_in_which_no_element_holds_a_whole_record(site, demonstrate, finishes, halts, start, record):
    def task(page):
        page.click(f"#p{MARA.id}")
        write_note(page)

    serve(site, [*CROWD[:15], *PATIENTS, *CROWD[15:]], lambda patients: start + each(record, patients))
    workflow = demonstrate(task, patient=MARA.name, note=NOTE)
    assert_notes_land(finishes, site, workflow, ANN)
    serve(site, [*CROWD[:15], *PATIENTS, TWIN, *CROWD[15:]], lambda patients: start + each(record, patients))
    halts(workflow, row_for(ANN), because="2 rows match")


def test_a_search_that_misses_a_name_with_an_apostrophe_is_given_its_longest_word(site, by_hand, replay):
    def page(call):
        text = call.query.get("q", "'")
        hits = [each for each in people if text in each.name and "'" not in text]
        return listing(f"<form><label>Search <input name=q></label></form>{table(hits)}")

    people = [Patient("9099", "Al Brien"), Patient("9100", "Sam O'Brien")]
    serve_charts(site, people)
    site["/"] = page
    workflow = by_hand("""
        inputs: [patient, note]
        steps:
          - fill: {Search: $patient}
          - press: {Search: Enter}
          - {click: Open, row: {Patient: $patient}}
          - fill: {Note: $note}
          - {commit: Save, request: POST /notes}
    """)
    replay(workflow, row_for(people[1]), timeout=HALT_TIMEOUT)
    assert [note["patient_id"] for note in site.written] == ["9100"]


def test_an_aria_grid(site, serves_every_record):
    titles = "".join(f"<div role=columnheader>{title}</div>" for title in ("Patient", "Born", "Ward", ""))
    row = """<div role=row><div role=gridcell><span>{p.name}</span></div><div role=gridcell>{p.born}</div>
        <div role=gridcell>{p.ward}</div><div role=gridcell>
        <span role=button tabindex=0 onclick="location = '/patients/{p.id}'">Open</span></div></div>"""
    grid = f"""<div role=grid><div role=rowgroup><div role=row>{titles}</div></div>
        <div role=rowgroup>{each(row, PATIENTS)}</div></div>"""
    serve(site, PATIENTS, lambda _: grid, style="[role=row] {display: grid; grid: 30px / repeat(4, 160px)}")
    serves_every_record(partial(note_on_mara, record="[role=row]"))


CARD = """<div class="card"><div class="card-body"><div class="card-title">{p.name}</div>
    <div class="card-text">Born {p.born} · {p.ward} ward</div></div>
    <div class="card-footer"><a class="btn" href="/patients/{p.id}">Open</a></div></div>"""
CARD_STYLE = ".card {display: inline-block; margin: 8px; padding: 12px; border: 1px solid #ccc}"


def test_cards_with_semantic_classes(site, serves_every_record):
    serve(site, PATIENTS, lambda patients: f'<div class="deck">{each(CARD, patients)}</div>', style=CARD_STYLE)
    serves_every_record(partial(note_on_mara, record=".card"))


def test_cards_with_no_classes(site, serves_every_record):
    card = """<div style="margin: 8px; border: 1px solid"><div><div>{p.name}</div><div>{p.born}</div></div>
        <div><span>Contact:</span> <span>{p.contact}</span></div>
        <div><button onclick="location = '/patients/{p.id}'">Open</button></div></div>"""
    patients = [MARY_ANN, MARA, replace(OMAR, contact=ANN.name), ANN, Patient("3001", "Una Falk", contact=NOBODY.name)]
    serve(site, patients, lambda patients: f"<div>{each(card, patients)}</div>")
    serves_every_record(partial(note_on_mara, record="main > div > div"))


def test_a_search_that_leaves_a_single_card(site, serves_every_record):
    def results(call):
        hits = [patient for patient in PATIENTS if "q" in call.query and call.query["q"] in patient.name]
        search = "<form><input type=search name=q placeholder='Search by name'> <button>Search</button></form>"
        return listing(f'{search}<div class="deck">{each(CARD, hits)}</div>', style=CARD_STYLE)

    site["/"] = results
    serve_charts(site, PATIENTS)

    def task(page):
        type_into(page.get_by_role("searchbox"), MARA.name)
        page.keyboard.press("Enter")
        note_on_mara(page, ".card")

    serves_every_record(task)


def test_a_row_that_is_clicked_anywhere(site, serves_every_record):
    build = partial(table, action="", tr='<tr data-href="/patients/{p.id}">')
    script = '$("tbody").addEventListener("click", (event) => { location = event.target.closest("tr").dataset.href; });'
    serve(site, PATIENTS, build, script=script)

    def task(page):
        page.get_by_text(MARA.born).click()
        write_note(page)

    serves_every_record(task)


def test_master_and_detail_on_one_page(site, serves_every_record):
    serve_panel(site, PATIENTS)
    serves_every_record()


def test_a_form_in_every_row(site, serves_every_record):
    serve(site, PATIENTS, partial(table, action=INLINE_FORM))
    serves_every_record(lambda page: write_note(page.get_by_role("row", name=MARA.name)))


def test_nested_shadow_roots_with_slots(site, serves_every_record):
    components = """
    const define = (name, html) => customElements.define(name, class extends HTMLElement {
      connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = html(this); }
    });
    define("ui-button", () => "<button><slot></slot></button>");
    define("ui-panel", () => "<section><header><slot name=title></slot></header><slot></slot></section>");
    define("patient-card", (card) => `<style>:host {display: block; margin: 8px; border: 1px solid}</style>
      <div><slot name=name></slot></div><div><slot name=born></slot></div>
      <ui-button onclick="location = '/patients/${card.getAttribute("key")}'">Open</ui-button>`);
    define("patient-list", () => $("template").innerHTML);
    define("patient-chart", () => $("template").innerHTML);
    """
    card = '<patient-card key="{p.id}"><b slot=name>{p.name}</b><span slot=born>{p.born}</span></patient-card>'
    site["/"] = listing(f"<template>{each(card, PATIENTS)}</template><patient-list></patient-list>", components)
    for patient in PATIENTS:
        panel = each("<ui-panel><h2 slot=title>{p.name}</h2>" + FORM + "</ui-panel>", [patient])
        body = f"<template>{panel}</template><patient-chart></patient-chart>"
        site[f"/patients/{patient.id}"] = document(body, components)
    serves_every_record(partial(note_on_mara, record="patient-card"))


def frame(address):
    return f'<iframe src="{address}" style="width: 700px; height: 320px; margin: 30px; border: 4px solid"></iframe>'


def origin(site, host):
    return site.url.replace("127.0.0.1", host)


HOSTS = pytest.mark.parametrize("host", ["127.0.0.1", "localhost"], ids=["same origin", "cross origin"])


@HOSTS
def test_a_list_and_its_charts_in_a_frame(site, serves_every_record, host):
    site["/"] = document("<h1>Staff portal</h1>" + frame(origin(site, host) + "/list"))
    site["/list"] = listing(table(PATIENTS))
    serve_charts(site, PATIENTS)
    serves_every_record(lambda page: note_on_mara(page.frame_locator("iframe")))


@HOSTS
def test_a_form_in_a_frame_whose_parent_names_the_record(site, serves_every_record, halts, host):
    chart = HEADER + frame(origin(site, host) + "/forms/{p.id}")
    serve(site, PATIENTS, chart=chart)
    serve_charts(site, PATIENTS, FORM, "/forms/")

    def task(page):
        open_mara(page)
        write_note(page.frame_locator("iframe"))

    workflow = serves_every_record(task)

    site[f"/patients/{OMAR.id}"] = document(each(chart, [replace(ANN, id=OMAR.id)]))
    halts(workflow, row_for(OMAR), because="not the record")


def test_a_click_reaches_a_frame_of_another_process_in_a_browser_that_nobody_sees(site, by_hand, person, monkeypatch):
    with_windows = launch_options(person.context.browser.browser_type.executable_path, headed=True)
    monkeypatch.setenv("SUREFOOT_BROWSER", with_windows["executable_path"])  # the headless shell has one process
    site["/"] = document("<h1>Staff portal</h1>" + frame(origin(site, "localhost") + "/inner"))
    site["/inner"] = document("<form method=post action=/notes><button>Save</button></form>")
    site["POST /notes"] = lambda call: site.writes.append(call) or "Saved"
    surefoot.run(by_hand("steps: [{commit: Save, request: POST /notes}]"), [{}], timeout=5)
    assert len(site.writes) == 1


def test_a_form_that_posts_and_redirects(site, serves_every_record):
    form = f"""<form method=post action="/notes">{ID_FIELD}<label for=note>Note</label>
        <textarea id=note name=note></textarea> <input type=submit value=Save></form>"""
    serve(site, PATIENTS, chart=HEADER + form)

    def save(call):
        site.writes.append(call)
        return redirect("/saved")

    site["POST /notes"] = save
    site["/saved"] = listing(f'<div class="flash">Note saved</div>{table(PATIENTS)}')
    serves_every_record()


def test_an_app_that_never_reloads(site, serves_every_record):
    slots = Patient("${p.id}", "${p.name}", "${p.born}", "${p.ward}")
    script = f"""
    async function render() {{
      $("#app").textContent = "Loading…";
      const patients = await get("/api/patients"), p = patients.find((one) => location.hash === "#/chart/" + one.id);
      $("#app").innerHTML = p ? `{each(CHART, [slots])}` : `<h1>Patients</h1><ul>${{patients.map((p) =>
        `<li><a href="#/chart/${{p.id}}">${{p.name}}</a> <small>${{p.born}}</small></li>`).join("")}}</ul>`;
    }}
    addEventListener("hashchange", render);
    render();"""
    site["/"] = document("<div id=app></div>", script)
    site["/api/patients"] = as_json(PATIENTS)
    serves_every_record(click_name_and_write)


def test_a_paged_list(site, demonstrate, finishes, halts):
    others = [Patient(str(3100 + number), f"Newcomer {number}") for number in range(4)]
    serve_pages(site, [MARY_ANN, *others[:2]], [others[2], MARA, OMAR], [others[3], ANN])

    def task(page):
        page.get_by_role("link", name="Next").click()
        note_on_mara(page)

    workflow = demonstrate(task, patient=MARA.name, note=NOTE)
    assert_notes_land(finishes, site, workflow, ANN, MARY_ANN, OMAR)
    halts(workflow, row_for(NOBODY), because="No such row", timeout=3)


@pytest.mark.parametrize(
    ("build", "record"), [(table, "tr"), (partial(each, CARD), ".card")], ids=["in a table", "among cards"]
)
def test_a_task_that_names_no_record_stays_with_the_demonstrated_one(site, demonstrate, finishes, halts, build, record):
    serve(site, PATIENTS, build, style=CARD_STYLE)
    workflow = demonstrate(partial(note_on_mara, record=record), note=NOTE)

    stand_in = replace(MARA, id="3001", name="Mara Quiston")
    serve(site, [OMAR, stand_in, ANN, MARY_ANN, MARA], build, style=CARD_STYLE)
    finishes(workflow, {"note": "Slept well"})
    assert site.written == [{"patient_id": MARA.id, "note": "Slept well"}]

    serve(site, [MARY_ANN, stand_in, ANN, OMAR], build, style=CARD_STYLE)
    halts(workflow, {"note": "Ate well"}, because="No such row")
