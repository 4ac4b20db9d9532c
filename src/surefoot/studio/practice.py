"""The practice clinic. It keeps its data and its port, so that its workflow still runs after a restart."""

import contextlib
import csv
import io
import threading
from pathlib import Path

from surefoot.author.record import recorder
from surefoot.author.record.journal import Header
from surefoot.clinic import PASSWORD, USERNAME
from surefoot.clinic.app.site import build_app
from surefoot.clinic.app.state import ClinicState
from surefoot.clinic.app.store import Store
from surefoot.clinic.person import clinic_task, person
from surefoot.studio import loopback
from surefoot.surfaces.choice import Access
from surefoot.text.secrets import Secrets

NAME = "practice"
_ROWS = (
    {"patient": "Jane Sample", "note": "Called back about the knee"},
    {"patient": "Omar Testa", "note": "Asked for a morning slot"},
    {"patient": "Jane Sample Jr", "note": "Inhaler renewed"},
    {"patient": "Priya Specimen", "note": "Letter sent to her doctor"},
    {"patient": "Janet Sample", "note": "No answer, will try again"},
    {"patient": "Alex O'Demo", "note": "Referred to physiotherapy"},
)
INSTRUCTIONS = (
    f"Sign in as {USERNAME}, with the password {PASSWORD}. Open {_ROWS[0]['patient']}, press New Encounter, "
    "choose Triage, type the note, and press Save Encounter."
)


class Practice:
    def __init__(self, folder: Path) -> None:
        self.url = ""
        self._port, self._database = folder / "port", folder / "clinic.db"
        self._running, self._lock = contextlib.ExitStack(), threading.Lock()

    @property
    def was_used(self) -> bool:
        return self._port.is_file() and self._database.is_file()

    def is_at(self, url: str) -> bool:
        return bool(self.url) and url.rstrip("/") == self.url

    def open(self) -> None:
        with self._lock:
            if self.url:
                return
            port = self._port.read_text() if self.was_used else ""
            advice = "The practice clinic needs it. Close the program that has it."
            listener = loopback.listening(int(port) if port.isdecimal() else 0, advice)
            store = Store(self._database)
            if not port:
                store.seed(0)
            self._port.write_text(port := str(listener.getsockname()[1]))
            self._running.enter_context(loopback.serving(build_app(ClinicState(store)), listener))
            self.url = f"http://{loopback.HOST}:{port}"

    def sheet(self) -> io.BytesIO:
        text = io.StringIO()
        csv.writer(text).writerows([_ROWS[0].keys(), *(row.values() for row in _ROWS)])
        return io.BytesIO(text.getvalue().encode())

    def demonstrate(self, folder: Path, secrets: Secrets) -> None:
        """A script does the task with the sheet's first row, in a browser that has no window."""
        with person() as scripted, contextlib.ExitStack() as stack:
            access = Access(secrets.__getitem__, scripted.cdp_url)
            with scripted.context.expect_page() as opened:
                stack.enter_context(
                    recorder.record(Header(self.url, _ROWS[0]), folder, secrets, access, with_pictures=True)
                )
            clinic_task(**_ROWS[0])(opened.value)

    def close(self) -> None:
        self._running.close()
