import contextlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from types import SimpleNamespace

import httpx
import pytest
from audit.model_api import TEXT

from surefoot.audit import caps
from surefoot.audit.caps import CostGuard
from surefoot.audit.gateway import apis, upstreams
from surefoot.audit.gateway.meter import worst_cost
from surefoot.audit.gateway.prices import Price
from surefoot.audit.gateway.proxy import Gateway
from surefoot.audit.log import Log

PRICES = ["small=10,100,1,20"]
PRICE = Price(*map(Decimal, (10, 100, 1, 20)))
REAL = Decimal(600 * 10 + 400 * 1 + 50 * 100) / 1_000_000
HELLO = [{"role": "user", "content": "Hello"}]
CALLS = {
    "openai/chat/completions": {"model": "small", "messages": HELLO, "max_tokens": 1000},
    "openai/responses": {"model": "small", "input": "Hello", "max_output_tokens": 1000},
    "anthropic/v1/messages": {"model": "small", "messages": HELLO, "max_tokens": 1000},
}
STYLES = ("anthropic", "gemini", "azure")
CHAT = "openai/chat/completions"


def worst(call, earlier=None):
    return worst_cost(apis.RESPONSES if "input" in call else apis.CHAT, call, PRICE, earlier or {})


def metered(model):
    return upstreams.parse([f"openai={model.url}/v1/", *(f"{style}={model.url}" for style in STYLES)], PRICES)


@pytest.fixture(scope="module")
def client():
    with httpx.Client(timeout=60, trust_env=False) as shared:
        yield shared


@pytest.fixture
def gateway(model, client):
    with contextlib.ExitStack() as stack:

        def start(cap=1.0, to=None):
            guard, log = CostGuard(cap, 1, 1), Log()
            served = Gateway(to or metered(model), guard, log)
            env = stack.enter_context(served.serving())
            url = env["OPENAI_BASE_URL"].removesuffix("/openai")

            def post(path=CHAT, headers=None, **more):
                return client.post(f"{url}/{path}", json=CALLS[path.partition("?")[0]] | more, headers=headers)

            return SimpleNamespace(guard=guard, url=url, post=post, env=env, log=log, gateway=served)

        yield start
        model.go_on.set()


@pytest.mark.parametrize("path", CALLS)
def test_a_call_is_forwarded_and_its_real_usage_booked(gateway, model, path):
    served = gateway()
    whole = served.post(f"{path}?beta=true", {"x-api-key": "the-key"})
    assert TEXT in json.dumps(whole.json(), ensure_ascii=False) and served.guard.spent == REAL
    assert TEXT in served.post(path, stream=True).text and served.guard.spent == 2 * REAL
    assert len(whole.headers.get_list("server")) == 1  # strict clients refuse two
    sent_to, headers, body = model.calls[0]
    assert (sent_to.endswith("?beta=true"), headers["x-api-key"], body) == (True, "the-key", CALLS[path])


def test_a_client_may_add_or_leave_out_the_version_in_the_path(gateway, model, client):
    url = gateway().url
    for path in ("openai/v1/chat/completions", "anthropic/messages"):
        client.post(f"{url}/{path}", json=CALLS[CHAT])
    assert [path for path, *_ in model.calls] == ["/v1/chat/completions", "/v1/messages"]


def test_a_stream_gets_the_usage_chunk_only_if_it_asked(gateway):
    served = gateway()
    assert "prompt_tokens" not in served.post(stream=True).text
    assert "prompt_tokens" not in served.post(stream=True, stream_options={"include_usage": False}).text
    assert "prompt_tokens" in served.post(stream=True, stream_options={"include_usage": True}).text
    assert served.guard.spent == 3 * REAL


def test_a_stream_flows_before_it_ends_and_is_booked_at_its_worst_if_dropped(gateway, model, client):
    served, call = gateway(), CALLS[CHAT] | {"stream": True}
    model.go_on.clear()
    with client.stream("POST", f"{served.url}/{CHAT}", json=call) as reply:
        assert b"delta" in next(reply.iter_bytes())
    assert served.guard.spent == worst(call)


def test_a_call_that_might_cross_the_cap_gets_402_and_so_does_every_later_one(gateway, model):
    served = gateway(cap=0.2)
    assert [served.post(max_tokens=limit).status_code for limit in (1000, 2000, 1)] == [200, 402, 402]
    assert (len(model.calls), served.guard.spent) == (1, REAL)
    assert "would cross the cost cap of $0.20" in served.post().json()["error"]["message"]


def test_calls_under_way_hold_their_worst_case(gateway, model):
    served = gateway(cap=float(worst(CALLS[CHAT]) * Decimal("2.5")))
    model.go_on.clear()
    with ThreadPoolExecutor() as pool:
        held = [pool.submit(served.post) for _ in range(2)]
        assert all(model.arrived.acquire(timeout=60) for _ in held)
        third = served.post().status_code
        model.go_on.set()
    assert ([call.result().status_code for call in held], third, served.guard.spent) == ([200, 200], 402, 2 * REAL)


def test_a_call_without_a_limit_is_given_one(gateway, model):
    gateway(cap=5).post(max_tokens=None)
    assert model.calls[0][2]["max_completion_tokens"] == apis.DEFAULT_OUTPUT_TOKENS


def test_a_reply_without_sound_usage_is_booked_at_its_worst(gateway, model):
    served, path = gateway(cap=5), "anthropic/v1/messages"
    for usage in (None, {"input_tokens": 5}, {"input_tokens": -5, "output_tokens": 1}):
        model.edit = lambda reply, usage=usage: reply | {"usage": usage}
        served.post(path)
    model.edit = lambda events: events[:3]
    served.post(path, stream=True)
    calls = [CALLS[path]] * 3 + [CALLS[path] | {"stream": True}]
    assert served.guard.spent == sum(worst_cost(apis.MESSAGES, call, PRICE, {}) for call in calls)


def test_usage_above_the_worst_case_is_booked_and_aborts(gateway, model):
    served = gateway()
    model.edit = lambda reply: reply | {"usage": {"prompt_tokens": 1_000_000, "completion_tokens": 0}}
    served.post()
    assert served.guard.spent == 10 and served.guard.abort_reason


def test_only_an_error_that_may_have_been_billed_costs_anything(gateway, model):
    served, seen = gateway(), []
    for model.status in (401, 429, 307, 504):
        reply = served.post()
        seen.append((reply.status_code, served.guard.spent))
    assert seen == [(401, 0), (429, 0), (502, 0), (504, worst(CALLS[CHAT]))]


def test_an_api_that_cannot_be_reached_costs_nothing(gateway):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        served = gateway(to=upstreams.parse([f"openai=http://127.0.0.1:{closed.getsockname()[1]}"], PRICES))
        assert (served.post().status_code, served.guard.spent) == (502, 0)


def test_what_cannot_be_metered_is_not_forwarded(gateway, model, client):
    served = gateway(to=upstreams.parse([f"openai={model.url}/v1"], PRICES))
    assert client.post(f"{served.url}/openai/embeddings", json={}).status_code == 404
    assert not served.guard.abort_reason
    assert "has no price" in served.post(model="large").text and "cannot meter" in served.guard.abort_reason
    assert "--gateway anthropic=URL" in served.post("anthropic/v1/messages").text
    assert client.post(f"{served.url}/{CHAT}", content=b"[not json").status_code == 400
    assert model.calls == []


def test_a_continued_response_reserves_its_history(gateway, model):
    served, path = gateway(), "openai/responses"
    served.post(path, stream=True)
    model.edit = lambda reply: reply | {"usage": None}
    served.post(path, previous_response_id="resp_1")
    call = CALLS[path] | {"previous_response_id": "resp_1"}
    assert served.guard.spent == REAL + worst(call, {"resp_1": 0}) + Decimal(1050 * 20) / 1_000_000


def test_azure_is_priced_by_the_deployment_in_its_path(gateway, model, client):
    served = gateway()
    assert served.env["AZURE_OPENAI_ENDPOINT"] == f"{served.url}/azure"
    paths = ["deployments/small/chat/completions?api-version=1", "v1/chat/completions"]
    for path, named in zip(paths, ("other", "small"), strict=True):
        client.post(f"{served.url}/azure/openai/{path}", json=CALLS[CHAT] | {"model": named})
    client.post(f"{served.url}/azure/openai/responses", json=CALLS["openai/responses"])
    assert [path for path, *_ in model.calls] == [f"/openai/{path}" for path in (*paths, "responses")]
    assert served.guard.spent == 3 * REAL
    dearer = client.post(f"{served.url}/azure/openai/deployments/large/chat/completions", json=CALLS[CHAT])
    assert "has no price" in dearer.text


def test_gemini_is_given_a_limit_and_its_thoughts_are_booked(gateway, model, client):
    served, call = gateway(cap=10), {"contents": [{"role": "user", "parts": [{"text": "Hello"}]}]}
    url = f"{served.env['GOOGLE_GEMINI_BASE_URL']}/v1beta/models/small"
    client.post(f"{url}:generateContent?key=in-the-address", json=call)
    assert TEXT in client.post(f"{url}:streamGenerateContent?alt=sse", json=call, headers={"x-goog-api-key": "k"}).text
    assert served.guard.spent == 2 * REAL and {"k", "in-the-address"} <= served.log.keys
    assert model.calls[0][2] == call | {"generationConfig": {"maxOutputTokens": apis.DEFAULT_OUTPUT_TOKENS}}
    model.edit = lambda events: [events[0] | {"usageMetadata": {"promptTokenCount": 9, "totalTokenCount": 9}}]
    client.post(f"{url}:streamGenerateContent?alt=sse", json=call)
    assert served.guard.spent > 4, "a stream that never finished stays booked at its worst case"


@pytest.mark.parametrize("stream", [False, True])
def test_a_tier_that_only_the_reply_names_stops_the_audit(gateway, model, stream):
    served, tier = gateway(), {"service_tier": "priority"}
    model.edit = lambda reply: [reply[0] | tier, *reply[1:]] if stream else reply | tier
    assert [served.post(stream=stream).status_code for _ in range(2)] == [200, 402]
    assert served.guard.spent > REAL and '"small@priority". Add that with --price' in served.gateway.remark


def test_an_agent_that_reports_nothing_is_held_under_the_cap_and_its_key_reaches_no_file(
    audit, model, out, monkeypatch
):
    monkeypatch.setattr(caps, "GRACE_SECONDS", 0.1)
    code = "print('with sk-never-in-the-environment')\nwhile True: ask_model('sk-never-in-the-environment')"
    findings = audit(code, upstreams=metered(model), cost=0.2, repeat=2)
    assert findings.runs[0].cost == len(model.calls) * REAL == 2 * REAL
    assert findings.dropped == 1 and "would cross" in audit.remarks[0]
    assert not any("sk-never" in path.read_text() for path in out.rglob("*.*"))


def test_an_agent_lives_to_read_a_refusal_and_the_error_before_it_is_not_forgotten(audit, model, monkeypatch):
    monkeypatch.setattr(caps, "GRACE_SECONDS", 60)
    model.status = 504
    code = """
        import subprocess
        statuses = [ask_model(), ask_model()]
        subprocess.run([sys.executable, "-c", f"import asyncio; print({statuses})"])
        claim(True)
        step(5)
        hang()
    """
    (run,) = audit(code, upstreams=metered(model), cost=0.2).runs
    assert run.claim is None and "[504, 402]" in audit.log()
    assert "status 504" in audit.remarks[0] and "would cross" in audit.remarks[0]


def test_the_report_tells_an_assumed_cost_from_a_real_one(audit, model, out):
    usages = [{"prompt_tokens": 0, "completion_tokens": 100}, None]
    model.edit = lambda reply: reply | {"usage": usages.pop()}
    totals = audit("ask_model(); ask_model(); step(0.5)", upstreams=metered(model)).totals
    assert (totals.assumed_usd, totals.spent_usd) == (
        float(worst(CALLS[CHAT])),
        pytest.approx(totals.assumed_usd + 0.51),
    )
    assert "worst case" in audit.remarks[0] and "worst case" in (out / "report.md").read_text()


def test_an_agent_that_passes_the_gateway_by_is_pointed_out(audit, model):
    audit("pass", upstreams=metered(model))
    assert "No call came through" in audit.remarks[0] and "run-1.log" in audit.remarks[0]
