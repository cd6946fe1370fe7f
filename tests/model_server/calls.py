"""What a client asked for, and what it counts as in tokens."""

import base64
import io
import math
import re
import time
from dataclasses import dataclass, field
from functools import lru_cache

from PIL import Image, UnidentifiedImageError

WIDE = "\u3000-\u303f\u3400-\u9fff\uff00-\uffef"
PATCH = 28
MOST_IMAGE_TOKENS = 1280


@dataclass(frozen=True)
class Picture:
    base64: str = field(repr=False)

    @property
    def data(self):
        return base64.b64decode(self.base64)


@dataclass(kw_only=True)
class Call:
    task: str
    protocol: str
    path: str
    headers: dict
    """With names in lower case."""
    body: dict = field(repr=False)
    size: int
    parts: list = field(repr=False)
    """Each a `str` or a `Picture`, the system prompt first."""
    schema: dict | None = field(repr=False)
    fault: str | None = None
    reply: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    """Reasoning included."""
    reasoning_tokens: int = 0
    started_at: float = field(default_factory=time.monotonic)
    ended_at: float | None = None
    hung_up_at: float | None = None
    """When the client closed the connection, if it did so before the answer's end."""

    @property
    def prompt(self):
        return prompt_of(self.parts)

    @property
    def pictures(self):
        return [part for part in self.parts if isinstance(part, Picture)]


def prompt_of(parts):
    return "\n".join(part for part in parts if isinstance(part, str))


def text_tokens(text):
    """One for each CJK character, and one for four of any other. A run of spaces is one."""
    narrow, wide = re.subn(f"[{WIDE}]", "", re.sub(r"\s+", " ", text))
    return wide + math.ceil(len(narrow) / 4)


def split_tokens(text):
    return re.findall(f"[{WIDE}]|[^{WIDE}]{{1,4}}", text)


@lru_cache(maxsize=256)
def part_tokens(part):
    if isinstance(part, str):
        return text_tokens(part)
    try:
        width, height = Image.open(io.BytesIO(part.data)).size
    except UnidentifiedImageError:
        return MOST_IMAGE_TOKENS
    return min(math.ceil(width / PATCH) * math.ceil(height / PATCH), MOST_IMAGE_TOKENS)
