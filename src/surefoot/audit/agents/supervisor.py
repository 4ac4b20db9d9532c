"""A program that runs a command and leaves none of its processes behind: `supervisor COMMAND...`.

The first line of stdin goes to the command. When stdin closes, the command is killed. So the agent also dies when
the audit itself is killed.
"""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time

import psutil

from surefoot.audit.agents import systems

_KILL_SECONDS = 10


def _kill_all(agent: subprocess.Popen[bytes]) -> None:
    supervisor, deadline = psutil.Process(), time.monotonic() + _KILL_SECONDS
    if sys.platform != "win32":
        # Listing processes takes a while. A stopped process spends nothing meanwhile, and leaves no new orphan.
        with contextlib.suppress(OSError):
            os.killpg(agent.pid, signal.SIGSTOP)
    while (descendants := supervisor.children(recursive=True)) and time.monotonic() < deadline:
        for process in descendants:
            with contextlib.suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(descendants, timeout=0.02)
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(agent.pid, signal.SIGKILL)


def _hand_over(request: bytes, agent: subprocess.Popen[bytes]) -> None:
    """A long request does not fit the pipe, so this returns only once the agent reads it, or has ended."""
    assert agent.stdin
    with contextlib.suppress(OSError), agent.stdin:
        agent.stdin.write(request)


def main(command: list[str]) -> int:
    systems.hold_descendants()
    request = sys.stdin.buffer.readline()
    try:
        agent = subprocess.Popen(command, stdin=subprocess.PIPE, **systems.APART)
    except OSError as error:
        print(f"{command[0]} did not start: {error.strerror}.", file=sys.stderr, flush=True)
        return 1
    threading.Thread(target=_hand_over, args=(request, agent), daemon=True).start()
    stdin_reader = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    stdin_reader.start()
    while agent.poll() is None and stdin_reader.is_alive():
        stdin_reader.join(0.01)
    failed = agent.returncode != 0
    _kill_all(agent)
    return int(failed)


if __name__ == "__main__":
    os._exit(main(sys.argv[1:]))  # a thread may still wait on a pipe, which on Windows can hold up an orderly exit
