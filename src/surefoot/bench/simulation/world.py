"""The model app's server and data, the fake clock, and the faults. Nothing here depends on real time or on chance."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from surefoot.bench.simulation.scenario import Scenario
from surefoot.clock import Clock
from surefoot.effects.readers.rows import CURRENT, Choices, Lag, Row, Table
from surefoot.errors import Unreadable
from surefoot.screen import Reply

_FIRST_ID = 101


def code_of(customer: str) -> str:
    """What tasks read out."""
    return f"K-{customer}"


class FakeClock(Clock):
    """Time passes only when somebody sleeps. Like a real sleep, one may last longer than was asked for."""

    def __init__(self) -> None:
        self._time = 1_800_000_000.0
        self._due: list[tuple[float, Callable[[], object]]] = []

    def now(self) -> float:
        return self._time

    def monotonic(self) -> float:
        return self._time

    def sleep(self, seconds: float) -> None:
        self.advance(max(seconds, 1.5))

    def advance(self, seconds: float) -> None:
        self._time += seconds
        due = [event for at, event in self._due if at <= self._time]
        self._due = [(at, event) for at, event in self._due if at > self._time]
        for event in due:
            event()

    def after(self, seconds: float, event: Callable[[], object]) -> None:
        self._due.append((self._time + seconds, event))


@dataclass
class Delivery:
    """A write that has reached the server, as the oracle sees it."""

    row: int  # the row of the sheet that the page was filled in for
    commit: int  # 0 for a write that is no commit
    customers: tuple[str, ...]
    text: str
    run: int  # which run of the sheet sent it
    fault: str = ""
    applied: bool = False
    name: str = ""  # of the customer that it creates
    found: tuple[str, ...] = ()  # the names that were there when it came


class World:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.clock = FakeClock()
        self.names = {str(key): name for key, name in enumerate((*scenario.customers, *scenario.unlisted), _FIRST_ID)}
        self.listed = list(self.names)[: len(scenario.customers)]
        self.notes: list[dict[str, str]] = []
        self.deliveries: list[Delivery] = []
        self.lost_notes: set[int] = set()  # the rows during whose write an earlier note was lost
        self._chances: Counter[str] = Counter()
        self._last_note = 0
        for customer in self.names:
            self.add_note(customer, "From before")

    def happens(self, fault: str) -> bool:
        """Each call is one chance for this fault."""
        if fault not in self.scenario.faults:
            return False
        self._chances[fault] += 1
        return self._chances[fault] - 1 in self.scenario.faults[fault]

    def neighbour(self, customer: str) -> str:
        return self.listed[self.listed.index(customer) - 1]

    def add_note(self, customer: str, text: str) -> None:
        self._last_note += 1
        self.notes.append({"id": str(self._last_note), "customer": customer, "text": text})

    def receive(self, delivery: Delivery) -> Reply:
        """The server's part of a write."""
        faults = (
            "refuses",
            "complains",
            "drops",
            "cuts",
            "doubles",
            "misfiles",
            "loses another",
            "loses reply",
            "lands late",
            "times out",
        )
        delivery.fault = next(iter([fault for fault in faults if self.happens(fault)]), "")
        delivery.found = tuple(self.names.values())
        self.deliveries.append(delivery)
        match delivery.fault:
            case "refuses":
                return Reply(500)
            case "complains":
                return Reply(200, "The record is locked")
            case "lands late":
                self.clock.after(1, lambda: self._apply(delivery))
            case "times out":
                self.clock.after(20, lambda: self._apply(delivery))
                return Reply(504)
            case _:
                self._apply(delivery)
        return Reply(0 if delivery.fault == "loses reply" else 200)

    def _create(self, name: str) -> str:
        key = str(_FIRST_ID + len(self.names))
        self.names[key] = name
        self.listed.append(key)
        return key

    def _apply(self, delivery: Delivery) -> None:
        delivery.applied = delivery.fault != "drops"
        if delivery.name and delivery.applied:
            delivery.customers = tuple(self._create(delivery.name) for _ in range(1 + (delivery.fault == "doubles")))
        for customer in delivery.customers if delivery.applied and delivery.text else ():
            if delivery.fault == "loses another":
                earlier = [note for note in self.notes if (note["customer"], note["text"]) == (customer, "From before")]
                self.notes = [note for note in self.notes if note not in earlier]
                self.lost_notes |= {delivery.row for _ in earlier}
            text = delivery.text[:-2] if delivery.fault == "cuts" else delivery.text
            for _ in range(2 if delivery.fault == "doubles" else 1):
                self.add_note(self.neighbour(customer) if delivery.fault == "misfiles" else customer, text)


class ModelReader:
    """The model's data as a system of record. An API does not number its rows as they come."""

    def __init__(self, world: World, on_call: Callable[[], None], *, numbered: bool) -> None:
        self._world, self._on_call, self._numbered = world, on_call, numbered

    def tables(self) -> list[str]:
        return ["customers", "notes"]

    def table(self, name: str) -> Table:
        return Table(key=("id",), unique=("id",), keyed=dict.fromkeys(("id", "name", "customer"), ""))

    def _all(self, table: str) -> list[dict[str, str]]:
        self._on_call()
        if self._world.happens("unreadable"):
            raise Unreadable("The system of record did not answer.")
        customers = [{"id": key, "name": name, "code": code_of(key)} for key, name in self._world.names.items()]
        return customers if table == "customers" else list(self._world.notes)

    def read(self, table: str, choices: Choices, *, loosely: bool = False) -> Iterator[Row]:
        rows = self._all(table)
        return (row for row in rows if loosely or all(row[column] in values for column, values in choices.items()))

    def scan(self, table: str, columns: Sequence[str]) -> Iterator[Sequence[str]]:
        return ([row[column] for column in columns] for row in self._all(table))

    def mark(self, table: str) -> int | None:
        return max((int(row["id"]) for row in self._all(table)), default=0) if self._numbered else None

    def since(self, table: str, mark: int) -> Iterator[Row]:
        return (row for row in self._all(table) if int(row["id"]) > mark)

    def lag(self) -> Lag:
        return CURRENT

    def close(self) -> None:
        pass
