"""A record's own pages: the steps of a long form, a title before its name, and an input that has several values."""

from dataclasses import replace

import pytest
from record_pages import (
    ANN,
    CHART,
    MARA,
    MARY_ANN,
    NOTE,
    PATIENTS,
    assert_notes_land,
    document,
    each,
    note_on_mara,
    open_mara,
    serve,
    write_note,
)
from website import redirect

from surefoot.workflow.rows import flat

ONWARD = "<button type=button onclick='parentNode.hidden = true; parentNode.nextSibling.hidden = false'>Next</button>"


def test_next_in_a_form_is_a_step_and_each_ticked_line_is_proven(site, demonstrate, replay):
    groups = {patient.id: {"Legal"} for patient in PATIENTS}

    def form(call):
        patient = next(patient for patient in PATIENTS if patient.id in call.path)
        boxes = "".join(
            f"<label><input type=checkbox name={name} {'checked' * (name in groups[patient.id])}>{name}</label>"
            for name in ("Sales", "Support", "Billing", "Legal")
        )
        steps = f"<div><p>Read this.</p>{ONWARD}</div><div hidden><p>And this.</p>{ONWARD}</div><div hidden>{boxes}"
        return document(f"<h2>{patient.name}</h2><form method=post>{steps}<button>Finish</button></div></form>")

    def save(call):
        groups[call.path[-4:]] = set(call.data) - ({"Support"} if MARY_ANN.id in call.path else set())
        return redirect(call.path)

    def task(page):
        open_mara(page)
        for text in "Next", "Next", "Sales", "Billing":
            page.get_by_text(text).locator("visible=true").click()
        with page.expect_navigation():
            page.get_by_text("Finish").click()

    serve(site, PATIENTS)
    for patient in PATIENTS:
        site[f"/patients/{patient.id}"] = form
    site["POST /patients/*"] = save
    workflow = demonstrate(task, rehearse=True, **flat({"patient": MARA.name, "group": ["Sales", "Billing"]}))
    rows = ({"patient": who.name, "group": group} for who in (ANN, MARY_ANN) for group in ("Sales", "Support"))
    assert [result.outcome for result in replay(workflow, *rows, timeout=1.5)] == ["verified", "refuted"]
    assert groups[ANN.id] == {"Legal", "Sales", "Support"}


@pytest.fixture
def noting(site, demonstrate):
    serve(site, PATIENTS, chart=CHART.replace("<h2>", "<h2>Ms "))
    return demonstrate(note_on_mara, patient=MARA.name, note=NOTE)


def test_a_title_or_a_state_beside_the_name_counts_only_where_the_rows_own_link_leads(site, noting, finishes, halts):
    def chart(heading):
        return document(CHART.format(p=replace(ANN, name=heading)))

    for number, heading in enumerate(("Dr. Ann Lee", "Ann Lee (inactive)")):
        site[f"/patients/{ANN.id}"] = chart(heading)
        finishes(noting, {"patient": ANN.name, "note": f"Visit {number}"})
    site["/other"] = chart("Dr Ann Lee")
    for answer in chart("Dr Mary Ann Lee"), chart("Ann Lee (Jr)"), redirect("/other"):
        site[f"/patients/{ANN.id}"] = answer
        halts(noting, {"patient": ANN.name, "note": "Visit"}, "This is not the record")


def test_a_double_click_moves_an_option_to_the_other_list(site, demonstrate, finishes):
    lists = """<label>Free <select size=2 ondblclick="form.teams.append(event.target)">
        <option>Red<option>Green<option>Blue<option>Black</select></label><select name=teams multiple></select>"""

    def task(page):
        open_mara(page)
        page.get_by_text("Green").dblclick()
        page.get_by_text("Save").click()
        page.get_by_text("Note saved").wait_for()

    serve(site, PATIENTS, chart=CHART.replace("<button>", f"{lists}<button>"))
    finishes(demonstrate(task, patient=MARA.name, team="Green"), {"patient": ANN.name, "team": "Black"})
    assert site.written == [{"patient_id": ANN.id, "note": "", "teams": "Black"}]


def test_a_card_is_known_by_its_bold_name_in_a_link_around_floats(site, demonstrate, finishes):
    def cards(patients, more=""):
        card = f"<a href=/patients/{{p.id}}><div style='float: left'><b>{{p.name}}</b>{more}</div></a>"
        return each(f"<div class=card style='display: flow-root'>{card}<div style='float: left'></div></div>", patients)

    def task(page):
        page.get_by_text(MARA.name).click()
        write_note(page)

    serve(site, PATIENTS, cards)
    workflow = demonstrate(task, patient=MARA.name, note=NOTE)
    serve(site, PATIENTS, lambda patients: cards(patients, "<div>Seen in May</div>"))
    assert_notes_land(finishes, site, workflow, ANN)
