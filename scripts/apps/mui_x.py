"""MUI X: search a data grid, and in a dialog type a date into the picker's segments and set a note."""

from apps.rig.app import App
from apps.rig.data import DATES, NOTES
from apps.rig.kits import read_store, serve_kit

PACKAGES = (
    "@mui/material@7.3.2", "@mui/x-data-grid@8.11.2", "@mui/x-date-pickers@8.11.2", "@emotion/react@11.14.0",
    "@emotion/styled@11.14.1", "dayjs@1.11.18", "react@18.3.1", "react-dom@18.3.1",
)  # fmt: skip
SOURCE = """
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Button, Dialog, DialogActions, DialogTitle, Snackbar, Stack, TextField } from "@mui/material";
import { DataGrid } from "@mui/x-data-grid";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";

function Customers() {
  const [search, setSearch] = useState(""), [rows, setRows] = useState([]), [saves, setSaves] = useState(0);
  const [form, setForm] = useState(null);
  useEffect(() => void fetch("/customers").then((reply) => reply.json()).then(setRows), [saves]);
  const edit = ({ row }) => <Button onClick={() => setForm({ ...row, review: dayjs(row.review) })}>Edit</Button>;
  const columns = ["Name", "City", "Review"].map((text) => ({ field: text.toLowerCase(), headerName: text, flex: 1 }));
  async function save() {
    const body = JSON.stringify({ ...form, review: form.review.format("YYYY-MM-DD") });
    await fetch(`/customers/${form.id}`, { method: "PUT", headers: { "Content-Type": "application/json" }, body });
    setForm(null);
    setSaves(saves + 1);
  }
  return (
    <Stack spacing={2} height={600}>
      <TextField label="Search" onChange={(event) => setSearch(event.target.value)} />
      <DataGrid rows={rows.filter(({ name }) => name.includes(search))}
        columns={[...columns, { field: "Actions", renderCell: edit }]} />
      {form && <Dialog open><DialogTitle>{form.name}</DialogTitle><Stack spacing={2} p={2}>
        <DatePicker label="Review" value={form.review} onChange={(review) => setForm({ ...form, review })} />
        <TextField label="Note" value={form.note}
          onChange={({ target }) => setForm({ ...form, note: target.value })} />
        </Stack><DialogActions><Button onClick={save}>Save</Button></DialogActions></Dialog>}
      <Snackbar open={saves > 0} message="Customer saved" />
    </Stack>
  );
}
createRoot(document.getElementById("root")).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}><Customers /></LocalizationProvider>
);
"""


class MuiX(App):
    stack = "Node, single-page (React)"
    words = ("Actions",)

    def start(self):
        serve_kit(self, PACKAGES, SOURCE, review="2024-06-17", note="")

    def values(self, number):
        return {"review": DATES[number], "note": NOTES[number]}

    def perform(self, person, row):
        person.enter(person.page.get_by_label("Search"), row["name"])
        person.pause(2)
        person.click(person.row(row["name"], "[role=row]").locator("button"))
        year, month, day = row["review"].split("-")
        person.click("[role=spinbutton][aria-label=Month]")
        person.type(month + day + year)
        person.enter(person.page.get_by_label("Note"), row["note"])
        person.click(person.see("button", "Save"))
        person.wait_for(".MuiSnackbar-root")

    def records(self):
        return read_store(self)
