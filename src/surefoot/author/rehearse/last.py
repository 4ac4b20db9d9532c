"""`rehearsal.json`: how the last rehearsal went, for whoever reviews the workflow later. No run reads it."""

import contextlib
import hashlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from surefoot.author.rehearse.rehearsal import Rehearsal
from surefoot.sheets import private_file
from surefoot.workflow.model import FILE as WORKFLOW

FILE = "rehearsal.json"


class Last(BaseModel):
    format: Literal[1] = 1
    rehearsal: Rehearsal
    at: float
    digest: str  # of `workflow.yaml` as it was rehearsed
    left_out: Sequence[str]  # what the demonstration did that became no step

    def is_current(self, folder: Path) -> bool:
        return self.digest == _digest(folder)


def keep(folder: Path, rehearsal: Rehearsal, left_out: Sequence[str] | None = None) -> None:
    """Without `left_out`, the earlier lines stay."""
    if left_out is None:
        left_out = earlier.left_out if (earlier := read(folder)) else []
    with contextlib.suppress(OSError), private_file.created(folder / FILE) as file:
        last = Last(rehearsal=rehearsal, at=time.time(), digest=_digest(folder), left_out=left_out)
        file.write(last.model_dump_json(indent=1).encode())


def read(folder: Path) -> Last | None:
    try:
        return Last.model_validate_json((folder / FILE).read_bytes())
    except (OSError, ValidationError):
        return None


def _digest(folder: Path) -> str:
    return hashlib.sha256((folder / WORKFLOW).read_bytes()).hexdigest()
