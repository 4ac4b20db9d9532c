"""Keystatic on local files: search a collection, and on one entry's page set the note and pick the tier."""

import json

from apps.rig import install
from apps.rig.app import App
from apps.rig.data import NOTES, PEOPLE, turn
from apps.rig.node import confine_node

PACKAGES = "@keystatic/core@0.6.10", "react@19.1.1", "react-dom@19.1.1", "express@4.21.2", "esbuild@0.25.10"
SETTINGS = """
import { collection, config, fields } from "@keystatic/core";

const options = ["Basic", "Silver", "Gold", "Gold plus"].map((label) => ({ label, value: label }));
const schema = {
  name: fields.slug({ name: { label: "Name" } }), city: fields.text({ label: "City" }),
  note: fields.text({ label: "Note" }), tier: fields.select({ label: "Tier", options, defaultValue: "Basic" }),
};
const customers = collection({
  label: "Customers", slugField: "name", path: "customers/*", format: "json", columns: ["name", "city"], schema,
});
const settings = config({ storage: { kind: "local" }, collections: { customers } });
"""
PAGE = """
import { Keystatic } from "@keystatic/core/ui";
import { createRoot } from "react-dom/client";

createRoot(document.getElementById("root")).render(<Keystatic config={settings} />);
"""
SERVER = """
import { makeGenericAPIRouteHandler } from "@keystatic/core/api/generic";
import express from "express";

const [port, bundle] = process.argv.slice(2);
const handle = makeGenericAPIRouteHandler({ config: settings, localBaseDirectory: "content" });
const api = async ({ method, headers, originalUrl, body }, response) => {
  const url = `http://${headers.host}${originalUrl}`;
  const answer = await handle({ method, url, headers: new Headers(headers), json: async () => body });
  response.writeHead(answer.status, answer.headers).end(answer.body);
};
const page = '<!doctype html><meta charset="utf-8"><title>Keystatic</title><div id="root"></div>'
  + '<script src="/app.js"></script>';
express().use(express.static(bundle)).use("/api/keystatic", express.json(), api)
  .use("/keystatic", (request, response) => response.send(page)).listen(port);
"""


class Keystatic(App):
    stack = "Node, single-page (React Aria)"
    key = ("id",)
    words = ("Customers",)

    def start(self):
        (self.folder / "node_modules").symlink_to(modules := install.npm(*PACKAGES))
        confine_node(self)
        for person in PEOPLE:
            entry = {"name": person["name"], "city": person["city"], "tier": "Basic"}
            entry |= {} if person["id"] % 3 else {"note": "Pays by cheque"}
            self.write(f"content/customers/{person['id']}.json", json.dumps(entry))
        server, bundle = self.write("server.mjs", SETTINGS + SERVER), install.bundled(modules, SETTINGS + PAGE)
        self.serve("node", server, self.port, bundle, path="/keystatic/collection/customers")

    def values(self, number):
        return {"note": NOTES[number], "tier": turn(number, "Gold", "Silver", "Gold plus")}

    def perform(self, person, row):
        person.enter("input[type=search]", row["id"])
        person.click(person.see("[role=row]").get_by_text(row["id"], exact=True))
        person.enter(person.page.get_by_label("Note"), row["note"])
        person.reach("form button[aria-haspopup=listbox]", by="keys")
        person.press("Space")
        person.click(person.see("[role=option]", row["tier"]))
        person.click(person.see("button", "Save"))
        person.see("text=Unsaved").wait_for(state="hidden")

    def records(self):
        entries = self.folder.glob("content/customers/*.json")
        return {int(path.stem): json.loads(path.read_text(encoding="utf-8")) for path in entries}
