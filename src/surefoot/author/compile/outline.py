"""The acts that will become steps, while they are being worked out, and a line for each act that will not."""

from collections.abc import Sequence

from surefoot.author.record.recording import Act
from surefoot.text.quoting import quoted

_WORDS = {"select": "choose in", "type": "type in", "adjust": "use the keys or the wheel on", "second_click": "click"}


def described(act: Act) -> str:
    """The act in a few words. It never quotes what was typed."""
    control = act.box or act.element
    name = quoted(control.name) if control and control.name and len(control.name) <= 120 else "the page"
    if act.verb in ("press", "press_on"):
        return f"press {quoted(act.value or '')}"
    if act.verb == "go_to":
        return "open an address"
    return f"{_WORDS.get(act.verb, act.verb.replace('_', ' '))} {name}"


def line(act: Act, why: str) -> str:
    return f"{described(act)}: {why}."


class Outline:
    def __init__(self, acts: Sequence[Act]) -> None:
        self._acts = acts
        self.kept: list[Act] = []
        self.seen: list[Act] = []
        """Every act before the one that is being interpreted, whether it was kept or not."""
        self._left_out: dict[Act, str] = {}

    @property
    def last(self) -> Act | None:
        return self.kept[-1] if self.kept else None

    @property
    def following(self) -> Act | None:
        """The next act on the page after the one that is being interpreted, not counting arrow keys and the like."""
        later = self._acts[len(self.seen) + 1 :]
        return next((act for act in later if act.screen.elements and act.verb != "adjust"), None)

    @property
    def left_out(self) -> list[str]:
        return [self._left_out[act] for act in self.seen if act in self._left_out]

    def keep(self, act: Act) -> None:
        self.kept.append(act)

    def skip(self, act: Act) -> None:
        """For an act that is part of another, such as the click that puts the caret in a box before typing.

        The requests and messages that followed it count as following the act before it.
        """
        if self.last:
            self.last.sent += act.sent
            self.last.shown += act.shown

    def leave_out(self, act: Act, why: str) -> None:
        self.skip(act)
        self._left_out[act] = line(act, why)

    def merge(self, earlier: Act, into: Act, why: str = "") -> None:
        """Takes back an earlier act whose work a later one does. With `why`, the person is told of that."""
        self._left_out.pop(earlier, None)
        if earlier in self.kept:
            self.kept.remove(earlier)
            into.sent[:0] = earlier.sent
        if why:
            self._left_out[earlier] = line(earlier, why)

    def replace_earlier_value(self, act: Act) -> Act | None:
        """Takes back an act that set the same control, if only other values were set since. Returns that act."""
        assert act.element
        for earlier in reversed(self.kept):
            if not earlier.is_setter or (earlier.box and earlier.box is not earlier.element):
                return None
            if earlier.element and earlier.element.ref == act.element.ref:
                goes_on = earlier is self.last and earlier.verb == act.verb
                act.corrects = True
                self.merge(earlier, act, "" if goes_on else "you set it again later")
                return earlier
        return None
