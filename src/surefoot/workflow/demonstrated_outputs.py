"""`outputs.json`: what the demonstration read out. A run skips that row, and still gives its outputs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from surefoot.workflow.rows import Output

FILE = "outputs.json"


class _File(BaseModel):
    format: Literal[1]
    outputs: dict[str, Output]


def read(folder: Path) -> dict[str, Output]:
    try:
        return _File.model_validate_json((folder / FILE).read_bytes()).outputs
    except (OSError, ValidationError):
        return {}


def dump(outputs: Mapping[str, Output]) -> str:
    return _File(format=1, outputs=dict(outputs)).model_dump_json(indent=1) + "\n"
