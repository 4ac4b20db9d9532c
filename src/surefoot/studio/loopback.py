"""Serves an app to this computer alone."""

import contextlib
import socket
import threading
from collections.abc import Iterator

import uvicorn
from starlette.types import ASGIApp

from surefoot.errors import SurefootError

HOST = "127.0.0.1"


def listening(port: int, advice: str) -> socket.socket:
    """On a free port, if `port` is 0."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SurefootError(f"Cannot listen on port {port}: {error.strerror}. {advice}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextlib.contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[None]:
    """No request is logged, since the first one has the token."""
    config = uvicorn.Config(app, lifespan="off", ws="none", log_level="error", timeout_graceful_shutdown=2)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    with listener:
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()
