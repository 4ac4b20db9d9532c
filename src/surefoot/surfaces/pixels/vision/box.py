"""Rectangles in the pixels of a picture."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]


class Box(NamedTuple):
    """`right` and `bottom` lie just outside the box. `x` and `y` are its centre."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def x(self) -> int:
        return (self.left + self.right) // 2

    @property
    def y(self) -> int:
        return (self.top + self.bottom) // 2

    def has_point(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def has_centre_of(self, other: "Box") -> bool:
        left, top, right, bottom = other
        return self.top <= (top + bottom) // 2 < self.bottom and self.left <= (left + right) // 2 < self.right

    def contains(self, other: "Box", slack: int = 2) -> bool:
        fits_sideways = self.left - slack <= other.left and other.right <= self.right + slack
        return fits_sideways and self.top - slack <= other.top and other.bottom <= self.bottom + slack

    def overlap_x(self, other: "Box") -> int:
        """How much of their width the two share. If negative, the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)

    def overlap_y(self, other: "Box") -> int:
        """How much of their height the two share. If negative, the gap between them."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def overlaps(self, other: "Box") -> bool:
        return self.overlap_x(other) > 0 and self.overlap_y(other) > 0

    def is_level_with(self, other: "Box") -> bool:
        if self.bottom < other.top or other.bottom < self.top:
            return False
        return 2 * self.overlap_y(other) >= min(self.height, other.height)

    def is_near(self, other: "Box", slack: int = 6) -> bool:
        """Whether each side is within `slack` of the other's. The default allows for a focus ring."""
        return all(abs(side - other_side) <= slack for side, other_side in zip(self, other, strict=True))

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, x: int = 0, y: int = 0) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def below(self, start: int, end: int) -> "Box":
        """The strip that lies from `start` to `end` pixels under the box."""
        return Box(self.left, self.bottom + start, self.right, self.bottom + end)

    def crop(self, picture: Pixels) -> Pixels:
        return picture[max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)]


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def whole(picture: Pixels) -> Box:
    return Box(0, 0, picture.shape[1], picture.shape[0])
