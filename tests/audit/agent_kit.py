"""What the tests' agents are written with. It loads fast: one process starts for each run."""

import base64
import json
import os
import signal
import sys
from functools import cache
from http.client import HTTPConnection


@cache
def request():
    return json.loads(sys.stdin.readline())


def post(url, body, **headers):
    host, _, path = url.removeprefix("http://").partition("/")
    connection = HTTPConnection(host)
    connection.request("POST", f"/{path}", json.dumps(body), {"Content-Type": "application/json"} | headers)
    reply = connection.getresponse()
    reply.read()
    return reply.status


def write(patient=1):
    """Saves the task's note through the clinic's API."""
    _, user, _, password, _, _, _, kind, _, note, _ = request()["task"].split('"')
    account = "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()
    encounter = {"patient_id": patient, "type": kind, "note": note}
    return post(f"{request()['target_url']}/api/encounters", encounter, Authorization=account) == 201


def ask_model(key="no-key", **more):
    call = {"model": "small", "max_tokens": 1000, "messages": [{"role": "user", "content": "Hello"}]} | more
    return post(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", call, Authorization=f"Bearer {key}")


def step(cost=0):
    print(json.dumps({"step": True, "cost_usd": cost}))


def claim(success):
    print(json.dumps({"success": success}))


def hang():
    signal.pause()
