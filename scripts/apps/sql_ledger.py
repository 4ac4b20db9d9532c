"""SQL-Ledger: from the menu in a frame, search the customers, and set one's address, credit limit and notes."""

import binascii

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, STREETS, USER
from apps.rig.servers import serve_cgi, start_postgres

MEMBERS = """[admin@postgres]
charset=UTF8
company=Office
dateformat=yyyy-mm-dd
dbconnect=dbi:Pg(pg_enable_utf8=>0):dbname=postgres;host=127.0.0.1;port={port}
dbdriver=Pg
dbhost=127.0.0.1
dbname=postgres
dbport={port}
dboptions=set DateStyle to 'ISO';set client_encoding to 'UTF8'
dbpasswd={coded}
dbuser={user}
numberformat=1,000.00
password={digest}
stylesheet=sql-ledger.css
vclimit=1000

"""


class SqlLedger(App):
    stack = "Perl (CGI), server-rendered in a frameset"
    words = ("Credit Limit",)

    def start(self):
        self.copy(install.debian("sql-ledger"))
        site, port = self.folder / "usr/share/sql-ledger", start_postgres(self)
        for script in site.glob("*.pl"):
            self.edit(script, "/usr/share/sql-ledger", site)
        self.edit("etc/sql-ledger/sql-ledger.conf", "/var/lib", self.folder / "var/lib")
        for name in "Pg-tables", "Pg-functions", "Default-chart", "Pg-indices", "Pg-upgrade-3.2.0-3.2.1":
            self.run("psql", self.database.replace("+psycopg", ""), "-f", site / f"sql/{name}.sql")
        self.sql("insert into customer (id, name, email, customernumber) values (:id, :name, :email, :id + 0)", PEOPLE)
        self.sql("insert into address (trans_id, city) values (:id, :city)", PEOPLE)
        self.sql("insert into contact (trans_id, typeofcontact, email) values (:id, 'company', :email)", PEOPLE)
        digest = self.run("perl", "-e", f"print crypt '{PASSWORD}', 'ad'")
        coded = binascii.b2a_uu(PASSWORD.encode(), backtick=True).decode().strip()
        self.write(site / "users/members", MEMBERS.format(port=port, user=USER, digest=digest, coded=coded))
        serve_cgi(self, site, "/login.pl")

    def values(self, number):
        return {"street": STREETS[number], "limit": 500 + 250 * number, "notes": NOTES[number]}

    def perform(self, person, row):
        person.sign_in("[name=login]", "admin")  # Its first page asks even one who is signed in.
        menu, main = (person.page.frame_locator(f"[name={name}]") for name in ("acc_menu", "main_window"))
        person.click(person.see(menu.locator(".menuOut"), "Customers"))
        person.click(person.see(menu.locator("#sub22 .menuOut"), "Reports"))
        person.click(person.see(menu.locator("a"), "Search"))
        person.enter(main.locator("[name=name]"), row["name"])
        person.click(main.locator("[value=Continue]"))
        person.click(customer := person.see(main.locator("td a"), row["name"]))
        person.enter(main.locator("[name=address1]"), row["street"])
        person.enter(main.locator("[name=creditlimit]"), row["limit"])
        person.enter(main.locator("[name=notes]"), row["notes"])
        person.click(main.locator("[value=Save]"))
        person.click(customer)
        person.wait_for(main.locator("[name=notes]"))

    def records(self):
        return self.table("""select c.id, name, email, city, address1 street, creditlimit::text as limit, notes
            from customer c join address on trans_id = c.id""")
