"""For widget kits, which are no apps by themselves: a page of customers, over json-server."""

import json

from apps.rig import install
from apps.rig.data import NOTES, PEOPLE, turn
from apps.rig.servers import ONLY_ITSELF

BUILDER = "esbuild@0.25.10", "json-server@0.17.4"
PAGE = f"""<!doctype html><meta charset="utf-8"><title>Office</title><link rel="stylesheet" href="app.css">
<meta http-equiv="Content-Security-Policy" content="{ONLY_ITSELF}">
<div id="root"></div><script src="app.js"></script>"""
CALLS = """
const getCustomers = async (query = "") => (await fetch(`/customers${query}`)).json();
const putCustomer = (customer) => fetch(`/customers/${customer.id}`,
  { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(customer) });
"""
"""Every kit's page may use these, and `tiers`."""
REACT_CALLS = """
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function useCustomers() {
  const [rows, setRows] = useState([]), [search, setSearch] = useState("");
  const [form, setForm] = useState(), [saved, setSaved] = useState(false);
  const load = () => getCustomers().then(setRows), set = (name) => (value) => setForm({ ...form, [name]: value });
  useEffect(() => void load(), []);
  const save = () => putCustomer(form).then(load).then(() => { setForm(); setSaved(true); });
  return { found: rows.filter((row) => row.name.includes(search)), setSearch, form, setForm, set, save, saved };
}
createRoot(root).render(<Page />);
"""
"""For a React page that searches the customers and has one form. It defines `Page`."""
TIERS = "Gold", "Gold plus", "Silver", "Bronze"
REACT = "react@18.3.1", "react-dom@18.3.1"


def serve_kit(app, packages, source, **fields):
    """Each customer has the `fields` beside the person's own. A field may be a function of the person."""
    modules = install.npm(*packages, *BUILDER)
    app.copy(install.bundled(modules, f"const tiers = {json.dumps(TIERS)};{CALLS}{source}"), "public")
    app.write("public/index.html", PAGE)
    serve_customers(app, modules, **fields)


def serve_customers(app, modules, **fields):
    customers = [
        person | {name: value(person) if callable(value) else value for name, value in fields.items()}
        for person in PEOPLE
    ]
    store = app.write("store.json", json.dumps({"customers": customers}))
    app.serve(modules / ".bin/json-server", "--host", "127.0.0.1", "--port", app.port, store)


def read_store(app):
    customers = json.loads((app.folder / "store.json").read_text(encoding="utf-8"))["customers"]
    return {customer["id"]: customer for customer in customers}


class TierNoteActive:
    """The rows and the judge of a kit's task that sets a customer's tier, note and switch. List it before `App`."""

    def values(self, number):
        return {"tier": turn(number, *TIERS), "note": NOTES[number], "active": turn(number, "no", "yes", "no")}

    def records(self):
        return read_store(self)

    def expected(self, record, row):
        return super().expected(record, row) | {"active": row["active"] == "yes"}
