"""SQL-Ledger: from the menu's frame, search the customers, and set one's credit limit, terms and notes."""

import binascii

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import start_postgres

SERVER = """server.modules = ("mod_cgi")
server.document-root = "{site}"
server.bind = "127.0.0.1"
server.port = {port}
cgi.assign = (".pl" => "/usr/bin/perl")
"""
MEMBER = """[{user}@postgres]
name=Clerk
password={digest}
dbconnect=dbi:Pg:dbname=postgres;host=127.0.0.1;port={port}
dbdriver=Pg
dbname=postgres
dbuser={user}
dbpasswd={packed}
dboptions=set DateStyle to 'ISO'
dateformat=yyyy-mm-dd
numberformat=1,000.00
charset=UTF-8
stylesheet=sql-ledger.css
menuwidth=155
timeout=86400
vclimit=1000

"""


class SqlLedger(App):
    stack = "Perl, CGI in frames"
    words = ("Customers",)

    def start(self):
        self.copy(install.debian("sql-ledger"))
        site, port = self.folder / "usr/share/sql-ledger", start_postgres(self)
        for script in *site.glob("*.pl"), site / "sql-ledger.conf":
            for place in '"/usr/share/sql-ledger', '"/var/lib/':
                self.edit(script, place, f'"{self.folder}{place[1:]}')
        for name in "Pg-tables", "Pg-functions", "Default-chart", "Pg-upgrade-3.2.0-3.2.1":
            self.run("psql", self.database.replace("+psycopg", ""), "-f", site / f"sql/{name}.sql")
        self.sql("insert into defaults values ('company', 'Office')")
        self.sql(f"insert into employee (login, name) values ('{USER}', 'Clerk')")
        self.sql("insert into customer (id, name, customernumber, email) values (:id, :name, :id + 0, :email)", PEOPLE)
        self.sql("insert into address (trans_id, city) values (:id, :city)", PEOPLE)
        self.sql("insert into contact (trans_id, typeofcontact) values (:id, 'company')", PEOPLE)
        digest = self.run("perl", "-e", f"print crypt '{PASSWORD}', '{USER[:2]}'")
        packed = binascii.b2a_uu(PASSWORD.encode(), backtick=True).decode().strip()
        self.write(
            "var/lib/sql-ledger/users/members", MEMBER.format(user=USER, digest=digest, port=port, packed=packed)
        )
        server, settings = (
            install.debian("lighttpd"),
            self.write("server.conf", SERVER.format(site=site, port=self.port)),
        )
        self.serve(server / "usr/sbin/lighttpd", "-Df", settings, "-m", server / "usr/lib/lighttpd", path="/login.pl")

    def values(self, number):
        return {"limit": 1500 + 250 * number, "terms": turn(number, 30, 14, 60), "notes": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=login]")

    def perform(self, person, row):
        menu, main = (person.page.frame_locator(f"[name={name}]") for name in ("acc_menu", "main_window"))
        for title in "Customers", "Reports":
            person.click(person.see(menu.locator("div[onclick]"), title).first)
        person.click(person.see(menu.locator("a"), "Search"))
        person.enter(main.locator("[name=name]"), row["name"])
        person.press("Enter")
        person.click(person.see(main.locator("td a"), row["name"]))
        person.enter(main.locator("[name=creditlimit]"), row["limit"])
        person.enter(main.locator("[name=terms]"), row["terms"])
        person.enter(main.locator("[name=notes]"), row["notes"])
        person.click(main.locator("[value=Save]"))
        person.wait_for(main.locator("[value='Add Customer']"))

    def records(self):
        return self.table("""select c.id, name, email, city, creditlimit::text "limit", terms::text, notes
            from customer c join address on trans_id = c.id""")
