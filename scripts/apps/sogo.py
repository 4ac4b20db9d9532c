"""SOGo: search the address book, and set a contact's job title and note."""

import re
from pathlib import Path

import httpx

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import serve_cgi, start_postgres, unprivileged

SETTINGS = """{{
SOGoProfileURL = "{database}/profiles"; OCSFolderInfoURL = "{database}/folders";
OCSSessionsFolderURL = "{database}/sessions"; SOGoMemcachedHost = "127.0.0.1:{cache}";
SOGoUserSources = ({{type = sql; id = staff; viewURL = "{database}/staff"; canAuthenticate = YES;
    userPasswordAlgorithm = none; ModulesConstraints = {{Mail = {{c_uid = nobody;}};}};}});
SOGoLoginModule = Contacts; SOGoLanguage = English; SOGoTimeZone = UTC; SOGoMailDomain = "example.test";
SOGoGravatarEnabled = NO; WOWorkersCount = 2;
}}"""
ROUTES = """server.modules += ("mod_proxy")
alias.url = ("/SOGo.woa/WebServerResources" => "{app.folder}/usr/lib/GNUstep/SOGo/WebServerResources")
setenv.add-request-header = ("x-webobjects-server-url" => "{app.origin}", "x-webobjects-server-protocol" => "HTTP/1.0")
$HTTP["url"] =~ "^/SOGo(/|$)" {{ proxy.server = ("" => (("host" => "127.0.0.1", "port" => {port}))) }}
"""
CARD = "BEGIN:VCARD\nVERSION:3.0\nUID:{id}\nFN:{name}\nEMAIL;TYPE=work:{email}\nEND:VCARD\n"


class Sogo(App):
    stack = "Objective-C, a single page with AngularJS Material and a virtual list"
    key = "email", "name"  # Its search does not find José Muñoz by his name.
    words = ("Address Book",)

    def start(self):
        install.system("gnustep-base-runtime")
        self.copy(install.debian("sogo", "sogo-common"))
        start_postgres(self)
        self.sql(f"""create table staff as select '{USER}' c_uid, '{USER}' c_name, '{PASSWORD}' c_password,
            'Desk Clerk' c_cn, '{USER}@example.test' mail""")
        cache, port = free_port(), free_port()
        self.write("defaults/sogod.plist", SETTINGS.format(database=self.database.replace("+psycopg", ""), cache=cache))
        places = Path("/etc/GNUstep/GNUstep.conf").read_text().replace("/usr/local", f"{self.folder}/usr")
        self.environment |= {
            "GNUSTEP_CONFIG_FILE": str(
                self.write("places", places.replace("GNUstep/Defaults", f"{self.folder}/defaults"))
            ),
            "LD_LIBRARY_PATH": str(self.folder / "usr/lib/sogo"),
        }
        self.run("cp", install.debian("memcached") / "usr/bin/memcached", ".")
        account = unprivileged(self.folder)
        self.spawn("./memcached", "-l", "127.0.0.1", "-p", cache, **account)
        options = (
            "-WONoDetach",
            "YES",
            "-WOPort",
            f"127.0.0.1:{port}",
            "-WOLogFile",
            "-",
            "-WOPidFile",
            self.folder / "pid",
        )
        self.spawn("usr/sbin/sogod", *options, **account)
        self.wait(lambda: listening(port))
        serve_cgi(self, self.folder / "usr/share/GNUstep", "/SOGo/", ROUTES.format(app=self, port=port))
        book = f"{self.origin}/SOGo/dav/{USER}/Contacts/personal"
        with httpx.Client(base_url=book, auth=(USER, PASSWORD), trust_env=False, timeout=60) as client:
            for person in PEOPLE:
                kind = {"Content-Type": "text/vcard; charset=utf-8"}
                client.put(f"{person['id']}.vcf", content=CARD.format(**person), headers=kind).raise_for_status()

    def values(self, number):
        return {"title": turn(number, "Buyer", "Senior Buyer", "Driver"), "note": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[ng-model$=username]")

    def perform(self, person, row):
        person.wait_for("button[aria-label='Aiko Berg']")
        person.click("button[aria-label=Search]")
        person.enter("[name=folderSearch]", row["email"])
        person.see("button[aria-label='Aiko Berg']").wait_for(state="hidden")
        person.click(person.page.get_by_role("button", name=row["name"], exact=True))
        person.click("#detailView [aria-label=Edit]")
        person.enter("[ng-model='editor.card.title']", row["title"])
        person.enter("[ng-model='note.value']", row["note"])
        person.click("#detailView [aria-label=Save]")
        person.wait_for("#detailView [aria-label=Edit]")

    def records(self):
        [book] = self.sql("select c_location from folders where c_folder_type = 'Contact' and c_path4 = 'personal'")
        cards = self.table(f"select split_part(c_name, '.', 1) id, c_content from {book['c_location'].split('/')[-1]}")
        found = {}
        for number, card in cards.items():
            lines = re.findall(r"(?m)^(FN|EMAIL|TITLE|NOTE).*?:(.*?)\r?$", re.sub(r"\r?\n ", "", card["c_content"]))
            found[number] = {name.lower(): re.sub(r"\\(.)", r"\1", text) for name, text in lines}
        return found
