"""Calls of a workflow's tool through the real runner and ledger, on the simulation's app. Its data is the judge."""

import contextlib
import threading
from dataclasses import replace

import pytest
from mcp import MCPError
from tool_client import connected

from surefoot.batch.settings import Dependencies, Settings
from surefoot.batch.streak import SAME_STEP
from surefoot.bench.simulation.scenario import Scenario, Task, workflow_of
from surefoot.bench.simulation.surface import FakeSurface
from surefoot.bench.simulation.world import ModelReader, World
from surefoot.mcp import server
from surefoot.service import warm
from surefoot.workflow.parts import Target
from surefoot.workflow.steps import Click, Fill, ReadOut
from surefoot.workflow.yaml.write import dump

PASSWORD = "the-password"
ANN = {"name": "Ann Lee", "note1": "Called back #1.1"}


class App:
    """The simulation's app, with its workflow in the folder `notes`."""

    def __init__(self, root, stack):
        self.folder, self._stack = root / "notes", stack
        self.opened = self.closed = 0
        self.on_call = lambda: None

    def serve(self, proof="api", fault=None, times=1, **more):
        task = Task(proof=proof)
        self.world = World(Scenario(task, faults={fault: frozenset(range(times))} if fault else {}, **more))
        self.folder.mkdir()
        self.write(workflow_of(task))
        return self.connect()

    def write(self, workflow):
        (self.folder / "workflow.yaml").write_text(dump(workflow), "utf-8")

    def connect(self, **options):
        fakes = Dependencies(
            self._open, lambda *_: ModelReader(self.world, lambda: None, numbered=False), self.world.clock
        )
        return self._stack.enter_context(connected([self.folder], Settings(timeout=3, dependencies=fakes), **options))

    def _open(self, _workflow, _access, gate, _timeout):
        self.opened += 1
        surface = FakeSurface(self.world, gate, 1, lambda: self.on_call())
        surface.close = lambda: setattr(self, "closed", self.closed + 1)
        return surface

    @property
    def sent(self):
        return [(self.world.names[sent.customers[0]], sent.text) for sent in self.world.deliveries]


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_SECRET_PASSWORD", PASSWORD)
    with contextlib.ExitStack() as stack:
        yield App(tmp_path, stack)


def ending(result):
    return result["outcome"], result["cause"], result["written"], result["failed"]


def test_a_call_that_comes_again_is_skipped_with_the_first_result_also_by_a_new_server(app):
    call = app.serve()
    first = call("notes", **ANN)
    assert ending(first) == ("verified", None, "yes", False) and first["inputs"] == ANN
    assert call("notes", name="Bo Ek", note1="Other #2.1")["row"] == 2
    for client in call, app.connect(mode="legacy"):
        again = client("notes", name=" ann  lee", note1=ANN["note1"])
        assert ending(again) == ("skipped", "already_written", "earlier", False)
        assert (again["row"], again["proof"]) == (1, "api") and "and verified" in again["reason"]
    assert app.sent == [("Ann Lee", ANN["note1"]), ("Bo Ek", "Other #2.1")]


def test_a_repeat_on_purpose_is_written_once_more_and_may_itself_be_sent_again(app):
    call = app.serve()
    assert "no write 1" in call("notes", **ANN, repeat=2)["error"]
    outcomes = [call("notes", **ANN, repeat=time)["outcome"] for time in (1, 1, 2, 2)]
    assert outcomes == ["verified", "skipped", "verified", "skipped"] and len(app.sent) == 2
    assert call("list_halts", workflow="notes")["rows"] == []


def test_a_task_that_only_reads_does_so_on_each_call(app):
    call, task = app.serve("none"), workflow_of(Task(proof="none"))
    steps = (task.steps[0], ReadOut(places={"heading 1": "$title"}))
    app.write(replace(task, inputs=("name",), outputs=("title",), steps=steps))
    assert call.tools()["notes"].annotations.read_only_hint
    for _ in range(2):
        result = call("notes", name="bo ek")
        assert (ending(result), result["outputs"]) == (("read", None, "no", False), {"title": "Bo Ek"})
    assert "outputs" in result["page_text"] and app.sent == []


def test_a_call_that_fills_in_what_an_earlier_one_left_empty_adds_no_second_record(app):
    call, task = app.serve("none"), workflow_of(Task(proof="none", shows_name=False, sends_key=False))
    opening = Click(target=Target("Open", row={"Name": "Ann Lee"}))
    extra = Fill(target=Target("Tag", if_shown=True), value="$tag")
    app.write(replace(task, inputs=("note1", "tag"), steps=(opening, extra, *task.steps[1:])))
    assert call("notes", note1=ANN["note1"])["outcome"] == "unverified"
    assert call("notes", note1=ANN["note1"], tag="Urgent")["cause"] == "record_exists"


def test_equal_calls_at_the_same_time_write_once(app):
    call = app.serve()
    results = [started.result() for started in [call.start("notes", **ANN) for _ in range(4)]]
    assert sorted(result.structured_content["outcome"] for result in results) == ["skipped"] * 3 + ["verified"]
    assert len(app.sent) == app.opened == 1


def test_a_dry_run_sends_nothing_and_leaves_the_row_to_be_written(app):
    call = app.serve(fault="autosaves")
    assert ending(call("notes", **ANN, dry_run=True)) == ("skipped", "dry_run", "no", False)
    assert app.sent == []
    assert call("notes", **ANN)["outcome"] == "verified"


def test_a_halt_names_its_cause_and_near_misses_as_data(app):
    result = app.serve()("notes", name="Ann Leigh", note1="Called back #1.1")
    assert ending(result) == ("halted", "record_missing", "no", True)
    assert '"Ann Lee"' in result["reason"] and "Ann" not in result["advice"]
    assert next(iter(result)) == "page_text" and "reason" in result["page_text"]
    assert app.sent == []


def test_a_secret_that_the_page_shows_does_not_reach_the_model(app):
    call = app.serve(customers=(f"Ann {PASSWORD}",))
    halted = call("notes", name="Ann the-passwerd", note1="Called back #1.1")
    assert "Ann [secret]" in halted["reason"]
    assert PASSWORD not in str([halted, call("list_halts", workflow="notes"), call.tools()])


def test_a_missing_secret_is_named_and_may_be_given_later(app, monkeypatch):
    call = app.serve()
    monkeypatch.delenv("SUREFOOT_SECRET_PASSWORD")
    monkeypatch.setattr("surefoot.service.kept_secrets.kept", lambda *_: "")
    assert "SUREFOOT_SECRET_PASSWORD" in call("notes", **ANN)["error"]
    monkeypatch.setattr("surefoot.service.kept_secrets.kept", lambda *_: PASSWORD)
    assert call("notes", **ANN)["outcome"] == "verified"


def test_an_unknown_write_is_never_sent_again_and_stays_for_a_person(app):
    call = app.serve("none", "loses reply")
    for _ in range(2):
        assert ending(call("notes", **ANN))[::2] == ("unknown", "maybe")
    assert "a person must settle it" in call("notes", **ANN, repeat=2)["error"]
    assert [row["outcome"] for row in call("list_halts", workflow="notes")["rows"]] == ["unknown"]
    assert len(app.sent) == 1


def test_a_write_that_is_doubled_later_is_listed_as_refuted(app):
    call = app.serve()
    assert call("notes", **ANN)["outcome"] == "verified"
    app.world.add_note("101", ANN["note1"])
    assert [row["outcome"] for row in call("list_halts", workflow="notes")["rows"]] == ["refuted"]


def test_many_halts_stop_no_later_call_and_cost_no_new_browser(app):
    call = app.serve()
    for number in range(SAME_STEP + 1):
        assert call("notes", name="Nobody", note1=f"Text #{number}.1")["outcome"] == "halted"
    assert call("notes", **ANN)["outcome"] == "verified" and app.opened == 1


def test_many_refuted_writes_stop_the_workflow_for_a_person(app):
    call = app.serve(fault="cuts", times=99)
    for number in range(SAME_STEP):
        assert call("notes", name="Ann Lee", note1=f"Text #{number}.1")["outcome"] == "refuted"
    assert "A person must look" in call("notes", **ANN)["error"]
    assert len(app.sent) == SAME_STEP


def test_a_screen_that_still_holds_an_entry_takes_no_further_call(app):
    call = app.serve("none")
    app.write(replace(workflow_of(Task(proof="none", gated=False)), url="desktop", setup=workflow_of(Task()).setup))
    assert call("notes", **ANN, dry_run=True)["cause"] == "dry_run"
    assert "A person must look" in call("notes", name="Bo Ek", note1="Other #2.1")["error"]
    assert app.sent == []


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ({"name": "Ann Lee"}, '"note1": Field required'),
        (ANN | {"note1": 1.50}, '"note1": Input should be a valid string'),
        (ANN | {"note1": "a\0b"}, "control character"),
        (ANN | {"note1": "a" * 40_000}, "at most 32767"),
        (ANN | {"dry_run": "yes"}, '"dry_run": Input should be a valid boolean'),
        (ANN | {"dryrun": True}, '"dryrun": Extra inputs'),
    ],
)
def test_bad_arguments_are_refused_before_a_browser_opens(app, arguments, problem):
    result = app.serve()("notes", **arguments)
    assert result["failed"] and problem in result["error"] and app.opened == 0


def test_an_unknown_tool_is_an_error_of_the_protocol(app):
    with pytest.raises(MCPError, match="Unknown tool"):
        app.serve()("resolve", row="1")


def test_a_cancelled_call_that_has_begun_is_finished_and_too_many_waiting_ones_are_refused(app, monkeypatch):
    monkeypatch.setattr(server, "MOST_WAITING", 1)
    call, begun, go_on = app.serve(), threading.Event(), threading.Event()
    app.on_call = lambda: (begun.set(), go_on.wait())
    first = call.start("notes", **ANN)
    begun.wait()
    first.cancel()
    others = [call.start("notes", **ANN) for _ in range(2)]
    refused = others[1].result()
    go_on.set()
    assert "calls are waiting" in refused.content[0].text
    assert others[0].result().structured_content["cause"] == "already_written" and len(app.sent) == 1


def test_an_edited_workflow_takes_effect_and_is_announced(app, monkeypatch):
    monkeypatch.setattr(warm, "MOST_OPEN", 1)
    app.serve()
    heard = threading.Event()

    async def on_message(message):
        if getattr(message, "method", "") == "notifications/tools/list_changed":
            heard.set()

    call = app.connect(mode="legacy", message_handler=on_message)
    assert call("notes", **ANN)["outcome"] == "verified"
    (app.folder / "workflow.yaml").write_text("format: 2\nsteps: [", "utf-8")
    assert "workflow.yaml" in call("notes", name="Bo Ek", note1="Other #2.1")["error"]
    assert "notes" in call.tools() and not heard.is_set()
    app.write(workflow_of(Task(proof="none")))
    assert call("notes", name="Bo Ek", note1="Other #2.1")["outcome"] == "unverified"
    assert heard.wait(30) and (app.opened, app.closed) == (2, 1)
