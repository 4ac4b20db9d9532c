"""A studio from its start to its end."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

from surefoot.studio import loopback
from surefoot.studio.app import build_app
from surefoot.studio.state import Studio
from surefoot.studio.watches import watching


@contextlib.contextmanager
def serve(folder: Path, port: int, attach: str | None = None) -> Iterator[str]:
    """Yields the address that lets a browser in. At the end, rows that are under way are finished first."""
    token = secrets.token_urlsafe(32)
    with loopback.listening(port, "Give another with --port.") as listener:
        port = listener.getsockname()[1]
        with (
            contextlib.closing(Studio(folder, attach)) as studio,
            watching(studio),
            loopback.serving(build_app(studio, token, port), listener),
        ):
            yield f"http://{loopback.HOST}:{port}/?token={token}"
