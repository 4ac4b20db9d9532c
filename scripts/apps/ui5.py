"""UI5 Web Components: search a list, and in a dialog set a select and a note."""

from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.kits import TIERS, read_store, serve_kit

SOURCE = """
import { html, render } from "lit";
import "@ui5/webcomponents/dist/Button.js";
import "@ui5/webcomponents/dist/Dialog.js";
import "@ui5/webcomponents/dist/Input.js";
import "@ui5/webcomponents/dist/Label.js";
import "@ui5/webcomponents/dist/List.js";
import "@ui5/webcomponents/dist/ListItemStandard.js";
import "@ui5/webcomponents/dist/Option.js";
import "@ui5/webcomponents/dist/Select.js";
import "@ui5/webcomponents/dist/TextArea.js";
import "@ui5/webcomponents/dist/Toast.js";

let rows = [], form = null, search = "", saved = false;
const load = async () => { rows = await getCustomers(`?name_like=${encodeURIComponent(search)}`); draw(); };
const save = async () => { await putCustomer(form); [form, saved] = [null, true]; load(); };
const line = (row) => html`<ui5-li description=${row.email} additional-text=${row.tier}
  @click=${() => { form = { ...row }; draw(); }}>${row.name}</ui5-li>`;
const dialog = () => html`<ui5-dialog open header-text=${form.name}><ui5-label for="tier" show-colon>Tier</ui5-label>
  <ui5-select id="tier" @change=${(e) => form.tier = e.detail.selectedOption.textContent}>
    ${tiers.map((tier) => html`<ui5-option ?selected=${tier === form.tier}>${tier}</ui5-option>`)}</ui5-select>
  <ui5-label for="note" show-colon>Note</ui5-label>
  <ui5-textarea id="note" .value=${form.note} @input=${(e) => form.note = e.target.value}></ui5-textarea>
  <ui5-button slot="footer" design="Emphasized" @click=${save}>Save</ui5-button></ui5-dialog>`;
const draw = () => render(html`<ui5-input placeholder="Search" @change=${(e) => { search = e.target.value; load(); }}>
  </ui5-input><ui5-list header-text="Customers">${rows.slice(0, 20).map(line)}</ui5-list>${form && dialog()}
  <ui5-toast .open=${saved}>Customer saved</ui5-toast>`, root);
load();
"""


class Ui5(App):
    stack = "Node, web components with shadow roots"
    words = ("Customers",)

    def start(self):
        serve_kit(self, ("@ui5/webcomponents@2.7.0", "lit@3.2.1"), SOURCE, tier="Bronze", note="")

    def values(self, number):
        return {"tier": turn(number, *TIERS), "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("ui5-input input", row["name"])
        person.press("Enter")
        person.pause(8)
        person.click(person.see("ui5-li").filter(has_text=row["name"]).first)
        person.click("ui5-select")
        person.click(person.see("ui5-option").nth(TIERS.index(row["tier"])))
        person.enter("ui5-textarea textarea", row["note"])
        person.click(person.see("ui5-dialog > ui5-button"))
        person.wait_for("ui5-toast")

    def records(self):
        return read_store(self)
