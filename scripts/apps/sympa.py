"""Sympa: search a list's subscribers, and set how one receives its messages and whether others see them."""

import getpass
import grp
import hashlib
import os

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import serve_cgi, unprivileged

ADDRESS = f"{USER}@example.test"
SETTINGS = """domain example.test
listmaster {address}
lang en-US
db_type SQLite
db_name {app.folder}/sympa.sqlite
wwsympa_url {app.origin}/wws
password_case sensitive
sendmail /bin/true
sendmail_aliases none
"""
LIST = f"subject Customer news\n\nstatus open\n\nvisibility noconceal\n\nowner\nemail {ADDRESS}\n"
ROUTES = """alias.url = ("/static-sympa/css" => "{0}/var/lib/sympa/css", "/css-sympa" => "{0}/var/lib/sympa/css",
    "/static-sympa" => "{0}/usr/share/sympa/static_content", "/wws" => "{0}/usr/lib/cgi-bin/sympa/wwsympa.fcgi")
cgi.assign += (".fcgi" => "")
setenv.add-environment += ("SYMPALIB" => "{0}/usr/share/sympa/lib")
"""
MEMBER = """insert into subscriber_table (user_subscriber, comment_subscriber, list_subscriber, robot_subscriber,
    date_epoch_subscriber, update_epoch_subscriber, subscribed_subscriber, reception_subscriber, visibility_subscriber,
    number_messages_subscriber)
    values (:email, :name, 'news', 'example.test', 1700000000, 1700000000, 1, 'mail', 'noconceal', 0)"""

MODES = {"digest MIME format": "digest", "no mail": "nomail", "summary mode": "summary"}
SHOWN = {"concealed": "conceal", "listed in the list review page": "noconceal"}


class Sympa(App):
    stack = "Perl (CGI), server-rendered with Foundation"
    key = ("email",)
    words = ("Subscriber",)

    def start(self):
        install.system("fonts-font-awesome", "mhonarc")
        self.copy(install.debian("sympa"))
        constants = self.folder / "usr/share/sympa/lib/Sympa/Constants.pm"
        self.edit(constants, "=> '/", f"=> '{self.folder}/")
        account = unprivileged(self.folder)
        user, group = account.get("user", getpass.getuser()), account.get("group", grp.getgrgid(os.getgid()).gr_name)
        self.edit(constants, "USER    => 'sympa'", f"USER => '{user}'")
        self.edit(constants, "GROUP   => 'sympa'", f"GROUP => '{group}'")
        self.environment["SYMPALIB"] = str(constants.parents[1])
        self.write("etc/sympa/sympa/sympa.conf", SETTINGS.format(app=self, address=ADDRESS))
        self.write("var/lib/sympa/list_data/news/config", LIST)
        self.write("run/sympa/.keep", "")
        self.write("sympa.sqlite", "")
        self.run("usr/lib/sympa/bin/sympa", "check", **unprivileged(self.folder))
        self.database = f"sqlite:///{self.folder}/sympa.sqlite"
        digest = hashlib.md5(PASSWORD.encode()).hexdigest()
        self.sql(f"insert into user_table (email_user, password_user) values ('{ADDRESS}', '{digest}')")
        self.sql(MEMBER, PEOPLE)
        routes = ROUTES.format(self.folder) + (f'server.username = "{user}"\n' if account else "")
        serve_cgi(self, self.folder / "usr/share/sympa/static_content", "/wws/info/news", routes)

    def values(self, number):
        return {"reception": turn(number, *MODES), "visibility": turn(number, *SHOWN)}

    def sign_in(self, person):
        person.follow(person.see("[name=action_login]").first)
        person.sign_in("#email_login", ADDRESS)

    def perform(self, person, row):
        person.follow(person.see("a[href$='/review/news']").first)
        person.enter("[name=filter]", row["email"])
        person.submit()
        person.follow(subscriber := person.see("a[href*=editsubscriber]", row["email"]))
        person.choose("#reception", row["reception"])
        person.choose("#visibility", row["visibility"])
        person.follow("[name=action_set]")
        person.follow(subscriber)

    def records(self):
        return self.table("""select substr(user_subscriber, 2, instr(user_subscriber, '@') - 2) id,
            comment_subscriber name, reception_subscriber reception,
            coalesce(nullif(visibility_subscriber, ''), 'noconceal') visibility from subscriber_table""")

    def expected(self, record, row):
        return record | {"reception": MODES[row["reception"]], "visibility": SHOWN[row["visibility"]]}
