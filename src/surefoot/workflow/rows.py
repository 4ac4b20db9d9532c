"""The values of one task, as one flat mapping. An input that is a list has an entry for each line, as `item #2`."""

import itertools
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from surefoot.errors import SurefootError

Row = Mapping[str, str]
Output = str | list[str] | list[dict[str, str]]
"""A value that was read, a column of a table, or a whole table."""

# Both have a no-break space, so that they are not the name of anybody's input.
_OF_LINE = re.compile("\xa0#([0-9]+)")
REPEAT = "repeat\xa0#"
"""The entry that tells a row from an equal one that is also meant. The first of them has none."""


def in_line(name: str, line: int) -> str:
    return f"{name}\xa0#{line}"


def input_of(name: str) -> str:
    """The name without its line."""
    return _OF_LINE.sub("", name)


def line_of(name: str) -> int:
    """0 for a name that is no line's."""
    return int(found[1]) if (found := _OF_LINE.search(name)) else 0


def line_count(row: Row) -> int:
    return max(map(line_of, row), default=0)


def lines_in(row: Row) -> list[dict[str, str]]:
    """The values of each line, under the names of their inputs."""
    lines: list[dict[str, str]] = [{} for _ in range(line_count(row))]
    for name, value in row.items():
        if line := line_of(name):
            lines[line - 1][input_of(name)] = value
    return lines


def without_lines(row: Row) -> dict[str, str]:
    return {name: value for name, value in row.items() if not line_of(name)}


def with_lines(row: Row, lines: Iterable[Row], lists: Collection[str]) -> dict[str, str]:
    """The row's other values, and those of these lines."""
    others = {name: value for name, value in without_lines(row).items() if name not in lists}
    return others | {in_line(name, number): line[name] for number, line in enumerate(lines, 1) for name in lists}


def repeated(row: Row, time: int | str) -> dict[str, str]:
    """The same values as another row of the ledger, which is written although an equal one has been."""
    return {**row, REPEAT: str(time)}


def as_given(row: Row) -> dict[str, str | list[str]]:
    """With a list for each input that has lines."""
    lines = lines_in(row)
    return {**without_lines(row), **{name: [line[name] for line in lines] for name in (lines[0] if lines else ())}}


def flat(given: Mapping[str, str | Sequence[str]]) -> dict[str, str]:
    """The reverse of `as_given`."""
    lists = {name: values for name, values in given.items() if not isinstance(values, str)}
    if len(set(map(len, lists.values()))) > 1:
        counts = ", ".join(f"{name} {len(values)} times" for name, values in lists.items())
        raise SurefootError(f"You gave {counts}. Give a value of each for every line, even an empty one.")
    single = {name: value for name, value in given.items() if isinstance(value, str)}
    return with_lines(
        single, (dict(zip(lists, line, strict=True)) for line in zip(*lists.values(), strict=True)), lists
    )


def numbered(rows: Iterable[Row]) -> Iterator[tuple[int, Row]]:
    """Each under the number of its first row in the sheet, which has a row for each line."""
    counted, rows = itertools.tee(rows)
    return zip(itertools.accumulate((line_count(row) or 1 for row in counted), initial=1), rows, strict=False)


def output_as_text(output: Output) -> str:
    """For a cell or a line of text: a column has a line for each value, and a table is JSON."""
    if isinstance(output, str):
        return output
    texts = [each for each in output if isinstance(each, str)]
    return "\n".join(texts) if len(texts) == len(output) else json.dumps(output, ensure_ascii=False)
