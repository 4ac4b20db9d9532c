"""What an agent printed, limited in size and with keys hidden."""

import html
import json
import os
import re
import threading
from collections.abc import Iterable

from surefoot.text.secrets import HIDDEN, redacted
from surefoot.text.words import any_of

MAX_BYTES = 1_000_000
_SECRET_NAME = re.compile(any_of("secret_variable_patterns"), re.IGNORECASE)
_SHORTEST_KEY = 8


def without_keys(text: str, keys: Iterable[str] = ()) -> str:
    """Hides these keys, and the value of every environment variable that is named like one."""
    known = {*keys, *(value for name, value in os.environ.items() if _SECRET_NAME.search(name))}
    for key in sorted(known, key=len, reverse=True):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, HIDDEN)
    return text


class Log:
    """Holds the last `MAX_BYTES` in memory until the run is over, since only then is every key known."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        """`secrets` are those of the app, which the agent is told."""
        self.keys: set[str] = set()
        escaped = ((secret, html.escape(secret, quote=False), *_in_json(secret)) for secret in secrets)
        self._secrets = {spelling for spellings in escaped for spelling in spellings}
        self._kept = bytearray()
        self._cut = False
        self._lock = threading.Lock()

    def add(self, output: bytes) -> None:
        with self._lock:
            self._kept += output
            if len(self._kept) > MAX_BYTES:
                del self._kept[:-MAX_BYTES]
                self._cut = True

    def text(self) -> str:
        with self._lock:
            text = self._kept.decode(errors="replace")
        if self._cut:  # the first word may be the rest of a key
            text = "[earlier output dropped]" + re.sub(r"^\S*", "", text)
        return self.hidden(text)

    def hidden(self, text: str) -> str:
        return HIDDEN if text in self._secrets else without_keys(redacted(text, self._secrets), self.keys)


def _in_json(text: str) -> list[str]:
    return [json.dumps(text, ensure_ascii=as_ascii)[1:-1] for as_ascii in (True, False)]
