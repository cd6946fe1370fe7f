"""A cast of users, their photos, and real servers."""

import os
import shutil
import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.servers import Minio, free_port, wait_for

VENUS = [sys.executable, "-c", "from venus_site.cli import main; main(prog_name='venus')"]


def jpeg_bytes(seed=0, size=(640, 480), **options):
    """Soft patches of color with some grain, the same for the same seed."""
    random = np.random.default_rng(seed)
    patches = Image.fromarray(random.integers(30, 225, (6, 8, 3), dtype=np.uint8))
    pixels = np.asarray(patches.resize(size, Image.Resampling.BILINEAR))
    buffer = BytesIO()
    grain = random.integers(0, 12, (size[1], size[0], 1), dtype=np.uint8)
    Image.fromarray(pixels + grain).save(buffer, "JPEG", **options)
    return buffer.getvalue()


@pytest.fixture
def owner(db):
    """Owns the photos and reviews of a test. Not the site's owner: just a photographer."""
    from venus_site.accounts.models import User

    return User.objects.create_user("owner@example.org")


@pytest.fixture
def stranger(db):
    from venus_site.accounts.models import User

    return User.objects.create_user("stranger@example.org")


@pytest.fixture
def editor(db):
    from venus_site.accounts.models import User
    from venus_site.accounts.services import editor_appoint

    user = User.objects.create_user("editor@example.org")
    editor_appoint(user=user)
    return user


@pytest.fixture
def make_photo(db):
    from uploads.services import photo_from_bytes

    def make(owner, seed=0):
        return photo_from_bytes(owner=owner, data=jpeg_bytes(seed), name=f"photo-{seed}.jpg")

    return make


class Site:
    """`venus` commands on a data folder of their own. `env` holds variables by their full names."""

    def __init__(self, folder, **env):
        self.folder = folder
        self.data_dir = folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        (folder / "weights").mkdir(exist_ok=True)
        self.env = {
            **{name: value for name, value in os.environ.items() if not name.startswith("VENUS_")},
            "VENUS_DATA_DIR": str(self.data_dir),
            "VENUS_WEIGHTS": str(folder / "weights"),
            "VENUS_DOWNLOAD_WEIGHTS": "false",
            **{name: str(value) for name, value in env.items()},
        }

    def start(self, *options):
        """Sets `sign_in_link`, which is None once the owner has a password."""
        out = self.folder / "serve.out"
        with out.open("w") as stdout, (self.folder / "serve.log").open("a") as stderr:
            self.process = self.spawn(
                "serve", "--port", str(self.port), *options, stdout=stdout, stderr=stderr
            )

        def address():
            assert self.process.poll() is None, self.log
            return [word for word in out.read_text().split() if word.startswith("http")]

        printed = wait_for(address, "the site to start")[0]
        self.sign_in_link = printed if "/link/" in printed else None
        return self

    def start_worker(self):
        """`venus worker`, in place of `venus serve`."""
        with (self.folder / "serve.log").open("a") as stderr:
            starts = self.log.count("Working the queue")
            self.process = self.spawn("worker", stderr=stderr)

        def working():
            assert self.process.poll() is None, self.log
            return self.log.count("Working the queue") > starts

        wait_for(working, "the worker to start")
        return self

    @property
    def log(self):
        return (self.folder / "serve.log").read_text()

    def kill(self):
        """As `kill -9` does."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def restart(self):
        """On the same port and data."""
        self.kill()
        return self.start()

    def spawn(self, *arguments, **options):
        return subprocess.Popen([*VENUS, *arguments], env=self.env, cwd=self.folder, **options)

    def run(self, *arguments):
        """Another command on the same data: `site.run("token").stdout`."""
        return subprocess.run(
            [*VENUS, *arguments],
            env=self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    """Migrating takes as long as all the rest of a site's start, so it is done once."""
    site = Site(tmp_path_factory.mktemp("migrated"))
    migrate = [sys.executable, "-c", "from venus_site.startup import open_site; open_site()"]
    subprocess.run(migrate, env=site.env, cwd=site.folder, check=True)
    return site.data_dir / "venus.sqlite3"


def _site_starter(tmp_path_factory, migrated_database):
    sites = []

    def start(*options, **env):
        sites.append(Site(tmp_path_factory.mktemp("site"), **env))
        sites[-1].data_dir.mkdir(mode=0o700)
        shutil.copy(migrated_database, sites[-1].data_dir)
        return sites[-1].start(*options)

    yield start
    for site in sites:
        site.kill()


start_site = pytest.fixture(_site_starter, name="start_site")
"""`start_site(VENUS_PROVIDER="openai")` runs a real `venus serve` until the test ends."""

start_module_site = pytest.fixture(_site_starter, name="start_module_site", scope="module")
"""The same, for a site that a module's tests share."""


def model_env(server_url):
    return {
        "VENUS_PROVIDER": "openai",
        "VENUS_MODEL": "scripted",
        "VENUS_BASE_URL": server_url,
        "VENUS_API_KEY": "dummy",
    }


def bucket_env(bucket):
    return {
        "VENUS_S3_BUCKET": bucket.name,
        "VENUS_S3_ENDPOINT_URL": bucket.endpoint,
        "VENUS_S3_ACCESS_KEY_ID": bucket.key_id,
        "VENUS_S3_SECRET_ACCESS_KEY": bucket.secret,
    }


@pytest.fixture(scope="session")
def minio():
    with Minio() as server:
        yield server
