"""NZBGet: search the queue, open a download's dialog, and set its priority and its category."""

import base64

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn, unique_name
from apps.rig.servers import ONLY_ITSELF

CATEGORIES = "Archive", "Archive (old)", "Scans"
PRIORITIES = {"high": 50, "low": -50, "very high": 100, "very low": -100}
SETTINGS = """MainDir={app.folder}
DestDir={app.folder}/done
LockFile={app.folder}/lock
LogFile={app.folder}/nzbget.log
WebDir={app.folder}/webui
ConfigTemplate={root}/etc/nzbget.conf
ControlIP=127.0.0.1
ControlPort={app.port}
ControlPassword=
OutputMode=log
UpdateCheck=none
DupeCheck=no
FlushQueue=no
# With no news server it keeps a core busy. Every download is paused, so it never calls this one.
Server1.Host=127.0.0.1
Server1.Port={app.port}
Server1.Connections=1
"""
NZB = """<?xml version="1.0" encoding="UTF-8"?>
<nzb xmlns="http://www.newzbin.com/DTD/2003/nzb"><file poster="{email}" date="1700000000" subject="{id}.bin">
<groups><group>alt.test</group></groups><segments><segment bytes="{id}000" number="1">{email}</segment></segments>
</file></nzb>"""


class NzbGet(App):
    stack = "C++, a single page with jQuery and Bootstrap 2 that refreshes itself"
    words = ("Downloads",)

    def start(self):
        root = install.debian("nzbget")
        self.run("cp", "-rL", root / "usr/share/nzbget/webui", ".")
        policy = f'<head><meta http-equiv="Content-Security-Policy" content="{ONLY_ITSELF}">'
        self.edit("webui/index.html", "<head>", policy)
        categories = "".join(f"Category{number}.Name={name}\n" for number, name in enumerate(CATEGORIES, 1))
        settings = self.write("nzbget.conf", SETTINGS.format(app=self, root=root) + categories)
        self.serve(root / "usr/bin/nzbget", "--server", "--configfile", settings)
        self.api = httpx.Client(base_url=self.origin, trust_env=False, timeout=60)
        for person in PEOPLE:
            content = base64.b64encode(NZB.format(**person).encode()).decode()
            category, name = turn(person["id"], "", "", *CATEGORIES), f"{unique_name(person)}.nzb"
            self.ask("append", name, content, category, 0, False, True, str(person["id"]), 0, "ALL")

    def ask(self, method, *params):
        return self.api.post("jsonrpc", json={"method": method, "params": params}).json()["result"]

    def values(self, number):
        return {"priority": turn(number, *PRIORITIES), "category": turn(number, *CATEGORIES)}

    def perform(self, person, row):
        person.enter("#DownloadsTable_filter", row["name"])
        person.click(person.see("#DownloadsTable a", row["name"]))
        person.page.wait_for_timeout(500)  # The dialog slides in.
        person.choose("#DownloadsEdit_Priority", row["priority"])
        person.choose("#DownloadsEdit_Category", row["category"])
        person.click("#DownloadsEdit_Save")
        person.see("#DownloadsEditDialog").wait_for(state="hidden")

    def records(self):
        fields = "NZBName", "Category", "MaxPriority", "Status"
        return {int(each["DupeKey"]): {name: each[name] for name in fields} for each in self.ask("listgroups", 0)}

    def expected(self, record, row):
        return record | {"Category": row["category"], "MaxPriority": PRIORITIES[row["priority"]]}
