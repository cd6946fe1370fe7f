import pytest
from django.test import Client

from evaluations.services import verdict_append
from evaluations.sharing.services import share_start
from tests.evaluations.conftest import (  # noqa: F401
    finished,
    model,
    photo,
    queued,
    run,
    seat,
    start,
    visit,
)


def share_of(review, **options):
    share = share_start(review=review, origin="http://testserver")
    for name, value in options.items():
        setattr(share, name, value)
    share.save()
    return share


def reword(review, **fields):
    """As if the jury had said this."""
    verdict_append(
        review=review, verdict=review.version.verdict.model_copy(update=fields), author=None
    )
    review.refresh_from_db()


@pytest.fixture
def share(finished):  # noqa: F811
    return share_of(finished)


@pytest.fixture
def visitor():
    return Client()


def addresses_of(share):
    page = share.get_absolute_url()
    return [page + name for name in ("", "1.jpg", "1-large.jpg", "card.jpg", "poster.jpg")]
