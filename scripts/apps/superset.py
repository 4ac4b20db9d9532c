"""Superset: search the dashboards, and in one's dialog of properties set the slug and who has certified it."""

from playwright.sync_api import expect

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import ONLY_ITSELF, prepared

SETTINGS = f"""SECRET_KEY = "for invented data only, and long enough to pass for a key"
TALISMAN_ENABLED = False
OVERRIDE_HTTP_HEADERS = {{"Content-Security-Policy": "{ONLY_ITSELF}"}}
"""
SEED = f"""
from flask_migrate import upgrade
from superset.app import create_app

with create_app().app_context():
    from superset import appbuilder, security_manager as security

    upgrade()
    appbuilder.add_permissions(update_perms=True)
    security.sync_role_definitions()
    security.add_user("{USER}", "Desk", "Clerk", "{USER}@example.test", security.find_role("Admin"), "{PASSWORD}")
"""
DASHBOARD = """insert into dashboards (id, dashboard_title, uuid, published, is_managed_externally, created_on,
    changed_on) values (:id, :name, randomblob(16), 1, 0, '2024-01-01 00:00:00', '2024-01-01 00:00:00')"""


class Superset(App):
    stack = "Python (Flask), single-page (React with Ant Design)"
    words = ("Dashboards",)

    def start(self):
        programs = install.pip("apache-superset==6.1.0", "flask-caching==2.3.1", "cachetools", "rich")
        self.environment["SUPERSET_HOME"] = str(self.folder)
        self.environment["SUPERSET_CONFIG_PATH"] = str(self.write("settings.py", SETTINGS))
        prepared(self, SEED, lambda: self.seed(programs / "python", source=SEED), "superset.db")
        self.database = f"sqlite:///{self.folder}/superset.db"
        self.sql(DASHBOARD, PEOPLE)
        self.serve(programs / "superset", "run", "-h", "127.0.0.1", "-p", self.port, path="/dashboard/list/")

    def values(self, number):
        return {"slug": f"desk-{number + 101}", "certifier": turn(number, "Finance", "Internal audit", "Data & BI")}

    def sign_in(self, person):
        person.sign_in("#username")

    def perform(self, person, row):
        person.enter("[placeholder='Type a value']", row["name"])
        person.press("Enter")
        person.page.wait_for_url(lambda url: "dashboard_title:" in url)
        person.pause(4)
        person.row(row["name"]).hover()
        person.click(person.row(row["name"]).locator("[role=button]:has([aria-label=edit])"))
        expect(person.see("#title")).to_have_value(row["name"])
        person.enter("#slug", row["slug"])
        person.click(person.page.get_by_text("Certification", exact=True))
        person.enter("#certifiedBy", row["certifier"])
        person.click(person.see("button", "Save"))
        person.see("#slug").wait_for(state="hidden")

    def records(self):
        return self.table("select id, dashboard_title, published, slug, certified_by certifier from dashboards")
