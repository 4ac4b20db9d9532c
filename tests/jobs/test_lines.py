"""Orders with any number of lines. The shop's database is the judge."""

import pytest
from shop import enter, save

SHOWN = {"reference": "PO-7", "buyer": "Cy Dunn", "item": ["Bolt", "Nut"], "quantity": ["12", "30"]}
LINES = [("Latch", "5"), ("Bolt", "7"), ("Bolt", "7")]


def order(reference, lines):
    """As people keep it, with the order's cells on its first row only."""
    rows = [{"reference": "", "buyer": "", "item": item, "quantity": quantity} for item, quantity in lines]
    return [rows[0] | {"reference": reference, "buyer": "Bo Chen"}, *rows[1:]]


def together(page):
    page.get_by_text("New order").click()
    enter(page, reference="PO-7", buyer="Cy Dunn", item="Bolt", quantity="12")
    page.get_by_text("Add line").click()
    enter(page, item="Nut", quantity="30")
    save(page)


def one_by_one(page):
    page.get_by_text("New draft").click()
    enter(page, reference="PO-7", buyer="Cy Dunn")
    save(page, "Create")
    for item, quantity in zip(SHOWN["item"], SHOWN["quantity"], strict=True):
        enter(page, item=item, quantity=quantity)
        save(page, "Add")


@pytest.fixture(params=[pytest.param("database", marks=pytest.mark.long), "app"])
def source(request, shop):
    return shop.source if request.param == "database" else None


def test_lines_that_are_saved_together_are_all_held_and_proven(shop, source, show, replay):
    workflow = show("/orders", together, SHOWN, source, key=("reference",))
    assert "each:" in (workflow.folder / "workflow.yaml").read_text()
    results = replay(workflow, *order("PO-8", LINES), *order("PO-9", LINES[:1]))
    assert [(result.row, result.outcome) for result in results] == [(1, "verified"), (4, "verified")]
    assert (shop.lines_of("PO-8"), shop.lines_of("PO-9")) == (LINES, LINES[:1])

    for reference, spoilt in ("PO-10", {"item-1": ""}), ("PO-11", {"item-9": "Nut", "quantity-9": "1"}):
        shop.before_write = lambda data, spoilt=spoilt: data | spoilt
        (result,) = replay(workflow, *order(reference, LINES), timeout=1.5)
        assert result.outcome == "refuted", result.reason

    shop.form_script = """document.forms[0].addEventListener("formdata", ({formData}) => {
        formData.set("item-9", "Hinge"); formData.set("quantity-9", "3"); })"""
    (result,) = replay(workflow, *order("PO-12", LINES), timeout=1.5)
    assert (result.outcome, shop.lines_of("PO-12")) == ("halted", []) and "further line" in result.reason


def test_lines_that_are_saved_alone_go_on_at_the_right_line(shop, site, source, show, replay):
    workflow = show("/orders", one_by_one, SHOWN, source, key=("reference",))
    page = site.routes["GET /orders/*"]
    site["/orders/*"] = lambda call: page(call).replace("<option>Bolt", "<option>Gone")
    (stopped,) = replay(workflow, *order("PO-8", LINES), timeout=1.5, batch="one")
    assert (stopped.outcome, stopped.cause, shop.lines_of("PO-8")) == ("unknown", "lines_left", LINES[:1])

    site["/orders/*"] = page
    (finished,) = replay(workflow, *order("PO-8", LINES), batch="one")
    assert (finished.outcome, shop.lines_of("PO-8")) == ("verified", LINES), finished.reason
