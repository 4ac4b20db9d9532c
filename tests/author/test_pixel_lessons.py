"""What is learned where no gate holds the commit back, and when a swallowed press is made again."""

import contextlib
from dataclasses import replace

import pytest
from demonstrations import Demonstration, control

from surefoot.author.compile import intent
from surefoot.author.teach import presses
from surefoot.author.teach.lesson import Halted
from surefoot.errors import SurefootError
from surefoot.replay.context import Context, Environment
from surefoot.replay.gate import RequestGate
from surefoot.replay.row import Replayer
from surefoot.screen import Element, Screen
from surefoot.workflow.model import Interruption, Workflow
from surefoot.workflow.parts import Commit, Target
from surefoot.workflow.steps import Click, Fill

NOTE, SAVE = control("textbox", "Note", "Hi"), control("button", "Save")
SURVEY = *(Element(text, "text", text, text) for text in ("i", "Survey")), control("button", "Later")
STEPS = Fill(target=Target("Note"), value="$note"), Click(target=Target("Save"), commit=Commit())
WORKFLOW = Workflow("http://app.example/", ("note",), STEPS, pixels=True)


def environment(workflow, surface=None, **more):
    return Environment(workflow, surface, RequestGate(workflow), {}, 0, False, **more)


def taught(written, *moves, first=(NOTE, SAVE)):
    """Each move is the name of what the person clicks, and what the screen shows then."""
    shown = Demonstration(optical=True)
    shown.show(*first)
    halt = Halted(STEPS[1], Context(environment(WORKFLOW), {"note": "Hi"}), shown.screen)
    for name, *elements in moves:
        shown.do("click", name).show(*elements)
    shown.acts[-1].after = shown.screen
    return presses.learned(halt, intent.meant(shown.acts, []), {}, written)


MEETS_SURVEY = ("Save", NOTE, SAVE, *SURVEY), ("Later", NOTE, SAVE)


@pytest.mark.parametrize(("written", "more"), [("nothing", ()), ("the row", [("Save", NOTE, SAVE)])])
def test_a_notice_that_came_in_place_of_the_write_allows_a_second_press(written, more):
    interruption = taught(written, *MEETS_SURVEY, *more).interruption
    assert (interruption.when, interruption.press_again) == ("Survey", True)


@pytest.mark.parametrize(("written", "why"), [("not known", "Only a system of record"), ("the row", "may be what did")])
def test_a_notice_after_a_press_that_may_have_written_is_no_lesson(written, why):
    with pytest.raises(SurefootError, match=why):
        taught(written, *MEETS_SURVEY)


def test_a_notice_before_the_press_allows_no_second_one_and_must_not_write():
    assert not taught("not known", MEETS_SURVEY[1], first=(NOTE, SAVE, *SURVEY)).interruption.press_again
    with pytest.raises(SurefootError, match="a lesson cannot write"):
        taught("the row", MEETS_SURVEY[1], first=(NOTE, SAVE, *SURVEY))


@pytest.mark.parametrize("written", ["the row", "nothing", "something else", "not known"])
def test_the_commit_gets_a_new_name_only_if_that_wrote_the_row(written):
    form = NOTE, control("button", "File it")
    with contextlib.nullcontext() if written == "the row" else pytest.raises(SurefootError):
        assert taught(written, ("File it", *form), first=form).name == "File it"


class Surveying:
    """A form that answers each press of Save with a survey."""

    def __init__(self, *, clears):
        self.presses, self._clears, self._note, self._asks = 0, clears, "", False

    def observe(self, _hints):
        return Screen("", (replace(NOTE, value=self._note), SAVE, *(SURVEY if self._asks else ())), optical=True)

    def act(self, action, _guard):
        self._asks = action.ref == SAVE.ref
        self.presses += self._asks
        self._note = action.value if action.verb == "fill" else "" if self._clears else self._note


@pytest.mark.parametrize(
    ("press_again", "is_unwritten", "clears", "count"),
    [(True, True, False, 2), (False, True, False, 1), (True, False, False, 1), (True, True, True, 1)],
    ids=["once more", "not known to swallow", "not shown to be unwritten", "the form was cleared"],
)
def test_a_swallowed_press_is_made_again_once_and_only_on_evidence(press_again, is_unwritten, clears, count):
    survey = Interruption("Survey", (Click(target=Target("Later")),), press_again)
    app, workflow = Surveying(clears=clears), replace(WORKFLOW, interruptions=(survey,))
    Replayer(environment(workflow, app, is_unwritten=lambda: is_unwritten)).run({"note": "Hi"}, lambda *_: None)
    assert app.presses == count
