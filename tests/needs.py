"""What a test needs from outside the repository."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def need(present, what):
    """In CI a test that lacks its service or data fails; elsewhere it skips and says why."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"This test needs {what}.", pytrace=False)
    pytest.skip(f"needs {what}")


def shared(name):
    """Test photos that may not be redistributed, kept in `shared/` beside the checkout."""
    path = ROOT.parent / "shared" / name
    need(path.exists(), f"../shared/{name}")
    return path
