"""From `workflow.yaml` to a checked Workflow."""

import re
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import cast, get_args

from surefoot.errors import SurefootError
from surefoot.workflow import addresses, evidence, read_contract, template
from surefoot.workflow.model import ANYWHERE, FILE, FORMAT, Step, Target, Verb, Workflow, Write
from surefoot.workflow.nodes import Node, parse
from surefoot.workflow.words import quoted

_VERBS: tuple[str, ...] = get_args(Verb)
_ACTIONS = tuple(verb for verb in _VERBS if verb not in ("on_record", "see"))
_AIM = ("row", "in", "which", "remember", "unique", "confirm")
_TOP = (
    "format",
    "id",
    "demonstrated",
    "url",
    "pixels",
    "start",
    "inputs",
    "dates",
    "reads",
    "setup",
    "steps",
    "back",
    *read_contract.KEYS,
)
_WRITE = ("request", "carries", "reply")
_ROLES = ("button", "link", "tab", "menuitem", "option", "radio", "checkbox", "combobox", "textbox", "text", "cell")
_KEY = re.compile(
    r"((Control|Shift|Alt|Meta)\+)*(\w|F\d\d?|Enter|Tab|Escape|Space|Backspace|Delete|Home|End|Page(Up|Down)"
    r"|Arrow(Up|Down|Left|Right))",
    re.ASCII,
)


def load(folder: str | PathLike[str]) -> Workflow:
    """Read the workflow in this folder. Raises SurefootError, with the line, if anything in it is wrong."""
    path = Path(folder) if Path(folder).suffix in (".yaml", ".yml") and Path(folder).is_file() else Path(folder, FILE)
    root = parse(path)
    version = root.pairs().get("format")
    if version is None:
        raise root.error(f"`format: {FORMAT}` is missing. Add it as the first line.")
    if version.text() != str(FORMAT):
        raise version.error(f"this surefoot reads format {FORMAT}, not {quoted(version.text())}. Upgrade surefoot.")
    top = root.pairs(_TOP)
    for key in "url", "steps":
        if key not in top:
            raise root.error(f"`{key}:` is missing. Add it.")
    inputs = tuple(item.filled() for item in top["inputs"].items()) if "inputs" in top else ()
    try:
        check_input_names(inputs)
    except SurefootError as error:
        raise top["inputs"].error(str(error)) from None
    for key in "url", "start":
        if key in top:
            _check_names(top[key], top[key].filled(), set(inputs))
    try:
        addresses.check_target(top["url"].text())
    except SurefootError as error:
        raise top["url"].error(str(error)) from None
    workflow = Workflow(
        url=top["url"].text(),
        start=top["start"].text() if "start" in top else "",
        inputs=inputs,
        setup=_steps(top["setup"], set(), may_commit=False) if "setup" in top else (),
        steps=_steps(top["steps"], set(inputs), may_commit=True),
        back=_steps(top["back"], set(inputs), may_commit=False) if "back" in top else (),
        pixels=addresses.is_screen(top["url"].text()) or ("pixels" in top and _is_true(top["pixels"])),
        reads=tuple(_route(item) for item in top["reads"].items()) if "reads" in top else (),
        source=read_contract.source(top),
        id=top["id"].filled() if "id" in top else "",
        demonstrated=top["demonstrated"].filled() if "demonstrated" in top else "",
        evidence=evidence.read(path.parent),
        folder=path.parent,
    )
    if not workflow.commits:
        raise top["steps"].error("no step is the commit. Write the one that saves as `commit:`, not `click:`.")
    if workflow.pixels:  # no request can be seen, so none is waited for
        if step := next((step for step in workflow.commits if any(own.route for own in step.writes)), None):
            raise top["steps"].error(f"no request can be checked on pixels. Remove `request` from line {step.line}.")
        workflow = replace(workflow, steps=tuple(replace(step, writes=()) for step in workflow.steps))
    early = workflow.steps[: workflow.steps.index(workflow.commits[0]) + 1]
    remembered = {name for step in early for text in step.remember.values() for name in template.names(text)}
    workflow = replace(workflow, contract=read_contract.contract(top, {*inputs, *remembered}))
    if "dates" not in top:
        return workflow
    day_first = top["dates"].one_of(("day first", "month first")) == "day first"
    return replace(workflow, dates="day first" if day_first else "month first")


def check_input_names(inputs: tuple[str, ...]) -> None:
    for name in inputs:
        if not name.strip() or re.search(r"[{}=\n]", name) or name == template.EXISTING:
            raise SurefootError(f"{quoted(name)} cannot be the name of an input. Choose another.")
        if [other.lower() for other in inputs].count(name.lower()) > 1:
            raise SurefootError(f"The input {quoted(name)} is given twice. Remove one.")


def _steps(node: Node, known: set[str], *, may_commit: bool) -> tuple[Step, ...]:
    steps = []
    for item in node.items():
        for step in _step(item):
            if step.commit and not may_commit:
                raise item.error("only `steps` can hold a commit. Move it there.")
            if step.remember and not (step.target and step.target.row):
                raise item.error("`remember` reads the cells of a row. Add `row:`, or remove it.")
            if step.verb == "fill" and template.has_wildcard(step.value):
                raise item.error("a wildcard cannot be typed. Write $$ for a dollar sign.")
            for name in (name for text in step.remember.values() for name in template.names(text)):
                if name in known:
                    raise item.error(f"${name} already has a value. Remember the cell under another name.")
                known.add(name)
            for text in step.templates():
                _check_names(item, text, known | {template.EXISTING} if step.verb == "fill" or step.commit else known)
            steps.append(step)
    return tuple(steps)


def _check_names(node: Node, text: str, known: set[str]) -> None:
    for name in template.names(text):
        if name not in known:
            advice = "Declare it under `inputs` (setup takes none), or write $$ for a dollar sign."
            raise node.error(f"{template.hole(name)} has no value here. {advice}")


def _step(node: Node) -> Iterator[Step]:
    keys = node.pairs((*_VERBS, "commit", *_AIM, "cleared", *_WRITE))
    verbs = [key for key in keys if key in (*_VERBS, "commit")]
    if len(verbs) != 1:
        raise node.error(f"a step has exactly one of {', '.join(_VERBS)} or commit. Start each step with a dash.")
    verb, body = verbs[0], keys[verbs[0]]
    commit = verb == "commit"
    if commit:
        inner = {} if body.is_text else body.pairs((*_ACTIONS, *_ROLES))
        verb, body = next(iter(inner.items())) if len(inner) == 1 and set(inner) <= set(_ACTIONS) else ("click", body)
    suits = {*(_AIM if verb in _ACTIONS and verb != "go_to" else ()), *(_WRITE if commit else ()), *verbs}
    for key in keys.keys() - suits - ({"cleared"} if verb in ("fill", "choose", "tick", "untick") else set()):
        raise keys[key].error(f"`{key}` does not go with `{verb}`." + (" Use `commit`." if key in _WRITE else ""))
    bare = list(_bodies(cast(Verb, verb), body))
    if len(bare) != 1 and (commit or not bare or "remember" in keys):
        raise body.error("give exactly one `name: value` here.")
    for step in bare:
        if not step.target and keys.keys() & {"row", "in", "which"}:
            raise node.error("say which box gets the key, as in `press: {Search: Enter}`.")
        yield replace(
            step,
            target=step.target and _aimed(step.target, keys),
            remember=keys["remember"].texts() if "remember" in keys else {},
            unique="unique" in keys and _is_true(keys["unique"]),
            cleared="cleared" in keys and _is_true(keys["cleared"]),
            confirm=keys["confirm"].text() if "confirm" in keys else None,
            commit=commit,
            writes=_writes(keys) if commit else (),
            line=node.line,
        )


def _bodies(verb: Verb, body: Node) -> Iterator[Step]:
    """The steps that one verb stands for: `fill` and `choose` may name several boxes."""
    if verb == "on_record":
        yield Step(verb, places={ANYWHERE: body.filled()} if body.is_text else body.texts())
    elif verb in ("go_to", "see"):
        yield Step(verb, value=body.filled())
    elif verb == "press" and body.is_text:
        yield Step(verb, value=_key(body))
    elif verb != "fill" and body.is_text:
        yield Step(verb, Target(body.filled()))
    elif verb in ("fill", "choose", "tick", "press"):
        for name, value in body.pairs().items():
            if verb == "fill" and not value.is_text:
                secret = value.pairs(("secret",)).get("secret", value).filled()
                yield Step(verb, Target(name), secret=secret)
            else:
                read = {"fill": Node.text, "press": _key}.get(verb, Node.filled)
                yield Step(verb, Target(name), read(value))
    else:
        for role, named in body.pairs(_ROLES).items():
            yield Step(verb, Target(named.filled(), role))


def _is_true(node: Node) -> bool:
    return node.one_of(("true", "false")) == "true"


def _key(node: Node) -> str:
    if not _KEY.fullmatch(node.text()):
        raise node.error(f"{quoted(node.text())} is not a key. Examples: Enter, Tab, Escape, Control+s.")
    return node.text()


def _aimed(target: Target, keys: dict[str, Node]) -> Target:
    which = keys["which"].text() if "which" in keys else ""
    count = re.fullmatch(r"([1-9]\d{0,3}) of (\d{1,4})", which)
    if which not in ("", "empty") and not (count and int(count[1]) <= int(count[2])):
        raise keys["which"].error("`which` is `empty`, or a count such as `2 of 3`.")
    if "row" in keys and not keys["row"].texts():
        raise keys["row"].error("`row` names no cell. Give one, as in `row: {Name: $name}`.")
    return replace(
        target,
        row=keys["row"].texts() if "row" in keys else {},
        within=keys["in"].filled() if "in" in keys else "",
        which=which,
    )


def _writes(keys: dict[str, Node]) -> tuple[Write, ...]:
    request = keys.get("request")
    if request and (request.is_list or request.text() == "none"):
        for key in keys.keys() & {"carries", "reply"}:
            raise keys[key].error(f"`{key}` belongs to one request. Put it beside that request's route.")
        return tuple(_write(item.pairs(_WRITE)) for item in request.items()) if request.is_list else ()
    return (_write(keys),)


def _write(keys: dict[str, Node]) -> Write:
    if "reply" in keys and not re.fullmatch(r"[23]\d\d", keys["reply"].text()):
        raise keys["reply"].error("`reply` is the HTTP status of a successful save, such as 200 or 302.")
    return Write(
        _route(keys["request"]) if "request" in keys else "",
        keys["carries"].texts() if "carries" in keys else None,
        int(keys["reply"].text()) if "reply" in keys else None,
    )


def _route(node: Node) -> str:
    if not re.match(r"[A-Z]+ /", node.text()):
        raise node.error("a route is a method and a path, such as `POST /api/notes`.")
    return node.text()
