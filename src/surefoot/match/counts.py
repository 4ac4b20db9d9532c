"""What the numbers beside a list say about its length, in any language: `1–20 of 143`, or `Seite 1 von 8`."""

import re
from collections.abc import Iterator, Sequence

from surefoot.screen import Listing
from surefoot.text.words import any_of

_NUMBER = r"(?<![\d.,:])(\d{1,3}(?:[,. \xa0\u202f]\d{3})+|\d+)(?![.,:]?\d)"
_RANGE = re.compile(rf"(?={_NUMBER}件? ?(?:[-–—~〜～]|[^\W\d]{{1,5}}) ?{_NUMBER})")
_TOTAL_AFTER = re.compile(rf"\D{{1,20}}?{_NUMBER}")
_TOTAL_BEFORE = re.compile(rf"{_NUMBER}\D{{1,20}}$")
_NEXT_STATEMENT = r"\s*\n\s*(?-i:[A-Z])[^\W\d]{3}"
"""As in `per page: 50` above `Copyright 2026`."""
_ONE_OF = rf"{_NUMBER}(?!{_NEXT_STATEMENT})\s*(?:/|[^\W\d]+(?: [^\W\d]+){{0,2}})\s*{_NUMBER}"
_PAGE_OF = re.compile(
    rf"{any_of('page_words')}:?\s*{_ONE_OF}|{_NUMBER}\s*/\s*{_NUMBER}\s*{any_of('page_words')}", re.IGNORECASE
)
_NO_COUNT = re.compile(r"\d{1,4}([-./])\d\d?\1\d{1,4}|\b(?=\d*[a-f])[\da-f]{7,}\b")
"""A date, a version or a hash."""
_LEAST_FULL_PAGE = 10


def is_past_the_start(listings: Sequence[Listing]) -> bool:
    """Whether a count says that earlier records are not shown."""
    ranges = (first > last - first + 1 for first, last, _, _ in _ranges(listings))
    return any(ranges) or any(page > 1 for page, _, _ in _pages(listings))


def sign_of_more(listings: Sequence[Listing], seen: int, *, searched: bool) -> str:
    """The count that says that more records follow, if there is one. `seen` includes those on this page.

    After a search, `3 of 143` is likely to count the hits, unless the list is as long as a page would be.
    """
    for _, last, total, text in _ranges(listings):
        if last < total and not last + 1 == total <= seen:  # it may count from 0
            return text
    for page, pages, text in _pages(listings):
        if page < pages:
            return text
    for listing in listings:
        if listing.total > seen:
            return f"{listing.total} rows"
        is_full = listing.size >= _LEAST_FULL_PAGE and listing.size % 5 == 0
        texts = [listing.above.text, listing.below.text] if is_full else [] if searched else [listing.below.text]
        for shown, total, text in (pair for side in texts for pair in _pairs(side)):
            if shown == listing.size and total > seen and not any(_ranges([listing])):
                return text
    return ""


def counts_on(text: str, page: int, size: int) -> bool:
    """Whether a text could count this page or its records among more. That is too little to halt on."""
    return any(first in (page, size) and total > first for first, total, _ in _pairs(text))


def _texts(listings: Sequence[Listing]) -> Iterator[str]:
    texts = (_NO_COUNT.sub("", side.text) for listing in listings for side in (listing.above, listing.below))
    return (re.sub(r"(?<=\d) ?\.\. ?(?=\d)", "–", text) for text in texts)


def _ranges(listings: Sequence[Listing]) -> Iterator[tuple[int, int, int, str]]:
    """The first, the last and the total of each range that is as long as the list, and its text."""
    sizes = {sum(listing.size for listing in listings), *(listing.size for listing in listings)}
    for text in _texts(listings):
        end = 0
        for found in _RANGE.finditer(text):
            if found.start() < end:  # in `1–1 of 1; 20 per page`, the `1 of 1` is no range
                continue
            first, last = _value(found[1]), _value(found[2])
            # A row of sums or a group's title may have been counted as a record.
            if not last or not any(0 <= size - (last - first + 1) <= size // 5 for size in sizes):
                continue
            after, before = _TOTAL_AFTER.match(text, found.end(2)), _TOTAL_BEFORE.search(text, 0, found.start())
            is_total_first = before and before[0].rstrip().endswith("中")
            if (total := before if is_total_first else after or before) and _value(total[1]) >= last:
                start, end = min(found.start(), total.start(1)), max(found.end(2), total.end(1))
                yield first, last, _value(total[1]), text[start:end]


def _pages(listings: Sequence[Listing]) -> Iterator[tuple[int, int, str]]:
    for found in (found for text in _texts(listings) for found in _PAGE_OF.finditer(text)):
        page, pages = map(_value, filter(None, found.groups()))
        if page <= pages:
            yield page, pages, found[0]


def _pairs(text: str) -> Iterator[tuple[int, int, str]]:
    for line in _NO_COUNT.sub("", text).splitlines():
        if len(re.findall(_NUMBER, line)) == 2 and (found := re.search(_ONE_OF, line)):
            yield _value(found[1]), _value(found[2]), found[0]


def _value(number: str) -> int:
    return int(re.sub(r"\D", "", number)[:12])
