"""RestfulDB: search a table of customers, and on one's form set the credit and the note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import AMOUNTS, NOTES, USER
from apps.rig.servers import add_customers, serve_cgi

ROUTES = """server.modules += ("mod_rewrite")
alias.url = ("/cgi-bin/" => "{0}/usr/lib/cgi-bin/", "/javascript/" => "{0}/usr/share/javascript/",
    "/restfuldb/" => "{0}/usr/share/restfuldb/")
url.rewrite-once = ("^/restfuldb/(styles|images)/" => "",
    "^/restfuldb/[^/?]+(\\?.*)?$" => "/cgi-bin/restfuldb-tables.pl$1",
    "^/restfuldb/[^/?]+/[^/?]+(\\?.*)?$" => "/cgi-bin/restfuldb-db.pl$1",
    "^/restfuldb/[^/?]+/[^/?]+/[^/?]+(\\?.*)?$" => "/cgi-bin/restfuldb-modify.pl$1")
setenv.add-environment += ("REMOTE_USER" => "{1}")
"""
"""It leaves signing in to the web server."""


class RestfulDb(App):
    stack = "Perl (CGI), server-rendered"
    words = ("customers",)

    def start(self):
        install.system("libdbd-sqlite3-perl")
        self.copy(install.debian("restfuldb"))
        for program in self.folder.glob("usr/lib/cgi-bin/*.pl"):
            self.edit(program, "/var/lib/restfuldb/db", self.folder)
            self.edit(program, "perl -T", "perl")  # lighttpd starts Perl without that switch.
            self.edit(program, "/usr/share/restfuldb/perl5", self.folder / "usr/share/restfuldb/perl5")
        self.database = f"sqlite:///{self.folder}/office.db"
        add_customers(self)
        root, routes = self.folder / "usr/share/restfuldb", ROUTES.format(self.folder, USER)
        serve_cgi(self, root, "/restfuldb/office.db/customers", routes)  # The dot in its name means SQLite.

    def values(self, number):
        return {"credit": AMOUNTS[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.choose("[name=select_column]", "name")
        person.enter("#search_text", row["name"])
        person.submit()
        person.follow("td a[href*='/customers/']")
        person.follow(person.see("[value=Edit], a:text-is('Edit')").first)
        person.enter("[name$=credit]", row["credit"])
        person.enter("[name$=note]", row["note"])
        person.follow(person.see("[name=Update]").first)

    def records(self):
        return self.table("select id, name, email, city, born, printf('%.2f', credit) credit, note from customers")
