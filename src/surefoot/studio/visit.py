"""One request to the studio: what it names and carries, and the page that answers it."""

import contextlib
import logging
import re
from collections.abc import Awaitable, Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from surefoot.batch.settings import Settings
from surefoot.errors import SurefootError
from surefoot.service import kept_secrets, overview, proposals
from surefoot.sheets.sheet import MAX_BYTES
from surefoot.studio import guard, wording
from surefoot.studio.activity import OWN_FAULT, Activity
from surefoot.studio.state import Message, Studio, new_id
from surefoot.text.quoting import quoted
from surefoot.text.secrets import Secrets
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import input_of
from surefoot.workflow.steps import Download
from surefoot.workflow.yaml.read import load

SECRET_FIELD = "secret:"


def link(workflow: str, page: str = "", **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/w/{quote(workflow, safe='')}{page}" + (f"?{given}" if given else "")


def _downloads(workflow: Workflow) -> set[str]:
    """The outputs that are files."""
    return {step.output for step in workflow.steps if isinstance(step, Download)}


_PAGES = Environment(loader=PackageLoader("surefoot.studio"), autoescape=True, undefined=StrictUndefined)
_PAGES.filters |= {"marked": wording.marked, "when": wording.when, "duration": wording.duration}
_PAGES.filters |= {"rows": lambda number: wording.count(number, "row"), "grouped": "{:,}".format}
_PAGES.filters |= {"input_of": input_of}
_PAGES.globals |= {"link": link, "new_id": new_id, "wording": wording, "downloads": _downloads}
_PAGES.globals |= {"MAX_BYTES": MAX_BYTES, "TOO_LARGE": guard.TOO_LARGE}


class NotFound(SurefootError):
    """The address names nothing that is there."""


class _SecretsNeeded(Exception):
    """Its arguments are their names."""


class Visit:
    def __init__(self, studio: Studio, request: Request, form: FormData) -> None:
        self.studio, self.request, self.form = studio, request, form
        self.problem = ""

    def part(self, name: str) -> str:
        """Of the address's path."""
        return str(self.request.path_params[name])

    def text(self, name: str, default: str = "") -> str:
        """A field of the form, or else of the address's query."""
        value = self.form.get(name, self.request.query_params.get(name, default))
        return value.replace("\r\n", "\n").replace("\0", "").strip() if isinstance(value, str) else default

    def texts(self, name: str) -> list[str]:
        return [value for value in self.form.getlist(name) if isinstance(value, str)]

    def number(self, name: str, default: int = 0) -> int:
        if (text := self.text(name)) and not re.fullmatch("[0-9]{1,9}", text):
            raise SurefootError(f"{quoted(text)} is not a whole number. Give one, such as {default or 1}.")
        return int(text) if text else default

    def files(self, name: str) -> list[tuple[str, BinaryIO]]:
        sent = (each for each in self.form.getlist(name) if isinstance(each, UploadFile))
        return [(each.filename, each.file) for each in sent if each.filename]

    @property
    def name(self) -> str:
        return self.part("workflow")

    @cached_property
    def folder(self) -> Path:
        if folder := self.studio.folders().get(self.name):
            return folder
        raise NotFound(f"This folder has no workflow named {quoted(self.name)}.")

    @cached_property
    def workflow(self) -> Workflow:
        return load(self.folder)

    @cached_property
    def totals(self) -> overview.Totals:
        return overview.totals(self.workflow)

    @cached_property
    def needy(self) -> int:
        """For the tab's count. The page itself says what is wrong, if they cannot be counted."""
        with contextlib.suppress(SurefootError):
            return self.totals.needy + len(proposals.pending(self.folder))
        return 0

    @property
    def settings(self) -> Settings:
        return self.studio.settings(self.name)

    def take_secrets(self, names: Iterable[str]) -> list[str]:
        """Those of these secrets that the form has. Returns their names."""
        typed = {name: value for name in names for value in self.texts(SECRET_FIELD + name) if value}
        self.studio.typed(self.workflow).update(typed)
        for name, value in typed.items() if self.text("keep") else ():
            kept_secrets.keep(self.workflow, name, value)
        return list(typed)

    def secrets(self) -> Secrets:
        """If some are missing, the person is asked for them, and the form is then sent again."""
        needed = self.settings.needed_secrets(self.workflow)
        self.take_secrets(needed)
        secrets = self.studio.secrets(self.workflow)
        if missing := [name for name in dict.fromkeys(needed) if not secrets.find(name)]:
            raise _SecretsNeeded(*missing)
        return secrets

    def start(self, activity: Activity, work: Callable[[Activity], str | None]) -> Response:
        return self.go(self.studio.start(activity, work).url)

    @property
    def once(self) -> str:
        """The id that the form has for what it starts."""
        if not re.fullmatch("[0-9a-f]{16}", id_ := self.text("once")):
            raise SurefootError("This form is out of date. Load the page again.")
        return id_

    def saying(self, url: str, message: str, *, is_good: bool = True) -> str:
        return f"{url}{'&' if '?' in url else '?'}said={self.studio.say(Message(message, is_good))}"

    def go(self, url: str, message: str = "") -> Response:
        return RedirectResponse(self.saying(url, message) if message else url, 303)

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        said = self.studio.messages.get(self.text("said"))
        html = _PAGES.get_template(f"{template}.html").render(values, visit=self, studio=self.studio, said=said)
        return Response(
            html.encode(errors="replace"), 400 if self.problem and status == 200 else status, None, "text/html"
        )


View = Callable[[Visit], Response]


def endpoint(studio: Studio, view: View, form_page: View | None = None) -> Callable[[Request], Awaitable[Response]]:
    """A problem is shown on `form_page`, beside what the person typed, or else on a page of its own."""

    async def answer(request: Request) -> Response:
        async with request.form() as form:
            visit = Visit(studio, request, form if request.method == "POST" else FormData())
            return await run_in_threadpool(_answered, visit, view, form_page)

    return answer


def _answered(visit: Visit, view: View, form_page: View | None) -> Response:
    try:
        if visit.form and (started := visit.studio.activity(visit.text("once"))):
            return visit.go(started.url)
        return view(visit)
    except _SecretsNeeded as needed:
        fields = [(name, value) for name, value in visit.form.multi_items() if not name.startswith(SECRET_FIELD)]
        return visit.page("ask_secrets", names=needed.args, fields=fields, has_keyring=kept_secrets.has_keyring())
    except (SurefootError, OSError) as error:
        cause = (
            f"{error.filename or 'A file'} cannot be used: {error.strerror}." if isinstance(error, OSError) else error
        )
        visit.problem = visit.studio.for_page(str(cause))
        if form_page and not isinstance(error, NotFound):
            return _answered(visit, form_page, None)
        return visit.page("problem", 404 if isinstance(error, NotFound) else 400)
    except Exception:
        logging.getLogger("surefoot").exception("%s failed", visit.request.url.path)
        visit.problem = OWN_FAULT
        return visit.page("problem", 500)
