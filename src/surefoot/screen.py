"""What a surface sees, and what it can be asked to do, as plain data."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

Ref = str
"""Names one thing on the screen for as long as that thing exists. Never stored in a workflow."""


@dataclass(frozen=True, slots=True)
class Element:
    """A control, or a piece of text (role `text`). A line break in a name or value is a visual one."""

    ref: Ref
    role: str
    name: str
    value: str = ""
    checked: bool | None = None
    enabled: bool = True
    groups: tuple[Ref, ...] = ()  # innermost first
    sections: tuple[str, ...] = ()  # the titles that it stands under, innermost first
    area: Ref = ""  # the row, form or dialog that holds it
    place: str = ""  # where a text stands: its label, "heading 2", or the tags around it
    format: str = ""  # of a box: "date", "password", "readonly", ...
    options: tuple[tuple[str, str], ...] = ()  # of a select: (label, code)
    code: str = ""  # what the app sends for it when it is chosen
    field: str = ""  # the name under which its form sends it
    does: str = ""  # equal for controls with one effect, such as two links to one address
    closed: bool = False  # of a drop-down or a fold: it is known not to be open
    problem: str = ""  # why the app would refuse its value
    notice: bool = False  # a text marked as a message to the user
    doubt: str = ""  # on pixels: why this reading must not be taken for identity
    cut: bool = False  # on pixels: the value is only the visible start of the text
    distance: int = 0  # in a recording: levels from the element acted on up to one that holds both


@dataclass(frozen=True, slots=True)
class Field:
    """One cell of a record. It answers to any of its names, of which the first is the most telling."""

    ref: Ref
    names: tuple[str, ...]
    value: str
    controls: tuple[Ref, ...] = ()
    hidden: bool = False  # a link's address or a data attribute: a person cannot see it
    cut: bool = False  # on pixels: the value is only the visible start of the text
    doubt: str = ""  # on pixels: why this reading must not be taken for identity
    readings: tuple[str, ...] = ()  # on pixels: what else it was read as


@dataclass(frozen=True, slots=True)
class Group:
    """Something that may be a record.

    A `row` stands under column headers. A `card` repeats with the same controls. A `block` merely has siblings that
    look like it. A `lone` box has none, as when a search leaves one card.
    """

    ref: Ref
    kind: Literal["row", "card", "block", "lone"]
    fields: tuple[Field, ...]
    list: str = ""  # equal for the groups of one list
    groups: tuple[Ref, ...] = ()  # those around it, innermost first
    sections: tuple[str, ...] = ()
    seat: str = ""  # in a list that draws only what is in view: the same for one row from view to view


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A control that stands just above or below a list. Markup is its `rel`, classes, title and the like."""

    ref: Ref
    markup: str = ""
    holder: Ref = ""  # equal for controls that stand together
    holder_markup: str = ""
    caption: str = ""  # the nearest text that it stands in


@dataclass(frozen=True, slots=True)
class Side:
    """What stands just above a list, or just below it."""

    text: str = ""
    controls: tuple[Neighbour, ...] = ()


@dataclass(frozen=True, slots=True)
class Listing:
    """One list of groups as a whole. Only a browser reports these."""

    name: str  # the `list` of its groups
    size: int  # how many it shows, omitted ones included
    total: int = 0  # how many its markup says that it has
    above: Side = Side()
    below: Side = Side()
    behind: tuple[Ref, ...] = ()  # if it is in a panel over the page: the controls behind that


@dataclass(frozen=True)
class Screen:
    address: str = ""
    elements: tuple[Element, ...] = ()
    groups: tuple[Group, ...] = ()
    omitted: int = 0  # records of long lists that cannot match the hints
    truncated: bool = False  # records that might match were left out too
    loading: bool = False  # requests that the last action started are under way
    ticking: bool = False  # short timers that the last action started are pending
    optical: bool = False  # read from pixels, so a text may have been misread
    listings: tuple[Listing, ...] = ()  # only when a record is about to be chosen

    @cached_property
    def _by_ref(self) -> dict[Ref, Element | Group]:
        things: tuple[Element | Group, ...] = (*self.elements, *self.groups)
        return {thing.ref: thing for thing in things}

    def element(self, ref: Ref) -> Element | None:
        found = self._by_ref.get(ref)
        return found if isinstance(found, Element) else None

    def around(self, thing: Element | Group) -> Iterator[Group]:
        """The groups that hold this, innermost first."""
        return (group for ref in thing.groups if isinstance(group := self._by_ref.get(ref), Group))


def joined(top: Screen, frames: list[Screen]) -> Screen:
    """One screen from a page and the frames in it."""
    parts = [top, *frames]
    return Screen(
        top.address,
        tuple(element for part in parts for element in part.elements),
        tuple(group for part in parts for group in part.groups),
        sum(part.omitted for part in parts),
        any(part.truncated for part in parts),
        any(part.loading for part in parts),
        any(part.ticking for part in parts),
        listings=tuple(listing for part in parts for listing in part.listings),
    )


EVERY_RECORD = ""
"""Among the wanted texts of `Hints`. It has no words, so every record holds them all."""


@dataclass(frozen=True, slots=True)
class Hints:
    """Lets a surface skip work. It must still report everything that could match."""

    wanted: tuple[str, ...] = ()  # a record matters only if it holds all the words of one of these
    records: bool = False  # whether the fields of groups are needed
    calm: bool = False  # worth waiting for timers too
    choosing: bool = False  # a record is about to be chosen, so worth waiting for slower timers as well
    unique: bool = False  # no twin of that record needs looking for
    days: bool = False  # whether the days of an open calendar are needed
    dropdown: str = ""  # the label of a drop-down of plain elements that is needed, with role `dropdown`
    zone: str = ""  # the title of a place to drop on that is needed, with role `zone`
    whole: bool = False  # what lies beyond the edge of the screen matters too
    again: bool = False  # the last screen would not do: worth waiting for a change
    unsettled: bool = False  # a screen is needed even if it is still loading


@dataclass(frozen=True, slots=True)
class Action:
    """`value` is the address to open, the text to fill in, the option to select, the key to press or a file's path.

    `type` is `fill`, one key at a time. `press_on` first brings a grid's current cell to `ref` with the arrow keys.
    `to_window` turns to the window whose number is `value`.
    """

    verb: Literal[
        "open",
        "to_window",
        "click",
        "double_click",
        "right_click",
        "drag",
        "hover",
        "fill",
        "type",
        "select",
        "press",
        "press_on",
        "leave",
        "scroll",
        "upload",
    ]
    ref: Ref = ""
    value: str = ""
    secret: bool = False
    existing: str = ""  # the part of the text to fill in that the box holds already
    onto: Ref = ""  # the zone in which a drag ends
    mark: str = ""  # how a grid marks its current cell, if not by the focus
    confirm: Callable[[str], bool] | None = None  # whether to answer this question from the browser with OK
    answer: str = ""  # if the question asks for text
    commits: bool = False  # then the ending and the proof judge whether it landed
    referrer: str = ""  # the page that leads to the address to open


Guard = tuple[Ref, ...]
"""Things that must still read as they did on the last screen, at the moment that the action lands."""


class Surface(Protocol):
    def observe(self, hints: Hints) -> Screen: ...

    def act(self, action: Action, guard: Guard) -> None:
        """Raises NotSent or MaybeSent."""

    def screenshot(self) -> bytes: ...

    def close(self) -> None: ...


MESSAGE = "WS"
"""The method of a message that is sent over a WebSocket."""
CALL_HEADERS = ("next-action", "soapaction", "x-amz-target")
"""Headers that say which of a route's calls a request is. They count among its fields."""


@dataclass(frozen=True, slots=True)
class Request:
    """An outgoing request or WebSocket message, with its query and body flattened into named values."""

    method: str
    path: str
    fields: tuple[tuple[str, str], ...] = ()
    operation: str = ""  # what tells calls to one path apart: a JSON-RPC method or a GraphQL operation
    kind: Literal["page", "call", "beacon"] = "call"
    numbers: tuple[str, ...] = ()  # the fields that JSON holds as numbers
    host: str = ""

    @property
    def route(self) -> str:
        return f"{self.method} {self.path} {self.operation}".rstrip()


@dataclass(frozen=True, slots=True)
class Reply:
    status: int  # 0 if the connection failed
    complaint: str = ""  # what the body says went wrong, whatever the status
    media: str = ""  # the type of its body, if it has one
    fields: tuple[tuple[str, str], ...] = ()  # JSON, flattened. Any other body is one field, `text`.


@dataclass(frozen=True)
class Exchange:
    """A read that the page has made, with all that it takes to make it again. It is never stored."""

    request: Request
    url: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes = field(default=b"", repr=False)
    media: str = ""  # of the answer
    answer: bytes = field(default=b"", repr=False)


@runtime_checkable
class Fetching(Protocol):
    """A surface that can ask the app's server itself, past the page, its cache and its service workers."""

    def kept(self) -> list[Exchange]:
        """Since an address was last opened."""

    def fetch(self, exchange: Exchange) -> Exchange:
        """The same read with a new answer, in the present session. Raises Unreadable."""


@dataclass(frozen=True)
class PageChange:
    """How an action led from one page to another."""

    began_at: str  # the address with which the first page was fetched
    asked_for: str  # the address of the second, before any redirect
    stored: str = field(repr=False)  # what the app's scripts now keep in the browser


@runtime_checkable
class Navigating(Protocol):
    def last_page_change(self) -> PageChange | None:
        """None unless both pages came by GET, and the second was the first thing that the last action asked for."""

    def stay_at(self, address: str) -> bool:
        """Takes the present page as if this address had been opened, if the app has just loaded it by itself."""


@dataclass(frozen=True)
class Downloaded:
    name: str  # as the app gave it
    path: Path  # where it is until the surface closes


@runtime_checkable
class Downloading(Protocol):
    def downloaded(self) -> Downloaded | None:
        """Waits for the file that the last action fetched. None if none comes. Raises Halt if it breaks off."""


@runtime_checkable
class Spelling(Protocol):
    """A surface of pixels that may know a text from elsewhere than the picture."""

    def text_of(self, ref: Ref) -> str:
        """What copying this thing of the last screen would give. Empty if that is not known. Raises NotSent."""


class Gate(Protocol):
    """Decides on each request of a surface that can hold them. Called from the surface's own thread."""

    def admit(self, request: Request) -> Literal["pass", "keep", "watch", "block"]:
        """`keep` passes it too, and has the surface keep it with its answer."""

    def replied(self, request: Request, reply: Reply) -> None:
        """The answer to a request that was admitted with `watch`."""
