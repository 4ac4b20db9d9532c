"""Whether a demonstration that read something out wrote nothing. In doubt it wrote, and the task gets a commit."""

from collections.abc import Collection, Sequence

from surefoot.author.compile.calls import Call
from surefoot.author.compile.entries import Entry
from surefoot.author.compile.writes import Verdicts
from surefoot.author.record.recording import Act, Moment
from surefoot.match.harmless import is_named_to_write, reads_by_protocol
from surefoot.match.requests import called
from surefoot.text.normal import normal, words
from surefoot.text.words import whole_word, word_set


def as_reads(
    acts: Sequence[Act],
    calls: Sequence[Call],
    verdicts: Verdicts,
    entries: Sequence[Entry],
    changes: Sequence[Moment],
    *,
    downloading: Collection[Act],
    shown: Collection[str],
    is_record_opened: bool,
) -> Verdicts | None:
    """The verdicts with no write in them, or None if something may have written.

    `shown` are the values that were read out. Unless `is_record_opened` by an act, only the last screen says which
    record it was, and a form that adds one looks just like a search.
    """
    writes = [call for some in verdicts.writes.values() for call in some]
    exporting = {act for call in calls if call.act in downloading for act in call.carried}
    if any(change.by > acts[0].at for change in changes) or _says_it_saved(acts[-1], shown):
        return None
    if any(not entry.is_plain_button and entry.act not in exporting for entry in entries):
        return None
    suspects = writes if is_record_opened else [*writes, *verdicts.reads, *verdicts.if_needed]
    posts = [call for call in suspects if call.act and not call.after_page_load and not reads_by_protocol(call.request)]
    if not all(_asks(call, acts) for call in posts):
        return None
    asking = [call for call in writes if not reads_by_protocol(call.request)]
    following = [call for some in verdicts.then_reads.values() for call in some]
    return Verdicts(reads=[*verdicts.reads, *asking], if_needed=[*verdicts.if_needed, *following], held=verdicts.held)


def _says_it_saved(act: Act, shown: Collection[str]) -> bool:
    if act.element and act.is_click and set(words(act.element.name)) & word_set("saving"):
        return True
    notices = (
        text.value
        for text in act.shown
        if text.notice and not any(normal(value) in normal(text.value) for value in shown)
    )
    return any(map(whole_word("success_patterns").search, notices))


def _asks(call: Call, acts: Sequence[Act]) -> bool:
    """A name proposes that it reads, and its reply, which the person then read, bears that out."""
    controls = [act.element.name for act in acts[max(call.index - 1, 0) : call.index + 1] if act.element]
    names = {*called(call.request), *(word for name in controls for word in (*words(name), "".join(words(name))))}
    is_proposed = names & (word_set("reading_calls") | word_set("viewing_calls"))
    has_answered = call.returns_data or call.sent.status // 100 == 3
    return bool(is_proposed) and has_answered and call.sent.status != 201 and not is_named_to_write(call.request)
