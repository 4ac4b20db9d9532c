"""Tomcat's manager: find a customer's application in the long list, and stop it."""

import base64
import re

import httpx

from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, PEOPLE, USER
from apps.rig.servers import serve_cgi

SERVER = """<Server port="-1"><Service name="Catalina">
<Connector address="127.0.0.1" port="{port}"/>
<Engine name="Catalina" defaultHost="localhost"><Realm className="org.apache.catalina.realm.MemoryRealm"/>
<Host name="localhost" appBase="webapps" autoDeploy="false"/>
</Engine></Service></Server>"""
USERS = f"""<tomcat-users>
<user username="{USER}" password="{PASSWORD}" roles="manager-gui,manager-script"/></tomcat-users>"""
CONTEXT = '<Context><JarScanner scanClassPath="false"/></Context>'
SITE = "<web-app><display-name>{name}</display-name></web-app>"
SIGNED_IN = """server.modules += ("mod_proxy")
proxy.server = ("" => (("host" => "127.0.0.1", "port" => {port})))
setenv.set-request-header = ("Authorization" => "Basic {token}")
"""


class Tomcat(App):
    stack = "Java, server-rendered"
    key = ("id",)
    words = ("Applications",)

    def start(self):
        install.system("default-jre-headless", "libeclipse-jdt-core-java")
        root, port = install.debian("tomcat10-admin", "tomcat10-common", "libtomcat10-java", "tomcat10"), free_port()
        home = root / "usr/share/tomcat10"
        self.copy(root / "usr/share/tomcat10-admin/manager", "webapps/manager")
        for name in "web.xml", "catalina.properties":
            self.write(f"conf/{name}", (home / "etc" / name).read_text())
        self.write("conf/server.xml", SERVER.format(port=port))
        self.write("conf/tomcat-users.xml", USERS)
        self.write("conf/context.xml", CONTEXT)
        for person in PEOPLE:
            self.write(f"webapps/shop-{person['id']}/WEB-INF/web.xml", SITE.format(**person))
        places = f"-Dcatalina.home={home}", f"-Dcatalina.base={self.folder}", "-Djava.net.preferIPv4Stack=true"
        self.spawn("java", "-cp", f"{home}/bin/*", *places, "org.apache.catalina.startup.Bootstrap")
        self.wait(lambda: listening(port))
        # It signs people in only by the browser's own dialog, so a proxy answers for them.
        token = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        self.api = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", auth=(USER, PASSWORD), trust_env=False, timeout=300
        )
        self.records()
        serve_cgi(self, self.folder, "/manager/html", SIGNED_IN.format(port=port, token=token))

    def values(self, number):
        return {}

    def perform(self, person, row):
        line = person.see("tr").filter(has=person.page.get_by_role("link", name=f"/shop-{row['id']}", exact=True))
        person.follow(line.locator("[value=Stop]"))

    def records(self):
        states = re.findall(r"^/shop-(\d+):(\w+)", self.api.get("manager/text/list").text, re.MULTILINE)
        return {int(number): {"state": state} for number, state in states}

    def expected(self, record, row):
        return {"state": "stopped"}
