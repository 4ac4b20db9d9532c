"""The baseline: the clinic's task as a careful Playwright script, keyed to the patient's name."""

from playwright.sync_api import Locator, Page

from surefoot.lab.clinic import PASSWORD, USERNAME


def sign_in(page: Page, url: str) -> None:
    form = f"{url}/sign-in"
    page.goto(form, wait_until="commit")
    page.get_by_label("Username").fill(USERNAME)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign In").click()
    page.wait_for_url(lambda current: current != form, wait_until="commit")


def add_encounter(page: Page, url: str, patient: str, note: str) -> None:
    """Save a triage note. Raises Playwright's `Error` if no row, or more than one, has exactly that name."""
    # The whole list has to be there, or a namesake further down would go unseen.
    page.goto(f"{url}/referrals", wait_until="domcontentloaded")
    open_patient(page, patient)
    press_save(page, note)
    saved_banner(page).wait_for()


def open_patient(page: Page, patient: str) -> None:
    rows_of(page, patient).get_by_role("button", name="Open").click()


def rows_of(page: Page, patient: str) -> Locator:
    # Finding the row by role takes seconds on a list of thousands; XPath takes milliseconds.
    return page.locator(f"//tr[td = {_xpath_string(patient)}]")


def press_save(page: Page, note: str) -> None:
    """From a patient's chart up to the press that writes."""
    page.get_by_role("button", name="New Encounter").click()
    page.get_by_role("button", name="Triage").click()
    page.get_by_label("Note").fill(note)
    page.get_by_role("button", name="Save Encounter").click()


def saved_banner(page: Page) -> Locator:
    return page.get_by_role("status").filter(has_text="Encounter saved.")


def _xpath_string(text: str) -> str:
    """XPath has no escapes, so an apostrophe is spliced in between quoted parts."""
    return "concat('', '" + text.replace("'", "', \"'\", '") + "')"
