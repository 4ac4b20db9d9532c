"""Zoph: open a person from the list of everyone, and set a date of birth, a gender and notes."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import DATES, NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb

SETTINGS = """[office]
db_host = "127.0.0.1:{port}"
db_name = "office"
db_user = "{user}"
db_pass = "{password}"
db_prefix = "zoph_"
php_location = "{site}"
"""
PERSON = """insert into zoph_people (person_id, first_name, last_name, email)
    values (:id, substring_index(:name, ' ', 1), substring(:name, locate(' ', :name) + 1), :email)"""


class Zoph(App):
    stack = "PHP, server-rendered"
    words = ("people",)

    def start(self):
        install.system(*PHP)
        root = install.debian("zoph")
        site = self.copy(root / "usr/share/zoph/www/php", "site")
        settings = SETTINGS.format(port=start_mariadb(self), user=USER, password=PASSWORD, site=site)
        self.edit(site / "config.inc.php", "/etc/zoph.ini", self.write("zoph.ini", settings))
        self.write(site / "requirements.inc.php", "")  # It asks for limits that only uploads need.
        load_mariadb(self, (root / "usr/share/dbconfig-common/data/zoph/install/mysql").read_text())
        digest = self.run("php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_BCRYPT);")
        self.sql("update zoph_users set user_name = :user, password = :digest", {"user": USER, "digest": digest})
        self.sql(PERSON, PEOPLE)
        serve_php(self, site, "/zoph.php")

    def values(self, number):
        return {"born": DATES[number], "gender": turn(number, "female", "male"), "notes": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=uname]")

    def perform(self, person, row):
        person.follow(person.see("a", "people").first)
        person.follow(person.see("a[href*='person.php?person_id']", row["name"]).last)
        person.follow(person.see("a", "edit"))
        person.choose("#gender", row["gender"])
        person.enter_date("#dob", row["born"])
        person.enter("[name=notes]", row["notes"])
        person.follow("[type=submit]")

    def records(self):
        return self.table("""select person_id id, first_name, last_name, email, cast(dob as char) born, notes,
            elt(gender, 'male', 'female') gender from zoph_people""")
