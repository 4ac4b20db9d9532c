"""pgAdmin: open its user management, search the users, and in a dialog set one's role and whether they are active."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn

ADDRESS = f"{USER}@example.test"
SETTINGS = """
UPGRADE_CHECK_ENABLED = LLM_ENABLED = SHOW_GRAVATAR_IMAGE = False
SERVER_MODE, ALLOW_SPECIAL_EMAIL_DOMAINS = True, ["test"]
DEFAULT_SERVER, DEFAULT_SERVER_PORT, DATA_DIR = "127.0.0.1", {port}, "{folder}/data"
"""
ACCOUNT = """insert into user (id, email, username, password, active, auth_source, fs_uniquifier, locked)
    select :id, :email, :email, password, 1, 'internal', :id, 0 from user where id = 1"""


class PgAdmin(App):
    stack = "Python (Flask), single-page (React with MUI and docked panels)"
    key = ("email",)
    words = ("User Management",)

    def start(self):
        programs = install.pip("pgadmin4==9.18")
        settings = self.write("config_distro.py", SETTINGS.format(port=self.port, folder=self.folder))
        self.environment["CONFIG_DISTRO_FILE_PATH"] = str(settings)
        self.environment |= {"PGADMIN_SETUP_EMAIL": ADDRESS, "PGADMIN_SETUP_PASSWORD": PASSWORD}
        self.serve(programs / "pgadmin4", path="/browser/")
        self.database = f"sqlite:///{self.folder}/data/pgadmin4.db"
        self.sql(ACCOUNT, PEOPLE)
        self.sql("insert into roles_users (user_id, role_id) select :id, id from role where name = 'User'", PEOPLE)

    def values(self, number):
        return {
            "role": turn(number, "Administrator", "User", "Administrator"),
            "active": turn(number, "no", "no", "yes"),
        }

    def sign_in(self, person):
        person.sign_in("[name=email]", ADDRESS)

    def perform(self, person, row):
        person.click(person.see("button").filter(has_text=ADDRESS))
        person.click(person.see("[role=menuitem]", "User Management"))
        person.enter("[placeholder=Search]", row["email"])
        person.click(person.row(row["email"], ".pgrt-row").get_by_label("Edit User"))
        person.click(person.see("[id$=-autocomplete]").last)
        person.click(person.see("[role=option]", row["role"]))
        person.tick("[name=active]", row["active"])
        person.click(person.see("button", "Save"))
        person.see("[name=active]").wait_for(state="hidden")

    def records(self):
        return self.table("""select u.id, email, r.name role, iif(active, 'yes', 'no') active
            from user u join roles_users on user_id = u.id join role r on r.id = role_id where u.id > 1000""")
