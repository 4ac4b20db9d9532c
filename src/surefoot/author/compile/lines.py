"""From the demonstrated lines to the steps for any one line."""

import itertools
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from surefoot.author.compile import assignment, binding
from surefoot.author.compile.binding import Known
from surefoot.author.record.recording import Act
from surefoot.errors import SurefootError
from surefoot.screen import Element
from surefoot.text import template
from surefoot.text.normal import fits
from surefoot.text.quoting import quoted
from surefoot.workflow import layout
from surefoot.workflow.parts import BOXES, IN_LINE, Target
from surefoot.workflow.rows import input_of, line_of
from surefoot.workflow.steps import ControlStep, Step

_ADVICE = "Record again, and enter one line after the other, each in the same way."


def assign(acts: Sequence[Act], inputs: Sequence[Known]) -> None:
    """Sets `input` on the acts that entered a line's value. Two lines may have equal values, so their order counts."""
    left = [given for given in inputs if line_of(given.about)]
    line = 1
    for place in assignment.set_by(acts):
        fitting = [given for given in left if line_of(given.about) >= line and place.fits(given)]
        best = max(fitting, key=lambda given: (place.likeness(given), -line_of(given.about)), default=None)
        others = [place.likeness(given) for given in inputs if not line_of(given.about) and place.fits(given)]
        is_named = best and place.likeness(best) > max(others, default=(0, 0))
        if best and not place.act.input and (is_named or not (others or isinstance(place.value, bool))):
            place.act.input, line = best.about, line_of(best.about)
            left.remove(best)
    for act, following in itertools.pairwise(acts):
        if (
            act.verb == "fill"
            and following.is_suggestion
            and binding.whole(act.entered, [g for g in inputs if g.about == following.input])
        ):
            act.input = following.input
    _hide_rows(acts)


def _hide_rows(acts: Sequence[Act]) -> None:
    """A form's line looks like a record of a list, and must not be taken for one."""
    controls = [(act, control) for act in acts if line_of(act.input) and (control := act.box or act.element)]
    lines = {group.ref for act, control in controls for group in itertools.islice(act.screen.around(control), 1)}
    for act in acts:
        control = act.box or act.element
        if not control or not lines & {*control.groups[:1]} or control.role == "option":
            continue
        bare = replace(control, groups=())
        act.screen = replace(
            act.screen, elements=tuple(bare if each.ref == control.ref else each for each in act.screen.elements)
        )
        act.box = act.box and bare
        act.element = bare if act.element and act.element.ref == control.ref else act.element


@dataclass(frozen=True)
class Block:
    """All are indexes of acts."""

    lines: Sequence[range]  # each with what leads to it, such as a click that adds a line
    between: range  # what only a further line needs
    pairs: Sequence[tuple[int, int | None]]  # each step of a line, and its counterpart in another line if there is one

    @property
    def span(self) -> range:
        return range(self.lines[0].start, self.lines[-1].stop)

    def line_at(self, index: int) -> int:
        """0 outside the lines."""
        return next((number for number, line in enumerate(self.lines, 1) if index in line), 0)


def block_in(acts: Sequence[Act], steps: Sequence[Step], writing: Collection[Act]) -> Block:
    """The steps between two lines are those that also follow the last, and those that also precede the first."""
    owners = [max(map(line_of, template.names_in(step.templates())), default=0) for step in steps]
    bodies = [[index for index, owner in enumerate(owners) if owner == line] for line in sorted({*owners} - {0})]
    if len(bodies) < 2 or any(one[-1] > other[0] for one, other in itertools.pairwise(bodies)):
        raise SurefootError(f"The demonstration does not show two lines, one after the other. {_ADVICE}")

    def is_alike(one: int, other: int) -> bool:
        if not (0 <= one < len(steps) and 0 <= other < len(steps)):
            return False
        return _shape(steps[one]) == _shape(steps[other]) or (
            acts[one] in writing and _routes(acts[one]) == _routes(acts[other]) and acts[other] in writing
        )

    gap = range(bodies[0][-1] + 1, bodies[1][0])
    after = sum(1 for _ in itertools.takewhile(lambda n: is_alike(gap[n], bodies[-1][-1] + 1 + n), range(len(gap))))
    before = sum(
        1 for _ in itertools.takewhile(lambda n: is_alike(gap[-n], bodies[0][0] - n), range(1, len(gap) - after + 1))
    )
    between = gap[after : len(gap) - before]
    if unmatched := [index for index in between if acts[index] in writing]:
        step = steps[unmatched[0]].describe({})
        raise SurefootError(f"The first line was saved by {step}, and the last one was not. {_ADVICE}")
    one, other = (range(body[0] - before, body[-1] + 1 + after) for body in bodies[:2])
    lines = [range(body[0] - before, body[-1] + 1 + after) for body in bodies]
    lines[1:] = (range(earlier.stop, line.stop) for earlier, line in itertools.pairwise(list(lines)))
    fuller, lesser = (other, one) if len(other) > len(one) else (one, other)
    pairs: list[tuple[int, int | None]] = []
    unpaired = list(lesser)
    for index in fuller:
        partner = next((candidate for candidate in unpaired if is_alike(index, candidate)), None)
        pairs.append((index, partner))
        unpaired = [candidate for candidate in unpaired if candidate != partner]
    if unpaired:
        raise SurefootError(f"Only one of the lines has the step {quoted(steps[unpaired[0]].describe({}))}. {_ADVICE}")
    return Block(lines, between, pairs)


def _shape(step: Step) -> tuple[object, ...]:
    """Equal for the steps of two lines that do the same."""
    name = re.sub(r"\d+", "", rolled(step.target.name)) if step.target else ""
    return type(step), name, rolled(step.given), getattr(step, "key", "")


def _routes(act: Act) -> list[str]:
    return [re.sub(r"\d+", "", sent.request.route) for sent in act.sent if sent.request.method != "GET"][:1]


def rolled(thing: layout.T) -> layout.T:
    """With the names of the lists in place of those of one line's values."""
    return layout.renamed(thing, input_of)


def steps_for_a_line(block: Block, acts: Sequence[Act], steps: Sequence[Step]) -> list[tuple[int, Step]]:
    """Each with the index of its act."""
    names = {index: _name(steps, index, partner) for index, partner in block.pairs}
    moves = {
        index
        for index, partner in block.pairs
        if partner is not None and _moves(acts, steps, index, partner, names[index])
    }
    first_value = next(
        index for index, _ in block.pairs if line_of(acts[index].input) or template.names_in(steps[index].templates())
    )
    found = [(index, replace(steps[index], each=True, between=True)) for index in block.between]
    for index, partner in block.pairs:
        step, control = steps[index], acts[index].box or acts[index].element
        if isinstance(step, ControlStep) and control:
            is_the_lines = index >= first_value or control.role in BOXES or acts[index].shows_choice
            if is_the_lines and (index in moves or (partner is None and moves and control.role != "option")):
                step = replace(step, target=Target(names[index], step.target.role, which=IN_LINE))
            else:
                step = replace(step, target=replace(step.target, name=names[index]))
        found.append((index, replace(rolled(step), each=True)))
    return found


def _name(steps: Sequence[Step], index: int, partner: int | None) -> str:
    """A number in it that differs from line to line may be any."""
    target, other = steps[index].target, steps[partner].target if partner is not None else None
    if not target or template.names(target.name):
        return target.name if target else ""
    theirs = re.findall(r"\d+", other.name) if other else []
    position = itertools.count()
    return re.sub(
        r"\d+",
        lambda found: found[0] if theirs[(n := next(position)) : n + 1] == [found[0]] else template.ANY_NUMBER,
        target.name,
    )


def _moves(acts: Sequence[Act], steps: Sequence[Step], index: int, partner: int, name: str) -> bool:
    """Whether each line has a control of its own for this step, as against one that is used again."""

    def position(at: int) -> tuple[int, int] | None:
        step, control = steps[at], acts[at].box or acts[at].element
        if not isinstance(step, ControlStep) or not control or control.role == "option" or step.target.role == "cell":
            return None
        pattern = template.escape(control.name) if template.names(name) else name
        like: list[Element] = [
            each for each in acts[at].screen.elements if each.role in step.roles and fits(pattern, each.name)
        ]
        refs = [each.ref for each in like]
        return (refs.index(control.ref), len(refs)) if control.ref in refs else None

    return position(index) != position(partner)
