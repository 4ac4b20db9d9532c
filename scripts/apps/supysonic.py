"""Supysonic: find a user in the list of all, and from the profile change the e-mail address."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, unique_name

SETTINGS = """[base]
database_uri = sqlite:///{folder}/office.sqlite
[webapp]
cache_dir = {folder}/cache
mount_api = off
[daemon]
socket = {folder}/daemon.sock
"""
SEED = f"""
from supysonic.managers.user import UserManager
from supysonic.web import create_application

create_application()
UserManager.add("{USER}", "{PASSWORD}", admin=True)
"""
LISTENER = """insert into user (id, name, mail, password, salt, admin, jukebox, lastfm_status, listenbrainz_status)
    values (printf('%032d', :id), :name, :email, '', '', 0, 0, 1, 1)"""


class Supysonic(App):
    stack = "Python (Flask), server-rendered with Bootstrap"
    words = ("Users",)

    def start(self):
        programs = install.pip("supysonic==0.7.9")
        self.write("supysonic.conf", SETTINGS.format(folder=self.folder))
        self.seed(programs / "python", source=SEED)
        self.database = f"sqlite:///{self.folder}/office.sqlite"
        self.sql(LISTENER, [person | {"name": unique_name(person)} for person in PEOPLE])
        options = "--host=127.0.0.1", f"--port={self.port}"
        self.serve(programs / "flask", "--app=supysonic.web:create_application()", "run", *options, path="/user")

    def values(self, number):
        return {"mail": f"desk.{number + 1}@example.org"}

    def sign_in(self, person):
        person.sign_in("[name=user]")

    def perform(self, person, row):
        person.follow(person.see("td a", row["name"]))
        person.follow("a[href$=changemail]")
        person.enter("[name=mail]", row["mail"], by="keys")
        person.submit()

    def records(self):
        return self.table("select id, name, mail, admin, jukebox from user where not admin")
