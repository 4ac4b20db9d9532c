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
    declarations,
    expectations,
    in_place,
    intent,
    lines,
    refusals,
    signing_in,
    slips,
)
from surefoot.author.compile.assembly import assembled
from surefoot.author.compile.calls import Call, polled_paths
from surefoot.author.compile.entries import Entry
from surefoot.author.compile.notation import column_orders, notation_of
from surefoot.author.compile.paging import without_paging
from surefoot.author.compile.phrasing import Phrasing
from surefoot.author.compile.subject import NOBODY, Subject
from surefoot.author.compile.task import understood
from surefoot.author.record.recording import Act, Recording
from surefoot.errors import SurefootError
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.secrets import MASK, address_secrets
from surefoot.workflow import addresses, rows
from surefoot.workflow.looks import Look
from surefoot.workflow.model import USUAL_WIDTH, Workflow
from surefoot.workflow.parts import Read
from surefoot.workflow.steps import Absent, Click, OnRecord, Press, Shortcut, Step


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
    before_form: int | None = None  # where among the steps a list could show that the new record is there already
    reading_new_id: tuple[int, Step] | None = None  # a step that a look at the new record would need, and its place
    read_from: "Draft | None" = None

    @property
    def given(self) -> dict[str, str]:
        """The inputs that the person gave. `row` has only what this app needs, with what is read from another."""
        if not self.read_from:
            return dict(self.row)
        return {
            **self.read_from.row,
            **{name: value for name, value in self.row.items() if name not in self.read_from.workflow.outputs},
        }

    def with_looks(self, workflow: Workflow, looks: Sequence[Look]) -> Workflow:
        """A look may need a cell of the record that no step needed."""
        workflow = replace(workflow, looks=tuple(looks))
        needed = template.names_in(text for look in looks for text in look.templates())
        if self.reading_new_id and needed & {*self.reading_new_id[1].yields}:
            at, step = self.reading_new_id
            at += any(isinstance(step, Absent) for step in workflow.steps)
            workflow = replace(workflow, steps=(*workflow.steps[:at], step, *workflow.steps[at:]))
        return replace(workflow, steps=_remembering(workflow, self.subject))

    def unrehearsed(self) -> Workflow:
        """Where no rehearsal can tell, a request that gave the page data is taken to be needed."""
        return with_reads(self.workflow, (read for read, call in self.maybe_reads if call.returns_data))


def with_reads(workflow: Workflow, reads: Iterable[Read]) -> Workflow:
    return replace(workflow, reads=commits.distinct((*workflow.reads, *reads)))


def compiled(recorded: Recording) -> Draft:
    binding.check_inputs(recorded.inputs)
    given, recorded = recorded.inputs, replace(recorded, inputs=_with_file_names(recorded))
    names = tuple(dict.fromkeys(map(rows.input_of, given)))
    lists = tuple(rows.lines_in(given)[0]) if rows.line_count(given) else ()
    declared = declarations.checked(recorded.declared, given)
    inputs = binding.of_inputs(recorded.inputs)
    left_out = list(recorded.left_out)
    meant = intent.meant(recorded.acts, left_out)
    setup, acts = signing_in.split(meant, inputs)
    url, start = recorded.url, acts[0].screen.address if setup and acts else ""
    start = "" if address_secrets(start).keys() - address_secrets(url).keys() else start  # it holds for one session
    while setup and setup[0].verb == "go_to" and not setup[0].logs_in:
        url = setup.pop(0).value or url
    opened = [*setup[-1:], *itertools.takewhile(lambda act: act.verb == "go_to", acts)]
    while acts and acts[0].verb == "go_to":
        start = acts.pop(0).value or start
    if not acts and not (opened and declared.outputs):
        raise SurefootError("The recording holds no task, only signing in. Record again, and do the task once.")

    last = Act("look", (acts or opened)[-1].after, at=recorded.ended * 1000)
    acts = without_paging(acts, inputs, left_out)
    in_place.mark(acts, inputs)
    lines.assign(acts, inputs)
    acts = assignment.assigned(acts, [known for known in inputs if not rows.line_of(known.about)])
    acts = slips.without_slips(acts, recorded.acts, inputs, left_out)
    notation = notation_of(recorded)
    on_opening = (sent for act in meant if act not in (*setup, *acts) for sent in act.sent)
    unprompted = [*recorded.unprompted, *on_opening, *signing_in.side_effects(setup)]
    task = understood(replace(recorded, declared=declared, unprompted=unprompted), acts, last, url, notation)
    subject, verdicts = task.subject, task.verdicts
    if 0 < task.written <= subject.index:
        raise SurefootError(
            "Nothing was seen to be saved after you chose the record. Record again, and wait until the app has saved "
            "before you finish. An app that keeps its data in the browser and sends it later cannot be checked."
        )
    slips.check_one_record(task)
    assembly = assembled(task, declared, notation)
    left_out += changes.without_a_step(acts, subject.index, assembly.end)
    if recorded.source and not task.writing:
        left_out.append(f"The {recorded.source.kind}: the task writes nothing, so there is nothing to check there.")

    signing = Phrasing(setup, NOBODY, url, notation)
    workflow = Workflow(
        url=binding.address(url, inputs),
        start=task.phrasing.address(start, inputs) if start.rstrip("/") not in ("", url.rstrip("/")) else "",
        inputs=names,
        lists=lists,
        may_be_empty=declared.optional,
        creates=declared.key,
        outputs=tuple(task.sights),
        setup=tuple(signing.steps),
        steps=assembly.steps,
        back=_way_back(task.steps[assembly.end :]) if addresses.is_screen(url) else (),
        pixels=recorded.pixels,
        window_width=USUAL_WIDTH if recorded.pixels else recorded.width or USUAL_WIDTH,
        source=recorded.source if task.writing else None,
        reads=commits.distinct(commits.read(call, subject) for call in verdicts.reads),
        polls=polled_paths(acts[: task.written or None], subject.index),
        signed_in="" if recorded.pixels else signing_in.user_shown(setup, (acts or [last])[0]),
        dates=notation.dates,
        column_dates={rows.input_of(name): order for name, order in column_orders(recorded).items()},
        decimal_mark=notation.mark,
        http_user=recorded.http_user,
        evidence=signing.evidence | task.phrasing.evidence,
        id=hashlib.sha256(f"{recorded.url} {recorded.ended}".encode()).hexdigest()[:12],
        demonstrated_outputs={name: sight.value for name, sight in task.sights.items() if sight.value},
    )
    refusals.check_used(
        workflow, {rows.input_of(name): value for name, value in reversed([*recorded.inputs.items()])}, acts
    )
    done = acts[: task.written or len(acts)]
    if not declared.key:
        refusals.check_nothing_is_copied(done, task.steps)
    if recorded.survey and task.writing:
        workflow = expectations.added(workflow, recorded, recorded.survey, task)
    workflow = replace(workflow, steps=_remembering(workflow, subject))
    return Draft(
        replace(workflow, demonstrated=workflow.digests(given) or workflow.fingerprint(given)),
        given,
        done or [last],
        [call for calls in verdicts.writes.values() for call in calls],
        [
            (commits.read(call, subject), call)
            for call in (*verdicts.if_needed, *signing_in.leading_to(setup, verdicts.held))
        ],
        verdicts.held,
        _afterwards(recorded, acts[len(done) - 1 :]),
        left_out,
        task.as_saved,
        [entry for entry in task.entries if entry.act in done],
        task.calls,
        meant[0].at,
        assembly.before_form
        if task.creation and (task.creation.searches_by_key or not task.creation.searches)
        else None,
        assembly.reading_new_id,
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
