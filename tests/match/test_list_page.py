"""Where a list's HTML leads for a record, and which changes to its markup count as another way there."""

import pytest

from surefoot.match import list_page
from surefoot.text.html import parsed

HOME = "http://app.test/people/?q=x"
ROW = "<tr><td>{0}<td>{1}<td><a href='{2}/edit'>Edit</a> <a href='{2}/delete'>Delete</a>"
ANN, BO = ROW.format("Ann Lee", "Leeds", 1), ROW.format("Bo Ek", "York", 22)


def ways(html, *keys):
    return list_page.ways(parsed("text/html; charset=utf-8", html.encode()), HOME, keys)


def markup(rows, key="Bo Ek", address="22/edit"):
    return ways(f"<table>{rows}</table>", key).get(f"http://app.test/people/{address}")


def test_two_records_have_the_same_markup_and_two_controls_do_not():
    rows = ANN + BO + ROW.format("Ann Leeds", "", 3) * 20
    assert markup(rows) == markup(rows, "ANN  LEE", "1/edit") != markup(rows, address="22/delete")
    assert markup(rows) is not None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (">Edit", ">Approve"),
        ("<tr>", "<tr hidden>"),
        ("<tr>", "<tr class=locked>"),
        ("<a ", "<a aria-disabled=true "),
        ("<a ", "<a onclick='return false' "),
        ("<td>Bo Ek<td>York", "<td>York<td>Bo Ek"),
    ],
)
def test_a_row_that_may_act_otherwise_has_other_markup(old, new):
    filler = ANN * 20
    assert markup(filler + BO.replace(old, new)) not in (None, markup(filler + BO))


@pytest.mark.parametrize(
    "other", [BO, "<tr><td>Bo Ek<td><td>Locked", "<tr><td>Bo Ek <b>new</b>", ROW.format("Cy Ott", "Bo Ek", 3)]
)
def test_a_key_that_stands_twice_leads_nowhere(other):
    assert not ways(f"<table>{ANN}{BO}{other}</table>", "Bo Ek")


def test_a_near_miss_leads_nowhere():
    assert not ways(f"<table>{ANN}{BO}</table>", "Ann Le")


def test_keys_in_two_rows_do_not_look_like_keys_in_one():
    together, apart = (ways(f"<table>{ANN}{BO}</table>", "Bo Ek", town) for town in ("York", "Leeds"))
    assert together and not set(together.values()) & set(apart.values())


@pytest.mark.parametrize(
    ("html", "found"),
    [
        ("<form action=/open><p>Bo Ek</p><button name=id value='a b'>Open</button>", ["http://app.test/open?id=a+b"]),
        ("<form action=/open method=post><p>Bo Ek</p><button name=id value=2>Open</button>", []),
        ("<form action=/open><input name=ward><p>Bo Ek</p><button name=id value=2>Open</button>", []),
        ("<base href=/v2/><p><a href=2>Bo <mark>Ek</mark></a>", ["http://app.test/v2/2"]),
        ("<a href=http://other.test/2>Bo Ek</a>", []),
        ("<a href='http://[2'>Bo Ek</a>", []),
    ],
)
def test_only_a_plain_address_at_the_same_host_counts(html, found):
    assert list(ways(html, "Bo Ek")) == found
