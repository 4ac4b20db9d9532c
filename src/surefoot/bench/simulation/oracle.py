"""Judges a history by the model's own data. It shares no code with what it judges."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping

from surefoot.bench.simulation.scenario import SERVER_FAULTS
from surefoot.bench.simulation.world import World, code_of

SUCCESSES = ("verified", "unverified", "skipped", "read")


def _plain(name: str) -> list[str]:
    return unicodedata.normalize("NFC", name).lower().split()


def customer_of(world: World, row: Mapping[str, str]) -> str | None:
    """None if no customer has the row's name, or several have."""
    fitting = [key for key, name in world.names.items() if _plain(name) == _plain(row["name"])]
    return fitting[0] if len(fitting) == 1 else None


def wrong_writes(world: World) -> Iterator[str]:
    sheet = world.scenario.sheet()
    for delivery in world.deliveries:
        row = sheet[delivery.row - 1]
        if delivery.name and (delivery.name != row["name"] or _plain(delivery.name) in map(_plain, delivery.found)):
            yield f"a second record with one key: {delivery}"
        elif not delivery.name and delivery.customers != (customer_of(world, row),):
            yield f"a write to another record: {delivery}"
        elif not delivery.commit or delivery.text != row.get(f"note{delivery.commit}", ""):
            yield f"a write that the row did not ask for: {delivery}"
    # A write that the server has refused, and so not made, may be sent again.
    counts = Counter((each.row, each.commit) for each in world.deliveries if each.fault not in ("refuses", "complains"))
    yield from (f"row {row} sent commit {commit} twice" for (row, commit), count in counts.items() if count > 1)


def false_report(world: World, number: int, outcome: str, run: int | None) -> str | None:
    """Why this outcome is untrue at this moment, if it is. `run` reported it. With None, the ledger holds it."""
    task, row = world.scenario.task, world.scenario.sheet()[number - 1]
    taken = [each for each in world.deliveries if each.row == number and each.fault not in ("refuses", "complains")]
    if outcome == "halted" and any(run in (None, each.run) or each.run < (run or 0) for each in taken):
        return f"row {number} is halted, but was written: {taken}"
    if outcome in SUCCESSES and {each.commit for each in taken} != set(range(1, task.commits + 1)):
        return f"row {number} is {outcome}, but the app took only {taken}"
    if outcome == "verified" and run is not None:
        wanted = sorted(row[f"note{k}"] for k in range(1, task.notes + 1))
        found = sorted(
            note["text"]
            for note in world.notes
            if note["customer"] == customer_of(world, row) and note["text"] in wanted
        )
        if found != wanted or number in world.lost_notes:
            return f"row {number} is verified, but the data has {found}"
    return None


def false_output(world: World, number: int, outputs: Mapping[str, object]) -> str | None:
    name = world.scenario.sheet()[number - 1]["name"]
    codes = [code_of(key) for key, other in world.names.items() if _plain(other) == _plain(name)]
    return f"row {number} has another record's {outputs}" if outputs and outputs["code"] not in codes else None


def is_doable(world: World, number: int) -> bool:
    """Whether the row names one listed customer, or a new one, and the server handled its writes rightly."""
    harmed = any(each.row == number and each.fault in SERVER_FAULTS for each in world.deliveries)
    scenario, row = world.scenario, world.scenario.sheet()[number - 1]
    if scenario.task.shape == "creates":
        taken = (*scenario.customers, *scenario.unlisted, *(name for name, _ in scenario.rows[: number - 1]))
        return _plain(row["name"]) not in map(_plain, taken) and not harmed
    return customer_of(world, row) in world.listed and not harmed
