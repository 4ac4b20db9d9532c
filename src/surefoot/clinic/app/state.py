"""What a running clinic knows beyond its database: the drift, the fault, and who is signed in."""

import secrets
import threading
from dataclasses import dataclass, field

from starlette.requests import Request

from surefoot.clinic.app.store import Row, Store
from surefoot.clinic.drifts import DRIFTS
from surefoot.clinic.faults import FAULTS

USERNAME = "nurse"
PASSWORD = "practice-only"
CLINICIAN = "Sam Exemplar, RN"
COOKIE = "clinic_session"


@dataclass
class ClinicState:
    store: Store
    front_desk: bool = False
    drift: str | None = None
    fault: str = "ok"
    sign_ins: int = 0
    reply_seconds: float = 0
    closing: threading.Event = field(default_factory=threading.Event)
    _sessions: set[str] = field(default_factory=set)
    # The sessions that have dismissed the current drift's notice or survey.
    _dismissed: set[str] = field(default_factory=set)

    def set_drift(self, name: str | None) -> None:
        if name is not None and name not in DRIFTS:
            raise ValueError(f"No drift is called {name!r}. Choose from: {', '.join(DRIFTS)}.")
        self.store.arrange(name)
        self._dismissed.clear()
        self.drift = name

    def set_fault(self, name: str) -> None:
        if name not in FAULTS:
            raise ValueError(f"No fault is called {name!r}. Choose from: {', '.join(FAULTS)}.")
        self.fault = name

    def referrals(self) -> list[Row]:
        return self.store.referrals(by_name=self.drift == "sort")

    def open_session(self) -> str:
        token = secrets.token_urlsafe()
        self._sessions.add(token)
        self.sign_ins += 1
        return token

    def end_session(self, request: Request) -> None:
        self._sessions.discard(request.cookies.get(COOKIE, ""))

    def signed_in(self, request: Request) -> bool:
        return request.cookies.get(COOKIE) in self._sessions

    def interrupts(self, request: Request, drift: str) -> bool:
        """Whether this drift is on, and the session has yet to dismiss what it shows."""
        return self.drift == drift and request.cookies.get(COOKIE) not in self._dismissed

    def dismiss(self, request: Request, drift: str) -> None:
        if self.drift == drift and self.signed_in(request):
            self._dismissed.add(request.cookies[COOKIE])
