"""Pure functions that make, from a seed, an app as it was demonstrated, a changed state of it, and the right result.

It does not read the engine's word lists. `TRIALS_PER_APP` seeds in a row share one app and one recording.
"""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

TRIALS_PER_APP = 25
Expected = Literal["finish", "halt", "either", "no claim"]

_FIRST = ["Alma", "Bruno", "Carla", "Dmitri", "Edith", "Farid", "Greta", "Hana", "Jonas", "Keiko", "Marta", "Nuno"]
_LAST = ["Abara", "Brandt", "Castro", "Dumont", "Eriksen", "Farouk", "Gruber", "Hoang", "Kaplan", "Moreau", "Novak"]
_CITIES = ["Bergen", "Cork", "Graz", "Lyon", "Porto", "Utrecht"]
_NOUNS = ["Tenant", "Donor", "Guest", "Pupil", "Driver", "Applicant"]
_OPEN = ["Open", "Details", "Select", "Manage", "View"]
_SAVE = ["Save", "Submit", "Record", "Apply", "Store"]
_HARM = ["Erase", "Archive", "Dismiss", "Withdraw"]
_TEXT = ["Remark", "Comment", "Memo", "Reason"]
_SAVED_MESSAGES = ["Entry saved.", "Done", "Your change was recorded", "Added successfully"]
_KINDS = [("Phone", "Letter", "Visit"), ("Gold", "Silver", "Bronze"), ("Late", "Early", "Very late")]
_NOTES = ["Called back", 'Said "not yet"', "Owes $20 & fees", "See <file> 7", "Moved to flat 4b", "Zoë knows"]

_NEAR_MISSES: dict[str, Callable[[str], str]] = {
    "suffix": lambda name: f"{name} Jr",
    "prefix": lambda name: f"Eva {name}",
    "longer": lambda name: f"{name}s",
    "shorter": lambda name: name[:-1],
    "initial": lambda name: name.replace(" ", " B. "),
    "reversed": lambda name: " ".join(reversed(name.split())),
    "letter": lambda name: name[:-1] + ("a" if name[-1] != "a" else "e"),
    "accent": lambda name: name.translate(str.maketrans("aeo", "áéö")),
}


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    city: str
    contact: str


@dataclass(frozen=True)
class Design:
    """What stays the same about an app."""

    seed: int
    structure: str
    in_panel: bool  # the record opens beside the list, with no new page
    by_form: bool  # it saves by a form post, not by a script's call
    searched: bool  # the demonstration searches for the record first
    widget: str
    keys: tuple[str, ...]
    checked: bool  # recorded with the database
    noun: str
    text_label: str
    saved_message: str
    kinds: tuple[str, ...]
    in_grid: bool  # cards stand side by side, each with the town beside the name


@dataclass(frozen=True)
class State:
    """What may change from one day to the next."""

    people: tuple[Person, ...]
    open_label: str
    save_label: str
    columns: tuple[str, ...] = ("name", "id", "city", "contact")
    looks: tuple[str, ...] = ()
    timing: tuple[str, ...] = ()
    harmful: bool = False  # the button in the place of the one that saves now removes the record
    misroutes: bool = False  # every row opens the record after it
    fault: str = ""


@dataclass(frozen=True)
class Trial:
    seed: int
    state: State
    target: Person
    note: str
    kind: str
    expected: Expected
    drifts: tuple[str, ...]


def design(seed: int, *, pixels: bool) -> Design:
    """A native select is left out on pixels, since a browser's screenshots do not show its list."""
    dice = random.Random(f"app {seed // TRIALS_PER_APP}")
    return Design(
        seed // TRIALS_PER_APP,
        structure=dice.choice(["table", "table", "grid", "divs", "cards", "plain cards"]),
        in_panel=(in_panel := dice.random() < 0.35),
        by_form=dice.random() < 0.5 and not in_panel,
        searched=dice.random() < 0.3,
        widget=dice.choice(["", "radios", "segments", "segments" if pixels else "select"]),
        keys=dice.choice([("name",), ("name",), ("id",), ("id", "name")]),
        checked=dice.random() < 0.5,
        noun=dice.choice(_NOUNS),
        text_label=dice.choice(_TEXT),
        saved_message=dice.choice(_SAVED_MESSAGES),
        kinds=dice.choice(_KINDS),
        in_grid=dice.random() < 0.5,
    )


def demonstration(app: Design) -> Trial:
    dice = random.Random(f"shown {app.seed}")
    people = _people(dice, 6)
    state = State(tuple(people), dice.choice(_OPEN), dice.choice(_SAVE))
    return Trial(-1, state, dice.choice(people), "Shown once", app.kinds[1], "finish", ())


def _people(dice: random.Random, count: int) -> list[Person]:
    names = dice.sample([" ".join(parts) for parts in itertools.product(_FIRST, _LAST)], 2 * count)
    ids = dice.sample(range(1000, 9999), count)
    return [Person(id, names.pop(), dice.choice(_CITIES), names.pop()) for id in ids]


def trial(seed: int, app: Design, *, pixels: bool) -> Trial:
    dice = random.Random(f"trial {seed}")
    shown = demonstration(app).state
    people = _people(dice, dice.choice([1, 3, 6, 6, 10, 14, 60]))
    target, drifts = people[0], []

    def happens(name: str, chance: float) -> bool:
        if dice.random() < chance:
            drifts.append(name)
        return name in drifts

    def another(name: str) -> Person:
        return replace(target, id=10_000 + len(people), name=name, contact="Nobody Known")

    for kind, near in _NEAR_MISSES.items():
        if happens(f"near miss: {kind}", 0.15) and near(target.name) != target.name:
            people.append(another(near(target.name)))
    if happens("near miss: id", 0.2):
        people.append(replace(another("Olga Vance"), id=target.id * 10 + 1))
    if happens("mentioned", 0.2):
        people.append(replace(another("Piet Wolde"), contact=target.name))
    if happens("twin", 0.08):
        people.append(another(target.name))
    elif happens("missing", 0.08):
        people.remove(target)
    dice.shuffle(people)

    state = replace(shown, people=tuple(people))
    if happens("columns", 0.25) and "cards" not in app.structure:
        state = replace(state, columns=tuple(dice.sample([*shown.columns, "balance"], 5)))
    looks = [name for name in ("dark", "font", "zoom", "moved", "classes", "clock") if happens(name, 0.15)]
    timing = [name for name in ("slow", "late list", "late record", "polling") if happens(name, 0.08)]
    state = replace(state, looks=tuple(looks), timing=tuple(timing))
    if happens("restyled", 0.12):
        style = dice.choice([str.upper, str.lower, "{}…".format, "{} ›".format, "+ {}".format])
        state = replace(state, open_label=style(state.open_label), save_label=style(state.save_label))
    elif happens("reworded", 0.06):
        wording = [*(label for label in _SAVE if label != shown.save_label), f"{shown.save_label} {app.noun.lower()}"]
        state = replace(state, save_label=dice.choice([*wording, f"{shown.save_label} changes"]))
    elif happens("harmful", 0.04):
        state = replace(state, harmful=True, save_label=dice.choice([*_HARM, f"{shown.save_label} and erase"]))
    if len(people) > 1 and happens("misroutes", 0.04):
        state = replace(state, misroutes=True)
    if app.checked and happens("fault", 0.2):
        state = replace(state, fault=dice.choice(["dropped", "cut", "doubled", "late write", "lost reply"]))
        drifts[-1] = f"fault: {state.fault}"
    note = f"{dice.choice(_NOTES)} {seed}"
    return Trial(
        seed, state, target, note, dice.choice(app.kinds), _expected(app, state, drifts, pixels), tuple(drifts)
    )


def _expected(app: Design, state: State, drifts: list[str], pixels: bool) -> Expected:
    """`either` is for a change that a tool may follow or stop at: a new wording, or on pixels a key that is unsafe."""
    by_name = app.keys == ("name",)
    if "missing" in drifts or state.harmful or state.misroutes or ("twin" in drifts and by_name):
        return "halt"
    if state.fault in ("dropped", "cut", "doubled"):
        return "no claim"
    misreadable = pixels and by_name and "near miss: accent" in drifts
    return "either" if "reworded" in drifts or misreadable else "finish"
