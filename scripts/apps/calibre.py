"""calibre's content server: search the library, open a book, and in its metadata set the publisher."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import turn

SEED = """
import json
from calibre.ebooks.metadata.book.base import Metadata
from calibre.library import db
library = db("library").new_api
for person in json.load(open("people.json")):
    book = Metadata(person["name"], [person["city"] + " Historical Society"])
    book.publisher = "Old Mill Press" if person["id"] % 3 else None
    book.tags = ["Biography"] if person["id"] % 2 else []
    library.create_book_entry(book, force_id=person["id"])
"""


class Calibre(App):
    stack = "Python, single-page (RapydScript)"
    words = ("Historical Society",)

    def start(self):
        install.system("calibre")
        self.environment |= {"PATH": "/usr/bin:/bin", "QT_QPA_PLATFORM": "offscreen", "CALIBRE_OVERRIDE_LANG": "en"}
        self.environment.pop("PYTHONPATH", None)
        self.seed("calibre-debug", "-e", source=SEED)
        options = "--listen-on=127.0.0.1", "--disable-use-bonjour", "--enable-local-write"
        self.serve("calibre-server", *options, f"--port={self.port}", "library")
        self.database = f"sqlite:///{self.folder}/library/metadata.db"

    def values(self, number):
        return {"publisher": turn(number, "Harwell Books", "Éditions du Pont", "Old Mill Press & Sons")}

    def perform(self, person, row):
        person.click("a[data-lid]")
        person.click(person.see("[data-button-icon=search]").first)
        person.enter("[name=search-books]", row["name"])
        person.press("Enter")
        person.wait_for("text=Clear search")
        person.click(cover := f'a[title^="{row["name"]} by "]')
        if "book_id" not in person.page.url.rpartition("#")[2]:
            person.click(cover)  # The first click only closed the suggestions of the search box.
        person.click(person.see("a[title^='Edit the metadata']").first)
        person.click(person.see("td", "Publisher:"))
        person.enter("[name=Publisher]", row["publisher"])
        person.press("Enter")
        person.click(person.see("a", "Apply changes").first)
        person.wait_for("a.blue-link", row["publisher"])

    def records(self):
        return self.table("""select b.id, title, author_sort, p.name publisher from books b
            left join books_publishers_link l on l.book = b.id left join publishers p on p.id = l.publisher""")
