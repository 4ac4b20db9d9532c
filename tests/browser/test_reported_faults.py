"""Small cases in which other recorders and healers have gone wrong."""

from form_pages import CLICK_SAVE, NOTE, SAVE, SHOWN, TYPE_NOTE, App, Clinic, box, clicks, presses, typeahead, types
from website import redirect


def test_submit_is_not_submit_all_and_never_reset(desk):
    submit = '<button id="a1">Submit</button>'
    beside = '<button id="a1" type="button" onclick="post(\'/api/all\', {})">Submit All</button>'
    desk.record(App(buttons=submit + '<button type="reset">Reset</button>'), TYPE_NOTE, clicks("Submit"))
    desk.finishes({"New id": App(buttons=beside + submit.replace("a1", "b7"))})
    desk.halts({"Reset": App(buttons='<button id="a1">Reset</button>'), "All": App(buttons=beside)}, "There is no")


def test_the_second_of_two_like_boxes_stays_untouched_when_the_first_gets_a_new_id(desk):
    desk.record(App(fields=box("Note", "note") + box("Remark", "remark")))
    fields = '<p><label for="x9">Note</label> <input id="x9" name="note"></p><p><input id="note" name="remark"></p>'
    desk.finishes({"Cough": App(fields=fields)}, {"remark": ""})


def test_long_rows_that_differ_only_in_their_last_cell(site, demonstrate, finishes):
    filler = f"<td>{'Much the same words. ' * 12}</td>" * 6
    rows = "".join(f"<tr>{filler}<td><button onclick='done({n})'>Done</button><td>K-{n}" for n in (1, 2, 3))
    head = "".join(f"<th>Part {letter}" for letter in "ABCDEF")
    script = "done = (key) => fetch('/done', {method: 'POST', body: JSON.stringify({key})})"
    site["/"] = f"<table><tr>{head}<th>Action<th>Key{rows}</table><script>{script}</script>"

    def task(page):
        with page.expect_response("**/done"):
            page.get_by_text("Done").first.click()

    finishes(demonstrate(task, key="K-1"), {"key": "K-3"})
    assert site.written == [{"key": 3}]


def test_text_reaches_an_app_that_listens_only_to_keys(desk):
    """One box is copied on `keyup`, one is under a mask that cancels each key, and one edits itself."""
    app = App(
        fields=NOTE.replace('name="note"', "")
        + '<p><label for="code">Code</label> <input id="code"></p>'
        + '<div contenteditable role="textbox" aria-label="Letter" id="letter" style="border: solid"></div>',
        script="""
        $('#note').onkeyup = (event) => { model.note = event.target.value; };
        $('#code').onkeydown = (event) => {
          if (event.key.length > 1) return;
          event.preventDefault();
          model.code = event.target.value += event.key;
        };
        $('#letter').onbeforeinput = (event) => {
          event.preventDefault();
          model.letter = event.target.textContent += event.data ?? '';
        };""",
    )
    moves = TYPE_NOTE, types("Code", "AB-12"), types("Letter", "Dear Sir"), CLICK_SAVE
    desk.record(app, *moves, code="AB-12", letter="Dear Sir")
    sent = {"code": "zx/90", "letter": "Dear Madam"}
    desk.finishes({"Cough": app}, sent, row=sent)


def test_a_prefilled_box_that_submits_on_change_writes_once(desk):
    app = App(fields=box("Note", "note", 'value="Old" onchange="save()"') + "<h2>Elsewhere</h2>", buttons="")

    def replaces(page):
        page.get_by_label("Note").click()
        page.keyboard.press("Control+a")
        page.keyboard.type(SHOWN)

    desk.record(app, replaces, clicks("Elsewhere"))
    desk.finishes({"Cough": app})


def test_text_is_recorded_when_enter_leaves_the_page_at_once(site, desk):
    app = App(fields=box("Note", "note"), script="form.onsubmit = null")
    site["POST /encounters"] = lambda call: site.writes.append(call) or redirect("/done")
    site["/done"] = "<p>Encounter saved</p>"
    desk.record(app, TYPE_NOTE, presses("Enter"))
    desk.finishes({"Cough": app})


def test_an_altgr_character_and_a_word_in_a_frame_are_recorded(desk):
    frame = "<iframe srcdoc='<label>Ward <input oninput=\"parent.model.ward = value\"></label>'></iframe>"
    app = App(fields=NOTE + frame + typeahead({"@Aspirin Forte": "D1", "@Aspirin": "D2"}))

    def task(page):
        page.frame_locator("iframe").get_by_label("Ward").click()
        page.keyboard.type("East")
        page.get_by_label("Drug").click()
        at = {"type": "keyDown", "key": "@", "code": "KeyQ", "modifiers": 3}  # AltGr is Control and Alt on Windows
        session = page.context.new_cdp_session(page)
        session.send("Input.dispatchKeyEvent", at | {"type": "rawKeyDown"})
        page.keyboard.insert_text("@")
        page.get_by_text("@Aspirin", exact=True).click()

    desk.record(app, TYPE_NOTE, task, CLICK_SAVE)
    desk.finishes({"Cough": app}, {"ward": "East", "drug": "D2"})


def test_a_label_that_fires_two_clicks_is_one_step(desk):
    app = App(fields=NOTE + '<label><input type="checkbox" name="vip"><span>VIP</span></label>')
    workflow = desk.record(app, TYPE_NOTE, clicks("VIP"), CLICK_SAVE)
    assert [step.verb for step in workflow.steps] == ["fill", "tick", "click", "see"]
    desk.finishes({"Cough": app}, {"vip": "on"})


def test_a_preview_on_the_commits_own_route_is_not_taken_for_it(site, desk):
    preview = "fetch('/encounters', {method: 'POST', body: new URLSearchParams({...values(), preview: 1})})"
    site["POST /encounters"] = lambda call: site.writes.append(call) or redirect("/done")
    site["/done"] = "<p>Encounter saved</p>"
    desk.record(App(script="form.onsubmit = null"))
    early = App(
        buttons=SAVE, script=f"form.onsubmit = (e) => {{ e.preventDefault(); {preview}.finally(() => form.submit()) }}"
    )
    desk.finishes({"Cough": early})


class Searching(Clinic):
    """A search that finds one patient opens them."""

    def serve(self, site):
        super().serve(site)
        listing = site.routes["GET /"]
        site["/"] = '<form action="/find"><input aria-label="Search" name="q"></form>'

        def find(call):
            hits = [id for id, name in self.patients if call.query["q"] in name]
            return redirect(f"/patients/{hits[0]}") if len(hits) == 1 else listing

        site["/find"] = find

    def enter(self, page):
        types("Search", "Maria Okafor")(page)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        if "/find" in page.url:
            page.locator("a[href$='4107']").click()


def searching(*names):
    patients = tuple(zip(("4107", "5238", "1", "2"), ("Maria Okafor", *names), strict=False))

    class Linked(Searching):
        def page(self, content):
            for id, name in patients:
                content = content.replace(
                    f'<td>{name}</td><td><a href="/patients/{id}">Open', f'<td><a href="/patients/{id}">{name}'
                )
            return super().page(content.replace("<th>Actions</th>", ""))

    return Linked(patients=patients)


def test_a_search_may_open_the_record_where_a_list_was_demonstrated(desk):
    desk.record(searching("Tomas Berg", "Maria Okafor Jr"))
    desk.finishes({"One hit": searching("Tomas Berg"), "Two hits": searching("Tomas Berg", "Tomas Berger")})
    desk.halts({"Only a near miss": searching("Tomas Berger")}, "No row on this screen")


def test_a_search_may_list_records_where_it_was_demonstrated_to_open_one(desk):
    desk.record(searching("Tomas Berg"))
    desk.finishes({"Two hits": searching("Tomas Berg", "Tomas Berger")})
    desk.halts({"Twins": searching("Tomas Berg", "Tomas Berg")}, "2 rows match")
