"""The record that a demonstration is about: the act that chose it, and every value that belongs to it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from surefoot.author import binding, identity
from surefoot.author.binding import Known
from surefoot.author.identity import Pick
from surefoot.author.recording import Act
from surefoot.match import records
from surefoot.match.text import normal, words
from surefoot.workflow import template

_LISTED = ("row", "card")


@dataclass(frozen=True)
class Subject:
    index: int  # of the act that chose the record; -1 if none did
    act: Act | None
    pick: Pick | None
    names: Sequence[Known]  # the values that say which record is meant
    cells: Sequence[Known]  # the rest of its row
    inputs: Sequence[Known]
    typed_in: Collection[str]  # names of the boxes that the person typed or chose in

    @property
    def known(self) -> list[Known]:
        return [*self.names, *self.cells]

    @property
    def values(self) -> dict[str, str]:
        """What each name in the workflow stood for in the demonstration."""
        named = (own for own in (*self.inputs, *self.cells) if template.names(own.stand_in))
        return {template.names(own.stand_in)[0]: own.value for own in named}

    def pick_at(self, act: Act) -> Pick | None:
        """The record that an act takes place in: the subject, or one of another list that an input names."""
        if act is self.act:
            return self.pick
        if not _may_pick(act) or not act.element:
            return None
        if self.pick:
            row = {key: template.bind(pattern, self.values) for key, pattern in self.pick.row.items()}
            for group, _ in records.matching(act.screen, row):
                alike = group.list == self.pick.group.list or group.kind in _LISTED
                if group.ref in act.element.groups and alike:
                    return Pick(group, self.pick.row, self.pick.by)
        others = [own for own in self.inputs if not binding.whole(act.value or "", [own])]
        return identity.by_inputs(act, others, _LISTED, self.typed_in)


NOBODY = Subject(-1, None, None, (), (), (), ())
"""The subject of signing in."""


def _may_pick(act: Act) -> bool:
    """A suggestion of one line is known by its name alone."""
    element = act.element
    suggestion = element and (
        (element.role == "option" and "\n" not in element.name) or (act.box and act.box is not element)
    )
    return bool(element) and not suggestion


def _entered(acts: Sequence[Act], inputs: Sequence[Known]) -> list[Known]:
    """The inputs that these acts typed or chose, alone or within other text."""
    texts = [act.entered for act in acts]
    return [own for own in inputs if any(binding.whole(text, [own]) or _mentions(text, own) for text in texts)]


def _mentions(text: str, own: Known) -> bool:
    return len(own.value) > 1 and bool(binding.loose(text, [own]).of)


def find_subject(acts: Sequence[Act], inputs: Sequence[Known]) -> Subject:
    typed_in = {box.name for act in acts if (box := act.element if act.verb == "fill" else act.box)}
    found = _by_inputs(acts, inputs, typed_in) or _by_itself(acts, inputs, typed_in)
    index, pick = found or (_after_search(acts, inputs), None)
    written = _entered(acts[index + 1 :], inputs)
    chosen_by_click = [
        own
        for own in inputs
        if any(
            act.element and act.verb == "click" and binding.whole(act.element.name, [own]) for act in acts[index + 1 :]
        )
    ]
    names = [own for own in inputs if (pick and own in pick.by) or own not in (*written, *chosen_by_click)]
    if not pick:
        return Subject(index, None, None, names, (), inputs, typed_in)
    cells = identity.other_cells(acts[index], pick, [own.about for own in inputs])
    names += [own for own in cells if not own.source]
    return Subject(index, acts[index], pick, names, [own for own in cells if own.source], inputs, typed_in)


def _by_inputs(acts: Sequence[Act], inputs: Sequence[Known], typed_in: Collection[str]) -> tuple[int, Pick] | None:
    """Real lists come before lone boxes. An input that is entered later is a value to write, if any other will do."""
    for kinds, reused in (_LISTED, False), (("block", "lone"), False), (_LISTED, True):
        for index, act in enumerate(acts):
            written = [own for own in _entered(acts[index:], inputs) if own not in _entered(acts[:index], inputs)]
            usable = [own for own in inputs if own not in written or (reused and (own.like_a_key or " " in own.value))]
            pick = identity.by_inputs(act, usable, kinds, typed_in) if _may_pick(act) else None
            if pick and (kinds == _LISTED or _is_like_an_item(acts, index, pick)):
                return index, pick
    return None


def _is_like_an_item(acts: Sequence[Act], index: int, pick: Pick) -> bool:
    """As against the record's own page, which also holds its name and its controls."""
    searched = any(act.verb == "fill" for act in acts[:index])
    page = any(name.startswith("h1 ") or " h1 " in name for field in pick.group.fields for name in field.names)
    leads_on = acts[index].verb in ("click", "double_click") and index < len(acts) - 1
    return not page and len(pick.group.fields) <= 16 and (searched or leads_on)


def _by_itself(acts: Sequence[Act], inputs: Sequence[Known], typed_in: Collection[str]) -> tuple[int, Pick] | None:
    """With no input to name it, the first record that was chosen for its data, else the last item that led on."""
    fallback = None
    for index, act in enumerate(acts):
        kinds = (*_LISTED, "block") if act.element and act.element.role == "spot" else _LISTED
        group = (
            next((own for own in act.screen.around(act.element) if own.kind in kinds), None) if act.element else None
        )
        if not group or not act.element or not _may_pick(act) or _names_shown(acts[: index + 1], inputs, typed_in):
            continue
        if act.verb == "choose" and group.kind != "row":
            continue  # the questions of a form repeat their Yes and No
        later = (fact for own in acts[index + 1 :] for fact in records.facts(own.screen, group.list)[1:])
        echoes = {normal(fact.value) for fact in later} - {
            normal(own.value) for own in act.screen.elements if own.role == "text"
        }
        pick = identity.by_itself(act, group, echoes, typed_in)
        cells = identity.data_cells(act, group)
        alike = sum(own.name == act.element.name and own.role == act.element.role for own in act.screen.elements)
        texts = [field for field in cells if not field.controls or act.element.role == "spot"]
        if pick and (alike > 1 or (len(cells) > 1 and texts and act.verb in ("click", "double_click", "tick"))):
            return index, pick
        if pick and act.verb == "click" and normal(act.element.name) in echoes and words(act.element.name):
            fallback = index, pick
    return fallback if fallback and not _names_shown(acts, inputs, typed_in) else None


def _names_shown(acts: Sequence[Act], inputs: Sequence[Known], typed_in: Collection[str]) -> bool:
    """Whether a heading on the way shows an input: then the record was reached without a list."""
    headings = (own for act in acts for own in act.screen.elements if own.role == "text" and "heading " in own.place)
    return any(len(own.value) >= 3 for heading in headings for own in binding.loose(heading.value, inputs).of)


def _after_search(acts: Sequence[Act], inputs: Sequence[Known]) -> int:
    """Without a list: the act that opened the record whose key was typed or chosen, or -1 if it was open already."""
    first = next((index for index, act in enumerate(acts) if _entered([act], inputs)), None)
    if first is None:
        return -1
    key = _entered([acts[first]], inputs)
    box = acts[first].box or acts[first].element
    old = {(own.place, own.value) for own in acts[first].screen.elements}
    for index, act in list(enumerate(acts))[first + 1 : first + 4]:
        facts = (own for own in records.facts(act.screen)[1:] if box and own.name != box.name)
        shown = any((own.place, own.value) not in old and binding.loose(own.value, key).of for own in facts)
        if shown and _may_pick(act):
            return index - 1 if acts[index - 1].verb != "fill" else -1
    return -1
