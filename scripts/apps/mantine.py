"""Mantine: search a grid of cards, open one's menu, and in a drawer set a searchable select, segments and a note."""

from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.kits import REACT, REACT_CALLS, TIERS, read_store, serve_kit

SOURCE = """
import * as M from "@mantine/core";
import "@mantine/core/styles.css";

function Page() {
  const { found, setSearch, form, setForm, set, save, saved } = useCustomers();
  return <M.MantineProvider><M.Title>Customers</M.Title>{saved && <M.Notification title="Changes saved" />}
    <M.TextInput placeholder="Search" onChange={(e) => setSearch(e.target.value)} />
    <M.SimpleGrid cols={3}>{found.map((row) => <M.Card key={row.id} withBorder>
      <M.Group justify="space-between"><M.Text fw={700}>{row.name}</M.Text><M.Menu>
        <M.Menu.Target><M.ActionIcon variant="subtle">⋯</M.ActionIcon></M.Menu.Target>
        <M.Menu.Dropdown><M.Menu.Item onClick={() => setForm(row)}>Edit</M.Menu.Item><M.Menu.Item>Delete</M.Menu.Item>
        </M.Menu.Dropdown></M.Menu></M.Group><M.Text c="dimmed">{row.email}</M.Text><M.Badge>{row.tier}</M.Badge>
    </M.Card>)}</M.SimpleGrid>
    <M.Drawer opened={Boolean(form)} onClose={() => setForm()} title={form?.name} position="right">{form && <M.Stack>
      <M.Select label="Tier" data={tiers} value={form.tier} onChange={set("tier")} searchable allowDeselect={false} />
      <M.SegmentedControl data={["Post", "Email", "Phone"]} value={form.contact} onChange={set("contact")} />
      <M.Textarea label="Note" value={form.note} onChange={(e) => set("note")(e.target.value)} />
      <M.Button onClick={save}>Save</M.Button></M.Stack>}</M.Drawer></M.MantineProvider>;
}
"""


class Mantine(App):
    stack = "Node, single-page (React)"
    words = ("Customers",)

    def start(self):
        serve_kit(
            self,
            (*REACT, "@mantine/core@7.17.8", "@mantine/hooks@7.17.8"),
            REACT_CALLS + SOURCE,
            tier="Bronze",
            contact="Post",
            note="",
        )

    def values(self, number):
        return {"tier": turn(number, *TIERS), "contact": turn(number, "Email", "Phone", "Post"), "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[placeholder=Search]", row["name"])
        person.click(person.row(row["name"], ".mantine-Card-root").locator("button"))
        person.click(person.see("[role=menuitem]", "Edit"))
        person.click(".mantine-Select-input")
        person.click(person.see("[role=option]", row["tier"]))
        person.click(person.see(".mantine-SegmentedControl-label", row["contact"]))
        person.enter("textarea", row["note"])
        person.click(person.see("button", "Save"))
        person.wait_for(".mantine-Notification-root")

    def records(self):
        return read_store(self)
