import sqlite3
from contextlib import closing

from commands import surefoot


def test_the_demo_writes_heals_and_halts(tmp_path):
    done = surefoot("demo", TMPDIR=str(tmp_path), DISPLAY=None, SUREFOOT_SECRET_PASSWORD=None)
    assert done.returncode == 0
    assert 'healed step 1: "Open" is now "View"' in done.stdout and "row 5  halted, nothing written" in done.stdout
    (database,) = tmp_path.glob("surefoot-demo-*/clinic.db")
    with closing(sqlite3.connect(database)) as connection:
        notes = [note for (note,) in connection.execute("select note from encounters")]
    assert "Seen after the update" in notes and "Must not be written" not in notes
    assert all(note in done.stdout for note in notes[-4:])
