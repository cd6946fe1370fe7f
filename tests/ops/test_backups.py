import shutil

import pytest
from django.core.management import call_command
from django.db.migrations.recorder import MigrationRecorder

from uploads.models import Photo
from uploads.storage import storage
from venus.errors import Refused
from venus_site.backups import backup_restore, backup_write


@pytest.fixture
def photo(transactional_db, owner, make_photo):
    return make_photo(owner)


@pytest.fixture
def backup(photo, tmp_path):
    assert backup_write(tmp_path / "site.tar", with_photos=True) == []
    return tmp_path / "site.tar"


@pytest.fixture
def emptied(backup, photo, settings):
    call_command("flush", interactive=False)
    shutil.rmtree(settings.PHOTO_FOLDER / photo.prefix)


def test_a_restore_brings_back_each_value_and_file(photo, backup, emptied):
    backup_restore(backup)

    restored = Photo.objects.get()
    assert (restored.created_at, restored.measurements) == (photo.created_at, photo.measurements)
    assert restored.owner.email == "owner@example.org"
    assert len(storage().read(restored.original_key)) == photo.size


def test_a_site_with_accounts_is_not_overwritten(backup):
    with pytest.raises(Refused, match="has accounts already"):
        backup_restore(backup)


@pytest.mark.parametrize("kept", [0, 0.5, 0.97])
def test_a_backup_that_was_cut_short_restores_nothing(backup, emptied, kept):
    data = backup.read_bytes().rstrip(b"\0")
    backup.write_bytes(data[: int(len(data) * kept)])

    with pytest.raises(Refused, match="not a whole backup"):
        backup_restore(backup)
    assert not Photo.objects.exists()


def test_a_backup_of_another_version_is_refused(backup, emptied, monkeypatch):
    monkeypatch.setattr(MigrationRecorder, "applied_migrations", lambda _: [("uploads", "0002")])

    with pytest.raises(Refused, match="version of Venus that made it"):
        backup_restore(backup)


def test_a_missing_file_is_named_and_the_rest_is_kept(photo, settings, tmp_path):
    (settings.PHOTO_FOLDER / photo.original_key).unlink()

    assert backup_write(tmp_path / "site.tar", with_photos=True) == [photo.original_key]
    assert (tmp_path / "site.tar").exists()
