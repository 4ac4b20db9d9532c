"""Syncthing: unfold a person's device in the list, and on a dialog's last tab set a rate limit and compression."""

import base64
import hashlib
from xml.etree import ElementTree

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import PEOPLE, turn

SETTINGS = """<configuration version="35">
<gui enabled="true" tls="false"><address>127.0.0.1:{port}</address></gui>
<options>
  <listenAddress></listenAddress> <globalAnnounceEnabled>false</globalAnnounceEnabled>
  <localAnnounceEnabled>false</localAnnounceEnabled> <relaysEnabled>false</relaysEnabled>
  <natEnabled>false</natEnabled> <stunKeepaliveStartS>0</stunKeepaliveStartS> <urAccepted>-1</urAccepted>
  <autoUpgradeIntervalH>0</autoUpgradeIntervalH> <crashReportingEnabled>false</crashReportingEnabled>
</options>
{devices}
</configuration>"""
DEVICE = '<device id="{device}" name="{name}" compression="metadata"><paused>true</paused></device>'
COMPRESSION = {"All Data": "always", "Off": "never"}


def device_id(person):
    return base64.b32encode(hashlib.sha256(person["email"].encode()).digest()).decode().rstrip("=")


class Syncthing(App):
    stack = "Go, a single page with AngularJS that refreshes itself"
    words = ("Remote Devices",)

    def start(self):
        devices = "\n".join(DEVICE.format(device=device_id(person), **person) for person in PEOPLE)
        self.write("config.xml", SETTINGS.format(port=self.port, devices=devices))
        program = install.debian("syncthing") / "usr/bin/syncthing"
        self.serve(program, "serve", "--home=.", "--no-browser", "--no-default-folder", "--no-restart", "--no-upgrade")

    def values(self, number):
        return {"compression": turn(number, *COMPRESSION), "limit": 500 + 250 * number}

    def perform(self, person, row):
        person.click(person.see(".panel-heading").get_by_text(row["name"], exact=True))
        person.click(person.see(".panel-footer button", "Edit"))
        person.click("a[href='#device-advanced']")
        person.choose("#editDevice select[ng-model$=compression]", row["compression"])
        person.enter("#maxRecvKbps", row["limit"])
        person.click(person.see("#editDevice button", "Save"))
        person.see("#editDevice").wait_for(state="hidden")

    def records(self):
        numbers = {device_id(person)[:7]: person["id"] for person in PEOPLE}
        return {
            numbers.get(device.get("id")[:7], 0): {
                "name": device.get("name"),
                "compression": device.get("compression"),
                "limit": device.findtext("maxRecvKbps"),
                "paused": device.findtext("paused"),
            }
            for device in ElementTree.parse(self.folder / "config.xml").findall("device")
        }

    def expected(self, record, row):
        return super().expected(record, row) | {"compression": COMPRESSION[row["compression"]]}
