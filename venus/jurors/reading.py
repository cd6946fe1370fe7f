"""Finds the JSON in what a model wrote, so that its wrapping never costs a second call."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

import jiter
from pydantic import BaseModel, ValidationError

M = TypeVar("M", bound=BaseModel)

_WORD_KEYS = {"seen", "why", "text", "fixes", "comment"}


class InvalidReply(Exception):
    """Its message says what is wrong, in words that are fed back to the model."""


def split_thought(reply: str) -> tuple[str, str]:
    """The `<think>` block, which may be unfinished or lack its opening tag, and what follows."""
    thought, closed, rest = reply.partition("</think>")
    if closed or reply.lstrip().startswith("<think>"):
        return thought.lstrip().removeprefix("<think>"), rest
    return "", reply


def read_reply(reply: str, shape: type[M]) -> M:
    """The last JSON object in `reply` that has the right shape: models draft before they answer."""
    objects = list(_objects(reply))
    errors = []
    for candidate in reversed(objects):
        try:
            return shape.model_validate(candidate)
        except ValidationError as error:
            errors.append(error)
    if not errors:
        raise InvalidReply("it holds no complete JSON object")
    raise InvalidReply(problems_in(errors[0]))


def problems_in(error: ValidationError) -> str:
    problems = error.errors()[:6]
    return "; ".join(f"{'.'.join(map(str, p['loc']))[:80]}: {p['msg']}" for p in problems)


def read_partial(reply: str, targets: Collection[str]) -> tuple[dict[str, float], str]:
    """The scores and the words of an unfinished reply."""
    # A last number may be cut short: the 1 of 10.
    unfinished = reply[max(reply.find("{"), 0) :].rstrip("0123456789.")
    try:
        data = jiter.from_json(unfinished.encode(), partial_mode="trailing-strings")
    except ValueError:
        return {}, ""
    scores, lines = {}, []
    for owner, key, value in _leaves(data, owner="", key=""):
        if key in _WORD_KEYS and isinstance(value, str):
            lines.append(one_line(value))
        elif (
            key == "score" and owner in targets and type(value) in (int, float) and 0 <= value <= 10
        ):
            scores[owner] = round(float(value), 1)
    return scores, "\n".join(lines)


def one_line(text: str) -> str:
    """Without line breaks or control characters, which databases and terminals act on."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def _objects(text: str) -> Iterator[dict[str, Any]]:
    decoder = json.JSONDecoder(strict=False)
    start = text.find("{")
    while start >= 0:
        try:
            found, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            end = max(error.pos, start + 1)
        except (RecursionError, ValueError):
            return
        else:
            yield found
        start = text.find("{", end)


def _leaves(node: Any, *, owner: str, key: str) -> Iterator[tuple[str, str, Any]]:
    """Each plain value, with its key and the target that it speaks of."""
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _leaves(child, owner=str(node.get("target", key)), key=name)
    elif isinstance(node, list) and key not in _WORD_KEYS and (texts := _texts(node)):
        # A row: perhaps keys, then words, and at last the score.
        yield from ((key, "seen", text) for text in texts if not re.fullmatch("[a-z_0-9.]*", text))
        yield texts[0] if key == "challenges" else key, "score", node[-1]
    elif isinstance(node, list):
        for child in node:
            yield from _leaves(child, owner=owner, key=key)
    else:
        yield owner, key, node


def _texts(values: list[Any]) -> list[str]:
    return [value for value in values if isinstance(value, str)]
