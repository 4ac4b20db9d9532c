"""A key that reads right in a picture, and the second opinions on its spelling."""

from dataclasses import replace

import pytest
from screens import table

from surefoot.match import spelling
from surefoot.match.find import find
from surefoot.workflow.parts import CLICKABLE, Target

ANN, OMAR = {"Name": "Ann Lee", "Kin": "Rosa Berg"}, {"Name": "Omar Eze", "Kin": "Hugo Ito"}


def doubt(rows, *columns, searched=False, own="", is_accepted=False):
    """About the first row, which is asked for by these columns."""
    screen, row = replace(table(rows), optical=True), {column: rows[0][column] for column in columns}
    found, keys = find(screen, Target("Open", row=row), CLICKABLE), list(row.values())
    return spelling.doubt(
        screen, found, keys, searched=keys if searched else (), text_of=lambda _: own, is_accepted=is_accepted
    )


def test_a_name_is_not_taken_from_the_picture_alone_unless_that_risk_is_accepted():
    assert "accept_lookalikes: true" in doubt([ANN, OMAR], "Name")
    assert not doubt([ANN, OMAR], "Name", is_accepted=True)


@pytest.mark.parametrize(("own", "is_sure"), [("ANN  Lee", True), ("Lee, Ann", True), ("Ann", False), ("Open", False)])
def test_the_page_s_own_text_confirms_a_key_that_it_holds(own, is_sure):
    assert (not doubt([ANN, OMAR], "Name", own=own)) == is_sure


def test_the_page_s_own_text_outranks_a_search_and_an_accepted_risk():
    own = "\N{CYRILLIC CAPITAL LETTER A}nn Lee"
    assert "\\u0430nn" in doubt([ANN], "Name", own=own, searched=True, is_accepted=True)


@pytest.mark.parametrize(
    ("rows", "is_sure"),
    [
        ([ANN], True),
        ([ANN, OMAR | {"Name": "Ann Leeds"}, OMAR | {"Kin": "Ann Lee"}], True),
        ([ANN, OMAR], False),
        ([ANN | {"Kin": "Ann Lee"}], False),
    ],
    ids=["one hit", "further hits", "not filtered", "a hit by another cell"],
)
def test_a_search_confirms_a_key_only_if_it_shows_to_have_gone_by_it(rows, is_sure):
    assert (not doubt(rows, "Name", searched=True)) == is_sure


@pytest.mark.parametrize(
    ("ids", "is_sure"),
    [
        (["2345"], True),
        (["1005", "987"], True),
        (["INV-1005", "INV-987"], True),
        (["1005"], False),
        (["1005", "987", "9B7"], False),
        (["AB-1005", "XO-987"], False),
    ],
)
def test_a_number_with_a_0_or_a_1_is_sure_among_numbers_of_its_form(ids, is_sure):
    assert (not doubt([{"Id": each} for each in ids], "Id")) == is_sure


@pytest.mark.parametrize(("other", "is_sure"), [("2346", True), ("2345", False)])
def test_a_sure_key_is_enough_beside_a_name_if_no_other_record_has_it(other, is_sure):
    assert (not doubt([ANN | {"Id": "2345"}, OMAR | {"Id": other}], "Name", "Id")) == is_sure
