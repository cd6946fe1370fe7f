"""The socket behind a review's page. It only watches: closing it stops nothing."""

import asyncio
import logging
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import parse_qsl

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from evaluations.admission import review_place
from evaluations.database import in_database
from evaluations.display.page import LivePanels, page_context, parts_changed, stamp, stored_progress
from evaluations.models import Review
from evaluations.progress import Progress
from evaluations.relay import Batch, watch
from evaluations.selectors import review_owned_by
from venus.text import LANGUAGES

logger = logging.getLogger(__name__)


class ReviewConsumer(AsyncWebsocketConsumer):
    # `watch` has its own channel.
    channel_layer_alias = ""
    _following: asyncio.Task[None] | None = None

    async def dispatch(self, message: dict[str, Any]) -> None:
        """Channels' own first visits a thread, to close a connection that is never opened here."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self._user: Any = self.scope["user"]
        self._review_id = self.scope["url_route"]["kwargs"]["review_id"]
        query = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
        self._language = query["language"] if query.get("language") in LANGUAGES else "en"
        self._stamp = query.get("stamp", "")
        self._accepted = False
        self._place: int | None = None
        self._panels: LivePanels | None = None
        self._following = asyncio.create_task(self._follow())

    async def disconnect(self, code: int) -> None:
        if self._following:
            self._following.cancel()

    async def _follow(self) -> None:
        translation.activate(self._language)
        try:
            async with aclosing(watch(self._review_id)) as news:
                async for batch in news:
                    fragments = self._advance(batch) if batch else await self._refresh()
                    if fragments is None:
                        break
                    if not self._accepted:
                        await self.accept()
                        self._accepted = True
                    if fragments:
                        await self.send(fragments)
        except OSError:
            pass  # As ASGI has it, the browser left.
        except Exception:
            logger.exception("The page of review %s could not be updated.", self._review_id)
        with suppress(OSError):
            await self.close()

    def _advance(self, batch: Batch) -> str:
        if self._panels is None:
            return ""
        if batch.whole:
            self._progress = Progress()
        for event in batch.events:
            self._progress.add(event)
        return self._placed(None) + self._panels.changes(self._progress)

    def _placed(self, place: int | None) -> str:
        before, self._place = self._place, place
        if place == before or self._panels is None:
            return ""
        return render_to_string("evaluations/_place.html", {"place": place})

    async def _refresh(self) -> str | None:
        """None for anyone but the owner, and once the review is deleted or they sign out."""
        if not self._user.is_authenticated or not (standing := await in_database(self._read)):
            return None
        fragments, place = standing
        # Never empty: the page takes silence for a lost connection.
        return fragments + self._placed(place) or " "

    def _read(self) -> tuple[str, int | None] | None:
        """What the page lacks, and the review's place in the queue."""
        review, session = review_owned_by(self._user.pk, self._review_id), self.scope["session"]
        if review is None or (self._accepted and not session.exists(session.session_key or "")):
            return None
        if self._accepted and stamp(review) == self._stamp:
            return "", review_place(review)
        with translation.override(self._language):
            return self._load(review), review_place(review)

    def _load(self, review: Review) -> str:
        """Its templates may query the database."""
        self._progress, fragments = stored_progress(review), ""
        if parts := parts_changed(self._stamp, stamp(review)):
            csrf_token = self.scope["cookies"].get(settings.CSRF_COOKIE_NAME)
            reader = {"user": self._user, "csrf_token": csrf_token}
            context = page_context(review, self._progress) | reader
            fragments = "".join(render_to_string(part, context) for part in parts)
        self._panels = LivePanels(review) if review.is_open else None
        self._stamp = stamp(review)
        if self._panels and self._progress.speeches:
            fragments += self._panels.changes(self._progress)
        return fragments
