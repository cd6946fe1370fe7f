"""One review through each interface that users call, timed from outside."""

import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import httpx2
from playwright.sync_api import BrowserContext, sync_playwright

from tests.model_server import ModelServer
from tests.model_server.calls import text_tokens
from tests.site_fixtures import Site
from venus import Engine
from venus.jurors.builtin.weights import cache_folder

_WHEN = """selector => new Promise(resolve => {
    const look = () => document.querySelector(selector) && resolve(Date.now() / 1000);
    new MutationObserver(look).observe(document, {childList: true, subtree: true});
    look();
})"""


@dataclass
class Run:
    seconds: float
    own_seconds: float
    """While no model call was under way."""
    tokens: int
    cached_tokens: int
    model_bytes: int
    first_score: float = 0
    streamed_bytes: int = 0
    prose: int = 0

    @classmethod
    def of(cls, server: ModelServer, began: float, ended: float | None = None, **more: Any) -> Self:
        ended = ended or time.monotonic()
        server.wait_for(lambda: all(call.ended_at for call in server.calls))
        waited, until = 0.0, began
        for call in sorted(server.calls, key=lambda call: call.started_at):
            waited += max(call.ended_at - max(call.started_at, until), 0)
            until = max(until, call.ended_at)
        return cls(
            seconds=ended - began,
            own_seconds=ended - began - waited,
            tokens=sum(call.input_tokens + call.output_tokens for call in server.calls),
            cached_tokens=sum(call.cached_tokens for call in server.calls),
            model_bytes=sum(call.size for call in server.calls),
            **more,
        )


@contextmanager
def all_of(server: ModelServer, folder: Path) -> Iterator[dict[str, Callable[[bytes], Run]]]:
    engine = Engine(server.provider())
    site = Site(
        folder,
        VENUS_PROVIDER="openai",
        VENUS_MODEL="scripted",
        VENUS_BASE_URL=server.url,
        VENUS_API_KEY="dummy",
        VENUS_WEIGHTS=cache_folder(),
    )
    # Playwright owns an event loop, so it gets a thread to itself.
    with ThreadPoolExecutor(1) as thread:
        try:
            site.start()
            token = site.run("token").stdout.strip()
            playwright = thread.submit(lambda: sync_playwright().start()).result()
            context = thread.submit(_signed_in, playwright, site).result()
            yield {
                "page": lambda photo: thread.submit(_page, server, context, photo).result(),
                "API": partial(_api, server, site, token),
                "library": partial(_library, server, engine),
            }
            thread.submit(playwright.stop).result()
        finally:
            site.kill()


def _library(server: ModelServer, engine: Engine, photo: bytes) -> Run:
    server.calls.clear()
    began = time.monotonic()
    verdict = engine.review_sync(photo)
    prose = [
        verdict.critique,
        *(f.text for f in verdict.fixes),
        *(a.reason for a in verdict.arguments),
    ]
    return Run.of(server, began, prose=sum(map(text_tokens, prose)))


def _api(server: ModelServer, site: Site, token: str, photo: bytes) -> Run:
    with httpx2.Client(
        base_url=site.url, headers={"Authorization": f"Bearer {token}"}, timeout=60
    ) as api:
        server.calls.clear()
        began = time.monotonic()
        review = api.post("/api/reviews", files={"photos": ("photo.jpg", photo)}).raise_for_status()
        events = api.get(f"/api/reviews/{review.json()['id']}/events").text
        assert "event: verdict" in events, events
        return Run.of(server, began)


def _signed_in(playwright: Any, site: Site) -> BrowserContext:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    context: BrowserContext = browser.new_context(base_url=site.url)
    context.new_page().goto(site.sign_in_link)
    return context


def _page(server: ModelServer, context: BrowserContext, photo: bytes) -> Run:
    """From pressing Review, since the photo goes up as soon as it is chosen."""
    page, frames = context.new_page(), []
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda data: frames.append(data))
    )
    page.goto("/")
    file = {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo}
    page.locator("input[type=file]").first.set_input_files(file)
    page.locator("input[name=photos]").wait_for(state="attached")
    page.wait_for_timeout(1000)
    page.evaluate(
        "addEventListener('submit', () => sessionStorage.began = Date.now() / 1000, true)"
    )
    server.calls.clear()
    with page.expect_navigation(wait_until="commit"):
        page.get_by_role("button", name="Review", exact=True).click()
    first_score = page.evaluate(_WHEN, "#provisional data:not([value='0'])")
    ended = page.evaluate(_WHEN, "#verdict")
    began = float(page.evaluate("sessionStorage.began"))
    page.close()
    clock = time.monotonic() - time.time()
    streamed = sum(len(frame.encode()) for frame in frames)
    return Run.of(
        server,
        began + clock,
        ended + clock,
        first_score=first_score - began,
        streamed_bytes=streamed,
    )
