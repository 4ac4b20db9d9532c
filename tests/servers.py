"""What the tests' database servers share."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
"""The servers refuse to run as root."""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextlib.contextmanager
def folder_of_a_server():
    with tempfile.TemporaryDirectory() as folder:
        if USER:
            shutil.chown(folder, USER)
        yield folder


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)


@contextlib.contextmanager
def process(command, folder, connect):
    """Runs a server for the length of the block, which begins once `connect` raises nothing."""
    program = shutil.which(command[0], path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    assert program, f"{command[0]} is not installed. `make test` installs it."
    log = Path(folder, "output")

    def answers():
        assert server.poll() is None, log.read_text()
        with contextlib.suppress(Exception):
            connect()
            return True

    with (
        log.open("w") as output,
        subprocess.Popen([program, *command[1:]], user=USER, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            until(answers)
            yield
        finally:
            server.kill()
