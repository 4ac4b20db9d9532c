"""Times surefoot beside a Playwright script on real apps, and judges both by the app's own data.

The task is recorded as in real_apps.py. The arms then take turns, each row on another person. Each script takes
the demonstrated steps with Playwright's locators, and waits for nothing that it does not need.
"""

import argparse
import contextlib
import statistics
import sys
import tempfile
import time
from pathlib import Path

from apps.rig.app import Row
from apps.rig.data import BY_ID, NOTES, PASSWORD
from apps.rig.judge import score
from apps.rig.person import Person
from real_apps import app_class, record

import surefoot
from surefoot.batch.runner import Batch
from surefoot.batch.settings import Settings
from surefoot.bench.arms import VIEWPORT
from surefoot.clinic import script
from surefoot.text.secrets import Secrets

WARM_UP = 4
"""Rows that sign in, fill the caches and let surefoot learn its short cut."""
PEOPLE = range(1102, 1280)


def django(page, row):
    page.get_by_role("link", name="Customers").click()
    page.locator("#searchbar").fill(row["name"])
    page.keyboard.press("Enter")
    page.wait_for_url("**/?q=*", wait_until="domcontentloaded")
    page.locator(f"//tr[td = '{row['id']}']").get_by_role("link").click()
    page.locator(".field-adviser .select2-selection").click()
    with page.expect_response(lambda response: "term=" in response.url):
        page.locator(".select2-search__field").fill(row["adviser"])
    page.locator(".select2-results").get_by_role("option", name=row["adviser"], exact=True).click()
    page.locator("#id_next_review").fill(row["review"])
    page.locator(".add-row a").click()
    page.locator(".dynamic-note_set .field-text input").last.fill(row["note"])
    page.locator("[name=_save]").click()
    page.locator(".messagelist .success").wait_for()


def roundup(page, row):
    page.locator("#search-text").fill(row["name"])
    page.keyboard.press("Enter")
    page.wait_for_url("**search_text=*", wait_until="domcontentloaded")
    page.locator(f"//tr[normalize-space(td) = '{row['id']}']").get_by_role("link", name=row["name"]).click()
    page.locator("select[name=status]").select_option(label=row["status"])
    page.locator("textarea[name='@note']").fill(row["note"])
    page.locator("[name=submit_button]").click()
    page.locator(".ok-message").wait_for()


def trac(page, row):
    page.locator("#proj-search").fill(row["name"])
    page.keyboard.press("Enter")
    page.locator("#results").get_by_role("link", name=f"#{row['id']}:").click()
    page.locator(".foldable:has(+ #modify) a").click()
    page.locator("#field-priority").select_option(row["priority"])
    page.locator("#comment").fill(row["comment"])
    page.locator("#propertyform [name=submit]").click()
    page.wait_for_url("**#comment:*", wait_until="domcontentloaded")


SCRIPTS = {"django": django, "roundup": roundup, "trac": trac}


def scripted(stack, app, steps):
    page = stack.enter_context(script.browser()).new_page(viewport=VIEWPORT)
    page.goto(app.url)
    app.sign_in(Person(page, hurried=True))

    def run(_, row):
        page.goto(app.url, wait_until="domcontentloaded")
        steps(page, row)
        return "verified"

    return run


def replayed(stack, folder, name, workflow, **settings):
    ledger = f"sqlite:///{folder}/{name}.db"
    batch = Batch(workflow, Settings(**settings), Secrets({"password": PASSWORD}), ledger)
    stack.enter_context(contextlib.closing(batch))
    return lambda number, row: batch.run(number, row).outcome


def measure(name, count, *, database):
    folder = Path(tempfile.mkdtemp(prefix=f"speed-{name}-"))
    folder.chmod(0o711)  # Some servers run as another user.
    (folder / "app").mkdir()
    app = app_class(name)(folder / "app")
    with contextlib.ExitStack() as stack:
        stack.callback(app.stop)
        app.start()
        record(app, folder, database)
        workflow = surefoot.load(folder / "workflow")
        arms = {
            "script": scripted(stack, app, SCRIPTS[name]),
            "surefoot": replayed(stack, folder, "short", workflow),
            "with no short cut": replayed(stack, folder, "long", workflow, short_cuts=False),
        }
        people, before = iter(PEOPLE), app.records()
        rows, outcomes, seconds = [], [], {arm: [] for arm in arms}
        for number in range(WARM_UP + count):
            for arm, run in arms.items():
                person = BY_ID[next(people)]
                inputs = {key: str(person[key]) for key in app.key} | app.values(number % len(NOTES))
                rows.append(Row(inputs, person["id"]))
                began = time.perf_counter()
                outcomes.append(run(number + 1, inputs))
                seconds[arm].append(time.perf_counter() - began)
        result = score(rows, outcomes, before, app.records(), app.expected)
    medians = {arm: statistics.median(times[WARM_UP:]) for arm, times in seconds.items()}
    figures = (f"{arm} {median:.2f} s ({median / medians['script']:.2f})" for arm, median in medians.items())
    print(f"{name}: {', '.join(figures)}. {result.right} of {result.doable} rows right.", flush=True)
    return result.right == result.doable and not result.wrong_writes and set(outcomes) == {"verified"}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="+", choices=SCRIPTS, metavar="APP", help=", ".join(SCRIPTS))
    parser.add_argument("--no-database", action="store_true", help="give surefoot no system of record")
    parser.add_argument(
        "--rows", type=int, choices=range(1, 51), default=20, metavar="N", help="for each arm, up to 50"
    )
    given = parser.parse_args()
    right = [measure(name, given.rows, database=not given.no_database) for name in given.apps]
    sys.exit(not all(right))
