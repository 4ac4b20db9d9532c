"""Puts text in a box, and watches that it arrives there and nowhere else."""

import sys
import time

import numpy as np

from surefoot.errors import MaybeSent, NotSent
from surefoot.screen import Action
from surefoot.surfaces.pixels.act.live_screen import LiveScreen
from surefoot.surfaces.pixels.displays.display import Frame
from surefoot.surfaces.pixels.layout.entries import Entry, differ_by_a_caret, shows
from surefoot.surfaces.pixels.layout.view import Location, View
from surefoot.surfaces.pixels.layout.widgets import Widget, widget_at
from surefoot.surfaces.pixels.vision.box import Box
from surefoot.text.misread import skeleton
from surefoot.text.quoting import quoted

_BLINK = 0.7  # seconds within which a caret or a selection shows
_SELECT_ALL = [("Control+a",), ("Control+End", "Control+Shift+Home"), ("End", "Shift+Home"), ("Meta+a",)]
"""No keys select all everywhere: in Tk and in Emacs-like boxes, Control+a only goes to the start of the line."""


class Filler:
    def __init__(self, live: LiveScreen) -> None:
        self._live = live
        self._select_keys = _SELECT_ALL[::-1] if sys.platform == "darwin" else list(_SELECT_ALL)  # likeliest first

    def focus(self, view: View, location: Location, before: Frame) -> None:
        """Clicks in the box. A ring or a caret must then show there, or else in no other box either."""
        place = self._live.scroller.in_frame(location.box)
        self._live.click(location.click_at)
        began, frame = time.monotonic(), before
        while self._live.monitor.seen_until - began < _BLINK:
            frame = self._live.monitor.next_frame()
            if _differs(place.grown(4), before, frame):
                break
        else:
            if any(_differs(self._live.scroller.in_frame(widget.box), before, frame) for _, widget in view.text_boxes):
                raise NotSent("Another box has taken the focus.")
        inner = place.grown(-4)
        is_in_place = differ_by_a_caret(inner.crop(before)[:, :, 1], inner.crop(frame)[:, :, 1])
        is_in_place = is_in_place and _has_top_and_bottom(place, frame)  # an empty box looks like an empty page
        if not is_in_place and not widget_at(self._live.view(frame).layout.widgets, location.box):
            raise NotSent("It moved as it was clicked.")

    def fill(self, view: View, action: Action, before: Frame) -> None:
        element, location = view.screen.element(action.ref), view.locations[action.ref]
        assert element and location.widget
        has_one_line = location.box.height < 4 * view.layout.scan.ascent
        if "\t" in action.value or (has_one_line and "\n" in action.value):
            raise NotSent("The text holds a line break or a tab, which this box cannot take.")
        self.focus(view, location, before)
        is_secret = action.secret or element.format == "password"
        entry = self._live.begin_entry(view, location.box, element.name, secret=is_secret)
        if action.existing and action.existing == element.value:
            self._add_to_existing(view, entry, action)
            return
        if location.widget.lines:
            if element.value:
                self._select_all(view, location.widget)
            else:  # It shows a prompt, which cannot be selected, or else faint text that was taken for one.
                self._live.press(*self._select_keys[0])
                self._live.monitor.note_input()
        self._type(view, entry, action.value)

    def _select_all(self, view: View, widget: Widget) -> None:
        """Tries each set of keys until the text is highlighted. If none shows, it ends with the likeliest."""
        text = self._live.scroller.in_frame(widget.lines[0].box)
        background = np.median(widget.box.crop(view.layout.scan.picture), axis=(0, 1))
        for _ in _SELECT_ALL:
            self._live.press(*self._select_keys[0])
            self._live.monitor.note_input()
            began = time.monotonic()
            while self._live.monitor.seen_until - began < _BLINK:
                if np.abs(np.median(text.crop(self._live.monitor.next_frame()), axis=(0, 1)) - background).max() > 12:
                    return
            self._select_keys.append(self._select_keys.pop(0))
        self._live.press(*self._select_keys[0])

    def _add_to_existing(self, view: View, entry: Entry, action: Action) -> None:
        """The text that the box holds was only read, perhaps wrongly, so it is never typed again."""
        start, _, end = action.value.partition(action.existing)
        for key, text in ("Home", start), ("End", end):
            if text:
                self._live.press(key, f"Control+{key}")
            self._live.display.type(text)
        entry.text = action.value
        self._read_back(view, entry)

    def _type(self, view: View, entry: Entry, text: str) -> None:
        """Types pieces that the box can show whole, and reads each back. It stops at one that went wrong."""
        ascent = view.layout.scan.ascent
        room = max(6, int(0.8 * entry.box.width / ascent)) * max(1, int(entry.box.height / (2.5 * ascent)) - 1)
        # A secret's first two characters go alone, so that no more than those can end up in another box.
        ends = [*([2] if entry.secret and len(text) > 2 else []), *range(room, len(text), room), len(text)]
        for start, end in zip([0, *ends], ends, strict=False):
            if text:
                self._live.display.type(text[start:end])
            else:
                self._live.press("Backspace")
            entry.text, entry.seen = text[:end], None
            # An input mask may have added punctuation, which a skeleton leaves out.
            if (wrong := self._read_back(view, entry)) and skeleton(wrong.text) != skeleton(entry.text):
                return

    def _read_back(self, view: View, entry: Entry) -> Widget | None:
        """Waits for the box to show the entry. Returns the box if it shows something else."""
        self._live.monitor.note_input()

        def is_shown(now: View) -> bool:
            return entry.seen is not None and any(element.value == entry.text for element, _ in now.text_boxes)

        last = self._live.until(is_shown, at_rest=False)
        if is_shown(last):
            return None
        meant = widget_at(last.layout.widgets, entry.box)
        for element, widget in last.text_boxes:
            old = view.screen.element(element.ref)
            if widget is not meant and old and old.value != element.value and shows(widget, entry.text):
                self._live.begin_entry(last, widget.box, element.name, secret=entry.secret)
                raise MaybeSent(f"The text went into {quoted(element.name)}, which took the focus.")
        if not meant:
            raise MaybeSent("The box went away as it was typed in.")
        return meant


def _has_top_and_bottom(box: Box, frame: Frame) -> bool:
    across = (Box(box.x, y - 3, box.x + 1, y + 3).crop(frame) for y in (box.top, box.bottom))
    return all((pixels != pixels[:1]).any() for pixels in across)


def _differs(box: Box, before: Frame, after: Frame) -> bool:
    return not np.array_equal(box.crop(before), box.crop(after))
