"""Log lines, as text or JSON. Secrets are taken out last, so a library's line cannot leak one."""

import json
import logging
import re
from collections.abc import Iterable
from datetime import UTC, datetime

_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"
_SECRETS = [
    # A sign-in, share, reset or upload link: a long part of a path that is no id or file name.
    rf"(?<=/)(?!{_UUID})[\w:=%-]{{20,}}+(?!\.[a-z])",
    r"\bvenus_[0-9a-f]{48}",
    r"(?<=Bearer )[\w.~+/=-]{8,}",
    r"(?<=Signature=)[\w%]+",
    r"(?<=://)[^\s/@]+(?=@)",
]
SHORTEST_SECRET = 8
"""A shorter one is a placeholder, and hiding it would garble ordinary words."""


class TextFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        known = [re.escape(secret) for secret in secrets if len(secret) >= SHORTEST_SECRET]
        self._secrets = re.compile("|".join([*known, *_SECRETS]))

    def hide(self, text: str) -> str:
        return self._secrets.sub("[hidden]", text)

    def format(self, record: logging.LogRecord) -> str:
        return self.hide(super().format(record))


class JsonFormatter(TextFormatter):
    """One object to a line, with whatever was logged as `extra={"fields": ...}`."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        hidden = {key: self.hide(it) if isinstance(it, str) else it for key, it in line.items()}
        return json.dumps(hidden, ensure_ascii=False)
