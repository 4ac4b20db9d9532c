"""PrimeReact: filter a column, and edit the customer's row in place, with a drop-down and an amount."""

from apps.rig.app import App
from apps.rig.data import AMOUNTS, turn
from apps.rig.kits import REACT, TIERS, read_store, serve_kit

SOURCE = """
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { Column } from "primereact/column";
import { DataTable } from "primereact/datatable";
import { Dropdown } from "primereact/dropdown";
import { InputNumber } from "primereact/inputnumber";
import { Toast } from "primereact/toast";
import "primereact/resources/themes/saga-blue/theme.css";

function Page() {
  const [rows, setRows] = useState([]), toast = useRef();
  useEffect(() => void getCustomers().then(setRows), []);
  async function save({ newData }) {
    await putCustomer(newData);
    setRows(await getCustomers());
    toast.current.show({ severity: "success", summary: "Successful", detail: "Customer updated" });
  }
  return <><Toast ref={toast} />
    <DataTable value={rows} dataKey="id" paginator rows={10}
      filterDisplay="row" editMode="row" onRowEditComplete={save}>
      <Column field="name" header="Name" filter filterPlaceholder="Search by name" />
        <Column field="city" header="City" />
      <Column field="tier" header="Tier"
        editor={(cell) => <Dropdown value={cell.value} options={tiers} onChange={(e) =>
          cell.editorCallback(e.value)} />} />
      <Column field="credit" header="Credit" editor={(cell) => <InputNumber value={cell.value} mode="currency"
        currency="USD" locale="en-US" onValueChange={(e) => cell.editorCallback(e.value)} />} />
      <Column rowEditor />
    </DataTable></>;
}
createRoot(root).render(<Page />);
"""


class PrimeReact(App):
    stack = "Node, single-page (React)"
    words = ("Credit",)

    def start(self):
        serve_kit(self, (*REACT, "primereact@10.9.1"), SOURCE, tier="Bronze", credit=5)

    def values(self, number):
        return {"tier": turn(number, *TIERS), "credit": AMOUNTS[number]}

    def perform(self, person, row):
        person.enter("[placeholder='Search by name']", row["name"])
        person.pause(8)
        person.click(person.row(row["name"]).locator(".p-row-editor-init"))
        person.click("td .p-dropdown")
        person.click(person.see(".p-dropdown-item", row["tier"]))
        person.enter("td .p-inputnumber input", row["credit"])
        person.click(".p-row-editor-save")
        person.wait_for(".p-toast-message")

    def records(self):
        return read_store(self)

    def expected(self, record, row):
        return super().expected(record, row) | {"credit": float(row["credit"])}
