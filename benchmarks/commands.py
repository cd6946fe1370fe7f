"""The commands at small and large sizes, on the built-in judge: time and peak memory.

python -m benchmarks.commands
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.judge import QUALITY
from tests.site_fixtures import VENUS

START_SECONDS = 0.5


def run(*arguments: str | Path, repeat: int = 1) -> tuple[float, float]:
    """The best seconds, and the megabytes of that run."""
    results = []
    for _ in range(repeat):
        began = time.monotonic()
        process = subprocess.Popen([*VENUS, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"venus {arguments[0]} failed.")
        results.append((time.monotonic() - began, usage.ru_maxrss / 1024))
    return min(results)


def main() -> None:
    sample = sorted((QUALITY / "sample" / "images").iterdir())
    small = sorted(QUALITY.glob("[bo]*/images/*"))
    timings = {
        "--help": run("--help", repeat=5),
        "inspect, one photo": run("inspect", sample[0], repeat=5),
        "review, one photo, cold": run("review", sample[0], "--json", repeat=2),
    }
    for size in (2, 10):
        for group in ("joint", "compare"):
            timings[f"review, {group} of {size}"] = run("review", *sample[:size], "--group", group)
    for size in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            for photo in small[:size]:
                (Path(folder) / photo.name).symlink_to(photo)
            timings[f"review, folder of {size}"] = run("review", folder, "--json")
    for name, (seconds, megabytes) in timings.items():
        print(f"{name:26} {seconds:7.2f} s {megabytes:6.0f} MB")
    sys.exit(max(timings["--help"][0], timings["inspect, one photo"][0]) > START_SECONDS)


if __name__ == "__main__":
    main()
