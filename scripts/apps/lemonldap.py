"""LemonLDAP::NG's manager: unfold a virtual host in the tree, change its default access rule, and save."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn

SETTINGS = """[all]
logger = Lemonldap::NG::Common::Logger::Std
logLevel = warn
[configuration]
type = File
dirName = {folder}/conf
[manager]
protection = none
staticPrefix = /static
templateDir = {pages}/templates
languages = en
enabledModules = conf, sessions, notifications
"""
SITE = """use Plack::Builder;
use Lemonldap::NG::Manager;
builder {{
    enable "Static", path => qr(^/static/), root => "{pages}";
    enable "Static", path => qr(^/javascript/), root => "/usr/share";
    Lemonldap::NG::Manager->run({{}});
}};
"""


class LemonLdap(App):
    stack = "Perl, single-page (AngularJS)"
    key = ("id",)
    words = ("Virtual Hosts",)

    def start(self):
        root = install.debian(*(f"liblemonldap-ng-{part}-perl" for part in ("manager", "common", "handler")))
        places = {"folder": self.folder, "pages": root / "usr/share/lemonldap-ng/manager/htdocs"}
        settings = json.loads((root / "var/lib/lemonldap-ng/conf/lmConf-1.json").read_text())
        # A saved change would be announced to each of the reloadUrls.
        settings |= {"reloadUrls": {}, "localSessionStorageOptions": {"cache_root": str(self.folder / "cache")}}
        for store in "globalStorageOptions", "persistentStorageOptions":
            settings[store] = dict.fromkeys(("Directory", "LockDirectory"), str(self.folder))
        for person in PEOPLE:
            host, more = f"p{person['id']}.example.com", turn(person["id"], {}, {}, {"^/logout": "logout_sso"})
            settings["locationRules"][host] = {"default": "accept"} | more
            settings["exportedHeaders"][host] = {"Auth-User": "$uid"}
        self.write("conf/lmConf-1.json", json.dumps(settings))
        self.environment["LLNG_DEFAULTCONFFILE"] = str(self.write("lemonldap-ng.ini", SETTINGS.format(**places)))
        site, address = self.write("site.psgi", SITE.format(**places)), f"127.0.0.1:{self.port}"
        install.system("starlet", "libemail-sender-perl", "libmime-tools-perl")
        self.serve("plackup", "-I", root / "usr/share/perl5", "-s", "Starlet", "--max-workers=3", "-l", address, site)

    def values(self, number):
        return {"rule": turn(number, 'inGroup("sales")', "deny", f'$uid eq "user{number}"')}

    def perform(self, person, row):
        host = f"virtualHosts/p{row['id']}.example.com"
        person.click("#a-virtualHosts")
        person.click(f"[id='t-{host}']")
        person.click(f"[id='t-{host}/locationRules']")
        person.enter(person.see("tr:has([placeholder=default]) [ng-model='s.data']"), row["rule"])
        person.click("#save")
        person.click("#saveok")
        person.click("#messageok")

    def records(self):
        newest = max(self.folder.glob("conf/lmConf-*.json"), key=lambda path: int(path.stem.split("-")[1]))
        rules = json.loads(newest.read_text())["locationRules"]
        return {person["id"]: rules[f"p{person['id']}.example.com"] for person in PEOPLE}

    def expected(self, record, row):
        return record | {"default": row["rule"]}
