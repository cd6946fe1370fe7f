from collections.abc import Iterable

from venus.record import Record


class Usage(Record):
    """What model calls consumed."""

    calls: int = 0
    input_tokens: int = 0
    """Cached ones included."""
    cached_tokens: int = 0
    output_tokens: int = 0
    """Reasoning included."""
    cost: float | None = 0
    """An estimate in US dollars; None where a price is unknown."""
    seconds: float = 0


def total_usage(usages: Iterable[Usage]) -> Usage:
    parts = list(usages)
    costs = [part.cost for part in parts if part.cost is not None]
    return Usage(
        calls=sum(part.calls for part in parts),
        input_tokens=sum(part.input_tokens for part in parts),
        cached_tokens=sum(part.cached_tokens for part in parts),
        output_tokens=sum(part.output_tokens for part in parts),
        cost=sum(costs) if len(costs) == len(parts) else None,
        seconds=sum(part.seconds for part in parts),
    )
