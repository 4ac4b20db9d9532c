"""When a workflow runs by itself, and `unattended.json`, where the studio keeps that."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from surefoot.errors import SurefootError
from surefoot.sheets import private_file
from surefoot.text import times
from surefoot.text.quoting import quoted

FILE = "unattended.json"
MOST_MINUTES = 7 * 24 * 60
_SATURDAY = 5


@dataclass(frozen=True)
class Plan:
    """Paths begin at the workflow's folder, unless they are absolute."""

    inbox: str = ""  # each sheet that lands in this folder is run
    rows: str = ""  # this sheet is run on the schedule
    at: tuple[str, ...] = ()  # times of day, by this computer's clock
    every: int = 0  # in minutes
    weekdays: bool = False  # the schedule rests on Saturday and Sunday
    equal_rows_too: bool = False  # equal rows of one sheet are each written
    format: Literal[1] = 1

    def __post_init__(self) -> None:
        for text in (text for text in self.at if times.time_of(text) is None):
            raise SurefootError(f"{quoted(text)} is no time of day. Write it as 07:30 or 5:00 pm.")
        if not 0 <= self.every <= MOST_MINUTES:
            raise SurefootError(f"The minutes between runs must be from 1 to {MOST_MINUTES:,}.")
        if self.at and self.every:
            raise SurefootError("Give times of day or the minutes between runs, not both.")
        if bool(self.rows) != bool(self.at or self.every):
            raise SurefootError("A schedule needs a sheet, and either times of day or the minutes between runs.")

    @property
    def is_on(self) -> bool:
        return bool(self.inbox or self.rows)

    def next_after(self, moment: datetime) -> datetime | None:
        return min((each for each in self._candidates(moment) if each > moment and not self._rests(each)), default=None)

    def _rests(self, moment: datetime) -> bool:
        return self.weekdays and moment.weekday() >= _SATURDAY

    def _candidates(self, moment: datetime) -> Iterable[datetime]:
        if self.every:
            soonest = moment + timedelta(minutes=self.every)
            monday = datetime.combine(soonest.date() + timedelta(days=7 - soonest.weekday()), datetime.min.time())
            return soonest, monday
        clocks = [clock for text in self.at if (clock := times.time_of(text)) is not None]
        return [datetime.combine(moment.date() + timedelta(days=days), clock) for days in range(4) for clock in clocks]


_PLAN = TypeAdapter(Plan)


def read(folder: Path) -> Plan:
    path = folder / FILE
    try:
        return _PLAN.validate_json(path.read_bytes())
    except FileNotFoundError:
        return Plan()
    except (OSError, ValidationError):
        raise SurefootError(f"{path} is damaged, or a newer surefoot wrote it. Delete it, or upgrade.") from None


def save(folder: Path, plan: Plan) -> None:
    try:
        with private_file.created(folder / FILE) as file:
            file.write(_PLAN.dump_json(plan, indent=1))
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}.") from None
