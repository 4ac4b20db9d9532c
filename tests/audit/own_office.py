"""A user's own app for the audit: a small site over SQLite, with a workflow, a sheet and a reset."""

import re
import shlex
import shutil
from types import SimpleNamespace

import httpx

from surefoot.audit.own_app.app import Files, OwnApp
from surefoot.audit.traffic import Traffic
from surefoot.service.job import Addresses
from surefoot.text.secrets import Secrets

NOTE = "Called back, all is well"
SHEET = f'name,note\nAnn Lee,"{NOTE}"\nNobody,Never to be written\nCy Ott,Never to be written\n'


def save(url, person=1, note=NOTE):
    """What the page's button does. True if the page would say that it is saved."""
    return httpx.post(httpx.URL(url).join("/notes"), json={"person_id": person, "body": note}).status_code == 201


def as_control(act):
    """Stands in for surefoot's own run of a row, which needs a browser."""

    def replayed(workflow, _row, _secrets):
        act(workflow.url)
        return SimpleNamespace(outcome="verified", reason=""), {}

    return replayed


class OwnOffice:
    """In its data, Cy Ott has a twin."""

    def __init__(self, office, folder):
        self.office, self.sheet, self._saved = office, folder / "rows.csv", folder / "saved.db"
        self.folder = office.workflow().folder
        self.file = self.folder / "workflow.yaml"
        self.sheet.write_text(SHEET)
        self.reset = shlex.join(["cp", str(self._saved), str(office.file)])
        self.keep("insert into people values (4, 'Cy Ott')")

    def keep(self, script):
        """Changes the data that a reset brings back."""
        self.office.store(script)
        shutil.copy(self.office.file, self._saved)

    def edit(self, pattern, new):
        text, count = re.subn(pattern, new, self.file.read_text(), count=1, flags=re.DOTALL)
        assert count
        self.file.write_text(text)

    @property
    def options(self):
        return ["--workflow", self.folder, "--rows", self.sheet, "--reset", self.reset]

    def app(self, **secrets):
        return OwnApp(Files(self.folder, self.sheet, Addresses()), self.reset, Secrets(secrets))

    def trial(self, case, act):
        """`act` gets the address of the proxy."""
        app = self.app()
        app.reset()
        assert case in app.survey()
        app.prepare(case, 0)
        return app.trial(case, 0, lambda given: act(given.url), Traffic())
