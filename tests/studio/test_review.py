"""A person's changes to a workflow, and what the pages say, with no browser."""

from pathlib import Path

import pytest
from studio_pages import stored_workflow, words

import surefoot
from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.errors import SurefootError
from surefoot.replay.result import Heal
from surefoot.service import edit, proposals, sheet_check, teach
from surefoot.studio import advice, wording
from surefoot.workflow.yaml.amend import Lesson
from surefoot.workflow.yaml.read import load

DEMONSTRATED = {"patient": "Jane Sample", "note": "Shown once by hand"}
COMMENTS = ["# Agreed with the ward", "# as on the letter", "# Never Consult", "# their own words"]


@pytest.fixture
def workflow(tmp_path):
    path = stored_workflow(tmp_path / "calls") / "workflow.yaml"
    text = path.read_text().replace("row: {Patient: $patient}", "row: {Patient: $patient}  # as on the letter")
    text = text.replace("  - choose:", "  # Never Consult\n  - choose:").replace(
        "$note}\n", "$note}  # their own words\n", 1
    )
    path.write_text(f"# Agreed with the ward\n{text}")
    return load(path.parent)


def saved(change):
    edit.save(change, None)
    assert [each for each in COMMENTS if each not in change.change.path.read_text()] == []
    return load(change.workflow.folder)


def test_a_renamed_input_is_renamed_everywhere_and_the_demonstrated_row_stays_known(workflow):
    renamed = saved(edit.rename(workflow, "patient", "Full name"))
    assert renamed.inputs == ("Full name", "note") and "$patient" not in proposals.workflow_text(workflow.folder)
    assert renamed.is_demonstrated({"Full name": "Jane Sample", "note": DEMONSTRATED["note"]})


def test_a_fixed_value_that_becomes_an_input_is_checked_as_one(workflow):
    changed = saved(edit.make_input(workflow, "Triage", "kind"))
    text = proposals.workflow_text(workflow.folder)
    assert "Triage" not in text and text.count("$kind") == 3
    assert changed.is_demonstrated({**DEMONSTRATED, "kind": "Triage"})


def test_an_input_is_marked_optional_and_back(workflow):
    marked = saved(edit.mark_optional(workflow, ["note"]))
    assert marked.may_be_empty == ("note",) and saved(edit.mark_optional(marked, [])).may_be_empty == ()


def test_a_deleted_step_leaves_the_comment_of_the_next(workflow):
    change = edit.delete_step(workflow, 3)
    assert change.in_words == ['No longer: click "New Encounter"'] and len(saved(change).steps) == 6


@pytest.mark.parametrize(
    ("change", "arguments", "why"),
    [
        (edit.delete_step, [1], "makes sure of the record"),
        (edit.delete_step, [2], "makes sure of the record"),
        (edit.delete_step, [5], "No other step enters"),
        (edit.delete_step, [6], "the step that saves"),
        (edit.delete_step, [0], "has no step"),
        (edit.rename, ["note", "Patient"], "given twice"),
        (edit.rename, ["note", "hidden_patient"], "hidden_patient"),
        (edit.rename, ["note", "a}b"], "cannot be the name"),
        (edit.make_input, ["Consult", "kind"], "No step has"),
        (edit.mark_optional, [["patient"]], "every row needs it"),
        (edit.accept_heal, [Heal(6, "Save Encounter", "Delete")], "No recent row followed"),
    ],
)
def test_a_change_that_would_weaken_or_break_the_workflow_is_refused(workflow, change, arguments, why):
    with pytest.raises(SurefootError, match=why):
        change(workflow, *arguments)


def test_a_change_does_not_overwrite_one_that_was_made_meanwhile(workflow):
    change = edit.delete_step(workflow, 3)
    saved(edit.delete_step(workflow, 7))
    with pytest.raises(SurefootError, match="changed meanwhile"):
        edit.save(change, None)


def test_a_change_whose_rehearsal_differs_waits_for_the_person(forms, monkeypatch):
    monkeypatch.setattr(edit, "rehearsed", lambda *_: Rehearsal("differs", "The form did not open."))
    review, before = forms.get("/w/calls"), proposals.workflow_text(forms.folder / "calls")
    asked = forms.ended(forms.press(review, "Delete step 3", **{"secret:password": "anything"}))
    assert "The form did not open." in words(asked) and proposals.workflow_text(forms.folder / "calls") == before
    forms.press(asked, "Save it anyway")
    assert len(load(forms.folder / "calls").steps) == 6
    assert "has changed since that page" in words(forms.press(review, "Delete step 7"))


@pytest.mark.parametrize(("button", "names"), [("Approve", ("Begin",)), ("Reject", ())])
def test_a_model_s_lesson_counts_only_once_a_person_approves_it(forms, button, names):
    folder = forms.folder / "calls"
    change, _ = teach.proposed(folder / "workflow.yaml", Lesson(load(folder).steps[2], "Begin"))
    lesson, rehearsal = ["<i>Begin</i> will do."], Rehearsal("same", "It ran.")
    proposals.add(proposals.workflow_text(folder), change, DEMONSTRATED, "No such button.", lesson, rehearsal)
    page = forms.get("/w/calls/needs")
    assert "<i>Begin</i> will do." in words(page) and load(folder).steps[2].target.also == ()
    assert "A model proposes" not in words(forms.press(page, button))
    assert load(folder).steps[2].target.also == names


def test_rows_are_found_by_outcome_and_by_any_part_of_a_value(forms):
    def count(**query):
        return int(words(forms.get("/w/calls/rows", params=query)).partition("start it again. ")[2].split()[0])

    assert [count(), count(find="jane s"), count(find="VERIFIED"), count(find="%"), count(find="note")] == [
        9,
        8,
        2,
        0,
        0,
    ]
    assert [count(outcome="halted"), count(outcome="unknown"), count(outcome="halted", find="Jane")] == [1, 2, 0]


def test_a_column_is_taken_unasked_only_under_the_input_s_own_name(forms):
    found = sheet_check.matches(["patient", "note", "day"], ["Patient name", " NOTE", "Phone"])
    assert [(each.column, each.is_exact) for each in found.values()] == [
        ("Patient name", False),
        (" NOTE", True),
        ("", False),
    ]
    asked = forms.drop("/w/calls/run", "Patient name,note,Remark\nOmar Testa,Wrong,Right\n")
    assert "Run all rows" not in asked.text
    assert "Omar TestaRight" in words(forms.press(asked, "Use these columns", **{"column:note": "Remark"}))


def test_the_advice_that_the_studio_rewords_is_still_given():
    package = Path(surefoot.__file__).parent
    source = "".join(
        path.read_text("utf-8") for path in package.rglob("*.py") if "studio" not in path.relative_to(package).parts
    )
    assert [said for said in advice.INSTEAD if said not in source] == []


def test_an_address_recedes_and_the_apps_markup_stays_text():
    shown = wording.marked('may send POST /save once, if <i> is "<b>"')
    assert shown == "May send <code>POST /save</code> once, if &lt;i&gt; is <b>&lt;b&gt;</b>"
