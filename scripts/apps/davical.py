"""DAViCal: list the users from a menu that opens under the mouse, and set one's e-mail address and date format."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import PHP, serve_php, start_postgres

FORMATS = {"ISO Format": "I", "US Format": "U", "European": "E"}


class Davical(App):
    stack = "PHP, server-rendered"
    words = ("Principal",)

    def start(self):
        install.system(*PHP)
        self.copy(install.debian("davical"))
        home, port = self.folder / "usr/share/davical", start_postgres(self)
        scripts = "/usr/share/awl/dba/awl-tables", "/usr/share/awl/dba/schema-management", "davical", "rrule_functions"
        for name in *scripts, "caldav_functions", "views/dav_principal", "supported_locales", "base-data":
            self.run("psql", self.database.replace("+psycopg", ""), "-f", home / "dba" / f"{name}.sql")
        self.sql(f"update usr set username = '{USER}', password = '**{PASSWORD}'")
        self.sql("insert into usr (user_no, username, fullname, email) values (:id, 'p' || :id, :name, :email)", PEOPLE)
        self.sql("""insert into principal (principal_id, type_id, user_no, displayname, default_privileges)
            select user_no, 1, user_no, fullname, 0::bit(24) from usr where user_no > 1""")
        login = f"host=127.0.0.1 port={port} dbname=postgres user={USER} password={PASSWORD}"
        self.write(home / "config/config.php", f"<?php $c->pg_connect[] = '{login}';")
        serve_php(self, home / "htdocs", "/index.php")

    def values(self, number):
        return {"email": f"new.{number}@example.test", "dates": turn(number, *FORMATS)}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.see("#menu a", "User Functions").hover()
        person.follow(person.see("#menu a", "List Users"))
        person.follow(person.see("td", row["name"]))
        person.enter("[name=email]", row["email"])
        person.choose("[name=date_format_type]", row["dates"])
        person.follow(person.see("[value='Apply Changes']").first)

    def records(self):
        return self.table("select user_no id, username, fullname, active, email, date_format_type dates from usr")

    def expected(self, record, row):
        return super().expected(record, row) | {"dates": FORMATS[row["dates"]]}
