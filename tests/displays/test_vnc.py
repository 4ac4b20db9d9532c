import contextlib
import socket
import struct
import subprocess
import threading
import time

import numpy as np
import pytest
from xscreens import free_port, until, x11vnc, xvfb, xvnc

from surefoot.errors import SurefootError
from surefoot.surfaces.pixels.act.monitor import FrameMonitor
from surefoot.surfaces.pixels.displays import connect, rfb
from surefoot.surfaces.pixels.displays.framebuffer import Framebuffer

PASSWORD = "pä55 word, too long"


@pytest.mark.parametrize("minor", [3, 7, 8])
@pytest.mark.parametrize("password", [None, PASSWORD])
def test_signs_in_with_each_version_directly_and_through_the_relay(monkeypatch, minor, password):
    monkeypatch.setattr(rfb, "read_version", lambda wire: wire.read(12) and minor)
    with (
        xvnc(password=password) as screen,
        contextlib.closing(connect(screen.url, password=lambda: password)) as display,
    ):
        relay = display.watch(print, lambda: None)
        with contextlib.closing(connect(relay, password=lambda: password)) as viewer:
            assert viewer.frame().shape == (600, 800, 3)
        for address in (screen.url, relay) if password else ():
            with pytest.raises(SurefootError, match="refused the password") as refusal:
                connect(address, password=lambda: "guess")
            assert "guess" not in str(refusal.value)


def test_says_that_it_lacks_the_kind_of_sign_in():
    with xvnc("-SecurityTypes", "TLSNone") as screen, pytest.raises(SurefootError, match="VncAuth"):
        connect(screen.url, password=str)


def test_says_that_nothing_or_something_else_is_there():
    with pytest.raises(SurefootError, match=r"Cannot reach the VNC server.*refused"):
        connect(f"vnc://127.0.0.1:{free_port()}", password=str)
    with socket.create_server(("127.0.0.1", 0)) as other:
        threading.Thread(target=lambda: other.accept()[0].sendall(b"SSH-2.0-OpenSSH\n")).start()
        with pytest.raises(SurefootError, match="does not speak VNC"):
            connect(f"vnc://127.0.0.1:{other.getsockname()[1]}", password=str)


@pytest.mark.parametrize("target", ["vnc://", "vnc://127.0.0.1:port", "vnc://:hunter2@127.0.0.1:1", "laptop"])
def test_refuses_a_bad_target(target):
    with pytest.raises(SurefootError, match=r"vnc://HOST:PORT|SUREFOOT_SECRET") as refusal:
        connect(target, password=str)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("nearby", [True, False], ids=["Raw", "ZRLE"])
def test_every_pixel_arrives_also_when_copied_and_after_a_resize(start_session, nearby):
    random = np.random.default_rng(1)
    session = start_session("vnc")
    screen = session.screen
    session.window("toplevel .p; wm overrideredirect .p 1; wm geometry .p +0+0; image create photo shown")
    session.window("pack [label .p.l -image shown -bd 0 -padx 0 -pady 0 -highlightthickness 0]")
    with contextlib.closing(rfb.dial(("127.0.0.1", screen.port))) as wire:
        copy = Framebuffer(wire, *rfb.sign_in(wire, str), nearby=nearby)
        screen.xdotool("mousemove", 700, 500)
        for colours, run in [(1, 1), (2, 1), (4, 1), (13, 1), (100, 5), (5000, 4), (3, 1000), (5000, 1)]:
            palette = random.integers(0, 256, (colours, 3), np.uint8)
            picture = palette[random.integers(0, colours, 333 * 150).repeat(run)[: 333 * 150]].reshape(150, 333, 3)
            (screen.folder / "shown.ppm").write_bytes(b"P6 333 150 255\n" + picture.tobytes())
            session.window("shown read shown.ppm; update")
            until(lambda shown=picture: (copy.fresh()[:150, :333] == shown).all())
        session.window("wm geometry .p +7+20; update")
        until(lambda: (copy.fresh()[20:170, 7:340] == picture).all())

        with contextlib.closing(rfb.dial(("127.0.0.1", screen.port))) as other:
            rfb.sign_in(other, str)
            other.send(struct.pack(">BxHi", rfb.SET_ENCODINGS, 1, -308))
            other.send(struct.pack(">BxHHBxIHHHHI", 251, 640, 480, 1, 1, 0, 0, 640, 480, 0))  # SetDesktopSize
            until(lambda: copy.fresh().shape == (480, 640, 3))


@pytest.mark.parametrize(
    "start", [xvnc, lambda: x11vnc("-noxdamage", "-wait", 8, "-defer", 8)], ids=["TigerVNC", "x11vnc"]
)
def test_a_fresh_frame_shows_a_dot_on_each_line_that_a_server_may_poll(start):
    with start() as screen, contextlib.closing(connect(screen.url, password=str)) as display:
        wish = screen.start("wish", stdin=subprocess.PIPE, stdout=subprocess.PIPE)

        def draw(tcl):
            print(f"{tcl}; update; winfo pointerx .; puts drawn; flush stdout", file=wish.stdin, flush=True)
            assert wish.stdout.readline() == "drawn\n"

        monitor, dots = FrameMonitor(display), [(64 * (n % 8) + 8, 64 * (n // 8) + n) for n in range(32)]
        draw("wm geometry . 600x400+0+0; . configure -background white")
        until(lambda: (monitor.next_frame()[:400, :600] == 255).all())
        draw(";".join(f"place [frame .{x}_{y} -background red] -x {x} -y {y} -width 2 -height 1" for x, y in dots))
        frame = monitor.fresh_frame()
        assert [tuple(frame[y, x]) for x, y in dots] == [(255, 0, 0)] * 32
        assert (display.lag() == 0) == (start is xvnc)


def test_an_update_that_was_on_its_way_is_not_taken_for_the_answer():
    def update(grey):
        return struct.pack(">BxHHHHHi4B", 0, 1, 0, 0, 1, 1, 0, *[grey] * 4)

    def serve(server):
        server.send(struct.pack(">B3xIB", 248, 1 << 31, 0) + update(1))
        heard = b""
        while b"\xf8\0\0\0\x80" not in heard:
            heard += server.read(1)
        server.send(update(2))
        answered.wait(0.1)  # time enough to take it for the answer
        server.send(struct.pack(">B3xIB", 248, 0, 0) + update(3))

    answered = threading.Event()
    with (
        socket.create_server(("127.0.0.1", 0)) as port,
        contextlib.closing(rfb.dial(port.getsockname())) as wire,
        contextlib.closing(rfb.Wire(port.accept()[0])) as server,
    ):
        threading.Thread(target=serve, args=[server]).start()
        assert Framebuffer(wire, 1, 1, nearby=True).fresh()[0, 0, 0] == 3


def test_a_person_demonstrates_through_tigervnc_s_own_viewer(start_session):
    session = start_session("vnc", password=PASSWORD)
    display, seen, closed = session.connect(PASSWORD), [], threading.Event()
    connected = int(time.time())
    port = display.watch(seen.append, closed.set).removeprefix("vnc://127.0.0.1:")
    with xvfb("1000x700") as home:
        home.run("setxkbmap", "de")
        home.manage_windows()
        home.start("xtigervncviewer", "-PasswordFile", home.password_file(PASSWORD), f"127.0.0.1::{port}")
        viewer = home.xdotool("search", "--sync", "--onlyvisible", "--name", " - TigerVNC").split()[0]
        home.xdotool("windowactivate", "--sync", viewer)
        until(lambda: time.time() > connected + 1.1)  # from the next second on, Xvnc would draw the pointer in
        home.xdotool("mousemove", "--window", viewer, *session.pad, "click", 1)
        session.window.comes_to("set events", "button1")
        x, y = session.pad
        until(lambda: (display.frame()[y - 20 : y + 20, x - 20 : x + 20] == (255, 0, 0)).all(), 10)
        home.xdotool("mousemove", "--window", viewer, *session.box, "click", 1)
        session.window.comes_to("focus", ".box")
        home.xdotool("key", 29, "50+16", "92+24", 66, 38, 66, "ctrl+s", "Return")
        session.window.comes_to("list [.box get] $events", "z/@A {button1 Control-s Return}")
        home.xdotool("key", 21, 26)
        until(lambda: len(seen) >= 9)
        assert not closed.is_set()
    assert closed.wait(30)

    assert [(done.kind, done.x, done.y) for done in seen[:2]] == [("click", *session.pad), ("click", *session.box)]
    assert [done.value for done in seen[2:]] == ["z", "/", "@", "A", "Control+s", "Enter", "é"]
    assert (seen[0].frame[y - 20 : y + 20, x - 20 : x + 20] == (0, 0, 255)).all()
    assert display.frame().shape == (600, 800, 3), "the viewer took the screen for itself, or resized it"


def test_a_slow_reader_does_not_hold_the_person_up(start_session):
    session = start_session("vnc")
    done = threading.Event()
    relay = session.connect().watch(lambda _: done.wait(30), lambda: None)
    with contextlib.closing(connect(relay, password=str)) as viewer:
        viewer.click(*session.box)
        viewer.type("abc")
        session.window.comes_to(".box get", "abc")
    done.set()
