"""The socket behind a review's page. It only watches: closing it stops nothing."""

import asyncio
import logging
from contextlib import aclosing
from typing import Any
from urllib.parse import parse_qsl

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
from evaluations.selectors import reviews_owned_by
from venus.text import LANGUAGES

logger = logging.getLogger(__name__)


class ReviewConsumer(AsyncWebsocketConsumer):
    # `watch` has its own channel.
    channel_layer_alias = ""
    _following: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        self._user: Any = self.scope["user"]
        self._review_id = self.scope["url_route"]["kwargs"]["review_id"]
        if await in_database(self._read) is None:
            await self.close()
            return
        query = dict(parse_qsl(self.scope["query_string"].decode("latin-1")))
        self._language = query["language"] if query.get("language") in LANGUAGES else "en"
        self._stamp = query.get("stamp", "")
        self._loaded = False
        self._place: int | None = None
        self._panels: LivePanels | None = None
        await self.accept()
        self._following = asyncio.create_task(self._follow())

    async def disconnect(self, code: int) -> None:
        if self._following:
            self._following.cancel()

    async def _follow(self) -> None:
        translation.activate(self._language)
        try:
            async with aclosing(watch(self._review_id)) as news:
                async for batch in news:
                    if batch:
                        if fragments := self._advance(batch):
                            await self.send(fragments)
                    elif standing := await in_database(self._read):
                        current, place = standing
                        # Sent even if empty: the page takes silence for a lost connection.
                        await self.send(await self._refresh(current) + self._placed(place) or " ")
                    else:
                        await self.close()
                        return
        except OSError:
            pass  # As ASGI has it, the browser left. Word of that is on its way.
        except Exception:
            logger.exception("The page of review %s could not be updated.", self._review_id)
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

    async def _refresh(self, current: str) -> str:
        if self._loaded and current == self._stamp:
            return ""
        review, self._progress, fragments = await in_database(self._load)
        self._loaded, self._stamp = True, stamp(review)
        self._panels = LivePanels(review) if review.is_open else None
        return fragments + (self._panels.changes(self._progress) if self._panels else "")

    def _read(self) -> tuple[str, int | None] | None:
        """The review's stamp, and its place in the queue.

        None for anyone but the owner, and once the review is deleted or they sign out.
        """
        session = self.scope["session"]
        if not self._user.is_authenticated or not session.exists(session.session_key or ""):
            return None
        own = Review.objects.filter(owner_id=self._user.pk, pk=self._review_id)
        review = own.only("state", "run", "version", "fixes", "batch", "changed_at").first()
        return (stamp(review), review_place(review)) if review else None

    def _load(self) -> tuple[Review, Progress, str]:
        """With the parts that the page lacks. Their templates may query the database."""
        review = reviews_owned_by(self._user.pk).get(pk=self._review_id)
        progress = stored_progress(review)
        if not (parts := parts_changed(self._stamp, stamp(review))):
            return review, progress, ""
        csrf_token = self.scope["cookies"].get(settings.CSRF_COOKIE_NAME)
        reader = {"user": self._user, "csrf_token": csrf_token}
        with translation.override(self._language):
            context = page_context(review, progress) | reader
            return review, progress, "".join(render_to_string(part, context) for part in parts)
