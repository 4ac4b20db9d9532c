"""The app's address: checking it, filling values into it, and moving a workflow to another copy of the app."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, urljoin, urlsplit

from surefoot.errors import SurefootError
from surefoot.workflow import template
from surefoot.workflow.model import Step, Workflow


def check(url: str, what: str = "The app's address") -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise SurefootError(f"{what} must be a URL that starts with http:// or https://.")


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl() if "@" in parts.netloc else url


def resolve(workflow: Workflow, address: str, values: Mapping[str, str]) -> str:
    """An address of the workflow, which may be relative to its `url` or empty, with these values in it."""
    quoted = {name: quote(value, safe="") for name, value in values.items()}
    base, own = (template.plain(template.bind(text, quoted)) for text in (workflow.url, address))
    return urljoin(base, own) if own else base


def host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower()


def on_host(old: str, url: str) -> str:
    """The new URL, with the old one's path if it is a bare host."""
    new = urlsplit(url)
    bare = new.path in ("", "/") and not (new.query or new.fragment)
    return urlsplit(old)._replace(scheme=new.scheme, netloc=new.netloc).geturl() if bare else url


def moved(workflow: Workflow, url: str) -> Workflow:
    """The same workflow for the app at another address. An API on the app's own host moves with it."""
    check(url)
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

    def step(own: Step) -> Step:
        writes = tuple(replace(write, route=route(write.route)) for write in own.writes)
        return replace(own, writes=writes, value=path(own.value) if own.verb == "go_to" else own.value)

    return replace(
        workflow,
        url=new.geturl(),
        start=path(workflow.start),
        reads=tuple(map(route, workflow.reads)),
        setup=tuple(map(step, workflow.setup)),
        steps=tuple(map(step, workflow.steps)),
    )
