"""`pictures.jsonl`: the page before each act of a demonstration. Only people look at these."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from surefoot.author.record.recording import ACTIONS
from surefoot.screen import Screen

FILE = "pictures.jsonl"
FORMAT = 1


@dataclass(frozen=True)
class Picture:
    jpeg: str  # in Base64
    size: tuple[float, float]  # of the window
    box: tuple[float, float, float, float]  # the control's left, top, width and height


_PICTURE = TypeAdapter(Picture)


class Pictures:
    """Keeps no picture of a screen that has a password box or shows a secret."""

    def __init__(self, folder: Path, secrets: Callable[[], Iterable[str]]) -> None:
        self._path, self._secrets = folder / FILE, secrets
        self._wanted: set[float] = set()  # the times of the acts

    def add(self, event: dict[str, Any]) -> None:
        if event["event"] in ACTIONS and "screen" in event and not self._may_show_a_secret(event["screen"]):
            self._wanted.add(event["at"])
        elif event["event"] == "picture" and event["at"] in self._wanted:
            self._path.touch(0o600)
            with self._path.open("a", encoding="utf-8") as file:
                file.write(json.dumps({"format": FORMAT} | event) + "\n")

    def _may_show_a_secret(self, screen: Screen) -> bool:
        texts = [text for element in screen.elements for text in (element.name, element.value)]
        texts += (field.value for group in screen.groups for field in group.fields if not field.hidden)
        return any(element.format == "password" for element in screen.elements) or any(
            secret in text for secret in self._secrets() if secret for text in texts
        )


def read(folder: Path) -> dict[float, Picture]:
    """By the time of each act. There are none if the file is missing or damaged."""
    try:
        with (folder / FILE).open("rb") as lines:
            stored = [json.loads(line) for line in lines if line.endswith(b"\n")]
        return {each["at"]: _PICTURE.validate_python(each) for each in stored if each["format"] == FORMAT}
    except (OSError, ValueError, KeyError, TypeError):
        return {}
