"""Optional fields, `only_if`, branches, equal rows, and two apps in one task."""

from early_halts import halting_early
from shop import enter, open_record, save
from website import Website

from surefoot.author.record.journal import Header
from surefoot.author.record.recording import Declared
from surefoot.service import record

SHOWN = {"name": "Ada Byrne", "city": "Wells", "tier": "Silver"}


def editing(name, **fields):
    def task(page):
        open_record(page, name)
        page.get_by_text("Edit").click()
        enter(page, **fields)
        save(page)

    return task


def stored(shop, name, *columns):
    return [shop.named(name)[0][column] for column in columns]


def test_an_empty_optional_cell_and_an_unmet_condition_leave_the_record_alone(shop, show, replay):
    task = editing("Ada Byrne", city="Wells", tier="Silver")
    workflow = show("/customers", task, SHOWN, shop.source, optional=("tier",), only_if={"Status": "Open"})
    bo, cy, di = replay(
        workflow,
        {"name": "Bo Chen", "city": "Rye", "tier": ""},
        {"name": "Cy Dunn", "city": "Rye", "tier": "Gold"},
        {"name": "Di Evans", "city": "", "tier": "Bronze"},
    )
    assert (bo.outcome, stored(shop, "Bo Chen", "city", "tier")) == ("verified", ["Rye", "Silver"])
    assert (cy.outcome, cy.cause, '"Closed"' in cy.reason) == ("skipped", "condition_unmet", True)
    assert (di.outcome, di.cause, shop.posts) == ("halted", "empty_input", 2)


def test_a_second_demonstration_teaches_a_branch(shop, site, person, show, replay):
    first = show("/customers", editing("Ada Byrne", city="Wells", tier="Silver"), SHOWN)
    trade = {"name": "Bo Chen", "city": "Rye", "tier": "Trade", "vat": "GB 123"}
    url = f"{site.url}/customers"
    header, folder = record.branch_of(first.folder, Header(url, trade, declared=Declared(branch="tier")))
    task = editing("Bo Chen", city="Rye", tier="Trade", vat="GB 123")
    person.context.cookies()
    person.demonstrate(url, folder, trade, task, rehearse=True, declared=header.declared)
    workflow = record.add_branch(first.folder, person.compiled).workflow

    results = replay(
        workflow,
        {"name": "Cy Dunn", "city": "Ely", "tier": "Trade", "vat": "GB 456"},
        {"name": "Di Evans", "city": "Ely", "tier": "Bronze", "vat": ""},
        {"name": "Ada Byrne", "city": "Ely", "tier": "Gold", "vat": "GB 789"},
    )
    assert [result.outcome for result in results] == ["verified", "verified", "halted"]
    assert stored(shop, "Cy Dunn", "tier", "vat") == ["Trade", "GB 456"]
    assert (stored(shop, "Di Evans", "tier", "vat"), "would be lost" in results[2].reason) == (["Bronze", ""], True)


def test_equal_rows_are_each_written_if_the_user_says_so_and_a_rerun_doubles_none(shop, show, replay):
    def add_line(page):
        open_record(page, "PO-1")
        enter(page, item="Nut", quantity="30")
        save(page, "Add")

    workflow = show("/orders", add_line, {"reference": "PO-1", "item": "Nut", "quantity": "30"})
    row = {"reference": "PO-2", "item": "Bolt", "quantity": "2"}
    for choice, outcomes in ("once", "verified skipped"), ("each", "skipped verified"), ("each", "skipped skipped"):
        results = replay(workflow, row, row, batch="one", equal_rows=choice)
        assert [result.outcome for result in results] == outcomes.split()
    assert shop.lines_of("PO-2") == [("Latch", "6"), ("Bolt", "2"), ("Bolt", "2")]


def test_a_value_is_read_in_one_app_and_written_in_another(shop, site, show, replay, request):
    register = Website()
    request.addfinalizer(register.close)
    towns = {"Ada Byrne": "Wells", "Bo Chen": "Truro", "Cy Dunn": "Ripon"}
    rows = "".join(f"<tr><td><a href=/people/{n + 71}>{name}</a></td><td>{n}</td></tr>" for n, name in enumerate(towns))
    register["/"] = f"<h1>Register</h1><table><tr><th>Person</th><th>Moves</th></tr>{rows}</table>"
    for number, (name, town) in enumerate(towns.items(), 71):
        register[f"/people/{number}"] = f"<h1>{name}</h1><dl><dt>Town</dt><dd>{town}</dd></dl>"

    def task(page):
        open_record(page, "Ada Byrne")
        page.goto(f"{site.url}/customers")
        editing("Ada Byrne", city="Wells")(page)

    workflow = show(register.url, task, {"name": "Ada Byrne"}, outputs={"town": "Wells"})
    with halting_early("No such row"):
        bo, di = replay(workflow, {"name": "Bo Chen"}, {"name": "Di Evans"})
    assert (bo.outcome, bo.outputs, stored(shop, "Bo Chen", "city")) == ("verified", {"town": "Truro"}, ["Truro"])
    assert (di.outcome, shop.posts) == ("halted", 2)
