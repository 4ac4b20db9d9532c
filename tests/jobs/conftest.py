import itertools
from urllib.parse import urljoin

import pytest
from shop import Shop

from surefoot.author.record.recording import Declared
from surefoot.workflow import rows


@pytest.fixture
def shop(site, store):
    return Shop(site, store)


@pytest.fixture
def show(person, site, tmp_path):
    """Records and rehearses `task(page)`. An input that is a list has a value for each line."""
    folders = (tmp_path / f"workflow-{number}" for number in itertools.count(1))

    def record(path, task, inputs, source=None, pixels=False, **declared):
        person.context.clear_cookies()
        return person.demonstrate(
            urljoin(site.url, path),
            next(folders),
            rows.flat(inputs),
            task,
            source,
            pixels=pixels,
            rehearse=True,
            declared=Declared(**declared),
        )

    return record
