"""Bukuserver: search the bookmarks, and in one's dialog add a tag and set the description."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, turn

SEED = """
import json, buku

bookmarks = buku.BukuDb(dbfile="office.db")
for person in json.load(open("people.json")):
    bookmarks.add_rec(f"https://example.test/{person['id']}", person["name"], ",people,", person["city"], fetch=False)
"""


class Bukuserver(App):
    stack = "Python (Flask), server-rendered with Select2"
    words = ("Bookmarks",)

    def start(self):
        programs = install.pip("buku[server]==5.0")
        self.seed(programs / "python", source=SEED)
        self.environment |= {"BUKUSERVER_DB_FILE": f"{self.folder}/office.db", "BUKUSERVER_DISABLE_FAVICON": "true"}
        self.serve(programs / "bukuserver", "run", "--host=127.0.0.1", f"--port={self.port}")
        self.database = f"sqlite:///{self.folder}/office.db"

    def values(self, number):
        return {"tag": turn(number, "supplier", "customer", "press"), "description": NOTES[number]}

    def perform(self, person, row):
        person.enter("#inputKeywords", row["name"])
        person.submit()
        person.click(person.row(row["name"]).get_by_title("Edit Record"))
        person.wait_for("#link:focus")
        person.click(".modal .select2-input")
        person.type(row["tag"])
        person.press("Enter")
        person.enter("#description", row["description"])
        person.follow(".modal [type=submit]")

    def records(self):
        return self.table("select substr(url, 22) id, metadata name, tags, desc description from bookmarks")

    def expected(self, record, row):
        tags = ",".join(sorted({*record["tags"].strip(",").split(","), row["tag"]}))
        return record | {"tags": f",{tags},", "description": row["description"]}
