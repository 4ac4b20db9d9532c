"""Plain Screen values, for testing the matcher without a browser."""

from surefoot.screen import Element, Field, Group, Screen


def table(rows, controls=("Open",), kind="row"):
    """`rows` are dicts from column to text. The controls of row n have the refs `n:<name>`."""
    groups, elements = [], []
    for number, row in enumerate(rows):
        fields = tuple(Field(f"{number}:{column}", (column,), text) for column, text in row.items())
        groups.append(Group(f"row {number}", kind, fields, list="list"))
        elements += (Element(f"{number}:{name}", "button", name, groups=(f"row {number}",)) for name in controls)
    return Screen(elements=tuple(elements), groups=tuple(groups))


def buttons(*names):
    return Screen(elements=tuple(Element(f"{n}:{name}", "button", name) for n, name in enumerate(names)))
