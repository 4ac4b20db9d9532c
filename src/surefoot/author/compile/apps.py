"""A demonstration that reads in one app and then goes to another is two tasks. The second takes what the first read."""

from collections.abc import Iterable
from dataclasses import replace

from surefoot.author.compile import binding
from surefoot.author.compile.compiler import Draft, compiled
from surefoot.author.record.recording import Act, Declared, Recording
from surefoot.errors import SurefootError
from surefoot.match import records
from surefoot.screen import Screen
from surefoot.workflow import addresses
from surefoot.workflow.model import Workflow
from surefoot.workflow.rows import input_of, line_of


def drafted(recorded: Recording) -> Draft:
    home, acts, declared = addresses.host(recorded.url), recorded.acts, recorded.declared
    turns = (
        index
        for index, act in enumerate(acts)
        if act.verb == "go_to" and addresses.host(act.value or "") not in (home, "")
    )
    turn = next((index for index in turns if index), 0)
    texts = {text for act in acts[:turn] for screen in (act.screen, act.after) for text in _texts(screen)}
    read = {name: value for name, value in declared.outputs.items() if _is_among(value, texts)}
    if not read:
        return compiled(recorded)
    there, here = acts[:turn], acts[turn + 1 :]
    first = {
        name: value
        for name, value in recorded.inputs.items()
        if not line_of(name) and _is_used(value, there, last=True)
    }
    second = {name: value for name, value in recorded.inputs.items() if name not in first or _is_used(value, here)}
    second |= {name: value for name, value in read.items() if _is_among(value, (act.value or "" for act in here))}
    reading = compiled(
        Recording(
            recorded.url,
            first,
            there,
            recorded.unprompted,
            recorded.pixels,
            width=recorded.width,
            declared=Declared(read),
            downloads=[file for file in recorded.downloads if file.at < acts[turn].at],
        )
    )
    if reading.workflow.commits:
        step = reading.workflow.commits[0].describe({})
        raise SurefootError(f"In the first app the task may only read, and this may write: {step}. Record two tasks.")
    rest = replace(declared, outputs={name: value for name, value in declared.outputs.items() if name not in read})
    files = [file for file in recorded.downloads if file.at > acts[turn].at]
    writing = compiled(
        replace(
            recorded,
            url=acts[turn].value or "",
            inputs=second,
            acts=here,
            unprompted=acts[turn].sent,
            declared=rest,
            downloads=files,
        )
    )
    return replace(writing, read_from=reading)


def joined(workflow: Workflow, reading: Workflow, row: dict[str, str]) -> Workflow:
    """One workflow of the two. `row` has the person's inputs."""
    both = replace(
        workflow,
        inputs=tuple(dict.fromkeys(map(input_of, row))),
        outputs=(*reading.outputs, *workflow.outputs),
        read_from=reading,
        evidence={**reading.evidence, **workflow.evidence},
        demonstrated_outputs={**reading.demonstrated_outputs, **workflow.demonstrated_outputs},
    )
    return replace(both, demonstrated=both.digests(row))


def _texts(screen: Screen) -> list[str]:
    return [
        *(fact.value for fact in records.facts(screen)),
        *(cell.value for group in screen.groups for cell in group.fields),
    ]


def _is_among(value: str, texts: Iterable[str]) -> bool:
    known = binding.of_inputs({"value": value})
    return any(binding.whole(text, known) or binding.loose(text, known).of for text in texts if text)


def _is_used(value: str, acts: list[Act], *, last: bool = False) -> bool:
    """Whether it was entered, or is in a row that was clicked. With `last`, in any row of the last screen too."""
    groups = [group for act in acts if act.element for group in act.screen.around(act.element) if group.kind != "lone"]
    groups += acts[-1].after.groups if last and not groups else ()
    cells = (cell.value for group in groups for cell in group.fields if not cell.hidden)
    clicked = (act.element.name for act in acts if act.element and act.verb == "click")
    return _is_among(value, (*cells, *clicked, *(act.value or "" for act in acts)))
