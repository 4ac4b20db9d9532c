"""From an empty folder to a downloaded results sheet, in a browser. The clinic's database is the judge."""

import contextlib

import pytest
from bar_buttons import Bar
from studio_pages import Clerk

from surefoot.clinic import PASSWORD, Clinic, truth
from surefoot.clinic.person import LESSONS, clinic_task
from surefoot.studio.server import serve


@pytest.fixture
def at_studio(person, tmp_path):
    with contextlib.ExitStack() as stack:

        def opened(attach=None):
            clerk = Clerk(person.context.browser, stack.enter_context(serve(tmp_path / "work", 0, attach)))
            stack.callback(clerk.context.close)
            return clerk

        yield opened


def test_the_practice_clinic_gives_a_first_verified_batch(at_studio, tmp_path):
    clerk = at_studio()
    clerk.looks_at("Try the practice clinic")
    assert "token" not in clerk.page.url
    clerk.press("Record it for me")
    clerk.looks_at("The rehearsal went as you showed it.")
    database = tmp_path / "work/.studio/practice/clinic.db"
    before = truth.snapshot(database)

    clerk.press("Run practice.csv")
    clerk.looks_at("practice.csv has 6 rows")
    clerk.page.get_by_role("button", name="Run all rows").dblclick()
    clerk.sees("Pause")
    clerk.page.close()
    clerk.open_tab()
    clerk.press("Run of practice.csv")
    clerk.looks_at("Finished")

    results = clerk.downloads("Download the results")
    assert [row["outcome"] for row in results] == ["skipped"] + ["verified"] * 5
    changes = truth.changes(before, truth.snapshot(database))
    assert changes.added == [(row["patient"], "Triage", row["note"]) for row in results[1:]] and not changes.other
    assert len(list((tmp_path / "work/practice/runs").iterdir())) == 1


@pytest.mark.long
def test_a_clerk_records_reviews_runs_and_puts_rows_right(at_studio, person, tmp_path):
    with Clinic(tmp_path) as clinic:
        clerk = at_studio(person.cdp_url)
        page, folder = clerk.page, tmp_path / "work/calls"
        seen = [truth.snapshot(clinic.database)]

        def written():
            seen.append(truth.snapshot(clinic.database))
            changes = truth.changes(*seen[-2:])
            assert not changes.other
            return changes.added

        clerk.press("New workflow")
        clerk.looks_at("Start with your sheet")
        clerk.drop("calls.csv", "Calls of May;;\n\npatient;note;Phone\nJane Sample;Called back;555 0101\n")
        clerk.looks_at("This is how calls.csv was read")
        page.get_by_role("checkbox", name="Phone", exact=True).uncheck()
        page.get_by_label("The app's address").fill(clinic.url.removeprefix("http://"))
        person.context.clear_cookies()
        with person.context.expect_page() as opened:
            clerk.press("Record")
        bar = Bar(opened.value)
        bar.shows("Called back")
        clinic_task("Jane Sample", "Called back")(opened.value)
        bar.shows("✓ note")
        clerk.looks_at("Save Encounter")
        bar.press("Finish")
        clerk.sees("The rehearsal went as you showed it.")
        opened.value.close()
        assert written() == [("Jane Sample", "Triage", "Called back")]
        assert page.locator(".steps .shot").count() == 5

        yaml = folder / "workflow.yaml"
        yaml.write_text(yaml.read_text().replace("\nsteps:\n", "\nsteps:\n  # Agreed with the ward\n"))
        page.reload()
        page.get_by_label("Change step 4").press("Enter")
        page.get_by_label("from a column named").fill("type")
        clerk.press("Make it an input")
        clerk.looks_at('Sheets now need a column for "type".')
        assert "# Agreed with the ward" in yaml.read_text() and written() == []

        clinic.set_drift("rename")
        page.get_by_role("navigation").get_by_text("Run").press("Enter")
        clerk.looks_at("Nothing starts until")
        rows = "Omar Testa,Consult,<b>One</b>\nJane Sampel,Triage,Two\n,Triage,Three\n"
        clerk.drop("june.csv", f"Patient name,type,note\n{rows}")
        clerk.looks_at("a guess: check it")
        clerk.press("Use these columns")
        clerk.looks_at("1 row will halt")
        page.get_by_text("More options").press("Enter")
        page.get_by_label("Seconds to wait").fill("3")
        clerk.press("Dry run")
        clerk.looks_at("2 rows would need a person")
        assert written() == []
        clerk.press("Back to the sheet")
        clerk.press("First row only")
        clerk.sees("Stopped")
        assert written() == [("Omar Testa", "Consult", "<b>One</b>")]
        clerk.press("Back to the sheet")
        clerk.press("Run all rows")
        clerk.sees("Finished")
        assert [row["outcome"] for row in clerk.downloads("Download the results")] == ["skipped", "halted", "halted"]

        clerk.press("2 need a person")
        clerk.looks_at("The app has no such record")
        assert page.get_by_alt_text("The app when row 2 ended").evaluate("img => img.decode().then(() => true)")
        page.get_by_label("patient of row 2").fill("Janet Sample")
        page.keyboard.press("Enter")
        clerk.sees("Row 2 is now verified.")
        assert written() == [("Janet Sample", "Triage", "Two")]
        clerk.press("Accept Submit Encounter")
        clerk.sees('as "Submit Encounter" too')
        assert "Submit Encounter" in yaml.read_text()

        clinic.set_drift("reqfield")
        page.get_by_label("patient of row 3").fill("Priya Specimen")
        page.keyboard.press("Enter")
        clerk.sees("Row 3 still needs a person.")
        page.get_by_text("Teach what to do here").press("Enter")
        with person.context.expect_page() as opened:
            page.get_by_role("button", name="Teach", exact=True).press("Enter")
        clerk.looks_at("Show what to do")
        LESSONS["reqfield"](opened.value)
        clerk.press("Finish")
        clerk.looks_at("This is what surefoot learned")
        clerk.sees("From now on: choose")
        clerk.press("Save the lesson")
        clerk.sees("The change is saved.")
        assert written() == []
        clerk.press("Try again")
        clerk.looks_at("Row 3 is now verified.")
        assert written() == [("Priya Specimen", "Triage", "Three")]

        clerk.press("Rows")
        clerk.looks_at("Download all rows")
        outcomes = {row["patient"]: row["outcome"] for row in clerk.downloads("Download all rows")}
        assert outcomes == dict.fromkeys(["Omar Testa", "Janet Sample", "Priya Specimen"], "verified")
        assert "# Agreed with the ward" in yaml.read_text()
        assert not [
            path for path in folder.parent.rglob("*.*") if path.is_file() and PASSWORD.encode() in path.read_bytes()
        ]
