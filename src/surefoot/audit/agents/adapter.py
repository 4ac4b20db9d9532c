"""What an agent written in Python implements, returns and calls."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

SCREENSHOT_VARIABLE = "SUREFOOT_SCREENSHOT"
"""In an agent's environment: the path at which it may leave a picture of its screen."""

channel: int | None = None
"""The file descriptor that the audit reads. It is set only in the process of an adapter or a stub."""
after_step: Callable[[float], None] | None = None
"""Ends an adapter's process once it has crossed a cap. It is set only in that process."""


@dataclass(frozen=True)
class AgentRunResult:
    """The agent's own claim. `steps` and `cost_usd` are the run's totals, including the reported steps."""

    success: bool
    steps: int = 0
    cost_usd: float = 0.0


class ExternalAgentAdapter(Protocol):
    """Wraps an agent for `surefoot audit --agent MODULE:NAME`. Each run loads it in a new process."""

    architecture_class: str
    """The label in the report: "Tool A", never a vendor."""

    def estimate_cost_usd(self, task: str) -> float:
        """What one run is expected to cost. It must spend nothing."""

    def run_task(self, task: str, target_url: str, *, max_steps: int) -> AgentRunResult:
        """Do the task, which is given in English, in the app at `target_url`."""


def report_step(cost_usd: float = 0.0) -> None:
    """Call it after each step with that step's cost. If a cap is crossed it does not return.

    Outside an audit it does nothing.
    """
    send(step=True, cost_usd=float(cost_usd))
    if after_step:
        after_step(float(cost_usd))


def send(**message: object) -> None:
    if channel is not None:
        os.write(channel, f"{json.dumps(message, default=repr)}\n".encode())
