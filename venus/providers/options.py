"""A provider's options, as people type them."""

import re
from collections.abc import Mapping
from urllib.parse import SplitResult, urlsplit

from pydantic import ValidationError

from venus.errors import Misconfigured
from venus.providers.prices import Price
from venus.text import Phrase

_ROUTE = re.compile(r"(/(chat/completions|responses|messages|interactions))?/*$")


def read_base_url(typed: str) -> SplitResult:
    """Without the route that people copy along with it. Errors never quote it: it may hold keys."""
    try:
        url = urlsplit(typed.strip())
        whole = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        whole = False
    if not whole or re.search(r"[\x00-\x20]", typed.strip()):
        raise Misconfigured(
            Phrase("The model's base URL must look like https://host/v1 or http://host:port/v1.")
        )
    if "@" in url.netloc or url.query or url.fragment:
        raise Misconfigured(
            Phrase(
                "The model's base URL cannot hold a password or anything after “?” or “#”. "
                "Set the API key by itself."
            )
        )
    host = url.netloc.lower().removesuffix(":443" if url.scheme == "https" else ":80")
    return url._replace(netloc=host, path=_ROUTE.sub("", url.path, count=1))


def read_key(typed: str) -> str:
    key = typed.strip()
    if not (key.isascii() and key.isprintable()):
        raise Misconfigured(
            Phrase("The API key holds a line break or a character that no key has. Copy it again.")
        )
    return key


def check_choice(setting: str, value: str | None, choices: tuple[str, ...]) -> None:
    if value is not None and value not in choices:
        raise Misconfigured(
            Phrase(
                "{setting} cannot be “{value}”. Choose one of: {choices}.",
                setting=setting,
                value=str(value),
                choices=", ".join(choices),
            )
        )


def read_price(price: Price | Mapping[str, float] | None) -> Price | None:
    try:
        return None if price is None else Price.model_validate(price)
    except ValidationError:
        raise Misconfigured(
            Phrase(
                "A price needs “input” and “output”, and may have “cached”: each in US dollars "
                "for a million tokens."
            )
        ) from None


def check_positive(**settings: float | None) -> None:
    for setting, value in settings.items():
        if value is not None and not value > 0:
            raise Misconfigured(Phrase("{setting} must be above 0.", setting=setting))
