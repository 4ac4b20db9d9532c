"""From a recording to a workflow."""

import hashlib
import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

from surefoot.author.compile import (
    assignment,
    binding,
    changes,
    commits,
    expectations,
    intent,
    presses,
    sightings,
    signing_in,
    writes,
)
from surefoot.author.compile.calls import Call, calls_of
from surefoot.author.compile.confirmation import confirmation
from surefoot.author.compile.entries import Entry, entries_of
from surefoot.author.compile.notation import column_orders, notation_of
from surefoot.author.compile.paging import without_paging
from surefoot.author.compile.phrasing import Phrasing
from surefoot.author.compile.subject import NOBODY, Subject, find_subject
from surefoot.author.record.recording import Act, Recording
from surefoot.errors import SurefootError
from surefoot.match.find import relocate
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.quoting import quoted
from surefoot.text.secrets import MASK, address_secrets
from surefoot.workflow import addresses
from surefoot.workflow.looks import Look
from surefoot.workflow.model import USUAL_WIDTH, Workflow
from surefoot.workflow.parts import Commit, Read
from surefoot.workflow.steps import Click, OnRecord, Press, See, Setter, Shortcut, Step


@dataclass(frozen=True)
class Draft:
    """A workflow before its rehearsal, with what the rehearsal is to find out."""

    workflow: Workflow
    row: Mapping[str, str]
    acts: Sequence[Act]  # those of the task, up to its last commit
    writes: Sequence[Call]  # as they were demonstrated
    maybe_reads: Sequence[tuple[Read, Call]]  # each is listed as a read only if the steps cannot go on without it
    held: Sequence[Call]  # these are neither reads nor writes
    afterwards: set[str]  # the normalised texts that the app showed or held once it had been written to
    left_out: Sequence[str]
    subject: Subject
    entries: Sequence[Entry]  # what was entered for the record
    calls: Sequence[Call]
    began: float  # the time of the person's first act, before which the page sent things by itself

    def with_looks(self, workflow: Workflow, looks: Sequence[Look]) -> Workflow:
        """A look may need a cell of the record that no step needed."""
        workflow = replace(workflow, looks=tuple(looks))
        return replace(workflow, steps=_remembering(workflow, self.subject))

    def unrehearsed(self) -> Workflow:
        """Where no rehearsal can tell, a request that gave the page data is taken to be needed."""
        return with_reads(self.workflow, (read for read, call in self.maybe_reads if call.returns_data))


def with_reads(workflow: Workflow, reads: Iterable[Read]) -> Workflow:
    return replace(workflow, reads=_distinct((*workflow.reads, *reads)))


def _distinct(reads: Iterable[Read]) -> tuple[Read, ...]:
    return tuple({(read.route, *read.marked.items()): read for read in reads}.values())


def compiled(recorded: Recording) -> Draft:
    binding.check_inputs(recorded.inputs)
    given, recorded = recorded.inputs, replace(recorded, inputs=_with_file_names(recorded))
    inputs = binding.of_inputs(recorded.inputs)
    left_out = list(recorded.left_out)
    meant = intent.meant(recorded.acts, left_out)
    setup, acts = signing_in.split(meant, inputs)
    url, start = recorded.url, acts[0].screen.address if setup and acts else ""
    start = "" if address_secrets(start).keys() - address_secrets(url).keys() else start  # it holds for one session
    while setup and setup[0].verb == "go_to" and not setup[0].logs_in:
        url = setup.pop(0).value or url
    while acts and acts[0].verb == "go_to":
        start = acts.pop(0).value or start
    if not acts:
        raise SurefootError("The recording holds no task, only signing in. Record again, and do the task once.")

    acts = assignment.assigned(without_paging(acts, inputs, left_out), inputs)
    subject = find_subject(acts, inputs)
    notation = notation_of(recorded)
    signing, task = Phrasing(setup, NOBODY, url, notation), Phrasing(acts, subject, url, notation)
    entries = entries_of(acts, task.steps, subject)
    on_opening = (sent for act in meant if act not in (*setup, *acts) for sent in act.sent)
    unprompted = [*recorded.unprompted, *on_opening, *signing_in.side_effects(setup)]
    calls = calls_of(acts, unprompted, entries)
    verdicts = writes.classify(calls, subject.index, recorded.changes)
    pressed = presses.commits(acts, subject.index, recorded.changes) if recorded.pixels else acts[-1:]
    writing = verdicts.writes or {act: [] for act in pressed}
    done = acts[: max(map(acts.index, writing)) + 1]  # whatever the person did after the last write is not the task
    left_out += changes.without_a_step(acts, subject.index, len(done))

    steps: list[Step] = []
    reading = [*verdicts.reads, *verdicts.if_needed, *itertools.chain(*verdicts.then_reads.values())]
    checks = sightings.checks(done, subject)
    for index, (act, step) in enumerate(zip(done, task.steps, strict=False)):
        if index in checks:
            steps.append(OnRecord(places=checks[index]))
        if act in writing:
            standing = [entry for entry in entries if entry.is_part_of(act, done)]
            sends = tuple(commits.write(call, standing, subject, notation, reading) for call in writing[act])
            then_reads = _distinct(commits.read(call, subject) for call in verdicts.then_reads.get(act, ()))
            steps.append(replace(step, commit=Commit(sends, then_reads)))
        elif isinstance(step, Setter):
            end = next(n for n in range(index, len(done)) if done[n] in writing)
            steps.append(replace(step, cleared=_is_cleared(act, step, done[index + 1 : end + 1], subject)))
        else:
            steps.append(step)
    if said := confirmation(done, subject):
        steps.append(See(text=said))

    workflow = Workflow(
        url=binding.address(url, inputs),
        start=task.address(start, inputs) if start.rstrip("/") not in ("", url.rstrip("/")) else "",
        inputs=tuple(recorded.inputs),
        setup=tuple(signing.steps),
        steps=tuple(steps),
        back=_way_back(task.steps[len(done) :]) if addresses.is_screen(url) else (),
        pixels=recorded.pixels,
        window_width=USUAL_WIDTH if recorded.pixels else recorded.width or USUAL_WIDTH,
        source=recorded.source,
        reads=_distinct(commits.read(call, subject) for call in verdicts.reads),
        signed_in="" if recorded.pixels else signing_in.user_shown(setup, acts[0]),
        dates=notation.dates,
        column_dates=column_orders(recorded),
        decimal_mark=notation.mark,
        http_user=recorded.http_user,
        evidence=signing.evidence | task.evidence,
    )
    _check_used(workflow, recorded.inputs)
    if recorded.survey:
        workflow = expectations.added(workflow, recorded, recorded.survey, subject, entries, done)
    name = hashlib.sha256(f"{recorded.url} {recorded.ended}".encode()).hexdigest()[:12]
    workflow = replace(workflow, steps=_remembering(workflow, subject), id=name)
    return Draft(
        replace(
            workflow,
            demonstrated=workflow.digests(given) or workflow.fingerprint(given),
        ),
        given,
        done,
        [call for calls in verdicts.writes.values() for call in calls],
        [(commits.read(call, subject), call) for call in verdicts.if_needed],
        verdicts.held,
        _afterwards(recorded, acts[len(done) - 1 :]),
        left_out,
        subject,
        [entry for entry in entries if entry.act in done],
        calls,
        meant[0].at,
    )


def _afterwards(recorded: Recording, last: Sequence[Act]) -> set[str]:
    texts = [text.value for act in last for text in act.shown]
    texts += (element.value for act in last[1:] for element in act.screen.elements)
    texts += (value for act in last for sent in act.sent if sent.reply for _, value in sent.reply.fields)
    for touched in recorded.survey.rows if recorded.survey else ():
        texts += (value for column, value in (touched.after or {}).items() if column in touched.edited)
    return {normal(text) for text in (*texts, *recorded.inputs.values())} - {""}


def _with_any_token(step: Step) -> Step:
    """A token in a link or in the page's address is another in each session."""

    def widened(patterns: Mapping[str, str]) -> dict[str, str]:
        return {key: pattern.replace(f"={MASK}", f"={template.ANY_TEXT}") for key, pattern in patterns.items()}

    if isinstance(step, OnRecord):
        return replace(step, places=widened(step.places))
    return replace(step, target=step.target and replace(step.target, remember=widened(step.remember)))


def _with_file_names(recorded: Recording) -> dict[str, str]:
    """The app learns only the name of a file that an input gives the path of."""
    uploaded = {act.value for act in recorded.acts if act.verb == "upload"}
    names = {name: PureWindowsPath(value).name for name, value in recorded.inputs.items()}
    return {name: names[name] if names[name] in uploaded else value for name, value in recorded.inputs.items()}


def _way_back(later: Sequence[Step]) -> tuple[Step, ...]:
    """The presses after the last commit, up to the first that enters something or turns to a record."""

    def only_leads_on(step: Step) -> bool:
        return (
            isinstance(step, Click | Press | Shortcut)
            and not any(step.identity())
            and not any(map(template.names, step.templates()))
        )

    return tuple(itertools.takewhile(only_leads_on, later))


def _is_cleared(act: Act, step: Setter, following: Sequence[Act], subject: Subject) -> bool:
    """Whether the app itself changed the control again before the commit, as it does with a search box."""
    control = act.box or act.element
    if not control or control.role == "option" or act.secret or act.verb == "upload":
        return False
    for later in (later for later in following if later.screen.elements):
        now = relocate(later.screen, control.ref, step.target.bind(subject.values), control.role)
        if now is None:
            return False
        if act.value is None:
            if bool(now.checked) != (act.verb != "untick"):
                return True
        elif not binding.same(act.value, now.value):
            return True
    return False


def _remembering(workflow: Workflow, subject: Subject) -> tuple[Step, ...]:
    """The step that chooses the record remembers the cells that later steps need."""
    steps = workflow.steps
    used = {template.hole(name) for step in steps for text in step.templates() for name in template.names(text)}
    used |= {template.hole(name) for name in workflow.contract.names}
    used |= {template.hole(name) for look in workflow.looks for name in template.names_in(look.templates())}
    cells = dict(cell.source for cell in subject.cells if cell.source and cell.stand_in in used)
    picking = next((step for step in steps if subject.pick and step.row == subject.pick.row), None)
    return tuple(
        _with_any_token(
            replace(step, target=replace(step.target, remember=cells)) if step.target and step is picking else step
        )
        for step in steps
    )


def _check_used(workflow: Workflow, inputs: Mapping[str, str]) -> None:
    texts = (workflow.url, workflow.start, *(text for step in workflow.steps for text in step.templates()))
    used = {name for text in texts for name in template.names(text)}
    picked = next((n for n, step in enumerate(workflow.steps) if step.target and step.target.row), 0)
    later = {name for step in workflow.steps[picked:] for text in step.templates() for name in template.names(text)}
    for name in (name for name in inputs if name in used - later and picked and not workflow.keys & set(inputs)):
        raise SurefootError(
            f"The input {name} only led to the list: no cell of the row that you opened was {quoted(inputs[name])}, "
            "so every row would write to that one record. Add an input that is one of its cells, as the list shows it."
        )
    for name in (name for name in inputs if name not in used):
        raise SurefootError(
            f"The input {name} never appeared: nothing that you typed or chose, and no cell of the row "
            f"that you opened, was {quoted(inputs[name])}."
        )
