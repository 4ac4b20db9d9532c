"""The steps of `workflow.yaml`. Each verb reads its own text; the keys that stand beside it are read here."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from surefoot.text import template
from surefoot.text.dates import is_spelling
from surefoot.text.quoting import listed
from surefoot.text.values import FORMS, Form, Value
from surefoot.workflow.model import NAMED_READS, Interruption
from surefoot.workflow.nodes import Node
from surefoot.workflow.parts import IN_LINE, NAMED_ROLES, Commit, Question, Read, Target, Write
from surefoot.workflow.steps import (
    OPTIONS,
    VERBS,
    Absent,
    Download,
    Fill,
    GoTo,
    Inspection,
    OnRecord,
    ReadOut,
    ReadTable,
    See,
    Setter,
    Step,
    TextStep,
    Upload,
)

Keys = dict[str, Node]

_TARGET_KEYS = ("row", "in", "which", "remember", "unique", "next_page", "also", "if_shown")
_NOT_IN_INTERRUPTIONS = (OnRecord, GoTo, Upload, Inspection, ReadTable, Download)
_QUESTION_KEYS = ("confirm", "answer")
_WRITE_KEYS = (
    "request",
    "carries",
    "reply",
    "by_form",
    "marked",
    "among_others",
    "reply_type",
    "reply_says",
    "leaves_form",
)
_COMMIT_KEYS = (*_WRITE_KEYS, "then_reads")
_STEP_KEYS = (*VERBS, "commit", *_TARGET_KEYS, *_QUESTION_KEYS, *OPTIONS, *_COMMIT_KEYS)
_TASK_KEYS = (*_STEP_KEYS, "if", "each", "steps", "between_lines")


def steps(node: Node, known: set[str]) -> tuple[Step, ...]:
    """The steps of `setup` or `back`. `known` are the names that have a value."""
    found = []
    for item in node.items():
        for step in _steps_of(item, item.pairs(_STEP_KEYS)):
            if step.commit or isinstance(step, Inspection | ReadTable | Download):
                raise item.error(f"only `steps` can hold a {'commit' if step.commit else step.verb}. Move it there.")
            _check_names_of(item, step, known)
            found.append(step)
    return tuple(found)


def lists(node: Node, inputs: Sequence[str]) -> tuple[str, ...]:
    """The inputs that the task's `each` names."""
    blocks = [keys["each"] for item in node.items() if "each" in (keys := item.pairs(_TASK_KEYS))]
    if blocks[1:]:
        raise blocks[1].error("a task has one `each`. Put the steps for a line together.")
    return named_inputs(blocks[0], inputs) if blocks else ()


def named_inputs(node: Node, inputs: Collection[str]) -> tuple[str, ...]:
    names = tuple(item.filled() for item in node.items())
    if not names or any(name not in inputs for name in names):
        raise node.error(f"give some of the inputs here: {listed(inputs) or 'there are none'}.")
    return names


def task(node: Node, known: set[str], lists: Collection[str], outputs: Collection[str]) -> tuple[Step, ...]:
    """`known` are the names that have a value. Those that a step reads or remembers are added to it."""
    found = []
    given = set(known)
    for item, step in _task_steps(node, {}, each=False):
        if any(name not in given or (name in lists and not step.each) for name in step.when):
            raise item.error("`if` asks about an input, and about a line's only under `each`.")
        reads = [name for name in step.yields if name not in known and (name in outputs or not isinstance(step, See))]
        if isinstance(step, ReadOut) and not reads:
            raise item.error(
                "this reads nothing new. Give the value a name that has none yet, as in `{Status: $status}`."
            )
        if step.each and (reads or isinstance(step, ReadTable | Download)):
            raise item.error("nothing can be read under `each`. Read it before or after the lines.")
        known.update(reads)
        _check_names_of(item, step, known)
        in_lines = template.names_in(replace(step, commit=None).templates()) & set(lists)
        if in_lines and not step.each:
            raise item.error(f"{listed(sorted(in_lines))} has a value for each line. Move this step under `each`.")
        if isinstance(step, Absent):  # what it remembers has a value only if the record is there
            known -= template.names_in(step.remember.values())
        found.append(step)
    return tuple(found)


def _task_steps(node: Node, when: dict[str, str], *, each: bool) -> Iterator[tuple[Node, Step]]:
    """`each` and `if` may have a list of `steps` beside them."""
    for item in node.items():
        keys = item.pairs(_TASK_KEYS)
        condition = when | (_condition(keys.pop("if")) if "if" in keys else {})
        if "each" in keys and (each or when):
            raise item.error("`each` cannot stand under `each` or `if`. Move it out.")
        if "each" in keys or "steps" in keys:
            item.pairs(("each", "if", "steps"))
            if "steps" not in keys or not keys["steps"].items():
                raise item.error("`each` needs `steps` beside it: those for one line.")
            yield from _task_steps(keys["steps"], condition, each=each or "each" in keys)
            continue
        between = is_set(keys, "between_lines")
        if keys.pop("between_lines", None) and not each:
            raise item.error("`between_lines` is for a step under `each`.")
        yield from ((item, replace(step, when=condition, each=each, between=between)) for step in _steps_of(item, keys))


def _condition(node: Node) -> dict[str, str]:
    """`if: note` asks whether that input has a value, and `if: {kind: Visit}` whether it has this one."""
    if node.is_text:
        return dict.fromkeys(template.names(node.filled()) or [node.text()], template.ANY_TEXT)
    for text in node.texts().values():
        check_names(node, text, set())
    return node.texts()


def _check_names_of(item: Node, step: Step, known: set[str]) -> None:
    for name in (name for text in step.remember.values() for name in template.names(text)):
        if name in known:
            raise item.error(f"${name} already has a value. Remember the cell under another name.")
        known.add(name)
    usable = known | {template.EXISTING} if isinstance(step, Fill) or step.commit else known
    for text in step.templates():
        check_names(item, text, usable)


def check_names(node: Node, text: str, known: set[str]) -> None:
    for name in template.names(text):
        if name not in known:
            advice = "Declare it under `inputs` (only `steps` take them), or write $$ for a dollar sign."
            raise node.error(f"{template.hole(name)} has no value here. {advice}")


def interruptions(node: Node) -> tuple[Interruption, ...]:
    return tuple(map(_interruption, node.items()))


def _interruption(node: Node) -> Interruption:
    """`when`, and beside it one step, or a list of `steps`."""
    keys = node.pairs(("when", "press_again", "steps", *_STEP_KEYS))
    press_again = "press_again" in keys and keys.pop("press_again").is_true()
    when = keys.pop("when", None)
    if when is None:
        raise node.error("`when` is missing. Give a text that the screen shows at this interruption.")
    if "steps" in keys:
        node.pairs(("when", "press_again", "steps"))
        found = tuple(step for item in keys["steps"].items() for step in _steps_of(item, item.pairs(_STEP_KEYS)))
    else:
        found = tuple(_steps_of(node, keys))
    if not found:
        raise node.error("give a step that puts it away, such as `click: Dismiss`.")
    if any(step.commit or isinstance(step, _NOT_IN_INTERRUPTIONS) or step.row for step in found):
        raise node.error("an interruption cannot commit, open an address or turn to a record. Use `steps` for that.")
    for text in (when.filled(), *(text for step in found for text in step.templates())):
        check_names(node, text, set())
    return Interruption(when.text(), found, press_again)


def _steps_of(node: Node, keys: Keys) -> Iterator[Step]:
    """The steps that one item of the list stands for: `fill` and `choose` may name several controls."""
    verbs = [key for key in keys if key in (*VERBS, "commit")]
    if len(verbs) != 1:
        raise node.error(f"a step has exactly one of {', '.join(VERBS)} or commit. Start each step with a dash.")
    is_commit = verbs == ["commit"]
    verb, body = _committing(keys["commit"]) if is_commit else (verbs[0], keys[verbs[0]])
    bare = VERBS[verb](body)
    if len(bare) != 1 and (is_commit or not bare or "remember" in keys):
        raise body.error("give exactly one `name: value` here.")
    for step in bare:
        _check_keys(node, step, keys)
        is_aimed = not isinstance(step, Inspection) or keys.keys() & set(_TARGET_KEYS)
        yield replace(
            step,
            target=_target(step.target, keys) if step.target and is_aimed else None,
            commit=Commit(_writes(keys), reads(keys.get("then_reads"))) if is_commit else None,
            question=_question(keys),
            line=node.line,
            **_options(step, keys),
        )


def _committing(body: Node) -> tuple[str, Node]:
    """The verb inside `commit`, and its text. With none, the commit is a click."""
    inner = {} if body.is_text else body.pairs((*VERBS, *NAMED_ROLES))
    return next(iter(inner.items())) if len(inner) == 1 and inner.keys() <= VERBS.keys() else ("click", body)


def _check_keys(node: Node, step: Step, keys: Keys) -> None:
    suitable = {*VERBS, "commit", *step.options}
    if isinstance(step, Inspection):
        suitable |= {"remember" if isinstance(step, Absent) else "row", "unique", "next_page"}
    elif not isinstance(step, TextStep | OnRecord | ReadTable | Download):
        suitable |= {*_TARGET_KEYS, *_QUESTION_KEYS}
    if "commit" in keys:
        suitable |= set(_COMMIT_KEYS)
    for key in keys.keys() - suitable:
        advice = " Use `commit`." if key in _COMMIT_KEYS else ""
        raise keys[key].error(f"`{key}` does not go with `{step.verb}`.{advice}")
    for key in (key for key in step.needs if key not in keys):
        raise node.error(f"`{step.verb}` needs `{key}` beside it.")
    if "commit" in keys and not step.can_commit:
        raise node.error(f"`{step.verb}` cannot be a commit. Give the step that saves.")
    if not step.target and keys.keys() & {"row", "in", "which"}:
        raise node.error("say which box gets the key, as in `press: {Search: Enter}`.")
    has_row = "row" in keys or isinstance(step, Absent)
    if "remember" in keys and keys["remember"].texts() and not has_row:
        raise node.error("`remember` reads the cells of a row. Add `row:`, or remove it.")
    if "next_page" in keys and not has_row:
        raise node.error("`next_page` leads through the list of a row. Add `row:`, or remove it.")
    chooses_record = "remember" in keys or ("row" in keys and not isinstance(step, Setter))
    if "if_shown" in keys and (not step.target or "commit" in keys or chooses_record):
        raise node.error("a commit, or a step that chooses the record, cannot be left out. Remove `if_shown`.")
    if "also" in keys and (not step.target or template.names(step.target.name) or step.target.role == "cell"):
        raise keys["also"].error("`also` is for a control with a fixed name. A record or a value has no other name.")
    if "part" in keys:
        keys["part"].one_of(("day", "month", "year"))
    if "shown_as" in keys:
        keys["shown_as"].one_of(FORMS)
    if "spelled" in keys and not is_spelling(keys["spelled"].text()):
        raise keys["spelled"].error("write 31 December 1999 as the box would, such as 12/31/1999 or 31 Dec 1999.")


def _options(step: Step, keys: Keys) -> dict[str, Any]:
    given = (name for name in step.options if name in keys)
    return {
        name: keys[name].is_true() if isinstance(getattr(step, name), bool) else keys[name].filled() for name in given
    }


def is_set(keys: Keys, name: str) -> bool:
    return name in keys and keys[name].is_true()


def _texts(keys: Keys, name: str) -> dict[str, str]:
    return keys[name].texts() if name in keys else {}


def _target(target: Target, keys: Keys) -> Target:
    which = keys["which"].text() if "which" in keys else ""
    count = re.fullmatch(r"([1-9]\d{0,3}) of (\d{1,4})", which)
    if which not in ("", "empty", IN_LINE) and not (count and int(count[1]) <= int(count[2])):
        raise keys["which"].error("`which` is `empty`, `line`, or a count such as `2 of 3`.")
    if "row" in keys and not keys["row"].texts():
        raise keys["row"].error("`row` names no cell. Give one, as in `row: {Name: $name}`.")
    return replace(
        target,
        row=_texts(keys, "row"),
        within=keys["in"].filled() if "in" in keys else "",
        which=which,
        also=tuple(item.filled() for item in keys["also"].items()) if "also" in keys else (),
        remember=_texts(keys, "remember"),
        unique=is_set(keys, "unique"),
        next_page=keys["next_page"].filled() if "next_page" in keys else "",
        if_shown=is_set(keys, "if_shown"),
    )


def _question(keys: Keys) -> Question | None:
    if "confirm" in keys:
        return Question(keys["confirm"].text(), keys["answer"].text() if "answer" in keys else None)
    if "answer" in keys:
        raise keys["answer"].error("give the question that this answers, as `confirm`.")
    return None


def _writes(keys: Keys) -> tuple[Write, ...]:
    request = keys.get("request")
    if request and (request.is_list or request.text() == "none"):
        for key in keys.keys() & set(_WRITE_KEYS[1:]):
            raise keys[key].error(f"`{key}` belongs to one request. Put it beside that request's route.")
        return tuple(_write(item.pairs(_WRITE_KEYS)) for item in request.items()) if request.is_list else ()
    return (_write(keys),)


def _write(keys: Keys) -> Write:
    if "reply" in keys and not re.fullmatch(r"[23]\d\d", keys["reply"].text()):
        raise keys["reply"].error("`reply` is the HTTP status of a successful save, such as 200 or 302.")
    return Write(
        route(keys["request"]) if "request" in keys else "",
        {field: read_value(value) for field, value in keys["carries"].pairs().items()} if "carries" in keys else None,
        int(keys["reply"].text()) if "reply" in keys else None,
        is_set(keys, "by_form"),
        _texts(keys, "marked"),
        tuple(item.filled() for item in keys["among_others"].items()) if "among_others" in keys else (),
        keys["reply_type"].filled() if "reply_type" in keys else "",
        _texts(keys, "reply_says"),
        is_set(keys, "leaves_form"),
    )


def reads(node: Node | None) -> tuple[Read, ...]:
    return tuple(map(_read, node.items())) if node else ()


def _read(node: Node) -> Read:
    if node.is_text:
        return Read(NAMED_READS if node.text() == NAMED_READS else route(node))
    keys = node.pairs(("request", "marked"))
    return Read(route(keys.get("request", node)), _texts(keys, "marked"))


def route(node: Node) -> str:
    if not re.match(r"[A-Z]+ /", node.text()):
        raise node.error("a route is a method and a path, such as `POST /api/notes`.")
    return node.text()


def read_value(node: Node) -> Value:
    if node.is_text:
        return Value(node.text())
    forms = node.pairs(FORMS)
    if len(forms) != 1:
        raise node.error("give a value, or one form and its value, as in `{option: $status}`.")
    ((form, text),) = forms.items()
    return Value(text.filled(), cast(Form, form))
