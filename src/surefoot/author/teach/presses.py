"""Pure: a lesson on pixels, where no gate holds a write back, and the person may have pressed the commit."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from surefoot.author.record.recording import Act
from surefoot.author.teach import lesson
from surefoot.errors import SurefootError
from surefoot.workflow.yaml.amend import Lesson

Written = Literal["not known", "nothing", "the row", "something else"]
"""What the system of record gained while the person had the screen."""

_NEEDS_DATA = "Only a system of record can show that. Record the task again, with --database or --api."


def may_have_saved(halt: lesson.Halted, acts: Sequence[Act]) -> bool:
    """Whether they pressed the commit, a key, or anything while the commit was looked for in vain."""
    is_gone = halt.step.commit and acts and lesson.lacks(halt.context, halt.step, acts[-1].after)
    return bool(_presses(halt, acts) or is_gone) or any(act.verb == "press" for act in acts)


def _presses(halt: lesson.Halted, acts: Sequence[Act]) -> list[int]:
    commits = halt.context.workflow.commits
    return [index for index, act in enumerate(acts) if any(lesson.does(act, step, halt.context) for step in commits)]


def learned(halt: lesson.Halted, acts: Sequence[Act], inputs: Mapping[str, str], written: Written) -> Lesson:
    """What the app asks of a person who presses the commit is a lesson too, if they did nothing new before that."""
    presses, steps = _presses(halt, acts), halt.context.workflow.steps
    before = acts[: presses[0]] if presses else acts
    is_known = all(any(lesson.does(act, step, halt.context) for step in steps) for act in before)
    answers_press = bool(halt.step.commit and presses and is_known)
    last = acts[-1].after if acts else halt.screen
    is_gone = all(lesson.lacks(halt.context, halt.step, screen) for screen in (*(act.screen for act in acts), last))
    if halt.step.commit and acts and is_gone and written == "not known":
        raise SurefootError(f"Nothing shows that the control which you used saves the row. {_NEEDS_DATA}")
    shown = acts[presses[0] + 1 :] if answers_press else acts
    taught = lesson.learned(halt, shown, last, inputs, saved=written == "the row")
    if written in ("the row", "something else") and not presses and not (taught.name and halt.step.commit):
        raise SurefootError("What you did has changed the record, and a lesson cannot write. Record the task again.")
    if not (answers_press and taught.interruption):
        return taught
    if written == "not known":
        raise SurefootError(f"Nothing shows that the press before that notice wrote nothing. {_NEEDS_DATA}")
    if (len(presses), written) not in ((1, "nothing"), (2, "the row")):
        raise SurefootError(
            "The record was changed, and putting the notice away may be what did it. Record the task again."
        )
    return replace(taught, interruption=replace(taught.interruption, press_again=True))
