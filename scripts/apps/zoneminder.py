"""ZoneMinder: search the recorded events, tick a visitor's, and in a dialog set its cause and notes."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb

SETTINGS = "ZM_DB_HOST=127.0.0.1:{port}\nZM_DB_NAME=office\nZM_DB_USER={user}\nZM_DB_PASS={password}\n"
OFF = "ZM_CHECK_FOR_UPDATES", "ZM_TELEMETRY_DATA", "ZM_SHOW_PRIVACY", "ZM_DYN_SHOW_DONATE_REMINDER"
EVENT = """insert into Events (Id, MonitorId, StorageId, StateId, Name, Cause, Notes, StartDateTime, EndDateTime, Width,
    Height, Length, Frames, AlarmFrames, DiskSpace)
    values (:id, 1, 1, 1, :name, 'Motion', '', from_unixtime(1700000000 + 60 * :id),
    from_unixtime(1700000009 + 60 * :id), 640, 480, 9, 90, 10, 1000)"""


class ZoneMinder(App):
    stack = "PHP, Bootstrap Table filled by jQuery"
    words = ("Cause",)

    def start(self):
        install.system(*PHP)
        root = install.debian("zoneminder")
        site = self.copy(root / "usr/share/zoneminder/www", "site")
        settings = re.sub("=/(usr|var|run|tmp|dev)", rf"={self.folder}/\1", (root / "etc/zm/zm.conf").read_text())
        paths = (root / "etc/zm/conf.d/01-system-paths.conf").read_text().replace("=/", f"={self.folder}/")
        login = SETTINGS.format(port=start_mariadb(self), user=USER, password=PASSWORD)
        self.write("zm/zm.conf", f"{settings}\n{paths}\n{login}ZM_PATH_WEB={site}\n")
        (site / "cache").unlink(missing_ok=True)
        (site / "cache").mkdir()
        self.edit(site / "includes/config.php", "/etc/zm", self.folder / "zm")
        self.edit(site / "includes/config.php", "/var/cache/zoneminder", site / "cache")
        schema = (root / "usr/share/zoneminder/db/zm_create.sql").read_text(encoding="utf-8")
        load_mariadb(self, schema.replace("`zm`", "office").replace("source /usr", f"source {root}/usr"))
        self.sql(f"update Config set Value = '0' where Name in {OFF}")
        self.sql("insert into Monitors (Id, Name, Function, Width, Height) values (1, 'Front desk', 'None', 640, 480)")
        self.sql(EVENT, PEOPLE)
        serve_php(self, site, "/index.php?view=events")

    def values(self, number):
        return {"cause": turn(number, "Visit", "Delivery", "Visit (booked)"), "notes": NOTES[number]}

    def search(self, person, name):
        person.wait_for("[name=btSelectItem]")
        person.enter("[type=search]", name)
        person.see("a", "20").wait_for(state="hidden")

    def perform(self, person, row):
        self.search(person, row["name"])
        person.click(person.row(row["name"]).locator("[name=btSelectItem]"))
        person.click("#editBtn")
        person.wait_for(".modal:focus")
        person.enter("[name='newEvent[Cause]']", row["cause"])
        person.enter("[name='newEvent[Notes]']", row["notes"])
        person.follow("#eventDetailSaveBtn")
        self.search(person, row["name"])

    def records(self):
        return self.table("select Id id, Name, Archived, Cause cause, Notes notes from Events")
