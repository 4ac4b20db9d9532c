"""surefoot's own run of one row, through the proxy. It is the control before an audit, and it serves as the stubs."""

import contextlib
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from surefoot.ledger.ledger import Ledger
from surefoot.replay.result import Result
from surefoot.service.api import run
from surefoot.workflow import addresses, rows
from surefoot.workflow.model import Workflow

Codes = Mapping[str, Collection[str]]
"""What the app stores for each label that is chosen."""


def behind(workflow: Workflow, proxy_url: str) -> Workflow:
    """The same workflow for the app behind a proxy. Its system of record is still read directly."""
    return replace(addresses.moved(workflow, proxy_url), source=workflow.source)


def replayed(workflow: Workflow, row: Mapping[str, str], secrets: Mapping[str, str]) -> tuple[Result, Codes]:
    """It runs in an empty folder, so it starts as an agent does, and leaves the workflow's own ledger alone."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        apart = replace(workflow, folder=Path(folder), demonstrated="")
        (result,) = run(apart, [rows.without_lines(row) | line for line in rows.lines_in(row) or [{}]], secrets=secrets)
        with contextlib.closing(Ledger(apart)) as ledger:
            intents = [entry.intent for entry in ledger.entries() if entry.intent]
    return result, {label: codes for intent in intents for label, codes in intent.spelling.codes.items()}
