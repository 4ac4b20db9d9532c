"""Tasks that bring values, tables and files back."""

from pathlib import Path

import pytest
from early_halts import halting_early
from shop import open_record, search
from website import Answer

from surefoot.replay.downloading import flaw

ADA = {"name": "Ada Byrne"}


def open_ada(page):
    search(page, "Ada Byrne")
    open_record(page, "Ada Byrne")


def named(*names):
    return [{"name": name} for name in names]


def test_values_and_tables_come_from_the_right_record_on_every_run(shop, show, replay):
    workflow = show("/customers", open_ada, ADA, outputs={"owed": "120.50", "payments": "Payments"})
    for _ in range(2):
        with halting_early(""):
            ada, bo, di, twin = replay(workflow, *named("Ada Byrne", "Bo Chen", "Di Evans", "Jo Twin"), batch=None)
        assert ada.outcome == "read"
        assert (bo.outcome, bo.ok, bo.outputs["owed"]) == ("read", True, "75.00")
    assert [payment["Amount"] for payment in bo.outputs["payments"]] == ["31.00", "32.00", "33.00"]
    assert (di.outcome, di.outputs) == ("read", {"owed": "1,310.00", "payments": []})
    assert (twin.outcome, twin.outputs, shop.posts) == ("halted", {}, 0)


def test_nothing_is_read_from_another_records_page_and_no_write_leaves(shop, site, show, replay):
    workflow = show("/customers", open_ada, ADA, outputs={"owed": "120.50"})
    page = site.routes["GET /customers/*"]
    site["/customers/42"] = lambda call: page(call) + "<script>fetch('/seen', {method: 'POST'})</script>"
    site["/customers/44"] = lambda call: page(call).replace("Di Evans", "Di Evanson")
    with halting_early("Evanson"):
        bo, di = replay(workflow, *named("Bo Chen", "Di Evans"), timeout=2)
    assert (bo.outputs, di.outcome, di.outputs, site.writes) == ({"owed": "75.00"}, "halted", {}, [])


def test_a_download_is_kept_only_if_it_is_the_records_file(shop, site, show, replay):
    def download(page):
        open_ada(page)
        with page.expect_download():
            page.get_by_text("Statement").click()

    workflow = show("/customers", download, ADA)
    (bo,) = replay(workflow, *named("Bo Chen"))
    path = Path(bo.outputs["file"])
    assert (bo.outcome, path.read_text()) == ("read", "%PDF-1.4 statement of Bo Chen")
    assert path.is_relative_to(workflow.folder / "runs")

    shop.statement = lambda _: "<!doctype html><h1>Please sign in</h1>"
    site["/customers/44/statement"] = Answer("<h1>Server error</h1>", 500)
    cy, di = replay(workflow, *named("Cy Dunn", "Di Evans"), timeout=2)
    assert [(each.outcome, each.cause, each.outputs) for each in (cy, di)] == [("halted", "download_failed", {})] * 2


@pytest.mark.parametrize(
    ("name", "start", "is_file"),
    [
        ("a.pdf", b"%PDF-1.7", True),
        ("a.csv", b"id,name", True),
        ("a.xls", b"<html><table>", True),
        ("a.json", b'{"id": 1}', True),
        ("a.csv", b"", False),
        ("a.csv", b'{"error": "denied"}', False),
        ("a.csv", b"\xef\xbb\xbf <!DOCTYPE html>", False),
        ("a.xlsx", b"Access denied", False),
    ],
)
def test_a_file_must_be_of_the_kind_that_its_name_says(name, start, is_file):
    assert bool(flaw(name, start)) is not is_file


def test_a_value_is_read_from_pixels(shop, show, replay):
    workflow = show(
        "/customers", lambda page: open_record(page, "Ada Byrne"), ADA, pixels=True, outputs={"owed": "120.50"}
    )
    (bo,) = replay(workflow, *named("Bo Chen"))
    assert (bo.outcome, bo.outputs) == ("read", {"owed": "75.00"}), bo.reason
