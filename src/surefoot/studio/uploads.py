"""The sheets that were dropped on a page. Each has a folder of its own, with any files that its rows name."""

import contextlib
import re
import secrets
import shutil
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from surefoot.errors import SurefootError
from surefoot.sheets import private_file

DAYS_KEPT = 30
_ID = "[0-9a-f]{16}"
_SHEET, _WORKFLOW = ".sheet", ".workflow"
"""Files that hold the name of the sheet, and of the workflow that it is for."""
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"|?*]')
_LONGEST_NAME = 60  # in characters, of which each may take four bytes


@dataclass(frozen=True)
class Upload:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def sheet(self) -> Path:
        return self.folder / (self.folder / _SHEET).read_text("utf-8")

    @property
    def at(self) -> float:
        return (self.folder / _SHEET).stat().st_mtime

    @property
    def workflow(self) -> str:
        return path.read_text("utf-8") if (path := self.folder / _WORKFLOW).exists() else ""

    def is_for(self, workflow: str) -> None:
        (self.folder / _WORKFLOW).write_text(workflow, "utf-8")

    def add(self, name: str, content: BinaryIO) -> Path:
        name = _NOT_IN_A_NAME.sub("_", PureWindowsPath(name).name)[-_LONGEST_NAME:].strip(". ") or "sheet"
        with private_file.created(self.folder / name) as file:
            shutil.copyfileobj(content, file)
        return self.folder / name


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        for upload in self._all():
            if time.time() - upload.at > DAYS_KEPT * 24 * 3600:
                shutil.rmtree(upload.folder, ignore_errors=True)

    def add(self, name: str, content: BinaryIO, files: Iterable[tuple[str, BinaryIO]] = ()) -> Upload:
        upload = Upload(self._folder / secrets.token_hex(8))
        for folder in self._folder.parent, self._folder, upload.folder:
            folder.mkdir(mode=0o700, exist_ok=True)
        for file in files:
            upload.add(*file)
        (upload.folder / _SHEET).write_text(upload.add(name, content).name, "utf-8")
        return upload

    def remove(self, upload: Upload) -> None:
        shutil.rmtree(upload.folder, ignore_errors=True)

    def get(self, id_: str) -> Upload:
        if re.fullmatch(_ID, id_) and (self._folder / id_ / _SHEET).is_file():
            return Upload(self._folder / id_)
        raise SurefootError(f"That sheet is gone: a sheet is kept for {DAYS_KEPT} days. Drop it again.")

    def of(self, workflow: str) -> list[Upload]:
        """The latest first."""
        return sorted((each for each in self._all() if each.workflow == workflow), key=lambda each: -each.at)

    def latest(self, workflow: str) -> Upload | None:
        return next(iter(self.of(workflow)), None)

    def without_folders(self, message: str) -> str:
        return re.sub(rf"{re.escape(str(self._folder))}[/\\]{_ID}[/\\]", "", message)

    def _all(self) -> list[Upload]:
        with contextlib.suppress(OSError):
            return [Upload(path.parent) for path in self._folder.glob(f"*/{_SHEET}")]
        return []
