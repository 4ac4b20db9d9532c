"""What became of each row, kept across runs. Nothing is pressed until the ledger has said so on disk.

Runs share it without a lock: every write is one statement that takes effect only if the entry is in the state expected.
"""

import json
from collections.abc import Collection
from functools import cache

import sqlalchemy as sql

from surefoot.errors import SurefootError
from surefoot.ledger.entry import UNSENT, Entry, State, restored, stored
from surefoot.ledger.store import PICTURES, ROWS, TURNS, Store, unusable
from surefoot.workflow import sources
from surefoot.workflow.model import Workflow

FILE = "ledger.db"
DEFAULT_BATCH = "default"

# The statements that every row needs are built once, since building one takes longer than running it.
_ONE_ROW = sql.and_(
    ROWS.c.workflow == sql.bindparam("of_workflow"),
    ROWS.c.batch == sql.bindparam("of_batch"),
    ROWS.c.fingerprint == sql.bindparam("of_row"),
)
_OWNED = ROWS.c.owner == sql.bindparam("of_owner")
_GET = sql.select(ROWS).where(_ONE_ROW)
_IS_SENDING = sql.select(ROWS.c.number).where(_ONE_ROW, _OWNED, ROWS.c.state == "sending")
_INSERT = ROWS.insert()


@cache
def _update(over: tuple[State, ...], *, or_unsent: bool) -> sql.Update:
    owned = sql.and_(_OWNED, sql.or_(sql.false(), *(ROWS.c.state == state for state in over)))
    unsent = (ROWS.c.state == state for state in UNSENT if or_unsent)
    return ROWS.update().where(_ONE_ROW, sql.or_(owned, *unsent))


def batch_name(given: str | None) -> str:
    name = DEFAULT_BATCH if given is None else given.strip()
    if not (0 < len(name) <= 200 and name.isprintable()):
        raise SurefootError("The batch's name must be one line of 1 to 200 characters.")
    return name


def workflow_id(workflow: Workflow) -> str:
    """What tells it from other workflows in a ledger that they share."""
    return (workflow.id or workflow.folder.resolve().name)[:200]


def batches_in(store: Store) -> list[tuple[str, str]]:
    """Each as its workflow's id and its name."""
    return sorted((row.workflow, row.batch) for row in store.rows(sql.select(ROWS.c.workflow, ROWS.c.batch).distinct()))


def _opened(workflow: Workflow, url: str | None, only_to_look: bool) -> tuple[Store, str]:
    """The store, and the workflow's id in it."""
    path = workflow.folder / FILE if url is None else sources.sqlite_file(url)
    if not path:
        return Store(url or ""), workflow_id(workflow)
    if workflow.source and sources.sqlite_file(workflow.source.url) == path.absolute():
        raise SurefootError("The ledger cannot be in the app's own database, which is only read. Give another.")
    beside = path.resolve().parent == workflow.folder.resolve()
    if beside and path.is_file() and (workflow.folder / "runs").exists() and not path.stat().st_size:
        raise unusable(str(path), "the file is empty, though rows have been run")
    return Store(path, only_to_look=only_to_look), "" if beside else workflow_id(workflow)


class Ledger:
    """One batch of one workflow. Every method raises SurefootError if the ledger cannot be used."""

    def __init__(
        self,
        workflow: Workflow | str,
        where: Store | str | None = None,
        batch: str | None = None,
        *,
        only_to_look: bool = False,
    ) -> None:
        """A workflow with a ledger's URL, or a workflow's id with an open store."""
        self.batch = batch_name(batch)
        if isinstance(where, Store):
            self.store, self.workflow = where, workflow if isinstance(workflow, str) else workflow_id(workflow)
        else:
            assert isinstance(workflow, Workflow)
            self.store, self.workflow = _opened(workflow, where, only_to_look)
        self._ours = sql.and_(ROWS.c.workflow == self.workflow, ROWS.c.batch == self.batch)

    def get(self, fingerprint: str) -> Entry | None:
        rows = self.store.rows(_GET, self._which(fingerprint))
        with self.store.explained():
            return restored(rows[0]._asdict()) if rows else None

    def save(self, entry: Entry, *over: State) -> bool:
        """Takes effect if the row is new or unsent, or else is in one of these states and has this entry's owner."""
        columns = stored(entry)
        changed = self.store.change(
            _update(over, or_unsent=True), columns | self._which(entry.fingerprint, entry.owner)
        )
        return bool(changed or self.store.change(_INSERT, columns | self._key(entry)))

    def amend(self, entry: Entry, *over: State) -> bool:
        """Takes effect only if the row is in one of these states and has this entry's owner."""
        values = stored(entry) | self._which(entry.fingerprint, entry.owner)
        return bool(self.store.change(_update(over, or_unsent=False), values))

    def take_back(self, sending: Entry, entry: Entry) -> bool:
        """Replaces an entry that is being sent, unless its owner has saved it again since it was read."""
        unchanged = _update(("sending",), or_unsent=False).where(ROWS.c.ended == sending.ended)
        return bool(self.store.change(unchanged, stored(entry) | self._which(sending.fingerprint, sending.owner)))

    def _which(self, fingerprint: str, owner: str = "") -> dict[str, object]:
        return {"of_workflow": self.workflow, "of_batch": self.batch, "of_row": fingerprint, "of_owner": owner}

    def _key(self, entry: Entry) -> dict[str, str]:
        return {"workflow": self.workflow, "batch": self.batch, "fingerprint": entry.fingerprint}

    def is_sending(self, entry: Entry) -> bool:
        """Whether the row is still this owner's to send."""
        return bool(self.store.rows(_IS_SENDING, self._which(entry.fingerprint, entry.owner)))

    def renumber(self, entry: Entry, number: int) -> None:
        if entry.number != number:
            self._set([entry], number=number)

    def mark_swept(self, entries: Collection[Entry]) -> None:
        self._set(entries, swept=True)

    def _set(self, entries: Collection[Entry], **values: object) -> None:
        if fingerprints := [entry.fingerprint for entry in entries]:
            self.store.change(ROWS.update().where(self._ours, ROWS.c.fingerprint.in_(fingerprints)).values(values))

    def keep_picture(self, entry: Entry, png: bytes) -> None:
        """In place of the row's last one, which goes even if this one is empty."""
        self.store.change(PICTURES.delete().filter_by(**self._key(entry)))
        if png:
            self.store.change(PICTURES.insert(), {**self._key(entry), "png": png})

    def picture(self, entry: Entry) -> bytes:
        found = self.store.rows(sql.select(PICTURES.c.png).filter_by(**self._key(entry)))
        return found[0].png if found else b""

    def take_turn(self, gap: float) -> float:
        """0 if no row of the workflow, in any batch, has had its turn for `gap` seconds. Else how long to wait."""
        ours = TURNS.c.workflow == self.workflow
        found, now = self.store.rows(sql.select(TURNS.c.last).where(ours)), self.store.now()
        if not found:
            return 0 if self.store.change(TURNS.insert().values(workflow=self.workflow, last=now)) else gap
        if 0 <= (passed := now - float(found[0].last)) < gap:
            return gap - passed
        taking = TURNS.update().where(ours, TURNS.c.last == found[0].last).values(last=now)
        return 0 if self.store.change(taking) else gap

    def unswept(self, after: str) -> list[Entry]:
        """The next few verified rows that no sweep has looked at, by fingerprint."""
        wanted = (ROWS.c.state == "verified", sql.not_(ROWS.c.swept), ROWS.c.fingerprint > after)
        return self._entries(self._ours, *wanted, limit=500)

    def meanwhile(self, entry: Entry) -> list[Entry]:
        """The workflow's other rows, in any batch, that have been under way since this one began."""
        other = sql.or_(ROWS.c.batch != self.batch, ROWS.c.fingerprint != entry.fingerprint)
        return self._entries(ROWS.c.workflow == self.workflow, ROWS.c.ended >= entry.began, other)

    def sent_inputs(self) -> list[tuple[str, dict[str, str]]]:
        """The fingerprint and the inputs of each row that must not be sent again."""
        query = sql.select(ROWS.c.fingerprint, ROWS.c.details).where(self._ours, ROWS.c.state.not_in(UNSENT))
        rows = self.store.rows(query)
        with self.store.explained():
            return [(row.fingerprint, json.loads(row.details)["inputs"]) for row in rows]

    def in_states(self, *states: State) -> list[Entry]:
        return sorted(self._entries(self._ours, ROWS.c.state.in_(states)), key=lambda entry: entry.number)

    def entries(self) -> list[Entry]:
        return sorted(self._entries(self._ours), key=lambda entry: entry.number)

    def totals(self) -> dict[str, dict[State, int]]:
        """For each batch of the workflow."""
        query = sql.select(ROWS.c.batch, ROWS.c.state, sql.func.count()).where(ROWS.c.workflow == self.workflow)
        found: dict[str, dict[State, int]] = {}
        for batch, state, count in self.store.rows(query.group_by(ROWS.c.batch, ROWS.c.state)):
            found.setdefault(batch, {})[state] = count
        return found

    def _entries(self, *conditions: sql.ColumnElement[bool], limit: int | None = None) -> list[Entry]:
        query = sql.select(ROWS).where(*conditions)
        rows = self.store.rows(query.order_by(ROWS.c.fingerprint).limit(limit) if limit else query)
        with self.store.explained():
            return [restored(row._asdict()) for row in rows]

    def close(self) -> None:
        self.store.close()
