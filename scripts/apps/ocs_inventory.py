"""OCS Inventory: search the computers for a person's, set its tag, and add an annotation."""

import html

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb

COMPUTER = """insert into hardware (id, deviceid, name, userid, osname, lastdate, lastcome)
    values (:id, concat('PC', :id, '-2025-01-01-00-00-00'), concat('PC', :id), :name, 'Debian', now(), now())"""


class OcsInventory(App):
    stack = "PHP, DataTables and Bootstrap"
    words = ("Administrative data",)

    def start(self):
        install.system(*PHP)
        site = self.copy(install.debian("ocsinventory-reports") / "usr/share/ocsinventory-reports", "site")
        settings = dict.fromkeys(("ENABLE_SSL", "SSL_MODE", "SSL_KEY", "SSL_CERT", "CA_CERT"), "")
        settings |= {"SERVER_READ": "127.0.0.1", "SERVER_WRITE": "127.0.0.1", "SERVER_PORT": start_mariadb(self)}
        settings |= {"DB_NAME": "office", "COMPTE_BASE": USER, "PSWD_BASE": PASSWORD}
        (site / "dbconfig.inc.php").unlink()
        self.write(site / "dbconfig.inc.php", "<?php " + "".join(f"define{pair};" for pair in settings.items()))
        self.write(site / "vendor/autoload.php", "")  # Debian's package lacks it.
        (site / "javascript").symlink_to("/usr/share/javascript")
        (site / "install.php").unlink()
        self.edit(site / "var.php", "http://check-version.ocsinventory-ng.org", "")
        self.edit(site / "var.php", '"/var/', f'"{self.folder}/')
        load_mariadb(self, (site / "files/ocsbase_new.sql").read_text(encoding="utf-8"))
        updates = "\n".join((site / f"files/update/{number}.sql").read_text() for number in range(7040, 7070))
        # The schema already has some of these changes.
        self.run("mariadb", "--no-defaults", "--force", "--socket=./mariadb/socket", "office", input=updates)
        self.sql("update config set tvalue = '7069' where name = 'GUI_VERSION'")
        digest = self.run("php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_BCRYPT);")
        self.sql("update operators set id = :user, passwd = :digest", {"user": USER, "digest": digest})
        self.sql("update config set ivalue = 0 where name in ('WARN_UPDATE', 'ACTIVE_NEWS')")
        self.sql(COMPUTER, PEOPLE)
        self.sql("insert into accountinfo (hardware_id, tag) values (:id, :city)", PEOPLE)
        serve_php(self, site, "/index.php?function=visu_computers")

    def values(self, number):
        return {"tag": f"INV-{number:04}", "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=LOGIN]")

    def perform(self, person, row):
        person.wait_for("td a[href*=systemid]")
        person.enter("[type=search]", row["name"])
        person.pause(30 if person.hurried else 4)
        person.follow(person.row(row["name"]).locator("a").first)
        person.enter("#TAG", row["tag"])
        person.follow("[name=Valid_modif]")
        person.follow("#ADD_NOTE")
        person.enter(person.see("[name=NOTE]").last, row["note"])
        person.follow(person.see("[name=Valid_modif]").last)
        person.wait_for("#affich_notes td", USER)

    def records(self):
        notes = self.grouped("select hardware_id, comments from itmgmt_comments order by id")
        computers = self.table("select id, name, userid, tag from hardware join accountinfo on hardware_id = id")
        return {
            number: fields | {"notes": [html.unescape(text) for (text,) in notes[number]]}
            for number, fields in computers.items()
        }

    def expected(self, record, row):
        return record | {"tag": row["tag"], "notes": [*record["notes"], row["note"]]}
