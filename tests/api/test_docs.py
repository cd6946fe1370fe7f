"""docs/api.md as a reader would run it, and the OpenAPI page in a browser."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from evaluations.api.errors import STATUSES
from evaluations.api.submission import Submission
from tests.api.conftest import new_photo
from tests.needs import ROOT, need
from venus.errors import Refused

PAGE = (ROOT / "docs" / "api.md").read_text("utf-8")


def test_the_shell_examples_run(served, model, tmp_path):
    need(shutil.which("curl"), "curl on PATH")
    for name in ("heron.jpg", "harbor.jpg"):
        (tmp_path / name).write_bytes(new_photo())
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    env = {"PATH": path, "VENUS": served.url, "TOKEN": served.token}

    followed, repeated, streamed = (
        subprocess.check_output(
            ["sh", "-ec", example], cwd=tmp_path, env=env, text=True, timeout=60
        )
        for example in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    )

    assert "event: verdict" in followed
    assert '"done":true' in followed
    first, second = re.findall(r'"url":"(.*?)"', repeated)
    assert first == second
    assert '"evaluation_complete"' in streamed


def test_the_hook_example_works():
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)

    def ask(email):
        request = SimpleNamespace(auth=SimpleNamespace(email=email))
        return names["club_rules"](request, Submission(photos=["a"]))

    assert ask("a@example.org").genre == "nature"
    with pytest.raises(Refused):
        ask("a@example.net")


def test_every_code_and_field_is_listed():
    assert all(f"| {status} | `{code}` |" in PAGE for code, status in STATUSES.items())
    assert all(f"| `{name}` |" in PAGE for name in Submission.model_fields)


def test_the_openapi_page_works_under_the_policy(served, api, browser):
    page, problems, requests = browser.new_page(), [], []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))

    response = page.goto(f"{served.url}/api/")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(served.token)
    page.locator(".auth-btn-wrapper .authorize").click()
    page.locator(".auth-btn-wrapper .btn-done").click()
    page.get_by_text("Ask for a review").click()
    page.get_by_text("Genres, subtypes and dimensions").click()
    metadata = page.locator(".opblock", has_text="/api/metadata")
    metadata.get_by_role("button", name="Try it out").click()
    metadata.get_by_role("button", name="Execute").click()
    metadata.get_by_text("facial_expression").wait_for()

    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert problems == []
    assert all(url.startswith((served.url, "data:")) for url in requests)
    schema = api.get("/openapi.json")
    named = set(re.findall(r'"#/components/schemas/(.*?)"', schema.text))
    assert named <= set(schema.json()["components"]["schemas"])
