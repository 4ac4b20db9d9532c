"""The model APIs that the gateway meters: their addresses, the request fields of known cost, and the worst case.

The fields are those of the providers' Python SDKs: openai 3.76, anthropic 2.25 and google-genai 3.12.
"""

import re
from dataclasses import dataclass
from typing import Any

from surefoot.audit.gateway import rules
from surefoot.audit.gateway.rules import Earlier, Rule, Unmeterable, built_in_tool, fields, image, one_of, text, types

Call = dict[str, Any]

DEFAULT_OUTPUT_TOKENS = 16_384
HIDDEN_TOKENS = 4_000
"""An allowance for what a provider adds to a prompt, such as its instructions for tools."""
THINKING_TOKENS = 32_768
"""An allowance for Gemini's thinking where the call sets no budget. Its limit on output need not cover that."""


@dataclass(frozen=True)
class Api:
    request: Rule
    limits: tuple[str, ...]  # the fields that limit the output. The first is set where the call has none.
    settings: str = ""  # the field that holds the limits, if they are not at the top
    caches_unasked: bool = False  # it may charge for writing the prompt cache, whatever the call says

    def _settings(self, call: Call) -> Call:
        found = (call.get(self.settings) or {}) if self.settings else call
        if not isinstance(found, dict):
            raise Unmeterable(f"its {self.settings} is not an object")
        return found

    def with_output_limit(self, call: Call) -> Call:
        settings = self._settings(call)
        if any(settings.get(name) is not None for name in self.limits):
            return call
        settings = settings | {self.limits[0]: DEFAULT_OUTPUT_TOKENS}
        return call | {self.settings: settings} if self.settings else settings

    def most_input(self, call: Call, earlier: Earlier) -> int:
        """No token is shorter than a byte."""
        return rules.size(call) + self.request(call, "", earlier) + HIDDEN_TOKENS

    def most_output(self, call: Call) -> int:
        """`call` must have a limit on output."""
        settings = self._settings(call)
        limits = [settings[name] for name in self.limits if settings.get(name) is not None]
        choices = next((settings[name] for name in ("n", "candidateCount") if settings.get(name) is not None), 1)
        if not all(rules.is_count(count) and count > 0 for count in [*limits, choices]):
            raise Unmeterable("its limit on output is not a positive whole number")
        return int((max(limits) + (_thinking(settings) if self is GEMINI else 0)) * choices)


def _thinking(settings: Call) -> int:
    config = next(iter(rules.objects(settings.get("thinkingConfig"))), {})
    budget = config.get("thinkingBudget", config.get("thinking_budget"))
    return budget if isinstance(budget, int) and rules.is_count(budget) else THINKING_TOKENS


_OPENAI_FIELDS = """model metadata parallel_tool_calls prompt_cache_key prompt_cache_options prompt_cache_retention
    safety_identifier service_tier store stream stream_options temperature tool_choice top_logprobs top_p user"""

CHAT = Api(
    fields(
        f"""{_OPENAI_FIELDS} frequency_penalty function_call functions logit_bias logprobs max_completion_tokens
        max_tokens n presence_penalty reasoning_effort response_format seed stop top_k verbosity""",
        messages=fields(otherwise=text, audio=rules.refused, content=types("text refusal", image_url=image)),
        modalities=one_of("text"),
        tools=types("function custom"),
    ),
    limits=("max_completion_tokens", "max_tokens"),
    caches_unasked=True,
)


def _reasoning(item: Call, place: str, earlier: Earlier) -> int:
    return 0 if item.get("encrypted_content") else rules.stored(item.get("id"), place, earlier)


_CONTENT = types("input_text output_text refusal", input_image=image, computer_screenshot=image)
_WITH_CONTENT = fields(otherwise=text, content=_CONTENT, output=_CONTENT)
RESPONSES = Api(
    fields(
        f"{_OPENAI_FIELDS} include instructions max_output_tokens max_tool_calls text truncation",
        background=one_of(False),
        input=types(
            """function_call custom_tool_call computer_call local_shell_call local_shell_call_output apply_patch_call
            apply_patch_call_output""",
            message=_WITH_CONTENT,
            function_call_output=_WITH_CONTENT,
            custom_tool_call_output=_WITH_CONTENT,
            computer_call_output=_WITH_CONTENT,
            reasoning=_reasoning,
        ),
        previous_response_id=rules.stored,
        reasoning=fields("context effort generate_summary summary", mode=one_of("standard")),
        tools=types(
            "function custom",
            namespace=fields("type name description", tools=types("function custom")),
            **dict.fromkeys(("computer", "computer_use_preview", "local_shell", "apply_patch"), built_in_tool),
        ),
    ),
    limits=("max_output_tokens",),
    caches_unasked=True,
)

_BLOCKS = types(
    "text thinking redacted_thinking tool_use",
    image=image,
    tool_result=fields(otherwise=text, content=types("text browser_state", image=image)),
)
_RUN_BY_THE_AGENT = ("bash", "browser_toolset", "computer", "computer_toolset", "memory", "text_editor", "wait")
MESSAGES = Api(
    fields(
        """model max_tokens cache_control diagnostics inference_geo metadata output_format server_timeout_minutes
        service_tier speed stop_sequences stream temperature thinking tool_choice top_k top_p""",
        context_management=fields(edits=types("clear_tool_uses clear_thinking")),
        messages=fields(otherwise=text, content=_BLOCKS),
        output_config=fields("effort format task_budget"),
        system=_BLOCKS,
        tools=types("custom", **dict.fromkeys(_RUN_BY_THE_AGENT, built_in_tool)),
    ),
    limits=("max_tokens",),
)


def _inline_image(blob: object, place: str, earlier: Earlier) -> int:
    media = [str(each.get("mimeType", each.get("mime_type"))).partition("/")[0] for each in rules.objects(blob)]
    return one_of("image")(media, place, earlier) + image(blob, place, earlier)


# Gemini takes each name in two spellings, and its SDK sends some of each.
_FUNCTION_RESPONSE = fields(otherwise=text, parts=fields(inlineData=_inline_image, inline_data=_inline_image))
_CONTENTS = fields(
    "role",
    parts=fields(
        "text thought thoughtSignature thought_signature functionCall function_call mediaResolution media_resolution",
        inlineData=_inline_image,
        inline_data=_inline_image,
        functionResponse=_FUNCTION_RESPONSE,
        function_response=_FUNCTION_RESPONSE,
    ),
)
GEMINI = Api(
    fields(
        "labels safetySettings safety_settings serviceTier store toolConfig tool_config",
        contents=_CONTENTS,
        systemInstruction=_CONTENTS,
        system_instruction=_CONTENTS,
        generationConfig=fields(
            """candidateCount enableEnhancedCivicAnswers frequencyPenalty logprobs maxOutputTokens mediaResolution
            presencePenalty responseJsonSchema responseLogprobs responseMimeType responseSchema seed stopSequences
            temperature thinkingConfig topK topP""",
            responseModalities=one_of("TEXT"),
        ),
        tools=fields("functionDeclarations function_declarations", computerUse=built_in_tool),
    ),
    limits=("maxOutputTokens",),
    settings="generationConfig",
)


@dataclass(frozen=True)
class Endpoint:
    api: Api
    path: str  # below the base URL of --gateway
    model: str | None  # if the path names it


VARIABLES = {
    "openai": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
    "anthropic": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"),
    "gemini": ("GOOGLE_GEMINI_BASE_URL",),
    "azure": ("AZURE_OPENAI_ENDPOINT", "AZURE_API_BASE"),
}
"""For each style of API, where its clients look for their base URL."""

_MODEL = r"(?P<model>\w[\w.-]*)"
# Clients differ in whether they take `v1` for a part of the base URL.
_ROUTES = (
    ("openai/(v1/)?chat/completions", CHAT, "chat/completions"),
    ("openai/(v1/)?responses", RESPONSES, "responses"),
    ("anthropic/(v1/)?messages", MESSAGES, "v1/messages"),
    (f"gemini/v1(alpha|beta)?/models/{_MODEL}:(generateContent|streamGenerateContent)", GEMINI, ""),
    (f"azure/openai/(v1|deployments/{_MODEL})/chat/completions", CHAT, ""),
    ("azure/openai/(v1/)?responses", RESPONSES, ""),
)


def endpoint_at(style: str, path: str) -> Endpoint | None:
    for pattern, api, forwarded in _ROUTES:
        if found := re.fullmatch(pattern, f"{style}/{path}", re.ASCII):
            return Endpoint(api, forwarded or path, found.groupdict().get("model"))
    return None
