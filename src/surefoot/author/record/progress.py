"""How far a demonstration has come, for the bar: its steps so far, and which of the row's values they have used.

It also carries out the bar's buttons. Its ticks are a guide for the person: only compiling decides what was used.
"""

import difflib
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any, Literal
from urllib.parse import unquote_plus

from surefoot.author.compile import binding
from surefoot.author.compile.outline import described
from surefoot.author.record.recording import ACTIONS, Act
from surefoot.screen import Element, Screen
from surefoot.text.normal import SEPARATOR, normal
from surefoot.text.quoting import listed, quoted
from surefoot.text.values import yes_or_no

Event = dict[str, Any]

_KEPT_IN_A_PAUSE = ("picture", "changed", "survey", "login")
_NEAR_MISS = 0.8
_LONGEST_NAME = 40
_MESSAGES = {
    "paused": "Nothing is recorded until you press Go on. What you do still happens in the app.",
    "picking": "Click the value that each row should bring back, or select a part of it.",
}


@dataclass
class _Step:
    words: str
    since: float
    control: str = ""
    verb: str = ""
    texts: list[str] = field(default_factory=list)  # what it entered or landed on
    typed: str = ""
    switches: bool = False  # it set a checkbox or the like
    output: str = ""  # the name of the value that it reads


class Progress:
    def __init__(self, inputs: Mapping[str, str]) -> None:
        self._inputs = inputs
        self._steps: list[_Step] = []
        self._mode: Literal["recording", "paused", "picking", "finishing"] = "recording"
        self._said = ""  # about the last button, until the next act
        self._unrecorded: set[int] = set()  # the numbers of the requests of a pause
        self._acted_in_pause = False
        self.is_finished = False

    @property
    def steps(self) -> list[str]:
        return [step.words for step in self._steps]

    @property
    def outputs(self) -> dict[str, str]:
        return {step.output: step.typed for step in self._steps if step.output}

    @property
    def unused(self) -> list[str]:
        steps = [step for step in self._steps if not step.output]
        return [name for name, value in self._inputs.items() if not any(_uses(step, value) for step in steps)]

    def add(self, event: Event) -> list[Event]:
        """Returns what belongs in the recording."""
        if event["event"] == "bar":
            return list(self._pressed(event))
        if self._mode == "paused":
            return self._in_a_pause(event)
        if event["event"] == "reply" and event["number"] in self._unrecorded:
            return []
        if event["event"] in ACTIONS:
            self._acted(event)
        elif event["event"] == "typed" and not event["password"]:
            for step in [step for step in self._steps if step.control == event["target"] and step.verb == "type"][-1:]:
                step.typed = event["value"]
        elif event["event"] == "dragged" and self._steps:
            self._steps[-1].texts.append(event["onto"])
        elif event["event"] == "confirmed" and self._steps:
            self._steps[-1].texts.append(event.get("answer") or "")
        return [event]

    def _in_a_pause(self, event: Event) -> list[Event]:
        """A password is still passed on, so that the journal can keep it out of all that follows."""
        if event["event"] == "request":
            self._unrecorded.add(event["number"])
        if event["event"] in ACTIONS and not self._acted_in_pause:
            self._acted_in_pause = True
            return [{"event": "paused", "at": event["at"]}]
        is_awaited = event["event"] == "reply" and event["number"] not in self._unrecorded
        is_password = event["event"] == "typed" and event["password"]
        return [event] if is_awaited or is_password or event["event"] in _KEPT_IN_A_PAUSE else []

    def _acted(self, event: Event) -> None:
        screen: Screen = event.get("screen") or Screen()
        element, verb = screen.element(event.get("target", "")), event["event"]
        words = described(Act(verb, screen, element, event.get("value")))
        step = _Step(words, event["at"], event.get("target", ""), verb, list(_texts(event, screen, element)))
        step.switches = bool(element and element.checked is not None)
        last = self._steps[-1] if self._steps else None
        if last and (last.verb == "hover" or (last.control == step.control and verb in ("type", "select", "upload"))):
            step.since = self._steps.pop().since  # a click that only led to the box is no step of its own
            step.words = last.words if last.verb == "press" else words  # Enter is reported as typing too
        self._steps.append(step)
        self._said, self._mode = "", "picking" if self._mode == "picking" else "recording"

    def _pressed(self, event: Event) -> Iterator[Event]:
        match event["pressed"]:
            case "undo" if self._steps:
                step = self._steps.pop()
                self._said = f"Took back: {step.words}. The app has not changed, so put it back yourself if need be."
                if not step.output:
                    undone = {"since": step.since, "control": step.control, "step": step.words}
                    yield {"event": "undo", "at": event["at"], **undone}
            case "pause":
                self._mode, self._acted_in_pause = "recording" if self._mode == "paused" else "paused", False
            case "pick":
                self._mode = "recording" if self._mode == "picking" else "picking"
            case "read" if self._mode == "picking" and event["value"].strip():
                name = self._free(_label(event["screen"], event["target"], event["value"]))
                self._steps.append(_Step(f"read {quoted(name)}", event["at"], typed=event["value"], output=name))
                self._mode, self._said = "recording", f"Each row will bring back {quoted(name)}."
                yield {"event": "screen", "at": event["at"], "screen": event["screen"]}
            case "finish":
                self.is_finished = self._mode == "finishing" or not self.unused
                self._mode = self._mode if self.is_finished else "finishing"

    def _free(self, name: str) -> str:
        taken = {other.lower() for other in (*self._inputs, *self.outputs)}
        names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 3)))
        return next(name for name in names if name.lower() not in taken)

    def in_bar(self) -> dict[str, object]:
        """A warning shows at once if there is no message, and otherwise when the person is about to press a button."""
        unused = self.unused
        warning = f"Not used yet: {listed(unused)}. Use every value before you save." if unused else ""
        message = _MESSAGES.get(self._mode) or self._said
        if self._mode == "finishing":
            warning, message = f"You have not used {listed(unused)}, so no row could enter that.", ""
        elif not message and (near_miss := self._near_miss(unused)):
            warning = near_miss
        elif not message:
            message = "Do the task once, with these values." if unused else "When the task is saved, press Finish."
        has_begun = len(unused) < len(self._inputs)
        return {
            "values": [
                {"name": name, "value": text, "used": name not in unused} for name, text in self._inputs.items()
            ],
            "steps": self.steps,
            "message": message,
            "warning": warning if has_begun or not message else "",
            "mode": self._mode,
        }

    def _near_miss(self, unused: list[str]) -> str:
        """Text that is still on its way to being the value is no miss."""
        for typed in (normal(step.typed) for step in self._steps if step.typed and not step.output):
            for name in unused:
                wanted = normal(self._inputs[name])
                if not wanted.startswith(typed) and difflib.SequenceMatcher(None, typed, wanted).ratio() > _NEAR_MISS:
                    return f"What you typed is not quite {quoted(self._inputs[name])}. Correct it before you save."
        return ""


def _texts(event: Event, screen: Screen, element: Element | None) -> Iterator[str]:
    value = event.get("value") or ""
    yield from map(unquote_plus, re.split("[/?&=#]", value)) if event["event"] == "go_to" else [value]
    yield event.get("day") or ""
    if element and event["event"] != "type":
        groups = (group for group in screen.around(element) if group.kind != "lone")
        cells = [cell.value for group in groups for cell in group.fields if not cell.hidden]
        for text in (element.name, *cells, *map(" ".join, itertools.pairwise(cells))):
            yield from (text, *SEPARATOR.split(text)[::2])


def _uses(step: _Step, value: str) -> bool:
    """What was typed may hold more than the value. What was clicked may not: Ann Lee Jr is not Ann Lee."""
    if step.switches and yes_or_no(value) is not None:
        return True
    known = binding.of_inputs({"value": PureWindowsPath(value).name if step.verb == "upload" else value})
    texts = (text for text in (*step.texts, step.typed) if text)
    return any(binding.whole(text, known) for text in texts) or bool(binding.loose(step.typed, known).of)


def _label(screen: Screen, control: str, value: str) -> str:
    """What the app calls the value, if that is plain words."""
    element = screen.element(control)
    records = (group for group in (screen.around(element) if element else ()) if group.kind in ("row", "card"))
    cells = (cell for group in records for cell in group.fields)
    labels = [cell.names[0] for cell in cells if cell.names and value in cell.value]
    labels += [element.place, element.name] if element else []
    plain = (label.strip(" :*") for label in labels if label != value and len(label) <= _LONGEST_NAME)
    return next((label for label in plain if re.fullmatch(r"[^\W\d]+([ .-]+[^\W\d]+)*\.?", label)), "value")
