"""The one way from a submission to a review, for every route."""

import asyncio
from dataclasses import dataclass

from channels.db import database_sync_to_async

from evaluations.api.errors import invalid
from evaluations.api.hooks import after_hook
from evaluations.api.models import KEY_LENGTH
from evaluations.api.services import Keyed, review_leave, review_submit, review_under
from evaluations.api.sources import photos_from
from evaluations.api.submission import Submission
from evaluations.api.wire import Request
from evaluations.models import Review
from venus.text import Phrase


@dataclass
class Admitted:
    submission: Submission
    """As the hook left it."""
    review: Review
    reused: bool
    request: Request
    while_connected: bool

    def leave(self) -> None:
        """The connection has ended. It blocks, and a repeat counts once."""
        if self.while_connected:
            self.while_connected = False
            review_leave(review=self.review, by=self.request.auth)


async def admit(request: Request, submission: Submission, *, core: bool = False) -> Admitted:
    """On Core's routes, a review is a standard debate, which lasts while its client is connected.

    A client that sends an idempotency key means to come back, so its review always goes on.
    """
    keyed = await database_sync_to_async(_keyed)(request, submission)
    submission = await after_hook(request, submission)
    user, while_connected = request.auth, core and not keyed
    if keyed and (earlier := await database_sync_to_async(review_under)(keyed, by=user)):
        return Admitted(submission, *earlier, request, while_connected)
    photos = await photos_from(submission.photos, user)

    def submit() -> Admitted:
        started = review_submit(
            by=user,
            photos=photos,
            keyed=keyed,
            while_connected=while_connected,
            debated=core,
            language=request.LANGUAGE_CODE,
            **submission.options | ({"depth": "standard"} if core else {}),
        )
        return Admitted(submission, *started, request, while_connected)

    submitting: asyncio.Future[Admitted] = asyncio.ensure_future(database_sync_to_async(submit)())
    try:
        return await asyncio.shield(submitting)
    except asyncio.CancelledError:
        # The client has gone, but a thread cannot be called back.
        await database_sync_to_async((await submitting).leave)()
        raise


def _keyed(request: Request, submission: Submission) -> Keyed | None:
    key = request.headers.get("Idempotency-Key")
    if key is None:
        return None
    if not (0 < len(key) <= KEY_LENGTH and key.isprintable()):
        reason = Phrase("It has 1 to {most} printable characters", most=KEY_LENGTH)
        raise invalid("Idempotency-Key", reason)
    return Keyed(key, submission.fingerprint(request.LANGUAGE_CODE))
