"""Where the type changes within a line, as between a bold name and the town beside it."""

import itertools

import numpy as np

from surefoot.surfaces.pixels.vision.box import Box, Pixels
from surefoot.surfaces.pixels.vision.lines import Line, extent, line_in
from surefoot.text.misread import skeleton

_SPACE = 0.28  # the narrowest, in ascents
_BOLDER, _FAINTER = 1.2, 1.25  # the least ratios that are a change of type


def in_styles(line: Line, grey: Pixels) -> list[Line]:
    """The parts of the line, from the left. In any doubt it is its own only part, lest "Ann Lee Jr" lose its end."""
    words = _words(line, grey) if " " in line.text else []
    runs = [[word] for word in words[:1]]
    for before, word in itertools.pairwise(words):
        if _differ(before, word):
            runs.append([])
        runs[-1].append(word)
    pairs = (pair for left, right in itertools.pairwise(runs) for pair in itertools.product(left, right))
    if len(runs) < 2 or not all(itertools.starmap(_differ, pairs)):
        return [line]
    parts = [line_in(grey, extent(run)) for run in runs]
    return parts if _shapes(" ".join(part.text for part in parts)) == _shapes(line.text) else [line]


def _words(line: Line, grey: Pixels) -> list[Line]:
    """A dot or a dash between two words is too small to have a type, and is left out."""
    inked = np.flatnonzero(line.ink.max(axis=0) > 50)
    words = []
    for xs in np.split(inked, np.flatnonzero(np.diff(inked) > max(3, _SPACE * line.ascent + 1)) + 1):
        ys = np.flatnonzero(line.ink[:, xs[0] : xs[-1] + 1].max(axis=1) > 50)
        left, top = line.box.left + int(xs[0]), line.box.top + int(ys[0])
        box = Box(max(left - 1, 0), max(top - 1, 0), left + int(np.ptp(xs)) + 2, top + int(np.ptp(ys)) + 2)
        if np.ptp(ys) >= line.ascent / 2:
            words.append(line_in(grey, box))
    return words


def _differ(one: Line, other: Line) -> bool:
    (light, heavy), (faint, strong) = sorted((one.weight, other.weight)), sorted((one.contrast, other.contrast))
    return heavy >= _BOLDER * light or strong >= _FAINTER * faint


def _shapes(text: str) -> list[str]:
    return list(filter(None, map(skeleton, text.split())))
