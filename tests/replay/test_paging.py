"""A list is read to its end by whatever its pager looks like, or else it is partial."""

import pytest
from screens import table

from surefoot.errors import Halt
from surefoot.match.find import find
from surefoot.replay.context import Environment
from surefoot.replay.gate import RequestGate
from surefoot.replay.paging import OnEarlierPage, Paging
from surefoot.screen import Element, Hints, Listing, Neighbour, Request, Screen, Side
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import CLICKABLE, Target

HOME = "http://app.example/people"
PAGES = [["Ann Lee", "Bo Ek", "Cy Ott"], ["Di Roy", "Ed Fox", "Flo Wu"], ["Ann Lee", "Gus Ito"]]


def control(name, to=None, *, link="", enabled=True, markup="", within="", sends=""):
    """`to` is the number of the page that a click shows, from 0, or a Screen."""
    return {
        "name": name,
        "to": to,
        "link": link,
        "enabled": enabled,
        "markup": markup,
        "within": within,
        "sends": sends,
    }


class App:
    """A surface and a clock. `around(page)` gives the texts and controls that stand under that page of the list."""

    def __init__(self, around, pages=PAGES, *, start=0, total=0):
        self.around, self.pages, self.start, self.total = around, pages, start, total
        self.clicked, self.time = [], 0
        self.workflow = Workflow(HOME, (), ())
        self.gate = RequestGate(self.workflow)

    def monotonic(self):
        self.time += 1
        return self.time

    def observe(self, _):
        if isinstance(self.page, Screen):
            return self.page
        things = self.around(self.page)
        self.controls = {f"c{n}": one for n, one in enumerate(things) if isinstance(one, dict)}
        text = "\n".join(one if isinstance(one, str) else one["name"] for one in things)
        near = (Neighbour(ref, one["markup"], "bar", one["within"], text) for ref, one in self.controls.items())
        below = Side(text, tuple(near))
        elements = (
            Element(ref, "button", one["name"], enabled=one["enabled"], does=one["link"] and HOME + one["link"])
            for ref, one in self.controls.items()
        )
        rows = table([{"Name": name} for name in self.pages[self.page]])
        listing = Listing("list", len(rows.groups), self.total, below=below)
        title = Element("title", "text", "People")
        return Screen(self.address, (title, *rows.elements, *elements), rows.groups, listings=(listing,))

    def act(self, action, _):
        clicked = self.controls[action.ref]
        self.clicked.append(clicked["name"])
        if clicked["sends"]:
            self.gate.admit(Request("POST", clicked["sends"]))
        elif clicked["to"] is not None:
            self.page, self.address = clicked["to"], HOME + clicked["link"]

    def choose(self, name, *, next_page="", unique=False, searched=False):
        """The page on which the record is chosen, or the message of the halt."""
        env = Environment(self.workflow, self, self.gate, {}, 10, False, clock=self)
        target, known = Target("Open", row={"Name": name}, next_page=next_page), None
        while True:
            self.page, self.address = self.start, HOME
            paging = Paging(env, ["save"], unique=unique, searched=searched, known_page=known)
            try:
                env.until(Hints(), lambda screen: paging.settle(screen, target, find(screen, target, CLICKABLE)))  # noqa: B023
                return self.page
            except OnEarlierPage as earlier:
                known = earlier.page
            except Halt as halt:
                return str(halt)


def pair(back, on, *, last=2, **more):
    return lambda page: [
        control(back, page - 1, enabled=page > 0, **more),
        control(on, page + 1, enabled=page < last, **more),
    ]


def onward(name, link="", **more):
    """One control, which the last page lacks."""
    return lambda page: [control(name, page + 1, link=link and link(page + 1), **more)] if page < 2 else []


def counted(text, around=lambda _: []):
    return lambda page: [text.format(3 * page + 1, min(3 * page + 3, 8), page + 1), *around(page)]


def numbers(page):
    return [control(str(n + 1), n) if n != page else str(n + 1) for n in range(3)]


def numbers_in_runs(page):
    return [control("1", 0), control("...", 2)] if page == 1 else [control("2", 1), control("...", 2)][: 2 - page]


PAGERS = {
    **{word: onward(word) for word in ("Weiter", "Page suivante", "Siguiente", "Próxima", "次へ", "Seuraava »")},
    "rel": onward("Seuraava", markup="next"),
    "offset": onward("Seuraava", lambda page: f"?alku={3 * page}"),
    "page number": onward("Seuraava", lambda page: f"?sivu={page + 1}"),
    "page number from 0": onward("Seuraava", lambda page: f"?page={page}"),
    "page in the path": onward("Seuraava", lambda page: f"/page/{page + 1}"),
    "cursor": onward("Seuraava", lambda page: f"?after=c2Vl{'abc'[page]}"),
    "numbers": numbers,
    "runs of numbers": numbers_in_runs,
    "arrows": pair("◀", "▶"),
    "icons": lambda page: [control("[icon x1]", page + 1, markup="fa fa-chevron-right", enabled=page < 2)],
    "a dead and a live button": pair("Edellinen", "Seuraava"),
    "a button in a pager": onward("Seuraava", within="pagination"),
    "a button beside a count": counted("{0}–{1} / 8", onward("Seuraava")),
    "to the end, and on": lambda page: [control("«", 0), control("»", 2), *pair("‹", "›")(page)],
    "never disabled": lambda page: [control("Next", min(page + 1, 2))],
    "in a circle": counted("{0}-{1} of 8", lambda page: [control("Next", (page + 1) % 3)]),
}


@pytest.mark.parametrize("around", PAGERS.values(), ids=PAGERS)
def test_every_page_is_read(around):
    app = App(around)
    assert [app.choose(name) for name in ("Bo Ek", "Ed Fox", "Gus Ito")] == [0, 1, 2]
    assert "Rows on pages 1 and 3 match" in app.choose("Ann Lee")
    assert "No such row on any of 3 pages" in app.choose("Ann Le")


def test_a_pager_in_unknown_words_is_used_once_it_has_been_demonstrated():
    app = App(onward("Seuraava"))
    assert app.choose("Gus Ito", next_page="Seuraava") == 2
    assert "pages 1 and 3" in app.choose("Ann Lee", next_page="Seuraava")


def test_a_button_that_adds_to_the_rows_is_known_by_what_it_does():
    grown = [PAGES[0], PAGES[0] + PAGES[1]]
    app = App(lambda page: [] if page else ["3 / 6", control("Näytä lisää", 1)], grown)
    assert [app.choose("Ann Lee"), app.choose("Flo Wu")] == [1, 1]


def test_a_guessed_pager_that_only_draws_the_same_records_anew_is_no_pager():
    folded = table([{"Name": name, "About": "…"} for name in PAGES[0]])
    app = App(lambda _: [control("Taita", folded, within="paging")])
    assert app.choose("Bo Ek") == 0
    assert app.clicked == ["Taita"]


def test_a_list_that_opens_where_it_was_left_is_read_from_its_start():
    app = App(counted("{0}–{1} of 8", pair("‹", "›")), start=2)
    assert app.choose("Bo Ek") == 0
    assert "match" in app.choose("Ann Lee")


ERROR_PAGE = Screen(HOME, (Element("h", "text", "Bad gateway"),))
PARTIAL = {
    **{
        text: App(counted(text))
        for text in (
            "Showing {0} to {1} of 1,143",
            "{0} - {1} von 143",
            "143件中 {0}～{1}件",
            "Página {2} de 3",
            "3 av 8",
        )
    },
    "aria-rowcount": App(lambda _: [], total=8),
    "not at its start": App(counted("{0}-{1} / 8"), start=2),
    "the gate holds the pager's request": App(onward("Next", sends="/grid")),
    "the next page fails": App(lambda _: [control("Next", ERROR_PAGE)]),
    "the pager is stuck": App(counted("{0}-{1} of 8", lambda _: [control("Next")])),
}


@pytest.mark.parametrize("app", PARTIAL.values(), ids=PARTIAL)
def test_a_list_that_cannot_be_read_to_its_end_halts_unless_the_key_is_unique(app):
    assert "cannot be read to its end" in app.choose("Ann Lee")
    assert app.choose("Ann Lee", unique=True) == app.start


WHOLE = {
    "add": [control("Lisää")],
    "add, beside a dead delete": [control("Delete selected", enabled=False), control("Add")],
    "icons that act": [control("[icon trash]", enabled=False), control("[icon plus]")],
    "filters": [control("Avoimet", 1, link="?tila=1"), control("Suljetut", 2, link="?tila=2")],
    "a link that may write": [control("Merkitse luetuiksi", link="?luettu=1")],
    "a link elsewhere": [control("Kassalle →", link="/checkout")],
    "page sizes": [control("Three", link="?per_page=3")],
    "weeks": [control("◀", 1), "Week 12", control("▶", 1)],
    "months": [control("‹", 1), "maaliskuu 2026", control("›", 1)],
    "the task's own button": [control("Undo", enabled=False), control("Save")],
    "all of a count": ["1–3 of 3"],
    "a date": ["Updated 1.3.2026"],
    "a step": ["Step 1 of 4"],
}


@pytest.mark.parametrize("things", WHOLE.values(), ids=WHOLE)
def test_what_is_no_pager_is_neither_clicked_nor_a_reason_to_halt(things):
    app = App(lambda _: things)
    assert (app.choose("Ann Lee"), app.clicked) == (0, [])


def test_a_hash_under_the_list_is_no_count():
    assert App(lambda _: [f"Version 1e{len(PAGES[0])}e7c9"]).choose("Ann Lee") == 0


def test_a_page_size_above_a_footer_is_no_page_number():
    assert App(lambda _: ["Items per page: 50\nCopyright 2026"]).choose("Ann Lee") == 0


def test_a_page_size_after_a_whole_count_is_no_total():
    app = App(lambda _: ["Showing 1 - 1 of 1 results; 20 per page"], [PAGES[0][:1]])
    assert app.choose("Ann Lee") == 0


def test_the_count_of_a_search_is_no_sign_of_more():
    assert App(lambda _: ["3 of 143"]).choose("Ann Lee", searched=True) == 0


@pytest.mark.parametrize("searched", [True, False])
def test_a_list_that_cannot_be_read_to_its_end_is_waited_for_if_a_search_may_still_narrow_it(searched):
    captions = iter(["1–3 of 200"])
    chosen = App(lambda _: [next(captions, "1–3 of 3")]).choose("Ann Lee", searched=searched)
    assert (chosen == 0) == searched


@pytest.mark.parametrize("to", [1, ERROR_PAGE], ids=["a filter", "another screen"])
def test_after_a_wrong_guess_the_record_is_chosen_on_the_list_as_it_was(to):
    app = App(lambda _: [control("Omat", to, link="?laji=2")], [PAGES[0], PAGES[0][:1]])
    assert (app.choose("Ann Lee"), app.clicked) == (0, ["Omat"])
