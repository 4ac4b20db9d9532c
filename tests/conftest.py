import gc
import itertools
import os
import shutil
import signal
import subprocess
import textwrap
import threading
import uuid
from urllib.parse import quote

import postgres
import pytest
from databases import Store
from early_halts import halting_early
from form_pages import Desk
from hypothesis import settings
from office import Office
from website import HALT_TIMEOUT, Website

import surefoot
from surefoot.clinic.person import person as open_person
from surefoot.surfaces.browser.chromium import launch_options

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would go through all that the tests have imported


@pytest.fixture(scope="session")
def person():
    with open_person() as opened:
        opened.context.set_default_timeout(20_000)
        yield opened


@pytest.fixture(autouse=True)
def earlier_tabs_are_known(request):
    """Playwright delivers events only during a call. Without one, `expect_page` could give an earlier test's tab."""
    if "person" in request.fixturenames:
        request.getfixturevalue("person").context.cookies()


@pytest.fixture(scope="session")
def spare_browser(person, tmp_path_factory):
    """A Chromium to run rows in. Starting one for each run would double the time that these tests take."""
    options = launch_options(person.context.browser.browser_type.executable_path)
    flags = [
        "--headless",
        "--no-first-run",
        "--remote-debugging-port=0",
        "--window-size=1280,1000",
        "--password-store=basic",
    ]
    flags += [f"--user-data-dir={tmp_path_factory.mktemp('profile')}", "--disable-popup-blocking", *options["args"]]
    flags += [] if options["chromium_sandbox"] else ["--no-sandbox"]
    with subprocess.Popen(
        [options["executable_path"], *flags, "about:blank"], stderr=subprocess.PIPE, text=True, process_group=0
    ) as browser:
        address = next(line.split()[-1] for line in browser.stderr if line.startswith("DevTools listening"))
        threading.Thread(target=browser.stderr.read, daemon=True).start()
        yield address
        os.killpg(browser.pid, signal.SIGTERM)  # it may be a script that has started the browser


@pytest.fixture
def replay(spare_browser):
    """Each call is a batch of its own, unless it names one, so that a test can run one row many times."""
    batches = map(str, itertools.count())

    def run(workflow, *rows, **options):
        return surefoot.run(workflow, rows, **{"attach": spare_browser, "batch": next(batches)} | options)

    return run


@pytest.fixture
def site():
    website = Website()
    yield website
    website.close()


@pytest.fixture(scope="session")
def shared_recordings():
    """By name: the folder, the address of the site, and what was written there."""
    return {}


@pytest.fixture
def demonstrate(person, site, tmp_path, tmp_path_factory, shared_recordings):
    """Records `task(page)` on the site with the real recorder, then forgets what the demonstration wrote.

    Tests that show the same task on the same pages give it a name as `shared`. All but the first get a copy.
    """
    folders = (tmp_path / f"workflow-{number}" for number in itertools.count(1))

    def copy(original, url, written):
        folder = shutil.copytree(original, next(folders))
        for file in folder.iterdir():
            ports = (address.removeprefix("http://").encode() for address in (url, site.url))
            file.write_bytes(file.read_bytes().replace(*ports))
        site.demonstrated = list(written)
        return surefoot.load(folder)

    def record(task, path="/", secrets=None, source=None, rehearse=False, shared=None, **inputs):
        if shared in shared_recordings:
            return copy(*shared_recordings[shared])
        person.context.clear_cookies()
        workflow = person.demonstrate(site.url + path, next(folders), inputs, task, source, secrets, rehearse=rehearse)
        site.demonstrated = list(site.writes)
        site.writes.clear()
        site.calls.clear()
        if shared:
            original = shutil.copytree(workflow.folder, tmp_path_factory.mktemp("shared") / "workflow")
            shared_recordings[shared] = original, site.url, list(site.demonstrated)
        return workflow

    return record


@pytest.fixture
def desk(site, demonstrate, replay):
    return Desk(site, demonstrate, replay)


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
def finishes(replay):
    """Runs the rows, and fails unless each is reported as finished. The test then checks the site's own log."""

    def run(workflow, *rows, **options):
        results = replay(workflow, *rows, **options)
        assert [(result.outcome, result.reason) for result in results] == [("unverified", "")] * len(rows)
        return results

    return run


@pytest.fixture
def halts(site, replay):
    """Runs one row, and fails unless it halts for the given reason with nothing written."""

    def run(workflow, row, because, timeout=HALT_TIMEOUT, **options):
        before = list(site.writes)
        with halting_early(because):
            (result,) = replay(workflow, row, timeout=timeout, **options)
        assert (result.outcome, site.writes) == ("halted", before), result.reason
        assert because in result.reason
        return result

    return run


@pytest.fixture(scope="session")
def postgres_port():
    with postgres.serving() as port:
        yield port


@pytest.fixture
def postgres_store(postgres_port):
    server = f"postgresql://clerk:{quote(postgres.PASSWORD, safe='')}@127.0.0.1:{postgres_port}"
    name = f"test_{uuid.uuid4().hex}"
    Store(f"{server}/postgres")(f"create database {name}")
    return Store(f"{server}/{name}")


@pytest.fixture
def store(tmp_path):
    return Store(f"sqlite:///{tmp_path}/app.db")


@pytest.fixture(params=["store", "postgres_store"], ids=["SQLite", "PostgreSQL"])
def any_store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def office(site, store, by_hand):
    return Office(site, store, by_hand)


def pytest_collection_modifyitems(items):
    """A test that needs a browser, a screen or a server is slow, whether or not it says so."""
    heavy = {"person", "spare_browser", "postgres_port", "clinic"}
    folders = {"audit", "bench", "browser", "cli", "clinic", "conformance", "displays", "pixels", "widgets", "workers"}
    for item in items:
        if heavy & set(item.fixturenames) or item.path.parent.name in folders:
            item.add_marker("slow")
