"""A Tk program on a real X screen: one demonstration with the mouse and keys, then other rows, judged by its file."""

import contextlib
import subprocess
from pathlib import Path

import numpy as np
import pytest
from xscreens import until, xvfb, xvnc

import surefoot
from surefoot.author.compile.folder import compile_folder
from surefoot.author.record.journal import Header
from surefoot.author.record.recorder import record
from surefoot.surfaces.choice import Access
from surefoot.surfaces.pixels.act.monitor import FrameMonitor
from surefoot.surfaces.pixels.displays import connect


class Orders:
    def __init__(self, screen):
        self.screen = screen
        screen.manage_windows()
        script = Path(__file__).with_name("orders.tcl")
        self._program = screen.start("wish", script, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._program.stdout.readline() == "ready\n"

    def ask(self, tcl):
        print(tcl, file=self._program.stdin, flush=True)
        return self._program.stdout.readline().strip()

    def place(self, part):
        until(lambda: self.ask(f"winfo viewable {part}") == "1")
        return [int(self.ask(f"winfo {what} {part}")) for what in ("rootx", "rooty", "width", "height")]

    @property
    def saved(self):
        path = self.screen.folder / "saved.tsv"
        return [tuple(line.split("\t")) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def demonstrate(orders):
    """Like a person, it lets the screen come to rest before each move."""
    with contextlib.closing(connect("desktop", password=str)) as display:
        monitor = FrameMonitor(display)

        def do(*words):
            assert isinstance(monitor.at_rest(0.3, 30), np.ndarray)
            orders.screen.xdotool(*words)
            monitor.note_input()

        def click(part, across=0.5, down=0.5, count=1):
            x, y, width, height = orders.place(part)
            do("mousemove", round(x + across * width), round(y + down * height), "click", "--repeat", count, 1)

        click(".list", 0.4, 0.25, count=2)
        click(".edit.note", 0.9)
        do("key", "ctrl+slash")
        do("type", "Shown once")
        click(".edit.carrier", 0.95)
        click(".edit.carrier.popdown", 0.3, 0.88)
        click(".edit.urgent", 0.1)
        click(".edit.save")
        until(lambda: orders.saved)
        do("mousemove", 700, 500)


@pytest.fixture(scope="module")
def workflow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orders") / "task"
    inputs = {"customer": "Ann Leeds", "note": "Shown once", "carrier": "Courier"}
    with xvfb() as screen, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", screen.display)
        patch.delenv("WAYLAND_DISPLAY", raising=False)
        orders = Orders(screen)
        with record(Header("desktop", inputs), folder, {}, Access(str)):
            demonstrate(orders)
        assert orders.saved == [("5232", "Shown once", "Courier", "1")]
    path = compile_folder(folder).folder / "workflow.yaml"
    path.write_text(path.read_text("utf-8") + "accept_lookalikes: true\n", "utf-8")
    return surefoot.load(folder)


@pytest.mark.parametrize("start", [xvfb, xvnc], ids=["desktop", "vnc"])
def test_other_rows_are_scrolled_to_and_written(workflow, start, monkeypatch):
    rows = [
        {"customer": "Hugo Lee", "note": "Zoë's parcel, 2 of 3, left with the porter at No. 14", "carrier": "Air"},
        {"customer": "Ann Lee", "note": "Paid", "carrier": "Post"},
    ][: 2 if start is xvfb else 1]
    with start() as screen:
        monkeypatch.setenv("DISPLAY", screen.display)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        orders = Orders(screen)
        results = surefoot.run(workflow, rows, url=screen.url, batch=start.__name__, timeout=20)
        assert [(result.outcome, result.reason) for result in results] == [("unverified", "")] * len(rows)
        assert orders.saved == [("5247", rows[0]["note"], "Air", "1"), ("5231", "Paid", "Post", "1")][: len(rows)]
