"""Requests and responses as bytes."""

from collections.abc import AsyncIterable
from typing import Any, TypeVar

from django.contrib.auth.models import AbstractBaseUser
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from evaluations.api.errors import invalid, refusal_of
from venus.text import Phrase

T = TypeVar("T")

SSE = "text/event-stream"
NDJSON = "application/x-ndjson"
MAX_VALUES = 20_000


class Request(HttpRequest):
    """What a view gets, once the middleware and the token check have run."""

    auth: AbstractBaseUser
    LANGUAGE_CODE: str


def read_json(request: HttpRequest) -> Any:
    """It blocks. `request.body` is left alone: it would keep a copy for as long as we stream."""
    return parse_json(request.read(), name=Phrase("The body"))


def parse_json(text: bytes, *, name: str) -> Any:
    # Parsing holds the interpreter's lock: one long string is quick, millions of values are not.
    if text.count(b",") > MAX_VALUES:
        raise invalid(name, Phrase("It has more than {most:,} values", most=MAX_VALUES))
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise invalid(name, Phrase("It is not JSON: {reason}", reason=str(error))) from None


def validated(shape: TypeAdapter[T], data: Any, *, strict: bool = False) -> T:
    try:
        return shape.validate_python(data, strict=strict)
    except ValidationError as error:
        raise refusal_of(error) from None


def encoded(data: Any, language: str) -> bytes:
    """One line of JSON, with the text of any record in `language`."""
    line = to_json(data, context={"language": language})
    # Some clients split lines as Unicode does.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return line


def json_response(request: Request, data: Any, status: int = 200) -> HttpResponse:
    body = encoded(data, request.LANGUAGE_CODE)
    return HttpResponse(body, status=status, content_type="application/json")


def stream_response(body: AsyncIterable[bytes], content_type: str) -> StreamingHttpResponse:
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(body, content_type=content_type, headers=headers)
