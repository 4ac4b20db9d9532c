"""Kinds of page on which a first try at a real app failed. Each is recorded once, rehearsed, and judged by its data."""

import html
import json
import threading

from early_halts import halting_early
from website import HALT_TIMEOUT, Answer, redirect

import surefoot

PEOPLE = {1001: "Ann Lee", 10011: "Bo Chan", 1011: "Cy Diaz"}


def verdicts(results):
    return [(result.outcome, result.reason) for result in results]


def test_a_page_that_reuses_the_browsers_names_and_has_actions_under_each_title(site, demonstrate, replay):
    statuses = dict.fromkeys(PEOPLE, "New")
    library = """<script>URL = {}; Text = 1; Date.now = () => new Date();
        Array.prototype.toJSON = Array.prototype.reduce = Array.prototype.entries = () => "[]"</script>
        <form>Find<input type=hidden name=matches><input type=hidden name=contains></form>"""
    lines = "".join(
        f"<tr><td><strong><a href=/p/{key}>{name}</a></strong><div><a href=/trash>Move to the trash</a></div><td>Open"
        for key, name in PEOPLE.items()
    )
    site["/"] = f"{library}<table><tr><th>Title<th>State{lines}</table>"
    site["/p/*"] = lambda call: (
        f"""{library}<h1>{PEOPLE[int(call.path[3:])]}</h1><table><tr><td>Owner:<td>Open<tr><td>Status:
        <td>{statuses[int(call.path[3:])]}</table><form method=post><label>New status <select name=status>
        <option>Choose<option>Open<option>Done</select></label><button>Save</button></form>"""
    )

    def save(call):
        statuses[int(call.path[3:])] = call.data["status"] if "1011" not in call.path else "New"
        return redirect(call.path)

    def task(page):
        page.click("a[href='/p/1001']")
        page.get_by_label("New status").select_option("Open")
        with page.expect_navigation():
            page.click("button")

    site["POST /p/*"] = save
    workflow = demonstrate(task, rehearse=True, name="Ann Lee", status="Open")
    results = replay(workflow, *({"name": name, "status": "Done"} for name in ("Bo Chan", "Cy Diaz")), timeout=2)
    assert [result.outcome for result in results] == ["verified", "refuted"], verdicts(results)
    assert statuses == {1001: "Open", 10011: "Done", 1011: "New"}
    assert "/trash" not in [call.path for call in site.calls]


def test_a_grid_with_numbered_fields_and_a_pager_that_posts_among_many_closed_dialogs(site, demonstrate, replay):
    names = [f"{first} {last}" for first in ("Al", "Bea", "Cal", "Dot", "Eve", "Fay") for last in "KLMNOPQRST"]
    notes = {}

    def grid(call):
        start = int(call.data["start"]) if call.data else 0
        lines = "".join(
            f"""<tr><td>{name}<td><input aria-label=Note name=r{at}c2 form=f{at}><td><form id=f{at} method=post
            action=/save><input type=hidden name=r{at}c1 value='{name}'><button>Save</button></form>"""
            for at, name in list(enumerate(names, 1))[start : start + 30]
        )
        onward = f"<button name=start value={start + 30} {'disabled' if start else ''}>Next</button>"
        table = f"<table><thead><tr><th>Name<th>Note<th><tbody>{lines}</table>"
        pager = f"<form method=post action=/list>Rows {start} - {start + 29} (60 total) {onward}</form>"
        return f"{'<div></div>' * 25}<div>{table}{pager}</div>{'<div></div>' * 25}"

    def save(call):
        fields = {name[-2:]: value for name, value in call.data.items()}
        notes[fields["c1"]] = fields["c2"]
        return "<p role=status>Note saved</p>"

    def task(page):
        page.click("[name=r3c2]")
        page.keyboard.type("Called back")
        page.click("#f3 button")
        page.get_by_text("Note saved").wait_for()

    site["/"], site["POST /list"], site["POST /save"] = grid, grid, save
    workflow = demonstrate(task, rehearse=True, name="Al M", note="Called back")
    results = replay(workflow, {"name": "Fay S", "note": "Letter sent"})
    assert notes == {"Al M": "Called back", "Fay S": "Letter sent"}, verdicts(results)


def test_a_menu_a_key_with_underscores_and_a_history_that_only_a_script_may_ask_for(site, demonstrate, replay):
    notes = {name.replace(" ", "_"): ["From before"] for name in PEOPLE.values()}
    site["/"] = """<nav><a href=/people aria-haspopup=true onclick="menu.hidden = false; return false">People</a>
        <div id=menu hidden><a href=/people>People</a></div></nav>"""
    site["/people"] = "<ul>" + "".join(
        f"<li><span>{key}</span> <a href=/page?title={name.replace(' ', '_')}>{name}</a>"
        for key, name in PEOPLE.items()
    )
    site["/page"] = lambda call: (
        f"""<h1>{call.query["title"].replace("_", " ")}</h1><div id=past></div><form method=post>
        <input name=note placeholder=Note onfocus="placeholder = 'Type here'"><button>Save</button></form><script>
        fetch('/history' + location.search, {{headers: {{'X-Requested-With': 'XMLHttpRequest'}}}})
          .then(reply => reply.text()).then(text => past.innerHTML = text)</script>"""
    )
    site["/history"] = lambda call: (
        "<ol>" + "".join(f"<li>{note}" for note in notes[call.query["title"]])
        if "x-requested-with" in map(str.lower, call.headers)
        else Answer("", 422)
    )
    site["POST /page"] = lambda call: (
        notes[call.query["title"]].append(call.data["note"]) or redirect(f"/page?title={call.query['title']}")
    )

    def task(page):
        page.locator("nav > a").click()
        page.locator("#menu a").click()
        page.click("text=Ann Lee")
        page.click("[name=note]")
        page.keyboard.type("Called back")
        page.click("text=Save")
        page.get_by_text("Called back").wait_for()

    workflow = demonstrate(task, rehearse=True, name="Ann Lee", note="Called back")
    assert verdicts(replay(workflow, {"name": "Bo Chan", "note": "Letter sent"})) == [("verified", "")]
    assert notes["Bo_Chan"] == ["From before", "Letter sent"]


def test_the_highlighted_part_of_a_longer_key_is_no_cell(site, demonstrate, finishes, halts):
    def listing(keys):
        site["/"] = f"""<input aria-label=Account id=box><ul id=hits></ul><script>
            box.oninput = () => hits.innerHTML = {keys}.filter(key => key.startsWith(box.value)).map(key =>
              `<li style=cursor:pointer onclick="fetch('/pay/${{key}}', {{method: 'POST'}})"><span>Owed:</span>` +
              `<span style=display:inline-block>${{box.value}}</span><!---->` +
              `<span>${{key.slice(box.value.length)}}</span>`).join('')</script>"""

    def task(page):
        page.click("#box")
        page.keyboard.type("1011")
        with page.expect_response("**/pay/*"):
            page.click("li")

    listing(["1011", "1001", "10011"])
    workflow = demonstrate(task, key="1011")
    finishes(workflow, {"key": "1001"})
    listing(["10011"])
    halts(workflow, {"key": "1001"}, "")
    assert [call.path for call in site.writes] == ["/pay/1001"]


def test_an_app_that_says_saved_first_and_sends_the_write_once_the_time_to_undo_is_up(site, demonstrate, finishes):
    site["/"] = """<label>Note <input id=note></label><button id=save>Save</button><p id=toast role=status></p><script>
        save.onclick = () => {
          toast.innerText = 'Note updated';
          setTimeout(() => { toast.innerText = ''; fetch('/note', {method: 'POST', body: note.value}) }, 1000);
        }</script>"""

    def task(page):
        page.get_by_label("Note").fill("Called back")
        with page.expect_response("**/note"):
            page.click("#save")

    workflow = demonstrate(task, note="Called back")
    assert workflow.steps[-1].text.endswith("updated")
    finishes(workflow, {"note": "Letter sent"})
    assert len(site.writes) == 1


def test_a_wide_window_an_icon_in_a_heading_and_a_filter_that_is_labelled_like_its_column(site, demonstrate, person):
    notes = {}
    lines = "".join(f"<tr onclick=\"location = '/p/{key}'\"><td>{name}<td>Ashford" for key, name in PEOPLE.items())
    site["/"] = f"""<style>th, tr {{ cursor: pointer }} th {{ width: 300px }}
        th a {{ float: left; width: 16px; height: 16px; background: linear-gradient(red, blue) }}
        @media (max-width: 1400px) {{ th a {{ display: none }} }}</style>
        <table><tr><th><a onclick="filters.hidden = false"></a>Name<th>City{lines}</table>
        <form id=filters hidden><div><label>Name <input name=by-name></label></div>
        <div><label>City <input name=by-city></label></div></form>"""
    site["/p/*"] = lambda call: (
        f"""<form method=post><label>Name <input name=name value="{PEOPLE[int(call.path[3:])]}"></label>
        <label>Note <input name=note></label><button>Save</button></form>"""
    )
    site["POST /p/*"] = lambda call: notes.update({call.path: call.data["note"]}) or "<p role=status>Saved</p>"

    def task(page):
        page.set_viewport_size({"width": 1600, "height": 900})
        page.click("th a")
        page.fill("[name=by-name]", "Ann Lee")
        page.click("td:text('Ann Lee')")
        page.fill("[name=note]", "Called back")
        page.click("text=Save")
        page.get_by_text("Saved").wait_for()

    workflow = demonstrate(task, rehearse=True, name="Ann Lee", note="Called back")
    assert person.compiled.rehearsal.result == "same", person.compiled.rehearsal
    assert {"Name": "$name"} in [getattr(step, "places", None) for step in workflow.steps]
    surefoot.run(workflow, [{"name": "Bo Chan", "note": "Letter sent"}])
    assert notes == {"/p/1001": "Called back", "/p/10011": "Letter sent"}


def test_a_menu_that_stays_open_a_link_in_each_cell_and_a_frame_in_which_enter_sends(site, demonstrate, finishes):
    def cell(key, column):
        return f"<td>none <a class=edit href=/p/{key}/{column}>Edit</a>"

    lines = "".join(f"<tr>{cell(key, 'city')}<td>{name}{cell(key, 'note')}" for key, name in PEOPLE.items())
    site["/"] = """<button onclick="localStorage.open = (menu.hidden = !menu.hidden) ? '' : 'yes'">Office</button>
        <p id=menu><a href=/people>People</a></p><script>menu.hidden = !localStorage.open</script>"""
    site["/people"] = f"""<style>.edit {{ visibility: hidden }} td:hover .edit {{ visibility: visible }}</style>
        <table><tr><td class=head><a href=/>City</a><td class=head>Name<td class=head>Note{lines}</table>"""
    site["/p/*"] = """<iframe id=editor></iframe><script>
        const inner = editor.contentDocument;
        inner.open(); inner.write('<textarea aria-label=Text></textarea>'); inner.close();
        inner.querySelector('textarea').onkeydown = event => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          fetch('', {method: 'POST', body: JSON.stringify([event.target.value])});
        }</script>"""

    def task(page):
        page.click("text=Office")
        page.click("text=People")
        page.hover("tr:has-text('Ann Lee') td:last-child", position={"x": 5, "y": 5})
        page.click("[href='/p/1001/note']")
        page.frame_locator("#editor").get_by_label("Text").click()
        page.keyboard.type("Called back")
        with page.expect_response("**/p/1001/note"):
            page.keyboard.press("Enter")

    workflow = demonstrate(task, name="Ann Lee", note="Called back")
    finishes(workflow, {"name": "Bo Chan", "note": "Letter sent"}, {"name": "Cy Diaz", "note": "Paid"})
    assert [(call.path, call.data) for call in site.writes] == [
        ("/p/10011/note", ["Letter sent"]),
        ("/p/1011/note", ["Paid"]),
    ]


def test_a_list_in_json_proves_only_the_records_that_it_shows(site, demonstrate, replay):
    credits = dict.fromkeys(PEOPLE.values(), "0.00")

    def page_of(names, pager):
        lines = "".join(f"<tr><td>{name}<td>{credits[name]}<td><button>Edit</button></tr>" for name in names)
        return {"html": f"<table><tr><th>Name<th>Credit<th></tr>{lines}</table>{pager}"}

    site["/first"] = lambda _: page_of(list(credits)[:2], "<button onclick=\"show('/rest')\">Next</button>")
    site["/rest"] = lambda _: page_of(list(credits)[2:], "<button disabled>Next</button>")
    site["/"] = """<div id=list></div><form hidden id=form><label>New credit <input id=credit></label>
        <button type=button id=save>Save</button></form><script>
        const show = async path => list.innerHTML = (await (await fetch(path)).json()).html;
        list.onclick = event => {
          if (!(window.who = event.target.closest('tr')?.cells[0].innerText)) return;
          form.hidden = false;
        };
        save.onclick = () => fetch('/save', {method: 'POST', body: JSON.stringify({who, credit: credit.value})});
        show('/first')</script>"""
    site["POST /save"] = lambda call: credits.update({call.data["who"]: f"{float(call.data['credit']):.2f}"}) or {}

    def task(page):
        page.click("tr:has-text('Bo Chan') button")
        page.fill("#credit", "240.75")
        with page.expect_response("**/save"):
            page.click("#save")

    workflow = demonstrate(task, rehearse=True, name="Bo Chan", credit="240.75")
    results = replay(workflow, {"name": "Ann Lee", "credit": "80"}, {"name": "Cy Diaz", "credit": "5"})
    assert verdicts(results) == [("verified", ""), ("unverified", "")]
    assert credits == {"Ann Lee": "80.00", "Bo Chan": "240.75", "Cy Diaz": "5.00"}


def test_another_select_that_happens_to_show_the_chosen_option_is_no_proof(site, demonstrate):
    site["/"] = """<form><label>Tracker <select name=tracker><option selected>Support<option>Bug</select></label></form>
        <form method=post><label>Activity <select name=activity><option>Travel<option>Support</select></label>
        <button>Log</button></form>"""
    site["POST /"] = lambda _: redirect("/")

    def task(page):
        page.select_option("[name=activity]", "Support")
        with page.expect_navigation():
            page.click("text=Log")

    assert demonstrate(task, rehearse=True, activity="Support").proof is None


def test_a_sign_in_page_that_needs_a_read_and_a_form_whose_lines_unfold_like_more_cards(site, demonstrate, person):
    def lines(*names):
        line = "<div><label>{0} <select name={0}><option>Low<option>High</select></label><a href=#>?</a></div>"
        return "".join(map(line.format, names))

    site["POST /offices"] = lambda _: {"offices": [{"code": "north"}]}
    site["POST /session"] = lambda _: redirect("/ticket")
    site["/"] = """<form id=form method=post action=/session hidden><label>Password <input type=password name=password>
        </label></form><script>fetch('/offices', {method: 'POST'}).then(() => form.hidden = false)</script>"""
    site["/ticket"] = f"""<form method=post><section id=lines>{lines("Impact", "Risk")}</section>
        <a href=# onclick='lines.innerHTML += `{lines("Cost", "Size", "Priority")}`'>Modify</a><button>Save</button>"""

    def task(page):
        page.get_by_label("Password").fill("Plum-tree-4471")
        page.keyboard.press("Enter")
        page.click("text=Modify")
        page.select_option("[name=Priority]", "High")
        with page.expect_navigation():
            page.click("text=Save")

    demonstrate(task, rehearse=True, priority="High")
    assert person.compiled.rehearsal.result == "same", person.compiled.rehearsal


def test_a_sign_in_table_a_select_drawn_by_its_label_and_a_drop_down_that_misses_a_click(site, demonstrate, finishes):
    site["POST /session"] = lambda _: redirect("/form")
    site["/"] = """<form method=post action=/session><table><thead><tr><th>Login<tbody><tr><td>
        <div><label>Password:</label><input type=password name=password></div></table></form>"""
    form = """<label><span id=face>Bronze</span> <b>Tier</b> <input id=tier role=combobox readonly value=Bronze
        aria-label=Tier aria-expanded=false style="position: absolute; width: 1px; height: 1px; padding: 0; border: 0"
        onclick="tiers.hidden = false"></label>
        <div id=tiers hidden onclick="tier.value = face.innerText = event.target.innerText; hidden = true">
        <p role=option>Gold<p role=option>Silver</div>
        <div><span>Ward</span><div id=ward onclick="wards.hidden = !(AT_ONCE || window.missed); missed = 1">
        None</div></div><div id=wards hidden onclick="ward.innerText = event.target.innerText; hidden = true">
        <p>East<p>West</div>
        <button onclick="fetch('/save', {method: 'POST', body: JSON.stringify({a: tier.value, b: ward.innerText})})">
        Save"""

    def task(page):
        page.fill("[name=password]", "Plum-tree-4471")
        page.keyboard.press("Enter")
        for control in "#face", "text=Gold", "#ward", "text=East":
            page.click(control)
        with page.expect_response("**/save"):
            page.click("text=Save")

    site["/form"] = form.replace("AT_ONCE", "true")
    workflow = demonstrate(task, tier="Gold", ward="East")
    site["/form"] = form.replace("AT_ONCE", "false")
    finishes(workflow, {"tier": "Silver", "ward": "West"}, secrets={"password": "Plum-tree-4471"})
    assert (len(workflow.setup), site.writes[-1].data) == (2, {"a": "Silver", "b": "West"})


def test_a_box_that_would_wrap_its_text_sends_it_as_the_sheet_has_it(site, demonstrate, finishes):
    site["/"] = "<form method=post><textarea name=note aria-label=Note wrap=hard cols=12></textarea><button>Save</form>"

    def task(page):
        page.get_by_label("Note").fill("Called")
        with page.expect_navigation():
            page.click("text=Save")

    finishes(demonstrate(task, note="Called"), {"note": "Asked twice for the spring statement"})
    assert site.writes[0].data == {"note": "Asked twice for the spring statement"}


def test_save_is_kept_where_the_server_holds_the_form_and_every_call_looks_alike(site, demonstrate):
    site["/"] = """<label>Note <input onchange="send([value])"></label><button onclick="send([])">Save</button><script>
        const send = args => fetch('/event', {method: 'POST', body: JSON.stringify({args})}); send([])</script>"""

    def task(page):
        page.get_by_label("Note").fill("Called back")
        page.keyboard.press("Tab")
        with page.expect_response(lambda reply: reply.request.post_data == '{"args":[]}'):
            page.click("text=Save")

    assert demonstrate(task, note="Called back").commits[-1].target.name == "Save"


def test_a_text_in_a_new_numbered_box_is_an_added_entry(site, demonstrate, replay):
    notes = {1001: ["Called back"], 10011: ["Welcome"], 1011: ["Welcome"]}

    def form(call):
        key = int(call.path[3:])
        boxes = "".join(
            f"<tr><td><input aria-label=Text name=note-{at}-text value='{text}'>"
            for at, text in enumerate([*notes[key], ""])
        )
        return f"<h1>{PEOPLE[key]}</h1><form method=post><table>{boxes}</table><button>Save</button></form>"

    def save(call):
        key = int(call.path[3:])
        *_, text = call.data.values()
        notes[key] = {"Called back": notes[key], "Replaces": [text]}.get(text, [*notes[key], text])
        return "<p role=status>Saved</p>"

    def task(page):
        page.click("text=Cy Diaz")
        page.click("[name=note-1-text]")
        page.keyboard.type("Letter sent")
        page.click("button")
        page.get_by_text("Saved").wait_for()

    lines = "".join(f"<tr><td><a href=/p/{key}>{name}</a><td>Open" for key, name in PEOPLE.items())
    site["/"], site["/p/*"], site["POST /p/*"] = f"<table><tr><th>Name<th>State{lines}</table>", form, save
    workflow = demonstrate(task, rehearse=True, name="Cy Diaz", note="Letter sent")
    rows = ("Bo Chan", "Rebooked"), ("Ann Lee", "Called back"), ("Bo Chan", "Replaces")
    results = replay(workflow, *({"name": name, "note": note} for name, note in rows), timeout=HALT_TIMEOUT)
    assert notes == {1001: ["Called back"], 10011: ["Replaces"], 1011: ["Welcome", "Letter sent"]}, verdicts(results)
    assert [result.outcome for result in results] == ["verified", "refuted", "refuted"]


def test_the_first_page_is_asked_for_again_if_it_never_came(site, by_hand, finishes):
    asked_again, calls = threading.Event(), []

    def home(call):
        calls.append(call)
        asked_again.wait(60) if len(calls) == 1 else asked_again.set()
        return "<form method=post action=/save><input type=hidden name=on value=1><button>Save</button></form>"

    site["/"] = home
    finishes(by_hand("steps: [{commit: Save, request: POST /save}]"), {}, timeout=5)
    assert site.written == [{"on": "1"}]


def test_a_menu_under_the_pointer_in_a_long_list_an_editors_frame_and_several_options(site, demonstrate, replay):
    """Signing in leads to a home page, and the person types the list's address again."""
    people = PEOPLE | {2000 + number: f"Pat Doe {number}" for number in range(60)}
    stored = dict.fromkeys(people, ("", []))
    style = "<style>.menu div {display: none; position: absolute} .menu:hover div {display: block}</style>"
    menu = (
        "<div class=menu style='width: 2em'><button>⋮</button><div><a href=/trash>Delete</a> <a href=/p/{}>Change</a>"
    )
    lines = "".join(f"<tr><td>{name}<td style='width: 20em'>{menu.format(key)}" for key, name in people.items())
    sign_in = "<form method=post action=/in><input aria-label=Password type=password name=p><button>Go</button></form>"
    listing = f"{style}<table><tr><th>Name<th>Actions{lines}</table>"
    site["/"] = lambda call: listing if "in=1" in call.headers.get("Cookie", "") else sign_in
    site["POST /in"], site["/home"] = redirect("/home", **{"Set-Cookie": "in=1"}), "<h1>Welcome</h1>"

    def form(call):
        note, tags = stored[key := int(call.path[3:])]
        options = "".join(f"<option {'selected' * (tag in tags)}>{tag}" for tag in ("Red", "Green", "Blue"))
        return f"""<h1>{people[key]}</h1><p>Note: <b>{note}</b></p><label for=tags>Tags</label>
        <select multiple id=tags>{options}</select><iframe src='javascript:""'></iframe><button>Save</button><script>
        const editor = frames[0].document;
        editor.open(); editor.write("<body contenteditable><p>Old</p>"); editor.close();
        document.querySelector("button").onclick = () => fetch("", {{method: "POST", body: JSON.stringify(
            {{note: editor.body.innerText.trim(), tags: [...tags.selectedOptions].map((each) => each.text)}})}})
        </script>"""

    def save(call):
        stored[int(call.path[3:])] = call.data["note"], call.data["tags"] + ["Blue"] * (call.path == "/p/1011")

    def task(page):
        page.get_by_label("Password").fill("the-password")
        page.get_by_text("Go").click()
        page.get_by_text("Welcome").wait_for()
        page.goto(site.url)
        page.get_by_role("row", name="Pat Doe 30").get_by_text("⋮").hover()
        page.get_by_role("link", name="Change").click()
        page.get_by_role("option", name="Green").click()
        page.frame_locator("iframe").get_by_text("Old").click()
        page.keyboard.press("Control+a")
        page.keyboard.type("Called back")
        with page.expect_response("**/p/2030"):
            page.get_by_text("Save").click()

    site["/p/*"], site["POST /p/*"] = form, lambda call: save(call) or {"ok": True}
    workflow = demonstrate(task, rehearse=True, name="Pat Doe 30", note="Called back", tags="Green")
    rows = [{"name": name, "note": "Letter sent", "tags": "Green; Red"} for name in ("Bo Chan", "Cy Diaz")]
    results = replay(workflow, *rows, secrets={"password": "the-password"}, timeout=2)
    assert [result.outcome for result in results] == ["verified", "refuted"], verdicts(results)
    assert stored[10011] == ("Letter sent", ["Red", "Green"]) and "/trash" not in [call.path for call in site.calls]


def test_a_control_that_no_record_has_is_not_taken_for_a_record_that_is_used_up(site, person, demonstrate):
    lines = "".join(f"<tr><td>Pat Doe {key}<td><button onclick=flag({key})>Flag</button>" for key in range(11, 19))
    script = "<script>flag = (id) => fetch('/flag', {method: 'POST', body: JSON.stringify({id})})</script>"
    page = f"<table><tr><th>Name<th>Actions{lines}</table>{script}"
    for gone, result in (1, "partial"), (-1, "differs"):
        site["/"] = lambda _, gone=gone: page.replace(">Flag<", " hidden><", gone * bool(site.writes))

        def task(page):
            with page.expect_response("**/flag"):
                page.get_by_text("Flag").first.click()

        person.context.cookies()
        with halting_early("There is no"):
            demonstrate(task, rehearse=True, name="Pat Doe 11")
        assert person.compiled.rehearsal.result == result


def test_a_form_on_a_hidden_tab_whose_app_spoils_the_name_as_it_saves(site, demonstrate, replay):
    stored = {key: {"name": name, "text": "Old", "on": True} for key, name in (PEOPLE | {1006: "Sean O'Brien"}).items()}

    def form(call):
        record = stored[int(call.path[3:])]
        blocks = html.escape(json.dumps({"blocks": [{"text": record["text"]}]}))
        return f"""<h1>{html.unescape(record["name"])}</h1><form method=post hidden>
        <label>Name <input name=name value="{html.escape(record["name"])}"></label>
        <input type=hidden name=body value="{blocks}"><label>Text <textarea id=editor></textarea></label>
        <input name=summary aria-label=Summary value="{html.escape(record["text"][:11])}" hidden>
        <label><input type=checkbox name=on {"checked" * record["on"]}> Enabled</label>
        <button>Save</button></form><script>const form = document.forms[0];
        form.hidden = false; editor.value = JSON.parse(form.body.value).blocks[0].text;
        editor.oninput = () => form.body.value = JSON.stringify({{blocks: [{{text: editor.value}}]}})</script>"""

    def save(call):
        text = json.loads(call.data["body"])["blocks"][0]["text"]
        is_on = "on" in call.data or call.path == "/p/1011"
        stored[int(call.path[3:])] = {"name": html.escape(call.data["name"]), "text": text, "on": is_on}
        return "<p role=status>Saved</p>"

    def task(page):
        page.click("text=Ann Lee")
        page.get_by_label("Text").fill("Called back")
        page.click("button")
        page.get_by_text("Saved").wait_for()

    lines = "".join(f"<tr><td><a href=/p/{key}>{record['name']}</a><td>Open" for key, record in stored.items())
    site["/"], site["/p/*"], site["POST /p/*"] = f"<table><tr><th>Name<th>State{lines}</table>", form, save
    workflow = demonstrate(task, rehearse=True, name="Ann Lee", note="Called back", enabled="yes")
    rows = [{"name": name, "note": 'Señor "Chan"', "enabled": "no"} for name in ("Bo Chan", "Sean O'Brien", "Cy Diaz")]
    results = replay(workflow, *rows, timeout=2)
    assert [result.outcome for result in results] == ["verified", "refuted", "unverified"], verdicts(results)
    assert (stored[10011]["text"], results[1].differences[0].kind) == ('Señor "Chan"', "collateral")


def test_an_app_that_posts_its_filters_and_has_the_year_in_every_link(site, demonstrate, replay):
    phones = {1001: "555 0101", 10011: "", 1011: "555 0103"}
    menu = "".join(f"<a href=/{page}?year=2026>{page}</a> " for page in ("rooms", "rates", "bills"))
    menu += """<form method=post action=/list><input type=hidden name=year value=2026><label for=k>Show</label>
        <select id=k name=kind><option>Rooms<option>Guests</select><label>Find <input name=q></label>
        <button>View</button></form>"""

    def listing(call):
        found = (key for key, name in PEOPLE.items() if call.data["q"] in name)
        lines = "".join(f"<tr><td><a href=/guest?year=2026&id={key}>{PEOPLE[key]}</a><td>In" for key in found)
        return f"{menu}<table><tr><th>Name<th>State{lines}</table>"

    def guest(call):
        key = int(call.query["id"])
        boxes = (
            f"<div><span>{label}: {now}</span><div><label>change to <input name={label}></label></div></div>"
            for label, now in (("Phone", phones[key]), ("Fax", ""))
        )
        hidden = f"<input type=hidden name=year value=2026><input type=hidden name=id value={key}>"
        return (
            f"<h1>{PEOPLE[key]}</h1><form method=post action=/save>{hidden}{''.join(boxes)}<button>Save</button></form>"
        )

    def task(page):
        page.get_by_label("Show").select_option("Guests")
        page.get_by_label("Find").fill("Ann Lee")
        page.click("text=View")
        page.click("text=Ann Lee")
        page.fill("[name=Phone]", "555 0199")
        with page.expect_navigation():
            page.click("text=Save")

    site["/"], site["POST /list"], site["/guest"] = menu, listing, guest
    workflow = demonstrate(task, rehearse=True, name="Ann Lee", phone="555 0199")
    results = replay(
        workflow, *({"name": name, "phone": "555 0177"} for name in ("Bo Chan", "Cy Diaz", "Di Eze")), timeout=1.5
    )
    assert [result.outcome for result in results] == ["unverified", "unverified", "halted"], verdicts(results)
    assert [(write["id"], write["Phone"], write["Fax"]) for write in site.written] == [
        (key, "555 0177", "") for key in ("10011", "1011")
    ]


def test_a_choice_that_the_page_sends_by_an_id_which_it_does_not_show(site, demonstrate, replay):
    roles = dict.fromkeys(PEOPLE, 7)
    site["/"] = "<table><tr><th>Name" + "".join(f"<tr><td><a href=/p/{key}>{name}</a>" for key, name in PEOPLE.items())
    site["/roles"] = [{"id": 7, "name": "Reader"}, {"id": 8, "name": "Editor"}, {"id": 9, "name": "Owner"}]
    site["/api/*"] = lambda call: {"name": PEOPLE[key := int(call.path[5:])], "roleId": roles[key]}
    site["/p/*"] = lambda call: (
        f"""<h1 id=title></h1><div role=combobox aria-label=Role aria-expanded=false id=box>None</div>
        <div role=listbox id=list hidden></div><button id=save>Save</button><p id=said role=status></p><script>
        let roleId; const get = async (path) => (await fetch(path)).json(), own = '/api/{call.path[3:]}';
        const show = (open) => {{ list.hidden = !open; box.ariaExpanded = open; }};
        get(own).then((person) => title.append(person.name));
        get('/roles').then((roles) => list.append(...roles.map(({{id, name}}) => Object.assign(
          document.createElement('div'),
          {{role: 'option', textContent: name, onclick() {{ roleId = id; box.textContent = name; show(false); }}}}))));
        box.onclick = () => show(true);
        save.onclick = async () => {{
          await fetch(own, {{method: 'PUT', body: JSON.stringify({{roleId}})}}); said.append('Saved');
        }}</script>"""
    )
    site["PUT /api/*"] = lambda call: (
        roles.update({int(call.path[5:]): 8 if call.path == "/api/1011" else call.data["roleId"]}) or {}
    )

    def task(page):
        for selector in "text=Ann Lee", "#box", "text=Editor", "#save":
            page.click(selector)
        page.get_by_text("Saved").wait_for()

    workflow = demonstrate(task, rehearse=True, name="Ann Lee", role="Editor")
    results = replay(workflow, *({"name": name, "role": "Owner"} for name in ("Bo Chan", "Cy Diaz")), timeout=2)
    assert [result.outcome for result in results] == ["verified", "refuted"], verdicts(results)
    assert roles == {1001: 8, 10011: 9, 1011: 8}


def test_a_placeholder_over_a_box_and_a_tab_that_hides_the_record_as_it_is_pressed(site, by_hand, finishes):
    site["/"] = """<div id=first><h1>Ann Lee</h1><div style="position: relative"><input aria-label=Note id=note>
        <span style="position: absolute; inset: 0">Type here</span></div></div>
        <button role=tab style="position: fixed; top: 300px" onmousedown="first.hidden = true; more.hidden = false">More
        </button><div id=more hidden><h2>Ann Lee</h2>
        <button onclick="fetch('/save', {method: 'POST', body: JSON.stringify([note.value])})">Save</button></div>"""
    steps = """
        inputs: [name, note]
        steps:
          - on_record: {heading 1: $name}
          - fill: {Note: $note}
          - click: More
          - on_record: {heading 2: $name}
          - commit: Save
            request: POST /save
    """
    finishes(by_hand(steps), {"name": "Ann Lee", "note": "Called"})
    assert site.written == [["Called"]]


LATE_SEARCHES = {
    "interval": "const id = setInterval(() => { clearInterval(id); show(); }, 400)",
    "slices": """const {port1, port2} = new MessageChannel(), end = performance.now() + 400;
        (port1.onmessage = () => performance.now() < end ? port2.postMessage(null) : show())()""",
}


def test_a_twin_that_the_search_brings_late_is_waited_for(site, by_hand, halts):
    steps = "steps: [{fill: {Search: $name}}, {commit: Close, row: {Name: $name}, request: POST /close}]"
    workflow = by_hand(f"inputs: [name]\n{steps}")
    line = "<tr><td>Ann Lee<td><button onclick=\"fetch('/close', {method: 'POST'})\">Close</button>"
    for late in LATE_SEARCHES.values():
        site["/"] = f"""<input aria-label=Search id=search><table><thead><tr><th>Name<th><tbody id=list>{line}</table>
            <script>const show = () => list.append(list.rows[0].cloneNode(true));
            search.oninput = () => {{ {late} }}</script>"""
        halts(workflow, {"name": "Ann Lee"}, "2 rows match")


def test_a_value_that_turns_into_a_box_when_it_is_clicked(site, demonstrate, replay):
    phones = {1001: "", 10011: "555 0101"}
    script = """<script>phone.addEventListener("click", () => {
        const box = document.createElement("input");
        box.value = phone.innerText.replace("Not set", "");
        box.onkeydown = ({key}) => key !== "Enter" ||
          fetch(location, {method: "POST", body: JSON.stringify({phone: box.value})}).then(() => box.after("Saved"));
        phone.replaceWith(box);
        box.focus();
      })</script>"""
    site["/"] = "<table><tr><th>Name<th>Kind" + "".join(
        f"<tr><td><a href=/p/{key}>{PEOPLE[key]}</a><td>Guest" for key in phones
    )
    site["/p/*"] = lambda call: (
        f"""<h1>{PEOPLE[int(call.path[3:])]}</h1><dl><dt>Phone<dd>
        <span id=phone>{phones[int(call.path[3:])] or "Not set"}</span><dt>Town<dd>Ely</dl>{script}"""
    )
    site["POST /p/*"] = lambda call: phones.update({int(call.path[3:]): call.data["phone"]}) or {}

    def task(page):
        page.click("a[href='/p/1001']")
        page.click("#phone")
        page.keyboard.type("555 0199\n")
        page.get_by_text("Saved").wait_for()

    workflow = demonstrate(task, rehearse=True, name="Ann Lee", phone="555 0199")
    assert verdicts(replay(workflow, {"name": "Bo Chan", "phone": "555 0102"})) == [("verified", "")]
    assert phones == {1001: "555 0199", 10011: "555 0102"}
