"""Shoelace: search a list, and in a dialog of web components set a select, a switch and a note."""

from apps.rig.app import App
from apps.rig.kits import TierNoteActive, serve_kit

SOURCE = """
import { html, render } from "lit";
import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

let rows = [], form = null, search = "", saved = false;
const load = async () => { rows = await getCustomers(`?name_like=${encodeURIComponent(search)}`); draw(); };
const save = async () => { await putCustomer(form); [form, saved] = [null, true]; load(); };
const line = (row) => html`<tr><td>${row.name}</td><td>${row.city}</td><td><sl-tag>${row.tier}</sl-tag></td>
  <td><sl-button size="small" @click=${() => { form = { ...row }; draw(); }}>Edit</sl-button></td></tr>`;
const dialog = () => html`<sl-dialog open label=${form.name}>
  <sl-select label="Tier" hoist .value=${String(tiers.indexOf(form.tier))}
    @sl-change=${(e) => form.tier = tiers[e.target.value]}>
    ${tiers.map((tier, index) => html`<sl-option value=${index}>${tier}</sl-option>`)}</sl-select>
  <sl-switch .checked=${form.active} @sl-change=${(e) => form.active = e.target.checked}>Active</sl-switch>
  <sl-textarea label="Note" .value=${form.note} @sl-input=${(e) => form.note = e.target.value}></sl-textarea>
  <sl-button slot="footer" variant="primary" @click=${save}>Save</sl-button></sl-dialog>`;
const draw = () => render(html`<h1>Customers</h1><sl-alert variant="success" .open=${saved}>Saved</sl-alert>
  <sl-input label="Search" @sl-change=${(e) => { search = e.target.value; load(); }}></sl-input>
  <table><thead><tr><th>Name</th><th>City</th><th>Tier</th><th></th></tr></thead><tbody>${rows.map(line)}</tbody></table>
  ${form && dialog()}`, root);
load();
"""


class Shoelace(TierNoteActive, App):
    stack = "Node, web components with shadow roots"
    words = ("Customers",)

    def start(self):
        serve_kit(self, ("@shoelace-style/shoelace@2.20.1", "lit@3.2.1"), SOURCE, tier="Bronze", note="", active=True)

    def perform(self, person, row):
        person.enter("sl-input input", row["name"])
        person.press("Enter")
        person.pause(6)
        person.click(person.row(row["name"]).locator("sl-button"))
        person.click("sl-select")
        person.click(person.see("sl-option", row["tier"]))
        if row["active"] == "no":
            person.click("sl-switch")
        person.enter("sl-textarea textarea", row["note"])
        person.click(person.see("sl-button", "Save"))
        person.wait_for("sl-alert")
