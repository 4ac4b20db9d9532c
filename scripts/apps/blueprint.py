"""Blueprint: search, click a customer's card, and in a drawer set a filtering select, a switch and a note."""

from apps.rig.app import App
from apps.rig.kits import REACT, REACT_CALLS, TierNoteActive, serve_kit

SOURCE = """
import * as B from "@blueprintjs/core";
import { Select } from "@blueprintjs/select";
import "@blueprintjs/core/lib/css/blueprint.css";

function Page() {
  const { found, setSearch, form, setForm, set, save, saved } = useCustomers();
  const option = (tier, { handleClick, modifiers }) =>
    <B.MenuItem key={tier} text={tier} roleStructure="listoption" active={modifiers.active} onClick={handleClick} />;
  return <><B.H2>Customers</B.H2>{saved && <B.Callout intent="success">Saved successfully.</B.Callout>}
    <B.InputGroup type="search" placeholder="Search" onValueChange={setSearch} />
    <B.CardList>{found.slice(0, 20).map((row) => <B.Card key={row.id} interactive onClick={() => setForm(row)}>
      <B.EntityTitle title={row.name} subtitle={row.email} /></B.Card>)}</B.CardList>
    <B.Drawer isOpen={Boolean(form)} title={form?.name}>{form && <B.DialogBody>
      <B.FormGroup label="Tier"><Select items={tiers} itemRenderer={option} onItemSelect={set("tier")}
        itemPredicate={(text, tier) => tier.includes(text)}><B.Button text={form.tier} /></Select></B.FormGroup>
      <B.Switch label="Active" checked={form.active} onChange={(e) => set("active")(e.target.checked)} />
      <B.FormGroup label="Note" labelFor="note">
        <B.TextArea id="note" value={form.note} onChange={(e) => set("note")(e.target.value)} /></B.FormGroup>
      <B.Button intent="primary" text="Apply" onClick={save} /></B.DialogBody>}</B.Drawer></>;
}
"""


class Blueprint(TierNoteActive, App):
    stack = "Node, single-page (React)"
    words = ("Customers",)

    def start(self):
        serve_kit(
            self,
            (*REACT, "@blueprintjs/core@5.16.6", "@blueprintjs/select@5.3.8"),
            REACT_CALLS + SOURCE,
            tier="Bronze",
            note="",
            active=True,
        )

    def perform(self, person, row):
        person.enter("[type=search]", row["name"])
        person.click(person.see(".bp5-entity-title-title", row["name"]))
        person.click(".bp5-popover-target button")
        person.click(person.see(".bp5-menu-item", row["tier"]))
        if row["active"] == "no":
            person.click(".bp5-switch .bp5-control-indicator")
        person.enter("textarea", row["note"])
        person.click(person.see("button", "Apply"))
        person.wait_for(".bp5-callout")
