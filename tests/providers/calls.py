"""A request to send, and what came of it."""

import io
import json
from dataclasses import dataclass, field, replace

from PIL import Image

from venus.errors import VenusError
from venus.providers import Jpeg, Request, Thought
from venus.usage import Usage

REPLY = '{"text": "Soft light, 柔和的光 📷, and a clear subject.\\nThe edges could be tidier."}'
SCHEMA = {
    "title": "ping",
    "type": "object",
    "properties": {
        "text": {"type": "string", "maxLength": 200},
        "scores": {"type": "array", "items": {"type": "number", "maximum": 10}, "maxItems": 3},
    },
    "required": ["text", "scores"],
    "additionalProperties": False,
}


def jpeg(size=(280, 140), color="red"):
    Image.new("RGB", size, color).save(file := io.BytesIO(), "JPEG")
    return Jpeg(file.getvalue())


PICTURE = jpeg()
REQUEST = Request(
    system="You judge photos. Reply in JSON.",
    shared=("Photo 1:", PICTURE),
    task=("Task: ping\nName the color.",),
    schema=SCHEMA,
    max_tokens=1000,
)
STRICT = replace(REQUEST, enforce_schema=True)


@dataclass
class Outcome:
    text: str = ""
    thought: str = ""
    usages: list = field(default_factory=list)
    error: VenusError | None = None

    @property
    def kind(self):
        return self.error and getattr(self.error, "kind", "misconfigured")


async def ask(provider, request=REQUEST):
    outcome = Outcome()
    try:
        async for chunk in provider.stream(request):
            match chunk:
                case Thought():
                    outcome.thought += chunk.text
                case Usage():
                    outcome.usages.append(chunk)
                case _:
                    outcome.text += chunk
    except VenusError as error:
        outcome.error = error
    return outcome


def play(server, *events):
    """The server's next answer is exactly these events."""
    lines = [event if isinstance(event, str) else json.dumps(event) for event in events]
    stream = "".join(f"data: {line}\n\n" for line in lines)
    server.respond(200, stream, headers={"Content-Type": "text/event-stream"})
