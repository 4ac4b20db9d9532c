"""A screen of its own for a desktop app. The pauses stand in for a person's eyes."""

import contextlib
import subprocess
import time

import psutil

from apps.rig import install

_MAXIMISED = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<applications><application type="normal"><maximized>yes</maximized></application></applications></openbox_config>"""


class OnDesktop:
    """For an `App` whose positions are those of a 1280x800 screen."""

    url = "desktop"

    def open_screen(self):
        install.system("openbox", "xdotool", "fonts-dejavu-core", "fonts-ipafont-gothic", "xvfb")
        options = "-screen", "0", "1280x800x24", "-dpi", "96", "-nolisten", "tcp", "-noreset", "-displayfd", "1"
        screen = self.spawn("Xvfb", *options, stdout=subprocess.PIPE)
        self.variables["DISPLAY"] = display = ":" + screen.stdout.readline().decode().strip()
        # A clean environment keeps the user's own settings, theme and desktop out of it.
        self.environment = {name: self.environment[name] for name in ("PATH", "HOME")}
        self.environment |= {"DISPLAY": display, "LANG": "C.UTF-8", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        self.spawn("openbox", "--config-file", self.write("openbox.xml", _MAXIMISED), "--startup", "touch managed")
        self.wait((self.folder / "managed").exists)

    def await_window(self, title):
        self.run("timeout", 120, "xdotool", "search", "--sync", "--onlyvisible", "--name", title)
        self._pause(2)

    def _pause(self, seconds):
        """Counts only the time in which the app has nothing to do, so that a busy machine gets longer."""
        app, deadline = psutil.Process(self.children[-1].pid), time.monotonic() + 60
        while seconds > 0 and time.monotonic() < deadline:
            time.sleep(0.1)
            with contextlib.suppress(psutil.NoSuchProcess):
                threads = (thread for process in (app, *app.children(recursive=True)) for thread in process.threads())
                if all(psutil.Process(thread.id).status() != psutil.STATUS_RUNNING for thread in threads):
                    seconds -= 0.1

    def xdotool(self, *words, pause=0.5):
        self.run("xdotool", *words)
        self._pause(pause)

    def click(self, place, count=1, pause=0.5):
        self.xdotool("mousemove", *place, "click", "--repeat", count, 1, pause=pause)

    def replace_text(self, place, text, pause=0.5):
        self.click(place)
        self.xdotool("key", "ctrl+a")
        self.xdotool("type", "--delay", 40 if text.isascii() else 300, "--", text, pause=pause)

    def demonstrate(self, page):
        self.perform(None, self.shown.inputs)
