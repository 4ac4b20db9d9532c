"""The tokens that a reply says were used. Whatever its counts leave unexplained is counted too."""

import re
from typing import Any

from surefoot.audit.gateway.prices import Tokens, tier_fields
from surefoot.audit.gateway.rules import is_count, objects

Json = dict[str, Any]

_INPUT = ("prompt_tokens", "input_tokens", "promptTokenCount")
_OUTPUT = ("completion_tokens", "output_tokens", "candidatesTokenCount")
_TOTAL = ("total_tokens", "totalTokenCount")
_BESIDE = ("cache_read_input_tokens", "cache_creation_input_tokens", "thoughtsTokenCount")
_WITHIN_INPUT = ("cachedContentTokenCount", "cached_tokens", "prompt_cache_hit_tokens", "prompt_cache_miss_tokens")
_KNOWN = {*_INPUT, *_OUTPUT, *_TOTAL, *_BESIDE, *_WITHIN_INPUT}


class _Unsound(Exception):
    """A count is missing or impossible."""


class Usage:
    """Gathers the counts from a whole reply, or from the events of a stream."""

    def __init__(self) -> None:
        self._counts: Json = {}
        self.tiers: dict[str, str] = {}
        self.response_id = ""
        self.reasoning_ids: list[str] = []

    def see(self, event: Json) -> None:
        for holder in (event, *objects(event.get("message")), *objects(event.get("response"))):
            self.tiers |= tier_fields(holder)
            for usage in objects(holder.get("usage") or holder.get("usageMetadata")):
                # A stream's counts are running totals.
                self._counts |= {name: count for name, count in usage.items() if count is not None}
                self.tiers |= tier_fields(usage)
                self.response_id = str(holder.get("id", self.response_id))
                items = objects(holder.get("output"))
                self.reasoning_ids += (str(item.get("id")) for item in items if item.get("type") == "reasoning")

    @property
    def has_fees(self) -> bool:
        """Whether the provider ran a tool of its own, which is not paid for in tokens."""
        return any(count for uses in objects(self._counts.get("server_tool_use")) for count in uses.values())

    def tokens(self) -> Tokens | None:
        """None if a count is missing or impossible."""
        try:
            whole = _tokens(self._counts)
            parts = [(part.get("type"), _tokens(part)) for part in objects(self._counts.get("iterations"))]
        except _Unsound:
            return None
        # The counts at the top cover the iterations of the type `message`, and no others.
        in_messages = sum(tokens.total for kind, tokens in parts if kind == "message")
        whole += Tokens(unexplained=max(in_messages - whole.total, 0))
        for kind, tokens in parts:
            if kind != "message":
                whole += tokens if kind == "compaction" else Tokens(unexplained=tokens.total)
        return whole


def _count(holder: Json, *names: str, default: int | None = 0) -> int:
    found = next((holder[name] for name in names if holder.get(name) is not None), default)
    if found is None or not is_count(found):
        raise _Unsound
    return int(found)


def _details(counts: Json, *names: str) -> Json:
    return next((found for name in names for found in objects(counts.get(f"{name}_details"))), {})


def _tokens(counts: Json) -> Tokens:
    total, prompt = _count(counts, *_TOTAL), _count(counts, *_INPUT, default=None)
    output = _count(counts, *_OUTPUT, default=0 if total else None)  # Gemini leaves out a count of 0
    read_beside, written_beside, thoughts = (_count(counts, name) for name in _BESIDE)
    # Anthropic counts the cache's tokens beside the input. The others count them within it.
    details = _details(counts, *_INPUT)
    read = _count(details, "cached_tokens") or _count(counts, "cachedContentTokenCount")
    written = _count(details, "cache_write_tokens")
    if read > prompt:
        raise _Unsound
    reasoning = _count(_details(counts, *_OUTPUT), "reasoning_tokens")
    unknown = [name for name in counts.keys() - _KNOWN if re.search("(tokens|TokenCount)$", name)]
    unexplained = max(
        total - (prompt + output + thoughts + (0 if read or written else read_beside + written_beside)),
        reasoning if reasoning > output else 0,
        sum(_count(counts, name) for name in unknown),
    )
    return Tokens(
        input=max(prompt - read - written, 0),
        output=output + thoughts,
        cache_read=read or read_beside,
        cache_write=written or written_beside,
        unexplained=unexplained,
    )
