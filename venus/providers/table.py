"""Every endpoint and model that needs something particular. Each row has a case in the tests."""

import re
from dataclasses import replace

from venus.errors import Misconfigured
from venus.providers.quirks import BUDGET, EFFORT, Fields, Quirks
from venus.text import Phrase

_NO_EFFORT = {"reasoning_effort": "none"}
_EFFORT = {"reasoning_effort": EFFORT}
_DISABLED = {"thinking": {"type": "disabled"}}
_ENABLED = {"thinking": {"type": "enabled"}}
_EPHEMERAL = {"cache_control": {"type": "ephemeral"}}
_RARE = frozenset({"minLength", "maxLength", "uniqueItems", "minProperties", "maxProperties"})
_BOUNDS = frozenset({"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"})

UNKNOWN = Quirks(name="unknown", off_is_sure=False, refused_keywords=_RARE)

OPENAI = Quirks(
    name="openai",
    url="https://api.openai.com/v1",
    hosts=r"(\w+\.)?api\.openai\.com",
    off=_NO_EFFORT,
    temperature="when_off",
    refused_keywords=_RARE | {"contains", "patternProperties", "propertyNames"},
    token_limit="max_completion_tokens",
    image_mb=20,
    request_mb=50,
)
# Explicit mode, or each call would also pay to write its own ending to the cache.
OPENAI_MARKED = replace(
    OPENAI,
    efforts=("low", "medium", "high", "max"),
    cache_mark={"prompt_cache_breakpoint": {"mode": "explicit"}},
    extra={"prompt_cache_options": {"mode": "explicit"}},
)
ANTHROPIC = Quirks(
    name="anthropic",
    url="https://api.anthropic.com/v1",
    hosts=r"api\.anthropic\.com",
    off=None,
    on={
        "thinking": {"type": "adaptive", "display": "summarized"},
        "output_config": {"effort": EFFORT},
    },
    efforts=("low", "medium", "high", "max"),
    temperature="never",
    formats=("schema",),
    refused_keywords=_RARE | _BOUNDS | {"minItems", "maxItems"},
    cache_mark=_EPHEMERAL,
    image_mb=5,
    request_mb=32,
)
ANTHROPIC_BUDGETED = replace(
    ANTHROPIC,
    off=_DISABLED,
    on={"thinking": {"type": "enabled", "budget_tokens": BUDGET}},
    least_budget=1024,
    temperature="when_off",
)
GEMINI = Quirks(
    name="gemini",
    url="https://generativelanguage.googleapis.com",
    hosts=r"generativelanguage\.googleapis\.com",
    off=None,
    on={"generation_config": {"thinking_level": EFFORT, "thinking_summaries": "auto"}},
    temperature="never",
    schema_is_free=True,
    refused_keywords=_RARE | {"multipleOf", "exclusiveMinimum", "exclusiveMaximum"},
    image_mb=20,
)
GEMINI_FLASH = replace(GEMINI, efforts=("minimal", "low", "medium", "high"))
DASHSCOPE = Quirks(
    name="dashscope",
    url="https://dashscope.aliyuncs.com/compatible-mode/v1",
    hosts=r"(dashscope[\w-]*|.+\.maas)\.aliyuncs\.com",
    off={"enable_thinking": False},
    on={"enable_thinking": True, "thinking_budget": BUDGET},
    formats=("object",),
)
KIMI = Quirks(
    name="kimi",
    url="https://api.moonshot.ai/v1",
    hosts=r"api\.moonshot\.(ai|cn)",
    off=None,
    efforts=("low", "high", "max"),
    temperature="never",
    token_limit="max_completion_tokens",
)
MINIMAX = Quirks(
    name="minimax",
    url="https://api.minimax.io/v1",
    hosts=r"api\.minimax\.io|api\.minimaxi\.com",
    off=_DISABLED,
    on={"thinking": {"type": "adaptive"}},
    formats=(),
    token_limit="max_completion_tokens",
    extra={"reasoning_split": True},
)
GLM = Quirks(
    name="glm",
    url="https://api.z.ai/api/paas/v4",
    hosts=r"api\.z\.ai|open\.bigmodel\.cn",
    off=None,
    on=_ENABLED | _EFFORT,
    efforts=("low", "high", "max"),
    formats=("object",),
    image_mb=5,
)
OPENROUTER = Quirks(
    name="openrouter",
    url="https://openrouter.ai/api/v1",
    hosts=r"openrouter\.ai",
    off={"reasoning": {"effort": "none"}},
    on={"reasoning": {"effort": EFFORT}},
    on_with_budget={"reasoning": {"max_tokens": BUDGET}},
    refused_keywords=_RARE,
    extra={"provider": {"data_collection": "deny"}},
)
XAI = Quirks(name="xai", url="https://api.x.ai/v1", hosts=r"api\.x\.ai", off=None)


def _local(name: str, port: int, *, off: Fields, on: Fields) -> Quirks:
    """A server on the operator's own machine or network, known by its port."""
    return Quirks(
        name=name,
        url=f"http://localhost:{port}/v1",
        hosts=f".+:{port}",
        off=off,
        off_is_sure=False,
        on=on,
        schema_is_free=True,
        refused_keywords=_RARE,
    )


_TEMPLATE_OFF = {"chat_template_kwargs": {"enable_thinking": False}}
_TEMPLATE_ON = {"chat_template_kwargs": {"enable_thinking": True}}

TABLE = (
    replace(OPENAI, models=r"^gpt-4|-chat-latest", off={}, on={}),
    replace(OPENAI, models=r"-pro\b", off=None, efforts=("high",)),
    replace(OPENAI, models=r"^o\d", off=None),
    replace(OPENAI, models=r"^gpt-5(-|$)", off=None, efforts=("minimal", "low", "medium", "high")),
    replace(OPENAI, models=r"^gpt-5\.[1-5]\b"),
    replace(OPENAI_MARKED, models=r"-astra|^gpt-6\.\d+-sol", off=None),
    OPENAI_MARKED,
    # Other makers' copies of this protocol follow its older models.
    replace(ANTHROPIC_BUDGETED, models=r"-4-[015]\b|-4-\d{8}|^(?!.*claude)"),
    replace(ANTHROPIC, models=r"-4-6\b", off=_DISABLED, temperature="when_off"),
    replace(ANTHROPIC, models=r"sonnet-5-5\b", off={"thinking": {"type": "between_tools"}}),
    replace(ANTHROPIC, models=r"opus-4|haiku|(opus|sonnet)-5(-\d{8})?$", off=_DISABLED),
    ANTHROPIC,
    replace(GEMINI, models=r"-2\.5-|-3(\.1)?-pro", efforts=("low", "high"), temperature="always"),
    replace(GEMINI_FLASH, models=r"-3(\.1)?-flash", temperature="always"),
    replace(GEMINI_FLASH, models=r"-3\.[56]-flash"),
    GEMINI,
    replace(DASHSCOPE, models=r"-thinking", off=None, formats=()),
    DASHSCOPE,
    replace(KIMI, models=r"k2\.[56]", off=_DISABLED, on=_ENABLED),
    replace(KIMI, models=r"k2", on={}),
    KIMI,
    replace(MINIMAX, models=r"m3\.1-flash", off=None, on=_EFFORT),
    MINIMAX,
    Quirks(
        name="ark",
        url="https://ark.cn-beijing.volces.com/api/v3",
        hosts=r"ark\.[\w-]+\.volces\.com",
        off=_DISABLED,
        on=_ENABLED | _EFFORT,
    ),
    replace(GLM, models=r"glm-(4|5(\.[0-2])?(?![.\d]))", off=_DISABLED, on=_ENABLED),
    GLM,
    Quirks(
        name="deepseek",
        url="https://api.deepseek.com",
        hosts=r"api\.deepseek\.com",
        off=_DISABLED,
        on=_ENABLED | _EFFORT,
        efforts=("low", "high", "max"),
        temperature="when_off",
        formats=("object",),
        request_mb=48,
    ),
    Quirks(
        name="mimo",
        url="https://api.xiaomimimo.com/v1",
        hosts=r"api\.xiaomimimo\.com",
        off=_DISABLED,
        on=_ENABLED,
        temperature="when_off",
        formats=("object",),
    ),
    replace(
        OPENROUTER,
        models=r"^anthropic/",
        temperature="never",
        refused_keywords=ANTHROPIC.refused_keywords,
        cache_mark=_EPHEMERAL,
        image_mb=ANTHROPIC.image_mb,
    ),
    OPENROUTER,
    replace(XAI, models=r"grok-4\.3", off=_NO_EFFORT),
    XAI,
    _local("ollama", 11434, off=_NO_EFFORT, on=_EFFORT),
    _local("vllm", 8000, off=_TEMPLATE_OFF, on=_TEMPLATE_ON),
    _local("llama.cpp", 8080, off=_TEMPLATE_OFF, on=_TEMPLATE_ON),
    # There a schema can leave a reasoning model's reply empty.
    replace(_local("lmstudio", 1234, off=_NO_EFFORT, on=_EFFORT), formats=()),
    UNKNOWN,
)

ENDPOINTS = tuple(dict.fromkeys(row.name for row in TABLE))


def endpoint_at(host: str) -> str | None:
    return next((row.name for row in TABLE if re.fullmatch(row.hosts, host)), None)


def quirks_of(endpoint: str, model: str) -> Quirks:
    for row in TABLE:
        if row.name == endpoint and re.search(row.models, model, re.IGNORECASE):
            return row
    raise Misconfigured(
        Phrase(
            "Venus knows no endpoint called “{name}”. Choose one of: {choices}.",
            name=endpoint,
            choices=", ".join(ENDPOINTS),
        )
    )
