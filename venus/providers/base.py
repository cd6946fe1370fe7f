"""What the jury asks of a model, whatever its protocol."""

from base64 import b64encode
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from venus.errors import VenusError
from venus.text import Text
from venus.usage import Usage

Effort = Literal["off", "minimal", "low", "medium", "high", "max"]
FaultKind = Literal[
    "rate_limit",
    "server",
    "unreachable",
    "timeout",
    "dropped",
    "cut_off",
    "empty",
    "refusal",
    "invalid",
]


@dataclass(frozen=True)
class Jpeg:
    data: bytes

    @cached_property
    def base64(self) -> str:
        """Encoded once, however many calls send this object."""
        return b64encode(self.data).decode("ascii")


@dataclass(frozen=True, kw_only=True)
class Request:
    system: str
    """The same for every review of a genre."""
    shared: tuple[str | Jpeg, ...]
    """The same for every call of a review: the cacheable prefix ends here."""
    task: tuple[str | Jpeg, ...]
    """What is asked. It describes the JSON that it wants, so a schema is never essential."""
    schema: dict[str, Any]
    """The reply's JSON Schema. Its `title` names the task."""
    enforce_schema: bool = False
    """Send the schema even where that costs the prompt cache: an earlier reply was invalid."""
    max_tokens: int = 1024
    """For the reply alone. A provider adds room for reasoning."""


@dataclass(frozen=True)
class Thought:
    """A new piece of the model's reasoning."""

    text: str


Chunk = str | Thought | Usage
"""A new piece of the reply, or of the reasoning, or all that the call has consumed so far."""


class ModelFault(VenusError):
    """A call failed in a way that another try, or another model, may not."""

    def __init__(self, kind: FaultKind, message: Text, *, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after


class Provider:
    """A model. Subclass it and write `complete`, or `stream` if the model can."""

    model: str = "custom"
    timeout: float = 45
    """Seconds without a chunk after which the jury gives a call up."""
    concurrency: int | None = None
    """The endpoint's stated limit on calls at once. The jury stays within 90% of it."""

    @property
    def endpoint(self) -> str:
        """Providers with the same endpoint share its concurrency."""
        return type(self).__qualname__

    @property
    def fingerprint(self) -> str:
        """All that decides what this provider answers. It holds no key."""
        return f"{self.endpoint} {self.model}"

    def cost_of(self, input_tokens: int, output_tokens: int) -> float | None:
        """In US dollars, or None if the price is unknown. The first call may block for a while."""
        return None

    async def warm(self) -> None:
        """Load what the first call would otherwise wait for. It contacts nobody."""

    async def complete(self, request: Request) -> str:
        raise NotImplementedError

    async def stream(self, request: Request) -> AsyncIterator[Chunk]:
        """One call, with no retries. It ends without raising only if the reply is whole.

        Raises `ModelFault`, or `Misconfigured` for a wrong key or model name or no credit.
        Closing the iterator closes the connection.
        """
        yield await self.complete(request)
