"""surefoot's own run of one row, through the proxy. It is the control before an audit, and it serves as the stubs."""

import contextlib
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from surefoot.ledger.entry import Entry
from surefoot.ledger.ledger import Ledger
from surefoot.service.api import run
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow


def behind(workflow: Workflow, proxy_url: str) -> Workflow:
    """The same workflow for the app behind a proxy. Its system of record is still read directly."""
    return replace(addresses.moved(workflow, proxy_url), source=workflow.source)


def replayed(workflow: Workflow, row: Mapping[str, str], secrets: Mapping[str, str]) -> Entry:
    """It runs in an empty folder, so it starts as an agent does, and leaves the workflow's own ledger alone."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        apart = replace(workflow, folder=Path(folder), demonstrated="")
        run(apart, [row], secrets=secrets)
        with contextlib.closing(Ledger(apart)) as ledger:
            return ledger.entries()[0]
