"""AG Grid: filter, and edit two cells in place. Each change is kept until Save is pressed."""

from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.kits import TIERS, read_store, serve_kit

SOURCE = """
import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
root.innerHTML = `<input placeholder="Quick filter"> <button>Save</button> <span role="status"></span>
  <div style="height: 600px"></div>`;
const [box, button, status, place] = root.children, changed = new Set();
const grid = createGrid(place, {
  columnDefs: [{ field: "name", pinned: "left" }, { field: "city" },
    { field: "tier", editable: true, cellEditor: "agSelectCellEditor", cellEditorParams: { values: tiers } },
    { field: "note", editable: true }],
  stopEditingWhenCellsLoseFocus: true,
  onCellValueChanged: ({ data }) => changed.add(data),
});
getCustomers().then((rows) => grid.setGridOption("rowData", rows));
box.oninput = () => grid.setGridOption("quickFilterText", box.value);
button.onclick = async () => {
  await Promise.all([...changed].map(putCustomer));
  changed.clear();
  status.textContent = "All changes saved";
};
"""


class AgGrid(App):
    stack = "Node, a virtual grid"
    words = ("Save",)

    def start(self):
        serve_kit(self, ("ag-grid-community@33.1.1",), SOURCE, tier="Bronze", note="")

    def values(self, number):
        return {"tier": turn(number, *TIERS[:3]), "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[placeholder='Quick filter']", row["name"])
        person.pause(10)
        index = person.row(row["name"], "[role=row]").get_attribute("row-index")
        person.click(f"[row-index='{index}'] [col-id=tier]", click_count=2)
        person.click(".ag-cell .ag-picker-field-wrapper")
        person.click(person.see(".ag-list-item", row["tier"]))
        person.click(f"[row-index='{index}'] [col-id=note]", click_count=2)
        person.type(row["note"])
        person.press("Enter")
        person.click(person.see("button", "Save"))
        person.wait_for("[role=status]", "All changes saved")

    def records(self):
        return read_store(self)
