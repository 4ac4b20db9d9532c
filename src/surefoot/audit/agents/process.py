"""One run of an agent's process: start it, follow what it says, and end it."""

import contextlib
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import IO, Any, Literal

from surefoot.audit.agents import systems
from surefoot.audit.caps import CostGuard, dollars
from surefoot.audit.log import Log

Ending = Literal["claimed", "silent", "crashed", "out of time", "aborted"]

LINGER_SECONDS = 5.0
"""How long an agent may take to exit after its claim."""
_LONGEST_LINE = 1 << 20
_POLL_SECONDS = 0.01


@dataclass(frozen=True)
class Attempt:
    claim: bool | None
    ending: Ending
    steps: int


@contextlib.contextmanager
def supervised(
    command: Sequence[str], request: Mapping[str, object], env: Mapping[str, str], *readers: Callable[[IO[bytes]], None]
) -> Iterator[subprocess.Popen[bytes]]:
    """Runs the command, with `readers` on its stdout and stderr. After the block none of its processes is alive."""
    supervisor = subprocess.Popen(
        [sys.executable, "-P", "-m", "surefoot.audit.agents.supervisor", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONUNBUFFERED": "1", **env},  # a step that waits in a buffer is seen too late
        **systems.APART,
    )
    assert supervisor.stdin and supervisor.stdout and supervisor.stderr

    def read(reader: Callable[[IO[bytes]], None], stream: IO[bytes]) -> None:
        with stream:
            reader(stream)

    pairs = zip(readers, (supervisor.stdout, supervisor.stderr), strict=True)
    threads = [threading.Thread(target=read, args=pair, daemon=True) for pair in pairs]
    try:
        for thread in threads:
            thread.start()
        supervisor.stdin.write(f"{json.dumps(request)}\n".encode())
        supervisor.stdin.flush()
        yield supervisor
    finally:
        supervisor.stdin.close()
        supervisor.wait()
        for thread in threads:
            thread.join(LINGER_SECONDS)  # a process that could not be killed may hold the pipe open


def copy_to(log: Log) -> Callable[[IO[bytes]], None]:
    def copy(stream: IO[bytes]) -> None:
        while chunk := os.read(stream.fileno(), 1 << 16):
            log.add(chunk)

    return copy


def message_in(line: bytes) -> dict[str, Any]:
    """The line as a JSON object. Any other line gives an empty one."""
    text = line.decode("utf-8-sig", errors="replace")
    if text.lstrip().startswith("{"):
        with contextlib.suppress(ValueError, RecursionError):
            return dict(json.loads(text))
    return {}


class OutputReader:
    """Reads an agent's stdout: books its steps, notes its claim, and logs every line."""

    def __init__(self, guard: CostGuard, log: Log) -> None:
        self._guard = guard
        self._log = log
        self._reported_cost = Decimal(0)
        self.steps = 0
        self.claim: bool | None = None
        self.last_message_at = time.monotonic()
        self.too_late = False

    def read(self, stream: IO[bytes]) -> None:
        at_line_start = True
        while line := stream.readline(_LONGEST_LINE):
            self._log.add(line)
            if at_line_start:
                self._take(message_in(line))
            at_line_start = line.endswith(b"\n")

    def _take(self, message: dict[str, Any]) -> None:
        # `{"step": 7, "cost_usd": 1}` breaks the protocol, but the money was spent.
        is_step = message.get("step") is True or {"step", "cost_usd"} <= message.keys()
        if not is_step and "success" not in message:
            return
        self.last_message_at = time.monotonic()
        if isinstance(message.get("success"), bool) and not (self.too_late or self._guard.abort_reason):
            self.claim = message["success"]
        cost = Decimal(0) if message.get("cost_usd") is None else dollars(message["cost_usd"])
        if cost is None:
            self._guard.abort("the agent reported a cost that is negative, not finite or no number")
            cost = Decimal(0)
        if is_step:
            self.steps += 1
        else:  # a claim may carry the run's totals
            cost = max(cost - self._reported_cost, Decimal(0))
            self.steps = max(self.steps, message["steps"] if type(message.get("steps")) is int else 0)
        self._reported_cost += cost
        self._guard.book(cost)
        self._guard.check_steps(self.steps)


def attempt(
    command: Sequence[str],
    request: Mapping[str, object],
    env: Mapping[str, str],
    *,
    guard: CostGuard,
    log: Log,
    max_seconds: float,
    stop: threading.Event,
) -> Attempt:
    output = OutputReader(guard, log)
    deadline = time.monotonic() + max_seconds
    with supervised(command, request, env, output.read, copy_to(log)) as supervisor:
        while supervisor.poll() is None and time.monotonic() < guard.kill_at and not stop.is_set():
            time.sleep(_POLL_SECONDS)  # `stop.wait` would hold a lock that the signal handler needs
            now = time.monotonic()
            if now > deadline or (output.claim is not None and now > output.last_message_at + LINGER_SECONDS):
                break
        output.too_late = supervisor.returncode is None
    if output.claim is not None:
        return Attempt(output.claim, "claimed", output.steps)
    if guard.abort_reason or stop.is_set():
        return Attempt(None, "aborted", output.steps)
    if output.too_late:
        return Attempt(None, "out of time", output.steps)
    return Attempt(None, "crashed" if supervisor.returncode else "silent", output.steps)
