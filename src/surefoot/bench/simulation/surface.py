"""The model app's pages as a surface: a sign-in form, a paged list, and a box and a button for each commit."""

import json
from collections.abc import Callable
from dataclasses import replace

from surefoot.bench.simulation.scenario import PAGE_LENGTH, URL
from surefoot.bench.simulation.world import Delivery, World, code_of
from surefoot.errors import Lost, NotSent, Unreadable
from surefoot.screen import Action, Element, Exchange, Field, Gate, Group, Guard, Hints, Reply, Request, Screen


class FakeSurface:
    def __init__(self, world: World, gate: Gate, run: int, on_call: Callable[[], None]) -> None:
        """`on_call` is called before and after whatever it does. That is where a crash or a second worker comes in."""
        self._world, self._gate, self._on_call = world, gate, on_call
        self._run = run
        self._task = world.scenario.task
        self._is_lost = self._signed_in = False
        self._order = list(world.listed)
        self._page: int | str = 0  # of the list, or the id of the customer that is open, "new", or "" for signing in
        self._boxes: dict[str, str] = {}
        self._row = 0
        self._message = ""
        self._kept: list[Exchange] = []
        self._seen: dict[str, str] = {}

    def observe(self, hints: Hints) -> Screen:
        self._enter()
        self._world.clock.advance(1.6 if hints.again else 0.01)
        screen = self._screen()
        self._seen = _readings(screen)
        return screen

    def act(self, action: Action, guard: Guard) -> None:
        self._enter()
        world = self._world
        if action.ref.startswith("open") and world.happens("list shifts"):
            self._order = [*self._order[1:], self._order[0]]
        if (
            action.ref.startswith("Save")
            and isinstance(self._page, str)
            and self._page
            and world.happens("page switches")
        ):
            self._page = world.neighbour(self._page)
        now = _readings(self._screen()) if action.ref else {}
        if any(now.get(ref, "gone") != self._seen.get(ref) for ref in (action.ref, *guard) if ref):
            raise NotSent("The page changed just as the action was about to land.")
        self._do(action)
        self._enter()

    def kept(self) -> list[Exchange]:
        return list(self._kept)

    def fetch(self, exchange: Exchange) -> Exchange:
        self._on_call()
        if self._is_lost or not self._signed_in or self._world.happens("unreadable"):
            raise Unreadable("The app did not answer.")
        return self._answered(exchange)

    def _answered(self, exchange: Exchange) -> Exchange:
        customer = exchange.request.path.rpartition("/")[2]
        notes = [note for note in self._world.notes if note["customer"] == customer]
        answer = json.dumps({"name": self._world.names[customer], "notes": notes})
        return replace(exchange, media="application/json", answer=answer.encode())

    def screenshot(self) -> bytes:
        return b""

    def close(self) -> None:
        self._is_lost = True

    def _enter(self) -> None:
        self._on_call()
        self._is_lost = self._is_lost or self._world.happens("surface lost")
        if self._is_lost:
            raise Lost("The browser has crashed, or was closed.")
        if self._world.happens("signs out"):
            self._signed_in = False

    def _do(self, action: Action) -> None:
        name, _, number = action.ref.partition(" ")
        match action.verb, name:
            case "open", _:
                self._kept, self._order = [], list(self._world.listed)
                self._go(0)
            case "fill", _:
                self._fill(action.ref, action.value)
            case "click", "Sign":
                self._signed_in = self._gate.admit(Request("POST", "/sign-in")) != "block"
                self._go(0)
            case "click", "New":
                self._go("new")
            case "click", "Next":
                self._go(int(self._page) + 1)
            case "click", "open":
                customer = self._order[int(number)]
                self._go(self._world.neighbour(customer) if self._world.happens("opens another") else customer)
            case "click", "Save":
                self._save(int(number))

    def _go(self, page: int | str) -> None:
        self._page, self._boxes, self._message = page if self._signed_in else "", {}, ""
        request = Request("GET", f"/customers/{page}")
        if page in self._world.names and self._signed_in and self._gate.admit(request) == "keep":
            self._kept = [self._answered(Exchange(request, URL))]

    def _fill(self, box: str, text: str) -> None:
        self._boxes[box] = text
        if not box.startswith("Note"):
            return
        self._row = int(text.rpartition("#")[2].partition(".")[0])
        if self._world.happens("box cuts"):
            self._boxes[box] = text[1:]
        if self._world.happens("box wiped"):
            self._boxes[box] = ""
        if self._world.happens("autosaves"):
            self._send("POST", f"/save{box[-1]}", 0, [str(self._page)], text)
        if self._world.happens("deletes"):
            self._send("DELETE", f"/customers/{self._page}", 0, [str(self._page)], "")

    def _save(self, commit: int) -> None:
        world, customers, text = self._world, [str(self._page)], self._boxes.pop(f"Note {commit}", "")
        if world.happens("sends another key"):
            customers = [world.neighbour(customers[0])]
        if world.happens("adds a key"):
            customers.append(world.neighbour(customers[0]))
        if text and world.happens("alters value"):
            text = text.upper() if text != text.upper() else text[1:]
        reply = self._send("POST", f"/save{commit}", commit, customers, text)
        if world.happens("sends twice"):
            self._send("POST", f"/save{commit}", commit, customers, text)
        if reply and reply.status == 401:
            self._go("")
        elif reply and (reply.status == 200 or self._task.gated):  # with a gate, the page may lie
            made = world.deliveries[-1].customers if self._page == "new" else ()
            if made and made[0] in world.names:
                self._go(made[0])
            self._message = f"Part {commit} is stored"

    def _send(self, method: str, path: str, commit: int, customers: list[str], text: str) -> Reply | None:
        keys = [("customer", customer) for customer in customers if self._task.sends_key]
        name = self._boxes.get("Name", "")
        request = Request(method, path, (*keys, ("text", text), *([("name", name)] if name else [])))
        commit = int(text[-1]) if commit and self._task.shape == "lines" and text[-1:].isdigit() else commit
        verdict = self._gate.admit(request) if self._task.gated else "pass"
        if verdict == "block":
            return None
        self._on_call()
        reply = (
            self._world.receive(Delivery(self._row, commit, tuple(customers), text, self._run, name=name))
            if self._signed_in
            else Reply(401)
        )
        self._on_call()
        if verdict == "watch":
            self._gate.replied(request, reply)
        return reply

    def _screen(self) -> Screen:
        if isinstance(self._page, int):
            return self._list(self._page)
        if not self._page:
            box = Element("Password", "textbox", "Password", self._boxes.get("Password", ""), format="password")
            return Screen(f"{URL}sign-in", (box, Element("Sign in", "button", "Sign in")))
        name = self._world.names[self._page] if self._task.shows_name else "Customer"
        elements = [Element("heading", "text", name, name, place="heading 1")]
        if self._page == "new":
            elements.append(Element("Name", "textbox", "Name", self._boxes.get("Name", "")))
        else:
            elements.append(Element("code", "text", code_of(self._page), code_of(self._page), place="Code"))
        for k in range(1, self._task.commits + 1):
            elements.append(Element(f"Note {k}", "textbox", f"Note {k}", self._boxes.get(f"Note {k}", "")))
            elements.append(Element(f"Save {k}", "button", f"Save {k}"))
        if self._message:
            elements.append(Element("message", "text", self._message, self._message, notice=True))
        return Screen(f"{URL}customers/{self._page}", tuple(elements))

    def _list(self, page: int) -> Screen:
        """As in many lists, a line is used again for another record when the order changes."""
        elements, groups = [Element("New", "button", "New")], []
        for line, customer in list(enumerate(self._order))[page * PAGE_LENGTH : (page + 1) * PAGE_LENGTH]:
            name = Field(f"name {line}", ("Name",), self._world.names[customer])
            link = Field(f"link {line}", ("link",), f"/customers/{customer}", (f"open {line}",), hidden=True)
            groups.append(Group(f"line {line}", "row", (name, link), "customers"))
            elements.append(Element(f"open {line}", "link", "Open", groups=(f"line {line}",)))
        if (page + 1) * PAGE_LENGTH < len(self._order):
            elements.append(Element("Next", "link", "Next"))
        return Screen(URL, tuple(elements), tuple(groups))


def _readings(screen: Screen) -> dict[str, str]:
    fields = {field.ref: field.value for group in screen.groups for field in group.fields}
    return fields | {element.ref: element.value for element in screen.elements}
