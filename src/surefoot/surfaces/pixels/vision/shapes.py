"""Separates a picture into what is drawn (borders, and the panes that they enclose) and what is written (marks)."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from surefoot.surfaces.pixels.vision.box import Box, Pixels, around

cv2.setNumThreads(1)  # each call is so short that its threads would spend as long again waiting for the next

_GLYPH = 11.5
"""The height of a usual glyph at 100%. Lengths below are for that size, and grow with the text."""
_RULE, _VERTICAL = 28, 40  # the shortest strokes, horizontal and vertical, that cannot be part of a letter
_SHORT_VERTICAL = 12  # the shortest that may be the side of a box


@dataclass(frozen=True)
class Shapes:
    grey: Pixels
    borders: Pixels  # a mask of their pixels
    rules: list[Box]  # from the top
    panes: list[Box]  # smallest first
    gutters: list[Box]  # the margins of editors, where they number their lines
    marks: list[Box]  # letters, words whose letters touch, and icons
    unit: float  # the size of the text, where 1 is usual


def find_shapes(picture: Pixels) -> Shapes:
    grey = _without_dotted_lines(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
    padded = cv2.copyMakeBorder(grey, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    sideways, downward = cv2.absdiff(grey, padded[:-1, 1:]), cv2.absdiff(grey, padded[1:, :-1])
    steps = cv2.max(sideways, downward)
    noisy = _is_noisy(cv2.min(sideways, downward), _above(steps, 40))
    faint, inked = (9, 44) if noisy else (5, 22)
    ink = _above(steps, inked)
    unit = _unit(ink)

    horizontal = _strokes(downward, sideways, faint, (round(_RULE * unit), 1))
    rules = _patches(_morph(horizontal, cv2.MORPH_CLOSE, (41 if noisy else 9, 3)))
    if noisy:  # a faint rule fades out beside text
        rules = [
            rule._replace(left=max(0, rule.left - 40), right=rule.right + 40) if rule.width > 150 else rule
            for rule in rules
        ]
    vertical = _strokes(sideways, downward, faint, (1, round(_SHORT_VERTICAL * unit)))
    straight = horizontal | _vertical_borders(vertical, sideways, grey, _patches(horizontal), unit)
    borders = straight if noisy else straight | _corners(_above(steps, 7) & ~straight, straight, unit)
    sealed = _morph(borders, cv2.MORPH_CLOSE, (3, 3))
    marks = [mark for mark in _patches(ink & ~sealed) if not _is_bevel(mark, sealed, unit)]
    marks = [mark for mark in marks if not _is_decoration(mark, grey, unit)]
    marks = [mark for mark in marks if not (noisy and np.ptp(mark.crop(grey)) < 75)]
    framed = _enclosed(_morph(sealed, cv2.MORPH_OPEN, (2, 2)), unit)  # by drawn lines, which have two edges
    panes, gutters = _join_editor_parts(_enclosed(sealed, unit), framed)
    rules.sort(key=lambda rule: rule.top)
    return Shapes(grey, sealed, rules, sorted(panes, key=lambda pane: pane.area), gutters, marks, unit)


def _without_dotted_lines(grey: Any) -> Any:
    """Dotted lines mark the focus, and run so close to a text that they would be read with it."""
    dots = np.zeros_like(grey)
    for size, one, two, three in (
        ((16, 1), np.s_[:, :-2], np.s_[:, 1:-1], np.s_[:, 2:]),
        ((1, 9), np.s_[:-2], np.s_[1:-1], np.s_[2:]),
    ):
        alternating = _above(cv2.absdiff(grey[one], grey[two]), 40) & cv2.compare(grey[one], grey[three], cv2.CMP_EQ)
        dots[two] |= _morph(alternating, cv2.MORPH_OPEN, size)
    if not cv2.countNonZero(dots):
        return grey
    dots = cv2.dilate(dots, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return cv2.copyTo(cv2.medianBlur(grey, 3), dots, grey)


def _is_noisy(both_ways: Any, strong: Any) -> bool:
    """JPEG leaves speckles a few pixels away from each edge."""
    speckles = _above(both_ways, 2) & cv2.bitwise_not(cv2.dilate(strong, np.ones((5, 5), np.uint8)))
    return bool(cv2.countNonZero(speckles) > 0.07 * cv2.countNonZero(strong))


def _is_bevel(mark: Box, borders: Pixels, unit: float) -> bool:
    """Whether the mark is a hairline from border to border, such as a caret or the inner edge of a thick border."""
    if mark.width > 2 + unit or mark.height < 15:
        return False
    ends = mark._replace(top=mark.top - 1, bottom=mark.top), mark.below(0, 1)
    return all(end.crop(borders).any() for end in ends)


def _is_decoration(mark: Box, grey: Pixels, unit: float) -> bool:
    """Whether the mark is an image, a divider, a resize grip or a caret."""
    if mark.height > 64 * unit or (mark.height <= 3 * unit and mark.width > 24 * unit):
        return True
    slim = mark.height >= 15 * unit and mark.width <= mark.height / 4
    return slim and (mark.width <= 1 + unit or int(np.ptp(mark.crop(grey))) < 90)


def _above(values: Any, limit: int) -> Any:
    return cv2.threshold(values, limit, 255, cv2.THRESH_BINARY)[1]


def _morph(mask: Any, operation: int, size: tuple[int, int]) -> Any:
    """An even kernel has no centre, so OpenCV's own opening would shift the result by a pixel."""
    kernel = np.ones(size[::-1], np.uint8)
    first, second = (cv2.erode, cv2.dilate) if operation == cv2.MORPH_OPEN else (cv2.dilate, cv2.erode)
    return second(first(mask, kernel), kernel, anchor=((size[0] - 1) // 2, (size[1] - 1) // 2))


def contour_box(contour: Any) -> Box:
    left, top, width, height = cv2.boundingRect(contour)
    return Box(left, top, left + width, top + height)


def _patches(mask: Any) -> list[Box]:
    """The box of each connected patch of the mask, also of one that lies in a hole of another."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [contour_box(contour) for index, contour in enumerate(contours) if hierarchy[0][index][3] < 0]


def _unit(ink: Any) -> float:
    heights = [box.height for box in _patches(ink[:1000]) if 6 <= box.height <= 60 and box.width > 3]
    return max(1, round(4 * float(np.median(heights)) / _GLYPH) / 4) if heights else 1


def _strokes(crossing: Any, along: Any, faint: int, size: tuple[int, int]) -> Any:
    """A mask of long straight edges of one even colour. The feet of a word line up too, but their colour varies."""
    edge = _above(crossing, faint)
    beside = cv2.dilate(along, np.ones((2, 1) if size[0] > 1 else (1, 2), np.uint8), anchor=(0, 0))
    even = edge & cv2.compare(beside, cv2.convertScaleAbs(crossing, alpha=0.2, beta=faint / 2), cv2.CMP_LE)
    seeds = cv2.erode(even, np.ones((max(1, size[1] // 2), max(1, size[0] // 2)), np.uint8))
    reach = np.ones((2 * size[1] - 1, 2 * size[0] - 1), np.uint8)
    return _morph(edge, cv2.MORPH_OPEN, size) & cv2.dilate(seeds, reach)


def _vertical_borders(vertical: Any, sideways: Any, grey: Pixels, rules: list[Box], unit: float) -> Any:
    """A mask of the vertical strokes that are long or meet a rule, as no letter or caret does, linked to it."""
    borders = np.zeros_like(vertical)
    reach = round(10 * unit)
    over, under = defaultdict(list), defaultdict(list)  # by the y of a stroke's end: the rules near it, and their gaps
    for rule in rules:
        for gap in range(-6, reach + 1):
            over[rule.bottom + gap].append((rule, gap))
            under[rule.top - gap].append((rule, gap))
    for stroke in _patches(vertical):
        links = []
        for near, end, outside in (over, stroke.top, stroke.top - 1), (under, stroke.bottom, stroke.bottom):
            # `aside` is how far the stroke stands beyond the end of the rule.
            placed = ((rule, gap, max(rule.left - stroke.left, stroke.right - rule.right)) for rule, gap in near[end])
            for rule, gap, aside in [each for each in placed if _meets_or_turns(*each[1:], unit)][:2]:
                if (0 <= aside <= 2 and gap < 0) or not _has_free_end(grey, stroke, outside):
                    x = min(max(stroke.x, rule.left), rule.right - 1)
                    links.append(
                        around((Box(stroke.left, end, stroke.right, end), Box(x, rule.top, x + 1, rule.bottom)))
                    )
        ends = {link.y < stroke.y for link in links}
        if len(ends) < 2 and stroke.height < (_VERTICAL / 2 if ends else _VERTICAL) * unit:
            continue
        strength = np.sort(stroke.crop(sideways).max(axis=1))
        if stroke.height < _VERTICAL * unit and strength[len(strength) // 6] < 0.4 * strength[-1 - len(strength) // 4]:
            continue  # a letter that noise has lengthened
        stroke.crop(borders)[:] |= stroke.crop(vertical)
        for link in links:
            link.crop(borders)[:] = 255
    return borders


def _meets_or_turns(gap: int, aside: int, unit: float) -> bool:
    """Whether a stroke ends at a rule, or a round corner may join the two."""
    turns = -2 < aside <= round(10 * unit) and gap >= -3 and abs(aside - gap) <= 4 * unit
    return turns or (aside <= 0 and gap <= 1)


def _has_free_end(grey: Pixels, stroke: Box, y: int) -> bool:
    """Whether a stroke of full ink has plain background beyond its end."""
    across = Box(stroke.left - 1, stroke.y, stroke.right + 2, stroke.y + 1).crop(grey)
    beyond = Box(stroke.left - 1, y, stroke.right + 2, y + 1).crop(grey)
    is_plain = beyond.size and np.ptp(beyond) < 20 and abs(int(beyond[0, 0]) - across[0, 0].item()) < 20
    return bool(is_plain and np.ptp(across) > 150)


def _corners(rest: Any, straight: Any, unit: float) -> Any:
    """A mask of round corners and short sides. They touch a stroke at both ends, and a letter at only one."""
    touching = rest & cv2.dilate(straight, np.ones((3, 3), np.uint8))
    corners = np.zeros_like(rest)
    for piece in _patches(rest):
        if not cv2.countNonZero(piece.crop(touching)):
            continue
        ys = np.flatnonzero(piece.crop(touching).any(axis=1))
        spans = ys[0] <= 1 and ys[-1] >= piece.height - 2
        at_ends_only = len(ys) <= 10 * unit and (piece.width <= 5 * unit or len(ys) < piece.height - 2)
        thin = cv2.countNonZero(piece.crop(rest)) <= 6 * unit * (piece.width + piece.height)
        side = Box(max(piece.left - 2, 0), max(piece.top - 3, 0), piece.left + 1, piece.bottom + 3)
        if piece.height > 6 * unit and side.crop(straight).all(axis=0).any():
            continue  # a letter against the side of its box
        if spans and (piece.height <= 6 * unit or (at_ends_only and thin and 3 < piece.width <= piece.height + 4)):
            piece.crop(corners)[:] |= piece.crop(rest)
    return corners


def _enclosed(borders: Any, unit: float) -> list[Box]:
    """The rectangles that borders enclose. Their corners may be round."""
    closed = cv2.copyMakeBorder(borders, 0, 0, 0, 1, cv2.BORDER_CONSTANT, value=(255,))
    contours, hierarchy = cv2.findContours(closed, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = []
    for index, contour in enumerate(contours):
        box = contour_box(contour)
        is_hole = hierarchy[0][index][3] >= 0 and min(box.width, box.height) >= 13 * unit
        if is_hole and box.right > borders.shape[1]:
            is_hole, box = _is_cut_off(box, borders, unit), box._replace(right=borders.shape[1])
        if is_hole and cv2.contourArea(contour) >= 0.8 * (box.width - 1) * (box.height - 1):
            holes.append(Box(box.left + 1, box.top + 1, box.right, box.bottom))
    return holes


def _is_cut_off(hole: Box, borders: Any, unit: float) -> bool:
    """Whether it is a box that runs off the right of the screen, and not a bar between longer borders."""
    side = hole._replace(left=hole.left - 3, right=hole.left + 3)
    beyond = side._replace(top=hole.top - 8, bottom=hole.top - 5), side.below(5, 8)
    return hole.height <= 120 * unit and not any(strip.crop(borders).any() for strip in beyond)


def _join_editor_parts(panes: list[Box], framed: list[Box]) -> tuple[list[Box], list[Box]]:
    """The panes and the gutters. An editor is one pane, though a gutter or a selection divides it by colour."""
    gutters = []
    for editor in framed:
        parts = [pane for pane in panes if editor.contains(pane)]
        margin = [part for part in parts if part.is_near(editor._replace(right=part.right), 2)]
        is_leaf = not any(other is not editor and editor.contains(other) for other in framed)
        flush = all(min(abs(a - b) for a, b in zip(part, editor, strict=True)) <= 2 for part in parts)
        if len(parts) > 1 and is_leaf and flush and editor.height > 44 and (margin or len(parts) <= 3):
            gutters += [part for part in margin if part.width < editor.width / 5]
            panes = [*(pane for pane in panes if pane not in parts), editor]
    return panes, gutters
