"""The clinic's task as a careful Playwright script, which finds its row either by name or by position."""

import contextlib
from collections.abc import Callable, Iterator, Mapping

import lxml.html
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from surefoot.clinic import PASSWORD, USERNAME
from surefoot.surfaces.browser.chromium import launch_options


@contextlib.contextmanager
def browser() -> Iterator[Browser]:
    """The browser that surefoot would choose, for a script to drive."""
    with sync_playwright() as playwright:
        options = launch_options(playwright.chromium.executable_path)
        with playwright.chromium.launch(**options) as chromium:
            yield chromium


def sign_in(page: Page, url: str) -> None:
    form = f"{url}/sign-in"
    page.goto(form, wait_until="commit")
    page.get_by_label("Username").fill(USERNAME)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign In").click()
    page.wait_for_url(lambda current: current != form, wait_until="commit")


def rows_of(page: Page, patient: str) -> Locator:
    # Finding the row by role takes seconds on a list of thousands; XPath takes milliseconds.
    return page.locator(f"//tr[td = {_xpath_string(patient)}]")


def first_row(page: Page, _patient: str) -> Locator:
    return page.locator("//tbody/tr[1]")


RowFinder = Callable[[Page, str], Locator]


def add_encounter(page: Page, url: str, patient: str, note: str, row: RowFinder = rows_of) -> None:
    """Save a triage note. Raises Playwright's `Error` if no row is found, or more than one."""
    # The whole list has to be there, or a namesake further down would go unseen.
    page.goto(f"{url}/referrals", wait_until="domcontentloaded")
    open_patient(page, patient, row)
    press_save(page, note)
    saved_banner(page).wait_for()


def add_encounter_by_address(page: Page, url: str, patient: str, note: str) -> None:
    """With surefoot's short cut: the list is fetched and not drawn, and the chart is opened by its address."""
    referrals = lxml.html.document_fromstring(page.request.get(f"{url}/referrals").text())
    (number,) = referrals.xpath("//tr[td = $name]//button/@value", name=patient)
    page.goto(f"{url}/chart?patient={number}", wait_until="commit")
    press_save(page, note)
    saved_banner(page).wait_for()


def open_patient(page: Page, patient: str, row: RowFinder = rows_of) -> None:
    row(page, patient).get_by_role("button", name="Open").click()


def press_save(page: Page, note: str) -> None:
    """On a patient's chart, fills in the form and presses Save. It does not wait for the reply."""
    _fill_in(page, note)
    page.get_by_role("button", name="Save Encounter").click()


def _fill_in(page: Page, note: str) -> None:
    page.get_by_role("button", name="New Encounter").click()
    page.get_by_role("button", name="Triage").click()
    page.get_by_label("Note").fill(note)


def add_encounter_maintained(page: Page, url: str, patient: str, note: str, row: RowFinder) -> None:
    """The script once a person has edited it for the notice, the new field and the survey."""
    page.goto(f"{url}/referrals", wait_until="domcontentloaded")
    if page.get_by_role("heading", name="What's new").is_visible():
        page.get_by_role("button", name="Continue").click()
    open_patient(page, patient, row)
    _fill_in(page, note)
    if page.get_by_label("Acuity").is_visible():
        page.get_by_label("Acuity").select_option("Routine")
    save, not_now = (page.get_by_role("button", name=name) for name in ("Save Encounter", "Not now"))
    save.click()
    saved_banner(page).or_(not_now).wait_for()
    if not_now.is_visible():
        not_now.click()
        save.click()
    saved_banner(page).wait_for()


def saved_banner(page: Page) -> Locator:
    return page.get_by_role("status").filter(has_text="Encounter saved.")


def save_referral(page: Page, row: Mapping[str, str]) -> None:
    """On the list of patients, changes the patient's referral or, given a birth date, registers that patient."""
    if "born" in row:
        page.get_by_role("button", name="New Patient").click()
        page.get_by_label("Name").fill(row["patient"])
        page.get_by_label("Date of birth").fill(row["born"])
    else:
        rows_of(page, row["patient"]).get_by_role("button", name="Edit").click()
    page.get_by_label("Reason").fill(row["reason"])
    page.get_by_label("Priority").select_option(row["priority"])
    page.get_by_role("button", name="Save Referral").click()


def _xpath_string(text: str) -> str:
    """XPath has no escapes, so an apostrophe is spliced in between quoted parts."""
    return "concat('', '" + text.replace("'", "', \"'\", '") + "')"
