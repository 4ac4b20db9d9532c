"""From a recording to a workflow."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, cast
from urllib.parse import urlsplit

from surefoot.author import binding, contract, identity, intent, recording, sightings, targets, writes
from surefoot.author.binding import Known
from surefoot.author.contract import Entry
from surefoot.author.identity import Pick
from surefoot.author.record import keep_aside
from surefoot.author.recording import Act, Recording
from surefoot.author.subject import Subject, find_subject
from surefoot.errors import SurefootError
from surefoot.match.find import roles_for
from surefoot.match.text import normal
from surefoot.match.values import dates, same_value
from surefoot.replay.holds import relocate
from surefoot.workflow import evidence, template
from surefoot.workflow.model import FILE, Evidence, Step, Verb, Workflow
from surefoot.workflow.read import load
from surefoot.workflow.words import quoted
from surefoot.workflow.write import dump


def compile_folder(folder: Path, inputs: Mapping[str, str] | None = None) -> Workflow:
    """Compiles the folder's recording, with these inputs in place of the recorded ones, and saves the workflow."""
    recorded = recording.read(folder)
    try:
        workflow = _Compiler(recorded if inputs is None else replace(recorded, inputs=inputs)).workflow()
    except SurefootError as error:
        again = f"surefoot compile {folder} --input NAME=VALUE ..."
        raise SurefootError(f"{error}\nThe recording is kept. To compile it with other inputs: {again}") from None
    text, path = dump(workflow), folder / FILE
    try:
        if path.exists() and path.read_bytes() != text.encode():
            keep_aside(path)
        path.write_bytes(text.encode())
        (folder / evidence.FILE).write_bytes(evidence.dump(workflow.evidence).encode())
    except OSError as error:
        raise SurefootError(f"Cannot write in {folder}: {error.strerror}. The recording is kept.") from None
    return load(folder)


class _Compiler:
    def __init__(self, recorded: Recording) -> None:
        binding.check_inputs(recorded.inputs)
        self._recorded = recorded
        self._inputs = binding.of_inputs(recorded.inputs)
        self._evidence: dict[str, Evidence] = {}
        self._setup, self._acts = intent.split_setup(intent.meant(recorded.acts), self._involves_input)
        while self._setup and self._setup[0].verb == "go_to" and self._setup[0].value == recorded.url:
            del self._setup[0]
        self._start = self._acts[0].screen.address if self._setup and self._acts else ""
        while self._acts and self._acts[0].verb == "go_to":
            self._start = self._acts.pop(0).value or ""
        if not self._acts:
            raise SurefootError("The recording holds no task, only signing in. Record again, and do the task once.")
        self._subject: Subject = find_subject(self._acts, self._inputs)

    def _involves_input(self, act: Act) -> bool:
        return any(binding.whole(text, self._inputs) for text in (act.value, act.element and act.element.name) if text)

    def workflow(self) -> Workflow:
        subject, acts = self._subject, self._acts
        steps = [self._step(act) for act in acts]
        entries = [entry for act, step in zip(acts, steps, strict=True) if (entry := self._entry(act, step))]
        verdicts = writes.classify(
            acts,
            [*self._recorded.unprompted, *(sent for act in self._setup[-1:] for sent in act.sent[1:])],
            subject.index,
            lambda request: frozenset(
                entry.act for entry in entries if entry.act.verb != "click" and entry.fields(request)
            ),
        )
        commits = verdicts.writes or {acts[-1]: []}
        last = max(map(acts.index, commits))

        finished: list[Step] = []
        held: Mapping[str, str] = {}
        for index, (act, step) in enumerate(zip(acts[: last + 1], steps, strict=False)):
            if index > subject.index and act.screen.elements and (places := self._places(index, held)) != held:
                finished.append(Step("on_record", places=places))
                held = places
            following = [later for later in acts[index + 1 : last + 1] if later.screen.elements]
            ends = next((n for n, later in enumerate(following) if later in commits), len(following))
            step = replace(
                step, cleared=act not in commits and _is_cleared(act, step, following[: ends + 1], subject.values)
            )
            if act in commits:
                on_screen = [
                    own
                    for own in entries
                    if acts.index(own.act) <= index and (own.act.verb != "click" or self._stays(own.act, act))
                ]
                sent = tuple(contract.write(own, on_screen, subject.known, self._inputs) for own in commits[act])
                step = replace(step, commit=True, writes=sent)
            finished.append(step)
        known = [*self._inputs, *subject.cells]
        if said := contract.confirmation(acts[last], acts[: last + 1], known, subject.values):
            finished.append(Step("see", value=said))

        workflow = Workflow(
            url=binding.address(self._recorded.url, self._inputs),
            start=self._address(self._start, self._inputs) if self._start not in ("", self._recorded.url) else "",
            inputs=tuple(self._recorded.inputs),
            setup=tuple(self._step(act, setup=True) for act in self._setup),
            steps=self._remembering(finished, steps[subject.index] if subject.pick else None),
            reads=tuple(dict.fromkeys(template.widened(contract.route(own, subject.known)) for own in verdicts.reads)),
            dates=self._date_order(),
            evidence=self._evidence,
        )
        self._check_used(workflow)
        return workflow

    def _stays(self, click: Act, commit: Act) -> bool:
        """A plain button counts as a choice if it is still beside the commit, as a segmented one is."""
        return click is not commit and bool(click.element and commit.screen.element(click.element.ref))

    def _address(self, url: str, known: Sequence[Known]) -> str:
        parts, home = urlsplit(url), urlsplit(self._recorded.url)
        same_site = parts.netloc.rpartition("@")[2] == home.netloc
        return binding.address(parts._replace(scheme="", netloc="").geturl() if same_site else url, known)

    def _step(self, act: Act, *, setup: bool = False) -> Step:
        subject = self._subject
        after_pick = not setup and self._acts.index(act) >= subject.index
        record = (
            [] if setup else [*subject.names, *(own for own in subject.cells if after_pick and len(own.value) >= 3)]
        )
        step = Step(cast(Verb, act.verb), secret=act.secret)
        if act.confirm is not None:
            step = replace(step, confirm=binding.numbers_wild(act.confirm, [] if setup else [*record, *self._inputs]))
        if act.verb == "go_to":
            return replace(step, value=self._address(act.value or "", [] if setup else [*self._inputs, *record]))
        element = act.box or act.element
        assert element
        if act.verb == "press":
            step = replace(step, value=act.value or "")
            if element.role not in ("textbox", "combobox"):
                return step
        elif act.verb == "fill" and not act.secret:
            step = replace(step, value=template.escape(act.value or "") if setup else self._typed(act, record))
        elif act.box:
            step = replace(step, value=self._chosen(act.value or "", setup=setup))
        pick = None if setup else subject.pick_at(act)
        visible = [own for own in record if not own.hidden]
        name = binding.exact(
            " ".join(element.name.split()), [own for own in visible if len(own.value) >= 3 or own.value == element.name]
        )
        if act.verb in ("choose", "click") and not act.box and not pick and not template.names(name):
            name = self._chosen(element.name, setup=setup or not self._is_choice(act))
        if template.names(name) and pick:
            name = binding.loose(element.name, visible).pattern
        elif act.verb == "click" and not template.names(name):
            name = re.sub(
                r"(?<=[^\W\d] )\(\d+\)$|(?<=[^\W\d]\n)\d+$",
                "$#",
                name if "\n" not in element.name else template.escape(element.name),
            )
        step = targets.aimed(step, act, name, pick, visible, subject.values)
        if proof := targets.evidence_for(act, step, pick, record):
            self._evidence[evidence.key(step)] = proof
        if element.role == "select" and not template.names(step.value):
            self._evidence[evidence.key(step, option=True)] = Evidence(
                "option", tuple(label for label, _ in element.options)
            )
        return step

    def _is_choice(self, act: Act) -> bool:
        """Whether a click may stand for an input: not if that input was typed or selected, and merely reads the same."""
        assert act.element
        own = binding.whole(act.element.name, self._inputs)
        elsewhere = (other for other in self._acts if other is not act and other.verb in ("fill", "choose"))
        later = (other for other in elsewhere if self._acts.index(other) != self._acts.index(act) - 1)
        return act.verb == "choose" or not any(
            binding.whole(other.value or (other.element.name if other.element else ""), [own]) for other in later if own
        )

    def _chosen(self, label: str, *, setup: bool) -> str:
        if setup:
            return template.escape(label)
        if own := binding.whole(label, self._inputs):
            return own.stand_in
        seen = binding.loose(label, [own for own in self._inputs if len(own.value) >= 3])
        return seen.pattern if seen.of and not seen.literal else template.escape(label)

    def _typed(self, act: Act, record: Sequence[Known]) -> str:
        text = act.value or ""
        if own := binding.whole(text, self._inputs) or next(
            (own for own in self._inputs if contract.same(own.value, text)), None
        ):
            return own.stand_in
        if own := self._searched_for(act, text):
            return own.stand_in
        copied = [own for own in record if own.source and not own.hidden and (own.like_a_key or " " in own.value)]
        known = [*(own for own in self._inputs if len(own.value) > 1), *copied]
        if act.before.strip() and act.before in text:
            start, _, end = text.partition(act.before)
            return binding.exact(start, known) + f"${{{template.EXISTING}}}" + binding.exact(end, known)
        return binding.exact(text, known)

    def _searched_for(self, act: Act, text: str) -> Known | None:
        """The input of which the person typed a part, to call up a row or a suggestion that they then chose."""
        for later in self._acts[self._acts.index(act) + 1 :][:3]:
            if later.verb == "fill" or not later.element:
                break
            pick = self._subject.pick_at(later)
            chosen = pick.by if pick else binding.loose(later.element.name, self._inputs).of
            if own := next((own for own in chosen if normal(text) and normal(text) in normal(own.value)), None):
                return own
        return None

    def _entry(self, act: Act, step: Step) -> Entry | None:
        """What the act entered for the record, as against what it typed to find the record."""
        element = act.element
        searching = self._acts.index(act) < self._subject.index and act.verb != "choose"
        if (
            not element
            or not step.target
            or searching
            or act.secret
            or act is self._subject.act
            and act.verb == "click"
        ):
            return None
        if act.verb == "fill" and act.value and act.value.strip():
            return Entry(act, act.value, step.value) if not self._calls_up_suggestions(act) else None
        if act.verb == "choose" and act.box:
            return Entry(act, act.value or "", step.value, dict(element.options).get(act.value or "", element.code))
        if act.verb in ("choose", "click") and step.target.role != "cell":
            return Entry(act, element.name, step.target.name, element.code)
        return None

    def _calls_up_suggestions(self, act: Act) -> bool:
        following = self._acts[self._acts.index(act) + 1 :][:1]
        return any(
            later.element and (later.element.role == "option" or (later.box and later.box.role != "select"))
            for later in following
        )

    def _places(self, index: int, held: Mapping[str, str]) -> Mapping[str, str]:
        """What to hold from this act on."""
        subject, act = self._subject, self._acts[index]
        facts = sightings.showing(act.screen, subject.pick.group.list if subject.pick else "", subject.typed_in)
        holds = sightings.hold(held, facts, subject.values)
        if subject.pick and (own := subject.pick_at(act)) and own.row == subject.pick.row:
            return held if holds else {}
        before = self._acts[subject.index].screen if subject.index >= 0 else None
        stale = {(own.place, own.value) for own in before.elements} if before else set()
        places = sightings.places(facts, subject.names, subject.cells, stale, subject.values)
        previous = {own.place for own in self._acts[index - 1].screen.elements}
        return held if held and holds and places.keys() - held.keys() <= previous else places

    def _remembering(self, steps: list[Step], picking: Step | None) -> tuple[Step, ...]:
        """The step that chooses the record remembers the cells that later steps need."""
        used = {name for step in steps for text in step.templates() for name in template.names(text)}
        cells = dict(
            own.source for own in self._subject.cells if own.source and set(template.names(own.stand_in)) & used
        )
        index = next((n for n, step in enumerate(steps) if picking and step.target == picking.target), None)
        return tuple(replace(step, remember=cells) if n == index else step for n, step in enumerate(steps))

    def _date_order(self) -> Literal["day first", "month first"] | None:
        """How the app writes dates, if a date input turned up written with the day or the month first."""
        orders: tuple[Literal["day first", "month first"], ...] = ("day first", "month first")
        texts = {own.value for act in self._acts for own in act.screen.elements if own.role == "textbox"}
        texts |= {value for act in self._acts for sent in act.sent for _, value in sent.request.fields}
        meant = [own.value for own in self._inputs] + [
            act.value for act in self._acts if act.verb == "fill" and act.value
        ]
        for day in (dates(value) for value in meant):
            for text in texts if len(day) == 1 else ():
                if len(fitting := [order for order in orders if dates(text, order) == day]) == 1:
                    return fitting[0]
        return None

    def _check_used(self, workflow: Workflow) -> None:
        texts = (workflow.url, workflow.start, *(text for step in workflow.steps for text in step.templates()))
        used = {name for text in texts for name in template.names(text)}
        for name, value in self._recorded.inputs.items():
            if name not in used:
                raise SurefootError(
                    f"The input {name} never appeared: nothing that you typed or chose, and no cell of the row "
                    f"that you opened, was {quoted(value)}."
                )


def _is_cleared(act: Act, step: Step, following: Sequence[Act], values: Mapping[str, str]) -> bool:
    """Whether the app itself changed the control again before the commit, as it does with a search box."""
    control = act.box or act.element
    if step.verb not in intent.SETTERS or not control or not step.target or control.role == "option":
        return False
    for later in following:
        now = relocate(later.screen, control.ref, step.target.bind(values), roles_for(step))
        if now is None:
            return False
        if step.verb == "fill" and not act.secret and not contract.same(act.value or "", now.value):
            return True
        if act.box and not same_value(act.value or "", now.value):
            return True
        if step.verb != "fill" and not act.box and bool(now.checked) != (step.verb != "untick"):
            return True
    return False
