"""The channel layer of a site that is one process."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from channels.layers import InMemoryChannelLayer


class LocalLayer(InMemoryChannelLayer):
    """Channels' own walks every channel and group, and copies the message, on each send.

    With hundreds of live reviews that costs more than the reviews do. Receivers here share one
    message, so they must not change it.
    """

    _cleaned_at = 0.0

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in self.groups.get(group, ()):
            with suppress(asyncio.QueueFull):
                queue = self.channels.get(channel) or self.channels.setdefault(
                    channel, asyncio.Queue(self.capacity)
                )
                queue.put_nowait((time.time() + self.expiry, message))

    def _clean_expired(self) -> None:
        if time.monotonic() - self._cleaned_at > 1:
            self._cleaned_at = time.monotonic()
            super()._clean_expired()  # type: ignore[misc]
