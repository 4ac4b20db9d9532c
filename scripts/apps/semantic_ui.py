"""Semantic UI: search a list of items, and in a modal set a searchable drop-down and a note."""

from apps.rig.app import App
from apps.rig.data import NOTES, turn
from apps.rig.kits import REACT, REACT_CALLS, TIERS, read_store, serve_kit

SOURCE = """
import { Button, Form, Header, Input, Item, Message, Modal } from "semantic-ui-react";
import "semantic-ui-css/components/button.css";
import "semantic-ui-css/components/dimmer.css";
import "semantic-ui-css/components/dropdown.css";
import "semantic-ui-css/components/form.css";
import "semantic-ui-css/components/input.css";
import "semantic-ui-css/components/item.css";
import "semantic-ui-css/components/message.css";
import "semantic-ui-css/components/modal.css";
import "semantic-ui-css/components/transition.css";

function Page() {
  const { found, setSearch, form, setForm, set, save, saved } = useCustomers();
  return <><Header as="h1">Customers</Header>{saved && <Message success header="Profile updated" />}
    <Input placeholder="Search..." onChange={(_, { value }) => setSearch(value)} />
    <Item.Group divided>{found.map((row) => <Item key={row.id}><Item.Content>
      <Item.Header>{row.name}</Item.Header><Item.Meta>{row.city}</Item.Meta>
      <Item.Extra><Button onClick={() => setForm(row)}>Manage</Button></Item.Extra></Item.Content></Item>)}</Item.Group>
    {form && <Modal open><Modal.Header>{form.name}</Modal.Header><Modal.Content><Form>
      <Form.Select search label="Tier" name="tier" value={form.tier} onChange={(_, { name, value }) => set(name)(value)}
        options={tiers.map((tier) => ({ text: tier, value: tier }))} />
      <Form.TextArea label="Note" name="note" value={form.note} onChange={(_, { name, value }) => set(name)(value)} />
        </Form></Modal.Content>
      <Modal.Actions><Button positive onClick={save}>Update</Button></Modal.Actions></Modal>}</>;
}
"""


class SemanticUi(App):
    stack = "Node, single-page (React)"
    words = ("Customers",)

    def start(self):
        serve_kit(
            self,
            (*REACT, "semantic-ui-react@2.1.5", "semantic-ui-css@2.5.0"),
            REACT_CALLS + SOURCE,
            tier="Bronze",
            note="",
        )

    def values(self, number):
        return {"tier": turn(number, *TIERS), "note": NOTES[number]}

    def perform(self, person, row):
        person.enter("[placeholder^=Search]", row["name"])
        person.click(person.row(row["name"], ".items > .item").locator("button"))
        person.click(".ui.dropdown")
        person.click(person.see("[role=option]", row["tier"]))
        person.enter("textarea", row["note"])
        person.click(person.see("button", "Update"))
        person.wait_for(".success.message")

    def records(self):
        return read_store(self)
