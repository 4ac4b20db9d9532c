"""How a long operation tells its front what is happening."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from surefoot.replay.result import Result


@dataclass(frozen=True)
class Notice:
    """Something that the person should know, in words."""

    text: str


@dataclass(frozen=True)
class RecordingStarted:
    viewer: str  # where to connect a VNC viewer, if the person needs one
    in_window: bool  # whether closing a window ends it


@dataclass(frozen=True)
class TeachingStarted:
    reason: str  # why the row halts
    can_save: bool = False  # no gate holds back what the person does
    viewer: str = ""  # where their VNC viewer must connect


class SignInStarted:
    """The app is open for the person to sign in."""


@dataclass(frozen=True)
class SheetTaken:
    """An unattended run begins."""

    sheet: Path
    rows: int


@dataclass(frozen=True)
class RowEnded:
    result: Result
    corrects: bool = False  # it replaces an earlier result for the same row
    batch: str | None = None  # named by a worker of a queue, which serves many


Event = Notice | RecordingStarted | TeachingStarted | SignInStarted | SheetTaken | RowEnded
OnEvent = Callable[[Event], object]
