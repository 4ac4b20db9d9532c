"""A local model API in every style. Replies and events have the shapes that the APIs' references give."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Every call reads 1,000 tokens, 400 of them from the cache, and writes 50.
CHAT_USAGE = {"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 400}}
RESPONSE_USAGE = {"input_tokens": 1000, "output_tokens": 50, "input_tokens_details": {"cached_tokens": 400}}
MESSAGE_USAGE = {"input_tokens": 600, "output_tokens": 50, "cache_read_input_tokens": 400}
GEMINI_USAGE = {
    "promptTokenCount": 1000,
    "cachedContentTokenCount": 400,
    "candidatesTokenCount": 20,
    "thoughtsTokenCount": 30,
    "totalTokenCount": 1050,
}
TEXT = "Grüße\u2028from the model"


def _chat(call):
    if not call.get("stream"):
        return {"id": "c1", "choices": [{"message": {"role": "assistant", "content": TEXT}}], "usage": CHAT_USAGE}
    chunks = [
        {"choices": [{"delta": {"content": TEXT}}], "usage": None},
        {"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": None},
    ]
    wanted = call.get("stream_options", {}).get("include_usage")
    return [*chunks, *([{"choices": [], "usage": CHAT_USAGE}] if wanted else []), "[DONE]"]


def _response(call):
    whole = {"id": "resp_1", "output": [{"content": [{"type": "output_text", "text": TEXT}]}], "usage": RESPONSE_USAGE}
    events = [
        {"type": "response.created", "response": {"id": "resp_1", "usage": None}},
        {"type": "response.output_text.delta", "delta": TEXT},
        {"type": "response.completed", "response": whole},
    ]
    return events if call.get("stream") else whole


def _message(call):
    events = [
        {"type": "message_start", "message": {"id": "msg_1", "usage": MESSAGE_USAGE | {"output_tokens": 1}}},
        {"type": "ping"},
        {"type": "content_block_delta", "delta": {"type": "text_delta", "text": TEXT}},
        {"type": "message_delta", "delta": {}, "usage": {"output_tokens": 20, "input_tokens": None}},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 50}},
        {"type": "message_stop"},
    ]
    whole = {"id": "msg_1", "type": "message", "content": [{"type": "text", "text": TEXT}], "usage": MESSAGE_USAGE}
    return events if call.get("stream") else whole


def _generated(_call):
    candidate = {"content": {"role": "model", "parts": [{"text": TEXT}]}, "finishReason": "STOP"}
    return {"candidates": [candidate], "usageMetadata": GEMINI_USAGE}


def _generated_in_pieces(call):
    first = {"candidates": [{"content": {"parts": [{"text": ""}]}}], "usageMetadata": {"promptTokenCount": 1000}}
    return [first, _generated(call)]


_ANSWERS = {
    "/completions": _chat,
    "/responses": _response,
    "/messages": _message,
    ":generateContent": _generated,
    ":streamGenerateContent": _generated_in_pieces,
}


def _framed(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {event if isinstance(event, str) else json.dumps(event, ensure_ascii=False)}\n\n".encode()


class ModelApi:
    def __init__(self):
        self.calls = []  # (path, headers, body)
        self.status = 200
        self.edit = lambda reply: reply
        self.arrived = threading.Semaphore(0)
        self.go_on = threading.Event()
        """While it is clear, a reply waits, and a stream waits after its first event."""
        self.go_on.set()
        api = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                api.calls.append((self.path, self.headers, call))
                api.arrived.release()
                answer = next(each for end, each in _ANSWERS.items() if self.path.partition("?")[0].endswith(end))
                reply = api.edit(answer(call) if api.status == 200 else {"error": {}})
                streams = isinstance(reply, list)
                self.send_response(api.status)
                self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
                self.send_header("Location", api.url)
                self.end_headers()
                first, *rest = map(_framed, reply) if streams else (b"", json.dumps(reply).encode())
                self.wfile.write(first)
                api.go_on.wait()
                self.wfile.write(b"".join(rest))

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a caller that was killed
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.go_on.set()
        self._server.shutdown()
        self._server.server_close()
