"""Pure: the place at which one answer of the app shows each value that was entered."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from surefoot.author.compile import binding
from surefoot.author.compile.compiler import Draft
from surefoot.author.rehearse.entered import Entered
from surefoot.effects import names
from surefoot.effects.app import judge
from surefoot.effects.app.shown import (
    ALL_CHOSEN,
    CAPTIONED,
    NOT_TICKED,
    TICKED,
    Shown,
    is_in_form,
    is_in_json_list,
    without_ids,
    without_numbers,
)
from surefoot.screen import Screen
from surefoot.text import numbers, template
from surefoot.text.normal import fits, normal, words
from surefoot.text.secrets import LONG_ID
from surefoot.text.values import Value, form_of, is_choice, is_item, is_same_answer, same_value, unindented, yes_or_no
from surefoot.text.words import word_set
from surefoot.workflow.looks import Shows

_SHORTEST_TELLING = 4


def places_of(
    draft: Draft, answer: Sequence[Shown], left: Sequence[Entered], *, of_list: bool
) -> tuple[list[Shows], list[Entered]]:
    """Where the answer shows any of these values, and which they are."""
    found: list[Shows] = []
    covered: list[Entered] = []
    for entered in sorted(left, key=lambda entered: (not entered.is_typed, -len(entered.meant))):
        if entered in covered or not (placed := _placed(draft, entered, answer, needs_key=of_list)):
            continue
        shows, shown = placed
        covered.append(entered)
        if shows.adds:  # the other values of a new entry are those that stand in it
            others = (other for other in left if other not in covered and not (other.checkbox or other.is_typed))
            beside = [other for other in others if _is_among(other.meant, shown.entry)]
            shows = replace(shows, beside=(*shows.beside, *(other.pattern for other in beside)))
            covered += beside
        found.append(shows)
    if any(is_in_form(shows.place) and not shows.adds for shows in found):  # so this is the record's own form
        for entered in (entered for entered in left if entered.checkbox and entered not in covered):
            placed = _placed(draft, replace(entered, replaced=True), answer, needs_key=of_list)
            if placed and template.names(entered.pattern):
                found.append(replace(placed[0], if_kept=True))
                covered.append(entered)
    return found, covered


def _placed(draft: Draft, entered: Entered, answer: Sequence[Shown], *, needs_key: bool) -> tuple[Shows, Shown] | None:
    """The best place at which the answer shows this value, and how."""
    if entered.among:
        labels = (each for each in answer if each.place == entered.among and normal(each.text) == normal(entered.meant))
        label = next(labels, None) if entered.replaced and not needs_key else None
        return (Shows(label.place, Value(entered.pattern, "any case"), False), label) if label else None
    keys = [known for known in draft.subject.names if template.names(known.stand_in)]
    cells = draft.subject.pick.row.values() if draft.subject.pick else ()
    affixed = (text for text in cells if template.names(text) and template.known_text(text))  # such as `INV-$number`
    keys += [
        binding.Known(template.plain(template.bind(text, draft.subject.values)), text)
        for text in affixed
        if not template.has_wildcard(text)
    ]
    seen_before = {normal(text) for act in draft.acts for text in _plain_texts(act.screen)}
    is_new = bool(draft.workflow.creates)
    options = []
    for shown in (shown for shown in answer if shown.place not in (TICKED, NOT_TICKED)):
        if not _has_steady_place(entered, shown, answer) or not (value := value_in(draft, entered, shown)):
            continue
        if _is_under_another_key(draft, entered, shown) or (entered.options and shown.place == entered.options.label):
            continue
        beside = tuple(known.stand_in for known in keys if shown.is_listed and _is_among(known.value, shown.entry))
        there = [other for other in answer if other.place == shown.place]
        naming = [known for known in keys if known.stand_in in beside] or _name_in_entry(entered, shown, there)
        ours = [other for other in there if all(_is_among(known.value, other.entry) for known in naming)]
        is_in_a_list_of_fields = bool(naming) and not beside
        is_form = shown.is_in_form
        is_field = shown.is_box and not shown.is_listed
        is_one_value = (
            len(ours) == 1
            and not (is_form and _is_in_new_box(entered, shown))
            and (needs_key or entered.is_stored or is_form or is_field or is_new or not entered.is_typed)
        )
        # A choice is also shown by menus and legends, and a box may hold it as its default.
        is_captioned = shown.place.startswith(CAPTIONED) and names.are_akin(shown.place, entered.control)
        by_chance = (
            not entered.replaced
            if is_form or (is_captioned and not entered.is_typed)
            else not entered.is_typed and not shown.is_box and normal(shown.text) in seen_before
        )
        # A heading or a search box may have shown a typed text all along, as it does the record's name.
        must_be_new = not is_one_value or judge.is_inside(value)
        by_chance |= must_be_new and not shown.is_listed and normal(shown.text) in entered.shown_before
        is_short = (
            len(entered.meant) < _SHORTEST_TELLING
            and not (is_form or is_captioned or entered.checkbox)
            and sum(other.text == shown.text and (not beside or other.entry == shown.entry) for other in answer) > 1
        )
        if entered.was and (beside or is_captioned):
            by_chance = is_short = False
        if is_new and beside:  # the entry is the new record's, so nothing in it was there before
            by_chance = is_short = False
        if (needs_key and not beside) or by_chance or is_short or not (is_one_value or entered.is_typed):
            continue
        beside = (naming[0].stand_in,) if is_in_a_list_of_fields else beside
        if not is_one_value and entered.is_stored and not beside and not is_form:
            continue  # one of several texts that merely have the same markup
        shows = Shows(shown.place, value, not is_one_value, beside, instead_of=(entered.was,) if entered.was else ())
        shows = replace(shows, options=entered.options) if value.form == "option" else shows
        is_own_box = _is_box_that_sent_it(entered, shown) and not shown.is_hidden  # and no copy of it
        is_exact = not judge.is_inside(value)
        rank = (is_own_box, is_exact, not shown.is_for_scripts, shown.is_box, shows.adds, shown.is_listed, -len(there))
        options.append((rank, _with_what_goes(draft, shows, there, answer) if shows.adds else shows, shown))
    return max(options, key=lambda option: option[0])[1:] if options else None


def _name_in_entry(entered: Entered, shown: Shown, there: Sequence[Shown]) -> list[binding.Known]:
    """JSON may list a record's fields, each as its name and its value. A history of changes has a name many times."""
    if not is_in_json_list(shown.place) or not (entered.is_stored or not entered.is_typed):
        return []
    own = {normal(name) for name in (entered.control, entered.field, *entered.sent_as)}
    texts = (text for text in shown.entry if text != shown.text and normal(text) in own)
    once = (text for text in texts if sum(text in other.entry for other in there) == 1 < len(there))
    return [binding.Known(text, template.escape(text)) for text in itertools.islice(once, 1) if len(shown.entry) < 5]


def _is_under_another_key(draft: Draft, entered: Entered, shown: Shown) -> bool:
    """JSON may hold each record under its id, and each option under its name. Neither is this record's value."""
    parents = shown.place.split(".")[:-1] if shown.is_box and not shown.is_in_form else []
    ids = {part for part in parents if re.fullmatch(r"(?=(.*\d){3})[\w-]{6,}", part)}
    return entered.meant in parents or bool(ids - {known.value for known in draft.subject.known})


def _is_box_that_sent_it(entered: Entered, shown: Shown) -> bool:
    return shown.is_in_form and shown.place.split()[1:2] in ([name] for name in entered.sent_as)


def _is_in_new_box(entered: Entered, shown: Shown) -> bool:
    """Whether a numbered box holds the text, although the rehearsal typed it into an empty one."""
    is_new_text = entered.is_typed and not (entered.is_stored or entered.is_in_row)
    return is_new_text and "*" in shown.place and shown.text == entered.meant


def _has_steady_place(entered: Entered, shown: Shown, answer: Sequence[Shown]) -> bool:
    """A box is known by the number in its name only if that tells it from others, and it has kept the value."""
    if not shown.is_in_form:
        return True
    if shown.is_hidden:  # another hidden field may hold the value by chance, or as the one to compare with
        own = [entered.field] if entered.field in entered.sent_as else entered.sent_as
        is_alone = sum(other.place.split()[:2] == shown.place.split()[:2] for other in answer) == 1
        return len(own) == 1 and shown.place.split()[1] == own[0] == without_numbers(own[0]) and is_alone
    if entered.is_in_row and LONG_ID.search(entered.field):
        return " ".join(shown.place.split()[:2]) == without_ids(f"box {entered.field}")
    places = [" ".join(other.place.split()[:2]) for other in answer if not other.is_hidden]
    name, exact = " ".join(shown.place.split()[:2]), f"box {entered.field}"
    is_same_box = without_numbers(name) == without_numbers(exact) or normal(shown.label) == normal(entered.control)
    is_same_box |= not entered.field and names.stems(name.removeprefix("box ")) == names.stems(entered.control)
    is_same_box |= _is_box_that_sent_it(entered, shown)
    if not (is_same_box or entered.is_typed or entered.checkbox):  # another select may have an option of that name
        return False
    if (
        entered.is_stored
        and not entered.is_in_row
        and places.count(exact) == 1
        and places.count(without_numbers(exact)) > 1
    ):
        return name == exact
    return name == without_numbers(name) or without_numbers(name) not in places


def value_in(draft: Draft, entered: Entered, shown: Shown) -> Value | None:
    """The form in which this text is the entered value, if it is."""
    if entered.checkbox:
        is_named = entered.checkbox == f"[{''.join(shown.place.split()[1:2])} box]"  # it has no label
        is_named |= entered.is_in_row and " ".join(shown.place.split()[:2]) == without_ids(f"box {entered.field}")
        is_named |= normal(shown.label) == normal(entered.checkbox)
        is_named |= shown.is_box and not shown.is_in_form and shown.label in entered.sent_as
        is_named |= not shown.is_in_form and any(
            names.stems(shown.label) == names.stems(name)
            for name in (entered.checkbox, *template.names(entered.pattern))
        )
        return (
            Value(entered.pattern, "yes or no")
            if is_named and yes_or_no(shown.text) is yes_or_no(entered.meant)
            else None
        )
    if entered.takes_several or shown.place.endswith(f" {ALL_CHOSEN}"):
        is_shown = shown.place.endswith(f" {ALL_CHOSEN}") and same_value(
            entered.meant, shown.text, "options", draft.workflow.notation
        )
        return Value(entered.pattern, "options") if entered.takes_several and is_shown else None
    meant = entered.meant if shown.is_box else " ".join(entered.meant.split())
    if entered.joins_a_list and _is_box_that_sent_it(entered, shown) and is_item(meant, shown.text):
        return Value(entered.pattern, "item")
    if not entered.is_typed:
        if value := _as_label(draft, entered, shown):
            return value
        if _is_box_that_sent_it(entered, shown) and is_item(meant, shown.text):
            return Value(entered.pattern, "item")
        is_its_option = _is_its_code(entered, shown) or shown.text == entered.label != ""
        return Value(entered.pattern, "option") if is_its_option else None
    form = form_of(meant, shown.text, draft.workflow.notation, is_number=shown.is_number or entered.is_number)
    is_its_field = _field_name(shown.place) in map(_field_name, entered.sent_as)
    if form is None and is_its_field and same_value(meant, shown.text, "hundredths", draft.workflow.notation):
        return Value(entered.pattern, "hundredths")
    form = "padded" if form == "" and numbers.is_plain(meant) else form
    whole = Value(template.escape(meant))
    if form is not None or judge.is_start_of(whole, shown):
        return Value(entered.pattern, form or "")
    inside = replace(whole, text=f"$*{whole.text}$*")
    is_inside = len(meant) >= _SHORTEST_TELLING and judge.is_shown(inside, shown, draft.workflow.notation)
    return Value(f"$*{entered.pattern}$*") if is_inside else None


def _as_label(draft: Draft, entered: Entered, shown: Shown) -> Value | None:
    """A choice is shown by its whole label, or by the input in it, as `Paused` is for `Move to Paused`."""
    inputs = [template.hole(name) for name in template.names(entered.pattern)]
    for pattern in (entered.pattern, *(inputs if len(inputs) == 1 else ())):
        bound = template.bind(pattern, draft.subject.values)
        if fits(bound, shown.text) and inputs and is_same_answer(bound, shown.text):  # a sheet may use another word
            is_in_json = shown.is_box and not shown.is_in_form  # where an empty text would pass for a no
            return Value(pattern, "option" if is_in_json else "yes or no")
        if fits(bound, shown.text):
            return Value(pattern, "any case")
        if not template.has_wildcard(bound) and fits(bound, unindented(shown.text)):
            return Value(pattern, "option")
    return None


def _is_its_code(entered: Entered, shown: Shown) -> bool:
    """JSON has a choice by its code. Any field may be `1`, so it must be named as the code was sent, or chosen."""
    own_names = (*entered.sent_as, *([entered.control] if entered.sent_as else ()))
    is_its_field = _field_name(shown.place) in set(map(_field_name, own_names)) - {""}
    has_codes = shown.is_hidden or (shown.is_box and not shown.is_in_form)
    return has_codes and is_its_field and is_choice(shown.text, entered.meant, [entered.code])


def _field_name(path: str) -> str:
    """`status`, for `status_id` and for `issue.status.id` alike."""
    named = [word for word in words(path) if word not in word_set("key_fields") and not word.isdigit()]
    return "".join(named[-1:])


def _with_what_goes(draft: Draft, shows: Shows, there: Sequence[Shown], answer: Sequence[Shown]) -> Shows:
    """What the demonstration saw leave the list: its words for being empty, or its oldest entry."""
    now = {text for shown in answer for text in (shown.text, shown.label)}
    screen = draft.acts[-1].screen
    texts = [element for element in screen.elements if element.role == "text"]
    gone = [text for text in texts if text.value not in now and not text.notice and words(text.value)]
    if len(there) == 1 and not there[0].is_listed:  # it may as well show only the latest value
        return replace(shows, newest=1)
    if len(there) == 1:
        return replace(shows, instead_of=tuple(text.value for text in gone if len(gone) <= 3))

    def shape(place: str) -> str:
        return re.sub(r"\d+", "", place)

    kept = {shown.text for shown in there}
    columns = [(field.names[0], field.value) for group in screen.groups for field in group.fields if not field.hidden]
    for _, values in itertools.groupby(
        sorted({*columns, *((shape(text.place), text.value) for text in texts)}), key=lambda pair: pair[0]
    ):
        earlier = {value for _, value in values}
        if len(earlier) == len(there) > 1 and len(earlier & kept) == len(there) - 1:
            return replace(shows, newest=len(there))
    return shows


def _plain_texts(screen: Screen) -> Iterator[str]:
    yield from (element.name for element in screen.elements if element.role in ("text", "link"))


def _is_among(text: str, entry: Sequence[str]) -> bool:
    return normal(text) in map(normal, entry)
