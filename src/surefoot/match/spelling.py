"""Is a record that was found in a picture spelled as its key is? The picture cannot say, since a Latin and a Cyrillic
`a`, or an `I` and an `l`, may have the same pixels. So a key with such characters needs a second opinion.
"""

import re
from collections.abc import Callable, Collection, Sequence

from surefoot.match.find import Found
from surefoot.screen import Field, Group, Ref, Screen
from surefoot.text.misread import has_twin, skeleton
from surefoot.text.normal import normal
from surefoot.text.quoting import quoted

_ADVICE = (
    "Record the task with --database or --api, with a search for the record, or with a numeric id. "
    "Or accept that risk: add `accept_lookalikes: true` to workflow.yaml."
)


def doubt(
    screen: Screen,
    found: Found,
    keys: Sequence[str],
    *,
    searched: Collection[str],
    text_of: Callable[[Ref], str],
    is_accepted: bool,
) -> str:
    """Why the record may be a lookalike of the one with these keys. Empty if it is not, or if that risk `is_accepted`.

    `searched` are the keys that an earlier step typed. `text_of` is the app's own text of a thing, where there is any.
    """
    if not any(map(has_twin, keys)):
        return ""
    own = _words(" ".join(map(text_of, [cell.ref for cell in found.cells] or [found.element.ref])))
    for key in keys:
        if twins := [word for word in sorted(own - _words(key)) if skeleton(word) in map(skeleton, _words(key) - own)]:
            return f"A record looks like {quoted(key)}, but the page has {twins[0]!a} there."

    def is_sure(key: str) -> bool:
        is_searched = key in searched and _was_found_by(key, screen, found)
        return not has_twin(key) or _words(key) <= own or is_searched or _is_numbered_alike(key, screen, found)

    unsure = [key for key in keys if not is_sure(key)]
    if is_accepted or not unsure or any(_is_its_alone(key, screen, found) for key in keys if key not in unsure):
        return ""
    return f"A record looks like {quoted(unsure[0])}, but other characters can be drawn the same. {_ADVICE}"


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", normal(text)))


def _shows(key: str, cells: Sequence[Field]) -> bool:
    shapes = skeleton(" ".join(cell.value for cell in cells))
    return all(skeleton(word) in shapes for word in key.split())


def _others(screen: Screen, record: Group | None) -> list[Group]:
    return [group for group in screen.groups if record and group.list == record.list and group.ref != record.ref]


def _was_found_by(key: str, screen: Screen, found: Found) -> bool:
    """Whether the app's search listed the record for this key: all that it lists have it, and no other cell does."""
    own = {cell.names[0].partition(", part ")[0] for cell in found.cells}  # a card gives a line whole and in parts
    fields = found.record.fields if found.record else ()
    further = [cell for cell in fields if cell.names[0].partition(", part ")[0] not in own]
    return not _shows(key, further) and all(_shows(key, other.fields) for other in _others(screen, found.record))


def _is_numbered_alike(key: str, screen: Screen, found: Found) -> bool:
    """Whether the column holds numbers of this form, such as `1005` or `INV-1005`, so that no O stands for a 0."""
    form = re.compile(r"(?<!\w)" + r"\d+".join(map(re.escape, re.split(r"\d+", normal(key)))) + r"(?!\w)")
    columns = {cell.names for cell in found.cells if _shows(key, [cell])}
    cells = (cell for other in _others(screen, found.record) for cell in other.fields if cell.names in columns)
    texts = [normal(cell.value) for cell in cells if cell.value and not cell.doubt and not cell.cut]
    return bool(re.search(r"\d", key) and texts) and all(map(form.search, texts))


def _is_its_alone(key: str, screen: Screen, found: Found) -> bool:
    words = set(map(skeleton, _words(key)))
    others = (" ".join(cell.value for cell in other.fields) for other in _others(screen, found.record))
    return bool(words) and not any(words <= set(map(skeleton, _words(text))) for text in others)
