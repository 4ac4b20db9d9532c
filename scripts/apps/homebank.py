"""HomeBank: search an account for a payee, open the payment, change its memo, and save the file."""

from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE
from apps.rig.desktop import OnDesktop

FILE = """<?xml version="1.0"?>
<homebank v="1.4" d="050602">
<properties title="Office" curr="1"/>
<cur key="1" flags="0" iso="EUR" name="Euro" symb="€" syprf="0" dchar="." gchar="," frac="2" rate="0" mdate="0"/>
<account key="1" pos="1" type="1" curr="1" name="Fees" initial="0" minimum="0" maximum="0"/>
%s
</homebank>
"""
FIRST_DAY = 739_252  # 1 January 2025
PAYEES = {name: n for n, name in enumerate(dict.fromkeys(person["name"] for person in PEOPLE), 1)}
ACCOUNT, SEARCH, FIRST_PAYEE, MEMO, OK, SAVE = (90, 151), (1160, 70), (230, 154), (740, 595), (775, 687), (147, 63)


class HomeBank(OnDesktop, App):
    stack = "C (GTK 3), desktop"

    def start(self):
        install.system("homebank", "adwaita-icon-theme", "librsvg2-common")
        payees = [f'<pay key="{n}" name={quoteattr(name)}/>' for name, n in PAYEES.items()]
        payments = [
            f'<ope date="{FIRST_DAY + n}" amount="{20 + n % 9}" account="1" flags="2" payee="{PAYEES[person["name"]]}"'
            f' wording="Yearly fee" info="{person["id"]}"/>'
            for n, person in enumerate(PEOPLE)
        ]
        self.write("office.xhb", FILE % "\n".join([*payees, *payments]))
        self.open_screen()
        self.spawn("homebank", "office.xhb")
        self.await_window("office")

    def values(self, number):
        return {"memo": NOTES[number]}

    def perform(self, person, row):
        self.click(ACCOUNT, count=2, pause=2)
        self.replace_text(SEARCH, row["name"], pause=2)
        self.click(FIRST_PAYEE, count=2, pause=2)
        self.replace_text(MEMO, row["memo"])
        self.click(OK, pause=1)
        self.xdotool("key", "ctrl+w", pause=2)
        self.click(SAVE, pause=1)

    def records(self):
        payments = ElementTree.parse(self.folder / "office.xhb").iter("ope")
        return {
            int(each.get("info")): {"memo": each.get("wording"), "payee": each.get("payee"), "date": each.get("date")}
            for each in payments
        }
