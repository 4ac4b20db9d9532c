"""Checks what the person said of the task against its inputs."""

from collections.abc import Mapping
from dataclasses import replace

from surefoot.author.record.recording import Declared
from surefoot.errors import SurefootError
from surefoot.sheets.sheet import title
from surefoot.text.quoting import listed
from surefoot.workflow import rows
from surefoot.workflow.yaml.read import check_input_names


def checked(declared: Declared, row: Mapping[str, str]) -> Declared:
    """With each input's name as it was given, in whatever case it was repeated."""
    inputs = list(dict.fromkeys(map(rows.input_of, row)))
    lists = {rows.input_of(name) for name in row if rows.line_of(name)}
    known = {title(name): name for name in inputs}
    for option, names in ("--optional", declared.optional), ("--key", declared.key):
        if unknown := [name for name in names if title(name) not in known]:
            raise SurefootError(f"{option} {unknown[0]} names no input. The inputs are: {listed(inputs) or 'none'}.")
    optional, key = (
        tuple(dict.fromkeys(known[title(name)] for name in names)) for names in (declared.optional, declared.key)
    )
    if unfit := [name for name in key if name in (*optional, *lists)]:
        raise SurefootError(
            f"--key {unfit[0]} must have one value in every row, so it can be neither optional nor a line's."
        )
    check_input_names((*inputs, *dict.fromkeys(map(rows.input_of, declared.outputs))))
    if empty := [name for name, value in (*declared.outputs.items(), *declared.only_if.items()) if not value.strip()]:
        raise SurefootError(f"{listed(empty)} is empty. Give the value that the app shows in the demonstration.")
    return replace(declared, optional=optional, key=key)
