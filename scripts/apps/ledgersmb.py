"""LedgerSMB: from the menu tree, search the contacts, and on one's tab of notes add a subject and a note."""

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import start_postgres, unprivileged

SETTINGS = """[main]
date_format = yyyy-mm-dd
[database]
host = 127.0.0.1
port = {port}
default_db = office
[debug]
dojo_built = 0
"""
SEED = f"""use LedgerSMB::Sysconfig; use LedgerSMB::Database;
use Log::Log4perl qw(:easy); Log::Log4perl->easy_init($ERROR);
LedgerSMB::Database->new(dbname => 'office', username => '{USER}', password => '{PASSWORD}')->create_and_load;
"""
CLERK = f"""with entity as (insert into entity (name, entity_class, control_code, country_id)
        values ('Clerk', 3, 'E1', 232) returning id),
    person as (insert into person (entity_id, first_name, last_name) select id, 'Desk', 'Clerk' from entity),
    employee as (insert into entity_employee (entity_id) select id from entity),
    login as (insert into users (username, entity_id) select '{USER}', id from entity returning id)
    insert into user_preference (id) select id from login"""


class LedgerSmb(App):
    stack = "Perl (Plack), a single page with Dojo"
    words = ("Notes",)

    def start(self):
        site = self.copy(install.debian("ledgersmb") / "usr/share/ledgersmb", "site")
        settings = self.write("ledgersmb.conf", SETTINGS.format(port=start_postgres(self)))
        self.environment |= {"LSMB_CONFIG_FILE": str(settings), "PERL5LIB": "lib:old/lib", "TMPDIR": str(self.folder)}
        self.run("perl", "-e", SEED, cwd=site)
        self.database = self.database.removesuffix("postgres") + "office"
        self.sql(CLERK)
        self.sql(
            """insert into entity (id, name, entity_class, control_code, country_id)
            values (:id, :name, 2, 'C' || :id, 232)""",
            PEOPLE,
        )
        self.sql("insert into company (entity_id, legal_name) values (:id, :name)", PEOPLE)
        install.system("starlet")
        server = (
            "plackup",
            "-MTemplate",
            "-E",
            "none",
            "-s",
            "Starlet",
            "--max-workers=3",
            f"--listen=127.0.0.1:{self.port}",
        )
        self.serve(*server, "bin/ledgersmb-server.psgi", cwd=site, path="/login.pl", **unprivileged(self.folder))

    def values(self, number):
        return {"subject": turn(number, "Phone call", "Letter", "Visit"), "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("#username.dijitInputInner", USER)  # Its first page asks even one who is signed in.
        person.enter("#password", PASSWORD, by="keys")
        person.enter("#company", "office", by="keys")
        person.submit()
        person.click(person.see("[role=treeitem]", "Contacts"))
        person.click(person.see("[role=treeitem]", "Search"))
        person.enter("#name-part.dijitInputInner", row["name"])
        person.click("#action-search")
        person.click(person.see("#maindiv td a", row["name"]))
        person.click(person.see("[role=tab]", "Notes"))
        person.enter("#subject", row["subject"])
        person.enter("#note_entry_note", row["note"])
        person.click("#action-save-notes")
        person.wait_for(person.page.locator("#notes_div").get_by_text(row["note"]))

    def records(self):
        return self.grouped("select ref_key, subject, note from entity_note order by id")

    def expected(self, record, row):
        return [*record, (row["subject"], row["note"])]
