from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlfmt import format_value

from surefoot.sheets.formats.cells import formula_escaped, formula_unescaped, shown
from surefoot.sheets.formats.grid import Number, Unclear

MARCH_15 = 45000
MORNING = MARCH_15 + (8 * 3600 + 30 * 60 + 45) / 86400


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (123456789012345, "General", "123456789012345"),
        (123456789012, "@", "123456789012"),
        (0.1 + 0.2, "General", "0.3"),
        (0.0000001, "General", "0.0000001"),
        (-0.0, "General", "0"),
        (1.005, "0.00", "1.01"),
        (-1234.5, "#,##0.00", "-1,234.50"),
        (0.07, "0%", "7%"),
        (0.5, "#.##", ".5"),
        (0, '#,##0;(#,##0);"-"??', "-"),
        (12345678, "000-00-0000", "012-34-5678"),
        (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234"),
        (1234.5, '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)', "$1,234.50"),
        (5, "#,##0.00\\ [$€-407]", "5.00 €"),
        (12.5, 'General" kg"', "12.5 kg"),
        (MARCH_15, "dd.mm.yyyy", "15.03.2023"),
        (MARCH_15, "[$-409]mmm d, yyyy;@", "Mar 15, 2023"),
        (MARCH_15, "[$-1010407]d/m/yyyy", "15/3/2023"),
        (MARCH_15, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2023-03-15"),
        (MORNING, "h:mm AM/PM", "8:30 AM"),
        (MORNING, "hh:mm:ss.00", "08:30:45.00"),
        (MORNING, "h", "8"),
        (MARCH_15 + 0.99999, "yyyy-mm-dd hh:mm", "2023-03-15 23:59"),
        (0.35416666666, "hh:mm", "08:30"),
        (1.5005, "[h]:mm", "36:00"),
    ],
)
def test_a_number_reads_as_its_format_shows_it(value, code, text):
    assert shown(Number(value, code)) == text


@pytest.mark.parametrize(
    ("value", "code", "message"),
    [
        (4111111111111110, "0", "more than 15 digits"),
        (float("nan"), "General", "more than 15 digits"),
        (123456789012, "0.00E+00", "shows 1.23E\\+11"),
        (123456789012, '"ID"General', "cannot be read in the format"),
        (-5, "yyyy-mm-dd", "cannot be read in the format"),
        (1e9, "yyyy-mm-dd", "cannot be read in the format"),
        (-5, '[>=1000]0.0,"k";0', "cannot be read in the format"),
        (MARCH_15, "[$-407]d. mmmm yyyy", "depends on the country"),
        (MARCH_15, "[$-1070000]d/m/yyyy", "depends on the country"),
        (MARCH_15, "[$-411]ge.m.d", "depends on the country"),
        (0, "#.##", "a number that its format hides"),
        (0.001, "#%;(0%)", "a number that its format hides"),
        (0, '#" kg";(0)', "a number that its format hides"),
        (0, "0;-0;;@", "a number that its format hides"),
        (12, "[DBNum1]0", "depends on the country"),
    ],
)
def test_a_number_that_would_be_handed_on_wrongly_is_refused(value, code, message):
    with pytest.raises(Unclear, match=message):
        shown(Number(value, code))


@given(
    st.decimals(-(10**10), 10**10, places=4) | st.decimals(-2, 2, places=4),
    st.sampled_from(["0", "00000", "#,##0"]),
    st.sampled_from(["", ".0", ".00", ".000000000"]),
)
def test_the_quick_way_for_plain_formats_agrees_with_the_library(value, whole, fraction):
    assert shown(Number(float(value), whole + fraction)) == format_value(value, whole + fraction)


@given(st.decimals(-(10**9), 10**9, places=5))
def test_a_number_without_a_format_loses_no_digit(value):
    assert Decimal(shown(Number(float(value), "General"))) == value


@given(st.text("'=+-@ \t5.a", max_size=5))
def test_escaping_a_formula_can_be_undone(text):
    assert formula_unescaped(formula_escaped(text)) == text
