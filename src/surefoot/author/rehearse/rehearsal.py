"""Rehearses a workflow, and repairs the compiler's guesses by what the rehearsal shows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from surefoot.author.compile import binding
from surefoot.author.compile.compiler import Draft, with_reads
from surefoot.author.rehearse import comparing, other_records, repairs
from surefoot.author.rehearse.replaying import Replay
from surefoot.errors import CannotSignIn
from surefoot.match import records
from surefoot.match.find import Missing, find
from surefoot.match.harmless import has_fields_of, is_like, is_named_to_read
from surefoot.match.requests import has_marks, on_route
from surefoot.screen import Request, Screen
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.quoting import quoted
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Read
from surefoot.workflow.rows import Output
from surefoot.workflow.steps import Choose, ChooseOption, Click, Step

_MOST_REPAIRS = 9
_FEW_RECORDS = 5
"""So few may all have been done already."""
_READS_ONE_BY_ONE = 2
"""After this many rounds, an app that needs read after read gets all of those that returned data."""
_NOTHING_TO_SAVE = ("control_blocked", "write_not_sent", "write_held")
"""How a commit may fail when its record holds the values already."""

Play = Callable[[Workflow], Replay]


@dataclass(frozen=True)
class Rehearsal:
    result: Literal["same", "partial", "differs", "skipped"]
    reason: str


def repaired(draft: Draft, play: Play) -> tuple[Workflow, Replay]:
    """The draft's workflow with the reads that it needs and the checks that hold, and its last replay."""
    workflow, replay = _signed_in(draft, draft.workflow, play)
    for round_ in range(_MOST_REPAIRS):
        failed = [other for other in replay.others if not other.came_to_the_write]
        all_reads = round_ >= _READS_ONE_BY_ONE
        if replay.ending.finished and not _differences(draft, replay):
            mended = [repairs.without_passing_checks(workflow, each) for each in failed]
            mended += (repairs.with_fold(workflow, each, draft) for each in failed)
            # Signing in may have brought the first screen its data. Another record may fail for reasons of its own.
            mended += (_mended(workflow, each, draft, all_reads=all_reads) for each in failed if each.row == replay.row)
        else:
            mended = [_mended(workflow, each, draft, all_reads=all_reads) for each in (replay, *failed)]
        if not (better := next((each for each in mended if each != workflow), None)):
            break
        workflow, replay = _signed_in(draft, better, play)
    if not any(each.ending.finished for each in (replay, *replay.others)):  # the reads of later steps were not tried
        reached = replay.acts_done(workflow)
        workflow = with_reads(
            workflow, (read for read, call in draft.maybe_reads if call.index >= reached and call.returns_data)
        )
    return workflow, replay


def _mended(workflow: Workflow, replay: Replay, draft: Draft, *, all_reads: bool) -> Workflow:
    better = with_reads(workflow, _needed(draft, replay, all_at_once=all_reads))
    return repairs.of_the_step(workflow, replay, draft) if better == workflow else better


def further_rows(
    draft: Draft, workflow: Workflow, sheet: Sequence[Mapping[str, str]], replay: Replay
) -> list[dict[str, str]]:
    """The rows to try after the demonstrated one, unless that has shown a fault already."""
    if not replay.came_to_the_write and not _is_used_up(workflow, replay, draft):
        return []
    step = workflow.steps[replay.number - 1]
    if replay.cause == "control_missing" and not step.commit and draft.acts[replay.acts_done(workflow)].sent:
        return []  # to press it may be what used the record up
    has_nothing_new = step.writes and not replay.came_to_the_write and replay.cause in _NOTHING_TO_SAVE
    again = other_records.again(draft, workflow, replay.held) if replay.ending.finished else []
    if others := other_records.rows_for(draft, workflow, sheet):
        return [*others, *again]
    return other_records.with_another_text(draft) if has_nothing_new else again


def _signed_in(draft: Draft, workflow: Workflow, play: Play) -> tuple[Workflow, Replay]:
    """A replay. The sign-in page may not work without the requests that it sends as it loads."""
    try:
        return workflow, play(workflow)
    except CannotSignIn:
        better = with_reads(workflow, (read for read, call in draft.maybe_reads if call.sent.at < draft.began))
        if better == workflow:
            raise
        return better, play(better)


def _needed(draft: Draft, replay: Replay, *, all_at_once: bool) -> list[Read]:
    """The possible reads that were held back. Those that gave the page data are tried before any that did not."""
    held = [
        (read, call)
        for read, call in draft.maybe_reads
        if any(on_route(read.route, {}, request) and has_marks(request, read.marked) for request in replay.held)
    ]
    if informing := [read for read, call in held if call.returns_data]:
        return [read for read, call in draft.maybe_reads if call.returns_data] if all_at_once else informing
    # A bare acknowledgement is all that a write gives back, too. So it is tried only while no record is open, or if
    # it is named as a search, which may have found nothing, and the page does not come to rest without it.
    stopped_early = replay.ending.stop and not any(
        any(step.identity()) for step in draft.workflow.steps[: replay.number - 1]
    )
    searches = [read for read, call in held if not call.carried and is_named_to_read(call.request)]
    return [read for read, _ in held if stopped_early] or (searches if replay.cause == "timeout" else [])


def held_pager(workflow: Workflow, replay: Replay, draft: Draft) -> Request | None:
    """The request of a numbered pager that the demonstration had no need of, sent while no record was open."""
    if replay.cause != "pager_held" or replay.acts_done(workflow) > draft.subject.index:
        return None
    return next(request for request in reversed(replay.held) if request.kind != "beacon")


def judged(workflow: Workflow, replay: Replay, draft: Draft | None, play: Play) -> Rehearsal:
    """With a `draft`, the row is the demonstrated one, and the held writes are compared with the demonstrated ones."""
    first = _judged_alone(workflow, replay, draft, play)
    if not replay.others or first.result == "differs":
        return first
    if not (others := [each for each in replay.others if each.row != replay.row]):
        if replay.others[-1].came_to_the_write or not (reason := replay.others[-1].ending.reason):
            return first
        why = "The steps ran once, but not a second time in the same session. Rows after the first may halt."
        return Rehearsal("partial", f"{why}\n{reason.finding()}")
    is_same_record = all(others[0].row.get(key) == replay.row.get(key) for key in workflow.keys)
    other = "with another text" if is_same_record else "on another record of the sheet"
    if others[-1].came_to_the_write:
        if replay.came_to_the_write:
            return replace(first, reason=f"{first.reason} The steps ran {other} too.")
        ran = f"{other.capitalize()}, every step ran up to the write, which was held back."
        return Rehearsal("partial", f"The demonstration has used its record up. {ran}")
    reasons = [each.ending.reason for each in others if each.ending.reason]
    if replay.came_to_the_write:
        why = "The steps ran on the demonstrated record, but not on another of the sheet. Rows like that one will halt."
    elif len(reasons) > 1 and len({reason.step for reason in reasons}) == 1:
        why = f"The steps ran neither on the demonstrated record nor on {len(reasons)} others of the sheet."
        return Rehearsal("differs", f"{why}\n{reasons[0].finding()}")
    else:
        why = f"The steps ran neither on the demonstrated row, which may be used up, nor {other}."
    return Rehearsal("partial", f"{why}\n{reasons[0].finding()}")


def _judged_alone(workflow: Workflow, replay: Replay, draft: Draft | None, play: Play) -> Rehearsal:
    ending = replay.ending
    if ending.reason and ending.reason.cause == "record_exists":
        return Rehearsal("partial", f"{ending.reason.seen} Try another key with `surefoot rehearse`.")
    is_stuck = bool(ending.held) and (not ending.finished or _is_pressed_again(replay))
    if not ending.finished and not is_stuck:
        assert ending.reason
        if draft and _is_used_up(workflow, replay, draft):
            why = "The demonstration seems to have used its record up, so the later steps were not tried."
            return Rehearsal("partial", f"{why} Try another row with `surefoot rehearse`.\n{ending.reason.finding()}")
        return Rehearsal("differs", ending.reason.finding())
    if not workflow.commits:
        return _compared_outputs(draft.workflow.demonstrated_outputs if draft else {}, ending.outputs)
    differences = _differences(draft, replay) if draft else {}
    if draft and differences and not workflow.pixels:  # a field that differs each time is a token of some kind
        again = _differences(draft, play(workflow))
        differences = {field: line for field, line in differences.items() if again.get(field) == line}
    if differences:
        advice = "A step may be missing. Record the task again, or add the step by hand."
        return Rehearsal("differs", "\n".join([*list(differences.values())[:5], advice]))
    if is_stuck:
        return Rehearsal("partial", "The first write was as demonstrated. What follows needs it to be made.")
    if len(ending.held) < sum(len(step.writes) or 1 for step in workflow.commits):
        why = ending.reason.seen if ending.reason else "The page already showed a wanted value."
        return Rehearsal("partial", f"Every step up to the commit ran. {why}")
    compared = "as demonstrated" if draft else "on the demonstrated route, with this row's values"
    return Rehearsal("same", f"Every step ran, and the write that was held back was {compared}.")


def _is_pressed_again(replay: Replay) -> bool:
    """A page that stays after its write was held may take the next commit's press for the same one."""
    sent = [(request.route, request.fields) for request in replay.ending.held]
    return len(set(sent)) < len(sent)


def _compared_outputs(shown: Mapping[str, Output], read: Mapping[str, Output]) -> Rehearsal:
    texts = {name: value for name, value in shown.items() if isinstance(value, str)}
    for name, value in texts.items():
        if not binding.whole(now := str(read.get(name, "")), binding.of_inputs({name: value})):
            return Rehearsal("differs", f"{name} is read as {quoted(now)}, not {quoted(value)} as demonstrated.")
    return Rehearsal("same", f"Every step ran, and every output was read{' as demonstrated' if texts else ''}.")


def _differences(draft: Draft, replay: Replay) -> dict[str, str]:
    if not draft.writes:
        pairs = comparing.controls_that_differ(draft.acts[-1].screen, replay.at_commits[0]) if replay.at_commits else []
        only_commit = len(draft.workflow.commits) == 1
        return {
            one.name: f"{quoted(one.name)} holds {quoted(other.value)}, not {quoted(one.value)} as demonstrated."
            for one, other in pairs
            if only_commit
            and not (one.doubt or other.doubt or one.cut or other.cut or normal(other.value) in draft.afterwards)
        }
    found: dict[str, str] = {}
    screens = replay.at_commits[:1] if _is_pressed_again(replay) else replay.at_commits
    commits = zip(draft.workflow.commits, screens, strict=False)
    writes = [(write, screen) for step, screen in commits for write in step.writes]
    left = list(replay.ending.held)
    for call, (write, screen) in zip(draft.writes, writes, strict=False):
        held = next((request for request in left if is_like(write, request)), None)
        left = [request for request in left if request is not held]
        if held and call.act:
            found |= comparing.write_differences(call.request, held, call.act, screen, draft.afterwards)
    return found


def _is_used_up(workflow: Workflow, replay: Replay, draft: Draft) -> bool:
    """Whether the step failed because the record is no longer as it was: off its list, or without its button."""
    step, cause = workflow.steps[replay.number - 1], replay.cause
    is_on_the_way = replay.acts_done(workflow) < draft.subject.index and not step.row  # that is always the same
    if is_on_the_way or not workflow.commits:
        return False
    if cause in ("record_missing", "record_ambiguous"):
        return True
    if (isinstance(step, Choose) and _has_it_already(step, replay, draft)) or _has_a_new_address(replay, draft):
        return True
    if cause == "bad_value" and isinstance(step, ChooseOption) and step.cleared:  # its option has moved to another list
        return True
    if cause == "control_blocked":  # being done may disable a control, but covers none
        return any(not each.enabled for each in replay.last.elements if each.name == _shown_name(step, draft))
    if any(is_like(write, each) and has_fields_of(write, each) for write in step.writes for each in replay.held):
        return False  # the page sent the whole write, and it was another
    if cause in ("write_not_sent", "write_held"):  # an app may not save, or not send, what has not changed
        return any(normal(value) in draft.afterwards for value in draft.row.values()) and not _has_lost_a_value(
            draft, replay
        )
    if cause == "control_missing" and isinstance(step, Click) and _no_record_has_it(step, replay.last):
        return False
    if isinstance(step, Click) and step.when:  # it only opens a list of options
        return False
    changed = comparing.shows_the_write(replay.last, draft.acts, draft.row.values())
    return cause in ("control_missing", "control_ambiguous", "bad_value") and (changed or isinstance(step, Click))


def _has_it_already(step: Choose, replay: Replay, draft: Draft) -> bool:
    """A tag that the demonstration gave the record is not suggested a second time."""
    name = normal(_shown_name(step, draft))
    was_suggested = (act for act in draft.acts if act.is_suggestion and normal(act.entered) == name)
    is_shown = any(each.role in ("text", "button") and normal(each.name) == name for each in replay.last.elements)
    return is_shown and any(was_suggested) and name in draft.afterwards


def _has_a_new_address(replay: Replay, draft: Draft) -> bool:
    """A record's link may be made of a value that the demonstration set, such as its short name."""
    now = replay.ending.stop[1].values if replay.ending.stop else {}
    was = {name: value for name, value in draft.subject.values.items() if name not in draft.row}
    return any(now.get(name, value) != value and now[name] in draft.row.values() for name, value in was.items())


def _shown_name(step: Step, draft: Draft) -> str:
    return template.plain(step.target.bind(draft.subject.values).name) if step.target else ""


def _no_record_has_it(step: Click, screen: Screen) -> bool:
    """Whether the list has other records, and the step would fail on each of those too."""
    if not step.row or step.target.within or template.names(step.target.name):  # it may show only under the pointer
        return False
    columns = {key: records.column(screen, key) for key in step.row}
    cells = ({key: records.cell(group, name) for key, name in columns.items()} for group in screen.groups)
    keys = [
        {key: template.escape(cell.value) for key, cell in row.items() if cell} for row in cells if all(row.values())
    ]
    matches = (find(screen, replace(step.target, row=row), step.roles) for row in keys)
    return len(keys) > _FEW_RECORDS and all(isinstance(match, Missing) for match in matches)


def _has_lost_a_value(draft: Draft, replay: Replay) -> bool:
    pairs = comparing.controls_that_differ(draft.acts[-1].screen, replay.at_commits[-1]) if replay.at_commits else []
    return any(normal(other.value) not in draft.afterwards for _, other in pairs)
