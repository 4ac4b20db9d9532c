"""Finds buttons, text boxes, drop-downs, tick boxes and radio buttons by their shape alone."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import cv2
import numpy as np

from surefoot.surfaces.pixels.vision.box import Box, Pixels, around
from surefoot.surfaces.pixels.vision.lines import Line, extent, in_tiers, line_in, text_of, tick_shape
from surefoot.surfaces.pixels.vision.scan import Scan, colour_distance


@dataclass(eq=False)
class Widget:
    role: Literal["button", "textbox", "select", "checkbox", "radio"]
    box: Box
    lines: list[Line]  # the text in it, in reading order
    icons: list[Line] = field(default_factory=list)
    checked: bool | None = None
    label: Line | None = None
    name: str = ""
    is_labelled: bool = False  # its name is that of its label or its column, and no guess

    @property
    def text(self) -> str:
        return text_of(self.lines)

    @property
    def holds_value(self) -> bool:
        return self.role in ("textbox", "select")

    @property
    def bullets(self) -> int:
        """How many characters of a secret it hides."""
        return sum(map(_bullets, self.lines))


def widget_at(widgets: Iterable[Widget], box: Box) -> Widget | None:
    return next((widget for widget in widgets if widget.box.is_near(box)), None)


def find_widgets(scan: Scan, cells: list[Box], typed_in: list[Box]) -> list[Widget]:
    """`cells` are the panes that only give a table its shape. `typed_in` are boxes that are known to take text."""
    widgets: list[Widget] = []
    for pane in _joined_at_carets(scan.panes, typed_in):
        inner = (other for other in widgets if other.lines or other.box.width > 4 * scan.ascent)
        if any(map(pane.contains, cells)) or any(pane.contains(other.box) for other in inner):
            continue
        if widget := _widget(scan, pane, typed_in):
            widgets.append(widget)
    _mark_pressed_segments(scan, [widget for widget in widgets if widget.role == "button"])
    taken = {icon for widget in widgets if widget.role != "textbox" for icon in widget.icons}
    boxes = (widget.box for widget in widgets)
    one_liners = [box for box in boxes if box.height < 3 * scan.ascent and box.width < 40 * scan.ascent]
    ticks = [tick for line in scan.lines if line.is_icon and line not in taken and (tick := _tick(scan, line))]
    ticks = [tick for tick in ticks if not any(map(tick.box.overlaps, (*typed_in, *one_liners)))]
    # A pane around the label of a tick is a group of ticks, and no text box.
    labels = [tick.label.box for tick in ticks if tick.label]
    return [widget for widget in widgets if not any(map(widget.box.contains, labels))] + ticks


def _joined_at_carets(panes: list[Box], typed_in: list[Box]) -> list[Box]:
    """A caret that is as tall as its box cuts that into two panes."""
    for box in typed_in:
        parts = [pane for pane in panes if box.grown(2).contains(pane) and pane.height >= box.height - 6]
        if len(parts) == 2 and parts[0].overlap_x(parts[1]) <= 0 and around(parts).is_near(box):
            panes = sorted([*(pane for pane in panes if pane not in parts), around(parts)], key=lambda pane: pane.area)
    return panes


def _widget(scan: Scan, pane: Box, typed_in: list[Box]) -> Widget | None:
    ascent = scan.ascent
    resize_grip = Box(pane.right - round(1.5 * ascent), pane.bottom - round(1.2 * ascent), pane.right, pane.bottom)
    inside = [line for line in scan.inside(pane) if not (pane.height > 4 * ascent and resize_grip.contains(line.box))]
    icons = [line for line in inside if line.is_icon or (not line.text and not _bullets(line))]
    lines = [line for tier in in_tiers([line for line in inside if line not in icons]) for line in tier]
    if not any(map(pane.is_near, typed_in)):
        is_low = pane.height <= 5 * max([ascent, *(line.ascent for line in lines)])
        may_be_select = is_low and pane.width > 4 * ascent
        after = Box(pane.right, pane.top, pane.right + pane.height + 4, pane.bottom)  # the arrow may be a second pane
        arrows = [line for line in scan.inside(after) if line.is_icon] if may_be_select else []
        if len(arrows) == 1 and _is_arrow(arrows[0], after):
            return Widget("select", pane._replace(right=arrows[0].box.right + 3), lines, arrows)
        if lines and icons and icons[0].box.left - pane.left <= 4 and _tick(scan, icons[0]):
            return None  # a tick and its label, highlighted under the pointer
        if may_be_select and icons and _is_arrow(max(icons, key=lambda icon: icon.box.right), pane):
            return Widget("select", pane, lines, sorted(icons, key=lambda icon: icon.box.right))
        if is_low and inside and _is_centred(pane, extent(inside)) and not any(map(_bullets, lines)):
            return Widget("button", pane, lines, icons)
        if pane.width < 3 * ascent or pane.height < 1.4 * ascent or not _is_typed_text(lines, pane, ascent):
            return None
        background = scan.colour(pane)
        if colour_distance(background, scan.colour(pane.below(5, 7))) > 50 and min(background) < 240:
            return None  # a coloured bar or tile
    return Widget("textbox", pane, [text for line in lines if (text := _without_caret(scan.shapes.grey, line))], icons)


def _is_arrow(icon: Line, pane: Box) -> bool:
    """Whether the icon is wide at the top, pointed at the bottom, and at the right end of the pane."""
    inked = [np.flatnonzero(pixels > 100) for pixels in icon.ink]
    widths = [int(xs[-1] - xs[0] + 1) for xs in inked if len(xs)]
    pointed = len(widths) >= 3 and max(widths[:2]) >= 1.8 * widths[-1] and len(widths) <= 0.85 * max(widths)
    return pointed and pane.right - icon.box.right < pane.height


def _is_centred(pane: Box, content: Box) -> bool:
    """Whether the content stands as a button's does. Long text with hardly a margin merely fills its box."""
    left, right = content.left - pane.left, pane.right - content.right
    least_margin = pane.height / 4 if content.width > 3 * pane.height else 0
    if left < (pane.height / 2 if content.width > 8 * pane.height else least_margin):
        return False
    return abs(left - right) <= 3 + 0.12 * (left + right) and abs(content.y - pane.y) <= pane.height / 4


def _is_typed_text(lines: list[Line], pane: Box, ascent: float) -> bool:
    """Whether the pane is empty, or has text of one size that begins at its top left or ends at its right."""
    if not lines:
        return True
    tiers = in_tiers(lines)
    starts = [tier[0].box.left - pane.left for tier in tiers]
    if len(tiers) == 1 and len(lines) == 1 and pane.right - lines[0].box.right < 1.5 * ascent:
        return pane.height <= 5 * ascent or starts[0] < 2 * ascent
    gaps = [b.box.left - a.box.right for tier in tiers for a, b in itertools.pairwise(tier)]
    return (
        max(starts) <= 5 * ascent
        and max(starts) - min(starts) <= ascent
        and max(gaps, default=0) < 3 * ascent
        and lines[0].box.top - pane.top <= 2.5 * ascent
        and max(line.ascent for line in lines) <= 1.6 * ascent
    )


def _without_caret(grey: Pixels, line: Line) -> Line | None:
    """A caret is a bar that reaches higher and lower than the letters beside it. It would be read as one of them."""
    inked = line.ink > 100
    ys = np.flatnonzero(inked.any(axis=1))
    bar = (line.ink[ys[0] : ys[-1] + 1] > 150).all(axis=0)
    if not 1 <= bar.sum() <= 1 + len(ys) // 14 or len(ys) < 13:
        return line
    rest = inked & ~bar
    if not rest.any():
        return None
    rest_ys, rest_xs = np.flatnonzero(rest.any(axis=1)), np.flatnonzero((line.ink > 20).any(axis=0) & ~bar)
    mass = rest.sum(axis=1)
    if rest_ys[0] <= ys[0] or np.flatnonzero(mass >= 0.4 * mass.max())[-1] > ys[-1] - 2:
        return line
    crop = line.box.crop(grey).copy()
    crop[:, bar] = line.background
    text = Box(max(int(rest_xs[0]) - 1, 0), int(rest_ys[0]) - 1, int(rest_xs[-1]) + 2, int(rest_ys[-1]) + 2)
    cleaned = line_in(crop, text)
    cleaned.box = text.moved(line.box.left, line.box.top)
    return cleaned


def _bullets(line: Line) -> int:
    """How many characters of a secret the line hides. 0 if it is text."""
    if line.is_icon or (re.search(r"[^\W_oO0]", line.text) and line.reading.confidence > 0.8):
        return 0
    ys = np.flatnonzero((line.ink > 128).sum(axis=1) >= 0.4 * (line.ink > 128).sum(axis=1).max())
    middle = line.ink[(ys[0] + ys[-1]) // 2] > 128
    edges = np.flatnonzero(np.diff(np.pad(line.ink[ys[0] : ys[-1] + 1].max(axis=0) > 150, 1).astype(np.int8)))
    starts, ends = edges[::2], edges[1::2]
    starts, ends = starts[ends - starts > 2], ends[ends - starts > 2]  # leaves out the caret
    centres = (starts + ends) // 2
    tops = [(line.ink[:, x - 1 : x + 2].max(axis=1) > 128).argmax() for x in centres]
    if len(starts) < 2 or np.ptp(ends - starts) > 2 or np.ptp(np.diff(starts)) > 2 or np.ptp(tops) > 1:
        return len(line.text) if re.fullmatch(r"[*•●]{2,}", line.text) else 0
    is_round = 0.5 <= np.median(ends - starts) / (ys[-1] - ys[0] + 1) <= 2
    return len(starts) if is_round and middle[centres].mean() > 0.7 else 0


def _mark_pressed_segments(scan: Scan, buttons: list[Widget]) -> None:
    """Among buttons that touch, one whose colour stands out from the page far more than the rest is pressed."""
    runs: list[list[Widget]] = []
    for button in sorted(buttons, key=lambda button: button.box.left):
        box = button.box
        touched = (run for run in runs if run[-1].box.is_level_with(box) and box.left - run[-1].box.right <= 4)
        if run := next(touched, None):
            run.append(button)
        else:
            runs.append([button])
    for run in (run for run in runs if len(run) > 1):
        page = scan.colour(around(button.box for button in run).below(4, 6))
        strengths = [colour_distance(scan.colour(button.box), page) for button in run]
        down = [strength - min(strengths) > 60 for strength in strengths]
        if sum(down) == 1:
            for button, is_down in zip(run, down, strict=True):
                button.checked = is_down


def _is_symmetric(ink: Pixels, *, is_round: bool) -> bool:
    """Whether it is the same upside down, as few icons are. In a square only the rim counts, since a tick is not."""
    if is_round:
        soft = cv2.blur(ink, (2, 2), borderType=cv2.BORDER_CONSTANT)  # a thin ring falls unevenly on pixels
        moments = cv2.moments(soft)
        turn = cv2.getRotationMatrix2D((moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]), 180, 1)
        return bool((cv2.absdiff(soft, cv2.warpAffine(soft, turn, ink.shape[::-1])) > 100).mean() < 0.04)
    ys, xs = np.flatnonzero(ink.max(axis=1) > 70), np.flatnonzero(ink.max(axis=0) > 70)
    drawn = ink[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1].astype(np.int16)
    uneven = np.abs(drawn - drawn[::-1, ::-1]) > 100
    uneven[2:-2, 2:-2] = False
    inner = drawn[3:-3, 3:-3]
    return bool(inner.size and (np.ptp(inner) < 30 or uneven.mean() < 0.04))  # a bevel is lit from one side


def _tick(scan: Scan, icon: Line) -> Widget | None:
    box = icon.box
    shape = tick_shape(scan.shapes.grey, box) if 0.9 * scan.ascent <= box.height <= 2.4 * scan.ascent else ""
    if not shape or not _is_symmetric(icon.ink, is_round=shape == "round"):
        return None
    centre = box.grown(-round(0.3 * box.width)).crop(scan.shapes.grey)
    page = int(box.grown(1).crop(scan.shapes.grey)[0, 0])
    checked = int(np.ptp(centre)) > 60 or abs(int(np.median(centre)) - page) > 70
    level = (line for line in scan.texts if line.box.is_level_with(box))
    label = next((line for line in level if 0 <= line.box.left - box.right + 2 < 1.6 * box.width), None)
    return Widget("checkbox" if shape == "square" else "radio", box, [], [icon], checked, label)
