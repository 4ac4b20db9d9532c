"""`recording.jsonl`: a header, then one event to a line, each on disk as soon as it has happened."""

import bisect
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from surefoot.author.record.undoing import without_undone
from surefoot.effects.proposal.columns import Columns
from surefoot.effects.proposal.survey import Survey
from surefoot.errors import SurefootError
from surefoot.screen import Element, Reply, Request, Screen
from surefoot.text.date_parts import DatePart
from surefoot.workflow.system_of_record import Source

FILE = "recording.jsonl"
FORMAT = 1
ACTIONS = ("click", "right_click", "type", "select", "press", "press_on", "adjust", "go_to", "hover", "upload")
"""`adjust` is any other use of the keys or the wheel. What it did shows only in the screen after it."""
SETTERS = ("fill", "choose", "tick", "untick", "upload")
"""The acts that leave their control in a state."""

_SCREEN = TypeAdapter(Screen)
_ELEMENTS = TypeAdapter(list[Element])
_REQUEST = TypeAdapter(Request)
_REPLY = TypeAdapter(Reply)


@dataclass(eq=False)
class Sent:
    request: Request
    reply: Reply | None = None  # None if none came, or if the recording is too old to have its body
    status: int = 0
    at: float = 0


@dataclass(eq=False)
class Act:
    """One thing that the person did, with the screen just before it and what followed it."""

    verb: str
    screen: Screen
    element: Element | None = None
    value: str | None = None
    before: str = ""  # text of the box that the person kept
    edits: bool = False  # the box was never emptied, so some of its earlier text may be left
    corrects: bool = False  # it took the place of an earlier setting of its control
    secret: str = ""
    one_time: bool = False  # the secret is the key to a one-time code
    box: Element | None = None  # that a suggestion was chosen for
    confirm: str | None = None
    answer: str | None = None
    day: str = ""  # that the click picked in a calendar
    by_keys: bool = False
    under_pointer: bool = False  # its row shows the control only while the pointer is on it
    shows_choice: bool = False  # the control opens a list or a box, and is named by whatever is chosen or typed there
    label: str = ""  # the first line of such a control's name, if that is no part of the choice
    next_page: str = ""  # the name of the pager that led to the record
    other_names: tuple[str, ...] = ()  # of a box that is called otherwise once it has the focus or a text
    logs_in: bool = False  # the browser then asked for a password
    sent: list[Sent] = field(default_factory=list)
    shown: list[Element] = field(default_factory=list)
    at: float = 0  # in milliseconds since 1970
    after: Screen = field(default_factory=Screen)  # the screen when the next act began, or when the recording ended
    mark: str = ""  # how a grid marked the cell that a key was pressed on
    is_doubtful: bool = False  # a drag that may have selected text, or may have been called off
    waiting: Mapping[str, int] = field(default_factory=dict)  # by path: for how many ms a call had had no answer
    window: tuple[int, int] = (1, 1)  # the number of its window, and how many were open
    part: DatePart = ""  # of a date input, where it entered no more than that
    piece: str = ""  # of another input, where it entered no more than that
    input: str = ""  # the name of the input that it entered, where the value alone does not say

    @property
    def is_setter(self) -> bool:
        return self.verb in SETTERS

    @property
    def is_click(self) -> bool:
        """Whether it picks out what it lands on, as a click does."""
        return self.verb in ("click", "double_click", "right_click", "drag", "press_on")

    @property
    def is_suggestion(self) -> bool:
        """Whether a suggestion of one line was chosen, which is known by its name alone."""
        chosen = self.element if self.verb == "choose" else None
        return chosen is not None and (chosen.role == "option" or self.box not in (None, chosen))

    @property
    def entered(self) -> str:
        """The text that was typed, or the label that was chosen."""
        if self.verb == "choose" and self.element and self.value is None:
            return self.element.name
        return self.value or "" if self.verb in ("fill", "choose", "upload", "pick_day", "drag") else self.answer or ""

    @property
    def code(self) -> str:
        """What a select sends for the option that was chosen."""
        return dict(self.box.options).get(self.entered, "") if self.box and self.verb == "choose" else ""

    @property
    def newly_entered(self) -> list[str]:
        """What was entered, less the lines that the box held already. Those may name the record."""
        kept = self.element.value.splitlines() if self.element and self.edits else []
        return [line for line in self.entered.splitlines() if line not in kept] if kept else [self.entered]


@dataclass(frozen=True)
class Moment:
    """The times between which the system of record changed."""

    after: float
    by: float


@dataclass(frozen=True)
class Declared:
    """What the person says of the task, apart from its inputs."""

    outputs: Mapping[str, str] = field(default_factory=dict)  # with the values that the app shows in the demonstration
    optional: tuple[str, ...] = ()
    key: tuple[str, ...] = ()  # the inputs that identify what the task creates
    only_if: Mapping[str, str] = field(default_factory=dict)  # by label: what a record must show
    branch: str = ""  # in a further demonstration: the input whose value calls for its steps

    def over(self, earlier: "Declared") -> "Declared":
        """Each thing that is said here replaces what was said of it before."""
        return Declared(
            self.outputs or earlier.outputs,
            self.optional or earlier.optional,
            self.key or earlier.key,
            self.only_if or earlier.only_if,
            self.branch or earlier.branch,
        )


_DECLARED = TypeAdapter(Declared)


@dataclass(frozen=True)
class Fetched:
    """A file that the browser downloaded."""

    name: str
    at: float


@dataclass
class Recording:
    url: str
    inputs: Mapping[str, str]
    acts: list[Act]
    unprompted: list[Sent]  # requests from before the first act
    pixels: bool = False
    http_user: str = ""
    width: int = 0  # of the person's window, at their last act in it
    changes: list[Moment] = field(default_factory=list)
    ended: float = 0  # in seconds since 1970
    source: Source | None = None
    survey: Survey | None = None
    columns: Columns = field(default_factory=Columns)
    declared: Declared = field(default_factory=Declared)
    downloads: list[Fetched] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # what the person took back, or did during a pause
    failure: str = "The recorder was stopped before it could compare the system of record."  # why there is no survey


def read(folder: Path) -> Recording:
    path = folder / FILE
    try:
        header, *events = _lines(path)
        if header["format"] != FORMAT:
            raise SurefootError(f"{path} has format {header['format']}, which this surefoot cannot read. Upgrade it.")
        return assembled(header, events)
    except FileNotFoundError:
        raise SurefootError(f"There is no {path}. Give a folder that `surefoot record -o` wrote.") from None
    except OSError as error:
        raise SurefootError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise SurefootError(f"{path} is damaged. Record the task again.") from None


def declare(folder: Path, declared: Declared) -> None:
    """For what the person says once the recording has begun. A line that a crash cut short is dropped first."""
    event = {"event": "declared", "at": 0, "declared": _DECLARED.dump_python(declared)}
    with (folder / FILE).open("r+b") as file:
        file.seek(file.read().rfind(b"\n") + 1)
        file.write(json.dumps(event).encode() + b"\n")
        file.truncate()


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as lines:
        yield from (json.loads(line) for line in lines if line.endswith(b"\n"))  # a crash may cut the last one short


def assembled(header: dict[str, Any], events: list[dict[str, Any]]) -> Recording:
    events, left_out = without_undone(sorted(events, key=lambda event: event["at"]))
    recording = Recording(header["url"], header["inputs"], [], [], header.get("pixels", False), left_out=left_out)
    recording.source = TypeAdapter(Source | None).validate_python(header.get("source"))
    recording.declared = _DECLARED.validate_python(header.get("declared", {}))
    recording.ended = events[-1]["at"] / 1000 if events else 0
    acts = recording.acts
    times: list[float] = []
    replies = {event["number"]: event for event in events if event["event"] == "reply"}
    for event in (event for event in events if event["event"] in ACTIONS):
        screen = _SCREEN.validate_python(event.get("screen", {}))
        element = screen.element(event.get("target", ""))
        acts.append(Act(event["event"], screen, element, event.get("value"), day=event.get("day", ""), at=event["at"]))
        acts[-1].mark, acts[-1].window = event.get("mark", ""), tuple(event.get("window", (1, 1)))
        acts[-1].under_pointer, acts[-1].waiting = event.get("under_pointer", False), dict(event.get("waiting", ()))
        times.append(event["at"])
        if acts[-1].window[0] == 1:
            recording.width = event.get("width") or recording.width
    for event in events:
        earlier = acts[: bisect.bisect_right(times, event["at"])]
        match event["event"], earlier[-1] if earlier else None:
            case "request", act:
                sent = _sent(event, replies.get(event["number"], {}))
                (act.sent if act else recording.unprompted).append(sent)
            case "typed", _:
                boxes = (act for act in reversed(earlier) if act.verb == "type" and act.element)
                if typing := next((act for act in boxes if act.element and act.element.ref == event["target"]), None):
                    typing.value, typing.before = event["value"], event["before"]
                    typing.one_time, typing.edits = event.get("one_time", False), event.get("edits", False)
                    typing.secret, typing.by_keys = event.get("secret", ""), event.get("by_keys", False)
            case "login", act:
                recording.http_user = event["user"]
                if act:
                    act.logs_in = True
            case "survey", _:
                recording.survey = TypeAdapter(Survey | None).validate_python(event.get("survey"))
                recording.columns = TypeAdapter(Columns).validate_python(event.get("columns", {}))
                recording.failure = event.get("failure", "")
            case "download", _:
                recording.downloads.append(Fetched(event["name"], event["at"]))
            case "declared", _:
                recording.declared = _DECLARED.validate_python(event["declared"]).over(recording.declared)
            case "changed", _:
                recording.changes.append(Moment(event["after"], event["at"]))
            case "shown", Act() as act:
                act.shown += _ELEMENTS.validate_python(event["texts"])
            case "last_screen", Act() as act:
                act.after = _SCREEN.validate_python(event["screen"])
            case "confirmed", Act() as act:
                act.confirm, act.answer = event["value"], event.get("answer")
            case "dragged", _:
                if click := next((act for act in reversed(earlier) if act.verb == "click"), None):
                    click.verb, click.value, click.is_doubtful = "drag", event["onto"], event["doubtful"]
            case "declined", Act() as act:
                act.verb = "undone"
            case "double_click", Act() as act:
                act.verb = "second_click"
    return recording


def _sent(event: dict[str, Any], answer: dict[str, Any]) -> Sent:
    reply = _REPLY.validate_python(answer["reply"]) if "reply" in answer else None
    status = reply.status if reply else answer.get("status", 0)
    return Sent(_REQUEST.validate_python(event["request"]), reply, status, event["at"])
