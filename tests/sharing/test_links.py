import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from evaluations.models import Review
from evaluations.services import review_appeal, review_delete
from evaluations.sharing.models import Share
from tests.sharing.conftest import addresses_of, share_of
from uploads.services import photo_delete
from venus_site.accounts.services import account_delete

OPTIONS = {"title": "", "words": "screened", "camera": "on", "expires_at": "never"}


def post(visit, name, review, data=None):
    return visit.post(reverse(f"share-{name}", args=[review.pk]), data, follow=True)


def link_on(response):
    found = re.search(r'id="share-link" href="(.+?)">(.+?)<', response.text)
    assert not found or found[1] == found[2]
    return found and found[1]


def expire(share):
    Share.objects.filter(pk=share.pk).update(expires_at=timezone.now() - timedelta(seconds=1))


def switch_off(user):
    user.is_active = False
    user.save()


def test_a_review_is_private_until_it_is_shared(visit, visitor, finished):
    assert link_on(visit.get(finished.get_absolute_url())) is None
    assert not Share.objects.exists()

    link = link_on(post(visit, "start", finished))

    assert re.fullmatch(r"http://testserver/s/[0-9a-f]{32}/", link)
    assert 'id="verdict"' in visitor.get(link).text
    assert link_on(post(visit, "start", finished)) == link


ENDINGS = {
    "stopped": lambda share, visit: post(visit, "stop", share.review),
    "expired": lambda share, visit: expire(share),
    "review deleted": lambda share, visit: review_delete(review=share.review),
    "photo deleted": lambda share, visit: photo_delete(photo=share.review.photos[0]),
    "account deleted": lambda share, visit: account_delete(user=share.review.owner),
    "account switched off": lambda share, visit: switch_off(share.review.owner),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_page_and_pictures_stop_at_once(share, visit, visitor, ending):
    before = {address: visitor.get(address) for address in addresses_of(share)}
    for response in before.values():
        assert response.status_code == 200
        assert "no-store" in response["Cache-Control"]

    ENDINGS[ending](share, visit)

    for address in before:
        assert visitor.get(address, headers={"If-None-Match": "*"}).status_code == 404


@pytest.mark.parametrize("ending", ["stopped", "expired"])
def test_sharing_again_does_not_bring_the_old_link_back(share, visit, visitor, ending):
    ENDINGS[ending](share, visit)
    post(visit, "change", share.review, OPTIONS)

    link = link_on(post(visit, "start", share.review))

    assert visitor.get(link).status_code == 200
    assert visitor.get(share.get_absolute_url()).status_code == 404


def test_an_expiry_is_kept_when_other_options_change(share, visit):
    post(visit, "change", share.review, OPTIONS | {"expires_at": "7"})
    share.refresh_from_db()
    end = share.expires_at
    assert abs(end - timezone.now() - timedelta(days=7)) < timedelta(minutes=1)

    page = post(visit, "change", share.review, OPTIONS | {"expires_at": "keep", "title": "Dawn"})

    share.refresh_from_db()
    assert (share.title, share.expires_at) == ("Dawn", end)
    assert re.search(r'name="expires_at"[^>]*>\s*<option value="keep"', page.text)


def test_a_bad_option_keeps_what_was_typed_and_changes_nothing(share, visit):
    page = post(visit, "change", share.review, OPTIONS | {"title": "x" * 101, "indexed": "on"})

    assert page.status_code == 400
    assert "x" * 101 in page.text
    assert 'aria-invalid="true"' in page.text
    assert not Share.objects.get().indexed


def test_search_engines_are_kept_out_until_invited(share, visit, visitor):
    assert {visitor.get(a)["X-Robots-Tag"] for a in addresses_of(share)} == {"noindex"}
    assert 'content="noindex"' in visitor.get(share.get_absolute_url()).text

    post(visit, "change", share.review, OPTIONS | {"indexed": "on"})

    page = visitor.get(share.get_absolute_url())
    assert "X-Robots-Tag" not in page
    assert "noindex" not in page.text


def test_there_must_be_a_verdict_of_ones_own(visit, start, run):
    review = start()
    assert "no verdict to share" in post(visit, "start", review).text
    Review.objects.filter(pk=run(review).pk).update(batch="contest")
    assert "cannot be shared" in post(visit, "start", review).text
    assert not Share.objects.exists()


def test_during_an_appeal_the_link_works_and_can_be_stopped(share, visit, visitor, owner):
    review_appeal(review=share.review, by=owner, grounds="The blur is meant.")

    assert "Provisional" in visitor.get(share.get_absolute_url()).text
    assert "Stop sharing" in visit.get(share.review.get_absolute_url()).text


def test_links_name_the_public_address(finished, visit, visitor, settings):
    settings.VENUS = settings.VENUS.model_copy(update={"public_url": "https://venus.example"})
    path = share_of(finished).get_absolute_url()

    assert link_on(visit.get(finished.get_absolute_url())) == f"https://venus.example{path}"
    assert f'"og:image" content="https://venus.example{path}card.jpg"' in visitor.get(path).text


def test_only_the_shared_photos_have_an_address(share, visitor):
    for name in ("0.jpg", "2.jpg", "2-large.jpg", "full.jpg", "original"):
        assert visitor.get(share.get_absolute_url() + name).status_code == 404
