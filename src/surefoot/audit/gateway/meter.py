"""Books each model call: its worst case before it leaves, and its real cost once that is known."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from surefoot.audit.caps import CostGuard, money
from surefoot.audit.gateway.apis import DEFAULT_OUTPUT_TOKENS, HIDDEN_TOKENS, Api, Call
from surefoot.audit.gateway.prices import Price, Tokens, dearest, priced_as, tier_fields
from surefoot.audit.gateway.rules import IMAGE_TOKENS, Earlier, Unmeterable
from surefoot.audit.gateway.usage import Usage
from surefoot.text.quoting import quoted

USUAL_TEXT_BYTES = 100_000
"""What a browser agent sends beside its screenshot: its instructions, its tools and the page."""


def _worst(price: Price, input_tokens: int, output_tokens: int, *, may_write_cache: bool) -> Decimal:
    for_input = max(price.input, price.cache_read, price.cache_write if may_write_cache else 0)
    # Some providers leave a part of the output unexplained, which is then booked at the highest price.
    return (input_tokens * for_input + output_tokens * price.highest) / 1_000_000


def worst_cost(api: Api, call: Call, price: Price, earlier: Earlier) -> Decimal:
    """`call` must have a limit on output."""
    may_write_cache = api.caches_unasked or '"cache_control"' in json.dumps(call)
    return _worst(price, api.most_input(call, earlier), api.most_output(call), may_write_cache=may_write_cache)


def usual_reservation(prices: Mapping[str, Price], screenshots: int) -> Decimal:
    """The worst case of a browser agent's call to the dearest model, for a forecast."""
    tokens = USUAL_TEXT_BYTES + screenshots * IMAGE_TOKENS + HIDDEN_TOKENS
    return max(_worst(price, tokens, DEFAULT_OUTPUT_TOKENS, may_write_cache=True) for price in prices.values())


@dataclass(frozen=True)
class Reservation:
    model: str
    tiers: Mapping[str, str]  # as the call asked for them
    worst: Decimal


class Meter:
    """Serves one run. A call that is never settled stays booked at its worst case."""

    def __init__(self, prices: Mapping[str, Price], guard: CostGuard) -> None:
        self._prices = prices
        self._guard = guard
        self._earlier: dict[str, int] = {}
        self.models: set[str] = set()
        self.assumed = Decimal(0)
        """The sum of the worst cases of the calls whose real cost is not known."""
        self.surprise = ""
        """How a reply showed that the worst cases do not hold. It may name the model, so it is not for the report."""

    def reserve(self, api: Api, model: str, call: Call) -> Reservation | None:
        """None if the call does not fit under the cap. Raises Unmeterable."""
        tiers = tier_fields(call)
        if (name := priced_as(model, tiers)) not in self._prices:
            raise Unmeterable(f"the model {quoted(name)} has no price. Add it with --price")
        # An account's settings can move a call to another tier, so it reserves for each tier that has a price.
        possible = (price for other, price in self._prices.items() if other == model or other.startswith(f"{model}@"))
        worst = worst_cost(api, call, dearest(possible), self._earlier)
        if not self._guard.reserve(worst):
            return None
        self.models.add(name)
        self.assumed += worst
        return Reservation(model, tiers, worst)

    def release(self, reservation: Reservation) -> None:
        """For a call that was not billed."""
        self._replace(reservation, Decimal(0))

    def settle(self, reservation: Reservation, usage: Usage) -> None:
        name = priced_as(reservation.model, {**reservation.tiers, **usage.tiers})
        if name == reservation.model and name not in self._prices:  # it asked for a dearer tier, and did not get it
            name = priced_as(reservation.model, reservation.tiers)
        tokens = usage.tokens()
        if name not in self._prices or usage.has_fees:
            fix = "with a fee for a tool." if usage.has_fees else f"as {quoted(name)}. Add that with --price."
            self._stop("a model call was billed at a price that was not given", f"A call was billed {fix}")
            at_highest = Tokens(unexplained=tokens.total if tokens else 0).cost(dearest(self._prices.values()))
            extra = max(at_highest - reservation.worst, Decimal(0))
            self._guard.book(extra)
            self.assumed += extra
        elif tokens:
            cost = tokens.cost(self._prices[name])
            if cost > reservation.worst:
                self._stop(
                    "a model call cost more than its worst case, so the cap cannot be held",
                    f"A call cost {money(cost)}, and had reserved {money(reservation.worst)}. If this model's "
                    "reasoning is not limited with its output, raise the agent's limit on output until it covers both.",
                )
            self._replace(reservation, cost)
            self._earlier |= {usage.response_id: tokens.total}
            self._earlier |= dict.fromkeys(usage.reasoning_ids, tokens.output + tokens.unexplained)

    def _replace(self, reservation: Reservation, cost: Decimal) -> None:
        self._guard.book(cost - reservation.worst)
        self.assumed -= reservation.worst

    def _stop(self, reason: str, surprise: str) -> None:
        self._guard.abort(reason, grace=True)
        self.surprise = self.surprise or surprise
