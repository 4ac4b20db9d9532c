"""The caps on cost, steps and runs, and what has been spent."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from decimal import Decimal

from surefoot.errors import SurefootError

GRACE_SECONDS = 1.0
"""How long an agent may live after the gateway has refused a call, so that it can read the refusal."""
_MOST_DOLLARS = 1e15


def dollars(value: object) -> Decimal | None:
    """An amount that adds up exactly, or None if the value is negative, not finite or no number."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < _MOST_DOLLARS:
        return None
    return Decimal(str(round(abs(value), 12)))  # 0.1 + 0.2 arrives as 0.30000000000000004


def amount(value: object, what: str) -> Decimal:
    if (found := dollars(value)) is None:
        raise SurefootError(f"{what} is {value}. Give a finite amount of dollars, 0 or more.")
    return found


def money(usd: Decimal | float) -> str:
    """With cents, and with more digits where it has any: $0.50, $0.0004."""
    whole, _, fraction = f"{Decimal(str(usd)):,.6f}".partition(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"


class CostGuard:
    """Any thread may call it. Once `abort_reason` is set it stays, and no run or model call is admitted."""

    def __init__(self, max_cost_usd: float, max_steps: int, max_runs: int) -> None:
        self.max_cost = amount(max_cost_usd, "--max-cost-usd")
        self.max_steps = max_steps
        self.max_runs = max_runs
        self.spent = Decimal(0)
        """Includes the worst case of each model call whose real cost is not yet known."""
        self.abort_reason = ""
        """This goes into the report, so it must never quote the agent."""
        self.kill_at = math.inf
        """When the agent must die, on the monotonic clock."""
        self.largest_reservation = Decimal(0)
        """Of all that were asked for, also in vain."""
        self.on_spend: Callable[[Decimal], None] = lambda _spent: None
        self._runs = 0
        self._unreported = Decimal(0)  # the estimates of the runs that reported no cost
        self._lock = threading.RLock()
        self._cap_text = f"the cost cap of {money(self.max_cost)}"

    def abort(self, reason: str, *, grace: bool = False) -> None:
        with self._lock:
            self.abort_reason = self.abort_reason or reason
            self.kill_at = min(self.kill_at, time.monotonic() + (GRACE_SECONDS if grace else 0))

    def begin(self, spent: Decimal, costs: Sequence[Decimal], estimate: Decimal) -> None:
        """The caps are for the whole audit, so what it spent and ran before it was resumed counts."""
        self.spent, self._runs = spent, len(costs)
        for cost in costs:
            self.end_run(cost, estimate)

    def admit_run(self, estimate: Decimal) -> bool:
        with self._lock:
            if self._runs >= self.max_runs:
                self.abort(f"it reached --max-runs {self.max_runs}")
            if self.spent + self._unreported + estimate > self.max_cost:
                held = f", with {money(self._unreported)} for runs that reported no cost" if self._unreported else ""
                self.abort(f"the next run, estimated at {money(estimate)}, would cross {self._cap_text}{held}")
            self._runs += 1
            return not self.abort_reason

    def end_run(self, cost: Decimal, estimate: Decimal) -> None:
        """A run that reported no cost is not known to be free, so its estimate still counts against later runs."""
        if not cost:
            self._unreported += estimate

    def check_steps(self, steps: int) -> None:
        if steps > self.max_steps:
            self.abort(f"the agent crossed the cap of {self.max_steps} steps in one run")

    def book(self, usd: Decimal) -> None:
        with self._lock:
            self.spent += usd
            self.on_spend(self.spent)
            if self.spent > self.max_cost:
                self.abort(f"the agent crossed {self._cap_text}")

    def reserve(self, worst: Decimal) -> bool:
        """Books a call's worst case, if that fits. The caller books the difference once it knows the real cost."""
        with self._lock:
            self.largest_reservation = max(self.largest_reservation, worst)
            if self.spent + worst > self.max_cost:
                self.abort(f"a model call that might cost {money(worst)} would cross {self._cap_text}", grace=True)
            if not self.abort_reason:
                self.book(worst)
            return not self.abort_reason
