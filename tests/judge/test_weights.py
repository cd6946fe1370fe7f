import asyncio
import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from venus.jurors.builtin import BuiltinJudge, weights

START = 1000
VALUES = np.arange(600_000, dtype="<f4")
MODEL = bytes(START) + VALUES.tobytes()


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        self.server.asked.append(first)
        body = MODEL[first : last + 1]
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.breaks_at])

    def log_message(self, *args):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.status, server.breaks_at = [], 206, None
        url, checksum = (
            f"http://127.0.0.1:{server.server_port}/",
            hashlib.sha256(VALUES).hexdigest(),
        )
        server.release = weights.Release(url, START, VALUES.nbytes, checksum)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def obtain(hub, tmp_path):
    return partial(weights.obtain, tmp_path, download=True, on_progress=None, release=hub.release)


def test_weights_are_fetched_once_however_many_ask(hub, obtain):
    progress = []
    with ThreadPoolExecutor() as pool:
        asking = [pool.submit(obtain, on_progress=lambda *p: progress.append(p)) for _ in range(4)]

    assert all(np.array_equal(future.result(), VALUES) for future in asking)
    assert hub.asked == [START]
    assert progress[-1] == (VALUES.nbytes, VALUES.nbytes)


def test_a_broken_download_resumes(hub, obtain, tmp_path):
    hub.breaks_at = 1_500_000
    with pytest.raises(weights.NoWeights, match="resumes"):
        obtain()
    assert not weights.present(tmp_path)
    hub.breaks_at = None

    assert np.array_equal(obtain(), VALUES)
    assert hub.asked[1] > START


def test_a_download_with_the_wrong_checksum_is_discarded(hub, obtain, tmp_path):
    with pytest.raises(weights.NoWeights, match="checksum"):
        obtain(release=replace(hub.release, sha256="0" * 64))

    assert not [path for path in tmp_path.iterdir() if path.stat().st_size]


def test_a_damaged_file_is_fetched_again(obtain, tmp_path):
    (tmp_path / weights.OWN_FILE).write_bytes(bytes(VALUES.nbytes))

    assert np.array_equal(obtain(), VALUES)


def test_the_models_ordinary_file_serves_too(hub, obtain, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(MODEL)

    assert np.array_equal(obtain(), VALUES)
    assert hub.asked == []


def test_a_failed_download_is_tried_once_and_the_judge_goes_on(hub, tmp_path, monkeypatch, caplog):
    hub.status = 503
    monkeypatch.setattr(weights, "obtain", partial(weights.obtain, release=hub.release))
    judge = BuiltinJudge(tmp_path)
    hoped_for = judge.fingerprint

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: asyncio.run(judge.warm()), range(4)))

    assert hub.asked == [START]
    assert not judge.loaded
    assert "measurements alone" in judge.name
    assert judge.fingerprint != hoped_for
    assert "HTTP 503" in caplog.text
