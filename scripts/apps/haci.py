"""HaCi: search the IP networks by description, and on one's form set the tag and the status."""

import hashlib

import httpx

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import serve_cgi, start_mariadb

ROUTES = """alias.url = ("/haci/HaCi.cgi" => "{0}/cgi-bin/HaCi.cgi", "/haci/" => "{0}/html/")
setenv.add-environment += ("MYSQL_TCP_PORT" => "{1}", "TMPDIR" => "{2}")
"""
NETWORK = """insert into network (ID, rootID, network, description, searchStr, createDate, modifyDate)
    values (:id, 1, (inet_aton('10.0.0.0') + :id * 256) * 256 + 24, :name,
    concat(inet_ntoa(inet_aton('10.0.0.0') + :id * 256), '/24'), now(), now())"""
STATES = {"RESERVED": 7, "IN USE": 18, "FREE": 9}


class HaCi(App):
    stack = "Perl (CGI), server-rendered"
    words = ("Overview",)

    def start(self):
        install.system("libdbd-mysql-perl")
        self.copy(install.debian("haci"))
        root, port = self.folder / "usr/share/haci", start_mariadb(self)
        for old, new in ("localhost", "127.0.0.1"), ("Name\t= HaCi", "Name = office"), ("= HaCi", f"= {USER}"):
            self.edit("etc/haci/HaCi.conf", old, new)
        self.edit("etc/haci/HaCi.conf", "geheim!", PASSWORD)
        self.edit("etc/haci/internal.conf", "/var/cache/haci/Template", root / "spool")
        serve_cgi(self, root / "html", "/haci/HaCi.cgi", ROUTES.format(root, port, self.folder))
        httpx.post(self.url, data={"username": "admin", "password": "", "login": 1}, trust_env=False, timeout=60)
        self.sql(f"update user set username = '{USER}', password = '{hashlib.sha256(PASSWORD.encode()).hexdigest()}'")
        self.sql("insert into root (ID, name, createDate, modifyDate) values (1, 'Customers', now(), now())")
        self.sql(NETWORK, PEOPLE)

    def values(self, number):
        return {"tag": f"contract-{400 + number}", "state": turn(number, *STATES)}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.follow("a[href$='func=search']")
        person.enter("#search", row["name"])
        person.follow("#searchButton")
        network = (link := person.row(row["name"]).locator("a")).inner_text()
        person.follow(link)
        person.follow(person.row(network, "div.tE").locator("img[title=Edit]"))
        person.enter("#tags", row["tag"])
        person.choose("#state", row["state"])
        person.follow("#submitAddNet")

    def records(self):
        return self.table("""select n.ID id, network, description, state, group_concat(tag) tag
            from network n left join networkTag on netID = n.ID group by n.ID""")

    def expected(self, record, row):
        return record | {"tag": row["tag"], "state": STATES[row["state"]]}
