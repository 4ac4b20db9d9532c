"""Takes out of a recording what the person took back with Undo."""

from typing import Any

Event = dict[str, Any]

_NOT_OF_AN_ACT = ("changed", "survey", "login", "last_screen", "undo", "paused")


def without_undone(events: list[Event]) -> tuple[list[Event], list[str]]:
    """The events that remain, and a line for each Undo and each pause in which something was done."""
    left_out = []
    for event in events:
        if event["event"] == "undo":
            events = [other for other in events if not _is_undone(other, event)]
            left_out.append(f"{event['step']}: you took it back with Undo.")
        elif event["event"] == "paused":
            left_out.append("What you did during a pause.")
    return events, list(dict.fromkeys(left_out))


def _is_undone(event: Event, undo: Event) -> bool:
    """The text of the box before may be reported in the same millisecond as the act begins."""
    if event["event"] in _NOT_OF_AN_ACT or (event["event"] == "typed" and event["target"] != undo["control"]):
        return False
    return bool(undo["since"] <= event["at"] <= undo["at"])
