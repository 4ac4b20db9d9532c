import contextlib
import threading

import pytest
from xscreens import until

from surefoot.errors import MaybeSent, NotSent
from surefoot.surfaces.browser import chromium
from surefoot.surfaces.browser.chromium import Chromium
from surefoot.surfaces.pixels.displays import connect
from surefoot.surfaces.pixels.displays.tabs import Decoder

BOX = "position:absolute;left:200px;top:100px;width:100px;height:40px;border:0;padding:0;background:#0000ff"
SEND = "<script>const send = data => fetch('/log', {method: 'POST', body: JSON.stringify(data)})</script>"


@pytest.fixture
def display(site, spare_browser):
    with contextlib.closing(
        connect(site.url, password=str, chromium=lambda: Chromium(spare_browser, headed=False))
    ) as connected:
        yield connected


def blue_spot(display):
    """The middle of the blue box, once it shows."""
    rows, columns = until(lambda: (blue := (display.frame() == (0, 0, 255)).all(axis=2)).any() and blue.nonzero())
    return int(columns.mean()), int(rows.mean())


def test_clicks_types_and_scrolls(site, display):
    site["/"] = f"""{SEND}<body style='height:5000px;caret-color:transparent'><input style='{BOX}'
        onkeyup="if (event.key == 'Enter') send([kept]); else kept = value">
        <script>onscrollend = () => send([scrollY])</script>"""
    display.open(site.url)
    display.click(*blue_spot(display))
    display.type("Łukasz yz/:")
    display.press("Enter")
    until(lambda: site.written)
    until(lambda: display.frame() is display.frame())
    display.scroll(10, 10, 3)
    until(lambda: len(site.written) == 2)
    assert site.written == [["Łukasz yz/:"], [300]]


def test_a_line_break_does_not_submit_a_form(site, display):
    site["/"] = f"{SEND}<input style='{BOX}' onkeydown='send([event.key])'>"
    display.open(site.url)
    display.click(*blue_spot(display))
    display.type("\n")
    display.press("End")
    assert until(lambda: site.written) == [["End"]]


def test_clicks_where_it_sees_at_a_doubled_density(site, monkeypatch):
    monkeypatch.setattr(chromium, "_QUIET", [*chromium._QUIET, "--force-device-scale-factor=2"])
    site["/"] = f"{SEND}<button style='{BOX}' onclick='send([1])'></button>"
    with contextlib.closing(connect(site.url, password=str)) as display:
        display.open(site.url)
        assert blue_spot(display) == (499, 239)
        display.click(499, 239)
        until(lambda: site.written)


def test_follows_a_new_tab_and_comes_back(site, display):
    site["/"] = f"<button style='{BOX}' onclick='window.open(\"/tab\")'></button>"
    site["/tab"] = f"<button style='{BOX};left:400px' onclick='window.close()'></button>"
    display.open(site.url)
    first = blue_spot(display)
    display.click(*first)
    until(lambda: blue_spot(display) != first)
    display.click(*blue_spot(display))
    until(lambda: blue_spot(display) == first)


def test_never_agrees_to_a_dialog_that_it_cannot_see(site, display):
    site["/"] = f"{SEND}<button style='{BOX}' onclick='send([confirm(\"Delete all?\")])'></button>"
    display.open(site.url)
    with pytest.raises(MaybeSent, match="Delete all"):
        display.click(*blue_spot(display))
    assert until(lambda: site.written) == [[False]]


def test_says_that_a_page_does_not_open(site, display):
    site.close()
    with pytest.raises(NotSent, match="REFUSED"):
        display.open(site.url)


def test_closes_only_its_own_tab(site, person):
    before = list(person.context.pages)
    with person.context.expect_page() as opened:
        display = connect(site.url, password=str, chromium=lambda: Chromium(person.cdp_url, headed=False))
    with opened.value.expect_event("close"):
        display.close()
    assert person.context.pages == before


def last_pictured(display):
    """The page's colour in the newest picture that has come. A busy browser pictures a paint late, or not at all."""
    pictures = [picture for stream in list(display._watch._painted.values()) for picture in list(stream)]
    return pictures and tuple(Decoder()(max(pictures)[1])[600, 600])


def test_reports_a_person_s_input_with_the_picture_from_before_it(site, person):
    site["/"] = f"""<input><iframe style='{BOX};top:300px;border:5px solid' src=/inner></iframe>
        <button id=step0 style='{BOX}'></button><script>
        let step = 0;
        const button = step0, paint = green => document.body.style.background = `rgb(${{step}},${{green}},0)`;
        paint(0);
        button.onpointerdown = () => paint(255);
        button.onclick = () => setTimeout(() => {{ button.id = `step${{++step}}`; paint(0) }}, 30)</script>"""
    site["/inner"] = "<button style='position:fixed;inset:0;width:100%;height:100%'>Inner</button>"
    seen, closed = [], threading.Event()
    with person.context.expect_page() as opened:
        display = connect(site.url, password=str, chromium=lambda: Chromium(person.cdp_url, headed=False))
    with contextlib.closing(display), opened.value as page:
        display.watch(seen.append, closed.set)
        display.open(site.url)
        for step in range(8):
            until(lambda step=step: last_pictured(display) == (step, 0, 0))
            page.click(f"#step{step}")
        page.frame_locator("iframe").get_by_text("Inner").click()
        with person.context.new_page() as private:
            private.goto(site.url)
            private.keyboard.type("not ours")
        page.click("input")
        page.keyboard.type("aÄ@")
        page.keyboard.insert_text("at once")
        for key in ("Control+a", "Control+c", "Control+v", "Shift+Tab"):
            page.keyboard.press(key)
        page.close()
        assert closed.wait(30)

    assert [tuple(done.frame[600, 600]) for done in seen[:8]] == [(step, 0, 0) for step in range(8)]
    assert [(done.kind, done.x, done.y) for done in seen[7:9]] == [("click", 250, 120), ("click", 255, 325)]
    typed = ["a", "Ä", "@", "at once", "Control+a", "Control+c", "aÄ@at once", "Shift+Tab"]
    assert [done.value for done in seen[10:]] == typed
