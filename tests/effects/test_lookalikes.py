import contextlib
from dataclasses import replace

import pytest

from surefoot.effects.check import Checker
from surefoot.errors import NotSent


def test_on_pixels_a_record_that_could_be_misread_as_this_one_stops_the_row(office):
    row = {"name": "Cy Ott", "note": "Hi"}
    with contextlib.closing(Checker(replace(office.workflow(), pixels=True), {})) as checker:
        checker.before(row)
        office.store("insert into people values (9, 'Cy 0tt')")
        with pytest.raises(NotSent, match="could be misread"):
            checker.before(row)
        checker.before(row | {"name": "Bo Ek"})
    with contextlib.closing(Checker(office.workflow(), {})) as checker:
        checker.before(row)
