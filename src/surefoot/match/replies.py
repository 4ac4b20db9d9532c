"""Whether the app answered a write as it did in the demonstration."""

from collections.abc import Mapping

from surefoot.screen import Reply, Screen
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.quoting import quoted
from surefoot.workflow.parts import BOXES, Write

NOT_FINAL = (0, 202, 408, 502, 503, 504)
"""After a failed connection or one of these statuses, the app may still carry the write out."""


def trouble(write: Write, reply: Reply, values: Mapping[str, str]) -> str:
    """What is wrong with the reply, as the end of "The app answered with ...". Empty if nothing is."""
    fields = dict(reply.fields)
    if reply.status >= 400 or (write.reply and reply.status // 100 != write.reply // 100):
        demonstrated = f", not {write.reply} as demonstrated" if write.reply else ""
        return f"status {reply.status}{demonstrated}" + (f": {quoted(reply.complaint)}" if reply.complaint else "")
    if reply.complaint:
        return quoted(reply.complaint)
    if write.reply_type and reply.media != write.reply_type:
        said = f": {quoted(fields['text'])}" if "text" in fields else ""
        return f"{reply.media or 'nothing'}, not {write.reply_type} as demonstrated{said}"
    for field, pattern in write.reply_says.items():
        if not fits(template.bind(pattern, values), fields.get(field, "")):
            return f"{field} {quoted(fields.get(field, ''))}, not {quoted(template.plain(pattern))} as demonstrated"
    return ""


def has_same_form(before: Screen, after: Screen) -> bool:
    """Whether every box of the one screen is on the other too."""
    old, new = ({box.name for box in screen.elements if box.role in BOXES} for screen in (before, after))
    return bool(old) and old <= new
