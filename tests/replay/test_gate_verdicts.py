"""The gate's verdict on single requests, with no browser."""

import contextlib

import pytest

from surefoot.errors import Halt, NotSent
from surefoot.match.requests import Carried
from surefoot.replay.commit import Commits
from surefoot.replay.context import Context, Environment
from surefoot.replay.gate import Expected, RequestGate
from surefoot.screen import Element, Reply, Request, Screen
from surefoot.text.values import Value
from surefoot.workflow.looks import Look
from surefoot.workflow.model import NAMED_READS, Workflow
from surefoot.workflow.parts import Commit, Read, Target, Write
from surefoot.workflow.steps import Click, Fill

WRITE = Write("POST /people/$id/notes", {"text": Value("$note")}, 200)
SAVE = Request("POST", "/people/7/notes", (("text", "Called"),))


def gate_of(write=WRITE, reads=(), version=2, **options):
    commit = Click(target=Target("Save"), commit=Commit((write,)))
    gate = RequestGate(Workflow("http://app.example/", ("note",), (commit,), reads=reads, format=version), **options)
    gate.begin_row(["Ann Lee", "Called", "7"])
    return gate


def pressed(gate, write=WRITE, carried=None, then_reads=()):
    expected = Expected(write, {"id": "7"}, carried or [Carried("text", "Called", "Called".__eq__)])
    gate.expect([expected], then_reads)
    return expected


def post(path, operation="", **fields):
    return Request("POST", path, tuple(fields.items()), operation)


def test_a_write_passes_once_and_only_while_its_commit_is_pressed():
    gate = gate_of()
    assert gate.admit(SAVE) == "block"
    expected = pressed(gate)
    assert [gate.admit(SAVE), gate.admit(SAVE), expected.sent, gate.withdraw()] == ["watch", "block", SAVE, False]


def test_a_write_that_was_withdrawn_or_whose_row_was_taken_over_is_held():
    pressed(gate := gate_of())
    assert (gate.withdraw(), gate.admit(SAVE)) == (True, "block")
    pressed(gate := gate_of(may_write=lambda: False))
    assert (gate.admit(SAVE), "taken this row over" in gate.refusal) == ("block", True)


@pytest.mark.parametrize(
    ("already_set", "looks", "fields", "passes"),
    [
        ({"$note"}, (Look("GET /people"),), {}, True),
        ({"$note"}, (Look("GET /people"),), {"text": "Other"}, False),
        ({"$note"}, (), {}, False),
        (set(), (Look("GET /people"),), {}, False),
    ],
    ids=["left out", "another value", "no proof", "newly typed"],
)
def test_a_write_may_leave_out_a_value_that_its_box_held_already(already_set, looks, fields, passes):
    workflow = Workflow("http://app.example/", ("note",), (), looks=looks)
    env = Environment(workflow, None, gate_of(), {}, 0, False)
    context = Context(env, {"id": "7", "note": "Called"}, already_set=already_set)
    expected = Commits(context, None)._expectation(WRITE, ())
    assert (expected.objection(post("/people/7/notes", **fields)) is None) == passes


@pytest.mark.parametrize(("already_set", "is_accepted"), [({"$tier"}, True), (set(), False)])
def test_of_one_write_for_each_value_only_that_for_a_value_which_is_there_may_stay_away(already_set, is_accepted):
    tier = Write("POST /tier", {"tier": Value("$tier")}, 200)
    workflow = Workflow("http://app.example/", ("note", "tier"), (), looks=(Look("GET /people"),))
    values = {"id": "7", "note": "Called", "tier": "Gold"}
    commits = Commits(
        Context(Environment(workflow, None, gate_of(), {}, 0, False), values, already_set=already_set), None
    )
    commits._expected = [commits._expectation(write, ()) for write in (tier, WRITE)]
    with pytest.raises(NotSent, match="did not send POST /tier"):
        commits.accepted(Screen())
    commits._expected[1].sent, commits._expected[1].reply = SAVE, Reply(200)
    with contextlib.nullcontext() if is_accepted else pytest.raises(NotSent, match="did not send POST /tier"):
        commits.accepted(Screen())


@pytest.mark.parametrize("was_there", [True, False])
def test_a_password_box_after_the_commit_asks_to_sign_in_only_if_it_is_new(was_there):
    setup = Fill(target=Target("Password"), secret="password"), Click(target=Target("Enter"))
    form = Screen(elements=(Element("box", "textbox", "Password"), Element("button", "button", "Enter")))
    workflow = Workflow("http://app.example/", (), (), setup=setup)
    commits = Commits(Context(Environment(workflow, None, gate_of(), {}, 0, False), {}), None)
    commits._before = form if was_there else Screen()
    with contextlib.nullcontext() if was_there else pytest.raises(Halt, match="sign in again"):
        commits.accepted(form)


def test_webdav_reads_pass_and_are_kept_for_the_proof_also_while_signing_in():
    gate = gate_of()
    assert [gate.admit(Request(method, "/people")) for method in ("PROPFIND", "PROPPATCH")] == ["pass", "block"]
    gate.signing_in = gate.keeps_all = True
    assert [gate.admit(Request(method, "/people")) for method in ("GET", "POST")] == ["keep", "pass"]


def test_a_shut_gate_keeps_the_write_that_it_would_have_let_out():
    expected = pressed(gate := gate_of(shut=True))
    assert (gate.admit(SAVE), expected.held, expected.sent) == ("block", SAVE, None)


@pytest.mark.parametrize(
    ("request_", "why"),
    [
        (post("/people/8/notes", text="Called"), "it should go to POST /people/7/notes"),
        (post("/people/7/notes", text="Call"), 'its text is "Call", not "Called"'),
        (post("/people/7/notes"), "it has no text"),
    ],
)
def test_a_write_for_another_record_or_value_is_held_with_the_reason(request_, why):
    pressed(gate := gate_of())
    assert gate.admit(request_) == "block" and why in gate.refusal


@pytest.mark.parametrize(
    ("field", "ours", "other"),
    [
        ("ids.*", ("ids.0", "7"), ("ids.1", "8")),
        ("id", ("id", "7"), ("id", "8")),
        ("name of pick[*]", ("pick[7]", "on"), ("pick[8]", "on")),
    ],
)
def test_a_write_that_names_another_record_beside_ours_is_held(field, ours, other):
    pressed(gate := gate_of(), carried=[Carried(field, "7", "7".__eq__, alone=True)])
    assert gate.admit(Request("POST", SAVE.path, (other, ours))) == "block" and '"8" beside "7"' in gate.refusal
    assert gate.admit(Request("POST", SAVE.path, (ours,))) == "watch"


def test_only_what_is_listed_or_reads_by_its_protocol_passes():
    gate = gate_of(reads=(Read("POST /search"), Read("POST /rpc people.find")))
    passing = [Request("GET", "/a"), post("/search"), post("/rpc", "people.find"), post("/graphql", "query People")]
    held = [post("/validate"), post("/search", "delete"), post("/rpc", "people.drop"), post("/graphql", "mutation Add")]
    held += [Request("PUT", "/search"), Request("WS", "/live")]
    assert [gate.admit(each) for each in (*passing, *held)] == ["pass"] * 4 + ["block"] * 6
    assert (list(gate.held), gate.stray) == (held, "WS /live")


def test_the_named_reads_of_format_1_no_longer_pass_a_name_that_also_writes():
    gate = gate_of(reads=(Read(NAMED_READS),), version=1)
    paths = ["/people/search", "/rpc/default_get", "/make-default", "/find_and_replace", "/get_or_create", "/check-in"]
    assert [gate.admit(post(path)) for path in paths] == ["pass"] * 2 + ["block"] * 4


def test_the_messages_of_format_1_pass_unless_the_gate_is_shut():
    message = Request("WS", "/live")
    assert [gate_of(version=1, shut=shut).admit(message) for shut in (False, True)] == ["pass", "block"]


def test_a_read_on_the_writes_route_is_told_by_its_mark():
    write = Write("POST /page", {}, marked={"calls.*": "store"})
    gate = gate_of(write, reads=(Read("POST /page", {"calls.*": "fetch"}),))

    def batch(*calls):
        return Request("POST", "/page", tuple((f"calls.{n}", call) for n, call in enumerate(calls)))

    assert [gate.admit(batch(*calls)) for calls in (["fetch"], ["fetch", "store"], ["drop"], [])] == ["pass"] + [
        "block"
    ] * 3
    gate.expect([Expected(write, {}, [])])
    assert [gate.admit(batch(*calls)) for calls in (["fetch"], ["store", "drop"], ["store"])] == [
        "pass",
        "block",
        "watch",
    ]


def test_what_follows_a_write_passes_only_once_that_has_been_sent():
    pressed(gate := gate_of(), then_reads=[Read("POST /refresh")])
    assert [gate.admit(each) for each in (post("/refresh"), SAVE, post("/refresh"))] == ["block", "watch", "pass"]
    gate.begin_row([])
    assert gate.admit(post("/refresh")) == "block"


def test_after_a_401_the_page_may_renew_its_token_and_send_the_write_once_more():
    pressed(gate := gate_of())
    assert [gate.admit(post("/renew")), gate.admit(SAVE)] == ["block", "watch"]
    gate.replied(SAVE, Reply(401))
    assert [gate.admit(each) for each in (post("/renew"), post("/other"), SAVE)] == ["pass", "block", "watch"]
    gate.replied(SAVE, Reply(401))
    assert gate.admit(SAVE) == "block"


@pytest.mark.parametrize("status", [0, 200, 403, 500])
def test_after_any_other_answer_it_may_not(status):
    pressed(gate := gate_of())
    gate.admit(SAVE)
    gate.replied(SAVE, Reply(status))
    assert [gate.admit(post("/renew")), gate.admit(SAVE)] == ["block", "block"]


def test_an_oauth_refresh_passes_at_any_time():
    requests = (
        post("/token", grant_type="refresh_token"),
        post("/auth", refreshToken="r"),
        post("/x", refresh_token="r", id="7"),
    )
    assert [gate_of().admit(each) for each in requests] == ["pass", "pass", "block"]


@pytest.mark.parametrize(("frames", "verdict"), [("40", "pass"), ("3", "pass"), ('3\x1e42["delete",7]', "block")])
def test_socket_io_may_connect_by_polling_but_send_no_event(frames, verdict):
    assert gate_of().admit(post("/socket.io/", EIO="4", transport="polling", body=frames)) == verdict


def test_while_a_notice_is_put_away_only_a_post_with_nothing_of_the_row_can_pass():
    gate = gate_of()
    held = [
        Request("DELETE", "/notice"),
        post("/people/7/seen"),
        post("/seen", about="Ann Lee"),
        post("/delete-all"),
        SAVE,
    ]
    with gate.allowing(lambda _: True):
        assert [gate.admit(each) for each in (post("/notice/seen"), *held)] == ["pass"] + ["block"] * 5
    assert gate.admit(post("/notice/seen")) == "block"


def test_signing_in_lets_all_but_the_commit_through():
    gate = gate_of(Write("POST /index", {"text": Value("$note")}))
    gate.signing_in = True
    assert [gate.admit(post("/index", user="pat")), gate.admit(post("/index", text="x"))] == ["pass", "block"]


def test_a_get_that_writes_is_held_for_another_value_and_for_a_second_time():
    write = Write("GET /add", {"text": Value("$note")})
    pressed(gate := gate_of(write), write)
    right, wrong = Request("GET", "/add", (("text", "Called"),)), Request("GET", "/add", (("text", "x"),))
    assert [gate.admit(each) for each in (wrong, right, right, Request("GET", "/add"))] == [
        "block",
        "watch",
        "block",
        "pass",
    ]


def test_a_read_is_kept_only_for_a_look_or_a_rehearsal():
    workflow = Workflow("http://app.example/", (), (), looks=(Look("GET /people/$id"),))
    gate, reads = RequestGate(workflow), (Request("GET", "/people/7"), Request("GET", "/news"))
    assert list(map(gate.admit, reads)) == ["keep", "pass"]
    gate.keeps_all = True
    assert list(map(gate.admit, reads)) == ["keep", "keep"]


def test_a_commit_with_no_route_is_the_first_request_that_is_no_read():
    write = Write("")
    pressed(gate := gate_of(write, reads=(Read("POST /preview"),)), write)
    assert [gate.admit(post("/preview", text="Called")), gate.admit(SAVE)] == ["pass", "watch"]


def test_a_copy_of_one_write_is_not_taken_for_a_second_like_it():
    gate = gate_of()
    gate.expect([Expected(WRITE, {"id": "7"}, []) for _ in range(2)])
    assert [gate.admit(SAVE), gate.admit(SAVE)] == ["watch", "block"]


def test_a_listed_read_stands_for_every_call_on_its_path_only_in_format_1():
    call = post("/rpc", "drop")
    assert [gate_of(reads=(Read("POST /rpc"),), version=version).admit(call) for version in (1, 2)] == ["pass", "block"]
    assert gate_of(reads=(Read("POST /rpc"),)).admit(post("/search")) == "block"


def test_while_signing_in_a_commit_that_carries_nothing_is_known_by_its_name():
    for path, verdict in ("/session", "pass"), ("/delete", "block"):
        gate = gate_of(Write(f"POST {path}", {}))
        gate.signing_in = True
        assert (gate.admit(post(path)), gate.is_commit(post(path))) == (verdict, True)


def test_a_shut_gate_notes_a_write_for_another_value():
    pressed(gate := gate_of(shut=True))
    other = post("/people/7/notes", text="Other")
    assert (gate.admit(other), list(gate.held)) == ("block", [other])


def test_what_a_notice_needs_is_asked_of_each_request():
    with (gate := gate_of()).allowing(lambda request: request.path == "/seen"):
        assert [gate.admit(post("/seen")), gate.admit(post("/other"))] == ["pass", "block"]
