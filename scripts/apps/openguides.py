"""OpenGuides: pick a place from a city guide's index, and on its form set the address and the telephone number.

Its search finds no name that has an accent or a hyphen, so the person uses the index.
"""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, STREETS, unique_name
from apps.rig.servers import ONLY_ITSELF, prepared, serve_cgi

SETTINGS = """dbtype = sqlite
dbname = {app.folder}/guide.sqlite
script_name = wiki.cgi
script_url = {app.origin}/
template_path = {root}/usr/share/openguides/templates
static_url = {app.origin}/static/
indexing_directory = {app.folder}/index
site_name = Town guide
http_charset = UTF-8
use_leaflet = 0
show_gmap_in_node_display = 0
send_moderation_notifications = 0
"""
ROUTES = """alias.url = ("/static/" => "{root}/usr/share/openguides/static/")
setenv.add-environment += ("PERL5LIB" => "{root}/usr/share/perl5")
setenv.add-response-header = ("Content-Security-Policy" => "{policy}")
"""
SEED = """
use JSON::PP; use OpenGuides; use OpenGuides::Config; use Wiki::Toolkit::Setup::SQLite;
Wiki::Toolkit::Setup::SQLite::setup("guide.sqlite");
my $wiki = OpenGuides->new(config => OpenGuides::Config->new(file => "site/wiki.conf"))->wiki;
open my $file, "<", "places.json";
for my $it (@{decode_json(<$file>)}) {
    utf8::encode(my $name = $it->{name});
    $wiki->write_node($name, "Shop $it->{id}", undef, {postcode => "AB1 2CD", address => "1 Old Road"});
}
system "tar", "-cf", "index.tar", "index";
"""


class OpenGuides(App):
    stack = "Perl (CGI), server-rendered"
    words = ("Edit this page",)

    def start(self):
        root = install.debian("openguides")
        site = self.copy(root / "usr/lib/cgi-bin/openguides", "site")
        (site / "wiki.conf").unlink()
        (self.folder / "index").mkdir()
        self.write("site/wiki.conf", SETTINGS.format(app=self, root=root))
        self.write("places.json", json.dumps([person | {"name": unique_name(person)} for person in PEOPLE]))
        perl = "perl", "-I", root / "usr/share/perl5"
        prepared(self, SEED, lambda: self.seed(*perl, source=SEED), "guide.sqlite", "index.tar")
        self.run("tar", "-xf", "index.tar")
        serve_cgi(self, site, "/wiki.cgi?action=index", ROUTES.format(root=root, policy=ONLY_ITSELF))
        self.database = f"sqlite:///{self.folder}/guide.sqlite"

    def values(self, number):
        return {"address": STREETS[number], "phone": f"020 7946 0{100 + number}"}

    def perform(self, person, row):
        person.follow(person.see("a", row["name"]))
        person.follow(person.see("a", "Edit this page").first)
        person.enter("[name=phone]", row["phone"])
        person.enter("[name=address]", row["address"])
        person.follow(person.see("[name=Save]").first)

    def records(self):
        fields = (
            f"max(iif(metadata_type = '{name}', metadata_value, '')) {name}"
            for name in ("address", "phone", "postcode")
        )
        return self.table(f"""select substr(text, 6) id, name, {", ".join(fields)} from node
            join metadata on node_id = node.id and metadata.version = node.version
            where text like 'Shop %' group by name""")
