"""Pages that list patients and take a note on one of them, and the task that a person does on those pages."""

import itertools
import json
from dataclasses import asdict, dataclass, replace


@dataclass(frozen=True)
class Patient:
    id: str
    name: str
    born: str = "1975-06-14"
    ward: str = "North"
    contact: str = "None given"


MARA = Patient("4417", "Mara Quist", "1981-03-09", "East", "Olle Quist")  # the one who is demonstrated
ANN = Patient("5203", "Ann Lee", "1990-11-23", "North", "Sam Lee")
MARY_ANN = Patient("6871", "Mary Ann Lee", "1962-07-30", "South", "Kit Moss")
OMAR = Patient("7359", "Omar Haddad", "1955-01-17", "West", "Rana Haddad")
PATIENTS = (MARY_ANN, MARA, ANN, OMAR)
TWIN = replace(ANN, id="8846", born="1948-05-02")
NOBODY = Patient("9990", "Omar Hadda")

NOTE = "Seen on the morning round"
COLUMNS = {"Patient": "name", "Born": "born", "Ward": "ward"}
_numbers = itertools.count(1)


def each(template, patients):
    """The template once for each patient, who is `p` in it."""
    return "".join(template.format(p=patient) for patient in patients)


def as_json(patients):
    return json.dumps([asdict(patient) for patient in patients])


def document(body, script="", style=""):
    return f"""<!doctype html><html lang=en><title>Ward book</title>
    <style>body {{font: 15px sans-serif}} td, th {{padding: 4px 12px; text-align: left}} {style}</style>
    <nav><a href="/">Home</a> <a href="/help">Help</a></nav><main>{body}</main>
    <script>
    const $ = (selector) => document.querySelector(selector);
    const get = (url) => fetch(url).then((reply) => reply.json());
    async function save(event) {{
      event.preventDefault();
      const form = event.target, body = JSON.stringify(Object.fromEntries(new FormData(form)));
      await fetch("/notes", {{method: "POST", headers: {{"Content-Type": "application/json"}}, body}});
      form.reset();
      form.querySelector("[role=status]").textContent = "Note saved";
    }}
    {script}
    </script></html>"""


def listing(body, script="", style=""):
    return document(f"<h1>Patients</h1>{body}", script, style)


LINK = '<a href="/patients/{p.id}">Open</a>'


def rows(patients, columns=COLUMNS, action=LINK, tr="<tr>"):
    cells = "".join(f"<td>{{p.{field}}}</td>" for field in columns.values())
    return each(tr + cells + (f"<td>{action}</td>" if action else "") + "</tr>", patients)


def table(patients, columns=COLUMNS, action=LINK, tr="<tr>"):
    titles = "".join(f"<th>{title}</th>" for title in [*columns, *["Actions"] * bool(action)])
    return f"<table><thead><tr>{titles}</tr></thead><tbody>{rows(patients, columns, action, tr)}</tbody></table>"


ID_FIELD = '<input type=hidden name=patient_id value="{p.id}">'
HEADER = "<h2>{p.name}</h2><dl><dt>Born</dt><dd>{p.born}</dd><dt>Ward</dt><dd>{p.ward}</dd></dl>"
FORM = f"""<form onsubmit="save(event)">{ID_FIELD}<label>Note <input name=note></label>
    <button>Save</button> <span role=status></span></form>"""
CHART = HEADER + FORM


def serve_charts(site, patients, chart=CHART, path="/patients/"):
    for patient in patients:
        site[path + patient.id] = document(each(chart, [patient]))


def serve(site, patients, build=table, chart=CHART, script="", style=""):
    """A list at the root, made by `build`, and a page for each patient."""
    site["/"] = listing(build(patients), script, style)
    serve_charts(site, patients, chart)


def serve_pages(site, *pages):
    """A table that is split over numbered pages."""

    def page(call):
        number = int(call.query.get("page", 1))
        back = f'<a href="/?page={number - 1}">Previous</a>' if number > 1 else ""
        on = f'<a href="/?page={number + 1}">Next</a>' if number < len(pages) else ""
        return listing(f"{table(pages[number - 1])}<p>{back} Page {number} of {len(pages)} {on}</p>")

    site["/"] = page
    serve_charts(site, itertools.chain(*pages))


def serve_panel(site, patients, chart=CHART, script=""):
    """A list beside a panel, which fetches the chosen patient's chart."""
    site["/"] = listing(
        f"""<div style="display: flex; gap: 40px">
        {table(patients, action='<button onclick="show({p.id})">Open</button>')}<aside></aside></div>""",
        f"""async function show(id) {{ $("aside").innerHTML = await (await fetch("/patients/" + id)).text(); }}
        {script}""",
    )
    for patient in patients:
        site[f"/patients/{patient.id}"] = each(chart, [patient])


INLINE_FORM = f"""<form onsubmit="save(event)">{ID_FIELD}<input name=note aria-label=Note>
    <button>Save</button> <span role=status></span></form>"""


def opened(site):
    """The ids of the patients whose charts were asked for."""
    return [call.path.split("/")[2] for call in site.calls if call.path.startswith("/patients/")]


def type_into(box, text):
    box.click()
    box.page.keyboard.type(text)


def write_note(scope):
    type_into(scope.get_by_label("Note"), NOTE)
    scope.get_by_role("button", name="Save").click()
    scope.get_by_text("Note saved").wait_for()


def open_mara(scope, record="tr"):
    scope.locator(record).filter(has_text=MARA.name).get_by_text("Open").click()


def note_on_mara(page, record="tr"):
    open_mara(page, record)
    page.get_by_role("heading", name=MARA.name).wait_for()
    write_note(page)


def row_for(patient, /, **inputs):
    """A row whose note no other row has. `inputs` maps an input to a field of the patient."""
    fields = inputs or {"patient": "name"}
    return {name: getattr(patient, field) for name, field in fields.items()} | {"note": f"Visit {next(_numbers)} done"}


def assert_notes_land(finishes, site, workflow, *patients, **inputs):
    """Runs a row for each patient, and fails unless the site got just those notes, each on its own patient."""
    site.writes.clear()
    sheet = [row_for(patient, **inputs) for patient in patients]
    finishes(workflow, *sheet)
    assert site.written == [
        {"patient_id": patient.id, "note": row["note"]} for patient, row in zip(patients, sheet, strict=True)
    ]
