"""Isso: search the comments by the address of their page, and correct the text of a waiting one and approve it."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE

SETTINGS = """[general]
dbpath = office.sqlite
host = {origin}/
[server]
listen = {origin}
[admin]
enabled = true
password = {password}
"""
COMMENT = """insert into comments (tid, id, created, mode, remote_addr, text, author, email, website, voters)
    values (:id, :id, 1700000000 + :id * 3600, 2, '127.0.0.0', 'Greetings from ' || :city, :name, :email,
    iif(:id % 3, null, 'https://example.test/' || :id), zeroblob(256))"""


class Isso(App):
    stack = "Python (Werkzeug), server-rendered with editing in place"
    key = ("id",)
    words = ("Administration",)

    def start(self):
        programs = install.pip("isso==0.14.0")
        settings = self.write("isso.cfg", SETTINGS.format(origin=self.origin, password=PASSWORD))
        self.serve(programs / "isso", "-c", settings, "run", path="/admin/")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.sql("insert into threads values (:id, '/posts/' || :id || '/', 'News from ' || :city)", PEOPLE)
        self.sql(COMMENT, PEOPLE)

    def values(self, number):
        return {"text": f"{NOTES[number]} (edited)"}  # It takes no text of under three letters.

    def sign_in(self, person):
        person.enter("[type=password]", PASSWORD)
        person.submit()

    def perform(self, person, row):
        person.enter(".search__input", f"https://example.test/posts/{row['id']}/")
        person.submit()
        person.click(person.see("a", "Edit"))
        person.enter(".isso-comment textarea", row["text"])
        for label in "Send", "Validate":
            with person.page.expect_response(lambda response: response.request.method == "POST"):
                person.click(person.see("a", label))

    def records(self):
        return self.table("select id, author, email, coalesce(website, '') website, text, mode from comments")

    def expected(self, record, row):
        return record | {"text": row["text"], "mode": 1}
