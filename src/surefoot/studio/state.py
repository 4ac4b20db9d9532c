"""What a running studio knows beyond its folder: what is under way, and the secrets that were typed."""

import contextlib
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from surefoot.author.record import recording
from surefoot.batch.settings import DEFAULT_TIMEOUT, Settings
from surefoot.clinic import PASSWORD
from surefoot.errors import SurefootError
from surefoot.service.kept_secrets import secrets_for
from surefoot.service.unattended.watching import Watch
from surefoot.studio import advice
from surefoot.studio.activity import Activity
from surefoot.studio.practice import Practice
from surefoot.studio.uploads import Uploads
from surefoot.text.quoting import quoted
from surefoot.text.secrets import Secrets, redacted
from surefoot.workflow import addresses
from surefoot.workflow.model import FILE, Workflow

OWN_FOLDER = ".studio"
_ENDED_KEPT = 5  # for each workflow
_MESSAGES_KEPT = 50


@dataclass(frozen=True)
class Message:
    text: str
    is_good: bool = True


class Studio:
    def __init__(self, folder: Path, attach: str | None = None) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SurefootError(f"Cannot use {folder} as a folder: {error.strerror}. Give another.") from None
        self.folder, self.attach = folder.resolve(), attach
        self.uploads = Uploads(self.folder / OWN_FOLDER / "sheets")
        self.practice = Practice(self.folder / OWN_FOLDER / "practice")
        self.watches: dict[str, Watch] = {}
        self.messages: dict[str, Message] = {}
        """What a page says once something has been done, by an id that its address has."""
        self.timeouts: dict[str, float] = {}
        """The seconds that each workflow's last run waited for a step. Whatever else it does then waits as long."""
        self.unfinished: dict[Path, Secrets] = {}
        """What was typed in a recording that is no workflow yet. Its rehearsal will need that."""
        self._activities: dict[str, Activity] = {}
        self._typed: dict[tuple[Path, str], dict[str, str]] = {}
        self._lock = threading.Lock()
        self._is_closing = False
        with contextlib.suppress(SurefootError):  # a run will say that the app is not up
            if self.practice.was_used:
                self.practice.open()

    def folders(self) -> dict[str, Path]:
        """Those that hold a workflow or a recording, by name. The studio's own folder may be one."""
        found = {}
        for path in sorted([self.folder, *self.folder.iterdir()], key=lambda path: path.name.casefold()):
            with contextlib.suppress(OSError):
                holds_one = (path / FILE).is_file() or (path / recording.FILE).is_file()
                if holds_one and path.resolve().is_relative_to(self.folder):
                    found[path.name] = path
        return found

    def inside(self, relative: str) -> Path:
        with contextlib.suppress(OSError, ValueError):
            if (path := (self.folder / relative).resolve()).is_relative_to(self.folder) and path != self.folder:
                return path
        raise SurefootError(f"{quoted(relative)} is not inside the studio's folder. Give a place that is.")

    def typed(self, workflow: Workflow) -> dict[str, str]:
        """The secrets that were typed for it. They stay in memory, and are for the host that they were typed for."""
        for_practice = {"password": PASSWORD} if self.practice.is_at(workflow.url) else {}
        return self._typed.setdefault((workflow.folder, addresses.host(workflow.url)), for_practice)

    def secrets(self, workflow: Workflow) -> Secrets:
        return secrets_for(workflow, self.typed(workflow))

    def settings(self, workflow: str) -> Settings:
        return Settings(attach=self.attach, timeout=self.timeouts.get(workflow, DEFAULT_TIMEOUT))

    def for_page(self, message: str) -> str:
        """Without secrets, and without the folders and the commands that a person need not know of."""
        message = redacted(message, [value for typed in list(self._typed.values()) for value in typed.values()])
        return self.uploads.without_folders(advice.for_studio(message)).replace(str(self.folder / "_")[:-1], "")

    def say(self, message: Message) -> str:
        """Returns the message's id."""
        with self._lock:
            self.messages = dict(list(self.messages.items())[-_MESSAGES_KEPT:]) | {(id_ := new_id()): message}
        return id_

    def activity(self, id_: str) -> Activity | None:
        return self._activities.get(id_)

    def latest(self, workflow: str) -> Activity | None:
        return next((each for each in reversed(list(self._activities.values())) if each.workflow == workflow), None)

    def busy_with(self, workflow: str) -> Activity | None:
        return latest if (latest := self.latest(workflow)) and not latest.is_over else None

    def start(self, activity: Activity, work: Callable[[Activity], str | None]) -> Activity:
        """A form gives its activity's id, so a form that is sent twice starts one. Returns the one that counts."""
        with self._lock:
            if earlier := self._activities.get(activity.id):
                return earlier
            if self._is_closing:
                raise SurefootError("The studio is closing.")
            if busy := self.busy_with(activity.workflow):
                raise SurefootError(f"This workflow is busy: {busy.title}. Wait for that, or stop it.")
            ended = [each for each in self._activities.values() if each.workflow == activity.workflow]
            for old in ended[:-_ENDED_KEPT]:
                del self._activities[old.id]
            self._activities[activity.id] = activity
            activity.start(work)
        return activity

    def close(self) -> None:
        with self._lock:
            self._is_closing = True
        for activity in self._activities.values():
            activity.is_cancelled = True
            activity.stop.set()
        for activity in self._activities.values():
            activity.ended.wait()
        self.practice.close()


def new_id() -> str:
    return secrets.token_hex(8)
