"""Pure: what was done at a halt, as an addition to the workflow. Nothing here can take a check away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from surefoot.author.compile import binding
from surefoot.author.compile.phrasing import Phrasing
from surefoot.author.compile.subject import NOBODY, Subject
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.match.find import Found, Missing, find
from surefoot.replay.context import Context
from surefoot.replay.locate import absence
from surefoot.screen import Element, Screen
from surefoot.text import template
from surefoot.text.quoting import listed, quoted
from surefoot.workflow.model import Interruption
from surefoot.workflow.steps import ControlStep, Hover, Inspection, OnRecord, ReadTable, Setter, Step
from surefoot.workflow.yaml.amend import Lesson

_ONLY_ITS_RECORD = "A lesson cannot change which record is chosen, or how it is checked."


@dataclass(frozen=True)
class Halted:
    step: Step
    context: Context
    screen: Screen


def check_teachable(halt: Halted) -> None:
    """Refuses a lesson if the right screen is there, and the trouble is with the record or a value."""
    step, context = halt.step, halt.context
    if isinstance(step, Inspection | ReadTable):
        raise SurefootError("A lesson cannot change what is read or checked. Fix the sheet, or record the task again.")
    if isinstance(step, ControlStep) and step.row and not absence(context, step, halt.screen):
        match = find(halt.screen, step.target.bind(context.values), step.roles)
        if isinstance(match, Found) or (isinstance(match, Missing) and match.record):
            return
    elif not (isinstance(step, OnRecord) and step.places) or absence(context, step, halt.screen):
        return
    raise SurefootError(f"This row halts because of its record. {_ONLY_ITS_RECORD} Fix the sheet or the app.")


def may_be_notice(halt: Halted) -> bool:
    """Whether a dialog is open, or the screen is none of the task's own."""
    own = (step.target and not absence(halt.context, step, halt.screen) for step in halt.context.workflow.steps)
    return any("dialog" in element.sections for element in halt.screen.elements) or not any(own)


def is_in_notice(halt: Halted, control: Element) -> bool:
    """Whether the control is in a dialog, or on a screen that has nothing to do with the task or its record."""
    known = binding.of_inputs({name: value for name, value in halt.context.values.items() if len(value) > 2})
    of_record = any(binding.loose(element.name, known).of for element in halt.screen.elements)
    has_dialog = any("dialog" in element.sections for element in halt.screen.elements)
    return "dialog" in control.sections or (may_be_notice(halt) and not of_record and not has_dialog)


def of_notice_that_stays(halt: Halted, acts: Sequence[Act]) -> Lesson:
    """No later screen shows which text is the notice's own, so it is one of the titles over its control."""
    titles = acts[0].element.sections if acts[0].element else ()
    others = tuple(element for element in acts[0].screen.elements if element.name not in titles)
    return _interruption(halt, acts, Screen(elements=others))


def learned(halt: Halted, acts: Sequence[Act], last: Screen, inputs: Mapping[str, str], *, saved: bool) -> Lesson:
    """`last` is the screen when the person had finished. `saved` is whether the page tried to send the commit."""
    step, context = halt.step, halt.context
    later = context.workflow.steps[context.number(step) - 1 :]
    end = next(
        (index for index, act in enumerate(acts) if any(does(act, planned, context) for planned in later)), len(acts)
    )
    after = acts[end].screen if end < len(acts) else last
    new = [act for act in acts[:end] if not any(does(act, planned, context) for planned in context.workflow.steps)]
    if not new:
        raise SurefootError("You did nothing that the workflow does not do already, so there is nothing to learn.")
    if any(not act.element for act in new):
        raise SurefootError("A lesson cannot open an address. Use the page's own controls, or record the task again.")
    screens = [*(act.screen for act in acts), last]
    if all(lacks(context, step, screen) for screen in screens):
        lesson = _renamed(halt, new[0], screens[1:], saved=saved)
    else:
        new = [act for act in new if lacks(context, step, act.screen)] or new
        gone = not any(_shows(after, act.box or act.element) for act in new[-1:])
        lesson = _interruption(halt, new, after) if gone and not inputs else _steps(halt, new, inputs)
    used = {name for taught in lesson.steps for text in taught.templates() for name in template.names(text)}
    for name in inputs.keys() - used:
        raise SurefootError(f"The new input {name} never appeared: you did not enter {quoted(inputs[name])}.")
    return replace(lesson, inputs=tuple(inputs))


def lacks(context: Context, step: Step, screen: Screen) -> bool:
    if not isinstance(step, ControlStep):
        return bool(absence(context, step, screen))
    return isinstance(find(screen, step.target.bind(context.values), step.roles), Missing)


def does(act: Act, step: Step, context: Context) -> bool:
    control = act.box or act.element
    if not isinstance(step, ControlStep) or not control or isinstance(step, Hover):
        return False
    match = find(act.screen, step.target.bind(context.values), step.roles, context.evidence(step, act.screen))
    return isinstance(match, Found) and match.element.ref == control.ref


def _shows(screen: Screen, thing: Element | None) -> bool:
    return thing is not None and any(
        (element.role, element.name) == (thing.role, thing.name) for element in screen.elements
    )


def _renamed(halt: Halted, act: Act, screens: Sequence[Screen], *, saved: bool) -> Lesson:
    step, context, control = halt.step, halt.context, act.box or act.element
    wanted = f"Step {context.number(step)} is to {step.describe(context.values)}"
    if not step.target or not control:
        raise SurefootError(f"{wanted}, and its screen never came. Teach again, and go on until it does.")
    known = binding.of_inputs({name: value for name, value in context.values.items() if len(value) > 2})
    if template.names(step.target.name) or step.target.role == "cell" or binding.loose(control.name, known).of:
        raise SurefootError(f"{wanted}. That name is a record's or a value, so it has no other. {_ONLY_ITS_RECORD}")
    accepted = replace(step, target=replace(step.target, also=(control.name,)))
    if control.role == "option" or not does(act, accepted, context):
        raise SurefootError(f"{wanted}, and {quoted(control.name)} cannot stand in for that. {_ONLY_ITS_RECORD}")
    following = context.following(step)
    if step.commit and not saved:
        raise SurefootError(
            f"{quoted(control.name)} did not send the write that was demonstrated, so it is no new name."
        )
    if not step.commit and following and all(absence(context, following, screen) for screen in screens):
        raise SurefootError(f"{quoted(control.name)} did not lead to the next step, so it is no new name.")
    return Lesson(step, name=control.name)


def _phrased(halt: Halted, acts: Sequence[Act], subject: Subject) -> tuple[Step, ...]:
    workflow = halt.context.workflow
    steps = tuple(Phrasing(acts, subject, workflow.url, workflow.notation).steps)
    known_rows = [planned.target.row for planned in workflow.steps if planned.target and subject is not NOBODY]
    for step in steps:
        if step.target and step.target.row and not (step.target.row in known_rows and isinstance(step, Setter)):
            raise SurefootError(f"You chose a record, to {step.describe({})}. {_ONLY_ITS_RECORD}")
    return steps


def _interruption(halt: Halted, acts: Sequence[Act], after: Screen) -> Lesson:
    known = binding.of_inputs({name: value for name, value in halt.context.values.items() if len(value) > 2})
    texts = [text for text in acts[0].screen.elements if text.role == "text" and text.name and len(text.name) <= 80]
    texts = [text for text in texts if not _shows(after, text) and not binding.loose(text.name, known).of]
    if acts[0].screen.optical:  # an icon may be read as a letter or two
        texts = [text for text in texts if sum(map(str.isalpha, text.name)) >= 4]
    texts.sort(key=lambda text: (not text.place.startswith("dialog"), "heading" not in text.place, text.distance))
    steps = _phrased(halt, acts, NOBODY)
    sign = texts[0] if texts else acts[0].element
    assert sign
    if quoting := [
        taught.target.name for taught in steps if taught.target and binding.loose(taught.target.name, known).of
    ]:
        raise SurefootError(f"{listed(quoting)} names this row's record. {_ONLY_ITS_RECORD}")
    return Lesson(halt.step, interruption=Interruption(binding.numbers_wild(sign.name), steps))


def _steps(halt: Halted, acts: Sequence[Act], inputs: Mapping[str, str]) -> Lesson:
    workflow, values = halt.context.workflow, halt.context.values
    if halt.step.of_line:
        raise SurefootError("A lesson cannot add a step to each line. Record the task again.")
    known = binding.of_inputs({**inputs, **{name: values[name] for name in workflow.inputs if values.get(name)}})
    names = [given for given in known if given.about in workflow.keys]
    steps = _phrased(halt, acts, Subject(-1, None, None, names, (), known, ()))
    return Lesson(
        halt.step,
        steps=tuple(replace(step, target=step.target and replace(step.target, if_shown=True)) for step in steps),
    )
