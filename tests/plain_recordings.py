"""Recordings made of plain values, and the proof that a rehearsal would find for them."""

from dataclasses import replace

from demonstrations import control
from screens import table

from surefoot.author.compile.compiler import compiled
from surefoot.author.record.recording import Act, Recording, Sent
from surefoot.author.rehearse.looks import looks_in
from surefoot.author.rehearse.replaying import Replay
from surefoot.effects.app.judge import judge
from surefoot.effects.app.shown import shown_in
from surefoot.replay.row import Ending
from surefoot.screen import Element, Exchange, Reply, Request, Screen
from surefoot.text.values import Notation

PAGE = Request("GET", "/people/ann", kind="page")
PEOPLE = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}])
HEADING = Element("h", "text", "Ann Lee", "Ann Lee", place="heading 1")
FORM = Screen(elements=(HEADING, control("textbox", "Note"), control("button", "Save")))


def act(verb, screen, ref, value=None, **more):
    return Act(verb, screen, screen.element(ref), value, **more)


def post(path, **fields):
    return Sent(Request("POST", path, tuple(fields.items())), Reply(200), 200)


def draft_of(*acts, **inputs):
    acts = [replace(each, at=number) for number, each in enumerate(acts)]
    return compiled(Recording("http://app.example/", {"name": "Ann Lee", **inputs}, acts, []))


def noting(*way, form=FORM, box="page:Note", opening=None):
    """The draft of a task that takes this way to the list, opens Ann Lee and saves a note."""
    saving = act("click", form, "page:Save", sent=[post("/save", note="Called")])
    opening = opening or act("click", PEOPLE, "0:Open")
    return draft_of(*way, opening, act("type", form, box, "Called"), saving, note="Called")


def proof(box, verb, value, sent, answer, read=PAGE, media="text/html", **inputs):
    """What the answer must show of a task that opens Ann Lee, acts on this control, and saves."""
    people = table([{"Name": "Ann Lee"}, {"Name": "Bo Chan"}])
    form = Screen(elements=(HEADING, box, control("button", "Save")))
    after = replace(form, elements=(HEADING, replace(box, checked=True) if verb == "click" else box, form.elements[-1]))
    save = Sent(Request("POST", "/save", tuple(sent.items())), Reply(200), 200, at=2)
    acts = [Act("click", people, people.element("0:Open"), sent=[Sent(read, status=200)])]
    acts += [Act(verb, form, box, value, at=1), Act("click", after, form.elements[-1], sent=[save], at=2)]
    draft = compiled(Recording("http://app.example/", {"name": "Ann Lee", **inputs}, acts, []))
    exchange = Exchange(read, "", media=media, answer=answer.encode())
    looks = looks_in(draft, Replay({}, Ending(True, "nothing"), [], [], form, [exchange], set(), None))
    return [shows for look in looks for shows in look.shows]


def is_proven(shows, before, after, **values):
    old, new = (shown_in("text/html", page.encode()) for page in (before, after))
    return not judge(shows.bind(values), old, new, Notation(typed=True), 0).differences


def select(label):
    return f"<select name=room><option selected>{label}</select>"
