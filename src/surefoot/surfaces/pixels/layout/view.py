"""From the layout of a picture to a `Screen`, and to where in the picture each of its refs is."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from surefoot.screen import Element, Group, Ref, Screen
from surefoot.surfaces.pixels.layout.entries import Entry, is_full
from surefoot.surfaces.pixels.layout.grouping import Layout, in_no_widget, lay_out
from surefoot.surfaces.pixels.layout.labels import as_name, nearest_name
from surefoot.surfaces.pixels.layout.places import is_heading, places_of, sections_of
from surefoot.surfaces.pixels.layout.records import Record, records_of
from surefoot.surfaces.pixels.layout.unlabelled import UnlabelledControls
from surefoot.surfaces.pixels.layout.widgets import Widget
from surefoot.surfaces.pixels.vision.box import Box, around
from surefoot.surfaces.pixels.vision.certainty import SecondReading
from surefoot.surfaces.pixels.vision.lines import Line, extent
from surefoot.surfaces.pixels.vision.scan import Scan
from surefoot.text.misread import skeleton
from surefoot.text.normal import normal
from surefoot.text.words import any_of, whole_word

_ACTIONS = re.compile(rf"column \d+|{any_of('control_column_titles')}", re.IGNORECASE)  # "column 3" has no title
_SECRET = whole_word("secret_box_labels")


@dataclass(frozen=True)
class Location:
    box: Box  # where a person's click counts as one on the thing
    click_at: Box  # a replay clicks its centre
    content: Box  # while these pixels stay the same, so does what the thing says
    widget: Widget | None = None


@dataclass(frozen=True)
class Purpose:
    """What a view is needed for."""

    wanted: Sequence[str] = ()
    in_records: bool = False  # whether a control is looked for inside a record
    for_recording: bool = False  # a text then has only its clearest place


@dataclass
class View:
    layout: Layout
    screen: Screen
    locations: dict[Ref, Location]

    def is_covered(self, ref: Ref) -> bool:
        return self.layout.dialog is not None and not self.layout.is_in_dialog(self.locations[ref].box)

    def reading(self, ref: Ref) -> object:
        """What the thing says, for comparing with a later view."""
        if element := self.screen.element(ref):
            return element.name, element.value, element.enabled, element.role == "checkbox" and element.checked
        cells = (cell for group in self.screen.groups for cell in group.fields)
        return next(((cell.value, cell.cut) for cell in cells if cell.ref == ref), None)

    @property
    def cell_values(self) -> list[list[str]]:
        return [[cell.value for cell in group.fields] for group in self.screen.groups]

    @property
    def text_boxes(self) -> list[tuple[Element, Widget]]:
        boxes = (element for element in self.screen.elements if element.role == "textbox")
        return [(element, widget) for element in boxes if (widget := self.locations[element.ref].widget)]


def view_of(scan: Scan, purpose: Purpose, entries: Sequence[Entry], unlabelled: UnlabelledControls) -> View:
    return _Builder(
        lay_out(scan, [*(entry.box for entry in entries), *unlabelled.boxes]), purpose, entries, unlabelled
    ).build()


class _Builder:
    def __init__(self, layout: Layout, purpose: Purpose, entries: Sequence[Entry], unlabelled: UnlabelledControls):
        self.layout, self.scan, self.purpose = layout, layout.scan, purpose
        self.entries, self.unlabelled = entries, unlabelled
        self.second_reading = SecondReading(purpose.wanted)
        self.records = records_of(layout, self.second_reading)
        self.elements: list[Element] = []
        self.locations: dict[Ref, Location] = {}
        self.counts: Counter[str] = Counter()

    def build(self) -> View:
        for widget in sorted(self.layout.widgets, key=lambda widget: (widget.box.top, widget.box.left)):
            self._add_widget(widget)
        for line in self.layout.free:
            self._add_free(line)
        for title in (title for table in self.layout.tables if table.is_certain for title in table.titles):
            if self.scan.has_link_colour(title):
                self._add(Element("", "link", as_name(title.text)), Location(title.box.grown(2), title.box, title.box))
        groups = tuple(map(self._with_controls, self.records))
        elements = tuple(self._doubted_if_twin(each) for each in self.elements if not self._is_grey_twin(each))
        return View(self.layout, Screen("", elements, groups, optical=True), self.locations)

    def _add(self, element: Element, location: Location) -> None:
        """A ref is made of what the thing is called, so that it outlasts a move and a change of value."""
        record = next((record for record in self.records if record.box.has_centre_of(location.box)), None)
        is_fact = element.role == "text" and record is not None and record.group.kind == "row"
        groups = (record.group.ref,) if record and not is_fact else ()
        owner = record.group.ref if record and (record.is_in_table or record.group.kind == "card") else ""
        kind = "control" if element.role in ("button", "link") else element.role
        key = f"{owner}/{kind}/{element.place}/{element.name}"
        self.counts[key] += 1
        ref = f"{key}/{self.counts[key]}"
        is_in_table = record is not None and record.is_in_table
        sections = () if element.role == "text" or is_in_table else sections_of(self.layout, location.box)
        area = groups[0] if is_in_table and groups else str(tuple(self.scan.pane_around(location.box)))
        self.elements.append(replace(element, ref=ref, groups=groups, sections=sections, area=area))
        self.locations[ref] = location

    def _add_widget(self, widget: Widget) -> None:
        if widget.holds_value:
            # In a text box, the click keeps clear of any icon at the right.
            inner = widget.box.grown(-3)
            right = min([inner.right, *(icon.box.left for icon in widget.icons if icon.box.x > inner.x)])
            click_at = widget.icons[-1].box if widget.role == "select" else inner._replace(right=right)
            self._add(self._box(widget), Location(widget.box, click_at, inner, widget))
        elif widget.role != "button":
            tick, box = Element("", widget.role, widget.name or widget.role, checked=widget.checked), widget.box
            if label := widget.label:
                tick = replace(tick, name=as_name(label.text), enabled=not label.is_greyed, does=str(label.box))
                box = around([box, label.box])
            self._add(tick, Location(box, widget.box, box, widget))
        elif widget.lines:
            self._add_button(widget)
        else:
            for icon in widget.icons:
                self._add_icon(icon, widget.box)

    def _add_button(self, widget: Widget) -> None:
        """In a column of data, what looks like a button is probably a badge."""
        columns = (record.column_at(widget.box) for record in self.records if record.is_in_table)
        column = next(filter(None, columns), None)
        is_badge = column is not None and not _ACTIONS.fullmatch(column)
        if is_badge and not self.purpose.in_records:
            return
        button = Element("", "link" if is_badge else "button", as_name(widget.text), checked=widget.checked)
        enabled = not all(line.is_greyed for line in widget.lines)
        doubt = self.second_reading.check(widget.lines).doubt if column is None else ""
        text = extent(widget.lines)
        self._add(replace(button, enabled=enabled, doubt=doubt), Location(widget.box, text, text.grown(1), widget))

    def _box(self, widget: Widget) -> Element:
        """A text box or a drop-down. One that shows what was typed into it has exactly that as its value."""
        grey, hidden = self.scan.shapes.grey, widget.bullets
        entry = next((entry for entry in self.entries if _is_box_of(entry, widget)), None)
        is_prompt = not hidden and _shows_prompt(self.scan, widget)
        name = widget.name
        if not name and is_prompt and not (entry and entry.is_shown(widget, grey)):
            self.unlabelled.note_prompt(widget.box, name := as_name(widget.text).rstrip(".… "))
        name = name or self.unlabelled.prompt(widget.box)
        name = name or nearest_name(self.scan, widget.box, self.layout.widgets, self.layout.free)
        name = name or ("drop-down" if widget.role == "select" else "text box")
        element = Element("", widget.role, name, place=name if widget.is_labelled else "")
        if hidden or _SECRET.search(name):
            element = replace(element, format="password", place="")
        if widget.role == "select":
            element = replace(element, options=tuple((text, "") for text in dict.fromkeys(self.purpose.wanted)))
        if entry and (entry.name == name or not widget.is_labelled) and entry.is_shown(widget, grey):
            return replace(element, value=entry.text)
        if is_prompt:
            return element
        if element.format or (entry and entry.secret):
            return replace(element, value="•" * (hidden or len(widget.text)))
        text = self.second_reading.check(widget.lines)
        doubt = text.doubt or ("It fills its box." if text.cut and is_full(widget) else "")
        return replace(element, value=widget.text, doubt=doubt)

    def _add_free(self, line: Line) -> None:
        """A free text is given once for each of its places, and as a link too, since any text may be clickable."""
        if line.is_icon:
            self._add_icon(line, line.box.grown(4))
        if not line.text:
            return
        text = self.second_reading.check([line])
        with_room = line.box._replace(left=line.box.left - 2 * line.ascent, right=line.box.right + 2 * line.ascent)
        location = Location(line.box.grown(3), line.box, with_room)
        places = places_of(self.layout, line, for_recording=self.purpose.for_recording)
        notice = self.scan.has_message_colour(line) or places[0].startswith("dialog ")
        notice = notice or (not self.purpose.for_recording and len(line.text.split()) >= 2)
        fact = Element("", "text", line.text, line.text, doubt=text.doubt, cut=text.cut)
        for place in places:
            self._add(replace(fact, place=place, notice=notice and place == places[0]), location)
        name = as_name(line.text)
        buttons = (normal(element.name) for element in self.elements if element.role == "button")
        repeats_button = is_heading(self.scan, line) and normal(name) in buttons
        if len(name) <= 80 and not line.text.endswith(":") and not repeats_button:
            # What looks like a tick before a text may be its icon. An equal `does` makes the two one control.
            link = Element("", "link", name, enabled=not line.is_greyed, does=str(line.box), doubt=text.doubt)
            self._add(link, location)

    def _add_icon(self, line: Line, box: Box) -> None:
        if known := self.unlabelled.icon(line, self.scan.picture):
            name, enabled = known
            self._add(Element("", "button", name, enabled=enabled), Location(box, line.box, line.box))

    def _with_controls(self, record: Record) -> Group:
        """Adds the icons and links of a record. Returns its group, with the controls in each cell."""
        cells = []
        for cell, (box, lines) in zip(record.group.fields, record.cells, strict=True):
            plain = in_no_widget(lines, self.layout.widgets)
            for line in plain if record.is_in_table else ():
                if line.is_icon:
                    self._add_icon(line, line.box.grown(4))
                elif line.text and self._is_link(line, plain, cell.names[0]):
                    link = Element("", "link", as_name(line.text), enabled=not line.is_greyed)
                    self._add(link, Location(line.box.grown(2), line.box, line.box))
            click_at = next((line.box for line in (*plain, *lines) if line.text), box)
            location = self.locations[cell.ref] = Location(box, click_at, box.grown(-1))
            controls = (each for each in self.elements if record.group.ref in each.groups and each.role != "text")
            inside = [control for control in controls if box.has_centre_of(self.locations[control.ref].click_at)]
            value = next((control.value for control in inside if control.role in ("textbox", "select")), cell.value)
            cells.append(replace(cell, controls=tuple(control.ref for control in inside), value=value))
            if record.is_selected and cell.value:
                fact = Element("", "text", cell.value, cell.value, doubt=cell.doubt, cut=cell.cut)
                self._add(replace(fact, place=f"selected {cell.names[0]}"), location)
        return replace(record.group, fields=tuple(cells))

    def _is_link(self, line: Line, cell: list[Line], title: str) -> bool:
        """Plain data must not count as a link, or a cell that says "Save" might be clicked in place of the button."""
        if self.scan.has_link_colour(line) or _ACTIONS.fullmatch(title):
            return True
        beside = (other for other in cell if other is not line and other.text and other.box.is_level_with(line.box))
        return self.purpose.in_records and any(beside)

    def _is_grey_twin(self, element: Element) -> bool:
        """Whether it is a greyed icon outside the records, where the same icon also stands enabled."""
        if element.enabled or element.groups or not element.name.startswith("[icon "):
            return False
        return any(other.name == element.name and other.enabled and not other.groups for other in self.elements)

    def _doubted_if_twin(self, link: Element) -> Element:
        """The names in a plain list are records too, so one that another could be misread as is in doubt."""
        if link.role != "link" or link.doubt or link.groups or not self.second_reading.is_like_wanted(link.name):
            return link
        names = (other.name for other in self.elements if other.role == "link")
        twins = [name for name in names if skeleton(name) == skeleton(link.name) and normal(name) != normal(link.name)]
        return replace(link, doubt=f'"{twins[0]}" could be misread as it.') if twins else link


def _shows_prompt(scan: Scan, widget: Widget) -> bool:
    """Whether a text box holds only faint text that is not selected, such as "Search…"."""
    if widget.role != "textbox" or not widget.lines:
        return False
    strongest = max((line.contrast for line in scan.texts), default=255)
    is_faint = all(line.contrast < 0.62 * strongest for line in widget.lines)
    return is_faint and abs(widget.lines[0].background - int(widget.box.crop(scan.shapes.grey)[-4, -4])) < 12


def _is_box_of(entry: Entry, widget: Widget) -> bool:
    """Whether the widget is the box that was typed in: in the same place, or moved and with the same label."""
    has_moved = widget.is_labelled and widget.name == entry.name and abs(widget.box.width - entry.box.width) <= 6
    return has_moved or entry.box.is_near(widget.box)
