"""Fluent UI: select a customer in a grid, press Edit in the toolbar, and set a drop-down, a radio and a note."""

from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.kits import REACT, TIERS, read_store, serve_kit

SOURCE = """
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import * as F from "@fluentui/react-components";

const columns = ["Name", "City", "Tier"].map((title) => F.createTableColumn(
  { columnId: title, renderHeaderCell: () => title, renderCell: (row) => row[title.toLowerCase()] }));
function Page() {
  const [rows, setRows] = useState([]), [search, setSearch] = useState(""), [chosen, setChosen] = useState();
  const [form, setForm] = useState(), [saved, setSaved] = useState(false);
  const load = () => getCustomers(`?name_like=${encodeURIComponent(search)}`).then(setRows);
  useEffect(() => { const timer = setTimeout(load, 300); return () => clearTimeout(timer); }, [search]);
  const save = () => putCustomer(form).then(load).then(() => { setForm(); setSaved(true); });
  return <F.FluentProvider theme={F.webLightTheme}><F.Toolbar>
    <F.ToolbarButton disabled={!chosen} onClick={() => setForm(rows.find((row) =>
      row.id === chosen))}>Edit</F.ToolbarButton>
    <F.SearchBox placeholder="Filter by name" onChange={(_, data) => setSearch(data.value)} /></F.Toolbar>
    {saved && <F.MessageBar intent="success"><F.MessageBarBody>Your changes were saved.</F.MessageBarBody>
      </F.MessageBar>}
    <F.DataGrid items={rows} columns={columns} getRowId={(row) => row.id} selectionMode="single"
      onSelectionChange={(_, data) => setChosen([...data.selectedItems][0])}>
      <F.DataGridHeader><F.DataGridRow>{({ renderHeaderCell }) =>
        <F.DataGridHeaderCell>{renderHeaderCell()}</F.DataGridHeaderCell>}</F.DataGridRow></F.DataGridHeader>
      <F.DataGridBody>{({ item, rowId }) => <F.DataGridRow key={rowId}>{({ renderCell }) =>
        <F.DataGridCell>{renderCell(item)}</F.DataGridCell>}</F.DataGridRow>}</F.DataGridBody></F.DataGrid>
    {form && <F.Dialog open><F.DialogSurface><F.DialogBody><F.DialogTitle>Edit {form.name}</F.DialogTitle>
      <F.DialogContent>
      <F.Field label="Tier"><F.Dropdown value={form.tier} selectedOptions={[form.tier]}
        onOptionSelect={(_, data) => setForm({ ...form, tier: data.optionValue })}>
        {tiers.map((tier) => <F.Option key={tier}>{tier}</F.Option>)}</F.Dropdown></F.Field>
      <F.Field label="Contact by"><F.RadioGroup value={form.contact}
        onChange={(_, data) => setForm({ ...form, contact: data.value })}>
        {["Post", "Email", "Phone"].map((way) => <F.Radio key={way} value={way} label={way} />)}</F.RadioGroup>
          </F.Field>
      <F.Field label="Note"><F.Input value={form.note} onChange={(_, data) => setForm({ ...form, note: data.value })} />
      </F.Field></F.DialogContent><F.DialogActions><F.Button onClick={save}>Save</F.Button></F.DialogActions>
    </F.DialogBody></F.DialogSurface></F.Dialog>}</F.FluentProvider>;
}
createRoot(root).render(<Page />);
"""


class FluentUi(App):
    stack = "Node, single-page (React)"
    words = ("Edit",)

    def start(self):
        serve_kit(self, (*REACT, "@fluentui/react-components@9.56.8"), SOURCE, tier="Bronze", contact="Post", note="")

    def values(self, number):
        return {"tier": turn(number, *TIERS), "contact": turn(number, "Email", "Phone", "Post"), "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[type=search]", row["name"])
        person.pause(14)
        person.click(person.see("[role=gridcell]", row["name"]))
        person.click(person.see("button", "Edit"))
        person.click("[role=combobox]")
        person.click(person.see("[role=option]", row["tier"]))
        person.click(person.see("label", row["contact"]))
        person.enter("[role=dialog] [type=text]", row["note"])
        person.click(person.see("button", "Save"))
        person.wait_for(".fui-MessageBar")

    def records(self):
        return read_store(self)
