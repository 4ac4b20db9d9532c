"""sqlite-web: sign in with a password alone, page to a customer, and set a credit and a note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES, PASSWORD
from apps.rig.servers import add_customers


class SqliteWeb(App):
    stack = "Python (Flask), server-rendered"
    words = ("customers",)

    def start(self):
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        add_customers(self)
        self.environment["SQLITE_WEB_PASSWORD"] = PASSWORD
        options = "--no-browser", "--password", f"--port={self.port}"
        self.serve(install.pip("sqlite-web==0.8.2") / "sqlite_web", *options, "office.sqlite")

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def sign_in(self, person):
        person.enter("#id_password", PASSWORD)
        person.submit()

    def perform(self, person, row):
        person.follow(person.see("a", "customers").first)
        person.follow(person.see("a", "Content"))
        while not person.see("td", row["name"]).count():
            person.follow(person.see("a.page-link", "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}").first)
        person.follow(person.row(row["name"]).locator("a[href*='/update/']"))
        for column in "credit", "note":
            person.tick(f"[name=chk_{column}]", "yes")  # A box is disabled until its column is ticked.
            person.enter(f"#id_{column}", row[column])
        person.follow(person.see("button", "Update"))

    def records(self):
        return self.table("select id, name, email, city, born, printf('%.2f', credit) credit, note from customers")
