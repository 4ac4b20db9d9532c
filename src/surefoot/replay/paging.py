"""A key is unique only if it is unique on every page, so a paged list is read to its end before a row is chosen."""

from collections.abc import Collection
from dataclasses import dataclass

from surefoot.errors import Halt, NotSent, StepError
from surefoot.match import counts, pages, records
from surefoot.match.find import Found, Missing
from surefoot.match.pages import Pager, Pagers
from surefoot.reasons import Cause
from surefoot.replay.context import Environment
from surefoot.replay.waiting import Progress
from surefoot.screen import Action, Listing, Screen
from surefoot.text import template
from surefoot.text.normal import normal
from surefoot.text.quoting import quoted
from surefoot.text.words import whole_word
from surefoot.workflow.parts import Target

MOST_PAGES = 200
MOST_VIEWS = 3000
"""Of a list that draws only what is in view. Each counts as a page."""
_STILL_SECONDS = 1.5
"""A pager that has changed nothing for this long, with nothing under way, leads nowhere."""
_ADVICE = (
    "Record the task with a search first, or turn a page while you record. If the key is unique, add `unique: true`."
)


class OnEarlierPage(StepError):
    """The one match lies behind us. The row begins again, and goes straight there."""

    def __init__(self, page: int) -> None:
        super().__init__("The row is on an earlier page of the list. If its key is unique, add `unique: true`.")
        self.page = page


@dataclass(frozen=True)
class _View:
    """What one screen shows of the list."""

    screen: Screen
    lists: set[str]
    rows: list[tuple[str, ...]]
    keys: list[tuple[str, str]]
    is_listed: bool  # false if there is only a lone box with such a cell, or none

    @property
    def listings(self) -> list[Listing]:
        return pages.listings_of(self.screen, self.lists)

    @property
    def size(self) -> int:
        return sum(listing.size for listing in self.listings) or len(self.rows) + self.screen.omitted

    @property
    def content(self) -> object:
        return self.rows, self.screen.omitted

    @property
    def names(self) -> set[str]:
        return {self.screen.address, *(element.name for element in self.screen.elements)}


def _view_of(screen: Screen, target: Target, *, one_at_a_time: bool) -> _View:
    """A list that shows one record at a time has no rows to compare, so all the screen's texts stand for them."""
    column = records.column(screen, next(iter(target.row)))
    found = [(group, cell.value) for group in screen.groups if (cell := records.cell(group, column))]
    found = [pair for pair in found if pair[0].kind in ("row", "card")] or found  # not what merely holds the list
    is_listed = any(group.kind != "lone" for group, _ in found)
    if one_at_a_time and not is_listed:
        texts = tuple(element.name for element in screen.elements if not pages.is_pager(element.name))
        return _View(screen, set(), [texts], [], is_listed)
    rows = [(group.seat, *(field.value for field in group.fields)) for group, _ in found]
    return _View(
        screen, {group.list for group, _ in found}, rows, [(group.seat, key) for group, key in found], is_listed
    )


@dataclass(frozen=True)
class _Turn:
    """A pager that was used, and whose effect has not been seen yet."""

    pager: Pager
    left: _View
    at: float
    last_held: object  # the last request that the gate had held back by then
    is_backward: bool = False


class Paging:
    def __init__(
        self, env: Environment, reserved: Collection[str], *, unique: bool, searched: bool, known_page: int | None
    ) -> None:
        """`reserved` are the names of the task's own controls. `searched` is whether a step has narrowed the list."""
        self._env = env
        self._passed_over = set(reserved)
        self._unique, self._searched, self._known_page = unique, searched, known_page
        self._views: list[_View] = []  # one for each page so far
        self._records_seen = 0
        self._turn: _Turn | None = None
        self._turns = 0
        self._pager_name = ""
        self._hit: int | None = None
        self._hit_seat = ""
        self._ended = self._scrolls = False

    def settle(self, screen: Screen, target: Target, match: Found | Missing) -> None:
        """Returns when `match` is the verdict on the whole list. Otherwise turns the page, or halts."""
        is_single = bool(target.next_page) and not (self._views and self._views[0].is_listed)
        view, here = _view_of(screen, target, one_at_a_time=is_single), match.record is not None
        if here and self._unique:
            return
        if self._has_turned(view, here=here) or len(self._views) < 2:
            self._note(view, match)
        if here and len(self._views) == self._known_page:
            return
        last = self._views[-1]
        if not self._ended and last.rows and (last.is_listed or is_single or len(self._views) > 1):
            self._go_on(view, target)
        if here and view.names == last.names and self._hit == len(self._views):
            return
        if self._hit and self._known_page is None:
            raise OnEarlierPage(self._hit)
        if len(self._views) > 1:
            raise Halt(f"No such row on any of {len(self._views)} pages.", "record_missing")

    def _has_turned(self, view: _View, *, here: bool) -> bool:
        """Whether the pager that was just used has brought a new page. Waits until that is known."""
        if not (turn := self._turn):
            return False
        is_known = any(view.content == earlier.content for earlier in (turn.left, *self._views))
        same_keys = bool(view.keys) and (view.keys, view.screen.omitted) == (turn.left.keys, turn.left.screen.omitted)
        # A guess that shows some of the same records again was a filter.
        is_subset = turn.pager.is_guess and len(view.rows) < len(turn.left.rows) and {*view.rows} <= {*turn.left.rows}
        is_stuck = here and self._hit == len(self._views) and self._last_held() is not turn.last_held
        if view.rows and not (is_known or same_keys or is_subset or is_stuck):
            self._turn = None
            if turn.is_backward:
                self._views.clear()
            elif turn.pager.is_guess and not pages.page_number(turn.pager.control.name):
                self._pager_name = template.escape(turn.pager.control.name)
            self._views.append(view)
            return True
        if self._env.clock.monotonic() - turn.at < _STILL_SECONDS:
            raise NotSent("The next page did not come.", "record_unclear")
        is_redrawn = same_keys and turn.pager.is_guess and len({*view.keys}) > 1  # as by a button that folds each card
        if same_keys and not is_known and here and not is_stuck and not is_redrawn:
            raise Halt(
                "The next page shows the same keys again. Add an input that tells the rows apart.", "record_ambiguous"
            )
        self._give_up(turn, view, is_redrawn=is_redrawn)
        return False

    def _give_up(self, turn: _Turn, view: _View, *, is_redrawn: bool) -> None:
        """A pager that brought nothing new was on its last page, was no pager, or failed."""
        name, gate = quoted(turn.pager.control.name), self._env.gate
        if self._last_held() is not turn.last_held:
            is_pager = not turn.pager.is_guess and self._is_numbered(turn.left)
            why = f"{name} sends {gate.stray}, which is not known to be a read."
            raise _partial(why, "pager_held" if is_pager else "record_unclear")
        before = turn.left.names
        complaints = (text for text in view.screen.elements if text.notice and text.name not in before)
        has_failed = any(whole_word("failure_patterns").search(text.name) for text in complaints)
        is_elsewhere = not view.rows and not _has_same_frame(turn.left, view)
        if is_elsewhere and not turn.pager.is_guess and not has_failed:  # the next page may still be drawn
            raise NotSent(str(_partial(f"{name} did not bring another page.")), "record_unclear")
        if turn.is_backward or (has_failed and not turn.pager.is_guess):
            raise _partial(f"{name} did not bring another page.")
        self._turn = None
        self._passed_over.add(normal(turn.pager.control.name))
        self._ended = not (is_redrawn or (turn.pager.is_guess and view.content == turn.left.content))
        if self._ended:
            self._check_is_whole()

    def _note(self, view: _View, match: Found | Missing) -> None:
        """Notes whether this page has the record. Halts if another page had it too."""
        if not self._turns:  # the list may still be filling
            self._views = [view]
        if view is not self._views[-1]:
            return
        page, before = len(self._views), self._views[-2] if len(self._views) > 1 else None
        has_grown = before is not None and view.size > before.size and view.rows[0] == before.rows[0]
        self._records_seen = view.size if has_grown or not before else self._records_seen + view.size
        if match.record:
            seat = match.record.seat
            is_same_row = self._hit == page - 1 and (has_grown or (seat and seat == self._hit_seat and self._scrolls))
            if self._hit not in (None, page) and not is_same_row:
                seen = f"Rows on pages {self._hit} and {page} match. Add an input that tells them apart."
                raise Halt(seen, "record_ambiguous")
            self._hit, self._hit_seat = page, seat

    def _go_on(self, view: _View, target: Target) -> None:
        """Uses whatever leads to more of the list. Returns if nothing does and the list is whole."""
        pagers = Pagers(view.screen, view.lists, self._passed_over)
        if len(self._views) == 1 and counts.is_past_the_start(view.listings):
            if not (back := pagers.backward()):
                raise _partial("It does not begin at its first page.")
            self._hit = None
            self._use(Pager(back, False), view, is_backward=True)
        scroller = pages.scroller(view.screen, target.row)
        scrolling = Pager(scroller, False) if scroller and scroller.enabled else None
        if scrolling and scrolling.control.format == "virtual":
            self._use(scrolling, view)
        if pager := pagers.onward(len(self._views), self._pager_name or target.next_page):
            self._use(pager, view)
        if scrolling and self._sign_of_more():  # it may fetch more as its end comes into view
            self._use(scrolling, view)
        self._check_is_whole()

    def _use(self, pager: Pager, view: _View, *, is_backward: bool = False) -> None:
        self._scrolls = pager.control.role == "scroller"
        if self._turns >= (most := MOST_VIEWS if self._scrolls else MOST_PAGES):
            raise Halt(f"The list has more than {most} pages. Record the task with a search first.", "record_unclear")
        last_held, ref = self._last_held(), pager.control.ref
        action = Action("select", ref, pager.option) if pager.option else Action("click", ref)
        self._env.surface.act(Action("scroll", ref) if self._scrolls else action, ())
        self._turns += 1
        self._turn = _Turn(pager, view, self._env.clock.monotonic(), last_held, is_backward)
        raise Progress

    def _is_numbered(self, view: _View) -> bool:
        """Whether a count, or the number of the next page, says that the list goes on."""
        refs = (near.ref for each in view.listings for side in (each.above, each.below) for near in side.controls)
        controls = (control for ref in refs if (control := view.screen.element(ref)))
        near = (name for control in controls for name in (control.name, *dict(control.options)))
        return bool(self._sign_of_more()) or len(self._views) + 1 in map(pages.page_number, near)

    def _last_held(self) -> object:
        return next((request for request in reversed(list(self._env.gate.held)) if request.kind != "beacon"), None)

    def _sign_of_more(self) -> str:
        return counts.sign_of_more(self._views[-1].listings, self._records_seen, searched=self._searched)

    def _check_is_whole(self) -> None:
        if sign := self._sign_of_more():
            halt = _partial(f"The page says {quoted(sign)}, and nothing was found that shows the rest.")
            may_be_unfiltered = self._searched and not self._turns  # the search's hits may still come
            raise NotSent(str(halt), halt.cause) if may_be_unfiltered else halt


def _has_same_frame(before: _View, after: _View) -> bool:
    """Whether most of what stood around the list is still there, as on an empty page past its end."""
    screen = before.screen
    outside = (one for one in screen.elements if not any(group.list in before.lists for group in screen.around(one)))
    names = {element.name for element in outside} - {""}
    return 2 * len(names & after.names) >= len(names)


def _partial(why: str, cause: Cause = "record_unclear") -> Halt:
    return Halt(f"The list cannot be read to its end, so a twin could go unseen. {why} {_ADVICE}", cause)
