"""Radix Themes: search, open a row's menu, and in a dialog set a select, a switch and a note."""

from apps.rig.app import App
from apps.rig.kits import REACT, REACT_CALLS, TierNoteActive, serve_kit

SOURCE = """
import * as R from "@radix-ui/themes";
import "@radix-ui/themes/styles.css";

function Page() {
  const { found, setSearch, form, setForm, set, save, saved } = useCustomers();
  const line = (row) => <R.Table.Row key={row.id}><R.Table.RowHeaderCell>{row.name}</R.Table.RowHeaderCell>
    <R.Table.Cell>{row.email}</R.Table.Cell><R.Table.Cell><R.DropdownMenu.Root><R.DropdownMenu.Trigger>
    <R.IconButton variant="ghost"><R.DropdownMenu.TriggerIcon /></R.IconButton></R.DropdownMenu.Trigger>
    <R.DropdownMenu.Content><R.DropdownMenu.Item onSelect={() => setForm(row)}>Edit</R.DropdownMenu.Item>
    <R.DropdownMenu.Item>Delete</R.DropdownMenu.Item></R.DropdownMenu.Content></R.DropdownMenu.Root></R.Table.Cell>
    </R.Table.Row>;
  return <R.Theme><R.Heading>Customers</R.Heading>
    {saved && <R.Callout.Root><R.Callout.Text>Customer has been updated.</R.Callout.Text></R.Callout.Root>}
    <R.TextField.Root placeholder="Filter names…" onChange={(e) => setSearch(e.target.value)} />
    <R.Table.Root><R.Table.Header><R.Table.Row>{["Name", "Email", ""].map((title) =>
      <R.Table.ColumnHeaderCell key={title}>{title}</R.Table.ColumnHeaderCell>)}</R.Table.Row></R.Table.Header>
      <R.Table.Body>{found.slice(0, 20).map(line)}</R.Table.Body></R.Table.Root>
    {form && <R.Dialog.Root open><R.Dialog.Content><R.Dialog.Title>Edit customer</R.Dialog.Title>
      <R.Dialog.Description>Make changes to {form.name}.</R.Dialog.Description><R.Flex direction="column" gap="3">
      <label><R.Text as="div">Tier</R.Text><R.Select.Root value={form.tier} onValueChange={set("tier")}>
        <R.Select.Trigger /><R.Select.Content>{tiers.map((tier) =>
        <R.Select.Item key={tier} value={tier}>{tier}</R.Select.Item>)}</R.Select.Content></R.Select.Root></label>
      <R.Text as="label"><R.Switch checked={form.active} onCheckedChange={set("active")} /> Active</R.Text>
      <label><R.Text as="div">Note</R.Text>
        <R.TextArea value={form.note} onChange={(e) => set("note")(e.target.value)} />
      </label><R.Button onClick={save}>Save changes</R.Button></R.Flex></R.Dialog.Content></R.Dialog.Root>}</R.Theme>;
}
"""


class Radix(TierNoteActive, App):
    stack = "Node, single-page (React)"
    words = ("Customers",)

    def start(self):
        serve_kit(self, (*REACT, "@radix-ui/themes@3.2.1"), REACT_CALLS + SOURCE, tier="Bronze", note="", active=True)

    def perform(self, person, row):
        person.enter("[placeholder^=Filter]", row["name"])
        person.click(person.row(row["name"]).locator("button"))
        person.click(person.see("[role=menuitem]", "Edit"))
        person.click("[role=combobox]")
        person.click(person.see("[role=option]", row["tier"]))
        person.tick("[role=switch]", row["active"])
        person.enter("textarea", row["note"])
        person.click(person.see("button", "Save changes"))
        person.wait_for(".rt-CalloutRoot")
