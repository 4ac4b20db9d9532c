"""Where a list leads for one record, read from the page's HTML as the server sent it.

This never decides which record is meant. It proposes an address, and says how the markup that leads there looks, so
that `replay.short_cut` can tell whether the browser has been seen to follow markup like it.
"""

import itertools
import re
from collections.abc import Hashable, Iterator, Sequence
from urllib.parse import urlencode, urljoin, urlsplit

from lxml.html import HtmlElement

from surefoot.text import template
from surefoot.text.normal import fits, normal

_LEVELS = 4
"""A record's controls are looked for this far above its key."""
_MOST_CONTROLS = 20
_LONGEST_KEY = 2000  # with the white space around it
_UNSHOWN = ("script", "style", "select")
_STATES = ("class", "style", "aria-disabled", "aria-hidden", "onclick", "target")
"""The attributes whose value may hide or disable a control, or change what it does. Of the others, the name counts."""
_SENT_WITH_A_FORM = ".//*[@name and not(self::button) and not(@type='submit')]"


def shows(page: HtmlElement, pattern: str) -> bool:
    return bool(_showing(page, pattern))


def ways(page: HtmlElement, address: str, keys: Sequence[str]) -> dict[str, Hashable]:
    """Each address that a control near these bound keys leads to, with the markup of the controls that do.

    Empty unless the page has the keys together exactly once.
    """
    holding = [{around for cell in _showing(page, key) for around in (cell, *cell.iterancestors())} for key in keys]
    with_all = set.intersection(*holding)
    entries = with_all - {element.getparent() for element in with_all}
    if len(entries) != 1:
        return {}
    (entry,) = entries
    base = urljoin(address, next(iter(page.xpath("//base/@href")), ""))
    leading: dict[str, list[Hashable]] = {}
    seen: set[HtmlElement] = set()
    for around in itertools.islice((entry, *entry.iterancestors()), _LEVELS + 1):
        controls = list(itertools.islice(around.iter("a", "button", "input"), _MOST_CONTROLS + 1))
        if len(controls) > _MOST_CONTROLS:
            break
        for control in (control for control in controls if control not in seen):
            if (goal := _goal(control, base)) and urlsplit(goal)[:2] == urlsplit(address)[:2]:
                name = control.text_content().strip() or control.get("value", "") * (control.tag == "input")
                is_key = any(fits(key, name) for key in keys)
                paths = tuple(_path(around, entry)), tuple(_path(around, control))
                above = tuple(map(_markup, (around, *around.iterancestors())))
                leading.setdefault(goal, []).append((above, *paths, "" if is_key else name))
        seen.update(controls)
    return {goal: tuple(markup) for goal, markup in leading.items()}


def _showing(page: HtmlElement, pattern: str) -> list[HtmlElement]:
    """The elements whose whole text fits, or whose text before their first child does."""
    word = max(normal(template.known_text(pattern)).split(), key=len, default="")
    found, waiting = [], page.findall("body")
    while waiting:
        element = waiting.pop()
        if element.tag not in _UNSHOWN and word in normal.__wrapped__(text := element.text_content()):
            waiting += element.iterchildren("*")
            if len(text) < _LONGEST_KEY and (fits(pattern, text) or fits(pattern, element.text or "")):
                found.append(element)
    return found


def _goal(control: HtmlElement, base: str) -> str:
    """The address that a click opens: a link's, or that of a GET form which sends only this button."""
    try:
        if control.tag == "a":
            return urljoin(base, control.get("href", "").strip()) if control.get("href") else ""
        form = next(control.iterancestors("form"), None)
        submits = control.get("type", "submit" if control.tag == "button" else "").lower() == "submit"
        if form is None or not submits or form.get("method", "get").lower() != "get" or form.xpath(_SENT_WITH_A_FORM):
            return ""
        query = urlencode({name: control.get("value", "")} if (name := control.get("name")) else {})
        return urlsplit(urljoin(base, form.get("action", "")))._replace(query=query).geturl()
    except ValueError:
        return ""


def _path(outer: HtmlElement, inner: HtmlElement) -> Iterator[Hashable]:
    for element in itertools.takewhile(lambda each: each is not outer, (inner, *inner.iterancestors())):
        yield sum(1 for _ in element.itersiblings(preceding=True)), _markup(element)


def _markup(element: HtmlElement) -> Hashable:
    stated = ((name, re.sub(r"\d+", "0", value) if name in _STATES else "") for name, value in element.items())
    return str(element.tag), *stated
