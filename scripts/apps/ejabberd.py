"""ejabberd's web administration: find a user through the ranges of the list, and add a contact to their roster."""

import base64
import re

import httpx

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, PEOPLE, USER, turn
from apps.rig.servers import serve_cgi

HOST = "example.test"
SETTINGS = """hosts: [{host}]
acme: {{auto: false}}
s2s_access: none
listen:
  - port: {port}
    ip: 127.0.0.1
    module: ejabberd_http
    request_handlers: {{/admin: ejabberd_web_admin, /api: mod_http_api}}
acl: {{admin: {{user: ["{user}@{host}"]}}}}
access_rules: {{configure: {{allow: admin}}}}
api_permissions: {{rig: {{who: {{ip: 127.0.0.1/8}}, what: "*"}}}}
modules: {{mod_roster: {{}}, mod_last: {{}}, mod_offline: {{}}, mod_admin_extra: {{}}}}
"""
SIGNED_IN = """server.modules += ("mod_proxy")
proxy.server = ("" => (("host" => "127.0.0.1", "port" => {port})))
setenv.set-request-header = ("Authorization" => "Basic {token}")
"""
ERLANG = """base asn1 crypto inets mnesia odbc os-mon public-key ssl syntax-tools xmerl base64url goldrush idna jiffy
    jose lager p1-acme p1-cache-tab p1-eimp p1-mqtree p1-pkix p1-stringprep p1-stun p1-tls p1-utils p1-xml p1-xmpp
    p1-yaml p1-yconf p1-zlib unicode-util-compat"""


class Ejabberd(App):
    stack = "Erlang, server-rendered"
    key = ("id",)
    words = ("Roster",)

    def start(self):
        install.system(*(f"erlang-{name}" for name in ERLANG.split()))
        port, libraries = free_port(), next(install.debian("ejabberd").glob("usr/lib/*-linux-gnu"))
        settings = self.write("ejabberd.yml", SETTINGS.format(host=HOST, port=port, user=USER))
        self.environment |= {"ERL_LIBS": str(libraries), "EJABBERD_CONFIG_PATH": str(settings)}
        self.environment["EJABBERD_LOG_PATH"] = str(self.folder / "ejabberd.log")
        self.spawn("erl", "+sbwt", "none", "-noinput", "-mnesia", "dir", f'"{self.folder}/data"', "-s", "ejabberd")
        self.wait(lambda: listening(port))
        self.api = httpx.Client(base_url=f"http://127.0.0.1:{port}/api", trust_env=False, timeout=60)
        self.ask("register", user=USER, host=HOST, password=PASSWORD)
        for person in PEOPLE:
            self.ask("register", user=(user := f"p{person['id']}"), host=HOST, password=PASSWORD)
            for friend in ("helpdesk", "reception")[: person["id"] % 3]:
                contact = {"user": friend, "host": HOST, "nick": friend.title(), "group": "Office", "subs": "both"}
                self.ask("add_rosteritem", localuser=user, localhost=HOST, **contact)
        # It signs people in only by the browser's own dialog, so a proxy answers for them.
        token = base64.b64encode(f"{USER}@{HOST}:{PASSWORD}".encode()).decode()
        serve_cgi(self, self.folder, f"/admin/server/{HOST}/users/", SIGNED_IN.format(port=port, token=token))

    def ask(self, command, **arguments):
        return self.api.post(command, json=arguments).raise_for_status().json()

    def values(self, number):
        return {"contact": f"{turn(number, 'sales', 'accounts', 'night.shift')}@{HOST}"}

    def perform(self, person, row):
        user, ranges = f"p{row['id']}@{HOST}", person.see("#content a").filter(has_text="—")
        ends = [re.findall(r"p\d+|clerk", text)[-1] for text in ranges.all_inner_texts()]
        person.follow(ranges.nth(next(place for place, end in enumerate(ends) if f"p{row['id']}" <= end)))
        person.follow(person.see("a", user))
        person.follow(person.see("#content a", "View Roster"))
        person.enter("[name=newjid]", row["contact"])
        person.follow("[name=addjid]")

    def records(self):
        rosters = {person["id"]: self.ask("get_roster", user=f"p{person['id']}", host=HOST) for person in PEOPLE}
        return {number: {"contacts": sorted(each["jid"] for each in roster)} for number, roster in rosters.items()}

    def expected(self, record, row):
        return {"contacts": sorted([*record["contacts"], row["contact"]])}
