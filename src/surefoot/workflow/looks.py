"""Where the app itself shows a write. This is the contract of a workflow that has no database and no API."""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field, replace

from surefoot.text import template
from surefoot.text.values import Value

SCREEN = "the record's screen"
"""In place of a look's route, on pixels: the screen at the first `on_record`."""


@dataclass(frozen=True)
class Options:
    """A read that lists the options of a drop-down, and the paths at which it has each one's label and code."""

    route: str
    label: str
    code: str


@dataclass(frozen=True)
class Shows:
    """One value that an answer must show."""

    place: str  # the tags around a text, the name of a box, or a path in JSON
    value: Value
    adds: bool  # it is one more entry in a list, as against the one value of its place
    beside: tuple[str, ...] = ()  # other texts of the same entry: the record's key, or other entered values
    newest: int = 0  # how many entries the list shows at most, if that is known
    instead_of: tuple[str, ...] = ()  # as plain text: what an empty list says, or the state that a value replaces
    if_kept: bool = False  # the app may not keep it, so where it shows another value that proves nothing either way
    line: int = 0  # once the look is laid out for a row: the line that it is of
    options: Options | None = None  # for a choice that the answer has by a code which the page does not show

    @property
    def is_state(self) -> bool:
        """Nobody entered it, so it proves a write only by changing as it did in the demonstration."""
        return bool(self.instead_of) and not self.adds

    def bind(self, values: Mapping[str, str]) -> "Shows":
        """The place becomes plain text."""
        value = replace(self.value, text=template.bind(self.value.text, values))
        beside = tuple(template.bind(text, values) for text in self.beside)
        return replace(self, place=template.plain(template.bind(self.place, values)), value=value, beside=beside)


@dataclass(frozen=True)
class Look:
    """A read of the app's own, which is made again after the commit."""

    route: str
    marked: Mapping[str, str] = field(default_factory=dict)  # its query, or the field that says which call it is
    shows: tuple[Shows, ...] = ()
    by_script: bool = False  # the page asks with the header X-Requested-With, and some servers answer only that

    def with_amounts(self, inputs: Set[str]) -> "Look":
        """With these inputs compared as numbers, where the demonstration had a plain number for them."""

        def typed(shows: Shows) -> Shows:
            is_amount = shows.value.form == "padded" and inputs & set(template.names(shows.value.text))
            return replace(shows, value=replace(shows.value, form="number")) if is_amount else shows

        return replace(self, shows=tuple(map(typed, self.shows)))

    @property
    def routes(self) -> list[str]:
        """Of all the reads whose answers it needs."""
        return [self.route, *(shows.options.route for shows in self.shows if shows.options)]

    def rerouted(self, moved: Callable[[str], str]) -> "Look":
        def each(shows: Shows) -> Shows:
            return replace(shows, options=shows.options and replace(shows.options, route=moved(shows.options.route)))

        return replace(self, route=moved(self.route), shows=tuple(map(each, self.shows)))

    def templates(self) -> Iterator[str]:
        yield from (self.route, *self.marked.values())
        yield from (text for shows in self.shows for text in (shows.place, shows.value.text, *shows.beside))
