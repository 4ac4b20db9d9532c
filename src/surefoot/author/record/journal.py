"""Writes a recording as it happens, with every secret taken out first."""

import json
import os
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus, urlsplit

from pydantic import TypeAdapter

from surefoot.author.record.recording import ACTIONS, FORMAT, Declared
from surefoot.effects.proposal.columns import Columns
from surefoot.effects.proposal.survey import Survey
from surefoot.screen import Element, Reply, Request, Screen
from surefoot.text.secrets import (
    CODE_SECONDS,
    CREDENTIAL_IN_TRANSIT,
    HIDDEN,
    OPAQUE,
    address_secrets,
    masked,
    one_time_code,
    redacted,
    without_tokens,
)
from surefoot.workflow.addresses import without_password
from surefoot.workflow.model import PASSWORD
from surefoot.workflow.system_of_record import Source

_PLAIN = {kind: TypeAdapter(kind) for kind in (Screen, Element, Request, Reply, Source, Survey, Columns, Declared)}
_USER_IN_ADDRESS = re.compile(r"://[^/\s]*@")
_MOST_REPLY_FIELDS = 2_000
_LONGEST_REPLY_TEXT = 50_000


@dataclass(frozen=True)
class Header:
    """What is about to be demonstrated."""

    url: str
    inputs: Mapping[str, str]
    source: Source | None = None
    pixels: bool = False
    declared: Declared = field(default_factory=Declared)


class Journal:
    def __init__(self, path: Path, header: Header, secrets: Mapping[str, str]) -> None:
        """`secrets` are those that the person has named. A password box makes one too."""
        self.path = path
        self._file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8")
        self._named = dict(secrets)
        self._passwords: dict[str, str] = {}  # by the box that each was typed in
        self._boxes: dict[str, str] = {}
        self._password_boxes: list[str] = []
        self._typing: dict[str, Any] | None = None
        self._harmless = set(header.inputs.values())
        self._actions_since_secret = 2
        self._texts: set[str] = set()
        self._last_screen: dict[str, Any] | None = None
        self.actions = 0
        self.secrets = address_secrets(header.url)
        """By name, the secrets that the person used. They are kept only in memory, for the rehearsal."""
        source = header.source and replace(header.source, url=masked(header.source.url))
        url = without_tokens(without_password(header.url))
        self._write(
            {"format": FORMAT, "url": url, "inputs": dict(header.inputs), "source": source, "pixels": header.pixels}
            | {"declared": header.declared}
        )

    def add(self, event: dict[str, Any]) -> None:
        if event["event"] in ACTIONS:
            self._finish_typing()
            self.actions += 1
            self._actions_since_secret += event["event"] != "adjust"
        if event["event"] == "typed":
            self._typed(event)
        elif event["event"] == "login":
            self.secrets[PASSWORD] = self._passwords[f"login {len(self._passwords)}"] = event.pop("password")
            self._write(event)
        elif event["event"] == "screen":
            self._shown(event)
        elif event["event"] == "reply":
            self._write(event | {"reply": self._plain_words_of(event["reply"])})
        elif event["event"] == "request":
            self._write(event | {"request": self._without_credentials(event["request"])})
        else:
            if event["event"] == "go_to":
                self.secrets |= address_secrets(event["value"])
                self._keep_last_screen()  # no act will bring it, and an output may be on it
            if screen := event.get("screen"):
                self._texts = {element.value for element in screen.elements}
                host = urlsplit(screen.address).netloc  # two apps may each have a box named Password
                self._boxes |= {box.ref: f"{box.name} {host}" for box in screen.elements if box.ref == event["target"]}
            self._write(event)

    def close(self) -> None:
        self._finish_typing()
        self._keep_last_screen()
        self._file.close()

    def _keep_last_screen(self) -> None:
        if self._last_screen:
            self._write(self._last_screen | {"event": "last_screen"})

    def _typed(self, event: dict[str, Any]) -> None:
        self._typing = event
        if event["password"] or event["value"] in self._named.values():
            self._passwords[event["target"]] = event["value"]
            self._actions_since_secret = 0
        elif not self._named:  # otherwise this may be the first half of a secret, so it waits until it is whole
            self._finish_typing()

    def _finish_typing(self) -> None:
        event, self._typing = self._typing, None
        if not event:
            return
        name = next((name for name, value in self._named.items() if value == event["value"]), "")
        if event["password"] and not name:
            box = self._boxes.get(event["target"], "")
            if box not in self._password_boxes:
                self._password_boxes.append(box)
            name = f"password_{self._password_boxes.index(box) + 1}".removesuffix("_1")
        if seed := next((name for name, key in self._named.items() if _is_code(event["value"], key)), ""):
            event |= {"value": "", "before": "", "secret": seed, "one_time": True}
        elif name:
            self.secrets[name] = event["value"]
            event |= {"value": "", "before": "", "secret": name}
        self._harmless.add(event["value"])
        self._write(event)

    def _shown(self, event: dict[str, Any]) -> None:
        self._last_screen = event
        texts = [
            element
            for element in event["screen"].elements
            if element.role == "text" and element.value not in self._texts
        ]
        self._texts |= {element.value for element in texts}
        if texts:
            self._write({"event": "shown", "at": event["at"], "texts": texts})

    def _without_credentials(self, request: Request) -> Request:
        """Just after a secret was typed, any field that we cannot explain may be that secret, encoded."""
        wary = self._actions_since_secret < 2
        fields = (
            (name, value)
            for name, value in request.fields
            if (value and value in self._harmless) or not (wary or CREDENTIAL_IN_TRANSIT.search(name))
        )
        return replace(request, fields=tuple(fields))

    def _plain_words_of(self, reply: Reply) -> Reply:
        """Enough of a reply to see what of it reached the screen, without anything that could be a credential."""
        kept = [(name, OPAQUE.sub("", value)) for name, value in reply.fields if not CREDENTIAL_IN_TRANSIT.search(name)]
        fields = [(name, value[:_LONGEST_REPLY_TEXT]) for name, value in kept[:_MOST_REPLY_FIELDS]]
        return replace(reply, fields=tuple(fields)) if self._actions_since_secret >= 2 else Reply(reply.status)

    def _write(self, event: dict[str, Any]) -> None:
        secrets = {
            secret for secret in (*self._named.values(), *self._passwords.values(), *self.secrets.values()) if secret
        }

        def clean(value: object, key: str = "") -> object:
            if type(value) in _PLAIN:
                value = _PLAIN[type(value)].dump_python(value, exclude_defaults=True)  # type: ignore[index]
            if isinstance(value, dict):
                return {name: clean(inner, name) for name, inner in value.items()}
            if isinstance(value, list | tuple):
                return [clean(inner, key) for inner in value]
            if not isinstance(value, str) or key in ("format", "secret", "kind"):
                return value
            value = _USER_IN_ADDRESS.sub("://", value) if event.get("event") not in (None, "typed") else value
            value = redacted(without_tokens(value) if event.get("event") != "typed" else value, secrets)
            if key in ("address", "does"):
                return re.sub(
                    r"(?<==)[^&#]+", lambda found: HIDDEN if found[0] in map(quote_plus, secrets) else found[0], value
                )
            return (
                HIDDEN if value in secrets and event.get("event") != "typed" and key not in ("name", "user") else value
            )

        self._file.write(json.dumps(clean(event)) + "\n")
        self._file.flush()


def _is_code(typed: str, seed: str) -> bool:
    """Whether an authenticator with this key has shown this within the last minutes."""
    times = (time.time() - CODE_SECONDS * step for step in range(-1, 10))
    return typed.isdigit() and any(typed == one_time_code(seed, at) for at in times)
