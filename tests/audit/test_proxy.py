"""The proxy before the user's own app, and how it mishandles a request."""

import html
import json
from urllib.parse import parse_qs, urlencode

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from website import Answer as Reply
from website import redirect

from surefoot.audit.own_app import faults
from surefoot.audit.own_app.proxy import Answer, Proxy, Sent
from surefoot.clinic.server import serve


@pytest.fixture
def proxy(site):
    with serve(Proxy(site.url, lambda sent, forward: forward(sent))) as url:
        yield url


def test_the_app_sees_only_its_own_address_and_the_client_only_the_proxys(site, proxy):
    site["POST /save"] = redirect(f"{site.url}/list", **{"Set-Cookie": "id=1; Domain=app.example; Path=/"})
    site["/list"] = f'<a href="{site.url}/next">{site.url}0</a>'
    site["/data"] = Reply(json.dumps(site.url).replace("/", "\\/"), headers={"Content-Type": "application/json"})
    reply = httpx.post(f"{proxy}/save", data={"next": f"{proxy}/list"}, headers={"Origin": proxy})
    (call,) = site.calls
    assert (call.data, call.headers["origin"]) == ({"next": f"{site.url}/list"}, site.url)
    assert (reply.headers["location"], reply.headers["set-cookie"]) == (f"{proxy}/list", "id=1; Path=/")
    assert httpx.get(f"{proxy}/list").text == f'<a href="{proxy}/next">{site.url}0</a>'
    assert httpx.get(f"{proxy}/data").json() == proxy


def test_a_request_for_another_sites_name_does_not_reach_the_app(site, proxy):
    assert (httpx.get(proxy, headers={"Host": "other.example:80"}).status_code, site.calls) == (421, [])


def test_an_app_that_hangs_up_gives_a_page_that_says_so(site, proxy):
    site["/"] = lambda _call: 1 / 0
    reply = httpx.get(proxy)
    assert reply.status_code == 502 and "did not answer" in reply.text


@pytest.mark.parametrize(
    ("write", "read"),
    [
        (lambda text: urlencode({"a": text}), lambda body: parse_qs(body)["a"][0]),
        (json.dumps, json.loads),
        (lambda text: json.dumps(text, ensure_ascii=False), json.loads),
        (lambda text: json.dumps(html.escape(text)), lambda body: html.unescape(json.loads(body))),
    ],
    ids=["form", "ASCII JSON", "JSON", "rich text"],
)
@given(st.text("ab &+%/'\"\\\n<é山😀", min_size=4, max_size=20))
def test_a_text_is_cut_in_half_however_the_request_spells_it(write, read, inner):
    text = f"X{inner}Y"
    shorter = faults.cut(Sent("POST", "/", [], write(text).encode()), text)
    assert read(shorter.body.decode()) == text[: len(text) // 2]


def test_an_earlier_answer_brings_its_message_but_not_its_session():
    earlier = Answer(302, [(b"set-cookie", b"session=theirs"), (b"set-cookie", b"messages=Saved")], b"")
    answer = faults.as_if_saved(Sent("POST", "/", [(b"cookie", b"session=ours")], b""), earlier)
    assert answer.headers == [(b"set-cookie", b"messages=Saved")]


@pytest.mark.parametrize("carries", ["", "carries: {body: $note}"])
def test_only_the_commit_is_mishandled_and_not_a_sign_in_on_its_route(by_hand, carries):
    workflow = by_hand(f"""
        inputs: [note]
        steps:
          - fill: {{Note: $note}}
          - commit: Save
            request: POST /rpc
            {carries}
    """)
    fault = faults.Fault("session", workflow, {"note": "Hello"}, {"password": "sesame"})

    async def forward(_sent):
        return Answer(200, [], b"")

    def status(method, target, **fields):
        sent = Sent(method, target, [(b"content-type", b"application/json")], json.dumps(fields).encode())
        with pytest.raises(StopIteration) as ended:
            fault(sent, forward).send(None)
        return ended.value.value.status

    others = status("POST", "/rpc", password="sesame"), status("POST", "/search", body="Hello"), status("GET", "/rpc")
    assert (others, fault.was_made) == ((200, 200, 200), False)
    assert (status("POST", "/rpc", body="Other words"), fault.was_made) == (401, True)
