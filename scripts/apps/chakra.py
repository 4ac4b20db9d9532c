"""Chakra UI: search, unfold a customer in an accordion, and set a select, a switch and a note there."""

from apps.rig.app import App
from apps.rig.kits import REACT, REACT_CALLS, TierNoteActive, serve_kit

SOURCE = """
import * as K from "@chakra-ui/react";

function Page() {
  const { found, setSearch, form, setForm, set, save, saved } = useCustomers();
  return <K.ChakraProvider><K.Heading>Customers</K.Heading>
    {saved && <K.Alert status="success">Account updated.</K.Alert>}
    <K.Input placeholder="Search" onChange={(e) => setSearch(e.target.value)} />
    <K.Accordion index={found.findIndex((row) => row.id === form?.id)} onChange={(index) => setForm(found[index])}>
    {found.slice(0, 20).map((row) => <K.AccordionItem key={row.id}><h2><K.AccordionButton>
      <K.Box as="span" flex="1" textAlign="left">
      {row.name}</K.Box><K.Badge>{row.tier}</K.Badge><K.AccordionIcon /></K.AccordionButton></h2>
      <K.AccordionPanel>{form?.id === row.id && <K.Stack><K.FormControl><K.FormLabel>Tier</K.FormLabel>
        <K.Select value={form.tier} onChange={(e) => set("tier")(e.target.value)}>
        {tiers.map((tier) => <option key={tier}>{tier}</option>)}</K.Select></K.FormControl>
        <K.FormControl><K.FormLabel>Active</K.FormLabel>
        <K.Switch isChecked={form.active} onChange={(e) => set("active")(e.target.checked)} /></K.FormControl>
        <K.FormControl><K.FormLabel>Note</K.FormLabel>
        <K.Textarea value={form.note} onChange={(e) => set("note")(e.target.value)} /></K.FormControl>
        <K.Button onClick={save}>Save</K.Button></K.Stack>}</K.AccordionPanel></K.AccordionItem>)}
    </K.Accordion></K.ChakraProvider>;
}
"""


class Chakra(TierNoteActive, App):
    stack = "Node, single-page (React)"
    words = ("Customers",)

    def start(self):
        serve_kit(
            self,
            (
                *REACT,
                "@chakra-ui/react@2.10.5",
                "@emotion/react@11.14.0",
                "@emotion/styled@11.14.0",
                "framer-motion@11.18.2",
            ),
            REACT_CALLS + SOURCE,
            tier="Bronze",
            note="",
            active=True,
        )

    def perform(self, person, row):
        person.enter("[placeholder=Search]", row["name"])
        person.click(person.see("h2 button > span", row["name"]))
        person.pause(6)
        person.choose("select", row["tier"])
        if row["active"] == "no":
            person.click(".chakra-switch__track")
        person.enter("textarea", row["note"])
        person.click(person.see("button", "Save"))
        person.wait_for("[role=alert]")
