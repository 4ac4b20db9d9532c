"""Where the gateway may send calls, and at which prices, as the user gave them."""

from collections.abc import Sequence
from dataclasses import dataclass

import httpx

from surefoot.audit.caps import amount
from surefoot.audit.gateway.apis import VARIABLES
from surefoot.audit.gateway.prices import Price
from surefoot.errors import SurefootError
from surefoot.text.quoting import quoted


@dataclass(frozen=True)
class Upstreams:
    urls: dict[str, str]  # by API style
    prices: dict[str, Price]  # by model, or as MODEL@TIER


def parse(gateways: Sequence[str], prices: Sequence[str]) -> Upstreams | None:
    if bool(gateways) != bool(prices):
        raise SurefootError("The gateway needs both an address and prices. Give --gateway and --price, or neither.")
    return Upstreams(dict(map(_gateway, gateways)), dict(map(_price, prices))) if gateways else None


def _gateway(argument: str) -> tuple[str, str]:
    style, _, address = argument.partition("=")
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if style not in VARIABLES or url.scheme not in ("http", "https") or not url.host or url.query or url.userinfo:
        # The argument is not quoted: it may hold a key.
        raise SurefootError(
            "--gateway is not an API style and a base URL. Write it as openai=https://HOST/v1, or as "
            "anthropic=, gemini= or azure=https://HOST, with no password or query."
        )
    return style, address.rstrip("/")


def _price(argument: str) -> tuple[str, Price]:
    model, _, figures = argument.rpartition("=")
    try:
        found = [amount(float(figure), f"A price of {quoted(model)}") for figure in figures.split(",")]
    except ValueError:
        found = []
    if not model or len(found) not in (2, 4):
        raise SurefootError(
            f"--price {quoted(argument)} is not a model and its dollars for a million tokens. Write it as "
            "MODEL=INPUT,OUTPUT or MODEL=INPUT,OUTPUT,CACHE_READ,CACHE_WRITE."
        )
    if len(found) == 2:  # assume no discount for reading the cache, and the highest surcharge for writing it
        found += [found[0], 2 * found[0]]
    return model, Price(*found)
