"""The real settings, on a folder of their own and with nothing from the developer's machine."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from venus_site.config import Config

_folder = Path(tempfile.mkdtemp(prefix="venus-tests-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
(_folder / "weights").mkdir()

for _name in [name for name in os.environ if name.upper().startswith("VENUS_")]:
    del os.environ[_name]
os.environ.update(
    VENUS_DATA_DIR=str(_folder / "data"),
    VENUS_WEIGHTS=str(_folder / "weights"),
    VENUS_DOWNLOAD_WEIGHTS="false",
    AWS_EC2_METADATA_DISABLED="true",
)

_env_file, Config.model_config["env_file"] = Config.model_config["env_file"], None
from venus_site.settings import *  # noqa: E402, F403
from venus_site.settings import DATABASES  # noqa: E402

Config.model_config["env_file"] = _env_file

ALLOWED_HOSTS = ["testserver", "localhost", "127.0.0.1"]
# A file, as in real use: threads lock each other out of a database in memory.
DATABASES["default"]["TEST"] = {"NAME": str(_folder / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SERVESTATIC_AUTOREFRESH = True  # Or each test client would list all static files.
