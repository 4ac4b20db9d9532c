"""Pure: another way to say the step at which a rehearsal stopped, from what its screen showed instead."""

from dataclasses import replace

from surefoot.author.compile import binding, searching
from surefoot.author.compile.compiler import Draft
from surefoot.author.rehearse.replaying import LOOKING, Replay
from surefoot.match import records
from surefoot.match.find import Found, find, name_by_field
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.workflow.model import Workflow
from surefoot.workflow.steps import Click, Fill, OnRecord, Step


def of_the_step(workflow: Workflow, replay: Replay, draft: Draft) -> Workflow:
    """With the first repair that changes anything."""
    repairs = (_with_name_seen, _with_plain_text, _with_box_by_field, _with_word_searched)
    tried = (repair(workflow, replay, draft) for repair in repairs)
    return next((better for better in tried if better != workflow), None) or without_passing_checks(workflow, replay)


def _step_without_control(replay: Replay) -> Step | None:
    """The step that stopped because its control was missing, unless it is one of a line's."""
    step = replay.ending.stop[0] if replay.ending.stop and replay.cause == "control_missing" else None
    return step if step and not step.of_line else None


def _with_name_seen(workflow: Workflow, replay: Replay, draft: Draft) -> Workflow:
    """A link may read otherwise while the pointer is on it. One that leads to the same address is the same link."""
    step = _step_without_control(replay)
    if not isinstance(step, Click) or template.names(step.target.name):
        return workflow
    shown = draft.acts[replay.acts_done(workflow)].element
    same = (each for each in replay.last.elements if shown and (each.role, each.does) == (shown.role, shown.does))
    names = {each.name for each in same if each.does and not binding.loose(each.name, draft.subject.known).of}
    if len(names) != 1 or names <= set(step.target.also):
        return workflow
    return _replaced(workflow, step, replace(step, target=replace(step.target, also=(*step.target.also, *names))))


def _with_plain_text(workflow: Workflow, replay: Replay, draft: Draft) -> Workflow:
    """A text may look like a button only while the pointer is on it."""
    step = _step_without_control(replay)
    if not isinstance(step, Click) or step.row:
        return workflow
    act = draft.acts[replay.acts_done(workflow)]
    name = act.element.name if act.element and act.element.role == "button" else None
    texts = (each for each in act.screen.elements if (each.role, each.name, each.distance) == ("text", name, 0))
    for text in texts:
        target = replace(step.target, role="text", within=template.escape(text.place), which="")
        if isinstance(find(replay.last, target.bind(draft.subject.values), ()), Found):
            return _replaced(workflow, step, replace(step, target=target))
    return workflow


def _with_box_by_field(workflow: Workflow, replay: Replay, draft: Draft) -> Workflow:
    """A box with no label was named by the text before it. If that text is gone, it was the record's own data."""
    step = _step_without_control(replay)
    if not isinstance(step, Fill):
        return workflow
    shown = draft.acts[replay.acts_done(workflow)].element
    name = name_by_field(shown) if shown else ""
    if [each.name for each in replay.last.elements].count(name) != 1 or not name:
        return workflow
    return _replaced(workflow, step, replace(step, target=replace(step.target, name=template.escape(name))))


def _with_word_searched(workflow: Workflow, replay: Replay, draft: Draft) -> Workflow:
    """The whole key gives the fewest hits. An app that finds nothing by it is given the word that the person typed."""
    if replay.cause != "record_missing" or replay.acts_done(workflow) != draft.subject.index:
        return workflow
    acting = [step for step in workflow.steps if not isinstance(step, LOOKING)]
    for act, step in zip(draft.acts[: draft.subject.index], acting, strict=False):
        word = searching.word_typed(act, draft.subject)
        if word and isinstance(step, Fill) and step.value == template.hole(template.names(word)[0]):
            return _replaced(workflow, step, replace(step, value=word))
    return workflow


def with_fold(workflow: Workflow, replay: Replay, draft: Draft) -> Workflow:
    """An app may remember that a part is unfolded. The click that opened it for one row then closes it for the next."""
    if replay.cause != "control_missing" or replay.number < 2:
        return workflow
    fold, step = workflow.steps[replay.number - 2 : replay.number]
    act = draft.acts[replay.acts_done(workflow) - 1]
    if not isinstance(fold, Click) or fold.commit or fold.row or act.sent or not act.element or step.row:
        return workflow
    stays = any(each.name == act.element.name for each in replay.last.elements)
    return _replaced(workflow, fold, replace(fold, unfolds=True)) if stays else workflow


def _replaced(workflow: Workflow, old: Step, new: Step) -> Workflow:
    return replace(workflow, steps=tuple(new if step is old else step for step in workflow.steps))


def without_passing_checks(workflow: Workflow, replay: Replay) -> Workflow:
    """Drops what showed the record only that once, provided that every input which named it is still checked."""
    step, context = replay.ending.stop or (None, None)
    if context and workflow.signed_in and not any(fits(workflow.signed_in, each.name) for each in replay.last.elements):
        return replace(workflow, signed_in="") if replay.cause == "signed_out" else workflow
    if not isinstance(step, OnRecord) or not context:
        return workflow
    facts = records.facts(replay.last)
    holding = {
        place: text for place, text in step.places.items() if records.on_record(facts, place, context.bind(text))
    }
    named = template.names_in(step.places.values()) & set(workflow.inputs)
    if not holding or not named <= template.names_in(holding.values()):
        return workflow
    return _replaced(workflow, step, replace(step, places=holding))
