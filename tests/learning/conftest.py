import pytest

from evaluations import services
from evaluations.editors import routing
from evaluations.editors.models import Reason
from evaluations.editors.selectors import stamp_of
from evaluations.editors.services import blind_score_save, decision_make
from tests.engine.conftest import jury, picture, pictures
from tests.evaluations.conftest import model, queued, run, seat
from tests.site_fixtures import jpeg_bytes
from uploads.services import photo_from_bytes

__all__ = ["jury", "model", "picture", "pictures", "queued", "run", "seat"]


@pytest.fixture(autouse=True)
def no_audit(monkeypatch):
    monkeypatch.setattr(routing, "AUDIT_ONE_IN", 2**128)


@pytest.fixture
def reviewed(queued, run, owner):
    """Reviews a new photo, which is given the embedding that the image model would give it."""
    seeds = iter(range(1000))

    def reviewed(embedding, by=owner, name="photo.jpg", data=None, **asked):
        data = data or jpeg_bytes(next(seeds), size=(160, 120))
        photo = photo_from_bytes(owner=by, data=data, name=name)
        photo.embedding = None if embedding is None else embedding.tobytes()
        photo.save()
        asked = {"genre": "portrait"} | asked
        return run(services.review_start(by=by, photos=[photo], **asked).review)

    return reviewed


@pytest.fixture
def decide(editor):
    def decide(review, *, blind=5.0, reason="", **scores):
        verdict = review.version.verdict
        item = routing.queue_add(review=review, reason=Reason.ASKED)
        first = dict.fromkeys(verdict.dimensions, blind)
        blind_score_save(item=item, editor=editor, genre=verdict.genre, scores=first)
        decision_make(
            item=item, editor=editor, stamp=stamp_of(review), scores=scores, reason=reason
        )
        review.refresh_from_db()

    return decide


@pytest.fixture
def desk(client, editor):
    client.force_login(editor)
    return client
