"""The workflows that are served, each under the name of its tool."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.service.kept_secrets import secrets_for
from surefoot.service.proposals import workflow_text
from surefoot.text.quoting import quoted
from surefoot.workflow.model import FILE
from surefoot.workflow.yaml.read import load

UPLOADS = "uploads"
"""The only folder, beside the workflow, from which a model may upload."""
_LONGEST_NAME = 64  # the protocol allows 128, but models' APIs take no more than this, and no dot


class Served:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.folder = folder
        self.workflow, self._text = load(folder), workflow_text(folder)
        self.settings = replace(settings, files=folder / UPLOADS)
        self.secrets = secrets_for(self.workflow)
        settings.check(self.workflow)

    def refresh(self) -> None:
        """Reads the workflow again if it has been edited or taught. Raises SurefootError if it is now wrong."""
        if (text := workflow_text(self.folder)) != self._text:
            self.workflow, self._text = load(self.folder), text
            self.forget_secrets()

    def forget_secrets(self) -> None:
        """They are looked up again when needed, since a person may have corrected one in the keyring."""
        self.secrets = secrets_for(self.workflow)


def served(given: Iterable[Path], settings: Settings, reserved: Collection[str]) -> dict[str, Served]:
    found: dict[str, Served] = {}
    for folder in dict.fromkeys(folder for path in given for folder in _workflows_at(path.resolve())):
        name = tool_name(folder.name)
        if name in found or name in reserved:
            other = found[name].folder if name in found else "one of surefoot's own tools"
            raise SurefootError(f"{folder} and {other} would both be the tool {quoted(name)}. Rename the folder.")
        found[name] = Served(folder, settings)
    return found


def _workflows_at(path: Path) -> Iterator[Path]:
    """A workflow's folder, or a folder of them. Any other path is left for `load` to refuse."""
    inside = [] if (path / FILE).exists() else sorted(file.parent for file in path.glob(f"*/{FILE}"))
    yield from inside or [path.parent if path.name == FILE else path]


def tool_name(folder: str) -> str:
    """A name that loses letters ends in a digest, so that it stays apart from others."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", folder) if not unicodedata.combining(char))
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", plain)
    if len(name) <= _LONGEST_NAME and not any(char.isalnum() and not char.isascii() for char in plain):
        return name
    digest = hashlib.sha256(folder.encode(errors="replace")).hexdigest()[:6]
    return f"{name.strip('_')[: _LONGEST_NAME - 7] or 'workflow'}-{digest}"
