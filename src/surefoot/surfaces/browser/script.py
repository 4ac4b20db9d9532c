"""Joins the files in `page/` into the scripts that run in each frame."""

import json
from collections.abc import Iterable
from importlib.resources import files

_SEEING = ("dom", "lists", "controls", "tables", "groups", "places", "calendar", "pending", "scrolling", "collect")


def _joined(marker: str, names: Iterable[str], constants: str = "") -> str:
    folder = files(__package__) / "page"
    body = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in (*_SEEING, *names))
    return f"(() => {{\nif (window.{marker}) return;\n{constants}\n{body}\n}})()"


def for_replay() -> str:
    return _joined("__surefoot", ("guard", "replay"))


def for_recording(input_values: Iterable[str]) -> str:
    return _joined(
        "__surefootRecorder", ("hovering", "record"), f"const INPUT_VALUES = {json.dumps(list(input_values))};"
    )
