"""Carbon: search a table, open a row's overflow menu, and in a modal set a drop-down, a toggle and a note."""

from apps.rig.app import App
from apps.rig.kits import REACT, REACT_CALLS, TierNoteActive, serve_kit

SOURCE = """
import * as C from "@carbon/react";
import "@carbon/styles/css/styles.css";

function Page() {
  const { found, setSearch, form, setForm, set, save, saved } = useCustomers();
  const line = (row) => <C.TableRow key={row.id}><C.TableCell>{row.name}</C.TableCell>
    <C.TableCell>{row.city}</C.TableCell>
    <C.TableCell><C.OverflowMenu flipped><C.OverflowMenuItem itemText="Edit" onClick={() => setForm(row)} />
    <C.OverflowMenuItem itemText="Delete" isDelete /></C.OverflowMenu></C.TableCell></C.TableRow>;
  return <C.TableContainer title="Customers">{saved && <C.InlineNotification kind="success" title="Customer saved" />}
    <C.TableToolbar><C.TableToolbarSearch persistent onChange={(e) => setSearch(e.target?.value ?? "")} />
      </C.TableToolbar>
    <C.Table><C.TableHead><C.TableRow>{["Name", "City", ""].map((title) =>
      <C.TableHeader key={title}>{title}</C.TableHeader>)}
    </C.TableRow></C.TableHead><C.TableBody>{found.slice(0, 20).map(line)}</C.TableBody></C.Table>
    {form && <C.Modal open modalLabel="Customer" modalHeading={form.name}
      primaryButtonText="Save" onRequestSubmit={save}>
      <C.Dropdown id="tier" titleText="Tier" label="Choose" items={tiers} selectedItem={form.tier}
        onChange={(e) => set("tier")(e.selectedItem)} />
      <C.Toggle id="active" labelText="Active" toggled={form.active} onToggle={set("active")} />
      <C.TextArea id="note" labelText="Note" value={form.note} onChange={(e) => set("note")(e.target.value)} />
    </C.Modal>}</C.TableContainer>;
}
"""


class Carbon(TierNoteActive, App):
    stack = "Node, single-page (React)"
    words = ("Customers",)

    def start(self):
        serve_kit(
            self,
            (*REACT, "@carbon/react@1.74.0", "react-is@18.3.1"),
            REACT_CALLS + SOURCE,
            tier="Bronze",
            note="",
            active=lambda person: person["id"] % 2 == 1,
        )

    def perform(self, person, row):
        person.enter(".cds--search-input", row["name"])
        person.click(person.row(row["name"]).locator("button"))
        person.click(person.see("[role=menuitem]", "Edit"))
        person.click("[role=combobox]")
        person.click(person.see("[role=option]", row["tier"]))
        if (person.see("[role=switch]").get_attribute("aria-checked") == "true") != (row["active"] == "yes"):
            person.click(".cds--toggle__switch")
        person.enter("textarea", row["note"])
        person.click(person.see("button", "Save"))
        person.wait_for(".cds--inline-notification")
