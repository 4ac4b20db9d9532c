"""The meter on plain values. The shapes of calls and of usage are those of the providers' SDK types."""

import random
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.audit.caps import CostGuard
from surefoot.audit.gateway.apis import CHAT, GEMINI, MESSAGES, RESPONSES, THINKING_TOKENS
from surefoot.audit.gateway.meter import Meter
from surefoot.audit.gateway.prices import Price, Tokens
from surefoot.audit.gateway.rules import IMAGE_TOKENS, Unmeterable
from surefoot.audit.gateway.usage import Usage

PLAIN = (2, 10, 1, 4)  # input, output, reading the cache, writing it
FACTORS = {"small": 1, "small@priority": 2, "small@fast": 6}
PRICES = {name: Price(*(Decimal(factor * usd) for usd in PLAIN)) for name, factor in FACTORS.items()}


def call_to(api, words="Hello", limit=1000, **more):
    if api is GEMINI:
        return {"contents": [{"parts": [{"text": words}]}], "generationConfig": {"maxOutputTokens": limit}} | more
    asked = {"input" if api is RESPONSES else "messages": [{"role": "user", "content": words}]}
    return {"model": "small", api.limits[0]: limit} | asked | more


def usage_of(reply):
    usage = Usage()
    usage.see(reply)
    return usage


def reply_of(api, chance, fresh, read, written, said, thought):
    """These tokens, in one of the ways in which a provider of this style reports them."""
    prompt, output = fresh + read + written, said + thought
    if api is GEMINI:
        counts = {"promptTokenCount": prompt, "cachedContentTokenCount": read, "candidatesTokenCount": said}
        counts |= chance.choice([{"thoughtsTokenCount": thought}, {}]) | {"totalTokenCount": prompt + output}
        return {"usageMetadata": {name: count for name, count in counts.items() if count}}
    if api is MESSAGES:
        cache = {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
        whole = {"input_tokens": fresh, "output_tokens": output} | cache
        last = {"input_tokens": fresh, "output_tokens": said} | cache
        kind = chance.choice(["message", "compaction", "advisor_message", "fallback_message"])
        earlier = {"type": kind, "input_tokens": 0, "output_tokens": thought}
        shapes = [whole, whole | {"iterations": [whole | {"type": "message"}]}]
        return {"usage": chance.choice([*shapes, last | {"iterations": [earlier, last | {"type": "message"}]}])}
    into, out = ("prompt_tokens", "completion_tokens") if api is CHAT else ("input_tokens", "output_tokens")
    counts = {into: prompt, f"{into}_details": {"cached_tokens": read, "cache_write_tokens": written}}
    details, total = {f"{out}_details": {"reasoning_tokens": thought}}, {"total_tokens": prompt + output}
    shapes = [{out: output} | details | total, {out: said} | details | total, {out: said} | total]
    return {"usage": counts | chance.choice([*shapes, {out: said, "reasoning_tokens": thought}, {out: None}])}


def one_call(chance):
    """A call, its reply and its bill. The provider's prices and extras are written down here, apart from the meter."""
    api, limit, words = chance.choice([CHAT, RESPONSES, MESSAGES, GEMINI]), chance.randint(1, 9000), "é" * 20_000
    words = words[: chance.randint(1, len(words))]
    tier = "serviceTier" if api is GEMINI else "service_tier"
    # The field, the factor on the bill, and what the reply says about it.
    extras = [({}, 1, {})] * 6 + [({tier: "priority"}, 2, {}), ({tier: "ultrafast"}, 9, {}), ({"new": True}, 50, {})]
    if api is MESSAGES:
        extras += [({"speed": "fast"}, 6, {}), ({"cache_control": {"type": "ephemeral"}}, 1, {})]
        extras += [({"thread": {"type": "continue"}}, 40, {}), ({"fallbacks": [{"model": "large"}]}, 10, {})]
    elif api is not GEMINI:
        extras += [({tier: "fast"}, 2, {tier: "priority"}), ({tier: "auto"}, 2, {tier: "priority"})]
    asked, factor, told = chance.choice(extras)

    def upto(most):
        return chance.choice([0, most, chance.randint(0, most)])

    prompt = upto(len(words.encode()) + 3000) + 1
    written = upto(prompt) if api in (CHAT, RESPONSES) or "cache_control" in asked else 0
    read, said = upto(prompt - written), upto(limit)
    thought = upto(THINKING_TOKENS if api is GEMINI else limit - said)
    fresh = prompt - written - read
    bill = sum(count * usd for count, usd in zip((fresh, said + thought, read, written), PLAIN, strict=True))
    reply = reply_of(api, chance, fresh, read, written, said, thought) | told
    return api, call_to(api, words, limit, **asked), reply, Decimal(factor * bill) / 1_000_000


def test_the_bill_never_passes_the_cap_or_the_meter_whatever_the_shape_of_the_usage():
    fullest = calls = 0
    for seed in range(300):
        chance = random.Random(seed)
        guard = CostGuard(chance.randint(1, 800) / 100, 1, 1)
        meter, billed, under_way = Meter(PRICES, guard), 0, []
        while not guard.abort_reason:
            api, call, reply, bill = one_call(chance)
            try:
                reservation = meter.reserve(api, "small", call)
            except Unmeterable:
                continue
            if reservation:
                billed, calls = billed + bill, calls + 1
                under_way.append((reservation, usage_of(reply)))
            while under_way and chance.random() < 0.8:
                meter.settle(*under_way.pop(chance.randrange(len(under_way))))
            assert billed <= guard.spent <= guard.max_cost, seed
        assert "would cross" in guard.abort_reason, seed
        fullest = max(fullest, billed / guard.max_cost)
    assert calls > 1000 and fullest > 0.5, "a meter that lets nothing through would pass too"


@pytest.mark.parametrize(
    ("counts", "tokens"),
    [
        ({"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 31}, Tokens(9, 2, unexplained=20)),
        (
            {"prompt_tokens": 9, "completion_tokens": 2, "completion_tokens_details": {"reasoning_tokens": 20}},
            Tokens(9, 2, unexplained=20),
        ),
        ({"prompt_tokens": 9, "completion_tokens": 2, "prompt_cache_miss_tokens": 9}, Tokens(9, 2)),
        (
            {"input_tokens": 9, "output_tokens": 2, "input_tokens_details": {"cache_write_tokens": 5}},
            Tokens(4, 2, cache_write=5),
        ),
        (
            {"input_tokens": 9, "output_tokens": 2, "iterations": [{"type": "message", "input_tokens": 9}]},
            None,
        ),
        ({"promptTokenCount": 9, "toolUsePromptTokenCount": 5, "totalTokenCount": 14}, Tokens(9, unexplained=5)),
        ({"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 10}}, None),
        ({"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": "many"}, None),
    ],
)
def test_the_tokens_in_a_usage(counts, tokens):
    assert usage_of({"usage": counts}).tokens() == tokens


@pytest.mark.parametrize(
    ("more", "surprise"),
    [
        ({"total_tokens": 20_000}, "had reserved"),
        ({"server_tool_use": {"web_search_requests": 1}}, "a fee"),
        ({"inference_geo": "us"}, "small@us"),
    ],
)
def test_a_reply_that_breaks_the_bound_stops_the_audit_long_before_the_cap(more, surprise):
    guard = CostGuard(100, 1, 1)
    meter = Meter({"small": PRICES["small"]}, guard)
    reservation = meter.reserve(MESSAGES, "small", call_to(MESSAGES))
    meter.settle(reservation, usage_of({"usage": {"input_tokens": 9, "output_tokens": 2} | more}))
    assert guard.abort_reason and surprise in meter.surprise and guard.spent >= reservation.worst


def showing(*parts):
    return [{"role": "user", "content": list(parts)}]


@pytest.mark.parametrize(
    ("api", "more"),
    [
        *((CHAT, {name: {}}) for name in ("audio", "prediction", "web_search_options", "moderation", "models")),
        *((CHAT, {name: count}) for name, count in (("max_tokens", -1), ("max_tokens", "9"), ("n", 0))),
        (CHAT, {"modalities": ["text", "audio"]}),
        (CHAT, {"messages": [{"role": "assistant", "audio": {"id": "a1"}}]}),
        (CHAT, {"messages": showing({"type": "video_url"})}),
        *((RESPONSES, {name: "x"}) for name in ("conversation", "prompt", "context_management", "access_programs")),
        (RESPONSES, {"background": True}),
        (RESPONSES, {"previous_response_id": "resp_elsewhere"}),
        (RESPONSES, {"reasoning": {"mode": "pro"}}),
        *((RESPONSES, {"tools": [{"type": kind}]}) for kind in ("web_search", "shell", "function_search")),
        *((RESPONSES, {"input": [item]}) for item in ({"id": "msg_1"}, {"type": "reasoning", "id": "rs_1"})),
        (RESPONSES, {"input": [{"type": "function_call_output", "output": [{"type": "input_file"}]}]}),
        *((MESSAGES, {name: {}}) for name in ("thread", "fallbacks", "compaction", "container", "resumption")),
        (MESSAGES, {"context_management": {"edits": [{"type": "compact_20260112"}]}}),
        (MESSAGES, {"tools": [{"type": "advisor_20260301", "name": "advisor"}]}),
        (MESSAGES, {"messages": showing({"type": "tool_result", "content": [{"type": "document"}]})}),
        (MESSAGES, {"messages": showing({"type": "tool_addition"})}),
        *((GEMINI, {name: "x"}) for name in ("cachedContent", "continuationToken", "generation_config")),
        (GEMINI, {"tools": [{"googleSearch": {}}]}),
        (GEMINI, {"generationConfig": {"maxOutputTokens": 9, "responseModalities": ["IMAGE"]}}),
        (GEMINI, {"contents": [{"parts": [{"fileData": {"fileUri": "x"}}]}]}),
        (GEMINI, {"contents": [{"parts": [{"inlineData": {"mimeType": "application/pdf"}}]}]}),
    ],
)
def test_a_call_with_anything_of_unknown_cost_is_refused(api, more):
    with pytest.raises(Unmeterable):
        Meter(PRICES, CostGuard(100, 1, 1)).reserve(api, "small", call_to(api, **more))


def test_the_browser_toolset_passes_with_room_for_its_description():
    result = {"type": "tool_result", "content": [{"type": "browser_state", "tabs": []}]}
    call = call_to(MESSAGES, tools=[{"type": "browser_toolset_20260801"}], messages=showing(result), fallbacks=None)
    assert MESSAGES.most_input(call, {}) > MESSAGES.most_input(call_to(MESSAGES), {}) + 7_500


def test_stored_reasoning_reserves_the_tokens_that_it_took():
    meter, item = Meter(PRICES, CostGuard(100, 1, 1)), {"type": "reasoning", "id": "rs_1"}
    first = meter.reserve(RESPONSES, "small", call_to(RESPONSES))
    meter.settle(first, usage_of({"output": [item], "usage": {"input_tokens": 9, "output_tokens": 1000}}))
    second = meter.reserve(RESPONSES, "small", call_to(RESPONSES, input=[item]))
    assert second.worst > first.worst + Tokens(1000).cost(PRICES["small@fast"])


@pytest.mark.parametrize(
    ("api", "with_image"),
    [
        (CHAT, lambda data: {"messages": showing({"type": "image_url", "image_url": {"url": data}})}),
        (
            RESPONSES,
            lambda data: {
                "input": [{"type": "computer_call_output", "output": {"type": "computer_screenshot", "x": data}}]
            },
        ),
        (
            MESSAGES,
            lambda data: {"messages": showing({"type": "tool_result", "content": [{"type": "image", "x": data}]})},
        ),
        (GEMINI, lambda data: {"contents": [{"parts": [{"inlineData": {"mime_type": "image/png", "data": data}}]}]}),
    ],
)
def test_an_image_counts_the_same_whatever_its_bytes(api, with_image):
    small, large = (api.most_input(call_to(api, **with_image("x" * size)), {}) for size in (1, 1_000_000))
    assert small == large > IMAGE_TOKENS


@given(st.text('a "\n\\é€😀', max_size=20), st.integers(1, 10_000), st.integers(1, 5))
def test_the_worst_case_covers_a_token_for_each_byte_and_every_choice(text, limit, choices):
    call = call_to(CHAT, text * 2000, limit, n=choices)
    assert CHAT.most_input(call, {}) > len(text.encode()) * 2000 and CHAT.most_output(call) == limit * choices
