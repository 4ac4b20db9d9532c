"""Finds a row that the ledger has under another fingerprint, because the inputs or a cell have been edited since."""

from collections.abc import Mapping
from functools import cached_property

from surefoot.ledger.ledger import Ledger
from surefoot.text.normal import normal, tidy
from surefoot.workflow import rows
from surefoot.workflow.model import Workflow, is_same_row

Values = dict[str, str]


class EarlierRows:
    def __init__(self, workflow: Workflow, ledger: Ledger) -> None:
        self._workflow, self._ledger = workflow, ledger
        self._inputs = {name.lower(): name for name in workflow.inputs}

    def fingerprint_of(self, row: Mapping[str, str]) -> str | None:
        """Of a row with the same values that has been sent, or may have been."""
        now = self._comparable(row)
        for shared, by_values in self._outdated.items():
            for fingerprint, earlier in by_values.get(tuple(now.get(name, "") for name in shared), ()):
                if rows.line_count(earlier) == rows.line_count(now) and is_same_row(*_filled(earlier, now)):
                    return fingerprint
        return None

    def with_fewer_cells(self, row: Mapping[str, str]) -> list[str]:
        """The inputs that were empty in a row that has been sent, and whose other values are this row's."""
        now = self._comparable(row)
        for empty, others in self._partly_empty.items():
            if any(now.get(name) for name in empty) and _without(now, empty) in others:
                return [self._inputs.get(name, name) for name in empty if now.get(name)]
        return []

    @cached_property
    def _sent(self) -> list[tuple[str, Values]]:
        return self._ledger.sent_inputs()

    @cached_property
    def _partly_empty(self) -> dict[tuple[str, ...], set[frozenset[tuple[str, str]]]]:
        found: dict[tuple[str, ...], set[frozenset[tuple[str, str]]]] = {}
        for values in (self._comparable(inputs) for _, inputs in self._sent):
            if empty := tuple(name for name, value in values.items() if not value):
                found.setdefault(empty, set()).add(_without(values, empty))
        return found

    @cached_property
    def _outdated(self) -> dict[tuple[str, ...], dict[tuple[str, ...], list[tuple[str, Values]]]]:
        """The entries that today's workflow would give another fingerprint, by the inputs that it still has."""
        found: dict[tuple[str, ...], dict[tuple[str, ...], list[tuple[str, Values]]]] = {}
        for fingerprint, inputs in self._sent:
            names = set(map(rows.input_of, inputs.keys() - {rows.REPEAT})) - set(self._workflow.received)
            if names == set(self._workflow.inputs) and self._workflow.fingerprint(inputs) == fingerprint:
                continue
            values = self._comparable(inputs)
            shared = tuple(sorted(values.keys() & self._inputs.keys()))
            found.setdefault(shared, {}).setdefault(tuple(values[name] for name in shared), []).append(
                (fingerprint, values)
            )
        return found

    def _comparable(self, row: Mapping[str, str]) -> Values:
        keys = {name.lower() for name in self._workflow.keys}
        return {name.lower(): normal(value) if name.lower() in keys else tidy(value) for name, value in row.items()}


def _without(values: Values, names: tuple[str, ...]) -> frozenset[tuple[str, str]]:
    return frozenset(pair for pair in values.items() if pair[0] not in names)


def _filled(earlier: Values, now: Values) -> tuple[Values, Values]:
    """Both without their empty values. A renamed input may be a key on one side only, so case is set aside."""
    one, other = ({name: normal(value) for name, value in values.items() if value} for values in (earlier, now))
    return one, other
