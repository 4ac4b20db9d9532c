"""Icinga Director: search the contacts, and set one's pager number and whether they are notified."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.servers import PHP, load_mariadb, serve_php, start_mariadb

SETTINGS = {
    "config": '[global]\nconfig_resource = office\nmodule_path = "{home}/modules"\n[logging]\nlog = php',
    "authentication": "[office]\nbackend = db\nresource = office",
    "roles": '[all]\nusers = {user}\npermissions = "*"',
    "modules/director/config": "[db]\nresource = office",
    "resources": """[office]
type = db
db = mysql
host = 127.0.0.1
port = {port}
dbname = office
username = {user}
password = "{password}"
charset = utf8""",
}
PACKAGES = "icingaweb2", "icingaweb2-common", "php-icinga", "icinga-php-library", "icinga-php-thirdparty"
MODULES = "director", "incubator"


def set_up(app, settings):
    """Installs Icinga Web with its database, these settings and a user. Returns its folder."""
    install.system(*PHP)
    app.copy(install.debian(*PACKAGES, *(f"icingaweb2-module-{name}" for name in MODULES), "icingacli"))
    home, port = app.folder / "usr/share/icingaweb2", start_mariadb(app)
    app.edit(home / "public/index.php", "require_once '", f"return require '{app.folder}")
    for name, text in settings.items():
        app.write(f"settings/{name}.ini", text.format(home=home, port=port, user=USER, password=PASSWORD) + "\n")
    app.environment |= {
        "ICINGAWEB_CONFIGDIR": str(app.folder / "settings"),
        "ICINGAWEB_STORAGEDIR": str(app.folder),
        "ICINGAWEB_LIBDIR": str(app.folder / "usr/share/icinga-php"),
    }
    load_mariadb(app, (home / "schema/mysql.schema.sql").read_text())
    digest = app.run("php", "-r", f"echo password_hash('{PASSWORD}', PASSWORD_BCRYPT);")
    app.sql(f"insert into icingaweb_user (name, active, password_hash) values ('{USER}', 1, :it)", {"it": digest})
    return home


class IcingaDirector(App):
    stack = "PHP, columns loaded by jQuery that refresh themselves"
    words = ("Pager",)

    def start(self):
        home = set_up(self, SETTINGS)
        (enabled := self.folder / "settings/enabledModules").mkdir()
        for name in MODULES:
            (enabled / name).symlink_to(home / "modules" / name)
        load_mariadb(self, (home / "modules/director/schema/mysql.sql").read_text())
        self.sql(
            """insert into icinga_user (id, uuid, object_name, object_type, display_name, email)
            values (:id, unhex(md5(:id)), :name, 'object', :name, :email)""",
            [person | {"name": unique_name(person)} for person in PEOPLE],
        )
        self.sql("""insert into icinga_user (id, uuid, object_name, object_type)
            values (1, unhex(md5(1)), 'Staff', 'template')""")
        self.sql("insert into icinga_user_inheritance (user_id, parent_user_id, weight) values (:id, 1, 1)", PEOPLE)
        serve_php(self, home / "public", "/director/users", routed=True)

    def values(self, number):
        return {"pager": f"+44 20 7946 0{100 + number}", "notify": turn(number, "Yes", "No")}

    def sign_in(self, person):
        person.sign_in("[name=username]")

    def perform(self, person, row):
        person.enter("#col1 [name=q]", row["name"])
        person.press("Enter")
        person.see("td a", "Aiko Berg").wait_for(state="hidden")
        person.click(person.see("td a", row["name"]))
        person.enter("[name=pager]", row["pager"])
        person.choose("[name=enable_notifications]", row["notify"])
        person.click("#Store")
        person.wait_for("#notifications .success")

    def records(self):
        return self.table("select id, object_name, display_name, pager, enable_notifications notify from icinga_user")

    def expected(self, record, row):
        return super().expected(record, row) | {"notify": row["notify"][0].lower()}
