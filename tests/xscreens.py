"""Real X servers of the tests' own, Xvfb, TigerVNC and x11vnc, on free displays and loopback ports."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
from cryptography.hazmat.primitives.ciphers import Cipher, modes

_PASSWORD_FILE_KEY = bytes.fromhex("e84ad660c4721ae0")  # the same in every VNC program


def until(condition, seconds=30):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.01)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class XScreen:
    """A context manager. `display` is for DISPLAY; on VNC, `url` is for surefoot."""

    def __init__(self):
        self._stack = contextlib.ExitStack()
        self.folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        self.display = self.url = self.port = self.server = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def serve(self, *command):
        common = ["-dpi", "96", "-nolisten", "tcp", "-noreset", "-displayfd", "1"]
        self.server = self.start(*command, *common, stdout=subprocess.PIPE)
        number = self.server.stdout.readline().strip()
        assert number, f"{command[0]} did not start."
        self.display = self.env["DISPLAY"] = f":{number}"
        return self

    def start(self, *command, **options):
        """Starts a program on this screen, and ends it with the screen."""
        assert shutil.which(command[0]), f"{command[0]} is not installed. Run scripts/install-test-servers."
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "encoding": "utf-8"} | options
        program = subprocess.Popen(list(map(str, command)), env=self.env, cwd=self.folder, **options)
        self._stack.enter_context(program)
        self._stack.callback(program.terminate)
        return program

    def run(self, *command):
        return subprocess.run(list(map(str, command)), env=self.env, check=True, capture_output=True, text=True).stdout

    def xdotool(self, *words):
        return self.run("xdotool", *words)

    def manage_windows(self):
        self.start("openbox", "--startup", "touch managed")
        until((self.folder / "managed").exists)

    def password_file(self, password):
        cipher = Cipher(TripleDES(_PASSWORD_FILE_KEY * 3), modes.ECB()).encryptor()
        path = self.folder / "passwd"
        path.write_bytes(cipher.update(password.encode()[:8].ljust(8, b"\0")))
        return path


def xvfb(size="800x600"):
    return XScreen().serve("Xvfb", "-screen", "0", f"{size}x24")


def x11vnc(*options):
    """A server that polls the screen of another."""
    screen = xvfb()
    screen.port = free_port()
    screen.url = f"vnc://127.0.0.1:{screen.port}"
    listening = ["-localhost", "-noipv6", "-rfbport", screen.port, "-nopw"]
    server = screen.start("x11vnc", "-noshm", *listening, *options, stdout=subprocess.PIPE)
    screen._stack.callback(server.kill)  # it can hang as it handles SIGTERM
    assert server.stdout.readline().startswith("PORT="), "x11vnc did not start."
    return screen


def xvnc(*options, size="800x600", password=None):
    screen = XScreen()
    screen.port = free_port()
    screen.url = f"vnc://127.0.0.1:{screen.port}"
    security = ["VncAuth", "-PasswordFile", screen.password_file(password)] if password else ["None"]
    listening = ["-interface", "127.0.0.1", "-rfbport", screen.port, "-UseBlacklist=0"]
    return screen.serve(
        "Xtigervnc", "-geometry", size, "-depth", "24", *listening, "-SecurityTypes", *security, *options
    )
