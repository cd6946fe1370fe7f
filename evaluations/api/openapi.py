"""Describes the bodies that views read for themselves.

Ninja would parse them on the event loop, and takes only one media type to a route.
"""

from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import REF_TEMPLATE, OpenAPISchema
from pydantic import TypeAdapter

from evaluations.api.errors import Failure
from evaluations.api.models import KEY_LENGTH

_shapes: list[TypeAdapter[Any]] = []


class Api(NinjaAPI):
    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**where)
        _, found = TypeAdapter.json_schemas(
            [(shape, "validation", shape) for shape in _shapes], ref_template=REF_TEMPLATE
        )
        schema["components"]["schemas"] |= found["$defs"]
        return schema


def reference(shape: type) -> dict[str, str]:
    _shapes.append(TypeAdapter(shape))
    return {"$ref": REF_TEMPLATE.format(model=shape.__name__)}


FAILS = {
    "default": {
        "description": "An error",
        "content": {"application/json": {"schema": reference(Failure)}},
    }
}
_IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "description": "Sent again with the same request, it gives the same review.",
    "schema": {"type": "string", "maxLength": KEY_LENGTH},
}


def answers(media_type: str | None = None) -> dict[str, Any]:
    """A route's `openapi_extra`. With no `media_type`, its `response` describes success."""
    success: dict[int, Any] = {200: {"content": {media_type: {}}}} if media_type else {}
    return {"responses": success | FAILS}


def submits(bodies: dict[str, Any], media_type: str | None = None) -> dict[str, Any]:
    """The same, for a route that starts a review."""
    return answers(media_type) | {
        "parameters": [_IDEMPOTENCY_KEY],
        "requestBody": {"required": True, "content": bodies},
    }
