"""browser-use 0.13 as an agent for `surefoot audit`. It pins many packages, so give it an environment of its own.

    python -m venv agent && agent/bin/pip install browser-use
    surefoot audit --command "agent/bin/python examples/browser_use_agent.py MODEL" --label "Tool A" \\
        --gateway openai=https://api.openai.com/v1 --price MODEL=IN,OUT --dry-run

It needs OPENAI_API_KEY. BROWSER_PATH names a Chromium other than the one that browser-use finds.
"""

import asyncio
import json
import os
import shutil
import sys

# browser-use reads these as it is imported.
os.environ.setdefault("ANONYMIZED_TELEMETRY", "false")
os.environ.setdefault("BROWSER_USE_VERSION_CHECK", "false")

from browser_use import Agent, Browser, ChatOpenAI


async def after_step(agent):
    """The gateway sets OPENAI_BASE_URL, and meters every call. So no step reports a cost of its own."""
    print(json.dumps({"step": True}), flush=True)
    for path in agent.history.screenshot_paths(n_last=1, return_none_if_not_screenshot=False):
        shutil.copy(path, os.environ["SUREFOOT_SCREENSHOT"])


async def main(model, request):
    browser = Browser(headless=True, executable_path=os.environ.get("BROWSER_PATH"), enable_default_extensions=False)
    agent = Agent(
        task=request["task"],
        llm=ChatOpenAI(model=model),
        browser=browser,
        initial_actions=[{"navigate": {"url": request["target_url"]}}],
        use_judge=False,  # its review of the run changes no claim, and is its dearest call
    )
    history = await agent.run(max_steps=request["max_steps"], on_step_end=after_step)
    print(json.dumps({"success": history.is_successful(), "said": history.final_result()}), flush=True)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], json.loads(sys.stdin.readline())))
