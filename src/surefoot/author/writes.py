"""Which requests of the demonstration were writes. When in doubt a request is one: then it is gated, not let through."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from surefoot.author.recording import Act, Sent
from surefoot.match.requests import SAFE_METHODS
from surefoot.match.text import words
from surefoot.screen import Request

_READING = """
    search query find list get read fetch load lookup filter count view show preview render suggest suggestions
    autocomplete typeahead validate check options default defaults onchange change_with exists
"""
_NOISE = """
    analytics telemetry track tracking collect metrics beacon ping heartbeat keepalive poll rum stats logs log envelope
    presence
"""
_WRITING = """
    save autosave draft create update write set add insert delete remove submit approve reject assign claim lock unlock
    mutation commit post put patch edit send mark close cancel
"""
_READS, _NOISES, _WRITES = (frozenset(text.split()) for text in (_READING, _NOISE, _WRITING))
_SIGN_OUT = {"logout", "signout", "logoff"}


@dataclass
class Verdicts:
    writes: dict[Act, list[Sent]] = field(default_factory=dict)
    reads: list[Request] = field(default_factory=list)


def _words(request: Request) -> set[str]:
    """Of the operation if there is one, else of the end of the path."""
    named = [part for part in request.path.split("/") if words(part) and not any(char.isdigit() for char in part)]
    text = request.operation.rpartition(".")[2] or " ".join(named[-1:])
    return set(words(text.partition(" ")[0] if text.startswith(("query ", "mutation ")) else text))


def _shape(request: Request) -> str:
    return "".join(char for char in request.route if not char.isdigit())


def classify(
    acts: Sequence[Act], unprompted: Sequence[Sent], picked_at: int, carried: Callable[[Request], frozenset[Act]]
) -> Verdicts:
    """`carried` gives the acts whose entered values a request holds. Acts before `picked_at` only find the record."""
    posts = [
        (index, sent) for index, act in enumerate(acts) for sent in act.sent if sent.request.method not in SAFE_METHODS
    ]
    posts = [
        (index, sent)
        for index, sent in posts
        if not _SIGN_OUT & {"".join(words(part)) for part in sent.request.path.split("/")}
    ]
    idle = [sent.request for sent in unprompted if sent.request.method not in SAFE_METHODS]

    def plainly_writes(sent: Sent) -> bool:
        return sent.request.method != "POST" or sent.status == 201 or bool(_words(sent.request) & _WRITES)

    def reads(index: int, sent: Sent) -> bool:
        request, said = sent.request, _words(sent.request)
        if set(words(request.path)) & _NOISES and not said & _WRITES:
            return True
        if plainly_writes(sent):
            return False
        if said & _READS or "on_change" in request.operation:
            return True
        if values := carried(request):
            # A preview: typing alone sent it, and a later request sends the same values elsewhere.
            again = (later.request for n, later in posts if n > index and carried(later.request) >= values)
            return acts[index].verb == "fill" and any(_shape(later) != _shape(request) for later in again)
        same = [other for _, other in posts if _shape(other.request) == _shape(request) and not carried(other.request)]
        repeats = len(same) > 1 or any(_shape(other) == _shape(request) for other in idle)
        return repeats or request.kind == "beacon" or index <= picked_at

    writes = [(index, sent) for index, sent in posts if not reads(index, sent)]
    if not any(carried(sent.request) for _, sent in writes):
        # Words mislead: whatever it is called, the request that took the person's values away is the write.
        everything = [(index, sent) for index, act in enumerate(acts) for sent in act.sent]
        holding = [pair for pair in posts if carried(pair[1].request)]
        last = [pair for pair in everything if pair[0] == len(acts) - 1]
        holding = holding or ([] if writes else [pair for pair in last if carried(pair[1].request)])
        quiet = [pair for pair in holding if not set(words(pair[1].request.path)) & _NOISES]
        writes += [max(reversed(quiet or holding), key=lambda pair: len(carried(pair[1].request)))] if holding else []
        if not writes:
            calls = [pair for pair in last if pair in posts and pair[1].request.kind != "beacon"]
            writes = (
                [pair for pair in calls if not set(words(pair[1].request.path)) & _NOISES][:1]
                or calls[:1]
                or [pair for pair in last if pair[1].request.method == "GET"][:1]
            )

    verdicts = Verdicts()
    for index, sent in sorted(writes, key=lambda pair: pair[0]):
        if not _is_draft(acts, index, sent, writes, carried):
            kept = verdicts.writes.setdefault(acts[index], [])
            kept[:] = [own for own in kept if not _repeats(own.request, sent.request, carried)] + [sent]
    written = {_shape(sent.request) for _, sent in writes}
    verdicts.reads = [
        request for request in (*idle, *(sent.request for _, sent in posts)) if _shape(request) not in written
    ]
    return verdicts


def _repeats(earlier: Request, later: Request, carried: Callable[[Request], frozenset[Act]]) -> bool:
    """An autosave sends half-typed text first."""
    return earlier.route == later.route and carried(earlier) <= carried(later)


def _is_draft(
    acts: Sequence[Act],
    index: int,
    sent: Sent,
    writes: Sequence[tuple[int, Sent]],
    carried: Callable[[Request], frozenset[Act]],
) -> bool:
    """Typing sent it, and a later press sends the same again. A run holds it back, and loses nothing."""
    later = (own.request for n, own in writes if n > index and acts[n].verb != "fill")
    values = carried(sent.request)
    return acts[index].verb == "fill" and any(carried(request) >= values and carried(request) for request in later)
