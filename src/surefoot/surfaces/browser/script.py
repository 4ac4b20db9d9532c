"""Joins the files in `page/` into the scripts that run in each frame."""

import json
from collections.abc import Iterable
from importlib.resources import files

from surefoot.text.secrets import CREDENTIAL_IN_TRANSIT
from surefoot.text.words import any_of

_SEEING = (
    "dom",
    "lists",
    "controls",
    "tables",
    "pieces",
    "halves",
    "groups",
    "maintext",
    "places",
    "calendar",
    "pending",
    "scrolling",
    "listings",
    "dropdowns",
    "zones",
    "arrows",
    "collect",
    "traffic",
)
_PATTERNS = {
    "CHOSEN_CLASS": rf"(^|[\s_-]){any_of('chosen_markup')}($|\s)",
    "CREDENTIAL_NAME": CREDENTIAL_IN_TRANSIT.pattern,
    "HIGHLIGHT_CLASS": any_of("highlight_markup_patterns"),
    "NOTICE_CLASS": any_of("notice_markup_patterns"),
    "POLLING_PATH": any_of("polling_calls"),
}
"""The word lists that the page script uses, each as a constant of this name."""


_GLOBALS = "Blob Comment Element Event Map Node Promise Request Response Set Text URL WeakMap performance scheduler"
"""A page may use these names for things of its own, so the script keeps the browser's."""


def _joined(marker: str, names: Iterable[str], constants: str = "") -> str:
    folder = files(__package__) / "page"
    patterns = "".join(f"const {name} = new RegExp({json.dumps(text)}, 'i');" for name, text in _PATTERNS.items())
    body = "\n".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in (*_SEEING, *names))
    kept = f"const {{{', '.join(_GLOBALS.split())}}} = window;"
    return f"(() => {{\nif (window.{marker}) return;\n{kept}{patterns}{constants}\n{body}\n}})()"


def for_replay() -> str:
    return _joined("__surefoot", ("guard", "arming", "replay"))


def for_recording(input_values: Iterable[str], *, with_bar: bool = False) -> str:
    return _joined(
        "__surefootRecorder",
        ("hovering", "gestures", *(["bar"] if with_bar else []), "record"),
        f"const INPUT_VALUES = {json.dumps(list(input_values))};",
    )
