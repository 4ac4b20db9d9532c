"""The right control gets the right value, or nothing is written."""

import base64
import json

import pytest
from early_halts import halting_early
from form_pages import (
    CLICK_SAVE,
    NOTE,
    OPAQUE,
    SAVE,
    TYPE_NOTE,
    App,
    Clinic,
    box,
    clicks,
    presses,
    segments,
    typeahead,
    types,
)

import surefoot

DRUGS = {"Aspirin Forte": "D71", "Aspirin": "D72", "Insulin Lispro": "D83", "Insulin": "D84"}


def button(label):
    """In the place of Save Encounter, with its id and its request: only the name tells them apart."""
    return SAVE.replace("Save Encounter", label)


def decoded(written):
    return [json.loads(base64.b64decode(body["blob"])) for body in written]


# Renamed and moved controls


def test_heals_renamed_controls_and_leaves_the_workflow_alone(desk, site, finishes):
    app = Clinic(fields=segments("Triage", "Consult", "Discharge") + NOTE)
    workflow = desk.record(app, clicks("Triage"), TYPE_NOTE, CLICK_SAVE)
    before = (workflow.folder / "workflow.yaml").read_bytes()
    app.but(
        link='<a href="/patients/{id}">View</a>',
        fields=segments("Consult", "Discharge", "Triage Assessment") + NOTE,
        buttons=button("Submit Encounter"),
    ).serve(site)

    results = finishes(workflow, {"patient": "Tomas Berg", "note": "Cough"}, {"patient": "Priya Nair", "note": "Rash"})

    assert site.written == [
        {"patient_id": "5238", "kind": "triage", "note": "Cough"},
        {"patient_id": "6359", "kind": "triage", "note": "Rash"},
    ]
    for result in results:
        renamed = [("Open", "View"), ("Triage", "Triage Assessment"), ("Save Encounter", "Submit Encounter")]
        assert [(heal.was, heal.now) for heal in result.heals] == renamed
        assert result.heals[0].step == 1 < result.heals[1].step < result.heals[2].step
    assert (workflow.folder / "workflow.yaml").read_bytes() == before


def test_halts_when_save_becomes_delete(desk):
    desk.record(App())
    labels = ["Delete Encounter", "Delete", "Save Encounter and Discharge", "Do Not Save Encounter"]
    desk.halts({label: App(buttons=button(label)) for label in labels}, "There is no")


def test_halts_when_approve_becomes_disapprove(desk):
    desk.record(App(buttons=button("Approve")), TYPE_NOTE, clicks("Approve"))
    desk.halts({label: App(buttons=button(label)) for label in ["Disapprove", "Approve All"]}, "There is no")


def test_halts_when_urgent_becomes_semi_urgent(desk):
    app = App(fields=segments("Routine", "Urgent") + NOTE)
    desk.record(app, clicks("Urgent"), TYPE_NOTE, CLICK_SAVE)
    renamed = App(fields=app.fields.replace(">Urgent<", ">Semi Urgent<"))
    desk.halts({"Semi Urgent": renamed}, "There is no")


def test_halts_when_two_controls_could_be_the_renamed_one(desk):
    desk.record(App())
    heirs = App(buttons=button("Submit Encounter") + "<button>Save Encounter Form</button>")
    desk.halts({"two heirs": heirs}, "There is no")


def test_follows_the_name_when_buttons_and_fields_swap(desk):
    def app(first, second, save_first):
        labels = ["Save Encounter", "Discard"] if save_first else ["Discard", "Save Encounter"]
        return App(
            fields="".join(
                f'<p><label for="{id}">{label}</label> <input id="{id}" name="{label.lower()}"></p>'
                for id, label in (first, second)
            ),
            buttons="".join(f'<button id="b{n}" value="{label}">{label}</button>' for n, label in enumerate(labels)),
            script="form.addEventListener('submit', (e) => model.discard = e.submitter.value === 'Discard', true);",
        )

    shown = app(("f1", "Note"), ("f2", "Plan"), save_first=True)
    desk.record(shown, TYPE_NOTE, types("Plan", "Bed rest"), CLICK_SAVE, plan="Bed rest")
    variants = {
        "places swapped": app(("f2", "Plan"), ("f1", "Note"), save_first=True),
        "ids swapped": app(("f2", "Note"), ("f1", "Plan"), save_first=True),
        "only labels swapped": app(("f1", "Plan"), ("f2", "Note"), save_first=False),
    }
    desk.finishes(variants, {"plan": "Fluids", "discard": False}, {"plan": "Fluids"})


# Values are read back. The request is opaque here, so nothing else can notice a wrong one.

TWO_BOXES = App(fields=NOTE + box("Plan", "plan") + box("Ward", "ward"), script=OPAQUE)


def record_two_boxes(desk):
    desk.record(TWO_BOXES, TYPE_NOTE, types("Plan", "Bed rest"), CLICK_SAVE)


def test_halts_when_a_box_does_not_keep_its_text(desk):
    record_two_boxes(desk)
    variants = {
        "cut by maxlength": TWO_BOXES.but(fields=TWO_BOXES.fields.replace("<textarea", '<textarea maxlength="8"')),
        "wiped later": TWO_BOXES.plus("$('#plan').oninput = $('#save').onpointerover = () => note.value = ''"),
        "wiped as Save is pressed": TWO_BOXES.plus("$('#save').onpointerdown = () => $('#note').value = '';"),
    }
    ran = desk.run(variants, timeout=1.5)
    assert {name: (result.outcome, result.written) for name, result in ran.items()} == dict.fromkeys(
        variants, ("halted", [])
    )
    assert 'It holds "cut by m"' in ran["cut by maxlength"].reason


def test_text_lands_whole_when_the_page_interferes(desk):
    record_two_boxes(desk)
    steal = "$('#note').addEventListener('focus', () => %s, {once: true});"
    rerender = "$('#plan').addEventListener('input', () => note.parentNode.innerHTML += '', {once: true});"
    variants = {
        "focus stolen at once": TWO_BOXES.plus(steal % "$('#ward').focus()"),
        "focus stolen a moment later": TWO_BOXES.plus(steal % "setTimeout(() => $('#ward').focus(), 5)"),
        "box rendered anew": TWO_BOXES.plus(rerender),
    }
    for name, result in desk.run(variants).items():
        whole = [{"note": name, "plan": "Bed rest", "ward": ""}]
        assert (result.outcome, decoded(result.written)) == ("unverified", whole), name


def test_replaces_the_text_of_a_prefilled_box(desk):
    record_two_boxes(desk)
    prefilled = TWO_BOXES.plus("$('#note').value = 'Template\\nsecond line'; $('#plan').value = 'None';")
    result = desk.run({"Cough": prefilled})["Cough"]
    assert (result.outcome, decoded(result.written)) == (
        "unverified",
        [{"note": "Cough", "plan": "Bed rest", "ward": ""}],
    )


def reformatting(label, expression):
    script = f"$('#entry').onchange = ({{target}}) => {{ const text = target.value; target.value = {expression}; }};"
    return App(fields=box(label, "entry") + NOTE, script=script)


def test_an_amount_may_be_reformatted_but_not_changed(desk):
    money = reformatting("Fee", "Number(text).toLocaleString('en-US', {minimumFractionDigits: 2})")
    desk.record(money, types("Fee", "2480.5"), TYPE_NOTE, CLICK_SAVE, fee="2480.5")
    desk.finishes({"grouped": money}, {"entry": "1,234.50"}, {"fee": "1234.5"})
    changed = {
        "rounded": reformatting("Fee", "Math.round(text).toLocaleString('en-US')"),
        "read as cents": reformatting("Fee", "(text.replace('.', '') / 100).toFixed(2)"),
    }
    desk.halts(changed, "It holds", {"fee": "1234.5"})


def test_a_date_may_be_reformatted_but_not_changed(desk):
    spelled = "new Date(%s).toLocaleDateString('en-US', {dateStyle: 'medium', timeZone: 'UTC'})"
    picker = reformatting("Due", spelled % "text")
    desk.record(picker, types("Due", "2031-05-17"), TYPE_NOTE, CLICK_SAVE, due="2031-05-17")
    desk.finishes({"spelled out": picker}, {"entry": "Mar 4, 2032"}, {"due": "2032-03-04"})
    changed = {
        "a day early": reformatting("Due", spelled % "new Date(text) - 864e5"),
        "day and month swapped": reformatting("Due", spelled % "text.replace(/-(..)-(..)/, '-$2-$1')"),
    }
    desk.halts(changed, "It holds", {"due": "2032-03-04"})


# Widgets

CHECKBOXES = {
    "native": '<p><label><input type="checkbox" name="consent"> Consent given</label></p>',
    "styled": """<style>#consent {position: absolute; opacity: 0; width: 0; height: 0}
        #consent + label::before {content: ""; display: inline-block; width: 14px; height: 14px; border: 1px solid}
        #consent:checked + label::before {background: navy}</style>
        <p><input type="checkbox" id="consent" name="consent"><label for="consent">Consent given</label></p>""",
}


@pytest.mark.parametrize("look", CHECKBOXES)
def test_a_checkbox_is_set_not_toggled(desk, look):
    app = App(fields=CHECKBOXES[look] + NOTE)
    desk.record(app, clicks("Consent given"), TYPE_NOTE, CLICK_SAVE)
    desk.finishes({"clear": app, "already ticked": app.plus("form.consent.checked = true;")}, {"consent": "on"})


def test_a_checkbox_follows_a_yes_or_no_input(desk, site, finishes):
    app = App(fields=CHECKBOXES["native"] + NOTE)
    workflow = desk.record(app, clicks("Consent given"), TYPE_NOTE, CLICK_SAVE, consent="yes")
    app.plus("form.consent.checked = true;").serve(site)
    finishes(workflow, {"note": "Cough", "consent": "no"}, {"note": "Rash", "consent": "yes"})
    assert site.written == [{"note": "Cough"}, {"note": "Rash", "consent": "on"}]


def test_special_characters_arrive_as_text(desk, site, finishes):
    app = App(fields=box("Title", "title") + NOTE)
    workflow = desk.record(app, types("Title", "First visit"), TYPE_NOTE, CLICK_SAVE, title="First visit")
    rows = [
        {"title": """O'Neil said "no" \\n""", "note": "line one\nline two: {a} {{b}} {0} %s"},
        {"title": "$note", "note": "$name ${x} ${title} $$5 `id`"},
        {"title": "<b>bold</b> &amp; <!--", "note": "</textarea><img src=x onerror=save()> Łódź 🙂"},
    ]
    finishes(workflow, *rows)
    assert site.written == rows


def test_special_characters_in_demonstrated_text_stay_literal(desk):
    title, app = """$note ${note} {x} "a": 'b' #<i>""", App(fields=box("Title", "title") + NOTE)
    workflow = desk.record(app, types("Title", title), TYPE_NOTE, CLICK_SAVE)
    desk.workflow = surefoot.load(workflow.folder)
    desk.finishes({"Cough": app}, {"title": title})


def test_a_select_follows_its_input(desk):
    def app(*wards):
        options = "".join(f'<option value="w{len(ward)}">{ward}</option>' for ward in ("Choose", *wards))
        return App(fields=f'<p><label for="ward">Ward</label> <select id="ward" name="ward">{options}</select>{NOTE}')

    def pick(page):
        page.get_by_label("Ward").focus()
        page.keyboard.type("Car")

    wards = ("Cardiology", "Oncology Day Unit", "Oncology")
    desk.record(app(*wards), pick, TYPE_NOTE, CLICK_SAVE, ward="Cardiology")
    desk.finishes({"as shown": app(*wards), "reordered": app(*wards[::-1])}, {"ward": "w8"}, {"ward": "Oncology"})
    desk.halts({"only a longer name": app(*wards[:2])}, "no option", {"ward": "Oncology"})


def test_radios_are_chosen_in_their_own_group(desk, site, finishes):
    def group(name):
        radio = '<label><input type="radio" name="{0}" value="{1}"> {1}</label>'
        radios = radio.format(name.lower(), "Yes") + radio.format(name.lower(), "No")
        return f"<fieldset><legend>{name}</legend>{radios}</fieldset>"

    def answers(name, label):
        return lambda page: page.get_by_role("group", name=name).get_by_label(label).click()

    app = App(fields=group("Smoker") + group("Diabetic"))
    moves = answers("Smoker", "Yes"), answers("Diabetic", "No"), CLICK_SAVE
    workflow = desk.record(app, *moves, note=None, smoker="Yes", diabetic="No")
    App(fields=group("Diabetic") + group("Smoker")).serve(site)
    rows = [{"smoker": "No", "diabetic": "Yes"}, {"smoker": "No", "diabetic": "No"}]
    finishes(workflow, *rows)
    assert site.written == rows


@pytest.mark.parametrize("aria", [True, False], ids=["aria-pressed", "class only"])
def test_segmented_buttons_follow_their_input(desk, aria):
    app = App(fields=segments("Triage", "Consult", "Discharge", aria=aria) + NOTE)
    desk.record(app, clicks("Triage"), TYPE_NOTE, CLICK_SAVE, kind="Triage")
    chosen = app.plus("$('[value=consult]').click();")
    desk.finishes({"none chosen": app, "already chosen": chosen}, {"kind": "consult"}, {"kind": "Consult"})


def test_halts_when_a_later_step_resets_a_segmented_button(desk):
    app = App(fields=segments("Triage", "Consult") + NOTE, script=OPAQUE)
    desk.record(app, clicks("Triage"), TYPE_NOTE, CLICK_SAVE)
    resets = app.plus("note.oninput = $('#save').onpointerover = () => $('[value=consult]').click();")
    desk.halts({"reset": resets}, "Triage")


@pytest.mark.parametrize("hand", ["mouse", "keyboard"])
@pytest.mark.parametrize("aria", [True, False], ids=["aria", "plain divs"])
def test_a_typeahead_picks_the_exact_suggestion(desk, aria, hand):
    app = App(fields=NOTE + typeahead(DRUGS, aria))
    pick = [clicks("Aspirin")] if hand == "mouse" else map(presses, ["ArrowDown", "ArrowDown", "Enter"])
    desk.record(app, TYPE_NOTE, types("Drug", "Asp"), *pick, CLICK_SAVE, drug="Aspirin")
    first = App(fields=NOTE + typeahead(dict(reversed(DRUGS.items())), aria))
    desk.finishes({"offered second": app, "offered first": first}, {"drug": "D84"}, {"drug": "Insulin"})


def test_a_native_date_box_follows_its_input(desk):
    def pick(page):
        page.get_by_label("Due").click(position={"x": 8, "y": 8})
        page.keyboard.type("05052031")

    app = App(fields=box("Due", "due", 'type="date"') + NOTE)
    desk.record(app, pick, TYPE_NOTE, CLICK_SAVE, due="2031-05-05")
    desk.finishes({"Cough": app}, {"due": "2032-03-04"}, {"due": "2032-03-04"})
    desk.halts({"Rash": app}, "two days", {"due": "03/04/2032"})


# What writes

ICON = '<button id="icon"><svg width="16" height="16"><path d="M1 8l5 5 9-11" fill="green"/></svg></button>'
WRITERS = {
    "enter": (App(fields=box("Note", "note"), buttons=""), [presses("Enter")]),
    "icon": (App(buttons=ICON), [lambda page: page.locator("#icon").click()]),
    "blur by tab": (App(buttons='<a href="#help">Help</a>', script="note.onchange = save;"), [presses("Tab")]),
    "blur by click": (App(buttons="", script="note.onchange = save;"), [clicks("New encounter")]),
    "autosave": (
        App(buttons="", script="let due; note.oninput = () => { clearTimeout(due); due = setTimeout(save, 700); };"),
        [],
    ),
    "continue after an idle save": (
        App(buttons='<button type="button" onclick="next.hidden = false">Save</button><button id=next hidden>Continue'),
        [clicks("Save"), clicks("Continue")],
    ),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_the_step_that_writes_is_observed(desk, writer):
    app, moves = WRITERS[writer]
    desk.record(app, TYPE_NOTE, *moves)
    with halting_early("did not send"):
        ran = desk.run({"Cough": app, "Rash": app.plus("send = async () => {};")}, timeout=2)
    assert (ran["Cough"].outcome, ran["Cough"].written) == ("unverified", [{"note": "Cough"}]), ran["Cough"].reason
    assert "did not send" in ran["Rash"].reason  # although the page says that it saved


# Controls that cannot be used


def test_halts_when_save_cannot_be_used(desk):
    desk.record(App())
    cover = '<div role="dialog" style="position: fixed; inset: 0; background: #fffc">Chart locked by Dr Wu</div>'
    covered = App(chrome=cover.replace("<div", "<div hidden"), script="note.oninput = () => $('div').hidden = false;")
    desk.halts({"covered": covered}, "Chart locked")
    disabled = {
        "disabled": App(buttons=SAVE.replace("<button", "<button disabled")),
        "aria-disabled": App(buttons=SAVE.replace("<button", '<button aria-disabled="true"')),
        "beside a synonym": App(buttons=SAVE.replace("<button", "<button disabled") + "<button>Submit Encounter"),
    }
    desk.halts(disabled, "disabled")


def test_halts_when_the_form_never_comes(desk, site):
    desk.record(Clinic())
    site["/api/form"] = lambda _: site.closing.wait() and ""
    loading = Clinic(script="form.hidden = true; fetch('/api/form').then(() => form.hidden = false);")
    desk.halts({"loading": loading}, "Note")


# The limits of healing


def test_a_record_is_never_healed(desk):
    desk.record(Clinic(), patient=None)
    longer = Clinic(patients=(("4107", "Maria Okafor Adams"), ("5238", "Tomas Berg"), ("6359", "Priya Nair")))
    desk.halts({"longer name": longer}, "No such row")


def test_a_suggestion_is_never_healed(desk):
    app = App(fields=NOTE + typeahead({"Aspirin": "D72", "Asparaginase": "D90"}), script=OPAQUE)
    desk.record(app, TYPE_NOTE, types("Drug", "Asp"), clicks("Aspirin"), CLICK_SAVE)
    longer = app.but(fields=NOTE + typeahead({"Aspirin Forte": "D71", "Asparaginase": "D90"}))
    desk.halts({"longer name": longer}, "Aspirin")


def test_a_healed_link_must_still_open_the_right_record(desk):
    desk.record(Clinic(script=OPAQUE))
    desk.halts({"astray": Clinic(link='<a href="/patients/6359">View</a>', script=OPAQUE)}, "not the record")


def test_deleted_evidence_costs_only_the_heal(desk):
    folder = desk.record(App()).folder
    (folder / "evidence.json").unlink()
    desk.workflow = surefoot.load(folder)
    ran = desk.run({"Cough": App(), "Rash": App(buttons=button("Submit Encounter"))}, timeout=1.5)
    assert [(result.outcome, result.written) for result in ran.values()] == [
        ("unverified", [{"note": "Cough"}]),
        ("halted", []),
    ]


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        (lambda text: text[: len(text) // 2], button("Delete Encounter")),
        (lambda text: text.replace('"Save Encounter"', '"Delete Encounter"'), button("Delete Encounter")),
        (
            lambda text: text.replace('"Submit Encounter"', '"Save Encounter"'),
            """<button type="button" onclick="post('/api/claims', values())">Submit Encounter</button>""",
        ),
    ],
    ids=["cut short", "names another button", "hides a neighbour"],
)
def test_edited_evidence_cannot_cause_a_wrong_write(desk, edit, left):
    folder = desk.record(App(buttons=SAVE + (left if "Submit" in left else ""))).folder
    evidence = folder / "evidence.json"
    edited = edit(evidence.read_text())
    assert edited != evidence.read_text()
    evidence.write_text(edited)
    desk.workflow = surefoot.load(folder)
    desk.halts({"Save is gone": App(buttons=left)}, "Save Encounter")
