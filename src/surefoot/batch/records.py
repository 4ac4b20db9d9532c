"""Which rows are for one record, and so must run one at a time. In doubt, more rows count as one record's."""

import hashlib
import json
from collections.abc import Callable, Mapping

from surefoot.text import template
from surefoot.text.normal import normal_for_digests
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import GoTo

ONE_RECORD = "No input names the record, so all rows count as one record's, and run one at a time."


def naming(workflow: Workflow) -> set[str]:
    """The inputs that name the record, without those that only name something inside it."""
    inputs = set(workflow.inputs) - workflow.optional - set(workflow.lists)
    if workflow.creates:
        return set(workflow.creates)
    if workflow.read_from and workflow.keys & set(workflow.received):
        return set()  # two of its records may lead to one here
    addresses = [workflow.url, workflow.start, *(step.text for step in workflow.steps if isinstance(step, GoTo))]
    places = [*(step.identity() for step in workflow.steps), addresses]
    shown = next(filter(None, (template.names_in(texts) & inputs for texts in places)), set())
    checked = _checked(workflow) & inputs
    return checked & shown or checked or shown


def _checked(workflow: Workflow) -> set[str]:
    """The names by which the check finds the record, through any lookups."""
    contract = workflow.contract
    names = template.names_in(contract.changes[0].where.values()) if contract.changes else set()
    for name, lookup in reversed(list(contract.lookups.items())):
        if any(used.startswith(f"{name}.") for used in names):
            names |= template.names_in(lookup.where.values())
    return names


def key(workflow: Workflow) -> Callable[[Mapping[str, str]], str]:
    """Gives equal texts for the rows of one record."""
    names = sorted(naming(workflow))
    return lambda row: hashlib.sha256(
        json.dumps([normal_for_digests(row[name]) for name in names]).encode()
    ).hexdigest()[:32]
