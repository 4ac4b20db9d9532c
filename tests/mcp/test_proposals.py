"""What a model's actions may touch, and how its proposals wait for a person."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import surefoot
from surefoot.author.record.recording import Act
from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.author.teach import lesson
from surefoot.author.teach.controls import Use, candidates, meant_by
from surefoot.author.teach.known_requests import KnownRequestsGate
from surefoot.cli import app
from surefoot.cli.mcp import review_proposals
from surefoot.cli.printing import Printer
from surefoot.replay.context import Context, Environment
from surefoot.screen import Element, Request, Screen
from surefoot.service import proposals, teach
from surefoot.workflow.steps import Absent
from surefoot.workflow.yaml.amend import Lesson

ROW = {"patient": "Ann Lee", "note": "remove"}
WORKFLOW = """format: 2
url: http://app.example/
inputs: [patient, note]
steps:
  - on_record: {heading 1: $patient}
  - fill: {Note: $note}
  - commit: Save
    request: GET /save
"""


@pytest.fixture
def workflow(tmp_path):
    (tmp_path / "workflow.yaml").write_text(WORKFLOW, "utf-8")
    return surefoot.load(tmp_path)


def propose(workflow, name):
    change, _ = teach.proposed(workflow.folder / "workflow.yaml", Lesson(workflow.steps[-1], name=name))
    return proposals.add(WORKFLOW, change, ROW, "There is no Save.", [f"{name} will do."], Rehearsal("same", ""))


def also(workflow):
    return surefoot.load(workflow.folder).steps[-1].target.also


def test_only_requests_like_those_seen_before_the_halt_may_leave(workflow):
    def verdict(path, **query):
        return gate.admit(Request("GET", path, tuple(query.items())))

    gate = KnownRequestsGate(workflow, ROW, ())
    for path in "/people/4", "/people/4/ann-lee", "/save":
        verdict(path)
    verdict("/", do="show", id="4")
    gate.is_learning = False
    assert {verdict("/people/17"), verdict("/", do="show", id="17")} == {"pass"}
    assert {verdict("/people/4/remove"), verdict("/", do="remove", id="4"), verdict("/save")} == {"block"}


def halted_at(workflow, *elements):
    context = Context(Environment(workflow, None, None, {}, 1, False), dict(ROW))
    return lesson.Halted(workflow.steps[1], context, Screen(elements=elements))


def test_a_button_on_the_records_own_page_is_no_notice(workflow):
    button = Element("1", "button", "Discharge")
    assert lesson.is_in_notice(halted_at(workflow, Element("2", "text", "News"), button), button)
    assert not lesson.is_in_notice(halted_at(workflow, Element("2", "text", "Ann Lee"), button), button)


def test_no_lesson_answers_a_check_or_adds_a_step_to_each_line(workflow):
    box = Element("1", "textbox", "Ward")
    halt = halted_at(workflow, Element("2", "textbox", "Note"), box)
    with pytest.raises(surefoot.SurefootError, match="what is read or checked"):
        lesson.check_teachable(replace(halt, step=Absent(places={"Name": "$patient"})))
    in_line = replace(halt, step=replace(halt.step, of_line=1))
    with pytest.raises(surefoot.SurefootError, match="each line"):
        lesson.learned(in_line, [Act("fill", halt.screen, box, "East")], halt.screen, {}, saved=False)


def test_a_model_gets_no_password_box_and_must_tell_namesakes_apart(workflow):
    boxes = [Element(title, "textbox", "Code", sections=(title,)) for title in ("Home", "Work")]
    halt = halted_at(workflow, *boxes, Element("3", "textbox", "PIN", format="password"))
    assert candidates(halt, halt.screen) == boxes
    assert meant_by(Use("code", under="Work"), boxes) is boxes[1]
    with pytest.raises(surefoot.SurefootError, match="2 controls"):
        meant_by(Use("Code"), boxes)


def test_an_approval_voids_the_proposals_that_were_tried_on_the_old_workflow(workflow):
    first, second, again = (propose(workflow, name) for name in ("File", "Store", "File"))
    assert again.id == first.id and len(proposals.pending(workflow.folder)) == 2 and also(workflow) == ()
    assert proposals.approve(workflow.folder, second.id).read_text() == WORKFLOW
    with pytest.raises(surefoot.SurefootError, match="No proposal"):
        proposals.approve(workflow.folder, first.id)
    assert also(workflow) == ("Store",) and proposals.pending(workflow.folder) == []


def test_a_proposal_that_changed_after_it_was_shown_is_not_approved(workflow):
    shown = propose(workflow, "File")
    (path,) = (workflow.folder / "proposals").iterdir()
    path.write_text(path.read_text().replace("[File]", "[Delete]"))
    with pytest.raises(surefoot.SurefootError, match="No proposal"):
        proposals.approve(workflow.folder, shown.id)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    with pytest.raises(surefoot.SurefootError, match="newer surefoot"):
        proposals.pending(workflow.folder)


def test_only_so_many_proposals_wait(workflow, monkeypatch):
    monkeypatch.setattr(proposals, "MOST_WAITING", 1)
    propose(workflow, "File")
    with pytest.raises(surefoot.SurefootError, match="waiting already"):
        propose(workflow, "Store")


def test_teach_asks_about_proposals_only_at_a_terminal(workflow, monkeypatch):
    for name in "Delete", "File":
        propose(workflow, name)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: True)
    assert not review_proposals(workflow.folder, Printer(as_json=False)) and also(workflow) == ()
    monkeypatch.undo()
    monkeypatch.setattr("surefoot.cli.mcp._at_a_terminal", lambda: True)
    order = [proposal.lesson[0] for proposal in proposals.pending(workflow.folder)]
    answers = "".join("y\n" if "File" in line else "n\n" for line in order)
    done = CliRunner().invoke(app, ["teach", str(workflow.folder)], input=answers)
    assert done.exit_code == 0 and "+    also: [File]" in done.output
    assert also(workflow) == ("File",) and proposals.pending(workflow.folder) == []
