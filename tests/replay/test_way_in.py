"""After a row that found no record, a desktop still shows the list."""

from demonstrations import control

from surefoot.replay.context import Environment
from surefoot.replay.gate import RequestGate
from surefoot.replay.row import Replayer
from surefoot.screen import Screen
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Commit, Target
from surefoot.workflow.steps import Click, OnRecord

STEPS = (
    Click(target=Target("Fees")),
    Click(target=Target("Find")),
    OnRecord(places={"Id": "$id"}),
    Click(target=Target("Save"), commit=Commit()),
)


class Accounts:
    def __init__(self, *, is_open):
        self.is_open, self.pressed = is_open, []

    def observe(self, _hints):
        account = control("button", "Find"), control("text", "7", "7", place="Id"), control("button", "Save")
        return Screen("", account if self.is_open else (control("button", "Fees"),))

    def act(self, action, _guard):
        if action.verb == "click":
            self.is_open = True
            self.pressed.append(action.ref.removeprefix("page:"))


def pressed(app, *ids):
    workflow = Workflow("desktop", ("id",), STEPS, pixels=True)
    replayer = Replayer(Environment(workflow, app, RequestGate(workflow), {}, 0, False))
    for each in ids:
        replayer.run({"id": each}, lambda *_: None)
    return app.pressed


def test_the_next_row_goes_on_from_the_list():
    assert pressed(Accounts(is_open=False), "8", "9", "7") == ["Fees", "Find", "Find", "Find", "Save"]


def test_a_list_that_no_row_has_opened_may_be_another_one():
    assert pressed(Accounts(is_open=True), "7", "7") == []
