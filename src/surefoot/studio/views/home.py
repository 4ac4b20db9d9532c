"""The folder's workflows, each with its last run and what needs a person."""

from dataclasses import dataclass, field
from pathlib import Path

from starlette.responses import Response

from surefoot.errors import SurefootError
from surefoot.service import overview, proposals
from surefoot.service.unattended import plan
from surefoot.studio.visit import Visit
from surefoot.workflow import addresses
from surefoot.workflow.model import FILE
from surefoot.workflow.yaml.read import load


@dataclass(frozen=True)
class _Card:
    name: str
    app: str = ""
    totals: overview.Totals = field(default_factory=overview.Totals)
    proposals: int = 0
    is_unattended: bool = False
    is_unfinished: bool = False
    problem: str = ""


def page(visit: Visit) -> Response:
    return visit.page("home", cards=[_card(name, folder) for name, folder in visit.studio.folders().items()])


def _card(name: str, folder: Path) -> _Card:
    if not (folder / FILE).exists():
        return _Card(name, is_unfinished=True)
    try:
        workflow = load(folder)
        app = addresses.host(workflow.url) or workflow.url
        return _Card(name, app, overview.totals(workflow), len(proposals.pending(folder)), plan.read(folder).is_on)
    except SurefootError as error:
        return _Card(name, problem=str(error))
