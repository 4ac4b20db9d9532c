"""Runs a clinic on loopback, in a thread."""

import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

import uvicorn
from starlette.types import ASGIApp

from surefoot.clinic.app.site import build_app
from surefoot.clinic.app.state import ClinicState
from surefoot.clinic.app.store import Store


class Clinic:
    """A freshly seeded clinic in `folder`, served at `url` for the length of a `with` block."""

    url: str

    def __init__(
        self,
        folder: Path,
        drift: str | None = None,
        extra_patients: int = 0,
        fault: str = "ok",
        *,
        front_desk: bool = False,
        middleware: Callable[[ASGIApp], ASGIApp] = lambda app: app,
    ) -> None:
        """`front_desk` adds the pages on which a referral is changed and a patient is registered."""
        self._middleware = middleware
        self.database = folder / "clinic.db"
        self.database_url = f"sqlite:///{self.database}"
        self._state = ClinicState(Store(self.database), front_desk)
        self._state.store.seed(extra_patients)
        self._state.set_drift(drift)
        self._state.set_fault(fault)
        self._running = ExitStack()

    def __enter__(self) -> Self:
        self.url = self._running.enter_context(serve(self._middleware(build_app(self._state))))
        self._state.closing.clear()
        return self

    def __exit__(self, *_: object) -> None:
        self._state.closing.set()
        self._running.close()

    @property
    def patients(self) -> list[str]:
        """The names on the referral list, from the top."""
        return [referral["name"] for referral in self._state.referrals()]

    @property
    def sign_ins(self) -> int:
        """How many sign-ins have succeeded."""
        return self._state.sign_ins

    def set_drift(self, name: str | None) -> None:
        """Replace the drift. Sessions and encounters stay.

        Some drifts add or remove patients and referrals, so take a ground-truth snapshot after this call.
        """
        self._state.set_drift(name)

    def delay_replies(self, seconds: float) -> None:
        """From now on, wait this long before every answer."""
        self._state.reply_seconds = seconds

    def set_fault(self, name: str) -> None:
        """Choose how every save goes from now on.

        `stale` needs a colleague's encounter to lose. Only Jane Sample has one, so only her first save loses it.
        """
        self._state.set_fault(name)


@contextmanager
def serve(app: ASGIApp) -> Iterator[str]:
    """Yields the URL at which a thread serves the app."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="critical",
        access_log=False,
        # Closing an idle connection can race with the browser's next request on it.
        timeout_keep_alive=3600,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    # The socket listens before the thread starts, so an early request queues and nobody has to wait for start-up.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # Accepted sockets inherit this. Without it a reply's body waits 40 ms for the ACK of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        # Off the main thread, uvicorn installs no signal handlers.
        thread = threading.Thread(target=server.run, args=([listener],), name="loopback", daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
