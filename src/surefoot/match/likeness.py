"""Which control is the demonstrated one, where a record's own data has changed what its page offers."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from surefoot.screen import Element, Screen
from surefoot.text.normal import fits, normal
from surefoot.workflow.model import Evidence

COUNTER = re.compile(r"(?<=[^\W\d][ \n]\()\d+(?=\)$)|(?<=[^\W\d]\n)\d+$")
"""A count in a control's name, as in `Inbox (3)`."""


def without_count(name: str) -> str:
    """An app may leave out a count of nothing."""
    return normal(COUNTER.sub("", name).removesuffix("()"))


def is_recount(old: str, new: str, role: str) -> bool:
    """Whether two names differ only in a count, as `1 contact` and `3 contacts` do. A tab may end in its count."""
    shape = r"\d{1,3} (?P<noun>[^\W\dA-Z]+)" if role != "tab" else r"(\d{1,3} )?(?P<noun>\D+)(?(1)| \d{1,3})"
    one, other = (re.fullmatch(shape, name) for name in (old, new))
    if not (one and other):
        return False
    short, long = sorted((one["noun"], other["noun"]), key=len)
    return long.startswith(short) and len(long) - len(short) <= (0 if old[-1].isdigit() else 2)


def path_of(control: Element) -> str:
    """Where a link leads, without its query. Empty for any other control."""
    return urlsplit(control.does).path if "://" in control.does else ""


def as_demonstrated(screen: Screen, named: Sequence[Element], evidence: Evidence) -> Element | None:
    """Of several controls of one name, the only one that leads, or else stands, where the demonstrated one did.

    Controls in two items of one list belong to two records, so none of them is ever chosen this way.
    """
    alike = [control for control in named if control.role == evidence.role]
    if evidence.leads_to:
        alike = [control for control in alike if _leads_to(control, evidence.leads_to)]
    if not (evidence.leads_to and _are_one(alike)):
        alike = [control for control in alike if _stands_under(control, evidence.sections)]
    if not _are_one(alike):
        return None
    items = {group.list: group.ref for group in screen.around(alike[0]) if group.kind in ("row", "card")}
    others = (group for control in named for group in screen.around(control))
    return None if any(items.get(group.list, group.ref) != group.ref for group in others) else alike[0]


def _leads_to(control: Element, path: str) -> bool:
    wanted, found = path.split("/"), path_of(control).split("/")
    return len(wanted) == len(found) and all(map(fits, wanted, found))


def _stands_under(control: Element, titles: Sequence[str] | None) -> bool:
    return titles is not None and len(titles) == len(control.sections) and all(map(fits, titles, control.sections))


def _are_one(controls: Sequence[Element]) -> bool:
    return len({control.does or control.ref for control in controls}) == 1
