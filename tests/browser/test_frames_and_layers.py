"""Menus, panels, frames and calls in the background, as real apps have them. Each is judged by the site's own log."""

import surefoot.author.compile.calls


def test_a_frame_that_keeps_its_first_window_is_guarded_and_gets_one_click(site, by_hand, finishes):
    site["/"] = """<body><script>const frame = document.createElement('iframe');
        frame.src = '/inner'; document.body.append(frame); frame.contentWindow.early = true</script>"""
    site["/inner"] = """<button onclick="this.value += 'x'" id=more>More</button>
        <button onclick="fetch('/save', {method: 'POST', body: JSON.stringify([more.value, early])})">Save</button>"""
    finishes(by_hand("inputs: []\nsteps:\n  - click: More\n  - commit: Save\n    request: POST /save"), {}, timeout=3)
    assert site.written == [["x", True]]


def test_a_pager_behind_a_panel_or_off_the_screen_is_not_that_of_the_panels_list(site, by_hand, finishes):
    hits = "".join(f"<li><a href=/p/{n}>{name}</a> <i>Ashford</i>" for n, name in enumerate(("Ann Lee", "Ann Leeds")))
    site["/"] = f"""<div><div style="position: fixed; inset: 0"></div><div style="position: relative">
        <ul>{hits}</ul><ul style="position: absolute; left: -999em"><li><a href=#next>Next</a></ul></div></div>
        <p><a href=?page=2>Next</a> 1 / 14"""
    site["/p/*"] = """<button onclick="fetch(location.pathname, {method: 'POST'})">Save</button>
        <input type=submit value=save style="position: absolute; left: -9999px">"""
    steps = "inputs: [name]\nsteps:\n  - click: $name\n    row: {a 1: $name}\n  - commit: Save\n    request: POST /p/$*"
    finishes(by_hand(steps), {"name": "Ann Leeds"}, timeout=3)
    assert [call.path for call in site.writes] == ["/p/1"]


def test_a_long_poll_and_a_long_menu_with_two_entries_of_one_name(site, demonstrate, finishes, monkeypatch):
    monkeypatch.setattr(surefoot.author.compile.calls, "_LONG_WAIT", 0)
    site["/events"] = lambda call: site.closing.wait() if call.query else {}
    entries = [f"<div onclick=void(0)>Part {letter}{other}</div>" for letter in "abcdefg" for other in "abcdefg"]
    entries[20] = "<div onclick=void(0)>Notes</div>"
    site["/"] = f"""<div>{"".join(entries)}</div><span onclick="form.hidden = false">Notes</span>
        <div id=form hidden><label>Note <input id=note></label>
        <button onclick="fetch('/save', {{method: 'POST', body: JSON.stringify([note.value])}})">Save</button></div>
        <script>fetch('/events').then(() => {{ fetch('/events?since=1'); document.title = 'polling' }})</script>"""

    def task(page):
        page.wait_for_function("document.title")
        page.get_by_text("Notes").last.click()
        page.fill("#note", "Called")
        with page.expect_response("**/save"):
            page.click("text=Save")

    workflow = demonstrate(task, note="Called")
    assert workflow.polls == ("/events",)
    finishes(workflow, {"note": "Wrote"}, timeout=3)
    assert site.written == [["Wrote"]]


def test_an_icon_that_loses_its_title_under_the_pointer_and_options_with_descriptions(site, demonstrate, finishes):
    roles = ("Editor", "Viewer", "Viewer of logs")
    options = "".join(f"<div role=option>{role}<br>People with this role may do a few things.</div>" for role in roles)
    site["/"] = f"""<button title=Actions onmouseover="this.title = ''" onclick="panel.hidden = false"><svg width=9
        height=9></svg></button><div id=panel hidden><label>Role <input id=field onclick="roles.hidden = false"></label>
        <div role=listbox id=roles hidden onclick="field.value = event.target.firstChild.data; hidden = true">
        {options}</div><button onclick="fetch('/save', {{method: 'POST', body: JSON.stringify([field.value])}})">Save
        </button></div>"""

    def task(page):
        for selector in "button", "#field", "text=Editor":
            page.click(selector)
        with page.expect_response("**/save"):
            page.click("text=Save")

    workflow = demonstrate(task, role="Editor")
    finishes(workflow, {"role": "Viewer"}, timeout=3)
    assert (site.written, workflow.keys) == ([["Viewer"]], set())
