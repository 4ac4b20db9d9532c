"""What first tries at real apps showed to be wrong in the compiler, on recordings made of plain values."""

import json
from dataclasses import replace

import pytest
from demonstrations import control
from screens import buttons, table

from surefoot.author.compile import binding, in_place, intent, sightings, varying, writes
from surefoot.author.compile.calls import calls_of, polled_paths
from surefoot.author.compile.compiler import compiled
from surefoot.author.compile.entries import Entry, entries_of
from surefoot.author.compile.phrasing import Phrasing
from surefoot.author.compile.subject import NOBODY, find_subject
from surefoot.author.record.recording import Act, Recording, Sent
from surefoot.author.rehearse.entered import entered_in
from surefoot.author.rehearse.looks import looks_in
from surefoot.author.rehearse.places import places_of
from surefoot.author.rehearse.rehearsal import judged
from surefoot.author.rehearse.replaying import Replay
from surefoot.batch.app_check import best_read
from surefoot.effects.app.judge import judge
from surefoot.effects.app.shown import shown_in
from surefoot.errors import SurefootError
from surefoot.match import records
from surefoot.match.find import Found, Missing, find
from surefoot.reasons import Reason
from surefoot.replay.gate import RequestGate
from surefoot.replay.row import Ending
from surefoot.screen import Element, Exchange, Field, Group, Reply, Request, Screen
from surefoot.text.values import Notation, Value, same_value
from surefoot.workflow.looks import Look, Shows
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import CLICKABLE, Commit, Target
from surefoot.workflow.steps import ChooseOption, Click, OnRecord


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


@pytest.mark.parametrize(("link", "is_data"), [("Ann Lee", True), ("Open", False)])
def test_the_link_that_an_only_hit_begins_with_is_its_title(link, is_data):
    fields = (Field("a", ("a 1",), link, ("open",)), Field("b", ("span 1",), "ann@example.org"))
    hit = Screen(
        elements=(Element("open", "link", link, groups=("hit",)),), groups=(Group("hit", "card", fields, "hits"),)
    )
    (step,) = steps(act("click", hit, "open"), email="ann@example.org")
    assert (step.target.role == "cell") == is_data


def test_the_only_hit_under_a_title_is_an_item_of_a_list_and_the_title_no_card():
    search, link = Screen(elements=(control("textbox", "Search"),)), control("link", "Ann Lee", groups=("hit", "kind"))
    hit = Group("hit", "lone", (Field("a", ("a 1",), "Ann Lee", (link.ref,)),), "ul li.hit")
    kind = Group("kind", "card", (Field("a", ("ul 1 > li 1 > a 1",), "Ann Lee", (link.ref,)),), "kinds div")
    found = Screen(elements=(link,), groups=(hit, kind))
    _, opening = steps(act("type", search, "page:Search", "Ann Lee"), act("click", found, link.ref), name="Ann Lee")
    assert opening.row == {"a 1": "$name"}


def test_a_value_that_is_the_first_thing_entered_in_a_row_does_not_name_its_record():
    people, box = table([{"Name": "Ann Lee"}]), control("textbox", "Note", groups=("row 0",))
    typing = act("fill", replace(people, elements=(box,)), box.ref, "Called")
    subject = find_subject([typing], binding.of_inputs({"name": "Ann Lee", "note": "Called"}))
    assert [known.about for known in subject.names] == ["name"]


def test_a_key_that_runs_into_other_text_is_refused_and_not_kept_as_a_constant():
    search, found = Screen(elements=(control("textbox", "Search"),)), buttons("StaffAnn Lee")
    page = Screen(elements=(Element("h", "text", "Ann Lee", "Ann Lee", place="heading 1"), *buttons("Save").elements))
    acts = [act("type", search, "page:Search", "Ann Lee"), act("click", found, "0:StaffAnn Lee")]
    acts.append(act("click", page, "0:Save", sent=[Sent(Request("POST", "/save"), status=200)]))
    with pytest.raises(SurefootError, match="every row would click that one"):
        compiled(Recording("http://app.example/", {"name": "Ann Lee"}, acts, []))


def test_a_drawn_drop_down_is_sent_as_the_select_behind_it():
    select = control("select", "Sector", field="sector", options=(("Industry", "2"),))
    option, face = control("option", "Industry"), control("combobox", "[combobox box]")
    after = Screen(elements=(replace(select, value="Industry"),))
    choice = act("choose", Screen(elements=(select, face, option)), option.ref, "Industry", box=face, after=after)
    (entry,) = entries_of([choice], [ChooseOption(target=Target(face.name), value="$sector")], NOBODY)
    assert entry.fields(Request("POST", "/", (("owner", "2"), ("sector", "2")))) == {"sector": "$sector"}


def test_the_face_of_a_switch_that_names_its_state_is_the_checkbox_beside_it():
    def form(face, *, on):
        return Screen(elements=(control("checkbox", "Active", on), control("button", face, ref="face"), save))

    save = control("button", "Save")
    clicks = act("click", form("Live", on=True), "face"), act("click", form("Paused", on=False), save.ref)
    assert [(step.verb, step.target.name) for step in steps(*clicks)] == [("untick", "Active"), ("click", "Save")]


def test_a_link_that_only_opens_a_menu_is_left_alone_while_the_menu_is_open():
    closed = Screen(elements=(control("link", "Management"),))
    opened = Screen(elements=(*closed.elements, control("link", "Sites", does="http://app.example/sites")))
    way = act("click", closed, "page:Management"), act("click", opened, "page:Sites")
    assert steps(*way, act("click", table([{"Name": "Ann Lee"}]), "0:Open"), name="Ann Lee")[0].unfolds


def test_an_icon_that_loads_a_branch_need_not_be_there_once_the_branch_is():
    people = table([{"Name": "Ann Lee"}])
    closed = Screen(elements=(control("link", "Home"), control("link", "[icon plus]")))
    opened = replace(people, elements=(control("link", "Home"), control("link", "[icon minus]"), *people.elements))
    loading = act("click", closed, "page:[icon plus]", sent=[Sent(Request("GET", "/branch"))])
    assert steps(loading, act("click", opened, "0:Open"), name="Ann Lee")[0].if_shown
    assert not steps(act("click", closed, "page:[icon plus]"), act("click", people, "0:Open"), name="Ann Lee")[
        0
    ].if_shown


def test_a_filter_that_is_laid_out_like_a_card_is_no_twin_of_the_row_that_it_finds():
    people, box = table([{"Name": "Ann Lee"}], ()), control("textbox", "Name", "Ann Lee", groups=("filter",))
    form = Group("filter", "card", (Field("typed", ("Name",), "Ann Lee", (box.ref,)),), "form")
    name = Element("name", "spot", "Ann Lee", groups=("row 0",))
    found = Screen(elements=(box, name), groups=(form, *people.groups))
    typing, enter = act("type", found, box.ref, "Ann Lee"), act("press", found, box.ref, "Enter", at=1)
    assert [bool(step.row) for step in steps(typing, enter, act("click", found, "name", at=2), name="Ann Lee")] == [
        0,
        0,
        1,
    ]


def test_an_item_of_a_menu_is_told_from_a_namesake_but_never_renamed():
    menu = table([{"a 1": "Comment"}, {"a 1": "Reply"}], (), "card")
    item = control("button", "Comment", groups=("row 0",), sections=("Actions",))
    clicks = [act("click", replace(menu, elements=(item,)), item.ref)]
    (evidence,) = Phrasing(clicks, NOBODY, "", Notation()).evidence.values()
    other = control("button", "Comment", ref="other", sections=("History",))
    assert find(Screen(elements=(other, item)), Target("Comment"), CLICKABLE, evidence).element == item
    assert isinstance(find(buttons("Comment now"), Target("Comment"), CLICKABLE, evidence), Missing)


def test_a_button_of_a_toolbar_may_gain_a_count():
    bar = table([{"span 1": "200 users"}, {"span 1": "Sorted by name"}], (), "card")
    button = control("button", "Filter", groups=("row 0",))
    clicks = [act("click", replace(bar, elements=(button,)), button.ref)]
    (evidence,) = Phrasing(clicks, NOBODY, "", Notation()).evidence.values()
    assert find(buttons("Filter\n1"), Target("Filter"), CLICKABLE, evidence).element.name == "Filter\n1"


@pytest.mark.parametrize(("path", "is_read"), [("/host/edit", True), ("/host/lock-for-edit", False)])
def test_a_call_that_is_named_edit_is_a_read_if_it_brings_the_form(path, is_read):
    form = Screen(elements=(control("textbox", "Note"), control("button", "Save")))
    fetch = Sent(Request("POST", path), Reply(200, fields=(("form.label", "Note"),)), 200)
    save = Sent(Request("POST", "/host/update", (("note", "Hello"),)), status=200)
    acts = [act("click", table([{"Name": "Ann Lee"}]), "0:Open", sent=[fetch]), act("fill", form, "page:Note", "Hello")]
    acts.append(act("click", form, "page:Save", sent=[save]))
    verdicts = writes.classify(calls_of(acts, [], [Entry("typed", 1, acts[1], "Hello", "$note")]), 0, ())
    assert [call.sent for call in verdicts.reads] == [fetch] * is_read


def test_a_heading_that_showed_a_typed_text_all_along_does_not_prove_it():
    heading = Element("h", "text", "Account 17", "Account 17", place="heading 2")
    search = control("textbox", "Search", "in: Account 17")
    form = Screen(elements=(heading, search, control("textbox", "Book to"), control("button", "Save")))
    save = Sent(Request("POST", "/save", (("to", "Account 17"),)), status=200)
    acts = [act("type", form, "page:Book to", "Account 17"), act("click", form, "page:Save", sent=[save])]
    draft = compiled(Recording("http://app.example/", {"to": "Account 17"}, acts, []))
    entered = list(entered_in(draft, Replay({}, Ending(True, "nothing"), [], [], form, [], set(), None)))

    def places(html):
        return [shows.place for shows in places_of(draft, shown_in("text/html", html), entered, of_list=False)[0]]

    assert places(b"<h2>Account 17</h2><input name=q value='in: Account 17'>") == []
    assert places(b"<h2>Account 17</h2><ul><li>Account 17</ul>") == ["body > ul > li"]


def places_in_json(answer):
    """Where this answer shows the level High, which was sent as 3, and the limit 120."""
    level = control("select", "Level", "Low", options=(("Low", "1"), ("High", "3")))
    form = Screen(elements=(level, control("textbox", "Limit"), control("button", "Save")))
    save = Sent(Request("PUT", "/save", (("user.level_id", "3"), ("user.limit", "120"))), status=200)
    acts = [act("select", form, "page:Level", "High"), act("type", form, "page:Limit", "120")]
    acts.append(act("click", form, "page:Save", sent=[save]))
    draft = compiled(Recording("http://app.example/", {"level": "High", "limit": "120"}, acts, []))
    entered = list(entered_in(draft, Replay({}, Ending(True, "nothing"), [], [], form, [], set(), None)))
    shown = shown_in("application/json", json.dumps(answer).encode())
    return {shows.place: shows for shows in places_of(draft, shown, entered, of_list=False)[0]}


def test_json_proves_a_choice_by_its_code_under_the_name_that_it_was_sent_with():
    assert places_in_json({"visits": 3, "id": 3, "group": {"id": 3}}) == {}
    shows = places_in_json({"level": 3})["level"].bind({"level": "Low"})
    notation = Notation(typed=True, codes={"Low": ("1",)})
    before, *afters = (shown_in("application/json", b'{"level": %d}' % code) for code in (3, 1, 2))
    assert [bool(judge(shows, before, after, notation, 0).differences) for after in afters] == [False, True]


def test_json_that_is_kept_as_a_text_proves_each_value_at_its_own_place():
    assert set(places_in_json({"data": json.dumps({"level": "High", "limit": 120})})) == {"data.level", "data.limit"}


@pytest.mark.parametrize("page", ['<script>if (a) {"b"}; draw(%s, 2)</script>', "<div data-page='%s'></div>"])
def test_json_inside_a_page_shows_its_values(page):
    record = json.dumps({"user": {"phone": "555"}, "help": "<form><input name=phone value=1></form>"})
    shown = shown_in("text/html", (page % record).encode())
    assert [(each.place, each.text) for each in shown if "phone" in each.place] == [("script.user.phone", "555")]


def test_a_search_that_is_made_after_the_write_proves_nothing_by_another_hit():
    people, heading = (
        table([{"Name": "Ann Lee"}, {"Name": "Bo"}]),
        Element("h", "text", "Ann Lee", "Ann Lee", place="h"),
    )
    level = control("select", "Level", "Low", options=(("Low", "1"), ("High", "3")))
    form = Screen(elements=(heading, level, control("textbox", "Note"), control("button", "Save")))
    search = Request("GET", "/people", (("q", "Ann Lee"),))
    sent = [Sent(Request("PUT", "/save", (("level", "3"), ("note", "Called"))), status=200), Sent(search, status=200)]
    acts = [act("click", people, "0:Open"), act("select", form, "page:Level", "High")]
    acts += act("type", form, "page:Note", "Called"), act("click", form, "page:Save", sent=sent)
    draft = compiled(Recording("http://app.example/", {"name": "Ann Lee", "level": "High", "note": "Called"}, acts, []))
    hits = json.dumps([{"name": "Ann Lee", "note": "Called", "levels": [{"title": "High"}]}]).encode()
    answer = Exchange(search, "http://app.example/people", {}, media="application/json", answer=hits)
    (look,) = looks_in(draft, Replay({}, Ending(True, "nothing"), [], [], form, [answer], set(), None))
    assert [(shows.place, shows.beside) for shows in look.shows] == [("*.note", ("$name",))]


def test_a_value_under_another_records_id_is_no_proof():
    assert places_in_json({"users": {"f02801406f": {"rank": 120}}}) == {}
    assert places_in_json({"levels": {"High": {"name": "High"}}}) == {}
    assert list(places_in_json({"user": {"limit": 120}})) == ["user.limit"]


def test_a_form_that_is_opened_and_saved_by_one_operation_is_told_by_its_boxes():
    form = Screen(elements=(control("textbox", "Note", field="note"), control("button", "Save")))
    fields = (("op", "modify"), ("id", "7"))
    opening = Sent(Request("POST", "/admin/", fields, kind="page"), Reply(200, fields=(("text", "Note"),)), 200)
    save = Sent(Request("POST", "/admin", (*fields, ("note", "Hello")), kind="page"), status=200)
    acts = [act("click", table([{"Name": "Ann Lee"}]), "0:Open", sent=[opening])]
    acts += [act("type", form, "page:Note", "Hello"), act("click", form, "page:Save", sent=[save])]
    gate = RequestGate(
        compiled(Recording("http://app.example/", {"name": "Ann Lee", "note": "Hello"}, acts, [])).workflow
    )
    others = [(*fields, ("note", "")), (("op", "delete"), ("id", "7"))]
    requests = [opening.request, save.request, *(replace(save.request, fields=each) for each in others)]
    assert [gate.admit(request) for request in requests] == ["pass", "block", "block", "block"]


def test_a_tag_is_carried_and_proven_as_one_item_and_is_not_suggested_twice():
    tags = control("textbox", "Tags")
    form = Screen(elements=(tags, control("button", "Save")))
    offering = Screen(elements=(replace(tags, value="press"), control("option", "press"), control("button", "Save")))
    save = Sent(Request("POST", "/save", (("tags", "people,press"),)), status=200)
    acts = [act("type", form, "page:Tags", "press"), act("click", offering, "page:press")]
    acts.append(act("click", form, "page:Save", sent=[save]))
    draft = compiled(Recording("http://app.example/", {"tag": "press"}, acts, []))
    assert draft.workflow.commits[0].writes[0].carries == {"tags": Value("$tag", "item")}
    assert [same_value("press", text, "item", Notation()) for text in ("a, Press", "a,pressed")] == [True, False]

    stopped = Ending(False, "nothing", Reason("control_missing", "It is not there.", 2))
    replay = Replay(draft.row, stopped, [], [], form, [], set(), None)
    answer = shown_in("text/html", b"<form><input name=tags value='people,press'></form>")
    (shows,), _ = places_of(draft, answer, list(entered_in(draft, replay)), of_list=False)
    assert shows.value == Value("$tag", "item")
    tagged = replace(replay, last=Screen(elements=(tags, Element("chip", "text", "press", "press", groups=("li",)))))
    results = [judged(draft.workflow, each, draft, lambda _: replay).result for each in (tagged, replay)]
    assert results == ["partial", "differs"]


def test_a_cell_whose_text_is_a_button_is_clicked_on_that_button():
    def row(name):
        cells = (Field(f"{name}:cell", ("Name",), name, (name,)), Field(f"{name}:town", ("Town",), "Ashford"))
        return Group(f"{name}:row", "row", cells, "people")

    names = ("Ann Lee", "Bo Chan")
    links = tuple(control("button", name, ref=name, groups=(f"{name}:row",)) for name in names)
    people = Screen(elements=links, groups=tuple(map(row, names)))
    form = Screen(elements=(control("button", "Save"),))
    acts = [act("click", people, "Ann Lee"), act("click", form, "page:Save", sent=[Sent(Request("POST", "/save"))])]
    step = compiled(Recording("http://app.example/", {"name": "Ann Lee"}, acts, [])).workflow.steps[0]
    assert find(people, step.target.bind({"name": "Bo Chan"}), step.roles).element.ref == "Bo Chan"


def opened(cells, link, inputs):
    """The workflow of a click on the link in the only row's first cell, and then on Save."""
    fields = [
        Field(f"cell:{name}", (name,), value, ("open",) * (not at)) for at, (name, value) in enumerate(cells.items())
    ]
    row = Group("row", "row", (*fields, Field("href", ("link",), link, ("open",), hidden=True)), "people")
    people = Screen(elements=(control("link", fields[0].value, ref="open", groups=("row",)),), groups=(row,))
    form, save = (
        Screen(elements=(control("button", "Save"),)),
        Request("POST", "/save", (("head", "1"), ("id", "1011"))),
    )
    acts = [act("click", people, "open"), act("click", form, "page:Save", sent=[Sent(save)])]
    return compiled(Recording("http://app.example/", inputs, acts, [])).workflow


def test_the_name_beside_an_address_is_not_kept():
    step = opened({"Address": '"Ann Lee" <ann@example.org>'}, "/", {"email": "ann@example.org"}).steps[0]
    assert (step.target.name, step.row) == ("Address", {"Address": "$*<$email>"})


def test_the_key_in_an_only_hits_link_is_not_a_switch_before_it():
    workflow = opened({"Name": "Ann Lee"}, "/show?head=1&v2=all&id=1011", {"name": "Ann Lee"})
    assert list(workflow.commits[0].writes[0].carries) == ["id"]


def test_an_address_is_made_of_the_links_key_and_not_of_a_cell_that_equals_it():
    step = opened({"Name": "Ann Lee", "Order": "1011"}, "/orders/1011/", {"name": "Ann Lee"}).steps[0]
    assert step.remember == {"link": "/orders/$orders_id/"}


@pytest.mark.parametrize("in_cards", ["012", "001"], ids=["lines", "sections"])
@pytest.mark.parametrize("names", [("Title", "Email", "Phone"), ("Email",) * 3, ("Email 1", "Email 2", "Email 3")])
def test_the_parts_of_a_form_say_which_record_is_open_though_they_look_like_cards(names, in_cards):
    boxes = tuple(
        Element(f"b{n}", "textbox", name, "a", place=name, groups=(f"g{in_cards[n]}",)) for n, name in enumerate(names)
    )
    cards = tuple(Group(f"g{number}", "card", (), "lines") for number in range(3))
    places = [fact.place for fact in records.facts(Screen(elements=boxes, groups=cards))[1:]]
    assert places == (list(names) if "Title" in names else [])


def test_a_number_may_have_a_prefix_and_any_other_part_of_a_word_is_refused_with_that_word():
    assert opened({"Host": "pc1012"}, "/", {"id": "1012"}).steps[0].row == {"Host": "pc$id"}
    for word in "pc31012", "pc1012b":
        with pytest.raises(SurefootError, match=f'only a part of "{word}"'):
            opened({"Host": word}, "/", {"id": "1012"})


def test_an_item_that_is_picked_for_the_record_needs_proof_too():
    picks = (
        Click(target=Target("Open", row={"Name": "$name"})),
        Click(target=Target("Take", row={"Name": "$adviser"})),
    )
    look = Look("GET /people", shows=(Shows("note", Value("$note"), False),))
    workflow = Workflow(url="http://app.example/", inputs=("name", "adviser", "note"), steps=picks, looks=(look,))
    assert workflow.unchecked == ["adviser"]
    by_menu = Click(target=Target("$adviser"), commit=Commit(()))
    assert replace(workflow, steps=(picks[0], by_menu)).unchecked == ["adviser"]
    opens_it = OnRecord(places={"heading 1": "$adviser"})
    assert replace(workflow, steps=(*picks, opens_it)).unchecked == []


@pytest.mark.parametrize("effect", ["closes", "stays", "filters", "fetches"])
def test_a_click_that_only_closed_a_notice_is_needed_only_while_that_shows(effect):
    people = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}])
    noticed = replace(people, elements=(*people.elements, control("button", "Got it")))
    form = Screen(elements=(control("button", "Save"),))
    after = {"stays": noticed, "filters": table([{"Name": "Ann Lee"}])}.get(effect, people)
    sent = [Sent(Request("GET", "/people"))] * (effect == "fetches")
    acts = [act("click", noticed, "page:Got it", sent=sent), act("click", after, "0:Open")]
    acts.append(act("click", form, "page:Save", sent=[Sent(Request("POST", "/save"))]))
    first = compiled(Recording("http://app.example/", {"name": "Ann Lee"}, acts, [])).workflow.steps[0]
    assert first.if_shown == (effect == "closes")


@pytest.mark.parametrize("searched", [False, True])
def test_a_layout_that_is_saved_at_each_click_is_held_unless_it_may_hold_the_search(searched):
    menu = Screen(elements=(control("button", "People"), control("textbox", "Search")))
    people, form = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}]), Screen(elements=(control("button", "Save"),))
    layout, save = (Sent(Request("POST", path), Reply(200), 200) for path in ("/settings/store", "/people/save"))
    acts = [act("type", menu, "page:Search", "Ann Lee")] * searched
    acts.append(act("click", menu, "page:People", sent=[layout, Sent(Request("GET", "/people"))]))
    acts.append(act("click", people, "0:Open", sent=[layout]))
    acts.append(act("click", form, "page:Save", sent=[save, layout]))
    workflow = compiled(Recording("http://app.example/", {"name": "Ann Lee"}, acts, [])).workflow
    routes = {write.route for step in workflow.commits for write in step.writes}
    assert routes == {"POST /people/save", *["POST /settings/store"] * searched} and not workflow.reads


@pytest.mark.parametrize("again", [True, False])
def test_a_call_that_notes_each_visited_page_is_held_and_one_that_may_claim_the_record_is_a_write(again):
    people = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}])
    form = Screen(elements=(control("textbox", "Note"), control("button", "Save")))
    visit = Sent(Request("PATCH", "/me/last-page"), Reply(204), 204, at=1)
    save = Sent(Request("PATCH", "/people/1", (("note", "Called"),)), Reply(200), 200, at=2)
    acts = [
        act("click", people, "0:Open", sent=[Sent(Request("GET", "/people/1")), visit]),
        act("type", form, "page:Note", "Called"),
        act("click", form, "page:Save", sent=[save, *[replace(visit, at=3)] * again]),
    ]
    workflow = compiled(Recording("http://app.example/", {"name": "Ann Lee", "note": "Called"}, acts, [])).workflow
    assert (len(workflow.commits), workflow.reads) == (1 if again else 2, ())


@pytest.mark.parametrize(("name", "verbs"), [("Search", ["click", "fill"]), ("Find", ["fill"])])
def test_a_click_in_a_box_is_a_step_if_it_calls_up_another_box_and_not_the_same_one_anew(name, verbs):
    page, palette = Screen(elements=(control("textbox", "Find"),)), Screen(elements=(Element("new", "textbox", name),))
    made = steps(act("click", page, "page:Find"), act("type", palette, "new", "Ann Lee"), name="Ann Lee")
    assert [step.verb for step in made] == verbs


@pytest.mark.parametrize("note", ["", "Called"])
def test_a_forms_call_for_its_options_is_not_the_read_that_proves_it(note):
    look = Look("GET /people/1", shows=tuple(Shows(place, Value("x"), False) for place in ("box note", "box town")))
    page = f"<input name=note value='{note}'><input name=town>".encode()
    form = Exchange(Request("GET", "/people/1"), "", media="text/html", answer=page)
    options = Exchange(Request("GET", "/people/1", (("choices", "team"),)), "", answer=b"[]")
    assert best_read(look, [form, options]) is form


def test_a_drop_down_that_is_named_by_its_label_and_its_choice_is_known_by_the_label():
    def closed(name):
        return Screen(elements=(Element("face", "button", name), Element("other", "button", "Plan\nBasic")))

    opened = Screen(elements=(*closed("Tier\nBasic").elements, control("option", "Gold")))
    chosen = act("click", opened, "page:Gold", after=closed("Tier\nGold"))
    opening, _ = steps(act("click", closed("Tier\nBasic"), "face"), chosen, tier="Gold")
    for name in "Tier\nSilver", "Tier":
        assert find(closed(name), opening.target, CLICKABLE).element.ref == "face"


def test_a_custom_element_shows_its_value_before_it_is_drawn():
    page = b"<x-input name=note value=Called label=Note></x-input><x-checkbox name=vip></x-checkbox><x-icon name=pen>"
    found = {(shown.place, shown.text, shown.label) for shown in shown_in("text/html", page)}
    assert found == {("box note", "Called", "Note"), ("box vip", "no", "")}


@pytest.mark.parametrize(("picked_at", "polls"), [(0, ("/news",)), (1, ())])
def test_a_poll_may_have_ended_just_before_the_save_unless_the_record_was_chosen_meanwhile(picked_at, polls):
    acts = [Act("click", Screen()), Act("fill", Screen(), waiting={"/news": 9000}), Act("click", Screen())]
    assert polled_paths(acts, picked_at) == polls


@pytest.mark.parametrize(
    ("name", "held", "label", "varies"),
    [
        ("555 0101", "555 0101", "Contact", True),
        ("Not set", "", "Phone", True),
        ("Not set", "", "Contact", False),
        ("Add", "", "Phone", False),
        ("Ann Lee", "Ann Lee", "Phone", False),
    ],
)
def test_a_value_that_opens_its_own_box_may_be_any_unless_it_is_the_key(name, held, label, varies):
    shown = Screen(elements=(control("button", name, sections=(label,)),))
    opened = Screen(elements=(control("textbox", "Phone", held),))
    acts = [act("click", shown, f"page:{name}"), act("fill", opened, "page:Phone", "777")]
    in_place.mark(acts, binding.of_inputs({"name": "Ann Lee", "phone": "777"}))
    assert acts[0].shows_choice == varies


def test_a_link_to_another_page_is_never_taken_for_a_value_that_opens_a_box():
    shown = Screen(elements=(control("link", "Not set", sections=("Phone",)),))
    opened = Screen(elements=(control("textbox", "Phone"),))
    acts = [act("click", shown, "page:Not set"), act("fill", opened, "page:Phone", "777")]
    in_place.mark(acts, [])
    phrasing = Phrasing(acts, NOBODY, "", Notation())
    evidence = next(iter(phrasing.evidence.values()))
    for address, is_found in ("", True), ("http://app.example/phone/1/weg", False):
        other = Screen(elements=(control("link", "Entfernen", sections=("Phone",), does=address),))
        assert isinstance(find(other, phrasing.steps[0].target, CLICKABLE, evidence), Found) == is_found


def test_the_value_that_is_pointed_at_to_show_its_pencil_may_be_any():
    value = Element("value", "spot", "555 0101", sections=("Phone",))
    shown, opened = Screen(elements=(value, control("button", "Edit"))), (control("textbox", "Phone", "555 0101"),)
    acts = [act("hover", shown, "value"), act("click", shown, "page:Edit")]
    in_place.mark([*acts, act("fill", Screen(elements=opened), "page:Phone", "777")], [])
    assert [each.shows_choice for each in acts] == [True, False]


@pytest.mark.parametrize(("face", "others"), [("Open", ("Won", "Lost")), ("Change", ())])
def test_a_button_that_reads_as_an_item_of_its_own_menu_may_read_as_any(face, others):
    closed = Screen(elements=(Element("face", "button", face),))
    opened = Screen(elements=(*closed.elements, *(control("menuitem", name) for name in ("Open", "Won", "Lost"))))
    acts = [act("click", closed, "face"), act("click", opened, "page:Won")]
    in_place.mark(acts, binding.of_inputs({"status": "Won"}))
    assert acts[0].other_names == others


def test_a_name_that_is_typed_to_confirm_does_not_choose_the_record():
    people = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}])
    dialog = table([{"text": "Type Ann Lee to confirm"}], ("Confirm",), "lone")
    dialog = replace(dialog, elements=(*dialog.elements, control("textbox", "Name")))
    acts = [act("click", people, "0:Open"), act("fill", dialog, "page:Name", "Ann Lee")]
    assert find_subject([*acts, act("click", dialog, "0:Confirm")], binding.of_inputs({"name": "Ann Lee"})).index == 0


@pytest.mark.parametrize(
    ("name", "later", "others", "pattern"),
    [
        ("Note 0/500", "Note 6/500", (), "Note $#/$#"),
        ("Note 2", "Note 2", (), ""),
        ("Add a note about Mark", "", (), "Add a note about $*"),
        ("Add a note about Mark", "", ("Add a note about the firm",), ""),
        ("Mark as read", "", (), ""),
    ],
)
def test_a_counter_or_a_first_name_in_a_label_may_be_any(name, later, others, pattern):
    form = Screen(elements=(Element("box", "textbox", name), *(control("textbox", other) for other in others)))
    typing = act("fill", form, "box", "Called", after=Screen(elements=(Element("box", "textbox", later),)))
    assert varying.widened(typing.element, typing, binding.of_inputs({"name": "Mark Lee"})) == pattern


def test_a_search_with_a_choice_leaves_no_trace_in_the_records_own_steps():
    search = Screen(elements=(control("select", "Column", "name"),))
    people = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}])
    page = Screen(elements=(control("button", "Edit"),))
    form = Screen(elements=(control("textbox", "Note"), control("button", "Save")))
    form = replace(form, address="http://app.example/people/Ann Lee?filter=is(Ann Lee)")
    opening = Sent(Request("POST", "/people/open", kind="page"), Reply(200, fields=(("text", "Note"),)), 200)
    acts = [
        act("select", search, "page:Column", "name", sent=[Sent(Request("GET", "/", (("column", "name"),)))]),
        act("click", people, "0:Open"),
        act("click", page, "page:Edit", sent=[opening]),
        act("type", form, "page:Note", "Called"),
        act("click", form, "page:Save", sent=[Sent(Request("POST", "/save", (("note", "Called"),)), Reply(200), 200)]),
    ]
    workflow = compiled(Recording("http://app.example/", {"name": "Ann Lee", "note": "Called"}, acts, [])).workflow
    checks = [step.places for step in workflow.steps if isinstance(step, OnRecord)]
    assert (len(workflow.commits), checks) == (1, [{"page address": "/people/$name?filter=$*"}])


@pytest.mark.parametrize(("kind", "place"), [("page", "page address"), ("call", "nav > ul 1 > li 3")])
def test_a_loaded_pages_address_is_preferred_to_a_link_in_a_trail(kind, place):
    trail = control("link", "Ann Lee"), Element("text", "text", "Ann Lee", "Ann Lee", place="nav > ul 1 > li 3")
    page = Screen(address="http://app.example/Ann Lee", elements=(*trail, control("button", "Save")))
    opening = Sent(Request("GET", "/Ann Lee", kind=kind))
    acts = [act("click", table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}]), "0:Open", sent=[opening])]
    acts.append(act("click", page, "page:Save"))
    (places,) = sightings.checks(acts, find_subject(acts, binding.of_inputs({"name": "Ann Lee"}))).values()
    assert list(places) == [place]


def test_a_generated_id_is_a_key_even_with_no_digit():
    assert [binding.Known(text, "").like_a_key for text in ("kNexYsAlHu", "McAllister", "Customer")] == [
        True,
        False,
        False,
    ]


def test_a_key_in_the_lines_that_an_edit_kept_still_names_the_record():
    search = Screen(elements=(control("textbox", "Id"),))
    text = Element("text", "textbox", "Item", "id: 1011\ncity: Ely")
    item = Screen(elements=(Element("title", "text", "1011", "1011", place="heading 1"), text))
    acts = [
        act("fill", search, "page:Id", "1011"),
        act("press", search, "page:Id", "Enter"),
        act("fill", item, "text", "id: 1011\ncity: Harwell", edits=True),
    ]
    subject = find_subject(acts, binding.of_inputs({"id": "1011", "city": "Harwell"}))
    assert [name.about for name in subject.names] == ["id"]
