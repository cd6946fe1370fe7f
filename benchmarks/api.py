"""A review through the API of a real `venus serve`, on a scripted model that answers at once.

python -m benchmarks.api

So it times Venus alone. Each time is the best of several new photos. The server's memory is read
from /proc, so this needs Linux.
"""

import base64
import json
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2

from tests.model_server import ModelServer
from tests.site_fixtures import Site, jpeg_bytes

RUNS = 5
SIZES = {"1 MP": (1200, 800), "24 MP": (6000, 4000)}


def main() -> None:
    with ModelServer() as model, tempfile.TemporaryDirectory() as folder:
        site = Site(
            Path(folder),
            VENUS_PROVIDER="openai",
            VENUS_MODEL="scripted",
            VENUS_BASE_URL=model.url,
            VENUS_API_KEY="dummy",
        )
        try:
            headers = {"Authorization": f"Bearer {site.start().run('token').stdout.strip()}"}
            options = {"headers": headers, "timeout": 120, "trust_env": False}
            with httpx2.Client(base_url=f"{site.url}/api", **options) as api:
                report(api, Path(f"/proc/{site.process.pid}"))
        finally:
            site.kill()


def report(api: httpx2.Client, process: Path) -> None:
    api.post("/evaluate", content=core_body(jpeg_bytes())).raise_for_status()
    print("| Photo | Body | File to id | `data:` URL to result | Again | Memory | Longest stall |")
    print("|---|---|---|---|---|---|---|")
    for name, size in SIZES.items():
        jpeg = jpeg_bytes(size=size, quality=97)
        rows = [measure(api, process, jpeg + bytes([run])) for run in range(RUNS)]
        *times, memories = zip(*rows, strict=True)
        submit, result, again, stall = map(min, times)
        memory = max(memories)  # A later run may only reuse what an earlier one freed.
        print(
            f"| {name} | {len(core_body(jpeg)) / 1e6:.1f} MB | {submit:.2f} s | {result:.2f} s "
            f"| {again:.2f} s | {memory:.0f} MB | {stall * 1000:.0f} ms |"
        )


def measure(api: httpx2.Client, process: Path, jpeg: bytes) -> tuple[float, ...]:
    submit, response = timed(api, "/reviews", files={"photos": jpeg + b"file"})
    api.get(f"/reviews/{response.json()['id']}/events")
    body = core_body(jpeg)
    result, _ = timed(api, "/evaluate", content=body)
    (process / "clear_refs").write_text("5")  # Resets the peak.
    before = peak(process)
    again, _ = timed(api, "/evaluate", content=body)
    memory = peak(process) - before
    with bystander(api) as waits:
        timed(api, "/evaluate", content=core_body(jpeg + b"watched"))
    return submit, result, again, max(waits), memory


def core_body(jpeg: bytes) -> bytes:
    return json.dumps({"imageUrl": f"data:;base64,{base64.b64encode(jpeg).decode()}"}).encode()


def timed(api: httpx2.Client, path: str, **body: Any) -> tuple[float, httpx2.Response]:
    began = time.perf_counter()
    response = api.post(path, **body).raise_for_status()
    return time.perf_counter() - began, response


def peak(process: Path) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())[0]) / 1000


@contextmanager
def bystander(api: httpx2.Client) -> Iterator[list[float]]:
    """How long another client's small requests take meanwhile."""
    waits: list[float] = []
    done = threading.Event()

    def ask() -> None:
        while not done.wait(0.01):
            waits.append(api.get("/metadata").elapsed.total_seconds())

    (thread := threading.Thread(target=ask)).start()
    try:
        yield waits
    finally:
        done.set()
        thread.join()


if __name__ == "__main__":
    main()
