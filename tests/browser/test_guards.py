"""Each guard alone: the pages are made so that no other guard could catch the fault."""

import pytest
from website import Answer

ROW = {"name": "Omar Ito", "note": "Hi"}
LIST = """<table><tr><th>Name<th><tr><td>Ann Lee<td><a href="/people/7" {0}>Open</a>
<tr><td>Omar Ito<td><a href="/people/8" {0}>Open</a></table>"""
NAMES = {"7": "Ann Lee", "8": "Omar Ito"}


def form(key, send="{who, note: btoa(note.value)}", then="said.textContent = 'Saved'"):
    return f"""<label>Note <input id=note></label><button id=save>Save</button><p id=said role=status></p><script>
    let who = "k{key}"; save.onclick = () => fetch("/save", {{method: "POST", body: JSON.stringify({send})}})
      .then(() => {then})</script>"""


def serve(site, page):
    site["/"] = LIST.format("")
    site["/people/*"] = lambda call: page(call.path[-1], NAMES[call.path[-1]])


def task(page):
    page.get_by_text("Open").first.click()
    note_and_save(page)


def note_and_save(page):
    page.get_by_label("Note").press_sequentially("Called")
    page.get_by_text("Save").click()
    page.get_by_text("Saved").wait_for()


@pytest.fixture
def workflow(site, demonstrate):
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key)}")
    return demonstrate(task, shared="a heading and a form", name="Ann Lee", note="Called")


@pytest.mark.parametrize(
    ("fault", "because"),
    [
        ("note.value = 'Other'", 'It holds "Other"'),
        ("document.querySelector('h1').textContent = 'Ann Lee'", "not the record"),
    ],
    ids=["value", "record"],
)
def test_halts_when_the_page_changes_as_save_goes_down(site, workflow, halts, fault, because):
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key)}<script>save.onmousedown = () => {{{fault}}}</script>")
    halts(workflow, ROW, because)


def test_text_never_lands_in_a_box_that_stole_the_focus(site, workflow, halts):
    thief = """<input id=other oninput="fetch('/typed')"><script>note.onfocus = () => other.focus()</script>"""
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key)}{thief}")
    halts(workflow, ROW, "took the focus")
    assert "/typed" not in [call.path for call in site.calls]


def test_a_box_that_is_wiped_once_is_filled_again(site, workflow, finishes):
    wipe = "<script>note.addEventListener('input', () => setTimeout(() => note.value = '', 50), {once: true})</script>"
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key)}{wipe}")
    finishes(workflow, ROW)
    assert site.written == [{"who": "k8", "note": "SGk="}]


def test_a_halted_row_that_will_not_be_left_does_not_spoil_the_next(site, workflow, replay):
    clingy = "<script>onbeforeunload = event => event.preventDefault(); save.disabled = true</script>"
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key)}{clingy * (key == '7')}")
    results = replay(workflow, ROW | {"name": "Ann Lee"}, ROW, timeout=3)
    assert [result.outcome for result in results] == ["halted", "unverified"]
    assert site.written == [{"who": "k8", "note": "SGk="}]


@pytest.mark.parametrize(
    ("then", "answer", "because"),
    [
        ("0", {"ok": True}, 'does not say "Saved"'),
        ("said.innerHTML = '<p>Saved</p><p>Error: disk full</p>'", {"ok": True}, "disk full"),
        ("said.textContent = 'Saved'", {"errors": [{"message": "locked"}]}, "locked"),
        ("said.textContent = 'Saved'", Answer({}, 409), "status 409"),
    ],
    ids=["no banner", "an error beside the banner", "an error in the reply", "a refusal"],
)
def test_no_success_is_reported_unless_the_app_answers_as_demonstrated(site, workflow, replay, then, answer, because):
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key, then=then)}")
    site["POST /save"] = answer
    (result,) = replay(workflow, ROW, timeout=2)
    assert result.outcome == "unknown" and because in result.reason


def test_a_heading_may_gain_a_badge_but_no_word(site, workflow, finishes, halts):
    serve(site, lambda key, name: f"<h1>{name} <span style='background: gold; padding: 3px'>VIP</span></h1>{form(key)}")
    finishes(workflow, ROW)
    serve(site, lambda key, name: f"<h1>{name} <span>Jr</span></h1>{form(key)}")
    halts(workflow, ROW, 'It shows "Omar Ito Jr"')


def test_the_name_must_stand_where_it_stood(site, demonstrate, finishes, halts):
    def page(chosen, shown):
        banner = f"<div><div>{shown}</div><div>{chosen * (chosen != shown)}</div></div>"
        return f"<div>Last opened <b>{chosen}</b></div><div>{banner}{form(8)}</div>"

    serve(site, lambda _, name: page(name, name))
    workflow = demonstrate(task, name="Ann Lee", note="Called")
    finishes(workflow, ROW)
    serve(site, lambda _, name: page(name, "Ann Lee"))
    halts(workflow, ROW, 'It shows "Ann Lee"')


def test_a_record_chosen_by_a_button_with_its_name_is_checked_too(site, demonstrate, finishes, halts):
    def by_button(page):
        page.get_by_text("Ann Lee").click()
        note_and_save(page)

    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key)}")
    site["/"] = "".join(f"<button onclick=\"location = '/people/{key}'\">{NAMES[key]}</button>" for key in NAMES)
    workflow = demonstrate(by_button, name="Ann Lee", note="Called")
    finishes(workflow, ROW)
    site["/people/8"] = f"<h1>Ann Lee</h1>{form(7)}"
    halts(workflow, ROW, "not the record")


def test_the_gate_knows_the_records_key_from_its_link(site, demonstrate, halts):
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key, f'{{people_id: {key}}}')}")
    workflow = demonstrate(task, name="Ann Lee", note="Called")
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key, '{people_id: 7}')}")
    halts(workflow, ROW, 'its people_id is "7", not "8"')


def test_waits_for_a_frame_that_still_shows_the_last_record(site, demonstrate, finishes):
    opens = "target=chart onclick=\"who.textContent = this.closest('tr').cells[0].textContent\""
    site["/"] = f"""{LIST.format(opens)}<h2 id=who></h2><iframe name=chart src=/people/0></iframe>
    <iframe sandbox srcdoc="<p>An advert</p>"></iframe>"""
    site["/people/*"] = lambda call: form(call.path[-1]) if not site.closing.wait(0.7 * (call.path[-1] == "8")) else ""

    def framed(page):
        chart = page.frame_locator("[name=chart]")
        chart.get_by_label("Note").wait_for()
        with page.frame("chart").expect_navigation(url="**/7"):
            page.get_by_text("Open").first.click()
        chart.get_by_label("Note").press_sequentially("Called")
        chart.get_by_text("Save").click()
        chart.get_by_text("Saved").wait_for()

    finishes(demonstrate(framed, name="Ann Lee", note="Called"), ROW)
    assert site.written == [{"who": "k8", "note": "SGk="}]


def test_halts_when_a_ticked_row_is_given_to_another_record(site, by_hand, finishes, halts):
    def listing(on_tick):
        tick = f'<td><input type=checkbox aria-label=Select onchange="{on_tick}">'
        ticked = "document.querySelector('tr:has(:checked) td').innerText"
        send = f"fetch('/archive', {{method: 'POST', body: 'who=' + {ticked}}})"
        archive = f'<button onclick="{send}">Archive</button>'
        return f"<table><tr><th>Name<th><tr><td>Ann Lee{tick}<tr><td id=last>Omar Ito{tick}</table>" + archive

    workflow = by_hand("""
        inputs: [name]
        steps:
          - tick: Select
            row: {Name: $name}
          - commit: Archive
    """)
    site["/"] = listing("")
    finishes(workflow, ROW)
    assert site.written == [{"who": "Omar Ito"}]
    site["/"] = listing("last.textContent = 'Li Wei'")
    halts(workflow, ROW, "now shows another record")


def test_a_workflow_written_by_hand_is_guarded_too(site, by_hand, finishes, halts):
    workflow = by_hand("""
        inputs: [name, note]
        steps:
          - click: Open
            row: {Name: $name}
          - on_record: $name
          - fill: {Note: $note}
          - commit: Save
            request: POST /save
    """)
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key, '{who, note: note.value}')}")
    finishes(workflow, ROW)
    assert site.written == [{"who": "k8", "note": "Hi"}]
    serve(site, lambda key, name: f"<h1>{name}</h1>{form(key, '{who, note: note.value[0]}')}")
    halts(workflow, ROW, 'does not carry "Hi"')
    serve(site, lambda key, name: f"<h1>Ann Lee</h1>{form(key, '{who, note: note.value}')}")
    halts(workflow, ROW, "not the record")
