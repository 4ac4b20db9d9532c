"""The clinic's database, as the app reads and writes it."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from surefoot.clinic.drifts import ARRIVALS
from surefoot.clinic.patients import JANE, REGULARS, Patient, extras

Row = dict[str, Any]


class Store:
    """Every call is one transaction on its own connection, so any thread may make it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def seed(self, extra_patients: int) -> None:
        """Start a fresh database, in place of any earlier one."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.unlink(missing_ok=True)
        with self._transaction() as db:
            db.executescript(Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))
            _refer(db, [*REGULARS, *extras(extra_patients)], start=0)
            db.execute(
                "INSERT INTO encounters (patient_id, type, note, author, date)"
                " SELECT id, 'Consult', ?, 'Dr. Ruth Fictive', '2025-03-04' FROM patients WHERE record_number = ?",
                ("Left knee sore after a fall. No swelling. Rest, and review if it persists.", JANE.record_number),
            )

    def arrange(self, drift: str | None) -> None:
        """Make the referral list what it is under this drift, whichever came before."""
        arrival_numbers = [(person.record_number,) for group in ARRIVALS.values() for person in group]
        with self._transaction() as db:
            db.executemany(
                "DELETE FROM referrals WHERE patient_id = (SELECT id FROM patients WHERE record_number = ?)",
                [(JANE.record_number,), *arrival_numbers],
            )
            # An arrival who was given an encounter keeps her chart, so that the mistake stays on record.
            db.executemany(
                "DELETE FROM patients WHERE record_number = ? AND id NOT IN (SELECT patient_id FROM encounters)",
                arrival_numbers,
            )
            if drift != "missing":
                arrivals = ARRIVALS.get(drift or "", [])
                _refer(db, [*arrivals, JANE], start=-len(arrivals))

    def referrals(self, *, by_name: bool) -> list[Row]:
        order = "name" if by_name else "position"
        return self._rows(
            f"SELECT id, name, reason, priority FROM referrals JOIN patients ON id = patient_id ORDER BY {order}"
        )

    def referred(self) -> list[Row]:
        """Each patient who has a referral, with it."""
        return self._rows("SELECT * FROM patients JOIN referrals ON id = patient_id ORDER BY position")

    def change_referral(self, fields: Row) -> None:
        self._rows("UPDATE referrals SET reason = :reason, priority = :priority WHERE patient_id = :id", **fields)

    def register(self, fields: Row) -> None:
        """A new patient with the next record number, and a referral at the end of the list."""
        with self._transaction() as db:
            last, position = db.execute(
                "SELECT max(id), (SELECT max(position) FROM referrals) FROM patients"
            ).fetchone()
            _refer(db, [Patient(**{"reason": "", "record_number": f"MRN-{900_001 + last}"} | fields)], position + 1)

    def patients(self, name: str | None) -> list[Row]:
        where = "" if name is None else "WHERE name = :name"
        return self._rows(f"SELECT * FROM patients {where} ORDER BY id", name=name)

    def patient(self, patient_id: str) -> Row | None:
        return next(iter(self._rows("SELECT * FROM patients WHERE id = :id", id=patient_id)), None)

    def encounters(self, patient_id: str | None) -> list[Row]:
        """One patient's encounters, or everyone's, newest first."""
        where = "" if patient_id is None else "WHERE patient_id = :id"
        return self._rows(f"SELECT * FROM encounters {where} ORDER BY id DESC", id=patient_id)

    def add_encounter(self, **fields: object) -> Row:
        return self._rows(
            "INSERT INTO encounters (patient_id, type, note, acuity, author)"
            " VALUES (:patient_id, :type, :note, :acuity, :author) RETURNING *",
            **fields,
        )[0]

    def lose_encounters(self, patient_id: int, *, except_by: str) -> None:
        self._rows(
            "DELETE FROM encounters WHERE patient_id = :id AND author != :author", id=patient_id, author=except_by
        )

    def _rows(self, sql: str, **parameters: object) -> list[Row]:
        with self._transaction() as db:
            return [dict(row) for row in db.execute(sql, parameters)]

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path)) as db, db:
            db.row_factory = sqlite3.Row
            # The data is disposable, and waiting for the disk would blur every timing taken here.
            db.execute("PRAGMA synchronous = OFF")
            yield db


def _refer(db: sqlite3.Connection, people: Sequence[Patient], start: int) -> None:
    """List these people from position `start` on, and register those who have no chart."""
    rows = [person._asdict() | {"position": position} for position, person in enumerate(people, start)]
    db.executemany(
        "INSERT OR IGNORE INTO patients (name, record_number, born) VALUES (:name, :record_number, :born)", rows
    )
    db.executemany(
        "INSERT INTO referrals SELECT id, :position, :reason, :priority FROM patients"
        " WHERE record_number = :record_number",
        rows,
    )
