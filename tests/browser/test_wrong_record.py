"""Whatever happens to the list, the write goes to the record that the row names, or nowhere."""

from dataclasses import replace
from functools import partial

import pytest
from early_halts import halting_early
from record_pages import (
    ANN,
    CHART,
    COLUMNS,
    FORM,
    HEADER,
    ID_FIELD,
    INLINE_FORM,
    MARA,
    MARY_ANN,
    NOTE,
    OMAR,
    PATIENTS,
    TWIN,
    Patient,
    assert_notes_land,
    document,
    each,
    listing,
    note_on_mara,
    opened,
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

import surefoot

# The app knows the open record from its session, so the request cannot give a wrong one away.
CHART_WITHOUT_ID = CHART.replace(ID_FIELD, "")


@pytest.fixture
def lands(finishes, site):
    return partial(assert_notes_land, finishes, site)


@pytest.fixture
def record(demonstrate):
    return lambda task=note_on_mara: demonstrate(task, patient=MARA.name, note=NOTE)


@pytest.fixture
def workflow(site, demonstrate):
    """Recorded on a plain table."""
    serve(site, PATIENTS)
    return demonstrate(note_on_mara, shared="a plain table", patient=MARA.name, note=NOTE)


def assert_none_is_found(site, workflow, *sheet):
    site.calls.clear()
    site.writes.clear()
    with halting_early("No such row"):
        results = surefoot.run(workflow, sheet, timeout=1.5)
    assert (opened(site), site.writes) == ([], [])
    assert [(result.outcome, "No such row" in result.reason) for result in results] == [("halted", True)] * len(sheet)


def test_finishes_when_rows_and_columns_move(site, workflow, lands):
    like_mara, like_ann = replace(MARA, id="3001", name="Ivo Brandt"), replace(ANN, id="3002", name="Una Falk")
    serve(site, [MARY_ANN, like_mara, MARA, like_ann, ANN, OMAR])
    lands(workflow, MARA, ANN)

    newcomers = [Patient(str(3100 + number), f"Newcomer {number}") for number in range(40)]
    serve(site, [*newcomers, *sorted(PATIENTS, key=lambda patient: patient.born)])
    lands(workflow, MARA, OMAR)

    columns = {"Contact": "contact", "Ward": "ward", "Born": "born", "Patient": "name"}
    serve(site, PATIENTS, partial(table, columns=columns))
    lands(workflow, MARA, ANN)


def test_halts_when_a_neighbour_has_taken_the_place_of_the_record(site, workflow):
    serve(site, [MARY_ANN, replace(MARA, id="3001", name="Ivo Brandt"), ANN, OMAR])
    assert_none_is_found(site, workflow, row_for(MARA))


def test_halts_on_a_record_that_left_after_the_run_began(site, workflow):
    site["/"] = lambda _: listing(table([MARY_ANN, MARA, OMAR] if site.writes else PATIENTS))
    first = row_for(MARY_ANN)
    with halting_early("No such row"):
        results = surefoot.run(workflow, [first, row_for(ANN)], timeout=3)
    assert [result.outcome for result in results] == ["unverified", "halted"]
    assert (opened(site), site.written) == ([MARY_ANN.id], [{"patient_id": MARY_ANN.id, "note": first["note"]}])


def test_halts_when_the_record_leaves_and_its_neighbour_inherits_the_typed_note(site, record, halts):
    build = partial(table, action=INLINE_FORM.replace(ID_FIELD, ""))
    serve(site, PATIENTS, build)
    workflow = record(lambda page: write_note(page.get_by_role("row", name=MARA.name)))

    rows_keyed_by_position = """addEventListener("input", () => {
      const [leaving, last] = [...$("tbody").rows].slice(-2);
      for (const at of [0, 1, 2]) leaving.cells[at].textContent = last.cells[at].textContent;
      last.remove();
    }, {once: true});"""
    serve(site, PATIENTS, build, script=rows_keyed_by_position)
    halts(workflow, row_for(ANN), because="now shows another record")


def test_names_that_nearly_agree_are_different_records(site, workflow, lands):
    pairs = [
        ("Phil Marsh", "Philip Marsh"),
        ("Tom Lee", "Tom Leeds"),
        ("Ann Lee", "Mary Ann Lee"),
        ("Ray Cole Jr", "Ray Cole Sr"),
        ("Eva Stone", "Eva M. Stone"),
        ("Jose Vidal", "José Vidal"),
    ]
    wanted = [Patient(str(2100 + number), name) for number, (name, _) in enumerate(pairs)]
    near = [Patient(str(2200 + number), name) for number, (_, name) in enumerate(pairs)]
    serve(site, near + wanted)
    lands(workflow, *wanted, near[-1])

    serve(site, near)
    assert_none_is_found(site, workflow, *map(row_for, wanted))


def test_a_number_is_not_the_start_of_a_longer_one(site, demonstrate, lands):
    build = partial(table, columns={"Number": "id", **COLUMNS})
    serve(site, PATIENTS, build)
    workflow = demonstrate(note_on_mara, number=MARA.id, note=NOTE)

    short, long = replace(ANN, id="1001"), replace(ANN, id="10011")
    serve(site, [long, short, OMAR], build)
    lands(workflow, short, long, number="id")

    serve(site, [long, OMAR], build)
    assert_none_is_found(site, workflow, row_for(short, number="id"))


def test_birth_dates_a_day_apart_are_different_records(site, demonstrate, lands):
    serve(site, PATIENTS)
    workflow = demonstrate(note_on_mara, patient=MARA.name, born=MARA.born, note=NOTE)

    younger = replace(TWIN, born="1990-11-24")
    serve(site, [younger, ANN, OMAR])
    lands(workflow, ANN, younger, patient="name", born="born")

    serve(site, [younger, OMAR])
    assert_none_is_found(site, workflow, row_for(ANN, patient="name", born="born"))


def test_a_name_is_the_same_however_it_is_encoded_or_styled(site, workflow, lands):
    shown_as = {
        "Ren\u00e9e Roy": "Rene\u0301e Roy",
        "Zoe\u0308 Hart": "Zo\u00eb Hart",
        "Ida Berg": "Ida&nbsp;Berg",
        "Leo Park": '<span style="white-space: pre">Leo  Park</span>',
        "Max  Roth": "Max Roth",
        "Nina Strauß": '<span style="text-transform: uppercase">Nina Strauß</span>',
        "Hanna Wolf": "H<mark>ann</mark>a Wolf",
        "Jo Sundermann": "&#x2068;Jo Sunder&shy;mann&#x2069;",
    }
    wanted = [Patient(str(2300 + number), name) for number, name in enumerate(shown_as)]
    serve(site, [replace(patient, name=shown_as[patient.name]) for patient in wanted])
    lands(workflow, *wanted)


def test_a_mention_in_another_column_is_no_match(site, record, lands):
    build = partial(table, columns={"Contact": "contact", **COLUMNS})
    mentions_ann = replace(OMAR, contact=ANN.name)
    serve(site, [replace(MARY_ANN, contact=MARA.name), MARA, mentions_ann, ANN], build)

    def task(page):
        page.get_by_role("row", name=MARA.born).get_by_text("Open").click()
        write_note(page)

    workflow = record(task)
    lands(workflow, ANN, MARA)

    serve(site, [MARA, mentions_ann], build)
    assert_none_is_found(site, workflow, row_for(ANN))


def test_halts_when_two_rows_show_the_same_name(site, workflow, halts, lands):
    serve(site, [*PATIENTS, TWIN])
    halts(workflow, row_for(ANN), because="2 rows match")
    assert opened(site) == []
    lands(workflow, OMAR)


def test_halts_when_a_twin_arrives_late(site, record, halts):
    load_in_two_parts = """(async () => {
      for (const part of ["/admitted", "/waiting"]) {
        $("tbody").insertAdjacentHTML("beforeend", await (await fetch(part)).text());
      }
    })();"""
    site["/"] = listing(table([]), load_in_two_parts)
    site["/admitted"], site["/waiting"] = rows([MARY_ANN, MARA, ANN]), rows([OMAR])
    serve_charts(site, [*PATIENTS, TWIN])
    workflow = record()

    site["/waiting"] = lambda _: site.closing.wait(0.8) or rows([OMAR, TWIN])
    halts(workflow, row_for(ANN), because="2 rows match", timeout=3)
    assert opened(site) == []


def test_halts_when_a_twin_is_on_a_later_page(site, record, halts):
    others = [Patient(str(3100 + number), f"Newcomer {number}") for number in range(3)]
    serve_pages(site, [MARY_ANN, MARA, ANN], others[:2], [others[2], OMAR])
    workflow = record()

    serve_pages(site, [MARY_ANN, MARA, ANN], others[:2], [others[2], TWIN])
    halts(workflow, row_for(ANN), because="pages 1 and 3", timeout=5)
    assert opened(site) == []


def test_halts_when_the_right_row_opens_another_record(site, record, halts):
    serve(site, PATIENTS, chart=CHART_WITHOUT_ID)
    workflow = record()

    for other in (MARY_ANN, MARA, TWIN):
        site[f"/patients/{ANN.id}"] = document(each(CHART_WITHOUT_ID, [other]))
        halts(workflow, row_for(ANN), because="not the record")
    assert opened(site) == [ANN.id] * 3


def test_waits_while_the_panel_still_shows_the_previous_record(site, record, lands):
    serve_panel(site, PATIENTS, script=f"show({MARY_ANN.id});")
    workflow = record()

    def slowly(patient):
        site[f"/patients/{patient.id}"] = lambda _: site.closing.wait(0.7) or each(CHART, [patient])

    slowly(ANN)
    lands(workflow, ANN)

    heading_goes_first = """$("tbody").addEventListener("click", (event) => {
      if ($("aside h2")) $("aside h2").textContent = event.target.closest("tr").cells[0].textContent;
    });"""
    serve_panel(site, PATIENTS, script=f"show({MARY_ANN.id}); {heading_goes_first}")
    slowly(OMAR)
    lands(workflow, OMAR)


def test_halts_when_the_form_switches_record_beside_the_list(site, record, halts):
    chart = f"<header>{HEADER}</header>{FORM.replace(ID_FIELD, '')}"
    serve_panel(site, PATIENTS, chart)
    workflow = record()

    for moment in ("input", "pointerover"):
        switch = f"""$("aside").addEventListener("{moment}", (event) => {{
          if (event.type === "input" || event.target.matches("button")) {{
            $("aside header").innerHTML = `{each(HEADER, [OMAR])}`;
          }}
        }});"""
        serve_panel(site, PATIENTS, chart, switch)
        halts(workflow, row_for(ANN), because="not the record", timeout=2.5)


@pytest.mark.parametrize("moment", ["mouseover", "mousedown"])
def test_never_opens_the_record_that_slips_under_the_pointer(site, workflow, moment):
    # The elements stay where they are and only their contents change, as in a list that recycles its rows.
    swap_with_neighbour = f"""$("tbody").addEventListener("{moment}", (event) => {{
      if (window.swapped || !event.target.matches("a")) return;
      window.swapped = true;
      const row = event.target.closest("tr"), next = row.nextElementSibling;
      const swap = (a, b, key) => {{ [a[key], b[key]] = [b[key], a[key]]; }};
      for (const at of [0, 1, 2]) swap(row.cells[at].firstChild, next.cells[at].firstChild, "data");
      swap(event.target, next.querySelector("a"), "href");
      fetch("/swapped", {{keepalive: true}});
    }});"""
    serve(site, PATIENTS, script=swap_with_neighbour)
    row = row_for(ANN)
    (result,) = surefoot.run(workflow, [row], timeout=3)

    assert "/swapped" in [call.path for call in site.calls]
    assert (result.outcome, opened(site), site.written) in [
        ("unverified", [ANN.id], [{"patient_id": ANN.id, "note": row["note"]}]),
        ("halted", [], []),
    ]


def test_picks_the_exact_suggestion_when_a_near_miss_comes_first(site, record, lands, halts):
    patients = [Patient("3001", "Mara Quiston"), *PATIENTS, Patient("3002", "Omar Haddad Jr")]
    option = """<li role=option onclick="location = '/patients/{p.id}'">{p.name}</li>"""
    site["/"] = listing(
        "<label>Find a patient <input role=combobox aria-controls=hits></label><ul id=hits role=listbox></ul>",
        """$("input").oninput = async ({target}) => {
          const asked = target.value, hits = await (await fetch("/suggest?q=" + encodeURIComponent(asked))).text();
          if (asked === target.value) $("#hits").innerHTML = hits;
        };""",
    )
    site["/suggest"] = lambda call: each(
        option, [patient for patient in patients if call.query.get("q", "") in patient.name]
    )
    serve_charts(site, patients)

    def task(page):
        with page.expect_response(lambda response: response.url.endswith("Quist")):
            type_into(page.get_by_role("combobox"), MARA.name)
        page.get_by_role("option", name=MARA.name, exact=True).click()
        write_note(page)

    workflow = record(task)
    lands(workflow, ANN, OMAR)

    patients.remove(ANN)
    site.calls.clear()
    halts(workflow, row_for(ANN), because=MARY_ANN.name)
    assert opened(site) == []


def test_clicks_the_pencil_of_the_right_row_among_identical_icons(site, record, lands):
    icon = '<svg width=16 height=16 viewBox="0 0 16 16"><path d="{}"/></svg>'
    bin_ = f"""<button onclick="fetch('/remove/{{p.id}}', {{{{method: 'DELETE'}}}})">
        {icon.format("M3 4h10l-1 11H4z")}</button>"""
    pencil = (
        f"""<button onclick="location = '/patients/{{p.id}}'">{icon.format("M1 15l1-4 10-10 3 3L5 14z")}</button>"""
    )
    serve(site, PATIENTS, partial(table, action=pencil + bin_))

    def task(page):
        page.get_by_role("row", name=MARA.name).get_by_role("button").first.click()
        write_note(page)

    workflow = record(task)
    lands(workflow, ANN, OMAR)

    serve(site, PATIENTS[::-1], partial(table, action=bin_ + pencil))
    lands(workflow, MARY_ANN)


def test_an_input_that_is_left_out_is_an_error_before_anything_runs(site, workflow):
    for left_out, row in [("patient", {"note": "Discharged"}), ("note", {"patient": ANN.name})]:
        with pytest.raises(surefoot.SurefootError, match=left_out):
            surefoot.run(workflow, [row_for(OMAR), row])
    assert site.calls == []


def test_nothing_of_the_demonstrated_record_stays_in_the_workflow(site, record, finishes):
    link = '<a id="open-{p.id}" aria-label="Open {p.name}" href="/patients/{p.id}?ward={p.ward}">Open</a>'
    chart = """<h1>{p.name} (#{p.id})</h1><h2>Notes for patient {p.id}, born {p.born}</h2>
        <form id="form-{p.id}" method=post action="/patients/{p.id}/notes">
        <label for="note-{p.id}">Note</label> <input id="note-{p.id}" name=note>
        <button data-testid="save-{p.id}">Save to chart {p.id}</button></form>"""
    serve(site, PATIENTS, partial(table, columns={"Number": "id", **COLUMNS}, action=link), chart)

    def save(call):
        site.writes.append(call)
        return document(f"<p role=status>Note saved for patient {call.path.split('/')[2]}</p>")

    site["POST /patients/*"] = save
    workflow = record()

    text = (workflow.folder / "workflow.yaml").read_text().replace(site.url, "")
    assert [left for left in (MARA.id, MARA.name, MARA.born, MARA.ward, NOTE) if left in text] == [], text
    row = row_for(ANN)
    finishes(workflow, row)
    assert [(call.path, call.data) for call in site.writes] == [(f"/patients/{ANN.id}/notes", {"note": row["note"]})]
