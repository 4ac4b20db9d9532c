"""Starts the unattended runs of the folder's workflows, for as long as the studio is open."""

import contextlib
import threading
from collections.abc import Iterator
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.service.unattended import plan
from surefoot.service.unattended.watching import Watch
from surefoot.studio.activity import Activity
from surefoot.studio.state import Studio, new_id
from surefoot.workflow.yaml.read import load


@contextlib.contextmanager
def watching(studio: Studio) -> Iterator[None]:
    stop = threading.Event()

    def keep_looking() -> None:
        while not stop.wait(1):
            with contextlib.suppress(OSError):
                start_what_is_due(studio)

    thread = threading.Thread(target=keep_looking, name="unattended", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def start_what_is_due(studio: Studio) -> None:
    for name, folder in studio.folders().items():
        with contextlib.suppress(SurefootError):  # the workflow's own pages show a plan that cannot be read
            _start_if_due(studio, name, folder)


def _start_if_due(studio: Studio, name: str, folder: Path) -> None:
    planned = plan.read(folder)
    for place in filter(None, (planned.inbox, planned.rows)):
        studio.inside(str(folder / place))
    if name not in studio.watches or studio.watches[name].plan != planned:
        studio.watches[name] = Watch(folder, planned)
    watch = studio.watches[name]
    watch.settings = studio.settings(name)
    if studio.busy_with(name) or not (due := watch.due()):
        return

    def work(activity: Activity) -> None:
        ran = watch.run(due, studio.secrets(load(folder)), activity.on_event, activity.stop)
        if ran and (files := ran[1].files):
            activity.rows.file = files[0]

    studio.start(Activity(new_id(), name, f"Unattended run of {due.sheet.name}", "run"), work)
