"""What tokens cost, by model and tier."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from decimal import Decimal

Json = Mapping[str, object]

_TIER_FIELDS = ("service_tier", "serviceTier", "trafficType", "speed", "inference_geo")
# These cost the model's plain price, or less.
_PLAIN_TIERS = {"auto", "default", "standard", "standard_only", "unspecified", "traffic_type_unspecified", "global"}
_PLAIN_TIERS |= {"not_available", "on_demand", "on_demand_flex", "on_demand_offpeak", "flex", "batch"}


@dataclass(frozen=True)
class Price:
    """Dollars for a million tokens."""

    input: Decimal
    output: Decimal
    cache_read: Decimal
    cache_write: Decimal

    @property
    def highest(self) -> Decimal:
        return max(self.input, self.output, self.cache_read, self.cache_write)


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    unexplained: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def total(self) -> int:
        return sum(astuple(self))

    def cost(self, price: Price) -> Decimal:
        plain = self.input * price.input + self.output * price.output
        cached = self.cache_read * price.cache_read + self.cache_write * price.cache_write
        return (plain + cached + self.unexplained * price.highest) / 1_000_000


def dearest(prices: Iterable[Price]) -> Price:
    """The highest of these prices for each kind of token."""
    return Price(*map(max, zip(*map(astuple, prices), strict=True)))


def tier_fields(holder: Json) -> dict[str, str]:
    return {name: str(holder[name]).lower() for name in _TIER_FIELDS if holder.get(name)}


def priced_as(model: str, tiers: Mapping[str, str]) -> str:
    """The name that --price needs for a call or a reply with these tier fields: `small`, or `small@fast+us`."""
    # A call that asks for the service tier `fast` is answered and billed as `priority`.
    names = {"priority" if pair == ("service_tier", "fast") else pair[1] for pair in tiers.items()} - _PLAIN_TIERS
    return f"{model}@{'+'.join(sorted(names))}" if names else model
