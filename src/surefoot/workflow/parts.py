"""What a step of any verb may have: a target, a commit with its writes, and a question from the browser."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from surefoot.text import template
from surefoot.text.values import Value
from surefoot.workflow.describe import conditions, shown

CLICKABLE = ("button", "link", "tab", "menuitem", "option", "radio", "checkbox", "combobox")
BOXES = ("textbox", "select", "combobox")
NAMED_ROLES = (*CLICKABLE, "textbox", "select", "text", "cell")
"""The roles that a target may give, as in `click: {link: Open}`."""
IN_LINE = "line"
"""As a target's `which`: of several like controls, that of the line which is being entered."""


@dataclass(frozen=True)
class Target:
    """Which record (`row`), and which control in it."""

    name: str
    role: str = ""  # one of NAMED_ROLES, or empty for any that suits the verb
    row: Mapping[str, str] = field(default_factory=dict)
    within: str = ""
    which: str = ""  # "empty", "2 of 3", or IN_LINE
    also: tuple[str, ...] = ()  # other names that a person has accepted for it, as plain text
    remember: Mapping[str, str] = field(default_factory=dict)  # further cells of the record, to read for later steps
    unique: bool = False  # no other record has these cells, so later pages need not be read
    if_shown: bool = False  # the control need not be there
    next_page: str = ""  # the name of the control that shows more of the record's list

    def bind(self, values: Mapping[str, str]) -> "Target":
        return replace(
            self,
            name=template.bind(self.name, values),
            row={key: template.bind(value, values) for key, value in self.row.items()},
            within=template.bind(self.within, values),
        )

    def where(self, values: Mapping[str, str]) -> str:
        """The words that follow its name."""
        text = f" ({self.which})" if self.which not in ("", IN_LINE) else ""
        if self.within:
            text += f" in {shown(self.within, values)}"
        if self.row:
            text += f" in the row where {conditions(self.row, values)}"
        return text


@dataclass(frozen=True)
class Read:
    """Requests other than GET that write nothing."""

    route: str  # "POST /path", then the operation if there is one
    marked: Mapping[str, str] = field(default_factory=dict)  # the fields that tell it from writes on the same route


@dataclass(frozen=True)
class Write:
    """A request that a commit may send once."""

    route: str  # as of a read; empty for any
    carries: Mapping[str, Value] | None = None  # None stands for every value filled in, under any name
    reply: int | None = None
    by_form: bool = False  # it is a form's own post, so a script's call to the same route is something else
    marked: Mapping[str, str] = field(default_factory=dict)  # the fields that tell it from reads on the same route
    among_others: tuple[str, ...] = ()  # the fields of `carries` that list other records as well
    reply_type: str = ""
    reply_says: Mapping[str, str] = field(default_factory=dict)
    leaves_form: bool = False  # its reply is another page, so the same form again is a refusal

    @property
    def carried(self) -> list[str]:
        return [value.text for value in (self.carries or {}).values()]

    def templates(self) -> Iterator[str]:
        yield from (self.route, *self.carried, *self.reply_says.values())


@dataclass(frozen=True)
class Commit:
    """Marks a step that writes."""

    writes: tuple[Write, ...] = ()  # empty if the app sends no request
    then_reads: tuple[Read, ...] = ()  # what may follow once a write has been sent


@dataclass(frozen=True)
class Question:
    """What the browser asks when a step acts. It is answered with OK."""

    text: str
    answer: str | None = None  # if it asks for text
