"""A picture with the panes and the lines that were found in it."""

import statistics
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from surefoot.surfaces.pixels.vision.box import Box, Pixels, around, whole
from surefoot.surfaces.pixels.vision.lines import Line
from surefoot.surfaces.pixels.vision.shapes import Shapes


@dataclass(eq=False)
class Scan:
    picture: Pixels
    shapes: Shapes
    lines: list[Line]
    layouts: dict[tuple[Box, ...], Any] = field(default_factory=dict)  # `lay_out` keeps its results here
    _panes_around: dict[Box, Box] = field(default_factory=dict)

    @cached_property
    def texts(self) -> list[Line]:
        return [line for line in self.lines if line.text]

    @cached_property
    def ascent(self) -> float:
        """The median ascent of the texts, by which the other sizes in the picture are judged."""
        return statistics.median([line.ascent for line in self.texts] or [10])

    @cached_property
    def panes(self) -> list[Box]:
        """Smallest first. A box that a caret or a selection cuts in two is one pane, and a selection is none."""
        panes = list(self.shapes.panes)
        for pane in sorted(pane for pane in panes if pane.height < 4 * self.ascent):
            texts = [line.box for line in self.inside(pane) if line.text and pane.right - line.box.right <= 3]
            if not texts or pane not in panes:
                continue
            edge = pane._replace(left=pane.right)
            after = (other for other in panes if other != pane and other._replace(right=other.left).is_near(edge, 4))
            if rest := next(after, None):
                panes = [other for other in panes if other not in (pane, rest)] + [around((pane, rest))]
            elif pane.width - texts[0].width <= 4:
                panes.remove(pane)
        return sorted(panes, key=lambda pane: pane.area)

    def inside(self, box: Box) -> list[Line]:
        return [line for line in self.lines if box.has_centre_of(line.box) and box.contains(line.box, 4)]

    def pane_around(self, box: Box) -> Box:
        """The smallest pane around the box, or else the whole picture."""
        if box not in self._panes_around:
            panes = (pane for pane in self.panes if pane.contains(box) and pane != box)
            self._panes_around[box] = next(panes, whole(self.picture))
        return self._panes_around[box]

    def colour(self, box: Box) -> tuple[int, ...]:
        """The median colour in the box."""
        sample = box.crop(self.picture)[:: 1 + box.height // 12, :: 1 + box.width // 12].reshape(-1, 3)
        return tuple(np.sort(sample, axis=0)[len(sample) // 2].tolist()) if len(sample) else (0, 0, 0)

    def _ink_colour(self, line: Line) -> Any:
        return line.box.crop(self.picture)[line.ink >= 0.8 * line.ink.max()].mean(axis=0)

    def has_link_colour(self, line: Line) -> bool:
        red, green, blue = self._ink_colour(line)
        return bool(blue - min(red, green) > 45)

    def has_message_colour(self, line: Line) -> bool:
        """Whether its ink or its background is red, amber or green."""
        colours = self._ink_colour(line), line.box.crop(self.picture)[0, 0].astype(float)
        return any(max(r, g) - b > 12 and (abs(r - g) > 8 or r - b > 25) for r, g, b in colours)


def colour_distance(one: tuple[int, ...], other: tuple[int, ...]) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))
