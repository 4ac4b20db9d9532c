"""What first tries at real apps showed to be wrong in the compiler, on recordings made of plain values."""

from dataclasses import replace

from demonstrations import control
from screens import table

from surefoot.author.compile import binding, intent
from surefoot.author.compile.phrasing import Phrasing
from surefoot.author.compile.subject import find_subject
from surefoot.author.record.recording import Act, Sent
from surefoot.screen import Field, Request, Screen
from surefoot.text.values import Notation


def act(verb, screen, ref, value=None, **more):
    return Act(verb, screen, screen.element(ref), value, **more)


def steps(*acts, **inputs):
    acts = intent.meant(acts, [])
    return Phrasing(acts, find_subject(acts, binding.of_inputs(inputs)), "", Notation(typed=True)).steps


def test_a_button_that_always_looks_down_is_pressed_all_the_same():
    form = Screen(elements=(control("button", "Save", True),))
    (step,) = steps(act("click", form, "page:Save", sent=[Sent(Request("POST", "/save"))], after=form))
    assert step.verb == "click"


def test_the_one_card_that_a_search_leaves_is_a_record_however_many_links_it_has():
    search, found = Screen(elements=(control("textbox", "Search"),)), table([{"h2 1": "Ann Lee"}], kind="lone")
    links = (Field(f"link {n}", ("link",), f"/tag/{n}", hidden=True) for n in range(20))
    found = replace(found, groups=(replace(found.groups[0], fields=(*found.groups[0].fields, *links)),))
    _, opening = steps(act("type", search, "page:Search", "Ann Lee"), act("click", found, "0:Open"), name="Ann Lee")
    assert opening.row == {"h2 1": "$name"}


def test_a_link_that_only_opens_a_menu_is_left_alone_while_the_menu_is_open():
    closed = Screen(elements=(control("link", "Management"),))
    opened = Screen(elements=(*closed.elements, control("link", "Sites", does="http://app.example/sites")))
    way = act("click", closed, "page:Management"), act("click", opened, "page:Sites")
    assert steps(*way, act("click", table([{"Name": "Ann Lee"}]), "0:Open"), name="Ann Lee")[0].unfolds
