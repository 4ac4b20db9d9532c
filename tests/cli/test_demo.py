import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from commands import finish, start


@pytest.fixture
def short_folder():
    """Chromium keeps a socket in the temporary folder, and a socket's path has a limit."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def test_the_demo_writes_heals_halts_and_catches_a_fault(short_folder):
    done = finish(start("demo", TMPDIR=str(short_folder), DISPLAY=None, SUREFOOT_SECRET_PASSWORD=None))
    assert done.returncode == 0
    assert 'healed step 1: "Open" is now "View"' in done.stdout and "row 5  halted, nothing written" in done.stdout
    (database,) = short_folder.glob("surefoot-demo-*/clinic.db")
    with closing(sqlite3.connect(database)) as connection:
        notes = [note for (note,) in connection.execute("select note from encounters")]
    assert "Seen after the update" in notes and not {"Must not be written", "Lost on the way"} & set(notes)
    (report,) = short_folder.glob("surefoot-demo-*/triage/runs/*/report.html")
    assert "row 6  refuted" in done.stdout and report.as_uri() in done.stdout
    assert "Lost on the way" in report.read_text("utf-8")
    assert all(note in done.stdout for note in notes[-4:])
