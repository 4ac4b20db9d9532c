"""A web server whose pages a test writes, and which keeps its own log of what was written to it."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

HALT_TIMEOUT = 1.5
"""For rows that are expected to halt, which may wait it out."""


@dataclass
class Call:
    method: str
    path: str
    query: dict
    data: object  # the JSON or form body
    headers: dict = field(default_factory=dict, repr=False)


@dataclass
class Answer:
    body: object = ""  # text is HTML; anything else is sent as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(to, **headers):
    return Answer("", 303, {"Location": to, **headers})


_used_ports = set()


def _on_a_new_port(handler):
    """The browsers outlive a test, and keep a password, a cache and a storage for each port."""
    while (server := ThreadingHTTPServer(("127.0.0.1", 0), handler)).server_port in _used_ports:
        server.server_close()
    _used_ports.add(server.server_port)
    return server


class Website:
    """`site["/path"]` or `site["POST /path"]` is a body, an Answer, or a function from a Call to one of those.

    A key that ends in `*` is a prefix. A request other than GET that has no entry of its own is a write: it is
    answered with {"ok": true} and added to `writes`. `calls` has every request.
    """

    def __init__(self):
        self.routes, self.writes, self.calls = {}, [], []
        self.closing = threading.Event()  # a slow handler waits on this, so it ends with the test
        site = self

        class Handler(BaseHTTPRequestHandler):
            disable_nagle_algorithm = True

            def serve(self):
                answer = site._answer(self._call())
                html = isinstance(answer.body, str)
                body = (answer.body if html else json.dumps(answer.body)).encode()
                self.send_response(answer.status)
                kind = "text/html; charset=utf-8" if html else "application/json"
                for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | answer.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def _call(self):
                text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                data = json.loads(text) if text.startswith(("{", "[")) else dict(parse_qsl(text, True))
                url = urlsplit(self.path)
                return Call(self.command, url.path, dict(parse_qsl(url.query)), data or text, dict(self.headers))

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

            def log_message(self, *_):
                pass

        self._server = _on_a_new_port(Handler)
        self._server.handle_error = lambda *_: None  # the browser hangs up when it leaves a page
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __setitem__(self, route, answer):
        self.routes[route if " " in route else f"GET {route}"] = answer

    @property
    def written(self):
        return [call.data for call in self.writes]

    def _answer(self, call):
        self.calls.append(call)
        route = f"{call.method} {call.path}"
        prefixed = (answer for key, answer in self.routes.items() if key.endswith("*") and route.startswith(key[:-1]))
        answer = self.routes.get(route, next(prefixed, None))
        if answer is None and call.method != "GET":
            self.writes.append(call)
            return Answer({"ok": True})
        answer = answer(call) if callable(answer) else Answer("", 404) if answer is None else answer
        return answer if isinstance(answer, Answer) else Answer(answer)

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()
