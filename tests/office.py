"""A small app over SQLite whose way of saving a test replaces, and a workflow for it."""

import contextlib
import sqlite3

from website import Answer

from surefoot.workflow.sources import sqlite_file

SCHEMA = """
create table people (id integer primary key, name text);
create table notes (id integer primary key, person_id integer references people, body text);
insert into people values (1, 'Ann Lee'), (2, 'Bo Ek'), (3, 'Cy Ott');
insert into notes values (1, 2, 'A colleague wrote this');
"""
PAGE = """<table><tr><th>Name<th>Note<th></tr>{}</table><p role=status id=said></p><script>
async function save(id) {{
  const body = JSON.stringify({{person_id: id, body: document.getElementById('note' + id).value}});
  const reply = await fetch('/notes', {{method: 'POST', body}});
  said.textContent = reply.status >= 500 ? 'The save failed.' : 'Note saved.';
}}</script>"""
ROW = "<tr><td>{1}<td><input aria-label=Note id=note{0}><td><button onclick=save({0})>Save</button>"
STEPS = """
inputs: [name, note]
steps:
  - fill: {Note: $note}
    row: {Name: $name}
  - commit: Save
    row: {Name: $name}
    request: POST /notes
  - see: Note saved.
"""
CONTRACT = """
lookup:
  record: {people: {name: $name}}
changes:
  notes:
    where: {person_id: '${record.id}'}
    adds: {body: $note}
"""


class Office:
    def __init__(self, site, store, by_hand):
        self.site, self.store, self._by_hand = site, store, by_hand
        self.file = sqlite_file(store.url)
        self.save = self.add
        """Gets the person's id and the note. It may return an Answer."""
        store(SCHEMA)
        site["/"] = PAGE.format("".join(ROW.format(*row) for row in store.rows("select id, name from people")))
        site["POST /notes"] = lambda call: self.save(call.data["person_id"], call.data["body"]) or Answer({}, 201)

    def workflow(self, checked=True):
        return self._by_hand(STEPS + f"database: {self.store.url}{CONTRACT}" * checked)

    def add(self, person, body):
        with contextlib.closing(sqlite3.connect(self.file)) as connection, connection:
            connection.execute("insert into notes (person_id, body) values (?, ?)", (person, body))

    @property
    def notes(self):
        return self.store.rows("select person_id, body from notes where id > 1 order by id")

    @property
    def posts(self):
        return sum(call.method == "POST" for call in self.site.calls)
