"""The ways in which endpoints and models differ. `table.py` says which has which."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from venus.providers.base import Effort

Fields = dict[str, Any]
ReplyFormat = Literal["schema", "object", "prompt"]

EFFORT = "<effort>"
BUDGET = "<budget>"

ROOM: dict[Effort, int] = {
    "off": 0,
    "minimal": 2048,
    "low": 4096,
    "medium": 8192,
    "high": 16384,
    "max": 32768,
}
"""Tokens of reasoning allowed for at each effort. Every endpoint counts them in its limit."""


@dataclass(frozen=True, kw_only=True)
class Quirks:
    """A row of the table. The defaults suit an OpenAI-compatible endpoint that we do not know."""

    name: str
    url: str = ""
    """The usual base URL. Prices are looked up by it."""
    hosts: str = ""
    """A pattern for the whole `host` or `host:port` of a base URL."""
    models: str = ""
    """A pattern found in the model's name. The first row that fits is used."""

    off: Fields | None = field(default_factory=dict)
    """Turns reasoning off. None where that is impossible: the lowest effort is used."""
    off_is_sure: bool = True
    """False where a model may reason all the same, and so needs the room."""
    on: Fields = field(default_factory=lambda: {"reasoning_effort": EFFORT})
    on_with_budget: Fields | None = None
    """Used instead of `on` when the operator sets a budget."""
    efforts: tuple[Effort, ...] = ("low", "medium", "high")
    least_budget: int = 1
    temperature: Literal["always", "when_off", "never"] = "always"

    formats: tuple[ReplyFormat, ...] = ("schema", "object")
    schema_is_free: bool = False
    """A schema neither spoils the prompt cache nor counts as input, so every call sends it."""
    refused_keywords: frozenset[str] = frozenset()

    token_limit: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    cache_mark: Fields = field(default_factory=dict)
    """Added to the parts that end a cacheable prefix."""
    extra: Fields = field(default_factory=dict)
    """Added to every request."""
    refused_fields: frozenset[str] = frozenset()
    image_mb: float = 10
    request_mb: float = 20
    """Both limits count base64."""


@dataclass(frozen=True)
class Reasoning:
    fields: Fields
    room: int
    is_off: bool


def reasoning_for(quirks: Quirks, effort: Effort | None, budget: int | None) -> Reasoning:
    """How to ask this model for `effort`, or for the nearest that it has."""
    if budget and effort in (None, "off"):
        effort = "medium"
    if effort is None:
        return Reasoning({}, ROOM["medium"], is_off=False)
    if effort == "off" and quirks.off is not None:
        return Reasoning(quirks.off, 0 if quirks.off_is_sure else ROOM["low"], is_off=True)
    scale = get_args(Effort)
    enough = [level for level in quirks.efforts if scale.index(level) >= scale.index(effort)]
    level = enough[0] if enough else quirks.efforts[-1]
    room = max(budget or ROOM[level], quirks.least_budget)
    template = quirks.on_with_budget if budget and quirks.on_with_budget else quirks.on
    return Reasoning(_filled(template, {EFFORT: level, BUDGET: room}), room, is_off=False)


def _filled(template: Fields, values: Fields) -> Fields:
    return {
        key: _filled(value, values) if isinstance(value, dict) else values.get(value, value)
        for key, value in template.items()
    }


def concede(quirks: Quirks, complaint: str, reply_format: ReplyFormat | None) -> Quirks:
    """`quirks` without the optional thing that an endpoint complained of, if there is one.

    Models come faster than the table learns of them. `reply_format` is the one that was sent, or
    None if the operator chose it.
    """

    def names(pattern: str) -> bool:
        return re.search(pattern, complaint, re.IGNORECASE) is not None

    if quirks.token_limit == "max_tokens" and names("max_tokens.*max_completion_tokens"):
        return replace(quirks, token_limit="max_completion_tokens")
    if named := {name for name in ("store", "stream_options") if names(rf"\b{name}\b")}:
        return replace(quirks, refused_fields=quirks.refused_fields | named)
    if reply_format in quirks.formats and names("format|schema|json|grammar|structured"):
        return replace(quirks, formats=tuple(f for f in quirks.formats if f != reply_format))
    if quirks.off != {} and names("reasoning|thinking|chat_template_kwargs"):
        return replace(quirks, off={}, off_is_sure=False, temperature="never")
    if quirks.cache_mark and names("cache"):
        extra = {key: value for key, value in quirks.extra.items() if "cache" not in key}
        return replace(quirks, cache_mark={}, extra=extra)
    return quirks
