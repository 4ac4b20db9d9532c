"""Changes that mean nothing to the task do not stop it."""

import contextlib

import pytest
from form_pages import CLICK_SAVE, NOTE, TYPE_NOTE, Clinic, clicks, segments

from surefoot.surfaces.browser.chromium import launch_options

CLINIC = Clinic(fields=segments("Consult", "Triage") + NOTE)
TRIAGE = {"kind": "triage"}

SPINNER = """<style>@keyframes spin {to {transform: rotate(1turn)}}</style>
<div role="progressbar" aria-busy="true" aria-label="Loading" class="spinner" style="position: fixed; right: 8px;
bottom: 8px; width: 24px; height: 24px; border: 3px dotted; border-radius: 50%; animation: spin 1s infinite"></div>"""
CLOCK = """<header><time></time> <a href="/inbox">Inbox (<span>0</span>)</a></header><script>
setInterval(() => {
  document.querySelector('time').textContent = new Date().toISOString();
  document.querySelector('header span').textContent++;
}, 30);</script>"""
REGENERATE = """<script>addEventListener('DOMContentLoaded', () => {
  const token = () => 'x' + Math.random().toString(36).slice(2, 8);
  for (const element of document.body.querySelectorAll(':not(#status)')) {
    const labels = [...element.labels ?? []];
    Object.assign(element, {id: token(), className: 'css-' + token()});
    for (const label of labels) label.htmlFor = element.id;
  }
});</script>"""
POLL = "<script>setInterval(() => fetch('/api/inbox?at=' + Date.now()), 50);</script>"
LONG_POLL = "<script>(async () => { for (;;) await fetch('/api/events'); })();</script>"


@pytest.fixture
def desk(site, desk):
    site["/api/inbox"] = lambda _: {"unread": int(site.closing.wait(0.2))}  # slower than the poll: never a quiet moment
    site["/api/events"] = lambda _: {"closing": site.closing.wait()}
    return desk


def record(desk, app=CLINIC):
    return desk.record(app, clicks("Triage"), TYPE_NOTE, CLICK_SAVE)


def styled(css):
    return CLINIC.but(chrome=f"<style>{css}</style>")


def test_finishes_when_the_page_looks_different(desk):
    record(desk)
    variants = {
        "dark theme": styled(":root {color-scheme: dark} body, button {background: #111; color: #ddd}"),
        "another font": styled("body, button, textarea {font: italic 21px/1.8 monospace}"),
        "zoomed": styled(":root {zoom: 125%}"),
        "zoomed and scrolled": styled(":root {zoom: 125%; scroll-behavior: smooth} p, table {margin-top: 900px}"),
        "new ids and classes": CLINIC.but(chrome=REGENERATE),
    }
    desk.finishes(variants, TRIAGE)


def test_finishes_at_a_doubled_pixel_density(desk, person, tmp_path):
    record(desk, CLINIC.plus("model.dense = false;"))
    chromium = person.context.browser.browser_type
    options = launch_options(chromium.executable_path)
    options["args"] = [*options["args"], "--remote-debugging-port=0", "--force-device-scale-factor=2"]
    profile = tmp_path / "profile"
    with contextlib.closing(chromium.launch_persistent_context(profile, no_viewport=True, **options)):
        port = (profile / "DevToolsActivePort").read_text().split()[0]
        dense = CLINIC.plus("model.dense = devicePixelRatio === 2;")
        desk.finishes({"Cough": dense}, TRIAGE | {"dense": True}, attach=f"http://127.0.0.1:{port}")


def test_finishes_when_the_page_has_become_restless(desk):
    record(desk)
    variants = {
        "clock and counter": CLINIC.but(chrome=CLOCK),
        "spinner": CLINIC.but(chrome=SPINNER),
        "endless polling": CLINIC.but(chrome=POLL),
        "hanging long poll": CLINIC.but(chrome=LONG_POLL),
        "long poll opened by a click": CLINIC.plus("form.addEventListener('click', () => fetch('/api/events'));"),
    }
    desk.finishes(variants, TRIAGE, timeout=6)


def test_finishes_on_a_page_that_was_restless_when_demonstrated(desk):
    app = CLINIC.but(chrome=CLOCK + SPINNER + POLL + LONG_POLL + REGENERATE)
    record(desk, app)
    desk.finishes({"Cough": app, "calm again": CLINIC}, TRIAGE, timeout=6)


def test_finishes_when_the_confirmation_has_a_time_and_a_serial_number(desk):
    def app(serial, time):
        return CLINIC.plus(f"say = (text) => $('#status').textContent = text + ' as #{serial} at {time}';")

    record(desk, app(812, "09:41"))
    desk.finishes({"Cough": app(1033, "14:05")}, TRIAGE, timeout=4)


def test_finishes_on_a_slow_server(desk, site, finishes):
    def slowly(answer):
        return lambda call: site.closing.wait(1.2) or answer(call)

    workflow = record(desk)
    CLINIC.plus("form.hidden = true; fetch('/api/form').then(() => form.hidden = false);").serve(site)
    chart = site.routes["GET /patients/5238"]
    site["/patients/5238"] = slowly(lambda _: chart)
    site["/api/form"] = slowly(lambda _: {})
    site["POST /api/encounters"] = slowly(lambda call: site.writes.append(call) or {"ok": True})

    finishes(workflow, {"patient": "Tomas Berg", "note": "Cough"})

    assert site.written == [{"patient_id": "5238", "kind": "triage", "note": "Cough"}]
