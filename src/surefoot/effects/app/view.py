"""One look, as it is noted before a commit."""

from dataclasses import dataclass

from surefoot.effects.app.shown import Shown
from surefoot.workflow.looks import Look


@dataclass(frozen=True)
class View:
    look: Look  # bound
    before: tuple[Shown, ...]  # only the texts at its places, and the boxes that are watched
    elsewhere: tuple[int, ...]  # for each value, how often the answer had it at other places
    keys: tuple[str, ...]  # the record's keys that the answer showed, and must show again
