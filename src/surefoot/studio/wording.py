"""Outcomes, causes and steps as the pages show them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime

from markupsafe import Markup, escape

from surefoot.reasons import Reason
from surefoot.replay.result import Result
from surefoot.workflow.rows import REPEAT, Output, Row, input_of, output_as_text
from surefoot.workflow.steps import See, Step

_LONGEST_CELL = 100

OUTCOMES = {
    "verified": "Written, and the app's own data shows it",
    "unverified": "Written as demonstrated, but nothing proves it",
    "read": "Read. Nothing was written",
    "ready": "A real run would write it",
    "skipped": "Done before, or nothing to change",
    "halted": "Nothing was written",
    "unknown": "It may have been written",
    "refuted": "It was sent, but the app does not show what was meant",
    "sending": "Being written now",
    "queued": "Waiting for a worker",
    "cancelled": "Taken out of the queue",
}

_CORRECT = "Correct the cell, and try again."
_TEACH = "If the app has changed, teach what to do."
_AGAIN = "Try again."
_SETTLE = "Look at the record in the app, then say what you found."
CAUSES = {
    "record_missing": ("The app has no such record", "Names must match exactly. " + _CORRECT),
    "record_ambiguous": ("Several records match", "Do these by hand, or record the task with a column that differs."),
    "record_unclear": ("The record could not be told for certain", "Do these by hand, or try again."),
    "record_exists": ("The record exists, with other values", "Change it in the app, or give the row another key."),
    "pager_held": ("The rest of the list could not be read", "Record the task again, and turn a page of the list."),
    "wrong_record": ("The app showed another record", "Look at the screenshot. " + _AGAIN),
    "control_missing": ("A button, box or choice was not there", f"{_TEACH} If it is a choice, correct the cell."),
    "control_ambiguous": ("Several buttons or boxes have that name", _TEACH),
    "control_blocked": ("A button or box was covered or turned off", _TEACH),
    "empty_input": ("A cell is empty", "Fill it in, and try again."),
    "bad_value": ("The app cannot take a value", _CORRECT),
    "value_changed": ("The app changed a value that was entered", _CORRECT),
    "output_missing": ("A value to bring back was not there", _AGAIN),
    "download_failed": ("The file did not come", _AGAIN),
    "timeout": ("The app took too long", _AGAIN),
    "signed_out": ("The app signed out", "Check the password under Sign-in, and try again."),
    "surface_lost": ("The browser or the screen was lost", _AGAIN),
    "write_held": ("The app tried to save something other than the row", _TEACH),
    "write_not_sent": ("The app did not save", "It may want another field. " + _TEACH),
    "no_reply": ("The app did not answer", _AGAIN),
    "app_refused": ("The app refused to save", _CORRECT),
    "not_confirmed": ("The app did not confirm the save", _AGAIN),
    "interrupted": ("The run was cut off as it saved", _AGAIN),
    "partly_written": ("A part of the row may be missing", _AGAIN),
    "lines_left": ("Some lines are still to be written", _AGAIN),
    "proof_unreadable": ("The app's data could not be read", _AGAIN),
    "proof_unclear": ("The app shows something like the row", _AGAIN),
    "write_not_seen": ("The app does not show the write yet", _AGAIN),
    "data_differs": ("The app's data is not what was meant", _AGAIN),
    "other_state": ("The app gave the record another state", _AGAIN),
    "page_ahead_of_data": ("The page and the data disagree", "Look at the record in the app."),
    "written_elsewhere": ("Written to another copy of the app", "If this copy needs it too, run a new batch."),
    "stopped": ("The run stopped before this row", _AGAIN),
    "resolved": ("You found these not written", "Try again to write them."),
}
_OTHER_CAUSE = ("A step could not be done", "Look at the screenshot. " + _TEACH)

_MARKED = re.compile(r'"?\$(?:\{(?P<braced>[^{}]+)\}|(?P<bare>[^\W\d]\w*))"?|"(?P<quoted>[^"$]+)"')
_HEADING = re.compile(r"\bheading [1-6](?= is )")
_ROUTE = re.compile(r"\b(GET|POST|PUT|PATCH|DELETE) /[^\s,]*")


def cause(code: str, state: str) -> tuple[str, str]:
    """A title for rows that ended so, and what to do about them."""
    title, advice = CAUSES.get(code, _OTHER_CAUSE)
    return title, advice if state == "halted" or code == "lines_left" else _SETTLE


def outcome(result: Result) -> str:
    return "ready" if result.cause == "dry_run" else result.outcome


def why(state: str, code: str | None, reason: str) -> str:
    """In one line, for a table."""
    if state in ("halted", "unknown", "refuted"):
        return cause(code or "", state)[0]
    return "" if code == "dry_run" else reason.partition("\n")[0]


def cell(values: Mapping[str, Output], name: str) -> str:
    """An input or an output, short enough for a table. An input that has lines has a value for each."""
    found = (output_as_text(value) for each, value in values.items() if input_of(each) == name)
    return _short(", ".join(found))


def in_a_line(row: Row) -> str:
    return _short(" · ".join(value for name, value in row.items() if value and name != REPEAT))


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def seen(reason: Reason) -> str:
    return replace(reason, doing="").finding()


def step(described: Step) -> str:
    words = described.describe({})
    return words.replace("see ", "check that the app says ", 1) if isinstance(described, See) else words


def marked(line: str) -> Markup:
    """A step or a line of a summary, in which inputs and the app's own words stand out, and addresses recede."""
    line, end, html = line[:1].upper() + line[1:], 0, Markup()  # one that is indented goes on from the line above
    for found in _MARKED.finditer(line):
        tag = Markup("<b>{}</b>") if found["quoted"] else Markup("<var>{}</var>")
        html += _around(line[end : found.start()]) + tag.format(found["quoted"] or found["braced"] or found["bare"])
        end = found.end()
    return html + _around(line[end:])


def _around(words: str) -> Markup:
    return Markup(_ROUTE.sub(r"<code>\g<0></code>", str(escape(_HEADING.sub("the heading", words)))))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def when(moment: float | datetime) -> str:
    moment = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment)
    days = {-1: "yesterday", 0: "today", 1: "tomorrow"}
    day = days.get((moment.date() - date.today()).days, f"{moment.day} {moment:%b %Y}")
    return f"{day} at {moment:%H:%M}"


def duration(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    if seconds < 60:
        return "less than a minute"
    return "about " + " ".join(count(n, unit) for n, unit in ((hours, "hour"), (minutes, "minute")) if n)
