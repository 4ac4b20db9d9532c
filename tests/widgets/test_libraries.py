"""One recording on each library's real widget, replayed with a value that has a near miss ahead of it."""

import json

import pytest
from form_pages import CLICK_SAVE, NOTE, TYPE_NOTE, App, Clinic
from libraries import WIDGETS, served

GROUPS = [
    ("select2", "tom", "choices", "react", "codemirror", "ace"),
    ("imask", "inputmask", "quill", "flatpickr", "jqueryui"),
]


@pytest.mark.parametrize("names", GROUPS, ids="+".join)
def test_a_column_sets_each_widget(desk, site, names):
    widgets = {name: WIDGETS[name] for name in names}
    tags = served(site, *(file for widget in widgets.values() for file in widget.files))
    app = App(fields=NOTE + "".join(widget.html for widget in widgets.values()), chrome=tags)
    moves = (widget.move for widget in widgets.values())
    desk.record(app, TYPE_NOTE, *moves, CLICK_SAVE, **{name: widget.shown for name, widget in widgets.items()})
    (ran,) = desk.run({"Cough": app}, {name: widget.wanted for name, widget in widgets.items()}).values()
    assert ran.outcome == "unverified", ran.reason
    assert [{name: body[name] for name in names} for body in ran.written] == [{n: w.sent for n, w in widgets.items()}]


def test_a_modal_that_takes_the_focus_as_it_fades_in_loses_no_text(desk, site):
    app = App(
        chrome=served(site, "bootstrap/dist/js/bootstrap.min.js", "bootstrap/dist/css/bootstrap.min.css"),
        fields=f"""<button type="button" data-bs-toggle="modal" data-bs-target=".modal">Add note</button>
        <div class="modal fade" tabindex="-1"><div class="modal-dialog"><div class="modal-content">{NOTE}
        <button>Save Encounter</button></div></div></div>""",
        buttons="",
    )

    def opens(page):
        page.get_by_text("Add note").click()
        page.locator(".modal:focus").wait_for()

    desk.record(app, opens, TYPE_NOTE, CLICK_SAVE)
    desk.finishes({"Cough": app, "Rash": app})


VIRTUAL = {
    "tabulator": (
        ("tabulator-tables/dist/js/tabulator.min.js", "tabulator-tables/dist/css/tabulator.min.css"),
        """new Tabulator('#list', {height: 500, data: people, columns: [{title: 'Patient', field: 'name', width: 300},
        {title: 'Actions', formatter: (cell) => `<a href="/patients/${cell.getData().id}">Open</a>`}]})""",
    ),
    "react-window": (("react.js",), "reactWindow('list', people)"),
}


@pytest.mark.parametrize("library", VIRTUAL)
def test_a_virtualised_list_is_scrolled_to_its_end(desk, site, library):
    files, script = VIRTUAL[library]

    class Virtual(Clinic):
        def serve(self, site):
            super().serve(site)
            people = json.dumps([{"id": id, "name": name} for id, name in self.patients])
            site["/"] = self.page(
                f'{served(site, *files)}<div id="list"></div><script>people = {people}; {script}</script>'
            )

        def enter(self, page):
            page.locator("a[href$='4107']").click()

    def app(*placed):
        patients = [(f"9{number}", f"Tomas Berg {number}") for number in range(80)]
        for index, patient in (2, ("4107", "Maria Okafor")), *placed:
            patients[index] = patient
        return Virtual(patients=tuple(patients))

    tomas, twin = ("5238", "Tomas Berg"), ("7777", "Tomas Berg")
    desk.record(app())
    desk.finishes({f"At {index}": app((index, tomas)) for index in (17, 79)})
    ran = desk.run({"Twin": app((3, tomas), (60, twin)), "Gone": app()})
    assert [(row.outcome, row.written) for row in ran.values()] == [("halted", [])] * 2
    assert "match" in ran["Twin"].reason and "No such row" in ran["Gone"].reason
