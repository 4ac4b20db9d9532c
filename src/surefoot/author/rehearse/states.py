"""Pure: how the demonstration changed its record's state, for a task that enters no value and only presses a button."""

import re
from collections.abc import Iterable, Iterator, Sequence

from surefoot.author.compile import binding
from surefoot.author.compile.compiler import Draft
from surefoot.author.rehearse.entered import Entered
from surefoot.author.rehearse.replaying import Replay
from surefoot.effects.app.shown import CAPTIONED, Shown
from surefoot.match import records
from surefoot.screen import Screen
from surefoot.text import template
from surefoot.text.normal import normal

_STATE = re.compile(r"[^\W\d]+( [^\W\d]+){0,2}")


def changed_states(draft: Draft, replay: Replay, answers: Iterable[Sequence[Shown]]) -> list[Entered]:
    """Each cell or text that was one short word before the write, and is another since."""
    before = dict(pair for act in draft.acts[max(draft.subject.index, 0) :] for pair in _states(draft, act.screen))
    captioned = (each for answer in answers for each in answer if each.place.startswith(CAPTIONED))
    after = {each.place.removeprefix(CAPTIONED): each.text for each in captioned}
    for screen in (draft.acts[-1].after, *replay.at_commits[:1], replay.last):
        after |= _states(draft, screen)
    return [
        Entered(template.escape(now), now, False, True, True, label, was=before[label])
        for label, now in after.items()
        if label in before and normal(now) != normal(before[label]) and _STATE.fullmatch(now)
    ]


def _states(draft: Draft, screen: Screen) -> Iterator[tuple[str, str]]:
    """Another record's page has the same labels, so a page counts only if it shows this one's key."""
    subject = draft.subject
    row = {key: template.bind(text, subject.values) for key, text in (subject.pick.row if subject.pick else {}).items()}
    listed = [group for group, _ in records.matching(screen, row) if group.kind != "lone"] if row else []
    found = [(field.names[0], field.value) for group in listed[:1] for field in group.fields if not field.controls]
    found = [(title, text) for title, text in found if " > " not in title]
    facts = [fact for fact in records.facts(screen) if fact.role == "text"]
    if not listed and any(normal(key.value) in normal(fact.value) for key in subject.names for fact in facts):
        found = [(fact.place, fact.value) for fact in facts if "heading " not in fact.place and not fact.notice]
    return (pair for pair in found if _STATE.fullmatch(pair[1]) and not binding.whole(pair[1], subject.names))
