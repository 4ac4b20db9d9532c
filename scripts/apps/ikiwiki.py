"""ikiwiki: open a person's page from the list of all, and add a comment with a subject."""

import re

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PASSWORD, PEOPLE, USER, turn, unique_name
from apps.rig.servers import serve_cgi

SETTINGS = """# IkiWiki::Setup::Yaml
wikiname: Customers
srcdir: {app.folder}/pages
destdir: {app.folder}/site
url: {app.origin}
cgiurl: {app.origin}/wiki.cgi
cgi_wrapper: {app.folder}/site/wiki.cgi
add_plugins: [comments, map, meta]
disable_plugins: [openid, emailauth]
comments_pagespec: people/*
ENV:
  PERL5LIB: {app.folder}/usr/share/perl5
"""
SEED = f"""use IkiWiki; use IkiWiki::Setup; use IkiWiki::UserInfo;
%config = IkiWiki::defaultconfig(); IkiWiki::Setup::load('wiki.setup'); IkiWiki::loadplugins(); IkiWiki::checkconfig();
IkiWiki::userinfo_setall('{USER}', {{regdate => time, email => ''}});
IkiWiki::Plugin::passwordauth::setpassword('{USER}', '{PASSWORD}');
"""


class Ikiwiki(App):
    stack = "Perl, static pages that a CGI program rebuilds"
    words = ("Add a comment",)

    def start(self):
        install.system("gcc", "libc6-dev", "libcgi-formbuilder-perl", "libcgi-session-perl", "libtimedate-perl")
        self.copy(install.debian("ikiwiki"))
        self.edit("usr/share/perl5/IkiWiki.pm", r'installdir="\/usr"', f'installdir="{self.folder}/usr"')
        self.environment["PERL5LIB"] = str(self.folder / "usr/share/perl5")
        for person in PEOPLE:
            self.write(
                f"pages/people/p{person['id']}.mdwn", f'[[!meta title="{unique_name(person)}"]]\n{person["city"]}'
            )
        self.write("pages/index.mdwn", '[[!map pages="people/* and !people/*/*" show=title]]')
        self.run(self.folder / "usr/bin/ikiwiki", "--setup", self.write("wiki.setup", SETTINGS.format(app=self)))
        self.seed("perl", source=SEED)
        serve_cgi(self, self.folder / "site")

    def values(self, number):
        return {"subject": turn(number, "Phone call", "Letter", "Visit"), "comment": NOTES[number]}

    def sign_in(self, person):
        person.follow(person.see("a", "Preferences"))
        person.enter("[name=name]", USER)
        person.enter("[name=password]", PASSWORD, by="keys")
        person.submit()
        person.follow(person.see("a", "Customers"))

    def perform(self, person, row):
        person.follow(person.see(".map a", row["name"]))
        person.follow(person.see("a", "Add a comment"))
        person.enter("[name=subject]", row["subject"])
        person.enter("[name=editcontent]", row["comment"], by="keys")
        person.follow("[value='Post comment']")

    def records(self):
        pattern = r'(?s) subject="(.*?)"\n.* content="""\n(.*)\n"""'
        return {
            person["id"]: [
                tuple(text.replace('\\"', '"') for text in re.search(pattern, file.read_text("utf-8")).groups())
                for file in sorted(self.folder.glob(f"pages/people/p{person['id']}/*._comment"))
            ]
            for person in PEOPLE
        }

    def expected(self, record, row):
        return [*record, (row["subject"], row["comment"])]
