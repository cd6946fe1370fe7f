"""What a browser sends and hears, without the cost of one: for many reviews at once."""

import asyncio
import html
import re
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

import httpx2
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

ENDINGS = {'id="verdict"': "verdict", 'id="stopped"': "stopped"}
RETRY_SECONDS = 2
SILENCE_SECONDS = 15
"""Both as in static/evaluations/live.js."""


@dataclass
class Page:
    """An open review page."""

    path: str
    socket_path: str = ""
    ending: str | None = None
    ended_at: float | None = None
    places: list[int] = field(default_factory=list)
    sockets: int = 0
    socket: object = None

    def show(self, fragment):
        self.places += map(int, re.findall(r'data-place="(\d+)"', fragment))
        for mark, ending in ENDINGS.items():
            if mark in fragment:
                self.ending, self.ended_at = ending, time.monotonic()


class Visitor:
    """One signed-in user. `url` can be pointed at another process of the same site."""

    def __init__(self, url, http):
        self.url, self.http = url, http

    @classmethod
    @asynccontextmanager
    async def signed_in(cls, url, link):
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=8)
        async with httpx2.AsyncClient(timeout=120, limits=limits, trust_env=False) as http:
            (await http.get(link, follow_redirects=True)).raise_for_status()
            yield cls(url, http)

    async def post(self, path, **values):
        token = self.http.cookies["csrftoken"]
        return await self.http.post(self.url + path, data={"csrfmiddlewaretoken": token, **values})

    async def upload(self, jpeg):
        """Returns the photo's id."""
        begun = await self.post("/uploads/", size=len(jpeg), name="photo.jpg")
        upload = begun.raise_for_status().json()["upload"]
        target = (await self.post(upload["parts"][0]["sign"])).json()
        url = httpx2.URL(self.url).join(target["url"])
        (await self.http.put(url, headers=target["headers"], content=jpeg)).raise_for_status()
        return (await self.post(upload["finish"])).raise_for_status().json()["photo"]["id"]

    async def review(self, photo, **asked):
        """Presses Review."""
        response = await self.post("/", photos=photo, **asked)
        if not response.headers.get("Location", "").startswith("/reviews/"):
            raise httpx2.HTTPError(f"The review was refused with status {response.status_code}.")
        return Page(response.headers["Location"])

    async def load(self, page):
        text = (await self.http.get(self.url + page.path)).raise_for_status().text
        page.socket_path = html.unescape(re.search(r'ws-connect="([^"]+)"', text)[1])
        page.show(text)
        return page

    def socket(self, page, **options):
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        return connect(
            self.url.replace("http", "ws", 1) + page.socket_path,
            additional_headers={"Cookie": cookies},
            proxy=None,
            ping_interval=None,
            open_timeout=SILENCE_SECONDS,
            **options,
        )

    async def follow(self, page):
        """Until the page shows an ending, over as many sockets as that takes."""
        while not page.ending:
            page.sockets += 1
            with suppress(WebSocketException, OSError, EOFError):
                async with self.socket(page) as page.socket:
                    while not page.ending:
                        async with asyncio.timeout(SILENCE_SECONDS):
                            page.show(await page.socket.recv())
            if not page.ending:
                page.socket_path = re.sub(r"stamp=[^&]*", "", page.socket_path)
                await asyncio.sleep(RETRY_SECONDS)
        return page
