"""Real PostgreSQL, Redis and S3 servers on loopback. Each can be stopped and started again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import urllib.request
import uuid
from pathlib import Path

from tests.needs import need


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(find, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return found


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debian]))
    need(found, f"{name} on PATH")
    return found


class Server:
    stop_signal = signal.SIGKILL
    process = None

    def __enter__(self):
        # Not pytest's folder, which PostgreSQL's own user could not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="venus-server-"))
        self.port = free_port()
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def prepare(self):
        pass

    def start(self):
        self.process = self.spawn(stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_for(self.ready, f"{type(self).__name__} to start")

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # As in a crash, but it takes its children with it.

    def prepare(self):
        self._user = "postgres" if os.getuid() == 0 else None  # It refuses to run as root.
        if self._user:
            shutil.chown(self.folder, self._user)
        subprocess.run(
            [program("initdb"), "-D", ".", "-U", "venus", "-A", "trust", "-E", "UTF8", "-N"],
            env={"LC_ALL": "C"},
            user=self._user,
            cwd=self.folder,
            check=True,
            capture_output=True,
        )

    def spawn(self, **options):
        listen = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return subprocess.Popen(
            [program("postgres"), "-D", self.folder, *listen, "-c", "fsync=off"],
            env={"LC_ALL": "C"},
            user=self._user,
            cwd=self.folder,
            **options,
        )

    def ready(self):
        import psycopg

        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, name):
        return f"postgresql://venus:dummy@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        import psycopg

        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def spawn(self, **options):
        listen = ["--bind", "127.0.0.1", "--port", str(self.port)]
        command = [program("redis-server"), *listen, "--save", ""]
        return subprocess.Popen(command, cwd=self.folder, **options)

    def ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Minio(Server):
    key = secret = "venustest"

    def __init__(self, **env):
        self.env = env

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def spawn(self, **options):
        address = f"127.0.0.1:{self.port}"
        return subprocess.Popen(
            [program("minio"), "server", "s3", "--certs-dir", self.folder, "--address", address],
            env={
                "HOME": str(self.folder),
                "MINIO_ROOT_USER": self.key,
                "MINIO_ROOT_PASSWORD": self.secret,
                "MINIO_UPDATE": "off",
                "MINIO_BROWSER": "off",
                **self.env,
            },
            cwd=self.folder,
            **options,
        )

    def ready(self):
        try:
            with urllib.request.urlopen(f"{self.url}/minio/health/cluster", timeout=2):
                return True
        except OSError:
            return False

    def new_bucket(self):
        from uploads.storage import Bucket

        bucket = Bucket(
            name=f"test-{uuid.uuid4()}",
            endpoint=self.url,
            public_endpoint=self.url,
            region="us-east-1",
            key_id=self.key,
            secret=self.secret,
        )
        bucket.client.create_bucket(Bucket=bucket.name)
        return bucket
