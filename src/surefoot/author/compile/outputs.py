"""Where the demonstration showed each value that is to be read out, as a step that reads it there for any record."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from surefoot.author.compile import binding, identity
from surefoot.author.compile.binding import Known
from surefoot.author.compile.names import UNLIKE, likeness
from surefoot.author.compile.subject import Subject
from surefoot.author.record.recording import Act, Fetched
from surefoot.errors import SurefootError
from surefoot.match import records
from surefoot.replay import inspecting
from surefoot.screen import Element, Field, Group, Screen
from surefoot.text import template
from surefoot.text.normal import normal, words
from surefoot.text.quoting import listed, quoted
from surefoot.workflow import rows
from surefoot.workflow.parts import Target
from surefoot.workflow.rows import Output
from surefoot.workflow.steps import Download, OnlyIf, ReadOut, ReadTable, See, Step

_LISTED = ("row", "card")
_MOST_WORDS_BESIDE = 4
_BY_TITLE = (2,)
"""The rank of a table whose title is the given value, and is like the output's name."""
_ANY_LETTER = re.compile(r"[^\W\d]")


@dataclass(frozen=True)
class Sight:
    index: int  # of the act before which the screen shows it
    step: Step
    value: Output
    where: str = ""  # in words, to tell two places apart
    rank: tuple[int, ...] = ()


@dataclass(frozen=True)
class Screens:
    """The screens on which a value may be read."""

    acts: Sequence[Act]  # with one more at the end, for the last screen
    subject: Subject  # with the names by which a list shows the record
    on_record: Collection[int]  # the indexes of the acts whose screen is checked to be the record's
    written: int  # the index of the first screen after the last write, or 0 if there is no write


def pointing_at(screen: Screen, group: Group, cell: Field) -> Act:
    """As if the person had clicked a cell that they only read."""
    spot = Element(cell.ref, "spot", cell.value, cell.value, groups=(group.ref, *group.groups))
    return Act("click", screen, spot)


def cells_with(screen: Screen, value: Known) -> Iterator[tuple[Group, Field, str]]:
    """Each cell of a list that holds the value, and the pattern that finds it there."""
    for group in (group for group in screen.groups if group.kind in _LISTED):
        for cell in (cell for cell in group.fields if not cell.hidden and records.cell(group, normal(cell.names[0]))):
            if pattern := _pattern(cell.value, value, ()):
                yield group, cell, pattern


def sights(screens: Screens, outputs: Mapping[str, str]) -> dict[str, Sight]:
    found = {}
    for name, given in rows.as_given(outputs).items():
        values = [Known(value, template.hole(name), name) for value in ([given] if isinstance(given, str) else given)]
        single = [*_in_texts(screens, values[0]), *_in_own_row(screens, values[0])] if not values[1:] else []
        tables = list(_in_tables(screens, values))
        by_title = [sight for sight in tables if sight.rank == _BY_TITLE]
        found[name] = _best(name, values[0].value, by_title or single or tables or [*_in_news(screens, values)])
    return found


def conditions(screens: Screens, shown: Mapping[str, str], before: int) -> Iterator[Sight]:
    """`before` is the index of the first commit."""
    for label, text in shown.items():
        value = Known(text, template.hole("value"), label)
        options = [
            sight for sight in (*_in_texts(screens, value), *_in_own_row(screens, value)) if sight.index <= before
        ]
        sight = _best(label, text, options)
        assert isinstance(sight.step, ReadOut)
        places = {place: template.bind(pattern, {"value": text}) for place, pattern in sight.step.places.items()}
        yield replace(sight, step=OnlyIf(places=places, target=sight.step.target))


def _best(name: str, value: str, options: Sequence[Sight]) -> Sight:
    if not options:
        raise SurefootError(
            f"No screen that showed which record was open, and no row of that record, had {quoted(value)} for {name}. "
            "Give the value as the app showed it, and end the demonstration on a screen that shows it."
        )
    best = max(options, key=lambda sight: (sight.rank, -sight.index))
    rivals = {sight.where for sight in options if (sight.rank, sight.index) == (best.rank, best.index)}
    if len(rivals) > 1:
        raise SurefootError(
            f"{quoted(value)} stands at {listed(sorted(rivals))}, and nothing says which is {name}. Name it like its "
            "label, or demonstrate on a record where these differ."
        )
    return best


def _pattern(text: str, value: Known, names: Sequence[Known]) -> str:
    """A template that reads the value from this text, or nothing if the text does not hold it as a thing of its own."""
    if binding.whole(text, [value]):
        return value.stand_in
    seen = binding.loose(text, [value, *(name for name in names if name.value != value.value)])
    is_once = template.names(seen.pattern).count(template.names(value.stand_in)[0]) == 1
    return (
        seen.pattern
        if is_once and seen.literal <= _MOST_WORDS_BESIDE and not template.is_arranged(seen.pattern)
        else ""
    )


def _is_named(value: Known, *labels: str) -> int:
    return int(likeness(value.about, labels) != UNLIKE)


def _in_texts(screens: Screens, value: Known) -> Iterator[Sight]:
    subject = screens.subject
    picked = subject.pick.group.list if subject.pick else ""
    listing = screens.acts[subject.index].screen if subject.pick else Screen()
    stale = {(text.place, text.value) for text in listing.elements}
    entered: set[str] = set()
    given = [
        each for each in subject.inputs if each not in subject.names and each.value[2:] and not rows.line_of(each.about)
    ]
    for index, act in enumerate(screens.acts):
        address, *facts = records.facts(act.screen, picked)
        for fact in facts if index in screens.on_record else ():
            pattern = _pattern(fact.value, value, [*subject.names, *(given if index >= screens.written else ())])
            is_passing = fact.notice and index >= screens.written > 0
            if not pattern or fact.ref in entered or is_passing or (fact.place, fact.value) in stale:
                continue
            bound = template.bind(pattern, subject.values)
            if len(inspecting.readings(bound, records.at(facts, fact.place))) == 1:
                kind = 0 if " > " in fact.place else 1 if "heading " in fact.place else 2
                literal = template.known_text(pattern)
                rank = (
                    _is_named(value, fact.place, literal),
                    pattern == value.stand_in or kind < 2,
                    kind or bool(words(literal)),
                )
                yield Sight(index, ReadOut(places={fact.place: pattern}), value.value, fact.place, rank)
        pattern = binding.address(address.value, [value, *subject.known])
        if index in screens.on_record and value.about in template.names(pattern) and index > subject.index:
            yield Sight(index, ReadOut(places={address.place: pattern}), value.value, address.place, (0, 0, -1))
        entered |= {control.ref for control in (act.element, act.box) if control and act.is_setter}


def _in_own_row(screens: Screens, value: Known) -> Iterator[Sight]:
    subject = screens.subject
    for index, act in list(enumerate(screens.acts))[max(subject.index, 0) :]:
        for group, cell, pattern in cells_with(act.screen, value):
            pick = identity.by_inputs(pointing_at(act.screen, group, cell), subject.names, _LISTED, ())
            if not pick or pick.group is not group or identity.key(cell) in pick.row:
                continue
            if {*pick.by} < {*(subject.pick.by if subject.pick else subject.names)}:
                continue  # fewer cells than name the record could be a namesake's
            target = Target("", row=pick.row, next_page=act.next_page)
            rank = (_is_named(value, cell.names[0]), pattern == value.stand_in, 0)
            yield Sight(
                index, ReadOut(target=target, places={identity.key(cell): pattern}), value.value, cell.names[0], rank
            )


def _in_tables(screens: Screens, values: Sequence[Known]) -> Iterator[Sight]:
    """In a table of the open record: its title means all of it, and a cell its column, unless its row is named so."""
    name = values[0].about
    for index, act in ((index, act) for index, act in enumerate(screens.acts) if index in screens.on_record):
        tables: dict[str, list[Group]] = {}
        for group in (group for group in act.screen.groups if group.kind == "row"):
            tables.setdefault(group.list, []).append(group)
        for lines in tables.values():
            columns = _columns(act, lines)
            is_title = normal(values[0].value) in map(normal, lines[0].sections[:2])
            if is_title and columns and not values[1:] and _is_named(values[0], values[0].value):
                table = [{title: _text(line, title) for title in columns} for line in lines]
                yield Sight(index, ReadTable(output=name, columns=tuple(columns)), table, lines[0].list, _BY_TITLE)
            for title in columns:
                texts = [_text(line, title) for line in lines]
                holding = [[line for line in lines if binding.whole(_text(line, title), [value])] for value in values]
                if not all(holding):
                    continue
                labels = (other for other in columns if other != title and not values[1:] and len(holding[0]) == 1)
                if label := next(
                    (other for other in labels if _is_named(values[0], _text(holding[0][0], other))), None
                ):
                    target = Target("", row={label: template.escape(_text(holding[0][0], label))}, unique=True)
                    yield Sight(
                        index, ReadOut(target=target, places={title: values[0].stand_in}), values[0].value, title, (1,)
                    )
                else:
                    yield Sight(
                        index, ReadTable(output=name, columns=(title,)), texts, title, (0, _is_named(values[0], title))
                    )


def _columns(act: Act, lines: Sequence[Group]) -> list[str]:
    """The titles of the columns that every row has, without those of buttons."""
    titles = [
        cell.names[0]
        for cell in lines[0].fields
        if not cell.hidden and " > " not in cell.names[0] and not identity.is_icon(cell)
    ]
    buttons = {element.ref for element in act.screen.elements if element.role == "button"}
    cells = {title: [records.cell(line, normal(title)) for line in lines] for title in titles}
    return [
        title
        for title, column in cells.items()
        if all(column) and words(title) and not all(cell and buttons & {*cell.controls} for cell in column)
    ]


def _text(line: Group, title: str) -> str:
    cell = records.cell(line, normal(title))
    return cell.value if cell else ""


def _in_news(screens: Screens, values: Sequence[Known]) -> Iterator[Sight]:
    """A text that the commit brought is about its record, whether or not it says so."""
    if values[1:] or not screens.written or (commit := screens.acts[screens.written - 1]).screen.optical:
        return
    value, old = values[0], {text.value for text in commit.screen.elements}
    known = [value, *(given for given in screens.subject.inputs if len(given.value) > 2 and given.value != value.value)]
    for text in (text for text in commit.shown if text.value not in old):
        pattern = binding.loose(text.value, known, _ANY_LETTER).pattern
        if template.names(pattern).count(value.about) == 1 and words(template.known_text(pattern)):
            yield Sight(screens.written, See(text=pattern), value.value, "", (text.notice,))


def downloads(
    files: Sequence[Fetched], acts: Sequence[Act], subject: Subject, outputs: Mapping[str, str]
) -> dict[str, Sight]:
    """A file is the output that was given its name, or else `file`."""
    found: dict[str, Sight] = {}
    for file in files:
        index = sum(act.at <= file.at for act in acts)
        given = (name for name, value in outputs.items() if PurePath(value).name == file.name)
        taken = {*found, *outputs, *(known.about for known in subject.inputs)}
        free = (
            name for name in ("file", *(f"file_{number}" for number in range(2, len(taken) + 3))) if name not in taken
        )
        if index and not any(sight.index == index for sight in found.values()):
            name = next(given, None) or next(free)
            found[name] = Sight(index, Download(output=name, named=_named(file.name, subject)), "")
    return found


def _named(name: str, subject: Subject) -> str:
    """Its kind must stay, and so must the record's key if it has that. The rest may be a date or a count."""
    path = PurePath(name)
    keys = [known for known in subject.known if known.like_a_key and re.fullmatch(r"[\w-]+", known.value)]
    pattern = template.bind(binding.exact(path.stem, keys), {})  # that puts braces around each name
    if not (found := re.search(r"\$\{[^{}]+\}", pattern)):
        return template.ANY_TEXT + template.escape(path.suffix)
    before, key, after = pattern.partition(found[0])
    start = (template.ANY_TEXT if before[:-1] else "") + before[-1:]
    return start + key + after[:1] + (template.ANY_TEXT if after[1:] else "") + template.escape(path.suffix)
