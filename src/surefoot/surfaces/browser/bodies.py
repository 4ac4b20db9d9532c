"""Requests, messages and replies as the browser reports them, turned into plain values."""

import base64
import email.policy
import json
import re
from collections.abc import Iterator, Sequence
from email.message import Message
from email.parser import BytesParser
from typing import Any, Literal
from urllib.parse import parse_qsl, unquote, urlsplit

import webencodings

from surefoot.screen import CALL_HEADERS, MESSAGE, Reply, Request
from surefoot.text.normal import normal
from surefoot.text.numbers import Number
from surefoot.text.values import without_markup
from surefoot.text.words import whole_word, word_list
from surefoot.workflow.addresses import host

Fields = list[tuple[str, str]]

_KINDS: dict[str, Literal["page", "call", "beacon"]] = {"Document": "page", "Ping": "beacon"}
_DEEPEST = 30
_MOST_REPLY_BYTES = 2_000_000
_LONGEST_PLAIN_ANSWER = 300
_BATCHED = re.compile(r"^(GET|POST|PUT|PATCH|MERGE|DELETE) (\S+) HTTP/1\.1\r?\n(?:.+\n)*?\r?\n(.*)", re.MULTILINE)


def body_of(paused: dict[str, Any]) -> bytes | None:
    """From a `Fetch.requestPaused` event. None if the browser keeps a part of it to itself, as it does with files."""
    raw = paused["request"]
    entries = raw.get("postDataEntries", ())
    if (raw.get("hasPostData") and not entries) or any("bytes" not in entry for entry in entries):
        return None
    return _known_bytes(raw)


def _known_bytes(raw: dict[str, Any]) -> bytes:
    return b"".join(base64.b64decode(entry.get("bytes", "")) for entry in raw.get("postDataEntries", ()))


def request_of(paused: dict[str, Any], form_charset: str) -> Request:
    """From a `Fetch.requestPaused` event. A form's own post is in `form_charset`, and says nothing of that."""
    raw, kind = paused["request"], _KINDS.get(paused["resourceType"], "call")
    address, method = urlsplit(raw["url"]), raw["method"]
    headers = {name.lower(): value for name, value in raw["headers"].items()}
    media = headers.get("content-type", "")
    charset = (webencodings.lookup(form_charset if kind == "page" else "") or webencodings.UTF8).codec_info.name
    fields = parse_qsl(address.query, keep_blank_values=True, encoding=charset)
    fields = fields if method == "GET" else [field for name, value in fields for field in _flattened(value, name)]
    body = _known_bytes(raw)
    if media.startswith("multipart/mixed") and (calls := _BATCHED.findall(body.decode(errors="replace"))):
        method, operation, inner = _batch(calls)
        fields += inner
    else:
        fields += _body_fields(body, media, charset)
        operation = _operation(fields) if method == "POST" and kind == "call" else ""
    fields += ((name, headers[name]) for name in CALL_HEADERS if name in headers)
    path = unquote(re.sub(r"(?i);jsessionid=[^/;]*", "", address.path))  # a servlet's session, in place of a cookie
    return Request(method, path, tuple(fields), operation, kind, _numbers(fields), host(address.geturl()))


def message_of(url: str, text: str) -> Request:
    address, fields = urlsplit(url), _message_fields(text)
    return Request(
        MESSAGE,
        unquote(address.path),
        tuple(fields),
        _operation(fields),
        "call",
        _numbers(fields),
        host(address.geturl()),
    )


def reply_of(status: int, content_type: str, body: bytes) -> Reply:
    header = Message()
    header["Content-Type"] = content_type
    media = header.get_content_type() if body else ""
    text, _ = webencodings.decode(
        body[:_MOST_REPLY_BYTES], webencodings.lookup(header.get_content_charset("")) or "utf-8"
    )
    if (document := _json(text)) is not None:
        fields = list(_flattened(document, ""))
        said = _complaint(document) or (_problem(document) if media == "application/problem+json" else "")
        return Reply(status, said, media, tuple(fields))
    text = without_markup(text)
    failed = len(body) <= _LONGEST_PLAIN_ANSWER and whole_word("failure_patterns").search(normal(text))
    return Reply(status, text if failed else "", media, (("text", text),) if text else ())


def answer_of(text: str) -> Reply:
    """The first message that comes back over a WebSocket."""
    return Reply(200, _complaint(_json(text)), "", tuple(_message_fields(text)))


def _complaint(reply: object) -> str:
    """What a JSON reply says went wrong. JSON-RPC and GraphQL report failures under status 200, also in batches."""
    if isinstance(reply, list):
        return next(filter(None, (_complaint(item) for item in reply if isinstance(item, dict))), "")
    if not isinstance(reply, dict):
        return ""
    said = reply.get("error") or reply.get("errors")
    if said and said != "0":
        return next((value for name, value in _flattened(said, "") if name.endswith("message")), str(said))
    failed = reply.get("ok") is False or reply.get("success") is False or reply.get("status") in ("error", "fail")
    return str(reply.get("message") or "it failed") if failed else ""


def _problem(document: object) -> str:
    """RFC 9457."""
    details = document if isinstance(document, dict) else {}
    return ": ".join(str(details[key]) for key in ("title", "detail") if key in details) or "a problem"


def _json(text: str) -> object:
    try:
        return json.loads(text, parse_float=Number, parse_int=Number) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None


def _numbers(fields: Fields) -> tuple[str, ...]:
    return tuple(name for name, value in fields if isinstance(value, Number))


def _batch(calls: Sequence[tuple[str, str, str]]) -> tuple[str, str, Fields]:
    """An OData batch as one request: its method, its operation and its fields. With only GETs in it, it is a GET."""
    changes = [(method, unquote(url), body) for method, url, body in calls if method != "GET"]
    fields: Fields = []
    for _, url, body in changes:
        fields += (("key", key.rpartition("=")[2].strip("'")) for key in re.findall(r"\(([^()]+)\)", url))
        fields += _flattened(_json(body), "")
    operation = " ".join(f"{method} {re.split(r'[(?]', url)[0]}" for method, url, _ in changes)
    if changes:
        return "POST", operation, fields
    return "GET", " ".join(re.sub(r"\(.+?\)", "()", unquote(url).partition("?")[0]) for _, url, _ in calls), []


def _body_fields(body: bytes, media: str, charset: str) -> Iterator[tuple[str, str]]:
    text = body.decode(charset, errors="replace")
    if media.startswith("multipart/"):
        form = BytesParser(policy=email.policy.HTTP).parsebytes(f"Content-Type: {media}\r\n\r\n".encode() + body)
        for part in form.iter_parts():
            payload = part.get_payload(decode=True)
            name = part.get_param("name", "", "content-disposition")
            if file := part.get_filename():
                yield str(name), file
            elif isinstance(payload, bytes):
                yield from _flattened(payload.decode(charset, errors="replace"), str(name))
    elif (document := _json(text)) is not None:
        yield from _flattened(document, "")
    elif "urlencoded" in media or re.fullmatch(r"[\w.%\[\]-]+=\S*", text):
        for name, value in parse_qsl(text, keep_blank_values=True, encoding=charset):
            yield from _flattened(value, name)
    elif text:
        yield "body", text


def _message_fields(text: str) -> Fields:
    """Socket.IO, SignalR and Vaadin put a frame around their JSON. Of a binary message, the readable runs count."""
    inner = re.fullmatch(r"[\d|/\w,]{0,40}?([\[{].*[\]}])\x1e?", text, re.DOTALL)
    if inner and (document := _json(inner[1])) is not None:
        return list(_flattened(document, ""))
    runs = re.findall(r"[^\x00-\x08\x0e-\x1f\ufffd]+", text)
    return [field for run in runs for field in _flattened(run, "text")]


def _flattened(value: object, name: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield name, value
        value = _json(value)  # a form field may hold JSON
    elif isinstance(value, bool):
        yield name, str(value).lower()
    if isinstance(value, dict | list) and depth < _DEEPEST:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(inner, f"{name}.{key}".lstrip("."), depth + 1)


def _operation(fields: Fields) -> str:
    lowered = {name.lower(): value for name, value in fields}
    query = lowered.get("query", "")
    if graphql := re.match(r"\s*(?:(query|mutation)\b\s*(\w*)[^{]*)?\{\s*(\w+)", query):
        # A document may hold several operations, of which `operationName` picks one.
        kind = "mutation" if re.search(r"(^|\})\s*mutation\b", query) else "query"
        return f"{kind} {graphql[2] or graphql[3]}"
    named = (lowered.get(name, "") for name in word_list("operation_fields"))
    return next((name for name in named if re.fullmatch(r"[A-Za-z][\w.:-]{1,80}", name)), "")
