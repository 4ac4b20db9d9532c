"""Pressing a commit through the gate, and judging whether the app took it as it did in the demonstration."""

import html
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from surefoot.errors import Halt, MaybeSent, NotSent, PartlySent
from surefoot.match import heal
from surefoot.match.line_items import CarriedLines
from surefoot.match.replies import NOT_FINAL, has_same_form, trouble
from surefoot.match.requests import ANY_FIELD, Carried
from surefoot.replay.context import Context
from surefoot.replay.gate import Expected
from surefoot.replay.locate import asks_to_sign_in
from surefoot.replay.verbs import Move
from surefoot.screen import MESSAGE, Action, Guard, Reply, Request, Screen
from surefoot.text import template
from surefoot.text.normal import capture, fits, normal
from surefoot.text.quoting import listed, quoted
from surefoot.text.values import Value, is_choice, same_value, without_markup
from surefoot.text.words import whole_word
from surefoot.workflow import blanks, constants, layout, rows
from surefoot.workflow.parts import Write
from surefoot.workflow.steps import See, Step

_TROUBLE = whole_word("failure_patterns")

Sent = Literal["nothing", "answered", "unanswered"]
"""What has left for the app. Where no gate can tell, a pressed commit counts as sent."""
BeforeCommit = Callable[[Context, Step, Screen], None]
"""Called before each press of a commit, also in a dry run. Whatever it raises keeps the press from happening."""


class Commits:
    """The commits of one row."""

    def __init__(self, context: Context, before_commit: BeforeCommit) -> None:
        self._context = context
        self._before_commit = before_commit
        self._gate = context.env.gate
        self._all: list[Expected] = []
        self._expected: list[Expected] = []
        self._before: Screen | None = None
        self._said: dict[str, bool] = {}  # each text that has come since the press, and whether it was a notice
        self._pressed_ungated = self._signed_out = False
        self.under_way = False
        self.last_was_needless = False
        self.form_came_back = False
        """Whether the app answered the last post of a form with that form."""

    def sent(self, *, finished: bool) -> Sent:
        """Final only after `close`. `finished` is whether the steps have come to their end."""
        sent = [write for write in self._all if write.sent]
        if not sent and not self._pressed_ungated:
            return "nothing"
        # Where no gate sees the write, only the end of the steps shows that the app has answered it.
        pending = (self._pressed_ungated and not finished) or any(
            not write.reply or write.reply.status in NOT_FINAL for write in sent
        )
        return "unanswered" if pending else "answered"

    @property
    def were_turned_away(self) -> bool:
        """Whether the app answered every write that was sent in another way than it answers a success."""
        sent = [write for write in self._all if write.sent]
        return self.sent(finished=False) == "answered" and (self._signed_out or all(map(self._trouble, sent)))

    @property
    def held(self) -> list[Request]:
        """The writes that a shut gate has held back."""
        return [write.held for write in self._all if write.held]

    @property
    def has_sent(self) -> bool:
        return any(write.sent or write.held for write in self._expected)

    def take_back(self) -> bool:
        """Whether the gate knows that the last press sent nothing. If so, it no longer can."""
        if not (self._expected and self._gate.withdraw()):
            return False
        self.under_way = False
        return True

    def close(self) -> None:
        self._gate.expect(())
        self.under_way = False

    def press(self, step: Step, move: Move, guard: Guard, screen: Screen, typed: Sequence[str]) -> None:
        """`typed` is what a write without `carries` must hold."""
        env = self._context.env
        self._before_commit(self._context, step, screen)
        if env.dry_run and move.action.ref:
            env.surface.act(Action("hover", move.action.ref), guard)  # fails as a press would, if it is covered
        self.last_was_needless = move.needless
        if env.dry_run or move.needless:
            return
        assert step.commit
        self._expected = [self._expectation(write, [*typed, move.typed]) for write in step.writes]
        self._all += self._expected
        self._before, self._said = screen, {}
        if self._context.workflow.creates:
            self._context.address_of_form = self._context.address_of_form or screen.address
        earlier, self._pressed_ungated = self._pressed_ungated, self._pressed_ungated or not step.writes
        self._gate.expect(self._expected, step.commit.then_reads)
        try:
            env.surface.act(replace(move.action, commits=True), guard)
        except NotSent as why:
            # The page may have saved as the button went down, before the check that failed.
            if self._gate.withdraw() and (step.writes or not isinstance(why, PartlySent)):
                self._pressed_ungated = earlier
                raise
            if not step.writes:
                raise MaybeSent(str(why)) from None
        self.under_way = True

    def _expectation(self, write: Write, typed: Sequence[str]) -> Expected:
        blank = blanks.among(self._context.values)
        carries = [pair for pair in (write.carries or {}).items() if not blanks.is_blank(pair[1].text, blank)]
        pairs = (
            [(ANY_FIELD, Value(template.escape(text))) for text in typed if text] if write.carries is None else carries
        )
        context, lists = self._context, self._context.workflow.lists
        of_lines = {field: value for field, value in pairs if set(template.names(value.text)) & set(lists)}
        carried = [self._carried(write, *pair) for pair in pairs if pair[0] not in of_lines]
        lines = [
            [
                self._carried(write, field, value)
                for field, value in layout.in_line(of_lines, lists, line + 1).items()
                if not blanks.is_blank(value.text, blank)
            ]
            for line in range(rows.line_count(context.values) if of_lines else 0)
        ]
        is_one_text = any(template.has_wildcard(value.text) or value.form == "item" for value in of_lines.values())
        if not lines or is_one_text:
            return Expected(write, context.values, [*carried, *itertools.chain(*lines)])
        shown = None if of_lines.keys() & set(write.among_others) else context.shown_before_lines
        return Expected(write, context.values, carried, lines=CarriedLines(lines, shown))

    def _carried(self, write: Write, field: str, value: Value) -> Carried:
        context, workflow, pattern = self._context, self._context.workflow, value.text
        bound, meant, names = context.bind(pattern), context.text(pattern), set(template.names(pattern))
        if template.EXISTING in names and not context.values.get(template.EXISTING):
            meant = meant.strip()

        def agrees(sent: str) -> bool:
            if template.has_wildcard(pattern) or (names and names <= workflow.keys and not value.form):
                as_text = template.has_wildcard(pattern) and fits(normal(bound), f"<{without_markup(sent)}>")
                is_code = bool(sent) and sent in context.codes.get(meant, ())
                return fits(bound, sent) or fits(bound, html.unescape(sent)) or as_text or is_code
            chosen = meant in context.codes and is_choice(sent, meant, context.codes[meant])
            return chosen or same_value(meant, sent, value.form, workflow.notation)

        # Format 1 does not say which lists held other records too. There, only a plain list of keys must be ours alone.
        shared = field in write.among_others or (workflow.format == 1 and "*" in field.rstrip("*]"))
        # A box may show a value that the record lacks, so only a proof makes it safe to do without one.
        is_there = pattern in context.already_set and not names & workflow.keys and not workflow.creates
        is_key = bool(names) and names <= workflow.keys
        may_be_absent = is_there and bool(workflow.proof or self._gate.shut)
        return Carried(field, meant, agrees, is_key and not shared, may_be_absent, is_key)

    def accepted(self, screen: Screen) -> Screen:
        """Returns once every write has been sent and accepted."""
        self._note_new_texts(screen)
        posts = [
            each.write for each in self._expected if each.write.by_form and each.reply and each.reply.status == 200
        ]
        self.form_came_back = bool(posts and self._before and has_same_form(self._before, screen))
        for write in self._expected:
            if write.sent and write.reply and not write.reply.status:
                raise Halt(f"The connection failed after {write.sent.route} was sent.", "no_reply")
            if write.sent and (wrong := self._trouble(write)):
                seen = f"The app answered {write.sent.route} with {wrong}.{self._new_messages(screen)}"
                raise (NotSent if write.awaits_token else Halt)(seen, "app_refused")
        for write in self._expected:
            if write.sent and write.sent.method == MESSAGE and not write.write.reply:  # none came when demonstrated
                write.reply = write.reply or Reply(200)
            if write.sent and not write.reply:
                raise NotSent(f"The app did not answer {write.sent.route}.", "no_reply")
            if write.sent or write.held or (write.is_needless and self.has_sent and not screen.ticking):
                continue
            if self._gate.refusal and not screen.ticking:
                raise Halt(f"{self._gate.refusal} It was held back.", "write_held")
            raise NotSent(self._why_unsent(write, screen), "write_not_sent")
        if self._gate.shut:  # the page has seen its write fail, and may say so
            return screen
        self._check_no_complaint(screen)
        if self.form_came_back and any(write.leaves_form for write in posts):  # the last page may not have gone yet
            raise NotSent(f"The app showed the form again.{self._new_messages(screen)}", "app_refused")
        was_there = self._before and asks_to_sign_in(self._context, self._before)  # as a form for new users is
        if asks_to_sign_in(self._context, screen) and not was_there:
            self._signed_out = True
            raise Halt("The app asked to sign in again.", "signed_out")
        return screen

    def _trouble(self, write: Expected) -> str:
        return trouble(write.write, write.reply, write.values) if write.reply else ""

    def _new_messages(self, screen: Screen) -> str:
        """What the page has said since the press, as a further sentence. An app often says there why it refused."""
        old = {element.value for element in (self._before or screen).elements}
        new = [
            text for text in screen.elements if text.role == "text" and text.value not in old and len(text.value) > 3
        ]
        said = [text.value for text in new if text.notice] or [text.value for text in new if len(new) <= 3]
        return f" The page says {listed(list(dict.fromkeys(said))[:3])}." if said else ""

    def _why_unsent(self, write: Expected, screen: Screen) -> str:
        reason = f"The page did not send {self._context.text(write.write.route) or 'anything'}."
        if refused := next((element for element in screen.elements if element.problem), None):
            return f"{reason} {quoted(refused.name)} says {quoted(refused.problem)}"
        in_dialog = [element.name for element in screen.elements if element.place.startswith("dialog ")]
        return (
            f"{reason} A dialog is open: {quoted(in_dialog[0])}." if in_dialog else reason + self._new_messages(screen)
        )

    def see(self, step: See, screen: Screen) -> None:
        """Returns if the screen has the step's message, and did not have it before the last commit."""
        if self._gate.shut:  # the write was held, so nothing confirms it
            return
        self._check_no_complaint(screen)
        bound = self._context.bind(step.text)
        pattern = heal.one_wording(template.widened(bound) if template.names(bound) else bound)
        self._note_new_texts(screen)
        if self.last_was_needless or any(fits(pattern, heal.one_wording(text)) for text in self._said):
            readings = [values for text in self._said if (values := capture(bound, text))]
            if readings and all(values == readings[0] for values in readings) and not screen.optical:
                self._context.note_read(readings[0])
            return
        notices = listed([text for text, is_notice in self._said.items() if is_notice][:2])
        says = f" It says {notices}." if notices else ""
        stop = Halt if self._is_left_to_the_proof() and not screen.ticking else NotSent
        raise stop(f"The page does not say {quoted(self._context.text(step.text))}.{says}", "not_confirmed")

    def _note_new_texts(self, screen: Screen) -> None:
        """An app that offers to undo a change says that it is saved first, and sends it once that message is gone."""
        old = {(element.ref, element.value) for element in self._before.elements} if self._before else set()
        texts = (text for text in screen.elements if text.role == "text" and (text.ref, text.value) not in old)
        self._said |= {text.value: text.notice for text in texts}

    def _is_left_to_the_proof(self) -> bool:
        """The task's one write has its answer, and the proof will decide whatever message may still come."""
        workflow = self._context.workflow
        is_over = len(self._all) == len(workflow.commits) == 1 and self.sent(finished=False) == "answered"
        return is_over and bool(workflow.proof) and not constants.unproven(workflow)

    def _check_no_complaint(self, screen: Screen) -> None:
        """Halts at a message of failure that is new since the commit, and is no echo of the row's own words."""
        old = {element.value for element in (self._before or screen).elements}
        sees = (step.text for step in self._context.workflow.steps if isinstance(step, See))
        expected = _failure_words(" ".join([*self._context.values.values(), *sees]))
        for element in screen.elements:
            if element.notice and element.value not in old and _failure_words(element.value) - expected:
                raise Halt(f"The page says {quoted(element.value)}.", "app_refused")


def _failure_words(text: str) -> set[str]:
    return {found[0] for found in _TROUBLE.finditer(normal(text))}
