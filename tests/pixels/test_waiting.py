"""When the waiting loop gives up."""

from types import SimpleNamespace

import pytest

from surefoot.errors import NotSent
from surefoot.replay.waiting import Halt, until
from surefoot.screen import Hints, Screen


def only_whole(screen):
    if screen.truncated:
        raise NotSent("No such row.")
    return "found"


def test_pixels_get_the_look_that_scrolls_though_the_first_took_all_the_time():
    surface = SimpleNamespace(observe=lambda hints: Screen(optical=True, truncated=not hints.again))
    assert until(surface, Hints(), -1, only_whole) == "found"


def test_a_screen_that_never_comes_to_rest_is_named_as_the_cause():
    surface = SimpleNamespace(observe=lambda _: Screen(optical=True, loading=True))
    with pytest.raises(Halt, match="still loading"):
        until(surface, Hints(), -1, only_whole)
