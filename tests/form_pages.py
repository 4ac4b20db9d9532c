"""A small clinic whose form, buttons and scripts a test can swap, and ways to run a workflow across its variants."""

from dataclasses import dataclass, replace

from early_halts import halting_early
from website import HALT_TIMEOUT

PATIENTS = {"4107": "Maria Okafor", "5238": "Tomas Berg", "6359": "Priya Nair"}
SHOWN = "Chest pain at rest"
"""The note that is typed in a demonstration."""

NOTE = '<p><label for="note">Note</label> <textarea id="note" name="note" rows="3" cols="50"></textarea></p>'
SAVE = '<button id="save">Save Encounter</button>'
OPAQUE = "send = () => post('/api/encounters', {blob: btoa(JSON.stringify(values()))});"
"""Sends the form so that no value can be recognised in the request."""

_SCRIPT = """
var $ = (selector) => document.querySelector(selector), form = $('form'), model = {};
var post = (url, body, method = 'POST') =>
  fetch(url, {method, headers: {'Content-Type': 'application/json'}, body: JSON.stringify(body)});
var values = () => ({...Object.fromEntries(new FormData(form)), ...model});
var send = () => post('/api/encounters', values());
var say = (text) => { $('#status').textContent = text; };
var save = async () => { await send(); say('Encounter saved'); };
form.onsubmit = (event) => { event.preventDefault(); save(); };
"""


@dataclass(frozen=True)
class App:
    """One form. Its `script` may replace `send`, `save` and `form.onsubmit`, and add to `model`."""

    fields: str = NOTE
    buttons: str = SAVE
    script: str = ""
    chrome: str = ""  # on every page, before the content

    def but(self, **changes):
        return replace(self, **changes)

    def plus(self, script):
        return self.but(script=f"{self.script}\n{script}")

    def page(self, content):
        return f'<!doctype html><html lang="en"><title>Clinic</title><body>{self.chrome}<main>{content}</main>'

    def form(self, heading, hidden=""):
        return self.page(
            f'<h1>{heading}</h1><form method="post" action="/encounters">{hidden}{self.fields}<p>{self.buttons}</p>'
            f'</form><p id="status" role="status"></p><script>{_SCRIPT}{self.script}</script>'
        )

    def serve(self, site):
        site["/"] = self.form("New encounter")

    def enter(self, page):
        """What the person does to reach the form."""


@dataclass(frozen=True)
class Clinic(App):
    """A list of patients, each of whom has the form on a page of their own."""

    link: str = '<a href="/patients/{id}">Open</a>'
    patients: tuple = tuple(PATIENTS.items())

    def serve(self, site):
        rows = "".join(f"<tr><td>{name}</td><td>{self.link.format(id=id)}</td></tr>" for id, name in self.patients)
        head = "<thead><tr><th>Patient</th><th>Actions</th></tr></thead>"
        site["/"] = self.page(f"<h1>Referrals</h1><table>{head}<tbody>{rows}</tbody></table>")
        for id, name in self.patients:
            site[f"/patients/{id}"] = self.form(name, f'<input type="hidden" name="patient_id" value="{id}">')

    def enter(self, page):
        page.get_by_role("row", name="Maria Okafor").get_by_role("link").click()


def box(label, name, attributes=""):
    return f'<p><label for="{name}">{label}</label> <input id="{name}" name="{name}" {attributes}></p>'


def segments(*labels, aria=True):
    """Buttons of which one is chosen. Each sends its first word, in lower case, as `kind`."""
    pressed = 'aria-pressed="false"' if aria else ""
    mark = "one.setAttribute('aria-pressed', one === this)" if aria else "one.classList.toggle('on', one === this)"
    choose = f"for (const one of this.parentNode.children) {mark}; model.kind = this.value"
    buttons = "".join(
        f'<button type="button" {pressed} value="{label.split()[0].lower()}" onclick="{choose}">{label}</button>'
        for label in labels
    )
    group = 'role="group" aria-label="Kind"' if aria else 'class="segments"'
    return f"<style>.on, [aria-pressed=true] {{background: navy; color: white}}</style><div {group}>{buttons}</div>"


def typeahead(drugs, aria=True):
    """A Drug box that suggests from `drugs`, which maps names to codes. Only a suggestion sets `drug` in the form."""
    combobox = 'role="combobox" aria-autocomplete="list" aria-expanded="false" aria-controls="hits"' if aria else ""
    return f"""
    <style>#hits {{position: absolute; background: white; width: 300px}} #hits div {{cursor: pointer; padding: 4px}}
    #hits .active {{background: lightblue}}</style>
    <div><label for="query">Drug</label> <input id="query" autocomplete="off" {combobox}>
    <div id="hits" {'role="listbox"' if aria else ""}></div></div>
    <script>{{
      const drugs = {drugs}, aria = {int(aria)};
      const query = document.getElementById('query'), hits = document.getElementById('hits');
      let active = -1;
      const show = (names) => {{
        active = -1;
        hits.replaceChildren(...names.map((name, index) => {{
          const hit = Object.assign(document.createElement('div'), {{textContent: name, id: 'hit-' + index}});
          if (aria) hit.role = 'option';
          return hit;
        }}));
        if (aria) {{ query.ariaExpanded = names.length > 0; query.removeAttribute('aria-activedescendant'); }}
      }};
      const pick = (hit) => {{ query.value = hit.textContent; model.drug = drugs[query.value]; show([]); }};
      hits.addEventListener('click', (event) => pick(event.target));
      query.addEventListener('input', () => {{
        delete model.drug;
        show(Object.keys(drugs).filter((name) => query.value && name.includes(query.value)));
      }});
      query.addEventListener('keydown', (event) => {{
        if (event.key === 'Enter') {{ event.preventDefault(); if (active >= 0) pick(hits.children[active]); }}
        if (event.key !== 'ArrowDown' || active + 1 >= hits.children.length) return;
        event.preventDefault();
        active += 1;
        [...hits.children].forEach((hit, index) => {{
          hit.className = index === active ? 'active' : '';
          if (aria) hit.ariaSelected = index === active;
        }});
        if (aria) query.setAttribute('aria-activedescendant', 'hit-' + active);
      }});
    }}</script>"""


def types(label, text):
    def move(page):
        page.get_by_label(label, exact=True).click()
        page.keyboard.type(text)

    return move


def clicks(text):
    return lambda page: page.get_by_text(text, exact=True).click()


def presses(key):
    return lambda page: page.keyboard.press(key)


TYPE_NOTE = types("Note", SHOWN)
CLICK_SAVE = clicks("Save Encounter")


@dataclass
class Ran:
    outcome: str
    reason: str
    heals: list
    written: list


class Desk:
    """Records on one app, then replays on variants of it: a row for each variant, all in one run."""

    def __init__(self, site, demonstrate, replay):
        self.site, self._demonstrate, self._replay = site, demonstrate, replay

    def record(self, app, *moves, until="Encounter saved", **inputs):
        """Without `moves`, the person types the note and saves. The inputs are `note`, a clinic's `patient`, and
        `inputs`; one that is None is left out."""

        def task(page):
            app.enter(page)
            for move in moves or (TYPE_NOTE, CLICK_SAVE):
                move(page)
            page.get_by_text(until).wait_for()

        is_plain = not (moves or inputs or self.site.routes) and until == "Encounter saved"
        app.serve(self.site)
        inputs = ({"patient": "Maria Okafor"} if isinstance(app, Clinic) else {}) | {"note": SHOWN} | inputs
        given = {name: text for name, text in inputs.items() if text is not None}
        self.workflow = self._demonstrate(task, shared=(type(app), repr(app)) if is_plain else None, **given)
        return self.workflow

    def run(self, variants, row=None, **options):
        """`variants` maps a name to an app. Each row's note is that name, and its patient is Tomas Berg."""
        rows = [{"patient": "Tomas Berg", "note": name} | (row or {}) for name in variants]
        rows = [{key: one[key] for key in self.workflow.inputs} for one in rows]
        waiting, ran = list(variants), {}

        def begin():
            self.site.writes.clear()
            variants[waiting[0]].serve(self.site)

        def ended(result):
            heals = [(heal.was, heal.now) for heal in result.heals]
            ran[waiting.pop(0)] = Ran(result.outcome, result.reason, heals, self.site.written)
            if waiting:
                begin()

        begin()
        self._replay(self.workflow, *rows, on_result=ended, **options)
        assert not waiting, f"not run: {waiting}"
        return ran

    def finishes(self, variants, sent=None, row=None, heals=(), **options):
        """Each variant must get one write: its note, a clinic's patient, and `sent`."""
        ran = self.run(variants, row, **options)

        def wanted(name):
            patient = {"patient_id": "5238"} if isinstance(variants[name], Clinic) else {}
            return Ran("unverified", "", list(heals), [patient | {"note": name} | (sent or {})])

        _each(ran, lambda name, one: one == wanted(name))

    def halts(self, variants, because, row=None, **options):
        with halting_early(because):
            ran = self.run(variants, row, timeout=HALT_TIMEOUT, **options)
        _each(ran, lambda _, one: (one.outcome, one.written) == ("halted", []) and because in one.reason)


def _each(ran, right):
    wrong = [f"{name}: {one}" for name, one in ran.items() if not right(name, one)]
    assert not wrong, "\n".join(wrong)
