"""What earlier steps established, and must still be true when a later one acts: the record, and each value."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from surefoot.errors import NotSent
from surefoot.match import records
from surefoot.match.find import Found, find
from surefoot.screen import Element, Guard, Ref, Screen
from surefoot.workflow.model import ANYWHERE, Step, Target
from surefoot.workflow.words import conditions, listed, quoted


@dataclass
class Value:
    """A control that a step has set."""

    step: Step
    ref: Ref
    target: Target
    roles: Collection[str]
    wrong: Callable[[Element], str]  # what is wrong with the control's state, if anything
    typed: str = ""


def relocate(screen: Screen, ref: Ref, target: Target, roles: Collection[str]) -> Element | None:
    """The control that was set, or the one that a re-render has put in its place."""
    if element := screen.element(ref):
        return element
    again = find(screen, replace(target, which="") if target.which == "empty" else target, roles)
    return again.element if isinstance(again, Found) else None


@dataclass
class Holds:
    places: Mapping[str, str] = field(default_factory=dict)  # bound
    picked_list: str = ""
    values: list[Value] = field(default_factory=list)

    def record(self, screen: Screen) -> Guard:
        """The things that show the right record to be open. Raises NotSent if they do not."""
        if not self.places:
            return ()
        typed = {value.ref for value in self.values}
        known = [fact for fact in records.facts(screen, self.picked_list) if fact.ref not in typed]
        refs: list[Ref] = []
        for place, pattern in self.places.items():
            if not (showing := records.on_record(known, place, pattern)):
                there = [fact.value for fact in records.at(known, place)]
                there = records.closest(pattern, there) if place == ANYWHERE or len(there) > 3 else there
                seen = f"It shows {listed(there)}." if there else "It shows nothing there."
                raise NotSent(f"This is not the record where {conditions({place: pattern}, {})}. {seen}")
            refs += (fact.ref for fact in showing)
        return tuple(refs)

    def read_back(self, screen: Screen) -> list[tuple[Value, Element]]:
        """Each set control that is still on the screen. One that has left it is the request gate's to check."""
        found = ((value, relocate(screen, value.ref, value.target, value.roles)) for value in self.values)
        return [(value, element) for value, element in found if element]

    def keep(self, value: Value) -> None:
        self.values = [*(old for old in self.values if old.ref != value.ref and old.step is not value.step), value]


def differs(shown: str, meant: str) -> str:
    return f"It holds {quoted(shown)}, not {quoted(meant)}."
