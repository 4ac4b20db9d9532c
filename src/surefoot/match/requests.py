"""Whether a request is the demonstrated write, with the intended values."""

import re
from collections.abc import Callable, Mapping

from surefoot.match.records import ALTERNATIVES
from surefoot.screen import Request
from surefoot.workflow import template
from surefoot.workflow.text import fits
from surefoot.workflow.words import quoted

ANY_FIELD = "*"
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


def on_route(route: str, values: Mapping[str, str], request: Request) -> bool:
    """Segment by segment, so that neither a wildcard nor a value can reach across a slash."""
    wanted, sent = route.rstrip("/").split("/"), request.route.rstrip("/").split("/")
    return len(wanted) == len(sent) and all(
        fits(template.bind(pattern, values), segment) for pattern, segment in zip(wanted, sent, strict=True)
    )


def field_pattern(name: str) -> str:
    """`note_set-0-text` is `note_set-1-text` on a record that has a note already. `address2` stays."""
    return re.sub(r"(?<![^\W_])\d+(?![^\W_])", "*", name)


def objection(request: Request, key: str, meant: str, agrees: Callable[[str], bool]) -> str | None:
    """Why the request does not carry this value in a field of this name, if it does not."""
    names = set(key.split(ALTERNATIVES))
    sent = [value for name, value in request.fields if key == ANY_FIELD or names & {name, field_pattern(name)}]
    if any(agrees(value) for value in sent):
        return None
    if key == ANY_FIELD:
        return f"it does not carry {quoted(meant)}"
    return f"its {key} is {quoted(sent[-1])}, not {quoted(meant)}" if sent else f"it has no {key}"
