"""One act as one step, with the demonstration's values turned into names."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from surefoot.author.compile import binding, searching, targets, varying
from surefoot.author.compile.binding import Known
from surefoot.author.compile.notation import date_spelling, shown_as
from surefoot.author.compile.subject import Subject
from surefoot.author.record.recording import Act
from surefoot.match.find import Found, Missing, find, name_by_field
from surefoot.match.likeness import COUNTER
from surefoot.screen import Element, Screen
from surefoot.text import edits, template
from surefoot.text.normal import fits, normal
from surefoot.text.secrets import OPAQUE
from surefoot.text.values import DATE_FORMS, Notation, differ_by_number_sign, unindented, yes_or_no
from surefoot.workflow import evidence, steps
from surefoot.workflow.model import Evidence
from surefoot.workflow.parts import Question, Target
from surefoot.workflow.steps import Step

_BY_NAME_ALONE: dict[str, type[steps.ControlStep]] = {
    kind.verb: kind
    for kind in (steps.Click, steps.DoubleClick, steps.RightClick, steps.Hover, steps.Choose, steps.Tick, steps.Untick)
}
_SHORTEST = 3
"""A shorter value may stand inside a name by chance."""


class Phrasing:
    """Steps for these acts, and the evidence for healing them."""

    def __init__(self, acts: Sequence[Act], subject: Subject, home: str, notation: Notation) -> None:
        self._notation = notation
        self._acts = acts
        self._subject = subject
        self._inputs = subject.inputs
        self._home = home
        self.evidence: dict[str, Evidence] = {}
        self.steps = [self._step(index, act) for index, act in enumerate(acts)]
        for index, step in enumerate(self.steps[:-1]):
            if isinstance(step, steps.Click) and self._only_unfolds(index):
                self.steps[index] = replace(step, unfolds=True)
            elif isinstance(step, steps.Click) and (self._may_stay_done(index) or self._only_closes(index)):
                self.steps[index] = replace(step, target=replace(step.target, if_shown=True))

    def _may_stay_done(self, index: int) -> bool:
        """An icon that loads a branch of a tree gives way to one that folds it, and the app may keep the branch."""
        act, step = self._acts[index], self.steps[index]
        if not act.element or index >= self._subject.index or step.row or not act.element.name.startswith("[icon"):
            return False
        others = {each.name for each in act.screen.elements if each.role not in ("text", "spot", "dropdown")}
        gone = others - {each.name for each in act.after.elements}
        only_gets = all(sent.request.method == "GET" and sent.request.kind == "call" for sent in act.sent)
        return only_gets and gone == {act.element.name} and not act.screen.optical

    def _only_closes(self, index: int) -> bool:
        """A notice may show only once. Its button goes with it, and the next control was there already.

        A click that fetched anything or changed a list may have set a filter, so that one is always needed.
        """
        act, next_act = self._acts[index : index + 2]
        step, following = self.steps[index : index + 2]
        if not act.element or index >= self._subject.index or step.row or template.names_in(step.templates()):
            return False
        if act.screen.optical or any(each.is_setter for each in self._acts[:index]):
            return False
        fetched = any(sent.request.method == "GET" or sent.request.kind == "page" for sent in act.sent)
        if fetched or _has_other_rows(act.screen, next_act.screen) or not isinstance(following, steps.ControlStep):
            return False
        match = find(act.screen, following.target.bind(self._subject.values), following.roles)
        return isinstance(match, Found) and not next_act.screen.element(act.element.ref)

    def _only_unfolds(self, index: int) -> bool:
        """In an open record a button may add a line to the form, so there it must be a heading, or marked as a fold."""
        act, next_act = self._acts[index : index + 2]
        step, following = self.steps[index : index + 2]
        if not act.element or act.sent or step.row or not next_act.screen.element(act.element.ref):
            return False
        if template.names_in(step.templates()):  # it chooses the record, and another's fold may be open
            return False
        if (
            not isinstance(following, steps.ControlStep)
            or following.row
            or following.target.which
            or following.if_shown
        ):
            return False
        leads_away = act.element.role == "tab" or "://" in act.element.does
        headings = (text.value for text in act.screen.elements if "heading " in text.place)
        is_fold = act.element.closed or (act.element.role == "button" and act.element.name in headings)
        is_fold = is_fold or (index < self._subject.index and not leads_away)
        match = find(act.screen, following.target.bind(self._subject.values), following.roles)
        return is_fold and isinstance(match, Missing) and not act.screen.optical

    def address(self, url: str, known: Sequence[Known]) -> str:
        """Without its host if that is the app's, so that `--url` moves it too."""
        parts = urlsplit(url)
        at_home = parts.netloc.rpartition("@")[2] == urlsplit(self._home).netloc
        return binding.address(parts._replace(scheme="", netloc="").geturl() if at_home else url, known)

    def _step(self, index: int, act: Act) -> Step:
        cells = [cell for cell in self._subject.cells if index > self._subject.index and len(cell.value) >= _SHORTEST]
        step = replace(self._bare(index, act, cells), question=self._question(act, cells))
        control = act.box or act.element
        if not isinstance(step, steps.ControlStep) or not control:
            return step
        subject, pick = self._subject, self._subject.pick_at(act)
        # A cell of the row is bound in a name only where it is plainly the record's, and not a word like "Open".
        known = [*subject.names, *subject.choices, *(cell for cell in cells if cell.is_telling and not cell.hidden)]
        step = targets.aimed(step, act, self._name(index, step, control, known), pick, known, subject.values)
        if proof := targets.evidence_for(act, step, pick, subject.names):
            self.evidence[evidence.key(step)] = proof
        if control.role == "select" and not template.names(step.given):
            labels = tuple(label for label, _ in control.options)
            self.evidence[evidence.key(step, option=True)] = Evidence("option", labels)
        also = () if template.names(step.target.name) else act.other_names
        may_be_needless = isinstance(step, steps.Hover) and not step.row
        return replace(step, target=replace(step.target, if_shown=may_be_needless, also=also))

    def _bare(self, index: int, act: Act, cells: Sequence[Known]) -> Step:
        """The step for each kind of act, with a target that is yet to be described."""
        text, control, target = act.value or "", act.box or act.element, Target("")
        given = next((given for given in self._inputs if given.about == act.input), None)
        match act.verb:
            case "fill" | "choose" if given and act.part:
                kind = steps.ChooseOption if act.box else steps.Fill
                return kind(target=target, value=given.stand_in, part=act.part)
            case "choose" if given and act.piece:
                return steps.ChooseOption(target=target, value=template.hole(given.about, act.piece))
            case "go_to":
                return steps.GoTo(text=self.address(text, [*self._inputs, *self._subject.names, *cells]))
            case "to_window":
                return steps.ToWindow(text=text)
            case "drag":
                return steps.Drag(target=target, onto=self._chosen(act, text))
            case "press_on":
                return steps.PressOn(target=target, key=text, mark=act.mark)
            case "pick_day":
                return steps.PickDay(text=self._chosen(act, act.day))
            case "press" if control and control.role in ("textbox", "combobox"):
                return steps.Press(target=target, key=text)
            case "press":
                return steps.Shortcut(key=text)
            case "fill" if act.secret:
                return steps.Fill(target=target, secret=act.secret, one_time=act.one_time)
            case "fill":
                return self._fill(index, act, cells)
            case "upload":
                given = given or binding.whole(text, self._inputs)
                return steps.Upload(target=target, value=given.stand_in if given else template.escape(text))
            case "choose" if act.box and act.box.role == "dropdown":
                return steps.PickItem(target=target, value=self._chosen(act, text))
            case "choose" if act.box and given and act.code == given.value and not binding.loose(text, [given]).of:
                return steps.ChooseOption(target=target, value=given.stand_in, by_code=True)
            case "choose" if act.box:
                return steps.ChooseOption(target=target, value=self._chosen(act, text))
            case "tick" | "untick" if control and control.role == "button":
                return steps.Switch(target=target, value=given.stand_in if given else "no")
            case "tick" | "untick" if given and yes_or_no(given.value) is not None:
                return steps.Tick(target=target, value=given.stand_in)
        return _BY_NAME_ALONE[act.verb](target=target)

    def _inputs_of(self, act: Act) -> Sequence[Known]:
        """The inputs that the act may have entered. Of two with one value, the one that no other act took is first."""
        taken = {other.input for other in self._acts}
        by_name = [given for given in self._inputs if given.about == act.input]
        return by_name or sorted(self._inputs, key=lambda given: given.about in taken)

    def _fill(self, index: int, act: Act, cells: Sequence[Known]) -> steps.Fill:
        if edit := self._edit(act):
            return steps.Fill(target=Target(""), value=edit)
        value = self._typed(index, act, cells)
        meant = template.plain(template.bind(value, self._subject.values))
        form = shown_as(meant, act, self._acts[index + 1 :], self._notation) if self._notation.typed else ""
        spelled = date_spelling(meant, act, self._notation) if template.names(value) else ""
        if spelled and form in DATE_FORMS:  # the spelling says all that the form would
            form = ""
        return steps.Fill(target=Target(""), value=value, by_keys=act.by_keys, spelled=spelled, shown_as=form)

    def _edit(self, act: Act) -> str:
        """For a text of several lines, in some of which the person only changed a value."""
        old, new = act.element.value if act.element and act.edits else "", act.value or ""
        if "\n" not in old.strip() or old in new or binding.whole(new, self._inputs):
            return ""
        return edits.observed(old, new, lambda line: binding.exact(line, self._inputs_of(act)))

    def _question(self, act: Act, cells: Sequence[Known]) -> Question | None:
        if act.confirm is None:
            return None
        known = [*self._subject.names, *cells, *self._inputs]
        replaced = {other.element.value for other in self._acts if other.verb == "fill" and other.element}
        quotable = (old for old in sorted(replaced) if len(old) >= _SHORTEST and not binding.whole(old, known))
        known += [Known(old, template.ANY_TEXT) for old in quotable]
        text = binding.numbers_wild(act.confirm, known)
        return Question(text, None if act.answer is None else binding.exact(act.answer, self._inputs))

    def _name(self, index: int, step: Step, control: Element, known: Sequence[Known]) -> str:
        """The control's name as a template."""
        act = self._acts[index]
        if act.shows_choice:
            return template.escape(act.label) + template.ANY_TEXT
        if control.role == "button" and (by_signs := name_by_field(control)):
            return template.escape(by_signs)
        if letter := searching.letter_clicked(act, self._subject):
            return letter
        if act.input and isinstance(step, steps.Setter) and not step.given:  # its name is the input
            return self._chosen(act, control.name)
        usable = [value for value in known if len(value.value) >= _SHORTEST or value.value in control.name.split()]
        seen = binding.loose(control.name, usable)
        if seen.of:
            return seen.pattern
        may_be_input = isinstance(step, steps.Choose) or (
            isinstance(step, steps.PointerStep) and act.is_click and not self._was_entered_elsewhere(index, control)
        )
        if may_be_input and not (self._subject.pick and act is self._subject.act):
            chosen = self._chosen(act, control.name)
            if template.names(chosen):
                return chosen
        keys = self._subject.names if index > self._subject.index >= 0 else ()
        name = varying.widened(control, act, keys, self._acts[:index]) or template.escape(control.name)
        name = varying.without_row_number(control, act, self._subject.pick_at(act)) or name
        if isinstance(step, steps.Fill):  # a box with no label may be named by a heading that has the record's id
            name = OPAQUE.sub(lambda _: template.ANY_TEXT, name)
        return COUNTER.sub(template.ANY_NUMBER, name)

    def _was_entered_elsewhere(self, index: int, button: Element) -> bool:
        """Whether the button only happens to read like an input that was typed or chosen at another place."""
        given = binding.whole(button.name, self._inputs)
        others = (other for number, other in enumerate(self._acts) if number not in (index, index - 1))
        return given is not None and any(binding.whole(other.entered, [given]) for other in others)

    def _chosen(self, act: Act, label: str) -> str:
        """The label of what was chosen, as a template."""
        inputs = self._inputs_of(act)
        if given := binding.whole(label, inputs) or binding.whole(unindented(label), inputs):
            return given.stand_in
        if act.input:  # the label has more words, as in "3 nights", or is a line for each of several options
            return inputs[0].stand_in if act.box and act.box.format == "multiple" else binding.exact(label, inputs)
        seen = binding.loose(label, [given for given in inputs if len(given.value) >= _SHORTEST or _is_code(given)])
        others = (other for other, _ in (act.box.options if act.box else ()) if other != label)
        is_usual = not seen.literal or any(fits(template.widened(seen.pattern), other) for other in others)
        return seen.pattern if seen.of and is_usual else varying.without_balance(label, act)

    def _typed(self, index: int, act: Act, cells: Sequence[Known]) -> str:
        """The text that was typed, as a template."""
        text = act.value or ""
        if act.piece:
            return template.hole(act.input, act.piece)
        if word := searching.word_among_others(act, self._acts, self._subject):
            return word
        searched = None if act.input else self._searched_for(index, text)
        if given := binding.whole(text, [*filter(None, [searched]), *self._inputs_of(act)]) or searched:
            return binding.exact(text, [given]) if differ_by_number_sign(text, given.value) else given.stand_in
        copied = [cell for cell in cells if cell.is_telling and not cell.hidden]
        known = [*(given for given in self._inputs_of(act) if len(given.value) > 1), *copied]
        if not act.before.strip() or act.before not in text:
            return binding.exact(text, known)
        start, _, end = text.partition(act.before)
        return binding.exact(start, known) + f"${{{template.EXISTING}}}" + binding.exact(end, known)

    def _searched_for(self, index: int, text: str) -> Known | None:
        """The input of which the person typed a part, to call up a row or a suggestion that they then chose."""
        for later in self._acts[index + 1 : index + 4]:
            if later.verb == "fill" or not later.element or not text.strip():
                break
            pick = self._subject.pick_at(later)
            chosen = pick.by if pick else binding.loose(later.element.name, self._inputs_of(later)).of
            if given := next((given for given in chosen if normal(text) in normal(given.value)), None):
                return given
        return None


def _is_code(given: Known) -> bool:
    """Such as `DE`, which does not stand in a label by chance."""
    return len(given.value) == 2 and given.value.isalpha() and given.value.isupper()


def _has_other_rows(before: Screen, after: Screen) -> bool:
    """A list that was still loading before does not count."""
    rows = ([group for group in screen.groups if group.kind == "row"] for screen in (before, after))
    old, new = ([[field.value for field in row.fields] for row in each] for each in rows)
    return bool(old) and (old, before.omitted) != (new, after.omitted)
