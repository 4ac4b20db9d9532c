"""What the ledger in a workflow's folder says: its totals, a page of its rows, and those that need a person.

Nothing here makes a ledger where there is none.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from surefoot.ledger import listing
from surefoot.ledger.entry import Entry
from surefoot.ledger.ledger import DEFAULT_BATCH, FILE, Ledger
from surefoot.replay.result import Heal
from surefoot.service.batches import as_it_stands
from surefoot.workflow.model import Workflow

NEEDY = ("refuted", "unknown", "halted")
"""The most pressing first."""
_ROWS_FOR_HEALS = 1_000


@dataclass(frozen=True)
class Totals:
    batches: dict[str, Counter[str]] = field(default_factory=dict)
    latest: str = DEFAULT_BATCH  # the batch that ran last
    ended: float = 0

    @property
    def needy(self) -> int:
        return sum(counts[state] for counts in self.batches.values() for state in NEEDY)


@dataclass(frozen=True)
class Group:
    """The rows of one batch that ended in one way for one cause."""

    batch: str
    state: str
    cause: str
    count: int
    entries: list[Entry]  # some of them


def totals(workflow: Workflow) -> Totals:
    with _opened(workflow) as ledger:
        if not (ledger and (last := listing.last_ended(ledger))):
            return Totals()
        batches = {name: Counter[str](dict(counts.items())) for name, counts in ledger.totals().items()}
        for name, counts in batches.items():
            if counts.pop("sending", 0):
                counts.update(entry.state for entry in _being_sent(_batch(ledger, name)))
        return Totals(batches, *last)


def page(workflow: Workflow, batch: str, state: str, text: str, start: int, size: int) -> tuple[int, list[Entry]]:
    """How many rows fit, and `size` of them. An empty `state` or `text` fits every row."""
    with _opened(workflow, batch) as ledger:
        if not ledger:
            return 0, []
        stored = [each for each in ledger.totals().get(ledger.batch, ()) if state in ("", each)]
        cut_off = ["sending"] if any(entry.state == state for entry in _being_sent(ledger)) else []
        count, entries = listing.page(ledger, [*stored, *cut_off], text, start, size)
        return count, [as_it_stands(entry, ledger.store.now()) for entry in entries]


def groups(workflow: Workflow, start: int, size: int, only: tuple[str, str, str] | None = None) -> list[Group]:
    """`only` is one group's batch, state and cause."""
    found = []
    with _opened(workflow) as opened:
        for name in opened.totals() if opened else ():
            assert opened
            ledger = _batch(opened, name)
            causes, now = listing.causes(ledger, NEEDY), ledger.store.now()
            for entry in (entry for entry in _being_sent(ledger) if entry.state in NEEDY):
                causes.setdefault((entry.state, entry.cause or ""), []).append(entry.fingerprint)
            for (state, cause), fingerprints in causes.items():
                if only in (None, (name, state, cause)):
                    entries = listing.with_fingerprints(ledger, fingerprints[start : start + size])
                    standing = [as_it_stands(entry, now) for entry in entries]
                    found.append(Group(name, state, cause, len(fingerprints), standing))
    return sorted(found, key=lambda group: (NEEDY.index(group.state), -group.count))


def entry(workflow: Workflow, batch: str, fingerprint: str) -> Entry | None:
    with _opened(workflow, batch) as ledger:
        found = ledger and ledger.get(fingerprint)
        return as_it_stands(found, ledger.store.now()) if ledger and found else None


def heals(workflow: Workflow) -> Counter[Heal]:
    """The renamed controls that recent rows followed, and that no person has accepted yet."""
    with _opened(workflow) as ledger:
        followed = listing.heals(ledger, _ROWS_FOR_HEALS) if ledger else Counter()
    targets = dict(enumerate((step.target for step in workflow.steps), 1))
    return Counter(
        {
            heal: count
            for heal, count in followed.items()
            if (target := targets.get(heal.step)) and target.name == heal.was and heal.now not in target.also
        }
    )


def _being_sent(ledger: Ledger) -> list[Entry]:
    return [as_it_stands(entry, ledger.store.now()) for entry in ledger.in_states("sending")]


def _batch(ledger: Ledger, name: str) -> Ledger:
    return Ledger(ledger.workflow, ledger.store, name)


@contextlib.contextmanager
def _opened(workflow: Workflow, batch: str | None = None) -> Iterator[Ledger | None]:
    if not (workflow.folder / FILE).exists():
        yield None
        return
    with contextlib.closing(Ledger(workflow, None, batch, only_to_look=True)) as ledger:
        yield ledger
