"""The app's address: checking it, filling values into it, and moving a workflow to another copy of the app."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, urljoin, urlsplit

from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Commit, Read
from surefoot.workflow.steps import GoTo, Step

DESKTOP = "desktop"


def check(url: str, what: str = "The app's address") -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise SurefootError(f"{what} must be a URL that starts with http:// or https://.")


def is_screen(target: str) -> bool:
    """Whether it is a whole screen, known only by its pixels, on which no address can be opened."""
    return target == DESKTOP or target.startswith("vnc://")


def check_target(target: str) -> None:
    if not is_screen(target):
        check(target, "Unless it is `desktop` or vnc://HOST:PORT, the app's address")
    elif "@" in target:
        raise SurefootError("A VNC address takes no password. Give that as the secret vnc_password.")
    elif target != DESKTOP and not re.fullmatch(r"vnc://([\w.-]+|\[[\da-fA-F:]+\])(:[1-9]\d{0,4})?/?", target):
        raise SurefootError("Write a remote screen as vnc://HOST:PORT, such as vnc://127.0.0.1:5900.")


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl() if "@" in parts.netloc else url


def resolve(workflow: Workflow, address: str, values: Mapping[str, str]) -> str:
    """An address of the workflow, which may be relative to its `url` or empty, with these values in it."""
    quoted = {name: quote(value, safe="") for name, value in values.items()}
    base, relative = (template.plain(template.bind(text, quoted)) for text in (workflow.url, address))
    return urljoin(base, relative) if relative else base


def host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower()


def on_host(old: str, url: str) -> str:
    """The new URL, with the old one's path if it is a bare host."""
    new = urlsplit(url)
    bare = new.path in ("", "/") and not (new.query or new.fragment)
    return urlsplit(old)._replace(scheme=new.scheme, netloc=new.netloc).geturl() if bare else url


def moved(workflow: Workflow, url: str) -> Workflow:
    """The same workflow for the app at another address. An API on the app's own host moves with it."""
    check_target(url)
    if is_screen(url) != is_screen(workflow.url):
        kinds = "a desktop or a remote screen" if is_screen(workflow.url) else "a browser"
        raise SurefootError(f"This workflow was recorded on {kinds}, so it cannot run on {without_password(url)}.")
    if is_screen(url):
        return replace(workflow, url=url)
    old, new = urlsplit(workflow.url), urlsplit(on_host(workflow.url, template.escape(url)))
    if (source := workflow.source) and source.kind == "api" and host(source.url) == host(workflow.url):
        api = urlsplit(source.url)
        netloc = "".join(api.netloc.rpartition("@")[:2]) + host(url)
        workflow = replace(
            workflow, source=replace(source, url=api._replace(scheme=new.scheme, netloc=netloc).geturl())
        )
    folders = [path.rpartition("/")[0] + "/" for path in (old.path, new.path)]

    def path(text: str) -> str:
        if not old.path.endswith("/") and old.path and urlsplit(text).path == old.path:
            return new.path + text.removeprefix(old.path)
        return folders[1] + text.removeprefix(folders[0]) if text.startswith(folders[0]) and folders[0] != "/" else text

    def route(text: str) -> str:
        method, space, rest = text.partition(" ")
        return method + space + path(rest)

    def moved_reads(reads: tuple[Read, ...]) -> tuple[Read, ...]:
        return tuple(replace(read, route=route(read.route)) for read in reads)

    def moved_step(step: Step) -> Step:
        if step.commit:
            writes = tuple(replace(write, route=route(write.route)) for write in step.writes)
            step = replace(step, commit=Commit(writes, moved_reads(step.commit.then_reads)))
        return replace(step, text=path(step.text)) if isinstance(step, GoTo) else step

    return replace(
        workflow,
        url=new.geturl(),
        start=path(workflow.start),
        reads=moved_reads(workflow.reads),
        looks=tuple(look.rerouted(route) for look in workflow.looks),
        setup=tuple(map(moved_step, workflow.setup)),
        steps=tuple(map(moved_step, workflow.steps)),
    )
