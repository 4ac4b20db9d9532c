"""The gate for a model's actions. A link can write, so only requests that the task is known to make may leave."""

import re
from collections.abc import Iterable, Mapping

from surefoot.author.record import recording
from surefoot.errors import SurefootError
from surefoot.match.requests import SAFE_METHODS
from surefoot.replay.gate import RequestGate, Verdict
from surefoot.screen import Request
from surefoot.text.normal import words
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import input_of

Kind = tuple[str, ...]


def kind_of(request: Request, keys: Iterable[str]) -> Kind:
    """Equal for requests that differ only in numbers, and in the keys of their records."""
    own = {word for key in keys for word in words(key)}

    def steady(text: str) -> str:
        pieces = words(text)
        return "*" if re.fullmatch(r"[\W\d]*|[-\da-fA-F]{8,}", text) or (pieces and set(pieces) <= own) else text

    query = sorted(f"{name}={steady(value)}" for name, value in request.fields if request.method in SAFE_METHODS)
    return (request.method, request.operation, *map(steady, request.path.split("/")), *query)


class KnownRequestsGate(RequestGate):
    """A shut gate for one row. It learns what passes, and once `is_learning` is false it holds all other requests."""

    def __init__(self, workflow: Workflow, row: Mapping[str, str], known: Iterable[Kind]) -> None:
        super().__init__(workflow, shut=True)
        self.known = set(known)
        self.is_learning = True
        self._keys = [value for name, value in row.items() if input_of(name) in workflow.keys]

    def admit(self, request: Request) -> Verdict:
        verdict = super().admit(request)
        if verdict == "block" or self.signing_in:
            return verdict
        kind = kind_of(request, self._keys)
        if self.is_learning:
            self.known.add(kind)
        elif kind not in self.known or self.is_commit(request):  # the commit may be a GET
            self.held.append(request)
            return "block"
        return verdict


def demonstrated(workflow: Workflow) -> set[Kind]:
    """The reads in the workflow's recording. One that was written by hand has none."""
    try:
        shown = recording.read(workflow.folder)
    except SurefootError:
        return set()
    gate = KnownRequestsGate(workflow, shown.inputs, ())
    for sent in (*shown.unprompted, *(sent for act in shown.acts for sent in act.sent)):
        gate.admit(sent.request)
    return gate.known
