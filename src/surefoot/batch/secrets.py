"""Where secrets come from. They are never stored."""

import os
import re
from collections.abc import Callable, Iterable, Mapping

from surefoot.errors import SurefootError


def variable(name: str) -> str:
    return "SUREFOOT_SECRET_" + re.sub(r"\W", "_", name).upper()


def resolve(names: Iterable[str], given: Mapping[str, str], ask: Callable[[str], str] | None = None) -> dict[str, str]:
    secrets = {}
    for name in names:
        secrets[name] = given.get(name) or os.environ.get(variable(name)) or (ask(name) if ask else "")
        if not secrets[name]:
            raise SurefootError(f"The secret {name} is missing. Set it in the environment as {variable(name)}.")
    return secrets


def hidden(text: str, secrets: Mapping[str, str]) -> str:
    """For messages that quote the page, which may have echoed a secret."""
    for secret in secrets.values():
        text = text.replace(secret, "[secret]") if len(secret) >= 8 else text.replace(f'"{secret}"', '"[secret]"')
    return text
