"""Which control shows the rest of a list.

Words, arrows, markup, addresses and what stands beside a control each propose it. Only what a click on it does to
the list confirms it, and `replay.paging` sees to that.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from surefoot.match import counts, page_links, records
from surefoot.screen import Element, Listing, Neighbour, Screen
from surefoot.text.dates import written_out
from surefoot.text.normal import fits, normal, words
from surefoot.text.words import any_of, whole_word

_ONWARD, _BACK = "[>›»→▶►▸▷❯⟩〉⇒⟶＞≫]", "[<‹«←◀◄◂◁❮⟨〈⇐⟵＜≪]"
_DECORATION = re.compile(rf"{_ONWARD}|{_BACK}|…|\.\.\.|\ufe0f|\ufe0e")
_TO_THE_END = re.compile(rf"[»≫]|{_ONWARD} ?({_ONWARD}|\|)")
_WORDED = re.compile(f"{any_of('next_page_patterns')}|{any_of('load_more_patterns')}")
_NUMBERED = re.compile(rf"(?:{any_of('page_words')} ?)?([1-9]\d{{0,3}})(?: ?{any_of('page_words')})?")
_NUMERIC_DATE = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}|\d{4}年")


@dataclass(frozen=True)
class Pager:
    control: Element
    is_guess: bool  # it may be something else, so a list that it does not lead on may still be whole
    option: str = ""  # to select in it


@dataclass(frozen=True)
class _Candidate:
    """A control outside the list. `near` is set if it stands just above or below it."""

    control: Element
    near: Neighbour | None = None
    is_below: bool = False

    @property
    def name(self) -> str:
        return normal(self.control.name)

    @property
    def markup(self) -> str:
        return " ".join(words(f"{self.near.markup if self.near else ''} {self.control.name}"))

    @property
    def number(self) -> int | None:
        return page_number(self.control.name)

    @property
    def is_worded(self) -> bool:
        return bool(_WORDED.fullmatch(_DECORATION.sub("", self.name).strip()))

    @property
    def is_picture(self) -> bool:
        """An arrow, or an icon. An icon font's glyph is a word such as `chevron_right`."""
        return not words(self.name) or bool(re.fullmatch(r"\[icon .*|[a-z]+(_[a-z]+)+", self.name))

    @property
    def points_on(self) -> bool:
        return self.is_worded or ends_in_an_arrow(self.name) or bool(self._is_marked("forward"))

    @property
    def points_back(self) -> bool:
        return bool(re.match(f"\\W*{_BACK}", self.name) or self._is_marked("backward"))

    @property
    def points_to_the_end(self) -> bool:
        return not self.is_worded and bool(_TO_THE_END.search(self.name) or self._is_marked("last"))

    @property
    def does_something(self) -> bool:
        """Whether its name says that it acts on the list."""
        name = self.markup if self.is_picture else self.name
        return self.name in ("+", "＋") or any(whole_word(kind).search(name) for kind in ("list_actions", "saving"))

    @property
    def is_in_a_pager(self) -> bool:
        return bool(self.near and re.search(any_of("pager_markup"), f"{self.near.holder_markup} {self.markup}", re.I))

    @property
    def leafs_through_time(self) -> bool:
        """The arrows beside `March 2026` or `Week 12` lead to another list."""
        text = f"{self.near.caption} {self.control.name}" if self.near else self.control.name
        is_dated = any(written_out(text)) or _NUMERIC_DATE.search(text) or whole_word("period_words").search(text)
        return bool(is_dated) and not self.is_in_a_pager

    def _is_marked(self, way: str) -> re.Match[str] | None:
        return whole_word(f"{way}_markup_patterns").search(self.markup)


def page_number(name: str) -> int | None:
    found = _NUMBERED.fullmatch(normal(name))
    return int(found[1]) if found else None


def is_pager(name: str) -> bool:
    """Whether a control's name alone says that it turns a page, either way."""
    candidate = _Candidate(Element("", "button", name))
    is_arrow = candidate.is_picture and (candidate.points_on or candidate.points_back)
    return bool(is_arrow or candidate.is_worded or candidate.number)


def ends_in_an_arrow(name: str) -> bool:
    return bool(re.search(f"{_ONWARD}\\W*$", name))


def acts_on_the_list(control: Element) -> bool:
    return _Candidate(control).does_something


def listings_of(screen: Screen, lists: Collection[str]) -> list[Listing]:
    return [listing for listing in screen.listings if listing.name in lists]


class Pagers:
    """The controls around one page of a list. `passed_over` are the names of those that must not be clicked."""

    def __init__(self, screen: Screen, lists: Collection[str], passed_over: Collection[str] = ()) -> None:
        self._address = screen.address
        self._listings = listings_of(screen, lists)
        self._size = sum(listing.size for listing in self._listings)
        sides = [(side, side is listing.below) for listing in self._listings for side in (listing.above, listing.below)]
        near = {neighbour.ref: (neighbour, below) for side, below in sides for neighbour in side.controls}
        self._all = [
            _Candidate(element, *near.get(element.ref, (None, False)))
            for element in screen.elements
            if element.role in ("link", "button", "select", "menuitem")
            and not any(group.list in lists for group in screen.around(element))
        ]
        in_rows = {group.ref for group in screen.groups if group.kind == "row"}
        tables = {group.list for group in screen.groups if group.kind == "row"}.difference(lists)
        of_others = {one.ref for listing in listings_of(screen, tables) for one in listing.below.controls}
        of_others |= {ref for listing in self._listings for ref in listing.behind}
        self._usable = [
            candidate
            for candidate in self._all
            if candidate.name not in passed_over
            and candidate.control.role != "select"
            and (candidate.near or (candidate.control.role != "menuitem" and candidate.control.ref not in of_others))
            and not (candidate.number and in_rows & set(candidate.control.groups))
        ]

    def onward(self, page: int, known: str = "") -> Pager | None:
        """What leads on from this page. `known` is the name of a control that has done so before, as a template."""
        for pager in self._proposals(page, known):
            return pager if pager.control.enabled else None
        return None

    def backward(self) -> Element | None:
        """What leads towards the first page."""
        near = [candidate for candidate in self._usable if candidate.near and candidate.control.enabled]
        ways = (*(one for one in near if one.number == 1), *(one for one in near if one.points_back))
        return ways[0].control if ways else None

    def includes(self, control: Element, page: int) -> bool:
        """Whether this control is some part of the list's pager."""
        candidate = next((candidate for candidate in self._all if candidate.control.ref == control.ref), None)
        if not candidate or candidate.leafs_through_time:
            return False
        pointing = (candidate.points_on or candidate.points_back) and self._is_supported(candidate, page)
        proposed = any(pager.control.ref == control.ref for pager in self._proposals(page, ""))
        return is_pager(control.name) or pointing or proposed

    def may_lead_on(self, control: Element) -> bool:
        """Whether a control that turned a page may have turned just one, and forward."""
        candidate = next((one for one in self._all if one.control.ref == control.ref), _Candidate(control))
        return candidate.is_worded or not (candidate.points_back or candidate.points_to_the_end)

    def _proposals(self, page: int, known: str) -> Iterator[Pager]:
        """The likeliest first."""
        plain = [one for one in self._usable if not one.number]
        plain.sort(key=lambda one: (not one.near, one.points_to_the_end, not one.is_worded))
        yield from (Pager(one.control, False) for one in plain if known and fits(known, one.control.name))
        plain = [one for one in plain if not one.leafs_through_time and (one.is_worded or not one.does_something)]
        forward = [one for one in plain if one.points_on and not (one.points_back and not one.is_worded)]
        sure = [one for one in forward if self._is_supported(one, page) or (one.is_worded and self._is_beside(one))]
        yield from (Pager(one.control, False) for one in sure if not one.points_to_the_end)
        yield from self._numbered(page)
        yield from (Pager(one.control, False) for one in sure)
        yield from self._by_address([one for one in plain if not one.points_back], page)
        yield from self._selected(page)
        for one in forward:
            is_under = one.is_below and page_links.stays_here(self._address, one.control.does)
            if one.is_worded or is_under or one.name in (">", "›", "»", "→"):
                yield Pager(one.control, True)
        yield from (Pager(one.control, True) for one in plain if self._is_placed_like_a_pager(one, page))

    def _is_beside(self, candidate: _Candidate) -> bool:
        """On pixels nothing is known to stand near a list, so anything may."""
        is_near = candidate.near or not self._listings
        return bool(is_near) and page_links.stays_here(self._address, candidate.control.does)

    def _siblings(self, candidate: _Candidate) -> list[_Candidate]:
        """The controls that stand together with this one, in their order, itself included."""
        holder = candidate.near and candidate.near.holder
        beside = (one for one in self._all if one.near and one.is_below == candidate.is_below)
        return [one for one in beside if one.near and one.near.holder == holder]

    def _is_supported(self, candidate: _Candidate, page: int) -> bool:
        """Whether its surroundings are those of a pager."""
        if not candidate.near:
            return False
        siblings = [one for one in self._siblings(candidate) if one is not candidate]
        is_paired = (candidate.is_picture or candidate.is_worded) and any(one.points_back for one in siblings)
        is_numbered = any(one.number for one in siblings)
        moves_on = page_links.step_to(self._address, candidate.control.does, self._size)[0]
        is_counted = self._is_counted(candidate, page) and page_links.stays_here(self._address, candidate.control.does)
        return bool(candidate.is_in_a_pager or is_paired or moves_on or is_counted or is_numbered)

    def _is_counted(self, candidate: _Candidate, page: int) -> bool:
        sides = [listing.below if candidate.is_below else listing.above for listing in self._listings]
        if any(counts.counts_on(side.text, page, self._size) for side in sides):
            return True
        return bool(counts.sign_of_more(self._listings, self._size, searched=True))

    def _numbered(self, page: int) -> Iterator[Pager]:
        """A number by itself may be a badge, so it needs a pager's surroundings, a pager's address or other numbers."""
        for one in self._usable:
            if one.number == page + 1 and one.control.enabled:
                moves_on = page_links.step_to(self._address, one.control.does, self._size)[0]
                if moves_on or self._is_supported(one, page) or (one.is_below and self._is_beside(one)):
                    yield Pager(one.control, False)
                elif not self._listings or any(other.number in (page, page + 2) for other in self._all):
                    yield Pager(one.control, True)
        for one in (one for one in self._usable if one.name in ("...", "…") and one.control.enabled):
            before = self._siblings(one)[: self._siblings(one).index(one)] if one.near else []
            if before and before[-1].number in (page - 1, page):  # it leads to the next run of numbers
                yield Pager(one.control, False)

    def _by_address(self, candidates: Sequence[_Candidate], page: int) -> Iterator[Pager]:
        steps = [(page_links.step_to(self._address, one.control.does, self._size), one) for one in candidates]
        for (step, _), one in sorted(steps, key=lambda pair: (not pair[1].near, pair[0][1])):
            if step == "offset" and one.is_below:
                yield Pager(one.control, self._is_one_of_several_filters(one) and page == 1)
            elif step == "named" or (step == "one on" and one.is_below and not self._is_one_of_several_filters(one)):
                yield Pager(one.control, True)

    def _is_one_of_several_filters(self, candidate: _Candidate) -> bool:
        """On the list's first page, `?kind=1` stands beside `?kind=2`. A pager has no link to page 1 there."""
        link = candidate.control.does
        others = (one.control.does for one in self._siblings(candidate) if not one.number)
        return "=" not in self._address and re.sub(r"\d+$", "1", link) in others

    def _selected(self, page: int) -> Iterator[Pager]:
        for one in (one for one in self._all if one.near and _numbers_pages(one.control)):
            caption = one.near.caption if one.near else ""
            is_named = one.is_in_a_pager or whole_word("page_words").search(f"{one.name} {caption}")
            if is_named and page < len(one.control.options):
                yield Pager(one.control, False, one.control.options[page][0])

    def _is_placed_like_a_pager(self, candidate: _Candidate, page: int) -> bool:
        """In words that no list has: the first live button after the dead ones, or the only one beside a count."""
        if not candidate.near or candidate.control.does or not candidate.control.enabled or candidate.points_back:
            return False
        siblings = [one for one in self._siblings(candidate) if not one.number and one.control.role != "select"]
        states = [one.control.enabled for one in siblings]
        if candidate is not siblings[states.index(True)]:
            return False
        is_pair = states in ([False, True], [False, False, True, True]) and not siblings[0].does_something
        is_marked = candidate.is_in_a_pager or self._is_counted(candidate, page)
        return (is_pair and (candidate.is_below or is_marked)) or (
            is_marked and candidate.is_below and len(states) == 1
        )


def _numbers_pages(select: Element) -> bool:
    """Whether it is a select whose options are 1, 2, 3 and so on."""
    numbers = [page_number(label) for label, _ in select.options]
    return len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))


def scroller(screen: Screen, row: Mapping[str, str]) -> Element | None:
    """What scrolls the list that has this row's columns. Its format is `virtual` if it draws only what is in view."""
    name = records.column(screen, next(iter(row)))
    lists = {group.list for group in screen.groups if records.cell(group, name)}
    return next((element for element in screen.elements if element.role == "scroller" and element.area in lists), None)
