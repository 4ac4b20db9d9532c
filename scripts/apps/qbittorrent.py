"""qBittorrent: filter the transfers, and from one's context menu set a category and a limit of its upload rate."""

import base64
import hashlib
import json

import httpx

from apps.rig import install
from apps.rig.app import App, free_port
from apps.rig.data import PASSWORD, PEOPLE, USER, turn

SETTINGS = r"""[LegalNotice]
Accepted=true
[BitTorrent]
Session\DHTEnabled=false
Session\LSDEnabled=false
Session\PeXEnabled=false
Session\InterfaceAddress=127.0.0.1
Session\Port={peers}
[Network]
PortForwardingEnabled=false
[Preferences]
General\Locale=en
Connection\ResolvePeerCountries=false
WebUI\Address=127.0.0.1
WebUI\Port={port}
WebUI\UseUPnP=false
WebUI\HostHeaderValidation=false
WebUI\Username={user}
WebUI\Password_PBKDF2="@ByteArray({salt}:{digest})"
"""
CATEGORIES = "Archive", "Archive (old)", "Scans"
SALT = b"invented data..."


def torrent(person):
    """A torrent of one tiny file, with no tracker."""
    name, piece = person["name"].encode(), hashlib.sha1(person["email"].encode()).digest()
    return b"d4:infod6:lengthi%de4:name%d:%s12:piece lengthi16384e6:pieces20:%see" % (
        person["id"],
        len(name),
        name,
        piece,
    )


class QBittorrent(App):
    stack = "C++, a single page with MooTools and dialogs in frames, which refreshes itself"
    words = ("Categories",)

    def start(self):
        digest = hashlib.pbkdf2_hmac("sha512", PASSWORD.encode(), SALT, 100_000)
        secret = {"salt": base64.b64encode(SALT).decode(), "digest": base64.b64encode(digest).decode()}
        settings = SETTINGS.format(peers=free_port(), port=self.port, user=USER, **secret)
        self.write("qBittorrent/config/qBittorrent.conf", settings)
        self.write("qBittorrent/config/categories.json", json.dumps({name: {"save_path": ""} for name in CATEGORIES}))
        self.environment["LANG"] = "C.UTF-8"
        self.serve(install.debian("qbittorrent-nox") / "usr/bin/qbittorrent-nox", f"--profile={self.folder}")
        self.api = httpx.Client(base_url=f"{self.origin}/api/v2", trust_env=False, timeout=60)
        self.api.post("auth/login", data={"username": USER, "password": PASSWORD})
        files = [("torrents", (f"{person['id']}.torrent", torrent(person))) for person in PEOPLE]
        self.api.post("torrents/add", data={"paused": "true"}, files=files).raise_for_status()
        self.wait(lambda: len(self.records()) == len(PEOPLE))

    def values(self, number):
        return {"category": turn(number, *CATEGORIES), "limit": 120 + 35 * number}

    def sign_in(self, person):
        person.sign_in("#username")

    def perform(self, person, row):
        person.wait_for(cells := "#torrentsTableDiv td")
        person.enter("#torrentsFilterInput", row["name"])
        person.pause(20 if person.hurried else 3)
        person.click(person.see(cells, row["name"]), button="right")
        person.see("#torrentsTableMenu a[href='#Category']").hover()
        person.click(person.see("#contextCategoryList a", row["category"]))
        person.wait_for(cells, row["category"])
        person.pause(10 if person.hurried else 1)  # The menu fades out.
        person.click(person.see(cells, row["name"]), button="right")
        person.click("#torrentsTableMenu a[href='#uploadLimit']")
        dialog = person.page.frame_locator("#uploadLimitPage_iframe")
        person.pause(20 if person.hurried else 3)
        person.enter(dialog.locator("#uplimitUpdatevalue"), row["limit"])
        person.click(dialog.locator("#applyButton"))
        person.wait_for("#up_limit", f"{row['limit']}.0 KiB/s")

    def records(self):
        return {
            each["total_size"]: {
                "name": each["name"],
                "category": each["category"],
                "limit": f"{each['up_limit'] // 1024}",
            }
            for each in self.api.get("torrents/info").json()
        }
