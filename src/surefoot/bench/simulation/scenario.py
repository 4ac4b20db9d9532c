"""What a history is made of: a task, the app's data, a sheet, and the faults that will happen."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from surefoot.match.records import ADDRESS
from surefoot.text.values import Value
from surefoot.workflow.contract import Change, Contract, Lookup
from surefoot.workflow.looks import Look, Shows
from surefoot.workflow.model import Workflow
from surefoot.workflow.parts import Commit, Target, Write
from surefoot.workflow.rows import flat
from surefoot.workflow.steps import Absent, Click, Fill, OnRecord, ReadOut, See, Step
from surefoot.workflow.system_of_record import Source

Proof = Literal["none", "database", "api", "app"]
Shape = Literal["changes", "creates", "lines", "reads"]
"""A task adds notes to a customer, creates one with a note, saves each note as a line by itself, or only reads."""
URL = "http://model.example/"
PAGE_LENGTH = 3

_NAMES = (
    "Ann Lee",
    "Anne Lee",
    "Ann Lee Jr",
    "Mary Ann Lee",
    "José Ruiz",
    "Jose Ruiz",
    "Phil Oak",
    "Philip Oak",
    "$name",
)
_TEXTS = ("Called back", "1125", "3.10", "-1", "A-", "00420", "$note ${x}", "a\nb", "Done 🎉", "1/2/2026", "=1+1")

SERVER_FAULTS = ("refuses", "complains", "drops", "cuts", "doubles", "misfiles", "loses another")
"""After these, the app's data is not as it should be, whatever surefoot does."""
_ANY_APP = (
    "loses reply",
    "lands late",
    "times out",
    "signs out",
    "surface lost",
    "list shifts",
    "box cuts",
    "box wiped",
)
_OTHER_PARTIES = ("colleague", "unreadable", "crash", "second worker")
_GATED_ONLY = ("sends twice", "autosaves", "alters value", "deletes")
_MOST_CHANCES = {
    "crash": 60,
    "second worker": 60,
    "surface lost": 25,
    "signs out": 20,
    "unreadable": 12,
    "colleague": 20,
}


@dataclass(frozen=True)
class Task:
    """The shape of the workflow, and so the guards that it can have."""

    commits: int = 1
    signs: bool = False  # the last commit has no value of its own, and no contract sees it
    gated: bool = True
    proof: Proof = "database"
    shows_name: bool = True  # the record's page does
    sends_key: bool = True  # the request has the id that the list showed
    shape: Shape = "changes"

    @property
    def notes(self) -> int:
        return self.commits - self.signs


@dataclass(frozen=True)
class Scenario:
    task: Task = Task()
    customers: tuple[str, ...] = ("Ann Lee", "Anne Lee", "Bo Ek")
    unlisted: tuple[str, ...] = ()  # customers that only the data has
    rows: tuple[tuple[str, str], ...] = (("Ann Lee", "Called back"),)  # a name and a text
    faults: Mapping[str, frozenset[int]] = field(default_factory=dict)  # at which of its chances each happens, from 0

    def sheet(self) -> list[dict[str, str]]:
        """Each note ends in its row and its commit, so that the oracle can tell whose it is."""
        return [
            {"name": name, **{f"note{k}": f"{text} #{number}.{k}" for k in range(1, self.task.notes + 1)}}
            for number, (name, text) in enumerate(self.rows, 1)
        ]

    def tasks(self, sheet: list[dict[str, str]]) -> list[dict[str, str]]:
        """The sheet as surefoot is given it."""
        if self.task.shape != "lines":
            return sheet
        return [flat({"name": row.pop("name"), "note1": list(row.values())}) for row in sheet]

    def row_at(self, number: int) -> int:
        """Of the task that surefoot reports under this number."""
        return (number - 1) // self.task.notes + 1 if self.task.shape == "lines" else number


def scenario_of(seed: int) -> Scenario:
    chance = random.Random(seed)
    commits = chance.choice((1, 1, 2, 3))
    task = Task(
        commits,
        signs=commits > 1 and chance.random() < 0.5,
        gated=chance.random() < 0.7,
        proof=chance.choice(("none", "database", "api", "app")),
        shows_name=chance.random() < 0.7,
        sends_key=chance.random() < 0.7,
    )
    task = _shaped(task, chance.choice(("changes", "changes", "changes", "creates", "lines", "reads")))
    customers = chance.sample(_NAMES, chance.randint(2, 5))
    listed = 0.1 if task.shape == "creates" else 0.9
    names = [chance.choice(customers if chance.random() < listed else _NAMES) for _ in range(chance.choice((1, 1, 2)))]
    unlisted: list[str] = []
    if chance.random() < 0.15:
        twin = chance.choice((names[0], names[0].upper(), names[0].replace(" ", "  ")))
        # Only a lookup can see a twin that the list does not show.
        twins = unlisted if task.proof in ("database", "api") and chance.random() < 0.5 else customers
        twins.insert(chance.randint(0, len(twins)), twin)
    faults: dict[str, frozenset[int]] = {}
    for fault in chance.choices(_possible_faults(task), k=chance.choice((0, 1, 1, 2, 2, 3))):
        faults[fault] = faults.get(fault, frozenset()) | {chance.randrange(_MOST_CHANCES.get(fault, commits + 1))}
    rows = tuple((name, chance.choice(_TEXTS)) for name in names)
    return Scenario(task, tuple(customers), tuple(unlisted), rows, faults)


def _shaped(task: Task, shape: Shape) -> Task:
    match shape:
        case "creates":
            return replace(task, shape=shape, commits=1, signs=False, shows_name=False, sends_key=False)
        case "lines":
            return replace(task, shape=shape, signs=False)
        case "reads":  # an output is read only where the page shows whose it is
            return replace(task, shape=shape, commits=0, signs=False, gated=True, proof="none", shows_name=True)
    return task


def _possible_faults(task: Task) -> list[str]:
    """Those that the task's guards are meant to withstand. docs/guarantees.md says what each guard needs."""
    faults = [*SERVER_FAULTS, *_ANY_APP, *_OTHER_PARTIES, "crash", "crash", "second worker"]
    if task.gated:
        faults += _GATED_ONLY
    else:
        faults.remove("complains")
    if task.gated and task.sends_key:
        faults += ("sends another key", "adds a key")
    if task.shows_name or (task.gated and task.sends_key):
        faults.append("opens another")
    if task.shows_name:
        faults.append("page switches")
    return faults


@cache
def workflow_of(task: Task) -> Workflow:
    steps: list[Step] = [Click(target=Target("Open", row={"Name": "$name"}, remember={"link": "/customers/$id"}))]
    if task.shows_name:
        steps += (OnRecord(places={"heading 1": "$name"}), ReadOut(places={"Code": "$code"}))
    if task.shape == "creates":
        absent = Absent(target=Target("", remember={"link": "/customers/$id"}), places={"Name": "$name"})
        steps = [absent] if task.proof in ("none", "app") else []
        steps += (Click(target=Target("New")), Fill(target=Target("Name"), value="$name"))
    before = len(steps)
    task = replace(task, commits=1) if task.shape == "lines" else task
    for k in range(1, task.commits + 1):
        carries = {"customer": Value("$id")} if task.sends_key else {}
        carries |= {"name": Value("$name")} if task.shape == "creates" else {}
        if k <= task.notes:
            steps.append(Fill(target=Target(f"Note {k}"), value=f"$note{k}"))
            carries["text"] = Value(f"$note{k}")
        writes = (Write(f"POST /save{k}", carries, 200),) if task.gated else ()
        steps += (Click(target=Target(f"Save {k}"), commit=Commit(writes)), See(text=f"Part {k} is stored"))
    if task.shape == "lines":
        steps[before:] = (replace(step, each=True) for step in steps[before:])
    notes = [f"note{k}" for k in range(1, task.notes + 1)]
    adds = tuple({"text": Value(f"${name}")} for name in notes)
    shows = tuple(Shows("notes.*.text", Value(f"${name}"), adds=True) for name in notes)
    contract = Contract(
        {"record": Lookup("customers", {"name": "$name"})}, (Change("notes", {"customer": "${record.id}"}, adds),)
    )
    if task.shape == "creates":
        steps.append(ReadOut(places={"Code": "$code"}))
        steps.append(ReadOut(places={ADDRESS: "/customers/$id"}))
        new = Change("customers", {"name": "$name"}, ({},), outputs={"code": "code"})
        contract = Contract({}, (new, Change("notes", {"customer": "${customers.id}"}, adds)))
        shows += (Shows("name", Value("$name"), adds=False),)
    return Workflow(
        URL,
        ("name", *notes),
        tuple(steps),
        lists=("note1",) if task.shape == "lines" else (),
        creates=("name",) if task.shape == "creates" else (),
        outputs=("code",) if task.shows_name or task.shape == "creates" else (),
        setup=(Fill(target=Target("Password"), secret="password"), Click(target=Target("Sign in"))),
        source=Source(task.proof, URL) if task.proof == "database" or task.proof == "api" else None,
        contract=contract if task.proof in ("database", "api") else Contract(),
        looks=(Look("GET /customers/$id", {}, shows),) if task.proof == "app" else (),
        id="simulation",
    )
