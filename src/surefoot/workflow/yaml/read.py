"""From `workflow.yaml` to a checked Workflow."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.text.dates import DATE_ORDERS, DateOrder
from surefoot.text.quoting import listed, quoted
from surefoot.workflow import addresses, demonstrated_outputs, evidence
from surefoot.workflow.model import FILE, FORMAT, USUAL_WIDTH, Workflow
from surefoot.workflow.nodes import Node, parse
from surefoot.workflow.parts import Commit
from surefoot.workflow.steps import Absent, Download, OnlyIf, OnRecord, ReadTable, Step
from surefoot.workflow.yaml import read_contract, read_looks, read_steps, source_keys

OF_AN_APP = (
    "url",
    "pixels",
    "accept_lookalikes",
    "window_width",
    "start",
    "dates",
    "column_dates",
    "decimal_mark",
    "reads",
    "polls",
    "setup",
    "steps",
    "back",
    "interruptions",
    "http_user",
    "signed_in",
)
"""The keys that `read_from` has too."""
_TOP = (
    "format",
    "id",
    "demonstrated",
    "also_demonstrated",
    "inputs",
    "optional",
    "key",
    "outputs",
    "read_from",
    *OF_AN_APP,
    "proof",
    *source_keys.KEYS,
    *read_contract.KEYS,
)


def load(folder: str | PathLike[str]) -> Workflow:
    """Read the workflow in this folder. Raises SurefootError, with the line, if anything in it is wrong."""
    path = Path(folder) if Path(folder).suffix in (".yaml", ".yml") and Path(folder).is_file() else Path(folder, FILE)
    root = parse(path)
    version = root.pairs().get("format")
    if version is None:
        raise root.error(f"`format: {FORMAT}` is missing. Add it as the first line.")
    if version.text() not in map(str, range(1, FORMAT + 1)):
        raise version.error(
            f"this surefoot reads formats up to {FORMAT}, not {quoted(version.text())}. Upgrade surefoot."
        )
    top = root.pairs(_TOP)
    inputs = tuple(item.filled() for item in top["inputs"].items()) if "inputs" in top else ()
    outputs = tuple(item.filled() for item in top["outputs"].items()) if "outputs" in top else ()
    try:
        check_input_names((*inputs, *outputs))
    except SurefootError as error:
        raise (top.get("inputs") or top["outputs"]).error(str(error)) from None
    shared = Workflow(
        "",
        inputs,
        (),
        outputs=outputs,
        evidence=evidence.read(path.parent),
        folder=path.parent,
        format=int(version.text()),
    )
    if "read_from" in top:
        other = _app(top["read_from"], top["read_from"].pairs(OF_AN_APP), shared)
        if other.commits or other.lists:
            raise top["read_from"].error("`read_from` only reads, and has no lines. Move those steps to `steps`.")
        shared = replace(
            shared, read_from=other, received=tuple(name for name in outputs if name in _read_by(other.steps))
        )
    workflow = replace(
        _app(root, top, shared),
        may_be_empty=read_steps.named_inputs(top["optional"], inputs) if "optional" in top else (),
        source=source_keys.read(top),
        id=top["id"].filled() if "id" in top else "",
        demonstrated=_demonstrated(top["demonstrated"]) if "demonstrated" in top else "",
        also_demonstrated=tuple(item.texts() for item in top["also_demonstrated"].items())
        if "also_demonstrated" in top
        else (),
    )
    if "key" in top:
        single = [name for name in inputs if name not in (*workflow.lists, *workflow.may_be_empty)]
        workflow = replace(workflow, creates=read_steps.named_inputs(top["key"], single))
    _check_steps(workflow, top)
    workflow = replace(workflow, demonstrated_outputs=demonstrated_outputs.read(path.parent) if outputs else {})
    return _with_proof(workflow, top)


def _app(node: Node, top: dict[str, Node], shared: Workflow) -> Workflow:
    """Where one app is, how to sign in to it, and the steps in it."""
    for key in "url", "steps":
        if key not in top:
            raise node.error(f"`{key}:` is missing. Add it.")
    given = {*shared.inputs, *shared.received}
    lists = read_steps.lists(top["steps"], shared.inputs)
    for key in "url", "start":
        if key in top:
            read_steps.check_names(top[key], top[key].filled(), given - set(lists))
    try:
        addresses.check_target(top["url"].text())
    except SurefootError as error:
        raise top["url"].error(str(error)) from None
    has_comma = "decimal_mark" in top and top["decimal_mark"].one_of(("point", "comma")) == "comma"
    orders = top["column_dates"].pairs() if "column_dates" in top else {}
    return replace(
        shared,
        url=top["url"].text(),
        start=top["start"].text() if "start" in top else "",
        lists=lists,
        setup=read_steps.steps(top["setup"], set()) if "setup" in top else (),
        steps=read_steps.task(top["steps"], set(given), lists, shared.outputs),
        back=read_steps.steps(top["back"], given - set(lists)) if "back" in top else (),
        interruptions=read_steps.interruptions(top["interruptions"]) if "interruptions" in top else (),
        http_user=top["http_user"].filled() if "http_user" in top else "",
        signed_in=top["signed_in"].filled() if "signed_in" in top else "",
        pixels=addresses.is_screen(top["url"].text()) or ("pixels" in top and top["pixels"].is_true()),
        accept_lookalikes=read_steps.is_set(top, "accept_lookalikes"),
        window_width=_width(top["window_width"]) if "window_width" in top else USUAL_WIDTH,
        reads=read_steps.reads(top.get("reads")),
        polls=tuple(path.filled() for path in top["polls"].items()) if "polls" in top else (),
        dates=_order(top["dates"]) if "dates" in top else None,
        column_dates={name: _order(order) for name, order in orders.items()},
        decimal_mark="," if has_comma else ".",
    )


def _read_by(steps: Iterable[Step]) -> set[str]:
    """The names that these steps read or remember, with any inputs that stand beside those."""
    return {name for step in steps for name in (*step.yields, *template.names_in(step.remember.values()))}


def _check_steps(workflow: Workflow, top: dict[str, Node]) -> None:
    steps = (*(workflow.read_from.steps if workflow.read_from else ()), *workflow.steps)
    whole = {step.output for step in steps if isinstance(step, ReadTable | Download)}
    if unread := [name for name in workflow.outputs if name not in _read_by(steps) | whole]:
        raise top["outputs"].error(f"no step reads {listed(unread)}. Add a `read`, or remove it here.")
    if unlisted := whole - set(workflow.outputs):
        raise top["steps"].error(f"{listed(sorted(unlisted))} is read, but is not among the `outputs`. Add it there.")
    if not workflow.commits and (not workflow.outputs or workflow.creates or not workflow.steps):
        raise top["steps"].error("no step is the commit. Write the one that saves as `commit:`, not `click:`.")
    written = itertools.dropwhile(lambda step: not step.commit, workflow.steps)
    if late := next((step for step in written if isinstance(step, OnlyIf | Absent)), None):
        raise top["steps"].error(f"`{late.verb}` comes too late in line {late.line}. Move it before the first commit.")
    if workflow.pixels and workflow.downloads:
        raise top["steps"].error("no download can be seen on pixels. Remove `download`.")


def _with_proof(workflow: Workflow, top: dict[str, Node]) -> Workflow:
    if not workflow.commits:
        for key in top.keys() & {"proof", "database", "api", *read_contract.KEYS}:
            raise top[key].error(f"with no commit there is no write to check. Remove `{key}`.")
        return workflow
    if workflow.pixels:  # no request can be seen, so none is waited for
        if step := next((step for step in workflow.commits if any(write.route for write in step.writes)), None):
            raise top["steps"].error(f"no request can be checked on pixels. Remove `request` from line {step.line}.")
        workflow = replace(
            workflow, steps=tuple(replace(step, commit=step.commit and Commit()) for step in workflow.steps)
        )
    early = workflow.steps[: workflow.steps.index(workflow.commits[0]) + 1]
    known = {*workflow.inputs, *workflow.received, *_read_by(step for step in early if not isinstance(step, Absent))}
    # A new record is looked at under a number that only its commit brings.
    seen = known | _read_by(workflow.steps) if workflow.creates else known
    workflow = replace(workflow, looks=read_looks.read(top.get("proof"), seen, pixels=workflow.pixels))
    can_reopen = not addresses.is_screen(workflow.url) and any(isinstance(step, OnRecord) for step in early)
    if workflow.looks and workflow.pixels and not can_reopen:
        raise top["proof"].error(
            "on pixels this needs a browser, and an `on_record` before the commit. Remove `proof`."
        )
    return replace(workflow, contract=read_contract.contract(top, known))


def _demonstrated(node: Node) -> dict[str, str] | str:
    return node.filled() if node.is_text else node.texts()


def _width(node: Node) -> int:
    if not (re.fullmatch(r"[0-9]{3,5}", node.text()) and 100 <= int(node.text()) <= 20_000):
        raise node.error("`window_width` is a number of pixels from 100 to 20000, such as 1920.")
    return int(node.text())


def _order(node: Node) -> DateOrder:
    return "day first" if node.one_of(DATE_ORDERS) == "day first" else "month first"


def check_input_names(inputs: tuple[str, ...]) -> None:
    for name in inputs:
        if not name.strip() or re.search(r"[{}=\n]", name) or name == template.EXISTING:
            raise SurefootError(f"{quoted(name)} cannot be the name of an input. Choose another.")
        if [other.lower() for other in inputs].count(name.lower()) > 1:
            raise SurefootError(f"The input {quoted(name)} is given twice. Remove one.")
