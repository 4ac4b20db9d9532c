"""What a commit must send, as demonstrated."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from surefoot.author.compile import binding
from surefoot.author.compile.binding import Known
from surefoot.author.compile.calls import Call
from surefoot.author.compile.entries import Entry
from surefoot.author.compile.subject import Subject
from surefoot.match.records import ALTERNATIVES
from surefoot.match.requests import ANY_FIELD, NAME_OF, field_pattern, values_of
from surefoot.screen import MESSAGE, Request
from surefoot.text import template
from surefoot.text.normal import normal, words
from surefoot.text.values import Form, Notation, Value, form_of
from surefoot.text.words import word_set
from surefoot.workflow.parts import Read, Write

_LONGEST_VERDICT = 60
_MOST_VERDICT_FIELDS = 3


def names_record(value: Known, context: str, *, alone: bool) -> bool:
    """Whether a value equal to this one is the same thing. `1` is also a page, a user and a quantity."""
    if value.source and not value.like_a_key:
        is_rare = value.hidden and alone and len(value.value) > 1 and value.value.isdigit()
        return is_rare or (value.is_about(context) and (value.hidden or value.value.isdigit()))
    return len(value.value) >= 3 or value.is_about(context) or (alone and not value.source)


def route(request: Request, known: Sequence[Known], *, operation: bool = True) -> str:
    """Known values are bound. Any other segment that may be the record's own can be anything."""
    segments = request.path.split("/")
    record_words = {word for value in known if not value.hidden for word in words(value.value)}
    bound = []
    for index, segment in enumerate(segments):
        value = binding.whole(segment, known) if segment else None
        slug = len(words(segment)) > 1 and set(words(segment)) <= record_words
        if value and names_record(value, segments[index - 1], alone=segments.count(segment) == 1):
            bound.append(value.stand_in)
        elif (
            slug
            or (value and value.hidden)
            or (re.search(r"\d", segment) and not re.fullmatch(r"v\d+(\.\d+)?", segment))
        ):
            bound.append(template.ANY_TEXT)
        else:
            bound.append(binding.exact(segment, [each for each in known if each.is_telling]))
    return f"{request.method} {'/'.join(bound)} {template.escape(request.operation) * operation}".rstrip()


def read(call: Call, subject: Subject) -> Read:
    return Read(template.widened(route(call.request, subject.known)), call.marked)


def distinct(reads: Iterable[Read]) -> tuple[Read, ...]:
    return tuple({(read.route, *read.marked.items()): read for read in reads}.values())


def write(call: Call, entered: Iterable[Entry], subject: Subject, notation: Notation, reads: Iterable[Call]) -> Write:
    """`reads` are the calls that may be let through as reads, and from which it must be told apart."""
    request, entered = call.request, list(entered)
    carries: dict[str, Value] = {}
    chosen_operation = False
    for entry in entered:
        if (fields := entry.fields(request)) and not _is_respelled_key(entry, fields, request, subject):
            # Two lines of a table have fields that differ only in their index.
            key = ALTERNATIVES.join(fields) if _any_of(fields) in carries else _any_of(fields)
            key = ANY_FIELD if entry.has_varying_field(subject) else key
            name, pattern = next(iter(fields.items()))
            sent = values_of(request, name) if entry.is_typed else ()
            is_number = name in request.numbers or entry.is_number
            forms = (form_of(entry.meant(subject), text, notation, is_number=is_number) for text in sent)
            other: Form = "item" if name in entry.lists_in(request) else ""
            other = "hundredths" if name in entry.hundredths_in(request) else other
            carries[key] = Value(pattern, next(filter(None, forms), other))
            chosen_operation |= any(value == request.operation for name, value in request.fields if name in fields)
    keys = dict(_keys(request, subject, taken={name for key in carries for name in key.split(ALTERNATIVES)}))
    path = route(
        request, [*(subject.in_routes if carries else subject.known), *subject.inputs], operation=not chosen_operation
    )
    inside = {} if keys or template.names(path) else dict(_keys_inside(request, subject, taken=carries))
    position = _position_of_record(request, entered, subject)
    carries = {_at_any(position, key): value for key, value in carries.items()}
    keys = {_at_any(position, key): known for key, known in keys.items()}
    shares_route = request.method == MESSAGE or any(other.shape == call.shape for other in reads)
    reply_type, reply_says = _answer(call, subject)
    return Write(
        path,
        carries | inside | {key: Value(known.stand_in) for key, known in keys.items()},
        call.sent.status if 200 <= call.sent.status < 400 else None,
        by_form=request.kind == "page" and request.method == "POST",
        marked=call.marked if shares_route else {},
        among_others=tuple(key for key, known in keys.items() if _has_others(request, key, known)),
        reply_type=reply_type,
        reply_says=reply_says,
    )


def _position_of_record(request: Request, entered: Iterable[Entry], subject: Subject) -> str:
    """The number by which the fields of the record's own row differ from those of other rows, as 17 in `r17c4`."""
    in_row = (entry for entry in entered if (pick := subject.pick_at(entry.act)) and pick.group.kind == "row")
    names = (field_pattern(name) for entry in in_row for name in entry.fields(request))
    return next((number[0] for name in names if "*" not in name and (number := re.search(r"\d+", name))), "")


def _at_any(position: str, key: str) -> str:
    fields = (re.sub(rf"^(\D*){position}(?!\d)", r"\1*", field) for field in key.split(ALTERNATIVES))
    return ALTERNATIVES.join(fields) if position else key


def _is_respelled_key(entry: Entry, fields: Iterable[str], request: Request, subject: Subject) -> bool:
    """A choice may be sent in any like spelling. A record's key needs its exact one, which `_keys_inside` gives."""
    sent = {normal(value) for name in fields for value in values_of(request, name)}
    is_key = entry.pattern in (name.stand_in for name in subject.names)
    return is_key and not entry.is_typed and not sent & {normal(entry.text), normal(entry.code)}


def _keys(request: Request, subject: Subject, taken: set[str]) -> Iterator[tuple[str, Known]]:
    """The fields that name the record, each with the value that it holds."""
    free = [(name, value) for name, value in request.fields if not taken & {name, field_pattern(name)}]
    for known in subject.known:
        equal = [name for name, value in free if normal(value) == normal(known.value)]
        keyed = [name for name in equal if {*words(name)[-1:]} & word_set("key_fields")]
        # A value that only this row showed, sent in a plain list, is a selection, however short it is.
        listed = [name for name in equal if known.source and field_pattern(name).endswith(("*", "*]", "[]"))]
        if names := [name for name in keyed or equal if names_record(known, name, alone=len(keyed) == 1)] or listed:
            yield _any_of(names), known
        elif known.hidden or known.like_a_key:
            holding = (name for name, _ in free if known.value in name and field_pattern(name) != name)
            numbered = dict.fromkeys(NAME_OF + field_pattern(name) for name in holding)
            yield from (
                (key, known) for key in numbered if values_of(request, key) == [known.value] and len(known.value) > 1
            )


def _keys_inside(request: Request, subject: Subject, taken: Collection[str]) -> Iterator[tuple[str, Value]]:
    """The fields that hold the record's key in another spelling or in a longer word: `Ann_Lee`, `Owed:1011`."""
    keys = [known for known in subject.known if known.is_telling]
    for name, value in request.fields:
        pattern = binding.exact(value, keys)
        is_word = not re.search(r"[\s\d?]", template.known_text(pattern).strip())
        if template.names(pattern) and is_word and field_pattern(name) not in taken:
            yield field_pattern(name), Value(pattern)


def _has_others(request: Request, key: str, known: Known) -> bool:
    values = (value for field in key.split(ALTERNATIVES) for value in values_of(request, field))
    return any(value and normal(value) != normal(known.value) for value in values)


def _answer(call: Call, subject: Subject) -> tuple[str, dict[str, str]]:
    """The type of a script's reply, and what it said if it was short enough to be a verdict and not a record."""
    reply = call.sent.reply
    if not reply or call.request.kind != "call" or call.request.method == MESSAGE:
        return "", {}
    fields = dict(reply.fields)
    if list(fields) == ["text"]:
        short = len(fields["text"]) <= _LONGEST_VERDICT and words(fields["text"])
        known = [*subject.inputs, *subject.known]
        return reply.media, {"text": binding.numbers_wild(fields["text"], known)} if short else {}
    sent = {name.rpartition(".")[2] for name, _ in call.request.fields}
    verdicts = {
        name: template.escape(value)
        for name, value in (fields.items() if len(fields) <= _MOST_VERDICT_FIELDS else ())
        if name not in sent and not binding.whole(value, [*subject.inputs, *subject.known])
        if value in ("true", "false")
        or (name.lower() in word_set("result_fields") and re.fullmatch(r"0|200|[A-Za-z_]+", value))
    }
    return reply.media, verdicts


def _any_of(names: Iterable[str]) -> str:
    return ALTERNATIVES.join(dict.fromkeys(map(field_pattern, names)))
