"""Transmission: filter the torrents, and from one's context menu set the folder that holds its data."""

import base64
import hashlib
import json

import httpx

from apps.rig import install
from apps.rig.app import App, free_port
from apps.rig.data import PEOPLE, turn

SETTINGS = {
    "bind-address-ipv4": "127.0.0.1", "bind-address-ipv6": "::1", "rpc-bind-address": "127.0.0.1",
    "dht-enabled": False, "lpd-enabled": False, "pex-enabled": False, "utp-enabled": False,
    "port-forwarding-enabled": False,
}  # fmt: skip


def torrent(person):
    """A torrent of one tiny file, with no tracker. Its size is the person's id."""
    name, piece = person["name"].encode(), hashlib.sha1(person["email"].encode()).digest()
    info = b"6:lengthi%de4:name%d:%s12:piece lengthi16384e6:pieces20:%s" % (person["id"], len(name), name, piece)
    return base64.b64encode(b"d4:infod%see" % info).decode()


class Transmission(App):
    stack = "C, a single page with jQuery UI that refreshes itself"
    words = ("Transfers",)

    def start(self):
        root = install.debian("transmission-daemon", "transmission-common")
        self.write("settings.json", json.dumps(SETTINGS | {"rpc-port": self.port, "peer-port": free_port()}))
        self.environment["TRANSMISSION_WEB_HOME"] = str(root / "usr/share/transmission/web")
        self.serve(root / "usr/bin/transmission-daemon", "-f", "-g", self.folder, path="/transmission/web/")
        self.api = httpx.Client(base_url=f"{self.origin}/transmission", trust_env=False, timeout=60)
        session = "X-Transmission-Session-Id"
        self.api.headers[session] = self.api.post("rpc").headers[session]
        for person in PEOPLE:
            place = {"download-dir": f"{self.folder}/{turn(person['id'], 'incoming', 'shared')}"}
            self.ask("torrent-add", metainfo=torrent(person), paused=True, **place)

    def ask(self, method, **arguments):
        return self.api.post("rpc", json={"method": method, "arguments": arguments}).json()["arguments"]

    def values(self, number):
        return {"folder": f"{self.folder}/{turn(number, 'archive/2024', 'archive/2025', 'Old scans', 'Büro')}"}

    def perform(self, person, row):
        person.wait_for(".torrent_name")
        person.enter("#torrent_search", row["name"])
        person.page.wait_for_timeout(500)
        person.click(person.see(".torrent_name", row["name"]), button="right")
        person.click("#torrent_context_menu [data-command=move]")
        person.enter("#torrent_path", row["folder"])
        person.click("#move_confirm_button")

    def records(self):
        torrents = self.ask("torrent-get", fields=["totalSize", "name", "downloadDir"])["torrents"]
        return {each["totalSize"]: {"name": each["name"], "folder": each["downloadDir"]} for each in torrents}
