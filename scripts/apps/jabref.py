"""JabRef: search for an entry by its key, open it, write its note, and save the file."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE
from apps.rig.desktop import OnDesktop

ENTRY = "@Misc{{{id},\n  title = {{{name}}},\n  howpublished = {{{city}}},\n  year = {{2024}},\n}}\n\n"
SEARCH, FIRST_KEY, OPTIONAL, NOTE, SAVE, CLOSE = (250, 104), (1115, 185), (275, 397), (1000, 720), (80, 61), (24, 394)


class JabRef(OnDesktop, App):
    stack = "Java (Swing), desktop"
    key = ("id",)

    def start(self):
        install.system("jabref", "default-jre")
        self.write("office.bib", "% Encoding: UTF-8\n\n" + "".join(ENTRY.format(**person) for person in PEOPLE))
        self.open_screen()
        # Java takes the home folder from the system's accounts. The proxy keeps its check for updates on this machine.
        options = f"-Duser.home={self.folder} -DsocksProxyHost=127.0.0.1 -DsocksProxyPort={self.port}"
        self.environment["JAVA_TOOL_OPTIONS"] = f"{options} -Djava.util.prefs.userRoot={self.folder}"
        self.spawn("jabref", "office.bib")
        self.await_window("office.bib")

    def values(self, number):
        return {"note": NOTES[number]}

    def perform(self, person, row):
        self.replace_text(SEARCH, row["id"], pause=2)
        self.click(FIRST_KEY, count=2, pause=3)
        self.click(OPTIONAL, pause=1)
        self.replace_text(NOTE, row["note"])
        self.click(SAVE, pause=2)
        self.click(CLOSE, pause=1)

    def records(self):
        """JabRef saves & and % as BibTeX writes them, with a backslash."""
        saved = re.sub(r"\\([&%$])", r"\1", (self.folder / "office.bib").read_text("utf-8"))
        entries = re.findall(r"@Misc\{(\d+),\n(.*?)\n\}", saved, re.DOTALL)
        return {int(key): {"note": ""} | dict(re.findall(r"(\w+) += \{(.*)\},?", text)) for key, text in entries}
