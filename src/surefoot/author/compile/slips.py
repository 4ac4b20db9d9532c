"""A person's slips. As steps, they would write a typo or one record's values to every record."""

from collections.abc import Iterator, Sequence

from surefoot.author.compile import binding
from surefoot.author.compile.binding import Known
from surefoot.author.compile.outline import line
from surefoot.author.compile.subject import Subject, find_subject
from surefoot.author.compile.task import Task
from surefoot.author.record.recording import Act, Sent
from surefoot.errors import SurefootError
from surefoot.match import records
from surefoot.match.harmless import reads_by_protocol
from surefoot.match.replies import has_same_form
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.quoting import quoted
from surefoot.text.words import whole_word

_PICKERS = ("date", "time", "datetime-local", "month", "week", "slider", "color")
Slip = tuple[Act, str]
"""With why it is left out."""


def without_slips(acts: Sequence[Act], seen: Sequence[Act], inputs: Sequence[Known], left_out: list[str]) -> list[Act]:
    """The acts less the slips, which are added to `left_out`. `seen` are all that were recorded."""
    slips = dict((*_put_back(acts, seen, inputs), *_saved_too_soon(acts, inputs), *_in_other_records(acts, inputs)))
    left_out += (line(act, slips[act]) for act in acts if act in slips)
    return [act for act in acts if act not in slips]


def _has_input(act: Act, inputs: Sequence[Known]) -> bool:
    text = act.entered or (act.element.name if act.element else "")
    return bool(act.input or binding.whole(text, inputs) or binding.loose(text, inputs).of)


def _writes(act: Act) -> list[Sent]:
    return [sent for sent in act.sent if not reads_by_protocol(sent.request) and sent.request.kind != "beacon"]


def _ref(act: Act) -> str:
    return control.ref if (control := act.box or act.element) else ""


def _put_back(acts: Sequence[Act], seen: Sequence[Act], inputs: Sequence[Known]) -> Iterator[Slip]:
    """The settings of a control that ended as it began. A search that led to a record before it was emptied stays."""
    for index, act in enumerate(acts):
        own = [at for at in range(index + 1) if acts[at].is_setter and _ref(acts[at]) == _ref(act)]
        may_be_a_tab = act.verb == "choose" and not act.box
        is_second_thought = act.is_setter and (act.corrects or (own[1:] and not may_be_a_tab) or act.verb == "fill")
        if not is_second_thought or act.secret or _has_input(act, inputs) or not _is_as_at_first(act, seen):
            continue
        since = acts[own[0] : index + 1]
        was_used = any(
            each.sent or (each.verb != "click" and not each.is_setter) or _is_in_a_list(each) for each in since
        )
        if not (was_used if own[1:] else _writes(act)):
            yield from ((acts[at], "you left it as it was") for at in own)


def _is_in_a_list(act: Act) -> bool:
    groups = act.screen.around(act.element) if act.element and act.is_click else ()
    return any(group.kind != "lone" for group in groups)


def _is_as_at_first(act: Act, seen: Sequence[Act]) -> bool:
    """The browser's own pickers show a choice before they report it, so the screen of that act says nothing."""
    before = next((each for each in seen if each.screen.element(_ref(act))), None)
    first = before.screen.element(_ref(act)) if before else None
    if not (before and first) or act.screen.optical:
        return False
    if before.is_setter and _ref(before) == first.ref and (first.role == "select" or first.format in _PICKERS):
        return False
    return bool(first.checked) == (act.verb != "untick") if act.value is None else first.value == act.value


def _saved_too_soon(acts: Sequence[Act], inputs: Sequence[Known]) -> Iterator[Slip]:
    """The first of two presses that send one form, and the typos that were corrected between them."""
    presses = [index for index, act in enumerate(acts) if not act.is_setter]
    for start, at, again in zip([-1, *presses], presses, presses[1:], strict=False):
        first, second, since = acts[at], acts[again], acts[at + 1 : again]
        if not _is_same_press(first, second):
            continue
        typos = [act for act in acts[start + 1 : at] if _was_corrected(act, since, inputs)]
        yield from ((act, "you set it again later") for act in typos)
        if typos or (_was_refused(first, second) if since else _is_a_copy(first, second, inputs)):
            yield first, "you pressed it again"


def _is_same_press(first: Act, second: Act) -> bool:
    names = [(act.verb, act.element and act.element.name) for act in (first, second)]
    routes = [[sent.request.route for sent in _writes(act)] for act in (first, second)]
    return names[0] == names[1] and routes[0] == routes[1] != [] and has_same_form(first.screen, second.screen)


def _was_corrected(act: Act, later: Sequence[Act], inputs: Sequence[Known]) -> bool:
    again = (each for each in later if each.element and act.element and each.element.name == act.element.name)
    return act.value is not None and not _has_input(act, inputs) and any(_has_input(each, inputs) for each in again)


def _was_refused(first: Act, second: Act) -> bool:
    one, other = (_writes(act)[0] for act in (first, second))
    says_so = any(text.notice and whole_word("failure_patterns").search(normal(text.value)) for text in first.shown)
    return one.status // 100 != other.status // 100 or bool(one.reply and one.reply.complaint) or says_so


def _is_a_copy(first: Act, second: Act, inputs: Sequence[Known]) -> bool:
    """An app may warn at the first press and save at the second. It then answers them in two ways."""
    one, other = (_writes(act)[0] for act in (first, second))
    have_input = all(any(binding.whole(value, inputs) for _, value in each.request.fields) for each in (one, other))
    notices = [{text.value for text in act.shown if text.notice} for act in (first, second)]
    return have_input and (one.status, one.reply) == (other.status, other.reply) and notices[1] <= notices[0]


def _other_record(act: Act, subject: Subject) -> str:
    """The key of the record that the act is in, if that is of the subject's kind and no input names it."""
    if not (subject.pick and subject.pick.by and act.element and act.is_click) or subject.pick_at(act):
        return ""
    name = records.column(act.screen, next(iter(subject.pick.row)))
    alike = (group for group in act.screen.around(act.element) if group.kind == subject.pick.group.kind)
    return next((cell.value for group in alike if (cell := records.cell(group, name))), "")


def _in_other_records(acts: Sequence[Act], inputs: Sequence[Known]) -> Iterator[Slip]:
    """What was done from opening another record until the same list was back, if none of it wrote."""
    subject = find_subject(acts, inputs)
    if not (subject.act and subject.pick):
        return
    row = {key: template.bind(text, subject.values) for key, text in subject.pick.row.items()}
    for index, act in enumerate(acts[: subject.index]):
        detour = acts[index : subject.index]
        is_same_list = act.screen.address == subject.act.screen.address and records.matching(act.screen, row)
        is_idle = act.element and act.element.role == "spot" and not (act.sent or detour[1:])
        has_left = act.after.address != act.screen.address or any(sent.request.kind == "page" for sent in act.sent)
        if _other_record(act, subject) and is_same_list and (has_left or is_idle) and not any(map(_writes, detour)):
            yield from ((each, "it was in another record") for each in detour)


def check_one_record(task: Task) -> None:
    """A person may go on to the next record of their sheet. Every row would then write to that one too."""
    shapes: dict[str, set[str]] = {"": set()}  # of the writes, by the other record that was open
    other = ""
    for act in task.acts:
        other = "" if act is task.subject.act else _other_record(act, task.subject) or other
        shapes.setdefault(other, set()).update(call.shape for call in task.writing.get(act, ()))
    for other in (other for other in shapes if other and shapes[other] & shapes[""]):
        raise SurefootError(f"You also did the task for {quoted(other)}. Record again, and do it for one record.")
