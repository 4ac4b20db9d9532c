"""React Suite: search a table, and in a modal set a searchable picker, a toggle and a note."""

from apps.rig.app import App
from apps.rig.kits import REACT, REACT_CALLS, TierNoteActive, serve_kit

SOURCE = """
import * as S from "rsuite";
import "rsuite/dist/rsuite.min.css";

function Page() {
  const { found, setSearch, form, setForm, set, save, saved } = useCustomers();
  const { Column, HeaderCell, Cell } = S.Table;
  return <><h3>Customers</h3>{saved && <S.Message type="success">The customer was updated.</S.Message>}
    <S.Input placeholder="Search" onChange={setSearch} />
    <S.Table data={found} height={500}>{["Name", "City", "Tier"].map((title) => <Column key={title} width={200}>
      <HeaderCell>{title}</HeaderCell><Cell dataKey={title.toLowerCase()} /></Column>)}
      <Column fixed="right"><HeaderCell>Action</HeaderCell>
      <Cell>{(row) => <S.Button appearance="link" onClick={() => setForm(row)}>Edit</S.Button>}</Cell></Column>
        </S.Table>
    {form && <S.Modal open><S.Modal.Header><S.Modal.Title>{form.name}</S.Modal.Title></S.Modal.Header><S.Modal.Body>
      <S.Form formValue={form} onChange={setForm}><S.Form.Group controlId="tier">
        <S.Form.ControlLabel>Tier</S.Form.ControlLabel>
        <S.Form.Control name="tier" accepter={S.SelectPicker} data={tiers.map((value) => ({ label: value, value }))} />
      </S.Form.Group><S.Toggle checked={form.active} onChange={set("active")}>Active</S.Toggle>
      <S.Form.Group controlId="note"><S.Form.ControlLabel>Note</S.Form.ControlLabel><S.Form.Control name="note" />
      </S.Form.Group></S.Form></S.Modal.Body><S.Modal.Footer><S.Button onClick={save}>Ok</S.Button></S.Modal.Footer>
    </S.Modal>}</>;
}
"""


class RSuite(TierNoteActive, App):
    stack = "Node, single-page (React)"
    words = ("Customers",)

    def start(self):
        serve_kit(self, (*REACT, "rsuite@5.76.3"), REACT_CALLS + SOURCE, tier="Bronze", note="", active=True)

    def perform(self, person, row):
        person.enter("[placeholder=Search]", row["name"])
        person.click(person.row(row["name"], "[role=row]").locator("button"))
        person.pause(6)
        person.click(".rs-picker-toggle")
        person.click(person.see("[role=option]", row["tier"]))
        if row["active"] == "no":
            person.click(".rs-toggle-presentation")
        person.enter("#note", row["note"])
        person.click(person.see("button", "Ok"))
        person.wait_for(".rs-message")
