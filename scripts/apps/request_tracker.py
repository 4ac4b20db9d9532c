"""Request Tracker: search for a person's ticket, and comment on it with a new status and the time worked."""

import html
import quopri
import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, USER, turn

SETTINGS = """Set($rtname, 'example.test'); Set($Organization, 'example.test'); Set($Timezone, 'UTC');
Set($DatabaseType, 'SQLite'); Set($DatabaseName, '{app.folder}/rt.sqlite');
Set($WebDomain, '127.0.0.1'); Set($WebPort, {app.port}); Set($WebPath, '');
Set($MailCommand, 'testfile'); Set($LogToSyslog, undef); Set(%GnuPG, Enable => 0); Set(%SMIME, Enable => 0);
1;
"""
SEED = f"""use RT -init; use JSON;
my $user = RT::User->new(RT->SystemUser);
$user->Load('root'); $user->SetName('{USER}'); $user->SetPassword('{PASSWORD}');
open my $people, '<', 'people.json';
$RT::Handle->dbh->do('delete from Scrips');
$RT::Handle->dbh->do('pragma synchronous = off');
RT::Ticket->new(RT->SystemUser)->Create(id => $_->{{id}}, Queue => 1, Subject => $_->{{name}})
    for @{{decode_json <$people>}};
"""


class RequestTracker(App):
    stack = "Perl, server-rendered with CKEditor"
    words = ("History",)

    def start(self):
        install.system("starlet")
        root = install.debian("request-tracker5", "rt5-db-sqlite", "rt5-clients")
        home = self.copy(root / "usr/share/request-tracker5", "usr/share/request-tracker5")
        for place in "/usr/", "/etc/", "/var/":
            self.edit(home / "lib/RT/Generated.pm", f"'{place}", f"'{self.folder}{place}")
        self.write("var/cache/request-tracker5/mason_data/.keep", "")
        self.write("var/cache/request-tracker5/session_data/.keep", "")
        self.edit(home / "libexec/rt-server", 'system("chown"', '0 and system("chown"')
        settings = self.write("etc/request-tracker5/RT_SiteConfig.pm", SETTINGS.format(app=self))
        self.environment |= {"RT_SITE_CONFIG": str(settings), "PERL5LIB": str(home / "lib"), "TMPDIR": str(self.folder)}
        self.run("perl", root / "usr/sbin/rt-setup-database-5", "--action", "init", "--skip-create")
        self.seed("perl", source=SEED)
        self.database = f"sqlite:///{self.folder}/rt.sqlite"
        self.serve("perl", home / "libexec/rt-server", "--host=127.0.0.1", f"--port={self.port}", "--max-workers=3")

    def values(self, number):
        return {"status": turn(number, "stalled", "open"), "minutes": 15 + 5 * number, "comment": NOTES[number]}

    def sign_in(self, person):
        person.sign_in("[name=user]")

    def perform(self, person, row):
        person.enter("#simple-search [name=q]", row["name"])
        person.submit()
        person.follow(person.see("td a", row["name"]))
        person.see("#page-actions").hover()
        person.follow("#page-actions-comment")
        person.click("[name=Status] + button")
        person.click(person.see(".dropdown-menu.show a", row["status"]))
        person.enter("[name=UpdateTimeWorked]", row["minutes"])
        person.click(person.page.frame_locator(".cke_wysiwyg_frame").locator("body"))
        person.type(row["comment"])
        person.follow("[name=SubmitTicket]")

    def records(self):
        comments = self.grouped("""select ObjectId, cast(Content as text) text, ContentEncoding from Transactions t
            join Attachments on TransactionId = t.id where Type = 'Comment' order by t.id""")
        tickets = self.table("select id, Subject, Status status, cast(TimeWorked as text) minutes from Tickets")
        for key, ticket in tickets.items():
            texts = (
                quopri.decodestring(text.encode()).decode() if encoding == "quoted-printable" else text
                for text, encoding in comments[key]
            )
            ticket["comments"] = [html.unescape(re.sub("<.*?>", "", text)).strip() for text in texts]
        return tickets

    def expected(self, record, row):
        return record | {"status": row["status"], "minutes": row["minutes"], "comments": [row["comment"]]}
