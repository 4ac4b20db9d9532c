"""Reading the app's own answers, and judging the change between two of them."""

import json
from dataclasses import astuple, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot.effects.app.judge import count_elsewhere, has_its_entry, judge
from surefoot.effects.app.shown import shown_in
from surefoot.text.values import Notation, Value
from surefoot.workflow.looks import Look, Shows
from surefoot.workflow.model import Workflow

TYPED = Notation(typed=True)
NOTE = "Called about the unpaid bill"


def page(html):
    return shown_in("text/html; charset=utf-8", html.encode())


def history(*entries):
    return page("<ul>" + "".join(f"<li><b>{kind}</b><p>{text}</p></li>" for kind, text in entries) + "</ul>")


def notes(*texts):
    return history(*(("Call", text) for text in texts))


def kinds(before, after, text=NOTE, place="ul > li > p", adds=True, **more):
    shows = Shows(place, Value(text), adds, **more)
    finding = judge(shows, before, after, TYPED, count_elsewhere(shows, before, TYPED))
    return [difference.kind for difference in finding.differences] + ["shortened"] * len(finding.shortened)


def test_an_answer_is_its_texts_and_boxes_without_what_only_offers_a_value():
    html = """<h1>Ann <i>Lee</i></h1><script>"Note"</script><button>Save</button><p hidden>Gone</p>
        <label>Ward <select name=ward><option>East<option selected>West</select></label><input type=password value=x>
        <table><tr><td>1<td>Zoë</table><input name=line-3 value="a  b"><input type=checkbox name=vip checked>"""
    assert {(shown.place.rpartition("> ")[2], shown.text) for shown in page(html)} == {
        ("h1", "Ann Lee"),
        ("i", "Lee"),
        ("text", "Ann"),
        ("box ward", "West"),
        ("td 1", "1"),
        ("td 2", "Zoë"),
        ("box line-*", "a  b"),
        ("box line-3", "a  b"),
        ("box vip", "yes"),
    }


def test_a_checkbox_is_known_by_the_label_that_has_text():
    shown = page("<label for=on>Enabled</label><input type=checkbox id=on><label for=on><span></span></label>")
    assert [each.label for each in shown if each.is_box] == ["Enabled"]


def test_a_page_is_read_as_one_whatever_type_the_app_gives_it():
    assert [shown.text for shown in shown_in("text/json", b"<input name=email value=a@b.test>")] == ["a@b.test"]


@given(st.binary(), st.sampled_from(["text/html", "application/json", "text/html; charset=nonsense", ""]))
def test_no_answer_makes_the_reader_fail(answer, media):
    assert isinstance(shown_in(media, answer), list)


@given(st.lists(st.sampled_from("abc"), max_size=3), st.lists(st.sampled_from("abc"), max_size=4))
def test_a_short_list_passes_only_with_exactly_one_more_entry_that_is_ours(before, after):
    is_right = after.count("a") == before.count("a") + 1 and all(
        after.count(text) >= before.count(text) for text in "bc"
    )
    assert (kinds(notes(*before), notes(*after), "a") == []) is is_right


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        (["Old"], ["Old", NOTE], []),
        (["Old"], [NOTE, "By a colleague", "Old"], []),
        (["Seen 5 min ago"], ["Seen 6 min ago", NOTE], []),
        ([NOTE], [NOTE], ["absent"]),
        (["Old"], ["Old", NOTE[:9]], ["cut"]),
        (["Old"], ["Old", "Something else"], ["partial"]),
        (["Old"], ["Old", NOTE, NOTE], ["duplicate"]),
        (["Old"], [NOTE], ["collateral"]),
        (list("abcde"), [*"bcde", NOTE], []),
        (list("abcde"), [NOTE, *"abcd"], []),
        (list("abcde"), [*"abde", NOTE], ["collateral"]),
        (list("abc"), [*"bc", NOTE], ["collateral"]),
        ([], [f"{NOTE[:20]}…"], ["shortened"]),
        ([], [NOTE.replace("unpaid", "“unpaid”")], ["unclear"]),
    ],
)
def test_the_change_in_a_history(before, after, found):
    assert kinds(notes(*before), notes(*after)) == found


def test_what_the_demonstration_saw_leave_the_list_may_leave_it():
    assert kinds(notes(*"abc"), notes(*"bc", NOTE), newest=3) == []
    assert kinds(notes("No notes"), notes(NOTE), instead_of=("No notes",)) == []


def test_the_other_values_must_stand_in_the_same_entry():
    before = history(("Visit", "Old"))
    assert kinds(before, history(("Visit", "Old"), ("Visit", NOTE)), beside=("Visit",)) == []
    assert kinds(before, history(("Visit", "Old"), ("Call", NOTE)), beside=("Visit",)) == ["partial"]


def test_a_value_in_a_list_of_records_must_stand_beside_ours():
    def phones(ann, anne):
        people = [{"name": "Ann Lee", "phone": ann}, {"name": "Anne Lee", "phone": anne}]
        return shown_in("application/json", json.dumps({"people": people}).encode())

    ours = {"text": "555", "place": "people.*.phone", "adds": False, "beside": ("Ann Lee",)}
    assert kinds(phones("1", "2"), phones("555", "2"), **ours) == []
    assert kinds(phones("1", "2"), phones("1", "555"), **ours) == ["partial"]
    assert kinds(phones("1", "555"), phones("1", "555"), **ours) == ["absent"]


def test_a_value_at_a_place_that_has_changed_is_neither_proven_nor_refuted():
    assert kinds(notes(), page(f"<div><p>{NOTE}</p></div>")) == ["unclear"]


@pytest.mark.parametrize(
    ("form", "meant", "shown", "found"),
    [
        ("padded", "80", "80.00", []),
        ("padded", "1250.00", "1250.0", []),
        ("padded", "1250", "$1,250.00", []),
        ("padded", "3.10", "3.1", ["unclear"]),
        ("padded", "1125", "1.125", ["partial"]),
        ("padded", "00420", "420", ["partial"]),
        ("padded", "-50", "50", ["partial"]),
        ("", "80", "80.00", ["unclear"]),
        ("number", "3.10", "3.1", []),
    ],
)
def test_a_number_in_another_spelling_is_never_refuted_and_verifies_only_if_nothing_is_lost(form, meant, shown, found):
    before, after = (page(f"<input name=credit value='{text}'>") for text in ("7", shown))
    finding = judge(Shows("box credit", Value(meant, form), False), before, after, TYPED, 0)
    assert [difference.kind for difference in finding.differences] == found


@pytest.mark.parametrize(
    ("column", "form"),
    [(["3.10", "2.0"], "padded"), (["3.10", "80.00"], "number"), ([f"3.{n}" for n in range(10, 18)], "number")],
)
def test_a_column_with_a_sure_amount_is_compared_as_numbers(column, form):
    look = Look("GET /", shows=(Shows("box credit", Value("$credit", "padded"), False),))
    workflow = Workflow("http://app.example", ("credit",), (), looks=(look,))
    assert workflow.reading([{"credit": text} for text in column]).looks[0].shows[0].value.form == form


ADDED = Shows("ul > li > p", Value(NOTE), True)
INSIDE = Shows("box text", Value("$*Ref 12$*"), False)


def text_box(text):
    return page(f"<textarea name=text>{text}</textarea>")


@pytest.mark.parametrize(
    ("shows", "before", "after", "differences"),
    [
        (ADDED, notes(), notes(), [("absent", NOTE, "no new entry")]),
        (ADDED, notes("Old"), notes(), [("absent", NOTE, "no new entry")]),
        (ADDED, notes(), notes("Called"), [("cut", NOTE, "Called")]),
        (ADDED, notes(), notes("Called…"), [("partial", NOTE, "Called…")]),
        (ADDED, notes(), notes("Wrote about the bill…"), [("partial", NOTE, "Wrote about the bill…")]),
        (ADDED, notes(), notes(NOTE, NOTE), [("duplicate", f"one new entry: {NOTE}", "2 new entries")]),
        (ADDED, notes("7"), notes(NOTE), [("collateral", "still there: 7", "the entry is gone")]),
        (ADDED, notes("7"), notes("8", NOTE), [("collateral", "still there: 7", "the entry is gone")]),
        (ADDED, notes(*"abcde"), notes(*"acde", NOTE), [("collateral", "still there: b", "the entry is gone")]),
        (ADDED, notes(), notes(NOTE.upper()), [("unclear", NOTE, NOTE.upper())]),
        (ADDED, notes(), page(f"<h1>Ann</h1><p>{NOTE}</p>"), [("unclear", NOTE, NOTE)]),
        (ADDED, notes(), page("<h1>Ann</h1>"), [("absent", NOTE, "no new entry")]),
        (replace(ADDED, value=Value("Ref A")), notes(), notes("ref a"), [("partial", "Ref A", "ref a")]),
        (replace(ADDED, value=Value("Ref A B")), notes(), notes("ref a b"), [("unclear", "Ref A B", "ref a b")]),
        (replace(ADDED, value=Value("a  b")), notes(), notes("a b"), []),
        (replace(ADDED, beside=("Visit",)), notes(), notes(NOTE), [("partial", f"{NOTE}, Visit", f"Call, {NOTE}")]),
        (Shows("box text", Value("a  b"), False), text_box("c"), text_box("a  b"), []),
        (Shows("box text", Value("a  b"), False), text_box("c"), text_box("a b"), [("partial", "a  b", "a b")]),
        (Shows("box text", Value("a"), False), text_box("c"), text_box("c"), [("absent", "a", "no change")]),
        (Shows("box text", Value("a"), False), text_box("a"), text_box("a"), []),
        (INSIDE, text_box("Old"), text_box("Old\nRef\n12."), []),
        (INSIDE, text_box("Old"), text_box("Old Ref &lt;b>12&lt;/b>"), []),
        (INSIDE, text_box("Old"), text_box("Old Ref 12.5"), [("partial", "Ref 12", "Old Ref 12.5")]),
        (INSIDE, text_box("Ref 12"), text_box("Ref 12"), [("absent", "Ref 12", "no change")]),
    ],
)
def test_each_difference_says_what_was_expected_and_found(shows, before, after, differences):
    finding = judge(shows, before, after, TYPED, 0)
    expected = [(kind, f"the app's {shows.place}", *texts) for kind, *texts in differences]
    assert [astuple(each) for each in finding.differences] == expected
    at_place = [[shown.text for shown in answer if shown.place == shows.place] for answer in (before, after)]
    assert finding.changed is (at_place[0] != at_place[1])


def test_fifteen_characters_before_an_ellipsis_are_enough_and_the_rest_is_named():
    assert judge(ADDED, notes(), notes(f"{NOTE[:15]}…"), TYPED, 0).shortened == [NOTE]


def test_a_value_can_be_set_only_in_a_list_that_has_the_records_line():
    shows = Shows("ul > li > p", Value("80"), False, beside=("Ann Lee", "Gold"))
    assert has_its_entry(shows, history(("Ann Lee", "7")), {"ann lee"})
    assert not has_its_entry(shows, history(("Ann Lee Jr", "7")), {"ann lee"})
    assert has_its_entry(replace(shows, adds=True), history(), {"ann lee"})


def test_only_the_oldest_entry_may_drop_out_of_a_list_that_grows_at_its_end():
    assert kinds(notes(*"abcde"), notes(*"bcde", NOTE)) == []


def test_a_value_that_is_set_in_one_of_several_numbered_boxes_must_not_arrive_in_two():
    def lines(*texts):
        return page("".join(f"<input name=line-{at} value={text}>" for at, text in enumerate(texts)))

    assert kinds(lines("7"), lines("7", "80"), "80", "box line-*", adds=False) == []
    assert kinds(lines("7"), lines("7", "80", "80"), "80", "box line-*", adds=False) == ["duplicate"]
