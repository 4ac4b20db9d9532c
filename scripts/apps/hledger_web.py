"""hledger-web: open a customer's account from the sidebar, and add a payment in a dialog."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, DATES, PEOPLE, turn, unique_name

OPENING = "2024-01-01 Opening\n    customers:{}  5000.00\n    sales\n\n"


class HledgerWeb(App):
    stack = "Haskell (Yesod), server-rendered with Bootstrap"
    words = ("Journal",)

    def start(self):
        program = install.debian("hledger-web") / "usr/bin/hledger-web"
        self.environment["LANG"] = "C.UTF-8"
        journal = self.write("office.journal", "".join(OPENING.format(unique_name(person)) for person in PEOPLE))
        self.serve(program, "-f", journal, "--serve", "--port", self.port, path="/journal")

    def values(self, number):
        what = f"{turn(number, 'Refund', 'Discount')} {number + 300}"
        return {"date": DATES[number], "description": what, "amount": AMOUNTS[number]}

    def perform(self, person, row):
        person.follow(person.see("#sidebar-menu a", row["name"]))
        person.press("a")
        person.pause(3)
        person.enter("#addform [name=date]", row["date"])
        person.enter("#addform [name=description]", row["description"])
        person.enter(person.see("#addform [name=account]").first, f"customers:{row['name']}")
        person.press("Tab")
        person.enter(person.see("#addform [name=amount]").first, row["amount"])
        person.enter(person.see("#addform [name=account]").nth(1), "sales")
        person.submit()

    def records(self):
        journal = (self.folder / "office.journal").read_text(encoding="utf-8")
        entries = re.findall(r"^(\S+) (.*)\n +customers:(.*?)  +(\S+)$", journal, re.MULTILINE)
        return {
            person["id"]: [(date, what, amount) for date, what, name, amount in entries if name == unique_name(person)]
            for person in PEOPLE
        }

    def expected(self, record, row):
        return [*record, (row["date"], row["description"], row["amount"])]
