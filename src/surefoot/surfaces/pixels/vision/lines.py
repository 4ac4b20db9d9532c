"""Joins marks of ink into lines of text, and sets icons apart from them."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import cv2
import numpy as np

from surefoot.surfaces.pixels.vision.box import Box, Pixels, around
from surefoot.surfaces.pixels.vision.memo import Memo
from surefoot.surfaces.pixels.vision.ocr import Reading, read
from surefoot.surfaces.pixels.vision.shapes import Shapes


@dataclass(eq=False)
class Line:
    """A line of text, or an icon. Its `ink` is the same in a light theme and a dark one."""

    box: Box
    ink: Pixels  # 0 for the background, 255 for its strongest ink
    background: int
    contrast: int
    is_icon: bool = False
    runs_off: bool = False  # the screen, so that its text ends in an ellipsis

    @cached_property
    def reading(self) -> Reading:
        reading = Reading("", 0) if self.is_icon else read(self.ink)
        return replace(reading, text=f"{reading.text}…") if self.runs_off and reading.text else reading

    @property
    def text(self) -> str:
        return self.reading.text

    @cached_property
    def ascent(self) -> int:
        """The height from the top of its tallest letters to their baseline."""
        mass = self.ink.sum(axis=1)
        baseline = np.flatnonzero(mass >= 0.5 * np.median(mass[mass > 0.05 * mass.max()]))[-1]
        return int(baseline - np.flatnonzero(self.ink.max(axis=1) > 100)[0] + 1)

    @cached_property
    def is_greyed(self) -> bool:
        """Whether it has as little contrast as the text of a disabled control."""
        return bool(self.contrast * np.percentile(self.ink[self.ink > 100], 85) < 78 * 255)

    @cached_property
    def weight(self) -> float:
        """The width of its strokes."""
        padded = np.pad(self.ink, 1).astype(np.int16)
        return float(2 * padded.sum() / (np.abs(np.diff(padded, axis=0)).sum() + np.abs(np.diff(padded, axis=1)).sum()))


def in_tiers(lines: list[Line]) -> list[list[Line]]:
    """The lines in reading order, with those that stand side by side in one list."""
    tiers: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.y):
        if not tiers or not tiers[-1][-1].box.is_level_with(line.box):
            tiers.append([])
        tiers[-1].append(line)
    return [sorted(tier, key=lambda line: line.box.left) for tier in tiers]


def text_of(lines: list[Line]) -> str:
    return "\n".join(" ".join(line.text for line in tier) for tier in in_tiers(lines))


def extent(lines: Iterable[Line]) -> Box:
    return around(line.box for line in lines)


def line_in(grey: Pixels, box: Box, *, is_icon: bool = False) -> Line:
    """What is written in this box, with its ink separated from its background."""
    crop = box.crop(grey)
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    background = int(np.partition(rim, len(rim) // 2)[len(rim) // 2])
    darkest, lightest, *_ = cv2.minMaxLoc(crop)
    contrast = max(background - darkest, lightest - background, 1)
    dark = float(crop.mean()) < background
    ink: Any = np.clip((crop.astype(np.float32) - background) * ((-255 if dark else 255) / contrast), 0, 255)
    if is_icon or ink.max() < 128:
        ink = np.abs(crop.astype(np.float32) - background) * (255 / contrast)
    ink = ink.round().astype(np.uint8)
    ink[0, 0] = ink[0, 0] if ink.any() else 255
    return Line(box, ink, background, int(contrast), is_icon)


_lines_of_chains = Memo[list[Line]](1_500)


def find_lines(shapes: Shapes) -> list[Line]:
    """From the top, then from the left. A line that is as it was in an earlier picture is the same object."""
    lines: list[Line] = []
    for marks in _chains(shapes):
        if not any(gutter.contains(marks[0]) for gutter in shapes.gutters):
            box = around(marks)
            how = shapes.unit, shapes.grey.shape[1], np.array(marks).tobytes()
            pixels = box.grown(1)._replace(right=box.right + box.height).crop(shapes.grey)
            lines += _lines_of_chains.get(pixels, how, partial(_lines_of, marks, shapes))
    return sorted(lines, key=lambda line: (line.box.top, line.box.left))


def _lines_of(marks: list[Box], shapes: Shapes) -> list[Line]:
    lines: list[Line] = []
    for part, is_icon in _split_off_icons(marks, shapes):
        box = around(part)
        if box.height < 4 or box.width < 3 or (box.height < 6 * shapes.unit and box.width < 6 * shapes.unit):
            continue
        line = _line_of_marks(shapes, box, is_icon=is_icon)
        pieces = [around(cluster) for cluster in _clusters(part, 3 * shapes.unit)]
        if not is_icon and _are_icons(line, pieces, shapes.unit):
            lines += (_line_of_marks(shapes, piece, is_icon=True) for piece in pieces)
        else:
            lines.append(replace(line, runs_off=True) if _runs_off(line, shapes) else line)
    return lines


def _runs_off(line: Line, shapes: Shapes) -> bool:
    """Whether the right edge of the screen runs through the line, or through what may be a space before more of it."""
    rest = line.box._replace(left=line.box.right, right=shapes.grey.shape[1])
    is_near = not line.is_icon and rest.width < min(line.box.height, line.ascent) / 2
    return is_near and not rest.crop(shapes.borders).all(axis=0).any()


def _are_icons(line: Line, pieces: list[Box], unit: float) -> bool:
    """Whether the line's pieces are icons that were read as characters. Letters are narrower, and bullets smaller."""
    if not all(0.6 <= piece.width / piece.height <= 2 for piece in pieces) or len(line.text) > len(pieces) + 1:
        return False
    if len(pieces) > 1 and line.box.height < 11 * unit:
        return False
    if len(line.text) == 1 and line.text not in "MWmw+<>" and pieces[0].width >= pieces[0].height:
        return True
    if (line.text.isdigit() or len(line.text) > 1) and line.text.isascii() and line.ascent < 13 * unit:
        return False
    return line.reading.confidence < 0.9 or (len(line.text) == 1 and not line.text.isascii())


def _line_of_marks(shapes: Shapes, box: Box, *, is_icon: bool = False) -> Line:
    """An edge is marked on the pixel before it, so the box lacks a margin at its right and bottom."""
    height, width = shapes.grey.shape
    with_margin = Box(box.left, box.top, min(box.right + 1, width), min(box.bottom + 1, height))
    return line_in(shapes.grey, with_margin, is_icon=is_icon)


def _chains(shapes: Shapes) -> list[list[Box]]:
    """Marks that follow one another at the distance of letters and words, with no border between them."""
    unit = shapes.unit
    chains: list[list[Box]] = []
    spans: list[Box] = []
    bands: dict[int, set[int]] = {}  # the chains in each 16 pixels of height

    def near(mark: Box) -> list[int]:
        nearby = range(mark.top // 16 - 1, mark.bottom // 16 + 2)
        return sorted({index for band in nearby for index in bands.get(band, ())})

    def follows(span: Box, mark: Box) -> bool:
        gap = mark.left - span.right
        shorter, taller = sorted((span.height, mark.height))
        if gap > 0.9 * min(max(taller, 10 * unit), 1.4 * max(shorter, 9 * unit)):
            return False
        if shorter < 7 * unit:
            overlap = span.overlap_y(mark)
            level = overlap > 0 or (gap < 0 and overlap >= -2 * unit and span.area < 40 * unit**2)
        else:
            level = span.is_level_with(mark)
        between = Box(span.right, max(span.top, mark.top), mark.left, min(span.bottom, mark.bottom))
        return level and not (gap > 0 and between.height > 0 and between.crop(shapes.borders).all(axis=0).any())

    for mark in sorted(shapes.marks):
        options = [index for index in near(mark) if follows(spans[index], mark)]
        index = max(options, key=lambda n: (spans[n].height >= 7 * unit, spans[n].overlap_y(mark)), default=len(chains))
        if not options:
            chains.append([])
            spans.append(mark)
        chains[index].append(mark)
        spans[index] = around((spans[index], mark))
        bands.setdefault(mark.y // 16, set()).add(index)

    # Dots and accents that stand clear above their letters have begun separate chains.
    for index, span in enumerate(spans):
        if span.height < 7 * unit:
            for other in near(span):
                host = spans[other]
                is_over = host.overlap_x(span) >= span.width - 2 and span.top < host.y
                if is_over and host.overlap_y(span) >= -2 * unit and host.height >= 7 * unit:
                    chains[other] += chains[index]
                    chains[index] = []
                    break
    return [sorted(chain) for chain in chains if chain]


def _clusters(marks: list[Box], gap: float) -> list[list[Box]]:
    clusters = [[marks[0]]]
    reach = marks[0].right
    for mark in marks[1:]:
        if mark.left - reach >= gap:
            clusters.append([])
        clusters[-1].append(mark)
        reach = max(reach, mark.right)
    return clusters


def _split_off_icons(marks: list[Box], shapes: Shapes) -> list[tuple[list[Box], bool]]:
    """The parts of a chain, each with whether it is an icon. An icon stands at an end, unless it is a tick box."""
    if ticks := _ticks(marks, shapes):
        runs = itertools.groupby(_clusters(marks, 3 * shapes.unit), ticks.__contains__)
        return [
            part
            for is_tick, run in runs
            for part in ([(tick, True) for tick in run] if is_tick else [([*itertools.chain(*run)], False)])
        ]
    icons: list[list[Box]] = []
    for end in 0, -1, 0, -1:
        for gap in 3 * shapes.unit, 1:
            cluster = _clusters(marks, gap)[end] if marks else []
            others = [mark for mark in marks if mark not in cluster]
            if cluster and _is_icon(cluster, others, shapes):
                icons.append(cluster)
                marks = others
                break
    return [*((icon, True) for icon in icons), *([(marks, False)] if marks else [])]


def _ticks(marks: list[Box], shapes: Shapes) -> list[list[Box]]:
    """Radio buttons or tick boxes of one size, where several stand in one line with their labels."""
    clusters = _clusters(marks, 3 * shapes.unit)
    boxes = [around(cluster) for cluster in clusters]
    square = [box for box in boxes if box.height >= 10 * shapes.unit and abs(box.width - box.height) <= 2]
    if len(square) < 2:
        return []
    ticks = [tick for tick, box in zip(clusters, boxes, strict=True) if box in square and tick_shape(shapes.grey, box)]
    letters = [mark for cluster in clusters if cluster not in ticks for mark in cluster]
    ticks = [tick for tick in ticks if letters and _is_icon(tick, letters, shapes)]
    return ticks if len(ticks) > 1 and np.ptp([around(tick).height for tick in ticks]) <= 2 else []


def _is_icon(cluster: list[Box], others: list[Box], shapes: Shapes) -> bool:
    """Whether the cluster differs from the other marks of its line in shape, height or ink."""
    box, unit = around(cluster), shapes.unit
    if len(cluster) == 1 and others and 4 * unit <= box.height <= box.width / 1.3 and box.width <= 14 * unit:
        # It is small and flat, so it may be the arrow of a drop-down.
        return all(box.overlap_x(mark) <= -5 * unit for mark in others) and box.bottom < around(others).bottom - 1
    if box.height < 10 * unit or not 0.7 <= box.width / box.height <= 1.5:
        return False
    clear = all(box.overlap_x(mark) <= -3 * unit for mark in others)
    shape = tick_shape(shapes.grey, box) if clear else ""
    letters = [mark for mark in others if mark.height >= 7 * unit]
    if shape == "square" or not letters:
        return shape == "square"
    baseline = sorted(mark.bottom for mark in letters)[len(letters) // 3]
    top = min(mark.top for mark in letters)
    alone, rest = _line_of_marks(shapes, box), _line_of_marks(shapes, around(others))
    same_ink = abs(alone.contrast - rest.contrast) < 0.15 * rest.contrast
    if shape == "round" and (box.height >= baseline - top + 2 or not same_ink):
        return True
    if box.top > top + 1 or box.bottom <= baseline + 1 or box.height < max(13 * unit, baseline - top + 2):
        return False
    if same_ink and not clear and 0.75 < alone.weight / rest.weight < 1.33:
        return False
    return not (same_ink and alone.reading.confidence > 0.7 and "!" <= alone.text[:1] <= "ž")  # such as Q or @


def tick_shape(grey: Pixels, box: Box) -> str:
    """Returns "square" for the closed outline of a tick box, "round" for that of a radio button, or else nothing."""
    if abs(box.width - box.height) > 1 + box.width // 12:
        return ""
    crop = box.grown(1).crop(grey)
    page = int(crop[0, -1])  # at the left, a short word may stand against the side of its box
    drawn = (np.abs(crop.astype(np.int16) - page) > max(16, 0.2 * np.ptp(crop))).astype(np.uint8)
    found, _ = cv2.findContours(drawn, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not found:
        return ""
    shape = max(found, key=cv2.contourArea)
    _, _, width, height = cv2.boundingRect(shape)
    if min(width, height) < 0.75 * box.width:
        return ""
    filled = cv2.contourArea(shape) / ((width - 1) * (height - 1))
    if filled >= 0.93:
        return "square"
    return "round" if filled >= 0.72 else ""
