"""What a call cost, from the operator's price or the table that genai-prices ships."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import ConfigDict, NonNegativeFloat

from venus.record import Record


@dataclass(frozen=True, kw_only=True)
class Tokens:
    input: int
    """Cache reads and writes included."""
    output: int
    """Reasoning included."""
    cached: int = 0
    cache_written: int = 0


Pricer = Callable[[Tokens], float | None]


class Price(Record):
    """US dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid")

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached: NonNegativeFloat | None = None
    """For input read from the cache; by default, as other input."""

    def of(self, tokens: Tokens) -> float:
        cached = self.input if self.cached is None else self.cached
        fresh = tokens.input - tokens.cached
        return (fresh * self.input + tokens.cached * cached + tokens.output * self.output) / 1e6


def list_price(url: str, model: str) -> Pricer:
    """Slow the first time, as it loads the table. It never goes online."""
    from genai_prices import Usage, calc_price

    try:
        listed = calc_price(Usage(), model, provider_api_url=url)
    except LookupError:
        return lambda tokens: None

    def price(tokens: Tokens) -> float | None:
        usage = Usage(
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cache_read_tokens=tokens.cached,
            cache_write_tokens=tokens.cache_written,
        )
        try:
            return float(listed.model.calc_price(usage, listed.provider).total_price)
        except ValueError:  # The endpoint's counts contradict each other.
            return None

    return price
