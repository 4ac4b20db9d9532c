"""A task that makes a record: its search for the key, where its form begins, and the id that the app then gives it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from surefoot.author.compile import binding
from surefoot.author.compile.binding import Known
from surefoot.author.compile.subject import Subject, find_subject
from surefoot.author.record.recording import Act
from surefoot.match import records
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.secrets import OPAQUE

NEW_ID = "new_id"


@dataclass(frozen=True)
class Creation:
    keys: Sequence[Known]
    searches: dict[Act, Known]  # each with the input that it looked for
    opening: int  # the index of the act that opens the form, or of the form's first if it is always there

    @property
    def searches_by_key(self) -> bool:
        return bool(self.searches) and all(given in self.keys for given in self.searches.values())


def creation_in(acts: Sequence[Act], inputs: Sequence[Known], key: Sequence[str]) -> tuple[Creation, Subject]:
    """The subject is the record under which the new one is made, if there is one."""
    keys = [given for given in inputs if given.about in key]
    searches = {act: given for index, act in enumerate(acts) if (given := _searched(acts, index, inputs))}
    others = [given for given in inputs if given not in keys]
    subject = find_subject(acts, others)
    if not (subject.pick and subject.pick.by):  # it may be chosen by a part of the key, as an invoice's customer is
        of_all = find_subject(acts, inputs)
        subject = of_all if of_all.pick and of_all.pick.by else subject
    if subject.pick and not subject.pick.by:  # a row that no input names only leads to the form, as a menu does
        subject = replace(subject, names=(), cells=())
    entering = (index for index, act in enumerate(acts) if act not in searches and _enters(act, keys))
    is_in_form = subject.index >= next(entering, len(acts))  # a record that is chosen there is only one of its values
    begin = max(subject.index if subject.pick and not is_in_form else -1, *map(acts.index, searches), -1) + 1
    first = next((index for index in range(begin, len(acts)) if acts[index].is_setter), len(acts) - 1)
    box = acts[first].box or acts[first].element
    without_form = (
        index
        for index in reversed(range(begin, first))
        if box
        and not any(
            (each.role, each.name, each.field) == (box.role, box.name, box.field)
            for each in acts[index].screen.elements
        )
    )
    opening = next(without_form, first)
    if not subject.pick and (searches or is_in_form or subject.index < 0):
        subject = replace(subject, index=opening - (opening == first), names=())
    return Creation(keys, searches, opening), replace(subject, inputs=inputs)


def _enters(act: Act, keys: Sequence[Known]) -> bool:
    return act.verb == "fill" and bool(binding.whole(act.entered, keys))


def _searched(acts: Sequence[Act], index: int, inputs: Sequence[Known]) -> Known | None:
    """The input of which this act typed all or a part, if it is entered in full after a later press."""
    act, text = acts[index], normal(acts[index].entered)
    pressed = next((later for later in range(index + 1, len(acts)) if not acts[later].is_setter), len(acts))
    if act.verb != "fill" or not text or act.input or (acts[index + 1 : index + 2] and acts[index + 1].is_suggestion):
        return None
    again = [binding.whole(later.entered, inputs) for later in acts[pressed:] if later.verb == "fill"]
    whole = binding.whole(act.entered, inputs)
    fitting = (
        given
        for given in again
        if given and (given == whole or (not whole and len(text) > 2 and text in normal(given.value)))
    )
    return next(fitting, None) if _is_before_a_write(acts, index) else None


def _is_before_a_write(acts: Sequence[Act], index: int) -> bool:
    """As against the form's own box, whose value the person looks for once the record is saved."""
    form = [later for later in acts[index:] if later.is_setter]
    sends = next((act for act in acts[index:] if any(sent.request.method != "GET" for sent in act.sent)), None)
    later_posts = sends and any(
        sent.request.method != "GET" for act in acts[acts.index(sends) + 1 :] for sent in act.sent
    )
    return not sends or bool(later_posts) or acts.index(sends) > acts.index(form[-1])


def new_id(before: Sequence[Act], after: Act, outputs: Sequence[Known]) -> tuple[Known, str] | None:
    """The piece that the page's address has only since the commit, and the address as a pattern."""
    address = records.facts(after.screen)[0].value
    old = {records.facts(act.screen)[0].value for act in before if act.screen.address}
    pieces = re.split("([/?&=#])", address)
    for index in range(2, len(pieces), 2):
        start = "".join(pieces[: index + 1])
        is_new = not any(re.match(rf"{re.escape(start)}($|[/?&#])", other) for other in old)
        if (
            is_new
            and re.search(r"\d", pieces[index])
            and (len(pieces[index]) > 1 or pieces[index - 1] != "=" or "id" in pieces[index - 2].lower())
        ):
            output = next((output for output in outputs if output.value == pieces[index]), None)
            known = Known(
                pieces[index],
                output.stand_in if output else template.hole(NEW_ID),
                f"{pieces[index - 2]} id",
                hidden=True,
            )
            rest = (
                template.ANY_TEXT if OPAQUE.fullmatch(piece) or re.search(r"\d", piece) else template.escape(piece)
                for piece in pieces[index + 1 :]
            )
            return known, template.bind(
                template.escape("".join(pieces[:index])) + f"${{{template.names(known.stand_in)[0]}}}", {}
            ) + "".join(rest)
    return None
