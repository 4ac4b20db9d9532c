"""What a person does is untidy. The workflow holds what they meant."""

import base64
import contextlib

import pytest
from website import Answer, redirect

from surefoot import SurefootError
from surefoot.surfaces.browser.chromium import Chromium

PEOPLE = {"1001": "Ann Lee", "10011": "Anne Lee", "1002": "Omar Ito"}
SAVE = """<button onclick="save()">Save</button><p role=status></p><script>
async function save() {
  const values = Object.fromEntries([...document.querySelectorAll("[name]")].map(box => [box.name, box.value]));
  await fetch("/save", {method: "POST", body: JSON.stringify(values)});
  document.querySelector("[role=status]").textContent = `Saved for ${document.title.split(" ")[0]}`;
}</script>"""
NOTE = "<label>Note <textarea name=note></textarea></label>"


def serve(site, form=NOTE, link=""):
    def people(call):
        found = [(key, name) for key, name in PEOPLE.items() if call.query.get("q", "").lower() in name.lower()]
        rows = "".join(f"<tr><td>{name}<td>Rome<td><a {link} href=/people/{key}>Open</a>" for key, name in found)
        return f"<form><input name=q aria-label=Find></form><table><tr><th>Name<th>City<th>{rows}</table>"

    def record(call):
        key = call.path.rpartition("/")[2]
        body = form(key) if callable(form) else form
        head = f"<title>{PEOPLE[key]}</title><h1>{PEOPLE[key]}</h1><p>Since 2020</p>"
        return f"{head}<input type=hidden name=id value={key}>{body}{SAVE}"

    site["/"], site["/people/*"] = people, record


def write(page, text="Called"):
    page.get_by_label("Note").click()
    page.keyboard.press("Control+End")
    page.keyboard.type(text)
    save(page)


def save(page):
    page.get_by_text("Save", exact=True).click()
    page.get_by_text("Saved for").wait_for()


def open_ann(page):
    page.locator("a[href$='/1001']").click()


def test_slips_and_stray_clicks_leave_no_steps(site, demonstrate, finishes):
    serve(site, NOTE + "<label><input type=checkbox>Urgent</label>")

    def task(page):
        page.get_by_label("Find").click()
        page.keyboard.type("lee\n")
        page.wait_for_url("**?q=lee")
        open_ann(page)
        page.get_by_role("heading").click()
        page.get_by_text("Since 2020").dblclick()
        page.get_by_label("Note").click()
        page.keyboard.type("Caled")
        page.get_by_text("Urgent").click()
        page.get_by_label("Note").click()
        page.keyboard.press("Control+a")
        page.keyboard.type("Callex")
        page.keyboard.press("Backspace")
        page.keyboard.type("d")
        save(page)
        page.go_back()

    workflow = demonstrate(task, name="Ann Lee", note="Called")
    assert [step.verb for step in workflow.steps] == [
        "fill",
        "press",
        "click",
        "on_record",
        "tick",
        "fill",
        "click",
        "see",
    ]
    finishes(workflow, {"name": "Omar Ito", "note": "Hi"})
    assert site.written == [{"id": "1002", "note": "Hi"}]


def test_a_day_picked_in_a_calendar_is_a_date(site, demonstrate, finishes):
    days = "".join(f"{'<tr>' * (day % 7 == 1)}<td><a href=# onclick='pick({day})'>{day}</a>" for day in range(1, 32))
    serve(
        site,
        f"""<label>Due <input name=due></label> <button onclick="calendar.hidden = false">📅</button>
        <div id=calendar hidden><button onclick="month++">›</button>
        <table><tr><th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa<th>Su{days}</table></div>
        <script>let month = 2; function pick(day) {{
          document.querySelector("[name=due]").value = `2027-0${{month}}-${{day}}`;
          calendar.hidden = true; }}</script>""",
    )

    def task(page):
        open_ann(page)
        for name in "📅", "›", "15":
            page.get_by_text(name, exact=True).click()
        save(page)

    finishes(demonstrate(task, name="Ann Lee", due="2027-03-15"), {"name": "Omar Ito", "due": "2028-11-02"})
    assert site.written == [{"id": "1002", "due": "2028-11-02"}]


def test_only_the_addition_to_a_records_own_text_is_replayed(site, demonstrate, finishes):
    serve(site, lambda key: f"<label>Note <textarea name=note>History of {key}.</textarea></label>")
    workflow = demonstrate(lambda page: (open_ann(page), write(page, "\nCalled")), name="Ann Lee", note="Called")
    finishes(workflow, {"name": "Omar Ito", "note": "Hi"})
    assert site.written == [{"id": "1002", "note": "History of 1002.\nHi"}]

    def change_the_middle(page):
        open_ann(page)
        page.get_by_label("Note").press("Control+Home")
        for key in "Control+ArrowRight", "Space":
            page.keyboard.press(key)
        page.keyboard.type("Called")
        save(page)

    with pytest.raises(SurefootError, match="every record would get the rest"):
        demonstrate(change_the_middle, name="Ann Lee", note="Called")


def test_only_the_demonstrated_question_is_confirmed(site, demonstrate, finishes, halts):
    def asking(question):
        ask = f"e.target.localName != 'button' || confirm(`{question}`) || e.stopPropagation()"
        serve(
            site,
            NOTE + f"<script>addEventListener('click', e => {ask}, true)</script>",
        )

    def task(page):
        page.on("dialog", lambda dialog: dialog.accept())
        open_ann(page)
        write(page)

    asking("Save for ${document.title}?")
    workflow = demonstrate(task, name="Ann Lee", note="Called")
    finishes(workflow, {"name": "Omar Ito", "note": "Hi"})
    assert site.written == [{"id": "1002", "note": "Hi"}]
    asking("Overwrite the changes of a colleague?")
    halts(workflow, {"name": "Omar Ito", "note": "Hi"}, "Overwrite the changes")


def test_a_question_in_another_tab_of_an_attached_browser_is_left_to_the_person(person):
    with contextlib.closing(Chromium(person.cdp_url, headed=False)) as attached, person.context.new_page() as page:

        def answer(dialog):
            attached.call(attached.context.cookies())  # by now the other connection has heard of the question
            dialog.accept()

        page.on("dialog", answer)
        assert [page.evaluate("confirm('Send?')") for _ in range(3)] == [True] * 3


def test_a_record_that_opens_in_a_new_tab(site, demonstrate, finishes):
    serve(site, link="target=_blank")

    def task(page):
        with page.expect_popup() as opened:
            open_ann(page)
        write(opened.value)

    workflow = demonstrate(task, name="Ann Lee", note="Called")
    finishes(workflow, {"name": "Omar Ito", "note": "Hi"}, {"name": "Anne Lee", "note": "Ho"})
    assert site.written == [{"id": "1002", "note": "Hi"}, {"id": "10011", "note": "Ho"}]


def test_a_key_in_the_first_address_is_bound(site, demonstrate, finishes):
    serve(site)
    workflow = demonstrate(write, "/people/1001", id="1001", note="Called")
    finishes(workflow, {"id": "1002", "note": "Hi"})
    assert site.written == [{"id": "1002", "note": "Hi"}]


def test_a_search_that_jumps_to_a_record_is_checked_there(site, demonstrate, finishes, halts):
    serve(site)
    site["/"] = "<form action=/jump><input name=q aria-label=Find></form>"
    site["/jump"] = lambda call: redirect(f"/people/{next(key for key in PEOPLE if call.query['q'] in PEOPLE[key])}")

    def task(page):
        page.get_by_label("Find").press_sequentially("Ann Lee\n")
        write(page)

    workflow = demonstrate(task, name="Ann Lee", note="Called")
    finishes(workflow, {"name": "Omar Ito", "note": "Hi"})
    assert site.written == [{"id": "1002", "note": "Hi"}]
    halts(workflow, {"name": "Anne", "note": "Hi"}, 'It shows "Anne Lee"')


def test_a_search_term_that_is_no_cell_cannot_name_the_record(site, demonstrate):
    serve(site, NOTE + "<script>document.querySelector('h1').remove()</script>")

    def task(page):
        page.get_by_label("Find").press_sequentially("ee\n")
        page.wait_for_url("**?q=ee")
        open_ann(page)
        write(page)

    with pytest.raises(SurefootError, match="The input name only led to the list"):
        demonstrate(task, name="ee", note="Called")


def test_a_form_that_makes_a_new_record(site, demonstrate, finishes):
    site["/"] = f"<title>Desk</title><div><div>Name</div><input name=name></div><div>{NOTE}</div>{SAVE}"

    def task(page):
        page.locator("[name=name]").press_sequentially("Ann Lee")
        write(page)

    finishes(demonstrate(task, name="Ann Lee", note="Called"), {"name": "Omar Ito", "note": "Hi"})
    assert site.written == [{"name": "Omar Ito", "note": "Hi"}]


SECRETS = {"password": "corr3ct horse&", "pin": "4471"}


def guard_with_sign_in(site):
    """The page sends the password in base64, and takes a PIN in a plain box. Returns the list of sign-ins."""
    serve(site)
    people, sign_ins = site.routes["GET /"], []
    form = """<label>PIN <input id=pin></label><label>Password <input id=word type=password></label><p id=no></p>
    <button onclick="fetch('/enter', {method: 'POST', body: JSON.stringify({a: pin.value, b: btoa(word.value)})})
      .then(reply => reply.ok ? location.reload() : no.textContent = 'Wrong')">Enter</button>"""

    def enter(call):
        if call.data != {"a": SECRETS["pin"], "b": base64.b64encode(SECRETS["password"].encode()).decode()}:
            return Answer({}, 401)
        sign_ins.append(f"session={site.url[-5:]}-{len(sign_ins)}")
        return Answer({}, headers={"Set-Cookie": sign_ins[-1]})

    site["POST /enter"] = enter
    site["/"] = lambda call: people(call) if sign_ins and sign_ins[-1] in call.headers.get("Cookie", "") else form
    return sign_ins


def test_secrets_reach_no_file_and_a_mistyped_one_is_forgotten(site, demonstrate, finishes):
    sign_ins = guard_with_sign_in(site)

    def task(page):
        page.goto(site.url.replace("://", "://me:hunter2@"))
        page.goto(site.url)
        page.get_by_label("PIN").press_sequentially(SECRETS["pin"])
        for attempt in "corr3ct hose&", SECRETS["password"]:
            page.get_by_label("Password").clear()
            page.get_by_label("Password").press_sequentially(attempt)
            with page.expect_response("**/enter"):
                page.get_by_text("Enter").click()
        open_ann(page)
        write(page)

    workflow = demonstrate(task, secrets={"pin": SECRETS["pin"]}, name="Ann Lee", note="Called")
    stored = "".join(path.read_text() for path in workflow.folder.iterdir())
    assert not [text for text in ("corr3", '"447', "Y29ycjNj", "hunter2") if text in stored]
    assert [step.secret if step.verb == "fill" else step.verb for step in workflow.setup] == [
        "pin",
        "password",
        "click",
    ]

    def expire(result):
        if result.row == 2:
            sign_ins.append("expired")

    finishes(workflow, *({"name": "Omar Ito", "note": note} for note in "abc"), secrets=SECRETS, on_result=expire)
    assert [call["note"] for call in site.written] == ["a", "b", "c"]
    assert len(sign_ins) == 4  # the demonstration, the first row, the expiry, the third row
