"""The texts in one of the app's answers, HTML, XML or JSON, each with its place and the entry that it belongs to."""

import contextlib
import json
import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement

from surefoot.text import html
from surefoot.text.normal import normal
from surefoot.text.numbers import Number
from surefoot.text.secrets import LONG_ID

# A page may leave <body> out, and the parser then keeps its HTML5 elements in the head.
_UNSHOWN = ("title", "script", "style", "template", "noscript", "button", "datalist", "svg")
_BOXES = ("input", "textarea", "select")
_INLINE_TAGS = "a abbr b bdi cite code data em font i label mark q s small span strong sub sup time tt u wbr"
_INLINE = frozenset(_INLINE_TAGS.split())
_ENTRIES = ("tr", "li", "article")
_LEVELS = 3
_NO_PLAIN_VALUE = (
    "count(.//*) > 4 or ancestor-or-self::*[@hidden or self::template or self::select or self::noscript]"
    " or descendant-or-self::*[self::input or self::select or self::textarea or self::script or self::style]"
)
CAPTIONED = "after "
"""Begins the place of a text that follows its caption, as in `after Status`."""
TICKED, NOT_TICKED = "ticked", "not ticked"
"""The places of the labels of checkboxes, for a task in which an input says which one is meant."""
_HIDDEN = "hidden"
"""Ends the place of a form's hidden field, in which a widget or a closed tab may keep its value."""
ALL_CHOSEN = "together"
"""Ends the place of all that is chosen in a select that takes several options, and of a list of texts in JSON."""
_FOR_SCRIPTS = "script"
"""Begins the path of a value in JSON that stands inside a page."""
_DECODED = "decoded"
"""Ends the path of a text that JSON holds in Base64."""
_SHORTEST_ENCODED = 4
_JSON_OBJECT = re.compile(r'\{\s*"')
_SHORT_ESCAPE = re.compile(r"(\\\\)|\\x")
"""A script may write `<` as `\\x3C`, which JSON does not allow."""
_CLASS = re.compile(r"(?!(odd|even|first|last|active|selected|new)$)[a-z]+([_-]+[a-z]+)*", re.IGNORECASE)


@dataclass(frozen=True)
class Shown:
    place: str
    text: str
    entry: tuple[str, ...] = ()  # the texts that stand with it in one line of a list, or in one object
    label: str = ""  # of a box, or the words before a text that nothing else marks as its caption
    is_box: bool = False  # it holds a value as it was entered, as JSON does too
    is_listed: bool = False  # its markup is that of a list's entry
    is_number: bool = False
    within: tuple[str, ...] = ()  # in JSON: the texts of the object whose list holds its entry
    is_free_text: bool = False  # a box that a person may type in

    @property
    def is_in_form(self) -> bool:
        return is_in_form(self.place)

    @property
    def is_hidden(self) -> bool:
        return self.is_in_form and self.place.split()[2:] == [_HIDDEN]

    @property
    def is_for_scripts(self) -> bool:
        return self.place.startswith(f"{_FOR_SCRIPTS}.")


def is_in_form(place: str) -> bool:
    return place.startswith("box ")


def is_in_json_list(place: str) -> bool:
    return "*" in place.split(".")


def shown_in(content_type: str, answer: bytes) -> list[Shown]:
    try:
        start = answer.lstrip()[:1]  # some apps give one type to all their answers
        if start in (b"{", b"["):
            return list(_in_json(_parsed(answer), "", ()))
        if not ("html" in content_type.lower() or start == b"<"):
            return list(_in_other_text(answer.decode()))
        page = html.parsed(content_type, answer)
        is_xml = "xml" in content_type and "html" not in content_type
        return [] if page is None else [*_Page(page, is_xml=is_xml).shown(), *_for_scripts(page)]
    except (ValueError, ParserError, RecursionError):
        return []


def codes_of(answer: Sequence[Shown], label_place: str, code_place: str) -> dict[str, set[str]]:
    """The codes that stand with each label of a list of options, by normalised label."""
    by_entry = {shown.entry: shown.text for shown in answer if shown.place == code_place}
    codes: dict[str, set[str]] = {}
    for shown in answer:
        if shown.place == label_place and shown.entry in by_entry:
            codes.setdefault(normal(shown.text), set()).add(by_entry[shown.entry])
    return codes


def _parsed(text: str | bytes) -> object:
    return json.loads(text, parse_float=Number, parse_int=Number)


def _for_scripts(page: HtmlElement) -> Iterator[Shown]:
    """A page may bring its record as JSON, in a script or an attribute, and leave it to a script to draw the form."""
    for source in cast("list[str]", page.xpath("""//script/text() | //@*[starts-with(., '{"')]""")):
        yield from _in_script(source)


def _in_other_text(text: str) -> Iterator[Shown]:
    """One value of JSON, or objects within other text: after a guard such as `)]}'`, or in React's stream of lines."""
    try:
        return _in_json(_parsed(text), "", ())
    except ValueError:
        return _in_script(text)


def _in_script(source: str) -> Iterator[Shown]:
    decoder = json.JSONDecoder(parse_float=Number, parse_int=Number)
    text, end = _SHORT_ESCAPE.sub(lambda found: found[1] or "\\u00", source), 0
    while start := _JSON_OBJECT.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            end = max(error.pos, start.end())
        else:
            yield from _in_json(value, _FOR_SCRIPTS, ())


def _in_json(value: object, place: str, entry: tuple[str, ...], within: tuple[str, ...] = ()) -> Iterator[Shown]:
    if isinstance(value, dict):
        # An object that is not in a list is a part of the entry around it.
        texts = entry if entry and not place.endswith("*") else tuple(_leaves(value))
        for key, inner in value.items():
            yield from _in_json(inner, f"{place}.{'*' if key.isdigit() else key}".lstrip("."), texts, within)
    elif isinstance(value, list):
        if value and "*" not in place and all(isinstance(inner, str) for inner in value):
            yield Shown(f"{place} {ALL_CHOSEN}", "\n".join(value), entry, is_box=True)
        for inner in value:
            cells = tuple(_leaves(value)) if place.endswith("*") else ()
            yield from _in_json(inner, f"{place}.*".lstrip("."), cells, entry)
    elif value is not None:
        text = _scalar(value)
        yield Shown(place, text, entry, place.rpartition(".")[2], True, "*" in place, isinstance(value, Number), within)
        if text.startswith("{") and text.rstrip().endswith("}"):  # a document that is kept as text
            with contextlib.suppress(ValueError):
                yield from _in_json(_parsed(text), place, (), within)
        if len(text) >= _SHORTEST_ENCODED:
            with contextlib.suppress(ValueError):
                yield from _in_json(b64decode(text, validate=True).decode(), f"{place}.{_DECODED}", entry, within)
        is_piece_of_page = "*" not in place and re.search(r"</(div|table|tr|ul|form)>", text)
        if is_piece_of_page and not place.startswith(f"{_FOR_SCRIPTS}."):  # inside a page, it would be a template
            yield from _Page(lxml.html.document_fromstring(text)).shown()


def _leaves(value: object) -> Iterator[str]:
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(inner, dict):
            yield from _leaves(inner)
        elif inner is not None and not isinstance(inner, list):
            yield _scalar(inner)


def _scalar(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool) else str(value)


class _Page:
    def __init__(self, root: HtmlElement, *, is_xml: bool = False) -> None:
        self._root, self._is_xml = root, is_xml
        self._found: list[tuple[HtmlElement, str, str]] = []  # each element with its place and its text

    def shown(self) -> list[Shown]:
        self._walk(self._root)
        inside: dict[HtmlElement, list[int]] = {}
        for index, (element, _, _) in enumerate(self._found):
            for around in element, *element.iterancestors():
                inside.setdefault(around, []).append(index)
        entries: dict[HtmlElement, tuple[str, ...]] = {}
        shown = []
        for element, place, text in self._found:
            near = [element, *element.iterancestors()][: _LEVELS + 3]
            listed = next((around for around in near if self._is_entry(around)), None)
            entry = listed if listed is not None else self._entry(near, place, inside)
            if entry not in entries:
                entries[entry] = tuple(self._found[index][2] for index in inside[entry])
            is_box = element.tag in _BOXES or _is_custom_box(element)
            label, is_free = self._label(element) if is_box else "", _takes_typing(element)
            shown.append(Shown(place, text, entries[entry], label, is_box, listed is not None, is_free_text=is_free))
        known = {each.place for each in shown}
        labelled = (*_labelled(self._root), *_labelled_in_one_text(shown))
        return [*shown, *(each for each in labelled if each.place not in known), *self._checkboxes(), *self._hidden()]

    def _hidden(self) -> Iterator[Shown]:
        """These belong to no entry, since they may be tokens."""
        for box in self._root.iter("input"):
            if box.get("type", "").lower() == "hidden" and box.get("name") and box.get("value"):
                yield Shown(f"box {box.get('name')} {_HIDDEN}", box.get("value", ""), is_box=True)

    def _checkboxes(self) -> Iterator[Shown]:
        """A label that two checkboxes have says nothing of either."""
        boxes = dict.fromkeys(box for box, _, _ in self._found if box.get("type", "").lower() == "checkbox")
        labels = [(self._label(box), box.get("checked") is not None) for box in boxes]
        counts = Counter(normal(label) for label, _ in labels)
        for label, is_ticked in labels:
            if label and counts[normal(label)] == 1:
                yield Shown(TICKED if is_ticked else NOT_TICKED, label)

    def _is_entry(self, element: HtmlElement) -> bool:
        """XML has no tags for that, so there it is an element with several parts, beside another of its kind."""
        beside = (element.getprevious(), element.getnext()) if self._is_xml and len(element) > 1 else ()
        return element.tag in _ENTRIES or any(other is not None and other.tag == element.tag for other in beside)

    def _entry(self, near: list[HtmlElement], place: str, inside: dict[HtmlElement, list[int]]) -> HtmlElement:
        """With no markup to say so: the largest small element around it that has no other text of its place."""
        small = (
            around for around in near[:_LEVELS] if around.tag not in ("body", "html") and len(inside[around]) <= 20
        )
        alone = [around for around in small if sum(self._found[index][1] == place for index in inside[around]) == 1]
        return alone[-1] if alone else near[0]

    def _walk(self, element: HtmlElement) -> tuple[str, bool]:
        """Notes the texts in an element. Returns all of its text, and whether that has blocks or boxes in it."""
        if not isinstance(element.tag, str) or element.tag in _UNSHOWN:
            return "", False
        if element.get("hidden") is not None:  # a script may show it, as it does a form's tabs and editors
            for box in element.iter(*_BOXES):
                if next(box.iterancestors("template"), None) is None:
                    self._note_box(box)
            return "", False
        if element.tag in _BOXES or _is_custom_box(element):
            self._note_box(element)
            return "", True
        direct = whole = element.text or ""
        has_blocks = False
        for child in element:
            text, is_block = self._walk(child)
            has_blocks = has_blocks or is_block
            whole += (f" {text} " if is_block or child.tag == "br" else text) + (child.tail or "")
            direct += f" {child.tail or ''}"
        line, bare = " ".join(whole.split()), " ".join(direct.split())
        children = [child for child in element if isinstance(child.tag, str)]
        is_prose = len(children) > 1 and all(
            child.tag in ("p", "br") for child in children
        )  # a text of several paragraphs
        if line and (not has_blocks or is_prose) and (bare or len(children) != 1):
            caption = _caption(element)
            self._found.append((element, f"{CAPTIONED}{caption}" if caption else _place(element), line))
        if bare and bare != line:
            self._found.append((element, f"{_place(element)} > text", bare))
        return whole, has_blocks or element.tag not in (*_INLINE, "br")

    def _note_box(self, box: HtmlElement) -> None:
        """A number in its name may count a table's lines, or tell one field from another. So it has both places."""
        kind, place = box.get("type", "").lower(), f"box {box.get('name') or box.get('id', '')}"
        places = list(dict.fromkeys((without_numbers(place), without_ids(place), place)))
        if box.tag == "select":
            options = [option for option in box.iter("option") if option.get("selected") is not None]
            texts = [" ".join(option.text_content().split()) for option in options]
            if box.get("multiple") is not None and texts:
                self._found.append((box, f"{places[0]} {ALL_CHOSEN}", "\n".join(texts)))
        elif box.tag == "textarea":
            texts = [box.text_content().removeprefix("\r").removeprefix("\n")]
        elif kind == "checkbox" or (_is_custom_box(box) and _is_custom_checkbox(box)):
            places = [f"{place} {box.get('value', '')}".rstrip() for place in places]
            texts = ["no" if box.get("checked") is None else "yes"]
        elif kind == "radio":
            texts = [self._label(box) or box.get("value", "")] if box.get("checked") is not None else []
        elif kind == "hidden":
            self._found += (
                (box, f"{places[0]} {path}".rstrip(), text) for path, text in _of_editor(box.get("value", ""))
            )
            return
        else:
            texts = [] if kind in ("password", "submit", "button", "search") else [box.get("value", "")]
        self._found += ((box, place, text) for place in places for text in texts if text)

    @cached_property
    def _labels(self) -> dict[str, HtmlElement]:
        """A box may have a second label, with no text, that only draws it."""
        return {label.get("for", ""): label for label in self._root.iter("label") if label.text_content().strip()}

    def _label(self, box: HtmlElement) -> str:
        label = self._labels.get(box.get("id") or "\0")
        label = next(box.iterancestors("label"), None) if label is None else label
        return " ".join((box.get("label", "") if label is None else label.text_content()).split()).strip(":* ")


def _labelled(root: HtmlElement) -> Iterator[Shown]:
    """Each text that stands alone after a few words. Those may be its label, though no markup or colon says so."""
    for label in root.xpath("//dt | //*[count(*) = 2]/*[1][count(.//*) < 3][not(self::a or self::button)]"):
        words, value = " ".join(label.text_content().split()).rstrip(":： "), label.getnext()
        if not re.fullmatch(r"\D{1,40}", words) or value is None or not isinstance(value.tag, str):
            continue
        if not value.xpath(_NO_PLAIN_VALUE) and (text := " ".join(value.text_content().split())):
            yield Shown(f"{CAPTIONED}{words}", text, label=words)


def _labelled_in_one_text(texts: Sequence[Shown]) -> Iterator[Shown]:
    """As in `Status: Open`."""
    for each in (each for each in texts if not (each.is_box or each.is_listed)):
        if found := re.fullmatch(r"([^\d:：]{1,40})(?:: |：)(.+)", each.text):
            yield Shown(f"{CAPTIONED}{found[1]}", found[2], label=found[1])


def _takes_typing(element: HtmlElement) -> bool:
    is_text_box = element.tag == "textarea" or (element.tag == "input" and element.get("type", "text") == "text")
    return is_text_box and element.get("readonly") is None and element.get("disabled") is None


def _is_custom_box(element: HtmlElement) -> bool:
    """A custom element that a script will draw as a box. Until then its value is an attribute."""
    if "-" not in str(element.tag) or not element.get("name") or next(element.iter(*_BOXES), None) is not None:
        return False
    return (element.get("value") is not None and not element.text_content().strip()) or _is_custom_checkbox(element)


def _is_custom_checkbox(element: HtmlElement) -> bool:
    return str(element.tag).endswith(("-checkbox", "-switch"))


def _of_editor(value: str) -> list[tuple[str, str]]:
    """The texts that a rich-text editor keeps in a hidden field, as JSON or as markup, each with its path."""
    if value.startswith(("{", "[")):
        return [(shown.place, shown.text) for shown in shown_in("application/json", value.encode()) if shown.text]
    return [("", value)] if re.match(r"<(p|div)\b", value) else []


def without_numbers(place: str) -> str:
    return re.sub(r"\d+", "*", place)


def without_ids(place: str) -> str:
    return without_numbers(LONG_ID.sub("*", place))


def _caption(element: HtmlElement) -> str:
    """The words that stand just before a text and say what it is: a term, a heading cell, or words with a colon."""
    parent = element.getparent()
    while (
        parent is not None and len(parent) == 1 and not (parent.text or "").strip() and not (element.tail or "").strip()
    ):
        element, parent = parent, parent.getparent()
    before = element.getprevious()
    if before is None or parent is None or not isinstance(before.tag, str) or (before.tail or "").strip():
        return ""
    text = " ".join(before.text_content().split())
    is_heading = before.tag == "th" and len(parent) == 2 and before.find(".//a") is None
    is_caption = before.tag == "dt" or is_heading or (text.endswith((":", "：")) and before.tag not in ("a", "p"))
    return text.rstrip(":： ") if is_caption and re.fullmatch(r"\D{1,40}", text) else ""


def _place(element: HtmlElement) -> str:
    """Its tag and those around it, each with a class if it has a plain one. A cell has its column's number."""

    def step(around: HtmlElement) -> str:
        if around.tag in ("td", "th") and not around.get("colspan"):
            return f"{around.tag!s} {sum(1 for _ in around.itersiblings('td', 'th', preceding=True)) + 1}"
        name = next((name for name in around.get("class", "").split() if _CLASS.fullmatch(name)), "")
        return f"{around.tag!s}.{name}" if name and around.tag != "tr" else str(around.tag)

    return " > ".join(map(step, reversed([element, *element.iterancestors()][:_LEVELS])))
