from typing import Any

_MAPS = ("properties", "$defs")
_LISTS = ("anyOf", "allOf", "oneOf", "prefixItems")


def wire_schema(schema: dict[str, Any], refused: frozenset[str]) -> dict[str, Any]:
    """`schema` as an endpoint takes it. A refused keyword moves into the description."""
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}  # OpenAI and Gemini allow nothing beside a reference.
    wire: dict[str, Any] = {}
    moved = []
    for keyword, value in schema.items():
        if keyword in refused:
            moved.append(f"{keyword}: {value}")
        elif keyword in _MAPS:
            wire[keyword] = {name: wire_schema(inner, refused) for name, inner in value.items()}
        elif keyword in _LISTS:
            wire[keyword] = [wire_schema(inner, refused) for inner in value]
        elif keyword == "items":
            wire[keyword] = wire_schema(value, refused)
        elif keyword == "const":
            wire["enum"] = [value]  # It means the same, and Gemini has no `const`.
        elif keyword != "default":
            wire[keyword] = value
    if moved:
        wire["description"] = f"{schema.get('description', '')} ({', '.join(moved)})".lstrip()
    return wire
