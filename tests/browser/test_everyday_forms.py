"""Files, the browser's own dialogs, menus, shortcuts, endless lists, HTTP Basic and empty cells."""

import base64

import pytest
from form_pages import CLICK_SAVE, NOTE, SAVE, TYPE_NOTE, App, Clinic, box, clicks, presses, types
from office import STEPS
from website import HALT_TIMEOUT, Answer

from surefoot import SurefootError

_SEND_FILE = """send = async () => {
  const [file] = $('#scan').files;
  await post('/api/encounters', {note: $('#note').value, name: file.name, text: await file.text()});
};"""
UPLOADS = {
    "a file box": box("Scan", "scan", 'type="file"'),
    "a button": '<input type="file" id="scan" hidden><button type="button" onclick="scan.click()">Scan</button>',
}


@pytest.mark.parametrize("kind", UPLOADS)
def test_a_column_names_the_file_to_upload(desk, site, tmp_path, kind):
    shown, wanted = tmp_path / "shown.txt", tmp_path / "lab result.txt"
    shown.write_text("one"), wanted.write_text("two")
    app = App(fields=NOTE + UPLOADS[kind], script=_SEND_FILE)

    def uploads(page):
        with page.expect_file_chooser() as opened:
            page.get_by_text("Scan").click()
        opened.value.set_files(shown)

    desk.record(app, TYPE_NOTE, uploads, CLICK_SAVE, scan=str(shown))
    desk.finishes({"Cough": app}, {"name": wanted.name, "text": "two"}, row={"scan": str(wanted)})
    with pytest.raises(SurefootError, match=r"Row 1 names the file .*gone"):
        desk.run({"Cough": app}, {"scan": str(tmp_path / "gone")})


def test_a_prompt_is_answered_and_an_alert_is_read(desk):
    app = App(
        script="save = async () => { model.why = prompt('Reason?'); await send(); alert('Encounter saved'); say('-') }"
    )

    def saves(page):
        page.on("dialog", lambda dialog: dialog.accept("Asked twice"))
        CLICK_SAVE(page)

    desk.record(app, TYPE_NOTE, saves, until="-", why="Asked twice")
    desk.finishes({"Cough": app}, {"why": "Overdue"}, row={"why": "Overdue"})
    failing = app.but(script=app.script.replace("Encounter saved", "Saving failed"))
    (ran,) = desk.run({"Cough": failing}, {"why": "Overdue"}).values()
    assert ran.outcome == "unknown" and "Saving failed" in ran.reason


MENUS = {
    "by style": f"""<style>nav button {{display: none}} nav:hover button {{display: block}}</style>
        <nav><span>Actions</span>{SAVE}</nav>""",
    "by script": """<a href="#" onmouseenter="setTimeout(() => menu.innerHTML = '<button>Save Encounter</button>', 50)">
        Actions</a><span id="menu"></span>""",
}


@pytest.mark.parametrize("kind", MENUS)
def test_a_menu_that_opens_on_hover(desk, kind):
    app = App(fields=NOTE + MENUS[kind], buttons="")
    desk.record(app, TYPE_NOTE, lambda page: page.get_by_text("Actions").hover(), CLICK_SAVE)
    desk.finishes({"Cough": app, "No menu any more": App()})


def test_a_drop_down_that_is_named_by_its_value_is_found_by_its_label(desk):
    def app(now):
        items = "".join(f'<li role="option">{name}</li>' for name in ("New", "Active", "Closed"))
        picks = "model.state = opener_.textContent = event.target.textContent; hidden = true"
        return App(
            fields=f"""{NOTE}<div><label>State</label>
            <a href="#" id="opener_" onclick="list.hidden = false">{now}</a></div>
            <ul role="listbox" id="list" hidden onclick="{picks}">{items}</ul>"""
        )

    desk.record(
        app("New"),
        TYPE_NOTE,
        lambda page: page.locator("#opener_").click(),
        clicks("Active"),
        CLICK_SAVE,
        state="Active",
    )
    desk.finishes({"Cough": app("Active")}, {"state": "Closed"}, row={"state": "Closed"})


def test_a_search_box_is_not_mistaken_for_the_records_own_box_of_that_name(desk):
    class Filtered(Clinic):
        def serve(self, site):
            super().serve(site)
            site["/"] = '<input aria-label="Name">' + site.routes["GET /"]
            for id, name in self.patients:
                site[f"/patients/{id}"] = self.form("Edit", f'<input aria-label="Name" value="{name}">')

        def enter(self, page):
            types("Name", "Maria Okafor")(page)
            super().enter(page)

    desk.record(Filtered())
    (ran,) = desk.run({"Cough": Filtered()}).values()
    assert (ran.outcome, ran.written) == ("unverified", [{"note": "Cough"}])


def test_keyboard_shortcuts(desk):
    app = App(
        buttons="",
        script="""form.hidden = true; onkeydown = (event) => {
          if (event.key === 'e' && form.hidden) { event.preventDefault(); form.hidden = false; }
          if (event.key === 'S' && event.ctrlKey) { event.preventDefault(); save(); }
        }""",
    )
    desk.record(app, presses("x"), presses("e"), TYPE_NOTE, presses("Control+Shift+S"))
    assert [step.key for step in desk.workflow.steps if step.verb == "press"] == ["e", "Control+Shift+S"]
    desk.finishes({"Cough": app})


def test_a_save_that_is_enabled_only_once_the_box_is_left(desk):
    app = App(
        buttons=SAVE.replace(">", " disabled>", 1), script="$('#note').onchange = () => { $('#save').disabled = false }"
    )
    desk.record(app, TYPE_NOTE, presses("Tab"), CLICK_SAVE)
    desk.finishes({"Cough": app})


def test_a_list_that_grows_as_it_is_scrolled(desk):
    grows = """<style>td {height: 60px}</style><script>
    const waiting = [...document.querySelectorAll('tbody tr')].slice(20);
    for (const row of waiting) row.remove();
    onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 50
      && document.querySelector('tbody').append(...waiting.splice(0, 20));
    </script>"""

    class Endless(Clinic):
        def serve(self, site):
            super().serve(site)
            site["/"] = site.routes["GET /"] + grows

    others = [(f"9{number}", f"Someone {number}") for number in range(70)]
    app = Endless(patients=(("4107", "Maria Okafor"), *others, ("5238", "Tomas Berg")))
    desk.record(app)
    desk.finishes({"Cough": app})


def test_http_basic_is_recorded_without_its_password_and_sent_only_to_the_app(site, demonstrate, finishes, replay):
    right = "Basic " + base64.b64encode(b"clerk:open sesame").decode()
    asks = Answer("Who?", 401, {"WWW-Authenticate": 'Basic realm="Desk"'})
    site["/login"] = lambda call: (
        Answer("", 303, {"Location": "/", "Set-Cookie": "basic=1"})
        if call.headers.get("Authorization") == right
        else asks
    )
    site["/"] = lambda call: (
        App().form("Note") if "basic=1" in call.headers.get("Cookie", "") else '<a href="/login">Login</a>'
    )

    def task(page):
        page.goto(site.url.replace("//", "//clerk:open%20sesame@") + "/login")
        page.goto(site.url)
        TYPE_NOTE(page), CLICK_SAVE(page)
        page.get_by_text("Encounter saved").wait_for()

    workflow = demonstrate(task, note="Chest pain at rest")
    assert workflow.secrets == ("password",) and not any(
        "sesame" in path.read_text() for path in workflow.folder.iterdir()
    )
    with pytest.raises(SurefootError, match="refused the user name and password"):
        replay(workflow, {"note": "Cough"}, secrets={"password": "wrong"})
    finishes(workflow, {"note": "Cough"}, secrets={"password": "open sesame"})
    assert site.written == [{"note": "Cough"}]


def test_an_empty_cell_leaves_its_field_as_it_is(desk):
    app = Clinic(fields=NOTE + box("Ward", "ward", 'value="East"'))
    desk.record(
        app, TYPE_NOTE, lambda page: page.get_by_label("Ward").fill(""), types("Ward", "West"), CLICK_SAVE, ward="West"
    )
    desk.finishes({"Cough": app}, {"ward": "East"}, row={"ward": " "})
    desk.halts({"No key": app}, '"patient" is empty', row={"patient": "", "ward": "West"})
    desk.halts({"Nothing to write": app}, '"note", "ward" are empty', row={"note": "", "ward": ""})


def test_a_column_whose_cell_is_empty_must_not_change(office, by_hand, replay):
    office.store("alter table people add ward; update people set ward = 'East'")
    steps = STEPS.replace("[name, note]", "[name, note, ward]").replace("{Note: $note}", "{Note: $note, Ward: $ward}")
    changes = """changes:
      people: {where: {name: $name}, sets: {ward: $ward}}
      notes: {where: {person_id: '2'}, adds: {body: $note}}"""
    workflow = by_hand(f"{steps}database: {office.store.url}\n{changes}")
    row = {"name": "Bo Ek", "ward": ""}
    assert replay(workflow, row | {"note": "One"})[0].outcome == "verified"
    office.save = lambda *note: office.add(*note) or office.store("update people set ward = null")
    assert replay(workflow, row | {"note": "Two"}, timeout=HALT_TIMEOUT)[0].outcome == "refuted"
