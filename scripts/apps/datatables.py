"""DataTables: search, unfold a row's details, and set a tier and a note in the form there."""

from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.kits import TIERS, read_store, serve_kit

SOURCE = """
import $ from "jquery";
import DataTable from "datatables.net-dt";
import "datatables.net-dt/css/dataTables.dataTables.css";

root.innerHTML = `<p class="alert" hidden></p><table class="display"></table>`;
const columns = ["Name", "City", "Tier"].map((title) => ({ title, data: title.toLowerCase(),
  render: DataTable.render.text() }));
const table = new DataTable("table", { ajax: { url: "/customers", dataSrc: "" }, order: [[1, "asc"]],
  columns: [{ className: "dt-control", orderable: false, data: null, defaultContent: "" }, ...columns] });
table.on("click", "td.dt-control", (event) => {
  const row = table.row(event.target.closest("tr")), customer = row.data();
  const form = $(`<form><label>Tier <select>${tiers.map((tier) => `<option>${tier}`).join("")}</select></label>
    <label>Note <input></label> <button>Update</button></form>`);
  form.find("select").val(customer.tier);
  form.find("input").val(customer.note);
  form.on("submit", async (submitted) => {
    submitted.preventDefault();
    await putCustomer({ ...customer, tier: form.find("select").val(), note: form.find("input").val() });
    table.ajax.reload(() => $(".alert").text("Record updated").prop("hidden", false));
  });
  row.child(form).show();
});
"""


class DataTables(App):
    stack = "Node, jQuery"
    words = ("Tier",)

    def start(self):
        serve_kit(self, ("jquery@3.7.1", "datatables.net-dt@2.1.8"), SOURCE, tier="Bronze", note="")

    def values(self, number):
        return {"tier": turn(number, *TIERS), "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[type=search]", row["name"])
        person.pause(3)
        person.click(person.row(row["name"]).locator("td").first)
        person.choose("form select", row["tier"])
        person.enter("form input", row["note"])
        person.click("form button")
        person.wait_for(".alert")

    def records(self):
        return read_store(self)
