"""Server-sent events, as many at a time as have arrived.

httpx2's `EventSource` hands them over one by one, which takes several times as long for each token.
"""

import re
from collections.abc import AsyncGenerator, AsyncIterable

LONGEST_EVENT = 1 << 22

_DATA = re.compile("^data: ?(.*)", re.MULTILINE)


async def event_data(stream: AsyncIterable[str]) -> AsyncGenerator[list[str], None]:
    """An event in which the stream ends is not whole, and is left out."""
    rest = ""
    async for arrived in stream:
        *events, rest = (rest + arrived).replace("\r\n", "\n").split("\n\n")
        if len(rest) > LONGEST_EVENT:
            raise ValueError("An event has no end.")
        if whole := [data for event in events if (data := "\n".join(_DATA.findall(event)))]:
            yield whole
