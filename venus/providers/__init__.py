"""One adapter for each model protocol. An SDK is imported when its provider first makes a call."""

from typing import Any

from venus.errors import Misconfigured
from venus.providers.anthropic import Anthropic
from venus.providers.base import Chunk, Effort, Jpeg, ModelFault, Provider, Request, Thought
from venus.providers.gemini import Gemini
from venus.providers.openai import OpenAIChat, OpenAIResponses
from venus.providers.prices import Price
from venus.providers.quirks import ReplyFormat
from venus.providers.remote import RemoteProvider
from venus.text import Phrase

__all__ = [
    "PROTOCOLS",
    "Anthropic",
    "Chunk",
    "Effort",
    "Gemini",
    "Jpeg",
    "ModelFault",
    "OpenAIChat",
    "OpenAIResponses",
    "Price",
    "Provider",
    "ReplyFormat",
    "Request",
    "Thought",
    "make_provider",
]

PROTOCOLS: dict[str, type[RemoteProvider]] = {
    provider.protocol: provider for provider in (OpenAIChat, OpenAIResponses, Anthropic, Gemini)
}


def make_provider(protocol: str, model: str, **options: Any) -> Provider:
    """The provider that a setting names. `options` are those of `RemoteProvider`."""
    if protocol not in PROTOCOLS:
        raise Misconfigured(
            Phrase(
                "There is no provider called “{name}”. Choose one of: {choices}.",
                name=protocol,
                choices=", ".join(PROTOCOLS),
            )
        )
    return PROTOCOLS[protocol](model, **options)
