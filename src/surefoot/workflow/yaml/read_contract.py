"""Reads the contract from `workflow.yaml`: the keys `lookup` and `changes`."""

from collections.abc import Mapping

from surefoot.text import template
from surefoot.workflow.contract import Change, Contract, Lookup, Values
from surefoot.workflow.nodes import Node
from surefoot.workflow.yaml.read_steps import read_value

KEYS = ("lookup", "changes")


def contract(top: Mapping[str, Node], known: set[str]) -> Contract:
    """`known` are the names that have a value at the first commit."""
    lookups: dict[str, Lookup] = {}
    for name, node in (top["lookup"].pairs() if "lookup" in top else {}).items():
        if len(node.pairs()) != 1:
            raise node.error("a lookup names one table, as in `record: {patients: {name: $patient}}`.")
        ((table, where),) = node.pairs().items()
        lookups[name] = Lookup(table, _where(where))
        _check_names(node, list(lookups[name].where.values()), known, list(lookups)[:-1])
    changes: list[Change] = []
    for table, node in (top["changes"].pairs() if "changes" in top else {}).items():
        keys = node.pairs(("where", "adds", "sets", "removes", "ignore", "states", "outputs"))
        if "where" not in keys or table in lookups:
            raise node.error(
                "a change needs `where`, to say which rows are the record's, and a name that no lookup has."
            )
        adds, sets, removes = (_rows(keys[key]) if key in keys else () for key in ("adds", "sets", "removes"))
        if not all(sets):
            raise keys["sets"].error("`sets` names no column. Give one, or remove it.")
        ignore = tuple(item.filled() for item in keys["ignore"].items()) if "ignore" in keys else ()
        change = Change(
            table,
            _where(keys["where"]),
            adds,
            sets,
            removes,
            ignore,
            keys["states"].texts() if "states" in keys else {},
            keys["outputs"].texts() if "outputs" in keys else {},
        )
        earlier = [*lookups, *(above.table for above in changes if above.adds or above.sets)]
        _check_names(node, list(change.templates()), known | {template.EXISTING} if sets else known, earlier)
        changes.append(change)
    return Contract(lookups, tuple(changes))


def _where(node: Node) -> dict[str, str]:
    if not node.texts():
        raise node.error("no column is named here. Give one, as in `{name: $patient}`.")
    for key, text in node.texts().items():
        kinds = [kind for kind, _ in template.parts(key)]
        if kinds not in (["text"], ["name", "text", "name"]) or template.has_wildcard(text):
            raise node.error("give a column, or two as in `$first $last`, and its whole value with no wildcard.")
    return node.texts()


def _rows(node: Node) -> tuple[Values, ...]:
    rows = node.items() if node.is_list else [node]
    return tuple({column: read_value(value) for column, value in row.pairs().items()} for row in rows)


def _check_names(node: Node, texts: list[str], known: set[str], rows: list[str]) -> None:
    for name in (name for text in texts for name in template.names(text)):
        if name not in known and not any(name.startswith(f"{row}.") for row in rows):
            advice = "Use an input, a remembered cell, or ${name.column} of a lookup or change above."
            raise node.error(f"{template.hole(name)} has no value here. {advice}")
