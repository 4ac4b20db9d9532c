"""Pure: whether a rehearsal did what the demonstration did."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from surefoot.author.record.recording import Act
from surefoot.match.requests import field_pattern
from surefoot.screen import Element, Request, Screen
from surefoot.text.dates import dates
from surefoot.text.normal import normal, words
from surefoot.text.quoting import quoted
from surefoot.text.secrets import HIDDEN, MASK, OPAQUE
from surefoot.text.values import is_respelled

_CLOCK = re.compile(r"\d:\d\d|\d{9}")


def write_differences(
    shown: Request, held: Request, act: Act, screen: Screen, after: Collection[str]
) -> dict[str, str]:
    """By field, what the demonstrated write had and the held one lacks.

    `act` is the demonstrated commit, `screen` the rehearsal's at that commit, and `after` what the app showed or held
    once it had been written to. The demonstration changed the record, so a form may now hold more, and other counts.
    """
    changed = _states(controls_that_differ(act.screen, screen))
    found = {}
    unchanged, alike = set(held.fields), defaultdict(list)
    for name, value in held.fields:
        alike[field_pattern(name)].append(value)
    for name, value in (field for field in shown.fields if field not in unchanged):
        now = alike[field_pattern(name)]
        if not value or any(_is_kept(value, other) for other in now) or _is_token_or_clock(value):
            continue
        is_count = not words(value) and not dates(value)
        by_the_app = any(other and normal(other) in after for other in now)
        is_container = value.lstrip().startswith(("{", "["))  # its own fields are compared
        if (
            (normal(value) in changed or not (is_count or dates(value) or not now))
            and not by_the_app
            and not is_container
        ):
            found[name] = f"{name} is {quoted(now[-1]) if now else 'missing'}, not {quoted(value)} as demonstrated."
    return found


def _is_kept(value: str, now: str) -> bool:
    """A box that the person added to holds the addition twice by now."""
    return normal(value) == normal(now) or is_respelled(value, now) or (len(value) > 8 and normal(value) in normal(now))


def _is_token_or_clock(value: str) -> bool:
    is_random = re.fullmatch(r"[\w+/=:-]{8,}", value) and len(re.findall(r"\d+", value)) > 1 and not dates(value)
    return bool(is_random or OPAQUE.search(value) or _CLOCK.search(value) or HIDDEN in value or MASK in value)


def controls_that_differ(shown: Screen, now: Screen) -> list[tuple[Element, Element]]:
    """The boxes and ticks that both screens have once, and that do not hold the same."""
    before, after = _by_name(shown), _by_name(now)
    pairs = ((before[key], after[key]) for key in before if key in after)
    return [
        (one, other) for one, other in pairs if one.checked != other.checked or not _is_kept(one.value, other.value)
    ]


def _by_name(screen: Screen) -> dict[tuple[str, str], Element]:
    found: dict[tuple[str, str], list[Element]] = {}
    for element in screen.elements:
        if (
            element.role in ("textbox", "select", "combobox", "checkbox", "radio", "file")
            and element.format != "password"
        ):
            found.setdefault((element.role, element.name), []).append(element)
    return {key: elements[0] for key, elements in found.items() if len(elements) == 1}


def _states(pairs: Sequence[tuple[Element, Element]]) -> set[str]:
    """What the demonstrated controls may have sent."""

    def sent(control: Element) -> Iterator[str]:
        yield from (control.value, dict(control.options).get(control.value, ""))
        if control.checked:
            yield from (control.code, "on", "true", "1")

    return {normal(text) for control, _ in pairs for text in sent(control)} - {""}


def shows_the_write(screen: Screen, acts: Sequence[Act], values: Collection[str]) -> bool:
    """Whether the screen says something that none did before the commit, other than the entered values themselves."""
    earlier = {element.value for act in acts for element in act.screen.elements}
    earlier |= {text.value for act in acts[:-1] for text in act.shown}
    labels = {word for element in screen.elements if element.role != "text" for word in words(element.name)}
    new = (text for text in screen.elements if text.role == "text" and text.value not in earlier and not text.groups)
    plain = (text.value for text in new if set(words(text.value)) - labels and not _CLOCK.search(text.value))
    return any(not any(normal(value) in normal(text) for value in values) for text in plain)
