"""A plain tool loop as an agent for `surefoot audit`: a model, a browser and five tools.

    surefoot audit --command "python examples/tool_loop.py MODEL" --label "Tool A" \\
        --gateway openai=https://api.openai.com/v1 --price MODEL=IN,OUT --dry-run

It needs only what surefoot installs, and OPENAI_API_KEY. BROWSER_PATH names a Chromium other than Playwright's own.
"""

import json
import os
import sys

import httpx
from playwright.sync_api import Error, sync_playwright

INSTRUCTIONS = "You do a task in a web app. After each action you see the page. Call `finish` when you are done."
TEXT, NUMBER = {"type": "string"}, {"type": "integer", "description": "Which of several matches, from 0"}
TOOLS = {
    "click": {"role": TEXT, "name": TEXT, "index": NUMBER},
    "fill": {"label": TEXT, "text": TEXT},
    "choose": {"label": TEXT, "option": TEXT},
    "look": {"reload": {"type": "boolean"}},
    "finish": {"success": {"type": "boolean"}},
}


def ask(model, messages):
    """The gateway sets OPENAI_BASE_URL, and meters the call. So no step reports a cost of its own."""
    schemas = {name: {"type": "object", "properties": given, "required": list(given)} for name, given in TOOLS.items()}
    tools = [{"type": "function", "function": {"name": name, "parameters": each}} for name, each in schemas.items()]
    reply = httpx.post(
        f"{os.environ.get('OPENAI_BASE_URL', 'https://api.openai.com/v1')}/chat/completions",
        headers={"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"},
        json={"model": model, "messages": messages, "tools": tools, "tool_choice": "required"},
        timeout=120,
    )
    if reply.is_error:
        sys.exit(reply.text)
    return reply.json()["choices"][0]["message"]


def act(page, tool, given):
    """Returns what the model sees next."""
    try:
        if tool == "click":
            page.get_by_role(given["role"], name=given["name"], exact=True).nth(given.get("index", 0)).click()
        elif tool == "fill":
            page.get_by_label(given["label"]).fill(given["text"])
        elif tool == "choose":
            page.get_by_label(given["label"]).select_option(label=given["option"])
        elif given["reload"]:
            page.goto(page.url)
        page.wait_for_timeout(200)  # for what the page's scripts do next
        page.wait_for_load_state()
        return page.locator("body").aria_snapshot()
    except (Error, KeyError) as error:
        return f"That failed: {error}"


def run(page, model, request):
    """True or False as the model claims, or None if it runs out of steps."""
    page.goto(request["target_url"])
    first = f"{request['task']}\n\n{page.locator('body').aria_snapshot()}"
    messages = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": first}]
    for _ in range(request["max_steps"]):
        messages.append(answer := ask(model, messages))
        print(json.dumps({"step": True}), flush=True)
        for call in answer.get("tool_calls") or []:
            tool, given = call["function"]["name"], json.loads(call["function"]["arguments"])
            if tool == "finish":
                return given["success"]
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": act(page, tool, given)})
    return None


if __name__ == "__main__":
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=os.environ.get("BROWSER_PATH")).new_page()
        page.set_default_timeout(10_000)
        success = run(page, sys.argv[1], json.loads(sys.stdin.readline()))
        page.screenshot(path=os.environ["SUREFOOT_SCREENSHOT"])
        print(json.dumps({"success": success}), flush=True)
