"""The bar in the recording browser, on a page with the strictest content security policy."""

import contextlib

import pytest
from bar_buttons import Bar
from website import Answer

from surefoot.author.compile.folder import draft_in
from surefoot.author.record import pictures, recorder
from surefoot.author.record.journal import Header
from surefoot.author.record.progress import Progress
from surefoot.surfaces.choice import Access

POLICY = "default-src 'none'; script-src 'self'; connect-src 'self'; require-trusted-types-for 'script'"
PAGE = """<h1>Desk</h1><p><label>Balance <input value="12.50" readonly></label></p>
<table><tr><th>Name</th><th></th></tr>
<tr><td>Ann Lee</td><td><button id=1>Open</button></td></tr>
<tr><td>Ann Lee Jr</td><td><button id=2>Open</button></td></tr>
</table><button id=help>Help</button>
<dialog><label>Note <input id=note></label><label>PIN <input id=pin></label><button id=save>Save</button></dialog>
<script src=/app.js></script>"""
SCRIPT = """let id; const dialog = document.querySelector("dialog"); window.clicks = 0;
addEventListener("click", ({target}) => {
  window.clicks++;
  if (target.textContent == "Open") { id = target.id; dialog.showModal(); }
  if (target.id == "help") fetch("/help", {method: "POST", body: "{}"});
  if (target.id == "save") fetch("/save", {method: "POST", body: JSON.stringify({id, note: note.value})});
}, true);"""


@pytest.fixture
def recording(person, site, tmp_path):
    site["/"] = Answer(PAGE, headers={"Content-Security-Policy": POLICY})
    site["/app.js"] = Answer(SCRIPT, headers={"Content-Type": "text/javascript"})
    inputs = {"name": "Ann Lee", "note": "<b>Called</b> back"}
    with contextlib.ExitStack() as stack:
        with person.context.expect_page() as opened:
            header, access = Header(site.url, inputs), Access(str, person.cdp_url)
            recorded = recorder.record(header, tmp_path, {}, access, with_pictures=True, progress=Progress(inputs))
            watcher = stack.enter_context(recorded)
        yield opened.value, Bar(opened.value), watcher, stack
    opened.value.close()


def test_the_bar_guides_a_demonstration_and_is_no_part_of_it(recording, tmp_path):
    page, bar, watcher, stack = recording
    bar.shows("<b>Called</b> back")
    page.get_by_text("Help").click()
    bar.shows("1 step")
    bar.press("Undo")
    bar.shows("0 steps")
    page.get_by_text("Open").first.click()  # from here on, a modal dialog takes every event outside it
    bar.shows("✓ name")
    page.get_by_text("Save").hover()
    bar.shows('Not used yet: "note"')
    bar.press("Finish")
    bar.shows("Finish anyway")
    assert not watcher.closed.is_set()

    bar.press("Pause")
    bar.shows("Paused")
    page.get_by_label("PIN").press_sequentially("4711x")
    page.get_by_label("PIN").clear()
    bar.press("Go on")
    bar.shows("Pause")
    page.get_by_label("Note").click()
    page.keyboard.type("<b>Calld</b> back")
    bar.shows("What you typed is not quite")
    bar.press("2 steps")
    bar.shows('type in "Note"')
    page.keyboard.press("Control+a")  # the focus has stayed in the box
    page.keyboard.type("<b>Called</b> back")
    bar.shows("✓ note")
    with page.expect_response("**/save"):
        page.get_by_text("Save").click()
    bar.press("Finish")
    assert watcher.closed.wait(10) and page.evaluate("clicks") == 4
    stack.close()

    draft = draft_in(tmp_path)
    assert [step.describe({}) for step in draft.workflow.steps] == [
        'click "Open" in the row where Name is "$name"',
        'fill "Note" with "$note"',
        'click "Save"',
    ]
    assert [write.route for step in draft.workflow.commits for write in step.writes] == ["POST /save"]
    assert draft.left_out == ['click "Help": you took it back with Undo.', "What you did during a pause."]
    recorded = (tmp_path / "recording.jsonl").read_text()
    assert "4711x" not in recorded and "Finish" not in recorded
    save = page.get_by_text("Save").bounding_box()
    assert pictures.read(tmp_path)[draft.acts[-1].at].box == pytest.approx(tuple(save.values()), abs=1)
    assert not page.locator("surefoot-bar").count()


def test_the_bar_makes_way_for_links_at_both_ends_of_a_page(recording):
    page, bar, *_ = recording
    bar.shows("Recording")
    page.evaluate("""() => {
      const link = (text) => Object.assign(document.createElement("a"), {href: `#${text}`, textContent: text});
      const [first, last] = [link("first"), link("last")];
      document.body.replaceChildren(first, last);
      Object.assign(document.body.style, {margin: 0, position: "relative", height: "150vh"});
      Object.assign(first.style, {position: "absolute", inset: "0 0 auto", height: "150px"});
      Object.assign(last.style, {position: "absolute", inset: "auto 0 20px", height: "30px"});
    }""")
    page.get_by_text("last").click()
    assert page.url.endswith("#last")
