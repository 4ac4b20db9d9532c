"""A real PostgreSQL of the tests' own, on loopback, with password authentication."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote

PASSWORD = "p@ss/word: 7"


def program(name):
    debian = max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    found = shutil.which(name) or debian
    assert found, "PostgreSQL is not installed. `make test` installs it."
    return found


@dataclass
class Server:
    port: int
    start: Callable[[], None]
    stop: Callable[[], None]  # as in a crash

    def url(self, name):
        return f"postgresql://clerk:{quote(PASSWORD, safe='')}@127.0.0.1:{self.port}/{name}"


@contextlib.contextmanager
def serving():
    """Yields the port."""
    with running() as server:
        yield server.port


@contextlib.contextmanager
def running(fsync="off"):
    """PostgreSQL refuses to run as root."""
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [program(name), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb", "-U", "clerk", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--locale=C", "--no-sync"
        )
        start = partial(
            run, "pg_ctl", "start", "-l", "log", "-o", f"-p {port} -h 127.0.0.1 -k {folder} -c fsync={fsync}"
        )
        server = Server(port, start, partial(run, "pg_ctl", "stop", "-m", "immediate"))
        server.start()
        try:
            yield server
        finally:
            server.stop()
