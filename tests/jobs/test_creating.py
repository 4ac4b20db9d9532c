"""Tasks that add a record. The shop's database is the judge."""

import pytest
from shop import enter, save, search
from website import Answer, redirect

EVE = {"name": "Eve Ford", "email": "eve@example.com", "city": "Wells"}
GIL = {"name": "Gil Hay", "email": "gil@example.com", "city": "Ely"}
BO = {"name": "Bo Chen", "email": "bo@example.com", "city": "York"}


def add_eve(page):
    search(page, EVE["name"])
    page.get_by_text("New customer").click()
    enter(page, **EVE)
    save(page)


@pytest.fixture(params=[pytest.param("database", marks=pytest.mark.long), "app"])
def workflow(request, shop, show):
    source = shop.source if request.param == "database" else None
    return show("/customers", add_eve, EVE, source, key=("name",), optional=("city",), outputs={"number": "C-1047"})


def test_a_record_is_made_once_and_only_if_its_key_is_new(workflow, shop, replay):
    ivy = {"name": "Ivy Jones", "email": "ivy@example.com", "city": ""}
    twin = {"name": "Jo Twin", "email": "jo1@example.com", "city": "Ely"}
    results = replay(workflow, GIL, BO, BO | {"email": "other@example.com"}, twin, ivy, batch="one")
    assert [result.outcome for result in results] == ["verified", "skipped", "halted", "halted", "verified"]
    assert [result.outputs for result in results[:2]] == [{"number": "C-1048"}, {"number": "C-1042"}]
    assert (shop.named("Gil Hay")[0]["number"], shop.posts) == ("C-1048", 3)

    again, filled_in = replay(workflow, GIL, ivy | {"city": "Rye"}, batch="one")
    assert (again.outcome, again.outputs) == ("skipped", {"number": "C-1048"})
    assert (filled_in.outcome, shop.posts) == ("halted", 3)


def test_a_new_record_is_judged_by_the_data_and_not_by_the_reply(workflow, shop, replay):
    shop.before_write = lambda data: data | {"email": ""}
    (spoilt,) = replay(workflow, GIL, timeout=2)
    assert spoilt.outcome == "refuted", spoilt.reason

    shop.before_write, shop.after_write = lambda data: data, lambda: Answer("Bad gateway", 502)
    kim = GIL | {"name": "Kim Low"}
    outcomes = [replay(workflow, kim, timeout=2, batch="lost reply")[0].outcome for _ in range(2)]
    assert (outcomes, len(shop.named("Kim Low"))) == (["verified", "skipped"], 1)


def test_a_new_record_that_only_the_list_leads_to_is_proven_on_its_own_page(shop, site, show, replay):
    def listing(call):
        found = shop.sql("select * from customers where name like ?", f"%{call.query.get('q', '')}%")
        lines = (f"<tr><td>{each['id']}<td><a href=/customers/{each['id']}?from=7>{each['name']}</a>" for each in found)
        form = "<form><label>Search <input name=q></label><button>Find</button></form>"
        new = "<a href=/customers/new>New customer</a>"
        return f"<p role=status>Customers</p>{form}{new}<table><tr><th>ID<th>Name{''.join(lines)}</table>"

    site["/customers"], shop.after_write = listing, lambda: redirect("/customers")
    workflow = show("/customers", add_eve, EVE, key=("name",))
    assert replay(workflow, GIL)[0].outcome == "verified"
    shop.before_write = lambda data: data | {"email": ""}
    assert replay(workflow, GIL | {"name": "Kim Low"}, timeout=1.5)[0].outcome == "refuted"
