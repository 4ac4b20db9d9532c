"""What the desktop and a VNC screen both do, judged by a real program on each."""

import pytest
from xscreens import until

from surefoot.errors import NotSent, SurefootError

pytestmark = pytest.mark.parametrize("kind", ["desktop", "vnc"])


def test_sees_the_screen_and_works_the_mouse_and_keys(start_session, kind):
    session = start_session(kind)
    display = session.connect()
    x, y = session.pad
    display.move(x, y)
    until(lambda: tuple(display.frame()[y, x]) == (0, 0, 255))
    assert (display.frame()[y - 20 : y + 20, x - 20 : x + 20] == (0, 0, 255)).all(), "the pointer is in the picture"
    assert display.frame().shape == (600, 800, 3)
    until(lambda: display.frame() is display.frame())

    display.click(x, y, 2)
    until(lambda: tuple(display.frame()[y, x]) == (255, 0, 0))
    display.scroll(x, y, 2)
    display.scroll(x, y, -1)
    display.scroll(x, y, 1, sideways=True)
    display.scroll(x, y, -1, sideways=True)
    for key in ("Enter", "Control+s", "Control+Shift+s", "F5", "PageDown"):
        display.press(key)
    wheel = "button5 button5 button4 sideways5 sideways4"
    session.window.comes_to("set events", f"button1 double {wheel} Return Control-s Control-S F5 Next")


def test_types_as_written_under_a_german_layout(start_session, kind):
    session = start_session(kind)
    session.screen.run("setxkbmap", "de")
    display = session.connect()
    display.click(*session.box)
    session.window.comes_to("focus", ".box")
    text = "Łyz/: YZ@€{\\~^`'\"<.,-_ äÖß José Núñez łódź Жук Ωμ 王"
    display.type(text)
    session.window.comes_to(".box get", text)


def test_types_a_first_character_that_the_layout_lacks(start_session, kind):
    session = start_session(kind)
    display = session.connect()
    display.click(*session.box)
    session.window.comes_to("focus", ".box")
    display.type("Łukasz Z\u0307ak")
    session.window.comes_to(".box get", "Łukasz Żak")


def test_a_line_break_is_never_typed_as_enter(start_session, kind):
    session = start_session(kind)
    display = session.connect()
    display.click(*session.box)
    session.window.comes_to("focus", ".box")
    with pytest.raises(NotSent, match="line break"):
        display.type("one\ntwo")
    with pytest.raises(NotSent, match="no key 'F99'"):
        display.press("F99")
    display.type("x")
    session.window.comes_to("list [.box get] $events", "x {}")


@pytest.mark.filterwarnings("ignore:.*Controller.__del__")  # pynput's, which fails without its display
def test_says_when_the_screen_has_gone(start_session, kind):
    session = start_session(kind)
    display = session.connect()
    display.click(*session.box)
    session.window.comes_to("focus", ".box")
    session.screen.server.terminate()
    session.screen.server.wait()
    with pytest.raises(SurefootError, match="rows that are left"):
        display.frame()
    with pytest.raises(SurefootError, match="rows that are left"):
        until(lambda: display.click(*session.box))
