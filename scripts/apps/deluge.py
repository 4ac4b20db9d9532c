"""Deluge: scroll to a person's transfer, and on its tab of options set two limits."""

import base64
import hashlib
import json

import httpx

from apps.qbittorrent import torrent
from apps.rig import install
from apps.rig.app import App, free_port, listening
from apps.rig.data import PASSWORD, PEOPLE, USER, turn

OFF = "dht", "lsd", "upnp", "natpmp", "utpex", "random_port", "new_release_check", "send_info"


class Deluge(App):
    stack = "Python (Twisted), a single page with Ext JS that refreshes itself"
    words = ("Options",)

    def start(self):
        libraries = "libtorrent", "twisted", "mako", "openssl", "rencode", "xdg", "chardet", "pkg-resources", "six"
        install.system(*(f"python3-{name}" for name in libraries))
        root, port, peers = install.debian("deluge-web", "deluge-common", "deluged"), free_port(), free_port()
        self.environment["PYTHONPATH"] = str(root / "usr/lib/python3/dist-packages")
        core = {"listen_interface": "127.0.0.1", "outgoing_interface": "127.0.0.1", "listen_ports": [peers, peers]}
        digest = hashlib.sha1(f"salt{PASSWORD}".encode()).hexdigest()
        for name, settings in {
            "core": core | dict.fromkeys(OFF, False),
            "web": {"pwd_salt": "salt", "pwd_sha1": digest, "first_login": False, "default_daemon": "office"},
            "hostlist": {"hosts": [["office", "127.0.0.1", port, USER, PASSWORD]]},
        }.items():
            version = {"core": 1, "web": 2, "hostlist": 3}[name]
            self.write(f"{name}.conf", json.dumps({"file": version, "format": 1}) + json.dumps(settings))
        self.write("auth", f"{USER}:{PASSWORD}:10\nlocalclient:{PASSWORD}:10\n")
        python, usual = "/usr/bin/python3", ("-d", "-c", self.folder)
        self.spawn(python, root / "usr/bin/deluged", *usual, "-u", "127.0.0.1", "-p", port)
        self.wait(lambda: listening(port))
        self.serve(python, root / "usr/bin/deluge-web", *usual, "-i", "127.0.0.1", "-p", self.port)
        self.api = httpx.Client(trust_env=False, timeout=60)
        self.call("auth.login", PASSWORD)
        self.wait(lambda: self.call("web.connected"))
        for person in PEOPLE:
            self.call("core.add_torrent_file", "a", base64.b64encode(torrent(person)).decode(), {"add_paused": True})

    def call(self, method, *values):
        return self.api.post(f"{self.origin}/json", json={"method": method, "params": values, "id": 1}).json()["result"]

    def values(self, number):
        return {"speed": 120 + 35 * number, "connections": turn(number, 20, 50, 8)}

    def sign_in(self, person):
        person.wait_for("[type=password]:focus")
        person.pause(10 if person.hurried else 2)
        person.enter("[type=password]", PASSWORD)
        person.press("Enter")

    def perform(self, person, row):
        person.wait_for(".torrent-name")
        person.see(".torrent-name").first.hover()
        for _ in range(20):
            if person.see(".torrent-name", row["name"]).count():
                break
            person.page.mouse.wheel(0, 500)
            person.pause(6 if person.hurried else 1)
        person.click(person.see(".torrent-name", row["name"]))
        person.click(person.see("a", "Options"))
        person.pause(20 if person.hurried else 3)
        person.enter("[name=max_download_speed]", row["speed"])
        person.enter("[name=max_connections]", row["connections"])
        person.click(person.see("button", "Apply"))

    def records(self):
        found = self.call(
            "core.get_torrents_status", {}, ["total_size", "name", "max_download_speed", "max_connections"]
        )
        return {
            it["total_size"]: {
                "name": it["name"],
                "speed": f"{it['max_download_speed']:g}",
                "connections": str(it["max_connections"]),
            }
            for it in found.values()
        }
