"""From a sheet's rows to tasks with lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import surefoot
from surefoot.workflow import layout, rows, tasks

ORDERS = """format: 2
url: http://shop.example/
inputs: [reference, buyer, item]
key: [reference]
steps:
  - fill: {Reference: $reference, Buyer: $buyer}
  - each: [item]
    steps:
      - click: Add line
        between_lines: true
      - fill: {Item: $item}
        which: line
  - commit: Save
"""


@pytest.fixture(scope="module")
def workflow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orders")
    (folder / "workflow.yaml").write_text(ORDERS)
    return surefoot.load(folder)


def row(reference, buyer, item):
    return {"reference": reference, "buyer": buyer, "item": item}


lines = st.tuples(st.sampled_from(["Bolt", "Nut", "$item", "${item}"]), st.sampled_from(["all", "key", "none"]))


@given(st.lists(st.lists(lines, min_size=1, max_size=4), max_size=4))
def test_an_order_has_its_own_lines_however_its_cells_are_repeated(workflow, orders):
    sheet = [
        row(f"PO-{number}" * (not index or repeats != "none"), "Ann" * (not index or repeats == "all"), item)
        for number, order in enumerate(orders)
        for index, (item, repeats) in enumerate(order)
    ]
    found = tasks.tasks_in(workflow, sheet)
    assert [[line["item"] for line in rows.lines_in(task)] for task in found] == [[i for i, _ in o] for o in orders]
    for task, order in zip(found, orders, strict=True):
        steps = [step.describe(task).split(": ", 1)[-1] for step in layout.for_row(workflow, task).steps]
        assert steps.count('click "Add line"') == len(order) - 1
        assert [step for step in steps if '"Item"' in step] == [f'fill "Item" with "{item}"' for item, _ in order]


@pytest.mark.parametrize(
    ("sheet", "because"),
    [
        ([row("PO-1", "Ann", "Bolt"), row("PO-2", "Ann", "Nut"), row("po-1", "Ann", "Nut")], "stand between them"),
        ([row("PO-1", "Ann", "Bolt"), row("PO-1", "Bob", "Nut")], "differ in a cell"),
        ([row("PO-1", "Ann", "Bolt")] * (tasks.MAX_LINES + 1), "more than 1,000 lines"),
    ],
)
def test_an_order_that_is_not_one_block_of_rows_is_refused(workflow, sheet, because):
    with pytest.raises(surefoot.SurefootError, match=because):
        tasks.tasks_in(workflow, sheet)
