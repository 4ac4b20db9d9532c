"""Refuses a workflow that would lose an input, or give every row the demonstrated record or its text."""

import itertools
from collections.abc import Mapping, Sequence

from surefoot.author.compile import assignment, binding
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.text.normal import normal, words
from surefoot.text.quoting import quoted
from surefoot.text.values import items_of
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Click, Fill, OnRecord, See, Step


def check_nothing_is_copied(acts: Sequence[Act], steps: Sequence[Step]) -> None:
    """What is left of a box's earlier text is this record's, and a step would type it into every other."""
    for act, step in zip(acts, steps, strict=False):
        if not (act.edits and act.element and isinstance(step, Fill)) or template.has_wildcard(step.value):
            continue
        left = set(words(template.known_text(step.value))) & set(words(act.element.value))
        if any(map(str.isalpha, left)) and len(left) > 1 and template.EXISTING not in template.names(step.value):
            raise SurefootError(
                f"You changed a part of the text in {quoted(act.element.name)}, so every record would get the rest of "
                "this one's. Record again, and replace all of that text, add to its start or its end, or change only "
                "the value in a line that has a label."
            )


def _as_part_of_a_word(value: str, acts: Sequence[Act]) -> str:
    texts = [text for act in acts for text in (act.entered, act.element.name if act.element else "")]
    records = (group for act in acts if act.element for group in act.screen.around(act.element))
    texts += (cell.value for group in records for cell in group.fields if not cell.hidden)
    word = next((word for text in texts for word in text.split() if len(value) > 2 and value in word != value), "")
    return f" It is only a part of {quoted(word)}. Give the whole of that, here and in the sheet." if word else ""


def _as_several_items(name: str, value: str, acts: Sequence[Act]) -> str:
    items = [binding.Known(item, "") for item in items_of(value)]
    if len(items) < 2 or not all(assignment.has_appeared(item, acts) or _was_ticked(item, acts) for item in items):
        return ""
    options = " ".join(f"--input {name}={quoted(item.value)}" for item in items)
    return f" You entered its items one by one. Give {options}, and a row of the sheet for each item."


def _was_ticked(item: binding.Known, acts: Sequence[Act]) -> bool:
    return any(binding.whole(act.element.name, [item]) for act in acts if act.verb == "tick" and act.element)


def _check_keys_choose(workflow: Workflow, inputs: Mapping[str, str]) -> None:
    """A key that is checked on the record's page must also have led there."""
    acting = [step for step in workflow.steps if not isinstance(step, OnRecord | See)]
    opening = next((step for step in acting if step.row or (step.target and " of " in step.target.which)), None)
    if not opening or opening.commit or opening.target is None or workflow.creates:
        return
    later = workflow.steps[workflow.steps.index(opening) + 1 :]
    checked = template.names_in(text for step in later[:1] if isinstance(step, OnRecord) for text in step.identity())
    if template.names_in(text for step in acting[: acting.index(opening) + 1] for text in step.templates()):
        return
    aims = (text for step in acting if step.target for text in (*step.identity(), step.target.name, step.target.within))
    used = template.names_in((workflow.url, workflow.start, *aims))
    for name in (name for name in inputs if name in checked - used):
        raise SurefootError(
            f"Nothing ties the {quoted(template.plain(opening.target.name))} that you clicked to "
            f"{quoted(inputs[name])}, so every row would open that one record. "
            "Record again, and search for the record or click its name."
        )


def check_used(workflow: Workflow, inputs: Mapping[str, str], acts: Sequence[Act]) -> None:
    texts = (workflow.url, workflow.start, *(text for step in workflow.steps for text in step.templates()))
    used = {name for text in texts for name in template.names(text)}
    picked = next((n for n, step in enumerate(workflow.steps) if step.target and step.target.row), 0)
    later = {name for step in workflow.steps[picked:] for text in step.templates() for name in template.names(text)}
    for name in (name for name in inputs if name in used - later and picked and not workflow.keys & set(inputs)):
        raise SurefootError(
            f"The input {name} only led to the list: no cell of the row that you opened was {quoted(inputs[name])}, "
            "so every row would write to that one record. Add an input that is one of its cells, as the list shows it."
        )
    clicked = [template.known_text(step.target.name) for step in workflow.steps if isinstance(step, Click)]
    for name, text in itertools.product(workflow.keys & inputs.keys(), clicked):
        if binding.Known(inputs[name], "").is_telling and normal(inputs[name]) in normal(text):
            raise SurefootError(
                f"You clicked {quoted(text)}, in which the input {name} runs into other text, so every row would "
                "click that one. Record again, and open the record where its key stands by itself."
            )
    _check_keys_choose(workflow, inputs)
    for name in (name for name in inputs if name not in used):
        raise SurefootError(
            f"The input {name} never appeared: nothing that you typed or chose, and no cell of the row "
            f"that you opened, was {quoted(inputs[name])}."
            f"{_as_part_of_a_word(inputs[name], acts) or _as_several_items(name, inputs[name], acts)}"
        )
