import io
import json
import zipfile

import pytest
from django.apps import apps
from django.db.models import ForeignObjectRel

from evaluations import services
from evaluations.sharing.services import share_start
from tests.contests.conftest import judge, make_contest
from tests.evaluations.conftest import finished, model, photo, queued, run, seat, start, visit
from tests.library.conftest import downloaded
from tests.site_fixtures import jpeg_bytes
from uploads.models import Photo
from uploads.storage import storage
from uploads.storage.base import CHUNK
from venus_site.accounts.models import User
from venus_site.accounts.services import account_delete, digest, token_create

__all__ = ["finished", "make_contest", "model", "photo", "queued", "run", "seat", "start", "visit"]

EXPORTED = {
    *("ApiToken", "Photo", "Review", "Card", "Spending", "StateChange", "VerdictVersion"),
    *("BlindScore", "Act", "Rating", "Contest", "Score"),
}
BOOKKEEPING = {
    *("SignInLink", "EmailAddress", "LogEntry", "User_groups", "User_user_permissions"),
    *("Upload", "IdempotencyKey", "QueueItem", "Editor"),
}


@pytest.fixture
def export(visit):
    return lambda: zipfile.ZipFile(
        io.BytesIO(b"".join(downloaded(visit.post("/accounts/export/"))))
    )


def test_every_table_that_names_a_user_has_been_thought_of():
    relations = User._meta.get_fields(include_hidden=True)
    named = {r.related_model.__name__ for r in relations if isinstance(r, ForeignObjectRel)}

    assert named == EXPORTED | BOOKKEEPING, "Add it to venus_site/accounts/export.py."


def test_it_holds_originals_verdicts_transcripts_shares_and_contests(
    export, finished, photo, make_contest
):
    share = share_start(review=finished, origin="http://testserver")
    contest = judge(make_contest({"entry.jpg": jpeg_bytes(7)}))

    archive = export()

    assert archive.testzip() is None
    assert archive.read(f"photos/{photo.pk}/photo-0.jpg") == jpeg_bytes(0)
    review = json.loads(archive.read(f"reviews/{finished.pk}.json"))
    assert review["verdicts"][0]["critique"] == finished.version.verdict.critique
    assert len(review["transcript"]) == finished.entries.count() > 3
    assert review["share"]["link"].endswith(share.get_absolute_url())
    [entry] = json.loads(archive.read(f"contests/{contest.pk}/contest.json"))["entries"]
    assert f"reviews/{entry['review']}.json" in archive.namelist()
    assert b"entry.jpg" in archive.read(f"contests/{contest.pk}/ranking.csv")
    assert b"photo-0.jpg" in archive.read("reviews.csv")


def test_it_holds_no_secret_and_nothing_of_others(
    export, finished, start, run, owner, stranger, editor, make_photo
):
    theirs = run(start(by=stranger, photos=[make_photo(stranger, 5)]))
    services.verdict_append(review=finished, verdict=finished.version.verdict, author=editor)
    token = token_create(user=owner)

    archive = export()

    everything = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    assert owner.email.encode() in everything
    for secret in (theirs.pk, "photo-5", stranger.email, editor.email, digest(token)):
        assert str(secret).encode() not in everything
    assert owner.password.encode() not in everything


def test_a_lost_file_or_an_odd_name_spoils_nothing(export, photo, owner, make_photo):
    storage().remove(photo.prefix)
    odd = make_photo(owner, 1)
    Photo.objects.filter(pk=odd.pk).update(name="..")

    archive = export()

    assert b"photo-0.jpg is missing" in archive.read("README.txt")
    assert archive.read(f"photos/{odd.pk}/original") == jpeg_bytes(1)


def test_a_large_file_is_sent_a_piece_at_a_time(visit, photo):
    storage().save(photo.original_key, io.BytesIO(bytes(5 * CHUNK)))

    sizes = list(map(len, downloaded(visit.post("/accounts/export/"))))

    assert max(sizes) < 1.1 * CHUNK
    assert sum(sizes) > 5 * CHUNK


def test_deleting_the_account_leaves_nothing_of_it(finished, photo, owner, make_contest, settings):
    share_start(review=finished, origin="http://testserver")
    judge(make_contest({"entry.jpg": jpeg_bytes(7)}))

    account_delete(user=owner)

    ours = [m for m in apps.get_models() if not m.__module__.startswith("django.")]
    left = {m.__name__: list(m._default_manager.values()) for m in ours}
    # The site's own house, the day's cost with no name on it, and notes for the sweep.
    assert {name for name, rows in left.items() if rows} <= {"House", "Spending", "Leftover"}
    assert [house["batch"] for house in left["House"]] == [""]
    assert not (settings.PHOTO_FOLDER / photo.prefix).exists()
