"""Calibre-Web: search the shelf of covers, open a book's dialog, and set its publisher and its text in TinyMCE."""

import html
import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn

SEED = f"""
import os, sys, calibreweb, sqlalchemy
sys.path.insert(0, calibreweb.__path__[0])
from cps import config_sql, db, ub
from werkzeug.security import generate_password_hash

db.Books.__table__.c.series_index.type = sqlalchemy.Float()  # as Calibre itself has it
db.Base.metadata.create_all(sqlalchemy.create_engine("sqlite:///metadata.db", execution_options=dict(
    schema_translate_map=dict(calibre=None))))
ub.init_db("app.db")
admin = ub.session.query(ub.User).filter_by(name="admin")
admin.update(dict(name="{USER}", password=generate_password_hash("{PASSWORD}")))
ub.session.commit()
config_sql.load_configuration(ub.session, config_sql.get_encryption_key(".")[0])
ub.session.query(config_sql._Settings).update(
    dict(config_calibre_dir=os.getcwd(), config_calibre_uuid="shelf", config_ratelimiter=False))
ub.session.commit()
"""
BOOK = """insert into books (id, title, sort, author_sort, timestamp, pubdate, last_modified, series_index, path)
    values (:id, :name, :name, 'Unknown', datetime(), '0101-01-01 00:00:00', datetime(), 1, 'Unknown/' || :id)"""


class CalibreWeb(App):
    stack = "Python (Flask), server-rendered with Bootstrap and TinyMCE"
    words = ("Books",)

    def start(self):
        programs = install.pip("calibreweb==0.6.27")
        self.environment |= {"CALIBRE_DBPATH": str(self.folder), "CALIBRE_PORT": str(self.port)}
        self.environment["CACHE_DIRECTORY"] = str(self.folder / "cache")
        self.seed(programs / "python", source=SEED)
        self.database = f"sqlite:///{self.folder}/metadata.db"
        self.sql("insert into library_id values (1, 'shelf')")
        self.sql("insert into authors values (1, 'Unknown', 'Unknown', '')")
        self.sql(BOOK, PEOPLE)
        self.sql("insert into books_authors_link select id, 1 from books")
        for person in PEOPLE:
            (self.folder / f"Unknown/{person['id']}").mkdir(parents=True)
        self.serve(programs / "cps", "-i", "127.0.0.1")

    def values(self, number):
        return {"publisher": turn(number, "Harbour Press", "Harbour Press Junior", "Elm & Oak"), "text": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("#username")

    def perform(self, person, row):
        person.enter("#query", row["name"])
        person.submit()
        person.click(person.see("p.title", row["name"]))
        person.follow("#edit_book")
        person.enter("#publisher", row["publisher"])
        person.click(person.page.frame_locator("#comments_ifr").locator("body"))
        person.type(row["text"])
        person.follow("#submit")

    def records(self):
        books = self.table("""select b.id, title, p.name publisher, coalesce(text, '') text from books b
            left join comments c on c.book = b.id left join books_publishers_link l on l.book = b.id
            left join publishers p on p.id = l.publisher""")
        return {key: book | {"text": html.unescape(re.sub("<.*?>", "", book["text"]))} for key, book in books.items()}
