from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import assume, given
from hypothesis import strategies as st

from surefoot.text import template
from surefoot.text.dates import dates, spelled, spelling_of
from surefoot.text.normal import capture, fits
from surefoot.text.numbers import Number
from surefoot.text.values import Notation, form_of, is_choice, items_of, same_value, without_markup, yes_or_no


@given(st.text(), st.text("$*#{}ab ", max_size=6))
def test_a_value_is_never_read_as_a_template(text, markup):
    value = markup + text
    bound = template.bind("($a|$b)", {"a": value, "b": "$a"})
    assert template.plain(bound) == f"({value}|$a)"
    assert not template.names(bound) and not template.has_wildcard(bound)


@pytest.mark.parametrize(
    ("pattern", "text", "fitting"),
    [
        ("Ann Lee, $*", "Ann Lee, 44 F", True),
        ("Ann Lee, $*", "Ann Lee, Jr, 44 F", False),
        ("Ticket $# Ann Lee", "Ticket #1001 Ann Lee", True),
        ("Ticket $# Ann Lee", "Ticket #1001 Mary Ann Lee", False),
        ("Ann Lee $#", "Ann Lee Jr", False),
        ("Ann Lee\n$*", "ANN LEE\nCardiology", True),
        ("Ann Lee\n$*", "Ann Lee Jr\nCardiology", False),
        ("$* · Ann Lee", "MRN 7 · Mary Ann Lee", False),
        ("Weiss", "Weiß", False),
    ],
)
def test_a_wildcard_cannot_absorb_part_of_a_name(pattern, text, fitting):
    assert fits(pattern, text) is fitting


def test_a_cell_gives_up_its_key_as_written():
    assert capture("/people/$key/$*", "/people/Ab-7/edit?x=1") == {"key": "Ab-7"}


@pytest.mark.parametrize(
    ("meant", "found", "order", "same"),
    [
        ("a\nb ", "a\r\nb", None, True),
        ("Note", "note", None, False),
        ("1234.5", "$1,234.50", None, True),
        ("1234.5", "1.234,50 €", None, True),
        ("1,234", "1234.00", None, True),
        ("1234.5", "12,345", None, False),
        ("1234.56", "1234.6", None, False),
        ("1.234", "1234", None, False),
        ("12,5", "125", None, False),
        ("1125", "1.125", None, False),
        ("3.10", "3.1", None, False),
        ("-5", "5.00", None, False),
        ("$5", "€5", None, False),
        ("00123", "123", None, False),
        ("5551234567", "(555) 123-4567", None, True),
        ("5551234567", "(555) 123-456", None, False),
        ("2026-03-25", "25 Mar 2026", None, True),
        ("2026-03-25", "03/25/2026", None, True),
        ("3/4/2026", "03/04/2026", None, True),
        ("3/4/2026", "04/03/2026", "day first", False),
        ("2026-03-04", "03/04/2026", None, False),
        ("2026-03-04", "03/04/2026", "month first", True),
        ("2026-03-04", "03/04/2026", "day first", False),
        ("2026-03-04", "March 5, 2026", None, False),
    ],
)
def test_in_format_1_a_reformatted_value_counts_only_if_it_means_the_same(meant, found, order, same):
    assert same_value(meant, found, "", Notation(dates=order)) is same


@given(st.dates(), st.dates(), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y"]))
def test_two_days_are_never_the_same(one, other, spelling):
    order = "day first" if spelling.startswith("%d") else "month first"
    if min(one, other).year >= 1000:
        assert same_value(one.isoformat(), other.strftime(spelling), "", Notation(dates=order)) is (one == other)


@given(st.integers(-(10**9), 10**9), st.integers(-3, 3))
def test_two_amounts_are_never_the_same(cents, slip):
    assert same_value(f"{cents / 100:.2f}", f"{(cents + slip) / 100:,.2f}", "", Notation()) is (slip == 0)


SPELLINGS = ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%-d %b %Y", "%B %-d, %Y")
DAYS = st.dates(date(1900, 1, 1), date(2099, 12, 31))


@given(DAYS, DAYS, st.sampled_from(SPELLINGS))
def test_one_date_shows_how_a_box_writes_every_other(shown, other, form):
    sample = spelling_of(shown.strftime(form), shown, "month first" if form.startswith("%m") else "day first")
    assume(shown.month != 5)  # May is its own abbreviation
    assert spelled(other, sample) == other.strftime(form)


@pytest.mark.parametrize("language", ["de", "fr", "es", "pt", "it", "pl", "ja", "ko"])
@given(DAYS)
def test_a_date_is_read_and_spelled_in_other_languages(language, day):
    shown, written = (format_date(each, "long", language) for each in (date(2026, 3, 25), day))
    assert dates(written) == {day}
    assert dates(spelled(day, spelling_of(shown, date(2026, 3, 25), None))) == {day}


TYPED = Notation(typed=True)


@given(st.text("0123456789.,-+$€ :/", min_size=1, max_size=8), st.text("0123456789.,-+$€ :/", min_size=1, max_size=8))
def test_without_a_form_only_the_same_text_will_do(meant, found):
    assert same_value(meant, found, "", TYPED) is (meant.strip() == found.strip())


@pytest.mark.parametrize(
    ("shown", "held", "form", "same", "different"),
    [
        ("Blue folder", "Blue folder", "", [("3.10", "3.10")], [("3.10", "3.1"), ("00420", "420"), ("aB", "ab")]),
        ("340", "340", "", [], [("12.5", "12.50")]),
        ("340", "340.00", "number", [("1125", "1,125.00"), ("1:30", "1.5")], [("1125", "1.125"), ("-1", "1")]),
        ("340", "$340.00", "number", [("€5", "5"), ("n/a", "n/a")], [("€80", "$80.00"), ("007", "7"), ("5", "")]),
        ("340.5", "340,50", "number with comma", [("1125", "1.125,00")], [("1125", "1,125"), ("1.125", "1.125")]),
        ("1:30", "1.5", "hours", [("1:20", "1.33"), ("2", "2.0"), ("0:45", "0,75")], [("1:30", "1.3"), ("2", "2.001")]),
        ("1.5", "1:30", "hours", [("0.25", "0:15")], [("1.5", "1:50")]),
        ("9:30", "09:30:00", "time", [("14:00", "14:00:00")], [("14:00", "02:00:00")]),
        ("14:30", "02:30 PM", "time with am or pm", [("0:05", "12:05 AM")], [("14:00", "02:00 AM"), ("2", "2:00 AM")]),
        ("ab-12", "AB-12", "any case", [("xy", "XY")], [("ab-12", "AB12")]),
        ("DE8937", "DE89 37", "masked", [("nl91ab", "NL91 AB")], [("-5000", "5000"), ("12.50", "1250"), ("A1", "A")]),
        ("16", "#16", "masked", [("7", "#7"), ("#7", "7")], [("7", "#17"), ("ab", "#ab")]),
        ("5551234567", "(555) 123-4567", "phone", [("555 000 1111", "(555) 000-1111")], [("-50", "50")]),
        ("2026-03-25", "03/25/2026", "month first", [("2026-03-04", "03/04/2026")], [("2026-03-04", "04/03/2026")]),
        ("2026-03-25", "25.03.2026", "day first", [("2026-03-04", "04.03.2026")], [("2026-03-04", "03.04.2026")]),
        ("2026-03-25", "2026-03-25", "date", [("25 Mar 2026", "2026-03-25")], [("03/04/2026", "2026-03-04")]),
    ],
)
def test_a_place_is_as_lenient_as_the_demonstration_showed_it_to_be(shown, held, form, same, different):
    assert form_of(shown, held, TYPED) == form
    assert [pair for pair in (*same, *different) if same_value(*pair, form, TYPED)] == same


def test_a_place_that_holds_numbers_is_known_by_that_alone():
    assert form_of("340", "340", TYPED, is_number=True) == "number"
    assert [form_of("1:30", held, TYPED, is_number=True) for held in ("90", "5400", "130")] == [
        "minutes",
        "seconds",
        None,
    ]


def test_an_amount_that_could_mean_two_is_read_as_the_demonstration_wrote_amounts():
    assert same_value("1.125", "1125", "number", Notation(mark=",", typed=True))
    assert not same_value("1.125", "1.125", "number", Notation(mark=",", typed=True))


@pytest.mark.parametrize(
    ("sent", "label", "same"),
    [
        ("in_progress", "In progress", True),
        ("7", "Open", True),
        ("A-", "A", False),
        ("-1", "1", False),
        ("12", "1-2", False),
    ],
)
def test_an_option_is_its_code_or_its_label(sent, label, same):
    assert is_choice(sent, label, ["7"]) is same


@pytest.mark.parametrize(
    ("form", "meant", "same", "different"),
    [
        ("yes or no", "yes", ["T", "true", "1"], ["f", "", "maybe"]),
        ("yes or no", "no", ["F", "", "0"], ["t", "maybe"]),
        ("hundredths", "11.25", ["1125"], ["11.25", "11250", "x"]),
        ("date", "02/03/2026", ["2026-03-02", "02.03.2026"], ["2026-02-03", "03.02.2026", "soon"]),
        ("date", "soon", ["soon"], ["later", "2026-03-02"]),
        ("time", "02/03/2026 14:30", ["2026-03-02 14:30"], ["2026-02-03 14:30"]),
        ("minutes", "1:30", ["90"], ["90.01", "1.5"]),
        ("hours", "1.5", ["1.50"], ["1.5002"]),
        ("padded", "80", ["80", "80.00", "$80"], ["8", "080"]),
        ("padded", "$80", ["$80"], ["80"]),
        ("padded", "3.10", ["3.100"], ["3.1"]),
        ("padded", "80.00", ["80"], ["80.01"]),
        ("masked", "ab12", ["AB-12"], ["AB-13"]),
        ("", "a b", ["a\xa0b"], ["a  b"]),
    ],
)
def test_each_form_passes_its_own_spellings_and_no_others(form, meant, same, different):
    notation = Notation(dates="day first", typed=True)
    assert [text for text in (*same, *different) if same_value(meant, text, form, notation)] == same


@pytest.mark.parametrize(
    ("meant", "found", "is_number", "form"),
    [
        ("02/03/2026", "2026-03-02", False, "date"),
        ("02/03/2026", "02.03.2026", False, "day first"),
        ("1:30", "1:30", False, ""),
        ("1:30", "1:30", True, ""),
        ("1:30", "1.5", True, "hours"),
        ("Ann", "ann", False, "any case"),
        ("Ann", "aNN", False, None),
        ("ab", "a-b", False, None),
        ("Ab12", "aB12", False, None),
        ("1,125", "1.125", True, "number"),
    ],
)
def test_a_form_is_the_strictest_that_fits(meant, found, is_number, form):
    assert form_of(meant, found, Notation(dates="day first", mark=","), is_number=is_number) == form


def test_in_format_1_only_a_place_that_holds_numbers_may_drop_a_zero():
    assert [same_value("3.10", found, "", Notation()) for found in ("3.1", Number("3.1"))] == [False, True]


def test_markup_is_read_as_one_line_and_a_cell_as_several_choices():
    assert without_markup("<p>a<b>b</b></p><p>c &amp; d</p>") == "ab c & d"
    assert [items_of(text) for text in ("a, b,", "a, b; c", "a\nb")] == [["a", "b"], ["a, b", "c"], ["a", "b"]]


def test_a_word_that_is_neither_yes_nor_no_is_no_answer():
    assert [yes_or_no(word) for word in ("Yes", "no", "maybe")] == [True, False, None]


def test_in_format_1_the_order_of_day_and_month_is_the_workflows():
    notation = Notation(dates="day first")
    assert [same_value("02/03/2026", found, "", notation) for found in ("2026-03-02", "2026-02-03")] == [True, False]
    assert same_value("02/03/2026 14:30", "2026-03-02 14:30", "", notation)
