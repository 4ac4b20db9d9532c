"""Real widgets from npm, each with what a person does to it, and what it must then send for another value."""

import functools
import json
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from website import Answer

MODULES = Path(__file__).parent.parent / "node_modules"
DRUGS = ["Aspirin Forte", "Aspirin", "Insulin Lispro", "Insulin", "Codeine Plus", "Codeine", "Heparin XL", "Heparin"]
_OPTIONS = "<option></option>" + "".join(f'<option value="D{code}">{name}</option>' for code, name in enumerate(DRUGS))


@functools.cache
def _source(name):
    if name != "react.js":
        return (MODULES / name).read_text("utf-8")
    build = [
        MODULES / ".bin/esbuild",
        Path(__file__).parent / "widgets/react.jsx",
        "--bundle",
        "--minify",
        "--jsx=automatic",
    ]
    return subprocess.run(build, capture_output=True, check=True, encoding="utf-8").stdout


def served(site, *names):
    """The tags that load these files, which the site now serves."""
    tags = ""
    for name in dict.fromkeys(names):
        css = name.endswith(".css")
        headers = {
            "Content-Type": f"text/{'css' if css else 'javascript'}; charset=utf-8",
            "Cache-Control": "max-age=600",
        }
        site[f"/lib/{name}"] = Answer(_source(name), headers=headers)
        tags += f'<link rel="stylesheet" href="/lib/{name}">' if css else f'<script src="/lib/{name}"></script>'
    return tags


@dataclass(frozen=True)
class Widget:
    files: tuple
    html: str
    move: Callable
    shown: str  # the input's value in the demonstration
    wanted: str
    sent: str


def _picks(opener, typed, name):
    def move(page):
        page.locator(opener).click()
        page.locator("input:focus").wait_for(state="attached")
        page.keyboard.type(typed)
        offered = page.locator("[role=option]:visible:not(.choices__list--single *)")
        offered.filter(has_not_text=typed).first.wait_for(state="hidden")
        offered.filter(has_text=re.compile(f"^{name}$")).last.click()

    return move


def _types(selector, text):
    def move(page):
        page.locator(selector).click()
        page.keyboard.press("Home")
        page.keyboard.type(text)

    return move


def _replaces(selector, text):
    def move(page):
        page.locator(selector).click()
        page.keyboard.press("Control+a")
        page.keyboard.type(text)

    return move


def _clicks(*selectors):
    return lambda page: [page.locator(selector).click() for selector in selectors]


def _select(id, label, script):
    select = f'<select id="{id}" name="{id}" style="width: 300px">{_OPTIONS}</select>'
    return f'<div><label for="{id}">{label}</label>{select}</div><script>{script}</script>'


def _box(id, label, script):
    return f'<p><label for="{id}">{label}</label> <input id="{id}" name="{id}"></p><script>{script}</script>'


JQUERY = "jquery/dist/jquery.min.js"
WIDGETS = {
    "select2": Widget(
        (JQUERY, "select2/dist/js/select2.min.js", "select2/dist/css/select2.min.css"),
        _select("select2", "Morning", "jQuery('#select2').select2()"),
        _picks(".select2-selection", "Asp", "Aspirin"),
        *("Aspirin", "Insulin", "D3"),
    ),
    "tom": Widget(
        ("tom-select/dist/js/tom-select.base.min.js", "tom-select/dist/css/tom-select.min.css"),
        _select("tom", "Noon", "new TomSelect('#tom')"),
        _picks(".ts-control", "Ins", "Insulin"),
        *("Insulin", "Codeine", "D5"),
    ),
    "choices": Widget(
        ("choices.js/public/assets/scripts/choices.min.js", "choices.js/public/assets/styles/choices.min.css"),
        _select("choices", "Evening", "new Choices('#choices')"),
        _picks(".choices", "Cod", "Codeine"),
        *("Codeine", "Heparin", "D7"),
    ),
    "react": Widget(
        ("react.js",),
        '<label for="react">Night</label><div id="react-root"></div><script>reactSelect("react", '
        f"{json.dumps([{'label': name, 'value': f'D{code}'} for code, name in enumerate(DRUGS)])})</script>",
        _picks("#react-root", "Hep", "Heparin"),
        *("Heparin", "Aspirin", "D1"),
    ),
    "flatpickr": Widget(
        ("flatpickr/dist/flatpickr.min.js", "flatpickr/dist/flatpickr.min.css"),
        _box("flatpickr", "Admitted", "flatpickr('#flatpickr', {dateFormat: 'd.m.Y', defaultDate: '10.03.2025'})"),
        _clicks("#flatpickr", ".flatpickr-next-month", "[aria-label='April 17, 2025']"),
        *("2025-04-17", "2024-12-01", "01.12.2024"),
    ),
    "jqueryui": Widget(
        (JQUERY, "jquery-ui-dist/jquery-ui.min.js", "jquery-ui-dist/jquery-ui.min.css"),
        _box("jqueryui", "Review", "$('#jqueryui').datepicker({dateFormat: 'dd/mm/yy', defaultDate: '02/05/2025'})"),
        _clicks("#jqueryui", ".ui-datepicker a:text-is('23')"),
        *("2025-05-23", "2027-02-03", "03/02/2027"),
    ),
    "imask": Widget(
        ("imask/dist/imask.min.js",),
        _box("imask", "Phone", "IMask(document.getElementById('imask'), {mask: '(000) 000-0000'})"),
        _types("#imask", "5550101234"),
        *("5550101234", "2025550199", "(202) 555-0199"),
    ),
    "inputmask": Widget(
        ("inputmask/dist/inputmask.min.js",),
        _box("inputmask", "Policy", "Inputmask('9999-9999').mask('#inputmask')"),
        _types("#inputmask", "12345678"),
        *("12345678", "8765 4320", "8765-4320"),
    ),
    "quill": Widget(
        ("quill/dist/quill.js", "quill/dist/quill.snow.css"),
        """<label>Letter</label><div id="quill"></div><script>const quill = new Quill('#quill', {theme: 'snow'});
        quill.on('text-change', () => { model.quill = quill.getText().trim(); })</script>""",
        _types(".ql-editor", "Dear colleague"),
        *("Dear colleague", "Two <lines>\nof text", "Two <lines>\nof text"),
    ),
    "codemirror": Widget(
        ("codemirror/lib/codemirror.js", "codemirror/lib/codemirror.css"),
        """<label for="plan">Plan</label><textarea id="plan" name="codemirror">Rest at home</textarea>
        <script>CodeMirror.fromTextArea(plan).on('change', (editor) => editor.save())</script>""",
        _replaces(".CodeMirror", "Walk daily"),
        *("Walk daily", "# Diet\n- no salt", "# Diet\n- no salt"),
    ),
    "ace": Widget(
        ("ace-builds/src-min-noconflict/ace.js",),
        """<label>Orders</label><div id="orders" style="height: 60px">None so far</div><script>
        ace.edit('orders').on('change', (_, editor) => { model.ace = editor.getValue(); })</script>""",
        _replaces(".ace_content", "Blood count"),
        *("Blood count", "X-ray\n(left hand)", "X-ray\n(left hand)"),
    ),
}
