"""CUPS: search the classes of printers for a person's, and set its location and its printer."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn
from apps.rig.servers import unprivileged

SETTINGS = """Listen 127.0.0.1:{port}
Browsing No
WebInterface Yes
DirtyCleanInterval 0
<Location />
Order allow,deny
Allow 127.0.0.1
</Location>
<Policy default>
<Limit All>
Order deny,allow
</Limit>
</Policy>
"""
FOLDERS = {
    "ServerBin": "usr/lib/cups", "DataDir": "usr/share/cups", "DocumentRoot": "usr/share/cups/doc-root",
    "ServerRoot": "settings", "StateDir": "state", "CacheDir": "state", "RequestRoot": "state", "TempDir": "state",
    "AccessLog": "access.txt", "ErrorLog": "errors.txt", "PageLog": "pages.txt", "Printcap": "printcap",
}  # fmt: skip
PRINTERS = "Floor_1", "Floor_10", "Reception", "Basement"
PRINTER = "<Printer {}>\nDeviceURI file:///dev/null\nState Idle\nAccepting Yes\n</Printer>\n"
CLASS = "<Class p{id}>\nInfo {name}\nLocation {city}\nState Idle\nAccepting Yes\nPrinter Basement\n</Class>\n"


class Cups(App):
    stack = "C (CGI), server-rendered"
    words = ("Members",)

    def start(self):
        self.copy(install.debian("cups", "cups-daemon", "cups-server-common", "cups-client"))
        self.write("settings/printers.conf", "".join(map(PRINTER.format, PRINTERS)))
        self.write("settings/classes.conf", "".join(CLASS.format(**person) for person in PEOPLE))
        self.write("state/.keep", "")
        settings = self.write("settings/cupsd.conf", SETTINGS.format(port=self.port))
        files = self.write("files.conf", "".join(f"{name} {self.folder / path}\n" for name, path in FOLDERS.items()))
        self.serve("usr/sbin/cupsd", "-f", "-c", settings, "-s", files, path="/classes/", **unprivileged(self.folder))

    def values(self, number):
        return {"location": f"Room {100 + 7 * number}, east wing", "printer": turn(number, *PRINTERS[:3])}

    def perform(self, person, row):
        person.enter("[name=QUERY]", row["name"])
        person.submit()
        person.follow(person.row(row["name"]).locator("a"))
        with person.next_page():
            person.choose("form[name=administration] select", "Modify Class")
        person.enter("[name=PRINTER_LOCATION]", row["location"])
        person.click(person.see("option", row["printer"]))
        person.follow("[value='Modify Class']")
        person.follow("p a[href*='/classes/p']")

    def records(self):
        text = (self.folder / "settings/classes.conf").read_text(encoding="utf-8")
        return {
            int(number): {
                name.lower(): " ".join(re.findall(rf"(?m)^{name} (.*)", lines))
                for name in ("Info", "Location", "Printer")
            }
            for number, lines in re.findall(r"(?s)<Class p(\d+)>(.*?)</", text)
        }
