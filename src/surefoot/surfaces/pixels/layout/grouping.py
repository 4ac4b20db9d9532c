"""Groups the lines and panes of a scan into tables, cards, labelled widgets, free text and a dialog."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from surefoot.surfaces.pixels.layout.labels import as_name, label_boxes
from surefoot.surfaces.pixels.layout.tables import Table, find_tables
from surefoot.surfaces.pixels.layout.widgets import Widget, find_widgets
from surefoot.surfaces.pixels.vision.box import Box, around, whole
from surefoot.surfaces.pixels.vision.lines import Line
from surefoot.surfaces.pixels.vision.scan import Scan


@dataclass
class Layout:
    scan: Scan
    tables: list[Table]
    card_lists: list[list[Box]]
    widgets: list[Widget]
    free: list[Line]  # text and icons in no table, in no button, and in no box that was typed in
    dialog: Box | None

    def is_in_dialog(self, box: Box) -> bool:
        return self.dialog is not None and self.dialog.contains(box)


def lay_out(scan: Scan, typed_in: list[Box]) -> Layout:
    """`typed_in` are boxes that are known to take text, whatever they look like."""
    if (key := tuple(typed_in)) not in scan.layouts:
        scan.layouts[key] = _laid_out(scan, typed_in)
    layout: Layout = scan.layouts[key]
    return layout


def _laid_out(scan: Scan, typed_in: list[Box]) -> Layout:
    def was_typed_in(widget: Widget) -> bool:
        return any(map(widget.box.is_near, typed_in))

    dialog = _dialog(scan)
    in_dialog = scan.inside(dialog) if dialog else []
    tables = find_tables(scan, in_dialog) + find_tables(scan, [line for line in scan.lines if line not in in_dialog])
    certain = [table for table in tables if table.is_certain]
    cells = [pane for pane in scan.panes if any(_is_part_of_grid(pane, table) for table in certain)]
    widgets = find_widgets(scan, cells, typed_in)
    widgets = [widget for widget in widgets if was_typed_in(widget) or not _only_holds_labels(widget, scan.panes)]
    in_tables = {line for cell in cells if cell.width < 6 * scan.ascent for line in scan.inside(cell)}  # a gutter
    for table in certain:
        in_tables.update(table.titles, *(cell for record in table.records for cell in record.cells))
        _name_by_column(table, widgets)
    outside = [line for line in scan.lines if line not in in_tables]
    label_boxes(scan, widgets, in_no_widget(outside, widgets))
    widgets = [widget for widget in widgets if was_typed_in(widget) or not _is_banner(scan, widget)]
    # What looks like a text box may be a frame around plain text, so its text stays free.
    sure = [widget for widget in widgets if widget.role != "textbox" or was_typed_in(widget) or widget.bullets]
    labels = {widget.label for widget in widgets if widget.holds_value}
    # A box that a dialog half covers may seem to reach under it.
    in_front = [widget for widget in sure if dialog and dialog.contains(widget.box)]
    free = [
        line for line in outside if line not in labels and in_no_widget([line], in_front if line in in_dialog else sure)
    ]
    return Layout(scan, tables, _card_lists(scan, widgets, free), widgets, free, dialog)


def in_no_widget(lines: list[Line], widgets: list[Widget]) -> list[Line]:
    return [line for line in lines if not any(widget.box.has_centre_of(line.box) for widget in widgets)]


def _only_holds_labels(strip: Widget, panes: list[Box]) -> bool:
    """The strip beside a column of boxes has the shape of a box. Each of its texts is level with another of them."""
    beside = [pane for pane in panes if 0 <= pane.left - strip.box.right <= 4 and pane.width > strip.box.width]
    named = {next((box for box in beside if box.top - 4 <= line.box.top < box.bottom), None) for line in strip.lines}
    return strip.role == "textbox" and None not in named and len(named) == len(strip.lines) > 1


def _is_banner(scan: Scan, widget: Widget) -> bool:
    """A message in a coloured strip has the shape of a box with text in it."""
    has_label = widget.label and widget.label.ascent <= 1.3 * scan.ascent
    return widget.role == "textbox" and not has_label and any(map(scan.has_message_colour, widget.lines[:1]))


def _is_part_of_grid(pane: Box, table: Table) -> bool:
    """Whether a pane is a cell, a record or the header, and not a button or a box inside a cell."""
    if any(pane.has_centre_of(title.box) for title in table.titles):
        return True
    boxes = (record.box for record in table.records)
    return any(pane.overlap_y(box) >= box.height - 3 and pane.overlap_x(box) > -5 for box in boxes)


def _name_by_column(table: Table, widgets: list[Widget]) -> None:
    for widget in widgets:
        has_name = widget.role == "button" or (widget.role == "radio" and widget.label)
        if not has_name and table.box.has_centre_of(widget.box):
            titles = (column.title for column in table.columns if column.has_centre_of(widget.box))
            widget.name, widget.is_labelled, widget.label = next(titles, ""), True, None


def _card_lists(scan: Scan, widgets: list[Widget], free: list[Line]) -> list[list[Box]]:
    """Panes of one width that each hold text and the same control. A lone card counts too: a search may leave one."""
    texts: dict[Box, list[Line]] = {}
    for line in free:
        if line.text:
            texts.setdefault(scan.pane_around(line.box), []).append(line)
    texts.pop(whole(scan.picture), None)
    buttons = [widget for widget in widgets if widget.role == "button"]
    form_boxes = [widget.box for widget in widgets if widget.role == "textbox" and widget.name]
    controls = {
        pane: [as_name(button.text) for button in buttons if pane.contains(button.box)]
        or [line.text for line in lines[1:]]
        for pane, lines in texts.items()
        if len(lines) <= 12 and not any(map(pane.contains, form_boxes))
    }
    counts = Counter(name for names in controls.values() for name in set(names))
    lists: dict[tuple[int, str], list[Box]] = {}  # by width and by the control that their cards share
    for pane, names in controls.items():
        if names:
            shared = max(names, key=counts.__getitem__)
            width = next((width for width, _ in lists if abs(width - pane.width) <= 3), pane.width)
            lists.setdefault((width, shared if counts[shared] > 1 else ""), []).append(pane)
    return [
        sorted(panes, key=lambda pane: (pane.top, pane.left))
        for panes in lists.values()
        if len(panes) > 1
        or any(panes[0].contains(button.box) for button in buttons)
        or 0 < sum(map(scan.has_link_colour, texts[panes[0]])) < len(texts[panes[0]])
    ]


def _dialog(scan: Scan) -> Box | None:
    """A pane in the middle, if all around it is dimmed."""
    screen, grey = whole(scan.picture), scan.shapes.grey
    lit = []
    for pane in reversed(scan.panes):
        is_centred = abs(pane.x - screen.x) <= screen.width / 20
        if not is_centred or pane.area > 0.8 * screen.area or pane.height < 5 * scan.ascent:
            continue
        column = Box(pane.left, 0, pane.right, screen.bottom).grown(6)
        behind = [line for line in scan.texts if not column.contains(line.box)]
        brightest = max((int(line.box.crop(grey).max()) for line in behind), default=255)
        if brightest < 0.72 * np.max(pane.crop(grey)):
            lit.append(pane)
    for pane in lit:
        # A dimmed pane has bright pixels too, where the dialog lies over it.
        crossing = (other for other in lit if other.overlaps(pane) and not pane.contains(other))
        if not any(sum(scan.colour(other)) > sum(scan.colour(pane)) for other in crossing):
            parts = [part for part in scan.panes if abs(part.left - pane.left) + abs(part.right - pane.right) <= 4]
            return pane._replace(top=around(parts).top, bottom=around(parts).bottom)
    return None
