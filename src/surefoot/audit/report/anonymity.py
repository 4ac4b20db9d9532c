"""Keeps the names of vendors out of what is shared."""

import re

from surefoot.errors import SurefootError
from surefoot.text.quoting import listed, quoted

_VENDORS = (
    "adept, amazon, anthropic, automation anywhere, aws, azure, bedrock, blue prism, browser use, browserbase, "
    "bytedance, chatgpt, claude, cohere, copilot, deepmind, deepseek, gemini, glm, google, gpt, grok, ibm, kimi, "
    "langchain, llama, manus, microsoft, mistral, multion, nova act, openadapt, openai, perplexity, qwen, skyvern, "
    "stagehand, ui tars, uipath, xai"
)
_NAMED = re.compile(rf"(?<![a-z])({'|'.join(_VENDORS.split(', ')).replace(' ', '[-_ ]?')})(?![a-z])", re.IGNORECASE)


def vendors_in(text: str) -> list[str]:
    return sorted({name.lower() for name in _NAMED.findall(text)})


def checked_label(label: str) -> str:
    if not re.fullmatch(r"Tool [A-Z]{1,3}", label) or vendors_in(label):
        raise SurefootError(
            f'The label {quoted(label)} could tell whose agent this is. Use "Tool" and up to three capital letters '
            'that spell no name, such as "Tool A". --name gives the private report a real name.'
        )
    return label


def refuse_vendor_names(name: str, text: str) -> None:
    if found := vendors_in(text):
        raise SurefootError(f"{name} would name {listed(found)}, so no report was written. Use another label.")
