"""What a protocol's adapter is given to send, and what it hands back."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from venus.errors import Misconfigured
from venus.providers.base import Jpeg, Request, Thought
from venus.providers.faults import Complaint
from venus.providers.prices import Tokens
from venus.providers.quirks import Fields, Quirks, Reasoning, ReplyFormat
from venus.providers.schema import wire_schema
from venus.text import Phrase

Ending = Literal["whole", "cut_off", "refusal"]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """A request, with the table's and the operator's choices made."""

    request: Request
    quirks: Quirks
    reasoning: Reasoning
    reply_format: ReplyFormat
    temperature: float | None

    @property
    def max_tokens(self) -> int:
        return self.request.max_tokens + self.reasoning.room

    @property
    def schema(self) -> Fields:
        return wire_schema(self.request.schema, self.quirks.refused_keywords)

    def content(
        self, text: Callable[[str], Fields], image: Callable[[Jpeg], Fields]
    ) -> list[Fields]:
        """The user's message in a protocol's parts, marked where the cacheable prefix ends."""
        parts: list[Fields] = []
        words = [self.request.system]
        after_image = False
        for section in (self.request.shared, self.request.task):
            if parts:
                parts[-1] |= self.quirks.cache_mark
            for part in section:
                if isinstance(part, Jpeg):
                    if after_image:  # Local servers fuse adjacent images into one, silently.
                        parts.append(text("Next image:"))
                    parts.append(image(part))
                    after_image = True
                elif part.strip():  # Anthropic rejects blank text.
                    parts.append(text(part))
                    words.append(part)
                    after_image = False
        if self.reply_format == "object" and not any("json" in part.lower() for part in words):
            parts.append(text("Reply in JSON."))  # That mode is refused without the word.
        return parts


def check_size(request: Request, quirks: Quirks, model: str) -> None:
    parts = (*request.shared, *request.task)
    sizes = [len(part.data) * 4 / 3 / 1e6 for part in parts if isinstance(part, Jpeg)]
    if max(sizes, default=0) > quirks.image_mb or sum(sizes) > quirks.request_mb:
        raise Misconfigured(
            Phrase(
                "{model} takes pictures of up to {each} MB, and {total} MB in one call. "
                "Send fewer photos, or choose another model.",
                model=model,
                each=quirks.image_mb,
                total=quirks.request_mb,
            )
        )


def merged(*layers: Fields) -> Fields:
    """Nested fields, put together. None is left out: some endpoints reject a null."""
    result: Fields = {}
    for layer in layers:
        for key, value in layer.items():
            if isinstance(value, dict) and key in result:
                result[key] = merged(result[key], value)
            elif value is not None:
                result[key] = value
    return result


class Reader:
    """Follows the events of one call. It raises `Complaint` where one reports an error."""

    ending: Ending | None = None
    """Set by the event that ends the reply. Without one, the reply broke off."""
    closed = False
    """Nothing more will come, not even usage."""
    tokens: Tokens | None = None
    token_limit: int | None = None

    def read(self, event: dict[str, Any]) -> Iterator[str | Thought]:
        raise NotImplementedError

    def read_all(self, events: Iterable[dict[str, Any]]) -> Iterator[str | Thought]:
        """Text that arrived together comes as one piece."""
        text = ""
        for event in events:
            for piece in self.read(event):
                if isinstance(piece, Thought):
                    yield piece
                else:
                    text += piece
            if self.closed:
                break
        if text:
            yield text

    def end(self, reason: str | None, endings: dict[str, Ending]) -> None:
        if reason not in endings:
            raise Complaint({"message": f"The reply ended with {reason!r}."})
        self.ending = self.ending or endings[reason]
