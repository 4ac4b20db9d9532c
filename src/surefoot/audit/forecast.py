"""Whether an audit's runs fit its caps, and what to set if they do not."""

import math
from dataclasses import dataclass
from decimal import Decimal

from surefoot.audit.caps import money
from surefoot.text.quoting import counted

REVIEW_SCREENSHOTS = 10
"""Some agents end a run with one call that shows the model this many of its screenshots."""


@dataclass(frozen=True)
class Forecast:
    runs: int  # that are still to do
    estimate: Decimal  # for each
    reserve: Decimal  # what the gateway may hold back for one call
    max_cost: Decimal
    max_runs: int
    done: int = 0
    spent: Decimal = Decimal(0)

    @property
    def projected(self) -> Decimal:
        return self.estimate * self.runs

    @property
    def needed(self) -> Decimal:
        """The lowest cap on cost that is enough, in whole cents."""
        return Decimal(math.ceil((self.spent + self.projected + self.reserve) * 100)) / 100

    @property
    def runs_that_fit(self) -> int:
        left = self.max_cost - self.spent - self.reserve
        paid = 0 if left < 0 else int(left / self.estimate) if self.estimate else self.runs
        return max(min(self.runs, paid, self.max_runs - self.done), 0)

    @property
    def advice(self) -> str:
        """The options that let every run take place. Empty if those that were given do."""
        too_dear = self.spent + self.projected + self.reserve > self.max_cost
        options = [f"--max-cost-usd {self.needed:.2f}"] if too_dear else []
        options += [f"--max-runs {self.done + self.runs}"] if self.done + self.runs > self.max_runs else []
        return " ".join(options)

    def in_words(self, label: str) -> str:
        earlier = f", after the {money(self.spent)} that is spent" if self.spent else ""
        text = f"{label}: {counted(self.runs, 'run')} at {money(self.estimate)} would cost {money(self.projected)}"
        text += f"{earlier}. "
        if self.reserve:
            text += (
                f"The gateway reserves the worst case of each call before it leaves, which is about "
                f"{money(round(self.reserve, 2))} for a call with {REVIEW_SCREENSHOTS} screenshots. "
            )
        caps = f"--max-cost-usd {money(self.max_cost)[1:]} and --max-runs {self.max_runs}"
        if not self.advice:
            return f"{text}That fits {caps}."
        sure = "are sure to " if self.reserve else ""
        some = f"Only {self.runs_that_fit}" if self.runs_that_fit else "None"
        return f"{text}{some} of them {sure}fit {caps}. Set {self.advice}."
