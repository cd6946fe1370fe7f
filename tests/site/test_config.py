import os

import pytest

from tests.site.reference import PAGE, current_page
from venus.errors import Misconfigured
from venus_site.config import load_config
from venus_site.data_folder import open_data_folder


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("VENUS_")]:
        monkeypatch.delenv(name)
    return tmp_path / ".env"


def test_the_settings_reference_is_current():
    assert PAGE.read_text() == current_page(), "Run: python -m tests.site.reference"


def test_a_file_saved_on_windows_reads_like_a_clean_one(env_file):
    text = 'VENUS_MODEL=tiny\nVENUS_API_KEY="k 1"\nexport VENUS_QUOTA = 2 GB # each\nOTHER=1\n'
    env_file.write_text(text)
    clean = load_config()

    env_file.write_text(text, encoding="utf-8-sig", newline="\r\n")

    assert load_config() == clean
    assert (clean.model, clean.api_key.get_secret_value(), clean.quota) == ("tiny", "k 1", 2e9)


def test_a_file_in_another_encoding_is_named(env_file):
    env_file.write_text("VENUS_MODEL=tiny", encoding="utf-16")

    with pytest.raises(Misconfigured, match=r"\.env as UTF-8"):
        load_config()


def test_the_environment_wins_and_an_empty_value_is_unset(env_file, monkeypatch):
    env_file.write_text("VENUS_MODEL=from-file\nVENUS_CALL_TIMEOUT=\n")
    monkeypatch.setenv("VENUS_MODEL", "from-shell")
    monkeypatch.setenv("VENUS_PROVIDER", "")

    config = load_config()

    assert (config.model, config.call_timeout, config.provider) == ("from-shell", 45, "builtin")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("VENUS_PROVIDER=hunter2", "VENUS_PROVIDER"),
        ("VENUS_CALL_TIMEOUT=0", "VENUS_CALL_TIMEOUT"),
        ("VENUS_CALL_TIMEOUT=nan", "VENUS_CALL_TIMEOUT"),
        ("VENUS_DAILY_CAP=-1", "VENUS_DAILY_CAP"),
        ("VENUS_QUOTA=500", "VENUS_QUOTA.*unit"),
        ("VENUS_BASE_URL=hunter2:11434", "VENUS_BASE_URL"),
        ("VENUS_PUBLIC_URL=https://example.org/hunter2", "VENUS_PUBLIC_URL"),
        ("VENUS_DATABASE_URL=mysql://me:hunter2@db/venus", "VENUS_DATABASE_URL"),
        ("VENUS_SECRET_KEY=hunter2", "VENUS_SECRET_KEY"),
        ("VENUS_OPEN_SIGNUP=true\nVENUS_PROVIDER=openai", "VENUS_DAILY_CAP"),
        ("VENUS_S3_BUCKET=photos", "VENUS_S3_ACCESS_KEY_ID"),
        ("VENUS_S3_ENDPOINT_URL=http://127.0.0.1:9000", "VENUS_S3_BUCKET"),
        ("VENUS_MAIL_URL=smtp://me:hunter2@mail", "VENUS_PUBLIC_URL"),
    ],
)
def test_a_bad_value_is_named_and_not_repeated(env_file, line, named):
    env_file.write_text(line)

    with pytest.raises(Misconfigured, match=named) as error:
        load_config()

    assert "hunter2" not in error.value.message


def test_the_secret_key_is_made_once_and_is_private(tmp_path):
    key = open_data_folder(tmp_path / "a")

    assert key == open_data_folder(tmp_path / "a") != open_data_folder(tmp_path / "b")
    assert len(key) >= 50
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o700
    assert (tmp_path / "a" / "secret-key").stat().st_mode & 0o777 == 0o600


def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "file").touch()

    with pytest.raises(Misconfigured, match="VENUS_DATA_DIR"):
        open_data_folder(tmp_path / "file")
