"""Finds tables: a tier of titles that stands out, and beneath it records whose cells line up with those titles."""

import itertools
import re
from dataclasses import dataclass
from typing import NamedTuple

from surefoot.surfaces.pixels.layout.columns import Column, borders_between, columns_of, spans_between, split_at
from surefoot.surfaces.pixels.vision.box import Box, around
from surefoot.surfaces.pixels.vision.lines import Line, extent, tick_shape
from surefoot.surfaces.pixels.vision.scan import Scan
from surefoot.text.misread import skeleton


@dataclass
class TableRecord:
    box: Box
    cells: list[list[Line]]  # by column


@dataclass
class Table:
    titles: list[Line]
    columns: list[Column]
    records: list[TableRecord]
    pane: Box  # the one that it lies in
    is_certain: bool  # false with one record and no rule, which may as well be values under their labels

    @property
    def box(self) -> Box:
        return around([extent(self.titles), *(record.box for record in self.records)])


def find_tables(scan: Scan, lines: list[Line]) -> list[Table]:
    tables: list[Table] = []
    taken: set[Line] = set()
    for seed in lines:
        if seed in taken or not _may_be_title(seed):
            continue
        free = [line for line in lines if line not in taken]
        rule = next((rule for rule in scan.shapes.rules if _underlines(rule, seed)), None)
        table = _table(scan, seed, free, rule, ruled=True) if rule else None
        if table := table or _table(scan, seed, free, scan.pane_around(seed.box), ruled=False):
            tables.append(table)
            taken.update(scan.inside(table.box) if table.is_certain else table.titles)
    return tables


def _may_be_title(line: Line) -> bool:
    return bool(re.search(r"[^\W\d_]|#|\d{4}", line.text)) and len(line.text) <= 40 and not line.text.endswith(":")


def _underlines(rule: Box, line: Line) -> bool:
    return rule.overlap_x(line.box) >= line.box.width - 2 and -3 <= rule.top - line.box.bottom <= 2.5 * line.ascent


def _table(scan: Scan, seed: Line, free: list[Line], span: Box, *, ruled: bool) -> Table | None:
    """The table within the width of `span` that has `seed` as one of its titles."""
    within = [line for line in free if span.left - 2 <= line.box.left and line.box.right <= span.right + 2]
    level = [line for line in within if line.box.is_level_with(seed.box) and _may_be_title(line)]
    peers = (line for line in level if _same_style(seed, line, ruled=ruled) and not _in_other_panel(scan, seed, line))
    titles = sorted(peers, key=lambda line: line.box.left)
    if len(titles) < 2:
        return None
    head = extent(titles)
    pane = scan.pane_around(head._replace(bottom=head.bottom + 3 * seed.ascent))
    tiers = _tiers([line for line in within if head.bottom <= line.box.y < pane.bottom])
    filters = tiers.pop(0) if tiers and _are_filters(scan, titles, tiers[0]) else []
    above = extent([*titles, *filters])
    if not tiers or extent(tiers[0]).top - above.bottom > 5 * seed.ascent:
        return None
    grid = borders_between(scan, titles, extent(tiers[0]), span)
    is_boxed = all(scan.pane_around(title.box).height < 4 * title.ascent for title in titles)
    borders = grid or (borders_between(scan, titles, head, span) if is_boxed else [])
    if not borders:
        tiers = [split_at(scan, tier, [title.box.left - 2 for title in titles[1:]], flush=True) for tier in tiers]
    elif not grid and len(tiers[0]) >= min(len(titles) - 1, max(3, len(titles) // 2)):  # some columns may be empty
        tiers = [split_at(scan, tier, borders) for tier in tiers]
    rules = [rule for rule in scan.shapes.rules if rule.top >= head.bottom - 3]
    rules = [rule for rule in rules if rule.overlap_x(head) >= 0.7 * head.width]
    header = _Header(titles, borders)
    records = _records(header, _join_wrapped(tiers, rules, titles), scan.shapes.unit)
    if not records or not _is_table(scan, header, records):
        return None
    columns = columns_of(scan, titles, records, borders, span, has_grid=bool(grid))
    found = []
    for box, lines in zip(_record_boxes(records, rules, above), records, strict=True):
        cells = [[line for line in lines if column.has_centre_of(line.box)] for column in columns]
        found.append(TableRecord(box._replace(left=columns[0].left, right=columns[-1].right), cells))
    return Table(titles, columns, found, pane, is_certain=ruled or len(records) > 1)


def _same_style(seed: Line, line: Line, *, ruled: bool) -> bool:
    if abs(seed.ascent - line.ascent) > 0.35 * max(seed.ascent, line.ascent):
        return False
    same_ink = abs(seed.contrast - line.contrast) <= 40 and 0.75 < seed.weight / line.weight < 1.33
    return abs(seed.background - line.background) <= 60 and (ruled or same_ink)


def _in_other_panel(scan: Scan, one: Line, other: Line) -> bool:
    """Whether one is in a card or a panel that the other is not in. Two panes with the same top may be columns."""
    first, second = (
        next((pane for pane in reversed(scan.panes) if pane.contains(a.box) and not pane.contains(b.box)), None)
        for a, b in ((one, other), (other, one))
    )
    is_tall = any(pane and pane.height > 6 * scan.ascent for pane in (first, second))
    return is_tall and not (first and second and abs(first.top - second.top) <= 4)


def _tiers(lines: list[Line]) -> list[list[Line]]:
    """Lines that stand side by side, from the top. Unlike `in_tiers`, it lets no tall icon tie two tiers together."""
    tiers: list[list[Line]] = []
    bottom = 0
    for line in sorted(lines, key=lambda line: line.box.y):
        if not tiers or line.box.y - min(line.box.height, line.ascent) // 3 > bottom:
            tiers.append([])
        tiers[-1].append(line)
        bottom = max(bottom, line.box.y + min(line.box.height, line.ascent) // 2)
    return tiers


def _are_filters(scan: Scan, titles: list[Line], tier: list[Line]) -> bool:
    """Whether the tier is filter boxes. Most have the same faint prompt, or they have gaps that cells would not."""
    texts = [line for line in tier if line.text]
    panes = [pane for pane in scan.panes if pane.has_point(pane.x, tier[0].box.y) and pane.height < 4 * scan.ascent]
    under = [next((pane for pane in panes if pane.overlap_x(title.box) > 0), None) for title in titles]
    boxes = sorted({pane for pane in under if pane})
    if len(boxes) < 2 or not all(any(box.contains(line.box) for box in boxes) for line in texts):
        return False
    prompts = [line.text.split()[0] for line in texts if line.contrast < 0.7 * max(title.contrast for title in titles)]
    alike = len(prompts) >= len(boxes) / 2 and len(set(prompts)) <= (len(prompts) + 1) / 2
    return alike or (len(texts) < len(boxes) and all(b.left - a.right > 5 for a, b in itertools.pairwise(boxes)))


def _join_wrapped(tiers: list[list[Line]], rules: list[Box], titles: list[Line]) -> list[list[Line]]:
    """Joins the tiers of cells that wrap. Those are closer than records are, or they leave most columns empty."""
    extents = [extent(tier) for tier in tiers]
    has_rule = [any(upper.y < rule.y < lower.y for rule in rules) for upper, lower in itertools.pairwise(extents)]
    pitches = [
        min(line.box.y for line in lower) - max(line.box.y for line in upper)
        for upper, lower in itertools.pairwise(tiers)
    ]
    ruled_pitches = [pitch for index, pitch in enumerate(pitches) if has_rule[index] and len(tiers[index + 1]) > 1]
    ruled_pitches = [pitch for pitch in ruled_pitches if pitch < 12 * titles[0].ascent]  # not to a bar far below
    record_pitch = min(ruled_pitches) if len(ruled_pitches) >= len(tiers) / 5 else 0
    joined = [list(tiers[0])]
    filled = len(tiers[0])
    for index, tier in enumerate(tiers[1:]):
        close = extents[index + 1].top - extents[index].bottom < max(line.ascent for line in (*tier, *tiers[index]))
        is_wrapped = pitches[index] < 0.8 * record_pitch or len(tier) <= min(filled, len(titles)) / 2
        if not has_rule[index] and close and is_wrapped:
            joined[-1] += tier
        else:
            joined.append(list(tier))
            filled = len(tier)
    return joined


class _Header(NamedTuple):
    titles: list[Line]
    borders: list[int]  # empty if only white space parts the columns

    def over(self, line: Line) -> list[Line]:
        """The titles that a line stands under. More than one means that it is no cell."""
        if not self.borders:
            return [title for title in self.titles if title.box.overlap_x(line.box) > 0]
        covered = [span for span in spans_between(self.borders) if span.overlap_x(line.box) > 3]
        return [title for title in self.titles if any(span.has_point(title.box.x, 0) for span in covered)]

    def stands_out(self, records: list[list[Line]]) -> bool:
        """Whether most titles look unlike the cells under them. Names beside their values line up too, but do not."""
        pairs = [[(title, line) for line in lines if line.text for title in self.over(line)] for lines in records]
        return all(sum(itertools.starmap(_looks_unlike, cells)) > len(cells) / 2 for cells in pairs)

    def is_over_numbers(self, records: list[list[Line]]) -> bool:
        """Whether the titles are all words, and one stands over a column of numbers. That shows plain titles."""
        if len(self.titles) < 3 or any(map(_has_digit, self.titles)):
            return False
        over = [{title for line in lines if _has_digit(line) for title in self.over(line)} for lines in records[:5]]
        return bool(set.intersection(*over))


def _has_digit(line: Line) -> bool:
    return bool(re.search(r"\d", line.text))


def _looks_unlike(title: Line, cell: Line) -> bool:
    return (
        abs(title.background - cell.background) > 4
        or abs(title.contrast - cell.contrast) > 30
        or not 0.83 < title.weight / cell.weight < 1.2
        or (title.text.isupper() and cell.text != cell.text.upper())
    )


def _records(header: _Header, tiers: list[list[Line]], unit: float) -> list[list[Line]]:
    """The tiers that are records under this header. Up to two others, such as subheadings, may stand between."""
    titles = header.titles
    records: list[list[Line]] = []
    misses = 0
    for tier, before in zip(tiers, [titles, *tiers], strict=False):
        gaps = [extent(b).top - extent(a).bottom for a, b in itertools.pairwise([titles, *records[:3]])]
        if records and extent(tier).top - extent(before).bottom > 2 * max(gaps) + 3 * titles[0].ascent:
            break
        texts = [line for line in tier if line.text]
        known = [line.box for line in itertools.chain(titles, *(records[-6:] or tiers[1:3])) if line.text]
        votes = min(2, len(records)) if len(texts) == 1 else 1
        aligned = [line for line in texts if sum(_lines_up(line.box, box, unit) for box in known) >= votes]
        if not _fits(header, texts, aligned, is_first=not records):
            if not records or (misses := misses + 1) > 2:
                break
        elif not records or not _is_another_header(header, texts, records):
            records.append(tier)
            misses = 0
        elif [line.text for line in sorted(texts, key=lambda line: line.box.left)] != [line.text for line in titles]:
            break  # Another table begins. The same titles again would not end this one.
    while len(records) > 1 and _ends_in_footer(titles, records):
        records.pop()
    return records


def _lines_up(one: Box, other: Box, unit: float) -> bool:
    return min(abs(one.left - other.left), abs(one.right - other.right), abs(one.x - other.x)) <= 3 * unit


def _fits(header: _Header, texts: list[Line], aligned: list[Line], *, is_first: bool) -> bool:
    """Whether the texts can be the cells of a record. `aligned` are those that line up with a title or a cell."""
    over = {line: titles for line in texts if (titles := header.over(line))}
    if any(len(titles) > 1 for titles in over.values()):
        return False
    if not is_first:
        return 2 * len(aligned) >= len(texts) and any(line in over for line in aligned)
    if header.borders:
        filled = {title for line, (title,) in over.items() if _is_aligned_in_cell(line, header.borders)}
        return len(filled) >= max(2, len(header.titles) / 2)
    filled = {title for (title,) in over.values()}
    return len(filled) >= 2 and len(aligned) >= max(2, len(header.titles) / 3, len(texts) / 2)


def _is_aligned_in_cell(line: Line, borders: list[int]) -> bool:
    """Whether it stands at the left, at the right or in the middle of its cell."""
    left, right = next((pair for pair in itertools.pairwise(borders) if line.box.x < pair[1]), borders[-2:])
    before, after = line.box.left - left, right - line.box.right
    return min(before, after) <= 2.5 * line.ascent or abs(before - after) <= 4


def _is_another_header(header: _Header, texts: list[Line], records: list[list[Line]]) -> bool:
    """Whether the texts look like the titles and unlike the records."""
    like = (
        _may_be_title(line) and not _has_digit(line) and not _looks_unlike(header.titles[0], line) for line in texts
    )
    return len(texts) > 1 and all(like) and _Header(texts, header.borders).stands_out(records[:2] + records[-2:])


def _ends_in_footer(titles: list[Line], records: list[list[Line]]) -> bool:
    """Whether the last record is a single text, at another distance than those above it keep."""
    *_, first, second, third = (extent(lines).y for lines in (titles, *records))
    is_alone = sum(bool(line.text) for line in records[-1]) == 1
    return is_alone and (len(records) == 2 or abs((third - second) - (second - first)) > 0.15 * (second - first))


def _is_table(scan: Scan, header: _Header, records: list[list[Line]]) -> bool:
    """Rules out other things that line up: labels, the same words twice, and radio buttons under a bar of buttons."""
    if not header.stands_out(records[:2]) and not header.is_over_numbers(records):
        return False
    first = [line for line in records[0] if line.text]
    for line in first:
        if line.text.endswith(":") or any(skeleton(line.text) == skeleton(title.text) for title in header.over(line)):
            return False
    ticks = (line for line in records[0] if line.is_icon and tick_shape(scan.shapes.grey, line.box))
    return len(records) > 1 or len(first) > len(list(ticks))


def _record_boxes(records: list[list[Line]], rules: list[Box], above: Box) -> list[Box]:
    """Each record reaches to the rules above and below it, or else halfway to its neighbours."""
    extents = [extent(lines) for lines in records]
    boxes = []
    for index, text in enumerate(extents):
        before = extents[index - 1] if index else above
        margin = max(1, (text.top - before.bottom) // 2)
        after = extents[index + 1].top if index + 1 < len(extents) else text.bottom + 2 * margin
        tops = [rule.bottom for rule in rules if before.y < rule.y < text.y]
        bottoms = [rule.top for rule in rules if text.y < rule.y < min(after, text.bottom + 3 * margin) + 2]
        top, bottom = max(tops, default=text.top - margin), min(bottoms, default=(text.bottom + after) // 2)
        boxes.append(text._replace(top=min(text.top, top), bottom=max(text.bottom, bottom)))
    return boxes
