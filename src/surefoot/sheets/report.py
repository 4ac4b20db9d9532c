"""One HTML file that says how a batch went, and shows each row that needs a person."""

import base64
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from surefoot.replay.result import Result
from surefoot.sheets import private_file
from surefoot.sheets.results import NOT_RUN
from surefoot.workflow.rows import output_as_text, without_lines

MAX_ROWS = 200
MAX_LISTED = 50
"""The most heals that are listed, and the most differences for one row."""
MAX_TEXT = 2_000
MAX_PICTURE_BYTES = 20_000_000

_MEANINGS = {
    "refuted": "The system of record shows something else, or nothing. The row is left for a person.",
    "unknown": "A write may have happened. The next run checks again, and never sends it again.",
    "halted": "Stopped, and nothing was written. The next run tries again.",
    NOT_RUN: "The run ended before these rows, or has not yet come to them.",
    "verified": "The system of record shows exactly the intended change.",
    "unverified": "The steps ended as demonstrated. Nothing proves the write, or not all of it.",
    "read": "The task only reads. The next run reads it again.",
    "skipped": "Nothing was sent: the row was done already, there was nothing to change, or it is not for this record.",
}
"""The report shows outcomes in this order, the most pressing first."""
_PROOFS = {
    "database": "The proof is the app's database. It does not see tables that the workflow does not name.",
    "api": "The proof is the app's API. It does not see collections that the workflow does not name.",
    "app": (
        "The proof is what the app itself shows of each record, read afresh from its server. It does not see other "
        "records, values that the app does not show, or a second copy that comes later."
    ),
}
_DRY_RUN = {"skipped": "Nothing was sent: the row reached its commit, or needs none."}


def needing_a_person(results: Sequence[Result]) -> list[Result]:
    """The rows that did not finish, the most pressing first."""
    order = list(_MEANINGS)
    unfinished = [result for result in results if not result.ok]
    return sorted(unfinished, key=lambda result: (order.index(result.outcome), result.row))


def write(path: Path, title: str, total_rows: int, results: Sequence[Result], *, dry_run: bool) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    counts: Counter[str] = Counter(result.outcome for result in results)
    counts[NOT_RUN] = total_rows - len(results)
    meanings = _MEANINGS | _DRY_RUN if dry_run else _MEANINGS
    unfinished = needing_a_person(results)
    with_outputs = sorted((result for result in results if result.outputs), key=lambda result: result.row)
    heals = Counter(heal for result in results for heal in set(result.heals))
    pages = Environment(loader=PackageLoader("surefoot.sheets"), autoescape=True, undefined=StrictUndefined)
    pages.filters |= {"grouped": "{:,}".format, "cut": _cut, "as_text": output_as_text, "in_words": _in_words}
    html = pages.get_template("report.html").render(
        title=title,
        dry_run=dry_run,
        proofs=[_PROOFS[kind] for kind in _PROOFS if any(result.proof == kind for result in results)],
        total_rows=total_rows,
        not_run=counts[NOT_RUN],
        totals=[(outcome, counts[outcome], meaning) for outcome, meaning in meanings.items() if counts[outcome] > 0],
        unfinished=len(unfinished),
        rows=unfinished[:MAX_ROWS],
        pictures=_pictures(unfinished[:MAX_ROWS]),
        heals=sorted(heals.items(), key=lambda item: (item[0].step, item[0].now)),
        most=MAX_LISTED,
        with_outputs=with_outputs[:MAX_ROWS],
        all_with_outputs=len(with_outputs),
        outputs=list(dict.fromkeys(name for result in with_outputs for name in result.outputs)),
    )
    with private_file.created(path) as file:
        file.write(html.encode(errors="replace"))


def _in_words(inputs: Mapping[str, str]) -> str:
    return " · ".join(filter(None, list(without_lines(inputs).values())[:3]))


def _cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}… ({len(text):,} characters in all)"


def _pictures(results: Sequence[Result]) -> dict[int, str]:
    """The screenshots that still exist and that fit, as Base64, by their result's index."""
    pictures = {}
    room = MAX_PICTURE_BYTES
    for index, result in enumerate(results):
        try:
            picture = result.screenshot.read_bytes() if result.screenshot else b""
        except OSError:
            continue
        if 0 < len(picture) <= room:
            room -= len(picture)
            pictures[index] = base64.b64encode(picture).decode()
    return pictures
