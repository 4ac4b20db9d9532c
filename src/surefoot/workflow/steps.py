"""The steps of a workflow: one class for each kind, which reads it, writes it and puts it into words.

`VERBS`, at the end, is the table of all verbs. Every text in a step is a template, unless it says otherwise.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from surefoot.text import edits, template
from surefoot.text.date_parts import DatePart
from surefoot.text.quoting import listed, quoted
from surefoot.text.values import Form
from surefoot.workflow.describe import ANYWHERE, conditions, shown
from surefoot.workflow.nodes import Node
from surefoot.workflow.parts import BOXES, CLICKABLE, NAMED_ROLES, Commit, Question, Target, Write

_KEY = re.compile(
    r"((Control|Shift|Alt|Meta)\+)*([!-~]|F\d\d?|Enter|Tab|Escape|Space|Backspace|Delete|Insert|Home|End|Page(Up|Down)"
    r"|Arrow(Up|Down|Left|Right))",
    re.ASCII,
)

Body = str | tuple[str, ...] | Mapping[str, "Body"]
"""What follows a verb in the file."""
Values = Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Step:
    verb: ClassVar[str]
    can_commit: ClassVar[bool] = True
    options: ClassVar[tuple[str, ...]] = ()
    """The fields of this kind of step that stand beside its verb in the file, under their own names."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The keys that must stand beside its verb."""

    target: Target | None = None
    commit: Commit | None = None
    question: Question | None = None
    when: Mapping[str, str] = field(default_factory=dict)  # by input: the value for which it runs, or `$*` for any
    each: bool = False  # it runs once for each line
    between: bool = False  # but not for the first
    of_line: int = 0  # once the steps are laid out for a row: the line that this one is for
    line: int = field(default=0, compare=False)

    def body(self) -> Body:
        raise NotImplementedError

    def words(self, values: Values) -> str:
        """What it does, without where."""
        raise NotImplementedError

    def describe(self, values: Values) -> str:
        text = self.words(values) + (self.target.where(values) if self.target else "")
        if self.question and self.question.answer is not None:
            text += f", and answer {shown(self.question.answer, values)}"
        text += ", if it is shown" * self.if_shown
        text += "".join(
            f", if {name} is {'not empty' if value == template.ANY_TEXT else shown(value, {})}"
            for name, value in self.when.items()
        )
        lines = "for each further line: " if self.between else "for each line: " if self.each else ""
        return (f"for line {self.of_line}: " if self.of_line else lines) + text

    @property
    def given(self) -> str:
        """The text that the verb works with: a value to enter, an address, a message."""
        return ""

    @property
    def row(self) -> Mapping[str, str]:
        return self.target.row if self.target else {}

    @property
    def remember(self) -> Mapping[str, str]:
        return self.target.remember if self.target else {}

    @property
    def if_shown(self) -> bool:
        return bool(self.target and self.target.if_shown)

    @property
    def writes(self) -> tuple[Write, ...]:
        return self.commit.writes if self.commit else ()

    @property
    def answer(self) -> str:
        return (self.question.answer or "") if self.question else ""

    @property
    def yields(self) -> list[str]:
        """The names in it that take their value from the app, unless they have one already."""
        return []

    def identity(self) -> Iterator[str]:
        """The templates that say which record is meant."""
        yield from self.row.values()

    def templates(self) -> Iterator[str]:
        yield from (self.given, self.answer, *self.identity())
        if self.question:
            yield self.question.text
        if self.target:
            yield from (self.target.name, self.target.within)
        for write in self.writes:
            yield from write.templates()


@dataclass(frozen=True, kw_only=True)
class ControlStep(Step):
    """A step that acts on a control."""

    roles: ClassVar[tuple[str, ...]] = CLICKABLE
    """The kinds of control that it can mean."""

    target: Target

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        """`click: Open`, or `click: {link: Open}`."""
        if body.is_text:
            return [cls(target=Target(body.filled()))]
        return [cls(target=Target(name.filled(), role)) for role, name in body.pairs(NAMED_ROLES).items()]

    def body(self) -> Body:
        return {self.target.role: self.target.name} if self.target.role else self.target.name

    def words(self, values: Values) -> str:
        return f"{self.verb.replace('_', '-')} {self.control(values)}"

    def control(self, values: Values) -> str:
        name = shown(self.target.name, values)
        return f"the {name} cell" if self.target.role == "cell" else name


@dataclass(frozen=True, kw_only=True)
class PointerStep(ControlStep):
    """A step that can land on anything, also on plain text or on a record's cell."""


@dataclass(frozen=True, kw_only=True)
class Click(PointerStep):
    verb = "click"
    options = ("unfolds",)

    unfolds: bool = False  # it only shows the next step's control, and would hide it if the app has kept it open


class DoubleClick(PointerStep):
    verb = "double_click"


class RightClick(PointerStep):
    verb = "right_click"


@dataclass(frozen=True, kw_only=True)
class Drag(PointerStep):
    verb = "drag"
    options = needs = ("onto",)

    onto: str = ""  # the title of a column, a folder or the like

    def describe(self, values: Values) -> str:
        return f"{super().describe(values)} onto {shown(self.onto, values)}"

    @property
    def given(self) -> str:
        return self.onto


@dataclass(frozen=True, kw_only=True)
class PressOn(PointerStep):
    """A key on a record's cell, once the arrow keys have made it the grid's current one."""

    verb = "press_on"
    options = ("mark",)
    needs = ("row",)

    key: str = ""
    mark: str = ""  # the class or attribute that the current cell or row has, in a grid that does not focus it

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        return [cls(target=Target(name, "cell"), key=_key(key)) for name, key in body.pairs().items()]

    def body(self) -> Body:
        return {self.target.name: self.key}

    def words(self, values: Values) -> str:
        return f"press {quoted(self.key)} on {self.control(values)}"


class Hover(PointerStep):
    verb = "hover"


@dataclass(frozen=True, kw_only=True)
class Setter(ControlStep):
    """A step that leaves its control in a state, which is read back."""

    options: ClassVar[tuple[str, ...]] = ("cleared", "stored")

    value: str = ""  # empty where the control's name says it all, as in `tick: VIP`
    cleared: bool = False  # the app changes the control again by itself
    stored: bool = False  # the app keeps this constant, so no row is verified unless the proof shows it
    part: DatePart = ""  # the part of a date that this control takes

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        """`choose: {Ward: $ward}`, with any number of controls."""
        return [cls(target=Target(name), value=value.filled()) for name, value in body.pairs().items()]

    def body(self) -> Body:
        return {self.target.name: self.value} if self.value else super().body()

    def words(self, values: Values) -> str:
        if not self.value:
            return super().words(values)
        return f"{self.verb} {self.value_in_words(values)} in {self.control(values)}"

    def value_in_words(self, values: Values) -> str:
        return f"the {self.part} of {shown(self.value, values)}" if self.part else shown(self.value, values)

    @property
    def given(self) -> str:
        return self.value

    @property
    def setting(self) -> str:
        """The text that says what is set."""
        return self.value or self.target.name


@dataclass(frozen=True, kw_only=True)
class Fill(Setter):
    verb = "fill"
    roles = ("textbox",)
    options = (*Setter.options, "by_keys", "spelled", "shown_as", "one_time", "part")

    secret: str = ""  # the name of a secret, which is filled in instead of `value`
    one_time: bool = False  # the secret is an authenticator's key, and its present code is filled in
    by_keys: bool = False
    spelled: str = ""  # 31 December 1999, as this box writes dates
    shown_as: Form = ""  # how this box writes what was typed, if not as typed

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        steps = []
        for name, value in body.pairs().items():
            if not value.is_text:
                steps.append(cls(target=Target(name), secret=value.pairs(("secret",)).get("secret", value).filled()))
            elif template.has_wildcard(value.text()) and not edits.lines_of(value.text()):
                raise value.error("a wildcard cannot be typed. Write $$ for a dollar sign.")
            else:
                steps.append(cls(target=Target(name), value=value.text()))
        return steps

    def body(self) -> Body:
        return {self.target.name: {"secret": self.secret} if self.secret else self.value}

    def words(self, values: Values) -> str:
        value = f"the secret {self.secret}" if self.secret else self.value_in_words(values)
        return f"fill {self.control(values)} with {value}"


class Choose(Setter):
    """Turns on a radio or a segmented button, or picks a suggestion."""

    verb = "choose"
    roles = ("radio", "option", "button", "tab", "menuitem", "link")


@dataclass(frozen=True, kw_only=True)
class ChooseOption(Setter):
    """Picks an option of a select, or a suggestion of a box."""

    verb = "choose"
    roles: ClassVar[tuple[str, ...]] = BOXES
    options: ClassVar[tuple[str, ...]] = (*Setter.options, "part", "by_code")

    by_code: bool = False  # the value is what the select sends for its option, as `DE` is for `Germany`


class PickItem(ChooseOption):
    """Opens a drop-down that is made of plain elements, and picks an item. Its name is the label before it."""

    verb = "pick"
    roles = ("dropdown",)
    options = Setter.options


class Tick(Setter):
    """Ticks a checkbox or, with a value, sets it as that value says."""

    verb = "tick"
    roles: ClassVar[tuple[str, ...]] = ("checkbox",)

    def words(self, values: Values) -> str:
        if not self.value:
            return super().words(values)
        return f"tick {self.control(values)} if {shown(self.value, values)} is yes, else untick it"


class Switch(Tick):
    """Sets a button that stays down or comes up, as its value says."""

    verb = "switch"
    roles = ("button",)

    def words(self, values: Values) -> str:
        return f"switch {self.control(values)} on if {shown(self.value, values)} is yes, else off"


class Untick(Setter):
    verb = "untick"
    roles = ("checkbox",)


class Upload(Setter):
    verb = "upload"
    roles = ("file", "button", "link")


@dataclass(frozen=True, kw_only=True)
class Press(ControlStep):
    """A key in a box."""

    verb = "press"
    roles = BOXES

    key: str

    def body(self) -> Body:
        return {self.target.name: self.key}

    def words(self, values: Values) -> str:
        return f"press {quoted(self.key)} in {self.control(values)}"


@dataclass(frozen=True, kw_only=True)
class Shortcut(Step):
    """A key on the page."""

    verb = "press"

    key: str

    def body(self) -> Body:
        return self.key

    def words(self, values: Values) -> str:
        return f"press {quoted(self.key)}"


@dataclass(frozen=True, kw_only=True)
class TextStep(Step):
    """A step that is only a verb and a text."""

    text: str

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        return [cls(text=body.filled())]

    def body(self) -> Body:
        return self.text

    def words(self, values: Values) -> str:
        return f"{self.verb.replace('_', ' ')} {shown(self.text, values)}"

    @property
    def given(self) -> str:
        return self.text


class GoTo(TextStep):
    verb = "go_to"


class PickDay(TextStep):
    verb = "pick_day"
    can_commit = False


class ToWindow(TextStep):
    """Turns to one of the open windows, which are counted in the order in which they opened."""

    verb = "to_window"
    can_commit = False

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        if not re.fullmatch(r"[1-9]\d?", body.text()):
            raise body.error("give the window's number. The task's first window is 1.")
        return super().read(body)

    def words(self, values: Values) -> str:
        return f"turn to window {self.text}"


class See(TextStep):
    verb = "see"
    can_commit = False

    @property
    def yields(self) -> list[str]:
        return template.names(self.text)


@dataclass(frozen=True, kw_only=True)
class OnRecord(Step):
    """From here on, these places must show the record."""

    verb = "on_record"
    can_commit = False

    places: Mapping[str, str]

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        return [cls(places={ANYWHERE: body.filled()} if body.is_text else body.texts())]

    def body(self) -> Body:
        return self.places

    def words(self, values: Values) -> str:
        return f"check that {conditions(self.places, values)}" if self.places else "stop checking the record"

    def identity(self) -> Iterator[str]:
        yield from self.places.values()


@dataclass(frozen=True, kw_only=True)
class Inspection(Step):
    """A step that acts on nothing. It looks at places of the open record or, with `row`, at that record's cells."""

    can_commit = False

    places: Mapping[str, str]

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        return [cls(target=Target(""), places=body.texts())]

    def body(self) -> Body:
        return self.places

    def templates(self) -> Iterator[str]:
        yield from (*super().templates(), *self.places.values())


class ReadOut(Inspection):
    verb = "read"

    @property
    def yields(self) -> list[str]:
        return [name for text in self.places.values() for name in template.names(text)]

    def words(self, values: Values) -> str:
        return "read " + " and ".join(f"{shown(text, values)} at {place}" for place, text in self.places.items())


class OnlyIf(Inspection):
    """The row is skipped unless its record shows this."""

    verb = "only_if"

    def words(self, values: Values) -> str:
        return f"go on only if {conditions(self.places, values)}"


class Absent(Inspection):
    """No record of the list may have these cells. `remember` reads one that does."""

    verb = "absent"

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        if not body.texts():
            raise body.error("`absent` names no cell. Give one, as in `absent: {Name: $name}`.")
        return super().read(body)

    def words(self, values: Values) -> str:
        return f"check that there is no row where {conditions(self.places, values)}"


@dataclass(frozen=True, kw_only=True)
class ReadTable(Step):
    """Reads these columns of the one table that has them. One column is a list of texts."""

    verb = "read_table"
    can_commit = False

    output: str  # as plain text
    columns: tuple[str, ...]  # as plain text

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        tables = {name: tuple(item.filled() for item in node.items()) for name, node in body.pairs().items()}
        if not all(tables.values()):
            raise body.error("give the titles of the table's columns, as in `read_table: {payments: [Date, Amount]}`.")
        return [cls(output=name, columns=columns) for name, columns in tables.items()]

    def body(self) -> Body:
        return {self.output: self.columns}

    def words(self, values: Values) -> str:
        return f"read {self.output} from the table with {listed(self.columns)}"


@dataclass(frozen=True, kw_only=True)
class Download(Step):
    """Saves the file that the step before it fetched."""

    verb = "download"
    can_commit = False

    output: str  # as plain text
    named: str  # the name that the app gives the file

    @classmethod
    def read(cls, body: Node) -> list[Self]:
        return [cls(output=output, named=named) for output, named in body.texts().items()]

    def body(self) -> Body:
        return {self.output: self.named}

    def words(self, values: Values) -> str:
        return f"save the file {shown(self.named, values)} as {self.output}"

    @property
    def given(self) -> str:
        return self.named


def _read_choose(body: Node) -> Sequence[Step]:
    return [Choose(target=Target(body.filled()))] if body.is_text else ChooseOption.read(body)


def _read_tick(body: Node) -> Sequence[Step]:
    return [Tick(target=Target(body.filled()))] if body.is_text else Tick.read(body)


def _read_untick(body: Node) -> Sequence[Step]:
    return [Untick(target=step.target) for step in Click.read(body)]


def _read_press(body: Node) -> Sequence[Step]:
    if body.is_text:
        return [Shortcut(key=_key(body))]
    return [Press(target=Target(name), key=_key(key)) for name, key in body.pairs().items()]


def _key(node: Node) -> str:
    if not _KEY.fullmatch(node.text()):
        raise node.error(f"{quoted(node.text())} is not a key. Examples: Enter, Tab, Escape, Control+s.")
    return node.text()


VERBS: dict[str, Callable[[Node], Sequence[Step]]] = {
    "click": Click.read,
    "double_click": DoubleClick.read,
    "right_click": RightClick.read,
    "drag": Drag.read,
    "fill": Fill.read,
    "choose": _read_choose,
    "pick": PickItem.read,
    "tick": _read_tick,
    "untick": _read_untick,
    "switch": Switch.read,
    "press": _read_press,
    "press_on": PressOn.read,
    "go_to": GoTo.read,
    "to_window": ToWindow.read,
    "on_record": OnRecord.read,
    "see": See.read,
    "hover": Hover.read,
    "upload": Upload.read,
    "pick_day": PickDay.read,
    "read": ReadOut.read,
    "read_table": ReadTable.read,
    "download": Download.read,
    "only_if": OnlyIf.read,
    "absent": Absent.read,
}
"""What reads the text that follows each verb. A verb that names several controls gives a step for each."""

OPTIONS = (*Click.options, *Fill.options, *ChooseOption.options, *Drag.options, *PressOn.options)
"""Every key that belongs to some kinds of step only."""
