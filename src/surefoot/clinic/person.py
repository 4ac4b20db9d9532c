"""Plays the person who demonstrates a task to the real recorder. It needs no display."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from playwright.sync_api import BrowserContext, Error, Page, sync_playwright

from surefoot.author.record.journal import Header
from surefoot.author.record.recorder import record
from surefoot.author.record.recording import Declared
from surefoot.clinic import PASSWORD, USERNAME, Clinic
from surefoot.errors import SurefootError
from surefoot.service.record import Compiled, compile_recording
from surefoot.surfaces.browser.chromium import first_line, launch_options
from surefoot.surfaces.choice import Access
from surefoot.text.secrets import Secrets
from surefoot.workflow import sources
from surefoot.workflow.model import Workflow
from surefoot.workflow.system_of_record import Source


class Person:
    """Has a browser, to which the recorder attaches."""

    compiled: Compiled
    """What came of the last demonstration."""

    def __init__(self, context: BrowserContext, cdp_url: str) -> None:
        self.context = context
        self.cdp_url = cdp_url

    def demonstrate(
        self,
        url: str,
        folder: Path,
        inputs: Mapping[str, str],
        task: Callable[[Page], object],
        source: Source | None = None,
        secrets: Mapping[str, str] | None = None,
        *,
        pixels: bool = False,
        rehearse: bool = False,
        declared: Declared | None = None,
    ) -> Workflow:
        known = Secrets(secrets or {})
        access = Access(known.__getitem__, self.cdp_url)
        with contextlib.ExitStack() as stack:
            with self.context.expect_page() as opened:
                stack.enter_context(
                    record(Header(url, inputs, source, pixels, declared or Declared()), folder, known, access)
                )
            task(opened.value)
        opened.value.close()
        self.compiled = compile_recording(folder, None, known, self.cdp_url, lambda _: None, rehearse=rehearse)
        return self.compiled.workflow


@contextlib.contextmanager
def person() -> Iterator[Person]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = launch_options(playwright.chromium.executable_path)
        options["args"] = [*options["args"], "--remote-debugging-port=0", "--window-size=1280,720"]
        try:
            # Playwright would set a viewport on every tab, also on a rehearsal's, which sets its own.
            context = playwright.chromium.launch_persistent_context(profile, no_viewport=True, **options)
        except Error as error:
            raise SurefootError(f"{options['executable_path']} did not start: {first_line(error)}.") from None
        with contextlib.closing(context):
            port = Path(profile, "DevToolsActivePort").read_text().split()[0]
            yield Person(context, f"http://127.0.0.1:{port}")


def record_clinic_task(clinic: Clinic, folder: Path, *, checked: bool = False, pixels: bool = False) -> Workflow:
    """`checked` makes the clinic's database the system of record. Otherwise a rehearsal finds the proof."""
    source = sources.given(clinic.database_url, None) if checked else None
    inputs = {"patient": clinic.patients[0], "note": "Shown once by hand"}
    with person() as demonstrator:
        return demonstrator.demonstrate(
            clinic.url, folder, inputs, clinic_task(**inputs), source, pixels=pixels, rehearse=not checked
        )


def clinic_task(patient: str, note: str) -> Callable[[Page], None]:
    """The clinic's task, with real clicks and keys."""

    def task(page: Page) -> None:
        _sign_in(page)
        row = page.get_by_role("row").filter(has=page.get_by_text(patient, exact=True))
        row.get_by_text("Open", exact=True).click()
        page.get_by_role("button", name="New Encounter").click()
        page.get_by_role("button", name="Triage").click()
        page.get_by_label("Note").click()
        page.keyboard.type(note)
        page.get_by_role("button", name="Save Encounter").click()
        page.get_by_text("Encounter saved").wait_for()

    return task


def record_front_desk_task(clinic: Clinic, folder: Path, inputs: Mapping[str, str]) -> Workflow:
    """Changes a patient's referral or, given a birth date, registers that patient. The database is the proof."""

    def task(page: Page) -> None:
        _sign_in(page)
        page.get_by_role("link", name="Patients").click()
        boxes = {"Reason": "reason"}
        if "born" in inputs:
            page.get_by_role("button", name="New Patient").click()
            boxes = {"Name": "patient", "Date of birth": "born"} | boxes
        else:
            row = page.get_by_role("row").filter(has=page.get_by_text(inputs["patient"], exact=True))
            row.get_by_role("button", name="Edit").click()
        for label, name in boxes.items():
            page.get_by_label(label).click()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.type(inputs[name])
        page.keyboard.press("Tab")
        page.keyboard.press(inputs["priority"][0])
        page.get_by_role("button", name="Save Referral").click()
        page.get_by_text("Referral saved").wait_for()

    source, declared = sources.given(clinic.database_url, None), Declared(key=("patient",) if "born" in inputs else ())
    with person() as demonstrator:
        return demonstrator.demonstrate(clinic.url, folder, inputs, task, source, declared=declared)


def _sign_in(page: Page) -> None:
    page.get_by_label("Username").click()
    page.keyboard.type(USERNAME)
    page.screenshot()  # Waits until the name is drawn. On pixels, a text that never showed is taken for a secret.
    page.keyboard.press("Tab")
    page.keyboard.type(PASSWORD)
    page.get_by_role("button", name="Sign In").click()


def _dismiss_notice(page: Page) -> None:
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("table").wait_for()


def _choose_acuity(page: Page) -> None:
    page.get_by_label("Acuity").select_option(label="Routine")


def _dismiss_survey(page: Page) -> None:
    page.get_by_role("button", name="Not now").click()


LESSONS = {"notice": _dismiss_notice, "modal-once": _dismiss_survey, "reqfield": _choose_acuity}
"""What the person shows `teach` at the halt that each of these drifts causes."""


def _choose_acuity_by_keys(page: Page) -> None:
    page.get_by_label("Acuity").click()
    page.keyboard.press("R")
    page.keyboard.press("Enter")


def _meet_survey(page: Page) -> None:
    page.get_by_role("button", name="Save Encounter").click()
    page.screenshot()  # Waits until the survey is drawn.
    _dismiss_survey(page)


PIXEL_LESSONS = LESSONS | {"modal-once": _meet_survey, "reqfield": _choose_acuity_by_keys}
"""The same on pixels, where `teach` stops before the commit, and a picture does not have a drop-down's list."""
