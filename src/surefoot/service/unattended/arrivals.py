"""Whether a sheet's file is complete. Half a file can be a valid sheet whose last value is cut short."""

import contextlib
import os
import sys
from pathlib import Path

import psutil

from surefoot.clock import Clock

QUIET_SECONDS = 5
OPEN_ENDED_SECONDS = 60
"""For text that does not end with a line break. Some programs save it so, but a stalled copy looks the same."""

_TEXTS = (".csv", ".tsv", ".txt")
_SUFFIXES = (*_TEXTS, ".xlsx", ".xlsm", ".xls", ".ods")

Stamp = tuple[int, int, int]


def sheets_in(folder: Path) -> list[Path]:
    """Without the files that programs keep beside an open sheet, or under another ending while they download it."""
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in _SUFFIXES and path.name[0] not in ".~")


def stamp(path: Path) -> Stamp | None:
    """Differs once the file has been written to or replaced. None if it is no file."""
    with contextlib.suppress(OSError):
        if path.is_file():
            status = path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
    return None


class Arrivals:
    """A copy may keep the original's date, so a file's rest is timed from when it was first seen as it is."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._seen: dict[Path, tuple[Stamp, float]] = {}

    def complete(self, path: Path) -> Stamp | None:
        """The file's stamp, once it has stopped changing and no program is writing it."""
        now, found = self._clock.monotonic(), stamp(path)
        if found is None or self._seen.get(path, (None,))[0] != found:
            self._seen.pop(path, None)
            if found:
                self._seen[path] = found, now
            return None
        try:
            if now - self._seen[path][1] < (OPEN_ENDED_SECONDS if _is_open_ended(path) else QUIET_SECONDS):
                return None
            if not _is_being_written(path):
                return found
        except OSError:  # on Windows, the program that copies it lets nobody else in
            pass
        self._seen[path] = found, now
        return None


def _is_open_ended(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 2, 0))
        end = file.read().rstrip(b"\0")  # UTF-16 pads a line break
    return not end or (path.suffix.lower() in _TEXTS and not end.endswith((b"\n", b"\r")))


def _is_being_written(path: Path) -> bool:
    if sys.platform == "win32":
        if os.access(path, os.W_OK):
            path.open("r+b").close()
        return False
    opened = (file for process in psutil.process_iter(["open_files"]) for file in process.info["open_files"] or ())
    name = str(path.resolve())
    return any(file.path == name and getattr(file, "mode", "w") != "r" for file in opened)  # only Linux tells the mode
