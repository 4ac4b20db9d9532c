"""Tasks that read, create or have lines, recorded and changed in the studio. The shop's database is the judge."""

import html
import re

import pytest
from bar_buttons import Bar
from shop import Shop, enter, open_record, save, search
from studio_pages import forms_of, table_in, words


@pytest.fixture
def shop(site, store):
    return Shop(site, store)


@pytest.fixture
def forms(tmp_path, person):
    with forms_of(tmp_path / "work", person.cdp_url) as opened:
        yield opened


@pytest.fixture
def recorded(forms, person, site):
    """The page that the studio shows once the task has been demonstrated."""

    def record(path, sheet, task, **fields):
        with person.context.expect_page() as opened:
            recording = forms.press(forms.drop("/new", sheet), "Record", name="task", url=site.url + path, **fields)
        Bar(opened.value).shows("Recording")
        task(opened.value)
        page = forms.ended(forms.post(recording.url, data={"do": "stop"}))
        opened.value.close()
        return page

    return record


def results_of(forms, sheet):
    ended = forms.ended(forms.press(forms.drop("/w/task/run", sheet), "Run all rows"))
    return table_in(forms.get(html.unescape(re.search(r'href="([^"]*/results/[^"]*)"', ended.text)[1])).content)


def test_a_value_that_is_read_with_the_bar_comes_back_in_the_results(forms, recorded, shop):
    def task(page):
        open_record(page, "Ada Byrne")
        Bar(page).press("Read this value")
        Bar(page).shows("Click the value")
        page.get_by_text("120.50").click()
        Bar(page).shows('Each row will bring back "Balance".')

    unfinished = recorded("/customers", "name,town\nAda Byrne,Nowhere\n", task)
    assert "town never appeared" in words(unfinished) and "surefoot compile" not in unfinished.text
    review = forms.ended(forms.press(unfinished, "Make the workflow", input="name"))
    assert "Nothing. It only reads." in words(review)
    assert "is now called" in words(forms.ended(forms.press(review, "Rename", input="Balance", new="owed")))
    results = results_of(forms, "name\nBo Chen\nDi Evans\n")
    assert [(row["outcome"], row["owed"]) for row in results] == [("read", "75.00"), ("read", "1,310.00")]
    assert shop.posts == 0


@pytest.mark.long
def test_a_key_that_is_marked_afterwards_keeps_a_record_from_being_made_twice(forms, recorded, shop):
    def task(page):
        search(page, "Eve Ford")
        page.get_by_text("New customer").click()
        enter(page, name="Eve Ford", email="eve@example.com", city="Wells")
        save(page)

    review = recorded("/customers", "name,email,city\nEve Ford,eve@example.com,Wells\n", task)
    assert "Mark a key for such a task" in words(review)
    path = forms.folder / "task/workflow.yaml"
    path.write_text(path.read_text().replace("\nsteps:\n", "\nsteps:\n  # As sales want it\n"))
    review = forms.ended(forms.press(forms.get(review.url), "Mark as the key", key="name"))
    assert 'The key is now "name".' in words(review)
    review = forms.ended(forms.press(review, "Mark as optional", optional="city"))
    assert "may now be empty" in words(review) and "# As sales want it" in path.read_text() and shop.posts == 1

    sheet = "name,email,city\nBo Chen,new@example.com,Ely\nGil Hay,gil@example.com,\nIvy Jones,,Rye\n"
    assert [row["outcome"] for row in results_of(forms, sheet)] == ["halted", "verified", "halted"]
    assert [len(shop.named(name)) for name in ("Bo Chen", "Gil Hay", "Ivy Jones")] == [1, 1, 0]


def test_rows_with_one_key_are_demonstrated_and_run_as_lines(forms, recorded, shop):
    def task(page):
        page.get_by_text("New order").click()
        enter(page, reference="PO-7", buyer="Cy Dunn", item="Bolt", quantity="12")
        page.get_by_text("Add line").click()
        enter(page, item="Nut", quantity="30")
        save(page)

    sheet = "reference,buyer,item,quantity\nPO-7,Cy Dunn,Bolt,12\nPO-7,Cy Dunn,Nut,30\nPO-8,Bo Chen,Latch,5\n"
    review = recorded("/orders", sheet, task, key="reference")
    assert "is now called" in words(forms.ended(forms.press(review, "Rename", input="item", new="part")))
    results = results_of(forms, sheet.replace("item", "part"))
    assert [row["outcome"] for row in results] == ["skipped", "skipped", "verified"]
    assert (shop.lines_of("PO-8"), shop.posts) == ([("Latch", "5")], 2)
