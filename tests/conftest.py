import itertools
import textwrap

import pytest
from hypothesis import settings
from website import Website

import surefoot
from surefoot.lab.person import person as seated_person

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

HALT_TIMEOUT = 1.5
"""For rows that are expected to halt, which may wait it out."""


@pytest.fixture(scope="session")
def person():
    with seated_person() as seated:
        seated.context.set_default_timeout(20_000)
        yield seated


@pytest.fixture
def site():
    website = Website()
    yield website
    website.close()


@pytest.fixture
def demonstrate(person, site, tmp_path):
    """Records `task(page)` on the site with the real recorder, then forgets what the demonstration wrote."""
    folders = (tmp_path / f"workflow-{number}" for number in itertools.count(1))

    def record(task, path="/", secrets=None, **inputs):
        person.context.clear_cookies()
        workflow = person.demonstrate(site.url + path, next(folders), inputs, task, **secrets or {})
        site.writes.clear()
        site.calls.clear()
        return workflow

    return record


@pytest.fixture
def by_hand(site, tmp_path):
    """A workflow for the site from the YAML that follows its `url`."""

    def write(text, path="/"):
        folder = tmp_path / "by-hand"
        folder.mkdir(exist_ok=True)
        (folder / "workflow.yaml").write_text(f"format: 1\nurl: {site.url}{path}\n{textwrap.dedent(text)}", "utf-8")
        return surefoot.load(folder)

    return write


@pytest.fixture
def finishes():
    """Runs the rows, and fails unless each is reported as finished. The test then checks the site's own log."""

    def run(workflow, *rows, **options):
        results = surefoot.run(workflow, rows, **options)
        assert [(result.outcome, result.reason) for result in results] == [("unverified", "")] * len(rows)
        return results

    return run


@pytest.fixture
def halts(site):
    """Runs one row, and fails unless it halts for the given reason with nothing written."""

    def run(workflow, row, because, timeout=HALT_TIMEOUT, **options):
        before = list(site.writes)
        (result,) = surefoot.run(workflow, [row], timeout=timeout, **options)
        assert (result.outcome, site.writes) == ("halted", before), result.reason
        assert because in result.reason
        return result

    return run
