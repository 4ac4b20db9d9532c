"""Uses the studio as a person does, in a browser, or as its forms do, over HTTP."""

import contextlib
import io
import shutil
import sqlite3
import time
from pathlib import Path

import httpx
import lxml.html
import openpyxl
from libraries import MODULES

from surefoot.studio.server import serve

_SERIOUS = """async (options) => (await axe.run(options)).violations
  .filter(({impact}) => ["serious", "critical"].includes(impact))
  .map(({id, nodes}) => `${id}: ${nodes[0].html}`)"""


class Clerk:
    """A person at the studio, on a small laptop."""

    def __init__(self, browser, url):
        self.context = browser.new_context(viewport={"width": 1280, "height": 720})
        self.context.set_default_timeout(60_000)
        self.url, self.errors = url, []
        self.open_tab()

    def open_tab(self):
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(error.message))
        self.page.on("console", lambda said: "Content Security Policy" in said.text and self.errors.append(said.text))
        self.page.goto(self.url)

    def press(self, name, within=None):
        """With the keyboard."""
        place = within or self.page
        place.get_by_role("button", name=name).or_(place.get_by_role("link", name=name)).first.press("Enter")

    def drop(self, name, text):
        sheet = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        self.page.get_by_label("Drop a sheet").set_input_files(sheet)

    def sees(self, text):
        self.page.get_by_text(text).first.wait_for()

    def looks_at(self, text):
        """Waits for the page, and checks that it fits the screen and that axe-core finds nothing serious in it."""
        self.sees(text)
        self.page.wait_for_load_state()
        self.page.evaluate((MODULES / "axe-core/axe.min.js").read_text("utf-8") + ";0")
        for scheme, options in ("dark", {"runOnly": ["color-contrast"]}), ("light", {}):
            self.page.emulate_media(color_scheme=scheme)
            assert self.page.evaluate(_SERIOUS, {"resultTypes": ["violations"], **options}) == [], (text, scheme)
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth") and not self.errors

    def downloads(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        assert download.value.suggested_filename.endswith(".xlsx")
        return table_in(Path(download.value.path()).read_bytes())


def table_in(xlsx):
    titles, *rows = openpyxl.load_workbook(io.BytesIO(xlsx)).active.iter_rows(values_only=True)
    return [dict(zip(titles, row, strict=True)) for row in rows]


class Forms(httpx.Client):
    """Has the token's cookie, and sends forms as the studio's own pages do."""

    def __init__(self, url, folder):
        origin, _, self.token = url.partition("/?token=")
        super().__init__(base_url=origin, headers={"Origin": origin}, follow_redirects=True, timeout=60, verify=False)
        self.folder = folder
        self.get(url)

    def fields(self, page, button):
        """The address and the fields that pressing this button sends."""
        document = lxml.html.fromstring(page.text, base_url=str(page.url))
        pressed = next(each for each in document.iter("button") if each.text_content().strip().startswith(button))
        form = next(pressed.iterancestors("form"))
        sent = {}
        for name, value in (*form.form_values(), (pressed.get("name"), pressed.get("value"))):
            sent.setdefault(name, []).append(value)
        return form.action, {name: values for name, values in sent.items() if name}

    def press(self, page, button, **typed):
        action, fields = self.fields(page, button)
        return self.post(action, data=fields | typed)

    def drop(self, path, text, name="notes.csv"):
        return self.post(path, files={"sheet": (name, text)})

    def ended(self, page):
        """The page that an activity's page becomes."""
        deadline = time.monotonic() + 90
        while 'data-phase=""' not in page.text:
            assert time.monotonic() < deadline, words(page)
            time.sleep(0.1)
            page = self.get(page.url)
        return page


@contextlib.contextmanager
def forms_of(folder, attach=None):
    with serve(folder, 0, attach) as url, contextlib.closing(Forms(url, folder)) as forms:
        yield forms


def words(page):
    return " ".join(lxml.html.fromstring(page.text).find(".//main").text_content().split())


def stored_workflow(folder, clinic=None, *, with_ledger=False):
    """The clinic's task as an earlier release saved it. Its ledger has a row in each state."""
    shutil.copytree(Path(__file__).parent / "released/format-1", folder)
    if clinic:
        text = (folder / "workflow.yaml").read_text().replace("http://clinic.example", clinic.url)
        (folder / "workflow.yaml").write_text(text.replace("sqlite:////srv/clinic.db", clinic.database_url))
    if with_ledger:
        with contextlib.closing(sqlite3.connect(folder / "ledger.db")) as ledger:
            ledger.executescript((folder / "ledger.sql").read_text())
    return folder
