"""Takes the file that a step has fetched, unless the app sent a page or an error in its place."""

import re
from pathlib import PurePath

from surefoot.errors import Halt
from surefoot.replay.context import Context
from surefoot.replay.locate import asks_to_sign_in
from surefoot.screen import Downloaded, Downloading, Hints
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.quoting import listed, quoted
from surefoot.workflow.steps import Download

_ZIP = b"PK\x03\x04"
_BEGINS = {".pdf": b"%PDF-", ".png": b"\x89PNG", ".jpg": b"\xff\xd8", ".jpeg": b"\xff\xd8"}
_BEGINS |= dict.fromkeys((".zip", ".xlsx", ".docx", ".pptx", ".ods", ".odt"), _ZIP)
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|meta|title|h\d|form|div|p)\b", re.IGNORECASE)
_JSON = re.compile(rb'\s*\{\s*"')


def take(context: Context, step: Download) -> Downloaded:
    surface = context.env.surface
    file = surface.downloaded() if isinstance(surface, Downloading) else None
    if not file:
        screen = surface.observe(Hints(unsettled=True))
        if asks_to_sign_in(context, screen):
            raise Halt("The app asked to sign in, in place of the file.", "signed_out")
        said = [text.value for text in screen.elements if text.notice or text.place.startswith("heading")]
        raise Halt("No file came." + (f" The page says {listed(said[:2])}." if said else ""), "download_failed")
    if not fits(named := context.bind(step.named), file.name):
        raise Halt(f"The app sent {quoted(file.name)}, not {quoted(template.plain(named))}.", "download_failed")
    with file.path.open("rb") as content:
        if problem := flaw(file.name, content.read(1024)):
            raise Halt(f"{quoted(file.name)} {problem}.", "download_failed")
    return file


def flaw(name: str, start: bytes) -> str:
    """Why a file that begins so is not what its name says. Old apps send HTML tables as xls, which Excel opens."""
    kind = PurePath(name).suffix.lower()
    if not start:
        return "is empty"
    if _PAGE.match(start) and kind not in (".html", ".htm") and not (kind == ".xls" and b"<table" in start.lower()):
        return "is a web page, such as an error or a sign-in"
    if _JSON.match(start) and "json" not in kind:
        return "holds a message from the app, and no file"
    return "" if _BEGINS.get(kind, b"") in start else f"is no {kind[1:].upper()} file"
