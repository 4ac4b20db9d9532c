"""What gives frames, and takes the mouse and keys. Every position is in the pixels of `frame()`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from surefoot.errors import SurefootError

Frame = NDArray[np.uint8]
"""Height, width, and red, green, blue."""
InputKind = Literal["click", "scroll", "text", "key"]


class Disturbed(SurefootError):
    """Somebody or something else is using the desktop. The next key or click was not sent."""


@dataclass(frozen=True)
class Input:
    """One thing that a person did with the mouse or the keys."""

    kind: InputKind  # a click is reported as the left button goes down
    at: float  # in milliseconds since 1970
    frame: Frame  # the screen just before it
    x: int = 0
    y: int = 0
    value: str = ""  # the characters typed, or a key as a workflow names it: "Enter", "Control+s"


@runtime_checkable
class HasText(Protocol):
    def text_in(self, left: int, top: int, right: int, bottom: int) -> str:
        """The app's own text in this part of the frame. Empty where it is only drawn, as on a canvas."""


class Display(Protocol):
    """A lost connection raises SurefootError."""

    def frame(self) -> Frame:
        """The same array as last time if nothing has changed, so it must not be written to."""

    def lag(self) -> float:
        """The last frame may lack what was drawn in so many seconds before it was asked for."""

    def open(self, url: str) -> None:
        """A browser goes to the address, or raises NotSent. Other displays do nothing."""

    def move(self, x: int, y: int) -> None: ...

    def click(self, x: int, y: int, count: int = 1) -> None: ...

    def scroll(self, x: int, y: int, notches: int, *, sideways: bool = False) -> None:
        """Down, or to the right, if `notches` is positive."""

    def type(self, text: str) -> None:
        """Never presses Enter or Tab. Where a line break or a tab can only be typed so, raises NotSent at once."""

    def press(self, key: str) -> None: ...

    def watch(self, report: Callable[[Input], None], closed: Callable[[], None]) -> str:
        """Reports a person's input from now on. Returns what to tell them about where to demonstrate, if anything."""

    def close(self) -> None: ...
