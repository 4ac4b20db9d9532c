"""Secrets: where they come from, what looks like one, and how they are kept out of files and messages."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from urllib.parse import quote, quote_plus, unquote

from surefoot.errors import SurefootError
from surefoot.text.words import any_of, word_set

HIDDEN = "[secret]"
MASK = "***"
"""Stands for a password in a stored address."""

_DISTINCTIVE_LENGTH = 8
"""A shorter secret, such as `admin`, is also an everyday word. It is taken out only where it stands alone."""
_TELLING_START = 10
CODE_SECONDS = 30

CREDENTIAL = re.compile(any_of("credential_patterns"), re.IGNORECASE)
CREDENTIAL_IN_TRANSIT = re.compile(f"{CREDENTIAL.pattern}|{any_of('session_patterns')}", re.IGNORECASE)
LONG_ID = re.compile(r"(?i)(?<![a-z\d])(?:[a-f\d]{16,}|[a-f\d]{8}(?:-[a-f\d]{4}){3}-[a-f\d]{12})(?![a-z\d])")
"""A hash or a UUID."""
OPAQUE = re.compile(r"(?<![\w+/=.-])(?=[\w+/=.-]*\d)(?=[\w+/=.-]*[A-Za-z])[\w+/=.-]{20,}", re.ASCII)
"""A long run of letters and digits, such as a token."""
_PASSWORD_IN_ADDRESS = re.compile(r"(?P<before>^[\w+]+://[^:/@]*:)(?!\d+/).+(?=@[^@]*$)")
_PARAMETER = re.compile(r"(?<=[?&;#])(?P<name>[\w-]+)=[^&;#\s]+")


def variable(name: str) -> str:
    """The environment variable that holds this secret."""
    return "SUREFOOT_SECRET_" + re.sub(r"\W", "_", name).upper()


class Secrets(dict[str, str]):
    """Each is found when it is first needed: among those given, in the environment, or by asking."""

    def __init__(self, given: Mapping[str, str], ask: Callable[[str], str] | None = None) -> None:
        super().__init__({name: value for name, value in given.items() if value})
        self._ask = ask

    def __missing__(self, name: str) -> str:
        if not (value := self.find(name)):
            raise SurefootError(f"The secret {name} is missing. Set it in the environment as {variable(name)}.")
        return value

    def find(self, name: str) -> str:
        """Empty if there is none."""
        if value := self.get(name) or os.environ.get(variable(name)) or (self._ask(name) if self._ask else ""):
            self[name] = value
        return value

    def require(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self[name] for name in names}


@lru_cache(4096)
def is_credential(name: str) -> bool:
    """Whether a column or a parameter is named like a password or a token."""
    return bool(CREDENTIAL.search(name))


def masked(url: str) -> str:
    """The address with a mask in place of its password, and of each parameter that is named like one."""
    url = _PASSWORD_IN_ADDRESS.sub(rf"\g<before>{MASK}", url)
    return _PARAMETER.sub(lambda found: f"{found['name']}={MASK}" if is_credential(found["name"]) else found[0], url)


def address_secrets(url: str) -> dict[str, str]:
    """The parameters of an app's address that are credentials."""
    pairs = (found[0].partition("=")[::2] for found in _PARAMETER.finditer(url))
    return {name: unquote(value) for name, value in pairs if value == MASK or _is_token(name, value)}


def _is_token(name: str, value: str) -> bool:
    """A name such as `key` may as well hold a record's key, so its value must look like a token too."""
    if name.lower() in word_set("token_parameters"):
        return bool(OPAQUE.fullmatch(value))
    return len(value) >= _DISTINCTIVE_LENGTH and bool(CREDENTIAL_IN_TRANSIT.search(name))


def without_tokens(text: str) -> str:
    """The text with a mask for each credential in any address that it holds."""
    return _PARAMETER.sub(
        lambda found: f"{found['name']}={MASK}" if _is_token(*found[0].split("=", 1)) else found[0], text
    )


def with_tokens(url: str, secrets: Mapping[str, str]) -> str:
    """Undoes `without_tokens`. Each token is the secret that is named after its parameter."""
    return re.sub(rf"([\w-]+)={re.escape(MASK)}", lambda found: f"{found[1]}={quote(secrets[found[1]], safe='')}", url)


def one_time_code(seed: str, at: float) -> str:
    """The code that an authenticator app shows at this time. `seed` is its key, or the address in its QR code."""
    import pyotp

    try:
        with warnings.catch_warnings(action="ignore"):  # of a short key, which the app chose and the user cannot change
            generator = pyotp.parse_uri(seed) if seed.startswith("otpauth://") else pyotp.TOTP("".join(seed.split()))
            return generator.generate_otp(int(at // getattr(generator, "interval", CODE_SECONDS)))
    except ValueError:
        return ""


def redacted(text: str, secrets: Iterable[str]) -> str:
    """For text that quotes the page, which may have echoed a secret: whole, cut short, or as part of an address."""
    for secret in secrets:
        if len(secret) < _DISTINCTIVE_LENGTH:
            text = text.replace(f'"{secret}"', f'"{HIDDEN}"')
            continue
        for spelling in {secret, " ".join(secret.split()), quote(secret, safe=""), quote_plus(secret)}:
            text = _without_start_of(spelling, text.replace(spelling, HIDDEN))
    return text


def _without_start_of(secret: str, text: str) -> str:
    """A text may have been cut in the middle of a secret."""
    while len(secret) > _TELLING_START and (start := text.find(secret[:_TELLING_START])) >= 0:
        length = max(size for size in range(len(secret)) if text.startswith(secret[:size], start))
        text = text[:start] + HIDDEN + text[start + length :]
    return text
