"""The tables and the cards of a layout, as records with named fields."""

import itertools
import re
from dataclasses import dataclass, replace

from surefoot.screen import Field, Group
from surefoot.surfaces.pixels.layout.columns import Column
from surefoot.surfaces.pixels.layout.grouping import Layout
from surefoot.surfaces.pixels.layout.styles import in_styles
from surefoot.surfaces.pixels.layout.tables import Table
from surefoot.surfaces.pixels.vision.box import Box
from surefoot.surfaces.pixels.vision.certainty import SecondReading
from surefoot.surfaces.pixels.vision.lines import Line, in_tiers, text_of
from surefoot.surfaces.pixels.vision.scan import Scan, colour_distance


@dataclass
class Record:
    group: Group
    box: Box
    cells: list[tuple[Box, list[Line]]]  # one for each field
    is_in_table: bool = False  # in one that is certain. The lines of any other record are free texts as well.
    is_selected: bool = False

    def column_at(self, box: Box) -> str | None:
        cells = zip(self.group.fields, self.cells, strict=True)
        return next((field.names[0] for field, (cell, _) in cells if cell.has_centre_of(box)), None)


def records_of(layout: Layout, second_reading: SecondReading) -> list[Record]:
    records = []
    for number, table in enumerate(layout.tables):
        records += _table_records(layout.scan, table, number, second_reading)
    for number, cards in enumerate(layout.card_lists):
        for index, card in enumerate(cards):
            tiers = in_tiers([line for line in layout.free if card.contains(line.box)])
            lines = [line for tier in tiers for line in tier if line.text]
            ref = f"cards {number}:{index}"
            named = {f"line {n}": line for n, line in enumerate(lines, 1)}
            for name, line in list(named.items()):
                # The count is in the name, since a search that shows its match in bold makes one more part.
                if len(parts := in_styles(line, layout.scan.shapes.grey)) > 1:
                    named |= {f"{name}, part {n} of {len(parts)}": part for n, part in enumerate(parts, 1)}
            fields = tuple(_field(f"{ref}:{name}", name, [line], second_reading) for name, line in named.items())
            group = Group(ref, "card" if len(cards) > 1 else "lone", fields, f"cards {number}")
            records.append(Record(group, card, [(line.box.grown(2), [line]) for line in named.values()]))
    return records


def _field(ref: str, name: str, lines: list[Line], second_reading: SecondReading) -> Field:
    texts = [line for line in lines if line.text]
    text = second_reading.check(texts)
    has_unread = any(_could_be_letters(mark, line) for mark in lines if not mark.text for line in texts)
    doubt = "Something beside it cannot be read." if has_unread else text.doubt
    return Field(ref, (name,), text.value, cut=text.cut, doubt=doubt, readings=text.readings)


def _could_be_letters(mark: Line, line: Line) -> bool:
    is_next = mark.box.is_level_with(line.box) and mark.box.overlap_x(line.box) > -line.ascent
    return is_next and abs(mark.contrast - line.contrast) < 0.2 * line.contrast and mark.box.height <= 1.6 * line.ascent


def _table_records(scan: Scan, table: Table, number: int, second_reading: SecondReading) -> list[Record]:
    first = 1 if _is_numbered(table) else 0
    name = f"table {number} " + ",".join(column.title for column in table.columns if column.title)
    records = []
    for index, record in enumerate(table.records):
        ref, fields, cells = f"{name}:{index}", [], []
        for n, (column, lines) in enumerate(zip(table.columns[first:], record.cells[first:], strict=True), 1):
            field = _field(f"{ref}:{n}", column.title or f"column {n}", lines, second_reading)
            if any(line.box.bottom >= table.pane.bottom for line in lines):
                field = replace(field, doubt="The edge of its list runs through it.")
            fields.append(replace(field, cut=True) if any(_is_clipped(line, column) for line in lines) else field)
            cells.append((record.box._replace(left=column.left + 1, right=column.right - 1), lines))
        records.append(Record(Group(ref, "row", tuple(fields), name), record.box, cells, table.is_certain))
    if table.is_certain:
        _mark_selected(scan, table, records)
    return records


def _is_numbered(table: Table) -> bool:
    """Whether the first column only counts the records. A position is no part of a record."""
    texts = [text_of([line for line in record.cells[0] if line.text]) for record in table.records]
    numbers = [int(text) for text in texts if re.fullmatch(r"\d+", text)]
    in_step = sum(b == a + 1 for a, b in itertools.pairwise(numbers)) >= 0.7 * (len(numbers) - 1)
    return not table.columns[0].title and len(numbers) >= 0.7 * len(texts) and in_step


def _is_clipped(line: Line, column: Column) -> bool:
    """Whether text that begins at the left of its cell runs up to the right edge."""
    if column.clip_margin is None or not line.text or line.box.left - column.left > 1.5 * line.ascent:
        return False
    return column.right - line.box.right <= column.clip_margin * line.ascent


def _mark_selected(scan: Scan, table: Table, records: list[Record]) -> None:
    """A record is selected if it alone has a cell whose colour is far from the usual one."""
    tops = [[box._replace(top=box.top + 1, bottom=box.top + 4) for box, _ in record.cells] for record in records]
    colours = [list(map(scan.colour, strips)) for strips in tops]
    # What lies under the table counts as one more record, to break the tie between two.
    below = [scan.colour(records[-1].box.below(4, 8))] * (len(table.columns) + 1)
    ranked = sorted(itertools.chain(*colours, below))
    stand_out = [any(colour_distance(cell, ranked[len(ranked) // 2]) > 45 for cell in cells) for cells in colours]
    if sum(stand_out) == 1:
        records[stand_out.index(True)].is_selected = True
