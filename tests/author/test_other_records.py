"""The rehearsal on further records: which it may open, and what their endings mean."""

from dataclasses import replace

import pytest
from demonstrations import control
from screens import table

from surefoot.author.compile.compiler import compiled
from surefoot.author.record.recording import Act, Recording, Sent
from surefoot.author.rehearse import other_records
from surefoot.author.rehearse.rehearsal import further_rows, judged, repaired
from surefoot.author.rehearse.replaying import Replay
from surefoot.batch.settings import DEFAULT_TIMEOUT
from surefoot.errors import SlowSignIn, SurefootError
from surefoot.reasons import Reason
from surefoot.replay.context import Context, Environment
from surefoot.replay.row import Ending
from surefoot.screen import Element, Reply, Request, Screen
from surefoot.service import record
from surefoot.text.secrets import Secrets
from surefoot.workflow.parts import Read, Target
from surefoot.workflow.steps import Click

PEOPLE = [("Ann Lee", "Open"), ("Bo Chan", "Done"), ("Cy Diaz", "Open"), ("Di Egan", "Open"), ("Di Egan", "Open")]
SHEET = [{"name": name, "note": "x"} for name in ("ANN LEE", "", "Cy Diaz", "Cy Diaz", "Bo Chan", "Di Egan")]
SAVE = Request("POST", "/save", (("note", "Called"),))
RAN = Replay({"name": "Cy Diaz"}, Ending(True, "nothing", held=(SAVE,)), [], [], Screen(), [], set(), None)


def draft_opening_with(method, path, status=200, *, fold=False):
    people = table([{"Name": name, "State": state} for name, state in PEOPLE])
    heading = Element("h", "text", "Ann Lee", "Ann Lee", place="heading 1")
    form = Screen(elements=(heading, control("textbox", "Note"), control("button", "Save")))
    opening = Sent(Request(method, path), Reply(status, fields=(("name", "Ann Lee"),)), status, at=1)
    acts = [
        Act("click", people, people.element("0:Open"), sent=[opening]),
        Act("type", form, form.element("page:Note"), "Called", at=2),
        Act("click", form, form.element("page:Save"), sent=[Sent(SAVE, status=200, at=3)], at=3),
    ]
    if fold:
        folded = Screen(elements=(heading, control("button", "Notes")))
        acts[1].screen = replace(form, elements=(*form.elements, control("button", "Notes")))
        acts.insert(1, Act("click", folded, folded.element("page:Notes"), at=1.5))
    return compiled(Recording("http://app.example/", {"name": "Ann Lee", "note": "Called"}, acts, []))


def stopped(step, cause="control_missing"):
    return replace(RAN, ending=Ending(False, "nothing", Reason(cause, "It is not there.", step)))


def test_only_records_that_the_sheet_names_are_opened():
    draft = draft_opening_with("GET", "/people/1")
    assert further_rows(draft, draft.workflow, [], RAN) == []
    rows = further_rows(draft, draft.workflow, SHEET, RAN)
    assert rows == [{"name": name, "note": "Called"} for name in ("Cy Diaz", "Bo Chan")]


def test_the_sheets_column_may_be_spelt_otherwise():
    draft = draft_opening_with("GET", "/people/1")
    assert other_records.rows_for(draft, draft.workflow, [{"NAME ": "Cy Diaz"}]) == [{**draft.row, "name": "Cy Diaz"}]


def test_with_no_sheet_a_click_that_may_unfold_is_tried_again_and_a_failure_then_is_reported():
    draft = draft_opening_with("GET", "/people/1", fold=True)
    assert further_rows(draft, draft.workflow, [], RAN) == [draft.row]
    twice = replace(RAN, row=draft.row, others=[replace(stopped(4), row=draft.row)])
    assert "not a second time" in judged(draft.workflow, twice, draft, lambda _: RAN).reason


@pytest.mark.parametrize("opening", [("GET", "/people/1/claim"), ("GET", "/people/1", 302)])
def test_no_other_record_is_opened_by_a_request_that_may_claim_it(opening):
    draft = draft_opening_with(*opening)
    assert other_records.rows_for(draft, draft.workflow, SHEET) == []


def test_no_other_record_is_opened_by_a_post_that_was_only_taken_for_a_read():
    draft = draft_opening_with("GET", "/people/1")
    opening = replace(draft.calls[0], sent=Sent(Request("POST", "/people/1"), at=1))
    draft = replace(draft, calls=[opening, *draft.calls[1:]])
    assert other_records.rows_for(draft, draft.workflow, SHEET)  # the gate holds it
    assert not other_records.rows_for(draft, replace(draft.workflow, reads=(Read("POST /people/$*"),)), SHEET)


def test_with_no_other_record_a_save_that_is_off_is_tried_with_another_text():
    draft = draft_opening_with("GET", "/people/1/claim")
    off = replace(stopped(4, "control_blocked"), last=Screen(elements=(control("button", "Save", enabled=False),)))
    assert further_rows(draft, draft.workflow, [], off) == [{"name": "Ann Lee", "note": "Xalled"}]
    assert further_rows(draft, draft.workflow, [], RAN) == []


def test_a_fold_that_is_still_open_for_the_next_record_is_left_open():
    draft = draft_opening_with("GET", "/people/1", fold=True)
    closed = replace(stopped(4), last=Screen(elements=(control("button", "Notes"),)))

    def play(workflow):
        return replace(RAN, others=[RAN if workflow.steps[2].unfolds else closed])

    assert not draft.workflow.steps[2].unfolds
    assert repaired(draft, play)[0].steps[2].unfolds


@pytest.mark.parametrize("is_same_row", [True, False])
def test_a_read_that_only_a_second_visit_needs_is_let_out_and_not_one_that_another_record_may_lack(is_same_row):
    draft, lookup = draft_opening_with("GET", "/people/1"), Request("POST", "/teams")
    call = replace(draft.calls[0], sent=Sent(lookup, Reply(200, fields=(("teams.0.name", "Sales"),)), 200))
    draft = replace(draft, maybe_reads=[(Read("POST /teams"), call)])
    first = replace(RAN, row=draft.row, held=[lookup])
    second = replace(stopped(1), row=draft.row if is_same_row else RAN.row, held=[lookup])
    assert further_rows(draft, draft.workflow, SHEET, first)[-1] == draft.row
    workflow, _ = repaired(draft, lambda workflow: replace(first, others=[first if workflow.reads else second]))
    assert bool(workflow.reads) == is_same_row


@pytest.mark.parametrize(
    ("first", "others", "result", "said"),
    [
        (RAN, [stopped(3), RAN], "same", "on another record of the sheet too"),
        (RAN, [stopped(3), stopped(3)], "partial", "Rows like that one will halt"),
        (stopped(1, "record_missing"), [RAN], "partial", "has used its record up"),
        (stopped(1, "record_missing"), [stopped(3)], "partial", "may be used up"),
        (stopped(1, "record_missing"), [stopped(3), stopped(3)], "differs", "nor on 2 others"),
    ],
)
def test_a_record_that_seems_used_up_hides_no_step_that_fails_on_the_others(first, others, result, said):
    draft = draft_opening_with("GET", "/people/1")
    rehearsal = judged(draft.workflow, replace(first, row=draft.row, others=others), draft, lambda _: first)
    assert rehearsal.result == result
    assert said in rehearsal.reason


@pytest.mark.parametrize("slow_at", ["sign-in", "first screen"])
def test_a_slow_app_is_rehearsed_again_with_the_whole_timeout(monkeypatch, slow_at):
    draft, timeouts = draft_opening_with("GET", "/people/7"), []

    def replayed(workflow, row, access, secrets, timeout, *_):
        timeouts.append(timeout)
        if timeouts[1:]:
            raise SurefootError("That will do.")
        if slow_at == "sign-in":
            raise SlowSignIn
        step = Click(target=Target("People"))
        context = Context(Environment(replace(workflow, steps=(step,)), None, None, {}, 0, False), {})
        ending = Ending(False, "nothing", Reason("control_missing"), stop=(step, context))
        return Replay(row, ending, [], [], Screen(), [], set(), None)

    monkeypatch.setattr(record, "replayed", replayed)
    record._rehearsed(record._Tried(draft, draft.workflow, None), Secrets({}), None, None, ())
    assert timeouts == [record._TIMEOUT, DEFAULT_TIMEOUT]
