"""When a wait gives up."""

import math
import time
from collections import deque
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from surefoot.errors import Halt, NotSent
from surefoot.replay.waiting import until
from surefoot.screen import Action, Hints, Screen
from surefoot.surfaces.pixels.act import scroller
from surefoot.surfaces.pixels.act.live_screen import LiveScreen
from surefoot.surfaces.pixels.act.monitor import FrameMonitor
from surefoot.surfaces.pixels.surface import PixelSurface
from surefoot.surfaces.pixels.vision.scan_cache import ScanCache


def only_whole(screen):
    if screen.truncated:
        raise NotSent("No such row.")
    return "found"


def test_pixels_get_the_try_that_scrolls_though_the_first_took_all_the_time():
    surface = SimpleNamespace(observe=lambda hints: Screen(optical=True, truncated=not hints.again))
    assert until(surface, Hints(), -1, only_whole) == "found"


def test_a_screen_that_never_comes_to_rest_is_named_as_the_cause():
    surface = SimpleNamespace(observe=lambda _: Screen(optical=True, loading=True))
    with pytest.raises(Halt, match="still loading"):
        until(surface, Hints(), -1, only_whole)


def written(*texts):
    frame = np.full((200, 300, 3), 255, np.uint8)
    for place, text in enumerate(texts):
        cv2.putText(frame, text, (20, 40 + 50 * place), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0))
    return frame


class Lagging:
    """A display whose frames are five frames old."""

    def __init__(self, *texts):
        self.now, self.clicks = written(*texts), []
        self._taken = deque([(-math.inf, self.now)], maxlen=6)

    def frame(self):
        self._taken.append((time.monotonic(), self.now))
        return self._taken[0][1]

    def lag(self):
        return self._taken[-1][0] - self._taken[0][0]

    def move(self, x, y):
        pass

    def click(self, x, y, count):
        self.clicks.append((x, y))


def test_an_old_frame_is_neither_at_rest_nor_good_for_the_last_check(tmp_path):
    display = Lagging("Order 100")
    surface = PixelSurface(display, 5, tmp_path)
    display.now = written("Order 101")
    (link,) = (element for element in surface.observe(Hints()).elements if element.role == "link")
    assert link.name == "Order 101"
    display.now = written("Order 102")
    with pytest.raises(NotSent, match="changed just as"):
        surface.act(Action("click", link.ref), ())
    assert not display.clicks


def test_a_name_that_either_edge_cuts_at_a_space_is_not_read_as_a_shorter_one(tmp_path):
    page, left = np.full((200, 500, 3), 255, np.uint8), [0]
    width, _ = cv2.getTextSize("Ann Lee", cv2.FONT_HERSHEY_SIMPLEX, 0.6, 1)[0]
    before, _ = cv2.getTextSize("Mary ", cv2.FONT_HERSHEY_SIMPLEX, 0.6, 1)[0]
    for place, (text, x) in enumerate([("Ann Lee Jr", 298 - width), ("Mary Ann Lee", 102 - before), ("Cork", 150)]):
        cv2.putText(page, text, (x, 40 + 50 * place), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0))

    def scroll(x, y, notches, sideways):
        left[0] += 50 * notches

    display = SimpleNamespace(scroll=scroll, frame=lambda: page[:, left[0] : left[0] + 300].copy(), lag=lambda: 0)
    live = LiveScreen(display, 5, tmp_path)

    def texts(frame):
        return {element.value for element in live.view(frame).screen.elements if element.role == "text"}

    frame = live.monitor.next_frame()
    assert texts(frame) == {"Ann Lee…", "Mary Ann Lee", "Cork"}
    assert texts(frame := live.panner.go_on(frame)) == {"Ann Lee Jr", "Cork"}
    assert texts(live.panner.go_on(frame)) == {"Ann Lee…", "Mary Ann Lee", "Cork"}


def test_a_list_is_not_taken_for_ended_when_reading_a_clock_used_up_the_wait(monkeypatch):
    def drawn(clock, offset):
        frame = np.full((300, 400, 3), 255, np.uint8)
        for place, text in enumerate([clock, *(f"Order {number}" for number in range(100, 106))]):
            cv2.putText(frame, text, (20, 30 + 30 * place - offset), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0))
        return frame

    top, ticked, scrolled = drawn("10:00", 0), drawn("10:45", 0), drawn("10:45", 100)
    coming, late = [top], [0]

    def scroll(x, y, notches):
        if notches > 0 and coming[0] is top:
            coming[:] = [ticked, ticked, scrolled]

    def frame():
        late[0] += coming[0] is not top
        return coming.pop(0) if len(coming) > 1 else coming[0]

    for module in "scroller", "monitor":
        clock = SimpleNamespace(monotonic=lambda: time.monotonic() + late[0], sleep=time.sleep)
        monkeypatch.setattr(f"surefoot.surfaces.pixels.act.{module}.time", clock)
    display = SimpleNamespace(scroll=scroll, frame=frame, lag=lambda: 0)
    monitor = FrameMonitor(display)
    scrolling = scroller.Scroller(display, monitor, ScanCache(), 5)
    assert scrolling.scroll_through(monitor.next_frame(), None, lambda _: False, go_back=False) is scrolled


def test_a_list_that_was_scrolled_and_put_back_is_still_searched_to_its_end(draw, tmp_path):
    rows = "".join(f"<tr><td>Order {number}<td>Ashford" for number in range(100, 111))
    style = "<style>td, th { padding: 8px 30px; border: 1px solid gray } table { border-collapse: collapse }</style>"
    page, top = draw(f"{style}<table><tr><th>Name<th>Town{rows}</table>"), [0]

    def scroll(x, y, notches):
        top[0] = min(max(top[0] + 60 * notches, 0), 120)

    frames = {offset: page[offset : offset + 300] for offset in (0, 60, 120)}
    display = SimpleNamespace(scroll=scroll, frame=lambda: frames[top[0]], lag=lambda: 0, open=lambda _: None)
    surface = PixelSurface(display, 5, tmp_path)
    whole = surface.observe(Hints(records=True, whole=True))
    surface.act(Action("open", value="http://app.example/"), ())
    assert len(surface.observe(Hints(records=True, choosing=True)).groups) == len(whole.groups) > 8
