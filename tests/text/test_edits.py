"""A changed line is replayed on each record's own text, which keeps its other lines."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.errors import Halt
from surefoot.text import edits

EDIT = "$*\ncity: '$city',\n$*"


def observed(old, new):
    return edits.observed(old, new, lambda line: line.replace("Bath", "$city"))


def test_a_value_that_was_changed_beside_its_label_is_an_edit():
    assert observed("name: 'Ann',\n  city: 'York',", "name: 'Ann',\n  city: 'Bath',") == EDIT


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ann\nYork", "Ann\nBath"),
        ("Ann\ncity: York", "Ann\ntown: Bath"),
        ("Ann\ncity: York", "Anne\ncity: Bath"),
        ("Ann\ncity: York", "Ann\ncity: Bath\nnew"),
        ("city: Hull\ncity: York", "city: Hull\ncity: Bath"),
    ],
    ids=["no label", "another label", "a change with no input", "a new line", "two such lines"],
)
def test_any_other_change_is_none(old, new):
    assert observed(old, new) == ""


@given(st.lists(st.text("abc $*'", max_size=6), max_size=4), st.text("abc $*.", max_size=6), st.integers(0, 4))
def test_only_the_one_line_changes(others, city, at):
    def text(value):
        return "\n".join([*others[:at], f"  city: '{value}',", *others[at:]])

    assert edits.applied(EDIT, text("York"), {"city": city}) == text(city)


@pytest.mark.parametrize(
    ("text", "city", "because"),
    [
        ("town: 'York',", "Bath", "0 lines"),
        ("city: 'York',\ncity: 'Hull',", "Bath", "2 lines"),
        ("city: 'York',", "x', admin: 'yes", "would break"),
        ("city: 'York',", "Bath\\", "would break"),
        ("city: 'York',", "Bath\nAvon", "would break"),
    ],
)
def test_a_row_halts_unless_the_line_is_clear_and_its_value_stays_inside(text, city, because):
    with pytest.raises(Halt, match=because):
        edits.applied(EDIT, text, {"city": city})
