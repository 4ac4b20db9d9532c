"""DB Browser for SQLite, on a screen of its own: filter the grid by id, edit a cell in the side panel, and write."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE
from apps.rig.desktop import OnDesktop

ID_FILTER, FIRST_NOTE, EDITOR, APPLY, WRITE_CHANGES = (70, 186), (490, 213), (1050, 220), (1230, 286), (350, 57)


class SqliteBrowser(OnDesktop, App):
    stack = "C++ (Qt), desktop"
    key = "id", "name"

    def start(self):
        install.system("sqlitebrowser")
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.sql("create table customers (id integer primary key, name text, born text, city text, note text)")
        self.sql("insert into customers values (:id, :name, :born, :city, '')", PEOPLE)
        self.open_screen()
        self.spawn("sqlitebrowser", "--option", "checkversion/enabled=false", "--table", "customers", "office.sqlite")
        self.await_window("office.sqlite")

    def values(self, number):
        return {"note": NOTES[number]}

    def perform(self, person, row):
        self.replace_text(ID_FILTER, f"={row['id']}", pause=2)  # Without "=", 1001 also finds 10011.
        self.click(FIRST_NOTE, pause=1)
        self.replace_text(EDITOR, row["note"])
        self.click(APPLY, pause=1)
        self.click(WRITE_CHANGES, pause=1)

    def records(self):
        return self.table("select * from customers")
